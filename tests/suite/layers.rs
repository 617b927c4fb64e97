//! Amendments, groups, and what happens when sibling packs meet.

use crate::small_game::{game_dir, pack, snapshots};
use crate::support::TestDir;

/// Red has five ranks of five and two banners. Blue has three ranks, and charged.
const COMBAT: &str = r#"unit = [
  { name = "Spears", side = "Red", models = 25, nerve = 7, banner = true, engages = "Riders" },
  { name = "Axes", side = "Red", models = 5, nerve = 7, banner = true, engages = "Riders" },
  { name = "Riders", side = "Blue", models = 15, nerve = 7, charged = true, kind = "horse" },
]"#;

fn pack_dir(body: &str) -> TestDir {
    let mut dir = game_dir();
    dir.unrecorded_file("combat.toml", COMBAT).unrecorded_file("pack.rules", pack("pack", body));
    dir
}

fn scores(dir: &mut TestDir, options: &str) -> [i64; 2] {
    let result = dir.json(&format!("rankfile resolve combat.toml {options}"));
    [0, 1].map(|side| result["sides"][side]["score"].as_i64().unwrap())
}

#[test]
fn amendments() {
    for (body, expected) in [
        ("", [4, 2]),
        ("amend value unit.ranks { replace cap: at most 4 }", [5, 2]),
        ("amend value unit.ranks { replace cap: at most previous - 2 when unit.banner }", [2, 2]),
        ("amend value unit.ranks { drop cap }", [5, 2]),
        ("amend value unit.ranks { drop cap when unit.charged }", [4, 2]),
        ("amend value unit.ranks { drop cap  cap: at most 1 }", [2, 1]),
        ("amend value unit.ranks = 9", [4, 3]),
        ("amend value unit.ranks { gives previous - 1 when unit.charged }", [4, 1]),
        ("amend value unit.ranks { replace let full = previous - 2 }", [3, 0]),
        // Clauses apply by stage, not in written order: (1 * 3 + 1) capped at 2, and then raised to 3.
        ("amend bonus banner { at least 3 when unit.banner  at most 2  plus 1  times 3 }", [6, 2]),
        ("amend bonus banner { plus 1  times 3 }", [7, 2]),
        ("amend bonus banner for each unit", [5, 2]),
        ("amend fact unit.width = 10", [2, 0]),
        ("amend fact unit.banner { unless unit.size > 0 }", [3, 2]),
        ("amend table to_hit { horse | 2 }  bonus hit for each unit = to_hit(unit.troops.kind)", [14, 4]),
        ("remove bonus banner", [3, 2]),
        ("remove bonus banner  bonus banner = 5", [8, 7]),
        ("amend bonus late { plus 1 }  bonus late = 1", [6, 4]),
    ] {
        assert_eq!(scores(&mut pack_dir(body), "--rules pack.rules"), expected, "{body}");
    }
}

#[test]
fn amendments_of_the_sequence() {
    let steps = "step a { say \"A\" }  step b { say \"B\" }  amend sequence { insert a after score  insert b after a }";
    for (body, expected) in [
        ("", "score a b"),
        ("amend sequence { move b before score }", "b score a"),
        ("amend sequence { drop a }", "score b"),
        ("remove step a", "score b"),
        ("remove step a  step a { say \"Anew.\" }", "score a b"),
        ("remove step a  step a { say \"Anew.\" }  amend sequence { insert a after b }", "score b a"),
        ("remove sequence  sequence { b, blows, a, score, nerve }", "b a score"),
    ] {
        let mut dir = pack_dir(steps);
        dir.unrecorded_file("top.rules", format!("ruleset top\nextends \"pack.rules\"\n{body}"));
        let result = dir.json("rankfile resolve combat.toml --rules top.rules");
        let step_names =
            result["steps"].as_array().unwrap().iter().map(|step| step["step"].as_str().unwrap());
        assert_eq!(step_names.collect::<Vec<_>>().join(" "), expected, "{body}");
    }
}

#[test]
fn groups_are_switched_by_later_layers_and_then_by_the_command() {
    let mut dir = pack_dir("ruling one { bonus one = 1 }  optional house rule ten { bonus ten = 10 }");
    dir.unrecorded_file("middle.rules", "ruleset middle\nextends \"pack.rules\"\nuse ten\nwithdraw one");
    dir.unrecorded_file("top.rules", "ruleset top\nextends \"middle.rules\"\nuse one");
    for (options, added) in [
        ("-r pack.rules", 1),
        ("-r pack.rules --with ten", 11),
        ("-r pack.rules --without One", 0),
        ("-r middle.rules", 10),
        ("-r middle.rules --with one --without ten", 1),
        ("-r top.rules", 11),
        ("-r top.rules -r pack.rules", 11),
    ] {
        assert_eq!(scores(&mut dir, options), [4 + added, 2 + added], "{options}");
    }
}

