//! Computes exact odds over one or more rounds, as a Markov chain.
//!
//! The chain's states are those in which a round can begin (see `state.rs`). When one is first reached,
//! its plan is run over every roll, which gives its *transition*: a tally of the round, and the chance of each state
//! that can follow. After that, a round only multiplies each state's chance through its transition.

use std::collections::BTreeMap;

use indexmap::IndexMap;
use rustc_hash::FxBuildHasher;

use super::carry::Carry;
use super::plan::{PlanCode, PlanCover, PlanError, PlanId, Planner};
use super::query::OddsQuery;
use super::result::{Blame, OddsResult, RoundEnding};
use super::state::{StateId, StateSet};
use super::tally::Tally;
use crate::budget::{Budget, Exhausted};
use crate::diagnostic::{Diagnostic, Diagnostics};
use crate::limits;
use crate::tape::{ExactSolver, RowMap, TooLarge};

/// A hasty chain's first round may take its budget divided by this.
const FIRST_ROUND_SHARE: u64 = 20;
/// How many times cheaper than the last round's a hasty chain allows that a round's states may be.
const HASTY_FORECAST_MARGIN: u64 = 4;

/// One way for a round to end with the combat still going.
struct Edge {
    next_state: StateId,
    /// The measures that are flags, and held in the round.
    flags: Vec<usize>,
}

/// An index into `Chain::edges`.
#[derive(Clone, Copy)]
struct EdgeId(usize);

/// All that can happen in a round that begins in some state.
struct Transition {
    tally: Tally,
    /// The chance of each edge. What these leave of 1 is the chance that the combat ends.
    edges: Vec<(EdgeId, f64)>,
}

/// An index into `Chain::transitions`.
#[derive(Clone, Copy)]
struct TransitionId(usize);

/// What has been computed with one plan's circuit.
#[derive(Default)]
struct PlanCache {
    /// By the circuit's inputs. States that differ only in columns that the round never reads share a transition.
    transitions: RowMap<TransitionId>,
    /// By the circuit's joint results. A row has no edge if the state that it leads to has a fault.
    edges: RowMap<Option<EdgeId>>,
}

/// What running a plan over every roll gives, for one row of inputs.
struct PlanRun {
    tally: Tally,
    /// The chance of each row of joint results that has a next round, by its index in `PlanCache::edges`.
    row_chances: IndexMap<usize, f64, FxBuildHasher>,
    /// Whether there was room for all those rows.
    fits: bool,
}

/// The chance of beginning a round in each state, or of each transition, by its index.
struct Chances {
    total: Vec<f64>,
    /// For each flag that can hold while the combat goes on, the chance of being in each state without its having
    /// held yet. Only those fights add to the chance that it ever holds.
    without_flag: BTreeMap<usize, Vec<f64>>,
}

enum ChainError {
    TooLarge,
    /// The only round takes too much work to plan. Sampling would need the same plan, so it is not worth trying.
    Overrun(Diagnostic),
}

impl From<TooLarge> for ChainError {
    fn from(_: TooLarge) -> Self {
        Self::TooLarge
    }
}

impl From<Exhausted> for ChainError {
    fn from(_: Exhausted) -> Self {
        Self::TooLarge
    }
}

struct Chain<'a, 'b, 'p> {
    query: OddsQuery<'p>,
    carry: &'a Carry<'p>,
    planner: &'b mut Planner<'a, 'p>,
    solver: ExactSolver,
    /// By the plan's index.
    caches: Vec<PlanCache>,
    /// Every state that has been reached. Those that no round has been played from yet come last.
    states: StateSet,
    /// For each state that a round has been played from, its transition.
    transition_of_state: Vec<TransitionId>,
    transitions: Vec<Transition>,
    edges: Vec<Edge>,
    result: OddsResult<'p>,
    /// An estimate of the memory of the plans' caches, the transitions and the edges.
    bytes: usize,
    budget: &'b mut Budget,
}

/// Returns `None` if the odds need more work than `budget` allows, or too many states or too much memory. A result
/// is complete once `planner` has finished it.
pub fn exact_odds<'a, 'p>(
    query: OddsQuery<'p>,
    carry: &'a Carry<'p>,
    planner: &mut Planner<'a, 'p>,
    budget: &mut Budget,
) -> Result<Option<OddsResult<'p>>, Diagnostics> {
    let mut chain = Chain {
        query,
        carry,
        planner,
        solver: ExactSolver::default(),
        caches: Vec::new(),
        states: StateSet::new(&carry.initial_state()),
        transition_of_state: Vec::new(),
        transitions: Vec::new(),
        edges: Vec::new(),
        result: OddsResult::empty(&query),
        bytes: 0,
        budget,
    };
    match chain.play_rounds() {
        Ok(()) => Ok(Some(chain.result)),
        Err(ChainError::TooLarge) => Ok(None),
        Err(ChainError::Overrun(error)) => Err(error.into()),
    }
}

