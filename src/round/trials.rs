//! Odds by seeded trials. They are cut into fixed batches, so any number of cores gives the same answer.

use std::sync::atomic::{AtomicU64, Ordering};

use rustc_hash::FxHashMap;

use super::plan::{Plans, Tally};
use super::{Blame, Carry, Findings, Survey};
use crate::diagnostic::{Diagnostic, Diagnostics};
use crate::limits;
use crate::parallel::in_parallel;
use crate::tape::{Dice, Hand, Rows, Sampler};

const BATCHES: u64 = 16;
/// The sizes of the runs that measure what a trial costs.
const PILOTS: [u64; 2] = [2, 128];

struct Trials<'a, 'p> {
    survey: Survey<'p>,
    carry: &'a Carry<'p>,
    plans: Plans<'a, 'p>,
    fuel: u64,
    /// The rounds played so far, and how many are expected if anyone is watching.
    played: AtomicU64,
    expected: Option<f64>,
}

/// One round of some of the trials.
struct Batch {
    tally: Tally,
    /// The trials that go on: each one's state, and then which flags have held.
    next: Rows,
    fault: Option<(Blame, i64)>,
    /// None if it ran out of fuel.
    spent: Option<u64>,
}

pub fn sample<'p>(
    survey: Survey<'p>,
    carry: &Carry<'p>,
    fuel: &mut u64,
) -> Result<Findings<'p>, Diagnostics> {
    let plans = Plans::new(survey, carry, false);
    let mut trials = Trials { survey, carry, plans, fuel: *fuel, played: AtomicU64::new(0), expected: None };
    let mut affordable = u64::MAX;
    let mut findings = survey.blank();
    for (pilot, size) in
        PILOTS.into_iter().chain([limits::TRIALS.saturating_mul(survey.setting.effort)]).enumerate()
    {
        let size = size.min(affordable);
        if !findings.failures.is_empty() || findings.trials.is_some_and(|done| done >= size) {
            break;
        }
        trials.expected = (pilot == PILOTS.len()).then_some(findings.rounds * size as f64);
        let spent;
        (findings, spent) = trials.run(size)?;
        // The rest is spare, in case the pilot was lucky.
        affordable = (trials.fuel as f64 * 0.7 * size as f64 / spent.max(1) as f64) as u64;
    }
    *fuel = trials.fuel;
    Ok(Findings { faults: trials.plans.faults, ..findings })
}

impl<'p> Trials<'_, 'p> {
    fn exhausted(&self) -> Diagnostics {
        let work = self.survey.setting.command_work();
        let error = Diagnostic::error(
            "limit",
            format!("even sampling this combat takes more than the limit of {work} steps of work"),
        );
        error.help("ask for fewer rounds, or raise the limit with `--effort`").into()
    }

    /// Plays all the trials a round at a time, so that they share their plans. Also gives the work of rolling.
    fn run(&mut self, trials: u64) -> Result<(Findings<'p>, u64), Diagnostics> {
        let survey = self.survey;
        let mut findings = Findings { trials: Some(trials), ..survey.blank() };
        let mut alive = Rows::default();
        alive.add(&[self.carry.first(), vec![0; survey.measures.len()]].concat(), trials as f64);
        let (share, mut rolling) = (1.0 / trials as f64, 0);
        self.played = AtomicU64::new(0);
        for round in 1..=survey.rounds {
            let states = alive.iter().map(|(row, _)| &row[..self.carry.width()]);
            let plans = self.plans.cover(states, &mut self.fuel)?.ok_or_else(|| self.exhausted())?.plans;
            let each: Vec<usize> = alive
                .iter()
                .enumerate()
                .flat_map(|(row, (_, count))| std::iter::repeat_n(row, count as usize))
                .collect();
            let parts: Vec<&[usize]> = each.chunks(each.len().div_ceil(BATCHES as usize).max(64)).collect();
            let fuel = self.fuel / parts.len() as u64;
            let batches = in_parallel(parts.len(), |batch| {
                self.batch(&alive, &plans, parts[batch], Dice::new(u64::from(round), batch as u64), fuel)
            });
            findings.rounds += each.len() as f64 * share;
            findings.undecided = 0.0;
            alive = Rows::default();
            for mut batch in batches {
                let spent = batch.spent.ok_or_else(|| self.exhausted())?;
                (self.fuel, rolling) = (self.fuel - spent, rolling + spent);
                batch.tally.add_to(&mut findings, share, round == survey.rounds);
                findings.failures.extend(batch.fault);
                for (index, total) in findings.measures.iter_mut().enumerate() {
                    *total += share * *batch.tally.measure(index);
                }
                for (row, count) in batch.next.iter() {
                    alive.add(row, count);
                }
            }
            if alive.len() == 0 || !findings.failures.is_empty() {
                break;
            }
        }
        Ok((findings, rolling))
    }

    fn batch(&self, alive: &Rows, plans: &[usize], rows: &[usize], mut dice: Dice, fuel: u64) -> Batch {
        let width = self.carry.width();
        let mut batch =
            Batch { tally: Tally::new(&self.survey), next: Rows::default(), fault: None, spent: None };
        let mut samplers: FxHashMap<usize, Sampler> = FxHashMap::default();
        let (mut spent, mut before) = (0, Vec::new());
        for &row in rows {
            let plan = &self.plans.all[plans[row]];
            let (state, marked) = alive.row(row).split_at(width);
            let sampler = samplers.entry(plans[row]).or_default();
            let allowance = self.survey.setting.round_work();
            let mut hand = Hand { dice: &mut dice, fuel: allowance };
            if let Err(fault) = sampler.run(&plan.circuit, &plan.inputs(state), &mut hand) {
                batch.fault = Some((Blame::End, fault));
                break;
            }
            // Counting the row also bounds the memory of those that go on.
            spent += allowance - hand.fuel
                + plan.circuit.probes() as u64
                + if self.survey.rounds > 1 { 24 * alive.row(row).len() as u64 } else { 0 };
            if spent > fuel {
                return batch;
            }
            // A flag counts once in a trial, however many rounds it holds in.
            let held = || (0..marked.len()).filter(|flag| marked[*flag] == 1);
            before.clear();
            before.extend(held().map(|flag| *batch.tally.measure(flag)));
            sampler
                .probes(&plan.circuit)
                .enumerate()
                .for_each(|(probe, value)| plan.note(&mut batch.tally, probe, value, 1.0));
            held().zip(&before).for_each(|(flag, sum)| *batch.tally.measure(flag) = *sum);
            if let Some(mut next) = plan.leaves(sampler.joint(&plan.circuit)) {
                held().for_each(|flag| next[width + flag] = 1);
                match self.carry.tidy(&mut next[..width], &self.plans.faults) {
                    Ok(()) => drop(batch.next.add(&next, 1.0)),
                    Err(fault) => batch.fault = Some((Blame::End, fault)),
                }
            }
        }
        let played = self.played.fetch_add(rows.len() as u64, Ordering::Relaxed) + rows.len() as u64;
        if let Some((progress, expected)) = self.survey.progress.zip(self.expected) {
            progress((played as f64 / expected).min(1.0));
        }
        Batch { spent: Some(spent), ..batch }
    }
}
