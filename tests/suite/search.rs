//! The search that `diff` makes for a combat that changes.

use std::fs;
use std::sync::LazyLock;

use regex::Regex;
use serde_json::Value;

use crate::diff::GAME;
use crate::support::{ROOT, TestDir, shipped_rulesets};

/// A folder with a pack over a game, neither of which has an example.
fn test_dir(pack: &str) -> TestDir {
    let mut dir = TestDir::new();
    dir.unrecorded_file("game.rules", GAME)
        .file("pack.rules", &format!("ruleset pack\nextends \"game.rules\"\n{pack}"));
    dir
}

/// Saves what the search finds, and runs the commands that it gives, which must show a difference.
fn find_and_verify(dir: &mut TestDir, pair: &str) -> Value {
    let found = dir.json(&format!("rankfile diff {pair} --save found.toml"))["search"]["found"].take();
    let commands: Vec<&str> = found["commands"]
        .as_array()
        .unwrap_or_else(|| panic!("{pair}"))
        .iter()
        .flat_map(Value::as_str)
        .collect();
    let results: Vec<Value> = match commands[..] {
        [diff] => {
            let combat = &dir.json(&format!("{diff} --tries 0"))["combats"][0];
            vec![combat["old"]["result"].clone(), combat["new"]["result"].clone()]
        }
        _ => commands.iter().map(|command| dir.json(command)).collect(),
    };
    let key_figures = |result: &Value| {
        let scores = [0, 1].map(|side| result["sides"][side]["score"].clone());
        (
            scores,
            ["margin", "scores", "wins", "chances", "averages", "undecided"].map(|key| result[key].clone()),
        )
    };
    assert_ne!(key_figures(&results[0]), key_figures(&results[1]), "{pair}");
    assert_eq!(fs::read_to_string(dir.path().join("found.toml")).unwrap(), found["toml"]);
    fs::remove_file(dir.path().join("found.toml")).unwrap();
    found
}

#[test]
fn it_finds_the_smallest_combat_with_no_example_to_start_from() {
    let packs = [
        "amend value unit.weight { replace cap: at most 4 }",
        "amend table sting {\n | 10..\n soldier | 3+\n}",
        "amend next unit.swarm { brood: plus 5 when unit.winged }",
        "bonus crowd { gives 1  only if count(side.units) >= 3 and all(u.winged for u in side.units) }",
        "fact combat.dusk: flag = no\nfact side.lamps: number = 0\nbonus lamps { gives side.lamps / 7  only if combat.dusk }",
        "fact unit.prey: list of unit = []\nbonus hunt for each unit { gives count(u in unit.prey where u.stung > 1) }",
        "fact fighter.royal: flag own = no\nbonus court for each unit { gives count(f in unit.fighters where f.royal) / 2 }",
    ];
    let shown = packs.map(|pack| {
        let found = find_and_verify(&mut test_dir(pack), "game.rules pack.rules");
        format!(
            "{pack}\n\n{}\n$ {}\n",
            found["toml"].as_str().unwrap(),
            found["commands"][0].as_str().unwrap()
        )
    });
    insta::assert_snapshot!(shown.join("\n────────\n"));
}

#[test]
fn an_examples_dimensions_are_tried_as_they_were_written() {
    let pack = "fact unit.tray: dimensions\n\
                bonus tray for each unit { gives 1  only if depth_of(unit.tray) is 77 }\n\
                example \"Deep\" { side A { unit B { tray: 15x77 } } side C { unit D { tray: 9x9 } } \
                expect A.points.tray is 1 }";
    let found = find_and_verify(&mut test_dir(pack), "game.rules pack.rules");
    assert!(found["toml"].as_str().unwrap().contains("tray = \"15x77\""), "{found}");
}

#[test]
#[ignore = "slow; run it with `cargo test-slow`"]
fn it_finds_a_plain_change_to_every_edition() {
    for edition in ["whfb4_faq", "whfb6_faq", "whfb7", "whfb8", "old_world", "wap3"] {
        let mut dir = TestDir::new();
        let pack =
            format!("ruleset pack\nextends {edition}\namend value unit.rank_bonus {{ one: at most 1 }}");
        dir.unrecorded_file("pack.rules", pack);
        find_and_verify(&mut dir, &format!("{edition} pack.rules --tries 100"));
    }
}

