//! `resolve`: the score sheet, and the chances of what follows.

use insta::assert_snapshot;

use crate::support::{TestDir, shipped_rulesets};

fn scores(dir: &mut TestDir, arguments: &str) -> Vec<i64> {
    let result = dir.json(&format!("rankfile resolve {arguments}"));
    result["sides"].as_array().unwrap().iter().map(|side| side["score"].as_i64().unwrap()).collect()
}

#[test]
fn the_figures_score_as_printed_until_the_faq_overturns_the_third() {
    let dir = &mut TestDir::new();
    assert_eq!(scores(dir, "examples/figure-1.toml"), [4, 4]);
    assert_eq!(scores(dir, "examples/figure-2.toml"), [3, 7]);
    assert_eq!(scores(dir, "examples/figure-3.toml"), [3, 3]);
    assert_eq!(scores(dir, "examples/figure-3.toml --rules whfb6_faq"), [3, 4]);
    assert_eq!(scores(dir, "examples/figure-3.toml --rules whfb6_faq --without flank_timing"), [3, 3]);
}

#[test]
fn the_sheet_of_each_figure() {
    for figure in 1..=3 {
        let mut dir = TestDir::new();
        dir.run(&format!("cat examples/figure-{figure}.toml"));
        dir.run(&format!("rankfile resolve examples/figure-{figure}.toml"));
        assert_snapshot!(format!("figure_{figure}"), dir.transcript());
    }
}

#[test]
fn the_sheet_of_each_rulings_examples() {
    for ruleset in
        shipped_rulesets().iter().map(|it| it["name"].as_str().unwrap()).filter(|name| !name.contains('/'))
    {
        let shown = TestDir::new().json(&format!("rankfile show {ruleset}"));
        let is_own_ruling = |group: &&serde_json::Value| {
            group["origin"] == ruleset && (group["kind"] == "ruling" || group["kind"] == "erratum")
        };
        let mut dir = TestDir::new();
        for ruling in shown["groups"].as_array().unwrap().iter().filter(is_own_ruling) {
            let titles = ruling["examples"].as_array().unwrap();
            assert!(!titles.is_empty(), "{} has no example", ruling["name"]);
            let examples: String = titles.iter().map(|title| format!(" --example {title}")).collect();
            dir.run(&format!("rankfile resolve --rules {ruleset}{examples}"));
        }
        if !dir.transcript().is_empty() {
            assert_snapshot!(format!("rulings_of_{ruleset}"), dir.transcript());
        }
    }
}

const GAME: &str = r#"
ruleset game "A small game"
version "2.0"

fact unit.rows: number 0..9 = 1
fact unit.shaken: flag = no
fact unit.drum: flag = no
fact unit.nerve "Nerve": number 1..6
fact unit.pace "Pace": number 1..6
outcome unit.hits: number = 0
outcome unit.routed "Routs": flag = no
outcome unit.escaped "Escapes": flag = no

bonus hits "Hits" { source "Page 1"  gives sum(u.hits for u in enemy.units) }
bonus depth "Depth" for best unit {
  source "Page 2"
  gives unit.rows - 1 because "{unit.rows: row|rows}"
  cap: at most 2 because "only 2 count"
  steady: unless unit.shaken because "they are shaken"
}
tiebreak drum "Drum" for each unit { gives 1  beaten: only if unit.drum }

step rout "Rout" for each unit {
  lost: only if side.loses
  say "{unit} need {unit.nerve - side.margin} or less."
  set unit.routed to d6 > unit.nerve - side.margin
}
step escape "Escape" for each unit {
  running: only if unit.routed
  set unit.escaped to d6 <= unit.pace
}
sequence { score, rout, escape }
"#;

const SKIRMISH: &str = r#"
rules = "game.rules"
unit = [
  { name = "Pikes", side = "Blue", rows = 5, hits = 1 },
  { name = "Levy", side = "Red", rows = 3, shaken = true, nerve = 5, pace = 2 },
  { name = "Camp", side = "Red" },
]
"#;

fn combat_dir(combat: &str) -> TestDir {
    let mut dir = TestDir::new();
    dir.file("game.rules", GAME)
        .file("combat.toml", &combat.replacen("rows = 5", "rows = 5, engages = \"Levy\"", 1));
    dir
}

