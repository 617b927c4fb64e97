//! The rules in force, each clause with its origin.

use indexmap::IndexMap;
use serde::Serialize;

use crate::diagnostic::words::suggestion;
use crate::diagnostic::{Diagnostic, Diagnostics};
use crate::layer::{Definition, Group, Labelled, Rulebook, Version};
use crate::report::page::{ACCENT, BOLD, DIM, PLAIN, Page, Printable, cell};
use crate::results::{FORMAT, Identity};
use crate::run::Rules;
use crate::syntax::ast::{Annotation, Declaration, Kind, Mark, Reach, Verb};
use crate::syntax::commas;

const NOTES: [&str; 6] = ["question", "answer", "text", "reason", "source", "since"];

#[derive(Serialize)]
pub struct Shown {
    pub format: u32,
    pub rules: Identity,
    pub definitions: Vec<ShownDefinition>,
    pub groups: Vec<ShownGroup>,
    /// The order of the steps, if that was asked about.
    pub sequence: Vec<String>,
}

#[derive(Serialize)]
pub struct ShownDefinition {
    pub kind: &'static str,
    /// With its owner, as in `unit.rank_bonus`.
    pub name: String,
    pub title: String,
    /// Its first line, as amendments have left it.
    pub heading: String,
    pub origin: String,
    pub place: String,
    pub notes: IndexMap<&'static str, String>,
    pub clauses: Vec<ShownClause>,
}

#[derive(Serialize)]
pub struct ShownClause {
    pub label: Option<String>,
    /// A clause, or a row of a table.
    pub text: String,
    pub origin: String,
    pub place: String,
    /// The clause that it took the place of, if that is gone for good.
    pub replaces: Option<String>,
}

#[derive(Serialize)]
pub struct ShownGroup {
    pub kind: String,
    pub name: String,
    pub title: String,
    pub on: bool,
    pub origin: String,
    pub place: String,
    pub notes: IndexMap<&'static str, String>,
    /// What it declares, amends and removes.
    pub changes: Vec<String>,
    pub examples: Vec<String>,
}

/// What has exactly the name given, or else whatever mentions every word. With no words, everything.
pub fn show(rules: &Rules, words: &[String]) -> Result<Shown, Diagnostics> {
    let rulebook = &rules.program().rulebook;
    let phrase = words.join(" ").to_lowercase();
    let mentions = |texts: Vec<&str>| {
        let text = texts.join(" ").to_lowercase();
        phrase.split_whitespace().all(|word| text.contains(word))
    };
    let is_named = |kind: &str, name: &str| {
        let wanted = phrase.strip_prefix(kind).and_then(|rest| rest.strip_prefix(' ')).unwrap_or(&phrase);
        kind == phrase || name == wanted || name.rsplit('.').next() == Some(wanted)
    };
    let mut definitions: Vec<_> = rulebook.definitions.values().map(|it| definition(rulebook, it)).collect();
    let mut groups: Vec<_> = rulebook.groups.iter().map(|it| group(rulebook, it)).collect();
    let missing = suggestion(
        &phrase,
        rulebook.definitions.keys().map(|key| &key.name).chain(groups.iter().map(|it| &it.name)),
    );
    if definitions.iter().any(|it| is_named(it.kind, &it.name))
        || groups.iter().any(|it| is_named(&it.kind, &it.name))
    {
        definitions.retain(|it| is_named(it.kind, &it.name));
        let amends = |change: &String| {
            definitions
                .iter()
                .any(|it| it.kind != phrase && *change == format!("amend {} {}", it.kind, it.name))
        };
        groups.retain(|it| is_named(&it.kind, &it.name) || it.changes.iter().any(amends));
    } else {
        let notes = |notes: &IndexMap<_, String>| notes.values().cloned().collect::<Vec<_>>().join(" ");
        definitions.retain(|it| mentions(vec![it.kind, &it.name, &it.title, &notes(&it.notes)]));
        groups.retain(|it| mentions(vec![&it.kind, &it.name, &it.title, &notes(&it.notes)]));
    }
    let sequence: Vec<_> = rulebook
        .sequence
        .iter()
        .filter(|_| ["", "sequence", "step"].contains(&phrase.as_str()))
        .map(|step| step.text.clone())
        .collect();
    if definitions.is_empty() && groups.is_empty() && sequence.is_empty() {
        let error = Diagnostic::error("no_match", format!("nothing in these rules mentions `{phrase}`"));
        return Err(error
            .help(missing.unwrap_or_else(|| {
                "try fewer words, or a kind such as `bonus`, `fact` or `ruling`".to_owned()
            }))
            .into());
    }
    Ok(Shown { format: FORMAT, rules: rules.identity(), definitions, groups, sequence })
}

