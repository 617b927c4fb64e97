//! `matchups`, mostly in a game that is small enough to work out by hand.

use insta::assert_snapshot;
use serde_json::Value;

use crate::round::assert_near;
use crate::support::TestDir;

/// Each model rolls a die, and drives the enemy off if it is no more than its unit's skill, with +1 for a charge.
const GAME: &str = "ruleset brawl
fact unit.skill: number 0..6
fact unit.charged: flag = no
fact unit.tame: flag = no
next unit.charged = no
outcome unit.beaten: flag = no
value unit.edge = unit.skill { charge: plus 1 when unit.charged }
amend value unit.in_combat { standing: unless unit.beaten }
step swing for each unit, foe in enemy.units { set foe.beaten to d6 <= unit.edge }
sequence { swing }
forbid tame_charge \"{unit} will not charge\" for each unit when unit.tame and unit.charged
";

const ARMY: &str = r#"
title = "Town"
rules = "brawl.rules"
unit = [{ name = "Smiths", skill = 4 }, { name = "Millers", skill = 2 }, { name = "Clerks", skill = 1 }]
"#;

const KNIGHTS: &str = r#"
rules = "whfb6"
[[unit]]
name = "Knights"
cost = 125
type = "cavalry"
models = 4
width = 5
joined_by = "Captain"
m = 7
ws = 4
s = 3
t = 3
i = 3
a = 1
ld = 8
fighter = [{ name = "Preceptor", role = "champion", a = 2 }, { name = "Horses", role = "mount", models = 5 }]
[[unit]]
name = "Captain"
cost = 50
role = "character"
m = 4
ws = 5
s = 4
t = 4
w = 2
i = 5
a = 3
ld = 8
[[unit]]
name = "Mob"
models = 10
m = 4
ws = 2
s = 3
t = 3
i = 2
a = 1
ld = 6
"#;

fn brawl_dir() -> TestDir {
    let mut dir = TestDir::new();
    dir.file("brawl.rules", GAME).file("town.toml", ARMY);
    dir
}

fn fight<'a>(result: &'a Value, charger: &str, target: &str) -> &'a Value {
    let mut fights = result["matchups"].as_array().unwrap().iter();
    fights.find(|fight| fight["charger"] == charger && fight["target"] == target).unwrap()
}

fn named<'a>(list: &'a Value, key: &str, name: &str) -> &'a Value {
    list.as_array().unwrap().iter().find(|item| item[key] == name).unwrap()
}

#[test]
fn each_unit_charges_each_other() {
    let result = brawl_dir().json("rankfile matchups town.toml");
    assert_eq!(result["matchups"].as_array().unwrap().len(), 6);
    // The Millers hit on 3 of 6 with their charge, and the Smiths on 4.
    let millers = fight(&result, "Millers", "Smiths");
    assert_eq!((&millers["rules"], &millers["method"]), (&"brawl".into(), &"exact".into()));
    assert_near(&millers["prevails"]["charger"], 3.0 / 6.0 * 2.0 / 6.0);
    assert_near(&millers["prevails"]["target"], 3.0 / 6.0 * 4.0 / 6.0);
    assert_near(&millers["parted"], 3.0 / 6.0 * 4.0 / 6.0);
    assert_near(&millers["undecided"], 3.0 / 6.0 * 2.0 / 6.0);
    // A unit's share of a fight is a half, and a twelfth for each point by which it has the edge.
    let smiths = &result["standings"][0];
    assert_eq!(smiths["unit"], "Smiths");
    assert_near(&smiths["charging"], 0.5 + 3.5 / 12.0);
    assert_near(&smiths["charged"], 0.5 + 1.5 / 12.0);
    assert_near(&smiths["overall"], 0.5 + 2.5 / 12.0);
}

#[test]
fn the_report_reads_for_one_army_or_two() {
    let mut dir = brawl_dir();
    dir.file("farm.toml", "unit = [{ name = 'smiths', skill = 3 }, { name = 'The very reverend company of ploughmen', skill = 5 }]");
    dir.run("rankfile matchups town.toml");
    dir.run("rankfile matchups town.toml farm.toml --finish --set Clerks.skill=0");
    assert_snapshot!(dir.transcript());
}

#[test]
fn a_comparison_says_who_gains() {
    let mut dir = brawl_dir();
    let pack = |name: &str, rule: &str| format!("ruleset {name}\nextends \"brawl.rules\"\n{rule}");
    dir.file("meek.rules", &pack("meek", "amend value unit.edge { plus 1 when unit.skill is 1 }"));
    dir.file("same.rules", &pack("same", "value unread = 1"));
    dir.run("rankfile matchups town.toml --compare meek.rules");
    dir.run("rankfile matchups town.toml --compare same.rules | head -n 10");
    assert_snapshot!(dir.transcript());

    let changes = &dir.json("rankfile matchups town.toml --compare meek.rules")["changes"];
    assert_eq!((&changes[0]["unit"], &changes[0]["within_error"]), (&"Clerks".into(), &false.into()));
    assert_near(&changes[0]["change"], 1.0 / 12.0);
    assert_near(&named(changes, "unit", "Smiths")["change"], -1.0 / 24.0);
}

