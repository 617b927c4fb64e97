//! Errors and warnings about combat files.

use crate::small_game::{game_dir, snapshots};

const TWO_UNITS: &str = "[[unit]]\nname = \"Riders\"\nside = \"Blue\"\nmodels = 5\nnerve = 7\n\n\
                   [[unit]]\nname = \"Spears\"\nside = \"Red\"\nmodels = 10\nnerve = 7";

fn refusal_transcript(text: &str) -> String {
    let mut dir = game_dir();
    let output = dir.file("combat.toml", text).run("rankfile resolve combat.toml --rules game.rules");
    assert_eq!((output.status, output.stdout.as_str()), (1, ""));
    dir.transcript()
}

snapshots! { |lines| refusal_transcript(&format!("{TWO_UNITS}{lines}"));
    lines_that_are_not_toml: r#"
charged = yes
kind = heavy horse
save = 5+
special = [banner, drum]
engages = { Riders: flank }
notes = “Pasted”
width = 5, slain = 2
drum
banner =
; A comment
"#,
    a_key_given_twice: "\nmodels = 12",
    keys_that_fold_to_one: "\nModels = 12",
    keys: r#"
widht = 5
nerves = 7
size = 3
horse = true
flank = true
points = 200
furious = true
night = true
title = "Too low"
special = ["bannner", "width", 3]

[[unit.fighter]]
name = "Chief"
drum = true
"#,
    numbers: r#"
width = 80
slain = -1
save = 0
gap = { Riders = 1.000 }

[[unit.fighter]]
name = "Chief"
models = 0
nerve = 2.5
save = +1

[[unit.fighter]]
name = "Drummer"
models = "D6"
nerve = "7 (8)"
save = ""
"#,
    other_values: r#"
kind = "hrose"
banner = "maybe"
rivals = ["Ridres"]
engages = { Riders = "side" }
drum = false
special = "drum"

[side.Read]
led = true
"#,
    a_date: "\nwidth = 2024-05-01",
    one_name_twice: "\n\n[[unit]]\nname = \" SPEARS\"\nside = \"Red\"",
    three_sides: "\n\n[[unit]]\nname = \"Axes\"\nside = \"Bleu\"\nwidth = 0",
    no_name_or_side: "\n\n[[unit]]\nnmae = \"Axes\"\n\n[[unit]]\nname = \"\"\nside = \"Red\"",
    nobody_engages: "\n\n[[unit]]\nname = \"Axes\"\nside = \"Red\"",
    impossible_engagements: r#"
engages = { Spears = "front", Axes = "flank" }

[[unit]]
name = "Axes"
side = "Blue"
engages = { Spears = "rear", Riders = "front" }
"#,
    separate_combats: r#"
engages = "Riders"

[[unit]]
name = "Axes"
side = "Blue"
engages = "Bows"

[[unit]]
name = "Bows"
side = "Red"
"#,
    a_bystander_with_losses: "\nengages = \"Riders\"\n\n[[unit]]\nname = \"Axes\"\nside = \"Red\"\nslain = 1",
    the_rules_forbid_it: "\nwidth = 12",
}

snapshots! { refusal_transcript;
    one_side: &TWO_UNITS.replace("Blue", "Red"),
    single_brackets: &TWO_UNITS.replace("[[unit]]", "[unit]"),
    no_units: &TWO_UNITS.replace("[[unit]]", "[[units]]"),
    json_with_a_last_comma: "{ \"unit\": [\n  { \"name\": \"Spears\", },\n] }",
    json_with_a_key_twice: r#"{ "unit": [{ "name": "Spears", "side": "Red", "models": 5, "models": 6 }] }"#,
    json_with_null: r#"{ "unit": [{ "name": "A", "side": "Red", "width": null }, { "name": "B", "side": "Blue" }] }"#,
}

#[test]
fn json_below_a_comment_is_not_taken_for_toml() {
    let output = game_dir().file("combat.json", "// saved today\n{}").run("rankfile resolve combat.json");
    assert!(
        output.stderr.starts_with("rankfile::bad_json") && output.stderr.contains("no comments"),
        "{}",
        output.stderr
    );
}

#[test]
fn files_that_are_no_combat() {
    let mut dir = game_dir();
    dir.unrecorded_file("empty.toml", "")
        .unrecorded_file("word.docx", b"PK\x03\x04\0\0")
        .unrecorded_file("old.toml", b"title = \"Caf\xe9\"");
    dir.file("word.rtf", "{\\rtf1 [[unit]]}").file("page.toml", "<!DOCTYPE html>");
    dir.file("sheet.csv", "name,side,models")
        .file("post.toml", "```toml\n[[unit]]\n```")
        .file("list.json", "[{}]");
    dir.run(
        "rankfile resolve empty.toml word.docx old.toml word.rtf page.toml sheet.csv post.toml list.json",
    );
    dir.run("rankfile resolve game.rules examples missing.toml");
    insta::assert_snapshot!(dir.transcript());
}

#[test]
fn said_aloud() {
    let mut dir = game_dir();
    dir.file("quiet.rules", "ruleset quiet\nextends \"game.rules\"\nremove tiebreak drum");
    let more = "\ndrum = true\nslain = 1\nengages = { Riders = \"rear\" }\n\n[[unit]]\nname = \"Scout\"\nside = \"Red\"";
    dir.file("combat.toml", &format!("{TWO_UNITS}{more}"));
    assert_eq!(dir.run("rankfile odds combat.toml --rules quiet.rules").status, 0);
    insta::assert_snapshot!(dir.transcript());
}

#[test]
fn the_default_rules_query_surplus_wounds_and_a_missing_width() {
    let units = r#"unit = [
      { name = "Orcs", side = "Green", models = 20 },
      { name = "Knights", side = "Empire", models = 2, width = 5, wounds_taken = 9 },
    ]"#;
    let result = game_dir().file("combat.toml", units).json("rankfile resolve combat.toml");
    let warnings = result["warnings"].to_string();
    assert!(warnings.contains("warn surplus_wounds") && warnings.contains("warn single_rank"), "{warnings}");
    let lines = result["sides"][0]["lines"].as_array().unwrap();
    assert_eq!(lines.iter().find(|line| line["bonus"] == "wounds").unwrap()["points"], 2);
    assert_eq!(result["rules"]["default"], true);
}
