//! A first house-rule file, which checks and tests on any base.

use crate::diagnostic::words::title_from;

/// `name` is a name in the language. Each base is a shipped name, or a path from the new file's folder.
pub fn starter(name: &str, bases: &[String]) -> String {
    let written =
        |base: &String| if base.contains('.') { format!("\"{base}\"") } else { base.to_lowercase() };
    include_str!("starter.txt")
        .replace("{{name}}", name)
        .replace("{{title}}", &title_from(name))
        .replace("{{bases}}", &crate::syntax::commas(bases.iter().map(written)))
}
