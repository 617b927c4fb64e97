//! Runs the code blocks of each page of the manual in order, in a temporary folder for that page.
//!
//! - A block with `title="NAME"` is saved as that file.
//! - Any other `rules` block must check and pass its examples. With no `ruleset` line it extends the default.
//!   It need not have words for players.
//! - In a `console` block each `$` line is run, and must print the lines below it. `...` stands for any lines.

use std::fs;
use std::path::Path;

use crate::support::{ROOT, TestDir, redact};

fn lines_match(shown: &[&str], printed: &[&str]) -> bool {
    match shown.split_first() {
        Some((first, rest)) if first.trim() == "..." => {
            (0..=printed.len()).any(|skip| lines_match(rest, &printed[skip..]))
        }
        Some((first, rest)) => printed.first() == Some(first) && lines_match(rest, &printed[1..]),
        None => printed.is_empty(),
    }
}

fn run_console_block(dir: &mut TestDir, console: &str, failures: &mut Vec<String>) {
    for step in format!("\n{console}").split("\n$ ").skip(1) {
        let (line, shown) = step.split_once('\n').unwrap_or((step, ""));
        let output = dir.run(&line.replace("cargo run -- ", "rankfile "));
        let (shown, printed) =
            (redact(shown.trim_end()), redact((output.stderr + &output.stdout).trim_end()));
        let passed = if shown.is_empty() {
            output.status == 0
        } else {
            lines_match(&shown.lines().collect::<Vec<_>>(), &printed.lines().collect::<Vec<_>>())
        };
        if !passed {
            failures.push(format!("$ {line}\nThe page shows:\n{shown}\nbut it prints:\n{printed}"));
        }
    }
}

fn check_page(page: &Path) -> Vec<String> {
    let text = fs::read_to_string(page).unwrap();
    let (mut dir, mut failures) = (TestDir::new(), Vec::new());
    for block in text.split("\n```").skip(1).step_by(2) {
        let (info, body) = block.split_once('\n').unwrap_or((block, ""));
        if let Some(name) = info.split('"').nth(1) {
            dir.file(name, &format!("{body}\n"));
        } else if info == "rules" {
            let header = if body.starts_with("ruleset") { "" } else { "ruleset snippet\nextends whfb6\n" };
            let output = dir
                .file("snippet.rules", &format!("{header}{body}\n"))
                .run("rankfile check snippet.rules && rankfile test snippet.rules");
            let mut codes = output.stderr.lines().filter(|line| line.starts_with("rankfile::"));
            if output.status != 0 || codes.any(|code| code != "rankfile::stale_text") {
                failures.push(output.stderr);
            }
        } else if info == "console" {
            run_console_block(&mut dir, body, &mut failures);
        }
    }
    for link in text.split("](").skip(1).filter_map(|rest| rest.split([')', '#']).next()) {
        if !link.contains("://") && !page.parent().unwrap().join(link).exists() {
            failures.push(format!("{link} does not exist"));
        }
    }
    if failures.is_empty() && !dir.transcript().is_empty() {
        insta::assert_snapshot!(page.file_stem().unwrap().to_str().unwrap(), dir.transcript());
    }
    failures.into_iter().map(|failure| format!("{}: {failure}", page.display())).collect()
}

#[test]
fn every_page_is_true() {
    let docs = fs::read_dir(Path::new(ROOT).join("docs")).unwrap().map(|entry| entry.unwrap().path());
    let pages = docs
        .chain([Path::new(ROOT).join("README.md")])
        .filter(|path| path.extension().is_some_and(|it| it == "md"));
    let only = std::env::var("PAGE").unwrap_or_default();
    let failures: Vec<String> = pages
        .filter(|page| page.to_string_lossy().contains(&only))
        .flat_map(|page| check_page(&page))
        .collect();
    assert!(failures.is_empty(), "{}", failures.join("\n\n"));
}
