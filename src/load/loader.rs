//! The trait through which rule files are read. The library opens no file itself.

use super::path::{normalize, resolve_relative};
use super::shipped;
use crate::diagnostic::Source;

/// Supplies the rule files that a ruleset names, and the army files that a combat names.
pub trait Loader {
    /// Returns the file at `path`, which is relative to the folder of `from`. If `from` is `None`, the user typed
    /// the path. Two paths to the same file must return sources with the same name.
    ///
    /// # Errors
    /// Why there is no such file, in a few words.
    fn load(&self, path: &str, from: Option<&Source>) -> Result<Source, String>;

    /// Returns the army file that the combat file `from` names. It is [`load`](Self::load) unless you override it.
    ///
    /// # Errors
    /// Why there is no such file, in a few words.
    fn army(&self, path: &str, from: &Source) -> Result<Source, String> {
        self.load(path, Some(from))
    }

    /// Returns a shipped file, by its path under `rules/`. Override it to try changes to the shipped rules.
    fn shipped(&self, path: &str) -> Option<Source> {
        shipped::file(path)
    }

    /// Returns the files of the git repository at `address`, each named by its path there. `at` is a tag or commit.
    ///
    /// `from` is the main file of the ruleset that names the repository. `own` is the main file of the user's
    /// ruleset that led to it, whose lock file pins the commit. They are the same unless `from` was itself fetched.
    ///
    /// # Errors
    /// Why there are no such files, in a few words, with any advice on a second line.
    fn fetched(&self, address: &str, at: &str, from: &Source, own: &Source) -> Result<Vec<Source>, String> {
        let _ = (address, at, from, own);
        Err("git repositories cannot be read here\nmake the pack one file with `rankfile bundle`, and use that".into())
    }

    /// Says why [`fetched`](Self::fetched) did not return the file at `path`, if the repository does have it. The
    /// reason is a few words, with any advice on a second line.
    fn why_left_out(&self, address: &str, at: &str, path: &str, own: &Source) -> Option<String> {
        let _ = (address, at, path, own);
        None
    }
}

/// Files in memory, each found by its name. An empty list leaves only the shipped rulesets.
impl Loader for Vec<Source> {
    fn load(&self, path: &str, from: Option<&Source>) -> Result<Source, String> {
        let path = resolve_relative(from.map_or("", Source::name), path);
        self.iter()
            .find(|source| normalize(source.name()) == path)
            .cloned()
            .ok_or_else(|| "there is no such file".into())
    }
}
