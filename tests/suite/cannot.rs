//! `-` is a score that no roll reaches, whatever the die, and counts as 7 in arithmetic.

use insta::assert_snapshot;

use crate::round::{assert_near, pair_dir};
use crate::support::TestDir;

const RULES: &str = r#"
fact unit.save: target = "-"
fact unit.wide: target 1..10 = "-"
fact unit.saves: list of target = []
outcome unit.die: number = 0
outcome unit.needed: target = 2
outcome unit.worn: target = "-"
table chart(strength) {
  ..3 | -
  4.. | 7+
}
value passes(rolled, needed) = rolled >= needed
value unit.penalised { gives unit.save  plus 2  minus 1  at least 2 }
step throw for each unit {
  at the table
  set unit.die to d10
  set unit.needed to if d2 is 1 then unit.save else 10
  add d2 - 1 to unit.worn
}
sequence { throw }
next unit.wide = if unit.die > 5 then "-" else 7
"#;

fn test_dir() -> TestDir {
    let mut dir = pair_dir(RULES);
    dir.file(
        "pair.toml",
        r#"rules = "game.rules"
unit = [
  { name = "Bare", side = "Blue", save = "-", saves = ["-", "-"] },
  { name = "Clad", side = "Red", save = "7+", wide = "8+" },
]"#,
    );
    dir
}

/// Asserts the average answer to each `--ask` expression, counting `yes` as 1.
fn assert_answers(flags: &str, cases: &[(&str, f64)]) {
    let asks: String = cases.iter().map(|(ask, _)| format!(" --ask '{ask}'")).collect();
    let odds = test_dir().json(&format!("rankfile odds pair.toml {flags}{asks}"));
    for ((ask, expected), answer) in cases.iter().zip(odds["answers"].as_array().unwrap()) {
        let first = &answer["values"][0];
        eprintln!("{ask}");
        match first["value"].as_bool() {
            Some(true) => assert_near(&first["chance"], *expected),
            Some(false) => assert_near(&first["chance"], 1.0 - expected),
            None => assert_near(&answer["average"], *expected),
        }
    }
}

#[test]
fn no_roll_reaches_it() {
    assert_answers(
        "",
        &[
            ("d10 >= Bare.save", 0.0),
            ("d10 >= Clad.save", 0.4),
            ("Bare.wide <= 2d6", 0.0),
            ("d100 < Bare.save", 1.0),
            ("d10 is Bare.save", 0.0),
            ("d6 + 1 >= Bare.save", 0.0),
            ("Bare.die >= Bare.save", 0.0),
            ("passes(d20, Bare.save)", 0.0),
            ("d10 >= chart(3)", 0.0),
            ("d10 >= chart(d6)", 0.2),
            ("d10 >= Bare.penalised", 0.0),
            ("d10 >= Clad.penalised", 0.3),
            ("count(d in roll(5, d10) where d >= Bare.save)", 0.0),
            ("any(s in Bare.saves where d10 >= s)", 0.0),
            ("d10 >= min(u.wide for u in combat.units)", 0.3),
            ("d10 >= max(Bare.save, 9)", 0.0),
            ("d10 >= one_of([Bare.save, 9])", 0.1),
            ("d10 >= Bare.needed", 0.05),
            ("d10 >= Bare.worn", 0.0),
            ("Clad.wide < Bare.wide", 1.0),
        ],
    );
}

#[test]
fn it_is_carried_from_round_to_round() {
    assert_answers(
        "--rounds 2",
        &[("d10 >= Bare.wide", 0.2), ("Bare.wide is \"-\"", 0.5), ("Bare.wide + 1", 8.0)],
    );
}

#[test]
fn arithmetic_counts_it_as_seven() {
    assert_answers(
        "",
        &[
            ("Bare.save", 7.0),
            ("7 - Bare.wide", 0.0),
            ("Bare.penalised", 8.0),
            ("Bare.worn", 7.5),
            ("sum(Bare.saves)", 14.0),
            ("min(Bare.save, 9)", 7.0),
            ("d6 >= Bare.save - 1", 1.0 / 6.0),
            ("d6 >= Bare.penalised - 3", 2.0 / 6.0),
            ("Bare.save is 7 and Bare.wide <= 7 and chart(3) is 7 and Bare.save in [6, 7]", 1.0),
            ("Bare.save is Clad.save and Bare.save is Bare.wide", 1.0),
        ],
    );
}

#[test]
fn a_fight_tells_it_as_a_dash() {
    let mut dir = pair_dir(
        r#"fact unit.save: target 1..10 = "-"
outcome unit.saved: flag = no
value unit.saves "Save" { gives d10 >= unit.save + 1 because "{unit.save + 1}+" }
step saves for each unit { set unit.saved to unit.saves  say "{unit} have a save of {unit.save}." }
sequence { saves }"#,
    );
    dir.file("pair.toml", &crate::round::PAIR.replace("\"Red\"", "\"Red\", save = 7"));
    dir.run("rankfile fight pair.toml --seed 2");
    dir.file("pair.toml", &crate::round::PAIR.replace("\"Red\"", "\"Red\", save = 11"));
    dir.run("rankfile fight pair.toml");
    assert_snapshot!(dir.transcript());
}
