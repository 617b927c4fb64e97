//! Steps, dice and rounds, on small games whose odds can be worked out as fractions.

use insta::assert_snapshot;
use serde_json::Value;

use crate::support::TestDir;

pub const PAIR: &str = r#"
rules = "game.rules"
unit = [{ name = "Ants", side = "Blue" }, { name = "Bees", side = "Red" }]
"#;

/// A folder with these rules in `game.rules`, and the combat `PAIR` in `pair.toml`.
pub fn pair_dir(rules: &str) -> TestDir {
    let mut dir = TestDir::new();
    dir.file("game.rules", &format!("ruleset game\n{rules}")).file("pair.toml", PAIR);
    dir
}

#[track_caller]
pub fn assert_near(found: &Value, expected: f64) {
    assert!(
        found.as_f64().is_some_and(|found| (found - expected).abs() < 1e-11),
        "{found} is not {expected}"
    );
}

/// The chance that the first question's answer is `value`. An answer that cannot happen is not listed.
fn chance_of(odds: &Value, value: impl Into<Value>) -> Value {
    let value = value.into();
    let values = odds["answers"][0]["values"].as_array().unwrap();
    values.iter().find(|it| it["value"] == value).map_or(0.0.into(), |it| it["chance"].clone())
}

#[test]
fn dice_have_their_textbook_odds() {
    let dir = &mut pair_dir(
        "value best_of_two = max(d6, d6)\nvalue twice(n) = n + n\nvalue kept { let die = d6  gives die - die }",
    );
    for (ask, value, chance) in [
        ("2d6", 7, 6.0 / 36.0),
        ("3D6", 10, 27.0 / 216.0),
        ("d3", 3, 1.0 / 3.0),
        ("best_of_two", 6, 11.0 / 36.0),
        ("twice(d6)", 4, 1.0 / 6.0),
        ("kept", 0, 1.0),
        ("sum(highest(3, roll(4, d6)))", 18, 21.0 / 1296.0),
        ("sum(lowest(2, roll(3, d6)))", 2, 16.0 / 216.0),
        ("count(roll(4, d6 >= 5))", 2, 6.0 * 4.0 / 81.0),
        ("count(d in roll(3, d6) where d is 6)", 0, 125.0 / 216.0),
        ("sum(roll(d2, d2))", 2, 0.5 * 0.5 + 0.5 * 0.25),
        ("max(roll(2, d4))", 4, 7.0 / 16.0),
        ("one_of([1, 1, 5])", 1, 2.0 / 3.0),
        ("sum(roll(0 - 1, d6))", 0, 1.0),
        ("(0 - d6) / 4", -1, 4.0 / 6.0),
    ] {
        assert_near(&chance_of(&dir.json(&format!("rankfile odds pair.toml --ask '{ask}'")), value), chance);
    }
}

#[test]
fn a_roll_of_a_shared_die_is_not_mistaken_for_a_roll_that_always_fails() {
    let mut dir = pair_dir("");
    for rolls in ["sum(roll(n, x)) + count(roll(n, d6 >= 7))", "count(roll(n, d6 >= 7)) + sum(roll(n, x))"] {
        dir.file(
            "game.rules",
            &format!("ruleset game\nvalue total {{ let n = d3  let x = d3  gives {rolls} }}"),
        );
        let odds = dir.json("rankfile odds pair.toml --ask total");
        assert_near(&odds["answers"][0]["average"], 4.0);
        assert_near(&chance_of(&odds, 9), 1.0 / 9.0);
    }
}

#[test]
fn a_let_rolls_once_even_if_it_is_first_read_by_an_argument_inside_a_roll() {
    let mut dir = pair_dir("value same(n) = n\nvalue total { let x = d2  gives sum(roll(2, same(x))) }");
    let odds = dir.json("rankfile odds pair.toml --ask total");
    assert_near(&chance_of(&odds, 4), 0.5);
    assert_near(&chance_of(&odds, 3), 0.0);
}

/// Each unit hits on a 5 or 6 while it lives.
pub const DUEL: &str = r#"
fact unit.lives: number 0..9 = 1
fact unit.speed: number = 0
outcome unit.hits "Hits taken": number = 0 { reported  at most unit.lives }
outcome unit.slain "Is slain": flag = no
outcome unit.grazed "Is grazed": flag = no
amend value unit.in_combat { alive: only if unit.hits < unit.lives }
next unit.lives = unit.lives - unit.hits

value strikes "Strike" { gives d6 >= 5 because "5+" }
step strike "Strike" for each unit, foe in enemy.units by unit.speed {
  at the table
  alive: only if unit.in_combat
  hit: add 1 to foe.hits when strikes
}
step count "Count the cost" for each unit {
  set unit.slain to not unit.in_combat
  set unit.grazed to unit.hits > 0
}
bonus hits "Hits" = sum(u.hits for u in enemy.units)
sequence { strike, score, count }
"#;

