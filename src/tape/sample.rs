//! Runs a tape once, with seeded dice.

use rand_chacha::ChaCha8Rng;
use rand_chacha::rand_core::{Rng, SeedableRng};
use rustc_hash::{FxHashMap, FxHashSet};

use super::op::{Op, is_fault};
use super::{Circuit, DiceOp, DiceOpKind, Exact, Tape, run};
use crate::limits;

/// Dice that fall the same way for the same seed, on every machine and in every release.
#[derive(Clone, Debug)]
pub struct Dice(ChaCha8Rng);

impl Dice {
    /// Different streams of one seed are independent.
    pub fn new(seed: u64, stream: u64) -> Self {
        let mut generator = ChaCha8Rng::seed_from_u64(seed);
        generator.set_stream(stream);
        Self(generator)
    }

    pub fn roll(&mut self, faces: i64) -> i64 {
        ((u128::from(self.0.next_u64()) * faces as u128) >> 64) as i64 + 1
    }

    pub fn fraction(&mut self) -> f64 {
        (self.0.next_u64() >> 11) as f64 / (1u64 << 53) as f64
    }
}

/// Many samplers run at once, so each may cache only this share of what exact odds may.
const CACHE_SHARE: usize = 16;

/// Serves one circuit only.
#[derive(Default)]
pub struct Sampler {
    exact: Exact,
    /// For each table of exact odds that has been drawn from, the running total of its chances.
    totals: FxHashMap<usize, Vec<f64>>,
    /// Small blocks whose exact odds turned out too costly all the same.
    costly: FxHashSet<usize>,
    registers: Vec<i64>,
    spare: Vec<Vec<i64>>,
}

/// The dice, and the work that is left.
pub struct Hand<'a> {
    pub dice: &'a mut Dice,
    pub fuel: u64,
}

impl Hand<'_> {
    fn burn(&mut self, work: usize, toss: &DiceOp) -> Result<(), i64> {
        self.fuel = self.fuel.checked_sub(work as u64).ok_or(toss.overrun)?;
        Ok(())
    }
}

impl Sampler {
    /// Runs the circuit. The error is the fault of the toss that used up the fuel.
    pub fn run(&mut self, circuit: &Circuit, inputs: &[i64], hand: &mut Hand<'_>) -> Result<(), i64> {
        let mut registers = std::mem::take(&mut self.registers);
        if registers.is_empty() {
            registers.clone_from(&circuit.main.registers);
        }
        let done = self.run_tape(circuit, &circuit.main, &mut registers, inputs, hand);
        self.registers = registers;
        done
    }

    pub fn joint<'a>(&'a self, circuit: &'a Circuit) -> impl Iterator<Item = i64> {
        circuit.main.joint.iter().map(|register| self.registers[*register as usize])
    }

    pub fn probes<'a>(&'a self, circuit: &'a Circuit) -> impl Iterator<Item = i64> {
        circuit.main.probes.iter().map(|register| self.registers[*register as usize])
    }

    fn run_tape(
        &mut self,
        circuit: &Circuit,
        tape: &Tape,
        registers: &mut [i64],
        inputs: &[i64],
        hand: &mut Hand<'_>,
    ) -> Result<(), i64> {
        registers[..tape.inputs].copy_from_slice(inputs);
        let mut given = self.spare.pop().unwrap_or_default();
        for segment in &tape.segments {
            if let Some(draw) = &segment.draw {
                let count = registers[draw.inputs[0] as usize];
                let places = draw.outputs.start as usize..draw.outputs.end as usize;
                if count == 0 || is_fault(count) {
                    registers[places].fill(count);
                } else if draw.toss.kind == DiceOpKind::Die {
                    registers[places.start] = hand.dice.roll(count);
                } else {
                    given.clear();
                    given.extend(draw.inputs.iter().map(|register| registers[*register as usize]));
                    self.toss(circuit, &draw.toss, &mut given, &mut registers[places], hand)?;
                }
            }
            hand.fuel = hand.fuel.saturating_sub(segment.code.len() as u64 + 4);
            run(&segment.code, registers);
        }
        self.spare.push(given);
        Ok(())
    }

    /// The exact odds of one run of a small block, from which it can be thrown at one go.
    fn table(
        &mut self,
        circuit: &Circuit,
        toss: &DiceOp,
        inputs: &[i64],
        hand: &mut Hand<'_>,
    ) -> Option<usize> {
        let block = &circuit.blocks[toss.block];
        if !block.is_small() || self.costly.contains(&toss.block) {
            return None;
        }
        let lent = hand.fuel / 8;
        (self.exact.fuel, self.exact.elsewhere) =
            (lent, limits::ODDS_BYTES - limits::ODDS_BYTES / CACHE_SHARE);
        let odds = self.exact.odds_of_block(circuit, toss, inputs);
        hand.fuel -= lent - self.exact.fuel;
        odds.map_err(|_| self.costly.insert(toss.block)).ok()
    }

    fn toss(
        &mut self,
        circuit: &Circuit,
        toss: &DiceOp,
        inputs: &mut [i64],
        outputs: &mut [i64],
        hand: &mut Hand<'_>,
    ) -> Result<(), i64> {
        let count = std::mem::replace(&mut inputs[0], 1) as usize;
        hand.burn(16 + inputs.len() + outputs.len() + 8 * count, toss)?;
        outputs.fill(0);
        let mut keep = |index: usize, place: usize, value: i64| match toss.kind {
            DiceOpKind::Sum => outputs[0] = Op::Add.checked(outputs[0], value, toss.overrun),
            DiceOpKind::Pool(_) => outputs[index] = value,
            _ => outputs[place] = value,
        };
        if let Some(table) = self.table(circuit, toss, inputs, hand) {
            let odds = self.exact.odds(table);
            let running = |total: &mut f64, (_, chance): (_, f64)| {
                Some(std::mem::replace(total, *total + chance) + chance)
            };
            let totals = self.totals.entry(table).or_insert_with(|| odds.iter().scan(0.0, running).collect());
            for index in 0..count {
                let fraction = hand.dice.fraction();
                let row = odds.row(totals.partition_point(|total| *total <= fraction).min(odds.len() - 1));
                row.iter().enumerate().for_each(|(place, value)| keep(index, place, *value));
            }
        } else {
            let block = &circuit.blocks[toss.block];
            let mut registers = self.spare.pop().unwrap_or_default();
            registers.clone_from(&block.registers);
            hand.burn(registers.len() / 4, toss)?;
            for index in 0..count {
                hand.burn(4, toss)?;
                limits::deeper(|| self.run_tape(circuit, block, &mut registers, &inputs[1..], hand))?;
                block
                    .joint
                    .iter()
                    .enumerate()
                    .for_each(|(place, register)| keep(index, place, registers[*register as usize]));
            }
            self.spare.push(registers);
        }
        if let DiceOpKind::Pool(_) = toss.kind {
            outputs[..count].sort_unstable();
        }
        Ok(())
    }
}
