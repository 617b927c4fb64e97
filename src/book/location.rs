//! Decides where in the book each definition is explained.

use indexmap::IndexSet;

use super::chart::Chart;
use super::entry::BookEntry;
use crate::check::Program;
use crate::layer::{DefId, Namespace};
use crate::syntax::ast::{Kind, Mark};

/// More terms than this under one step would bury the order of the round, so they go to the glossary instead.
const MAX_TERMS_UNDER_A_STEP: usize = 8;
/// A sentence with no more runs of text than this does little but name one term.
const MAX_RUNS_IN_AN_ALIAS: usize = 4;

/// Where a definition is explained.
#[derive(Clone, Copy, PartialEq)]
pub enum Location {
    /// In the chapter on the round or the score, in its own right. This is for a step, a bonus, a `next` or a `forbid`.
    Standalone,
    /// Among the values that say who has won.
    Verdict,
    Charts,
    /// Beneath the step or bonus that it serves.
    Under(DefId),
    /// With the group that declares it.
    Group(usize),
    Glossary,
    /// Left out, because there is nothing to say about it or nothing reads it.
    Omitted,
}

/// Returns the values and tables that a definition reads, directly or through each other, the nearest first.
pub fn supporting_terms(program: &Program, id: DefId) -> Vec<DefId> {
    let is_term = |id: &DefId| matches!(program.rulebook.definitions[*id].kind(), Kind::Value | Kind::Table);
    // A breadth-first search, in which the set is also the queue.
    let mut found = IndexSet::from([id]);
    let mut next = 0;
    while let Some(&reader) = found.get_index(next) {
        found.extend(program.checked[reader].reads.iter().map(|(read, _)| *read).filter(is_term));
        next += 1;
    }
    found.into_iter().skip(1).collect()
}

/// Returns the location of every definition. `entries` and `charts` are indexed by definition too.
pub fn locate_all(program: &Program, entries: &[BookEntry], charts: &[Option<Chart>]) -> Vec<Location> {
    let locator = Locator::new(program);
    let locate =
        |id: DefId| if charts[id].is_some() { Location::Charts } else { locator.locate(id, &entries[id]) };
    let mut locations: Vec<Location> = program.rulebook.ids().map(locate).collect();
    for step in &locator.steps {
        let terms: Vec<_> =
            locations.iter_mut().filter(|location| **location == Location::Under(*step)).collect();
        if terms.len() > MAX_TERMS_UNDER_A_STEP {
            for location in terms {
                *location = Location::Glossary;
            }
        }
    }
    locations
}

/// What decides the locations: which definitions the game uses, and for what.
struct Locator<'a> {
    program: &'a Program,
    /// The steps that are in the sequence.
    steps: Vec<DefId>,
    bonuses: Vec<DefId>,
    /// The values that say who has won.
    verdict: Vec<DefId>,
    /// For each definition, whether playing a combat can read it.
    is_read: Vec<bool>,
    /// For each definition, the bonuses and steps that have it among their supporting terms.
    users: Vec<Vec<DefId>>,
}

impl<'a> Locator<'a> {
    fn new(program: &'a Program) -> Self {
        let (rulebook, core) = (&program.rulebook, program.core);
        let steps: Vec<DefId> = program.before_score.iter().chain(&program.after_score).copied().collect();
        let bonuses: Vec<DefId> = program.of_kind(&[Kind::Bonus, Kind::Tiebreak]).collect();
        let mut verdict = vec![core.over, core.prevails];
        if program.is_scored() {
            verdict.extend([core.wins, core.loses, core.margin]);
        }

        let mut roots = [&steps[..], &bonuses, &verdict, &[core.in_combat]].concat();
        roots.extend(program.of_kind(&[Kind::Next, Kind::Forbid]));
        roots.extend(rulebook.ids().filter(|id| rulebook.definitions[*id].has_mark(Mark::Reported)));
        let is_read = program.reachable_from(roots, |_| None);

        let mut users = vec![Vec::new(); rulebook.definitions.len()];
        for &user in bonuses.iter().chain(&steps) {
            for term in supporting_terms(program, user) {
                users[term].push(user);
            }
        }
        Self { program, steps, bonuses, verdict, is_read, users }
    }

    /// Locates a definition that has no chart.
    fn locate(&self, id: DefId, entry: &BookEntry) -> Location {
        let definition = &self.program.rulebook.definitions[id];
        match definition.key().namespace {
            _ if definition.kind() == Kind::Warn => Location::Omitted,
            Namespace::Step if !self.steps.contains(&id) => Location::Omitted,
            Namespace::Step | Namespace::Bonus | Namespace::Next | Namespace::Check => Location::Standalone,
            _ if self.verdict.contains(&id) => Location::Verdict,
            Namespace::Readable if !self.is_worth_explaining(id, entry) => Location::Omitted,
            _ => self.locate_term(id),
        }
    }

    fn locate_term(&self, id: DefId) -> Location {
        let rulebook = &self.program.rulebook;
        if let Some(group) =
            rulebook.definitions[id].origin.group.filter(|group| !rulebook.groups[*group].is_basic())
        {
            Location::Group(group)
        } else if let [only_user] = self.users[id][..] {
            Location::Under(only_user)
        } else {
            self.bonus_served_by(id).map_or(Location::Glossary, Location::Under)
        }
    }

    /// Finds the bonus that a value was written for, which keeps it even if something else has come to read it too.
    fn bonus_served_by(&self, id: DefId) -> Option<DefId> {
        let definitions = &self.program.rulebook.definitions;
        if definitions[id].is_stored() {
            return None;
        }
        self.bonuses.iter().copied().find(|bonus| {
            definitions[*bonus].origin.layer <= definitions[id].origin.layer
                && self.program.checked[*bonus].reads.iter().any(|(read, _)| *read == id)
        })
    }

    /// Whether there is something to say about a fact or value, and the game reads it or the pack changes it.
    fn is_worth_explaining(&self, id: DefId, entry: &BookEntry) -> bool {
        let has_summary = self.program.rulebook.definitions[id].note("text").is_some();
        let has_sentences = !entry.lines.is_empty() && !self.is_alias(id, entry);
        (has_summary || has_sentences) && (self.is_read[id] || entry.is_new || entry.is_amended())
    }

    /// Whether a value only passes on a fact with the same title, so that it would be explained in terms of itself.
    fn is_alias(&self, id: DefId, entry: &BookEntry) -> bool {
        let definitions = &self.program.rulebook.definitions;
        let ([line], [(read, _)]) = (&entry.lines[..], &self.program.checked[id].reads[..]) else {
            return false;
        };
        definitions[*read].title() == definitions[id].title()
            && line.sentence.words.runs().len() <= MAX_RUNS_IN_AN_ALIAS
    }
}
