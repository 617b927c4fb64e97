//! Plans: rounds compiled to circuits, each of which serves many states. `docs/tape.md` has an example.
//!
//! A long fight meets thousands of states, and evaluating the rules costs far more than running a circuit. So a plan
//! divides the columns of a state in two:
//!
//! - A *fixed* column is compiled in as a constant. These are the columns that say who is present and who fights
//!   whom, which the evaluator must know, and any that is [`UNSET`]. States that differ in a fixed column have
//!   different plans.
//! - An *open* column, such as a unit's number of models, is an input of the circuit. The plan is compiled for a
//!   range of its values, and folds away whatever that range decides. A range of one value is a constant too.
//!
//! Before each round, [`Planner::cover`] groups the states by their fixed columns. If a group has no plan, or one
//! whose ranges are too narrow, it compiles one.
//!
//! # Assumptions
//!
//! - **A round depends only on its state.** Outcomes start each round at their defaults, and only a fact's `next`
//!   carries anything over. One plan can therefore serve any round.
//! - **A plan is run only within its ranges.** Outside them it gives wrong answers and no error, so every state
//!   must go through `cover`.
//! - **The first state that is covered is that of the first round.** Only the first plan observes who wins the
//!   round. All the columns of that state are fixed, so its plan is never compiled again.
//! - **All plans share their tables of faults, ties and blocks.** A code or an index then means the same in each.

use std::ops::Index;

use indexmap::{IndexMap, IndexSet};
use rustc_hash::FxBuildHasher;

use super::carry::Carry;
use super::context::EVALUATOR_STEP_COST;
use super::observe::{Observation, RoundOptions, observe};
use super::probe::Probe;
use super::query::OddsQuery;
use super::range::ColumnRange;
use super::result::OddsResult;
use super::state::{RoundState, StateRef, UNSET};
use crate::budget::Budget;
use crate::diagnostic::Diagnostic;
use crate::eval::{Faults, Tie};
use crate::tape::lanes::LaneProgram;
use crate::tape::{Blocks, Circuit, Graph, Term, YES};

/// A plan's circuit, in the form that its planner's strategy runs.
pub enum PlanCode {
    Exact(Circuit),
    Sampled(LaneProgram),
}

/// One round, compiled for all the states within some ranges.
pub struct Plan {
    pub code: PlanCode,
    /// The meaning of each of the circuit's probes.
    pub probes: Vec<Probe>,
    /// For each column, the values that the circuit is valid for.
    ranges: Vec<ColumnRange>,
    /// For each of the circuit's inputs, the column that supplies it. A column that the round never reads has none.
    input_columns: Vec<usize>,
    /// [`Observation::handover`]. The circuit's joint results are those of its terms that are not known, in order.
    handover: Vec<Term>,
    /// The evaluator's work in compiling it.
    work: u64,
}

impl Plan {
    /// Picks the circuit's inputs from the columns of a state, or of many.
    pub fn inputs<T: Copy>(&self, columns: &[T]) -> impl Iterator<Item = T> {
        self.input_columns.iter().map(|column| columns[*column])
    }

    /// Returns the whole of [`Observation::handover`], from the circuit's joint results and the known terms.
    pub fn handover<T>(
        &self,
        mut joint: impl Iterator<Item = T>,
        known: impl Fn(i64) -> T,
    ) -> impl Iterator<Item = T> {
        self.handover.iter().map(move |term| match term {
            Term::Known(value) => known(*value),
            Term::Node(_) => joint.next().unwrap_or_else(|| known(0)),
        })
    }

    /// Decodes a row of joint results into the next round's state, not yet normalised, and for each measure whether it
    /// is a flag that held. Returns `None` if there is no next round.
    pub fn successor(
        &self,
        joint: impl Iterator<Item = i64>,
    ) -> Option<(RoundState, impl Iterator<Item = i64>)> {
        let mut values = self.handover(joint, |value| value);
        (values.next()? == 1).then(|| (values.by_ref().take(self.ranges.len()).collect(), values))
    }

    /// Whether [`successor`](Self::successor) would return something. This is much cheaper.
    #[inline]
    pub fn has_successor(&self, joint: &[i64]) -> bool {
        match self.handover.first() {
            Some(Term::Node(_)) => joint[0] == 1,
            known => known == Some(&YES),
        }
    }
}

/// Identifies a group of states, and so its plan. It stays the same when the plan is compiled again.
#[derive(Clone, Copy, PartialEq, Eq, Hash)]
pub struct PlanId(usize);

impl PlanId {
    pub fn index(self) -> usize {
        self.0
    }
}

/// What the states that share a plan have in common.
#[derive(PartialEq, Eq, Hash)]
struct PlanKey {
    /// The value of each fixed column, and 0 for each open one.
    fixed: Vec<i64>,
    is_last_round: bool,
}

