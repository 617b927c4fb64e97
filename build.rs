//! Lists the files of rules/, so that the library embeds every one, and parses each, so that no run has to.

#![allow(clippy::disallowed_methods, reason = "a build script works on files")]

use std::error::Error;
use std::path::{Path, PathBuf};
use std::{env, fs};

use pest::Parser as _;
use pest::iterators::Pairs;

use grammar::{Grammar, Rule};

mod grammar {
    #[derive(pest_derive::Parser)]
    #[grammar = "../grammar/rules.pest"]
    pub struct Grammar;
}

fn main() -> Result<(), Box<dyn Error>> {
    println!("cargo::rerun-if-changed=rules");
    let out = PathBuf::from(env::var("OUT_DIR")?);
    // A page is better off with a smaller download.
    let wants_trees = env::var("CARGO_CFG_TARGET_FAMILY").unwrap_or_default() != "wasm";
    let mut paths = Vec::new();
    collect_rule_files(Path::new("rules"), "", &mut paths)?;
    paths.sort();
    let (mut entries, mut trees) = (String::new(), Vec::new());
    for path in paths {
        let (text, start) = (fs::read_to_string(Path::new("rules").join(&path))?, trees.len());
        // A file with a mistake gets no tree. It is parsed when it is loaded, which reports the mistake.
        if wants_trees && let Ok(pairs) = Grammar::parse(Rule::items, &text) {
            write_pairs(pairs, 0, &mut trees);
        }
        let text = format!("include_str!(concat!(env!(\"CARGO_MANIFEST_DIR\"), \"/rules/\", {path:?}))");
        entries += &format!("({path:?}, {text}, {start}..{}),\n", trees.len());
    }
    fs::write(out.join("shipped.rs"), format!("&[\n{entries}]"))?;
    fs::write(out.join("shipped.trees"), trees)?;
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

/// Writes pairs in the format that `src/syntax/parse_tree.rs` describes.
fn write_pairs(pairs: Pairs<'_, Rule>, parent_start: usize, bytes: &mut Vec<u8>) {
    for pair in pairs {
        let Some(rule) = Rule::all_rules().iter().position(|rule| *rule == pair.as_rule()) else { continue };
        let (span, mut children) = (pair.as_span(), Vec::new());
        write_pairs(pair.into_inner(), span.start(), &mut children);
        for number in [rule, span.start() - parent_start, span.end() - span.start(), children.len()] {
            write_number(number, bytes);
        }
        bytes.append(&mut children);
    }
}

fn write_number(mut number: usize, bytes: &mut Vec<u8>) {
    while number >= 0x80 {
        bytes.push(number as u8 | 0x80);
        number >>= 7;
    }
    bytes.push(number as u8);
}
