//! Lists the files of rules/, so that the library embeds every one.

#![allow(clippy::disallowed_methods, reason = "a build script works on files")]

use std::error::Error;
use std::path::Path;
use std::{env, fs};

fn main() -> Result<(), Box<dyn Error>> {
    println!("cargo::rerun-if-changed=rules");
    let mut paths = Vec::new();
    collect_rule_files(Path::new("rules"), "", &mut paths)?;
    paths.sort();
    let entry = |path| {
        format!("({path:?}, include_str!(concat!(env!(\"CARGO_MANIFEST_DIR\"), \"/rules/\", {path:?}))),\n")
    };
    let entries: String = paths.iter().map(entry).collect();
    fs::write(Path::new(&env::var("OUT_DIR")?).join("shipped.rs"), format!("&[\n{entries}]"))?;
    Ok(())
}

fn collect_rule_files(folder: &Path, prefix: &str, paths: &mut Vec<String>) -> Result<(), Box<dyn Error>> {
    for entry in fs::read_dir(folder)? {
        let entry = entry?;
        let path = format!("{prefix}{}", entry.file_name().to_string_lossy());
        if entry.file_type()?.is_dir() {
            collect_rule_files(&entry.path(), &format!("{path}/"), paths)?;
        } else if path.ends_with(".rules") {
            paths.push(path);
        }
    }
    Ok(())
}
