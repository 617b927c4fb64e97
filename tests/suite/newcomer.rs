//! The twenty likeliest mistakes in a first house rule and a first combat file. Each message must lead to the fix.

use crate::small_game::{exercise::COMBAT, game_dir, pack};

/// Makes one mistake in a valid file, asserts that it gets exactly one diagnostic, and returns the transcript.
fn with_mistake(file: &str, valid: &str, command: &str, (right, wrong): (&str, &str)) -> String {
    assert!(valid.contains(right), "{right}");
    let mut dir = game_dir();
    let output = dir.file(file, &valid.replacen(right, wrong, 1)).run(command);
    assert_eq!(output.stderr.matches("rankfile::").count(), 1, "{}", output.stderr);
    dir.transcript()
}

const RULE: &str = r#"
house rule deep_blocks "Deep blocks" {
  reason "Big regiments should be worth their points."
  amend value unit.ranks {
    replace cap: at most 4
  }
  bonus impact "Impact" for best unit {
    gives 1 when unit.charged and unit.troops.kind is horse
  }
}"#;

fn mistake_in_rule(change: (&str, &str)) -> String {
    with_mistake("club.rules", &pack("club", RULE), "rankfile check club.rules", change)
}

fn mistake_in_combat(change: (&str, &str)) -> String {
    with_mistake("combat.toml", COMBAT, "rankfile resolve combat.toml --rules game.rules", change)
}

#[test]
fn the_files_are_sound_without_a_slip() {
    let mut dir = game_dir();
    dir.file("club.rules", &pack("club", RULE));
    let output = dir.run("rankfile check club.rules && rankfile resolve three.toml --rules club.rules");
    assert_eq!((output.status, output.stderr.as_str()), (0, ""));
}

crate::small_game::snapshots! { mistake_in_rule;
    no_ruleset_line: ("ruleset club\n", ""),
    no_extends_line: ("extends \"game.rules\"\n", ""),
    a_title_for_a_name: ("deep_blocks \"Deep blocks\"", "Deep Blocks"),
    a_reason_without_quotes: ("\"Big regiments should be worth their points.\"", "Big regiments should count"),
    no_kind_after_amend: ("amend value", "amend"),
    declaring_instead_of_amending: ("amend value unit.ranks {\n    replace cap:", "value unit.ranks {\n    gives 1"),
    a_second_cap_instead_of_a_new_one: ("replace cap: ", ""),
    amending_the_bonus_instead_of_its_value: ("value unit.ranks", "bonus ranks"),
    a_missing_brace: ("at most 4\n  }", "at most 4"),
    plus_one_if: ("1 when", "+1 if"),
    a_programmers_condition: ("and unit.troops.kind is", "== true && unit.troops.kind =="),
    a_bonus_for_nobody: (" for best unit {\n    gives 1 when unit.charged and unit.troops.kind is horse", " {\n    gives 1 when unit.charged"),
    a_fact_that_was_never_declared: ("unit.charged", "unit.war_banner"),
}

crate::small_game::snapshots! { mistake_in_combat;
    yes_for_true: ("charged = true", "charged = yes"),
    a_save_without_quotes: ("\"5+\"", "5+"),
    a_misspelt_key: ("width", "widht"),
    a_forgotten_unit_line: ("[[unit]]\nname = \"Axes\"", "name = \"Axes\""),
    a_misspelt_enemy: ("{ Spears = ", "{ Spearmen = "),
    a_flank_as_a_flag: ("engages = { Spears = \"flank\" }", "flank = true"),
    a_units_key_below_its_fighter: ("name = \"Chief\"", "name = \"Chief\"\ncharged = true"),
}
