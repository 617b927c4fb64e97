//! Runs a tape once, with seeded dice.

use rand_chacha::ChaCha8Rng;
use rand_chacha::rand_core::{Rng, SeedableRng};

use super::op::{Op, is_fault};
use super::{Circuit, Exact, Tape, Toss, TossKind, run};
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

/// Serves one circuit only.
#[derive(Default)]
pub struct Sampler {
    exact: Exact,
    registers: Vec<i64>,
}

impl Sampler {
    /// Runs the circuit, taking its work from `fuel`. The error is the fault of the toss that used it up.
    pub fn run(
        &mut self,
        circuit: &Circuit,
        inputs: &[i64],
        dice: &mut Dice,
        fuel: &mut u64,
    ) -> Result<(), i64> {
        let mut registers = std::mem::take(&mut self.registers);
        if registers.is_empty() {
            registers.clone_from(&circuit.main.registers);
        }
        let done = self.run_tape(circuit, &circuit.main, &mut registers, inputs, dice, fuel);
        self.registers = registers;
        done
    }

    pub fn joint<'a>(&'a self, circuit: &'a Circuit) -> impl Iterator<Item = i64> {
        circuit.main.joint.iter().map(|register| self.registers[*register as usize])
    }

    pub fn probes<'a>(&'a self, circuit: &'a Circuit) -> impl Iterator<Item = i64> {
        circuit.main.probes.iter().map(|register| self.registers[*register as usize])
    }

    #[inline]
    fn run_tape(
        &mut self,
        circuit: &Circuit,
        tape: &Tape,
        registers: &mut [i64],
        inputs: &[i64],
        dice: &mut Dice,
        fuel: &mut u64,
    ) -> Result<(), i64> {
        registers[..inputs.len()].copy_from_slice(inputs);
        let mut given = Vec::new();
        for segment in &tape.segments {
            if let Some(draw) = &segment.draw {
                given.clear();
                given.extend(draw.inputs.iter().map(|register| registers[*register as usize]));
                let outputs = &mut registers[draw.outputs.start as usize..draw.outputs.end as usize];
                self.toss(circuit, &draw.toss, &given, outputs, dice, fuel)?;
            }
            *fuel = fuel.saturating_sub(segment.code.len() as u64 + 4);
            run(&segment.code, registers);
        }
        Ok(())
    }

    fn toss(
        &mut self,
        circuit: &Circuit,
        toss: &Toss,
        inputs: &[i64],
        outputs: &mut [i64],
        dice: &mut Dice,
        fuel: &mut u64,
    ) -> Result<(), i64> {
        let count = inputs[0];
        if count == 0 || is_fault(count) {
            outputs.fill(count);
            return Ok(());
        }
        if toss.kind == TossKind::Die {
            outputs[0] = dice.roll(count);
            return Ok(());
        }
        *fuel = fuel.checked_sub(16 + outputs.len() as u64).ok_or(toss.overrun)?;
        let block = &circuit.blocks[toss.block];
        let once = Toss { kind: TossKind::Once, paths: block.paths(), ..*toss };
        let mut registers = Vec::new();
        // A small block is thrown at one go, from its exact odds.
        self.exact.fuel = *fuel / 2;
        let gated: Vec<i64> = std::iter::once(1).chain(inputs[1..].iter().copied()).collect();
        let odds = once
            .is_small()
            .then(|| self.exact.odds_of(circuit, &once, &gated, block.joint.len()).ok())
            .flatten();
        *fuel -= *fuel / 2 - self.exact.fuel;
        if odds.is_none() {
            registers.clone_from(&block.registers);
        }
        outputs.fill(0);
        let mut result = vec![0; block.joint.len()];
        for index in 0..if toss.kind == TossKind::Once { 1 } else { count as usize } {
            *fuel = fuel.checked_sub(8).ok_or(toss.overrun)?;
            if let Some(odds) = odds.map(|odds| self.exact.odds(odds)) {
                let mut left = dice.fraction();
                let passed = odds.iter().take_while(|(_, chance)| {
                    left -= chance;
                    left >= 0.0
                });
                let passed = passed.count();
                *fuel = fuel.saturating_sub(passed as u64);
                result.copy_from_slice(odds.row(passed.min(odds.len() - 1)));
            } else {
                limits::deeper(|| self.run_tape(circuit, block, &mut registers, &inputs[1..], dice, fuel))?;
                result
                    .iter_mut()
                    .zip(&block.joint)
                    .for_each(|(value, register)| *value = registers[*register as usize]);
            }
            match toss.kind {
                TossKind::Sum => outputs[0] = Op::Add.checked(outputs[0], result[0], toss.overrun),
                TossKind::Pool(_) => outputs[index] = result[0],
                _ => outputs.copy_from_slice(&result),
            }
        }
        if let TossKind::Pool(_) = toss.kind {
            outputs[..count as usize].sort_unstable();
        }
        Ok(())
    }
}
