//! Sampled odds: how precise they are, and that a combat with odds for one round has them to the finish.

use insta::assert_snapshot;
use serde_json::{Value, json};

use crate::round::pair_dir;
use crate::support::{ROOT, TestDir};

fn number(value: &Value) -> f64 {
    value.as_f64().unwrap()
}

/// A combat of identical blocks on alternate sides, each in the flank of the one before.
fn flanking_chain(units: usize) -> String {
    let unit = |index: usize| {
        let mut unit = json!({
            "name": format!("Block {index}"), "side": (["Blue", "Red"][index % 2]), "models": 20, "width": 5,
            "m": 4, "ws": 3, "s": 3, "t": 3, "i": 3, "a": 1, "ld": 7,
        });
        if index > 0 {
            unit["engages"] = json!({ format!("Block {}", index - 1): "flank" });
        }
        unit
    };
    json!({ "unit": (0..units).map(unit).collect::<Vec<_>>() }).to_string()
}

#[test]
#[ignore = "slow; run it with `cargo test-slow`"]
fn long_lines_of_units_are_fought_to_the_finish() {
    for (units, rules, error) in [(5, "old_world", 0.015), (6, "whfb4_faq", 0.015), (16, "whfb8", 0.15)] {
        let odds = TestDir::new()
            .unrecorded_file("line.json", flanking_chain(units))
            .json(&format!("rankfile odds line.json --finish -r {rules}"));
        assert!(number(&odds["error"]) < error, "{rules}: {}", odds["error"]);
        let ended =
            number(&odds["prevails"]["Blue"]) + number(&odds["prevails"]["Red"]) + number(&odds["parted"]);
        assert!((ended - 1.0).abs() < 1e-9, "{rules}: {ended}");
    }
}

#[test]
#[ignore = "slow; run it with `cargo test-slow`"]
fn rules_that_are_too_costly_with_their_facts_open_are_planned_for_each_state() {
    // The mood is 1 or 3, but a plan for both must allow for 2.
    let rules = "fact unit.mood: number = 1
        outcome unit.cheered: flag = no
        outcome unit.fled: flag = no
        value tens = [0, 1, 2, 3, 4, 5, 6, 7, 8, 9]
        value thousands = [[[a * 100 + b * 10 + c for c in tens] for b in tens] for a in tens]
        value brooding = sum([[[a + b + c for c in tens] for b in thousands] for a in thousands])
        step mope for each unit {
          set unit.cheered to d2 is 1
          set unit.fled to d4 <= (if unit.mood is 2 then brooding else unit.mood)
        }
        sequence { mope }
        next unit.mood = if unit.cheered then 1 else 3
        amend value unit.in_combat { unless unit.fled }";
    let odds = pair_dir(rules).json("rankfile odds pair.toml --finish");
    // Both stay through the first round 9 times in 16, and through each later one once in 4.
    assert!((number(&odds["average_rounds"]) - (1.0 + 9.0 / 16.0 * 4.0 / 3.0)).abs() < 0.02, "{odds}");
    // If the second round really is too costly, the odds of the first are still given.
    let odds =
        pair_dir(&rules.replace("then 1 else 3", "then 1 else 2")).json("rankfile odds pair.toml --finish");
    assert_eq!(odds["warnings"][0]["code"], "cut_short");
    assert!((number(&odds["undecided"]) - 9.0 / 16.0).abs() < 0.01, "{odds}");
}

#[test]
#[ignore = "slow; run it with `cargo test-slow`"]
fn a_fight_whose_every_round_is_near_the_limit_is_cut_short_and_says_so() {
    let mut dir = pair_dir(
        "outcome unit.total: number = 0
step throw for each unit { set unit.total to sum(roll(40, max(roll(10000, d1000)))) }
bonus total for each unit = unit.total
amend step throw { at the table }
sequence { throw, score }",
    );
    dir.run("rankfile odds pair.toml --finish | grep -v '^ \\|^$'");
    assert_snapshot!(dir.transcript());
}

/// Keeping the best of four large dice has too many states for exact odds.
const LARGE_DICE: &str = "outcome unit.best: number = 0
bonus best = sum(u.best for u in side.units)
step throw for each unit { at the table  set unit.best to max(roll(4, d1000)) }
sequence { throw, score }";

#[test]
fn sampling_stops_at_the_error_that_is_asked_for() {
    let mut dir = pair_dir(LARGE_DICE);
    for (error, trials) in [("0.02", 2402), ("' 1 %'", 9605), ("0,2", 25)] {
        assert_eq!(dir.json(&format!("rankfile odds pair.toml --error {error}"))["trials"], trials);
    }
    let odds = dir.json("rankfile odds pair.toml --error 0.02");
    assert!(number(&odds["error"]) <= 0.02);
    assert_ne!(dir.json("rankfile odds pair.toml --error 0.02 --seed 1")["wins"], odds["wins"]);
}

#[test]
fn a_small_fight_is_exact_whatever_the_error() {
    let odds = TestDir::new().json("rankfile odds examples/blocks.toml --finish --error 0.2");
    assert_eq!(odds["method"], "exact");
}

