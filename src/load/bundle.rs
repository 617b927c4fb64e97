//! Reads a bundle as the files that went into it, each with its own name and lines.

use std::rc::Rc;

use super::Layer;
use super::file::{File, FileLocation};
use crate::diagnostic::{Diagnostic, Diagnostics, Source, Span};
use crate::syntax::ast::{BundleHeader, BundledFileHeader, Item};

/// One file of a bundle.
#[derive(PartialEq)]
pub struct BundlePart {
    source: Source,
    links: Vec<(String, String)>,
}

/// Gives the first file, which is the pack. `items` are those that follow the bundle's first lines.
pub fn unpack(
    bundle: &Source,
    head: &BundleHeader,
    items: impl Iterator<Item = Item>,
) -> Result<File, Diagnostic> {
    let mut items = items.peekable();
    if !matches!(items.peek(), Some(Item::Bundled(_))) {
        let error = Diagnostic::error(
            "bad_bundle",
            "a bundle's first lines must be followed by a `bundled file` line",
        );
        return Err(error.at(&head.fingerprint.span, "the bundle begins here").help(
            "to add rules, write a file that `extends` this one; if it was cut short, ask for a new copy",
        ));
    }
    let lines: Vec<BundledFileHeader> =
        items.filter_map(|item| if let Item::Bundled(line) = item { Some(line) } else { None }).collect();
    let mut parts: Vec<BundlePart> = Vec::new();
    for (index, BundledFileHeader { name, links, span }) in lines.iter().enumerate() {
        if parts.iter().any(|part| part.source.name() == name) {
            let error = Diagnostic::error("bad_bundle", format!("this bundle has two files called {name}"));
            return Err(error.at(span, "the second").help("ask for a new bundle"));
        }
        let end = lines.get(index + 1).map_or(bundle.text().len(), |next| next.span.start);
        let text = bundle.text()[span.end..end].trim_start_matches([' ', '\t', '\r']);
        let source = Source::new(name, text.strip_prefix('\n').unwrap_or(text).trim_end());
        parts.push(BundlePart { source, links: links.clone() });
    }
    Ok(file(&parts.into(), 0))
}

fn file(parts: &Rc<[BundlePart]>, index: usize) -> File {
    File { source: parts[index].source.clone(), home: FileLocation::Bundled(Rc::clone(parts), index) }
}

/// The file that a path leads to from one part: that of its link, or else the one called `name`.
pub fn follow(parts: &Rc<[BundlePart]>, from: usize, path: &str, name: &str) -> Result<File, String> {
    let name = parts[from].links.iter().find(|(written, _)| written == path).map_or(name, |(_, name)| name);
    let index = parts.iter().position(|part| part.source.name() == name);
    Ok(file(
        parts,
        index.ok_or("the bundle does not hold it\nit may have been cut short; ask for a new copy")?,
    ))
}

/// Warns of each shipped ruleset whose version is not the one that the bundle was made with.
pub fn check_footings(head: &BundleHeader, layers: &[Layer], diagnostics: &mut Diagnostics) {
    for (name, version) in &head.footings {
        let installed = layers.iter().find(|layer| layer.shipped && layer.name.text == name.text);
        if let Some(installed) = installed.filter(|layer| layer.version != *version) {
            let [then, now] = [version, &installed.version].map(|it| it.as_deref().unwrap_or("no version"));
            let message =
                format!("this bundle was made with `{}` at {then}, but this one is at {now}", name.text);
            let help = "results may differ from its author's: compare fingerprints, or use the same release of rankfile";
            diagnostics.push(Diagnostic::warning("bundle_differs", message).at(&name.span, "").help(help));
        }
    }
}

pub fn misplaced(span: &Span) -> Diagnostic {
    Diagnostic::error("misplaced", "a bundle cannot be a part of another ruleset")
        .at(span, "this belongs to a bundle")
        .help("keep the bundle as a file of its own, and name it with `extends`")
}