pub fn definition(rulebook: &Rulebook, definition: &Definition) -> ShownDefinition {
    let mut clauses: Vec<ShownClause> =
        definition.clauses.iter().flat_map(|labelled| in_force(rulebook, labelled)).collect();
    for (origin, edit) in definition.edits() {
        let row = |text: &str| ShownClause {
            label: None,
            text: text.to_owned(),
            origin: rulebook.author(origin),
            place: edit.name.span.place(),
            replaces: None,
        };
        clauses.extend(rows(edit).into_iter().map(row));
    }
    ShownDefinition {
        kind: definition.kind().word(),
        name: definition.key().to_string(),
        title: definition.title(),
        heading: heading(definition, true),
        origin: rulebook.author(definition.origin),
        place: definition.span().place(),
        notes: NOTES.into_iter().filter_map(|kind| Some((kind, definition.note(kind)?.to_owned()))).collect(),
        clauses,
    }
}

/// Its first line. Without `words`, only what decides something.
pub fn heading(definition: &Definition, words: bool) -> String {
    let some = |before: &str, text: String, after: &str| {
        if text.is_empty() { text } else { format!("{before}{text}{after}") }
    };
    let marks =
        [Mark::AtTheTable, Mark::Reported, Mark::Quiet].into_iter().filter(|mark| definition.has(*mark));
    [
        format!("{} {}", definition.kind(), definition.key()),
        some("(", commas(&definition.declaration.parameters), ")"),
        some(" \"", definition.given_title().filter(|_| words).unwrap_or_default().to_owned(), "\""),
        some(" ", commas(definition.message().filter(|_| words)), ""),
        some(": ", commas(definition.storage()), ""),
        some(" ", commas(Some(definition.reach()).filter(|reach| *reach != Reach::Side)), ""),
        some(" for each ", commas(definition.actors()), ""),
        some(" by ", commas(definition.keys()), ""),
        some(" = ", commas(definition.options().into_iter().filter(|_| words)), ""),
        some(" (", commas(marks), ")"),
    ]
    .concat()
}

/// A clause's versions, from the last one that always takes the place of those before it.
fn in_force(rulebook: &Rulebook, labelled: &Labelled) -> Vec<ShownClause> {
    let first = labelled.first_in_force();
    let shown = |(index, version): (usize, &Version)| {
        let label =
            labelled.label.clone().filter(|_| !matches!(version.clause.verb, Verb::Let | Verb::Default));
        let text = match &label {
            Some(label) if version.clause.verb == Verb::Drop => {
                version.clause.to_string().replacen("drop", &format!("drop {label}"), 1)
            }
            Some(label) if index > first => format!("replace {label}: {}", version.clause),
            Some(label) => format!("{label}: {}", version.clause),
            None => version.clause.to_string(),
        };
        let old = labelled.versions[..index].last().filter(|_| index == first);
        let replaces = old.map(|old| format!("`{}` from {}", old.clause, rulebook.author(old.origin)));
        ShownClause {
            label: labelled.shown_label().map(str::to_owned),
            text,
            origin: rulebook.author(version.origin),
            place: version.clause.span.place(),
            replaces,
        }
    };
    labelled.versions.iter().enumerate().skip(first).map(shown).collect()
}

