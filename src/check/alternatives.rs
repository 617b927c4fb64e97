//! Turns "who overrides whom" into code: which version of a clause applies, which `gives` counts, what
//! `previous` is, and when two sibling rulesets clash.

use std::sync::Arc;

use super::program::{Effects, Expr};
use super::scope::{ClauseField, Scope, Typed, unknown};
use super::types::Type;
use crate::diagnostic::{Diagnostic, Span};
use crate::layer::Version;
use crate::limits;
use crate::syntax::ast::{Operator, Verb};

const YES: Expr = Expr::Constant(1);

fn not(code: Expr) -> Expr {
    match code {
        Expr::Constant(flag) => Expr::Constant(1 - flag),
        code => Expr::Not(Box::new(code)),
    }
}

fn all(mut tests: Vec<Expr>) -> Expr {
    tests.retain(|test| !matches!(test, Expr::Constant(1)));
    match tests.len() {
        _ if tests.iter().any(|test| matches!(test, Expr::Constant(0))) => Expr::Constant(0),
        0 => YES,
        1 => tests.remove(0),
        _ => Expr::All(tests),
    }
}

/// The first arm whose test holds, leaving out what can never be reached.
fn first_of(arms: Vec<(Expr, Expr)>, mut otherwise: Expr) -> Expr {
    let mut kept = Vec::new();
    for (test, result) in arms {
        match test {
            Expr::Constant(0) => {}
            Expr::Constant(_) => {
                otherwise = result;
                break;
            }
            test => kept.push((test, result)),
        }
    }
    if kept.is_empty() { otherwise } else { Expr::If { arms: kept, otherwise: Box::new(otherwise) } }
}

/// What it costs to copy a test.
fn size(test: &Expr) -> usize {
    match test {
        Expr::Not(inner) => size(inner),
        Expr::All(tests) => tests.iter().map(size).sum(),
        Expr::If { arms, otherwise } => {
            arms.iter().map(|(test, _)| size(test)).sum::<usize>() + size(otherwise)
        }
        _ => 1,
    }
}

/// The result when nothing applies.
fn nothing(of: Type) -> Expr {
    if of.list { Expr::List(Vec::new()) } else { Expr::Constant(0) }
}

