//! Where rule files come from. The library opens no file itself.

use super::shipped;
use crate::diagnostic::Source;

/// Supplies the rule files that a ruleset names.
pub trait Loader {
    /// Gives the file at `path`, which is relative to the folder of `from`, or was typed by the user if there
    /// is no `from`. Two paths to one file must give sources with one name.
    ///
    /// # Errors
    /// Why there is no such file, in a few words.
    fn load(&self, path: &str, from: Option<&Source>) -> Result<Source, String>;

    /// Gives a shipped file, by its path under `rules/`. Override it to try changes to the shipped rules.
    fn shipped(&self, path: &str) -> Option<Source> {
        shipped::file(path)
    }
}

/// Files in memory, each found by its name. An empty list leaves only the shipped rulesets.
impl Loader for Vec<Source> {
    fn load(&self, path: &str, from: Option<&Source>) -> Result<Source, String> {
        let path = beside(from.map_or("", Source::name), path);
        self.iter()
            .find(|source| beside("", source.name()) == path)
            .cloned()
            .ok_or_else(|| "there is no such file".into())
    }
}

/// Follows a relative path from a file, by its text alone.
pub fn beside(file: &str, path: &str) -> String {
    let mut parts: Vec<&str> = file.split('/').collect();
    parts.pop();
    for part in path.split(['/', '\\']) {
        match part {
            "" | "." => {}
            ".." if parts.last().is_some_and(|last| *last != "..") => drop(parts.pop()),
            _ => parts.push(part),
        }
    }
    parts.join("/")
}