#[test]
#[ignore = "slow; run it with `cargo test-slow`"]
fn an_error_that_is_out_of_reach_is_warned_of() {
    let mut dir = pair_dir(&LARGE_DICE.replace("roll(4,", "roll(9000,"));
    dir.run("rankfile odds pair.toml --error 0.005 | tail -n 2");
    assert_snapshot!(dir.transcript());
}

/// Samples a game by asking a question that is too large for exact odds, and compares it with the exact odds.
fn assert_sampled_like_exact(rules: &str, question: &str) {
    let mut dir = pair_dir(rules);
    let line = format!("rankfile odds pair.toml --rounds 4 --ask '{question}'");
    let exact = dir.json(&line);
    let sampled = dir.json(&format!("{line} --ask 'max(roll(4, d1000)) > 500' --error 0.01"));
    assert_eq!((&exact["method"], &sampled["method"]), (&"exact".into(), &"sampled".into()));
    let chances = |odds: &Value| -> Vec<f64> {
        let answers = odds["answers"][0]["values"].as_array().unwrap().iter().map(|value| &value["chance"]);
        let flags =
            odds["chances"].as_object().unwrap().values().flat_map(|it| it.as_object().unwrap().values());
        answers.chain(flags).chain([&odds["undecided"]]).map(number).collect()
    };
    let (exact, sampled) = (chances(&exact), chances(&sampled));
    assert_eq!(exact.len(), sampled.len());
    assert!(exact.iter().zip(&sampled).all(|(a, b)| (a - b).abs() < 0.02), "{exact:?} {sampled:?}");
}

#[test]
fn sampling_copes_with_large_numbers_long_sums_and_flags_that_hold_twice() {
    assert_sampled_like_exact(
        "fact unit.hoard: number = 0
        outcome unit.found: number = 0
        outcome unit.lucky: flag = no
        step dig for each unit {
          set unit.found to if count(roll(150, d2 is 1)) > 75 then 40000 else -(d2 / 2)
          set unit.lucky to d3 is 1
        }
        sequence { dig }
        next unit.hoard = unit.hoard + unit.found
        amend value unit.in_combat { unless unit.hoard + unit.found > 100000 }",
        "Ants.hoard / 30000",
    );
}

#[test]
fn a_fault_is_found_only_in_the_trials_that_reach_it() {
    let rules = |test: &str| {
        format!(
            "{LARGE_DICE}\noutcome unit.share: number = 0\n\
             step split for each unit {{ set unit.share to if {test} then 100 / (unit.best % 7) else 0 }}\n\
             amend sequence {{ insert split after throw }}"
        )
    };
    let line = "rankfile odds pair.toml --error 0.05";
    assert_eq!(pair_dir(&rules("unit.best % 7 > 0")).run(line).status, 0);
    assert!(pair_dir(&rules("unit.best > 900")).run(line).stderr.contains("by zero"));
}

#[path = "../../benches/beside/hand_coded/mod.rs"]
mod hand_coded;

#[test]
#[ignore = "slow; run it with `cargo test-slow`"]
fn sampled_odds_agree_with_simulators_written_for_one_fight() {
    type Fight = fn(&mut hand_coded::Dice) -> hand_coded::Ending;
    const TRIALS: u32 = 100_000;
    let fights: [(&str, Fight); 2] =
        [("hordes40-whfb8", hand_coded::hordes::fight), ("cavalry-old_world", hand_coded::cavalry::fight)];
    for (name, fight) in fights {
        let line = format!("rankfile odds {ROOT}/benches/fights/{name}.toml --finish --error 0.003");
        let odds = TestDir::new().json(&line);
        assert_eq!(
            TestDir::new().json(&format!("$(command -v taskset > /dev/null && echo taskset 1) {line}")),
            odds
        );
        let mut dice = hand_coded::Dice::new(1);
        let endings: Vec<_> = (0..TRIALS).map(|_| fight(&mut dice)).collect();
        let assert_agrees = |figure: &Value, allowed: f64, of: fn(&hand_coded::Ending) -> u32| {
            let mean = f64::from(endings.iter().map(of).sum::<u32>()) / f64::from(TRIALS);
            assert!((mean - number(figure)).abs() < allowed, "{name}: {mean} by hand, but {figure}");
        };
        assert_agrees(&odds["prevails"]["Empire"], 0.008, |ending| (ending.prevails == Some(0)).into());
        assert_agrees(&odds["average_rounds"], 0.05, |ending| ending.rounds);
        assert_agrees(&odds["left"]["sides"]["Greenskins"]["average"], 0.2, |ending| ending.models_left[1]);
    }
}

#[test]
#[ignore = "slow; run it with `cargo test-slow`"]
fn every_benchmark_fight_reaches_the_error_that_is_asked_for() {
    for file in std::fs::read_dir(format!("{ROOT}/benches/fights")).unwrap() {
        let path = file.unwrap().path();
        let odds = TestDir::new().json(&format!("rankfile odds {} --finish --error 0.005", path.display()));
        assert!(number(&odds["error"]) <= 0.005, "{}", path.display());
    }
}
