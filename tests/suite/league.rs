//! Testing, comparing and describing a league that combines several packs.

use serde_json::json;

use crate::support::TestDir;

const GAME: &str = r#"ruleset game
bonus luck { text "Luck is worth {base}."  gives 1 }
example "Plain" { side A { unit A {} } side B { unit B {} } expect A.side.score is 1 }
"#;

/// A pack whose example expects a score, and whose rule is some clauses of `luck`.
fn pack(name: &str, clauses: &str, claim: &str) -> String {
    format!(
        r#"ruleset {name} extends "game.rules"
house rule {name} {{
  text "The rule of {name}."
  amend bonus luck {{ {clauses} }}
  example "Of {name}" like "Plain" {{ expect A.side.score {claim} }}
}}
"#
    )
}

fn league(packs: &[(&str, &str, &str)], own: &str) -> TestDir {
    let mut dir = TestDir::new();
    dir.file("game.rules", GAME);
    for (name, clauses, claim) in packs {
        dir.file(&format!("{name}.rules"), &pack(name, clauses, claim));
    }
    let bases: Vec<String> = packs.iter().map(|(name, ..)| format!("\"{name}.rules\"")).collect();
    dir.file("league.rules", &format!("ruleset league extends {}\n{own}\n", bases.join(", ")));
    dir
}

/// The status of each combined example, and who changed it.
fn verdicts(dir: &mut TestDir, flags: &str) -> serde_json::Value {
    let report = dir.json(&format!("rankfile test league.rules {flags}"));
    let verdict = |it: &serde_json::Value| json!([it["title"], it["status"], it["changed_by"]]);
    report["combined"].as_array().unwrap().iter().map(verdict).collect()
}

#[test]
fn a_changed_example_fails_only_a_strict_test_and_can_be_accepted() {
    let packs = [("a", "plus 1", "is 2"), ("b", "plus 10", "> 10"), ("c", "at least 0", "> 0")];
    let mut dir = league(&packs, "");
    assert_eq!(dir.run("rankfile test league.rules").status, 0);
    assert_eq!(dir.run("rankfile test league.rules --strict 2>/dev/null").status, 1);
    let own = "accept \"Of a\" because \"It is meant.\"\naccept \"Of b\"\naccept \"Of aa\"";
    dir.file(
        "league.rules",
        &format!("ruleset league extends \"a.rules\", \"b.rules\", \"c.rules\"\n{own}\n"),
    );
    assert_eq!(dir.run("rankfile test league.rules --strict").status, 0);
    insta::assert_snapshot!(dir.transcript());
    let report = dir.json("rankfile test league.rules");
    assert_eq!((&report["passed"], &report["combined"][0]["reason"]), (&json!(0), &json!("It is meant.")));
}

#[test]
fn the_blame_falls_on_whoever_changed_the_example() {
    let first = |packs: &[(&str, &str, &str)], own: &str| verdicts(&mut league(packs, own), "")[0].clone();
    let (a, harmless) = (("a", "plus 1", "< 4"), ("z", "at least 0", "> 0"));
    assert_eq!(first(&[a, harmless], ""), json!(["Of a", "holds", []]));
    let each_enough = [a, ("b", "plus 5", "> 0"), ("c", "plus 6", "> 0"), harmless];
    assert_eq!(first(&each_enough, ""), json!(["Of a", "changed", ["b", "c"]]));
    let only_together = [a, ("b", "plus 1", "> 0"), ("c", "plus 1", "> 0"), harmless];
    assert_eq!(first(&only_together, ""), json!(["Of a", "changed", ["b", "c"]]));
    assert_eq!(first(&[a, harmless], "amend bonus luck { plus 9 }"), json!(["Of a", "changed", ["league"]]));
    assert_eq!(first(&[("a", "plus 1", "is 7"), harmless], ""), json!(["Of a", "fails", []]));
}

#[test]
fn the_examples_of_a_rule_that_is_off_are_skipped() {
    let packs = [("a", "plus 1", "is 2"), ("b", "plus 10", "is 11")];
    assert_eq!(verdicts(&mut league(&packs, "withdraw a"), "--strict"), json!([["Of b", "holds", []]]));
    assert_eq!(verdicts(&mut league(&packs, ""), "--without b"), json!([["Of a", "holds", []]]));
}

#[test]
fn an_effect_is_that_of_its_own_rule_alone() {
    let game = r#"ruleset game
fact unit.edge: number = 0
outcome unit.out: flag = no
value unit.needs = 4 - unit.edge
amend value unit.in_combat = not unit.out
step duel for each unit where unit.edge > 0, foe in enemy.units { let won = d6 >= unit.needs  set foe.out to won  set unit.out to not won }
sequence { duel }
example "Duel" { side Red { unit A { edge: 1 } } side Blue { unit B {} } }
"#;
    let rule = |name: &str, clause: &str| {
        format!(
            "house rule {name} {{ text \"Words.\" amend value unit.needs {{ {clause} }} example \"{name}\" like \"Duel\" {{}} }}\n"
        )
    };
    let pack =
        format!("ruleset pack extends \"game.rules\"\n{}{}", rule("easy", "minus 1"), rule("hard", "plus 3"));
    let mut dir = TestDir::new();
    let report = dir
        .file("game.rules", game)
        .file("pack.rules", &pack)
        .json("rankfile diff game.rules pack.rules --tries 0");
    // Red needs 5+ under both rules, 6+ without `easy`, and 2+ without `hard`.
    for (rule, (gainer, sixths_without, sixths_with)) in
        report["summary"].as_array().unwrap().iter().zip([("Red", 1.0, 2.0), ("Blue", 1.0, 4.0)])
    {
        let figure = &rule["effect"]["figure"];
        assert_eq!((&figure["name"], &figure["owner"]), (&json!("prevails"), &json!(gainer)), "{rule}");
        assert!((figure["old"].as_f64().unwrap() - sixths_without / 6.0).abs() < 1e-9, "{rule}");
        assert!((figure["new"].as_f64().unwrap() - sixths_with / 6.0).abs() < 1e-9, "{rule}");
    }
    assert_eq!(report["summary"].as_array().unwrap().len(), 2);
}

#[test]
#[ignore = "slow; run it with `cargo test-slow`"]
fn the_diff_of_a_league_or_an_edition_fits_120_lines() {
    let packs =
        "every_standard both_flanks fearsome cavalry_impact parting_blows disruption_ends_steadfast shaken";
    let bases: String = packs.split(' ').map(|pack| format!(", house/{pack}")).collect();
    let mut dir = TestDir::new();
    dir.file("league.rules", &format!("ruleset league extends whfb8{bases}"));
    for new in ["league.rules", "wap3"] {
        let text = dir.run(&format!("rankfile diff whfb8 {new}")).stdout;
        let summary = text.lines().take_while(|line| !line.ends_with("that change")).count();
        assert!(text.lines().count() <= 120 && summary <= 36 && text.contains("Add --full"), "{text}");
    }
    let full = dir.run("rankfile diff whfb8 league.rules --full --tries 0").stdout;
    assert!(
        full.lines().count() > 500 && full.contains("Clauses that change") && !full.contains("Add --full")
    );
}
