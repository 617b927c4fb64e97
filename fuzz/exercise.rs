//! What the fuzzers, and the seeded property tests, do with arbitrary bytes. A panic is a finding.

use std::fmt::Display;
use std::sync::LazyLock;

use rankfile::{Combat, CombatFile, Diagnostics, Options, Rounds, Rules, Selection, Source};

pub const GAME: &str = include_str!("seeds/rules/game.rules");
pub const COMBAT: &str = include_str!("seeds/combats/three.toml");

/// Reads the bytes as a whole rule file.
pub fn parser(bytes: &[u8]) {
    shown(Source::from_bytes("pack.rules", bytes).and_then(|pack| load(vec![pack])));
}

/// Reads the bytes as two sibling packs and the ruleset over both, with `#---` between them, and plays under it.
pub fn checker(bytes: &[u8]) {
    let text = String::from_utf8_lossy(bytes);
    let heads = [
        ("left", "\"game.rules\""),
        ("right", "\"game.rules\""),
        ("pack", "\"left.rules\", \"right.rules\""),
    ];
    let bodies = text.splitn(heads.len(), "#---").chain(std::iter::repeat(""));
    let files = heads.iter().zip(bodies).map(|((name, bases), body)| {
        Source::new(format!("{name}.rules"), format!("ruleset {name}\nextends {bases}\n{body}"))
    });
    shown(load(files.collect()).and_then(|rules| play(&rules, COMBAT.as_bytes())));
}

/// Reads the bytes as a combat file, and plays it.
pub fn combat(bytes: &[u8]) {
    static RULES: LazyLock<Rules> = LazyLock::new(|| load(vec![Source::new("pack.rules", GAME)]).unwrap());
    shown(play(&RULES, bytes));
}

fn load(mut files: Vec<Source>) -> Result<Rules, Diagnostics> {
    files.push(Source::new("game.rules", GAME));
    let rules = Rules::load(&Selection::new(["pack.rules"]), &files)?;
    is_text(rules.warnings());
    assert_eq!(rules.identity().fingerprint.len(), 32);
    Ok(rules)
}

fn play(rules: &Rules, bytes: &[u8]) -> Result<Combat, Diagnostics> {
    let combat = rules.combat(&CombatFile::read(&Source::from_bytes("combat", bytes)?)?)?;
    let mut options = Options::default();
    options.explain = true;
    if let Some(odds) = shown(combat.odds(&options)) {
        is_text(&odds);
        let total = odds.draw + odds.wins.values().sum::<f64>();
        assert!((total - 1.0).abs() < 1e-6, "the chances add up to {total}");
    }
    shown(combat.resolve(&options)).inspect(is_text);
    options.rounds = Rounds::AtMost(3);
    shown(combat.fight(&options)).inspect(is_text);
    Ok(combat)
}

fn shown<T>(result: Result<T, Diagnostics>) -> Option<T> {
    let refusal = |errors: Diagnostics| {
        assert!(errors.has_errors(), "a refusal gives no reason");
        serde_json::to_string(&errors).unwrap();
        is_text(&errors);
    };
    result.map_err(refusal).ok()
}

fn is_text(result: &impl Display) {
    let text = result.to_string();
    assert!(!text.contains(|c: char| c.is_control() && c != '\n'), "a terminal would obey this: {text:?}");
}