#[test]
fn a_wave_acts_at_once_and_a_later_wave_sees_it() {
    let mut dir = pair_dir(DUEL);
    let level = dir.json("rankfile odds pair.toml");
    assert_near(&level["wins"]["Blue"], 2.0 / 9.0);
    assert_near(&level["draw"], 5.0 / 9.0);
    assert_near(&level["chances"]["Ants"]["slain"], 1.0 / 3.0);
    dir.file("pair.toml", &PAIR.replace("\"Blue\"", "\"Blue\", speed = 1"));
    let quicker = dir.json("rankfile odds pair.toml");
    assert_near(&quicker["wins"]["Blue"], 1.0 / 3.0);
    assert_near(&quicker["chances"]["Ants"]["slain"], 2.0 / 9.0);
    assert_near(&quicker["undecided"], 4.0 / 9.0);
}

#[test]
fn waves_may_be_ordered_by_dice() {
    // Each is quicker 15 times in 36, and they are level 6 times.
    let odds = pair_dir(&DUEL.replace("by unit.speed", "by d6")).json("rankfile odds pair.toml");
    assert_near(&odds["chances"]["Ants"]["slain"], 15.0 / 36.0 * 2.0 / 9.0 + 21.0 / 36.0 / 3.0);
}

#[test]
fn rounds_add_up_as_a_geometric_series() {
    let mut dir = pair_dir(DUEL);
    dir.file("pair.toml", &PAIR.replace("\"Blue\"", "\"Blue\", speed = 1"));
    let two = dir.json("rankfile odds pair.toml --rounds 2");
    assert_near(&two["chances"]["Bees"]["slain"], 1.0 / 3.0 + 4.0 / 9.0 / 3.0);
    assert_near(&two["undecided"], 16.0 / 81.0);
    let all = dir.json("rankfile odds pair.toml --finish --ask Bees.slain");
    assert_near(&all["chances"]["Bees"]["slain"], 3.0 / 5.0);
    assert_near(&chance_of(&all, true), 3.0 / 5.0);
    assert_near(&all["average_rounds"], 9.0 / 5.0);
    assert_near(&all["undecided"], 0.0);
}

#[test]
fn a_flag_counts_once_however_many_rounds_it_holds_in() {
    let mut dir = pair_dir(DUEL);
    dir.file("pair.toml", &PAIR.replace("\" }", "\", lives = 9 }"));
    let odds = dir.json("rankfile odds pair.toml --rounds 3");
    assert_near(&odds["chances"]["Ants"]["grazed"], 1.0 - 8.0 / 27.0);
    assert_near(&odds["averages"]["Ants"]["hits"], 1.0);
}

#[test]
fn a_unit_that_loses_its_last_enemy_stands_by() {
    // One round always kills the Bees. Then the Ants have nobody to hit, and the others fight on.
    let mut dir = pair_dir(
        &DUEL
            .replace("d6 >= 5", "yes")
            .replace("foe in enemy.units", "foe in enemy.units where unit.engages(foe) is not none"),
    );
    let combat = r#"
rules = "game.rules"
unit = [
  { name = "Ants", side = "Blue", lives = 9, engages = "Bees" },
  { name = "Bees", side = "Red" },
  { name = "Crabs", side = "Blue", lives = 9, engages = ["Bees", "Dogs"] },
  { name = "Dogs", side = "Red", lives = 3 },
]"#;
    let odds = dir
        .file("four.toml", combat)
        .json("rankfile odds four.toml --finish --ask 'Ants in Blue.bystanders'");
    assert_near(&chance_of(&odds, true), 1.0);
    assert_eq!(
        odds["averages"],
        serde_json::json!({ "Ants": { "hits": 1.0 }, "Bees": { "hits": 1.0 }, "Crabs": { "hits": 4.0 }, "Dogs": { "hits": 3.0 } })
    );
    let fight = dir.json("rankfile fight four.toml --finish");
    assert_eq!((fight["rounds"].as_array().unwrap().len(), &fight["over"]), (3, &Value::Bool(true)));
}

#[test]
fn a_unit_that_has_left_is_not_the_best_beside_a_penalty() {
    let mut dir = pair_dir(
        "fact unit.shame: number = 0\noutcome unit.fled: flag = no\namend value unit.in_combat { unless unit.fled }\n\
         bonus shame for best unit = -unit.shame",
    );
    dir.file("pair.toml", &PAIR.replace("\"Blue\" }", "\"Blue\", shame = 2, engages = 'Bees' }, { name = 'Crabs', side = 'Blue', fled = true, engages = 'Bees' }"));
    assert_eq!(dir.json("rankfile resolve pair.toml")["sides"][0]["score"], -2);
}

#[test]
fn next_may_change_who_engages_whom() {
    let odds =
        pair_dir(&format!("{DUEL}\nnext unit.engages = none")).json("rankfile odds pair.toml --finish");
    assert_near(&odds["average_rounds"], 1.0);
    assert_near(&odds["undecided"], 0.0);
}

#[test]
fn a_fight_that_never_ends_stops_at_a_hundred_rounds() {
    let mut dir = pair_dir("fact unit.age: number = 0\nnext unit.age = unit.age + 1");
    let odds = dir.json("rankfile odds pair.toml --finish --ask Ants.age");
    assert_near(&odds["undecided"], 1.0);
    assert_near(&chance_of(&odds, 99), 1.0);
    assert_eq!(dir.json("rankfile fight pair.toml --finish")["rounds"].as_array().unwrap().len(), 100);
}

