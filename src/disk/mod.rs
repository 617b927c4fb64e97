//! Writes files whole or not at all, for the command and the language server.
//!
//! The text goes to a temporary file beside the target, which is then renamed. If that fails, or Ctrl-C is pressed,
//! the temporary file is removed.

#![allow(clippy::disallowed_methods, reason = "this is where I/O belongs")]

mod interrupt;

use std::fs::{File, Permissions};
use std::io::{self, Write};
use std::path::Path;

use tempfile::NamedTempFile;

pub use interrupt::InterruptGuard;

/// Writes a file in place of any that is there. With no `permissions`, it gets those of any new file.
pub fn replace(target: &Path, text: &str, permissions: Option<Permissions>) -> io::Result<()> {
    let _guard = InterruptGuard::new();
    let temporary = write_beside(target, text, permissions)?;
    temporary.persist(target)?;
    Ok(())
}

/// Writes a file, and fails with `AlreadyExists` if there is one.
pub fn create_new(target: &Path, text: &str) -> io::Result<()> {
    let _guard = InterruptGuard::new();
    let temporary = write_beside(target, text, None)?;
    temporary.persist_noclobber(target)?;
    Ok(())
}

fn write_beside(target: &Path, text: &str, permissions: Option<Permissions>) -> io::Result<NamedTempFile> {
    let folder = target.parent().unwrap_or(target);
    // A temporary file that tempfile opens itself can be read only by its owner.
    let temporary = tempfile::Builder::new().make_in(folder, |path| File::create_new(path))?;
    let mut file = temporary.as_file();
    file.write_all(text.as_bytes())?;
    if let Some(permissions) = permissions {
        file.set_permissions(permissions)?;
    }
    file.sync_all()?;
    Ok(temporary)
}
