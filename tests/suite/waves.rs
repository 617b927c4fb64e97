//! Steps that run during another, steps whose actors go singly, and dice that later waves reuse.

use crate::support::TestDir;

/// Each unit adds its speed to a tally that another step doubles, so the tally shows what ran when.
const GAME: &str = "ruleset game
fact unit.speed: number = 1
outcome combat.tally: number = 0
step act for each unit by unit.speed { add unit.speed to combat.tally }
step double { set combat.tally to combat.tally * 2 }
step rest { add 100 to combat.tally }
sequence { act, rest }
";
const COMBAT: &str = "unit = [{ name = 'Quick', side = 'A', speed = 3 }, { name = 'Slow', side = 'B' }]";

fn dir_with(amendments: &str) -> TestDir {
    let mut dir = TestDir::new();
    dir.file("game.rules", &format!("{GAME}{amendments}")).unrecorded_file("combat.toml", COMBAT);
    dir
}

fn tally(amendments: &str) -> f64 {
    let odds = dir_with(amendments).json("rankfile odds combat.toml --rules game.rules --ask combat.tally");
    odds["answers"][0]["values"][0]["value"].as_f64().unwrap()
}

#[test]
fn a_step_runs_after_each_wave_of_its_host() {
    assert_eq!(tally("amend sequence { insert double after act }"), 108.0);
    assert_eq!(tally("amend sequence { insert double during act }"), 114.0);
}

#[test]
fn it_follows_a_host_that_moves_and_outlives_one_that_goes() {
    let during = "amend sequence { insert double during act }\n";
    assert_eq!(tally(&format!("{during}amend sequence {{ move act after rest }}")), 414.0);
    assert_eq!(tally(&format!("{during}amend sequence {{ drop act  move rest before double }}")), 200.0);
    assert_eq!(tally(&format!("{during}amend sequence {{ move double after rest }}")), 208.0);
}

#[test]
fn guests_run_in_the_order_in_which_they_were_placed() {
    assert_eq!(tally("amend sequence { insert double during act  move rest during act }"), 314.0);
}

#[test]
fn singly_parts_those_whose_keys_are_equal() {
    let level = "amend fact unit.speed { gives 1 }\namend sequence { insert double during act }\n";
    assert_eq!(tally(level), 104.0);
    assert_eq!(tally(&format!("{level}amend step act {{ singly }}")), 106.0);
}

#[test]
fn each_way_to_place_a_step_has_its_own_fingerprint() {
    let fingerprint =
        |amendments| dir_with(amendments).json("rankfile show game.rules")["rules"]["fingerprint"].clone();
    let after = fingerprint("amend sequence { insert double after act }");
    assert!(after.is_string());
    assert_ne!(after, fingerprint("amend sequence { insert double during act }"));
    assert_ne!(after, fingerprint("amend sequence { insert double after act }\namend step act { singly }"));
}

#[test]
fn a_guest_cannot_be_a_host() {
    let mut dir = dir_with("amend sequence { insert double during act  move rest during double }");
    dir.run("rankfile check game.rules");
    insta::assert_snapshot!(dir.transcript());
}

/// The first volley makes the second easier, so the block of the first must not be used again.
#[test]
fn a_repeated_roll_sees_what_an_earlier_wave_wrote() {
    let mut dir = TestDir::new();
    dir.file(
        "game.rules",
        "ruleset game
outcome combat.hits: number = 0
outcome combat.volleys: number = 0
value needed = 6 - 3 * combat.volleys
value steady_shot = if d6 >= 6 then 1 else 0
value ranged_shot = if d6 >= needed then 1 else 0
step shoot for each side, volley in up_to(2) where side in best(s in combat.sides by name) by -volley {
  add sum(roll(6, steady_shot)) + sum(roll(6, ranged_shot)) to combat.hits
  add 1 to combat.volleys
}
sequence { shoot }
odds example \"Two volleys\" {
  side A { unit Archers {} }
  side B { unit Targets {} }
  expect average(combat.hits) is 7
}",
    );
    let output = dir.run("rankfile test game.rules");
    assert_eq!(output.status, 0, "{}", output.stderr);
}

/// Each unit's speed is rolled, so who shares a wave depends on the dice.
const ROLLED: &str = "outcome unit.pace: number = 0
step toss for each unit { set unit.pace to PACE }
amend step act for each unit by unit.pace {}
amend sequence { insert toss before act  insert double during act }
";

#[test]
fn a_step_does_not_run_after_a_wave_that_the_dice_leave_empty() {
    // The first has few values, and the second too many to list.
    for (pace, together) in [("d2 * 5", 1.0 / 2.0), ("d20", 1.0 / 20.0)] {
        let mut dir = dir_with(&ROLLED.replace("PACE", pace));
        let odds = dir.json("rankfile odds combat.toml --rules game.rules --ask combat.tally");
        let apart = (1.0 - together) / 2.0;
        let values = odds["answers"][0]["values"].as_array().unwrap();
        assert_eq!(values.len(), 3, "{pace}: {values:?}");
        for (found, (value, chance)) in values.iter().zip([(108, together), (110, apart), (114, apart)]) {
            assert_eq!(found["value"], value);
            crate::round::assert_near(&found["chance"], chance);
        }
    }
}

#[test]
fn an_actor_who_is_listed_twice_acts_twice() {
    // On a 1 it is in the first list, on a 3 in the last, and on a 2 in both.
    let rules = "outcome combat.die: number = 0
        step toss { set combat.die to d3 }
        step twice for each u in [v in combat.units where combat.die < 3] + [v in combat.units where combat.die > 1] {
          add 1000 to combat.tally
        }
        amend sequence { insert toss after rest  insert twice after toss  insert double before act }";
    let odds = dir_with(rules).json("rankfile odds combat.toml --rules game.rules --ask combat.tally");
    crate::round::assert_near(&odds["answers"][0]["average"], 104.0 + 2000.0 * 4.0 / 3.0);
}
