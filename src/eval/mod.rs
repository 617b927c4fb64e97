//! Works out values and bonuses by walking their code.
//!
//! The evaluator deals in terms. When every fact is given and the dice are seeded, each term is a known number,
//! and the walk is the whole evaluation, which can explain itself. Otherwise it leaves a graph for the tape.

mod best;
mod clauses;
mod expression;
mod fault;
mod list;
mod read;
mod roll;
mod score;
pub mod story;
mod target;
pub mod trace;
mod words;

use std::rc::Rc;

use indexmap::IndexMap;
use rustc_hash::{FxBuildHasher, FxHashMap};

pub use best::{Favourite, Tie, TieSite};
pub use fault::{Fault, Faults, owner};
pub use words::show;

use crate::check::{Body, Expr, Moment, Program, Query};
use crate::combat::{FactSlot, Roster};
use crate::diagnostic::{Diagnostic, Span};
use crate::layer::DefId;
use crate::limits;
use crate::syntax::ast::Thing;
use crate::tape::{Dice, Graph, NO, Term, YES};

/// The work of making one node of the graph, or of remembering one result. It bounds their memory.
const REMEMBERING: u64 = 12;

#[derive(Clone, Debug)]
pub enum Value {
    One(Term),
    /// A number that comes from `-`. See `target`.
    Target {
        number: Term,
        needed: Term,
    },
    Many(Rc<[ListItem]>),
}

/// Something that may be in a list.
#[derive(Clone, Copy, Debug)]
pub struct ListItem {
    pub present: Term,
    pub value: Term,
    /// As in `Value::Target`.
    needed: Option<Term>,
}

impl ListItem {
    pub fn new(present: Term, value: Term) -> Self {
        Self { present, value, needed: None }
    }

    /// `value` is not a list.
    fn of(present: Term, value: &Value) -> Self {
        let needed = matches!(value, Value::Target { .. }).then(|| value.needed());
        Self { present, value: value.term(), needed }
    }

    fn get(&self) -> Value {
        self.needed.map_or(Value::One(self.value), |needed| Value::Target { number: self.value, needed })
    }
}

impl Value {
    pub fn term(&self) -> Term {
        match self {
            Self::One(term) | Self::Target { number: term, .. } => *term,
            Self::Many(_) => NO,
        }
    }

    /// Where a list is wanted, a lone term is a fault in its place, or the 0 of a failed guard.
    pub fn items(self) -> Rc<[ListItem]> {
        match self {
            Self::One(NO) => Rc::new([]),
            Self::One(fault) | Self::Target { number: fault, .. } => Rc::new([ListItem::new(fault, NO)]),
            Self::Many(items) => items,
        }
    }
}

/// Who is there as a round begins.
#[derive(Clone, Debug, PartialEq, Eq, Hash)]
pub struct Lineup {
    pub present: Vec<bool>,
    pub engaged: Vec<bool>,
}

impl Lineup {
    pub fn first(program: &Program, combat: &Roster) -> Self {
        let units = 0..combat.units.len();
        Self {
            present: vec![true; units.len()],
            engaged: units.map(|unit| !combat.foes(program, unit).is_empty()).collect(),
        }
    }
}

/// One use of a body.
#[derive(Clone, Copy)]
pub struct Frame<'p> {
    id: DefId,
    pub body: &'p Body,
    /// Where its locals begin. Two places for each lazy follow them, one for each moment.
    base: usize,
    moment: Moment,
    /// The scope that owns the dice of its lazies.
    scope: u32,
}

#[derive(Clone)]
enum Local<'p> {
    Empty,
    /// With the note that explains it.
    Ready(Value, Option<usize>),
    /// An argument with dice, which are not rolled until it is read. They belong to the scope of the call, which
    /// lies inside its frame's scope if the call stands in a `roll`.
    Waiting {
        code: &'p Expr,
        frame: Frame<'p>,
        scope: u32,
    },
}

#[derive(PartialEq, Eq, Hash)]
struct MemoKey {
    id: u32,
    owner: u32,
    /// 0 if the answer holds all round.
    time: u32,
    arguments: Vec<Term>,
}

pub struct Evaluator<'p> {
    pub program: &'p Program,
    pub combat: &'p Roster,
    pub lineup: Lineup,
    pub graph: Graph,
    pub faults: Faults<'p>,
    /// Facts that differ from the file's, and outcomes as steps have left them.
    state: IndexMap<FactSlot, Term, FxBuildHasher>,
    /// Whether the file's outcomes are what happened.
    pub takes_outcomes: bool,
    /// With some, a missing fact is listed here and guessed, so that the walk goes on to find the next.
    pub guessed: Option<Vec<i64>>,
    /// With none, dice become terms.
    pub dice: Option<Dice>,
    pub trace: Option<trace::Trace<'p>>,
    pub story: Option<story::Story>,
    /// If this is `Some`, it gathers each tie that names may decide, with the test that they do.
    pub ties: Option<Vec<(Tie, Term)>>,
    pub favourite: Option<Favourite>,
    /// Goes up whenever an outcome changes.
    epoch: u32,
    memo: FxHashMap<MemoKey, (Value, Option<usize>)>,
    /// Points, and the values that `score` fixes.
    fixed: FxHashMap<(DefId, Thing, usize), (Term, Option<usize>)>,
    locals: Vec<Local<'p>>,
    /// The definition being worked out.
    current: DefId,
    spent: u64,
    allowance: u64,
    /// The definition that was being worked out when the allowance ran out.
    overrun: Option<DefId>,
}

