//! Files as people, Windows and word processors save or type them give the same result as clean ones.

use serde_json::Value;

use crate::small_game::exercise::{COMBAT, GAME};
use crate::small_game::{game_dir, pack};
use crate::support::TestDir;

fn resolve(rules: impl AsRef<[u8]>, combat: impl AsRef<[u8]>) -> Value {
    let mut dir = TestDir::new();
    dir.unrecorded_file("game.rules", rules)
        .unrecorded_file("combat", combat)
        .json("rankfile resolve combat --rules game.rules")
}

/// The text with other line endings, encodings and whitespace.
fn saved_variants(text: &str) -> [Vec<u8>; 7] {
    [
        text.replace('\n', "\r\n").into(),
        text.replace('\n', "\r").into(),
        format!("\u{feff}{text}").into(),
        format!("\u{feff}{text}").encode_utf16().flat_map(u16::to_le_bytes).collect(),
        text.replace('\n', " \t\n").trim_end().into(),
        text.replace(" = ", "\t=\t").replace("  ", "\t").into(),
        text.replace(" = ", "\u{a0}=\u{a0}").replace("  ", "\u{a0} ").into(),
    ]
}

fn replace_checked(text: &str, (clean, untidy): (&str, &str)) -> String {
    assert!(text.contains(clean), "{clean}");
    text.replace(clean, untidy)
}

#[test]
fn however_the_files_are_saved() {
    let clean = resolve(GAME, COMBAT);
    assert_eq!(clean["winner"], "Blue");
    for (rules, combat) in saved_variants(GAME).into_iter().zip(saved_variants(COMBAT)) {
        assert_eq!(resolve(&rules, &combat), clean, "{}", String::from_utf8_lossy(&combat));
    }
}

#[test]
fn however_the_rules_are_typed() {
    let clean = resolve(GAME, COMBAT);
    for change in [
        ("\"Kills\"", "“Kills”"),
        ("\"{unit} are flanked\"", "„{unit} are flanked“"),
        ("cap: at most", "Cap: AT  MOST"),
        ("unit.size", "Unit.Size"),
        ("2d6", "2D6"),
        ("only if", "Only\u{a0}If"),
        ("heavy_horse | 4+", "Heavy Horse | 4 |"),
    ] {
        assert_eq!(resolve(replace_checked(GAME, change), COMBAT), clean, "{change:?}");
    }
}

#[test]
fn however_the_combat_is_typed() {
    let clean = resolve(GAME, COMBAT);
    for change in [
        ("models", "MODELS"),
        ("[[unit]]\nname = \"Spears\"", "[[Unit]]\nName = \"Spears\""),
        ("[[unit.fighter]]", "[[Unit.Fighter]]"),
        ("heavy horse", "Heavy-Horse"),
        ("{ Spears = \"flank\" }", "{ \" SPEARS \" = \"Flank\" }"),
        ("side = \"Blue\"\nmodels = 4", "side = \"blue \"\nmodels = 4"),
        ("models = 10", "models = \"10\""),
        ("models = 10", "models = 10.0"),
        ("\"5+\"", "5"),
        ("nerve = 8", "nerve = 8\nsave = \"-\""),
        ("nerve = 8", "nerve = 8\nsave = 7"),
        ("true", "\"Yes\""),
        ("false", "\"no\""),
        ("[\"banner\", \"drum\"]", "\"Banner, drum\""),
        ("special = [\"banner\", \"drum\"]", "banner = true\ndrum = true"),
        ("engages = \"Spears\"", "engages = { Spears = \"front\" }"),
    ] {
        assert_eq!(resolve(GAME, replace_checked(COMBAT, change)), clean, "{change:?}");
    }
}

#[test]
fn json_is_read_as_toml_is() {
    let json = toml::from_str::<Value>(COMBAT).unwrap();
    assert_eq!(resolve(GAME, format!("\u{feff}{json:#}\r\n")), resolve(GAME, COMBAT));
}

#[test]
fn names_match_across_their_forms_and_print_as_first_typed() {
    let combat = COMBAT.replacen("Spears", "Zo\u{eb}’s Own", 1).replace("Spears =", "\"Spears\" =");
    let result = resolve(GAME, combat.replace("Spears", "zoe\u{308}'s  own"));
    assert_eq!(result["engagements"][0]["attacks"], "Zo\u{eb}’s Own");
}

#[test]
fn a_dash_is_standard_input_and_its_paths_lead_from_here() {
    let mut dir = game_dir();
    let piped = dir.json("(echo 'rules = \"game.rules\"'; cat three.toml) | rankfile resolve -");
    assert_eq!(piped, resolve(GAME, COMBAT));
    assert!(dir.run("rankfile resolve - < /dev/null").stderr.contains("standard input is empty"));
}

