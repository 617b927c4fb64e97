//! Holds this build to what each release offered and stored. `docs/releases.md` states the promises.
//!
//! Each folder of `tests/releases` has the `files` of one release, and its manifests. The module that checks a
//! manifest also has the `record` function that writes it, which `tests/releases/add` runs on the release itself.

mod api;
mod commands;
mod fields;
mod figures;
mod json;
mod manifest;
mod record;
mod rules;
mod runs;
mod rustdoc;
mod sandbox;

use std::fs;
use std::path::{Path, PathBuf};

use crate::support::ROOT;

/// Runs a check on the folder of each release, and fails with every broken promise that it returns.
fn check_each_release(check: impl Fn(&Path) -> Vec<String>) {
    let entries = fs::read_dir(Path::new(ROOT).join("tests/releases")).unwrap();
    let releases: Vec<PathBuf> =
        entries.map(|entry| entry.unwrap().path()).filter(|it| it.is_dir()).collect();
    assert!(!releases.is_empty(), "tests/releases holds no release");
    let mut report = String::new();
    for release in &releases {
        for broken in check(release) {
            report += &format!("release {}: {broken}\n", release.file_name().unwrap().display());
        }
    }
    assert!(report.is_empty(), "{report}\nSee docs/releases.md.");
}