snapshots! { |body: &str| {
    let mut dir = game_dir();
    dir.file("pack.rules", &pack("pack", body)).run("rankfile check pack.rules");
    dir.transcript()
};
    what_is_not_there: r#"
amend value unit.rnaks { plus 1 }
amend value unit.ranks { drop flankde }
amend fact unit.size = 1
amend choice kind { drop hrose }
amend sequence { move nevre before blows  drop score }
amend table to_hit(sort) { foot | 3 }
use furry
withdraw banner
"#,
    what_is_off_or_gone: r#"
bonus rage for each unit { gives 1 when unit.furious }
amend bonus fury { plus 1 }
remove value unit.flanked
amend value unit.ranks { drop full }
remove value side.wins
"#,
}

fn siblings_dir([left, right, top]: [&str; 3]) -> TestDir {
    let mut dir = pack_dir("");
    dir.file("left.rules", &pack("left", left)).file("right.rules", &pack("right", right));
    dir.unrecorded_file("top.rules", format!("ruleset top\nextends \"right.rules\", \"left.rules\"\n{top}"));
    dir
}

#[test]
fn siblings_that_agree_or_do_not_meet_combine_in_either_order() {
    for (left, right, expected) in [
        ("amend bonus banner { plus 1 }", "amend bonus banner { times 3 }", [7, 2]),
        ("amend bonus banner { extra: plus 1 }", "amend bonus banner { extra: plus 2 }", [7, 2]),
        ("amend value unit.ranks { drop cap }", "amend value unit.ranks { drop cap }", [5, 2]),
        ("amend bonus banner { gives 2 }", "amend bonus banner { gives 1 + 1 }", [5, 2]),
        (
            "amend value unit.ranks { gives 1 when unit.banner }",
            "amend value unit.ranks { gives 0 when unit.charged }",
            [2, 0],
        ),
        ("remove bonus banner", "remove bonus banner", [3, 2]),
    ] {
        let mut dir = siblings_dir([left, right, ""]);
        for options in ["-r left.rules -r right.rules", "-r right.rules -r left.rules", "-r top.rules"] {
            assert_eq!(scores(&mut dir, options), expected, "{left} {options}");
        }
    }
}

/// Returns the transcript of a conflict between the first two packs. Asserts that the third, which extends both,
/// settles it with the given scores.
fn conflict_transcript((texts, settled): ([&str; 3], [i64; 2])) -> String {
    let mut dir = siblings_dir(texts);
    let output = dir.run("rankfile resolve combat.toml -r left.rules -r right.rules");
    assert!(
        output.status == 1 && output.stderr.contains("left.rules") && output.stderr.contains("right.rules"),
        "{}",
        output.stderr
    );
    let transcript = dir.transcript();
    assert_eq!(scores(&mut dir, "-r top.rules"), settled);
    transcript
}

const FOUR: &str = "house rule four { amend value unit.ranks { replace cap: at most 4 } }";
const TWO: &str = "house rule two { amend value unit.ranks { replace cap: at most 2 } }";

snapshots! { conflict_transcript;
    one_clause_settled_by_withdrawing: ([FOUR, TWO, "withdraw two"], [5, 2]),
    a_drop_settled_by_a_clause: (
        [FOUR, "amend value unit.ranks { drop cap }", "amend value unit.ranks { replace cap: at most 1 }"],
        [2, 1],
    ),
    two_amounts: (["amend bonus banner { gives 2 }", "amend bonus banner { gives 3 }", "amend bonus banner { gives 4 }"], [7, 2]),
    two_amounts_that_only_this_combat_meets: (
        [
            "amend bonus banner { gives 2 when unit.size > 20 }",
            "amend bonus banner { gives previous + 1 when unit.ranks > 1 }",
            "amend bonus banner { gives 5 when unit.size > 20 }",
        ],
        [8, 2],
    ),
    one_cell: (["amend table to_hit { foot | 3 }", "amend table to_hit { foot, horse | 2 }", "amend table to_hit { foot | 6 }"], [4, 2]),
    who_earns_a_bonus: (["amend bonus kills for each unit", "amend bonus kills for best unit", "amend bonus kills for the side"], [4, 2]),
    one_place_in_the_sequence: (
        [
            "step a { say \"A\" }\namend sequence { insert a after score }",
            "step b { say \"B\" }\namend sequence { insert b after score }",
            "amend sequence { move b after a }",
        ],
        [4, 2],
    ),
    a_removal_and_an_amendment: (["ruling gone { remove bonus banner }", "amend bonus banner { plus 1 }", "withdraw gone"], [5, 2]),
    one_uses_and_one_withdraws: (["use fury", "withdraw fury", "withdraw fury"], [4, 2]),
    one_name_from_both: (["ruling first { bonus new = 1 }", "bonus new = 2", "withdraw first"], [6, 4]),
}

#[test]
fn a_conflict_that_is_not_certain_passes_check_and_other_combats() {
    let mut dir = siblings_dir([
        "amend bonus banner { gives 2 when unit.size > 20 }",
        "amend bonus banner { gives 3 when unit.charged }",
        "",
    ]);
    assert_eq!(dir.json("rankfile check top.rules")["errors"], 0);
    assert_eq!(scores(&mut dir, "-r top.rules"), [5, 2]);
}
