//! Exact odds over several rounds: a Markov chain, each of whose transitions is worked out once.

use std::collections::BTreeMap;

use super::plan::{Cover, PlanError, Plans, Purpose};
use super::query::RoundEnding;
use super::tally::Tally;
use super::{Blame, Carry, OddsQuery, OddsResult};
use crate::diagnostic::Diagnostics;
use crate::limits;
use crate::tape::{Exact, Rows, TooLarge};

/// One way for a round to end with the combat still going.
struct Edge {
    state: usize,
    /// The measured flags that hold.
    flags: Vec<usize>,
}

struct Transition {
    tally: Tally,
    edges: Vec<(usize, f64)>,
}

/// What has been worked out with one plan.
#[derive(Default)]
struct Work {
    exact: Exact,
    /// The inputs that have been run, and the transition for each.
    inputs: (Rows, Vec<usize>),
    /// The joint results that have come up, and the edge for each.
    results: (Rows, Vec<Option<usize>>),
}

struct Chain<'a, 'p> {
    query: OddsQuery<'p>,
    carry: &'a Carry<'p>,
    plans: Plans<'a, 'p>,
    work: Vec<Work>,
    states: Rows,
    /// For each state that has been played from, its transition.
    known: Vec<usize>,
    transitions: Vec<Transition>,
    edges: Vec<Edge>,
    result: OddsResult<'p>,
    bytes: usize,
    fuel: u64,
}

/// Gives nothing if the odds are too large to work out with `fuel`.
pub fn follow<'p>(
    query: OddsQuery<'p>,
    carry: &Carry<'p>,
    fuel: &mut u64,
) -> Result<Option<OddsResult<'p>>, Diagnostics> {
    let mut chain = Chain {
        query,
        carry,
        plans: Plans::new(query, carry, Purpose::Exact),
        work: Vec::new(),
        states: Rows::certain(&carry.first()),
        known: Vec::new(),
        transitions: Vec::new(),
        edges: Vec::new(),
        result: query.blank(),
        bytes: 0,
        fuel: *fuel,
    };
    let fits = chain.play()?.is_ok();
    *fuel = chain.fuel;
    Ok(fits.then(|| chain.plans.complete(chain.result)))
}

impl Chain<'_, '_> {
    fn play(&mut self) -> Result<Result<(), TooLarge>, Diagnostics> {
        let mut chances = vec![1.0];
        // For a flag that can hold while the combat goes on: each state's chance without its having held.
        let mut unmarked: BTreeMap<usize, Vec<f64>> = BTreeMap::new();
        for round in 1..=self.query.rounds {
            self.plans.is_last = round == self.query.rounds;
            let (first_state, first_edge) = (self.known.len(), self.edges.len());
            let fresh = (first_state..self.states.len()).map(|state| self.states.row(state));
            let Cover { plans, fresh } = match self.plans.cover(fresh, &mut self.fuel) {
                Ok(cover) => cover,
                // Sampling would make the same plan.
                Err(PlanError::Overrun(error)) if self.query.rounds == 1 => return Err(error.into()),
                Err(_) => return Ok(Err(TooLarge)),
            };
            self.work.resize_with(self.plans.all.len(), Work::default);
            fresh.into_iter().for_each(|plan| self.work[plan] = Work::default());
            if let Err(error) = self.explore(&plans) {
                return Ok(Err(error));
            }
            for flag in self.edges[first_edge..].iter().flat_map(|edge| &edge.flags) {
                unmarked.entry(*flag).or_insert_with(|| chances.clone());
            }
            self.record(&chances, &unmarked);
            if self.result.undecided() < limits::NEGLIGIBLE || !self.result.failures.is_empty() {
                break;
            }
            let edges: usize =
                self.known.iter().map(|transition| self.transitions[*transition].edges.len()).sum();
            let cost = (edges + self.known.len() * self.query.measures.len()) * (1 + unmarked.len());
            let Some(fuel) = self.fuel.checked_sub(cost as u64) else { return Ok(Err(TooLarge)) };
            self.fuel = fuel;
            chances = self.advance(&chances, None);
            unmarked.iter_mut().for_each(|(flag, chances)| *chances = self.advance(chances, Some(*flag)));
        }
        Ok(Ok(()))
    }

