//! `runs.txt` and `slow-runs.txt`: command lines on the release's files, and the figures that they gave.
//! `fields.txt` has the fields that they printed, and `corrections.txt` the figures that were wrong.

use std::path::Path;
use std::sync::LazyLock;

use regex::Regex;
use serde_json::{Deserializer, Value};

use super::check_each_release;
use super::fields::Fields;
use super::figures::{self, Figures};
use super::manifest::{self, Manifest};
use super::sandbox::Sandbox;
use crate::support::ROOT;

const RUNS: &str = "runs.txt";
const SLOW_RUNS: &str = "slow-runs.txt";
const RUNS_COMMENT: &str = "\
Command lines, run in order in a copy of files/, and the figures that each gave.
A figure's path starts with a number if the command printed several results.";

const FIELDS: &str = "fields.txt";
const FIELDS_COMMENT: &str = "\
The fields that each command printed in runs.txt, with their types.
Under `schema NAME` are all the fields that the schema of that result described.";

const CORRECTIONS: &str = "corrections.txt";
const CORRECTIONS_COMMENT: &str = "\
The recorded figures that were wrong. This is the only file here that is ever edited.
Copy the command line and its figures from the failed test, and put the reason above the figures:
  rankfile resolve ...
    because REASON
    PATH = RIGHT VALUE (was WRONG VALUE)";

#[test]
fn stored_files_give_the_same_figures_in_the_same_json() {
    check_each_release(|release| {
        let mut fields = Fields::default();
        let mut broken = replay(release, RUNS, &mut fields);
        broken.extend(fields.lost_from(&manifest::read(&release.join(FIELDS))));
        broken
    });
}

#[test]
#[ignore = "slow; run it with `cargo test-slow`"]
fn every_stored_pack_and_combat_still_runs() {
    check_each_release(|release| replay(release, SLOW_RUNS, &mut Fields::default()));
}

#[test]
fn a_lock_file_alone_restores_what_it_pins() {
    check_each_release(|release| {
        let mut sandbox = Sandbox::new(release);
        if sandbox.run("git --version").status != 0 {
            eprintln!("skipped, because `rankfile fetch` needs git");
            return Vec::new();
        }
        sandbox.publish_league();
        sandbox.succeed("rm -r cup/.rankfile");
        let fetched = sandbox.json("rankfile fetch cup/cup.rules");
        let lock = &fetched["locks"][0];
        if lock["sources"][0]["status"] == "restored" && lock["written"] == false {
            Vec::new()
        } else {
            vec![format!("the pin in cup/cup.lock was not kept: {lock}")]
        }
    });
}

/// Runs each line of a manifest. Returns the lines whose figures differ, in the form of `corrections.txt`.
fn replay(release: &Path, file: &str, fields: &mut Fields) -> Vec<String> {
    let corrections = manifest::read(&release.join(CORRECTIONS));
    let (mut sandbox, mut broken) = (Sandbox::new(release), Vec::new());
    for (line, entries) in manifest::read(&release.join(file)) {
        let mut expected: Figures = entries.iter().map(|entry| figure(entry)).collect();
        if let Some(corrections) = corrections.get(&line) {
            correct(&mut expected, corrections);
        }
        let (current, errors) = run(&mut sandbox, &line, fields);
        let mut changes = String::new();
        for (path, old) in &expected {
            let new = current.get(path).map_or("missing", String::as_str);
            if !figures::agree(old, new) {
                changes += &format!("  {path} = {new} (was {old})\n");
            }
        }
        if !changes.is_empty() {
            broken.push(format!("figures have changed\n{line}\n{changes}{errors}"));
        }
    }
    broken
}

/// Puts each corrected figure in the place of the recorded one.
fn correct(expected: &mut Figures, corrections: &[String]) {
    let is_reason = |entry: &String| entry.starts_with("because ");
    assert!(corrections.first().is_some_and(is_reason), "no reason is given for {corrections:?}");
    for entry in corrections.iter().filter(|entry| !is_reason(entry)) {
        let (path, right) = figure(entry.split(" (was ").next().unwrap());
        assert!(expected.insert(path, right).is_some(), "`{entry}` corrects no recorded figure");
    }
}

/// Reads `PATH = VALUE`.
fn figure(entry: &str) -> (String, String) {
    let (path, value) = entry.split_once(" = ").unwrap_or_else(|| panic!("`{entry}` is not a figure"));
    (path.to_owned(), value.to_owned())
}

/// Runs a line, and adds the fields of its JSON. Returns its figures, and its messages if it failed.
fn run(sandbox: &mut Sandbox, line: &str, fields: &mut Fields) -> (Figures, String) {
    let output = sandbox.run(line);
    let mut figures = Figures::from([("exit".to_owned(), output.status.to_string())]);
    static PRINTS_JSON: LazyLock<Regex> =
        LazyLock::new(|| Regex::new(r"rankfile ((?:schema )?\w+).* --format json$").unwrap());
    if let Some(command) = PRINTS_JSON.captures(line) {
        let results: Vec<Value> =
            Deserializer::from_str(&output.stdout).into_iter().map_while(Result::ok).collect();
        for (index, result) in results.iter().enumerate() {
            fields.add(&command[1], result);
            let path = if results.len() > 1 { (index + 1).to_string() } else { String::new() };
            figures::add(&mut figures, &path, result);
        }
    }
    (figures, if output.status == 0 { String::new() } else { output.stderr })
}

pub fn record(sandbox: &mut Sandbox, release: &Path) {
    let mut fields = Fields::default();
    record_lines(sandbox, release, RUNS, &mut fields);
    record_lines(sandbox, release, SLOW_RUNS, &mut Fields::default());
    manifest::write(&release.join(FIELDS), FIELDS_COMMENT, &fields.to_manifest());
    manifest::write(&release.join(CORRECTIONS), CORRECTIONS_COMMENT, &Manifest::new());
}

/// Runs the lines of the file of this name beside this module, and writes them with their figures.
fn record_lines(sandbox: &mut Sandbox, release: &Path, file: &str, fields: &mut Fields) {
    let mut runs = manifest::read(&Path::new(ROOT).join("tests/suite/releases").join(file));
    for (line, entries) in &mut runs {
        let (figures, errors) = run(sandbox, line, fields);
        let exit = entries.first().map_or("exit = 0", String::as_str);
        assert_eq!(format!("exit = {}", figures["exit"]), exit, "{line}\n{errors}");
        *entries = figures.iter().map(|(path, value)| format!("{path} = {value}")).collect();
    }
    manifest::write(&release.join(file), RUNS_COMMENT, &runs);
}
