//! Ranks the definitions and groups by how well they answer some words.
//!
//! A score is the product of three things: how much of the query an entry has, how little else its closest name
//! says, and how likely an editor is to amend such an entry.

use super::clause::synonyms;
use super::describe::{NotesByKind, ShownDefinition, ShownGroup};
use super::terms::{Terms, likeness, stem};
use crate::check::Program;
use crate::layer::{DefId, Group};
use crate::syntax::ast::{Kind, Mark};

/// Further terms of a query are ignored.
const MAX_TERMS: usize = 12;
/// What a term counts for, by where it is found. In a name or a title it counts for 1.
const IN_KIND: f64 = 0.8;
const AS_INITIALS: f64 = 0.85;
const AS_WHOLE_LABEL: f64 = 0.78;
const IN_LABEL: f64 = 0.6;
const IN_NOTES: f64 = 0.3;
/// The weight of a term that is in no name, beside the 1 to 7 of those that are.
const UNNAMED_RARITY: f64 = 3.0;
/// The share of a query that an entry must have, if no entry has all of it.
const MIN_PARTIAL: f64 = 0.45;

/// A definition, or a group by its index in the rulebook.
#[derive(Clone, Copy, PartialEq, Eq, Hash)]
pub enum Target {
    Definition(DefId),
    Group(usize),
}

/// What can be searched of one definition or group.
pub struct Entry {
    pub target: Target,
    /// How likely an editor is to amend it, from 0 to 1.
    pub weight: f64,
    /// Its name, its title and its other names.
    names: Vec<Terms>,
    /// The words for what it is, such as "bonus" or "roll".
    kind: Terms,
    /// The labels of its clauses and words for what they do, or its options.
    labels: Terms,
    /// The stem of each whole label.
    whole_labels: Vec<String>,
    notes: Terms,
}

impl Entry {
    pub fn of_definition(program: &Program, id: DefId, shown: &ShownDefinition) -> Self {
        let definition = &program.rulebook.definitions[id];
        let is_roll = program.checked[id].signature.is_roll;
        let weight = match definition.kind() {
            Kind::Bonus | Kind::Tiebreak => 1.0,
            Kind::Value if definition.given_title().is_none() => 0.7,
            Kind::Value if is_roll => 0.98,
            Kind::Table => 0.95,
            Kind::Value => 0.9,
            Kind::Fact | Kind::Step => 0.82,
            Kind::Choice | Kind::Outcome => 0.75,
            _ => 0.5,
        };
        // The values of `core` that draw the picture change no result.
        let only_draws = definition.origin.layer == 0 && definition.name().starts_with("drawn_");
        let is_hidden = definition.has_mark(Mark::Quiet) || definition.is_shadowed || only_draws;
        let kind = match definition.kind() {
            _ if is_roll => "roll dice reroll",
            kind => kind.word(),
        };
        let labels = shown.clauses.iter().filter_map(|clause| clause.label.as_deref());
        let verbs = definition.clauses.iter().map(|history| synonyms(history.versions[0].clause.verb));
        let words: Vec<&str> = labels.clone().chain(verbs).chain(definition.options()).collect();
        Self {
            target: Target::Definition(id),
            weight: if is_hidden { 0.6 * weight } else { weight },
            names: names(definition.name(), &shown.title, &shown.also_called),
            kind: Terms::new(kind),
            labels: Terms::new(&words.join(" ")),
            whole_labels: labels.map(|label| stem(&label.replace('_', ""))).collect(),
            notes: notes(&shown.notes),
        }
    }

    pub fn of_group(index: usize, group: &Group, shown: &ShownGroup) -> Self {
        let weight = if group.is_basic() { 0.84 } else { 0.88 };
        Self {
            target: Target::Group(index),
            weight: if group.on { weight } else { 0.7 * weight },
            names: names(&shown.name, &shown.title, &shown.also_called),
            kind: Terms::new(&shown.kind),
            labels: Terms::new(""),
            whole_labels: Vec::new(),
            notes: notes(&shown.notes),
        }
    }

    /// How surely it has a term in a name, from 0 to 1.
    fn has_in_name(&self, term: &str) -> f64 {
        let in_name =
            |name: &Terms| if name.has_initials(term) { AS_INITIALS } else { name.likeness_to(term) };
        self.names.iter().map(in_name).fold(0.0, f64::max)
    }

    /// What a term counts for, in the best place that has it.
    fn has(&self, term: &str) -> f64 {
        let places = [(&self.kind, IN_KIND), (&self.labels, IN_LABEL), (&self.notes, IN_NOTES)];
        let elsewhere = places.into_iter().map(|(terms, worth)| worth * terms.likeness_to(term));
        elsewhere.fold(self.has_in_name(term), f64::max)
    }
}

fn names(name: &str, title: &str, others: &[String]) -> Vec<Terms> {
    [name, title].into_iter().chain(others.iter().map(String::as_str)).map(Terms::new).collect()
}

