//! Checks calls of the built-in functions, and lowers each to the IR.

use super::builtin::Function;
use super::dice::{arithmetic, showing};
use super::effects::Effects;
use super::expression::negated;
use super::ir::{Best, Binder, Expr, Fold};
use super::scope::{Scope, Typed};
use super::types::{Scalar, Type};
use crate::diagnostic::{Diagnostic, Span};
use crate::layer::{DefId, Namespace};
use crate::limits;
use crate::syntax::Dimensions;
use crate::syntax::ast::{self, Comprehension, ExprKind, Kind, Operator, Thing};

const NUMBERS: Type = Type::list(Scalar::Number);

impl<'a> Scope<'_, 'a> {
    pub fn call(&mut self, function: Function, arguments: &'a [ast::Expr], span: &Span) -> Typed {
        self.lower_call(function, arguments, span).unwrap_or_else(|| {
            let message = format!("this is not how `{}` is used", function.name());
            let error = Diagnostic::error("wrong_arguments", message).at(span, "");
            self.report(error.help(format!("write it as in `{}`", function.example())))
        })
    }

    /// Returns `None` if the number or the form of the arguments is wrong.
    fn lower_call(&mut self, function: Function, arguments: &'a [ast::Expr], span: &Span) -> Option<Typed> {
        let fold = |fold, list| Expr::Fold(fold, Box::new(list), span.clone());
        let only = if let [only] = arguments { Some(only) } else { None };
        Some(match function {
            Function::Sum => Typed::number(fold(Fold::Sum, self.expect(only?, NUMBERS).expr)),
            Function::Min => Typed::number(fold(Fold::Min, self.numbers(arguments))),
            Function::Max => Typed::number(fold(Fold::Max, self.numbers(arguments))),
            // `abs(x)` is `max([n, -n] for n in [x])`. The inner lists are joined, and the loop makes any
            // dice in `x` roll only once.
            Function::Abs => {
                let list = Expr::List(vec![self.expect_number(only?)]);
                let both_signs =
                    self.map(list, Scalar::Number, |n| Expr::List(vec![n.clone(), negated(n, span)]));
                Typed::number(fold(Fold::Max, both_signs))
            }
            Function::Any => Typed::flag(fold(Fold::Any, self.countable(only?))),
            Function::Count => Typed::number(fold(Fold::Sum, self.countable(only?))),
            Function::All => Typed::flag(fold(Fold::All, self.tests(only?))),
            Function::Best => self.best(only?, span)?,
            Function::Highest | Function::Lowest => {
                let [count, list] = arguments else { return None };
                let operands = Box::new([self.expect_number(count), self.expect(list, NUMBERS).expr]);
                Typed::new(Expr::Keep { highest: function == Function::Highest, operands }, NUMBERS)
            }
            Function::UpTo => {
                Typed::new(Expr::UpTo(Box::new(self.expect_number(only?)), span.clone()), NUMBERS)
            }
            Function::WidthOf | Function::DepthOf => {
                let packed = self.expect(only?, Type::one(Scalar::Dimensions)).expr;
                let operator =
                    if function == Function::WidthOf { Operator::Divide } else { Operator::Remainder };
                Typed::number(arithmetic(packed, operator, Expr::Constant(Dimensions::RADIX), span))
            }
            Function::ScoreOf => {
                let units = self.expect(only?, Type::list(Scalar::Thing(Thing::Unit))).expr;
                self.effects.merge(&Effects::of_score(span));
                Typed::number(Expr::ScoreOf(Box::new(units), span.clone()))
            }
            Function::BeforeLimits => self.before_limits(only?),
            Function::Amended => self.amended(only?),
            Function::Given => self.given(only?),
            Function::OneOf => {
                let list = only?;
                self.record_roll(span);
                let list = self.expect_list(list);
                Typed::new(Expr::OneOf(Box::new(list.expr), span.clone()), list.ty.element())
            }
            Function::Roll => {
                let [count, each] = arguments else { return None };
                self.roll(count, each, span)
            }
            Function::CountUntil => {
                let [tries, failures, test] = arguments else { return None };
                self.record_roll(span);
                let operands = [
                    self.expect_number(tries),
                    self.expect_number(failures),
                    self.expect(test, Type::FLAG).expr,
                ];
                Typed::number(Expr::CountUntil(Box::new(operands), span.clone()))
            }
            Function::Natural => self.natural_of(only?),
            Function::Rolled => self.with_dice_facts(only?, span),
            Function::LowestRoll => Typed::number(showing(Expr::Constant(1), self.unrolled(only?))),
            Function::HighestRoll => {
                Typed::number(showing(Expr::Constant(limits::DICE), self.unrolled(only?)))
            }
            Function::Double => {
                let [face, dice] = arguments else { return None };
                self.double(face, dice, span)
            }
            Function::PerModel => {
                let [count, each] = arguments else { return None };
                self.per_model(count, each, span)
            }
        })
    }

    /// The arguments of `min` or `max`: one list of numbers, or several numbers.
    fn numbers(&mut self, arguments: &'a [ast::Expr]) -> Expr {
        match arguments {
            [list] => self.expect(list, NUMBERS).expr,
            _ => Expr::List(arguments.iter().map(|number| self.expect_number(number)).collect()),
        }
    }

    /// The argument of `any` or `count`, as a list of flags. A list of flags counts its `yes`es, and any other
    /// list counts all its elements.
    fn countable(&mut self, argument: &'a ast::Expr) -> Expr {
        let Typed { expr, ty } = self.expect_list(argument);
        match expr {
            Expr::Comprehension(comprehension) if filter_only(argument).is_some() => {
                let (binder, _) = *comprehension;
                Expr::Comprehension(Box::new((binder, Expr::Constant(1))))
            }
            list if ty.scalar == Scalar::Flag => list,
            list => self.map(list, ty.scalar, |_| Expr::Constant(1)),
        }
    }

    /// The argument of `all`, as a list of flags. In `all(u in LIST where TEST)` the `where` is the test, and
    /// filters nothing out.
    fn tests(&mut self, argument: &'a ast::Expr) -> Expr {
        let Some(comprehension) = filter_only(argument) else {
            return self.expect(argument, Type::list(Scalar::Flag)).expr;
        };
        let (mut binder, ()) = self.with_binder(comprehension, |_, _| ());
        let test = binder.filter.take().unwrap_or(Expr::Constant(1));
        Expr::Comprehension(Box::new((binder, test)))
    }

    /// `best` gives a list, which is empty if there was nothing to choose from.
    fn best(&mut self, argument: &'a ast::Expr, span: &Span) -> Option<Typed> {
        let ExprKind::Comprehension(comprehension) = &argument.kind else { return None };
        if comprehension.result.is_some() {
            return None;
        }
        let (last_key, other_keys) = comprehension.keys.split_last()?;
        let (binder, (keys, accepts_ties)) = self.with_binder(comprehension, |scope, _| {
            let accepts_ties = scope.is_name_key(last_key);
            let keys = if accepts_ties { other_keys } else { &comprehension.keys };
            (keys.iter().map(|key| scope.sort_key(key)).collect(), accepts_ties)
        });
        let ty = Type::list(binder.element);
        Some(Typed::new(Expr::Best(Box::new(Best { binder, keys, accepts_ties, span: span.clone() })), ty))
    }

    /// Whether a key of `best` is the word `name`, and the clause's author can see nothing else called that.
    fn is_name_key(&self, key: &ast::Expr) -> bool {
        let rulebook = self.checker.rulebook;
        let author = self.current.map(|current| self.version(current).origin);
        let is_visible = |id: DefId| {
            author.is_none_or(|author| rulebook.overrides(author, rulebook.definitions[id].origin))
        };
        matches!(&key.kind, ExprKind::Call { name, arguments } if name.text == "name" && arguments.is_empty())
            && !self.local_names().contains(&"name")
            && !rulebook.find(Namespace::Readable, None, "name").is_some_and(is_visible)
    }

    /// `amended(VALUE)` is a constant: whether a layer that this one does not extend has changed the value's clauses.
    fn amended(&mut self, argument: &'a ast::Expr) -> Typed {
        let (rulebook, written) = (self.checker.rulebook, argument.to_string());
        let (owner, name) = written
            .split_once('.')
            .map_or((None, &*written), |(owner, name)| (Thing::from_word(owner), name));
        let Some(id) = rulebook.find_readable_at(&argument.span, owner, name) else {
            let error = Diagnostic::error(
                "wrong_arguments",
                "`amended` asks about a value, by its owner and name alone",
            );
            return self
                .report(error.at(&argument.span, "").help("write it as in `amended(unit.in_combat)`"));
        };
        let asker = rulebook.stack.layer_at(&argument.span);
        let mut versions = rulebook.definitions[id].clauses.iter().flat_map(|history| &history.versions);
        let is_amended =
            asker.is_some_and(|asker| versions.any(|it| !rulebook.stack.overrides(asker, it.origin.layer)));
        Typed::flag(Expr::Constant(is_amended.into()))
    }

    fn before_limits(&mut self, argument: &'a ast::Expr) -> Typed {
        let typed = self.infer(argument);
        match typed.expr {
            Expr::Read(access)
                if typed.ty == Type::NUMBER
                    && self.checker.rulebook.definitions[access.id].kind() == Kind::Value =>
            {
                Typed::number(Expr::BeforeLimits(access))
            }
            expr if typed.ty == Type::UNKNOWN => Typed::number(expr),
            _ => {
                let message = "`before_limits` asks about a value that is a number";
                self.report(Diagnostic::error("wrong_arguments", message).at(&argument.span, ""))
            }
        }
    }

    fn given(&mut self, argument: &'a ast::Expr) -> Typed {
        let (typed, effects) = self
            .isolate_effects(|scope| scope.self_reference(argument).unwrap_or_else(|| scope.infer(argument)));
        self.effects.merge(&Effects { dice_facts: false, ..effects });
        match typed.expr {
            Expr::Read(access) | Expr::Recurse(access) | Expr::Stored(access)
                if self.checker.rulebook.definitions[access.id].is_stored() =>
            {
                Typed::flag(Expr::Given(access))
            }
            expr if typed.ty == Type::UNKNOWN => Typed::flag(expr),
            _ => {
                let error = Diagnostic::error("wrong_arguments", "`given` asks about a fact or an outcome");
                self.report(error.at(&argument.span, ""))
            }
        }
    }

    fn roll(&mut self, count: &'a ast::Expr, each: &'a ast::Expr, span: &Span) -> Typed {
        self.record_roll(span);
        let count = self.expect_number(count);
        let result = self.infer(each);
        if result.ty.list {
            let error =
                Diagnostic::error("wrong_type", "each result of a `roll` is one thing, but this is a list");
            self.report(error.at(&each.span, "").help("put `sum(...)` or `count(...)` round it"));
        }
        Typed::new(Expr::Roll(Box::new([count, result.expr]), span.clone()), Type::list(result.ty.scalar))
    }

    /// Builds a comprehension over a list. `result` is given the loop variable, and results that are lists are joined.
    /// To bind one number, wrap it in a list and fold what this returns.
    fn map(&mut self, list: Expr, element: Scalar, result: impl FnOnce(Expr) -> Expr) -> Expr {
        let local = self.new_local();
        Expr::Comprehension(Box::new((
            Binder { local, element, list, filter: None },
            result(Expr::Local(local)),
        )))
    }
}

/// Matches `NAME in LIST where FILTER`, with no result before it.
fn filter_only(expr: &ast::Expr) -> Option<&Comprehension> {
    match &expr.kind {
        ExprKind::Comprehension(comprehension)
            if comprehension.result.is_none() && comprehension.filter.is_some() =>
        {
            Some(comprehension)
        }
        _ => None,
    }
}
