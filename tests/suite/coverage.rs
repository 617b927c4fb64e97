//! `test --coverage`.

use crate::support::{TestDir, shipped_rulesets};

const GAME: &str = r#"
ruleset game
fact unit.might: number = 1
fact unit.armour: number = 0
fact unit.wild: flag = no
outcome unit.routed: flag = no
table shield(armour) {
  0..1 | 0
  2..  | 1
}
value unit.power {
  gives unit.might
  guard: plus shield(unit.armour)
  cap: at most 5
}
bonus power for best unit { gives unit.power }
"#;

fn uncovered(dir: &mut TestDir, rules: &str) -> Vec<String> {
    let tested = dir.json(&format!("rankfile test --coverage {rules}"));
    let clauses = tested["coverage"]["uncovered"].as_array().unwrap().iter();
    clauses.map(|it| it["text"].as_str().unwrap().to_owned()).collect()
}

#[test]
fn it_lists_what_no_example_needs() {
    let mut dir = TestDir::new();
    dir.file("game.rules", GAME).file(
        "pack.rules",
        r#"
ruleset pack
extends "game.rules"
value unit.hook = no
step rout for each unit {
  let beaten = side.loses
  lost: only if beaten
  tame: unless unit.wild
  flee: set unit.routed to yes
  told: say "{unit} run."
}
sequence { score, rout }
house rule higher {
  amend value unit.power { replace cap: at most 7 }
  example "Read, but below either cap" {
    side A { unit Ants { might: 4 } }
    side B { unit Bees {} }
    expect A.score is 4 and Bees.routed and not Ants.routed
  }
}
ruling all_count {
  amend bonus power for each unit
  amend table shield {
    1 | 1
  }
}
"#,
    );
    assert_eq!(dir.run("rankfile test --coverage pack.rules").status, 0);
    dir.run("rankfile test --coverage pack.rules --format json");
    insta::assert_snapshot!(dir.transcript());
}

#[test]
fn a_drop_a_table_and_a_heading_are_covered_by_examples_that_need_them() {
    let mut dir = TestDir::new();
    dir.file("game.rules", GAME).file(
        "pack.rules",
        r#"
ruleset pack
extends "game.rules"
amend value unit.power { drop cap when unit.wild }
amend bonus power for each unit
amend table shield {
  1 | 1
}
example "All three" {
  side A { unit Ants { might: 9, wild: yes, engages: Bees } unit Wasps { armour: 1, engages: Bees } }
  side B { unit Bees {} }
  expect A.score is 11
}
"#,
    );
    assert_eq!(dir.json("rankfile test --coverage pack.rules")["coverage"]["covered"], 3);
}

#[test]
fn a_group_that_is_off_is_covered_with_it_on() {
    let mut dir = TestDir::new();
    dir.file("game.rules", GAME).file(
        "pack.rules",
        r#"
ruleset pack
extends "game.rules"
value fury = 2
amend value unit.power { replace cap: at most 5 because "only the words are new" }
optional house rule furious {
  amend value unit.power { wild: plus fury when unit.wild  floor: at least 0 }
  example "Wild ants" {
    side A { unit Ants { wild: yes } }
    side B { unit Bees {} }
    expect A.score is 3
  }
}
"#,
    );
    assert_eq!(uncovered(&mut dir, "pack.rules"), ["at least 0"]);
}

#[test]
fn a_failing_example_covers_nothing_and_fails_the_command() {
    let mut dir = TestDir::new();
    let example =
        r#"example "Wrong" { side A { unit Ants {} } side B { unit Bees {} } expect A.score is 9 }"#;
    let output =
        dir.file("game.rules", &format!("{GAME}{example}")).run("rankfile test --coverage game.rules");
    assert_eq!(output.status, 1);
    assert!(output.stdout.ends_with("The examples cover 0 of 4 clauses.\n"), "{}", output.stdout);
}

#[test]
#[ignore = "slow; run it with `cargo test-slow`"]
fn the_shipped_rules_are_fully_covered() {
    let mut dir = TestDir::new();
    // `core` has no facts for an example to give, and every game's examples exercise it.
    for ruleset in shipped_rulesets().iter().filter(|it| it["name"] != "core") {
        let tested = dir.json(&format!("rankfile test --coverage {}", ruleset["name"]));
        for gaps in ["uncovered", "groups_without_example"] {
            assert_eq!(tested["coverage"][gaps], serde_json::json!([]), "{}", ruleset["name"]);
        }
    }
}

#[test]
fn clauses_that_do_nothing_in_any_example_are_found_among_many() {
    let rule = |number| {
        format!(
            "special rule r{number} {{
              fact unit.r{number}: flag = no
              bonus b{number} for best unit {{ gives 1 when unit.r{number}  unless unit.wild  at most 3 }}
              example \"E{number}\" {{
                side A {{ unit Ants {{ r{number}: yes }} }}
                side B {{ unit Bees {{}} }}
                expect A.score is B.score + 1
              }}
            }}\n"
        )
    };
    let rules: String = (0..30).map(rule).collect();
    let mut dir = TestDir::new();
    dir.file("game.rules", GAME);
    dir.file("pack.rules", &format!("ruleset pack\nextends \"game.rules\"\nsequence {{ score }}\n{rules}"));
    let untested = uncovered(&mut dir, "pack.rules");
    assert_eq!(untested, ["unless unit.wild", "at most 3"].repeat(30));
}
