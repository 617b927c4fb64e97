//! Estimates odds from seeded trials, each of which plays the combat to its end.
//!
//! Trials are played in *cohorts*, each as large as the remaining budget seems to allow, so there is an answer as soon
//! as the first is done. A cohort's trials play each round together, so that they share plans. They are dealt among a
//! fixed number of *shards*, which run in parallel, so that any number of cores gives the same answer.

use std::sync::atomic::{AtomicU64, Ordering};
use std::sync::{Mutex, PoisonError};

use super::carry::Carry;
use super::plan::{PlanError, PlanId, PlanStrategy, Planner};
use super::query::OddsQuery;
use super::result::{OddsResult, RoundEnding};
use super::shard::{RoundContext, Shard};
use super::state::StateRef;
use super::tally::Tally;
use crate::budget::Budget;
use crate::diagnostic::{Diagnostic, Diagnostics};
use crate::parallel::in_parallel;
use crate::tape::lanes::trial_seed;

const MAX_SHARDS: u64 = 16;
/// Each shard builds its own tables, so it should have at least this many trials to use them.
const TRIALS_PER_SHARD: u64 = 16_384;
/// A round of fewer trials than this is not worth starting threads for.
const MIN_PARALLEL_TRIALS: usize = 1024;
/// The size of the first cohort. It and the second are small, because they measure what a trial costs.
const FIRST_COHORT: u64 = 2;
const MAX_SECOND_COHORT: u64 = 512;
/// The most trials in a cohort, and the most numbers in all their states. These bound its memory.
const MAX_COHORT: u64 = MAX_SHARDS * TRIALS_PER_SHARD;
const MAX_COHORT_CELLS: u64 = 8 << 20;
/// Planning may take as much work as this many whole commands.
const PLANNING_COMMANDS: u64 = 2;
/// The share of the remaining budget that a cohort is sized to take. The rest is spare, in case its fights run long.
const COHORT_SHARE: f64 = 0.7;

struct Trials<'a, 'p> {
    query: OddsQuery<'p>,
    carry: &'a Carry<'p>,
    planner: Planner<'a, 'p>,
    shards: Vec<Mutex<Shard>>,
    /// The budget for running circuits.
    rolling: Budget,
    /// The budget for compiling plans.
    planning: Budget,
    /// How many trials have been played to their end.
    done: u64,
    /// The rounds that all trials have played so far.
    rounds_played: AtomicU64,
    /// How many they are expected to play in the end, once that can be estimated. Both are for reporting progress.
    rounds_expected: Option<f64>,
}

/// A limit on work stopped a cohort.
struct CohortError {
    rounds_done: u32,
    /// If one plan took more work than a round may, the error that says where.
    overrun: Option<Diagnostic>,
}

