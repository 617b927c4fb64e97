//! Estimates odds from seeded trials, each of which plays the combat to its end.
//!
//! Trials are played in *cohorts*, each as large as the remaining budget seems to allow, so there is an answer as soon
//! as the first is done. A cohort's trials play each round together, so that they share plans. For each round they are
//! cut into fixed *batches*, each with its own stream of dice, so that any number of cores gives the same answer.

use std::sync::atomic::{AtomicU64, Ordering};

use rustc_hash::FxHashMap;

use super::carry::Carry;
use super::plan::{PlanError, PlanId, PlanStrategy, Planner};
use super::query::OddsQuery;
use super::result::{OddsResult, RoundEnding};
use super::state::StateRef;
use super::tally::Tally;
use crate::budget::Budget;
use crate::diagnostic::{Diagnostic, Diagnostics};
use crate::limits;
use crate::parallel::in_parallel;
use crate::tape::{Dice, Rows, Sampler};

/// The most batches in one round of a cohort.
const MAX_BATCHES: u64 = 16;
const MIN_BATCH_SIZE: usize = 64;
/// The size of the first cohort. It and the second are small, because they measure what a trial costs.
const FIRST_COHORT: u64 = 2;
const MAX_SECOND_COHORT: u64 = 128;
/// The share of the remaining budget that a cohort is sized to take. The rest is spare, in case its fights run long.
const COHORT_SHARE: f64 = 0.7;
/// The work that is counted for each number in a trial's row. It bounds the memory of the trials that go on.
const CELL_COST: u64 = 24;

struct Trials<'a, 'p> {
    query: OddsQuery<'p>,
    carry: &'a Carry<'p>,
    planner: Planner<'a, 'p>,
    /// The budget for running circuits.
    rolling: Budget,
    /// The budget for compiling plans.
    planning: Budget,
    /// The first stream of dice that has not been used.
    next_stream: u64,
    /// The rounds that all trials have played so far.
    rounds_played: AtomicU64,
    /// How many they are expected to play in the end, once that can be estimated. Both are for reporting progress.
    rounds_expected: Option<f64>,
}

/// Trials that are about to play a round. A row is a state, followed by a 1 for each measure that is a flag and has
/// held. Its weight is the number of trials that it stands for.
type LiveTrials = Rows;

/// What came of one round of some of a cohort's trials.
struct Batch {
    tally: Tally,
    survivors: LiveTrials,
    work: u64,
}

/// A limit on work stopped a cohort.
struct CohortError {
    rounds_done: u32,
    /// If one plan took more work than a round may, the error that says where.
    overrun: Option<Diagnostic>,
}

/// `budget` pays for running circuits. Planning has a budget of its own, as large as a whole command's.
///
/// If no cohort can be played to its end, it starts again with the same budget and fewer rounds.
pub fn sampled_odds<'p>(
    query: OddsQuery<'p>,
    carry: &Carry<'p>,
    budget: &mut Budget,
) -> Result<OddsResult<'p>, Diagnostics> {
    let limit = query.context.command_work();
    let mut trials = Trials {
        query,
        carry,
        planner: Planner::new(query, carry, PlanStrategy::Sampling),
        rolling: *budget,
        planning: Budget::new(limit),
        next_stream: 0,
        rounds_played: AtomicU64::new(0),
        rounds_expected: None,
    };
    let played = trials.play_cohorts();
    query.context.budget.spend(trials.planning.spent());
    match played {
        Ok(result) => {
            *budget = trials.rolling;
            Ok(trials.planner.finish(result))
        }
        Err(CohortError { rounds_done, .. }) if query.rounds > 1 => {
            let result = sampled_odds(OddsQuery { rounds: rounds_done.max(1), ..query }, carry, budget)?;
            Ok(OddsResult { is_cut_short: true, ..result })
        }
        Err(CohortError { overrun: Some(error), .. }) => Err(error.into()),
        Err(CohortError { overrun: None, .. }) => {
            let message =
                format!("even sampling this combat takes more than the limit of {limit} steps of work");
            Err(Diagnostic::error("limit", message).help("raise the limit with `--effort`").into())
        }
    }
}

