//! Checks rolls: values that name their dice `natural`, so that rules can read the dice and roll them again.
//!
//! A value that only passes on the result of a roll counts as one too.

use rustc_hash::FxHashMap;

use super::effects::Effects;
use super::ir::{Expr, RollPlan};
use super::overrides::first_of;
use super::scope::{ClauseField, Scope, Typed, VersionId};
use super::types::Type;
use crate::diagnostic::{Diagnostic, Span};
use crate::layer::Definition;
use crate::syntax::ast::{self, Kind, NATURAL, Rerolled, Verb};

impl<'a> Scope<'_, 'a> {
    /// Makes the body a roll, if it has a `natural` or a `reroll`. Call it before any clause is lowered.
    pub fn plan_roll(&mut self, definition: &Definition, live: &[VersionId]) {
        if definition.kind() != Kind::Value {
            return;
        }
        let (dice, effects) = self.isolate_effects(|scope| scope.read_let(NATURAL, definition.span()));
        let natural = match dice {
            Some(Typed { expr: Expr::Lazy(lazy), ty: Type::NUMBER }) if effects.dice.is_some() => Some(lazy),
            _ => None,
        };
        if natural.is_none() && live.iter().all(|&id| self.version(id).clause.verb != Verb::Reroll) {
            return;
        }
        self.effects.merge(&Effects { unsettled_dice: false, ..effects });
        let [is_judging, first_result, first_natural] = [(); 3].map(|()| self.new_local());
        let uses_dice = Expr::Constant(1);
        self.body.roll = Some(Box::new(RollPlan {
            natural,
            uses_dice,
            is_judging,
            settled: Vec::new(),
            first_result,
            first_natural,
        }));
    }

    /// Lets the dice of a `let` stand through a re-roll, unless it is a part of `natural`, or reads that.
    pub fn settle_dice_of_let(&mut self, read: &Expr, effects: &mut Effects) {
        // The parts of `natural` are lowered first, so their lazies have the lower numbers.
        if let (Expr::Lazy(lazy), Some(roll)) = (read, &mut self.body.roll)
            && roll.natural.is_some_and(|natural| *lazy > natural)
            && effects.dice.is_some()
            && !effects.natural
        {
            if !roll.settled.contains(lazy) {
                roll.settled.push(*lazy);
            }
            effects.unsettled_dice = false;
        }
    }

    fn has_natural(&self) -> bool {
        self.body.roll.as_ref().is_some_and(|roll| roll.natural.is_some())
    }

    /// Resolves the bare name `natural` in a roll. Reading it rolls nothing more.
    pub fn read_natural(&mut self, name: &str) -> Option<Typed> {
        let roll = self.body.roll.as_ref().filter(|_| name == NATURAL)?;
        let expr = match roll.natural {
            Some(lazy) => Expr::Lazy(lazy),
            None if self.is_in_reroll_test() => Expr::Local(roll.first_natural),
            None => return None,
        };
        self.reads_natural.extend(self.current);
        self.effects.merge(&Effects { natural: true, named_number: true, ..Effects::default() });
        Some(Typed::number(expr))
    }

    fn is_in_reroll_test(&self) -> bool {
        self.current.is_some_and(|id| {
            let is_in_amount = matches!(self.fields.get(&ClauseField::Amount(id)), Some(None));
            is_in_amount && self.version(id).clause.verb == Verb::Reroll
        })
    }

    /// Resolves `previous` in the test of a `reroll`, where it is the first result.
    pub fn read_first_result(&mut self, span: &Span) -> Option<Typed> {
        let local = self.body.roll.as_ref().filter(|_| self.is_in_reroll_test())?.first_result;
        let form = self.version(self.current?).clause.rerolled();
        if matches!(form, Some(Rerolled::Failures | Rerolled::Successes))
            && ![Type::FLAG, Type::UNKNOWN].contains(&self.result)
        {
            let message = format!(
                "this roll gives {}, so it neither fails nor succeeds",
                self.checker.describe(self.result)
            );
            let help = "say which results are rolled again, as in `reroll if natural < 4`";
            return Some(self.report(Diagnostic::error("wrong_type", message).at(span, "").help(help)));
        }
        Some(Typed::new(Expr::Local(local), self.result))
    }

    /// The effects of a clause's amount and of its `when`.
    fn clause_effects(&mut self, id: VersionId) -> Effects {
        let (_, effects) = self.isolate_effects(|scope| (scope.lower_amount(id), scope.lower_when(id)));
        effects
    }

    /// The test that a clause is not being passed over. One that rolls dice of its own has no say in whether
    /// `natural` is rolled again, or else those dice would be rolled twice.
    pub fn counts_in_this_pass(&mut self, id: VersionId) -> Option<Expr> {
        let is_judging = self.body.roll.as_ref().filter(|roll| roll.natural.is_some())?.is_judging;
        let is_exempt = matches!(self.version(id).clause.verb, Verb::Let | Verb::Reroll | Verb::Drop);
        (!is_exempt && self.clause_effects(id).unsettled_dice)
            .then(|| Expr::Not(Box::new(Expr::Local(is_judging))))
    }

    /// Completes the plan once the clauses are lowered, and returns whether the body's result is a roll.
    pub fn finish_roll(&mut self, live: &[VersionId]) -> bool {
        let gives: Vec<usize> =
            (0..live.len()).filter(|&index| self.body.clauses[index].verb() == Verb::Gives).collect();
        if self.has_natural() {
            let mut arms = Vec::new();
            for &index in gives.iter().rev() {
                let effects = self.clause_effects(live[index]);
                // A clause that only builds on `previous` uses the dice if the clause before it does.
                if !self.reads_previous.contains(&live[index]) || self.reads_natural.contains(&live[index]) {
                    let has_dice = effects.natural || effects.unsettled_dice;
                    arms.push((self.body.clauses[index].applies.clone(), Expr::Constant(has_dice.into())));
                }
                if effects.unsettled_dice && self.result == Type::FLAG {
                    self.warn_of_own_dice(live[index]);
                }
            }
            if let Some(roll) = &mut self.body.roll {
                roll.uses_dice = first_of(arms, Expr::Constant(0));
            }
            return true;
        }
        let is_adjusted =
            self.body.clauses.iter().any(|clause| (Verb::Times..=Verb::AtLeast).contains(&clause.verb()));
        let (rolls, others): (Vec<usize>, Vec<usize>) =
            gives.into_iter().partition(|&index| self.is_roll(&self.body.clauses[index].amount));
        let is_roll = !is_adjusted
            && !rolls.is_empty()
            && others.into_iter().all(|index| self.clause_effects(live[index]).dice.is_none());
        if let Some(reroll) =
            self.body.clauses.iter().find(|clause| !is_roll && clause.verb() == Verb::Reroll)
        {
            let error = self.no_roll_error(format!(
                "`{}` is not one roll, so it cannot be re-rolled",
                self.definition_name()
            ));
            self.report(error.at(&reroll.span().clone(), ""));
        }
        is_roll
    }

    fn warn_of_own_dice(&mut self, id: VersionId) {
        let message = format!(
            "this rolls dice of its own, which rules that re-roll `{}`, or ask what it showed, do not see",
            self.definition_name()
        );
        let help = "for a second chance, write `reroll failures when ...`; to change the dice, `replace let natural = ...`";
        self.report(
            Diagnostic::warning("own_dice", message).at(&self.version(id).clause.span, "").help(help),
        );
    }

    /// An error whose help lists the rolls that this definition could have meant.
    fn no_roll_error(&self, message: String) -> Diagnostic {
        let rolls = self.checker.rulebook.definitions.values().filter(|definition| {
            definition.kind() == Kind::Value
                && definition.clauses.iter().any(|clause| clause.has_label(NATURAL))
        });
        let rolls: Vec<String> = rolls.map(|roll| format!("`{}`", roll.key())).collect();
        let known =
            if rolls.is_empty() { String::new() } else { format!("\nthese rules have {}", rolls.join(", ")) };
        Diagnostic::error("not_a_roll", message)
            .help(format!("a roll is a value that names its dice with `let natural = ...`{known}"))
    }

    /// Whether an expression is the result of a roll, with nothing done to it.
    fn is_roll(&self, expr: &Expr) -> bool {
        self.is_roll_given(expr, &mut FxHashMap::default())
    }

    /// `known` has the answer for each expression met so far, by its address. It is `false` for one still in
    /// progress, because the `let`s of a body with errors may form a cycle.
    fn is_roll_given(&self, expr: &Expr, known: &mut FxHashMap<*const Expr, bool>) -> bool {
        if let Some(&answer) = known.get(&std::ptr::from_ref(expr)) {
            return answer;
        }
        known.insert(expr, false);
        let answer = match expr {
            Expr::Read(access) => self.checker.is_roll(access.id),
            Expr::Lazy(lazy) => self.is_roll_given(&self.body.lazies[*lazy].expr, known),
            Expr::Cite(index) => {
                let id = self.clause_indices.iter().find(|(_, other)| *other == index).map(|(id, _)| *id);
                let amount = id.and_then(|id| self.fields.get(&ClauseField::Amount(id))?.as_ref());
                amount.is_some_and(|(amount, _)| self.is_roll_given(&amount.expr, known))
            }
            Expr::If { arms, otherwise } => {
                let results = arms.iter().map(|(_, result)| result).chain([&**otherwise]);
                let is_settled = |result: &Expr| matches!(result, Expr::Constant(_) | Expr::Conflict(_));
                let mut rolled = results.filter(|result| !is_settled(result)).peekable();
                rolled.peek().is_some() && rolled.all(|result| self.is_roll_given(result, known))
            }
            _ => false,
        };
        known.insert(expr, answer);
        answer
    }

    /// `natural(ROLL)`.
    pub fn natural_of(&mut self, roll: &'a ast::Expr) -> Typed {
        let Typed { expr, ty } = self.infer(roll);
        if ty != Type::UNKNOWN && !self.is_roll(&expr) {
            let error = self.no_roll_error(format!("`{roll}` is not a roll, so it has no natural result"));
            return self.report(error.at(&roll.span, ""));
        }
        self.effects.named_number = true;
        Typed::number(Expr::Natural(Box::new(expr)))
    }
}
