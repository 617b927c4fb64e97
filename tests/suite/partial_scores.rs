//! Scores that count only some of a side's units: `among` and `score_of`.

use insta::assert_snapshot;

use crate::support::TestDir;

const GAME: &str = r#"
ruleset game
fact unit.wing: number = 0
fact unit.rows: number -9..9 = 0
fact unit.drum: flag = no
fact unit.luck: flag = no
outcome unit.extra: number = 0
outcome unit.share "Share": number = 0 { reported }

bonus depth "Depth" for best unit among [u in side.units where u.wing is unit.wing] {
  gives unit.rows + unit.extra
}
bonus drum "Drum" for best unit { gives 1 when unit.drum }
bonus turnout "Turnout" = count(side.units)

step luck for each unit { at the table  set unit.extra to d3 when unit.luck }
step shares for each unit { set unit.share to score_of([u in side.units where u.wing is unit.wing]) }
sequence { luck, score, shares }
"#;

/// A combat in which the listed units of Blue all fight one Red unit.
fn combat(units: &[&str]) -> TestDir {
    let blue: String =
        units.iter().map(|keys| format!("{{ side = 'Blue', engages = 'Foe', {keys} }},\n")).collect();
    let mut dir = TestDir::new();
    dir.file("game.rules", GAME).file(
        "combat.toml",
        &format!("rules = 'game.rules'\nunit = [\n{blue}{{ name = 'Foe', side = 'Red' }}]"),
    );
    dir
}

#[test]
fn the_best_of_each_group_scores_and_is_named() {
    let mut dir = combat(&[
        "name = 'C', wing = 1, rows = 3, drum = true",
        "name = 'B', wing = 1, rows = 3",
        "name = 'A', wing = 1, rows = 2",
        "name = 'D', wing = 2, rows = -1, drum = true",
        "name = 'E', wing = 2, rows = -2",
    ]);
    let result = dir.json("rankfile resolve combat.toml");
    let depth = &result["sides"][0]["lines"][0];
    assert_eq!((&depth["points"], &depth["units"]), (&2.into(), &serde_json::json!(["B", "D"])));
    // Each wing has its own depth and a drum, and the whole side's turnout of 5.
    assert_eq!(result["averages"]["A"]["share"], 9.0);
    assert_eq!(result["averages"]["E"]["share"], 5.0);
}

#[test]
fn the_best_may_depend_on_the_dice() {
    let mut dir =
        combat(&["name = 'A', luck = true", "name = 'B', luck = true", "name = 'C', wing = 1, rows = 1"]);
    let odds = dir.json("rankfile odds combat.toml");
    // The higher of two D3 averages 22/9.
    let is_near =
        |figure: &serde_json::Value, expected: f64| (figure.as_f64().unwrap() - expected).abs() < 1e-12;
    assert!(is_near(&odds["scores"]["Blue"], 22.0 / 9.0 + 1.0 + 3.0));
    assert!(is_near(&odds["averages"]["A"]["share"], 22.0 / 9.0 + 3.0));
}

#[test]
fn an_amendment_of_who_earns_it_takes_the_groups_away() {
    let mut dir = combat(&["name = 'A', rows = 2", "name = 'B', wing = 1, rows = 3"]);
    dir.file("one.rules", "ruleset one\nextends \"game.rules\"\namend bonus depth for best unit");
    assert_eq!(
        dir.json("rankfile resolve combat.toml --rules one.rules")["sides"][0]["lines"][0]["points"],
        3
    );
    dir.run("rankfile diff game.rules one.rules --tries 0 | head -12");
    assert_snapshot!(dir.transcript());
}

#[test]
fn mistakes() {
    let mut dir = combat(&[]);
    for body in [
        "amend bonus depth for each unit among side.units",
        "amend bonus depth for best unit among 3",
        "amend bonus depth for best unit among [u in side.units where (u.extra now) > 0]",
        "bonus early = score_of(side.units)",
        "value unit.lone = score_of(unit)",
    ] {
        dir.file("pack.rules", &format!("ruleset pack\nextends \"game.rules\"\n{body}"));
        assert_eq!(dir.run("rankfile check pack.rules").status, 1, "{body}");
    }
    assert_snapshot!(dir.transcript());
}
