//! Splits a bundle back into the files that went into it, each with its own name and line numbers.

use super::Layer;
use crate::diagnostic::{Diagnostic, Diagnostics, Source, Span};
use crate::syntax::ast::{BundleDependency, BundleHeader, BundledFileHeader, Item};

/// The files of a bundle. There is at least one, and the first is the main file of the bundled pack.
#[derive(PartialEq)]
pub struct UnpackedBundle {
    files: Vec<BundledFile>,
}

#[derive(PartialEq)]
struct BundledFile {
    source: Source,
    /// Paths as this file writes them, each with the name of the bundled file that it leads to.
    links: Vec<(String, String)>,
}

impl UnpackedBundle {
    /// Cuts the text of `bundle` at its `bundled file` lines. `items` are those that follow the `header`.
    pub fn new(
        bundle: &Source,
        header: &BundleHeader,
        items: impl Iterator<Item = Item>,
    ) -> Result<Self, Diagnostic> {
        let mut items = items.peekable();
        if !matches!(items.peek(), Some(Item::Bundled(_))) {
            let message = "a bundle's first lines must be followed by a `bundled file` line";
            let help =
                "to add rules, write a file that `extends` this one; if it was cut short, ask for a new copy";
            return Err(Diagnostic::error("bad_bundle", message)
                .at(&header.fingerprint.span, "the bundle begins here")
                .help(help));
        }
        let file_headers: Vec<BundledFileHeader> = items
            .filter_map(|item| match item {
                Item::Bundled(file_header) => Some(file_header),
                _ => None,
            })
            .collect();
        let mut files: Vec<BundledFile> = Vec::new();
        for (index, BundledFileHeader { name, links, span }) in file_headers.iter().enumerate() {
            if files.iter().any(|file| file.source.name() == name) {
                let error =
                    Diagnostic::error("bad_bundle", format!("this bundle has two files called {name}"));
                return Err(error.at(span, "the second").help("ask for a new bundle"));
            }
            let end = file_headers.get(index + 1).map_or(bundle.text().len(), |next| next.span.start);
            // The file begins on the line after its header.
            let text = bundle.text()[span.end..end].trim_start_matches([' ', '\t', '\r']);
            let source = Source::new(name, text.strip_prefix('\n').unwrap_or(text).trim_end());
            files.push(BundledFile { source, links: links.clone() });
        }
        Ok(Self { files })
    }

    pub fn source(&self, index: usize) -> &Source {
        &self.files[index].source
    }

    /// Returns the index of the file that a path leads to from the file at index `from`.
    ///
    /// That is the target of the first of the path's `spellings` to have a link, or else the file called `default_name`.
    pub fn resolve(&self, from: usize, spellings: &[&str], default_name: &str) -> Result<usize, String> {
        let links = &self.files[from].links;
        let link = spellings.iter().find_map(|path| links.iter().find(|(written, _)| written == path));
        let name = link.map_or(default_name, |(_, target)| target);
        let index = self.files.iter().position(|file| file.source.name() == name);
        Ok(index.ok_or("the bundle does not hold it\nit may have been cut short; ask for a new copy")?)
    }
}

/// Warns about each shipped ruleset whose version is not the one that the bundle was made with.
pub fn check_dependencies(header: &BundleHeader, layers: &[Layer], diagnostics: &mut Diagnostics) {
    for BundleDependency { name, version } in &header.dependencies {
        if let Some(installed) = layers.iter().find(|layer| layer.shipped && layer.name.text == name.text)
            && installed.version != *version
        {
            let then = version.as_deref().unwrap_or("no version");
            let now = installed.version.as_deref().unwrap_or("no version");
            let message =
                format!("this bundle was made with `{}` at {then}, but this one is at {now}", name.text);
            let help = "results may differ from its author's: compare fingerprints, or use the same release of rankfile";
            diagnostics.push(Diagnostic::warning("bundle_differs", message).at(&name.span, "").help(help));
        }
    }
}

/// The error for a bundle's header in the middle of a ruleset.
pub fn misplaced_error(span: &Span) -> Diagnostic {
    Diagnostic::error("misplaced", "a bundle cannot be a part of another ruleset")
        .at(span, "this belongs to a bundle")
        .help("keep the bundle as a file of its own, and name it with `extends`")
}
