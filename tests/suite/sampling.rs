//! A combat that has odds for one round has them to the finish, however large it is.

use insta::assert_snapshot;
use serde_json::{Value, json};

use crate::round::pair_dir;
use crate::support::TestDir;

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
