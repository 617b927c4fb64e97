//! Infers the types of expressions, and lowers them to the IR.

use super::effects::{Effects, Moment};
use super::ir::{Binder, Expr, Fold, Operand};
use super::scope::{Scope, Typed};
use super::types::{Scalar, Type};
use crate::diagnostic::{Diagnostic, Span};
use crate::limits;
use crate::syntax::ast::{self, Comprehension, ExprKind, Operator, Suffix};

impl<'a> Scope<'_, 'a> {
    /// Checks and lowers an expression, and records its type in the type table.
    pub fn infer(&mut self, expr: &'a ast::Expr) -> Typed {
        self.checker.node_count += 1;
        if self.checker.has_given_up() {
            return Typed::ERROR;
        }
        let typed = limits::ensure_stack(|| match &expr.kind {
            ExprKind::Number(number) => Typed::number(Expr::Constant(*number)),
            ExprKind::Flag(flag) => Typed::flag(Expr::Constant((*flag).into())),
            ExprKind::Dice { count, faces } => {
                self.record_roll(&expr.span);
                Typed::number(Expr::Dice { count: *count, faces: *faces })
            }
            ExprKind::Dimensions(dimensions) => {
                Typed { expr: Expr::Constant(dimensions.pack()), ty: Type::one(Scalar::Dimensions) }
            }
            ExprKind::Previous => self.previous(&expr.span),
            ExprKind::Quoted(name) => self.quoted_name(name, &expr.span),
            ExprKind::Call { name, arguments } => self.bare_name(name, arguments, expr),
            ExprKind::Member { receiver: of, name, arguments } => self.member(of, name, arguments, expr),
            ExprKind::List(items) => self.list(items),
            ExprKind::Comprehension(comprehension) => self.comprehension(comprehension),
            ExprKind::Bracketed(inner) => self.infer(inner),
            ExprKind::Not(inner) => Typed::flag(Expr::Not(Box::new(self.expect_flag(inner)))),
            ExprKind::Negate(inner) => Typed::number(negated(self.expect_number(inner), &expr.span)),
            ExprKind::Chain { first, rest } => self.chain(first, rest, &expr.span),
            ExprKind::If { arms, otherwise } => self.conditional(arms, otherwise),
            ExprKind::Suffixed(term, suffix) => self.suffixed(term, *suffix, &expr.span),
        });
        self.checker.types.record(&expr.span, typed.ty);
        typed
    }

    /// Like [`infer`](Self::infer), but reports an error unless the type unifies with `expected`.
    pub fn expect(&mut self, expr: &'a ast::Expr, expected: Type) -> Typed {
        if let Some(error) = self.misspelt_option(expr, expected) {
            return Typed { ty: expected, ..self.report(error) };
        }
        let typed = self.infer(expr);
        Typed { ty: self.unify(typed.ty, expected, expr), ..typed }
    }

    pub fn expect_flag(&mut self, expr: &'a ast::Expr) -> Expr {
        self.expect(expr, Type::FLAG).expr
    }

    pub fn expect_number(&mut self, expr: &'a ast::Expr) -> Expr {
        self.expect(expr, Type::NUMBER).expr
    }

    pub fn expect_list(&mut self, expr: &'a ast::Expr) -> Typed {
        self.expect(expr, Type::list(Scalar::Unknown))
    }

    /// Returns the type that fits both. If there is none, it reports an error at `expr` and returns `expected`.
    pub fn unify(&mut self, found: Type, expected: Type, expr: &ast::Expr) -> Type {
        found.unify(expected, self.checker.vocabulary).unwrap_or_else(|| {
            self.report_wrong_type(found, expected, expr);
            expected
        })
    }

    /// Records that fresh dice are rolled here.
    pub fn record_roll(&mut self, span: &Span) {
        if self.in_text {
            let error = Diagnostic::error("misplaced_dice", "words cannot roll dice of their own")
                .at(span, "this rolls");
            self.report(error.help("roll in a `let`, and name that here"));
        } else {
            self.effects.dice.get_or_insert_with(|| span.clone());
            self.effects.unsettled_dice = true;
        }
    }

    fn list(&mut self, items: &'a [ast::Expr]) -> Typed {
        let mut scalar = Scalar::Unknown;
        let mut lowered = Vec::new();
        for item in items {
            let Typed { expr, ty } = self.infer(item);
            scalar = self.unify(ty, Type { scalar, list: ty.list }, item).scalar;
            lowered.push(expr);
        }
        Typed::new(Expr::List(lowered), Type::list(scalar))
    }

    /// Checks `NAME in LIST where FILTER`, and then calls `inside` with the loop variable, while it is in scope.
    pub fn with_binder<T>(
        &mut self,
        comprehension: &'a Comprehension,
        inside: impl FnOnce(&mut Self, Typed) -> T,
    ) -> (Binder, T) {
        let list = self.expect_list(&comprehension.list);
        let element = list.ty.element();
        let local = self.bind(&comprehension.name.text, element);
        self.checker.types.record(&comprehension.name.span, element);
        let filter = comprehension.filter.as_ref().map(|filter| self.expect_flag(filter));
        let result = inside(self, Typed::new(Expr::Local(local), element));
        self.locals.pop();
        (Binder { local, element: element.scalar, list: list.expr, filter }, result)
    }

    fn comprehension(&mut self, comprehension: &'a Comprehension) -> Typed {
        if let Some(key) = comprehension.keys.first() {
            let error = Diagnostic::error("misplaced", "a list has no order to choose, so it has no `by`")
                .at(&key.span, "");
            self.report(error.help("to pick one member, write `best(NAME in LIST by ...)`"));
        }
        let (binder, result) =
            self.with_binder(comprehension, |scope, element| match &comprehension.result {
                Some(result) => scope.infer(result),
                None => element,
            });
        Typed::new(Expr::Comprehension(Box::new((binder, result.expr))), Type::list(result.ty.scalar))
    }

    /// Checks a run of operators of one precedence. The parser allows a comparison only two operands.
    fn chain(&mut self, first: &'a ast::Expr, rest: &'a [(Operator, ast::Expr)], span: &Span) -> Typed {
        let Some((operator, second)) = rest.first() else { return Typed::ERROR };
        let operands = std::iter::once(first).chain(rest.iter().map(|(_, operand)| operand));
        Typed::flag(match operator {
            Operator::And => Expr::All(operands.map(|operand| self.expect_flag(operand)).collect()),
            Operator::Or => Expr::Any(operands.map(|operand| self.expect_flag(operand)).collect()),
            Operator::Is | Operator::IsNot => self.equality(first, *operator, second),
            Operator::Less | Operator::AtMost | Operator::More | Operator::AtLeast => {
                let pair = [first, second].map(|operand| self.expect_operand(operand, Type::NUMBER));
                Expr::Compare(*operator, Box::new(pair))
            }
            Operator::In => self.membership(first, second),
            Operator::NotIn => Expr::Not(Box::new(self.membership(first, second))),
            _ => return self.arithmetic(first, rest, span),
        })
    }

    fn expect_operand(&mut self, operand: &'a ast::Expr, expected: Type) -> Operand {
        let (operand, _) = self.comparison_operand(|scope| scope.expect(operand, expected));
        operand
    }

    fn equality(&mut self, first: &'a ast::Expr, operator: Operator, second: &'a ast::Expr) -> Expr {
        let (left, ty) = self.comparison_operand(|scope| scope.infer(first));
        if ty.list {
            let error = Diagnostic::error("wrong_type", "lists cannot be compared")
                .at(&first.span, self.checker.describe(ty));
            return self.report(error.help("ask with `any(...)`, `count(...)` or `in`")).expr;
        }
        let right = self.expect_operand(second, ty);
        let stand_ins = self.stand_ins(ty, &right.expr);
        if stand_ins.is_empty() {
            return Expr::Compare(operator, Box::new([left, right]));
        }
        let options = Operand::without_dice(Expr::List([right.expr].into_iter().chain(stand_ins).collect()));
        let test = self.is_among(left, options, ty, &second.span);
        if operator == Operator::Is { test } else { Expr::Not(Box::new(test)) }
    }

    /// Returns the options that count as `option`, if that is a constant of a choice.
    fn stand_ins(&self, choice: Type, option: &Expr) -> Vec<Expr> {
        let (Scalar::Choice(id), Expr::Constant(option)) = (choice.scalar, option) else { return Vec::new() };
        let index_of =
            |name: &str| self.checker.vocabulary.options.get_index_of(name).map(|index| index as i64);
        let pairs = self.checker.rulebook.definitions[id].stand_ins();
        let matching = pairs.filter(|(_, other)| index_of(&other.text) == Some(*option));
        matching.filter_map(|(stand_in, _)| index_of(stand_in)).map(Expr::Constant).collect()
    }

    fn membership(&mut self, needle: &'a ast::Expr, list: &'a ast::Expr) -> Expr {
        let (sought, ty) = self.comparison_operand(|scope| scope.infer(needle));
        let ty = self.unify(ty, ty.element(), needle);
        let elements = match &list.kind {
            ExprKind::List(items) if matches!(ty.scalar, Scalar::Choice(_)) => {
                self.checker.types.record(&list.span, Type::list(ty.scalar));
                let mut options: Vec<Expr> = items.iter().map(|item| self.listed_option(item, ty)).collect();
                let stand_ins: Vec<Expr> =
                    options.iter().flat_map(|option| self.stand_ins(ty, option)).collect();
                options.extend(stand_ins);
                Operand::without_dice(Expr::List(options))
            }
            _ => self.expect_operand(list, Type::list(ty.scalar)),
        };
        self.is_among(sought, elements, ty, &list.span)
    }

    /// Lowers `NEEDLE in LIST` to `any(n is e for n in [NEEDLE] for e in LIST)`. Binding the needle first rolls
    /// its dice once, and not once for each element.
    fn is_among(&mut self, sought: Operand, elements: Operand, ty: Type, span: &Span) -> Expr {
        let (needle_local, element_local) = (self.new_local(), self.new_local());
        let for_each = |local, list, result| {
            Expr::Comprehension(Box::new((Binder { local, element: ty.scalar, list, filter: None }, result)))
        };
        let pair = [
            Operand { expr: Expr::Local(needle_local), ..sought },
            Operand { expr: Expr::Local(element_local), ..elements },
        ];
        let is_equal = Expr::Compare(Operator::Is, Box::new(pair));
        let tests = for_each(
            needle_local,
            Expr::List(vec![sought.expr]),
            for_each(element_local, elements.expr, is_equal),
        );
        Expr::Fold(Fold::Any, Box::new(tests), span.clone())
    }

    /// Checks one item of `... in [a, b]` against the choice on the left, so that an error points to that item.
    fn listed_option(&mut self, item: &'a ast::Expr, choice: Type) -> Expr {
        if let Some(error) = self.misspelt_option(item, choice) {
            return self.report(error).expr;
        }
        let Typed { expr, ty } = self.infer(item);
        self.unify(ty, Type { list: ty.list, ..choice }, item);
        expr
    }

    /// Checks arithmetic on numbers, or `+` on lists, which joins them.
    fn arithmetic(&mut self, first: &'a ast::Expr, rest: &'a [(Operator, ast::Expr)], span: &Span) -> Typed {
        let Typed { expr, mut ty } = self.infer(first);
        if ty.list && rest.iter().all(|(operator, _)| *operator == Operator::Plus) {
            let mut lists = vec![expr];
            for (_, operand) in rest {
                let list = self.expect(operand, ty);
                lists.push(list.expr);
                ty = list.ty;
            }
            return Typed::new(Expr::List(lists), ty);
        }
        if ty == Type::UNKNOWN {
            // The operands may be numbers or lists, so look only for mistakes inside them.
            for (_, operand) in rest {
                self.infer(operand);
            }
            return Typed::ERROR;
        }
        self.unify(ty, Type::NUMBER, first);
        self.check_divisions(first, rest);
        let rest = rest.iter().map(|(operator, operand)| (*operator, self.expect_number(operand))).collect();
        Typed::number(Expr::Arithmetic { first: Box::new(expr), rest, span: span.clone() })
    }

    /// Reports a literal fraction such as `1/2`, which would round down to 0, and division by a literal 0.
    fn check_divisions(&mut self, first: &ast::Expr, rest: &[(Operator, ast::Expr)]) {
        if let (ExprKind::Number(top), Some((Operator::Divide, divisor))) = (&first.kind, rest.first())
            && let ExprKind::Number(bottom @ 1..) = divisor.kind
            && top % bottom != 0
        {
            let message = format!("rules use whole numbers, so `{top}/{bottom}` would be {}", top / bottom);
            let times = if *top == 1 { String::new() } else { format!(" * {top}") };
            let help = format!(
                "divide last, as in `amount{times} / {bottom}`; in a clause, `gives previous{times} / {bottom}`"
            );
            self.report(
                Diagnostic::error("fraction", message).at(&first.span.to(&divisor.span), "").help(help),
            );
        }
        for (operator, divisor) in rest {
            if matches!(operator, Operator::Divide | Operator::Remainder)
                && matches!(divisor.kind, ExprKind::Number(0))
            {
                let error = Diagnostic::error("division_by_zero", "nothing can be divided by zero");
                self.report(error.at(&divisor.span, ""));
            }
        }
    }

    fn conditional(&mut self, arms: &'a [(ast::Expr, ast::Expr)], otherwise: &'a ast::Expr) -> Typed {
        let mut ty = Type::UNKNOWN;
        let mut lowered = Vec::new();
        for (test, result) in arms {
            let test = self.expect_flag(test);
            let result = self.branch(result, ty);
            ty = result.ty;
            lowered.push((test, result.expr));
        }
        let otherwise = self.branch(otherwise, ty);
        Typed::new(Expr::If { arms: lowered, otherwise: Box::new(otherwise.expr) }, otherwise.ty)
    }

    /// Only one branch is taken, so naming the same dice in two branches is not rolling twice.
    fn branch(&mut self, result: &'a ast::Expr, expected: Type) -> Typed {
        let rolled_before = self.rolled.len();
        let typed = self.expect(result, expected);
        self.rolled.truncate(rolled_before);
        typed
    }

    fn suffixed(&mut self, term: &'a ast::Expr, suffix: Suffix, span: &Span) -> Typed {
        let moment = match suffix {
            Suffix::AtStart => Moment::Start,
            Suffix::Now => Moment::Now,
            Suffix::NextRound => return self.next_round(term, span),
            // Every read rolls afresh anyway. `again` only silences the warning about that.
            Suffix::Again => {
                let outer = std::mem::replace(&mut self.in_again, true);
                let typed = self.infer(term);
                self.in_again = outer;
                return typed;
            }
        };
        let (typed, effects) = self.at_moment(moment, |scope| scope.infer(term));
        self.effects.merge(&effects);
        typed
    }

    /// Checks an expression that is read at a fixed moment. Its effects are returned, for the caller to merge.
    pub fn at_moment(&mut self, moment: Moment, check: impl FnOnce(&mut Self) -> Typed) -> (Typed, Effects) {
        let outer = self.moment.replace(moment);
        let (typed, effects) = self.isolate_effects(check);
        self.moment = outer;
        (Typed::new(Expr::At(moment, Box::new(typed.expr)), typed.ty), effects.at(moment))
    }
}

pub fn negated(expr: Expr, span: &Span) -> Expr {
    match expr {
        Expr::Constant(number) => Expr::Constant(-number),
        expr => Expr::Arithmetic {
            first: Box::new(Expr::Constant(0)),
            rest: vec![(Operator::Minus, expr)],
            span: span.clone(),
        },
    }
}
