//! `diff`: the rules, the examples and the user's combats. Its search is tested in `search.rs`.

use serde_json::{Value, json};

use crate::support::{ROOT, TestDir, shipped_rulesets};

/// A small game with no word in common with the shipped ones.
pub const GAME: &str = r#"
ruleset game "Insect wars"
choice caste = worker, soldier
fact unit.swarm: number 1..99 = 1
fact unit.caste: caste = worker
fact unit.nerve: number 1..6
fact unit.winged: flag = no
outcome unit.stung: number 0..99 = 0
outcome unit.routed "Is routed": flag = no
table sting(caste, swarm) {
          | 1..9 | 10..
  worker  | 6+   | 5+
  soldier | 4+   | 4+
}
value unit.weight {
  gives unit.swarm / 5
  cap: at most 3
  grounded: unless unit.winged
}
bonus weight "Weight" for best unit { gives unit.weight }
bonus stings "Stings" { gives sum(u.stung for u in enemy.units) }
step strike for each unit, foe in enemy.units where unit.engages(foe) is not none {
  at the table
  hurt: add 1 to foe.stung when d6 >= sting(unit.caste, unit.swarm)
}
step rout for each unit {
  lost: only if side.loses
  test: set unit.routed to d6 + side.margin > unit.nerve
}
amend value unit.in_combat { fled: unless unit.routed }
next unit.swarm = max(1, unit.swarm - unit.stung)
sequence { strike, score, rout }
"#;

const EXAMPLE: &str = r#"
example "Even swarms" {
  side A { unit Ants { swarm: 20, nerve: 4 } }
  side B { unit Bees { swarm: 15, nerve: 4 } }
  expect A.score is B.score
}
"#;

const COMBAT: &str = r#"
title = "Ants and bees"
unit = [
  { name = "Ants", side = "A", swarm = 20, nerve = 4, special = "queen, winged" },
  { name = "Bees", side = "B", swarm = 15, nerve = 4, caste = "drone" },
]
"#;

const PACK: &str = r#"
ruleset pack "Big nests"
extends "game.rules"
house rule deep "Deep swarms" {
  reason "Numbers should tell."
  amend value unit.weight { replace cap: at most 4 because "a swarm can only press so hard" }
}
special rule queens "Queens" {
  fact unit.queen: flag = no
  amend choice caste { add drone }
  amend table sting {
          | 1..
    drone | -
  }
  amend value unit.weight { drop grounded when unit.queen }
}
ruling confirmed "Do bees count?" { question "Do they?" answer "Yes." }
"#;

fn test_dir() -> TestDir {
    let mut dir = TestDir::new();
    dir.file("game.rules", &format!("{GAME}{EXAMPLE}"));
    dir
}

/// Runs `diff`, and returns a line for each edit: its patch's name, action, part, label, old text and new text.
fn edits(dir: &mut TestDir, pair: &str) -> Vec<String> {
    let diff = dir.json(&format!("rankfile diff {pair} --tries 0"));
    let patch_lines = |patch: &Value| {
        let line = |edit: &Value| {
            let parts =
                ["action", "part", "label", "old", "new"].map(|key| edit[key].as_str().unwrap_or("-"));
            format!("{}: {}", patch["name"].as_str().unwrap(), parts.join(" / "))
        };
        patch["edits"].as_array().unwrap().iter().map(line).collect::<Vec<_>>()
    };
    diff["changes"].as_array().unwrap().iter().flat_map(patch_lines).collect()
}

fn write_pack(dir: &mut TestDir, text: &str) {
    dir.file("pack.rules", &format!("ruleset pack\nextends \"game.rules\"\n{text}"));
}

#[test]
fn all_four_parts_as_text_and_markdown() {
    let mut dir = test_dir();
    dir.file("pack.rules", PACK).file("combat.toml", COMBAT);
    dir.run("rankfile diff game.rules pack.rules combat.toml");
    dir.run("rankfile diff game.rules pack.rules combat.toml --format markdown");
    insta::assert_snapshot!(dir.transcript());
}

