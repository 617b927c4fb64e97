//! Turns a definition or a group into plain strings, in the shape of the JSON of `show`.

use indexmap::IndexMap;
use serde::Serialize;

use crate::layer::{ClauseHistory, ClauseVersion, Definition, Group, Key, Rulebook};
use crate::syntax::ast::{Annotation, Declaration, Kind, Mark, Reach, Verb};
use crate::syntax::commas;
use crate::syntax::keywords::NOTES_IN_READING_ORDER;

/// The text of some notes, by kind.
pub type NotesByKind = IndexMap<&'static str, String>;

#[derive(Serialize)]
pub struct ShownDefinition {
    pub kind: &'static str,
    /// With its owner, as in `unit.rank_bonus`.
    pub name: String,
    pub title: String,
    pub also_called: Vec<String>,
    /// Its first line, as amendments have left it.
    pub heading: String,
    /// The ruleset or group that declares it.
    pub origin: String,
    /// The file and line.
    pub place: String,
    pub notes: NotesByKind,
    pub clauses: Vec<ShownClause>,
}

/// A clause, or a row of a table.
#[derive(Serialize)]
pub struct ShownClause {
    pub label: Option<String>,
    pub text: String,
    pub origin: String,
    pub place: String,
    /// The clause that it replaced, if that one no longer has any effect.
    pub replaces: Option<String>,
}

#[derive(Serialize)]
pub struct ShownGroup {
    pub kind: String,
    pub name: String,
    pub title: String,
    pub also_called: Vec<String>,
    pub on: bool,
    /// The groups without which it is off.
    pub needs: Vec<String>,
    /// The groups whose place it takes.
    pub instead_of: Vec<String>,
    /// The ruleset that declares it.
    pub origin: String,
    pub place: String,
    pub notes: NotesByKind,
    /// What it declares, amends and removes, as in `amend value unit.rank_bonus`.
    pub changes: Vec<String>,
    /// The titles of its examples.
    pub examples: Vec<String>,
}

/// Describes a definition as its amendments have left it.
pub fn definition(rulebook: &Rulebook, definition: &Definition) -> ShownDefinition {
    let mut clauses: Vec<ShownClause> =
        definition.clauses.iter().flat_map(|clause| versions_in_force(rulebook, clause)).collect();
    for (origin, edit) in definition.edits() {
        clauses.extend(rows(edit).into_iter().map(|row| ShownClause {
            label: None,
            text: row.to_owned(),
            origin: rulebook.describe_origin(origin),
            place: edit.name.span.file_and_line(),
            replaces: None,
        }));
    }
    let note = |kind| Some((kind, rulebook.filled_note(definition, kind)?));
    ShownDefinition {
        kind: definition.kind().word(),
        name: definition.key().to_string(),
        title: definition.title(),
        also_called: definition.other_names().map(str::to_owned).collect(),
        heading: heading(definition, HeadingDetail::Full),
        origin: rulebook.describe_origin(definition.origin),
        place: definition.span().file_and_line(),
        notes: NOTES_IN_READING_ORDER.iter().copied().filter_map(note).collect(),
        clauses,
    }
}

/// How much of a definition's first line to write.
#[derive(Clone, Copy, PartialEq)]
pub enum HeadingDetail {
    Full,
    /// Without the title, the message and the options.
    Signature,
}

/// Returns a definition's first line.
pub fn heading(definition: &Definition, detail: HeadingDetail) -> String {
    let mut heading = format!("{} {}", definition.kind(), definition.key());
    let mut push = |prefix: &str, text: &str, suffix: &str| {
        if !text.is_empty() {
            heading.extend([prefix, text, suffix]);
        }
    };
    push("(", &commas(&definition.declaration.parameters), ")");
    if detail == HeadingDetail::Full {
        push(" \"", definition.given_title().unwrap_or_default(), "\"");
        push(" ", &commas(definition.message()), "");
    }
    push(": ", &commas(definition.storage()), "");
    if definition.reach() != Reach::Side {
        push(" ", &definition.earners(), "");
    }
    push(" for each ", &commas(definition.actors()), "");
    push(" by ", &commas(definition.wave_keys()), "");
    if detail == HeadingDetail::Full {
        push(" = ", &commas(definition.options()), "");
        let stand_ins =
            definition.stand_ins().map(|(option, other)| format!("{option} counts as {}", other.text));
        push(" (", &commas(stand_ins), ")");
    }
    let marks = [Mark::AtTheTable, Mark::Once, Mark::Singly, Mark::Reported, Mark::Quiet];
    // On anything but a fact or an outcome, `quiet` only keeps words out of the book.
    let is_shown =
        |mark: &Mark| definition.has_mark(*mark) && (*mark != Mark::Quiet || definition.is_stored());
    push(" (", &commas(marks.into_iter().filter(is_shown)), ")");
    heading
}

