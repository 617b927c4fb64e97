//! Odds by seeded trials.
//!
//! Trials are played to their end in cohorts, each as large as the work that is left seems to allow. So there is
//! an answer as soon as the first is done. A cohort is cut into fixed batches, each with its own stream of dice,
//! so any number of cores gives the same answer.

use std::sync::atomic::{AtomicU64, Ordering};

use rustc_hash::FxHashMap;

use super::plan::{PlanError, Plans, Purpose};
use super::probe::Probe;
use super::query::RoundEnding;
use super::tally::Tally;
use super::{Carry, OddsQuery, OddsResult};
use crate::diagnostic::{Diagnostic, Diagnostics};
use crate::limits;
use crate::parallel::in_parallel;
use crate::tape::{Dice, Hand, Rows, Sampler};

const BATCHES: u64 = 16;
/// The size of the first cohort, and the most for the second. They measure what a trial costs.
const PILOTS: [u64; 2] = [2, 128];
/// The share of the work that is left that a cohort is expected to take. The rest is spare, in case it is unlucky.
const SHARE: f64 = 0.7;

/// The work that is still allowed.
#[derive(Clone, Copy)]
struct Fuel {
    rolling: u64,
    planning: u64,
}

struct Trials<'a, 'p> {
    query: OddsQuery<'p>,
    carry: &'a Carry<'p>,
    plans: Plans<'a, 'p>,
    fuel: Fuel,
    /// The streams of dice that have been used.
    streams: u64,
    /// The rounds played so far, and how many are expected if anyone is watching.
    played: AtomicU64,
    expected: Option<f64>,
}

/// One round of some of the trials.
struct Batch {
    tally: Tally,
    /// The trials that go on: each one's state, and then which flags have held.
    next: Rows,
    spent: u64,
}

/// A cohort that a limit on work stopped.
struct Stop {
    rounds_done: u32,
    /// If one plan took more work than a round may, the error that says where.
    overrun: Option<Diagnostic>,
}

/// `fuel` is for rolling. Planning may take as much again as a whole command. If no cohort can be played to its
/// end, it answers for as many rounds as one could be.
pub fn sample<'p>(
    query: OddsQuery<'p>,
    carry: &Carry<'p>,
    fuel: &mut u64,
) -> Result<OddsResult<'p>, Diagnostics> {
    let work = query.context.command_work();
    let mut trials = Trials {
        query,
        carry,
        plans: Plans::new(query, carry, Purpose::Sampling),
        fuel: Fuel { rolling: *fuel, planning: work },
        streams: 0,
        played: AtomicU64::new(0),
        expected: None,
    };
    let played = trials.play_all();
    query.context.budget.spend(work - trials.fuel.planning);
    match played {
        Ok(result) => {
            *fuel = trials.fuel.rolling;
            Ok(trials.plans.complete(result))
        }
        Err(Stop { rounds_done, .. }) if query.rounds > 1 => {
            let result = sample(OddsQuery { rounds: rounds_done.max(1), ..query }, carry, fuel)?;
            Ok(OddsResult { is_cut_short: true, ..result })
        }
        Err(Stop { overrun: Some(error), .. }) => Err(error.into()),
        Err(Stop { overrun: None, .. }) => {
            let message =
                format!("even sampling this combat takes more than the limit of {work} steps of work");
            Err(Diagnostic::error("limit", message).help("raise the limit with `--effort`").into())
        }
    }
}

