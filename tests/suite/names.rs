//! The other names that `also called` gives.

use crate::small_game::{game_dir, pack};
use crate::support::TestDir;

#[test]
fn printed_names_are_keys() {
    let mut dir = TestDir::new();
    dir.file(
        "combat.toml",
        r#"unit = [
  { name = "A", side = "Red", "Poisoned Attacks" = true, fighter = { name = "Hero", role = "character", special = ["BSB"] } },
  { name = "B", side = "Blue", models = 2 },
]"#,
    );
    assert_eq!(dir.json("rankfile resolve combat.toml")["winner"], "Red");
    let shown = dir.json("rankfile show whfb8 BSB")["definitions"].clone();
    assert_eq!([&shown[0]["name"], &shown[1]["name"]], ["battle_standard", "fighter.battle_standard_bearer"]);
}

#[test]
fn a_renamed_rule_keeps_its_packs_and_switches() {
    let mut dir = game_dir();
    let renamed = "house rule zeal { also called \"keenness\"  value zeal_points = 1 { also called \"keen_points\" }  bonus zeal = zeal_points }";
    dir.file("base.rules", &pack("base", renamed));
    dir.file("old.rules", "ruleset old\nextends \"base.rules\"\namend value keen_points { plus 10 }");
    let mut score = |flags: &str| {
        dir.json(&format!("rankfile resolve three.toml {flags}"))["sides"][0]["score"].as_i64().unwrap()
    };
    let plain = score("--rules game.rules");
    assert_eq!(score("--rules old.rules"), plain + 11);
    assert_eq!(score("--rules old.rules --without keenness"), plain);
}

#[test]
fn mistakes() {
    let mut dir = game_dir();
    dir.file("taken.rules", &pack("taken", "fact unit.flag_pole: flag = no { also called \"Banner\" }"));
    dir.run("rankfile check taken.rules");
    dir.file("option.rules", &pack("option", "amend choice kind { camel counts as hrose }"));
    dir.run("rankfile check option.rules");
    dir.file("twice.toml", "unit = [{ name = 'A', side = 'Red', asf = true, always_strikes_first = false }, { name = 'B', side = 'Blue' }]");
    assert_eq!(dir.run("rankfile resolve twice.toml").status, 1);
    insta::assert_snapshot!(dir.transcript());
}
