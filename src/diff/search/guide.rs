//! Which keys, options and numbers are worth trying, going by what the changed clauses read.

use std::collections::BTreeMap;

use super::dials::Inputs;
use crate::check::{Program, Type};
use crate::diff::changes::{EditTarget, RuleEdit};
use crate::diff::words;
use crate::layer::{DefId, Space};
use crate::syntax::ast::{Kind, Mark, Thing};

/// How much of a definition's heat passes to those that read it.
const UPWARD: f64 = 0.6;
/// Heat below this is not passed on.
const COLD: f64 = 0.02;

/// Heat is 1 for what a changed clause names, and falls with each step away from it.
pub struct Guide {
    /// For each dial.
    pub heat: Vec<f64>,
    /// For each name or number that a warm clause holds.
    pub words: BTreeMap<String, f64>,
    /// How much a combat is worth trying by `resolve`, and by `odds` over one, two and three rounds.
    pub lengths: [f64; 4],
    /// Whether nothing changed but what a combat may be.
    pub is_about_checks: bool,
}

impl Guide {
    pub fn new(programs: [&Program; 2], edits: &[&RuleEdit], dials: &Inputs) -> Self {
        let heat = vec![0.0; dials.all.len()];
        let mut guide = Self { heat, words: BTreeMap::new(), lengths: [0.0; 4], is_about_checks: true };
        for program in programs {
            let changed: Vec<DefId> = edits.iter().filter_map(|edit| subject(program, edit)).collect();
            for (definition, heat) in
                program.rulebook.definitions.values().zip(spread(program, &changed, edits))
            {
                if let Some(dial) = dials.all.get_index_of(&definition.key()) {
                    guide.heat[dial] = guide.heat[dial].max(heat);
                }
                for version in definition.clauses.iter().flat_map(|it| &it.versions).filter(|_| heat > COLD) {
                    guide.warm(&version.clause.to_string(), heat / 2.0);
                }
            }
            guide.weigh_lengths(program, &changed, edits.iter().any(|edit| edit.part == EditTarget::Step));
        }
        edits.iter().flat_map(|edit| texts(edit)).for_each(|text| guide.warm(text, 1.0));
        guide
    }

    fn warm(&mut self, text: &str, heat: f64) {
        for word in words(text) {
            let known = self.words.entry(word.to_owned()).or_default();
            *known = known.max(heat);
        }
    }

    fn weigh_lengths(&mut self, program: &Program, changed: &[DefId], is_reordered: bool) {
        let definitions = &program.rulebook.definitions;
        let meets = |is_root: &dyn Fn(DefId) -> bool| {
            let read = program.reach(program.rulebook.ids().filter(|id| is_root(*id)), |_| None);
            changed.iter().any(|id| read[*id])
        };
        let at_the_table = meets(&|id| definitions[id].has(Mark::AtTheTable)) || is_reordered;
        let afterwards = meets(&|id| match definitions[id].kind() {
            Kind::Step => !definitions[id].has(Mark::AtTheTable),
            Kind::Bonus | Kind::Tiebreak | Kind::Outcome => true,
            _ => definitions[id].origin.layer == 0 || definitions[id].has(Mark::Reported),
        });
        let later = meets(&|id| definitions[id].kind() == Kind::Next);
        self.is_about_checks &= !at_the_table && !afterwards && !later;
        let lengths = match (afterwards, at_the_table, later) {
            (true, ..) => [1.0, if at_the_table { 0.4 } else { 0.1 }, if later { 0.1 } else { 0.02 }, 0.01],
            (_, true, _) => [0.0, 1.0, if later { 0.2 } else { 0.05 }, 0.01],
            (.., true) => [0.0, 0.05, 1.0, 0.2],
            _ => [0.1, 0.01, 0.0, 0.0],
        };
        self.lengths = std::array::from_fn(|at| self.lengths[at].max(lengths[at]));
    }
}

/// The definition that an edit is to, or the step that it moves.
fn subject(program: &Program, edit: &RuleEdit) -> Option<DefId> {
    match &edit.key {
        Some(key) => program.rulebook.id_of(key),
        None => program.rulebook.find(Space::Step, None, edit.label.as_ref()?),
    }
}

fn texts(edit: &RuleEdit) -> impl Iterator<Item = &String> {
    let label = edit.label.iter().filter(|_| edit.part == EditTarget::Cell);
    edit.old.iter().chain(&edit.new).chain(label)
}

/// The heat of each definition.
fn spread(program: &Program, changed: &[DefId], edits: &[&RuleEdit]) -> Vec<f64> {
    let reads = |id: DefId| {
        let mut reads: Vec<DefId> = program.checked[id].reads.iter().map(|(read, _)| *read).collect();
        reads.sort_unstable();
        reads.dedup();
        reads
    };
    let reads: Vec<Vec<DefId>> = program.rulebook.ids().map(reads).collect();
    let mut heat = vec![0.0; reads.len()];
    changed.iter().for_each(|id| heat[*id] = 0.9);
    // What reads a changed definition decides whether the change comes to anything.
    let edges = || {
        program
            .rulebook
            .ids()
            .zip(&reads)
            .flat_map(|(reader, own)| own.iter().map(move |read| (reader, *read)))
    };
    flow(&mut heat, &edges().map(|(reader, read)| (read, reader, UPWARD)).collect::<Vec<_>>());
    for edit in edits {
        let own = subject(program, edit).map_or(&[][..], |id| &reads[id]);
        for word in texts(edit).flat_map(|text| words(text)) {
            let owners =
                [None, Some(Thing::Combat), Some(Thing::Side), Some(Thing::Unit), Some(Thing::Fighter)];
            let named =
                owners.into_iter().filter_map(|owner| program.rulebook.find(Space::Reading, owner, word));
            named.filter(|id| own.contains(id)).for_each(|id| heat[id] = 1.0);
        }
    }
    // The more a definition reads, the less each of them says about it.
    // But a number rests on all the numbers that go into it, however deep they lie.
    let is_number = |id: DefId| program.checked[id].signature.result == Type::NUMBER;
    let share = |reader: DefId, read: DefId| {
        let dilution = if is_number(reader) && is_number(read) { 0.02 } else { 0.1 };
        1.0 / (1.05 + dilution * (reads[reader].len() - 1) as f64)
    };
    flow(&mut heat, &edges().map(|(reader, read)| (reader, read, share(reader, read))).collect::<Vec<_>>());
    heat
}

/// Passes a share of heat along each edge, from one definition to another, until nothing gets warmer.
fn flow(heat: &mut [f64], edges: &[(DefId, DefId, f64)]) {
    let mut warms = true;
    while std::mem::take(&mut warms) {
        for &(from, to, share) in edges {
            if heat[from] > COLD && heat[from] * share > heat[to] {
                (heat[to], warms) = (heat[from] * share, true);
            }
        }
    }
}
