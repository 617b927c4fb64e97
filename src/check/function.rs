//! Checks the built-in functions.

use super::expression::negated;
use super::program::{Best, Binder, Expr, Fold};
use super::scope::{Scope, Typed};
use super::types::{Scalar, Type};
use crate::diagnostic::{Diagnostic, Span};
use crate::layer::{DefId, Space};
use crate::syntax::ast::{self, ExprKind};

/// Each function, with an example of its use.
pub const FUNCTIONS: &[(&str, &str)] = &[
    ("abs", "abs(side.score - enemy.score)"),
    ("all", "all(u in side.units where u.in_combat)"),
    ("any", "any(u in side.units where u.in_combat)"),
    ("best", "best(u in side.units by count(u.fighters))"),
    ("count", "count(side.units)"),
    ("given", "given(unit.engages(other))"),
    ("highest", "highest(2, roll(3, d6))"),
    ("lowest", "lowest(2, roll(3, d6))"),
    ("max", "max(0, side.score)"),
    ("min", "min(3, side.score)"),
    ("one_of", "one_of(enemy.units)"),
    ("roll", "roll(3, d6)"),
    ("sum", "sum(count(u.fighters) for u in side.units)"),
];

impl<'a> Scope<'_, 'a> {
    /// Checks a call, if `name` is a built-in function.
    pub fn function(&mut self, name: &str, arguments: &'a [ast::Expr], span: &Span) -> Option<Typed> {
        let (_, example) = FUNCTIONS.iter().find(|(known, _)| *known == name)?;
        let fold = |fold, list| Expr::Fold(fold, Box::new(list), span.clone());
        let numbers = Type::list(Scalar::Number);
        Some(match (name, arguments) {
            ("sum", [list]) => (fold(Fold::Sum, self.expect(list, numbers).0), Type::NUMBER),
            ("min" | "max", [_, ..]) => {
                let list = match arguments {
                    [list] => self.expect(list, numbers).0,
                    _ => Expr::List(
                        arguments.iter().map(|number| self.expect(number, Type::NUMBER).0).collect(),
                    ),
                };
                (fold(if name == "min" { Fold::Min } else { Fold::Max }, list), Type::NUMBER)
            }
            ("abs", [number]) => {
                let list = Expr::List(vec![self.expect(number, Type::NUMBER).0]);
                let both = self
                    .mapped(list, Scalar::Number, |own| Expr::List(vec![own.clone(), negated(own, span)]));
                (fold(Fold::Max, both), Type::NUMBER)
            }
            ("any", [list]) => (fold(Fold::Any, self.flags(list)), Type::FLAG),
            ("count", [list]) => (fold(Fold::Sum, self.flags(list)), Type::NUMBER),
            ("all", [ast::Expr { kind: ExprKind::Each(each), .. }])
                if each.result.is_none() && each.filter.is_some() =>
            {
                let (mut binder, ()) = self.bound(each, |_, _| ());
                let test = binder.filter.take()?;
                (fold(Fold::All, Expr::Each(Box::new((binder, test)))), Type::FLAG)
            }
            ("all", [list]) => (fold(Fold::All, self.expect(list, Type::list(Scalar::Flag)).0), Type::FLAG),
            ("best", [ast::Expr { kind: ExprKind::Each(each), .. }])
                if each.result.is_none() && !each.keys.is_empty() =>
            {
                let (binder, (keys, accepts_ties)) = self.bound(each, |scope, _| {
                    let by_name = each.keys.last().is_some_and(|key| scope.is_name_order(key));
                    let keys = &each.keys[..each.keys.len() - usize::from(by_name)];
                    (keys.iter().map(|key| scope.key(key)).collect(), by_name)
                });
                let of = Type::list(binder.of);
                (Expr::Best(Box::new(Best { binder, keys, accepts_ties, span: span.clone() })), of)
            }
            ("lowest" | "highest", [count, list]) => {
                let operands = Box::new([self.expect(count, Type::NUMBER).0, self.expect(list, numbers).0]);
                (Expr::Keep { highest: name == "highest", operands }, numbers)
            }
            ("given", [fact]) => match self.plain_fact(fact).unwrap_or_else(|| self.expression(fact)) {
                (Expr::Read(access), _) if self.checker.rulebook.definitions[access.id].is_stored() => {
                    (Expr::Given(access), Type::FLAG)
                }
                (code, Type::UNKNOWN) => (code, Type::FLAG),
                _ => self.report(
                    Diagnostic::error("wrong_arguments", "`given` asks about a fact or an outcome")
                        .at(&fact.span, ""),
                ),
            },
            ("one_of", [list]) => {
                self.roll(span);
                let (list, of) = self.expect(list, Type::list(Scalar::Unknown));
                (Expr::OneOf(Box::new(list), span.clone()), Type::one(of.scalar))
            }
            ("roll", [count, each]) => {
                self.roll(span);
                let count = self.expect(count, Type::NUMBER).0;
                let (result, of) = self.expression(each);
                if of.list {
                    let error = Diagnostic::error(
                        "wrong_type",
                        "each result of a `roll` is one thing, but this is a list",
                    );
                    self.report(error.at(&each.span, "").help("put `sum(...)` or `count(...)` round it"));
                }
                (Expr::Roll(Box::new([count, result]), span.clone()), Type::list(of.scalar))
            }
            _ => {
                let error = Diagnostic::error("wrong_arguments", format!("this is not how `{name}` is used"))
                    .at(span, "");
                self.report(error.help(format!("write it as in `{example}`")))
            }
        })
    }

    /// Whether a key of `best` is the word `name`, where its author has called nothing else so.
    fn is_name_order(&self, key: &ast::Expr) -> bool {
        let rulebook = self.checker.rulebook;
        let author = self.current.map(|(clause, version)| self.version(clause, version).origin);
        let is_seen = |id: DefId| {
            author.is_none_or(|author| rulebook.overrides(author, rulebook.definitions[id].origin))
        };
        matches!(&key.kind, ExprKind::Call { name, arguments } if name.text == "name" && arguments.is_empty())
            && !self.own_names().contains(&"name")
            && !rulebook.find(Space::Reading, None, "name").is_some_and(is_seen)
    }

    /// A list of flags as it is, and any other list as one `yes` for each member.
    fn flags(&mut self, expr: &'a ast::Expr) -> Expr {
        let (list, of) = self.expect(expr, Type::list(Scalar::Unknown));
        let picks_members =
            matches!(&expr.kind, ExprKind::Each(each) if each.result.is_none() && each.filter.is_some());
        match list {
            Expr::Each(mut each) if picks_members => {
                each.1 = Expr::Constant(1);
                Expr::Each(each)
            }
            list if of.scalar == Scalar::Flag => list,
            list => self.mapped(list, of.scalar, |_| Expr::Constant(1)),
        }
    }

    fn mapped(&mut self, list: Expr, of: Scalar, result: impl FnOnce(Expr) -> Expr) -> Expr {
        let local = self.bind("", Type::one(of));
        self.names.pop();
        Expr::Each(Box::new((Binder { local, of, list, filter: None }, result(Expr::Local(local)))))
    }
}
