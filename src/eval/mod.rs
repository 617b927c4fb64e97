//! Evaluates values and bonuses by walking their expression trees.
//!
//! The evaluator works on [`Term`]s, so one implementation serves two purposes. When every fact is given and the
//! dice are seeded, every term is a known number: it is an ordinary interpreter, which can record a trace and a
//! story. Otherwise it is a partial evaluator, which folds what is known and leaves the rest as a [`Graph`] for
//! `tape` to compile. A branch whose test is not known evaluates both arms, and selects between them.
//!
//! Errors are not returned. A fault is a value (see `fault.rs`), and once the budget is exhausted every
//! expression evaluates to 0, so a caller must call `check_budget` before it trusts a result.
//!
//! # The stack
//!
//! Deep rules recurse through `eval`, `compound`, `read`, `read_definition`, `enter_frame` and `eval_body`
//! thousands of times. A native build grows its stack, but WebAssembly cannot, and its margin is thin. The `inline`
//! attributes in this module keep those frames small. Add no locals or calls to that path.

mod best;
mod body;
mod clause_log;
mod dice;
mod dice_facts;
mod expression;
mod fault;
mod format;
mod frame;
mod list;
mod navigation;
mod read;
mod reuse;
mod roll;
mod score;
mod slot;
pub mod story;
mod table;
mod target;
mod tie;
pub mod trace;
mod value;

use indexmap::IndexMap;
use rustc_hash::{FxBuildHasher, FxHashMap};

pub use clause_log::ClauseLog;
pub use fault::{Fault, Faults};
pub use format::format_number;
pub use frame::Frame;
pub use slot::{all_slots, slot_owner};
pub use tie::{Tie, TieOverride, TieSite};
pub use value::{ListItem, Value};

use crate::budget::Budget;
use crate::check::{Program, Query};
use crate::combat::{FactSlot, Roster};
use crate::diagnostic::Diagnostic;
use crate::layer::DefId;
use crate::syntax::ast::Thing;
use crate::tape::{Dice, FaultCode, Graph, Term, YES};
use frame::Local;
use read::{Memo, MemoKey};
use reuse::{Call, OutcomeSet, ReusableRoll};
use trace::TraceNodeId;

/// The work that is counted for each node of the graph and each memoised result. It bounds their memory.
const ALLOCATION_COST: u64 = 12;

/// Which units take part in a round. Both lists are indexed by unit.
#[derive(Clone, Debug, PartialEq, Eq, Hash)]
pub struct Lineup {
    /// Whether the unit has not left in an earlier round.
    pub present: Vec<bool>,
    /// Whether it has an enemy to fight. A unit that is present and not engaged is a bystander.
    pub engaged: Vec<bool>,
}

impl Lineup {
    /// The lineup of the first round, as the combat file has it.
    pub fn initial(program: &Program, roster: &Roster) -> Self {
        let units = 0..roster.units.len();
        Self {
            present: vec![true; units.len()],
            engaged: units.map(|unit| !roster.foes(program, unit).is_empty()).collect(),
        }
    }
}

/// The state of one round's evaluation.
pub struct Evaluator<'p> {
    pub program: &'p Program,
    pub roster: &'p Roster,
    pub lineup: Lineup,
    pub graph: Graph,
    pub faults: Faults<'p>,

    /// Whether the outcomes in the combat file are taken as what happened. Otherwise they are ignored.
    pub takes_outcomes: bool,
    /// If `None`, dice stay symbolic.
    pub dice: Option<Dice>,
    /// If `Some`, it records how each result was reached.
    pub trace: Option<trace::Trace<'p>>,
    /// If `Some`, it records what is said and rolled.
    pub story: Option<story::Story>,
    /// If `Some`, it collects each tie that names may decide, with the condition under which they do.
    pub ties: Option<Vec<(Tie, Term)>>,
    /// Settles the ties at one site in favour of one thing, in place of the first by name.
    pub tie_override: Option<TieOverride>,
    /// If `Some`, it collects the faults of missing numbers. Each is replaced by a guess, so that evaluation goes
    /// on to find the next.
    pub guessed_facts: Option<Vec<FaultCode>>,
    /// If `Some`, it records the clauses that had an effect.
    pub clause_log: Option<&'p ClauseLog>,

    /// Facts that differ from the combat file's, and outcomes as the steps have left them.
    written: IndexMap<FactSlot, Term, FxBuildHasher>,
    /// Increases whenever `written` changes.
    epoch: u32,
    /// For each bit of an [`OutcomeSet`], the epoch that began when one of its outcomes was last written.
    written_at: Box<[u32; OutcomeSet::BITS]>,
    memo: FxHashMap<MemoKey, Memo>,
    /// The outcomes that the definition being evaluated has read so far.
    outcomes_read: OutcomeSet,
    /// The blocks of values that roll dice, for as long as no outcome that they read is written.
    reusable_rolls: FxHashMap<Call, ReusableRoll>,
    /// Whether the next value that rolls dice is read directly by a `roll`, and so is worth a block of its own.
    may_reuse: bool,
    /// Points, and who wins and by how much, each with its trace node. Later outcomes do not change these.
    frozen: FxHashMap<(DefId, Thing, usize), (Term, Option<TraceNodeId>)>,
    /// The locals of all the open frames.
    locals: Vec<Local<'p>>,
    /// The definition of the innermost frame.
    current_definition: DefId,
    /// The recursive reads in progress, each with its owner.
    recursions: Vec<(DefId, usize)>,
    /// Whether dice are being rolled for the second time, so that nothing may roll them again.
    is_rerolling: bool,
    /// `Some` inside `rolled`.
    rolled_facts: Option<dice_facts::RolledFacts>,
    /// If `Some`, every die shows this, or else its highest face.
    fixed_face: Option<Term>,

    /// The steps of work so far. Code that need not stop at once adds to this directly, and the next call of
    /// [`spend`](Self::spend) pays for it.
    steps: u64,
    budget: Budget,
    /// The definition that was being evaluated when the budget was exhausted.
    exhausted_in: Option<DefId>,
}

