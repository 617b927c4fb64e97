//! Messages that must point to the real mistake, and input that must not be taken for one.

use insta::assert_snapshot;

use crate::small_game::{game_dir, pack, snapshots};
use crate::support::TestDir;

fn check_transcript(text: &str) -> String {
    let mut dir = TestDir::new();
    dir.file("x.rules", &format!("ruleset x\n{}", text.trim_start())).run("rankfile check x.rules");
    dir.transcript()
}

snapshots! { check_transcript;
    a_change_without_its_kind: r#"
extends whfb6
amend rank_bonus { replace cap: at most 2 }
amend unit.charged = yes
amend ranks { plus 1 }
remove high_grund
amend zeppelin { plus 1 }
"#,
    a_number_in_words_and_a_bare_clause: r#"
extends whfb6
amend value unit.rank_bonus { replace cap: at most two }
house rule shallow { cap: at most 2 }
"#,
    names_with_spaces: r#"
extends whfb 6, old world
withdraw killing blow
"#,
    circles_that_previous_cannot_break: r#"
fact unit.parent: unit
value unit.firm = unit.parent.firm
value side.lead = enemy.lead
bonus echo for each unit { gives unit.parent.points.echo }
"#,
    a_group_of_another_ruleset: r#"
extends whfb4
use partial_ranks
"#,
}

#[test]
fn a_switch_of_another_ruleset_names_it() {
    let output =
        TestDir::new().run("rankfile resolve examples/figure-2.toml --rules whfb4 --with partial_ranks");
    assert!(output.stderr.contains("it belongs to `whfb4_faq`"), "{}", output.stderr);
}

#[test]
fn dice_that_upset_the_shipped_rules_are_blamed_on_the_pack() {
    let mut dir = TestDir::new();
    dir.file("x.rules", "ruleset x\nextends whfb6\namend value unit.break_penalty { plus d3 }");
    let stderr = dir.run("rankfile check x.rules").stderr;
    let reports: Vec<&str> = stderr.split("rankfile::").skip(1).collect();
    assert!(reports.len() > 1 && reports.iter().all(|report| report.contains("[x.rules:3:")), "{stderr}");
}

#[test]
fn a_figure_that_is_nearly_right_is_given_in_full() {
    let example = r#"
example "Close" {
  side A { unit Ants { models: 1, nerve: 7 } }
  side B { unit Bees { models: 1, nerve: 7 } }
  expect average(if sum(roll(9, d6)) is 9 then 0 else d6) is 7/2
  expect chance(sum(roll(9, d6)) is 9) is 0
}"#;
    let stderr = game_dir().file("x.rules", &pack("x", example)).run("rankfile test x.rules").stderr;
    assert!(stderr.contains("average is 3.4999997\n") && stderr.contains("chance is 0.00001%\n"), "{stderr}");
}

#[test]
fn any_toml_number_or_date_is_read() {
    let mut dir = game_dir();
    let combat = r#"
title = 2026-05-01
notes = 2026-05-01T19:30:00

[side.Red]
notes = "Played by Sam"

[[unit]]
name = "Spears"
side = "Red"
models = MODELS
nerve = 7

[[unit]]
name = "Riders"
side = "Blue"
models = 5
nerve = 7
"#;
    let mut resolve = |models| {
        dir.unrecorded_file("c.toml", combat.replace("MODELS", models))
            .run("rankfile resolve c.toml --rules game.rules")
    };
    let plain = resolve("10");
    assert!(plain.stderr.is_empty() && plain.stdout.starts_with("2026-05-01\n"), "{}", plain.stderr);
    for models in ["1_0", "0xA", "0o12", "0b1010", "1e1"] {
        let output = resolve(models);
        assert_eq!((output.stdout, output.stderr), (plain.stdout.clone(), String::new()), "{models}");
    }
    let signed = resolve("+10");
    assert_eq!(signed.stdout, plain.stdout);
    assert_snapshot!(signed.stderr);
}

#[test]
fn a_sheet_says_when_it_may_not_name_every_rule() {
    let rule = |number| format!("house rule r{number} {{ amend bonus might {{ plus 1 }} }}\n");
    let rules: String = (0..45).map(rule).collect();
    let mut dir = TestDir::new();
    dir.unrecorded_file(
        "x.rules",
        format!("ruleset x\nbonus might {{ gives 1 }}\n{rules}sequence {{ score }}"),
    );
    dir.unrecorded_file("c.toml", "unit = [{ name = 'A', side = 'Red' }, { name = 'B', side = 'Blue' }]");
    let warning = dir.run("rankfile resolve c.toml --rules x.rules").stderr;
    assert_eq!(dir.run("rankfile fight c.toml --rules x.rules").stderr, warning);
    assert_snapshot!(warning);
}

#[test]
fn dice_stand_under_whoever_rolled_them() {
    let rules = r#"
ruleset x
outcome unit.hurt: number = 0
value unit.kicks "Kicks" = d6
value unit.lands "To land" = d6 >= 4
step kick for each unit, foe in enemy.units {
  let kicks = unit.kicks
  say "{unit}: {kicks: kick|kicks}."
  add count(roll(kicks, unit.lands)) to foe.hurt
  say "Done."
}
sequence { kick }"#;
    let mut dir = TestDir::new();
    dir.file("x.rules", rules);
    dir.file("c.toml", "unit = [{ name = 'A', side = 'Red' }, { name = 'B', side = 'Blue' }]");
    dir.run("rankfile fight c.toml --rules x.rules --seed 1");
    assert_snapshot!(dir.transcript());
}

#[test]
fn every_roll_to_wound_is_counted_where_sixes_matter() {
    let command = "rankfile fight examples/blocks.toml --rules whfb8 --seed 3 --set Orcs.killing_blow=true";
    let story = TestDir::new().run(command).stdout;
    let rolls: Vec<&str> = story.lines().filter(|line| line.contains("To wound")).collect();
    assert!(rolls.len() > 1 && rolls.iter().all(|line| line.contains(", ")), "{story}");
}
