//! `new`: the text of a first rule file, which checks and passes its tests. On `core` it is a whole small game, and
//! on any other base it is a house rule.

use crate::diagnostic::words::title_from;
use crate::load::{CORE, shipped};
use crate::syntax::commas;

/// Fills in the template. `name` must be a valid name in the language. Each base is a shipped name, or a path from
/// the new file's folder.
pub fn starter(name: &str, bases: &[String]) -> String {
    let template = if is_new_game(bases) { include_str!("game.txt") } else { include_str!("pack.txt") };
    template
        .replace("{{name}}", name)
        .replace("{{title}}", &title_from(name))
        .replace("{{bases}}", &commas(bases.iter().map(|base| extends_entry(base))))
}

/// Whether a ruleset with these bases has no game under it.
pub fn is_new_game(bases: &[String]) -> bool {
    bases.iter().all(|base| base.eq_ignore_ascii_case(CORE))
}

/// Returns a combat file for a new game, whose rules are in `rule_file` in the same folder.
#[cfg(feature = "cli")]
pub fn first_combat(rule_file: &str) -> String {
    include_str!("combat.txt").replace("{{rules}}", &toml::Value::from(rule_file).to_string())
}

/// Writes a base as `extends` takes it: a path in quotes, and a shipped name bare.
pub fn extends_entry(base: &str) -> String {
    match shipped::split_version(base) {
        Some((name, version)) => format!("{} at \"{version}\"", name.to_lowercase()),
        None if shipped::is_name(base) => base.to_lowercase(),
        None => format!("\"{base}\""),
    }
}
