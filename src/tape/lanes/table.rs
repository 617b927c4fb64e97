//! Tables: the exact distributions of small draws, arranged so that one random number picks a result.
//!
//! Twenty attacks, each with dice to hit, wound and save, are then one look-up. A table is built when its inputs are
//! first met. A block whose tables cost more to build than they save is run on lanes instead.

use std::sync::Arc;

use rustc_hash::FxHashMap;

use super::column::widen;
use crate::budget::Budget;
use crate::limits;
use crate::tape::bytecode::{DiceOp, DiceOpKind, Tape};
use crate::tape::exact::ExactSolver;
use crate::tape::rows::{RowMap, Rows};

/// A block with more paths than this has no tables.
const MAX_PATHS: u64 = 1 << 20;
/// Nor has a block that is run once, if it has more inputs than this. Too few trials would share each table.
const MAX_INPUTS: usize = 5;
/// The work that a block's tables may take before any has been used.
const FIRST_ALLOWANCE: u64 = 300_000;
/// What each run of a block that is looked up adds to that.
const ALLOWANCE_PER_RUN: u64 = 8;
/// Several samplers run at once, so each may cache only this much.
const CACHE_BYTES: usize = limits::ODDS_BYTES / 32;
/// How many of a random number's highest bits say where the search for its result begins.
const GUIDE_BITS: u32 = 6;

/// One distribution.
pub(super) struct Table {
    /// For each result, the highest random number that picks it.
    ceilings: Box<[u64]>,
    /// For each value of the highest bits, the first result that it can pick.
    guide: [u32; 1 << GUIDE_BITS],
    /// The results, end to end.
    cells: Box<[i64]>,
    width: usize,
}

impl Table {
    fn new(distribution: &Rows) -> Self {
        let mut total = 0.0;
        let ceiling = |(_, chance)| {
            total += chance;
            (total * u64::MAX as f64) as u64
        };
        let mut ceilings: Box<[u64]> = distribution.iter().map(ceiling).collect();
        // Rounding can leave the total just short of 1.
        if let Some(last) = ceilings.last_mut() {
            *last = u64::MAX;
        }
        let mut first = 0;
        let guide = std::array::from_fn(|bits| {
            while ceilings[first] < (bits as u64) << (u64::BITS - GUIDE_BITS) {
                first += 1;
            }
            first as u32
        });
        let cells: Box<[i64]> = distribution.iter().flat_map(|(row, _)| row).copied().collect();
        Self { width: cells.len() / ceilings.len(), ceilings, guide, cells }
    }

    #[inline(always)]
    pub fn pick(&self, random: u64) -> &[i64] {
        let mut index = self.guide[(random >> (u64::BITS - GUIDE_BITS)) as usize] as usize;
        while self.ceilings[index] < random {
            index += 1;
        }
        &self.cells[index * self.width..][..self.width]
    }
}

/// The tables of one kind of draw.
struct Family {
    op: DiceOp,
    /// An index into `Tables::tables`, by the draw's inputs.
    by_inputs: RowMap<u32>,
    /// The same, by inputs that have been packed into one number.
    by_packed_inputs: FxHashMap<u128, u32>,
    /// The work that may still go into tables. It is `None` once one has needed more.
    allowance: Option<u64>,
}

/// Identifies a [`Family`].
#[derive(Clone, Copy)]
pub(super) struct FamilyId(usize);

/// All the tables that one sampler has built. Like a solver, it serves circuits that share their blocks.
#[derive(Default)]
pub(super) struct Tables {
    solver: ExactSolver,
    family_of: FxHashMap<DiceOp, FamilyId>,
    families: Vec<Family>,
    tables: Vec<Table>,
}

impl Tables {
    /// Returns the family of a draw that runs a block, unless it should have no tables. A pool's tables are those of
    /// a single run.
    pub fn family(&mut self, blocks: &[Arc<Tape>], op: &DiceOp) -> Option<FamilyId> {
        let block = &blocks[op.block];
        if block.paths > MAX_PATHS || (op.kind == DiceOpKind::Once && block.input_count > MAX_INPUTS) {
            return None;
        }
        let kind = if op.kind == DiceOpKind::Sum { op.kind } else { DiceOpKind::Once };
        let op = DiceOp { kind, paths: 0, ..*op };
        let id = *self.family_of.entry(op).or_insert_with(|| {
            let (by_inputs, by_packed_inputs) = (RowMap::default(), FxHashMap::default());
            self.families.push(Family { op, by_inputs, by_packed_inputs, allowance: Some(FIRST_ALLOWANCE) });
            FamilyId(self.families.len() - 1)
        });
        self.families[id.0].allowance.map(|_| id)
    }

    /// Notes that a family has saved some runs of its block.
    pub fn credit(&mut self, family: FamilyId, runs: u64) {
        if let Some(allowance) = &mut self.families[family.0].allowance {
            *allowance += ALLOWANCE_PER_RUN * runs;
        }
    }

    /// Finds or builds the table for a draw's inputs, which begin with its count.
    #[inline]
    pub fn find(
        &mut self,
        blocks: &[Arc<Tape>],
        family: FamilyId,
        inputs: &[i64],
        budget: &mut Budget,
    ) -> Option<u32> {
        self.families[family.0].by_inputs.get(inputs).or_else(|| self.build(blocks, family, inputs, budget))
    }

    /// Like [`find`](Self::find), for `count` narrow inputs that are packed with the first in the highest bits.
    #[inline(always)]
    pub fn find_packed(
        &mut self,
        blocks: &[Arc<Tape>],
        family: FamilyId,
        (packed, count): (u128, usize),
        budget: &mut Budget,
    ) -> Option<u32> {
        let found = self.families[family.0].by_packed_inputs.get(&packed).copied();
        found.or_else(|| self.unpack_and_find(blocks, family, (packed, count), budget))
    }

    #[cold]
    fn unpack_and_find(
        &mut self,
        blocks: &[Arc<Tape>],
        family: FamilyId,
        (packed, count): (u128, usize),
        budget: &mut Budget,
    ) -> Option<u32> {
        let inputs: Vec<i64> = (0..count).rev().map(|index| widen((packed >> (16 * index)) as i16)).collect();
        let table = self.find(blocks, family, &inputs, budget)?;
        self.families[family.0].by_packed_inputs.insert(packed, table);
        Some(table)
    }

    #[cold]
    fn build(
        &mut self,
        blocks: &[Arc<Tape>],
        family: FamilyId,
        inputs: &[i64],
        budget: &mut Budget,
    ) -> Option<u32> {
        let Family { op, by_inputs, allowance, .. } = &mut self.families[family.0];
        let (limit, spent_before) = (allowance.take()?, budget.spent());
        self.solver.reserved_bytes =
            limits::ODDS_BYTES - CACHE_BYTES + self.tables.len() * size_of::<Table>();
        let distribution = budget.lend(limit.min(budget.remaining() / 8), |loan| {
            loan.spend(1 << GUIDE_BITS)?;
            self.solver.distribution_of(blocks, op, inputs, loan)
        });
        self.tables.push(Table::new(distribution.ok()?));
        *allowance = Some(limit - (budget.spent() - spent_before));
        let index = self.tables.len() as u32 - 1;
        by_inputs.insert_if_absent(inputs, index);
        Some(index)
    }

    #[inline(always)]
    pub fn get(&self, index: u32) -> &Table {
        &self.tables[index as usize]
    }
}