#[test]
fn a_small_game_as_a_fight_and_as_odds() {
    let mut dir = pair_dir(DUEL);
    dir.run("rankfile fight pair.toml --seed 4 --finish");
    dir.run("rankfile odds pair.toml --rounds 2 --ask 'Ants.hits + Bees.hits' --ask 'one_of(combat.units)'");
    dir.file("hardy.rules", "ruleset hardy\nextends \"game.rules\"\namend fact unit.lives = 2");
    dir.run("rankfile odds pair.toml --finish --compare hardy.rules");
    dir.run("rankfile odds pair.toml --format json");
    assert_snapshot!(dir.transcript());
}

#[test]
fn what_goes_wrong_on_any_roll_is_an_error() {
    let mut dir = pair_dir(
        "outcome combat.pick: number = 0\nstep pick for each unit { at the table  set combat.pick to d2 }\nsequence { pick, score }",
    );
    assert_eq!(dir.run("rankfile odds pair.toml").status, 1);
    let rules = "ruleset game\nfact unit.a: number\nfact unit.b: number\noutcome unit.n: number = 0\n\
        step roll_up for each unit { at the table  add unit.a / (d6 - 6) + unit.b to unit.n }\nsequence { roll_up, score }";
    assert_eq!(dir.file("game.rules", rules).run("rankfile fight pair.toml --seed 1").status, 1);
    assert_eq!(
        dir.file("pair.toml", &PAIR.replace("\" }", "\", a = 1, b = 1 }"))
            .run("rankfile odds pair.toml")
            .status,
        1
    );
    assert_snapshot!(dir.transcript());
}

#[test]
fn a_combat_too_large_for_exact_odds_is_sampled_the_same_on_any_number_of_cores() {
    // Keeping the best of four large dice has too many states. The winner is still an even chance.
    let rules = "outcome unit.best: number = 0\nbonus best = sum(u.best for u in side.units)\n\
        step throw for each unit { at the table  set unit.best to max(roll(4, d1000)) }\nsequence { throw, score }";
    let mut dir = pair_dir(rules);
    let odds = dir.json("rankfile odds pair.toml");
    assert_eq!((&odds["method"], &odds["trials"]), (&"sampled".into(), &100_000.into()));
    let even = (1.0 - odds["draw"].as_f64().unwrap()) / 2.0;
    assert!((odds["wins"]["Blue"].as_f64().unwrap() - even).abs() < 2.0 * odds["error"].as_f64().unwrap());
    assert_eq!(dir.json("$(command -v taskset > /dev/null && echo taskset 1) rankfile odds pair.toml"), odds);
}

#[test]
fn the_same_seed_tells_the_same_story() {
    let mut dir = TestDir::new();
    let story = dir.run("rankfile fight examples/figure-3-full.toml --seed 3 --rounds 2").stdout;
    assert_snapshot!(dir.transcript());
    assert_eq!(dir.run("rankfile fight examples/figure-3-full.toml --seed 3 --rounds 2").stdout, story);
    assert_ne!(dir.run("rankfile fight examples/figure-3-full.toml --seed 4 --rounds 2").stdout, story);
}

/// Who attacks whom with how many attacks, in order.
fn blows(fight: &Value) -> Vec<String> {
    let steps = fight["rounds"][0]["steps"].as_array().unwrap();
    let events = steps
        .iter()
        .filter(|step| step["step"] == "blows")
        .flat_map(|step| step["events"].as_array().unwrap());
    events
        .map(|event| event["text"].as_str().unwrap().to_owned())
        .filter(|text| text.contains(" attack"))
        .collect()
}

#[test]
fn the_figures_are_fought_in_the_order_that_the_book_gives() {
    let order = |figure: u32, seed: u32| {
        let fight =
            TestDir::new().json(&format!("rankfile fight examples/figure-{figure}.toml --seed {seed}"));
        let mut names: Vec<String> =
            blows(&fight).iter().map(|text| text.split([':', ' ']).next().unwrap().to_owned()).collect();
        names.retain(|name| ["Knights", "Orcs", "Goblins", "Spearmen"].contains(&name.as_str()));
        names.dedup();
        names
    };
    for seed in 1..4 {
        assert_eq!(order(2, seed), ["Goblins", "Knights", "Orcs"]);
        assert_eq!(order(3, seed)[0], "Spearmen");
    }
}

#[test]
fn two_blocks_have_the_odds_that_icepool_finds_with_fractions() {
    let mut dir = TestDir::new();
    let odds = dir.json("rankfile odds examples/blocks.toml --finish");
    assert_near(&odds["draw"], 0.227_460_451_223);
    assert_near(&odds["chances"]["Halberdiers"]["broken"], 0.894_656_919_333);
    assert_near(&odds["chances"]["Orcs"]["broken"], 0.105_343_080_572);
    assert_eq!(dir.json("rankfile odds examples/figure-3-full.toml")["method"], "exact");
}
