//! The format of the manifests: headings, each with indented entries below it. `#` starts a line of comment.

use std::fs;
use std::path::Path;

use indexmap::IndexMap;

/// The entries under each heading.
pub type Manifest = IndexMap<String, Vec<String>>;

pub fn read(path: &Path) -> Manifest {
    let text = fs::read_to_string(path).unwrap_or_else(|error| panic!("{}: {error}", path.display()));
    let (mut manifest, mut heading) = (Manifest::new(), "");
    for line in text.lines().filter(|line| !line.trim().is_empty() && !line.starts_with('#')) {
        if line.starts_with(' ') {
            manifest[heading].push(line.trim().to_owned());
        } else {
            heading = line;
            manifest.entry(heading.to_owned()).or_default();
        }
    }
    manifest
}

pub fn write(path: &Path, comment: &str, manifest: &Manifest) {
    let mut text: String = comment.lines().map(|line| format!("# {line}\n")).collect();
    for (heading, entries) in manifest {
        text += &format!("\n{heading}\n");
        text.extend(entries.iter().map(|entry| format!("  {entry}\n")));
    }
    fs::write(path, text).unwrap();
}
