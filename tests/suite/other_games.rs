//! Games that are not Warhammer: the shipped `sovl`, and one that `new` starts.

use std::fs;

use regex::Regex;

use crate::support::TestDir;

/// Words of Warhammer that SOVL does not share, and the names in its examples.
const WARHAMMER_WORDS: &str = r"(?i)\b(warhammer|whfb\w*|old.world|editions?|orcs?|goblins?|empire|greenskins?|knights?|swordsmen|leadership|ld|ws|weapon skill|toughness|strength|initiative|armour saves?|ward|champions?|characters?|musicians?|standards?|outnumber\w*|panic\w*|challenges?|to wound)\b";

const CLUB: &str = r#"
ruleset club
extends sovl
house rule keen_halberds { amend value fighter.to_save { replace halberd: at least 5 when attacker.weapon is halberd } }"#;

const MISTAKEN: &str = r#"
ruleset mistaken
extends sovl
amend value unit.rank_bonuss { at most 3 }
table chart { }
bonus lucky { gives unit.skill }
example "Loose" { unit Swords { models: 5 } }
example "Joined" like "Two even units" { expect chance(Red.wins) is 0 and Blue.wins }
example "Unfinished" like "Two even units" { expect }"#;

const TWO_UNITS: &str = "unit = [{ name = 'A', side = 'Red', KEYS }, { name = 'B', side = 'Blue' }]";

pub fn assert_no_warhammer(what: &str, text: &str) {
    let words = Regex::new(WARHAMMER_WORDS).unwrap();
    let found: Vec<&str> = words.find_iter(text).map(|word| word.as_str()).collect();
    assert!(found.is_empty(), "{what} shows {found:?}");
}

#[test]
fn no_command_shows_a_warhammer_word_for_sovl() {
    let mut dir = TestDir::new();
    dir.file("club.rules", CLUB);
    for command in [
        "resolve examples/sovl/flank.toml --explain",
        "fight examples/sovl/flank.toml --finish --seed 1",
        "odds examples/sovl/charge.toml --finish",
        "odds examples/sovl/flank.toml --compare club.rules",
        "new house --extends sovl && cat house.rules && rankfile test house.rules",
        "book club.rules",
        "bundle club.rules -o all.rules && cat all.rules",
        "diff sovl club.rules examples/sovl/flank.toml",
        "show sovl",
        "check sovl",
        "test club.rules --coverage",
        "test sovl",
        "schema combat --rules sovl",
    ] {
        let output = dir.run(&format!("rankfile {command}"));
        assert!(output.status == 0 && !output.stdout.is_empty(), "{command}: {}", output.stderr);
        assert_no_warhammer(command, &(output.stdout + &output.stderr));
    }
}

#[test]
fn no_error_shows_a_warhammer_word_for_sovl() {
    let mut dir = TestDir::new();
    dir.file("mistaken.rules", MISTAKEN).file("headless.rules", "amend bonus rear = 2");
    dir.file("baseless.rules", "ruleset baseless\namend bonus rear = 2");
    for file in ["mistaken", "headless", "baseless"] {
        assert_eq!(dir.run(&format!("rankfile check {file}.rules")).status, 1);
    }
    for keys in
        ["skil = 3", "nonsense = 1", "weapon = 'axe'", "special = ['stupid']", "models = 5", "wounds = 0"]
    {
        dir.file("slip.toml", &TWO_UNITS.replace("KEYS", keys));
        assert_eq!(dir.run("rankfile odds slip.toml --rules sovl").status, 1, "{keys}");
    }
    assert_eq!(
        dir.run("grep -v '^rules' examples/sovl/charge.toml > bare.toml; rankfile odds bare.toml").status,
        1
    );
    assert_no_warhammer("an error", &dir.transcript());
    insta::assert_snapshot!(dir.transcript());
}

#[test]
fn a_combat_of_another_game_is_recognised() {
    let mut dir = TestDir::new();
    dir.run("rankfile resolve examples/figure-2.toml --rules sovl");
    dir.run("rankfile resolve examples/sovl/charge.toml --rules whfb8");
    // One key may be a slip, so its own advice stays.
    dir.file("short.toml", &TWO_UNITS.replace("KEYS", "discipline = 7"));
    dir.run("rankfile resolve short.toml");
    insta::assert_snapshot!(dir.transcript());
}

#[test]
fn a_new_game_runs_as_it_says() {
    let mut dir = TestDir::new();
    fs::create_dir(dir.path().join("games")).unwrap();
    let advice = dir.run("rankfile new 'games/border war' --extends core").stdout;
    let command = Regex::new(r"(?m)^  (rankfile .*?)  ").unwrap();
    let commands: Vec<&str> = command.captures_iter(&advice).map(|it| it.get(1).unwrap().as_str()).collect();
    assert_eq!(commands.len(), 5, "{advice}");
    let rules = "'games/border war.rules'";
    let more = [
        format!("rankfile check {rules} && rankfile fmt --check {rules}"),
        format!("rankfile new club --extends {rules} && rankfile test club.rules"),
    ];
    for command in commands.into_iter().chain(more.iter().map(String::as_str)) {
        let output = dir.run(command);
        assert_eq!((output.status, output.stderr.as_str()), (0, ""), "{command}");
    }
    let coverage = &dir.json(&format!("rankfile test {rules} --coverage"))["coverage"];
    assert_eq!(coverage["covered"], coverage["clauses"]);
    assert_no_warhammer("a new game", &dir.transcript());
}

#[test]
fn a_new_game_overwrites_no_combat() {
    let mut dir = TestDir::new();
    dir.file("raid-combat.toml", "# mine");
    assert_eq!(dir.json("rankfile new raid --extends core")["combat"], "raid-combat-2.toml");
    assert_eq!(fs::read_to_string(dir.path().join("raid-combat.toml")).unwrap(), "# mine");
}