/// The plans for some states.
pub struct PlanCover {
    /// For each state, its plan.
    pub plans: Vec<PlanId>,
    /// The plans that have just been compiled. Anything that was cached for their former circuits is stale.
    pub compiled: Vec<PlanId>,
}

pub enum PlanError {
    /// The budget for all the plans is exhausted.
    Exhausted,
    /// One plan takes more work than a round may.
    Overrun(Diagnostic),
}

/// How many states each plan is compiled to serve.
#[derive(Clone, Copy, PartialEq)]
pub enum PlanStrategy {
    /// For exact odds. Ranges are kept tight, because the more that folds away, the more states merge.
    Exact,
    /// For sampling. A plan takes in every value that its columns are likely to have, so that it is seldom compiled
    /// a second time.
    Sampling,
    /// For sampling rules that take too much work while any column is open. Each state has a plan of its own.
    SamplingEachState,
}

/// Compiles and keeps the plans of one query.
pub struct Planner<'a, 'p> {
    query: OddsQuery<'p>,
    carry: &'a Carry<'p>,
    pub strategy: PlanStrategy,
    /// Whether the states to be covered are those of the last round, whose plans need no handover.
    pub is_last_round: bool,
    plans: IndexMap<PlanKey, Plan, FxBuildHasher>,
    /// For each column, the values other than `UNSET` that it has had in any state.
    seen: Vec<Option<ColumnRange>>,
    /// For each column, the values that any plan can hand on, by its intervals.
    reachable: Vec<Option<ColumnRange>>,
    faults: Faults<'p>,
    ties: IndexSet<Tie>,
    blocks: Blocks,
}

impl Index<PlanId> for Planner<'_, '_> {
    type Output = Plan;

    fn index(&self, id: PlanId) -> &Plan {
        &self.plans[id.index()]
    }
}

impl<'a, 'p> Planner<'a, 'p> {
    pub fn new(query: OddsQuery<'p>, carry: &'a Carry<'p>) -> Self {
        Self {
            query,
            carry,
            strategy: PlanStrategy::Exact,
            is_last_round: query.rounds == 1,
            plans: IndexMap::default(),
            seen: vec![None; carry.width()],
            reachable: vec![None; carry.width()],
            faults: Faults::default(),
            ties: IndexSet::new(),
            blocks: Blocks::default(),
        }
    }

    /// Gives up exact odds. The plans that were made for them serve for sampling too.
    pub fn start_sampling(&mut self) {
        self.strategy = PlanStrategy::Sampling;
        self.is_last_round = self.query.rounds == 1;
        for plan in self.plans.values_mut() {
            if let PlanCode::Exact(circuit) = &plan.code {
                plan.code = PlanCode::Sampled(LaneProgram::new(circuit));
            }
        }
    }

    pub fn plan_count(&self) -> usize {
        self.plans.len()
    }

