//! Writes the file that `-o` names, without losing anything that a person wrote.

use std::path::Path;

use super::files;
use crate::diagnostic::Diagnostic;
use crate::share::seal;

/// A larger file is not one that a command wrote.
const MAX_BYTES: usize = 64 << 20;

/// Whether a text is what a command wrote in the first release, which sealed nothing.
fn is_from_first_release(command: &str, text: &str) -> bool {
    match command {
        "book" => text.contains("<small>Players with the same one are playing the same game.</small>"),
        "bundle" => text.contains("\n# This is a bundle: a pack and the files that it extends, as one file."),
        _ => false,
    }
}

/// Writes a file, unless there is one that holds something which this command did not write.
/// `flag` is the one that named the file.
pub fn write_unless_edited(command: &str, flag: &str, path: &Path, text: &str) -> Result<(), Diagnostic> {
    let may_replace = |old: &str| {
        old.trim().is_empty()
            || old == text
            || seal::is_unedited(command, old).unwrap_or_else(|| is_from_first_release(command, old))
    };
    if path.is_file() && !files::read_text(path, MAX_BYTES).is_ok_and(|old| may_replace(old.text())) {
        let message = format!("{} is already there, and is not as `{command}` left it", path.display());
        let help = format!("give `{flag}` another name, or delete that file if nothing in it is wanted");
        return Err(Diagnostic::error("exists", message).help(help));
    }
    files::write_atomically(path, text)
}