#[test]
fn json_has_both_results() {
    let mut dir = test_dir();
    let diff = dir
        .file("pack.rules", PACK)
        .file("combat.toml", COMBAT)
        .json("rankfile diff game.rules pack.rules combat.toml");
    assert_eq!(
        (&diff["format"], &diff["old"]["name"], &diff["new"]["name"]),
        (&json!(1), &json!("game"), &json!("pack"))
    );
    assert_eq!(diff["changes"][0]["notes"], json!({ "reason": "Numbers should tell." }));
    let example = &diff["examples"]["changed"][0];
    assert_eq!(
        (&example["old"]["result"]["winner"], &example["new"]["result"]["winner"]),
        (&json!(null), &json!("A"))
    );
    assert_eq!((&example["passes_old"], &example["passes_new"]), (&json!(true), &json!(false)));
    let combat = &diff["combats"][0];
    assert_eq!(combat["old"]["left_out"], json!(["queen", "caste = \"drone\""]));
    assert_eq!(combat["new"]["result"]["wins"]["A"], 1.0);
    assert_eq!(combat["old"]["result"]["wins"]["B"], 1.0);
}

#[test]
fn every_kind_of_edit_is_found_in_both_directions() {
    let mut dir = test_dir();
    write_pack(
        &mut dir,
        r#"
remove bonus stings
amend bonus weight for each unit
amend fact unit.winged = yes
amend value unit.weight { drop grounded  replace cap: at most previous + 1 }
amend table sting {
          | 8..12
  worker  | 5+
}
step preen for each unit { say "{unit} preen." }
amend sequence { insert preen before strike }
"#,
    );
    let both = [edits(&mut dir, "game.rules pack.rules"), edits(&mut dir, "pack.rules game.rules")];
    insta::assert_snapshot!(both.map(|lines| lines.join("\n")).join("\n\n"));
}

#[test]
fn the_step_that_moved_is_the_one_that_the_pack_moved() {
    let mut dir = TestDir::new();
    dir.file("game.rules", "ruleset game\nstep a {}\nstep b {}\nsequence { a, b, score }");
    for (moved, edit) in [("a after b", "a / first / after b"), ("b before a", "b / after a / first")] {
        write_pack(&mut dir, &format!("amend sequence {{ move {moved} }}"));
        assert_eq!(edits(&mut dir, "game.rules pack.rules"), [format!("pack: replaced / step / {edit}")]);
    }
}

#[test]
fn two_versions_of_one_file_differ_only_in_what_decides_something() {
    let mut dir = test_dir();
    let reworded = GAME
        .replace("\"Weight\"", "\"Mass\"")
        .replace("cap: at most 3", "# Hm.\nlimit: AT MOST 3 because \"so\"");
    dir.file("v2.rules", &reworded.replace("| 1..9 | 10..", "| 1..9 | otherwise").replace("/ 5", "/ 4"));
    let found = edits(&mut dir, "game.rules v2.rules");
    assert_eq!(found[0], "game: added / cell / caste worker, swarm ..0 / - / 5+");
    assert_eq!(found[2..], ["game: replaced / clause / base / gives unit.swarm / 5 / gives unit.swarm / 4"]);
}

#[test]
fn a_long_summary_tells_five_rules_and_counts_the_rest() {
    let mut dir = test_dir();
    let rule = |name: &str, points: usize| format!("house rule {name} {{ bonus {name} = {points} }}\n");
    let added: String = (1..=8).map(|number| rule(&format!("new_{number}"), number)).collect();
    write_pack(&mut dir, &format!("{added}{}", rule("kept", 1)));
    let old = format!("ruleset old\nextends \"game.rules\"\n{}{}", rule("kept", 2), rule("gone", 1));
    dir.file("old.rules", &old);
    let output = dir.run("rankfile diff old.rules pack.rules --tries 0");
    let (summary, _) = output.stdout.split_once("Clauses that change").unwrap();
    insta::assert_snapshot!(crate::support::redact(summary));
    assert!(dir.run("rankfile diff old.rules pack.rules --tries 0 --full").stdout.contains("  Gone. Was: "));
}

