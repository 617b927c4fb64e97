//! The rule files that are built into the library.

use crate::diagnostic::Source;

const FILES: &[(&str, &str)] = include!(concat!(env!("OUT_DIR"), "/shipped.rs"));

/// What the name of every shipped source begins with.
pub const FOLDER: &str = "rules/";
/// What the name of every cookbook pack begins with.
pub const COOKBOOK: &str = "house/";

/// The ruleset for a combat that names none.
pub const DEFAULT: &str = "whfb6";

pub fn file(path: &str) -> Option<Source> {
    FILES
        .iter()
        .find(|(name, _)| *name == path)
        .map(|(name, text)| Source::new(format!("{FOLDER}{name}"), *text))
}

/// The rulesets and cookbook packs, leaving out the files that they include.
pub fn names() -> impl Iterator<Item = &'static str> {
    let stems = FILES.iter().filter_map(|(path, _)| path.strip_suffix(".rules"));
    stems.filter(|stem| !stem.trim_start_matches(COOKBOOK).contains('/'))
}

/// What to call a shipped ruleset, given its main file.
#[cfg(any(feature = "cli", feature = "web"))]
pub fn name_of(file: &Source) -> &str {
    file.name().trim_start_matches(FOLDER).trim_end_matches(".rules")
}
