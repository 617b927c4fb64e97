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

    /// Gives the files of the git repository at `address`, `at` a tag or commit, each named by its path there.
    /// `from` is the main file of the ruleset that names the repository. `own` is that of the user's ruleset
    /// which led to it, whose lock file has the pin; the two are one unless `from` was itself fetched.
    ///
    /// # Errors
    /// Why there are no such files, in a few words, with any advice on a second line.
    fn fetched(&self, address: &str, at: &str, from: &Source, own: &Source) -> Result<Vec<Source>, String> {
        let _ = (address, at, from, own);
        Err("git repositories cannot be read here\nmake the pack one file with `rankfile bundle`, and use that".into())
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
