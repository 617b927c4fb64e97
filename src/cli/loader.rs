//! The loaders that read rule files from disk.

use std::cell::RefCell;
use std::fs;
use std::path::{Path, PathBuf};

use super::files;
use super::store::FetchStore;
use crate::diagnostic::{Diagnostic, Diagnostics, Source};
use crate::limits;
use crate::load::{self, Loader, shipped};
use crate::run::CombatFile;
use crate::syntax::ast::StringLiteral;

/// An environment variable that names a folder to read the shipped rules from, so that they can be edited
/// without a rebuild.
const SHIPPED_OVERRIDE: &str = "RANKFILE_RULES";

/// Returns the file that overrides a shipped one, if the shipped rules are overridden.
fn shipped_override(path: &str) -> Option<PathBuf> {
    Some(PathBuf::from(std::env::var_os(SHIPPED_OVERRIDE)?).join(path))
}

/// Returns the canonical form of a path that the file `from` names, or that the user typed.
fn locate(path: &str, from: Option<&Source>) -> Result<PathBuf, String> {
    // `from` may be a symbolic link, and its paths lead from where it really is.
    let from_path = from.map(|from| dunce::canonicalize(from.name()).unwrap_or_else(|_| from.name().into()));
    let folder = from_path.as_deref().and_then(Path::parent).unwrap_or(Path::new(""));
    dunce::canonicalize(folder.join(path)).map_err(|error| files::describe_error(&error))
}

fn is_file_of_kind(path: &Path, extensions: &[&str]) -> bool {
    path.is_file()
        && path.extension().is_some_and(|it| extensions.iter().any(|kind| it.eq_ignore_ascii_case(kind)))
}

/// Loads rule files and army files from disk, and git sources from what `fetch` has stored.
pub struct DiskLoader;

impl Loader for DiskLoader {
    fn load(&self, path: &str, from: Option<&Source>) -> Result<Source, String> {
        let canonical = locate(path, from)?;
        // The user may name any file. A file may name only rule files, even through a symbolic link.
        if from.is_some() && !is_file_of_kind(&canonical, &["rules"]) {
            return Err("it leads to something that is not a `.rules` file".to_owned());
        }
        files::read_text(&canonical, limits::RULE_BYTES)
    }

    fn army(&self, path: &str, from: &Source) -> Result<Source, String> {
        let canonical = locate(path, Some(from))?;
        if !is_file_of_kind(&canonical, &["toml", "json"]) {
            return Err("it leads to something that is not an army file".to_owned());
        }
        files::read_text(&canonical, limits::COMBAT_BYTES)
    }

    fn shipped(&self, path: &str) -> Option<Source> {
        let Some(file) = shipped_override(path) else { return shipped::file(path) };
        let text = fs::read_to_string(file).ok()?;
        Some(Source::new(format!("{}{path}", shipped::FOLDER), text))
    }

    fn fetched(&self, address: &str, at: &str, _from: &Source, root: &Source) -> Result<Vec<Source>, String> {
        FetchStore::beside(root).read_pinned(address, at)
    }

    fn why_left_out(&self, address: &str, at: &str, path: &str, root: &Source) -> Option<String> {
        Some(FetchStore::beside(root).left_out(address, at, path)?.describe())
    }
}

/// Loads a ruleset that has not been written yet, with whatever it extends from disk.
pub struct UnsavedLoader {
    pub unsaved: Source,
}

impl Loader for UnsavedLoader {
    fn load(&self, path: &str, from: Option<&Source>) -> Result<Source, String> {
        if from.is_none() { Ok(self.unsaved.clone()) } else { DiskLoader.load(path, from) }
    }

    fn shipped(&self, path: &str) -> Option<Source> {
        DiskLoader.shipped(path)
    }

    fn fetched(&self, address: &str, at: &str, from: &Source, root: &Source) -> Result<Vec<Source>, String> {
        DiskLoader.fetched(address, at, from, root)
    }

    fn why_left_out(&self, address: &str, at: &str, path: &str, root: &Source) -> Option<String> {
        DiskLoader.why_left_out(address, at, path, root)
    }
}

/// Loads from disk and records the paths that it reads, so that a command does not overwrite its own input.
#[derive(Default)]
pub struct RecordingLoader {
    paths: RefCell<Vec<PathBuf>>,
}

impl RecordingLoader {
    pub fn has_read(&self, path: &Path) -> bool {
        let Ok(canonical) = dunce::canonicalize(path) else { return false };
        self.paths.borrow().iter().any(|read| dunce::canonicalize(read).is_ok_and(|read| read == canonical))
    }
}

impl Loader for RecordingLoader {
    fn load(&self, path: &str, from: Option<&Source>) -> Result<Source, String> {
        let source = DiskLoader.load(path, from)?;
        self.paths.borrow_mut().push(source.name().into());
        Ok(source)
    }

    fn shipped(&self, path: &str) -> Option<Source> {
        self.paths.borrow_mut().extend(shipped_override(path));
        DiskLoader.shipped(path)
    }

    fn fetched(&self, address: &str, at: &str, from: &Source, root: &Source) -> Result<Vec<Source>, String> {
        self.paths.borrow_mut().push(FetchStore::beside(root).lock_path);
        DiskLoader.fetched(address, at, from, root)
    }

    fn why_left_out(&self, address: &str, at: &str, path: &str, root: &Source) -> Option<String> {
        DiskLoader.why_left_out(address, at, path, root)
    }
}

/// Returns the rulesets that a combat file names, as they would be typed on the command line.
pub fn rulesets_named_by(file: &CombatFile) -> Result<Vec<String>, Diagnostics> {
    Ok(file.0.rules.iter().map(locate_ruleset).collect::<Result<_, _>>()?)
}

fn locate_ruleset(name: &StringLiteral) -> Result<String, Diagnostic> {
    if shipped::split_version(&name.text).is_some() {
        return Ok(name.text.clone());
    }
    if shipped::is_name(&name.text) {
        return load::shipped_name(&name.text, Some(&name.span), &DiskLoader);
    }
    let path = load::relative_path(name)?;
    match DiskLoader.load(&path, Some(&name.span.source)) {
        Ok(source) => Ok(source.name().to_owned()),
        Err(reason) => Err(files::unreadable(Path::new(&path), &reason).at(&name.span, "named here")),
    }
}
