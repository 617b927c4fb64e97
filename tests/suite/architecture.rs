//! The source keeps to the order of modules that `docs/architecture.md` gives.

use std::collections::BTreeSet;
use std::fs;
use std::path::{Path, PathBuf};
use std::sync::LazyLock;

use regex::Regex;
use walkdir::WalkDir;

use crate::support::ROOT;

fn first_captures(pattern: &Regex, text: &str) -> Vec<String> {
    pattern.captures_iter(text).map(|found| found[1].to_owned()).collect()
}

fn documented_modules() -> Vec<String> {
    let table_row = Regex::new(r"(?m)^\| `(\w+)` \|").unwrap();
    first_captures(&table_row, &fs::read_to_string(Path::new(ROOT).join("docs/architecture.md")).unwrap())
}

fn files_of(module: &str) -> Vec<PathBuf> {
    let folder = Path::new(ROOT).join("src").join(module);
    let root = if folder.is_dir() { folder } else { folder.with_extension("rs") };
    let paths = WalkDir::new(root).into_iter().map(|entry| entry.unwrap().into_path());
    paths.filter(|path| path.extension().is_some_and(|extension| extension == "rs")).collect()
}

#[test]
fn the_page_lists_the_modules_of_the_crate_in_order() {
    let lib = fs::read_to_string(Path::new(ROOT).join("src/lib.rs")).unwrap();
    let declaration = Regex::new(r"(?m)^(?:pub )?mod (\w+);").unwrap();
    assert_eq!(documented_modules(), first_captures(&declaration, &lib));
}

#[test]
fn each_module_imports_only_those_above_it() {
    static COMMENT: LazyLock<Regex> = LazyLock::new(|| Regex::new(r"(?m)//.*$").unwrap());
    static CRATE_PATH: LazyLock<Regex> = LazyLock::new(|| Regex::new(r"\bcrate::(\{[^;]*|\w+)").unwrap());
    let modules = documented_modules();
    let mut upward = BTreeSet::new();
    for (index, module) in modules.iter().enumerate() {
        for file in files_of(module) {
            let text = fs::read_to_string(&file).unwrap();
            let code = COMMENT.replace_all(&text, "");
            // A name that `lib.rs` re-exports is refused too, because it hides which module it comes from.
            let paths = first_captures(&CRATE_PATH, &code);
            for name in paths.iter().flat_map(|path| path.trim_matches(['{', '}']).split(',')) {
                let name = name.split("::").next().unwrap().trim();
                if !name.is_empty() && !modules[..=index].iter().any(|above| above == name) {
                    upward.insert(format!("{} imports {name}", file.strip_prefix(ROOT).unwrap().display()));
                }
            }
        }
    }
    assert!(upward.is_empty(), "{upward:#?}");
}