    /// Works out the transitions of the states that are new, given the plan for each.
    fn explore(&mut self, plans: &[usize]) -> Result<(), TooLarge> {
        let (start, first) = (self.fuel, self.known.len());
        self.known.resize(first + plans.len(), 0);
        // Neighbours cost about the same, so a scattered order makes those done a fair sample of the rest.
        let mut order: Vec<u32> = (0..plans.len() as u32).collect();
        order.sort_by_key(|index| index.reverse_bits());
        for (done, index) in order.into_iter().map(|index| index as usize).enumerate() {
            // Give up early if the rest is far beyond reach. The first states fill the caches, hence the margin.
            let forecast = (start - self.fuel) / done.max(16) as u64 * (plans.len() - done) as u64;
            if forecast / 3 > self.fuel {
                return Err(TooLarge);
            }
            self.known[first + index] = self.transition(plans[index], first + index)?;
        }
        Ok(())
    }

    fn transition(&mut self, number: usize, state: usize) -> Result<usize, TooLarge> {
        let plan = &self.plans.all[number];
        let inputs = plan.inputs(self.states.row(state));
        let Work { exact, inputs: seen, results } = &mut self.work[number];
        if let Some(row) = seen.0.find(&inputs) {
            return Ok(seen.1[row]);
        }
        let mut tally = Tally::new(&self.query);
        let mut weights: Vec<(usize, f64)> = Vec::new();
        let mut places = rustc_hash::FxHashMap::default();
        let room = limits::ODDS_BYTES.saturating_sub(self.bytes + self.states.bytes()) / 4;
        let mut fits = true;
        let held = exact.bytes + results.0.bytes();
        (exact.fuel, exact.elsewhere) = (self.fuel, self.bytes + self.states.bytes());
        let done = exact.run(
            &plan.circuit,
            &inputs,
            |probe, value, weight| tally.note(plan.probes[probe], value, weight),
            |joint, weight| {
                fits &= results.0.bytes() < room;
                if fits && !plan.ends(joint) {
                    let row = results.0.add(joint, 0.0);
                    let place = *places.entry(row).or_insert(weights.len());
                    match weights.get_mut(place) {
                        Some((_, sum)) => *sum += weight,
                        None => weights.push((row, weight)),
                    }
                }
            },
        );
        self.fuel = exact.fuel;
        done?;
        for row in results.1.len()..results.0.len() {
            let Some(mut state) = plan.leaves(results.0.row(row).iter().copied()) else { continue };
            let flags = state.split_off(self.carry.width());
            let tidied = self.carry.tidy(&mut state, self.plans.faults());
            results.1.push(tidied.ok().map(|()| self.edges.len()));
            match tidied {
                Ok(()) => {
                    let flags = (0..flags.len()).filter(|flag| flags[*flag] == 1).collect();
                    self.edges.push(Edge { state: self.states.add(&state, 0.0), flags });
                }
                Err(fault) => drop(self.result.failures.insert((Blame::End, fault))),
            }
            self.bytes += 2 * size_of::<Edge>();
            self.fuel = self.fuel.checked_sub(8 * state.len() as u64).ok_or(TooLarge)?;
            fits &= self.states.len() <= limits::STATES
                && self.bytes + 2 * self.states.bytes() <= limits::ODDS_BYTES;
            if !fits {
                break;
            }
        }
        if !fits || tally.is_full() {
            return Err(TooLarge);
        }
        let edges: Vec<_> =
            weights.into_iter().filter_map(|(row, weight)| Some((results.1[row]?, weight))).collect();
        self.bytes += 16 * edges.len() + 8 * tally.size() + exact.bytes + results.0.bytes() - held;
        seen.0.add(&inputs, 0.0);
        seen.1.push(self.transitions.len());
        self.transitions.push(Transition { tally, edges });
        Ok(self.transitions.len() - 1)
    }

    /// Adds one round to the findings.
    fn record(&mut self, chances: &[f64], unmarked: &BTreeMap<usize, Vec<f64>>) {
        self.result.endings.push(RoundEnding::default());
        for (state, &chance) in chances.iter().enumerate().filter(|(_, chance)| **chance > 0.0) {
            let tally = &mut self.transitions[self.known[state]].tally;
            tally.add_to(&mut self.result, &self.query, chance);
            for (measure, total) in self.result.measures.iter_mut().enumerate() {
                *total +=
                    *tally.measure(measure) * unmarked.get(&measure).map_or(chance, |chances| chances[state]);
            }
        }
    }

    /// Each state's chance one round later, leaving out the rounds in which `without` held.
    fn advance(&self, chances: &[f64], without: Option<usize>) -> Vec<f64> {
        let mut next = vec![0.0; self.states.len()];
        for (state, chance) in chances.iter().enumerate().filter(|(_, chance)| **chance > 0.0) {
            for &(edge, weight) in &self.transitions[self.known[state]].edges {
                let edge = &self.edges[edge];
                if without.is_none_or(|flag| !edge.flags.contains(&flag)) {
                    next[edge.state] += chance * weight;
                }
            }
        }
        next
    }
}
