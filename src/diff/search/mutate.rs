//! Makes a new candidate by random changes to one from the corpus.

use super::candidate::{Candidate, KeyPath};
use super::corpus::CorpusEntry;
use super::guide::Guide;
use super::inputs::{Domain, Inputs};
use super::random::Random;
use super::value::{Entity, Member};
use crate::syntax::ast::Thing;

/// No unit or fighter is added to a candidate that has this many members.
const MAX_MEMBERS: usize = 8;
/// An input that is more relevant than this is named by a changed clause, or nearly so.
const HIGH_RELEVANCE: f64 = 0.85;

/// Makes the candidate for one try.
pub struct Mutator<'a> {
    pub inputs: &'a Inputs,
    pub guide: &'a Guide,
    pub corpus: &'a [CorpusEntry],
    pub random: Random,
}

impl Mutator<'_> {
    /// Returns a combat from the corpus with up to 20 mutations.
    pub fn mutant(&mut self) -> Candidate {
        let parent =
            self.random.choose_weighted(self.corpus.iter().map(|entry| (&entry.candidate, entry.weight)));
        let mut candidate = match parent {
            Some(parent) if self.random.chance(90) => parent.clone(),
            _ => Candidate::blank(self.inputs),
        };
        candidate.rounds = self.random.choose_weighted((0..).zip(self.guide.round_weights)).unwrap_or(0);
        let enabled = self.choose_enabled_inputs(&candidate);
        if self.random.chance(30) {
            self.set_highly_relevant_keys(&mut candidate);
        }
        let max_mutations = self.random.choose(&[2, 5, 10, 20]).unwrap_or(1);
        // Most rules ask several things of one unit, so most mutations fall on one member.
        let mut focus = self.choose_member(&candidate);
        for _ in 0..=self.random.below(max_mutations) {
            let member = if self.random.chance(55) && candidate.members.contains(&focus) {
                focus
            } else {
                self.choose_member(&candidate)
            };
            match self.random.below(100) {
                0..4 => focus = self.add_unit(&mut candidate).unwrap_or(focus),
                4..8 => focus = self.add_fighter(&mut candidate, member).unwrap_or(focus),
                8..12 => self.copy_keys_from_corpus(&mut candidate, member),
                12..18 => self.engage_enemy(&mut candidate, member.troops()),
                18..24 => self.remove_key(&mut candidate),
                _ => self.set_key(&mut candidate, member, &enabled),
            }
        }
        self.complete(candidate)
    }

    /// Makes a candidate runnable: fills in the required keys, and removes any outcomes that `odds` would ignore.
    pub fn complete(&mut self, mut candidate: Candidate) -> Candidate {
        let inputs = self.inputs;
        for (index, input) in inputs.all.values().enumerate() {
            if input.is_required && input.is_settable {
                self.fill_in(&mut candidate, index);
            }
        }
        if !candidate.uses_resolve() {
            candidate.facts.retain(|path, _| !inputs.all[path.input].stored.is_outcome);
        }
        candidate
    }

    /// Gives one input a value wherever it lacks one: its typical value if it has one, and otherwise a random one.
    fn fill_in(&mut self, candidate: &mut Candidate, index: usize) {
        let input = &self.inputs.all[index];
        let stored = input.stored;
        // A listed fighter inherits most facts from its unit's troops.
        let is_inherited = stored.owner == Thing::Fighter && !stored.own && !stored.is_outcome;
        for owner in candidate.entities(if is_inherited { Thing::Unit } else { stored.owner }) {
            let others = match stored.per {
                Some(thing) => candidate.entities(thing).into_iter().map(Some).collect(),
                None => vec![None],
            };
            for towards in others {
                let path = KeyPath { owner, input: index, towards };
                let is_given_in_reverse = stored.mutual
                    && towards.is_some_and(|other| {
                        candidate.facts.contains_key(&KeyPath { owner: other, towards: Some(owner), ..path })
                    });
                if !candidate.facts.contains_key(&path)
                    && !is_given_in_reverse
                    && let Some(value) = input.typical().or_else(|| self.random_value(candidate, input, None))
                {
                    candidate.set(path, value);
                }
            }
        }
    }

    /// Chooses the inputs that this try may set, each with its weight.
    ///
    /// Many are left out on purpose (as in swarm testing), since a key that switches a rule off is as relevant as one
    /// that switches it on.
    fn choose_enabled_inputs(&mut self, candidate: &Candidate) -> Vec<(usize, f64)> {
        let only_numbers = self.random.chance(30);
        let mut enabled = Vec::new();
        for (index, input) in self.inputs.all.values().enumerate() {
            let is_chosen = match input.domain {
                Domain::Number { .. } => self.random.chance(75),
                _ => !only_numbers && self.random.chance(70),
            };
            if is_chosen && input.is_settable && (candidate.uses_resolve() || !input.stored.is_outcome) {
                enabled.push((index, self.input_weight(index)));
            }
        }
        enabled
    }

    /// The relative chance that an input is set. Even an irrelevant one has some.
    pub(super) fn input_weight(&self, input: usize) -> f64 {
        self.guide.relevance[input].powi(2) + if self.inputs.all[input].is_common { 0.04 } else { 0.002 }
    }

    /// Sets many of the keys that the changed clauses name, since a clause may need them all at once.
    fn set_highly_relevant_keys(&mut self, candidate: &mut Candidate) {
        let inputs = self.inputs;
        for (index, input) in inputs.all.values().enumerate() {
            if self.guide.relevance[index] > HIGH_RELEVANCE && input.is_settable && index != inputs.engages {
                for member in candidate.members.clone() {
                    if self.random.chance(60) {
                        self.set_key(candidate, member, &[(index, 1.0)]);
                    }
                }
            }
        }
    }

    fn choose_member(&mut self, candidate: &Candidate) -> Member {
        let members: Vec<Member> = candidate.members.iter().copied().collect();
        members[self.random.below(members.len())]
    }

    /// Adds a unit to either side, usually engaged. Returns its troops, or `None` if there is no room.
    fn add_unit(&mut self, candidate: &mut Candidate) -> Option<Member> {
        if candidate.members.len() >= MAX_MEMBERS {
            return None;
        }
        let unit = candidate.members.iter().map(|member| member.unit + 1).max()?;
        let troops = Member { side: self.random.below(2), unit, fighter: 0 };
        candidate.members.insert(troops);
        self.copy_keys_from_corpus(candidate, troops);
        if self.random.chance(80) {
            self.engage_enemy(candidate, troops);
        }
        Some(troops)
    }

    /// Adds a fighter to the unit of `comrade`. Returns it, or `None` if there is no room.
    fn add_fighter(&mut self, candidate: &mut Candidate, comrade: Member) -> Option<Member> {
        if candidate.members.len() >= MAX_MEMBERS {
            return None;
        }
        let last = candidate.members.iter().rfind(|member| member.troops() == comrade.troops())?;
        let fighter = Member { fighter: last.fighter + 1, ..*last };
        candidate.members.insert(fighter);
        self.copy_keys_from_corpus(candidate, fighter);
        Some(fighter)
    }

    /// Replaces the keys of a unit, or of a listed fighter, with those of one from the corpus. `per` facts are left
    /// as they are, and values that name an entity are not copied.
    fn copy_keys_from_corpus(&mut self, candidate: &mut Candidate, target: Member) {
        let donors = self.corpus.iter().flat_map(|CorpusEntry { candidate, weight }| {
            let same_kind =
                candidate.members.iter().filter(|member| member.is_troops() == target.is_troops());
            same_kind.map(move |member| ((candidate, *member), *weight))
        });
        let Some((source, donor)) = self.random.choose_weighted(donors) else { return };
        let belongs_to =
            |path: &KeyPath, member| path.owner == Entity::Member(member) && path.towards.is_none();
        candidate.facts.retain(|path, _| !belongs_to(path, target));
        for (path, value) in &source.facts {
            if belongs_to(path, donor) && value.is_portable() {
                candidate.set(KeyPath { owner: Entity::Member(target), ..*path }, value.clone());
            }
        }
    }

    /// Engages a unit with a random enemy, in a random arc.
    fn engage_enemy(&mut self, candidate: &mut Candidate, unit: Member) {
        let inputs = self.inputs;
        let enemies: Vec<Member> = candidate
            .members
            .iter()
            .copied()
            .filter(|other| other.side != unit.side && other.is_troops())
            .collect();
        if let Some(enemy) = self.random.choose(&enemies)
            && let Some(arc) = self.random_value(candidate, &inputs.all[inputs.engages], None)
        {
            candidate.engage(inputs, unit, enemy, arc);
        }
    }

    fn remove_key(&mut self, candidate: &mut Candidate) {
        let paths: Vec<KeyPath> = candidate.facts.keys().copied().collect();
        if let Some(path) = self.random.choose(&paths) {
            candidate.unset(path);
        }
    }

    /// Sets one of the `enabled` inputs to a random value: usually for `member`, and sometimes for every owner.
    fn set_key(&mut self, candidate: &mut Candidate, member: Member, enabled: &[(usize, f64)]) {
        let Some(index) = self.random.choose_weighted(enabled.iter().copied()) else { return };
        if index == self.inputs.engages {
            return self.engage_enemy(candidate, member.troops());
        }
        let input = &self.inputs.all[index];
        let owners = if self.random.chance(15) {
            candidate.entities(input.stored.owner)
        } else {
            vec![match input.stored.owner {
                Thing::Combat => Entity::Combat,
                Thing::Side => Entity::Side(member.side),
                Thing::Unit => Entity::Member(member.troops()),
                Thing::Fighter => Entity::Member(member),
            }]
        };
        for owner in owners {
            let mut path = KeyPath { owner, input: index, towards: None };
            if let Some(thing) = input.stored.per {
                let mut others = candidate.entities(thing);
                others.retain(|other| *other != owner);
                let Some(other) = self.random.choose(&others) else { return };
                path.towards = Some(other);
            }
            let Some(value) = self.random_value(candidate, input, Some(path)) else { return };
            candidate.set(path, value);
        }
    }
}