impl Chain<'_, '_, '_> {
    fn play_rounds(&mut self) -> Result<(), ChainError> {
        let mut chances = Chances { total: vec![1.0], without_flag: BTreeMap::new() };
        // The work that each of the last round's new states took.
        let mut cost_each = 0;
        for round in 1..=self.query.rounds {
            self.planner.is_last_round = round == self.query.rounds;
            let first_new_edge = self.edges.len();
            let new_states = self.states.ids_after(self.transition_of_state.len());
            // Planning is costly too, so a hasty chain forecasts from the round before.
            let forecast = cost_each * new_states.len() as u64;
            if self.query.is_hasty() && forecast / HASTY_FORECAST_MARGIN > self.budget.remaining() {
                return Err(ChainError::TooLarge);
            }
            let plans = self.plan(&new_states)?;
            let spent_before = self.budget.spent();
            self.explore(&new_states, &plans)?;
            cost_each = (self.budget.spent() - spent_before) / new_states.len().max(1) as u64;
            // A flag that no earlier edge had cannot have held yet.
            for flag in self.edges[first_new_edge..].iter().flat_map(|edge| &edge.flags) {
                chances.without_flag.entry(*flag).or_insert_with(|| chances.total.clone());
            }
            chances.total = self.by_transition(&chances.total);
            chances.without_flag.values_mut().for_each(|without| *without = self.by_transition(without));
            self.record_round(&chances);
            if self.result.undecided() < limits::NEGLIGIBLE || !self.result.failures.is_empty() {
                break;
            }
            self.budget.spend(self.cost_of_round(&chances))?;
            chances.total = self.advance(&chances.total, None);
            for (flag, without) in &mut chances.without_flag {
                *without = self.advance(without, Some(*flag));
            }
        }
        Ok(())
    }

    /// Returns each state's plan, and empties the cache of any plan that had to be compiled again.
    fn plan(&mut self, states: &[StateId]) -> Result<Vec<PlanId>, ChainError> {
        let states = states.iter().map(|state| self.states.get(*state));
        let PlanCover { plans, compiled } = match self.planner.cover(states, self.budget) {
            Ok(cover) => cover,
            Err(PlanError::Overrun(error)) if self.query.rounds == 1 => {
                return Err(ChainError::Overrun(error));
            }
            Err(PlanError::Overrun(_) | PlanError::Exhausted) => return Err(ChainError::TooLarge),
        };
        self.caches.resize_with(self.planner.plan_count(), PlanCache::default);
        for plan in compiled {
            self.caches[plan.index()] = PlanCache::default();
        }
        Ok(plans)
    }

    /// Computes the transitions of new states, given the plan of each. It gives up early if those done so far show
    /// that the rest are far beyond the budget.
    fn explore(&mut self, states: &[StateId], plans: &[PlanId]) -> Result<(), TooLarge> {
        let spent_before = self.budget.spent();
        self.transition_of_state.resize(self.states.len(), TransitionId(0));
        // Neighbouring states cost about the same, so a scattered order makes those done a fair sample of the rest.
        let mut order: Vec<u32> = (0..states.len() as u32).collect();
        order.sort_by_key(|index| index.reverse_bits());
        for (done, index) in order.into_iter().map(|index| index as usize).enumerate() {
            // The first states fill the caches and so cost the most. To allow for that, the average is taken over
            // at least 16 states, and the forecast must be three times what remains, unless the chain is hasty.
            let (least_sample, margin) = if self.query.is_hasty() { (4, 1) } else { (16, 3) };
            let cost_each = (self.budget.spent() - spent_before) / done.max(least_sample) as u64;
            // The states that these lead to are weaker, and so are cheaper.
            let queued = self.states.len() - self.transition_of_state.len();
            let forecast = cost_each * (states.len() - done + queued / 2) as u64;
            if forecast / margin > self.budget.remaining() {
                return Err(TooLarge);
            }
            self.transition_of_state[states[index].index()] =
                self.find_transition(states[index], plans[index])?;
        }
        Ok(())
    }

    /// Finds a state's transition in its plan's cache, or computes it.
    fn find_transition(&mut self, state: StateId, plan: PlanId) -> Result<TransitionId, TooLarge> {
        let inputs: Vec<i64> = self.planner[plan].inputs(self.states.get(state).columns).collect();
        let cache = &self.caches[plan.index()];
        if let Some(transition) = cache.transitions.get(&inputs) {
            return Ok(transition);
        }
        let (bytes_before, first_new_row) = (cache.edges.key_bytes(), cache.edges.len());
        let PlanRun { tally, row_chances, fits } = self.run_plan(plan, &inputs)?;
        for row in first_new_row..self.caches[plan.index()].edges.len() {
            self.add_edge(plan, row)?;
            if !fits {
                return Err(TooLarge);
            }
        }
        if !fits || tally.is_full() {
            return Err(TooLarge);
        }

        let cache = &mut self.caches[plan.index()];
        let edges: Vec<(EdgeId, f64)> = row_chances
            .into_iter()
            .filter_map(|(row, chance)| Some((cache.edges.value_at(row)?, chance)))
            .collect();
        self.bytes += 16 * edges.len() + 8 * tally.size() + cache.edges.key_bytes() - bytes_before;
        let id = TransitionId(self.transitions.len());
        self.transitions.push(Transition { tally, edges });
        cache.transitions.insert_if_absent(&inputs, id);
        Ok(id)
    }

    /// Runs a plan over every roll. New rows of joint results go in the plan's cache, as yet with no edges.
    fn run_plan(&mut self, id: PlanId, inputs: &[i64]) -> Result<PlanRun, TooLarge> {
        let plan = &self.planner[id];
        let PlanCode::Exact(circuit) = &plan.code else { return Err(TooLarge) };
        let (solver, edges) = (&mut self.solver, &mut self.caches[id.index()].edges);
        solver.reserved_bytes = self.bytes + self.states.bytes();
        let room = limits::ODDS_BYTES.saturating_sub(solver.reserved_bytes) / 4;
        let mut tally = Tally::new(&self.query);
        let mut row_chances = IndexMap::default();
        let mut fits = true;
        let on_probe = |probe: usize, value, chance| tally.record(plan.probes[probe], value, chance);
        let on_joint = |joint: &[i64], chance: f64| {
            fits &= edges.key_bytes() < room;
            if fits && plan.has_successor(joint) {
                *row_chances.entry(edges.insert_if_absent(joint, None)).or_insert(0.0) += chance;
            }
        };
        // A hasty chain whose first round takes much of the budget has no hope of paying for the later ones.
        let share = if self.query.is_hasty() && self.query.rounds > 1 { FIRST_ROUND_SHARE } else { 1 };
        let limit = self.budget.remaining() / if self.transitions.is_empty() { share } else { 1 };
        self.budget.lend(limit, |loan| solver.run(circuit, inputs, loan, on_probe, on_joint))?;
        Ok(PlanRun { tally, row_chances, fits })
    }

    /// Makes the edge for a new row of a plan's joint results, and adds the state that it leads to.
    fn add_edge(&mut self, plan: PlanId, row: usize) -> Result<(), TooLarge> {
        let cached_edges = &mut self.caches[plan.index()].edges;
        let joint = cached_edges.key_at(row).iter().copied();
        let Some((mut state, flags)) = self.planner[plan].successor(joint) else { return Ok(()) };
        let flags = flags.enumerate().filter(|(_, held)| *held == 1).map(|(measure, _)| measure).collect();
        if let Err(fault) = self.carry.normalize(&mut state, self.planner.faults()) {
            self.result.failures.insert((Blame::End, fault));
        } else {
            cached_edges.set_value_at(row, Some(EdgeId(self.edges.len())));
            self.edges.push(Edge { next_state: self.states.intern(&state), flags });
        }
        self.bytes += 2 * size_of::<Edge>();
        self.budget.spend(8 * self.carry.width() as u64)?;
        let bytes = self.bytes + self.solver.bytes() + 2 * self.states.bytes();
        if self.states.len() > limits::STATES || bytes > limits::ODDS_BYTES {
            return Err(TooLarge);
        }
        Ok(())
    }

    /// The work of `advance` and `record_round`, for one round.
    fn cost_of_round(&self, chances: &Chances) -> u64 {
        let edge_count: usize = self.transitions.iter().map(|transition| transition.edges.len()).sum();
        let per_flag = edge_count + self.states.len() + self.transitions.len() * self.query.measures.len();
        (per_flag * (1 + chances.without_flag.len())) as u64
    }

    /// Turns the chances of states into those of their transitions, which many may share.
    fn by_transition(&self, of_states: &[f64]) -> Vec<f64> {
        let mut chances = vec![0.0; self.transitions.len()];
        for (TransitionId(index), chance) in self.transition_of_state.iter().zip(of_states) {
            chances[*index] += chance;
        }
        chances
    }

    /// Adds a round to the result: each transition's tally, weighted by its chance.
    fn record_round(&mut self, chances: &Chances) {
        self.result.endings.push(RoundEnding::default());
        let by_measure: Vec<&Vec<f64>> = (0..self.query.measures.len())
            .map(|it| chances.without_flag.get(&it).unwrap_or(&chances.total))
            .collect();
        for (index, &chance) in chances.total.iter().enumerate().filter(|(_, chance)| **chance > 0.0) {
            let tally = &self.transitions[index].tally;
            tally.add_to(&mut self.result, &self.query, chance);
            for (measure, (total, chances)) in self.result.measures.iter_mut().zip(&by_measure).enumerate() {
                *total += tally.measure(measure) * chances[index];
            }
        }
    }

    /// Returns each state's chance after a round, from each transition's. It leaves out the rounds in which
    /// `without_flag` held.
    fn advance(&self, chances: &[f64], without_flag: Option<usize>) -> Vec<f64> {
        let mut next = vec![0.0; self.states.len()];
        for (transition, chance) in self.transitions.iter().zip(chances).filter(|(_, chance)| **chance > 0.0)
        {
            for &(EdgeId(edge), edge_chance) in &transition.edges {
                let edge = &self.edges[edge];
                if without_flag.is_none_or(|flag| !edge.flags.contains(&flag)) {
                    next[edge.next_state.index()] += chance * edge_chance;
                }
            }
        }
        next
    }
}
