//! The rule files that are built into the library.

use super::path::resolve_relative;
use crate::diagnostic::Source;

/// The path under `rules/` and the text of each file, as listed by `build.rs`.
const FILES: &[(&str, &str)] = include!(concat!(env!("OUT_DIR"), "/shipped.rs"));

/// The prefix of every shipped source's name.
pub const FOLDER: &str = "rules/";
/// The prefix of every cookbook pack's name.
pub const COOKBOOK: &str = "house/";

/// The ruleset for a combat that names none.
pub const DEFAULT: &str = "whfb6";

/// Returns the file at a path under `rules/`.
pub fn file(path: &str) -> Option<Source> {
    FILES
        .iter()
        .find(|(name, _)| *name == path)
        .map(|(name, text)| Source::new(format!("{FOLDER}{name}"), *text))
}

/// Returns the path under `rules/` that a relative `path` in the shipped file `from` leads to.
pub(super) fn resolve(from: &Source, path: &str) -> String {
    resolve_relative(from.name().trim_start_matches(FOLDER), path)
}

/// Returns the names of the rulesets and cookbook packs, but not of the files that they include.
pub fn names() -> impl Iterator<Item = &'static str> {
    let stems = FILES.iter().filter_map(|(path, _)| path.strip_suffix(".rules"));
    stems.filter(|stem| !stem.trim_start_matches(COOKBOOK).contains('/'))
}

/// Returns the name by which a shipped ruleset is loaded, given its main file.
pub fn name_of(file: &Source) -> &str {
    file.name().trim_start_matches(FOLDER).trim_end_matches(".rules")
}
