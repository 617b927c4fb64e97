//! Read-only copies of sources that are no file, so that an editor can open them: shipped, fetched and bundled.

use std::fs;
use std::path::{Component, Path, PathBuf};

use etcetera::BaseStrategy;
use sha2::{Digest, Sha256};

use crate::diagnostic::Source;

fn folder() -> Option<PathBuf> {
    Some(etcetera::choose_base_strategy().ok()?.cache_dir().join("rankfile").join("sources"))
}

/// Each text has a folder named after its hash, so that no copy is ever out of date.
pub fn of(source: &Source) -> Option<PathBuf> {
    let hash: String = Sha256::digest(source.text())[..8].iter().map(|byte| format!("{byte:02x}")).collect();
    // A bundle names its own files, so nothing but plain parts may be taken from a name.
    let parts = Path::new(source.name()).components().filter(|part| matches!(part, Component::Normal(_)));
    let path = folder()?.join(hash).join(parts.collect::<PathBuf>()).with_extension("rules");
    if fs::read(&path).ok().as_deref() != Some(source.text().as_bytes()) {
        fs::create_dir_all(path.parent()?).ok()?;
        let draft = tempfile::NamedTempFile::new_in(path.parent()?).ok()?;
        fs::write(&draft, source.text()).ok()?;
        let mut permissions = draft.as_file().metadata().ok()?.permissions();
        permissions.set_readonly(true);
        draft.persist(&path).ok()?.set_permissions(permissions).ok()?;
    }
    Some(path)
}

/// The name of the source that a path is a copy of.
pub fn original(path: &Path) -> Option<String> {
    let parts = path.strip_prefix(fs::canonicalize(folder()?).ok()?).ok()?.iter().skip(1);
    Some(parts.map(|part| part.to_string_lossy()).collect::<Vec<_>>().join("/"))
}
