//! `--set` and `--vary`, and the points that a side loses.

use insta::assert_snapshot;
use serde_json::{Value, json};

use crate::round::{assert_near, pair_dir};
use crate::support::TestDir;

/// Each unit scores its number, and more for whatever else it has.
const GAME: &str = r#"
choice hat = bare, cap, top_hat
fact unit.number: number 0..9 = 1
fact unit.hat: hat = bare
fact unit.bold: flag = no
fact fighter.number_of_pips: number own = 0
fact side.luck: number = 0
fact combat.night: flag = no
bonus all for each unit = unit.number + sum(f.number_of_pips for f in unit.fighters) + side.luck {
  plus 10 when unit.hat is top_hat
  plus 100 when unit.bold
  plus 1000 when combat.night
  plus 20 when any(foe in enemy.units where unit.engages(foe) is flank)
}
"#;

const COMBAT: &str = r#"
rules = "game.rules"
unit = [
  { name = "St. Giles", side = "Blue", special = ["bold"], fighter = [{ name = "Boss" }, { name = "Page" }] },
  { name = "Bees", side = "Red", bold = false, fighter = [{ name = "Boss" }] },
]
"#;

fn game_dir() -> TestDir {
    let mut dir = pair_dir(GAME);
    dir.file("pair.toml", COMBAT);
    dir
}

fn scores(settings: &str) -> [i64; 2] {
    let result = game_dir().json(&format!("rankfile resolve pair.toml {settings}"));
    [0, 1].map(|side| result["sides"][side]["score"].as_i64().unwrap())
}

#[test]
fn a_setting_overrides_the_file() {
    assert_eq!(scores(""), [101, 1]);
    assert_eq!(scores("--set Bees.number=7"), [101, 7]);
    assert_eq!(scores("--set ' st. giles . Number = 3 ' --set 'BEES.hat=\"Top hat\"'"), [103, 11]);
    assert_eq!(scores("--set Page.number_of_pips=2 --set Bees.Boss.number_of_pips=4"), [103, 5]);
    assert_eq!(scores("--set Red.luck=5 --set night=yes"), [1101, 1006]);
    assert_eq!(scores("--set 'Bees.engages={ \"St. Giles\" = \"flank\" }'"), [101, 21]);
}

#[test]
fn a_setting_overrides_a_key_that_was_given_in_another_way() {
    assert_eq!(scores("--set 'St. Giles.bold=false' --set Bees.special=bold"), [1, 101]);
}

#[test]
fn a_name_is_added_to_a_list_and_a_whole_list_replaces_it() {
    assert_eq!(scores("--set 'St. Giles.special=[]'"), [1, 1]);
    let result = TestDir::new()
        .json("rankfile odds examples/blocks.toml --set Orcs.special=frenzy --set orcs.Special=hatred");
    assert_eq!(result["set"], json!({ "orcs.Special": "frenzy, hatred" }));
}

#[test]
fn a_fighter_with_no_models_is_taken_out() {
    assert_eq!(scores("--set number=3 --set Page.number_of_pips=2 --set Page.models=0"), [103, 3]);
}

#[test]
fn the_last_setting_wins() {
    assert_eq!(scores("--set Bees.number=7 --set number=2"), [102, 2]);
    assert_eq!(scores("--set number=2 --set Bees.number=7"), [102, 7]);
}

#[test]
fn every_command_says_what_was_set() {
    for command in ["resolve", "fight", "odds"] {
        let result =
            game_dir().json(&format!("rankfile {command} pair.toml --set Bees.number=7 --set hat=cap"));
        assert_eq!(result["set"], json!({ "Bees.number": 7, "hat": "cap" }));
    }
}

#[test]
fn mistakes_in_settings() {
    let mut dir = game_dir();
    for setting in [
        "Bees.number",
        "Bees.number=",
        "Beas.number=1",
        "Bees.numbr=1",
        "Bees.number=12",
        "Boss.number_of_pips=1",
        "Bees.side=Blue",
        "Bees.special=[bold",
    ] {
        dir.run(&format!("rankfile odds pair.toml --set '{setting}'"));
    }
    for values in ["7..4", "1..x", "0..1000", "0..30 --vary number=0..30", "1,2 --vary bees.Number=3", ","] {
        dir.run(&format!("rankfile odds pair.toml --vary Bees.number={values}"));
    }
    dir.run("rankfile odds examples/matchups/cavalry-charge.toml --set models=8 --format json > /dev/null");
    assert_snapshot!(dir.transcript());
}

