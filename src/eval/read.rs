//! Reads a definition: a value, a table, or a fact or outcome with its default. Results are memoised.

use super::frame::Local;
use super::reuse::OutcomeSet;
use super::trace::{Subject, TraceNodeId};
use super::{ALLOCATION_COST, Evaluator, Fault, Frame, ListItem, Value};
use crate::check::{Access, Argument, Moment, Stored, Type};
use crate::combat::FactSlot;
use crate::diagnostic::Span;
use crate::layer::DefId;
use crate::limits;
use crate::syntax::ast::Thing;
use crate::tape::{NO, Term, YES};

/// The guess for a missing number. A middling one keeps most branches of the rules open.
const GUESS: i64 = 4;
/// In a memo key, this precedes the two terms of a [`Value::Target`]. No number equals it.
const TARGET_TAG: Term = Term::Known(i64::MAX);

/// All that the result of a definition with no dice depends on.
#[derive(PartialEq, Eq, Hash)]
pub(super) struct MemoKey {
    id: u32,
    owner: u32,
    /// The moment of the read, or 0 if the result cannot change during the round. For a result that is traced or
    /// reads the score, it holds the epoch too.
    version: u32,
    /// The arguments, flattened. A list is its length, and then three terms for each item.
    arguments: Vec<Term>,
}

/// The result of a definition with no dice. It holds until one of the outcomes that it read is written.
#[derive(Clone)]
pub(super) struct Memo {
    value: Value,
    trace_node: Option<TraceNodeId>,
    reads: OutcomeSet,
    epoch: u32,
}

impl<'p> Evaluator<'p> {
    /// Returns a memoised result, if it still holds.
    #[inline(never)]
    fn recall(&mut self, key: &MemoKey) -> Option<Value> {
        let memo = self.memo.get(key)?;
        if memo.epoch != self.epoch && memo.reads.bits().any(|bit| self.written_at[bit] > memo.epoch) {
            return None;
        }
        let Memo { value, trace_node, reads, .. } = memo.clone();
        self.trace_read(trace_node);
        self.outcomes_read.extend(reads);
        Some(value)
    }

    #[inline(never)]
    fn memoise(&mut self, key: MemoKey, value: &Value, trace_node: Option<TraceNodeId>) {
        self.steps += ALLOCATION_COST;
        self.memo.insert(
            key,
            Memo { value: value.clone(), trace_node, reads: self.outcomes_read, epoch: self.epoch },
        );
    }

    fn owner_kind(&self, id: DefId) -> Thing {
        self.program.rulebook.definitions[id].owner().unwrap_or(Thing::Combat)
    }

    /// Reads a definition that has no parameters, as the combat now stands.
    pub fn get(&mut self, id: DefId, owner: usize) -> Term {
        self.get_value(id, owner, None).term()
    }

    /// Like [`get`](Self::get), but returns the whole value. A relation, or its `next`, takes its other end.
    pub fn get_value(&mut self, id: DefId, owner: usize, other: Option<usize>) -> Value {
        let other = other.map(Local::from_index);
        let span = self.program.rulebook.definitions[id].span();
        self.read_definition(id, owner, other.as_slice(), Moment::Now, span)
    }

