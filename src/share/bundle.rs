//! Writes a bundle: a pack, and every file that it depends on and that is not shipped, as one file.
//!
//! `load` reads bundles back.

use std::path::Path;

use indexmap::IndexSet;

use super::seal::seal;
use crate::diagnostic::words::show_controls;
use crate::diagnostic::{Diagnostic, Diagnostics, Source};
use crate::layer::Rulebook;
use crate::load::{Layer, Loader, ResolvedPath, remote, resolve_relative, shipped};
use crate::run::{Rules, Selection};

const PREAMBLE: &str = "\
# This is a bundle: a pack and the files that it extends, as one file. Use it as any other ruleset.
# To change the rules, write a file that extends this one.
";

/// A bundle that has been written, but not yet verified.
pub struct PackedFiles {
    pub text: String,
    /// The names of the files in it, the pack first.
    pub file_names: Vec<String>,
}

/// A file to bundle, as one layer reads it.
struct LayerFile<'a> {
    layer: &'a Layer,
    source: &'a Source,
    /// The file itself, and all that its paths lead to. Two repositories may each have a file of the same name and
    /// text, which must be bundled twice if this differs.
    reach: Vec<&'a Source>,
}

impl<'a> LayerFile<'a> {
    fn new(layer: &'a Layer, source: &'a Source) -> Self {
        let mut reach = vec![source];
        let mut next = 0;
        while let Some(&from) = reach.get(next) {
            for path in layer.links.iter().filter(|path| path.from == *from) {
                if !reach.contains(&&path.to) {
                    reach.push(&path.to);
                }
            }
            next += 1;
        }
        Self { layer, source, reach }
    }

    fn paths(&self) -> impl Iterator<Item = &'a ResolvedPath> {
        self.layer.links.iter().filter(|path| path.from == *self.source)
    }

    /// Returns the index among `files` of the one that a path in this file leads to.
    fn target(&self, path: &'a ResolvedPath, files: &[Self]) -> Option<usize> {
        if self.layer.files.contains(&path.to) {
            let included = Self::new(self.layer, &path.to);
            files.iter().position(|file| file.reach == included.reach)
        } else {
            files.iter().position(|file| *file.source == path.to)
        }
    }
}

/// Writes the bundle of some rules. It fails if they are all shipped.
pub fn pack(rules: &Rules) -> Result<PackedFiles, Diagnostic> {
    let identity = rules.identity();
    let stack = &rules.program().rulebook.stack;
    let (shipped_layers, user_layers): (Vec<&Layer>, Vec<&Layer>) =
        stack.layers.iter().partition(|layer| layer.shipped);
    let Some(pack) = user_layers.last() else {
        let message = format!("`{}` is shipped with rankfile, so it needs no bundle", identity.name);
        let help = "give the path of a `.rules` file of your own";
        return Err(Diagnostic::error("shipped", message).help(help));
    };
    let mut files: Vec<LayerFile<'_>> = Vec::new();
    for layer in user_layers.iter().rev() {
        for file in layer.files.iter().map(|source| LayerFile::new(layer, source)) {
            if files.iter().all(|other| other.reach != file.reach) {
                files.push(file);
            }
        }
    }
    let names = bundled_names(&files, pack.files[0].name());

    let mut text = header(pack, &identity.fingerprint, &shipped_layers);
    for (file, name) in files.iter().zip(&names) {
        let where_lines: IndexSet<String> = file
            .paths()
            .filter_map(|path| where_line(path, file, name, &names[file.target(path, &files)?]))
            .collect();
        text += &format!("\n\nbundled file {}{}\n", quote(name), String::from_iter(where_lines));
        text.extend(file.source.text().trim_end().lines().flat_map(|line| [line.trim_end(), "\n"]));
    }
    let sealed = format!("{PREAMBLE}# {}\n", seal("bundle", &text));
    let text = text.replacen(PREAMBLE, &sealed, 1);
    Ok(PackedFiles { text, file_names: names.into_iter().collect() })
}

/// Returns the bundle's first lines, which state its fingerprint and the shipped rulesets that it needs.
fn header(pack: &Layer, fingerprint: &str, dependencies: &[&Layer]) -> String {
    let title = show_controls(pack.title.as_ref().unwrap_or(&pack.name.text));
    let mut text = format!("# {title}\n#\n{PREAMBLE}\nbundle fingerprint {}\n", quote(fingerprint));
    for layer in dependencies {
        let version = layer.version.as_ref().map(|version| format!(" {}", quote(version)));
        text += &format!("  rests on {}{}\n", layer.name.text, version.unwrap_or_default());
    }
    text
}

