//! Decides where in the book each definition is explained.

use super::chart::Chart;
use super::entry::BookEntry;
use crate::check::Program;
use crate::layer::{DefId, Space};
use crate::syntax::ast::{Kind, Mark};

/// More terms than this would bury the order of the round.
const MOST_UNDER_A_STEP: usize = 8;

#[derive(Clone, Copy, PartialEq)]
pub enum Chapter {
    /// Steps, bonuses and the like have chapters.
    Chapter,
    /// It says who has won.
    Verdict,
    Charts,
    /// Beneath the step or bonus that it serves.
    Under(DefId),
    /// With the group that declares it.
    Group(usize),
    Glossary,
    /// It has nothing to say, or nothing reads it.
    Nowhere,
}

/// The values and tables that a definition reads, directly or not, the nearest first.
pub fn sources(program: &Program, id: DefId) -> Vec<DefId> {
    let mut found = indexmap::IndexSet::from([id]);
    let mut next = 0;
    while let Some(&reader) = found.get_index(next) {
        let reads = program.checked[reader].reads.iter().map(|(read, _)| *read);
        found.extend(
            reads.filter(|read| {
                matches!(program.rulebook.definitions[*read].kind(), Kind::Value | Kind::Table)
            }),
        );
        next += 1;
    }
    found.into_iter().skip(1).collect()
}

pub fn homes(program: &Program, entries: &[BookEntry], charts: &[Option<Chart>]) -> Vec<Chapter> {
    let (rulebook, core) = (&program.rulebook, program.core);
    let verdict = if program.is_scored() { vec![core.wins, core.loses, core.margin] } else { Vec::new() };
    let verdict = [verdict, vec![core.over, core.prevails]].concat();
    let steps = || program.before_score.iter().chain(&program.after_score).copied();
    let bonuses = || program.of_kind(&[Kind::Bonus, Kind::Tiebreak]);
    let reported = rulebook.ids().filter(|id| rulebook.definitions[*id].has(Mark::Reported));
    let roots = steps().chain(bonuses()).chain(program.of_kind(&[Kind::Next, Kind::Forbid])).chain(reported);
    let is_read = program.reach(roots.chain(verdict.clone()).chain([core.in_combat]), |_| None);
    let mut readers = vec![Vec::new(); entries.len()];
    for owner in bonuses().chain(steps()) {
        sources(program, owner).into_iter().for_each(|source| readers[source].push(owner));
    }
    let home = |(id, entry): (DefId, &BookEntry)| {
        let definition = &rulebook.definitions[id];
        let is_marked = entry.is_new || entry.is_amended();
        // A value that only passes on a fact of the same title would be explained by itself.
        let is_echo = matches!((&entry.lines[..], &program.checked[id].reads[..]), ([only], [(read, _)])
            if rulebook.definitions[*read].title() == definition.title() && only.sentence.words.0.len() <= 4);
        let is_silent = (entry.lines.is_empty() || is_echo) && definition.note("text").is_none();
        // A bonus keeps what was written for it, even if something else has come to read that too.
        let is_for = |bonus: &DefId| {
            rulebook.definitions[*bonus].origin.layer <= definition.origin.layer
                && program.checked[*bonus].reads.iter().any(|(read, _)| *read == id)
                && !definition.is_stored()
        };
        match (definition.key().space, definition.origin.group, &readers[id][..]) {
            _ if charts[id].is_some() => Chapter::Charts,
            _ if definition.kind() == Kind::Warn => Chapter::Nowhere,
            (Space::Step, ..) if !steps().any(|step| step == id) => Chapter::Nowhere,
            (Space::Step | Space::Bonus | Space::Next | Space::Check, ..) => Chapter::Chapter,
            _ if verdict.contains(&id) => Chapter::Verdict,
            (Space::Reading, ..) if is_silent || !(is_read[id] || is_marked) => Chapter::Nowhere,
            (_, Some(group), _) => Chapter::Group(group),
            (_, _, [only]) => Chapter::Under(*only),
            _ => bonuses().find(is_for).map_or(Chapter::Glossary, Chapter::Under),
        }
    };
    let mut homes: Vec<Chapter> = rulebook.ids().zip(entries).map(home).collect();
    for crowded in steps().map(Chapter::Under) {
        if homes.iter().filter(|home| **home == crowded).count() > MOST_UNDER_A_STEP {
            homes.iter_mut().filter(|home| **home == crowded).for_each(|home| *home = Chapter::Glossary);
        }
    }
    homes
}