/// Describes the versions of a clause that still have an effect: the last one that replaces its predecessors
/// outright, and all that follow it.
fn versions_in_force(rulebook: &Rulebook, clause: &ClauseHistory) -> Vec<ShownClause> {
    let (superseded, in_force) = clause.versions.split_at(clause.first_in_force());
    let describe = |(index, version): (usize, &ClauseVersion)| {
        let verb = version.clause.verb;
        let text = match &clause.label {
            None => version.clause.to_string(),
            Some(_) if matches!(verb, Verb::Let | Verb::Default) => version.clause.to_string(),
            Some(label) if verb == Verb::Drop => {
                version.clause.to_string().replacen("drop", &format!("drop {label}"), 1)
            }
            Some(label) if index > 0 => format!("replace {label}: {}", version.clause),
            Some(label) => format!("{label}: {}", version.clause),
        };
        let replaced = if index == 0 { superseded.last() } else { None };
        ShownClause {
            label: clause.shown_label().map(str::to_owned),
            text,
            origin: rulebook.describe_origin(version.origin),
            place: version.clause.span.file_and_line(),
            replaces: replaced
                .map(|old| format!("`{}` from {}", old.clause, rulebook.describe_origin(old.origin))),
        }
    };
    in_force.iter().enumerate().map(describe).collect()
}

/// Returns the rows of a table as they were typed, which keeps their alignment, less their common indentation.
pub fn rows(table: &Declaration) -> Vec<&str> {
    let spans = table
        .cells
        .iter()
        .flat_map(|cell| cell.headings.iter().map(|heading| &heading.span).chain([&cell.span]));
    let first = spans.clone().min_by_key(|span| span.start);
    let (Some(first), Some(last)) = (first, spans.max_by_key(|span| span.end)) else { return Vec::new() };
    let text = first.source.text();
    let (_, line_start) = first.source.line_at(first.start);
    // The first row may share its line with the table's opening brace.
    let start = line_start + text[line_start..first.start].rfind('{').map_or(0, |brace| brace + 1);
    let lines = text[start..last.end].lines();
    let indentation = |line: &str| line.len() - line.trim_start_matches(' ').len();
    let margin = lines.clone().filter(|line| !line.trim().is_empty()).map(indentation).min();
    lines.filter_map(|line| line.get(margin?..)).collect()
}

/// Describes a group, whether it is on or off.
pub fn group(rulebook: &Rulebook, group: &Group) -> ShownGroup {
    let syntax = &group.syntax;
    ShownGroup {
        kind: syntax.kind.clone(),
        name: syntax.name.text.clone(),
        title: group.title(),
        also_called: Annotation::other_names(&syntax.notes).map(str::to_owned).collect(),
        on: group.on,
        needs: syntax.needs.iter().map(|name| name.text.clone()).collect(),
        instead_of: syntax.instead_of.iter().map(|name| name.text.clone()).collect(),
        origin: rulebook.stack.layers[group.layer].name.text.clone(),
        place: syntax.name.span.file_and_line(),
        notes: group_notes(rulebook, group),
        changes: syntax.declarations.iter().map(|declaration| summary(declaration)).collect(),
        examples: syntax.examples.iter().map(|example| example.title.text.clone()).collect(),
    }
}

/// Says what a declaration does, as in `amend value unit.rank_bonus`.
fn summary(declaration: &Declaration) -> String {
    let Declaration { edit, kind, .. } = declaration;
    if *kind == Kind::Sequence {
        format!("{edit} {kind}")
    } else {
        format!("{edit} {kind} {}", Key::of(declaration))
    }
}

/// Returns a group's notes, in reading order and with their holes filled.
pub fn group_notes(rulebook: &Rulebook, group: &Group) -> NotesByKind {
    let note = |kind| Some((kind, rulebook.filled_group_note(group, kind)?));
    NOTES_IN_READING_ORDER.iter().copied().filter_map(note).collect()
}

/// Returns the first note of each kind, in reading order.
pub fn notes(notes: &[Annotation]) -> NotesByKind {
    NOTES_IN_READING_ORDER
        .iter()
        .copied()
        .filter_map(|kind| Some((kind, Annotation::find(notes, kind)?.to_owned())))
        .collect()
}