    /// Evaluates the owner and the arguments of an access, and reads its definition.
    #[inline(never)]
    pub(super) fn read(&mut self, access: &'p Access, frame: Frame<'p>) -> Value {
        let owner = self.eval_term(&access.owner, frame);
        // Facts, outcomes and tables need their arguments at once.
        let is_lazy = self.program.checked[access.id].stored.is_none()
            && self.program.checked[access.id].cells.is_empty();
        let argument = |Argument { expr, rolls }: &'p Argument| {
            if *rolls && is_lazy {
                Local::Thunk { expr, frame, scope: self.graph.scope }
            } else {
                Local::Ready(self.eval(expr, frame), None)
            }
        };
        let arguments: Vec<Local<'p>> = access.arguments.iter().map(argument).collect();
        let mut read_for = |evaluator: &mut Self, owner| {
            evaluator.read_definition(access.id, owner, &arguments, frame.moment, &access.span)
        };
        // The first arm repeats that of `cases` on purpose. The owner is nearly always known, and a direct call
        // keeps a frame off the recursive path.
        let value = match owner.number() {
            Some(owner) => read_for(self, owner as usize),
            None => self.cases(self.owner_kind(access.id), owner, &mut read_for),
        };
        if self.program.checked[access.id].signature.result.list {
            Value::Many(value.into_items())
        } else {
            value
        }
    }

    /// Reads a definition that may be in progress already. It is a fault if that is for the same owner, or if the
    /// chain of definitions would grow longer than one that the checker allows.
    #[inline(never)]
    pub(super) fn read_recursively(&mut self, access: &'p Access, frame: Frame<'p>) -> Value {
        let owner = self.eval_term(&access.owner, frame);
        let arguments = self.eval_arguments(access, frame);
        let signature = &self.program.checked[access.id].signature;
        let value = self.cases(self.owner_kind(access.id), owner, &mut |evaluator, owner| {
            let read = (access.id, owner);
            let is_too_deep = (evaluator.recursions.len() + 2) * (signature.depth + 1) > limits::CHAIN;
            if is_too_deep || evaluator.recursions.contains(&read) {
                return Value::One(evaluator.fail(Fault::Circle(access.id, owner, &access.span)));
            }
            evaluator.recursions.push(read);
            let value = evaluator.read_definition(access.id, owner, &arguments, frame.moment, &access.span);
            evaluator.recursions.pop();
            value
        });
        if signature.result.list { Value::Many(value.into_items()) } else { value }
    }

    /// Reads a value as far as its limits. The result is not memoised, since it is not the value's own.
    #[inline(never)]
    pub(super) fn read_before_limits(&mut self, access: &'p Access, frame: Frame<'p>) -> Value {
        let Some(body) = &self.program.checked[access.id].body else { return Value::One(NO) };
        let owner = self.eval_term(&access.owner, frame);
        let arguments = self.eval_arguments(access, frame);
        self.cases(self.owner_kind(access.id), owner, &mut |evaluator, owner| {
            let locals = std::iter::once(Local::from_index(owner)).chain(arguments.iter().cloned());
            let mut value = Value::One(NO);
            evaluator.untraced(|evaluator| {
                value =
                    evaluator.enter_frame(access.id, body, frame.moment, locals, Self::eval_before_limits);
            });
            value
        })
    }

    fn eval_arguments(&mut self, access: &'p Access, frame: Frame<'p>) -> Vec<Local<'p>> {
        access.arguments.iter().map(|argument| Local::Ready(self.eval(&argument.expr, frame), None)).collect()
    }

    /// Reads a definition for a known owner. One that rolls dice is never memoised, so each read is a new roll.
    fn read_definition(
        &mut self,
        id: DefId,
        owner: usize,
        arguments: &[Local<'p>],
        moment: Moment,
        span: &'p Span,
    ) -> Value {
        let checked = &self.program.checked[id];
        let effects = &checked.signature.effects;
        if effects.score.is_some()
            && let Some(&(term, node)) = self.frozen.get(&(id, Thing::Side, owner))
        {
            self.trace_read(node);
            return Value::One(term);
        }
        // A plain look-up is not worth memoising, unless that lets a trace share its node.
        let is_plain = checked.body.is_none() && checked.default.is_none() && self.trace.is_none();
        let key = if effects.dice.is_none() && !is_plain {
            self.memo_key(id, owner, arguments, moment)
        } else {
            None
        };
        if let Some(value) = key.as_ref().and_then(|key| self.recall(key)) {
            return value;
        }
        if effects.dice.is_some() && self.may_reuse {
            return self.read_in_roll(id, owner, arguments, moment, span);
        }
        let outer_reads = std::mem::take(&mut self.outcomes_read);
        self.begin_trace_node();
        let is_narrated = effects.dice.is_some() && self.begin_roll(id);
        let argument_terms = || {
            arguments
                .iter()
                .map(|argument| if let Local::Ready(value, _) = argument { value.term() } else { NO })
        };
        let value = match (&checked.body, checked.stored) {
            (Some(body), _) => {
                let locals = std::iter::once(Local::from_index(owner)).chain(arguments.iter().cloned());
                let eval = if body.roll.is_some() { Self::eval_roll_body } else { Self::eval_body };
                self.enter_frame(id, body, moment, locals, eval)
            }
            (None, Some(_)) => self.read_stored_towards(id, owner, argument_terms().next(), moment, span),
            (None, None) => self.look_up(id, &argument_terms().collect::<Vec<_>>(), span),
        };
        if is_narrated {
            self.end_roll(&value);
        }
        let node =
            self.end_trace_node(|evaluator| evaluator.describe_read(id, owner, arguments, moment, &value));
        if let Some(key) = key {
            self.memoise(key, &value, node);
        }
        self.outcomes_read.extend(outer_reads);
        value
    }

    /// Reads a value that rolls dice for one result of a `roll`. See `reuse.rs`.
    #[inline(never)]
    fn read_in_roll(
        &mut self,
        id: DefId,
        owner: usize,
        arguments: &[Local<'p>],
        moment: Moment,
        span: &'p Span,
    ) -> Value {
        let read = |evaluator: &mut Self| evaluator.read_definition(id, owner, arguments, moment, span);
        self.may_reuse = false;
        let value = match self.reusable_call(id, owner, arguments, moment) {
            Some(call) => self.reuse(call, read),
            None => read(self),
        };
        self.may_reuse = true;
        value
    }

    /// Describes a read for the trace. An argument that is not known is shown as an empty string.
    #[inline(never)]
    fn describe_read(
        &mut self,
        id: DefId,
        owner: usize,
        arguments: &[Local<'p>],
        moment: Moment,
        result: &Value,
    ) -> Subject<'p> {
        let signature = &self.program.checked[id].signature;
        let format = |(argument, parameter): (&Local<'p>, &Type)| match argument {
            Local::Ready(value, _) => self.format_value(value, *parameter).unwrap_or_default(),
            Local::Empty | Local::Thunk { .. } => String::new(),
        };
        let arguments = arguments.iter().zip(&signature.parameters).map(format).collect();
        Subject::Reading {
            id,
            owner: (self.owner_kind(id), owner),
            arguments,
            at_start: moment == Moment::Start && signature.effects.changes,
            result: self.format_value(result, signature.result),
        }
    }

    /// Returns `None` if an argument is a thunk, or a fact may be rolled. Their dice make the result unfit to memoise.
    #[inline(never)]
    fn memo_key(
        &mut self,
        id: DefId,
        owner: usize,
        arguments: &[Local<'p>],
        moment: Moment,
    ) -> Option<MemoKey> {
        let effects = &self.program.checked[id].signature.effects;
        if effects.dice_facts && self.is_throwing_dice_facts() {
            return None;
        }
        let is_per_epoch = self.trace.is_some() || effects.score.is_some() || effects.points.is_some();
        let epoch = if is_per_epoch { self.epoch } else { 0 };
        let version = match moment {
            Moment::Now if effects.changes => 2 * epoch + 1,
            Moment::Start if effects.changes_at_start => 2 * epoch + 2,
            _ => 0,
        };
        let mut terms = Vec::new();
        for argument in arguments {
            match argument {
                Local::Ready(Value::One(term), _) => terms.push(*term),
                Local::Ready(Value::Rolled(throw), _) => terms.push(throw.result),
                Local::Ready(Value::Target { number, needed }, _) => {
                    terms.extend([TARGET_TAG, *number, *needed])
                }
                Local::Ready(Value::Many(items), _) => {
                    self.steps += 2 * items.len() as u64;
                    terms.push(Term::Known(items.len() as i64));
                    terms.extend(
                        items.iter().flat_map(|item| [item.present, item.value, item.as_value().needed()]),
                    );
                }
                Local::Empty | Local::Thunk { .. } => return None,
            }
        }
        Some(MemoKey { id: id.index() as u32, owner: owner as u32, version, arguments: terms })
    }

    /// Evaluates `Expr::Stored`. It occurs only in a fact's or outcome's own body, or its `next`, so its owner is known.
    #[inline(never)]
    pub(super) fn eval_stored(&mut self, access: &'p Access, frame: Frame<'p>) -> Value {
        let owner = self.eval_term(&access.owner, frame).number().unwrap_or(0) as usize;
        let other = access.arguments.first().map(|other| self.eval_term(&other.expr, frame));
        self.read_stored_towards(access.id, owner, other, frame.moment, &access.span)
    }

    /// Evaluates whether the combat file states a fact or outcome.
    #[inline(never)]
    pub(super) fn eval_given(&mut self, access: &'p Access, frame: Frame<'p>) -> Value {
        let Some(stored) = self.program.checked[access.id].stored else { return Value::One(NO) };
        let owner = self.eval_term(&access.owner, frame);
        let other = access.arguments.first().map_or(NO, |other| self.eval_term(&other.expr, frame));
        self.cases(stored.owner, owner, &mut |evaluator, owner| {
            evaluator.cases(stored.per.unwrap_or(Thing::Combat), other, &mut |evaluator, other| {
                let slot = FactSlot::new(evaluator.program, access.id, owner, other);
                Value::One(Term::Known(evaluator.given(slot, &stored).is_some().into()))
            })
        })
    }

    /// Like [`read_stored`](Self::read_stored), but the other end of a relation need not be known.
    fn read_stored_towards(
        &mut self,
        id: DefId,
        owner: usize,
        other: Option<Term>,
        moment: Moment,
        span: &'p Span,
    ) -> Value {
        match other.zip(self.program.checked[id].stored.and_then(|stored| stored.per)) {
            Some((other, per)) => self.cases(per, other, &mut |evaluator, other| {
                evaluator.read_stored(id, owner, other, moment, span)
            }),
            None => self.read_stored(id, owner, 0, moment, span),
        }
    }

    /// Reads a fact or outcome before its own clauses apply. It takes the first of these that there is: what was
    /// written, what the combat file gives, what a fighter inherits from another, and the default.
    pub fn read_stored(
        &mut self,
        id: DefId,
        owner: usize,
        other: usize,
        moment: Moment,
        span: &'p Span,
    ) -> Value {
        let checked = &self.program.checked[id];
        let Some(stored) = checked.stored else { return Value::One(NO) };
        let slot = FactSlot::new(self.program, id, owner, other);
        // At the start of a round, an outcome has its default.
        if !stored.is_outcome || moment == Moment::Now {
            if stored.is_outcome {
                self.outcomes_read.insert(id);
            }
            if let Some(term) = self.written.get(&slot) {
                return self.unpack(id, *term);
            }
            if let Some(dice) = self.roster.dice.get(&slot) {
                return Value::One(self.read_dice_fact(slot, *dice, span));
            }
            if let Some(given) = self.given(slot, &stored) {
                return if checked.signature.result.list {
                    let item = |value: &i64| ListItem::from_value(YES, &Value::from_literal(*value));
                    Value::Many(self.roster.lists[given as usize].iter().map(item).collect())
                } else {
                    Value::from_literal(given)
                };
            }
        }
        if stored.owner == Thing::Fighter
            && !stored.own
            && !stored.is_outcome
            && let Some(source) = self.roster.fighters[owner].copies_from
        {
            return self.read_stored(id, source, other, moment, span);
        }
        let Some(default) = &checked.default else { return Value::One(self.missing(slot, &stored, span)) };
        let locals = [owner, other].map(Local::from_index).into_iter();
        self.enter_frame(
            id,
            default,
            Moment::Start,
            locals.take(1 + usize::from(stored.per.is_some())),
            Self::eval_body,
        )
    }

    /// Returns what the combat file gives for a slot, unless it is an outcome and those are ignored.
    #[inline(always)]
    fn given(&self, slot: FactSlot, stored: &Stored) -> Option<i64> {
        let (value, _) = self.roster.given.get(&slot)?;
        (self.takes_outcomes || !stored.is_outcome).then_some(*value)
    }

    /// Returns the fault for a slot that has no value, or a guess if it is a number and guesses are wanted.
    #[inline(always)]
    fn missing(&mut self, slot: FactSlot, stored: &Stored, span: &'p Span) -> Term {
        let fault = self.faults.intern(Fault::Missing(slot, span));
        if let Some(guessed_facts) = &mut self.guessed_facts
            && self.program.checked[slot.id()].signature.result == Type::NUMBER
            && !stored.is_outcome
        {
            guessed_facts.push(fault);
            let (low, high) = (stored.bounds.low.unwrap_or(i64::MIN), stored.bounds.high.unwrap_or(i64::MAX));
            return Term::Known(GUESS.max(low).min(high));
        }
        Term::from_fault(fault)
    }
}