impl<'p> Trials<'_, 'p> {
    fn play_all(&mut self) -> Result<OddsResult<'p>, Stop> {
        let wanted = limits::TRIALS.saturating_mul(self.query.context.effort);
        let mut totals: Vec<Tally> = Vec::new();
        let (mut done, mut size) = (0, PILOTS[0]);
        // A cohort that would add little is not worth its start.
        while size > done / 2 || (size > 0 && done + size == wanted) {
            let before = self.fuel;
            let cohort = match self.play_cohort(size) {
                Ok(cohort) => cohort,
                Err(Stop { overrun: None, .. }) if done > 0 => break,
                Err(stop) => return Err(stop),
            };
            totals.resize(totals.len().max(cohort.len()), Tally::new(&self.query));
            totals.iter_mut().zip(&cohort).for_each(|(total, tally)| total.merge(tally));
            done += size;
            if cohort.iter().any(Tally::has_fault) {
                break;
            }
            let affordable =
                |before: u64, now: u64| SHARE * now as f64 * size as f64 / (before - now).max(1) as f64;
            let [rolling, planning] = [
                affordable(before.rolling, self.fuel.rolling),
                affordable(before.planning, self.fuel.planning),
            ];
            let most = if done == PILOTS[0] { PILOTS[1] } else { wanted - done };
            size = most.min(rolling.min(planning) as u64);
            let rounds = self.played.load(Ordering::Relaxed) as f64 / done as f64;
            self.expected = (done > PILOTS[0]).then(|| rounds * (done as f64 + rolling).min(wanted as f64));
        }
        Ok(self.result(totals, done))
    }

    /// `totals` has a tally for each round.
    fn result(&self, totals: Vec<Tally>, trials: u64) -> OddsResult<'p> {
        let mut result = OddsResult { trials: Some(trials), ..self.query.blank() };
        let share = 1.0 / trials as f64;
        for mut tally in totals {
            result.endings.push(RoundEnding::default());
            tally.add_to(&mut result, &self.query, share);
            for (index, total) in result.measures.iter_mut().enumerate() {
                *total += share * *tally.measure(index);
            }
        }
        result
    }

    /// Plays some trials a round at a time, so that they share their plans. Gives a tally for each round.
    fn play_cohort(&mut self, size: u64) -> Result<Vec<Tally>, Stop> {
        let mut alive = Rows::default();
        alive.add(&[self.carry.first(), vec![0; self.query.measures.len()]].concat(), size as f64);
        let mut tallies: Vec<Tally> = Vec::new();
        for rounds_done in 0..self.query.rounds {
            let plans = self.cover(&alive).map_err(|error| match error {
                PlanError::OutOfFuel => Stop { rounds_done, overrun: None },
                PlanError::Overrun(error) => Stop { rounds_done, overrun: Some(error) },
            })?;
            let each: Vec<usize> = alive
                .iter()
                .enumerate()
                .flat_map(|(row, (_, count))| std::iter::repeat_n(row, count as usize))
                .collect();
            let parts: Vec<&[usize]> = each.chunks(each.len().div_ceil(BATCHES as usize).max(64)).collect();
            let fuel = self.fuel.rolling / parts.len() as u64;
            let batches = in_parallel(parts.len(), |batch| {
                let dice = Dice::new(self.query.seed, self.streams + batch as u64);
                self.play_batch(&alive, &plans, parts[batch], dice, fuel)
            });
            self.streams += BATCHES;
            let mut tally = Tally::new(&self.query);
            alive = Rows::default();
            for batch in batches {
                let batch = batch.ok_or(Stop { rounds_done, overrun: None })?;
                self.fuel.rolling -= batch.spent;
                tally.merge(&batch.tally);
                for (row, count) in batch.next.iter() {
                    alive.add(row, count);
                }
            }
            let is_over = alive.len() == 0 || tally.has_fault();
            tallies.push(tally);
            if is_over {
                break;
            }
        }
        Ok(tallies)
    }

    /// The number of each row's plan.
    fn cover(&mut self, alive: &Rows) -> Result<Vec<usize>, PlanError> {
        let states = alive.iter().map(|(row, _)| &row[..self.carry.width()]);
        match self.plans.cover(states, &mut self.fuel.planning) {
            Err(PlanError::Overrun(_)) if self.plans.purpose == Purpose::Sampling => {
                self.plans.purpose = Purpose::SamplingEachState;
                self.cover(alive)
            }
            cover => cover.map(|cover| cover.plans),
        }
    }

    /// Gives nothing if it would take more than `fuel`, or its tally would be too large.
    fn play_batch(
        &self,
        alive: &Rows,
        plans: &[usize],
        rows: &[usize],
        mut dice: Dice,
        fuel: u64,
    ) -> Option<Batch> {
        let width = self.carry.width();
        let mut batch = Batch { tally: Tally::new(&self.query), next: Rows::default(), spent: 0 };
        let mut samplers: FxHashMap<usize, Sampler> = FxHashMap::default();
        let mut before = Vec::new();
        for &row in rows {
            let plan = &self.plans.all[plans[row]];
            let (state, marked) = alive.row(row).split_at(width);
            let sampler = samplers.entry(plans[row]).or_default();
            let allowance = self.query.context.round_work();
            let mut hand = Hand { dice: &mut dice, fuel: allowance };
            if let Err(fault) = sampler.run(&plan.circuit, &plan.inputs(state), &mut hand) {
                batch.tally.note(Probe::Ending, fault, 1.0);
                break;
            }
            // Counting the row also bounds the memory of those that go on.
            batch.spent += allowance - hand.fuel
                + plan.circuit.probes() as u64
                + if self.query.rounds > 1 { 24 * alive.row(row).len() as u64 } else { 0 };
            // A flag counts once in a trial, however many rounds it holds in.
            let held = || (0..marked.len()).filter(|flag| marked[*flag] == 1);
            before.clear();
            before.extend(held().map(|flag| *batch.tally.measure(flag)));
            for (probe, value) in plan.probes.iter().zip(sampler.probes(&plan.circuit)) {
                batch.tally.note(*probe, value, 1.0);
            }
            held().zip(&before).for_each(|(flag, sum)| *batch.tally.measure(flag) = *sum);
            if batch.spent > fuel || batch.tally.is_full() {
                return None;
            }
            if let Some(mut next) = plan.leaves(sampler.joint(&plan.circuit)) {
                held().for_each(|flag| next[width + flag] = 1);
                if let Err(fault) = self.carry.tidy(&mut next[..width], self.plans.faults()) {
                    batch.tally.note(Probe::Ending, fault, 1.0);
                } else {
                    batch.next.add(&next, 1.0);
                }
            }
        }
        let played = self.played.fetch_add(rows.len() as u64, Ordering::Relaxed) + rows.len() as u64;
        if let Some((progress, expected)) = self.query.progress.zip(self.expected) {
            progress((played as f64 / expected).min(1.0));
        }
        Some(batch)
    }
}
