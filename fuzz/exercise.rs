//! The bodies of the fuzz targets, shared with the seeded property tests. Any panic is a bug.

use std::fmt::Display;
use std::sync::LazyLock;

use rankfile::{Combat, CombatFile, Diagnostics, Options, Rounds, Rules, Selection, Source};

pub const GAME: &str = include_str!("seeds/rules/game.rules");
pub const COMBAT: &str = include_str!("seeds/combats/three.toml");

/// Reads the bytes as a whole rule file.
pub fn parser(bytes: &[u8]) {
    check_errors(Source::from_bytes("pack.rules", bytes).and_then(|pack| load(vec![pack])));
}

/// Reads the bytes as two sibling packs and the ruleset over both, with `#---` between them, and plays under it.
pub fn checker(bytes: &[u8]) {
    let text = String::from_utf8_lossy(bytes);
    let headers = [
        ("left", "\"game.rules\""),
        ("right", "\"game.rules\""),
        ("pack", "\"left.rules\", \"right.rules\""),
    ];
    let bodies = text.splitn(headers.len(), "#---").chain(std::iter::repeat(""));
    let files = headers.iter().zip(bodies).map(|((name, bases), body)| {
        Source::new(format!("{name}.rules"), format!("ruleset {name}\nextends {bases}\n{body}"))
    });
    check_errors(load(files.collect()).and_then(|rules| play(&rules, COMBAT.as_bytes())));
}

/// Reads the bytes as a combat file, and plays it.
pub fn combat(bytes: &[u8]) {
    static RULES: LazyLock<Rules> = LazyLock::new(|| load(vec![Source::new("pack.rules", GAME)]).unwrap());
    check_errors(play(&RULES, bytes));
}

fn load(mut files: Vec<Source>) -> Result<Rules, Diagnostics> {
    files.push(Source::new("game.rules", GAME));
    let rules = Rules::load(&Selection::new(["pack.rules"]), &files)?;
    assert_printable(rules.warnings());
    assert_eq!(rules.identity().fingerprint.len(), 32);
    Ok(rules)
}

fn play(rules: &Rules, bytes: &[u8]) -> Result<Combat, Diagnostics> {
    let combat = rules.combat(&CombatFile::read(&Source::from_bytes("combat", bytes)?)?)?;
    let mut options = Options::default();
    options.explain = true;
    if let Some(odds) = check_errors(combat.odds(&options)) {
        assert_printable(&odds);
        let total = odds.draw + odds.wins.values().sum::<f64>();
        assert!((total - 1.0).abs() < 1e-6, "the chances add up to {total}");
    }
    if let Some(resolution) = check_errors(combat.resolve(&options)) {
        assert_printable(&resolution);
    }
    options.rounds = Rounds::AtMost(3);
    if let Some(fight) = check_errors(combat.fight(&options)) {
        assert_printable(&fight);
    }
    Ok(combat)
}

/// Like `Result::ok`, but first asserts that an `Err` holds at least one error, and can be printed as JSON and text.
fn check_errors<T>(result: Result<T, Diagnostics>) -> Option<T> {
    if let Err(errors) = &result {
        assert!(errors.has_errors(), "a refusal gives no reason");
        serde_json::to_string(errors).unwrap();
        assert_printable(errors);
    }
    result.ok()
}

fn assert_printable(result: &impl Display) {
    let text = result.to_string();
    assert!(!text.contains(|c: char| c.is_control() && c != '\n'), "a terminal would obey this: {text:?}");
}