/// `budget` pays for running circuits. Planning has a budget of its own. The plans that
/// `planner` has already are used again.
///
/// If no cohort can be played to its end, it starts again with the same budget and fewer rounds.
pub fn sampled_odds<'a, 'p>(
    query: OddsQuery<'p>,
    carry: &'a Carry<'p>,
    mut planner: Planner<'a, 'p>,
    budget: &mut Budget,
) -> Result<OddsResult<'p>, Diagnostics> {
    let limit = query.context.command_work();
    planner.start_sampling();
    let mut trials = Trials {
        query,
        carry,
        planner,
        shards: Vec::new(),
        rolling: *budget,
        planning: Budget::new(limit.saturating_mul(PLANNING_COMMANDS)),
        done: 0,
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
            let shorter = OddsQuery { rounds: rounds_done.max(1), ..query };
            let result = sampled_odds(shorter, carry, Planner::new(shorter, carry), budget)?;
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
fn affordable_trials(before: Budget, now: Budget, size: u64) -> u64 {
    let cost = now.spent() - before.spent();
    (COHORT_SHARE * now.remaining() as f64 * size as f64 / cost.max(1) as f64) as u64
}

fn unlocked(shard: &mut Mutex<Shard>) -> &mut Shard {
    shard.get_mut().unwrap_or_else(PoisonError::into_inner)
}

impl<'p> Trials<'_, 'p> {
    fn play_cohorts(&mut self) -> Result<OddsResult<'p>, CohortError> {
        let wanted = self.query.trials_wanted();
        let largest =
            (MAX_COHORT_CELLS / (self.carry.width() + self.query.measures.len()) as u64).clamp(1, MAX_COHORT);
        // One for each round.
        let mut totals: Vec<Tally> = Vec::new();
        let mut size = FIRST_COHORT;
        while size > 0 {
            let (rolling_before, planning_before) = (self.rolling, self.planning);
            let tallies = match self.play_cohort(size) {
                Ok(tallies) => tallies,
                // If a plan with open columns is too much work, each state gets its own.
                Err(CohortError { overrun: Some(_), .. })
                    if self.planner.strategy == PlanStrategy::Sampling =>
                {
                    self.planner.strategy = PlanStrategy::SamplingEachState;
                    continue;
                }
                // An unfinished cohort is dropped whole. Keeping its short fights would bias the result.
                Err(CohortError { overrun: None, .. }) if self.done > 0 => break,
                Err(error) => return Err(error),
            };
            totals.resize(totals.len().max(tallies.len()), Tally::new(&self.query));
            for (total, tally) in totals.iter_mut().zip(&tallies) {
                total.merge(tally);
            }
            self.done += size;
            if tallies.iter().any(Tally::has_fault) {
                break;
            }
            let can_roll = affordable_trials(rolling_before, self.rolling, size);
            let can_plan = affordable_trials(planning_before, self.planning, size);
            let (affordable, lacking) = (can_roll.min(can_plan), wanted.saturating_sub(self.done));
            // A cohort that would add little is not worth starting, unless it completes the number wanted.
            if affordable < lacking && affordable <= self.done / 8 {
                break;
            }
            let is_second = self.done == FIRST_COHORT;
            size = affordable.min(lacking).min(largest).min(if is_second {
                MAX_SECOND_COHORT
            } else {
                u64::MAX
            });

            let rounds_each = *self.rounds_played.get_mut() as f64 / self.done as f64;
            let trials_expected = self.done + can_roll.min(lacking);
            self.rounds_expected = (!is_second).then_some(rounds_each * trials_expected as f64);
        }
        Ok(self.result(&totals))
    }

    /// `totals` has a tally for each round.
    fn result(&self, totals: &[Tally]) -> OddsResult<'p> {
        let mut result = OddsResult { trials: Some(self.done), ..OddsResult::empty(&self.query) };
        let scale = 1.0 / self.done as f64;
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
        self.deal(size);
        let mut tallies = Vec::new();
        for rounds_done in 0..self.query.rounds {
            let plans = self.plan().map_err(|error| match error {
                PlanError::Exhausted => CohortError { rounds_done, overrun: None },
                PlanError::Overrun(error) => CohortError { rounds_done, overrun: Some(error) },
            })?;
            let tally =
                self.play_round(rounds_done, &plans).ok_or(CohortError { rounds_done, overrun: None })?;
            let is_over = self.live_trials() == 0 || tally.has_fault();
            tallies.push(tally);
            if is_over {
                break;
            }
        }
        Ok(tallies)
    }

    /// Deals new trials among the shards. Their number is a power of two, so that it suits most numbers of cores.
    fn deal(&mut self, size: u64) {
        let count = 1 << (size / TRIALS_PER_SHARD).clamp(1, MAX_SHARDS).ilog2();
        self.shards.resize_with(self.shards.len().max(count), Mutex::default);
        let (state, end) = (self.carry.initial_state(), self.done + size);
        for (index, shard) in self.shards.iter_mut().enumerate() {
            let first = if index < count { self.done + index as u64 } else { end };
            let seeds = (first..end).step_by(count).map(|trial| trial_seed(self.query.seed, trial));
            unlocked(shard).begin(seeds.collect(), &state, self.query.measures.len());
        }
    }

    fn live_trials(&mut self) -> usize {
        self.shards.iter_mut().map(|shard| unlocked(shard).trial_count()).sum()
    }

    /// Returns, for each shard, the plan of each of its groups.
    fn plan(&mut self) -> Result<Vec<Vec<PlanId>>, PlanError> {
        let width = self.carry.width();
        let extremes: Vec<Vec<_>> =
            self.shards.iter_mut().map(|shard| unlocked(shard).extreme_states(width).collect()).collect();
        let states = extremes.iter().flatten().flatten().map(|state| StateRef { columns: &state.columns });
        let mut plans = self.planner.cover(states, &mut self.planning)?.plans.into_iter().step_by(2);
        Ok(extremes.iter().map(|groups| plans.by_ref().take(groups.len()).collect()).collect())
    }

    /// Plays one round of every live trial, and returns its tally. Returns `None` if any shard fails.
    fn play_round(&mut self, round: u32, plans: &[Vec<PlanId>]) -> Option<Tally> {
        let live = self.live_trials();
        let (progress, rounds_played) = (self.query.progress.zip(self.rounds_expected), &self.rounds_played);
        let on_batch = &|trials: usize| {
            let played = rounds_played.fetch_add(trials as u64, Ordering::Relaxed) + trials as u64;
            if let Some((progress, expected)) = progress {
                progress((played as f64 / expected).min(1.0));
            }
        };
        let context =
            RoundContext { query: &self.query, carry: self.carry, planner: &self.planner, round, on_batch };
        let share = self.rolling.share(plans.iter().filter(|plans| !plans.is_empty()).count() as u64);
        let play = |index: usize| {
            let (mut shard, mut budget) = (self.shards[index].lock().ok()?, share);
            Some((shard.play_round(context, &plans[index], &mut budget)?, budget.spent()))
        };
        let played: Vec<_> = if live < MIN_PARALLEL_TRIALS {
            (0..plans.len()).map(play).collect()
        } else {
            in_parallel(plans.len(), play)
        };

        let mut total = Tally::new(&self.query);
        for shard in played {
            let (tally, work) = shard?;
            self.rolling.spend(work).ok()?;
            total.merge(&tally);
        }
        Some(total)
    }
}
