//! Checks the clauses of one body, and sees that each suits its definition.

use super::program::{Access, Clause, Expr, Fragment, Interpolation};
use super::scope::Scope;
use super::types::Type;
use crate::diagnostic::Diagnostic;
use crate::layer::{Definition, Version};
use crate::syntax::ast::{self, Kind, Template, TemplatePart, Verb};

impl<'a> Scope<'_, 'a> {
    /// Fills the body's parts, and gives the type of its result. `wanted` is that type, if it is known.
    pub fn check_clauses(&mut self, definition: &Definition, wanted: Type) -> Type {
        let mut standing = Vec::new();
        for clause in 0..self.clauses.len() {
            for version in self.standing(clause) {
                if self.suits(definition, &self.version(clause, version).clause) {
                    self.part_numbers.insert((clause, version), standing.len());
                    standing.push((clause, version));
                }
            }
        }
        let verb =
            |scope: &Self, &(clause, version): &(usize, usize)| scope.version(clause, version).clause.verb;
        let verbs: Vec<Verb> = standing.iter().map(|at| verb(self, at)).collect();
        let counts = verbs.iter().any(|verb| (Verb::Times..=Verb::AtLeast).contains(verb));
        let mut result = wanted;
        for &(clause, version) in &standing {
            let part = self.part(clause, version, &mut result);
            self.body.clauses.push(part);
        }
        let gives = verbs.iter().any(|verb| matches!(verb, Verb::Gives | Verb::Default));
        let ever_gave = self.clauses.iter().any(|labelled| labelled.is_base);
        if result == Type::UNKNOWN && !gives {
            result = if counts || ever_gave { Type::NUMBER } else { Type::FLAG };
        }
        // A value made of guards alone is `yes` when they pass.
        if result == Type::FLAG
            && !ever_gave
            && definition.kind() == Kind::Value
            && !self.gives_as_declared(definition)
        {
            self.initial = Some((Expr::Constant(1), Type::FLAG));
        }
        self.body.gives = self.gives_chain(None, result).map(|(code, _)| code);
        self.check_stages(definition, result, gives || counts);
        result
    }

    fn gives_as_declared(&self, definition: &Definition) -> bool {
        definition.declaration.clauses.iter().any(|clause| clause.verb == Verb::Gives)
    }

    pub fn version(&self, clause: usize, version: usize) -> &'a Version {
        &self.clauses[clause].versions[version]
    }

    fn suits(&mut self, definition: &Definition, clause: &ast::Clause) -> bool {
        let is_step = definition.kind() == Kind::Step;
        let help = match clause.verb {
            Verb::Set | Verb::Add | Verb::Say if !is_step => {
                "only a step can `set`, `add` and `say`; here, use `gives`, `plus` or `because`"
            }
            Verb::Gives | Verb::Times | Verb::Plus | Verb::Minus | Verb::AtMost | Verb::AtLeast
                if is_step =>
            {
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
        let error = Diagnostic::error(
            "misplaced",
            format!("`{}` cannot stand in this {}", clause.verb, definition.kind()),
        );
        self.report(error.at(&clause.span, "").help(help));
        false
    }

    fn part(&mut self, clause: usize, version: usize, result: &mut Type) -> Clause {
        let own = self.version(clause, version);
        let written = &own.clause;
        // A `let` counts only where it is read, but its mistakes count anyway.
        let ((applies, (amount, amount_type)), traits) =
            self.apart(|scope| (scope.applies(clause, version), scope.amount(clause, version)));
        if written.verb != Verb::Let {
            self.traits.absorb(&traits);
        }
        let (place, wanted) = match written.verb {
            Verb::OnlyIf | Verb::Unless => (None, Type::FLAG),
            Verb::Gives | Verb::Default => (None, *result),
            Verb::Set | Verb::Add => self.place(written),
            Verb::Let | Verb::Say | Verb::Drop => (None, Type::UNKNOWN),
            _ => (None, Type::NUMBER),
        };
        if let Some(expr) = &written.amount {
            let fitted = self.fit(amount_type, wanted, expr);
            if matches!(written.verb, Verb::Gives | Verb::Default) {
                *result = fitted;
            }
        }
        self.current = Some((clause, version));
        let words = written.words.as_ref().map(|words| self.words(words));
        self.current = None;
        let label = self.clauses[clause].shown_label().map(str::to_owned);
        Clause { version: own.clone(), label, applies, amount, amount_type, place, words }
    }

    /// Checks the outcome that a `set` or `add` writes.
    fn place(&mut self, clause: &'a ast::Clause) -> (Option<Access>, Type) {
        let Some(expr) = &clause.place else { return (None, Type::UNKNOWN) };
        let (code, of) = self.expression(expr);
        let rulebook = self.checker.rulebook;
        let help = match code {
            _ if of == Type::UNKNOWN => return (None, of),
            Expr::Read(access) if rulebook.definitions[access.id].kind() == Kind::Outcome => {
                let wanted = if clause.verb == Verb::Add { self.fit(of, Type::NUMBER, expr) } else { of };
                return (Some(*access), wanted);
            }
            Expr::Read(access) if rulebook.definitions[access.id].kind() == Kind::Fact => {
                "a fact holds for the whole round; say what it becomes afterwards with `next`"
            }
            _ if clause.verb == Verb::Add => {
                "write `add AMOUNT to OUTCOME`, and declare the outcome with `outcome`"
            }
            _ => "write `set OUTCOME to AMOUNT`, and declare the outcome with `outcome`",
        };
        let error = Diagnostic::error(
            "not_an_outcome",
            format!("a step can change only an outcome, and `{expr}` is not one"),
        );
        (None, self.report(error.at(&expr.span, "").help(help)).1)
    }

    /// Reports clauses whose stage makes no sense for the type of the result.
    fn check_stages(&mut self, definition: &Definition, result: Type, has_amount: bool) {
        let key = definition.key();
        let what = self.checker.describe(result);
        let mut errors = Vec::new();
        for part in &self.body.clauses {
            let verb = part.verb();
            let help = match verb {
                Verb::OnlyIf | Verb::Unless if !result.has_nothing() => {
                    "write `gives OTHER when ...` for the exception"
                }
                Verb::Times | Verb::Plus | Verb::Minus | Verb::AtMost | Verb::AtLeast
                    if ![Type::NUMBER, Type::UNKNOWN].contains(&result) =>
                {
                    "only a number can be counted up or capped; use `gives ... when`, `only if` or `unless`"
                }
                _ => continue,
            };
            let error =
                Diagnostic::error("wrong_type", format!("`{key}` is {what}, so `{verb}` cannot apply to it"));
            errors.push(error.at(part.span(), "").help(help));
        }
        let is_bonus = matches!(definition.kind(), Kind::Bonus | Kind::Tiebreak);
        if is_bonus && !has_amount && !self.gives_as_declared(definition) {
            let error =
                Diagnostic::error("incomplete", format!("`{key}` does not say how many points it is worth"));
            errors.push(error.at(definition.span(), "").help("add a clause such as `gives 1`"));
        }
        let always = |part: &Clause| part.verb() == Verb::Gives && part.version.clause.when.is_none();
        let dropped = |part: &Clause| part.verb() == Verb::Drop && part.version.clause.when.is_some();
        let sure = self.body.clauses.iter().any(always)
            && !self.body.clauses.iter().any(|part| dropped(part) && part.label.as_deref() == Some("base"));
        if !result.has_nothing() && definition.kind() == Kind::Value && !sure {
            let error = Diagnostic::error(
                "incomplete",
                format!("`{key}` is {what}, so it needs a `gives` with no `when`"),
            );
            errors.push(error.at(definition.span(), ""));
        }
        errors.into_iter().for_each(|error| self.checker.diagnostics.push(error));
    }

    /// Checks a key of `by`.
    pub fn key(&mut self, expr: &'a ast::Expr) -> Expr {
        let (code, of) = self.expression(expr);
        if of != Type::FLAG {
            self.fit(of, Type::NUMBER, expr);
        }
        code
    }

    pub fn words(&mut self, template: &'a Template) -> Interpolation {
        self.in_words = true;
        let word = |piece: &'a TemplatePart| match piece {
            TemplatePart::Text(text) => Fragment::Text(text.clone()),
            TemplatePart::Hole { expr, forms } => {
                let (code, of) = self.expression(expr);
                Fragment::Hole { code, of, forms: forms.clone() }
            }
        };
        let words = template.0.iter().map(word).collect();
        self.in_words = false;
        words
    }
}
