//! What a name means: the rule as it is in force, and who made it so.

use std::ops::Range;

use indexmap::{IndexMap, IndexSet};
use serde::Serialize;

use super::reach::LINKS;
use super::symbol::Symbol;
use super::view::{Site, View};
use crate::check::{Type, partial};
use crate::layer::{Definition, Key};
use crate::show::{self, ShownClause};
use crate::syntax::ast::{Edit, Kind};
use crate::syntax::commas;

#[derive(Serialize)]
pub struct Hover {
    /// The name that was asked about.
    pub range: Range<usize>,
    /// Lines in the rule language.
    pub code: String,
    /// Paragraphs of plain text.
    pub notes: Vec<String>,
}

type Told = (String, Vec<String>);

pub fn at(site: Site<'_>) -> Option<Hover> {
    let (view, rulebook) = (site.view, &site.view.rulebook);
    let word = site.sketch.as_typed(site.index);
    let typed = |of: Type| vec![format!("This is {}.", partial::describe(of, rulebook))];
    let (code, notes) = match site.symbol()? {
        Symbol::Definition(key) => match rulebook.definitions.get(&key) {
            Some(definition) => whole(view, definition),
            None => absent(view, &key)?,
        },
        Symbol::Label(key, label) => {
            let definition = rulebook.definitions.get(&key)?;
            let label = definition.clauses.iter().find(|it| it.answers_to(&label))?.shown_label();
            let mut shown = show::definition(rulebook, definition);
            shown.clauses.retain(|clause| clause.label.as_deref() == label);
            (code(&shown), shown.clauses.iter().map(provenance).collect())
        }
        Symbol::Option(name) => {
            let choices: Vec<String> =
                view.choices_with(&name).map(|it| show::definition(rulebook, it).heading).collect();
            (Some(choices.join("\n")).filter(|code| !code.is_empty())?, Vec::new())
        }
        Symbol::Group(name) => {
            let shown = show::group(rulebook, rulebook.groups.iter().find(|it| it.syntax.name.text == name)?);
            let state = format!(
                "From {}. It is {} in these rules.",
                shown.origin,
                if shown.on { "on" } else { "off" }
            );
            let lines = [format!("{} {} \"{}\"", shown.kind, shown.name, shown.title)];
            let lines = lines.into_iter().chain(shown.changes.iter().map(|change| format!("  {change}")));
            (lines.collect::<Vec<_>>().join("\n"), paragraphs(&shown.notes).chain([state]).collect())
        }
        Symbol::Shipped(name) => {
            let name = name.rsplit('/').next()?.replace('-', "_");
            let layer = rulebook.stack.layers.iter().find(|layer| layer.name.text == name)?;
            let title = layer.title.as_ref().map(|title| format!(" \"{title}\"")).unwrap_or_default();
            (format!("ruleset {name}{title}"), layer.notes.iter().map(|note| note.text.clone()).collect())
        }
        Symbol::Function(_, example) => (example.to_owned(), vec!["This function is built in.".to_owned()]),
        Symbol::BuiltIn(_, name) if name == "points" => {
            ("points.BONUS".to_owned(), vec!["This is what one bonus is worth.".to_owned()])
        }
        Symbol::BuiltIn(owner, name) => (format!("{owner}.{name}"), typed(site.type_of_term(LINKS))),
        Symbol::Local(_) | Symbol::Party(..) | Symbol::Subject(_) => {
            (word.to_owned(), typed(site.type_of_term(LINKS)))
        }
        Symbol::Example(_) | Symbol::File(..) => return None,
    };
    Some(Hover { range: site.token().range(), code, notes })
}

fn whole(view: &View<'_>, definition: &Definition) -> Told {
    let rulebook = &view.rulebook;
    let shown = show::definition(rulebook, definition);
    let mut history = format!("Declared in {}.", shown.origin);
    let amenders: IndexSet<String> =
        definition.amendments.iter().map(|(by, _)| rulebook.author(*by)).collect();
    if !amenders.is_empty() {
        history += &format!(" Amended by {}.", commas(amenders));
    }
    let of = view.type_of(&definition.key());
    let typed = (definition.kind() == Kind::Value && of != Type::UNKNOWN)
        .then(|| format!("It gives {}.", partial::describe(of, rulebook)));
    let next =
        rulebook.definitions.get(&Key::new(Kind::Next, definition.owner(), definition.name().to_owned()));
    let next = next.filter(|_| definition.kind() == Kind::Fact).map(|next| show::definition(rulebook, next));
    let blocks: Vec<String> = std::iter::once(&shown).chain(&next).map(code).collect();
    (blocks.join("\n"), paragraphs(&shown.notes).chain(typed).chain([history]).collect())
}

/// A definition that was removed, or whose group is off.
fn absent(view: &View<'_>, key: &Key) -> Option<Told> {
    let (origin, edit) =
        view.rulebook.absent.iter().rfind(|(_, it)| it.edit != Edit::Amend && Key::of(it) == *key)?;
    let author = view.rulebook.author(*origin);
    let why = match edit.edit {
        Edit::Remove => format!("Removed by {author}."),
        _ => format!("Declared by {author}, which is off."),
    };
    Some((format!("{} {key}", edit.kind), vec![why]))
}

/// The heading, then each clause. One that another author wrote says so in a comment.
fn code(shown: &show::ShownDefinition) -> String {
    let line = |clause: &ShownClause| match clause.origin == shown.origin {
        true => format!("\n  {}", clause.text),
        false => format!("\n  {}  # {}", clause.text, clause.origin),
    };
    shown.heading.clone() + &shown.clauses.iter().map(line).collect::<String>()
}

fn provenance(clause: &ShownClause) -> String {
    let replaces = clause.replaces.as_ref().map(|old| format!(", in place of {old}"));
    format!("From {}{}.", clause.origin, replaces.unwrap_or_default())
}

fn paragraphs(notes: &IndexMap<&'static str, String>) -> impl Iterator<Item = String> {
    notes.iter().map(|(kind, text)| match *kind {
        "text" => text.clone(),
        kind => format!("{}: {text}", crate::diagnostic::words::title_from(kind)),
    })
}
