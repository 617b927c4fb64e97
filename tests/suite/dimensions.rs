//! Values of combat files that are not plain numbers: widths and depths, and flags given as names.

use crate::support::TestDir;

const GAME: &str = "ruleset game
fact unit.tray: dimensions
fact unit.envies: flag per unit = no
bonus area for each unit { gives 100 * width_of(unit.tray) + depth_of(unit.tray) }
bonus envy for each unit { gives 10000 * count(u in enemy.units where unit.envies(u)) }";

fn with_keys(keys: &str) -> TestDir {
    let mut dir = TestDir::new();
    let combat = format!(
        "rules = 'game.rules'
unit = [
  {{ name = 'Ours', side = 'A', engages = ['Left', 'Right'], {keys} }},
  {{ name = 'Left', side = 'B', tray = '1x1' }},
  {{ name = 'Right', side = 'B', tray = '1x1' }},
]"
    );
    dir.unrecorded_file("game.rules", GAME).unrecorded_file("combat.toml", combat);
    dir
}

fn score(keys: &str) -> i64 {
    with_keys(keys).json("rankfile resolve combat.toml")["sides"][0]["score"].as_i64().unwrap()
}

#[test]
fn dimensions_are_read_as_people_type_them() {
    for text in
        ["25x50", "25X50", " 25 x 50 ", "25×50", "25*50", "25x50mm", "25 mm x 50 MM", "25\u{a0}x\u{a0}50"]
    {
        assert_eq!(score(&format!("tray = '{text}'")), 2550, "{text}");
    }
}

#[test]
fn anything_else_is_refused_with_the_form_to_use() {
    for value in [
        "25",
        "'25'",
        "'25x'",
        "'0x25'",
        "'-5x25'",
        "'+5x25'",
        "'2.5x5'",
        "'25x50x10'",
        "'25x10000'",
        "[25, 50]",
    ] {
        let output = with_keys(&format!("tray = {value}")).run("rankfile resolve combat.toml");
        assert!(
            output.status == 1 && output.stderr.contains("as in \"25x50\""),
            "{value}: {}",
            output.stderr
        );
    }
}

#[test]
fn dimensions_are_no_number() {
    let mut dir = TestDir::new();
    dir.file(
        "game.rules",
        "ruleset game\nfact unit.tray: dimensions\nvalue unit.a = unit.tray + 1\nvalue unit.b = width_of(3)",
    );
    dir.run("rankfile check game.rules");
    insta::assert_snapshot!(dir.transcript());
}

#[test]
fn rules_may_write_dimensions() {
    let mut dir = with_keys("envies = []");
    dir.file("game.rules", &GAME.replace("tray: dimensions", "tray: dimensions = 30X60"));
    assert_eq!(dir.json("rankfile resolve combat.toml")["sides"][0]["score"], 3060);
    dir.file("game.rules", "ruleset game\nvalue flat = 0x20\nvalue more = 20x20 + 1");
    let errors = dir.run("rankfile check game.rules").stderr;
    assert!(errors.contains("nothing can measure `0x20`") && errors.contains("wrong_type"), "{errors}");
}

#[test]
fn a_choice_may_still_be_called_dimensions() {
    let mut dir = TestDir::new();
    dir.file(
        "game.rules",
        "ruleset game\nchoice dimensions = flat, solid\nfact unit.shape: dimensions = flat",
    );
    assert_eq!(dir.run("rankfile check game.rules").status, 0);
}

#[test]
fn a_flag_about_others_may_list_their_names() {
    for (value, envied) in [("{ Left = true }", 1), ("'left'", 1), ("['Left', 'Right']", 2), ("[]", 0)] {
        assert_eq!(score(&format!("tray = '1x1', envies = {value}")), 10000 * envied + 101, "{value}");
    }
    let output = with_keys("tray = '1x1', envies = 'Lfet'").run("rankfile resolve combat.toml");
    assert!(output.status == 1 && output.stderr.contains("`Left`"), "{}", output.stderr);
}