#[test]
fn a_change_within_the_sampling_error_is_marked() {
    let mut dir = brawl_dir();
    // The luck has too many states to count. It is nearly always above 1, and changes one fight in fifty.
    let lucky = |name: &str, odds: u32| {
        format!(
            "ruleset {name}\nextends \"brawl.rules\"\noutcome unit.luck: number = 0\n\
             step toss for each unit {{ set unit.luck to max(roll(4, d1000)) }}\namend sequence {{ insert toss before swing }}\n\
             amend value unit.edge {{ plus 1 when unit.skill is 1 and unit.luck % 50 < {odds} }}"
        )
    };
    dir.unrecorded_file("before.rules", lucky("before", 1)).unrecorded_file("after.rules", lucky("after", 3));
    let line = "rankfile matchups town.toml --compare before.rules,after.rules --error 0.03";
    let result = dir.json(line);
    let clerks = named(&result["changes"], "unit", "Clerks");
    assert_eq!(clerks["within_error"], true);
    // Both rulesets roll the same dice, so the change is far nearer the truth than its stated error.
    assert!((clerks["change"].as_f64().unwrap() - 0.04 / 12.0).abs() < 0.002, "{clerks}");
    assert!(dir.run(line).stdout.contains("~ marks a change that is within the sampling error."));
    assert_eq!(dir.json(&format!("$(command -v taskset > /dev/null && echo taskset 1) {line}")), result);
    assert_ne!(dir.json(&format!("{line} --seed 1")), result);
}

#[test]
fn a_pair_that_cannot_fight_is_marked_and_the_rest_go_on() {
    let mut dir = brawl_dir();
    dir.file(
        "town.toml",
        &ARMY.replace("skill = 1 }", "skill = 1, tame = true }, { name = \"Sots\", skil = 1 }"),
    );
    dir.run("rankfile matchups town.toml --finish");
    assert_snapshot!(dir.transcript());
    let result = dir.json("rankfile matchups town.toml");
    assert_eq!(fight(&result, "Clerks", "Smiths")["reason"], "Clerks will not charge (town.toml:3)");
    assert_eq!(fight(&result, "Smiths", "Clerks")["method"], "exact");
    assert_eq!(named(&result["standings"], "unit", "Clerks")["charging"], Value::Null);
}

#[test]
fn mistakes_are_refused() {
    let mut dir = brawl_dir();
    dir.file("one.toml", "rules = 'whfb6'\nunit = [{ name = 'Smiths' }]");
    dir.unrecorded_file(
        "many.json",
        serde_json::json!({ "unit": (0..101).map(|n| serde_json::json!({ "name": n })).collect::<Vec<_>>() })
            .to_string(),
    );
    dir.unrecorded_file("still.rules", GAME.replace("charged", "moved"));
    for arguments in [
        "one.toml",
        "town.toml one.toml",
        "many.json",
        "examples/blocks.toml 2>&1 | head -n 4",
        "town.toml --set skill=9",
        "town.toml --error 5",
        "town.toml --set Smiths.engages=flank",
        "town.toml --rules still.rules > /dev/null",
        "examples/lists/hills.owb.json",
    ] {
        dir.run(&format!("rankfile matchups {arguments}"));
    }
    dir.run("rankfile odds examples/blocks.toml --format csv");
    assert_snapshot!(dir.transcript());
}

#[test]
fn no_name_becomes_a_formula_in_csv() {
    let mut dir = brawl_dir();
    let units = r#"{ name = '=1+1', skill = 1, left_out = "a;@b" }, { name = "-2, \"x\"\u001b", skill = 2, tame = true }"#;
    dir.file("town.toml", &format!("rules = 'brawl.rules'\nunit = [{units}]"));
    dir.run("rankfile matchups town.toml --format csv");
    assert_snapshot!(dir.transcript());
}