    pub fn faults(&self) -> &Faults<'p> {
        &self.faults
    }

    /// Gives a result the tables of faults and ties that its codes and indices refer to.
    pub fn finish(self, result: OddsResult<'p>) -> OddsResult<'p> {
        OddsResult { faults: self.faults, ties: self.ties, ..result }
    }

    /// Finds or compiles a plan for each state, and pays for what it compiles.
    pub fn cover<'s>(
        &mut self,
        states: impl Iterator<Item = StateRef<'s>>,
        budget: &mut Budget,
    ) -> Result<PlanCover, PlanError> {
        // The ranges that each group of states needs.
        let mut groups: IndexMap<PlanKey, Vec<ColumnRange>, FxBuildHasher> = IndexMap::default();
        let mut group_of_state = Vec::new();
        for state in states {
            let key = PlanKey { fixed: self.fixed_values(state.columns), is_last_round: self.is_last_round };
            let entry = groups.entry(key);
            group_of_state.push(entry.index());
            let points = state.columns.iter().copied().map(ColumnRange::only);
            let ranges = entry.or_insert_with(|| points.clone().collect());
            for (range, point) in ranges.iter_mut().zip(points) {
                *range = range.join(point);
            }
        }
        for ranges in groups.values() {
            for (seen, range) in self.seen.iter_mut().zip(ranges).filter(|(_, range)| range.low != UNSET) {
                *seen = Some(seen.map_or(*range, |seen| seen.join(*range)));
            }
        }

        let mut plan_of_group = Vec::new();
        let mut compiled = Vec::new();
        for (key, mut ranges) in groups {
            let old = self.plans.get_full(&key).map(|(index, _, old)| (index, &old.ranges[..]));
            if let Some((index, old)) = old
                && old.iter().zip(&ranges).all(|(old, needed)| old.contains(*needed))
            {
                plan_of_group.push(PlanId(index));
                continue;
            }
            self.widen(&mut ranges, old.map(|(_, old)| old));
            let plan = self.compile(ranges).map_err(PlanError::Overrun)?;
            let work = EVALUATOR_STEP_COST * plan.work;
            let (index, _) = self.plans.insert_full(key, plan);
            budget.spend(work).map_err(|_| PlanError::Exhausted)?;
            plan_of_group.push(PlanId(index));
            compiled.push(PlanId(index));
        }
        Ok(PlanCover {
            plans: group_of_state.into_iter().map(|group| plan_of_group[group]).collect(),
            compiled,
        })
    }

    pub fn is_fixed(&self, column: usize, value: i64) -> bool {
        value == UNSET || self.carry.is_structural(column) || self.strategy == PlanStrategy::SamplingEachState
    }

    /// Returns a state with 0 in each open column.
    pub fn fixed_values(&self, columns: &[i64]) -> Vec<i64> {
        let if_fixed = |(column, &value): (usize, &i64)| if self.is_fixed(column, value) { value } else { 0 };
        columns.iter().enumerate().map(if_fixed).collect()
    }

    /// Turns the ranges that a group now needs into those of its next plan. `old` has those of its last, if it had one.
    fn widen(&self, ranges: &mut [ColumnRange], old: Option<&[ColumnRange]>) {
        for (column, range) in
            ranges.iter_mut().enumerate().filter(|(column, it)| !self.is_fixed(*column, it.low))
        {
            let needed = old.map_or(*range, |old| old[column].join(*range));
            let Some((seen, reachable)) = self.seen[column].zip(self.reachable[column]) else { continue };
            *range = match (self.strategy, old) {
                (PlanStrategy::Exact, None) => needed,
                (PlanStrategy::Exact, Some(old)) => {
                    old[column].widen(needed).within(reachable.reaching_zero(), needed)
                }
                _ => ColumnRange::SMALL.widen(seen).within(reachable.reaching_zero(), needed),
            };
        }
    }

    /// Notes the values that a plan can hand on.
    fn add_reachable(&mut self, graph: &Graph, handover: &[Term]) {
        for (reachable, term) in self.reachable.iter_mut().zip(handover.iter().skip(1)) {
            let interval = graph.interval(*term);
            if interval.low <= interval.high && interval.high != UNSET {
                let range = ColumnRange { low: interval.low, high: interval.high };
                *reachable = Some(reachable.map_or(range, |reachable| reachable.join(range)));
            }
        }
    }

    /// Evaluates a round with symbolic dice, and with an input for each column whose range has several values.
    fn compile(&mut self, ranges: Vec<ColumnRange>) -> Result<Plan, Diagnostic> {
        let query = self.query;
        // `begin_round` reads only the fixed columns of its state, so any state within the ranges will do.
        let state: RoundState = ranges.iter().map(|range| range.low).collect();
        let mut column_of_input: IndexMap<Term, usize, FxBuildHasher> = IndexMap::default();
        let mut evaluator = self.carry.begin_round(&state, |evaluator, column| {
            let ColumnRange { low, high } = ranges[column];
            if low == high {
                return Term::Known(low);
            }
            let input = evaluator.graph.input(low, high);
            column_of_input.insert(input, column);
            input
        });

        let options = RoundOptions {
            is_first: self.plans.is_empty(),
            is_last: self.is_last_round,
            seals_after_score: query.rounds > 1,
        };
        evaluator.faults = std::mem::take(&mut self.faults);
        evaluator.graph.blocks = self.blocks.clone();
        let Observation { probes, handover } =
            observe(&query, &mut evaluator, self.carry, options, &mut self.ties);
        self.faults = std::mem::take(&mut evaluator.faults);
        evaluator.check_budget()?;
        let work = evaluator.work();

        let joint: Vec<Term> =
            handover.iter().copied().filter(|term| matches!(term, Term::Node(_))).collect();
        let (probes, probe_terms): (Vec<Probe>, Vec<Term>) = probes.into_iter().unzip();
        // If the combat file gives the outcomes, the only dice are those of separate tests, which few probes share.
        let (circuit, inputs) = if query.context.takes_outcomes && query.rounds == 1 {
            (Circuit::with_separate_probes(&evaluator.graph, &probe_terms), Vec::new())
        } else if self.strategy == PlanStrategy::Exact {
            Circuit::new(&evaluator.graph, &joint, &probe_terms)
        } else {
            Circuit::for_sampling(&evaluator.graph, &joint, &probe_terms)
        };
        let input_columns = inputs.iter().filter_map(|input| column_of_input.get(input).copied()).collect();
        self.add_reachable(&evaluator.graph, &handover);
        self.blocks = evaluator.graph.blocks;
        let is_exact = self.strategy == PlanStrategy::Exact;
        let code =
            if is_exact { PlanCode::Exact(circuit) } else { PlanCode::Sampled(LaneProgram::new(&circuit)) };
        Ok(Plan { code, probes, ranges, input_columns, handover, work })
    }
}
