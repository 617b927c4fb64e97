//! The rules in force, and the queries that later phases make of them.

use std::sync::{Arc, OnceLock};

use indexmap::IndexMap;
use rustc_hash::{FxBuildHasher, FxHashMap, FxHashSet};

use super::key::KeyRef;
use super::knock_on::Dependant;
use super::{DefId, Definition, Group, Key, LeftOut, Namespace, Origin, PrintedIndex};
use crate::diagnostic::{Diagnostic, Span};
use crate::load::Stack;
use crate::syntax::ast::{Clause, Declaration, Edit, Example, Name, Thing};

/// The name of the built-in step that decides the result of a round.
pub const SCORE: &str = "score";

/// The definitions of a stack of layers, with every amendment applied. Nothing has been type-checked yet.
#[derive(Clone, Debug)]
pub struct Rulebook {
    pub stack: Arc<Stack>,
    /// Every group of every layer, on or off.
    pub groups: Vec<Group>,
    /// A definition's index here is its [`DefId`].
    pub definitions: IndexMap<Key, Definition, FxBuildHasher>,
    /// The steps of a round, in order.
    pub sequence: Vec<Name>,
    /// Each step that runs `during` another, with that host. The sequence lists it just after the host.
    pub hosts: Vec<(String, String)>,
    /// Every example, whether or not its group is on.
    pub examples: Vec<(Origin, Arc<Example>)>,
    /// What each printed name means, whether or not its group is on.
    pub printed: PrintedIndex,
    /// Each `remove` that was applied, and every edit that is off or left out. They explain missing names.
    pub absent: Vec<(Origin, Arc<Declaration>)>,
    /// Whether any name has two definitions. See the `shadow` module.
    pub(super) has_shadows: bool,
    /// The key that each `also called` name stands for.
    pub(super) aliases: IndexMap<Key, Key, FxBuildHasher>,
    pub(super) left_out: LeftOut,
    /// The amendments that were skipped in whole or in part, because what they amend is off.
    pub(super) skipped: Vec<Dependant>,
    /// The groups that changed a rule.
    pub(super) busy_groups: FxHashSet<usize>,
    /// The facts, by the loose keys of their names. Computed on first use.
    pub(super) loose_facts: OnceLock<FxHashMap<String, Vec<DefId>>>,
    /// For each layer, which groups its author had on. Computed on first use.
    pub(super) groups_seen_from: Vec<OnceLock<Vec<bool>>>,
}

impl Rulebook {
    /// Returns a rulebook with no definitions yet.
    pub(super) fn new(stack: Arc<Stack>, groups: Vec<Group>, left_out: LeftOut) -> Self {
        Self {
            aliases: IndexMap::default(),
            left_out,
            skipped: Vec::new(),
            loose_facts: OnceLock::new(),
            busy_groups: FxHashSet::default(),
            groups_seen_from: vec![OnceLock::new(); stack.layers.len()],
            printed: PrintedIndex::new(&stack),
            stack,
            groups,
            definitions: IndexMap::default(),
            sequence: Vec::new(),
            hosts: Vec::new(),
            examples: Vec::new(),
            absent: Vec::new(),
            has_shadows: false,
        }
    }

    /// Looks a name up as the top layer sees it.
    pub fn find(&self, namespace: Namespace, owner: Option<Thing>, name: &str) -> Option<DefId> {
        let index = self.definitions.get_index_of(&KeyRef { namespace, owner, name, is_shadowed: false });
        index.map(DefId::new).or_else(|| self.find_by_alias(namespace, owner, name))
    }

    /// Whether any group has this folded name.
    pub fn has_group(&self, name: &str) -> bool {
        self.groups.iter().any(|group| group.is_called(name))
    }

    pub fn ids(&self) -> impl DoubleEndedIterator<Item = DefId> + Clone + use<> {
        (0..self.definitions.len()).map(DefId::new)
    }

    /// Every definition with its id, in order.
    pub fn iter(&self) -> impl Iterator<Item = (DefId, &Definition)> + Clone {
        self.ids().zip(self.definitions.values())
    }

    pub fn id_of(&self, key: &Key) -> Option<DefId> {
        self.definitions.get_index_of(key).map(DefId::new)
    }

    /// Whether `score` is one of the steps.
    pub fn has_score(&self) -> bool {
        self.sequence.iter().any(|step| step.text == SCORE)
    }

