//! The result of comparing rules: patches and their edits. These types are also the JSON of `diff`.

use indexmap::IndexMap;
use serde::Serialize;

use crate::layer::{Key, Origin, Rulebook};
use crate::show;

/// A group, or a ruleset's own text outside its groups, with every edit that it is responsible for.
#[derive(Serialize)]
pub struct Patch {
    /// `ruling`, `erratum`, `house rule`, `special rule` or `ruleset`.
    pub kind: String,
    pub name: String,
    pub title: String,
    /// `added` if only the new rules have it in force, `dropped` if only the old, and otherwise `replaced`.
    pub action: Action,
    /// The name of the ruleset that holds it.
    pub ruleset: String,
    pub place: String,
    pub notes: IndexMap<&'static str, String>,
    /// Empty for a ruling that only confirms its base.
    pub edits: Vec<RuleEdit>,
    /// Where it is in the new rules or, if it was dropped, in the old.
    #[serde(skip)]
    pub origin: Origin,
}

/// One difference in one definition, or in the sequence of steps.
#[derive(Serialize)]
pub struct RuleEdit {
    pub action: Action,
    /// The kind of the definition, or `sequence` or `printed`.
    pub kind: &'static str,
    /// The definition with its owner, as in `unit.rank_bonus`. Empty for the sequence.
    pub name: String,
    pub title: String,
    pub part: EditTarget,
    /// A clause's label, a cell's headings, an option or a step.
    pub label: Option<String>,
    /// The text in the old rules, if they have it.
    pub old: Option<String>,
    /// The text in the new rules, if they have it.
    pub new: Option<String>,
    /// The `because` words of the new clause.
    pub because: Option<String>,
    pub place: String,
    /// The key of the definition, or `None` for the sequence or a printed name.
    #[serde(skip)]
    pub key: Option<Key>,
}

#[derive(Clone, Copy, PartialEq, Serialize)]
#[serde(rename_all = "lowercase")]
pub enum Action {
    Added,
    Replaced,
    Dropped,
}

/// The part of a definition that an edit changes.
#[derive(Clone, Copy, PartialEq, Serialize)]
#[serde(rename_all = "lowercase")]
pub enum EditTarget {
    /// A whole definition. Its clauses follow as edits of their own.
    Definition,
    Heading,
    Clause,
    /// The order of the `gives` clauses.
    Order,
    /// A row of a table.
    Row,
    /// One cell of a table, or several that are adjacent.
    Cell,
    /// An option of a choice.
    Option,
    /// The position of a step in the sequence.
    Step,
}

impl Patch {
    pub(super) fn new(rulebook: &Rulebook, origin: Origin, action: Action, edits: Vec<RuleEdit>) -> Self {
        let layer = &rulebook.stack.layers[origin.layer];
        let (kind, name, title, notes) = match origin.group.map(|group| &rulebook.groups[group]) {
            Some(group) => (
                group.syntax.kind.as_str(),
                &group.syntax.name,
                group.title(),
                show::group_notes(rulebook, group),
            ),
            None => ("ruleset", &layer.name, layer.title(), show::notes(&layer.notes)),
        };
        Self {
            kind: kind.to_owned(),
            name: name.text.clone(),
            title,
            action,
            ruleset: layer.name.text.clone(),
            place: name.span.file_and_line(),
            notes,
            edits,
            origin,
        }
    }
}
