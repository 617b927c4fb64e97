//! Finds who acts in a step, and in which wave.

use indexmap::IndexSet;

use crate::check::Body;
use crate::eval::{Evaluator, Frame, ListItem};
use crate::layer::DefId;
use crate::limits;
use crate::syntax::ast::Mark;
use crate::tape::op::Op;
use crate::tape::{Implications, NO, Term, YES};

/// A longer list is not searched for items to merge.
const MAX_MERGED_ITEMS: usize = 128;
/// The most waves that one row of keys is given by its values.
const MAX_WAVES_PER_ROW: usize = 16;

/// One way to bind the names of a `for each`.
pub struct Actor {
    /// Whether every item is in its list and passes its `where`.
    present: Term,
    /// The item for each name.
    pub bindings: Vec<ListItem>,
    /// The keys that order the step. Actors with higher keys act first.
    keys: Vec<Term>,
}

/// An actor's place in a wave.
#[derive(Clone)]
pub struct Turn<'a> {
    pub actor: &'a Actor,
    /// Whether the actor is present, and acts in this wave.
    pub gate: Term,
}

/// Everyone who may act in a step, a `forbid` or a `warn`.
pub struct Schedule {
    pub actors: Vec<Actor>,
    /// A fault wherever a list or a key could not be evaluated, and otherwise 0.
    pub check: Term,
    /// Whether the order of the lists matters.
    is_ordered: bool,
}

impl Actor {
    /// Calls `run` in a new frame, in which the names of the `for each` are bound to this actor.
    pub fn enter<'p, T>(
        &self,
        evaluator: &mut Evaluator<'p>,
        id: DefId,
        body: &'p Body,
        run: impl FnOnce(&mut Evaluator<'p>, Frame<'p>) -> T,
    ) -> T {
        evaluator.with_frame(id, body, &[NO], |evaluator, frame| {
            for (binder, item) in body.actors.iter().zip(&self.bindings) {
                evaluator.bind(frame, binder.local, item);
            }
            run(evaluator, frame)
        })
    }
}

impl Schedule {
    /// Nobody is present where `happens` does not hold.
    pub fn new<'p>(evaluator: &mut Evaluator<'p>, id: DefId, body: &'p Body, happens: Term) -> Self {
        let definition = &evaluator.program.rulebook.definitions[id];
        let is_ordered = definition.has_mark(Mark::Singly) || definition.has_mark(Mark::Once);
        let mut schedule = Self { actors: Vec::new(), check: NO, is_ordered };
        evaluator.with_frame(id, body, &[NO], |evaluator, frame| {
            schedule.add_actors(evaluator, frame, happens, &mut Vec::new());
        });
        if definition.has_mark(Mark::Singly) {
            // A last key that differs for everyone gives each a wave alone, in the order of the lists.
            for (index, actor) in (0..).zip(&mut schedule.actors) {
                actor.keys.push(Term::Known(-index));
            }
        }
        schedule
    }

    /// Makes `check` a fault wherever `term` is one.
    fn add_check(&mut self, evaluator: &mut Evaluator<'_>, term: Term) {
        let fault = evaluator.graph.then(term, NO);
        self.check = evaluator.graph.then(self.check, fault);
    }

    /// Adds an actor for each way to bind the names that follow those in `bindings`.
    fn add_actors<'p>(
        &mut self,
        evaluator: &mut Evaluator<'p>,
        frame: Frame<'p>,
        present: Term,
        bindings: &mut Vec<ListItem>,
    ) {
        if !evaluator.spend(8 + bindings.len()) {
            return;
        }
        let Some(binder) = frame.body.actors.get(bindings.len()) else {
            let keys = self.eval_keys(evaluator, frame, present);
            self.actors.push(Actor { present, bindings: bindings.clone(), keys });
            return;
        };
        let mut items = evaluator.eval_items(&binder.list, frame);
        if !self.is_ordered && evaluator.dice.is_none() {
            items = merge_exclusive(evaluator, &items).into();
        }
        for item in items.iter() {
            let passes = evaluator.bind_and_filter(binder, *item, frame);
            let present = evaluator.graph.and(present, passes);
            self.add_check(evaluator, present);
            if evaluator.graph.interval(present).high > 0 {
                bindings.push(*item);
                limits::ensure_stack(|| self.add_actors(evaluator, frame, present, bindings));
                bindings.pop();
            }
        }
    }

    fn eval_keys<'p>(&mut self, evaluator: &mut Evaluator<'p>, frame: Frame<'p>, present: Term) -> Vec<Term> {
        let mut keys: Vec<Term> = frame.body.keys.iter().map(|key| evaluator.eval_term(key, frame)).collect();
        for key in &mut keys {
            // A fault in the key of an absent actor does not matter.
            if evaluator.graph.may_fail(*key) {
                *key = evaluator.graph.select(present, *key, NO);
                self.add_check(evaluator, *key);
            }
        }
        keys
    }

    /// Returns the waves in order, each with everyone who may act in it.
    ///
    /// If an actor's keys depend on dice or inputs, it has a turn in several waves, and at most one of their gates holds.
    /// There are two ways to make such waves, and this takes whichever has fewer turns.
    pub fn waves(&self, evaluator: &mut Evaluator<'_>) -> Vec<Vec<Turn<'_>>> {
        let rows: IndexSet<&[Term]> = self.actors.iter().map(|actor| actor.keys.as_slice()).collect();
        if !evaluator.spend(rows.len() * rows.len()) {
            return Vec::new();
        }
        let row_of = |actor: &Actor| rows.get_index_of(actor.keys.as_slice()).unwrap_or(0);
        let turn_count =
            |places: &Places| self.actors.iter().map(|it| places.of_row[row_of(it)].len()).sum::<usize>();
        let mut places = Places::by_rank(evaluator, &rows);
        if turn_count(&places) > self.actors.len()
            && let Some(by_value) = Places::by_value(evaluator, &rows)
            && turn_count(&by_value) < turn_count(&places)
        {
            places = by_value;
        }
        let mut waves = vec![Vec::new(); places.wave_count];
        for actor in &self.actors {
            for &(wave, is_in_wave) in &places.of_row[row_of(actor)] {
                if evaluator.spend(1) {
                    let gate = evaluator.graph.and(actor.present, is_in_wave);
                    waves[wave].push(Turn { actor, gate });
                }
            }
        }
        waves
    }
}

