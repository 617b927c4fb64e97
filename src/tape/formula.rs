//! A graph with no dice, compiled to be evaluated again and again.
//!
//! Choosing what to do next costs more than most instructions do. So the instructions are sorted into *runs* of one
//! operation, and the choice is made once for each run.

use std::ops::Range;

use indexmap::IndexMap;

use super::bytecode::{Instruction, Register, Tape};
use super::graph::Graph;
use super::op::Op;
use super::term::Term;

pub struct Formula {
    /// The inputs come first. The length is a power of two.
    registers: Box<[i64]>,
    /// Each has its operation, whether that is checked, and its part of `instructions`.
    runs: Vec<(Op, bool, Range<usize>)>,
    /// Each is a destination and three operands.
    instructions: Vec<[Register; 4]>,
    results: Vec<Register>,
}

impl Formula {
    /// Compiles what the results need. Also returns the graph's inputs that it reads, in the order in which it takes them.
    pub fn new(graph: &Graph, results: &[Term]) -> (Self, Vec<Term>) {
        let (Tape { mut registers, segments, probes, .. }, inputs) = Tape::compile(graph, &[], results, 0);
        registers.resize(registers.len().next_power_of_two(), 0);
        let mut formula =
            Self { registers: registers.into(), runs: Vec::new(), instructions: Vec::new(), results: probes };
        formula.schedule(&segments[0].code);
        (formula, inputs)
    }

    /// Makes each run of the operation that has the most instructions ready, and of all that those make ready.
    fn schedule(&mut self, code: &[Instruction]) {
        let mut writer: Vec<Option<usize>> = vec![None; self.registers.len()];
        let (mut readers, mut waiting_for) = (vec![Vec::new(); code.len()], vec![0; code.len()]);
        let mut ready: IndexMap<(Op, bool), Vec<usize>> = IndexMap::new();
        let kind = |index: usize| (code[index].op, code[index].is_checked);
        for (index, instruction) in code.iter().enumerate() {
            for earlier in instruction.operands.iter().filter_map(|register| writer[*register as usize]) {
                readers[earlier].push(index);
                waiting_for[index] += 1;
            }
            writer[instruction.destination as usize] = Some(index);
            ready.entry(kind(index)).or_default().extend((waiting_for[index] == 0).then_some(index));
        }
        while let Some((&(op, is_checked), _)) =
            ready.iter().filter(|(_, it)| !it.is_empty()).max_by_key(|(_, it)| it.len())
        {
            let start = self.instructions.len();
            while !ready[&(op, is_checked)].is_empty() {
                for index in std::mem::take(&mut ready[&(op, is_checked)]) {
                    let Instruction { destination, operands: [a, b, c], .. } = code[index];
                    self.instructions.push([destination, a, b, c]);
                    for &reader in &readers[index] {
                        waiting_for[reader] -= 1;
                        ready[&kind(reader)].extend((waiting_for[reader] == 0).then_some(reader));
                    }
                }
            }
            self.runs.push((op, is_checked, start..self.instructions.len()));
        }
    }

    #[inline]
    pub fn set_input(&mut self, index: usize, value: i64) {
        self.registers[index] = value;
    }

    /// Returns the results for the inputs as they stand.
    #[inline]
    pub fn evaluate(&mut self) -> impl Iterator<Item = i64> {
        for (op, is_checked, range) in &self.runs {
            let (run, registers) = (&self.instructions[range.clone()], &mut *self.registers);
            // Each arm names its operation, so that it gets a loop of its own.
            match op {
                _ if *is_checked => execute(run, registers, |a, b, c| op.apply_checked(a, b, c)),
                Op::Add => execute(run, registers, |a, b, c| Op::Add.apply_unchecked(a, b, c)),
                Op::Subtract => execute(run, registers, |a, b, c| Op::Subtract.apply_unchecked(a, b, c)),
                Op::Multiply => execute(run, registers, |a, b, c| Op::Multiply.apply_unchecked(a, b, c)),
                Op::Min => execute(run, registers, |a, b, c| Op::Min.apply_unchecked(a, b, c)),
                Op::Max => execute(run, registers, |a, b, c| Op::Max.apply_unchecked(a, b, c)),
                Op::Less => execute(run, registers, |a, b, c| Op::Less.apply_unchecked(a, b, c)),
                Op::AtMost => execute(run, registers, |a, b, c| Op::AtMost.apply_unchecked(a, b, c)),
                Op::Select => execute(run, registers, |a, b, c| Op::Select.apply_unchecked(a, b, c)),
                _ => execute(run, registers, |a, b, c| op.apply_unchecked(a, b, c)),
            }
        }
        self.results.iter().map(|register| self.registers[*register as usize])
    }
}

/// The mask changes no index, but it lets the compiler leave out the bounds checks.
#[inline(always)]
fn execute(run: &[[Register; 4]], registers: &mut [i64], apply: impl Fn(i64, i64, i64) -> i64) {
    let Some(mask) = registers.len().checked_sub(1) else { return };
    for &[destination, a, b, c] in run {
        let read = |register: Register| registers[register as usize & mask];
        registers[destination as usize & mask] = apply(read(a), read(b), read(c));
    }
}
