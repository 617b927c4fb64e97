//! Follows each page of the manual from top to bottom, in a folder of its own.
//!
//! - A block with `title="NAME"` is saved as that file.
//! - Any other `rules` block must check and pass its examples. With no `ruleset` line it extends the default.
//! - In a `console` block each `$` line is run, and must print the lines below it. `...` stands for any lines.

use std::fs;
use std::path::Path;

use crate::support::{ROOT, TestDir, redact};

fn fits(shown: &[&str], printed: &[&str]) -> bool {
    match shown.split_first() {
        Some((first, rest)) if first.trim() == "..." => {
            (0..=printed.len()).any(|skip| fits(rest, &printed[skip..]))
        }
        Some((first, rest)) => printed.first() == Some(first) && fits(rest, &printed[1..]),
        None => printed.is_empty(),
    }
}

fn follow(dir: &mut TestDir, console: &str, faults: &mut Vec<String>) {
    for step in format!("\n{console}").split("\n$ ").skip(1) {
        let (line, shown) = step.split_once('\n').unwrap_or((step, ""));
        let output = dir.run(&line.replace("cargo run -- ", "rankfile "));
        let (shown, printed) =
            (redact(shown.trim_end()), redact((output.stderr + &output.stdout).trim_end()));
        let is_true = match shown.is_empty() {
            true => output.status == 0,
            false => fits(&shown.lines().collect::<Vec<_>>(), &printed.lines().collect::<Vec<_>>()),
        };
        if !is_true {
            faults.push(format!("$ {line}\nThe page shows:\n{shown}\nbut it prints:\n{printed}"));
        }
    }
}

fn read(page: &Path) -> Vec<String> {
    let text = fs::read_to_string(page).unwrap();
    let (mut dir, mut faults) = (TestDir::new(), Vec::new());
    for block in text.split("\n```").skip(1).step_by(2) {
        let (info, body) = block.split_once('\n').unwrap_or((block, ""));
        if let Some(name) = info.split('"').nth(1) {
            dir.file(name, &format!("{body}\n"));
        } else if info == "rules" {
            let header = if body.starts_with("ruleset") { "" } else { "ruleset snippet\nextends whfb6\n" };
            let output = dir
                .file("snippet.rules", &format!("{header}{body}\n"))
                .run("rankfile check snippet.rules && rankfile test snippet.rules");
            faults.extend((output.status != 0 || !output.stderr.is_empty()).then_some(output.stderr));
        } else if info == "console" {
            follow(&mut dir, body, &mut faults);
        }
    }
    for link in text.split("](").skip(1).filter_map(|rest| rest.split([')', '#']).next()) {
        if !link.contains("://") && !page.parent().unwrap().join(link).exists() {
            faults.push(format!("{link} does not exist"));
        }
    }
    if faults.is_empty() && !dir.transcript().is_empty() {
        insta::assert_snapshot!(page.file_stem().unwrap().to_str().unwrap(), dir.transcript());
    }
    faults.into_iter().map(|fault| format!("{}: {fault}", page.display())).collect()
}

#[test]
fn every_page_is_true() {
    let docs = fs::read_dir(Path::new(ROOT).join("docs")).unwrap().map(|entry| entry.unwrap().path());
    let pages = docs
        .chain([Path::new(ROOT).join("README.md")])
        .filter(|path| path.extension().is_some_and(|it| it == "md"));
    let only = std::env::var("PAGE").unwrap_or_default();
    let faults: Vec<String> =
        pages.filter(|page| page.to_string_lossy().contains(&only)).flat_map(|page| read(&page)).collect();
    assert!(faults.is_empty(), "{}", faults.join("\n\n"));
}
