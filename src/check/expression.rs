//! Checks expressions and their operators.

use super::program::{Binder, Expr, Fold, Moment};
use super::scope::{Scope, Typed, unknown};
use super::types::{Scalar, Type};
use crate::diagnostic::words::suggestion_or_list;
use crate::diagnostic::{Diagnostic, Span};
use crate::limits;
use crate::syntax::ast::{self, Comprehension, ExprKind, Operator, Suffix};

impl<'a> Scope<'_, 'a> {
    pub fn expression(&mut self, expr: &'a ast::Expr) -> Typed {
        self.checker.terms += 1;
        limits::deeper(|| match &expr.kind {
            _ if self.checker.has_given_up() => unknown(),
            ExprKind::Number(number) => (Expr::Constant(*number), Type::NUMBER),
            ExprKind::Flag(flag) => (Expr::Constant((*flag).into()), Type::FLAG),
            ExprKind::Dice { count, faces } => {
                self.roll(&expr.span);
                (Expr::Dice { count: *count, faces: *faces }, Type::NUMBER)
            }
            ExprKind::Previous => self.previous(&expr.span),
            ExprKind::Quoted(name) => self.quoted(name, &expr.span),
            ExprKind::Call { name, arguments } => self.bare(name, arguments, expr),
            ExprKind::Member { of, name, arguments } => self.member(of, name, arguments, expr),
            ExprKind::List(items) => self.list(items),
            ExprKind::Each(each) => self.each(each),
            ExprKind::Bracketed(inner) => self.expression(inner),
            ExprKind::Not(inner) => (Expr::Not(Box::new(self.expect(inner, Type::FLAG).0)), Type::FLAG),
            ExprKind::Negate(inner) => {
                (negated(self.expect(inner, Type::NUMBER).0, &expr.span), Type::NUMBER)
            }
            ExprKind::Chain { first, rest } => self.chain(first, rest, &expr.span),
            ExprKind::If { arms, otherwise } => self.conditional(arms, otherwise),
            ExprKind::Suffixed(term, suffix) => self.suffixed(term, *suffix, &expr.span),
        })
    }

    pub fn expect(&mut self, expr: &'a ast::Expr, wanted: Type) -> Typed {
        if let Some(error) = self.misspelt_option(expr, wanted) {
            return (self.report(error).0, wanted);
        }
        let (code, found) = self.expression(expr);
        (code, self.fit(found, wanted, expr))
    }

    /// Knowing which choice is wanted makes for a better suggestion than every name in scope does.
    fn misspelt_option(&self, expr: &ast::Expr, wanted: Type) -> Option<Diagnostic> {
        let (ExprKind::Call { name, arguments }, Scalar::Choice(choice)) = (&expr.kind, wanted.scalar) else {
            return None;
        };
        if !arguments.is_empty() || !self.checker.diagnostics.minds(&name.text) || self.knows(&name.text) {
            return None;
        }
        let choice = &self.checker.rulebook.definitions[choice];
        self.absent_option(name).or_else(|| {
            let error = Diagnostic::error(
                "unknown_name",
                format!("`{}` has no option `{}`", choice.name(), name.text),
            );
            Some(error.at(&name.span, "").maybe_help(suggestion_or_list(
                &name.text,
                &choice.options(),
                "its options are",
            )))
        })
    }

    /// The type that fits both. If there is none, blames `expr` and carries on with what was wanted.
    pub fn fit(&mut self, found: Type, wanted: Type, expr: &ast::Expr) -> Type {
        found.unify(wanted, self.checker.vocabulary).unwrap_or_else(|| {
            let text =
                Some(expr.to_string()).filter(|text| text.len() <= 60).unwrap_or_else(|| "...".to_owned());
            let help = match (found, wanted) {
                (Type::NUMBER, Type::FLAG) => Some(format!("compare it with something, as in `{text} > 0`")),
                (Type::FLAG, Type::NUMBER) => {
                    Some(format!("choose a number for each case: `if {text} then 1 else 0`"))
                }
                (Type { list: true, .. }, Type::FLAG) => {
                    Some(format!("to ask whether the list has anything in it, write `any({text})`"))
                }
                (Type { list: true, .. }, Type::NUMBER) => {
                    Some("use `count(...)` or `sum(...)` to get a number from a list".to_owned())
                }
                (Type { list: false, .. }, Type { list: true, .. }) => {
                    Some(format!("a list of one is written `[{text}]`"))
                }
                (Type { scalar: Scalar::Option(_), .. }, Type::FLAG) => {
                    Some(format!("to allow several options, write `... in [one, {text}]`"))
                }
                (Type { scalar: Scalar::Choice(_), .. }, Type::FLAG) => {
                    Some(format!("compare it with an option, as in `{text} is ...`"))
                }
                _ => None,
            };
            let (needed, is) = (self.checker.describe(wanted), self.checker.describe(found));
            let error = Diagnostic::error("wrong_type", format!("{needed} is needed here, but this is {is}"));
            self.report(error.at(&expr.span, is).maybe_help(help));
            wanted
        })
    }

    /// Notes that fresh dice are rolled here.
    pub fn roll(&mut self, span: &Span) {
        if self.in_words {
            let error = Diagnostic::error("misplaced_dice", "words cannot roll dice of their own")
                .at(span, "this rolls");
            self.report(error.help("roll in a `let`, and name that here"));
        } else {
            self.traits.dice.get_or_insert_with(|| span.clone());
        }
    }

    fn list(&mut self, items: &'a [ast::Expr]) -> Typed {
        let mut scalar = Scalar::Unknown;
        let mut codes = Vec::new();
        for item in items {
            let (code, of) = self.expression(item);
            scalar = self.fit(of, Type { scalar, list: of.list }, item).scalar;
            codes.push(code);
        }
        (Expr::List(codes), Type::list(scalar))
    }

    /// Checks `NAME in LIST where FILTER`, then runs `inside` with the name in scope.
    pub fn bound<T>(
        &mut self,
        each: &'a Comprehension,
        inside: impl FnOnce(&mut Self, Typed) -> T,
    ) -> (Binder, T) {
        let (list, of) = self.expect(&each.list, Type::list(Scalar::Unknown));
        let local = self.bind(&each.name.text, Type::one(of.scalar));
        let filter = each.filter.as_ref().map(|filter| self.expect(filter, Type::FLAG).0);
        let result = inside(self, (Expr::Local(local), Type::one(of.scalar)));
        self.names.pop();
        (Binder { local, of: of.scalar, list, filter }, result)
    }

    fn each(&mut self, each: &'a Comprehension) -> Typed {
        if let Some(key) = each.keys.first() {
            let error = Diagnostic::error("misplaced", "a list has no order to choose, so it has no `by`")
                .at(&key.span, "");
            self.report(error.help("to pick one member, write `best(NAME in LIST by ...)`"));
        }
        let (binder, (code, of)) = self.bound(each, |scope, member| {
            each.result.as_ref().map_or(member, |result| scope.expression(result))
        });
        (Expr::Each(Box::new((binder, code))), Type::list(of.scalar))
    }

    fn chain(&mut self, first: &'a ast::Expr, rest: &'a [(Operator, ast::Expr)], span: &Span) -> Typed {
        let Some((operator, second)) = rest.first() else { return unknown() };
        let operands = std::iter::once(first).chain(rest.iter().map(|(_, operand)| operand));
        match operator {
            Operator::And | Operator::Or => {
                let tests = operands.map(|operand| self.expect(operand, Type::FLAG).0).collect();
                (if *operator == Operator::And { Expr::All(tests) } else { Expr::Any(tests) }, Type::FLAG)
            }
            Operator::Is | Operator::IsNot => {
                let ((left, of), left_rolls) = self.operand(|scope| scope.expression(first));
                if of.list {
                    let error = Diagnostic::error("wrong_type", "lists cannot be compared")
                        .at(&first.span, self.checker.describe(of));
                    return (
                        self.report(error.help("ask with `any(...)`, `count(...)` or `in`")).0,
                        Type::FLAG,
                    );
                }
                let right = self.operand(|scope| scope.expect(second, of).0);
                (Expr::Compare(*operator, Box::new([(left, left_rolls), right])), Type::FLAG)
            }
            Operator::Less | Operator::AtMost | Operator::More | Operator::AtLeast => {
                let pair = [first, second]
                    .map(|operand| self.operand(|scope| scope.expect(operand, Type::NUMBER).0));
                (Expr::Compare(*operator, Box::new(pair)), Type::FLAG)
            }
            Operator::In => (self.membership(first, second), Type::FLAG),
            Operator::NotIn => (Expr::Not(Box::new(self.membership(first, second))), Type::FLAG),
            _ => self.arithmetic(first, rest, span),
        }
    }

    fn membership(&mut self, member: &'a ast::Expr, list: &'a ast::Expr) -> Expr {
        let ((wanted, found), member_rolls) = self.operand(|scope| scope.expression(member));
        let of = self.fit(found, Type::one(found.scalar), member);
        let (members, list_rolls) = match &list.kind {
            ExprKind::List(items) if matches!(of.scalar, Scalar::Choice(_)) => {
                let item = |item: &'a ast::Expr| match self.misspelt_option(item, of) {
                    Some(error) => self.report(error).0,
                    None => {
                        let (code, own) = self.expression(item);
                        self.fit(own, Type { list: own.list, ..of }, item);
                        code
                    }
                };
                (Expr::List(items.iter().map(item).collect()), false)
            }
            _ => self.operand(|scope| scope.expect(list, Type::list(of.scalar)).0),
        };
        // Binding the member first rolls its dice once, not once for each comparison.
        let [outer, inner] = [(); 2].map(|()| self.bind("", of));
        self.names.truncate(self.names.len() - 2);
        let each = |local, list, result| {
            Expr::Each(Box::new((Binder { local, of: of.scalar, list, filter: None }, result)))
        };
        let pair = [(Expr::Local(outer), member_rolls), (Expr::Local(inner), list_rolls)];
        let equal = Expr::Compare(Operator::Is, Box::new(pair));
        Expr::Fold(
            Fold::Any,
            Box::new(each(outer, Expr::List(vec![wanted]), each(inner, members, equal))),
            list.span.clone(),
        )
    }

    fn arithmetic(&mut self, first: &'a ast::Expr, rest: &'a [(Operator, ast::Expr)], span: &Span) -> Typed {
        let (code, mut of) = self.expression(first);
        if of.list && rest.iter().all(|(operator, _)| *operator == Operator::Plus) {
            let mut lists = vec![code];
            for (_, operand) in rest {
                let (list, both) = self.expect(operand, of);
                lists.push(list);
                of = both;
            }
            return (Expr::List(lists), of);
        }
        if of == Type::UNKNOWN {
            rest.iter().for_each(|(_, operand)| drop(self.expression(operand)));
            return unknown();
        }
        self.fit(of, Type::NUMBER, first);
        self.check_divisions(first, rest);
        let rest = rest
            .iter()
            .map(|(operator, operand)| (*operator, self.expect(operand, Type::NUMBER).0))
            .collect();
        (Expr::Arithmetic { first: Box::new(code), rest, span: span.clone() }, Type::NUMBER)
    }

    fn check_divisions(&mut self, first: &ast::Expr, rest: &[(Operator, ast::Expr)]) {
        if let (ExprKind::Number(top), Some((Operator::Divide, divisor))) = (&first.kind, rest.first())
            && let ExprKind::Number(bottom @ 1..) = divisor.kind
            && top % bottom != 0
        {
            let message = format!("rules use whole numbers, so `{top}/{bottom}` would be {}", top / bottom);
            let times = if *top == 1 { String::new() } else { format!(" * {top}") };
            let error = Diagnostic::error("fraction", message).at(&first.span.to(&divisor.span), "");
            self.report(error.help(format!("divide last, as in `amount{times} / {bottom}`; in a clause, `gives previous{times} / {bottom}`")));
        }
        for (operator, divisor) in rest {
            if matches!(operator, Operator::Divide | Operator::Remainder)
                && matches!(divisor.kind, ExprKind::Number(0))
            {
                self.report(
                    Diagnostic::error("division_by_zero", "nothing can be divided by zero")
                        .at(&divisor.span, ""),
                );
            }
        }
    }

    fn conditional(&mut self, arms: &'a [(ast::Expr, ast::Expr)], otherwise: &'a ast::Expr) -> Typed {
        let mut of = Type::UNKNOWN;
        let mut branch = |scope: &mut Self, result: &'a ast::Expr| {
            // Only one branch is taken, so each may name the same dice.
            let rolled = scope.rolled.len();
            let (code, both) = scope.expect(result, of);
            scope.rolled.truncate(rolled);
            of = both;
            code
        };
        let arms = arms
            .iter()
            .map(|(test, result)| (self.expect(test, Type::FLAG).0, branch(self, result)))
            .collect();
        let otherwise = Box::new(branch(self, otherwise));
        (Expr::If { arms, otherwise }, of)
    }

    fn suffixed(&mut self, term: &'a ast::Expr, suffix: Suffix, span: &Span) -> Typed {
        let moment = match suffix {
            Suffix::AtStart => Moment::Start,
            Suffix::Now => Moment::Now,
            Suffix::NextRound => return self.next_round(term, span),
            Suffix::Again => {
                let outer = std::mem::replace(&mut self.again, true);
                let typed = self.expression(term);
                self.again = outer;
                return typed;
            }
        };
        let outer = self.moment.replace(moment);
        let ((code, of), traits) = self.apart(|scope| scope.expression(term));
        self.moment = outer;
        self.traits.absorb(&traits.at(moment));
        (Expr::At(moment, Box::new(code)), of)
    }
}

pub fn negated(code: Expr, span: &Span) -> Expr {
    match code {
        Expr::Constant(number) => Expr::Constant(-number),
        code => Expr::Arithmetic {
            first: Box::new(Expr::Constant(0)),
            rest: vec![(Operator::Minus, code)],
            span: span.clone(),
        },
    }
}