#[test]
fn a_closed_pipe_is_no_failure() {
    let mut dir = game_dir();
    dir.unrecorded_file("bad.rules", pack("bad", "value a = b"));
    // The reader has gone before anything is written.
    let closed = "mkfifo pipe; true < pipe & exec 3> pipe; wait; rm pipe";
    for (command, status) in
        [("show game.rules >&3", 0), ("list --format json >&3", 0), ("check bad.rules >&3 2>&3", 1)]
    {
        let output = dir.run(&format!("{closed}; rankfile {command}"));
        assert_eq!((output.status, output.stderr.as_str()), (status, ""), "{command}");
    }
}

#[test]
fn control_characters_are_shown_and_not_obeyed() {
    let mut dir = game_dir();
    let combat = COMBAT.replace("Three units", "\\u001b[2J").replace("Riders", "Rid\\u0007\\u202e\\ners");
    dir.unrecorded_file("odd\x1b.toml", &combat)
        .unrecorded_file("bad\x1b.toml", format!("{combat}\"\\u009b\" = 1 # \u{202e}"));
    dir.unrecorded_file(
        "odd.rules",
        pack("odd \"\x1b[2J\"", "amend bonus kills \"\x1b]0;\x07\" { source \"\x08\" }"),
    );
    for command in ["resolve odd*.toml --explain", "fight odd*.toml", "odds odd*.toml", "resolve bad*.toml"] {
        let output = dir.run(&format!("rankfile {command} --rules odd.rules; rankfile show odd.rules kills"));
        let shown = output.stdout + &output.stderr;
        assert!(shown.contains('␛'), "{shown}");
        assert!(!shown.contains(|c: char| (c.is_control() && c != '\n') || c == '\u{202e}'), "{shown:?}");
    }
}

#[test]
fn a_file_can_name_only_rule_files() {
    let mut dir = game_dir();
    dir.unrecorded_file("secret.txt", "hunter2").run("ln -s secret.txt link.rules; mkfifo pipe.rules");
    let names = ["secret.txt", "/desk/game.rules", "https://example.org/a.rules", "link.rules", "pipe.rules"];
    dir.file("pack.rules", &pack("pack", &names.map(|name| format!("include \"{name}\"\n")).concat()));
    assert!(!dir.run("rankfile check pack.rules").stderr.contains("hunter2"));
    for name in &names[2..4] {
        dir.file("combat.toml", &format!("rules = \"{name}\"\nunit = [{{ name = \"A\", side = \"A\" }}]"));
        dir.run("rankfile resolve combat.toml");
    }
    insta::assert_snapshot!(dir.transcript());
}

#[test]
fn paths_lead_from_where_a_linked_file_really_is() {
    let mut dir = game_dir();
    dir.unrecorded_file("club/pack.rules", "ruleset pack\nextends \"..\\game.rules\", \"../same.rules\"");
    dir.unrecorded_file("club/combat.toml", format!("rules = \"pack.rules\"\n{COMBAT}"));
    dir.run(
        "ln -s game.rules same.rules; ln -s club/combat.toml near.toml; ln -s club/pack.rules near.rules",
    );
    assert_eq!(dir.json("rankfile resolve near.toml")["rules"]["name"], "pack");
    assert_eq!(dir.json("rankfile check near.rules")["errors"], 0);
}

#[test]
fn a_word_that_can_begin_a_declaration_is_still_a_name_at_the_start_of_a_line() {
    let mut dir = TestDir::new();
    for word in ["house", "special", "odds", "version", "bundled", "House"] {
        let test = format!("expect Ants.ground is {word} and Ants.sheltered");
        let example = format!(
            "example \"Inside\" {{ side A {{ unit Ants {{ }} }} side B {{ unit Bees {{ }} }} {test} }}"
        );
        let rules = format!(
            "ruleset terrain\nchoice ground = open,\n{word}\n{example}\nfact unit.ground: ground =\n{word}\n\
             value unit.sheltered = unit.ground is\n{word} or no\nchoice cover = hedge,\nhouse rule last {{ }}\n\
             value shelter =\n{word}"
        );
        let line = "rankfile test terrain.rules && rankfile fmt terrain.rules && rankfile test terrain.rules";
        let output = dir.unrecorded_file("terrain.rules", rules).run(line);
        assert_eq!(
            (output.status, output.stdout.matches("1 example passed").count()),
            (0, 2),
            "{word}: {}",
            output.stderr
        );
    }
}
