//! Rates the keys, options and numbers that are worth trying, by how closely the changed clauses depend on them.
//!
//! Relevance runs from 0 to 1. It is 1 for what a changed clause names, and falls with each step away from it in the
//! graph of which definitions read which. All the weights here are heuristic: they affect only how soon the search
//! finds a witness.

use std::collections::BTreeMap;

use super::inputs::Inputs;
use crate::check::{Program, Type};
use crate::diagnostic::words::split_words;
use crate::diff::changes::{EditTarget, RuleEdit};
use crate::layer::{DefId, Namespace};
use crate::syntax::ast::{Kind, Mark, Thing};

/// The relevance of a definition that has itself changed.
const CHANGED: f64 = 0.9;
/// The share of a definition's relevance that passes to those that read it.
const READER_SHARE: f64 = 0.6;
/// Relevance that is no greater than this is not passed on.
const CUTOFF: f64 = 0.02;

pub struct Guide {
    /// The relevance of each input.
    pub relevance: Vec<f64>,
    /// The relevance of each name and number that occurs in a relevant clause.
    pub words: BTreeMap<String, f64>,
    /// The weight of each value of a candidate's `rounds`: `resolve`, and `odds` over one, two and three rounds.
    pub round_weights: [f64; 4],
    /// Whether no change can affect how a combat is played, so that at most a `forbid` or a `warn` can differ.
    pub only_checks_changed: bool,
}

impl Guide {
    pub fn new(programs: [&Program; 2], edits: &[&RuleEdit], inputs: &Inputs) -> Self {
        let mut guide = Self {
            relevance: vec![0.0; inputs.all.len()],
            words: BTreeMap::new(),
            round_weights: [0.0; 4],
            only_checks_changed: true,
        };
        for program in programs {
            let changed: Vec<DefId> =
                edits.iter().filter_map(|edit| edited_definition(program, edit)).collect();
            let relevances = definition_relevance(program, &changed, edits);
            for (definition, relevance) in program.rulebook.definitions.values().zip(relevances) {
                if let Some(input) = inputs.all.get_index_of(&definition.key()) {
                    guide.relevance[input] = guide.relevance[input].max(relevance);
                }
                if relevance > CUTOFF {
                    for version in definition.clauses.iter().flat_map(|clause| &clause.versions) {
                        guide.raise_words(&version.clause.to_string(), relevance / 2.0);
                    }
                }
            }
            guide.raise_round_weights(program, &changed, edits);
        }
        for text in edits.iter().flat_map(|edit| edit_texts(edit)) {
            guide.raise_words(text, 1.0);
        }
        guide
    }

    pub fn word_relevance(&self, word: &str) -> f64 {
        self.words.get(word).copied().unwrap_or(0.0)
    }

    /// Makes every word of `text` at least this relevant.
    fn raise_words(&mut self, text: &str, relevance: f64) {
        for word in split_words(text) {
            let known = self.words.entry(word.to_owned()).or_default();
            *known = known.max(relevance);
        }
    }

    /// Favours the cheapest way of running a combat that reaches the changed definitions.
    fn raise_round_weights(&mut self, program: &Program, changed: &[DefId], edits: &[&RuleEdit]) {
        let definitions = &program.rulebook.definitions;
        let is_reached_from = |is_root: &dyn Fn(DefId) -> bool| {
            let is_read = program.reachable_from(program.rulebook.ids().filter(|id| is_root(*id)), |_| None);
            changed.iter().any(|id| is_read[*id])
        };
        // Only `odds` plays the steps that are `at the table`, and only a second round reads a `next`.
        let affects_table = is_reached_from(&|id| definitions[id].has_mark(Mark::AtTheTable))
            || edits.iter().any(|edit| edit.part == EditTarget::Step);
        let affects_resolve = is_reached_from(&|id| match definitions[id].kind() {
            Kind::Step => !definitions[id].has_mark(Mark::AtTheTable),
            Kind::Bonus | Kind::Tiebreak | Kind::Outcome => true,
            // Layer 0 is `core`, whose names the interpreter reads itself.
            _ => definitions[id].origin.layer == 0 || definitions[id].has_mark(Mark::Reported),
        });
        let affects_next = is_reached_from(&|id| definitions[id].kind() == Kind::Next);
        self.only_checks_changed &= !affects_table && !affects_resolve && !affects_next;
        let weights = if affects_resolve {
            [1.0, if affects_table { 0.4 } else { 0.1 }, if affects_next { 0.1 } else { 0.02 }, 0.01]
        } else if affects_table {
            [0.0, 1.0, if affects_next { 0.2 } else { 0.05 }, 0.01]
        } else if affects_next {
            [0.0, 0.05, 1.0, 0.2]
        } else {
            [0.1, 0.01, 0.0, 0.0]
        };
        for (known, weight) in self.round_weights.iter_mut().zip(weights) {
            *known = known.max(weight);
        }
    }
}

