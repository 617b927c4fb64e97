//! What differs between the rules of two rulesets, filed under the groups and rulesets that are responsible.

use indexmap::IndexMap;
use serde::Serialize;

use super::ledger::{Ledger, twin};
use super::{definition, sequence};
use crate::diagnostic::words::title_from;
use crate::layer::{Key, Origin, Rulebook};
use crate::run::Rules;
use crate::show;

/// A group, or a ruleset's own text, with all that it changes.
#[derive(Serialize)]
pub struct Patch {
    /// `ruling`, `erratum`, `house rule`, `special rule` or `ruleset`.
    pub kind: String,
    pub name: String,
    pub title: String,
    /// `added` if only the new rules have it in force, `dropped` if only the old, and otherwise `replaced`.
    pub action: Action,
    pub ruleset: String,
    pub place: String,
    pub notes: IndexMap<&'static str, String>,
    /// Empty for a ruling that only confirms its base.
    pub edits: Vec<RuleEdit>,
}

#[derive(Serialize)]
pub struct RuleEdit {
    pub action: Action,
    /// The kind of the definition, or `sequence`.
    pub kind: &'static str,
    /// The definition with its owner, as in `unit.rank_bonus`. Empty for the sequence.
    pub name: String,
    pub title: String,
    pub part: EditTarget,
    /// A clause's label, a cell's headings, an option or a step.
    pub label: Option<String>,
    pub old: Option<String>,
    pub new: Option<String>,
    /// The words that a score sheet gives for the new clause.
    pub because: Option<String>,
    pub place: String,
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

#[derive(Clone, Copy, PartialEq, Serialize)]
#[serde(rename_all = "lowercase")]
pub enum EditTarget {
    /// A whole definition. Its clauses follow as edits of their own.
    Definition,
    Heading,
    Clause,
    /// The order of the `gives` clauses.
    Order,
    Row,
    Cell,
    Option,
    Step,
}

/// Titles, notes and the words of `because` and `say` decide nothing, so they are not compared.
pub fn changes(old: &Rules, new: &Rules) -> Vec<Patch> {
    let mut ledger = Ledger { old: old.program(), new: new.program(), edits: IndexMap::new() };
    let (old, new) = (&old.program().rulebook, &new.program().rulebook);
    for (id, it) in new.iter() {
        definition::compare(&mut ledger, new.counterpart(id, old).map(|id| &old.definitions[id]), Some(it));
    }
    for (_, it) in old.iter().filter(|(id, _)| old.counterpart(*id, new).is_none()) {
        definition::compare(&mut ledger, Some(it), None);
    }
    sequence::compare(&mut ledger);
    for (is_new, rulebook, other) in [(true, new, old), (false, old, new)] {
        for (index, group) in rulebook.groups.iter().enumerate().filter(|(_, group)| group.on) {
            let origin = Origin { layer: group.layer, group: Some(index) };
            if twin(rulebook, origin, other).is_none() {
                ledger.edits.entry((is_new, origin)).or_default();
            }
        }
    }
    ledger.edits.sort_by_cached_key(|(is_new, origin), _| (!is_new, *origin));
    let patch = |((is_new, origin), edits)| {
        let (rulebook, other) = if is_new { (new, old) } else { (old, new) };
        let action = match twin(rulebook, origin, other) {
            Some(_) => Action::Replaced,
            None if is_new => Action::Added,
            None => Action::Dropped,
        };
        Patch::new(rulebook, origin, action, edits)
    };
    ledger.edits.into_iter().map(patch).collect()
}

impl Patch {
    fn new(rulebook: &Rulebook, origin: Origin, action: Action, edits: Vec<RuleEdit>) -> Self {
        let layer = &rulebook.stack.layers[origin.layer];
        let (kind, name, title, notes) = match origin.group.map(|group| &rulebook.groups[group].syntax) {
            Some(group) => (group.kind.as_str(), &group.name, &group.title, &group.notes),
            None => ("ruleset", &layer.name, &layer.title, &layer.notes),
        };
        Self {
            kind: kind.to_owned(),
            name: name.text.clone(),
            title: title.clone().unwrap_or_else(|| title_from(&name.text)),
            action,
            ruleset: layer.name.text.clone(),
            place: name.span.place(),
            notes: show::notes(notes),
            edits,
        }
    }
}
