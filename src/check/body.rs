//! Checks the clauses of one body, and that each is allowed in its kind of definition.

use super::effects::Moment;
use super::expression::negated;
use super::ir::{Access, Binder, Clause, Expr, Fragment, Interpolation, Navigation};
use super::scope::{Scope, Typed, VersionId};
use super::types::{Scalar, Type};
use crate::diagnostic::Diagnostic;
use crate::layer::Definition;
use crate::syntax::ast::{self, ActorBinding, Kind, Template, TemplatePart, Thing, Verb};

/// Whether a clause does arithmetic on the amount so far.
fn is_arithmetic(verb: Verb) -> bool {
    matches!(verb, Verb::Times | Verb::Plus | Verb::Minus | Verb::AtMost | Verb::AtLeast)
}

fn declares_gives(definition: &Definition) -> bool {
    definition.declaration.clauses.iter().any(|clause| clause.verb == Verb::Gives)
}

impl<'a> Scope<'_, 'a> {
    /// Lowers every clause into the body, and returns the body's type. `expected` may be unknown.
    pub fn check_clauses(&mut self, definition: &Definition, expected: Type) -> Type {
        // Number all the clauses first, since one may refer to a later one.
        let mut live = Vec::new();
        for clause in 0..self.clauses.len() {
            for id in self.live_versions(clause) {
                if self.check_verb(definition, &self.version(id).clause) {
                    live.push(id);
                }
            }
        }
        // A `reroll` reads the result, whose type the other clauses decide.
        live.sort_by_key(|&id| self.version(id).clause.verb == Verb::Reroll);
        self.clause_indices.extend(live.iter().copied().zip(0..));
        self.plan_roll(definition, &live);
        let mut result = expected;
        for &id in &live {
            let clause = self.lower_clause(id, &mut result);
            self.body.clauses.push(clause);
            self.result = result;
        }
        let verbs = || self.body.clauses.iter().map(Clause::verb);
        let has_arithmetic = verbs().any(is_arithmetic);
        let has_gives = verbs().any(|verb| matches!(verb, Verb::Gives | Verb::Default));
        // This is true even if an amendment has dropped the `gives`.
        let had_base = self.clauses.iter().any(|history| history.is_base);
        if result == Type::UNKNOWN && !has_gives {
            result = if has_arithmetic || had_base { Type::NUMBER } else { Type::FLAG };
        }
        // A value made of guards alone is `yes` when they pass.
        if result == Type::FLAG
            && !had_base
            && definition.kind() == Kind::Value
            && !declares_gives(definition)
        {
            self.initial = Some(Typed::flag(Expr::Constant(1)));
        }
        self.body.gives = self.lower_gives(None, result).map(|typed| typed.expr);
        self.gives_roll = definition.kind() == Kind::Value && self.finish_roll(&live);
        self.check_verbs_fit_type(definition, result);
        if !has_gives && !has_arithmetic {
            self.check_bonus_has_points(definition);
        }
        self.check_always_gives(definition, result);
        result
    }

    /// Reports a clause that this kind of definition cannot have. Returns whether to lower the clause.
    fn check_verb(&mut self, definition: &Definition, clause: &ast::Clause) -> bool {
        let is_step = definition.kind() == Kind::Step;
        let help = match clause.verb {
            Verb::Reroll if definition.kind() != Kind::Value => {
                "a `reroll` goes in the value that makes the roll: `rankfile show RULES roll` lists them"
            }
            Verb::Set | Verb::Add | Verb::Take | Verb::Say if !is_step => {
                "only a step can `set`, `add` and `say`; here, use `gives`, `plus` or `because`"
            }
            verb if is_step && (verb == Verb::Gives || is_arithmetic(verb)) => {
                "a step has no amount: its clauses are guards, `let`, `set`, `add` and `say`"
            }
            Verb::Let if clause.when.is_some() && !clause.replaces => {
                let error =
                    Diagnostic::error("misplaced", "a `let` always has a result, so it has no `when`")
                        .at(&clause.span, "");
                self.report(error.help("write `let NAME = if ... then ... else ...`"));
                return true;
            }
            _ => return true,
        };
        let message = format!("`{}` cannot stand in this {}", clause.verb, definition.kind());
        self.report(Diagnostic::error("misplaced", message).at(&clause.span, "").help(help));
        false
    }

    /// A `gives` or `default` narrows `result`, the type of the body so far.
    fn lower_clause(&mut self, id: VersionId, result: &mut Type) -> Clause {
        let version = self.version(id);
        let written = &version.clause;
        let ((applies, amount), effects) =
            self.isolate_effects(|scope| (scope.lower_applies(id), scope.lower_amount(id)));
        // A `let` is checked even if nothing reads it, but has effects only where it is read.
        if written.verb != Verb::Let {
            self.effects.merge(&effects);
        }
        let (place, expected) = match written.verb {
            Verb::OnlyIf | Verb::Unless | Verb::Reroll => (None, Type::FLAG),
            Verb::Gives | Verb::Default => (None, *result),
            Verb::Set | Verb::Add | Verb::Take => self.written_outcome(written),
            Verb::Let | Verb::Say | Verb::Drop => (None, Type::UNKNOWN),
            _ => (None, Type::NUMBER),
        };
        if let Some(expr) = &written.amount {
            let unified = self.unify(amount.ty, expected, expr);
            if matches!(written.verb, Verb::Gives | Verb::Default) {
                *result = unified;
            }
        }
        self.current = Some(id);
        let words = version.message().map(|template| self.interpolation(template));
        self.current = None;
        Clause {
            version: version.clone(),
            label: self.clauses[id.clause].shown_label().map(str::to_owned),
            applies,
            amount: if written.verb == Verb::Take {
                negated(amount.expr, &written.span)
            } else {
                amount.expr
            },
            amount_type: amount.ty,
            place,
            message: words,
        }
    }

    /// Checks the outcome that a `set` or `add` writes. Also returns the type that the amount must have.
    fn written_outcome(&mut self, clause: &'a ast::Clause) -> (Option<Access>, Type) {
        let Some(place) = &clause.place else { return (None, Type::UNKNOWN) };
        let Typed { expr, ty } = self.infer(place);
        if ty == Type::UNKNOWN {
            return (None, ty);
        }
        let definitions = &self.checker.rulebook.definitions;
        let help = match expr {
            Expr::Read(access) if definitions[access.id].kind() == Kind::Outcome => {
                let expected =
                    if clause.verb == Verb::Set { ty } else { self.unify(ty, Type::NUMBER, place) };
                return (Some(*access), expected);
            }
            Expr::Read(access) if definitions[access.id].kind() == Kind::Fact => {
                "a fact holds for the whole round; say what it becomes afterwards with `next`"
            }
            _ if clause.verb == Verb::Take => {
                "write `take AMOUNT from OUTCOME`, and declare the outcome with `outcome`"
            }
            _ if clause.verb == Verb::Add => {
                "write `add AMOUNT to OUTCOME`, and declare the outcome with `outcome`"
            }
            _ => "write `set OUTCOME to AMOUNT`, and declare the outcome with `outcome`",
        };
        let message = format!("a step can change only an outcome, and `{place}` is not one");
        self.report(Diagnostic::error("not_an_outcome", message).at(&place.span, "").help(help));
        (None, Type::UNKNOWN)
    }

    /// Reports a guard on a type with no zero value, and arithmetic on anything but a number.
    fn check_verbs_fit_type(&mut self, definition: &Definition, result: Type) {
        for clause in &self.body.clauses {
            let verb = clause.verb();
            let help = if matches!(verb, Verb::OnlyIf | Verb::Unless) && !result.has_zero_value() {
                "write `gives OTHER when ...` for the exception"
            } else if is_arithmetic(verb) && ![Type::NUMBER, Type::UNKNOWN].contains(&result) {
                "only a number can be counted up or capped; use `gives ... when`, `only if` or `unless`"
            } else {
                continue;
            };
            let (key, found) = (definition.key(), self.checker.describe(result));
            let message = format!("`{key}` is {found}, so `{verb}` cannot apply to it");
            self.checker
                .diagnostics
                .push(Diagnostic::error("wrong_type", message).at(clause.span(), "").help(help));
        }
    }

    /// Called for a body with no amount. For a bonus that is a mistake, unless an amendment dropped the amount.
    fn check_bonus_has_points(&mut self, definition: &Definition) {
        if matches!(definition.kind(), Kind::Bonus | Kind::Tiebreak) && !declares_gives(definition) {
            let message = format!("`{}` does not say how many points it is worth", definition.key());
            let error = Diagnostic::error("incomplete", message).at(definition.span(), "");
            self.checker.diagnostics.push(error.help("add a clause such as `gives 1`"));
        }
    }

    /// A value whose type has no zero value, such as a unit, needs a `gives` that always applies.
    fn check_always_gives(&mut self, definition: &Definition, result: Type) {
        if result.has_zero_value() || definition.kind() != Kind::Value {
            return;
        }
        let is_conditional = |clause: &Clause| clause.version.clause.when.is_some();
        let always_gives = |clause: &Clause| clause.verb() == Verb::Gives && !is_conditional(clause);
        let may_drop_base = |clause: &Clause| {
            clause.verb() == Verb::Drop && is_conditional(clause) && clause.label.as_deref() == Some("base")
        };
        if !self.body.clauses.iter().any(always_gives) || self.body.clauses.iter().any(may_drop_base) {
            let (key, found) = (definition.key(), self.checker.describe(result));
            let message = format!("`{key}` is {found}, so it needs a `gives` with no `when`");
            self.checker.diagnostics.push(Diagnostic::error("incomplete", message).at(definition.span(), ""));
        }
    }

    /// Checks one name after `for each`, and brings it into scope.
    pub fn bind_actor(&mut self, actor: &'a ActorBinding, kind: Kind) -> Binder {
        let name = &actor.name;
        let thing = Thing::from_word(&name.text);
        let (outer, outer_expr) = self.subject.clone().unwrap_or((Thing::Combat, Expr::Constant(0)));
        let implied = thing.and_then(|thing| Some((implied_list(outer, thing, kind)?, thing)));
        let list = match (&actor.list, implied) {
            (Some(list), _) => self.expect_list(list),
            (None, Some((navigation, thing))) => {
                Typed::new(Expr::Navigate(navigation, Box::new(outer_expr)), Type::list(Scalar::Thing(thing)))
            }
            (None, None) => {
                let message = format!("this does not say what `{}` stands for", name.text);
                let help = format!(
                    "write `for each side`, `unit` or `fighter`, or give a list: `{} in enemy.units`",
                    name.text
                );
                self.report(Diagnostic::error("incomplete", message).at(&name.span, "").help(help))
            }
        };
        let element = list.ty.element();
        let local = self.bind(&name.text, element);
        self.checker.types.record(&name.span, element);
        // An actor called `unit` that is a unit becomes the subject, so that `side` and `enemy` follow from it.
        if let Some(thing) = thing
            && element == Type::thing(thing)
            && thing > outer
        {
            self.subject = Some((thing, Expr::Local(local)));
        }
        let filter = actor.filter.as_ref().map(|filter| self.expect_flag(filter));
        Binder { local, element: element.scalar, list: list.expr, filter }
    }

    /// Checks a key after `by`, which may be a number or a flag.
    pub fn sort_key(&mut self, key: &'a ast::Expr) -> Expr {
        let Typed { expr, ty } = self.infer(key);
        if ty != Type::FLAG {
            self.unify(ty, Type::NUMBER, key);
        }
        expr
    }

    /// Checks the list after `among`. It is read `at start`, so that `score_of` agrees with the score in any step.
    pub fn rivals(&mut self, rivals: &'a ast::Expr) -> Expr {
        let units = Type::list(Scalar::Thing(Thing::Unit));
        let (typed, effects) = self.at_moment(Moment::Start, |scope| scope.expect(rivals, units));
        if effects.changes {
            let error =
                Diagnostic::error("too_early", "the list after `among` is settled as the round begins");
            self.report(error.at(&rivals.span, "this depends on what happens in the round"));
        } else {
            self.effects.merge(&effects);
        }
        typed.expr
    }

    pub fn interpolation(&mut self, template: &'a Template) -> Interpolation {
        self.in_text = true;
        let lower = |part: &'a TemplatePart| match part {
            TemplatePart::Text(text) => Fragment::Text(text.clone()),
            TemplatePart::Hole { expr, forms } => {
                let typed = self.infer(expr);
                Fragment::Hole { expr: typed.expr, ty: typed.ty, forms: forms.clone() }
            }
        };
        let fragments = template.0.iter().map(lower).collect();
        self.in_text = false;
        fragments
    }
}

/// The list that `for each THING` goes through when none is written. Steps leave bystanders out, and a `forbid`
/// or `warn` includes them.
fn implied_list(outer: Thing, thing: Thing, kind: Kind) -> Option<Navigation> {
    Some(match (outer, thing, kind) {
        (Thing::Combat, Thing::Side, _) => Navigation::Sides,
        (Thing::Combat, Thing::Unit, Kind::Step) => Navigation::Units,
        (Thing::Combat, Thing::Unit, _) => Navigation::ListedUnits,
        (Thing::Combat, Thing::Fighter, Kind::Step) => Navigation::Fighters,
        (Thing::Combat, Thing::Fighter, _) => Navigation::ListedFighters,
        (Thing::Side, Thing::Unit, _) => Navigation::SideUnits,
        (Thing::Unit, Thing::Fighter, _) => Navigation::UnitFighters,
        _ => return None,
    })
}
