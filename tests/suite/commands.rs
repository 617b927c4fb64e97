//! `new`, `list`, `show` and `test`, and the command line itself.

use insta::assert_snapshot;

use crate::support::{TestDir, shipped_rulesets};

#[test]
fn a_new_file_checks_and_tests_on_every_shipped_ruleset() {
    let mut dir = TestDir::new();
    for base in
        shipped_rulesets().iter().map(|it| it["name"].as_str().unwrap()).filter(|name| !name.contains('/'))
    {
        let output =
            dir.run(&format!("rankfile new on-{base} --extends {base} && rankfile test on-{base}.rules"));
        assert_eq!((output.status, output.stderr.as_str()), (0, ""), "{base}");
    }
}

#[test]
fn new_builds_on_a_file_in_another_folder_and_never_overwrites() {
    let mut dir = TestDir::new();
    dir.run("rankfile new league --extends core");
    dir.run("mkdir clubs && rankfile new 'clubs/Old Town' --extends league.rules && cat clubs/*");
    dir.run("rankfile test clubs/*");
    dir.run("rankfile new league");
    dir.run("rankfile new 2025");
    assert_eq!(dir.run("rankfile new whfb6").status, 1);
    assert!(!dir.path().join("whfb6.rules").exists());
    assert_snapshot!(dir.transcript());
}

#[test]
fn list_names_every_ruleset_and_pack() {
    let mut dir = TestDir::new();
    dir.run("rankfile list");
    assert_snapshot!(dir.transcript());
}

const BOOK: &str = r#"
ruleset book "A small game"
fact unit.rows "Rows": number 0..9 = 1
table worth(rows) "Worth of rows" {
  ..1 | 0
  2.. | 2
}
bonus depth "Depth" for best unit {
  source "Page 2"
  gives worth(unit.rows)
  cap: at most 2
  alone: unless count(side.units) > 3
}
"#;

const ANSWERS: &str = r#"
ruleset answers
extends "book.rules"
ruling crowds "Crowds" {
  question "Do crowded units keep their depth?"
  answer "Only the very deep."
  amend bonus depth { replace cap: at most 3  drop alone when unit.rows > 8 }
}
optional house rule deeper "Deeper still" {
  amend table worth { 5.. | 3 }
  example "Five rows" {
    side Blue { unit Pikes { rows: 5 } }
    side Red { unit Levy {} }
    expect Blue.score is 3
  }
}
"#;

#[test]
fn show_gives_each_clause_with_its_origin_and_finds_rulings() {
    let mut dir = TestDir::new();
    dir.file("book.rules", BOOK).file("answers.rules", ANSWERS);
    for words in ["depth", "worth --with deeper", "crowded units", "house rule", "dpeth"] {
        dir.run(&format!("rankfile show answers.rules {words}"));
    }
    assert_snapshot!(dir.transcript());
}

#[test]
fn a_failed_example_says_what_it_found() {
    let mut dir = TestDir::new();
    let stale = r#"
ruleset stale
extends "answers.rules"
fact unit.luck: number
warn shallow "{unit} are shallow" for each unit when unit.rows is 0
example "Sums" like "Five rows" {
  expect Red.score is 0 and Blue.score is 3
  expect Blue.score > Red.score + 5
  expect not Blue.wins
  expect d6 > 1
  expect chance(2d6 is 7) is 1 in 7
  expect chance(2d6 is 7) is 16.7%
  expect average(d6) is 3
  expect Pikes.luck is 1
  expect warn shallow
}
"#;
    dir.file("book.rules", BOOK).file("answers.rules", ANSWERS).file("stale.rules", stale);
    assert_eq!(dir.run("rankfile test answers.rules stale.rules").status, 1);
    dir.run("rankfile resolve --rules answers.rules --example 'five rows'");
    dir.run("rankfile odds --rules answers.rules --example 'Fine rows'");
    assert_snapshot!(dir.transcript());
}

#[test]
fn a_wrong_command_line_exits_with_2() {
    for line in [
        "",
        "resolve",
        "odds examples/blocks.toml --rounds 0",
        "fight examples/blocks.toml --rounds 2 --finish",
    ] {
        let output = TestDir::new().run(&format!("rankfile {line}"));
        assert_eq!((output.status, output.stdout.as_str()), (2, ""), "{line}");
    }
}

#[test]
fn every_commands_help_has_an_example() {
    let mut dir = TestDir::new();
    let help = dir.run("rankfile --help").stdout;
    let listed = help.split("Commands:\n").nth(1).unwrap().split("\n\n").next().unwrap().lines();
    for command in
        listed.filter(|line| !line.starts_with("   ")).filter_map(|line| line.split_whitespace().next())
    {
        let command_help = dir.run(&format!("rankfile help {command}")).stdout;
        assert!(command == "help" || command_help.contains(&format!("  rankfile {command}")), "{command}");
    }
}

#[test]
fn a_copy_of_the_shipped_rules_on_disk_is_the_same_game() {
    let mut dir = TestDir::new();
    let mut fingerprint = |rules: &str| {
        dir.json(&format!("rankfile resolve examples/figure-2.toml --rules {rules}"))["rules"]["fingerprint"]
            .clone()
    };
    assert_eq!(fingerprint(&format!("'{}/rules/whfb6.rules'", crate::support::ROOT)), fingerprint("whfb6"));
}

#[test]
fn an_amendment_does_not_keep_a_rule_switched_on() {
    let mut dir = TestDir::new();
    dir.file("book.rules", "ruleset book\nspecial rule luck { value luck = 1 }");
    dir.file("cited.rules", "ruleset cited\nextends \"book.rules\"\namend value luck { source \"Page 7\" }");
    assert_eq!(dir.run("rankfile check cited.rules --without luck").status, 0);
    dir.file(
        "more.rules",
        "ruleset more\nextends \"book.rules\"\namend value luck { source \"Page 7\"  plus 1 }",
    );
    assert_eq!(dir.run("rankfile check more.rules --without luck").status, 0);
    dir.file("own.rules", "ruleset own\nextends \"book.rules\"\nwithdraw luck\namend value luck { plus 1 }");
    assert!(dir.run("rankfile check own.rules").stderr.contains("`luck`, which is off"));
}