#[test]
fn a_rule_that_only_forbids_is_shown_by_a_combat_that_it_refuses() {
    let mut dir = test_dir("forbid plague \"{unit} are too many\" for each unit when unit.swarm > 40");
    let found = dir.json("rankfile diff game.rules pack.rules")["search"]["found"].take();
    assert!(found["toml"].as_str().unwrap().contains("swarm = 41\n"), "{found}");
    assert_eq!(found["new"]["errors"][0]["code"], "forbidden");
}

#[test]
fn it_says_how_many_it_tried_and_never_that_the_rules_are_the_same() {
    let mut dir = test_dir("amend value unit.weight { never: plus 1 when unit.swarm > 100 }");
    dir.run("rankfile diff game.rules pack.rules --tries 100 --seed 7 --save found.toml");
    dir.run("rankfile diff game.rules game.rules");
    assert!(!dir.path().join("found.toml").exists());
    insta::assert_snapshot!(dir.transcript());
}

#[test]
fn the_same_seed_finds_the_same_combat() {
    let mut dir = test_dir(
        "amend value unit.weight { odd: plus 1 when unit.swarm % 7 is 3 and unit.caste is soldier }",
    );
    let line = "rankfile diff game.rules pack.rules --seed 3";
    assert_eq!(dir.json(line), dir.json(line));
}

#[test]
fn a_saved_combat_names_its_rules_from_its_own_folder_and_overwrites_nothing() {
    let mut dir =
        test_dir("fact unit.queen: flag = no\nbonus queen for each unit { gives 1  only if unit.queen }");
    dir.unrecorded_file("my combats/kept.toml", "mine");
    let found =
        dir.json("rankfile diff game.rules pack.rules --save 'my combats/new.toml'")["search"]["found"]
            .take();
    assert_eq!(found["commands"][0], "rankfile diff game.rules pack.rules 'my combats/new.toml'");
    assert_eq!(dir.json("rankfile resolve 'my combats/new.toml'")["margin"], 1);
    for (file, error) in [("my combats/kept.toml", "is already there"), ("nowhere/new.toml", "cannot write")]
    {
        let output = dir.run(&format!("rankfile diff game.rules pack.rules --save '{file}'"));
        assert!(output.status == 1 && output.stderr.contains(error), "{}", output.stderr);
    }
    assert_eq!(fs::read_to_string(dir.path().join("my combats/kept.toml")).unwrap(), "mine");
}

#[test]
fn a_combat_with_a_key_that_was_dropped_names_the_old_rules() {
    let mut dir =
        test_dir("fact unit.queen: flag = no\nbonus queen for each unit { gives 1  only if unit.queen }");
    dir.json("rankfile diff pack.rules game.rules --save found.toml");
    assert_eq!(dir.json("rankfile resolve found.toml")["rules"]["name"], "pack");
}

/// Removes the examples from a rule file. A multi-line example ends at the next brace with the same indentation.
fn without_examples(text: &str) -> String {
    static EXAMPLE: LazyLock<Regex> = LazyLock::new(|| {
        Regex::new(r"(?ms)^ *(odds )?example [^\n]*\}$|^  (odds )?example .*?^  \}$|^(odds )?example .*?^\}$")
            .unwrap()
    });
    EXAMPLE.replace_all(text, "").into_owned()
}

#[test]
#[ignore = "slow; run it with `cargo test-slow`"]
fn it_finds_one_for_every_cookbook_pack_with_its_examples_or_without() {
    let mut dir = TestDir::new();
    for name in
        shipped_rulesets().iter().flat_map(|it| it["name"].as_str()).filter(|name| name.starts_with("house/"))
    {
        let text = without_examples(&fs::read_to_string(format!("{ROOT}/rules/{name}.rules")).unwrap());
        assert!(!text.contains("expect "), "{name}");
        let base = text.lines().find_map(|line| line.strip_prefix("extends ")?.split(' ').next()).unwrap();
        dir.unrecorded_file("bare.rules", text.replacen("ruleset ", "ruleset bare_", 1));
        find_and_verify(&mut dir, &format!("{base} {name}"));
        find_and_verify(&mut dir, &format!("{base} bare.rules"));
    }
}

#[test]
#[ignore = "slow; run it with `cargo test-slow`"]
fn it_finds_one_between_editions() {
    find_and_verify(&mut TestDir::new(), "whfb6 whfb8");
}
