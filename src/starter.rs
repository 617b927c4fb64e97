//! `new`: the text of a first house-rule file, which checks and passes its tests on any base.

use crate::diagnostic::words::title_from;
use crate::load::shipped;
use crate::syntax::commas;

/// Fills in the template. `name` must be a valid name in the language. Each base is a shipped name, or a path from
/// the new file's folder.
pub fn starter(name: &str, bases: &[String]) -> String {
    include_str!("starter.txt")
        .replace("{{name}}", name)
        .replace("{{title}}", &title_from(name))
        .replace("{{bases}}", &commas(bases.iter().map(|base| extends_entry(base))))
}

/// Writes a base as `extends` takes it: a path in quotes, and a shipped name bare.
fn extends_entry(base: &str) -> String {
    match shipped::split_version(base) {
        Some((name, version)) => format!("{} at \"{version}\"", name.to_lowercase()),
        None if shipped::is_name(base) => base.to_lowercase(),
        None => format!("\"{base}\""),
    }
}