#[test]
fn a_sheet_gives_reasons_denials_and_chances() {
    let mut dir = combat_dir(SKIRMISH);
    dir.run("rankfile resolve combat.toml --explain");
    let result = dir.json("rankfile resolve combat.toml");
    // The Levy lose by 1, so hold on 1 to 4, and then escape on 1 or 2.
    let chance = |outcome: &str| result["chances"]["Levy"][outcome].as_f64().unwrap();
    assert!((chance("routed") - 1.0 / 3.0).abs() < 1e-12 && (chance("escaped") - 1.0 / 9.0).abs() < 1e-12);
    assert_snapshot!(dir.transcript());
}

#[test]
fn a_missing_fact_stops_the_steps_and_keeps_what_came_before() {
    let mut dir = combat_dir(&SKIRMISH.replace(", pace = 2", ""));
    let result = dir.json("rankfile resolve combat.toml");
    assert_eq!(
        result["needs"],
        serde_json::json!([{ "step": "escape", "unit": "Levy", "key": "pace", "title": "Pace" }])
    );
    assert_eq!(result["chances"]["Levy"].as_object().unwrap().keys().collect::<Vec<_>>(), ["routed"]);
    assert!(dir.run("rankfile resolve combat.toml").stdout.contains("give `pace` (Pace) for Levy"));
}

#[test]
fn an_outcome_in_the_file_is_what_happened() {
    let result =
        combat_dir(&SKIRMISH.replace("nerve = 5", "routed = true")).json("rankfile resolve combat.toml");
    assert_eq!(result["chances"]["Levy"]["routed"], 1.0);
    assert_eq!(result["needs"], serde_json::json!([]));
    assert_eq!(result["steps"].as_array().unwrap().len(), 1, "only the score is told");
}

#[test]
fn a_tiebreak_counts_only_when_the_scores_are_level() {
    let drummed = SKIRMISH.replace("pace = 2", "drum = true");
    assert_eq!(scores(&mut combat_dir(&drummed), "combat.toml"), [2, 1]);
    assert_eq!(scores(&mut combat_dir(&drummed.replace("hits = 1", "hits = 2")), "combat.toml"), [2, 3]);
}

#[test]
fn a_line_names_only_the_patches_that_changed_it() {
    let mut dir = combat_dir(SKIRMISH);
    let club = r#"
ruleset club "Club rules"
extends "game.rules"

house rule deep "Deep blocks" { source "Minutes"  amend bonus depth { replace cap: at most 4 } }
ruling idle "Changes nothing here" { amend bonus hits { limit: at most 9 } }
house rule home "Home ground" { bonus home "Home ground" { gives count(side.bystanders) } }
amend bonus depth { drop steady }
"#;
    dir.file("club.rules", club).run("rankfile resolve combat.toml --rules club.rules");
    dir.run("rankfile resolve combat.toml --compare club.rules");
    dir.run("rankfile resolve combat.toml --compare game.rules,club.rules --without deep");
    assert_snapshot!(dir.transcript());
}

#[test]
fn several_combats_give_one_object_a_line_and_a_bad_one_spoils_no_other() {
    let output = TestDir::new()
        .run("rankfile resolve examples/figure-1.toml lost.toml - --format json < examples/figure-2.toml");
    let margins: Vec<_> = output
        .stdout
        .lines()
        .map(|line| serde_json::from_str::<serde_json::Value>(line).unwrap()["margin"].clone())
        .collect();
    assert_eq!((output.status, margins), (1, vec![0.into(), 4.into()]));
    assert!(output.stderr.contains("cannot read lost.toml"));
}

#[test]
fn given_tells_a_stated_fact_from_its_default() {
    let mut dir = combat_dir(&SKIRMISH.replace("rows = 3, shaken = true, ", ""));
    dir.file(
        "deep.rules",
        "ruleset deep\nextends \"game.rules\"\namend fact unit.rows { plus 1 when not given(unit.rows) }",
    );
    assert_eq!(scores(&mut dir, "combat.toml"), [2, 1]);
    assert_eq!(scores(&mut dir, "combat.toml --rules deep.rules"), [2, 2]);
}