#[test]
fn the_order_of_two_gives_counts() {
    let mut dir = TestDir::new();
    let (first, second) = ("a: gives 1 when unit.winged", "b: gives 2 when unit.swarm > 3");
    dir.file("one.rules", &format!("{GAME}bonus air for each unit {{ {first} {second} }}"));
    dir.file("two.rules", &format!("{GAME}bonus air for each unit {{ {second} {first} }}"));
    assert_eq!(edits(&mut dir, "one.rules two.rules"), ["game: replaced / order / - / a, b / b, a"]);
}

#[test]
fn a_switch_applies_to_the_new_rules_only() {
    let mut dir = test_dir();
    dir.file("pack.rules", PACK);
    assert_eq!(
        edits(&mut dir, "pack.rules pack.rules --without deep"),
        ["deep: replaced / clause / cap / at most 4 / at most 3"]
    );
    let diff = dir.json("rankfile diff pack.rules pack.rules --without deep");
    assert_eq!(diff["changes"][0]["action"], "dropped");
    assert_eq!(
        diff["search"]["found"]["commands"][1],
        "rankfile resolve found.toml --rules pack.rules --without deep"
    );
}

#[test]
fn markdown_leaves_a_users_text_as_text() {
    let mut dir = test_dir();
    write_pack(
        &mut dir,
        r#"
house rule sly "<script>alert(1)</script> *bold* [link](x) | # &amp;" {
  text "1. not a list"
  source "`code` and ~~more~~"
  amend value unit.weight { fence: plus 0 because "``` out of the block" }
}
"#,
    );
    let output = dir.run("rankfile diff game.rules pack.rules --tries 0 --format markdown");
    insta::assert_snapshot!(crate::support::redact(&output.stdout));
}

#[test]
fn mistakes_are_explained() {
    let mut dir = TestDir::new();
    dir.unrecorded_file("game.rules", GAME).unrecorded_file("pack.rules", PACK);
    dir.file("slip.toml", &COMBAT.replace("queen,", "qeen,"));
    for (line, status) in [
        ("diff game.rules pack.rules slip.toml --tries 0 >/dev/null", 1),
        ("diff gone.rules lost.rules", 1),
        ("diff game.rules game.rules --with deep", 1),
        ("test game.rules --format markdown", 2),
    ] {
        assert_eq!(dir.run(&format!("rankfile {line}")).status, status, "{line}");
    }
    insta::assert_snapshot!(dir.transcript());
}

#[test]
fn a_file_that_says_what_happened_is_resolved() {
    let mut dir = test_dir();
    dir.file("pack.rules", PACK).file("told.toml", &COMBAT.replace("swarm = 15", "swarm = 15, stung = 1"));
    dir.file("bare.toml", &COMBAT.replace(", nerve = 4", "")).file("full.toml", COMBAT);
    let diff =
        dir.json("rankfile diff game.rules pack.rules told.toml bare.toml full.toml --rounds 2 --tries 0");
    let commands: Vec<_> = diff["combats"].as_array().unwrap().iter().map(|it| &it["command"]).collect();
    assert_eq!(commands, ["resolve", "resolve", "odds"]);
    assert_eq!(diff["combats"][2]["new"]["result"]["rounds"], 2);
}

#[test]
fn the_matchups_run_under_every_edition() {
    let mut dir = TestDir::new();
    let editions: Vec<Value> = shipped_rulesets()
        .into_iter()
        .filter(|it| it["playable"] == true && it["family"] == "warhammer")
        .collect();
    let names = editions.iter().map(|it| it["name"].as_str().unwrap()).filter(|name| !name.contains('/'));
    let names = names.collect::<Vec<_>>().join(",");
    let files = std::fs::read_dir(format!("{ROOT}/examples/matchups")).unwrap();
    for file in files.map(|entry| entry.unwrap().file_name().into_string().unwrap()) {
        let output = dir.run(&format!("rankfile odds examples/matchups/{file} --compare {names}"));
        assert!(output.status == 0 && !output.stderr.contains("queried"), "{file}: {}", output.stderr);
    }
}
