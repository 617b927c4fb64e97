//! Writes read-only copies of shipped, fetched and bundled sources, so that an editor has a file to open.

use std::fs;
use std::path::{Component, Path, PathBuf};

use etcetera::BaseStrategy;
use sha2::{Digest, Sha256};

use crate::diagnostic::Source;
use crate::disk;

fn cache_folder() -> Option<PathBuf> {
    Some(etcetera::choose_base_strategy().ok()?.cache_dir().join("rankfile").join("sources"))
}

/// Returns the path of a copy of `source`, and writes it if need be.
///
/// Each copy is in a folder named after the hash of its text, so none ever goes out of date.
pub fn ensure_copy(source: &Source) -> Option<PathBuf> {
    let hash: String = Sha256::digest(source.text())[..8].iter().map(|byte| format!("{byte:02x}")).collect();
    // A bundle chooses the names of its files, so `..` and absolute paths must not lead out of the cache.
    let relative_path: PathBuf =
        Path::new(source.name()).components().filter(|part| matches!(part, Component::Normal(_))).collect();
    let path = cache_folder()?.join(hash).join(relative_path).with_extension("rules");
    if fs::read(&path).ok().as_deref() != Some(source.text().as_bytes()) {
        write_read_only(&path, source.text())?;
    }
    Some(path)
}

fn write_read_only(path: &Path, text: &str) -> Option<()> {
    fs::create_dir_all(path.parent()?).ok()?;
    disk::replace(path, text, None).ok()?;
    let mut permissions = path.metadata().ok()?.permissions();
    permissions.set_readonly(true);
    fs::set_permissions(path, permissions).ok()
}

/// If `path` is one of the copies, returns the name of its source.
pub fn source_name(path: &Path) -> Option<String> {
    let in_cache = path.strip_prefix(dunce::canonicalize(cache_folder()?).ok()?).ok()?;
    let after_hash: Vec<_> = in_cache.iter().skip(1).map(|part| part.to_string_lossy()).collect();
    Some(after_hash.join("/"))
}
