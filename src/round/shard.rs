//! Plays one round for a share of the trials, and sorts those that go on by the plan that they need next.

use indexmap::IndexMap;
use rustc_hash::FxBuildHasher;

use super::carry::Carry;
use super::plan::{Plan, PlanCode, PlanId, Planner};
use super::probe::{Probe, sum};
use super::query::OddsQuery;
use super::state::RoundState;
use super::tally::Tally;
use crate::budget::Budget;
use crate::tape::lanes::{Batch, BatchResults, Column, Lane, Sampler, Values};
use crate::tape::op::{as_fault, is_fault};

/// Trials that agree in their fixed columns, and so share a plan.
struct Group {
    seeds: Vec<u64>,
    /// The columns of their states. Then, for each measure, whether it is a flag that has held.
    columns: Vec<Column>,
}

/// By the values of their fixed columns.
type Groups = IndexMap<Vec<i64>, Group, FxBuildHasher>;

/// Trials that one core plays. It has caches of its own, so its work does not depend on how shards are scheduled.
#[derive(Default)]
pub struct Shard {
    sampler: Sampler,
    groups: Groups,
}

/// What all the shards need in order to play a round.
#[derive(Clone, Copy)]
pub struct RoundContext<'a, 'p> {
    pub query: &'a OddsQuery<'p>,
    pub carry: &'a Carry<'p>,
    pub planner: &'a Planner<'a, 'p>,
    /// How many rounds have been played.
    pub round: u32,
    /// Is told the size of each batch that has been played.
    pub on_batch: &'a (dyn Fn(usize) + Sync),
}

impl Shard {
    /// Replaces its trials with new ones, at the start of the first round.
    pub fn begin(&mut self, seeds: Vec<u64>, state: &RoundState, measure_count: usize) {
        let values = state.columns.iter().copied().chain(std::iter::repeat_n(0, measure_count));
        let columns = values.map(|value| Column::Same(value, seeds.len())).collect();
        self.groups.clear();
        if !seeds.is_empty() {
            self.groups.insert(Vec::new(), Group { seeds, columns });
        }
    }

    pub fn trial_count(&self) -> usize {
        self.groups.values().map(|group| group.seeds.len()).sum()
    }

    /// Returns two states for each group: the least value of each column, and the greatest.
    pub fn extreme_states(&self, width: usize) -> impl Iterator<Item = [RoundState; 2]> {
        self.groups.values().map(move |group| {
            let (low, high) = group.columns[..width].iter().map(|column| column.values().bounds()).unzip();
            [RoundState { columns: low }, RoundState { columns: high }]
        })
    }

    /// Plays a round, given a plan for each group. Returns `None` if that exhausts `budget` or fills the tally.
    pub fn play_round(
        &mut self,
        context: RoundContext<'_, '_>,
        plans: &[PlanId],
        budget: &mut Budget,
    ) -> Option<Tally> {
        let mut tally = Tally::new(context.query);
        for (group, plan) in std::mem::take(&mut self.groups).into_values().zip(plans) {
            let plan = &context.planner[*plan];
            let PlanCode::Sampled(program) = &plan.code else { return None };
            for (index, seeds) in group.seeds.chunks(program.max_lanes()).enumerate() {
                let start = index * program.max_lanes();
                let columns: Vec<Values<'_>> = group
                    .columns
                    .iter()
                    .map(|column| column.values().slice(start..start + seeds.len()))
                    .collect();
                let limit = context.query.context.round_work().saturating_mul(seeds.len() as u64);
                let is_limit_of_round = limit <= budget.remaining();
                let (batch, inputs) = (Batch { program, seeds }, plan.inputs(&columns));
                let results =
                    match budget.lend(limit, |loan| self.sampler.run(batch, inputs, context.round, loan)) {
                        Ok(results) => results,
                        Err(fault) if is_limit_of_round => {
                            tally.record_failed_trial(fault);
                            return Some(tally);
                        }
                        Err(_) => return None,
                    };
                for (probe, values) in plan.probes.iter().zip(results.probes()) {
                    tally.record_trials(*probe, values);
                }
                let has_held = &columns[context.carry.width()..];
                let handover = Handover { context, seeds, tally: &mut tally, groups: &mut self.groups };
                let work = handover.run(plan, results, has_held);
                budget.spend(work + (seeds.len() + columns.len()) as u64).ok()?;
                (context.on_batch)(seeds.len());
                if tally.is_full() {
                    return None;
                }
            }
        }
        Some(tally)
    }
}