/// Estimates how many more trials a budget should be asked to pay for, from what the last `size` of them cost.
fn affordable_trials(before: Budget, now: Budget, size: u64) -> f64 {
    let cost = now.spent() - before.spent();
    COHORT_SHARE * now.remaining() as f64 * size as f64 / cost.max(1) as f64
}

impl<'p> Trials<'_, 'p> {
    fn play_cohorts(&mut self) -> Result<OddsResult<'p>, CohortError> {
        let wanted = limits::TRIALS.saturating_mul(self.query.context.effort);
        // One for each round.
        let mut totals: Vec<Tally> = Vec::new();
        let (mut done, mut size) = (0, FIRST_COHORT);
        // A cohort that would add little is not worth starting, unless it completes the number wanted.
        while size > done / 2 || (size > 0 && done + size == wanted) {
            let (rolling_before, planning_before) = (self.rolling, self.planning);
            let tallies = match self.play_cohort(size) {
                Ok(tallies) => tallies,
                // An unfinished cohort is dropped whole. Keeping its short fights would bias the result.
                Err(CohortError { overrun: None, .. }) if done > 0 => break,
                Err(error) => return Err(error),
            };
            totals.resize(totals.len().max(tallies.len()), Tally::new(&self.query));
            for (total, tally) in totals.iter_mut().zip(&tallies) {
                total.merge(tally);
            }
            done += size;
            if tallies.iter().any(Tally::has_fault) {
                break;
            }
            let can_roll = affordable_trials(rolling_before, self.rolling, size);
            let can_plan = affordable_trials(planning_before, self.planning, size);
            let most = if done == FIRST_COHORT { MAX_SECOND_COHORT } else { wanted - done };
            size = most.min(can_roll.min(can_plan) as u64);

            let rounds_each = self.rounds_played.load(Ordering::Relaxed) as f64 / done as f64;
            let trials_expected = (done as f64 + can_roll).min(wanted as f64);
            self.rounds_expected = (done > FIRST_COHORT).then_some(rounds_each * trials_expected);
        }
        Ok(self.result(&totals, done))
    }

    /// `totals` has a tally for each round.
    fn result(&self, totals: &[Tally], trials: u64) -> OddsResult<'p> {
        let mut result = OddsResult { trials: Some(trials), ..OddsResult::empty(&self.query) };
        let scale = 1.0 / trials as f64;
        for tally in totals {
            result.endings.push(RoundEnding::default());
            tally.add_to(&mut result, &self.query, scale);
            for (index, total) in result.measures.iter_mut().enumerate() {
                *total += scale * tally.measure(index);
            }
        }
        result
    }

    /// Plays `size` trials to their end, and returns a tally for each round.
    fn play_cohort(&mut self, size: u64) -> Result<Vec<Tally>, CohortError> {
        let mut live = LiveTrials::default();
        live.add(
            &[self.carry.initial_state().columns, vec![0; self.query.measures.len()]].concat(),
            size as f64,
        );
        let mut tallies = Vec::new();
        for rounds_done in 0..self.query.rounds {
            let plans = self.plan(&live).map_err(|error| match error {
                PlanError::Exhausted => CohortError { rounds_done, overrun: None },
                PlanError::Overrun(error) => CohortError { rounds_done, overrun: Some(error) },
            })?;
            let (tally, survivors) =
                self.play_round(&live, &plans).ok_or(CohortError { rounds_done, overrun: None })?;
            let is_over = survivors.is_empty() || tally.has_fault();
            tallies.push(tally);
            if is_over {
                break;
            }
            live = survivors;
        }
        Ok(tallies)
    }

    /// Returns the plan for each row. If a plan with open columns is too much work, each state gets its own.
    fn plan(&mut self, live: &LiveTrials) -> Result<Vec<PlanId>, PlanError> {
        let states = live.iter().map(|(row, _)| StateRef { columns: &row[..self.carry.width()] });
        match self.planner.cover(states, &mut self.planning) {
            Err(PlanError::Overrun(_)) if self.planner.strategy == PlanStrategy::Sampling => {
                self.planner.strategy = PlanStrategy::SamplingEachState;
                self.plan(live)
            }
            cover => cover.map(|cover| cover.plans),
        }
    }

    /// Plays one round of every live trial, in parallel. Returns its tally and the trials that go on, or `None` if
    /// any batch fails.
    fn play_round(&mut self, live: &LiveTrials, plans: &[PlanId]) -> Option<(Tally, LiveTrials)> {
        let row_of_trial: Vec<usize> = live
            .iter()
            .enumerate()
            .flat_map(|(row, (_, count))| std::iter::repeat_n(row, count as usize))
            .collect();
        let batch_size = row_of_trial.len().div_ceil(MAX_BATCHES as usize).max(MIN_BATCH_SIZE);
        let batch_rows: Vec<&[usize]> = row_of_trial.chunks(batch_size).collect();
        let share = self.rolling.share(batch_rows.len() as u64);
        let batches = in_parallel(batch_rows.len(), |index| {
            let dice = Dice::new(self.query.seed, self.next_stream + index as u64);
            self.play_batch(live, plans, batch_rows[index], dice, share)
        });
        self.next_stream += MAX_BATCHES;

        let mut tally = Tally::new(&self.query);
        let mut survivors = LiveTrials::default();
        for batch in batches {
            let batch = batch?;
            self.rolling.spend(batch.work).ok()?;
            tally.merge(&batch.tally);
            for (row, count) in batch.survivors.iter() {
                survivors.add(row, count);
            }
        }
        Some((tally, survivors))
    }

    /// Plays one round of one trial for each of `rows`. Returns `None` if that exhausts `budget` or fills the tally.
    fn play_batch(
        &self,
        live: &LiveTrials,
        plans: &[PlanId],
        rows: &[usize],
        mut dice: Dice,
        mut budget: Budget,
    ) -> Option<Batch> {
        let width = self.carry.width();
        let mut tally = Tally::new(&self.query);
        let mut survivors = LiveTrials::default();
        let mut samplers: FxHashMap<PlanId, Sampler> = FxHashMap::default();
        let mut saved_totals = Vec::new();
        for &index in rows {
            let (row, plan) = (live.row(index), &self.planner[plans[index]]);
            let (columns, has_held) = row.split_at(width);
            let sampler = samplers.entry(plans[index]).or_default();
            let mut round_budget = Budget::new(self.query.context.round_work());
            let inputs = plan.inputs(StateRef { columns });
            if let Err(fault) = sampler.run(&plan.circuit, &inputs, &mut dice, &mut round_budget) {
                tally.record_failed_trial(fault);
                break;
            }
            let row_cost = if self.query.rounds > 1 { CELL_COST * row.len() as u64 } else { 0 };
            budget.spend(round_budget.spent() + plan.circuit.probe_count() as u64 + row_cost).ok()?;

            // A flag counts once in a trial, so the totals of those that have already held are put back.
            let held = (0..has_held.len()).filter(|measure| has_held[*measure] == 1);
            saved_totals.clear();
            saved_totals.extend(held.map(|measure| (measure, tally.measure(measure))));
            for (probe, value) in plan.probes.iter().zip(sampler.probes(&plan.circuit)) {
                tally.record(*probe, value, 1.0);
            }
            for &(measure, total) in &saved_totals {
                tally.set_measure(measure, total);
            }
            if tally.is_full() {
                return None;
            }

            let Some((mut state, flags)) = plan.successor(sampler.joint(&plan.circuit)) else { continue };
            if let Err(fault) = self.carry.normalize(&mut state, self.planner.faults()) {
                tally.record_failed_trial(fault);
            } else {
                let mut next_row = state.columns;
                next_row.extend(flags.zip(has_held).map(|(now, before)| if *before == 1 { 1 } else { now }));
                survivors.add(&next_row, 1.0);
            }
        }
        self.report_progress(rows.len() as u64);
        Some(Batch { tally, survivors, work: budget.spent() })
    }

    fn report_progress(&self, more_rounds: u64) {
        let played = self.rounds_played.fetch_add(more_rounds, Ordering::Relaxed) + more_rounds;
        if let Some((progress, expected)) = self.query.progress.zip(self.rounds_expected) {
            progress((played as f64 / expected).min(1.0));
        }
    }
}
