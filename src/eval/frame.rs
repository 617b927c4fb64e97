//! Call frames and their locals.

use super::trace::{Subject, TraceNodeId};
use super::{Evaluator, ListItem, Value};
use crate::check::{Body, Expr, Moment};
use crate::layer::DefId;
use crate::limits;
use crate::tape::{NO, Term};

/// One call of a body.
#[derive(Clone, Copy)]
pub struct Frame<'p> {
    pub(super) id: DefId,
    pub body: &'p Body,
    /// Where its locals begin in `Evaluator::locals`. Each lazy has two more after them, one for each moment.
    pub(super) base: usize,
    pub(super) moment: Moment,
    /// The scope of the graph that owns the dice of its lazies.
    pub(super) scope: u32,
}

impl Frame<'_> {
    /// The index in `Evaluator::locals` of a lazy that rolls dice, or of any other when it is read `at start`.
    #[inline(always)]
    pub(super) fn lazy_slot(self, lazy: usize) -> usize {
        self.base + self.body.locals + 2 * lazy
    }
}

#[derive(Clone)]
pub(super) enum Local<'p> {
    Empty,
    /// A value, with its trace node.
    Ready(Value, Option<TraceNodeId>),
    /// An argument that rolls dice, which is not evaluated until it is read.
    Thunk {
        expr: &'p Expr,
        /// The caller's frame.
        frame: Frame<'p>,
        /// The scope of the call, which owns the dice. It lies inside the frame's scope if the call is in a `roll`.
        scope: u32,
    },
}

impl Local<'_> {
    /// A local that holds a side, unit or fighter.
    #[inline(always)]
    pub(super) fn from_index(index: usize) -> Self {
        Self::Ready(Value::from_index(index), None)
    }
}

impl<'p> Evaluator<'p> {
    /// Calls `run` in a new frame that reads the combat as it now stands. `arguments` begins with the owner.
    pub fn with_frame<T>(
        &mut self,
        id: DefId,
        body: &'p Body,
        arguments: &[Term],
        run: impl FnOnce(&mut Self, Frame<'p>) -> T,
    ) -> T {
        let arguments = arguments.iter().map(|term| Local::Ready(Value::One(*term), None));
        self.enter_frame(id, body, Moment::Now, arguments, run)
    }

    /// Calls `run` in a new frame, whose first locals are `arguments`.
    pub(super) fn enter_frame<T>(
        &mut self,
        id: DefId,
        body: &'p Body,
        moment: Moment,
        arguments: impl Iterator<Item = Local<'p>>,
        run: impl FnOnce(&mut Self, Frame<'p>) -> T,
    ) -> T {
        let base = self.locals.len();
        let size = body.locals + 2 * body.lazies.len();
        self.locals.extend(arguments);
        self.locals.resize(base + size, Local::Empty);
        let caller = std::mem::replace(&mut self.current_definition, id);
        self.spend(1 + size / 4);
        let frame = Frame { id, body, base, moment, scope: self.graph.scope };
        let result = limits::ensure_stack(|| run(self, frame));
        self.current_definition = caller;
        self.locals.truncate(base);
        result
    }

    /// Binds a loop's variable to an item of its list.
    pub fn bind(&mut self, frame: Frame<'p>, local: usize, item: &ListItem) {
        self.locals[frame.base + local] = Local::Ready(item.as_value(), None);
    }

    pub(super) fn set_local(&mut self, frame: Frame<'p>, local: usize, term: Term) {
        self.locals[frame.base + local] = Local::Ready(Value::One(term), None);
    }

    /// Has each of a frame's lazies evaluated afresh when it is next read.
    pub(super) fn forget_lazies(&mut self, frame: Frame<'p>) {
        self.locals[frame.lazy_slot(0)..frame.lazy_slot(frame.body.lazies.len())].fill(Local::Empty);
    }

    /// Calls `inside` with the frame's lazies empty, and then puts them back as they were.
    pub(super) fn with_fresh_lazies(&mut self, frame: Frame<'p>, inside: impl FnOnce(&mut Self)) {
        let slots = frame.lazy_slot(0)..frame.lazy_slot(frame.body.lazies.len());
        let saved = self.locals[slots.clone()].to_vec();
        self.forget_lazies(frame);
        inside(self);
        self.locals[slots].clone_from_slice(&saved);
    }

    /// Reads a local, by its index in `locals`.
    #[inline(never)]
    pub(super) fn read_local(&mut self, index: usize) -> Value {
        match &self.locals[index] {
            Local::Ready(value, node) => {
                let (value, node) = (value.clone(), *node);
                self.trace_read(node);
                value
            }
            Local::Thunk { expr, frame, scope } => self.force(index, expr, *frame, *scope),
            Local::Empty => Value::One(NO),
        }
    }

    /// Reads a lazy, such as a `let`. One that rolls dice is evaluated once in its frame, so that every read sees
    /// the same roll. Any other is evaluated once for each moment at which it is read.
    #[inline(never)]
    pub(super) fn read_lazy(&mut self, number: usize, frame: Frame<'p>) -> Value {
        let lazy = &frame.body.lazies[number];
        let index = frame.lazy_slot(number) + usize::from(frame.moment == Moment::Now && !lazy.rolls);
        if matches!(self.locals[index], Local::Empty) {
            self.force(index, &lazy.expr, frame, frame.scope)
        } else {
            self.read_local(index)
        }
    }

    /// Evaluates a deferred expression and stores it in a local. Its dice go to `scope`, not to the scope that is
    /// open: a `let` that is first read inside a `roll` is still rolled only once.
    #[inline(always)]
    fn force(&mut self, index: usize, expr: &'p Expr, frame: Frame<'p>, scope: u32) -> Value {
        let open_scope = std::mem::replace(&mut self.graph.scope, scope);
        self.begin_trace_node();
        let value = limits::ensure_stack(|| self.eval(expr, frame));
        let node = self.end_trace_node(|_| Subject::Group);
        self.graph.scope = open_scope;
        self.locals[index] = Local::Ready(value.clone(), node);
        value
    }
}
