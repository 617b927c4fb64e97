//! Lays rulesets and their groups over one another, to one flat rulebook that remembers every origin.

mod amend;
mod census;
mod definition;
mod fingerprint;
mod groups;
mod id;
mod sequence;
mod shadow;

use std::sync::Arc;

use indexmap::IndexMap;
use rustc_hash::FxBuildHasher;

pub use amend::EXTENDS_NOTHING;
pub use census::check_size;
pub use definition::{Definition, Key, Labelled, Origin, Space, Version};
#[cfg(feature = "cli")]
pub use fingerprint::digest;
pub use groups::{Group, Switch};
pub use id::DefId;
pub use sequence::SCORE;

use crate::diagnostic::{Diagnostic, Diagnostics, Span};
use crate::load::Stack;
use crate::syntax::ast::{Clause, Declaration, Edit, Example, Item, Kind, Name, Thing};

/// The rules in force. A definition's place in `definitions` is its number in every later phase.
#[derive(Clone, Debug)]
pub struct Rulebook {
    pub stack: Arc<Stack>,
    pub groups: Vec<Group>,
    pub definitions: IndexMap<Key, Definition, FxBuildHasher>,
    pub sequence: Vec<Name>,
    /// Every example, whether or not its group is on.
    pub examples: Vec<(Origin, Arc<Example>)>,
    /// What was removed, and what the groups that are off would declare or amend.
    pub absent: Vec<(Origin, Arc<Declaration>)>,
    /// Whether any name means two things. See `shadow`.
    has_shadows: bool,
}

pub fn lay(stack: Arc<Stack>, switches: &[Switch], diagnostics: &mut Diagnostics) -> Rulebook {
    let groups = groups::settle(&stack, switches, diagnostics);
    let mut rulebook = Rulebook {
        stack: Arc::clone(&stack),
        groups,
        definitions: IndexMap::default(),
        sequence: Vec::new(),
        examples: Vec::new(),
        absent: Vec::new(),
        has_shadows: false,
    };
    let mut order = sequence::Order::default();
    let mut next_group = 0;
    let mut edits = Vec::new();
    for (layer, items) in stack.layers.iter().map(|layer| &layer.items).enumerate() {
        let mut own = Vec::new();
        let loose = Origin { layer, group: None };
        for item in items {
            match item {
                Item::Declaration(declaration) => own.push((loose, declaration)),
                Item::Example(example) => rulebook.examples.push((loose, Arc::clone(example))),
                Item::Group(group) => {
                    let origin = Origin { layer, group: Some(next_group) };
                    rulebook
                        .examples
                        .extend(group.examples.iter().map(|example| (origin, Arc::clone(example))));
                    if rulebook.groups[next_group].on {
                        own.extend(group.declarations.iter().map(|declaration| (origin, declaration)));
                    } else {
                        rulebook.absent.extend(
                            group.declarations.iter().map(|declaration| (origin, Arc::clone(declaration))),
                        );
                    }
                    next_group += 1;
                }
                _ => {}
            }
        }
        // An amendment may stand above its declaration, unless a `remove` makes their order matter.
        let removed: rustc_hash::FxHashSet<Key> =
            own.iter().filter(|(_, it)| it.edit == Edit::Remove).map(|(_, it)| Key::of(it)).collect();
        own.sort_by_cached_key(|(_, it)| it.edit != Edit::Declare || removed.contains(&Key::of(it)));
        edits.extend(own);
    }
    for (origin, declaration) in edits {
        if diagnostics.is_full() {
            break;
        }
        match declaration.kind {
            Kind::Sequence => order.apply(&rulebook, origin, declaration, diagnostics),
            _ => rulebook.apply(origin, declaration, diagnostics),
        }
    }
    rulebook.sequence = order.finish(&rulebook, diagnostics);
    rulebook.definitions.values().for_each(|definition| rulebook.check_headers(definition, diagnostics));
    rulebook
}

impl Rulebook {
    pub fn find(&self, space: Space, owner: Option<Thing>, name: &str) -> Option<DefId> {
        self.definitions.get_index_of(&definition::Lookup { space, owner, name }).map(DefId::new)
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

    pub fn overrides(&self, upper: Origin, lower: Origin) -> bool {
        self.stack.overrides(upper.layer, lower.layer)
    }

    /// Names an origin, as in "house rule fourth_rank in deep_blocks".
    pub fn author(&self, origin: Origin) -> String {
        let layer = &self.stack.layers[origin.layer].name.text;
        match origin.group.map(|group| &self.groups[group].syntax) {
            Some(group) => format!("{} {} in {layer}", group.kind, group.name.text),
            None => layer.clone(),
        }
    }

    /// The same rulebook, less the clauses and the amendments that `omit` picks. Numbers stay the same.
    pub fn without(&self, omit: impl Fn(&Definition, Origin, Option<&Arc<Clause>>) -> bool) -> Self {
        let mut rulebook = self.clone();
        for (definition, whole) in rulebook.definitions.values_mut().zip(self.definitions.values()) {
            definition.amendments.retain(|(origin, _)| !omit(whole, *origin, None));
            for labelled in &mut definition.clauses {
                labelled.versions.retain(|version| !omit(whole, version.origin, Some(&version.clause)));
            }
            definition.clauses.retain(|labelled| !labelled.versions.is_empty());
        }
        rulebook
    }

    /// Explains a missing name, if `is_it` picks something that was removed or whose group is off.
    pub fn why_absent(&self, name: &Name, is_it: impl Fn(&Declaration) -> bool) -> Option<Diagnostic> {
        let (origin, declaration) = self.absent.iter().rev().find(|(_, declaration)| is_it(declaration))?;
        let written = name.span.text();
        Some(match origin.group.map(|group| &self.groups[group]).filter(|group| !group.on) {
            Some(Group { syntax: group, .. }) => {
                let group_name = &group.name.text;
                Diagnostic::error(
                    "inactive",
                    format!("`{written}` belongs to the {} `{group_name}`, which is off", group.kind),
                )
                .at(&name.span, "used here")
                .at(&declaration.name.span, "declared here")
                .help(format!(
                    "switch it on with `use {group_name}` in a rule file, or `--with {group_name}`"
                ))
            }
            None => Diagnostic::error("removed", format!("`{written}` has been removed"))
                .at(&name.span, "still used here")
                .at(&declaration.name.span, "removed here")
                .help("remove or amend what uses it too, or amend it instead of removing it"),
        })
    }

    /// The error for two rulesets, neither extending the other, that disagree about `what`.
    pub fn conflict(&self, what: &str, first: (Origin, &Span), second: (Origin, &Span)) -> Diagnostic {
        let layer = |origin: Origin| &self.stack.layers[origin.layer].name.text;
        let group = [second.0, first.0].iter().find_map(|origin| origin.group);
        let withdraw = group.map(|group| format!("`withdraw {}`, or ", self.groups[group].syntax.name.text));
        Diagnostic::error("conflict", format!("`{}` and `{}` disagree about {what}", layer(first.0), layer(second.0)))
            .at(first.1, format!("from {}", self.author(first.0)))
            .at(second.1, format!("from {}", self.author(second.0)))
            .help(format!(
                "neither extends the other, so neither wins; settle it in a ruleset that extends both, with {}its own amendment",
                withdraw.unwrap_or_default()
            ))
    }
}
