//! The rule files that are built into the library.

use std::ops::Range;

use super::path::resolve_relative;
use super::{Loader, Release};
use crate::diagnostic::{Diagnostics, Source};
use crate::syntax::keywords::GROUPS;
use crate::syntax::{self, Examples, ast::Item};

/// The path under `rules/` of each file, its text, and its part of `TREES`, as listed by `build.rs`.
static FILES: &[(&str, &str, Range<usize>)] = include!(concat!(env!("OUT_DIR"), "/shipped.rs"));
/// The parse trees of the files, end to end.
static TREES: &[u8] = include_bytes!(concat!(env!("OUT_DIR"), "/shipped.trees"));

/// The prefix of every shipped source's name.
pub const FOLDER: &str = "rules/";
/// The prefix of every cookbook pack's name.
pub const COOKBOOK: &str = "house/";
/// The prefix that turns an edition's name into that of its army rules.
pub const ARMIES: &str = "armies/";

/// The ruleset for a combat that names none.
pub const DEFAULT: &str = "whfb6";

/// Returns the file at a path under `rules/`.
pub fn file(path: &str) -> Option<Source> {
    FILES
        .iter()
        .find(|(name, ..)| *name == path)
        .map(|(name, text, _)| Source::embedded(format!("{FOLDER}{name}"), text))
}

/// Returns the items of a shipped file. One that is built in has been parsed already.
pub(super) fn parse(source: &Source, examples: Examples, diagnostics: &mut Diagnostics) -> Vec<Item> {
    match FILES.iter().find(|(_, text, tree)| std::ptr::eq(*text, source.text()) && !tree.is_empty()) {
        Some((.., tree)) => syntax::build_items(source, &TREES[tree.clone()], examples, diagnostics),
        None => syntax::parse_items(source, examples, diagnostics),
    }
}

/// Returns a file of an earlier release, or else asks `loader` for a current one.
pub fn open(path: &str, loader: &dyn Loader) -> Option<Source> {
    match Release::of_path(path) {
        Some((release, within)) => Some(Source::new(format!("{FOLDER}{path}"), release.text(within)?)),
        None => loader.shipped(path),
    }
}

/// Returns the path under `rules/` that a relative `path` in the shipped file `from` leads to.
pub(super) fn resolve(from: &Source, path: &str) -> String {
    resolve_relative(from.name().trim_start_matches(FOLDER), path)
}

/// Returns the names of the rulesets, cookbook packs and army rules, but not of the files that they include.
pub fn names() -> impl Iterator<Item = &'static str> {
    let stems = FILES.iter().filter_map(|(path, ..)| path.strip_suffix(".rules"));
    stems.filter(|stem| !is_part(stem))
}

/// Returns the rulesets and cookbook packs whose own files declare a group. It goes by the start of each line, and
/// parses nothing.
pub fn with_group(group: &str) -> Vec<&'static str> {
    let declares_it = |line: &str| {
        let line = line.strip_prefix("optional ").unwrap_or(line);
        let after_kind = GROUPS.iter().find_map(|kind| line.strip_prefix(kind)?.strip_prefix(' '));
        after_kind.and_then(|rest| rest.split(' ').next()) == Some(group)
    };
    let holders = FILES.iter().filter(|(_, text, _)| text.contains(group) && text.lines().any(declares_it));
    let paths: Vec<&str> = holders.map(|(path, ..)| *path).collect();
    let is_in =
        |name: &str, path: &str| path.strip_prefix(name).is_some_and(|rest| rest.starts_with(['.', '/']));
    names().filter(|name| paths.iter().any(|path| is_in(name, path))).collect()
}

/// Whether a path under `rules/` is that of a part of a ruleset, which cannot be loaded alone.
pub(super) fn is_part(path: &str) -> bool {
    let name = [COOKBOOK, ARMIES].iter().find_map(|prefix| path.strip_prefix(prefix));
    name.unwrap_or(path).contains(['/', '\\'])
}

/// Returns the name by which a shipped ruleset is loaded, given its main file.
pub fn name_of(file: &Source) -> String {
    let path = file.name().trim_start_matches(FOLDER).trim_end_matches(".rules");
    match Release::of_path(path) {
        Some((release, name)) => format!("{name}@{}", release.version),
        None => path.to_owned(),
    }
}

/// Splits `NAME@VERSION` into its parts. Returns `None` for a plain name or a path.
pub fn split_version(typed: &str) -> Option<(&str, &str)> {
    let is_version = |text: &str| text.trim().chars().all(|c| c.is_ascii_digit() || c == '.');
    typed.split_once('@').filter(|(name, version)| !name.contains('.') && is_version(version))
}

/// Whether a ruleset that the user typed is a shipped one, and not a path.
pub fn is_name(typed: &str) -> bool {
    !typed.contains('.') || split_version(typed).is_some()
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn each_stored_tree_gives_the_items_that_parsing_does() {
        for (path, text, tree) in FILES {
            let source = Source::embedded((*path).to_owned(), text);
            let mut diagnostics = Diagnostics::default();
            let stored =
                syntax::build_items(&source, &TREES[tree.clone()], Examples::Parse, &mut diagnostics);
            let parsed = syntax::parse(&source, &mut diagnostics);
            assert!(diagnostics.is_empty(), "{diagnostics}");
            assert!(format!("{stored:?}") == format!("{parsed:?}"), "{path}");
        }
    }
}
