//! Reads users' files.

use std::fs::{self, File};
use std::io::{self, ErrorKind, Read, Write};
use std::path::{Path, PathBuf};

use super::store::Store;
use crate::diagnostic::{Diagnostic, Diagnostics, Source};
use crate::limits;
use crate::load::{Loader, shipped};
use crate::run::CombatFile;

/// Names a folder that stands in for the shipped rules, so that working on them needs no rebuild.
const SHIPPED_FOLDER: &str = "RANKFILE_RULES";

/// Loads rule files from disk.
pub struct Disk;

pub fn plainly(error: &io::Error) -> String {
    match error.kind() {
        ErrorKind::NotFound => "there is no such file or folder".to_owned(),
        ErrorKind::IsADirectory => "it is a folder, not a file".to_owned(),
        ErrorKind::PermissionDenied => "permission was refused".to_owned(),
        _ => error.to_string(),
    }
}

/// Reads a little past `limit`, so that the library can refuse a larger file without its being held whole.
fn bytes(from: impl Read, limit: usize) -> io::Result<Vec<u8>> {
    let mut bytes = Vec::new();
    from.take(limit as u64 + 1).read_to_end(&mut bytes)?;
    match bytes.len() > limit {
        true => Err(io::Error::other(format!("it is larger than the limit of {} MiB", limit >> 20))),
        false => Ok(bytes),
    }
}

/// Reads a text file of no more than `limit` bytes.
pub fn text(path: &Path, limit: usize) -> Result<Source, String> {
    let bytes = File::open(path).and_then(|file| bytes(file, limit)).map_err(|error| plainly(&error))?;
    Source::from_bytes(shown(path), &bytes)
        .map_err(|_| "it is not plain text; save this file as UTF-8".to_owned())
}

/// A path from the working folder, with `/` between its parts.
pub fn shown(real: &Path) -> String {
    let near = fs::canonicalize(".").ok().and_then(|here| pathdiff::diff_paths(real, here));
    let path = near
        .filter(|near| near.components().count() <= real.components().count())
        .unwrap_or_else(|| real.to_owned());
    path.to_string_lossy().replace(std::path::MAIN_SEPARATOR, "/")
}

/// The file that stands in for a shipped one, if any does.
pub fn stand_in(path: &str) -> Option<PathBuf> {
    Some(PathBuf::from(std::env::var_os(SHIPPED_FOLDER)?).join(path))
}

impl Loader for Disk {
    fn load(&self, path: &str, from: Option<&Source>) -> Result<Source, String> {
        // A combat file may be a symbolic link, and its paths lead from where it really is.
        let from_path = from.map(|from| fs::canonicalize(from.name()).unwrap_or_else(|_| from.name().into()));
        let folder = from_path.as_deref().and_then(Path::parent).unwrap_or(Path::new(""));
        let real = fs::canonicalize(folder.join(path)).map_err(|error| plainly(&error))?;
        let is_rules = real.extension().is_some_and(|extension| extension.eq_ignore_ascii_case("rules"));
        if from.is_some() && !(is_rules && real.is_file()) {
            return Err("it leads to something that is not a `.rules` file".to_owned());
        }
        text(&real, limits::RULE_BYTES)
    }

    fn shipped(&self, path: &str) -> Option<Source> {
        let Some(file) = stand_in(path) else { return shipped::file(path) };
        let text = fs::read_to_string(file).ok()?;
        Some(Source::new(format!("{}{path}", shipped::FOLDER), text))
    }

    fn fetched(&self, address: &str, at: &str, _: &Source, own: &Source) -> Result<Vec<Source>, String> {
        Store::of(own).pinned(address, at)
    }
}

/// The disk as it would be with one more file.
pub struct WithDraft(pub Source);

impl Loader for WithDraft {
    fn load(&self, path: &str, from: Option<&Source>) -> Result<Source, String> {
        if from.is_none() { Ok(self.0.clone()) } else { Disk.load(path, from) }
    }

