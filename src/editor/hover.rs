//! Hover: what a name means under the rules in force, and which rulesets made it so.

use std::ops::Range;

use indexmap::{IndexMap, IndexSet};
use serde::Serialize;

use super::symbol::Symbol;
use super::view::{Site, View};
use crate::check::{Type, built_in_member_type};
use crate::diagnostic::words::title_from;
use crate::layer::{Definition, Key, Rulebook};
use crate::show::{self, ShownClause, ShownDefinition};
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

/// A [`Hover`] without its range.
struct Description {
    code: String,
    notes: Vec<String>,
}

impl Description {
    fn new(code: impl Into<String>, note: impl Into<String>) -> Self {
        Self { code: code.into(), notes: vec![note.into()] }
    }
}

pub fn at(site: Site<'_>) -> Option<Hover> {
    let (view, rulebook) = (site.view, &site.view.rulebook);
    let word = site.tree.as_typed(site.index);
    let typed =
        |code: &str, ty| Description::new(code, format!("This is {}.", view.analysis.describe(rulebook, ty)));
    let Description { code, notes } = match site.symbol()? {
        Symbol::Definition(key) => match rulebook.definitions.get(&key) {
            Some(found) => definition(view, found),
            None => absent_definition(rulebook, &key)?,
        },
        Symbol::Label(key, label) => clause(rulebook, &key, &label)?,
        Symbol::Option(name) => option(rulebook, &name)?,
        Symbol::Group(name) => group(rulebook, &name)?,
        Symbol::Shipped(name) => ruleset(rulebook, &name)?,
        Symbol::Function(function) => Description::new(function.example(), "This function is built in."),
        Symbol::BuiltIn(_, name) if name == "points" => {
            Description::new("points.BONUS", "This is what one bonus is worth.")
        }
        Symbol::BuiltIn(owner, name) => typed(&format!("{owner}.{name}"), built_in_member_type(owner, &name)),
        Symbol::Local(_) => typed(word, site.local_declaration()?.type_of_local()),
        Symbol::Participant(thing, _) | Symbol::Subject(thing) => typed(word, Type::thing(thing)),
        Symbol::Example(_) | Symbol::File { .. } => return None,
    };
    Some(Hover { range: site.token().range(), code, notes })
}

fn definition(view: &View<'_>, definition: &Definition) -> Description {
    let rulebook = &view.rulebook;
    let shown = show::definition(rulebook, definition);
    let mut code = source_of(&shown);
    let next = Key::new(Kind::Next, definition.owner(), definition.name().to_owned());
    if definition.kind() == Kind::Fact
        && let Some(next) = rulebook.definitions.get(&next)
    {
        code += &format!("\n{}", source_of(&show::definition(rulebook, next)));
    }

    let mut notes = paragraphs(&shown.notes);
    let ty = view.type_of(&definition.key());
    if definition.kind() == Kind::Value && ty != Type::UNKNOWN {
        notes.push(format!("It gives {}.", view.analysis.describe(rulebook, ty)));
    }
    let mut history = format!("Declared in {}.", shown.origin);
    let amenders: IndexSet<String> =
        definition.amendments.iter().map(|(origin, _)| rulebook.describe_origin(*origin)).collect();
    if !amenders.is_empty() {
        history += &format!(" Amended by {}.", commas(amenders));
    }
    notes.push(history);
    Description { code, notes }
}

/// A definition that was removed, or whose group is off.
fn absent_definition(rulebook: &Rulebook, key: &Key) -> Option<Description> {
    let (origin, edit) =
        rulebook.absent.iter().rfind(|(_, edit)| edit.edit != Edit::Amend && Key::of(edit) == *key)?;
    let author = rulebook.describe_origin(*origin);
    let why = match edit.edit {
        Edit::Remove => format!("Removed by {author}."),
        _ => format!("Declared by {author}, which is off."),
    };
    Some(Description::new(format!("{} {key}", edit.kind), why))
}

fn clause(rulebook: &Rulebook, key: &Key, label: &str) -> Option<Description> {
    let definition = rulebook.definitions.get(key)?;
    let label = definition.clauses.iter().find(|clause| clause.has_label(label))?.shown_label();
    let mut shown = show::definition(rulebook, definition);
    shown.clauses.retain(|clause| clause.label.as_deref() == label);
    Some(Description { code: source_of(&shown), notes: shown.clauses.iter().map(provenance).collect() })
}

/// An option is shown as the choices that have it.
fn option(rulebook: &Rulebook, name: &str) -> Option<Description> {
    let has_it = |choice: &&Definition| choice.kind() == Kind::Choice && choice.options().contains(&name);
    let choices = rulebook.definitions.values().filter(has_it);
    let headings: Vec<String> = choices.map(|choice| show::definition(rulebook, choice).heading).collect();
    (!headings.is_empty()).then(|| Description { code: headings.join("\n"), notes: Vec::new() })
}

fn group(rulebook: &Rulebook, name: &str) -> Option<Description> {
    let shown = show::group(rulebook, rulebook.groups.iter().find(|group| group.syntax.name.text == name)?);
    let mut code = format!("{} {} \"{}\"", shown.kind, shown.name, shown.title);
    code.extend(shown.changes.iter().map(|change| format!("\n  {change}")));
    let mut notes = paragraphs(&shown.notes);
    notes.push(format!(
        "From {}. It is {} in these rules.",
        shown.origin,
        if shown.on { "on" } else { "off" }
    ));
    Some(Description { code, notes })
}

fn ruleset(rulebook: &Rulebook, path: &str) -> Option<Description> {
    let name = path.rsplit('/').next()?.replace('-', "_");
    let layer = rulebook.stack.layers.iter().find(|layer| layer.name.text == name)?;
    let title = layer.title.as_ref().map(|title| format!(" \"{title}\"")).unwrap_or_default();
    let notes = layer.notes.iter().map(|note| note.text.clone()).collect();
    Some(Description { code: format!("ruleset {name}{title}"), notes })
}

/// The heading, and then each clause. A clause from another author names that author in a comment.
fn source_of(shown: &ShownDefinition) -> String {
    let mut code = shown.heading.clone();
    for clause in &shown.clauses {
        code += &format!("\n  {}", clause.text);
        if clause.origin != shown.origin {
            code += &format!("  # {}", clause.origin);
        }
    }
    code
}

fn provenance(clause: &ShownClause) -> String {
    let replaces = clause.replaces.as_ref().map(|old| format!(", in place of {old}"));
    format!("From {}{}.", clause.origin, replaces.unwrap_or_default())
}

fn paragraphs(notes: &IndexMap<&'static str, String>) -> Vec<String> {
    let paragraph = |(kind, text): (&&str, &String)| match *kind {
        "text" => text.clone(),
        kind => format!("{}: {text}", title_from(kind)),
    };
    notes.iter().map(paragraph).collect()
}