/// The rows of a table as they were typed, which keeps their alignment.
pub fn rows(edit: &Declaration) -> Vec<&str> {
    let spans = || {
        edit.cells
            .iter()
            .flat_map(|cell| cell.headings.iter().map(|heading| &heading.span).chain([&cell.span]))
    };
    let Some((first, last)) = spans().min_by_key(|span| span.start).zip(spans().max_by_key(|span| span.end))
    else {
        return Vec::new();
    };
    let (text, line) = (first.source.text(), first.source.line_at(first.start).1);
    let start = line + text[line..first.start].rfind('{').map_or(0, |brace| brace + 1);
    let lines: Vec<&str> = text[start..last.end].lines().collect();
    let margin = lines
        .iter()
        .filter(|line| !line.trim().is_empty())
        .map(|line| line.len() - line.trim_start_matches(' ').len())
        .min();
    lines.into_iter().filter_map(|line| line.get(margin?..)).collect()
}

pub fn group(rulebook: &Rulebook, group: &Group) -> ShownGroup {
    let syntax = &group.syntax;
    let change = |it: &Declaration| {
        let name =
            if it.kind == Kind::Sequence { String::new() } else { format!(" {}", crate::layer::Key::of(it)) };
        format!("{} {}{name}", it.edit, it.kind)
    };
    ShownGroup {
        kind: syntax.kind.clone(),
        name: syntax.name.text.clone(),
        title: group.title(),
        on: group.on,
        origin: rulebook.stack.layers[group.layer].name.text.clone(),
        place: syntax.name.span.place(),
        notes: notes(&syntax.notes),
        changes: syntax.declarations.iter().map(|it| change(it)).collect(),
        examples: syntax.examples.iter().map(|example| example.title.text.clone()).collect(),
    }
}

/// The first note of each kind, in the order that they are read in.
pub fn notes(notes: &[Annotation]) -> IndexMap<&'static str, String> {
    NOTES.into_iter().filter_map(|kind| Some((kind, Annotation::find(notes, kind)?.to_owned()))).collect()
}

fn write_head(
    page: &mut Page,
    heading: &str,
    origin: &str,
    place: &str,
    notes: &IndexMap<&'static str, String>,
) {
    page.gap();
    page.say(0, heading, BOLD);
    page.say(2, format!("from {origin}, {place}"), DIM);
    page.table(
        2,
        &notes.iter().map(|(kind, text)| vec![cell(kind, DIM), cell(text, PLAIN)]).collect::<Vec<_>>(),
    );
}

impl Printable for Shown {
    fn write(&self, page: &mut Page) {
        page.say(0, format!("Rules: {}", self.rules.described()), DIM);
        for definition in &self.definitions {
            write_head(page, &definition.heading, &definition.origin, &definition.place, &definition.notes);
            for (index, clause) in definition.clauses.iter().enumerate() {
                page.line(2, &[cell(&clause.text, ACCENT)]);
                let runs_on =
                    definition.clauses.get(index + 1).is_some_and(|next| next.place == clause.place);
                if clause.origin != definition.origin && !runs_on {
                    let replaces = clause
                        .replaces
                        .as_ref()
                        .map(|old| format!(", in place of {old}"))
                        .unwrap_or_default();
                    page.say(6, format!("from {}, {}{replaces}", clause.origin, clause.place), DIM);
                }
            }
        }
        for group in &self.groups {
            let state = if group.on { String::new() } else { format!(" (off: use `--with {}`)", group.name) };
            let heading = format!("{} {} \"{}\"{state}", group.kind, group.name, group.title);
            write_head(page, &heading, &group.origin, &group.place, &group.notes);
            group.changes.iter().for_each(|change| page.say(2, change, ACCENT));
            group.examples.iter().for_each(|title| page.say(2, format!("example \"{title}\""), ACCENT));
        }
        if !self.sequence.is_empty() {
            page.gap();
            page.say(0, "sequence", BOLD);
            page.say(2, commas(&self.sequence), ACCENT);
        }
    }
}