impl<'p> Evaluator<'p> {
    pub fn new(program: &'p Program, roster: &'p Roster, lineup: Lineup, budget: Budget) -> Self {
        Self {
            program,
            roster,
            lineup,
            graph: Graph::default(),
            faults: Faults::default(),
            takes_outcomes: false,
            dice: None,
            trace: None,
            story: None,
            ties: None,
            tie_override: None,
            guessed_facts: None,
            clause_log: None,
            written: IndexMap::default(),
            epoch: 1,
            written_at: Box::new([0; OutcomeSet::BITS]),
            memo: FxHashMap::default(),
            outcomes_read: OutcomeSet::default(),
            reusable_rolls: FxHashMap::default(),
            may_reuse: false,
            frozen: FxHashMap::default(),
            locals: Vec::new(),
            current_definition: program.core.over,
            recursions: Vec::new(),
            is_rerolling: false,
            rolled_facts: None,
            fixed_face: None,
            steps: 0,
            budget,
            exhausted_in: None,
        }
    }

    /// Sets an outcome for every later read, or a fact before anything has read it. `term` must come from [`pack`](Self::pack).
    pub fn write(&mut self, slot: FactSlot, term: Term) {
        if self.written.insert(slot, term) != Some(term) {
            self.epoch += 1;
            let mut written = OutcomeSet::default();
            written.insert(slot.id());
            written.bits().for_each(|bit| self.written_at[bit] = self.epoch);
            let is_fact = self.program.checked[slot.id()].stored.is_none_or(|stored| !stored.is_outcome);
            self.steps += self.reusable_rolls.len() as u64 / 16;
            self.reusable_rolls.retain(|_, roll| !is_fact && !roll.reads.overlaps(written));
        }
    }

    /// Invalidates memoised values that read outcomes.
    pub fn invalidate_memo(&mut self) {
        self.epoch += 1;
        self.written_at.fill(self.epoch);
        self.reusable_rolls.clear();
    }

    /// Returns the facts and outcomes that have been written.
    pub fn written(&self) -> impl Iterator<Item = (FactSlot, Term)> {
        self.written.iter().map(|(slot, term)| (*slot, *term))
    }

    /// Evaluates a query against the combat as it now stands.
    pub fn eval_query(&mut self, query: &'p Query) -> Value {
        self.eval_query_about(query, 0)
    }

    /// Evaluates a query that was checked as a value of some thing, for the one with this index.
    pub fn eval_query_about(&mut self, query: &'p Query, owner: usize) -> Value {
        self.with_frame(
            self.current_definition,
            &query.body,
            &[Term::Known(owner as i64)],
            |evaluator, frame| {
                query.body.gives.as_ref().map_or(Value::One(YES), |expr| evaluator.eval(expr, frame))
            },
        )
    }

    /// Pays for `steps`, and for all the work that has been counted since the last call. Returns false if the budget
    /// is exhausted, as it then does for ever.
    pub fn spend(&mut self, steps: usize) -> bool {
        self.steps = self.steps.saturating_add(steps as u64);
        if self.exhausted_in.is_none() && self.budget.spend(self.work() - self.budget.spent()).is_err() {
            self.exhausted_in = Some(self.current_definition);
        }
        self.exhausted_in.is_none()
    }

    /// Returns all the work that has been counted, whether or not the budget covered it.
    pub fn work(&self) -> u64 {
        self.steps.saturating_add(self.graph.node_count() as u64 * ALLOCATION_COST)
    }

    /// Fails if the budget was exhausted, since every result is then meaningless.
    pub fn check_budget(&self) -> Result<(), Diagnostic> {
        let Some(id) = self.exhausted_in else { return Ok(()) };
        let definition = &self.program.rulebook.definitions[id];
        Err(fault::too_much_work(&format!("`{}`", definition.key()), definition.span(), self.budget.limit()))
    }
}