/// Makes one item of those that are equal, and are never in the list together.
///
/// A list that dice decide has an item for each way that something can get into it. Each would otherwise be an actor,
/// with all its dice.
fn merge_exclusive(evaluator: &mut Evaluator<'_>, items: &[ListItem]) -> Vec<ListItem> {
    if items.len() > MAX_MERGED_ITEMS {
        return items.to_vec();
    }
    // Each item so far, with the implications of each that has been merged into it.
    let mut merged: Vec<(ListItem, Vec<Implications>)> = Vec::new();
    for item in items {
        let may_merge = matches!(item.present, Term::Node(_)) && !evaluator.graph.may_fail(item.present);
        let implied = may_merge.then(|| evaluator.graph.implications(item.present));
        let is_exclusive = |others: &[Implications]| {
            !others.is_empty()
                && implied.as_ref().is_some_and(|own| others.iter().all(|other| own.contradict(other)))
        };
        match merged.iter_mut().find(|(other, others)| other.has_value_of(item) && is_exclusive(others)) {
            Some((other, others)) => {
                other.present = evaluator.graph.or(other.present, item.present);
                others.extend(implied);
            }
            None => merged.push((*item, implied.into_iter().collect())),
        }
        evaluator.spend(usize::from(may_merge) * 4 * merged.len());
    }
    merged.into_iter().map(|(item, _)| item).collect()
}

/// The waves in which each distinct row of keys may act.
struct Places {
    wave_count: usize,
    /// For each row, its waves, each with the test that it acts in that one.
    of_row: Vec<Vec<(usize, Term)>>,
}

impl Places {
    /// A row's wave is its rank: the number of rows that outrank it. It may act in any that the rank's interval allows.
    fn by_rank(evaluator: &mut Evaluator<'_>, rows: &IndexSet<&[Term]>) -> Self {
        let places = |row: &&[Term]| {
            let rank = rows.iter().filter(|other| *other != row).fold(NO, |rank, other| {
                let is_earlier = evaluator.outranks(other, row);
                evaluator.graph.infallible(Op::Add, rank, is_earlier)
            });
            let interval = evaluator.graph.interval(rank);
            let waves = interval.low.max(0)..=interval.high.min(rows.len() as i64 - 1);
            waves
                .map(|wave| (wave as usize, evaluator.graph.compare(Op::Equal, rank, Term::Known(wave))))
                .collect()
        };
        Self { wave_count: rows.len(), of_row: rows.iter().map(places).collect() }
    }

    /// There is a wave for each value that any row can have. A row whose keys are known then acts in only one, however
    /// many others may overtake it. Returns `None` if a row can have too many values.
    fn by_value(evaluator: &mut Evaluator<'_>, rows: &IndexSet<&[Term]>) -> Option<Self> {
        let values_of_row: Vec<Vec<Vec<i64>>> =
            rows.iter().map(|row| possible_rows(evaluator, row)).collect::<Option<_>>()?;
        let mut waves: IndexSet<&Vec<i64>> = values_of_row.iter().flatten().collect();
        waves.sort_unstable_by(|a, b| b.cmp(a));
        let mut place = |row: &[Term], values: &Vec<i64>| {
            let is_equal = row.iter().zip(values).fold(YES, |so_far, (key, value)| {
                let is_equal = evaluator.graph.compare(Op::Equal, *key, Term::Known(*value));
                evaluator.graph.and(so_far, is_equal)
            });
            (waves.get_index_of(values).unwrap_or(0), is_equal)
        };
        let places =
            |(row, values): (&&[Term], &Vec<Vec<i64>>)| values.iter().map(|it| place(row, it)).collect();
        Some(Self { wave_count: waves.len(), of_row: rows.iter().zip(&values_of_row).map(places).collect() })
    }
}

/// Returns every combination of the values that some keys can have, unless there are too many.
fn possible_rows(evaluator: &mut Evaluator<'_>, keys: &[Term]) -> Option<Vec<Vec<i64>>> {
    let mut rows = vec![Vec::new()];
    for key in keys {
        let values = evaluator.graph.possible_values(*key)?;
        if rows.len() * values.len() > MAX_WAVES_PER_ROW || !evaluator.spend(8 * rows.len() * values.len()) {
            return None;
        }
        let extended = |row: &Vec<i64>| {
            values.iter().map(|value| [row.as_slice(), &[*value]].concat()).collect::<Vec<_>>()
        };
        rows = rows.iter().flat_map(extended).collect();
    }
    Some(rows)
}
