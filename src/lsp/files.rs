//! Finds rule files on disk.

use std::path::{Path, PathBuf};

use walkdir::{DirEntry, WalkDir};

/// Returns the rule files among the first `max_entries` entries under a folder. Hidden entries are skipped.
pub fn rule_files(
    folder: &Path,
    max_depth: usize,
    max_entries: usize,
) -> impl Iterator<Item = Result<PathBuf, walkdir::Error>> {
    WalkDir::new(folder)
        .max_depth(max_depth)
        .sort_by_file_name()
        .into_iter()
        .filter_entry(|entry| entry.depth() == 0 || !entry.file_name().to_string_lossy().starts_with('.'))
        .take(max_entries)
        .map(|entry| entry.map(DirEntry::into_path))
        .filter(|result| result.as_ref().map_or(true, |path| is_rule_file(path)))
}

fn is_rule_file(path: &Path) -> bool {
    path.extension().is_some_and(|extension| extension.eq_ignore_ascii_case("rules")) && path.is_file()
}

/// Resolves symbolic links in a path, even if the file has not been saved yet.
pub fn canonical_path(path: &Path) -> PathBuf {
    let through_parent =
        || Some(dunce::canonicalize(Path::new(".").join(path.parent()?)).ok()?.join(path.file_name()?));
    dunce::canonicalize(path).ok().or_else(through_parent).unwrap_or_else(|| path.to_owned())
}
