//! Describes what a printed name stands for.

use serde::Serialize;

use super::amendment;
use super::describe::{self, NotesByKind};
use crate::check::Program;
use crate::combat::Sense;
use crate::layer::Meaning;
use crate::run::Rules;
use crate::syntax::commas;

#[derive(Serialize)]
pub struct ShownPrinted {
    /// The declaration's first line, with all the names that it gives this meaning.
    pub heading: String,
    /// Its keys, or why it has no bearing, as a rule file writes them.
    pub meaning: String,
    /// The group that it switches on, if any.
    pub group: Option<String>,
    pub origin: String,
    pub place: String,
    pub notes: NotesByKind,
    /// The text to paste, if this is the best match.
    #[serde(skip)]
    pub amendment: Option<String>,
}

/// If the query is a printed name, describes it, and returns the rules under which a combat that names it is played.
pub fn look_up(rules: &Rules, query: &str) -> Option<(ShownPrinted, Rules)> {
    let rules = rules.for_names(&[query.to_owned()]).ok()?;
    let (program, rulebook) = (rules.program(), &rules.program().rulebook);
    let meaning = meaning_of(program, query)?;
    let names = &meaning.printed.names;
    let shown = ShownPrinted {
        heading: format!("printed {}", commas(names.iter().map(|name| format!("\"{}\"", name.literal.text)))),
        meaning: meaning.printed.to_string(),
        group: meaning.origin.group.map(|group| rulebook.groups[group].name().to_owned()),
        origin: rulebook.describe_origin(meaning.origin),
        place: names.first()?.literal.span.file_and_line(),
        notes: describe::notes(&meaning.printed.notes),
        amendment: amendment::of_printed(rulebook, &meaning),
    };
    Some((shown, rules.clone()))
}

/// Finds a printed name, which may be given without its amount.
pub fn meaning_of<'a>(program: &'a Program, name: &str) -> Option<Meaning<'a>> {
    match program.sense(name).or_else(|| program.sense(&format!("{name} (0)")))? {
        Sense::Printed(meaning) => Some(meaning),
        _ => None,
    }
}