    fn shipped(&self, path: &str) -> Option<Source> {
        Disk.shipped(path)
    }

    fn fetched(&self, address: &str, at: &str, from: &Source, own: &Source) -> Result<Vec<Source>, String> {
        Disk.fetched(address, at, from, own)
    }
}

pub fn unwritable(path: &Path, error: &io::Error) -> Diagnostic {
    Diagnostic::error("unwritable", format!("cannot write {}: {}", path.display(), plainly(error)))
}

/// Writes a file whole or not at all. A symbolic link is followed, and an old file's permissions are kept.
pub fn write(path: &Path, text: &str) -> Result<(), Diagnostic> {
    let real = fs::canonicalize(path).unwrap_or_else(|_| Path::new(".").join(path));
    let old = fs::metadata(&real).ok();
    let attempt = || {
        // A device or a pipe must not be replaced.
        if old.as_ref().is_some_and(|old| !old.is_file()) {
            return fs::write(&real, text);
        }
        let mut draft = tempfile::Builder::new()
            .make_in(real.parent().unwrap_or(&real), |path| File::create_new(path))?;
        draft.write_all(text.as_bytes())?;
        old.iter().try_for_each(|old| draft.as_file().set_permissions(old.permissions()))?;
        draft.as_file().sync_all()?;
        draft.persist(&real).map(drop).map_err(|failure| failure.error)
    };
    attempt().map_err(|error| unwritable(path, &error))
}

pub fn exists(path: &Path) -> Diagnostic {
    Diagnostic::error("exists", format!("{} is already there", path.display())).help("choose another name")
}

/// Writes a file, unless there is one already.
pub fn create(path: &Path, text: &str) -> Result<(), Diagnostic> {
    let written = File::create_new(path).and_then(|mut file| file.write_all(text.as_bytes()));
    written.map_err(|error| {
        if error.kind() == ErrorKind::AlreadyExists { exists(path) } else { unwritable(path, &error) }
    })
}

/// A shipped name or a path from the working folder, as a file that is about to be written must name it.
pub fn seen_from(file: &Path, rules: &str) -> Result<String, Diagnostic> {
    let folder = fs::canonicalize(Path::new(".").join(file.parent().unwrap_or(file)))
        .map_err(|error| unwritable(file, &error))?;
    let real = fs::canonicalize(rules).ok().filter(|_| rules.contains('.'));
    let path = real.and_then(|real| pathdiff::diff_paths(real, &folder));
    Ok(path.map_or_else(|| rules.to_owned(), |path| path.to_string_lossy().replace('\\', "/")))
}

/// Reads a text file, or standard input for `-`.
pub fn source(path: &str, limit: usize) -> Result<Source, Diagnostics> {
    let (name, read) = match path {
        "-" => ("standard input", bytes(io::stdin(), limit)),
        _ => (path, File::open(path).and_then(|file| bytes(file, limit))),
    };
    let bytes = read.map_err(|error| {
        Diagnostic::error("unreadable", format!("cannot read {name}: {}", plainly(&error)))
    })?;
    Source::from_bytes(name, &bytes)
}

pub fn combat(path: &str) -> Result<CombatFile, Diagnostics> {
    CombatFile::read(&source(path, limits::COMBAT_BYTES)?)
}

/// The rulesets that a combat file names, with each path led from the working folder.
pub fn named_by(file: &CombatFile) -> Result<Vec<String>, Diagnostics> {
    let name = |name: &crate::syntax::ast::StringLiteral| {
        if !name.text.contains('.') {
            return crate::load::shipped_name(&name.text, Some(&name.span), &Disk);
        }
        let path = crate::load::relative_path(name)?;
        let source = Disk.load(&path, Some(&name.span.source));
        let unreadable = |why| {
            Diagnostic::error("unreadable", format!("cannot read {path}: {why}")).at(&name.span, "named here")
        };
        source.map(|source| source.name().to_owned()).map_err(unreadable)
    };
    Ok(file.0.rules.iter().map(name).collect::<Result<_, _>>()?)
}
