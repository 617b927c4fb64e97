//! Reads a definition: a value, a table, or a fact or outcome with its default.

use super::trace::Subject;
use super::{Evaluator, Fault, Frame, ListItem, Local, MemoKey, Value};
use crate::check::{Access, Moment, Type};
use crate::combat::FactSlot;
use crate::diagnostic::Span;
use crate::layer::DefId;
use crate::syntax::ast::Thing;
use crate::tape::op::Op;
use crate::tape::{NO, Term, YES};

/// A middling number, which keeps most branches of the rules open.
const GUESS: i64 = 4;
/// In the key of a remembered answer, this comes before an argument that has two terms. No number equals it.
const TARGET: Term = Term::Known(i64::MAX);

impl<'p> Evaluator<'p> {
    fn owner_of(&self, id: DefId) -> Thing {
        self.program.rulebook.definitions[id].owner().unwrap_or(Thing::Combat)
    }

    /// A definition that has no parameters, as things now stand.
    pub fn get(&mut self, id: DefId, owner: usize) -> Term {
        self.get_towards(id, owner, None).term()
    }

    /// The same as a value. A relation, or its `next`, has an `other`.
    pub fn get_towards(&mut self, id: DefId, owner: usize, other: Option<usize>) -> Value {
        let other = other.map(|other| Local::Ready(Value::One(Term::Known(other as i64)), None));
        self.answer(id, owner, other.as_slice(), Moment::Now, self.program.rulebook.definitions[id].span())
    }