/// Returns a `where` line for a path in `file`, which is bundled as `from`. A path needs one only if its text does
/// not lead to `actual`, the bundled name of its target, as with a symbolic link.
fn where_line(resolved: &ResolvedPath, file: &LayerFile<'_>, from: &str, actual: &str) -> Option<String> {
    let ResolvedPath { path, repository, to, .. } = resolved;
    let line = |path: &str| format!("\n  where {} is {}", quote(path), quote(actual));
    let implied = match repository {
        // Two repositories whose addresses end alike give their files the same names.
        Some(repository) if file.paths().any(|other| other.path == *path && other.to != *to) => {
            return Some(line(&remote::qualified_name(path, repository)));
        }
        Some(_) => path.clone(),
        None => resolve_relative(from, path),
    };
    (actual != implied).then(|| line(path))
}

/// Chooses a unique name for each file, in the same order.
///
/// A file keeps the name that diagnostics gave it, unless that would reveal where the pack was kept: then it
/// is named from the pack's folder. A name that is taken gets a numbered folder, as in `2/club.rules`.
fn bundled_names(files: &[LayerFile<'_>], pack: &str) -> IndexSet<String> {
    let is_outside = |name: &str| name.starts_with("../") || Path::new(name).has_root();
    let mut names = IndexSet::new();
    for file in files {
        let mut name = file.source.name().to_owned();
        if is_outside(pack)
            && is_outside(&name)
            && let Some(folder) = Path::new(pack).parent()
            && let Some(relative) = pathdiff::diff_paths(&name, folder)
        {
            name = relative.to_string_lossy().replace('\\', "/");
        }
        let (mut candidate, mut number) = (name.clone(), 1);
        while !names.insert(candidate) {
            number += 1;
            candidate = format!("{number}/{name}");
        }
    }
    names
}

fn quote(text: &str) -> String {
    format!("\"{}\"", text.replace('\\', "\\\\").replace('"', "\\\""))
}

/// Loads a bundle back, and fails unless it has the same rules as the original, from the same places.
pub fn verify(original: &Rules, bundle: Source) -> Result<(), Diagnostics> {
    let reloaded = Rules::load(&Selection::new(["bundle.rules"]), &ReloadLoader { original, bundle })?;
    let (identity, rulebook) = (original.identity(), &original.program().rulebook);
    if identity.fingerprint == reloaded.identity().fingerprint
        && provenance(rulebook) == provenance(&reloaded.program().rulebook)
    {
        return Ok(());
    }
    let is_switched = !identity.with.is_empty() || !identity.without.is_empty();
    let help = if is_switched || rulebook.stack.roots.len() > 1 {
        "a bundle is of one pack, with no group switched: write a pack that extends these, and bundle that"
    } else {
        "give each ruleset and each file a name of its own, and try again"
    };
    Err(Diagnostic::error("bad_bundle", "one file cannot hold these rules as they are").help(help).into())
}

/// Returns the author and line of every clause and example.
fn provenance(rulebook: &Rulebook) -> Vec<(String, usize)> {
    let clauses = rulebook.definitions.values().flat_map(|definition| &definition.clauses);
    let versions = clauses.flat_map(|clause| &clause.versions).map(|version| version.place());
    let examples = rulebook.examples.iter().map(|(origin, example)| (*origin, &example.title.span));
    versions.chain(examples).map(|(origin, span)| (rulebook.describe_origin(origin), span.line())).collect()
}

/// Supplies a bundle, and the shipped files that the original was loaded with. Its loader may have overridden
/// the built-in ones.
struct ReloadLoader<'a> {
    original: &'a Rules,
    bundle: Source,
}

impl Loader for ReloadLoader<'_> {
    /// A bundle holds every file that it names, so it is the only file that is asked for.
    fn load(&self, _path: &str, _from: Option<&Source>) -> Result<Source, String> {
        Ok(self.bundle.clone())
    }

    fn shipped(&self, path: &str) -> Option<Source> {
        let layers = &self.original.program().rulebook.stack.layers;
        let mut files = layers.iter().filter(|layer| layer.shipped).flat_map(|layer| &layer.files);
        let loaded = files.find(|file| file.name().strip_prefix(shipped::FOLDER) == Some(path));
        loaded.cloned().or_else(|| shipped::file(path))
    }
}
