//! Decides where in the book each passage, chart and group is told.

use std::collections::{BTreeMap, BTreeSet};
use std::sync::Arc;

use indexmap::IndexMap;

use crate::check::Program;
use crate::layer::{DefId, Origin};
use crate::passage::{Passages, Speaker, changes_rules};
use crate::syntax::ast::{Annotation, Declaration, Edit, Kind, Mark};

/// A change that has more covers than this is told only beside those that are on the reference sheet.
const MAX_COVERS: usize = 4;

/// A part of the book with a heading of its own.
#[derive(Clone, Copy, PartialEq, Eq, PartialOrd, Ord)]
pub enum Part {
    /// A step or a bonus.
    Rule(DefId),
    /// Who has won.
    Result,
    BetweenRounds,
    NotAllowed,
    SpecialRule(usize),
}

pub struct Outline {
    /// The passages and charts of each part, in reading order.
    pub entries: BTreeMap<Part, Vec<DefId>>,
    /// For each passage or special rule, the authors who edit it, with the definitions that each of them edits.
    pub editors: BTreeMap<Speaker, IndexMap<Origin, Vec<DefId>>>,
    /// For each group, the passage or special rule that it chiefly concerns.
    pub chief_concerns: BTreeMap<usize, Speaker>,
}

/// The special rule that declares a definition, if one does and it has words.
fn special_rule_of(passages: &Passages<'_>, id: DefId) -> Option<usize> {
    let group = passages.rulebook.definitions[id].origin.group?;
    (passages.rulebook.groups[group].is_special() && passages.words(Speaker::Group(group)).is_some())
        .then_some(group)
}

/// The bonuses, and then the tiebreaks.
pub fn bonuses(program: &Program) -> impl Iterator<Item = DefId> {
    program.of_kind(&[Kind::Bonus]).chain(program.of_kind(&[Kind::Tiebreak]))
}

/// The steps and bonuses, in the order of the round.
fn round_order(program: &Program) -> Vec<DefId> {
    program
        .before_score
        .iter()
        .copied()
        .chain(bonuses(program))
        .chain(program.after_score.iter().copied())
        .collect()
}

/// Returns the passage or special rule beside which an edit of a definition is told.
pub fn concern(passages: &Passages<'_>, id: DefId) -> Option<Speaker> {
    match special_rule_of(passages, id) {
        Some(group) if !passages.is_passage(id) => {
            passages.host(Speaker::Group(group)).or(Some(Speaker::Group(group)))
        }
        _ => passages.home(id).map(Speaker::Definition),
    }
}

impl Outline {
    /// `has_chart` says which definitions are drawn as charts.
    pub fn new(passages: &Passages<'_>, has_chart: impl Fn(DefId) -> bool) -> Self {
        let mut outline =
            Self { entries: BTreeMap::new(), editors: BTreeMap::new(), chief_concerns: BTreeMap::new() };
        outline.place_entries(passages, &has_chart);
        outline.place_edits(passages);
        outline.place_pack_edits(passages, &has_chart);
        outline
    }

    fn place_entries(&mut self, passages: &Passages<'_>, has_chart: impl Fn(DefId) -> bool) {
        let (program, definitions) = (passages.program, &passages.rulebook.definitions);
        let mut rules = round_order(program);
        rules.sort_by_key(|rule| passages.is_bookkeeping(*rule));
        let reach: Vec<Vec<bool>> =
            rules.iter().map(|rule| program.reachable_from([*rule], |_| None)).collect();
        let verdict = program.core.results();
        let part_of = |id: DefId| {
            let readers = rules.iter().zip(&reach).filter(|(_, reach)| reach[id]).map(|(rule, _)| *rule);
            // Authors declare a rule before the values that it needs. A value that comes before all its readers is
            // told where it is first needed.
            let earlier = readers.clone().filter(|rule| *rule < id && !passages.is_bookkeeping(*rule)).min();
            match (definitions[id].kind(), special_rule_of(passages, id)) {
                (Kind::Step | Kind::Bonus | Kind::Tiebreak, _) => Part::Rule(id),
                (_, Some(group)) if passages.host(Speaker::Group(group)).is_none() => {
                    Part::SpecialRule(group)
                }
                (Kind::Next, _) => Part::BetweenRounds,
                (Kind::Forbid, _) => Part::NotAllowed,
                _ if verdict.contains(&id) || id == program.core.in_combat => Part::Result,
                _ => earlier.or(readers.clone().next()).map_or(Part::Result, Part::Rule),
            }
        };
        // A passage follows its host, or else the earlier passage that it serves.
        let host = |id: DefId| {
            let of_group = || passages.host(Speaker::Group(special_rule_of(passages, id)?));
            passages
                .host(Speaker::Definition(id))
                .or_else(of_group)
                .filter(|it| *it != Speaker::Definition(id))
        };
        let leader = |id: DefId| match host(id) {
            _ if part_of(id) == Part::Rule(id) => None,
            None => {
                let is_leader = |cover: &DefId| {
                    *cover < id && part_of(*cover) == part_of(id) && part_of(*cover) != Part::Rule(*cover)
                };
                passages.served_by(id).into_iter().filter(is_leader).min().map(Speaker::Definition)
            }
            host => host,
        };
        let mut placed: Vec<(Part, Vec<DefId>, DefId)> = Vec::new();
        for id in passages.rulebook.ids().filter(|id| passages.is_passage(*id) || has_chart(*id)) {
            // The path runs from its outermost leader down to itself, so sorting puts each after its leader.
            let mut path = vec![id];
            let part = loop {
                match leader(path[0]) {
                    Some(Speaker::Definition(next)) if !path.contains(&next) => path.insert(0, next),
                    Some(Speaker::Group(group)) => break Part::SpecialRule(group),
                    _ => break part_of(path[0]),
                }
            };
            path.retain(|it| Part::Rule(*it) != part);
            placed.push((part, path, id));
        }
        placed.sort_unstable();
        for (part, _, id) in placed {
            self.entries.entry(part).or_default().push(id);
        }
    }