impl<'a> Scope<'_, 'a> {
    fn overrides(&mut self, upper: &Version, lower: &Version) -> bool {
        self.checker.compare(1, &upper.clause.span);
        self.checker.rulebook.overrides(upper.origin, lower.origin)
    }

    fn exhausted(&self) -> bool {
        self.checker.is_exhausted()
    }

    /// The later versions of a clause that take this one's place whenever they apply.
    fn overriders(&mut self, clause: usize, version: usize) -> Vec<usize> {
        let versions = &self.clauses[clause].versions;
        let later = if self.exhausted() { 0..0 } else { version + 1..versions.len() };
        later.filter(|&later| self.overrides(&versions[later], &versions[version])).collect()
    }

    /// The versions of a clause that are not replaced outright.
    pub fn standing(&mut self, clause: usize) -> Vec<usize> {
        let versions = &self.clauses[clause].versions;
        let outright = |later: &usize| versions[*later].clause.when.is_none();
        (0..versions.len())
            .filter(|&version| !self.overriders(clause, version).iter().any(outright))
            .collect()
    }

    /// Checks a piece once, with only the names that every clause sees.
    fn piece(&mut self, piece: ClauseField, span: &Span, check: impl FnOnce(&mut Self) -> Typed) -> Typed {
        let (typed, traits) = match self.pieces.get(&piece) {
            Some(Some(done)) => done.clone(),
            Some(None) => {
                let error = Diagnostic::error("cycle", "this clause depends on itself").at(span, "");
                return self.report(error.help("to build on the old amount in a `replace`, read `previous`"));
            }
            None => {
                self.pieces.insert(piece, None);
                let inner_names = self.names.split_off(self.shared_names);
                let outer = (self.current, self.moment.take(), std::mem::take(&mut self.in_words));
                let ((code, of), traits) = limits::deeper(|| self.apart(check));
                (self.current, self.moment, self.in_words) = outer;
                self.names.extend(inner_names);
                let done = ((self.lazy(code, traits.dice.is_some()), of), traits);
                self.pieces.insert(piece, Some(done.clone()));
                done
            }
        };
        if self.moment.is_some() && traits.dice.is_some() && traits.changes && !traits.changes_at_start {
            let message = "this rolls only once, so it cannot be worked out both `at start` and now";
            let help =
                "the first reading decides for all: put `at start` inside it, on what should be read then";
            self.report(Diagnostic::warning("rolled_at_start", message).at(span, "").help(help));
        }
        self.traits.absorb(&traits);
        typed
    }

    fn when(&mut self, clause: usize, version: usize) -> Expr {
        let Some(when) = &self.version(clause, version).clause.when else { return YES };
        let check = |scope: &mut Self| {
            scope.current = Some((clause, version));
            scope.expect(when, Type::FLAG)
        };
        self.piece(ClauseField::When(clause, version), &when.span, check).0
    }

    pub fn amount(&mut self, clause: usize, version: usize) -> Typed {
        let written = &self.version(clause, version).clause;
        let Some(amount) = &written.amount else { return unknown() };
        self.piece(ClauseField::Amount(clause, version), &amount.span, |scope| {
            scope.current = Some((clause, version));
            // Alternatives never both count, so each may name the same dice.
            let alternative = written.verb == Verb::Gives || written.replaces || written.when.is_some();
            let rolled = scope.rolled.len();
            let typed = scope.expression(amount);
            scope.rolled.truncate(if alternative { rolled } else { usize::MAX });
            typed
        })
    }

    /// The amount, noted in explanations if it belongs to a part of the body.
    fn cited(&mut self, clause: usize, version: usize) -> Typed {
        let (code, of) = self.amount(clause, version);
        (self.part_numbers.get(&(clause, version)).map_or(code, |&part| Expr::Cite(part)), of)
    }

    fn in_force(&mut self, clause: usize, version: usize) -> Expr {
        let mut tests: Vec<Expr> =
            self.overriders(clause, version).into_iter().map(|later| not(self.when(clause, later))).collect();
        tests.push(self.when(clause, version));
        all(tests)
    }

    /// Whether a version applies. Of two siblings' versions that agree, only the first does.
    pub fn applies(&mut self, clause: usize, version: usize) -> Expr {
        let own = self.version(clause, version);
        let in_force = self.in_force(clause, version);
        let mut arms = Vec::new();
        for other in 0..self.clauses[clause].versions.len() {
            let (first, second) = (other.min(version), other.max(version));
            if self.exhausted()
                || self.overrides(self.version(clause, second), self.version(clause, first))
                || !self.part_numbers.contains_key(&(clause, other))
            {
                continue;
            }
            let both = all(vec![in_force.clone(), self.in_force(clause, other)]);
            self.checker.compare(size(&both), &own.clause.span);
            let label = self.clauses[clause].shown_label().unwrap_or_default();
            let what = format!("the clause `{label}` of `{}`", self.key_text());
            let edited_differently = self.version(clause, other).clause.to_string() != own.clause.to_string();
            arms.extend(self.clash(
                &what,
                both.clone(),
                [(clause, first), (clause, second)],
                edited_differently,
            ));
            if other < version {
                arms.push((both, Expr::Constant(0)));
            }
        }
        first_of(arms, in_force)
    }

    fn key_text(&self) -> String {
        self.id.map(|id| self.checker.rulebook.definitions[id].key().to_string()).unwrap_or_default()
    }

    /// An arm that fails when `both` holds and two siblings' clauses differ. A certain clash is reported now.
    fn clash(
        &mut self,
        what: &str,
        both: Expr,
        pair: [(usize, usize); 2],
        certain: bool,
    ) -> Option<(Expr, Expr)> {
        let [first, second] = pair.map(|(clause, version)| self.version(clause, version));
        let length = |version: &Version| version.clause.span.text().len();
        self.checker.compare(size(&both) + (length(first) + length(second)) / 2, &second.clause.span);
        let [((a, of), a_traits), ((b, _), b_traits)] =
            pair.map(|(clause, version)| self.apart(|scope| scope.amount(clause, version)));
        let text = |expr: &Option<_>| expr.as_ref().map(crate::syntax::ast::Expr::to_string);
        let opaque = |traits: &Effects| traits.dice.is_some();
        let differ = match (a, b) {
            _ if first.clause.verb != second.clause.verb
                || text(&first.clause.place) != text(&second.clause.place) =>
            {
                YES
            }
            _ if opaque(&a_traits)
                || opaque(&b_traits)
                || pair.iter().any(|at| self.building_on.contains(at)) =>
            {
                YES
            }
            _ if text(&first.clause.amount) == text(&second.clause.amount) => return None,
            (Expr::Constant(a), Expr::Constant(b)) => Expr::Constant((a != b).into()),
            _ if of.list => YES,
            (a, b) => Expr::Compare(Operator::IsNot, Box::new([(a, false), (b, false)])),
        };
        let error = self.checker.rulebook.conflict(what, first.place(), second.place());
        if matches!(both, Expr::Constant(1)) && (certain || matches!(differ, Expr::Constant(1))) {
            self.report(error);
            return None;
        }
        Some((all(vec![both, differ]), Expr::Clash(Arc::new(error))))
    }

    /// The result of the `gives` stage: of all of it, or of the clauses that one clause overrides.
    pub fn gives_chain(&mut self, below: Option<usize>, mut of: Type) -> Option<Typed> {
        let mut alternatives = Vec::new();
        for clause in 0..below.unwrap_or(self.clauses.len()) {
            if self.exhausted()
                || below.is_some_and(|upper| !self.overrides(self.version(upper, 0), self.version(clause, 0)))
            {
                continue;
            }
            for version in 0..self.clauses[clause].versions.len() {
                let gives = matches!(self.version(clause, version).clause.verb, Verb::Gives | Verb::Default);
                if gives && self.part_numbers.contains_key(&(clause, version)) {
                    alternatives.push(((clause, version), self.applies(clause, version)));
                }
            }
        }
        if alternatives.is_empty() {
            return self.initial.clone();
        }
        let mut arms = self.gives_clashes(&alternatives);
        for ((clause, version), applies) in alternatives.into_iter().rev() {
            let (amount, own) = self.cited(clause, version);
            of = of.unify(own, self.checker.vocabulary).unwrap_or(of);
            arms.push((applies, amount));
        }
        let otherwise = self.initial.clone().map_or_else(|| nothing(of), |(code, _)| code);
        Some((first_of(arms, otherwise), of))
    }

    fn gives_clashes(&mut self, alternatives: &[((usize, usize), Expr)]) -> Vec<(Expr, Expr)> {
        let mut arms = Vec::new();
        let over = |scope: &mut Self, upper: usize, lower: usize| {
            let [upper, lower] = [upper, lower].map(|at| scope.version(alternatives[at].0.0, 0));
            scope.overrides(upper, lower)
        };
        for second in 0..alternatives.len() {
            for first in 0..second {
                if self.exhausted() || over(self, second, first) {
                    continue;
                }
                let mut tests = vec![alternatives[first].1.clone(), alternatives[second].1.clone()];
                for (later, (_, applies)) in alternatives.iter().enumerate().skip(first + 1) {
                    if later != second
                        && (over(self, later, first) || (later > second && over(self, later, second)))
                    {
                        self.checker
                            .compare(size(applies), &self.version(alternatives[later].0.0, 0).clause.span);
                        tests.extend((!self.exhausted()).then(|| not(applies.clone())));
                    }
                }
                let what = format!("what `{}` gives", self.key_text());
                arms.extend(self.clash(
                    &what,
                    all(tests),
                    [alternatives[first].0, alternatives[second].0],
                    false,
                ));
            }
        }
        arms
    }

    /// The amount that the clause being checked overrides.
    pub fn previous(&mut self, span: &Span) -> Typed {
        let found = self.current.and_then(|(clause, version)| {
            self.building_on.push((clause, version));
            let own = self.version(clause, version);
            let mut fallback = match own.clause.verb {
                Verb::Gives => self.gives_chain(Some(clause), Type::UNKNOWN),
                _ if version == 0 => None,
                Verb::Plus | Verb::Minus | Verb::Add => Some((Expr::Constant(0), Type::NUMBER)),
                Verb::Times => Some((Expr::Constant(1), Type::NUMBER)),
                Verb::OnlyIf | Verb::Unless => {
                    Some((Expr::Constant((own.clause.verb == Verb::OnlyIf).into()), Type::FLAG))
                }
                _ => Some(self.amount(clause, 0)),
            };
            let mut arms = Vec::new();
            for earlier in (0..version).rev() {
                let old = self.version(clause, earlier);
                if self.exhausted() || !self.overrides(own, old) {
                    continue;
                }
                let amount = if old.clause.amount.is_some() {
                    self.amount(clause, earlier)
                } else {
                    fallback.clone()?
                };
                let of = amount.1;
                fallback.get_or_insert_with(|| (nothing(of), of)).1 = of;
                arms.push((self.when(clause, earlier), amount.0));
                if old.clause.when.is_none() {
                    break;
                }
            }
            fallback.map(|(otherwise, of)| (first_of(arms, otherwise), of))
        });
        found.unwrap_or_else(|| {
            let error = Diagnostic::error("misplaced", "there is no earlier amount for `previous` to read")
                .at(span, "");
            self.report(error.help("`previous` belongs in a `replace`, or in a `gives` that follows another"))
        })
    }

    /// Reads the `let` with this name, if there is one.
    pub fn read_let(&mut self, name: &str, span: &Span) -> Option<Typed> {
        let is_let = |version: &Version| version.clause.verb == Verb::Let;
        let clause = self
            .clauses
            .iter()
            .position(|labelled| labelled.answers_to(name) && labelled.versions.iter().any(is_let))?;
        Some(self.piece(ClauseField::Let(clause), span, |scope| {
            let mut of = Type::UNKNOWN;
            let mut arms = Vec::new();
            for version in scope.standing(clause) {
                let written = &scope.version(clause, version).clause;
                let Some(expr) = written.amount.as_ref().filter(|_| written.verb == Verb::Let) else {
                    let error = Diagnostic::error(
                        "removed",
                        format!("`{name}` is still read, so it must stay a `let`"),
                    );
                    let error = error.at(&written.span, "taken away here").at(span, "read here");
                    return scope.report(error.help(format!("change it with `replace let {name} = ...`")));
                };
                let (amount, own) = scope.cited(clause, version);
                of = scope.fit(own, of, expr);
                arms.push((scope.applies(clause, version), amount));
            }
            if let [_] = arms.as_slice() {
                return (arms.remove(0).1, of);
            }
            (first_of(arms, nothing(of)), of)
        }))
    }
}
