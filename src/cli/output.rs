//! Writes the file that `-o` names, without losing anything that a person wrote.

use std::path::Path;

use super::files;
use crate::diagnostic::Diagnostic;
use crate::share::seal;

/// A larger file is not one that a command wrote.
const MAX_BYTES: usize = 64 << 20;

/// How the first release, which sealed nothing, began a book and a bundle, and something else that each of them says.
const UNSEALED: [(&str, &str); 2] = [
    ("<!DOCTYPE html>", "<small>Players with the same one are playing the same game.</small>"),
    ("#", "\n# This is a bundle: a pack and the files that it extends, as one file."),
];

/// Writes a file, unless there is one that holds something which no command wrote.
pub fn write_unless_edited(path: &Path, text: &str) -> Result<(), Diagnostic> {
    let is_from_first_release =
        |old: &str| UNSEALED.iter().any(|(start, words)| old.starts_with(start) && old.contains(words));
    let may_replace = |old: &str| {
        old.trim().is_empty()
            || old == text
            || seal::is_unedited(old).unwrap_or_else(|| is_from_first_release(old))
    };
    if path.is_file() && !files::read_text(path, MAX_BYTES).is_ok_and(|old| may_replace(old.text())) {
        let message = format!("{} is already there, and is not as rankfile left it", path.display());
        let help = "give `-o` another name, or delete that file if nothing in it is wanted";
        return Err(Diagnostic::error("exists", message).help(help));
    }
    files::write_atomically(path, text)
}