    /// The step during which this one runs, if any.
    pub fn host_of(&self, step: &str) -> Option<&str> {
        self.hosts.iter().find(|(guest, _)| guest == step).map(|(_, host)| host.as_str())
    }

    /// Whether `upper` may override `lower`, because its layer extends that one or is the same.
    pub fn overrides(&self, upper: Origin, lower: Origin) -> bool {
        self.stack.overrides(upper.layer, lower.layer)
    }

    pub(super) fn layer_name(&self, origin: Origin) -> &str {
        &self.stack.layers[origin.layer].name.text
    }

    /// The origin of a group's own edits.
    pub fn group_origin(&self, group: usize) -> Origin {
        Origin { layer: self.groups[group].layer, group: Some(group) }
    }

    /// Describes an origin, as in "house rule fourth_rank in deep_blocks".
    pub fn describe_origin(&self, origin: Origin) -> String {
        let layer = self.layer_name(origin);
        match origin.group.map(|group| &self.groups[group].syntax) {
            Some(group) => format!("{} {} in {layer}", group.kind, group.name.text),
            None => layer.to_owned(),
        }
    }

    /// Returns a copy without the clauses and amendments that `omit` selects. Every [`DefId`] stays valid.
    ///
    /// `omit` is called with `Some` for each version of a clause, and with `None` for each amendment.
    pub fn without(&self, omit: impl Fn(&Definition, Origin, Option<&Arc<Clause>>) -> bool) -> Self {
        let mut rulebook = self.clone();
        for (copy, original) in rulebook.definitions.values_mut().zip(self.definitions.values()) {
            copy.omit(|origin, clause| omit(original, origin, clause));
        }
        rulebook
    }

    /// Returns the last `remove` of a key that was applied.
    pub fn removal(&self, key: &Key) -> Option<&(Origin, Arc<Declaration>)> {
        self.absent.iter().rev().find(|(origin, edit)| {
            edit.edit == Edit::Remove
                && origin.group.is_none_or(|group| self.groups[group].on)
                && Key::of(edit) == *key
        })
    }

    /// Returns the error for a use of `name`, if `matches` accepts a removal or an edit in a group that is off.
    pub fn absence_error(&self, name: &Name, matches: impl Fn(&Declaration) -> bool) -> Option<Diagnostic> {
        let (origin, edit) = self.absent.iter().rev().find(|(_, edit)| matches(edit))?;
        let written = name.span.text();
        let error = match origin.group.map(|group| &self.groups[group]) {
            Some(Group { syntax: group, on: false, .. }) => {
                let group_name = &group.name.text;
                let message =
                    format!("`{written}` belongs to the {} `{group_name}`, which is off", group.kind);
                let help =
                    format!("switch it on with `use {group_name}` in a rule file, or `--with {group_name}`");
                Diagnostic::error("inactive", message)
                    .at(&name.span, "used here")
                    .at(&edit.name.span, "declared here")
                    .help(help)
            }
            None if self.left_out.has_edit(edit) => Diagnostic::error(
                "inactive",
                format!("`{written}` is left out, because it needs a rule that is off"),
            )
            .at(&name.span, "used here")
            .at(&edit.name.span, "declared here"),
            _ => Diagnostic::error("removed", format!("`{written}` has been removed"))
                .at(&name.span, "still used here")
                .at(&edit.name.span, "removed here")
                .help("remove or amend what uses it too, or amend it instead of removing it"),
        };
        Some(error)
    }

    /// Returns the error for two sibling layers that disagree about `subject`.
    pub fn conflict_error(
        &self,
        subject: &str,
        (first, first_span): (Origin, &Span),
        (second, second_span): (Origin, &Span),
    ) -> Diagnostic {
        let message = format!(
            "`{}` and `{}` disagree about {subject}",
            self.layer_name(first),
            self.layer_name(second)
        );
        let withdraw = match second.group.or(first.group) {
            Some(group) => format!("`withdraw {}`, or ", self.groups[group].syntax.name.text),
            None => String::new(),
        };
        let help = format!(
            "neither extends the other, so neither wins; settle it in a ruleset that extends both, with {withdraw}its own amendment"
        );
        Diagnostic::error("conflict", message)
            .at(first_span, format!("from {}", self.describe_origin(first)))
            .at(second_span, format!("from {}", self.describe_origin(second)))
            .help(help)
    }
}