impl<'p> Evaluator<'p> {
    pub fn new(program: &'p Program, combat: &'p Roster, lineup: Lineup, allowance: u64) -> Self {
        Self {
            program,
            combat,
            lineup,
            graph: Graph::default(),
            faults: Faults::default(),
            state: IndexMap::default(),
            takes_outcomes: false,
            guessed: None,
            dice: None,
            trace: None,
            story: None,
            ties: None,
            favourite: None,
            epoch: 1,
            memo: FxHashMap::default(),
            fixed: FxHashMap::default(),
            locals: Vec::new(),
            current: program.core.over,
            spent: 0,
            allowance,
            overrun: None,
        }
    }

    /// Gives a fact or outcome a new value, as `pack` makes it, which everything read from now on sees.
    pub fn write(&mut self, slot: FactSlot, term: Term) {
        if self.state.insert(slot, term) != Some(term) {
            self.epoch += 1;
        }
    }

    /// Sees that nothing remembered about the present is used again.
    pub fn forget(&mut self) {
        self.epoch += 1;
    }

    /// The facts and outcomes that have been written.
    pub fn written(&self) -> impl Iterator<Item = (FactSlot, Term)> {
        self.state.iter().map(|(slot, term)| (*slot, *term))
    }

    /// Counts work, and says whether there was room for it. Once there is none, every walk returns at once.
    pub fn spend(&mut self, work: usize) -> bool {
        self.spent = self.spent.saturating_add(work as u64);
        if self.work() > self.allowance && self.overrun.is_none() {
            self.overrun = Some(self.current);
        }
        self.overrun.is_none()
    }

    pub fn work(&self) -> u64 {
        self.spent.saturating_add((self.graph.size() + self.memo.len()) as u64 * REMEMBERING)
    }

    /// Fails if the work ran out, since every result is then meaningless.
    pub fn within_limits(&self) -> Result<(), Diagnostic> {
        self.overrun.map_or(Ok(()), |id| {
            let definition = &self.program.rulebook.definitions[id];
            Err(too_much_work(&format!("`{}`", definition.key()), definition.span(), self.allowance))
        })
    }

    /// Runs `walk` in a new frame, whose first locals are those given.
    pub fn with_frame<T>(
        &mut self,
        id: DefId,
        body: &'p Body,
        first: &[Term],
        walk: impl FnOnce(&mut Self, Frame<'p>) -> T,
    ) -> T {
        self.framed(
            id,
            body,
            Moment::Now,
            first.iter().map(|term| Local::Ready(Value::One(*term), None)),
            walk,
        )
    }

    fn framed<T>(
        &mut self,
        id: DefId,
        body: &'p Body,
        moment: Moment,
        first: impl Iterator<Item = Local<'p>>,
        walk: impl FnOnce(&mut Self, Frame<'p>) -> T,
    ) -> T {
        let base = self.locals.len();
        let size = body.locals + 2 * body.lazies.len();
        self.locals.extend(first);
        self.locals.resize(base + size, Local::Empty);
        let outer = std::mem::replace(&mut self.current, id);
        self.spend(1 + size / 4);
        let frame = Frame { id, body, base, moment, scope: self.graph.scope };
        let result = limits::deeper(|| walk(self, frame));
        self.current = outer;
        self.locals.truncate(base);
        result
    }

    pub fn bind(&mut self, frame: Frame<'p>, local: usize, item: &ListItem) {
        self.locals[frame.base + local] = Local::Ready(item.get(), None);
    }

    /// The answer to a question about the combat as it now stands.
    pub fn ask(&mut self, query: &'p Query) -> Value {
        self.with_frame(self.current, &query.body, &[NO], |evaluator, frame| {
            query.body.gives.as_ref().map_or(Value::One(YES), |code| evaluator.value(code, frame))
        })
    }
}

pub fn too_much_work(what: &str, span: &Span, allowance: u64) -> Diagnostic {
    Diagnostic::error("limit", format!("{what} takes more than the limit of {allowance} steps of work for a round"))
        .at(span, "the work ran out here")
        .help("look for lists within lists, or rolls within rolls; if the rules are sound, raise the limit with `--effort`")
}
