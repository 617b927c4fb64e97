//! Writes a pack, and every file of its own that it rests on, as one file.

use std::path::Path;

use indexmap::IndexSet;

use crate::diagnostic::words::visible;
use crate::diagnostic::{Diagnostic, Source};
use crate::layer::Rulebook;
use crate::load::{Layer, ResolvedPath, beside};
use crate::run::Rules;

const HEADING: &str = "\
# This is a bundle: a pack and the files that it extends, as one file. Use it as any other ruleset.
# To change the rules, write a file that extends this one.
";

pub struct Bundle {
    pub text: String,
    /// The names of the files in it, the pack first.
    pub files: Vec<String>,
}

pub fn bundle(rules: &Rules) -> Result<Bundle, Diagnostic> {
    let identity = rules.identity();
    let stack = &rules.program().rulebook.stack;
    let (shipped, own): (Vec<&Layer>, Vec<&Layer>) = stack.layers.iter().partition(|layer| layer.shipped);
    let Some(pack) = own.last() else {
        let message = format!("`{}` is shipped with rankfile, so it needs no bundle", identity.name);
        return Err(
            Diagnostic::error("shipped", message).help("give the path of a `.rules` file of your own")
        );
    };
    let mut files: Vec<&Source> = Vec::new();
    for file in own.iter().rev().flat_map(|layer| &layer.files) {
        files.extend((!files.contains(&file)).then_some(file));
    }
    let names = names(&files, pack.files[0].name());
    let name_of = |file: &Source| files.iter().position(|it| *it == file).map(|index| &names[index]);

    let mut text = format!("# {}\n#\n{HEADING}\n", visible(pack.title.as_ref().unwrap_or(&pack.name.text)));
    text += &format!("bundle fingerprint {}\n", quoted(&identity.fingerprint));
    for layer in shipped {
        let version = layer.version.as_ref().map(|version| format!(" {}", quoted(version)));
        text += &format!("  rests on {}{}\n", layer.name.text, version.unwrap_or_default());
    }
    for (file, name) in files.iter().zip(&names) {
        // A path needs explaining only if its text does not lead to its file, as with a symbolic link.
        let explained = |ResolvedPath { path, is_remote, to, .. }: &ResolvedPath| {
            let plain = if *is_remote { path.clone() } else { beside(name, path) };
            name_of(to)
                .filter(|to| **to != plain)
                .map(|to| format!("\n  where {} is {}", quoted(path), quoted(to)))
        };
        let links = own.iter().flat_map(|layer| &layer.links).filter(|link| link.from == **file);
        let links: IndexSet<String> = links.filter_map(explained).collect();
        text += &format!("\n\nbundled file {}{}\n", quoted(name), String::from_iter(links));
        text.extend(file.text().trim_end().lines().flat_map(|line| [line.trim_end(), "\n"]));
    }
    Ok(Bundle { text, files: names.into_iter().collect() })
}

/// Files keep the names that messages gave them, unless those would tell where the pack was kept, or clash.
fn names(files: &[&Source], pack: &str) -> IndexSet<String> {
    let is_far = |name: &str| name.starts_with("../") || Path::new(name).has_root();
    let folder = Path::new(pack).parent().filter(|_| is_far(pack));
    let mut names = IndexSet::new();
    for name in files.iter().map(|file| file.name()) {
        let near = folder.filter(|_| is_far(name)).and_then(|folder| pathdiff::diff_paths(name, folder));
        let name = near.map_or_else(|| name.to_owned(), |near| near.to_string_lossy().replace('\\', "/"));
        let mut tries = std::iter::once(name.clone()).chain((2..).map(|number| format!("{number}/{name}")));
        let free = tries.find(|name| !names.contains(name));
        names.extend(free);
    }
    names
}

fn quoted(text: &str) -> String {
    format!("\"{}\"", text.replace('\\', "\\\\").replace('"', "\\\""))
}

/// Whether two sets of rules have one fingerprint, and each clause and example the same author and line.
pub fn agree(pack: &Rules, bundle: &Rules) -> bool {
    let origins = |rulebook: &Rulebook| {
        let clauses = rulebook.definitions.values().flat_map(|it| &it.clauses).flat_map(|it| &it.versions);
        let examples = rulebook.examples.iter().map(|(origin, example)| (*origin, &example.title.span));
        let places = clauses.map(|version| version.place()).chain(examples);
        places.map(|(origin, span)| (rulebook.author(origin), span.line())).collect::<Vec<_>>()
    };
    pack.identity().fingerprint == bundle.identity().fingerprint
        && origins(&pack.program().rulebook) == origins(&bundle.program().rulebook)
}
