//! Pastes each amendment of `docs/what-to-amend.md` into a house rule, and runs that change's examples from
//! `what_to_amend.rules` under every edition.

use rankfile::{ExampleResult, Rules, Selection, Source, TestOptions};

const PAGE: &str = include_str!("../../docs/what-to-amend.md");
const EXAMPLES: &str = include_str!("what_to_amend.rules");
const EDITIONS: [&str; 6] = ["whfb4", "whfb6", "whfb7", "whfb8", "old_world", "wap3"];

/// A change in players' words, with the rows of the page that make it.
struct Change {
    words: &'static str,
    rows: Vec<Row>,
}

struct Row {
    amendment: &'static str,
    editions: Vec<&'static str>,
}

/// Reads the page's tables. A row whose first cell is empty belongs to the change above it.
fn changes() -> Vec<Change> {
    let mut changes = Vec::new();
    let is_heading = |line: &str| line.starts_with("| To make this change") || line.starts_with("|---");
    for line in PAGE.lines().filter(|line| line.starts_with('|') && !is_heading(line)) {
        let cells: Vec<_> = line.split('|').map(str::trim).collect();
        let ["", words, amendment, editions, ""] = cells[..] else { panic!("not three cells: {line}") };
        if !words.is_empty() {
            changes.push(Change { words, rows: Vec::new() });
        }
        let editions = if editions == "All" { EDITIONS.to_vec() } else { editions.split(", ").collect() };
        changes.last_mut().unwrap().rows.push(Row { amendment: amendment.trim_matches('`'), editions });
    }
    changes
}

/// The sections of the examples file: the words of a change, and its examples.
fn sections() -> impl Iterator<Item = (&'static str, &'static str)> {
    EXAMPLES.split("\n## ").skip(1).map(|section| section.split_once('\n').unwrap())
}

/// Runs the examples that are for `edition`, in a pack that has `amendment`. The pack must load without a warning.
fn run_examples(edition: &str, amendment: Option<&str>, examples: &str) -> Vec<ExampleResult> {
    let group = amendment.map_or_else(String::new, |amendment| {
        format!("house rule change \"Title\" {{ text \"What players are told.\"  {amendment} }}")
    });
    let pack = format!("ruleset club\nextends {edition} or any warhammer\n{group}\n{examples}");
    let rules = Rules::load(&Selection::new(["club.rules"]), &vec![Source::new("club.rules", pack)])
        .unwrap_or_else(|errors| panic!("under {edition}:\n{errors}"));
    assert!(rules.warnings().is_empty(), "under {edition}:\n{}", rules.warnings());
    let results = rules.test(&TestOptions::default()).examples().to_vec();
    assert!(!results.is_empty(), "none of these is for {edition}:\n{examples}");
    results
}

#[test]
fn the_page_has_forty_changes_and_each_has_examples() {
    let words: Vec<_> = changes().iter().map(|change| change.words).collect();
    assert_eq!(words.len(), 40);
    assert_eq!(words, sections().map(|(words, _)| words).collect::<Vec<_>>());
}

#[test]
fn a_change_names_only_real_editions_and_none_twice() {
    for change in changes() {
        let named: Vec<_> = change.rows.iter().flat_map(|row| &row.editions).collect();
        let distinct = EDITIONS.iter().filter(|edition| named.contains(edition)).count();
        assert_eq!(named.len(), distinct, "{}: {named:?}", change.words);
    }
}

/// An edition that has no row must pass the examples unamended, so one that needs a row cannot be left out.
#[test]
#[ignore = "slow; run it with `cargo test-slow`"]
fn every_edition_needs_its_amendment_and_no_edition_is_left_out() {
    let mut failures = Vec::new();
    for (change, (_, examples)) in changes().iter().zip(sections()) {
        for edition in EDITIONS {
            let mut fail = |example: &ExampleResult, problem: &str| {
                let ExampleResult { title, errors, .. } = example;
                failures.push(format!("{}, under {edition}: \"{title}\" {problem}\n{errors}", change.words));
            };
            let unamended = run_examples(edition, None, examples);
            let Some(row) = change.rows.iter().find(|row| row.editions.contains(&edition)) else {
                for example in unamended.iter().filter(|example| !example.passed) {
                    fail(example, "fails, and the edition has no row");
                }
                continue;
            };
            for example in &unamended {
                if example.passed {
                    fail(example, "holds without the amendment");
                } else if example.errors.iter().any(|error| error.code() != "failed_example") {
                    fail(example, "cannot run without the amendment");
                }
            }
            for example in run_examples(edition, Some(row.amendment), examples) {
                if !example.passed {
                    fail(&example, "fails with the amendment");
                }
            }
        }
    }
    assert!(failures.is_empty(), "{}", failures.join("\n"));
}