/// Passes the trials of one batch on to the next round.
struct Handover<'a, 'p> {
    context: RoundContext<'a, 'p>,
    seeds: &'a [u64],
    tally: &'a mut Tally,
    groups: &'a mut Groups,
}

impl Handover<'_, '_> {
    /// Returns the work that it took.
    fn run(mut self, plan: &Plan, results: BatchResults<'_>, has_held: &[Values<'_>]) -> u64 {
        let trial_count = self.seeds.len();
        let values: Vec<Values<'_>> = plan
            .handover(results.joint().map(Values::simplified), |value| Values::Same(value, trial_count))
            .collect();
        let Some((goes_on, rest)) = values.split_first() else { return 0 };
        let (state, flags) = rest.split_at(self.context.carry.width());
        let merged = self.merge_flags(flags, has_held);
        let flags =
            flags.iter().zip(&merged).map(|(now, merged)| merged.as_ref().map_or(*now, Column::values));
        let columns: Vec<Values<'_>> = state.iter().copied().chain(flags).collect();

        let mut survivors: Vec<Lane> = (0..trial_count as Lane).collect();
        goes_on.retain_positive(&mut survivors);
        let varying = columns.iter().filter(|values| !matches!(values, Values::Same(..))).count();
        let mut work = survivors.len() * varying / 2;
        for lanes in self.partition(survivors, state) {
            self.add_to_group(&lanes, &columns);
            work += 4 * columns.len();
        }
        work as u64
    }

    /// A flag counts once in a trial. For each that had held already in some trials, this takes those back from the
    /// tally, and returns whether it has held by now.
    fn merge_flags(&mut self, flags: &[Values<'_>], has_held: &[Values<'_>]) -> Vec<Option<Column>> {
        let merge = |(measure, (now, before)): (usize, (&Values<'_>, &Values<'_>))| {
            if let Values::Same(0, _) = before.simplified() {
                return None;
            }
            let counts = (0..self.seeds.len())
                .map(|lane| i16::from(now.get(lane) == 1) + i16::from(before.get(lane) == 1));
            let mut counts: Vec<i16> = counts.collect();
            let repeats = counts.iter().filter(|count| **count == 2).count();
            self.tally.record(Probe::Sum(sum::MEASURES + measure), -1, repeats as f64);
            counts.iter_mut().for_each(|count| *count = (*count).min(1));
            Some(Column::Narrow(counts))
        };
        flags.iter().zip(has_held).enumerate().map(merge).collect()
    }

    /// Splits lanes into parts that agree in each fixed column, and in which faults they have.
    fn partition(&self, lanes: Vec<Lane>, state: &[Values<'_>]) -> Vec<Vec<Lane>> {
        let mut parts = if lanes.is_empty() { Vec::new() } else { vec![lanes] };
        for (column, values) in state.iter().enumerate().filter(|(_, it)| !matches!(it, Values::Same(..))) {
            let is_fixed = self.context.planner.is_fixed(column, 0);
            if !is_fixed && !is_fault(values.bounds().0) {
                continue;
            }
            let key = |lane: &Lane| {
                let value = values.get(usize::from(*lane));
                if is_fixed || as_fault(value).is_some() { value } else { 0 }
            };
            // What differs from a part's first lane becomes a new part, which is split in its turn.
            let mut index = 0;
            while let Some(part) = parts.get_mut(index) {
                let first = key(&part[0]);
                if part.iter().any(|lane| key(lane) != first) {
                    let rest = part.extract_if(.., |lane| key(lane) != first).collect();
                    parts.push(rest);
                }
                index += 1;
            }
        }
        parts
    }

    /// Adds one part to its group. Its first lane speaks for the rest.
    fn add_to_group(&mut self, lanes: &[Lane], columns: &[Values<'_>]) {
        let RoundContext { carry, planner, .. } = self.context;
        let mut state: RoundState =
            columns[..carry.width()].iter().map(|values| values.get(lanes[0].into())).collect();
        if let Err(fault) = carry.normalize(&mut state, planner.faults()) {
            return self.tally.record_failed_trial(fault);
        }
        let new_group = || Group { seeds: Vec::new(), columns: vec![Column::EMPTY; columns.len()] };
        let group = self.groups.entry(planner.fixed_values(&state.columns)).or_insert_with(new_group);
        group.seeds.extend(lanes.iter().map(|lane| self.seeds[usize::from(*lane)]));
        for (index, (column, values)) in group.columns.iter_mut().zip(columns).enumerate() {
            let fixed = state.columns.get(index).filter(|value| planner.is_fixed(index, **value));
            column.extend(fixed.map_or(*values, |value| Values::Same(*value, self.seeds.len())), lanes);
        }
    }
}