#[test]
fn units_are_resized_with_their_mounts_and_characters() {
    let mut dir = TestDir::new();
    let result = dir.unrecorded_file("army.toml", KNIGHTS).json("rankfile matchups army.toml --cost 260");
    // The Captain takes 50 points, and the rest buy 8.4 knights at 25 each.
    let knights = named(&result["units"], "name", "Knights");
    assert_eq!((&knights["size"], &knights["cost"]), (&9.into(), &250.0.into()));
    assert_eq!(named(&result["units"], "name", "Captain")["size"], 1);
    let pair = "[[unit]]\nname = 'Knights'\nfrom = 'army.toml'\nside = 'A'\ncharged = true\nmodels = 7\n\
        fighter = [{ name = 'Horses', models = 8 }]\n[[unit]]\nname = 'Mob'\nfrom = 'army.toml'\nside = 'B'";
    let odds = dir.unrecorded_file("pair.toml", pair).json("rankfile odds pair.toml");
    assert_near(
        &fight(&result, "Knights", "Mob")["prevails"]["charger"],
        odds["prevails"]["A"].as_f64().unwrap(),
    );

    // A setting counts as part of the file, so it comes before the resizing.
    let result = dir.json("rankfile matchups army.toml --cost 260 --set cost=100 --set Mob.models=20");
    assert_eq!(named(&result["units"], "name", "Mob")["size"], 52);

    let mut dir = TestDir::new();
    dir.unrecorded_file("army.toml", KNIGHTS).run("rankfile matchups army.toml --cost 10 | head -n 12");
    assert_snapshot!(dir.transcript());
}

#[test]
fn mounts_grow_with_their_riders_when_the_champion_has_his_own() {
    let mounts =
        r#"models = 4, cost = 40 }, { name = "Destrier", role = "mount", carries = { Preceptor = true } }]"#;
    let mut dir = TestDir::new();
    dir.unrecorded_file(
        "army.toml",
        KNIGHTS.replace("models = 5 }]", mounts).replace("joined_by = \"Captain\"", ""),
    );
    // Each further knight costs 25, and his horse 10.
    let resized = dir.json("rankfile matchups army.toml --cost 270");
    assert_eq!(named(&resized["units"], "name", "Knights")["cost"], 270.0);
    let by_hand = dir.json("rankfile matchups army.toml --set Knights.models=7 --set Horses.models=7");
    assert_eq!(fight(&resized, "Knights", "Mob")["prevails"], fight(&by_hand, "Knights", "Mob")["prevails"]);
}

#[test]
fn a_setting_follows_a_character_into_the_unit_that_he_joins() {
    let mut dir = TestDir::new();
    dir.unrecorded_file("army.toml", KNIGHTS)
        .unrecorded_file("edited.toml", KNIGHTS.replace("a = 3", "a = 9"));
    let set = dir.json("rankfile matchups army.toml --set Captain.a=9");
    assert_eq!(set["matchups"], dir.json("rankfile matchups edited.toml")["matchups"]);
    assert_ne!(
        fight(&set, "Knights", "Mob"),
        fight(&dir.json("rankfile matchups army.toml"), "Knights", "Mob")
    );
}

#[test]
fn a_pack_is_not_credited_with_a_change_of_edition() {
    let mut dir = TestDir::new();
    dir.unrecorded_file("army.toml", KNIGHTS.replace("whfb6", "whfb7"));
    // Nobody has a totem.
    let result = dir.json("rankfile matchups army.toml --compare house/totem");
    assert_eq!(result["rules"][1]["name"], "whfb7 + totem");
    assert!(result["changes"].as_array().unwrap().iter().all(|change| change["change"] == 0.0));

    let mut dir = TestDir::new();
    dir.unrecorded_file("army.toml", KNIGHTS).file("club.rules", "ruleset club\nextends whfb7");
    dir.run("rankfile matchups army.toml --compare club.rules > /dev/null");
    dir.run("rankfile odds examples/blocks.toml --compare club.rules > /dev/null");
    assert_snapshot!(dir.transcript());
}

#[test]
fn a_list_needs_no_army_file() {
    let mut dir = TestDir::new();
    dir.run("rankfile matchups examples/lists/fen.ros");
    assert_snapshot!(dir.transcript());
}

#[test]
#[ignore = "slow; run it with `cargo test-slow`"]
fn each_cell_is_what_odds_gives() {
    let mut dir = TestDir::new();
    let army = "examples/armies/regiments.toml";
    let result = dir.json(&format!("rankfile matchups {army} --finish --error 0.01"));
    let mut methods = std::collections::BTreeSet::new();
    for cell in result["matchups"].as_array().unwrap().iter().step_by(4) {
        // The sides have other names, and the target comes first.
        let pair = serde_json::json!({ "unit": [
            { "name": cell["target"], "from": army, "side": "A" },
            { "name": cell["charger"], "from": army, "side": "B", "charged": true },
        ]});
        let odds = dir
            .unrecorded_file("pair.json", pair.to_string())
            .json("rankfile odds pair.json --finish --error 0.01");
        assert_eq!(cell["method"], odds["method"]);
        assert_near(&cell["prevails"]["charger"], odds["prevails"]["B"].as_f64().unwrap());
        assert_near(&cell["points_lost"]["target"], odds["points_lost"]["A"].as_f64().unwrap());
        methods.insert(cell["method"].to_string());
    }
    assert!(methods.contains("\"sampled\""));
}
