//! When a tie is broken by name, the result has a warning that names the key which would settle it.

use insta::assert_snapshot;
use serde_json::Value;

use crate::round::pair_dir;
use crate::support::TestDir;

const PROFILE: &str = "m = 4, ws = 3, s = 3, i = 3, a = 1, ld = 7";

/// A hero between a tough unit and a weak one.
fn hero_between(tough: &str, hero_keys: &str) -> String {
    format!(
        r#"unit = [
  {{ name = "Hero", side = "Empire", m = 4, ws = 6, s = 5, t = 4, w = 3, i = 3, a = 4, ld = 7{hero_keys} }},
  {{ name = "{tough}", side = "Orcs", models = 5, t = 5, save = "3+", engages = "Hero", {PROFILE} }},
  {{ name = "Goblins", side = "Orcs", models = 5, t = 3, engages = "Hero", {PROFILE} }},
]"#
    )
}

/// The help text of each warning about a tie.
fn tie_warning_help(result: &Value) -> Vec<&str> {
    let warnings = result["warnings"].as_array().unwrap().iter();
    warnings.filter(|it| it["code"] == "decided_by_name").map(|it| it["help"].as_str().unwrap()).collect()
}

#[test]
fn a_choice_of_target_is_named_with_its_effect() {
    let mut dir = TestDir::new();
    dir.file("hero.toml", &hero_between("Boyz", ""));
    dir.run("rankfile odds hero.toml | grep '^  Empire  '");
    dir.run("rankfile fight hero.toml --seed 3 | grep '^  Hero:'");
    dir.run("rankfile diff whfb6 whfb7 hero.toml --tries 0 | tail -6");
    dir.file("hero.toml", &hero_between("Boyz", ", prefers = { Goblins = true }"));
    dir.run("rankfile odds hero.toml | grep '^  Empire  '");
    assert_snapshot!(dir.transcript());
}

#[test]
fn in_every_edition_the_keys_that_are_named_make_names_count_for_nothing() {
    let mut dir = TestDir::new();
    for rules in ["whfb4_faq", "whfb6", "whfb7", "whfb8", "old_world", "wap3"] {
        let mut odds = |tough: &str, keys: &str| {
            dir.unrecorded_file("hero.toml", hero_between(tough, keys))
                .json(&format!("rankfile odds hero.toml --rules {rules}"))
        };
        assert!(
            tie_warning_help(&odds("Savages", "")).iter().any(|it| it.contains("`prefers = ")),
            "{rules}"
        );
        let keys = ", prefers = { Goblins = true }, chases = { Goblins = true }";
        let [boyz, savages] = ["Boyz", "Savages"].map(|tough| odds(tough, keys));
        assert_eq!((tie_warning_help(&boyz), tie_warning_help(&savages)), (vec![], vec![]), "{rules}");
        crate::round::assert_near(&boyz["wins"]["Empire"], savages["wins"]["Empire"].as_f64().unwrap());
    }
}

#[test]
fn blows_fall_on_the_weaker_character_unless_the_file_says_otherwise() {
    let example = |title: &str, wizard: &str, struck: &str| {
        format!(
            r#"example "{title}" like "Two even blocks" {{
              side Empire {{ unit Swordsmen {{
                wounds_taken: 10
                fighter Captain {{ role: character, w: 2 }}
                fighter Wizard {{ role: character, {wizard} }}
              }} }}
              expect {struck} in Swordsmen.exposed
            }}"#
        )
    };
    let examples = [
        example("Weaker", "w: 1", "Wizard"),
        example("Stronger", "w: 3", "Captain"),
        example("Chosen", "w: 3, falls_first: yes", "Wizard"),
    ];
    let output = TestDir::new()
        .file("pack.rules", &format!("ruleset pack\nextends whfb6\n{}", examples.join("\n")))
        .run("rankfile test pack.rules");
    assert!(output.stdout.contains("3 examples passed"), "{}", output.stderr);
}

#[test]
fn a_packs_own_ties_are_reported_only_if_they_matter() {
    let trio = r#"rules = "game.rules"
unit = [
  { name = "Ants", side = "Blue", engages = ["Bees", "Crabs"] },
  { name = "Bees", side = "Red" },
  { name = "Crabs", side = "Red", shell = 4 },
]"#;
    let head = "ruleset game\nfact unit.shell: number = 1\nfact unit.size: number = 1\n";
    let bite = |keys: &str| {
        format!(
            "outcome unit.bitten: flag = no\nsequence {{ bite }}\n\
             step bite for each unit, foe in best(u in enemy.units by {keys}) {{ set foe.bitten to yes when d6 > foe.shell }}"
        )
    };
    let once = "bonus first for each unit { gives 1 when unit in best(u in side.units by 0) }";
    let gap = "fact unit.gap: number per unit mutual = 0\nnext unit.gap = unit.shell\nbonus far for each unit = sum(unit.gap(u) for u in enemy.units)";
    let mut dir = pair_dir("");
    dir.file("trio.toml", trio);
    for (rules, line, warnings) in [
        (bite("0"), "resolve", 1),
        (bite("u.size"), "odds", 1),
        (bite("0"), "odds --ask 'max(roll(4, d1000)) > 500'", 1),
        (bite("u.size, name"), "odds", 0),
        (bite("u.size, -u.shell"), "odds", 0),
        (once.to_owned(), "odds", 0),
        (once.to_owned(), "fight", 0),
        (format!("{gap}\nvalue unit.spread {{ reported  gives unit.points.far }}"), "odds --rounds 2", 1),
    ] {
        let output = dir
            .file("game.rules", &format!("{head}{rules}"))
            .run(&format!("rankfile {line} trio.toml > /dev/null"));
        assert_eq!(
            (output.status, output.stderr.matches("decided_by_name").count()),
            (0, warnings),
            "{rules}\n{}",
            output.stderr
        );
    }
    assert_snapshot!(dir.transcript());
}
