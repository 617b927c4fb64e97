//! Reads and writes users' files, with limits on their size and errors in plain words.

use std::fs::{self, File};
use std::io::{self, ErrorKind, Read};
use std::path::Path;

use super::loader::DiskLoader;
use crate::diagnostic::{Diagnostic, Diagnostics, Source};
use crate::load::shipped;
use crate::run::CombatFile;
use crate::{disk, limits};

/// Words an I/O error for someone who is not a programmer.
pub fn describe_error(error: &io::Error) -> String {
    match error.kind() {
        ErrorKind::NotFound => "there is no such file or folder".to_owned(),
        ErrorKind::IsADirectory => "it is a folder, not a file".to_owned(),
        ErrorKind::PermissionDenied => "permission was refused".to_owned(),
        ErrorKind::StorageFull | ErrorKind::QuotaExceeded => "the disk is full".to_owned(),
        ErrorKind::FileTooLarge => "it is larger than this system allows".to_owned(),
        _ => error.to_string(),
    }
}

pub fn unreadable(path: &Path, reason: &str) -> Diagnostic {
    Diagnostic::error("unreadable", format!("cannot read {}: {reason}", path.display()))
}

pub fn unwritable(path: &Path, error: &io::Error) -> Diagnostic {
    Diagnostic::error("unwritable", format!("cannot write {}: {}", path.display(), describe_error(error)))
}

pub fn already_exists(path: &Path) -> Diagnostic {
    Diagnostic::error("exists", format!("{} is already there", path.display())).help("choose another name")
}

/// Reads a stream of at most `limit` bytes. A longer one is refused without being read to its end.
fn read_limited(stream: impl Read, limit: usize) -> io::Result<Vec<u8>> {
    let mut bytes = Vec::new();
    stream.take(limit as u64 + 1).read_to_end(&mut bytes)?;
    if bytes.len() > limit {
        return Err(io::Error::other(format!("it is larger than the limit of {} MiB", limit >> 20)));
    }
    Ok(bytes)
}

/// Reads a text file of at most `limit` bytes for a loader, whose errors are a few words.
pub fn read_text(path: &Path, limit: usize) -> Result<Source, String> {
    let bytes = File::open(path)
        .and_then(|file| read_limited(file, limit))
        .map_err(|error| describe_error(&error))?;
    Source::from_bytes(display_path(path), &bytes)
        .map_err(|_| "it is not plain text; save this file as UTF-8".to_owned())
}

/// Reads a text file that was named on the command line, or standard input for `-`.
pub fn read_input(path: &str, limit: usize) -> Result<Source, Diagnostics> {
    let (name, bytes) = read_input_bytes(path, limit)?;
    Source::from_bytes(name, &bytes)
}

/// Like [`read_input`], for a file that may not be text. It also returns what messages call the file.
pub fn read_input_bytes(path: &str, limit: usize) -> Result<(&str, Vec<u8>), Diagnostic> {
    let (name, bytes) = match path {
        "-" => ("standard input", read_limited(io::stdin(), limit)),
        _ => (path, File::open(path).and_then(|file| read_limited(file, limit))),
    };
    let bytes = bytes.map_err(|error| unreadable(Path::new(name), &describe_error(&error)))?;
    Ok((name, bytes))
}

pub fn read_combat(path: &str) -> Result<CombatFile, Diagnostics> {
    CombatFile::read_with(&read_input(path, limits::COMBAT_BYTES)?, &DiskLoader)
}

/// Returns a path as diagnostics show it: with `/` between its parts, and relative to the working folder unless
/// that is longer.
fn display_path(path: &Path) -> String {
    let relative = dunce::canonicalize(".").ok().and_then(|here| pathdiff::diff_paths(path, here));
    let shortest = match &relative {
        Some(relative) if relative.components().count() <= path.components().count() => relative,
        _ => path,
    };
    shortest.to_string_lossy().replace(std::path::MAIN_SEPARATOR, "/")
}

/// Returns how `file`, which is about to be written, must name a ruleset from the command line: a shipped name
/// as it is, and a path relative to the file's own folder.
pub fn ruleset_relative_to(file: &Path, ruleset: &str) -> Result<String, Diagnostic> {
    let folder = dunce::canonicalize(Path::new(".").join(file.parent().unwrap_or(file)))
        .map_err(|error| unwritable(file, &error))?;
    let is_path = !shipped::is_name(ruleset);
    if is_path
        && let Ok(canonical) = dunce::canonicalize(ruleset)
        && let Some(relative) = pathdiff::diff_paths(canonical, &folder)
    {
        return Ok(relative.to_string_lossy().replace('\\', "/"));
    }
    Ok(ruleset.to_owned())
}

/// Writes a file whole or not at all. A symbolic link is followed, and an old file's permissions are kept.
pub fn write_atomically(path: &Path, text: &str) -> Result<(), Diagnostic> {
    let target = dunce::canonicalize(path).unwrap_or_else(|_| path.to_owned());
    let written = match fs::metadata(&target) {
        // A device or a pipe must be written to, not replaced.
        Ok(old) if !old.is_file() => fs::write(&target, text),
        old => disk::replace(&target, text, old.ok().map(|old| old.permissions())),
    };
    written.map_err(|error| unwritable(path, &error))
}

/// Writes a file whole or not at all, unless there is one already.
pub fn create_new(path: &Path, text: &str) -> Result<(), Diagnostic> {
    match disk::create_new(path, text) {
        Ok(()) => Ok(()),
        Err(error) if error.kind() == ErrorKind::AlreadyExists => Err(already_exists(path)),
        Err(error) => Err(unwritable(path, &error)),
    }
}
