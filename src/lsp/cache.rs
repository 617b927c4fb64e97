//! Writes read-only copies of shipped, fetched and bundled sources, so that an editor has a file to open.

use std::fs;
use std::path::{Component, Path, PathBuf};

use etcetera::BaseStrategy;
use sha2::{Digest, Sha256};

use crate::diagnostic::Source;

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

/// Goes through a temporary file, so that nobody sees a partial copy.
fn write_read_only(path: &Path, text: &str) -> Option<()> {
    let folder = path.parent()?;
    fs::create_dir_all(folder).ok()?;
    let temporary = tempfile::NamedTempFile::new_in(folder).ok()?;
    fs::write(&temporary, text).ok()?;
    let mut permissions = temporary.as_file().metadata().ok()?.permissions();
    permissions.set_readonly(true);
    temporary.persist(path).ok()?.set_permissions(permissions).ok()
}

/// If `path` is one of the copies, returns the name of its source.
pub fn source_name(path: &Path) -> Option<String> {
    let in_cache = path.strip_prefix(fs::canonicalize(cache_folder()?).ok()?).ok()?;
    let after_hash: Vec<_> = in_cache.iter().skip(1).map(|part| part.to_string_lossy()).collect();
    Some(after_hash.join("/"))
}