/// The definition that an edit changes, or the step that it moves.
fn edited_definition(program: &Program, edit: &RuleEdit) -> Option<DefId> {
    match &edit.key {
        Some(key) => program.rulebook.id_of(key),
        None => program.rulebook.find(Namespace::Step, None, edit.label.as_ref()?),
    }
}

/// The old and new text of an edit, and the headings of an edited cell.
fn edit_texts(edit: &RuleEdit) -> impl Iterator<Item = &String> {
    let headings = if edit.part == EditTarget::Cell { edit.label.as_ref() } else { None };
    edit.old.iter().chain(&edit.new).chain(headings)
}

/// Returns the relevance of each definition.
fn definition_relevance(program: &Program, changed: &[DefId], edits: &[&RuleEdit]) -> Vec<f64> {
    let dependencies: Vec<Vec<DefId>> =
        program.rulebook.ids().map(|id| direct_dependencies(program, id)).collect();
    let reader_and_read = || {
        let readers = program.rulebook.ids().zip(&dependencies);
        readers.flat_map(|(reader, reads)| reads.iter().map(move |read| (reader, *read)))
    };
    let mut relevance = vec![0.0; dependencies.len()];
    for id in changed {
        relevance[*id] = CHANGED;
    }

    // First up to the readers, which decide whether a change has any effect.
    let upward =
        reader_and_read().map(|(reader, read)| Influence { from: read, to: reader, share: READER_SHARE });
    propagate(&mut relevance, &upward.collect::<Vec<_>>());

    // What an edit names is fully relevant, provided that the edited definition does read it.
    let owners = [None, Some(Thing::Combat), Some(Thing::Side), Some(Thing::Unit), Some(Thing::Fighter)];
    for edit in edits {
        let Some(edited) = edited_definition(program, edit) else { continue };
        for word in edit_texts(edit).flat_map(|text| split_words(text)) {
            let named =
                owners.iter().filter_map(|owner| program.rulebook.find(Namespace::Readable, *owner, word));
            for id in named.filter(|id| dependencies[edited].contains(id)) {
                relevance[id] = 1.0;
            }
        }
    }

    // Then down towards the facts. The more a definition reads, the smaller each dependency's share. The share
    // shrinks less between numbers, since a number depends on every number that goes into it, however deep.
    let is_number = |id: DefId| program.checked[id].signature.result == Type::NUMBER;
    let downward = reader_and_read().map(|(reader, read)| {
        let dilution = if is_number(reader) && is_number(read) { 0.02 } else { 0.1 };
        let share = 1.0 / (1.05 + dilution * (dependencies[reader].len() - 1) as f64);
        Influence { from: reader, to: read, share }
    });
    propagate(&mut relevance, &downward.collect::<Vec<_>>());
    relevance
}

fn direct_dependencies(program: &Program, id: DefId) -> Vec<DefId> {
    let mut reads: Vec<DefId> = program.checked[id].reads.iter().map(|(read, _)| *read).collect();
    reads.sort_unstable();
    reads.dedup();
    reads
}

/// An edge along which one definition passes a share of its relevance to another.
struct Influence {
    from: DefId,
    to: DefId,
    share: f64,
}

/// Raises relevance along the edges until it reaches a fixed point, which it must since every share is below 1.
fn propagate(relevance: &mut [f64], edges: &[Influence]) {
    let mut any_raised = true;
    while any_raised {
        any_raised = false;
        for &Influence { from, to, share } in edges {
            if relevance[from] > CUTOFF && relevance[from] * share > relevance[to] {
                relevance[to] = relevance[from] * share;
                any_raised = true;
            }
        }
    }
}