    #[inline(never)]
    pub(super) fn read(&mut self, access: &'p Access, frame: Frame<'p>) -> Value {
        let owner = self.term(&access.owner, frame);
        let is_lazy = self.program.checked[access.id].stored.is_none()
            && self.program.checked[access.id].cells.is_empty();
        let argument = |(code, rolls): &'p (_, bool)| match *rolls && is_lazy {
            true => Local::Waiting { code, frame, scope: self.graph.scope },
            false => Local::Ready(self.value(code, frame), None),
        };
        let arguments: Vec<Local<'p>> = access.arguments.iter().map(argument).collect();
        let mut of = |evaluator: &mut Self, owner| {
            evaluator.answer(access.id, owner, &arguments, frame.moment, &access.span)
        };
        // The owner is nearly always known, and a direct call takes less of the stack.
        let value = match owner.number() {
            Some(owner) => of(self, owner as usize),
            None => self.cases(self.owner_of(access.id), owner, &mut of),
        };
        if self.program.checked[access.id].signature.result.list { Value::Many(value.items()) } else { value }
    }

    fn answer(
        &mut self,
        id: DefId,
        owner: usize,
        arguments: &[Local<'p>],
        moment: Moment,
        span: &'p Span,
    ) -> Value {
        let rule = &self.program.checked[id];
        let traits = &rule.signature.effects;
        if traits.score.is_some()
            && let Some(&(term, note)) = self.fixed.get(&(id, Thing::Side, owner))
        {
            self.recall(note);
            return Value::One(term);
        }
        let is_plain = rule.body.is_none() && rule.default.is_none() && self.trace.is_none();
        let question = (traits.dice.is_none() && !is_plain)
            .then(|| self.question(id, owner, arguments, moment))
            .flatten();
        if let Some((value, note)) = question.as_ref().and_then(|question| self.memo.get(question)).cloned() {
            self.recall(note);
            return value;
        }
        self.begin_note();
        let told = traits.dice.is_some() && self.begin_roll(id);
        let terms = || {
            arguments
                .iter()
                .map(|argument| if let Local::Ready(value, _) = argument { value.term() } else { NO })
        };
        let value = match (&rule.body, rule.stored) {
            (Some(body), _) => {
                let first = std::iter::once(Local::Ready(Value::One(Term::Known(owner as i64)), None))
                    .chain(arguments.iter().cloned());
                self.framed(id, body, moment, first, Self::work_out)
            }
            (None, Some(_)) => self.stored_towards(id, owner, terms().next(), moment, span),
            (None, None) => self.look_up(id, &terms().collect::<Vec<_>>(), span),
        };
        if told {
            self.end_roll(&value);
        }
        let note = self.end_note(|evaluator| {
            let shown = |(argument, of): (&Local<'p>, _)| {
                if let Local::Ready(value, _) = argument { evaluator.show(value, of) } else { None }
            };
            let arguments = arguments
                .iter()
                .zip(rule.signature.parameters.iter().copied())
                .map(shown)
                .map(Option::unwrap_or_default)
                .collect();
            let at_start = moment == Moment::Start && traits.changes;
            Subject::Reading {
                id,
                owner: (evaluator.owner_of(id), owner),
                arguments,
                at_start,
                result: evaluator.show(&value, rule.signature.result),
            }
        });
        if let Some(question) = question {
            self.memo.insert(question, (value.clone(), note));
        }
        value
    }

    /// What to remember an answer by. Nothing is remembered while an argument's dice are unrolled.
    #[inline(never)]
    fn question(&mut self, id: DefId, owner: usize, given: &[Local<'p>], moment: Moment) -> Option<MemoKey> {
        let traits = &self.program.checked[id].signature.effects;
        let time = match moment {
            Moment::Now if traits.changes => 2 * self.epoch,
            Moment::Start if traits.changes_at_start => 2 * self.epoch + 1,
            _ => 0,
        };
        let mut arguments = Vec::new();
        for argument in given {
            match argument {
                Local::Ready(Value::One(term), _) => arguments.push(*term),
                Local::Ready(Value::Target { number, needed }, _) => {
                    arguments.extend([TARGET, *number, *needed])
                }
                Local::Ready(Value::Many(items), _) => {
                    self.spent += 2 * items.len() as u64;
                    arguments.push(Term::Known(items.len() as i64));
                    arguments.extend(
                        items.iter().flat_map(|item| [item.present, item.value, item.get().needed()]),
                    );
                }
                _ => return None,
            }
        }
        Some(MemoKey { id: id.index() as u32, owner: owner as u32, time, arguments })
    }

    #[inline(never)]
    pub(super) fn read_stored(&mut self, access: &'p Access, frame: Frame<'p>) -> Value {
        let owner = self.term(&access.owner, frame).number().unwrap_or(0) as usize;
        let other = access.arguments.first().map(|(other, _)| self.term(other, frame));
        self.stored_towards(access.id, owner, other, frame.moment, &access.span)
    }

    #[inline(never)]
    pub(super) fn is_given(&mut self, access: &'p Access, frame: Frame<'p>) -> Value {
        let Some(stored) = self.program.checked[access.id].stored else { return Value::One(NO) };
        let owner = self.term(&access.owner, frame);
        let other = access.arguments.first().map_or(NO, |(other, _)| self.term(other, frame));
        self.cases(stored.owner, owner, &mut |evaluator, owner| {
            evaluator.cases(stored.per.unwrap_or(Thing::Combat), other, &mut |evaluator, other| {
                let is_given = evaluator.combat.given.contains_key(&FactSlot::new(
                    evaluator.program,
                    access.id,
                    owner,
                    other,
                ));
                Value::One(Term::Known((is_given && (evaluator.takes_outcomes || !stored.is_outcome)).into()))
            })
        })
    }

    fn stored_towards(
        &mut self,
        id: DefId,
        owner: usize,
        other: Option<Term>,
        moment: Moment,
        span: &'p Span,
    ) -> Value {
        match other.zip(self.program.checked[id].stored.and_then(|stored| stored.per)) {
            Some((other, per)) => self
                .cases(per, other, &mut |evaluator, other| evaluator.stored(id, owner, other, moment, span)),
            None => self.stored(id, owner, 0, moment, span),
        }
    }

    /// A fact or outcome before its own clauses apply: as written, given, inherited or by default.
    pub fn stored(&mut self, id: DefId, owner: usize, other: usize, moment: Moment, span: &'p Span) -> Value {
        let rule = &self.program.checked[id];
        let Some(stored) = rule.stored else { return Value::One(NO) };
        let slot = FactSlot::new(self.program, id, owner, other);
        if !stored.is_outcome || moment == Moment::Now {
            if let Some(term) = self.state.get(&slot) {
                return self.unpack(id, *term);
            }
            if let Some((given, _)) =
                self.combat.given.get(&slot).filter(|_| self.takes_outcomes || !stored.is_outcome)
            {
                let list = |list: &Vec<i64>| {
                    Value::Many(list.iter().map(|value| ListItem::of(YES, &Value::stated(*value))).collect())
                };
                return if rule.signature.result.list {
                    list(&self.combat.lists[*given as usize])
                } else {
                    Value::stated(*given)
                };
            }
        }
        if stored.owner == Thing::Fighter && !stored.own && !stored.is_outcome {
            let troops = self.combat.units[self.combat.fighters[owner].unit].fighters.start;
            if troops != owner {
                return self.stored(id, troops, other, moment, span);
            }
        }
        let Some(default) = &rule.default else {
            let fault = self.faults.raise(Fault::Missing(slot, span));
            let guesses = rule.signature.result == Type::NUMBER && !stored.is_outcome;
            let Some(guessed) = self.guessed.as_mut().filter(|_| guesses) else {
                return Value::One(Term::Known(fault));
            };
            guessed.push(fault);
            let (low, high) = (stored.bounds.low.unwrap_or(i64::MIN), stored.bounds.high.unwrap_or(i64::MAX));
            return Value::One(Term::Known(GUESS.max(low).min(high)));
        };
        let first = [owner, other].map(|index| Local::Ready(Value::One(Term::Known(index as i64)), None));
        self.framed(
            id,
            default,
            Moment::Start,
            first.into_iter().take(1 + usize::from(stored.per.is_some())),
            Self::work_out,
        )
    }

    #[inline(never)]
    fn look_up(&mut self, id: DefId, arguments: &[Term], span: &'p Span) -> Value {
        let rule = &self.program.checked[id];
        self.spent += rule.cells.len() as u64 / 4;
        if let Some(known) = arguments.iter().map(|argument| argument.number()).collect::<Option<Vec<i64>>>()
        {
            let covers = |(ranges, at): (&Vec<(i64, i64)>, &i64)| {
                ranges.iter().any(|(low, high)| (low..=high).contains(&at))
            };
            let cell = rule.cells.iter().rev().find(|cell| cell.covers.iter().zip(&known).all(covers));
            return cell.map(|cell| Value::stated(cell.value)).unwrap_or_else(|| {
                let shown = arguments
                    .iter()
                    .zip(&rule.signature.parameters)
                    .filter_map(|(term, of)| self.show(&Value::One(*term), *of));
                let case = crate::diagnostic::words::joined(shown.collect::<Vec<_>>(), "and");
                self.spent += 10;
                Value::One(self.fail(Fault::OutsideTable(id, Some(case), span)))
            });
        }
        let mut result = Value::One(self.fail(Fault::OutsideTable(id, None, span)));
        for cell in &rule.cells {
            let mut matches = YES;
            for (ranges, at) in cell.covers.iter().zip(arguments) {
                let within = ranges.iter().fold(NO, |within, &(low, high)| {
                    let above = self.graph.compare(Op::AtMost, Term::Known(low), *at);
                    let below = self.graph.compare(Op::AtMost, *at, Term::Known(high));
                    let inside = self.graph.and(above, below);
                    self.graph.or(within, inside)
                });
                matches = self.graph.and(matches, within);
            }
            result = self.select(matches, Value::stated(cell.value), result);
        }
        self.spent += 4 * rule.cells.len() as u64;
        let sound = arguments.iter().rev().fold(YES, |sound, argument| self.graph.then(*argument, sound));
        self.select(sound, result.clone(), result)
    }
}