#[test]
fn each_varied_row_is_the_odds_with_that_setting() {
    let mut dir = TestDir::new();
    let line = "rankfile odds examples/blocks.toml";
    let printed = dir.run(&format!(
        "{line} --vary Halberdiers.width=4..5,8 --vary 'Orcs.weapon=spear, great weapon' --format json"
    ));
    let rows: Vec<Value> = printed.stdout.lines().map(|line| serde_json::from_str(line).unwrap()).collect();
    assert_eq!(rows.len(), 6);
    assert_eq!(
        rows[5],
        dir.json(&format!("{line} --set Halberdiers.width=8 --set 'Orcs.weapon=great weapon'"))
    );
    assert_ne!(rows[4]["wins"], rows[5]["wins"]);
}

#[test]
fn a_value_that_is_refused_spares_the_others() {
    let mut dir = TestDir::new();
    dir.run("rankfile odds examples/blocks.toml --vary Orcs.ld=9..11 --compare whfb6,whfb8 --ask Orcs.broken --ask Orcs.size");
    assert_snapshot!(dir.transcript());
}

/// The Ants lose one of their three workers on a 1 or 2, and their queen on a 6. The Bees lose nothing.
const ANTS: &str = "
fact fighter.models: number own = 1
outcome unit.roll: number = 0
step sting for each unit { set unit.roll to if unit.troops.models > 1 then d6 else 0 }
sequence { sting }
value fighter.lost = if fighter.listed then unit.roll is 6 else unit.roll in [1, 2]
amend value unit.left_at_end = sum(f.models - count(it in [f] where it.lost) for f in unit.fighters)
";

#[test]
fn points_are_lost_in_step_with_what_is_left() {
    let combat = "rules = 'game.rules'\nunit = [{ name = 'Bees', side = 'Red' },\n\
        { name = 'Ants', side = 'Blue', models = 3, cost = 30, fighter = [{ name = 'Queen', cost = 90 }] }]";
    let odds = |rules: &str| pair_dir(rules).file("pair.toml", combat).json("rankfile odds pair.toml");

    let apart = odds(&format!(
        "{ANTS}amend value fighter.left_at_end = fighter.models - (if fighter.lost then 1 else 0)"
    ));
    assert_eq!((&apart["costs"], &apart["left"]), (&json!({ "Blue": 120.0 }), &Value::Null));
    assert_near(&apart["points_lost"]["Blue"], 10.0 * 2.0 / 6.0 + 90.0 / 6.0);
    // Rules that do not count the queen apart lose a quarter of everything with any one model.
    assert_near(&odds(ANTS)["points_lost"]["Blue"], 120.0 / 4.0 * 3.0 / 6.0);
}

#[test]
fn a_character_outlives_the_points_of_his_unit() {
    // The Hero cannot be wounded, and neither unit can break.
    let combat = "unit = [\n\
        { name = 'Men', side = 'A', cost = 20, models = 2, m = 4, ws = 1, s = 1, t = 1, i = 1, a = 0, ld = 7, unbreakable = true,\
          fighter = [{ name = 'Hero', role = 'character', cost = 500, t = 10 }] },\n\
        { name = 'Orcs', side = 'B', cost = 50, models = 5, m = 4, ws = 3, s = 3, t = 3, i = 3, a = 1, ld = 7, unbreakable = true }]";
    let odds = TestDir::new().file("c.toml", combat).json("rankfile odds c.toml --rounds 3");
    let men_left = odds["left"]["sides"]["A"]["average"].as_f64().unwrap() - 1.0;
    assert!(men_left < 0.1);
    assert_near(&odds["points_lost"]["A"], 10.0 * (2.0 - men_left));
}