fn notes(notes: &NotesByKind) -> Terms {
    Terms::new(&notes.values().map(String::as_str).collect::<Vec<_>>().join(" "))
}

/// The words that were asked for.
pub struct Query {
    pub terms: Terms,
    /// The `reroll` clause that the words ask for, if they ask for one.
    pub reroll: Option<Reroll>,
}

/// Which results to roll again.
#[derive(Clone, Copy)]
pub enum Reroll {
    Failures,
    Successes,
    Ones,
}

impl Query {
    pub fn new(text: &str) -> Self {
        let mut terms = Terms::new(text);
        terms.stems.truncate(MAX_TERMS);
        if !terms.stems.iter().any(|term| likeness(term, &stem("reroll")) >= 0.8) {
            return Self { terms, reroll: None };
        }
        // These words say which dice to roll again, and not which roll is meant.
        let mut take = |words: &str| {
            let (words, before) = (Terms::new(words).stems, terms.stems.len());
            terms.stems.retain(|term| !words.contains(term));
            terms.stems.len() < before
        };
        take("failed failures");
        let reroll = if take("1 1s ones") {
            Reroll::Ones
        } else if take("successes successful passed") {
            Reroll::Successes
        } else {
            Reroll::Failures
        };
        Self { terms, reroll: Some(reroll) }
    }

    /// The share of a name's words that the query has.
    fn precision(&self, name: &Terms) -> f64 {
        let terms = &self.terms.stems;
        if terms.iter().any(|term| name.has_initials(term)) {
            return 1.0;
        }
        let asked_for = |stem: &String| terms.iter().map(|term| likeness(term, stem)).fold(0.0, f64::max);
        name.stems.iter().map(asked_for).sum::<f64>() / name.stems.len().max(1) as f64
    }
}

/// How well one entry answers a query.
pub struct Match {
    pub target: Target,
    pub score: f64,
    /// Whether the query is the whole of one of its names or labels, or very nearly.
    pub is_sure: bool,
    /// Whether it has every term, anywhere.
    has_all: bool,
    /// The share of the query that it has, with rare terms counting for more.
    coverage: f64,
}

/// Returns the entries that match, and those that `is_kept` insists on, best first. Equals stay in order.
pub fn rank(entries: &[Entry], query: &Query, is_kept: impl Fn(Target) -> bool) -> Vec<Match> {
    let rarity = |term: &String| {
        let holders = entries.iter().filter(|entry| entry.has_in_name(term) > 0.0).count();
        if holders == 0 { UNNAMED_RARITY } else { (2.0 + entries.len() as f64 / holders as f64).ln() }
    };
    let rarities: Vec<f64> = query.terms.stems.iter().map(rarity).collect();
    let mut matches: Vec<Match> = entries.iter().map(|entry| judge(entry, query, &rarities)).collect();
    // An entry that lacks a term is wanted only if it is better than all those that lack none.
    let best_complete = matches.iter().filter(|it| it.has_all).map(|it| it.score).fold(0.0, f64::max);
    matches.retain(|it| {
        it.has_all || is_kept(it.target) || (it.coverage >= MIN_PARTIAL && it.score > best_complete)
    });
    matches.sort_by(|first, second| second.score.total_cmp(&first.score));
    matches
}

fn judge(entry: &Entry, query: &Query, rarities: &[f64]) -> Match {
    let Terms { stems, joined, .. } = &query.terms;
    let found: Vec<f64> = stems.iter().map(|term| entry.has(term)).collect();
    let weighted: f64 = found.iter().zip(rarities).map(|(found, rarity)| found * rarity).sum();
    let joined_stem = stem(joined);
    let is_whole_name =
        !joined.is_empty() && entry.names.iter().any(|name| stem(&name.joined) == joined_stem);
    let (coverage, precision) = if is_whole_name {
        (1.0, 1.0)
    } else {
        let precision = entry.names.iter().map(|name| query.precision(name)).fold(0.0, f64::max);
        (weighted / rarities.iter().sum::<f64>().max(1.0), precision)
    };
    let is_label =
        entry.whole_labels.contains(&joined_stem) && coverage * (0.5 + 0.5 * precision) < AS_WHOLE_LABEL;
    // Of several entries with that label, the one whose name has some of the words too comes first.
    let (coverage, precision) =
        if is_label { (AS_WHOLE_LABEL + 0.05 * coverage, 1.0) } else { (coverage, precision) };
    // Of two entries that are otherwise alike, the one whose title is just what was typed comes first.
    let is_verbatim = entry.names.iter().any(|name| name.joined == *joined);
    let score = coverage * (0.5 + 0.5 * precision) * entry.weight * if is_verbatim { 1.03 } else { 1.0 };
    let has_all = is_whole_name || is_label || (!found.is_empty() && found.iter().all(|found| *found > 0.0));
    Match {
        target: entry.target,
        score,
        is_sure: coverage.min(precision) >= AS_WHOLE_LABEL,
        has_all,
        coverage,
    }
}