    fn place_edits(&mut self, passages: &Passages<'_>) {
        let mut chief: BTreeMap<usize, ((u8, usize), Speaker)> = BTreeMap::new();
        for (id, definition) in passages.rulebook.iter().filter(|(id, _)| passages.is_played[*id]) {
            let Some(concern) = concern(passages, id) else { continue };
            for (origin, edit) in definition
                .edits()
                .filter(|(_, edit)| changes_rules(edit) && !edit.marks.contains(&Mark::Quiet))
            {
                self.add_editor(concern, origin, id);
                if let Some(group) = origin.group {
                    let candidate = ((prominence(edit), edit.name.span.start), concern);
                    chief.entry(group).and_modify(|best| *best = candidate.min(*best)).or_insert(candidate);
                }
            }
        }
        self.chief_concerns = chief.into_iter().map(|(group, (_, concern))| (group, concern)).collect();
        for group in (0..passages.rulebook.groups.len()).filter(|group| passages.rulebook.groups[*group].on) {
            if let Some(host) = passages.host(Speaker::Group(group)) {
                self.editors
                    .entry(host)
                    .or_default()
                    .entry(passages.rulebook.group_origin(group))
                    .or_default();
                self.chief_concerns.insert(group, host);
            }
        }
    }

    /// A pack's amendment is also told beside everything that it may have made untrue: the passages that cover it,
    /// the words that quote it, and any chart that it adjusts.
    fn place_pack_edits(&mut self, passages: &Passages<'_>, has_chart: impl Fn(DefId) -> bool) {
        let rulebook = passages.rulebook;
        for (id, definition) in rulebook.iter().filter(|(id, _)| passages.is_played[*id]) {
            let is_by_pack = |(origin, edit): &&(Origin, Arc<Declaration>)| {
                rulebook.stack.layers[origin.layer].is_pack() && changes_rules(edit) && !has_chart(id)
            };
            for (origin, _) in definition.amendments.iter().filter(is_by_pack) {
                let mut covers = passages.close_covers(id);
                // Words that the pack gives it for the first time do not replace those that used to cover it.
                let mut worded =
                    definition.edits().filter(|(_, edit)| Annotation::find(&edit.notes, "text").is_some());
                if passages.is_passage(id) && worded.next().is_some_and(|(author, _)| author == *origin) {
                    covers.extend(passages.served_by(id).into_iter().collect::<BTreeSet<_>>());
                }
                if covers.len() > MAX_COVERS {
                    covers.retain(|cover| passages.is_common(*cover));
                }
                let charts = passages.program.checked[id]
                    .reads
                    .iter()
                    .map(|(read, _)| *read)
                    .filter(|it| has_chart(*it));
                let nearby = covers.into_iter().chain(charts).map(Speaker::Definition);
                for speaker in nearby.chain(passages.telling_of(id, *origin)) {
                    let place = match speaker {
                        Speaker::Group(group) if origin.group == Some(group) => continue,
                        Speaker::Group(group) if rulebook.groups[group].is_special() => {
                            passages.host(speaker)
                        }
                        Speaker::Group(group) => self.chief_concerns.get(&group).copied(),
                        Speaker::Definition(_) => None,
                    };
                    self.add_editor(place.unwrap_or(speaker), *origin, id);
                }
            }
        }
    }

    fn add_editor(&mut self, concern: Speaker, origin: Origin, id: DefId) {
        let ids = self.editors.entry(concern).or_default().entry(origin).or_default();
        if !ids.contains(&id) {
            ids.push(id);
        }
    }
}

/// Ranks a group's edits by how well they show what it is about, with 0 the best. Of equals, the first written is best.
fn prominence(edit: &Declaration) -> u8 {
    match (edit.edit, edit.kind) {
        (Edit::Declare, Kind::Step | Kind::Bonus | Kind::Tiebreak) => 0,
        (Edit::Amend, _) => 1,
        _ => 2,
    }
}
