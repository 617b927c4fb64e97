//! Lowers the layering of clauses to ordinary conditions.
//!
//! A clause has a list of versions: as first written, and then each `replace` or `drop` of it. A version applies
//! if its own `when` holds and that of no version which overrides it does. One version overrides another if it
//! is later in the same ruleset, or in a ruleset that extends the other's. So `cap: at most 3`, amended
//! by `replace cap: at most 2 when night`, becomes "at most 3 when not night" and "at most 2 when night".
//!
//! Two rulesets are siblings if neither extends the other. Neither wins, so where both apply and disagree, that is
//! a conflict. A conflict that is certain is an error now. Any other is lowered to an [`Expr::Conflict`], which fails
//! only in a combat that meets it.

use std::sync::Arc;

use super::ir::{Expr, Operand};
use super::scope::{ClauseField, Scope, Typed, VersionId};
use super::types::Type;
use crate::diagnostic::{Diagnostic, Span};
use crate::layer::ClauseVersion;
use crate::limits;
use crate::syntax::ast::{self, Operator, Verb};

const YES: Expr = Expr::Constant(1);
const NO: Expr = Expr::Constant(0);

/// A test and its result, in an [`Expr::If`].
type Arm = (Expr, Expr);

/// A `gives` or `default` that may apply.
struct Alternative {
    id: VersionId,
    applies: Expr,
}

/// What two siblings must differ in to conflict for certain, when both always apply.
#[derive(Clone, Copy, PartialEq)]
enum Disagreement {
    /// They edit the same clause, so any difference in their text is one.
    InText,
    /// They are separate `gives`, which may be written differently and yet agree.
    InValue,
}

// These three build expressions, folding constants as they go.

fn not(test: Expr) -> Expr {
    match test {
        Expr::Constant(flag) => Expr::Constant(1 - flag),
        test => Expr::Not(Box::new(test)),
    }
}

fn all(mut tests: Vec<Expr>) -> Expr {
    tests.retain(|test| !matches!(test, Expr::Constant(1)));
    if tests.iter().any(|test| matches!(test, Expr::Constant(0))) {
        return NO;
    }
    match tests.len() {
        0 => YES,
        1 => tests.remove(0),
        _ => Expr::All(tests),
    }
}

pub fn first_of(arms: Vec<Arm>, mut otherwise: Expr) -> Expr {
    let mut reachable = Vec::new();
    for (test, result) in arms {
        match test {
            Expr::Constant(0) => {}
            Expr::Constant(_) => {
                otherwise = result;
                break;
            }
            test => reachable.push((test, result)),
        }
    }
    if reachable.is_empty() {
        otherwise
    } else {
        Expr::If { arms: reachable, otherwise: Box::new(otherwise) }
    }
}

/// The work of cloning a test that the functions above built.
fn clone_cost(test: &Expr) -> usize {
    match test {
        Expr::Not(inner) => clone_cost(inner),
        Expr::All(tests) => tests.iter().map(clone_cost).sum(),
        Expr::If { arms, otherwise } => {
            arms.iter().map(|(test, _)| clone_cost(test)).sum::<usize>() + clone_cost(otherwise)
        }
        _ => 1,
    }
}

/// 0, `no` or the empty list.
fn zero_value(ty: Type) -> Expr {
    if ty.list { Expr::List(Vec::new()) } else { Expr::Constant(0) }
}

impl Scope<'_, '_> {
    /// Whether `upper`, which must be the later of the two, overrides `lower`.
    fn overrides(&mut self, upper: VersionId, lower: VersionId) -> bool {
        let (upper, lower) = (self.version(upper), self.version(lower));
        self.checker.spend(1, &upper.clause.span);
        self.checker.rulebook.overrides(upper.origin, lower.origin)
    }

    fn versions_of(&self, clause: usize) -> impl Iterator<Item = VersionId> + use<> {
        (0..self.clauses[clause].versions.len()).map(move |version| VersionId { clause, version })
    }

    /// The later versions of a clause that take this one's place whenever they apply.
    fn overriders(&mut self, id: VersionId) -> Vec<VersionId> {
        if self.checker.is_exhausted() {
            return Vec::new();
        }
        self.versions_of(id.clause).skip(id.version + 1).filter(|&later| self.overrides(later, id)).collect()
    }

    /// The versions of a clause that can apply, because nothing overrides them unconditionally.
    pub fn live_versions(&mut self, clause: usize) -> Vec<VersionId> {
        let versions = self.versions_of(clause);
        let is_live = |id: &VersionId| {
            self.overriders(*id).into_iter().all(|later| self.version(later).clause.when.is_some())
        };
        versions.filter(is_live).collect()
    }

    /// Returns a field of a clause as a lazy expression, and adds its effects. `check` runs only the first time.
    fn memoized_field(
        &mut self,
        field: ClauseField,
        span: &Span,
        check: impl FnOnce(&mut Self) -> Typed,
    ) -> Typed {
        let (typed, effects) = match self.fields.get(&field) {
            Some(Some(checked)) => checked.clone(),
            Some(None) => {
                let error = Diagnostic::error("cycle", "this clause depends on itself").at(span, "");
                return self.report(error.help("to build on the old amount in a `replace`, read `previous`"));
            }
            None => {
                self.fields.insert(field, None);
                // The field must not see the loop variables or the context of whatever happens to read it first.
                let inner_locals = self.locals.split_off(self.shared_locals);
                let outer = (
                    self.current,
                    self.moment.take(),
                    std::mem::take(&mut self.in_text),
                    std::mem::take(&mut self.rolls_facts),
                );
                let (typed, effects) = limits::ensure_stack(|| self.isolate_effects(check));
                (self.current, self.moment, self.in_text, self.rolls_facts) = outer;
                self.locals.extend(inner_locals);
                let checked = (Typed::new(self.make_lazy(typed.expr, &effects), typed.ty), effects);
                self.fields.insert(field, Some(checked.clone()));
                checked
            }
        };
        if self.moment.is_some() && effects.dice.is_some() && effects.changes && !effects.changes_at_start {
            let message = "this rolls only once, so it cannot be worked out both `at start` and now";
            let help =
                "the first reading decides for all: put `at start` inside it, on what should be read then";
            self.report(Diagnostic::warning("rolled_at_start", message).at(span, "").help(help));
        }
        self.check_shared_dice_facts(&effects, span);
        self.effects.merge(&effects);
        typed
    }

    pub fn lower_when(&mut self, id: VersionId) -> Expr {
        let Some(when) = &self.version(id).clause.when else { return YES };
        let typed = self.memoized_field(ClauseField::When(id), &when.span, |scope| {
            scope.current = Some(id);
            scope.expect(when, Type::FLAG)
        });
        typed.expr
    }

    pub fn lower_amount(&mut self, id: VersionId) -> Typed {
        let written = &self.version(id).clause;
        let Some(amount) = &written.amount else { return Typed::ERROR };
        self.memoized_field(ClauseField::Amount(id), &amount.span, |scope| {
            scope.current = Some(id);
            let rolled_before = scope.rolled.len();
            let typed = scope.infer(amount);
            // Only one of several alternatives counts, so naming the same dice in each is not rolling twice.
            if written.verb == Verb::Gives || written.replaces || written.when.is_some() {
                scope.rolled.truncate(rolled_before);
            }
            typed
        })
    }

    /// The amount, wrapped so that explanations cite its clause.
    fn cited_amount(&mut self, id: VersionId) -> Typed {
        let amount = self.lower_amount(id);
        match self.clause_indices.get(&id) {
            Some(&index) => Typed::new(Expr::Cite(index), amount.ty),
            None => amount,
        }
    }

    /// The test that a version's `when` holds and no overrider's does. It takes no account of siblings.
    fn in_force(&mut self, id: VersionId) -> Expr {
        let mut tests: Vec<Expr> =
            self.overriders(id).into_iter().map(|later| not(self.lower_when(later))).collect();
        tests.extend(self.counts_in_this_pass(id));
        tests.push(self.lower_when(id));
        all(tests)
    }

    /// The test that a version applies. Of two siblings that are in force and agree, only the first applies.
    pub fn lower_applies(&mut self, id: VersionId) -> Expr {
        let written = &self.version(id).clause;
        let in_force = self.in_force(id);
        let mut arms = Vec::new();
        for other in self.versions_of(id.clause) {
            let [first, second] = if other.version < id.version { [other, id] } else { [id, other] };
            // A version overrides itself, so this leaves only its live siblings.
            if self.checker.is_exhausted()
                || self.overrides(second, first)
                || !self.clause_indices.contains_key(&other)
            {
                continue;
            }
            let both = all(vec![in_force.clone(), self.in_force(other)]);
            self.checker.spend(clone_cost(&both), &written.span);
            let label = self.clauses[id.clause].shown_label().unwrap_or_default();
            let what = format!("the clause `{label}` of `{}`", self.definition_name());
            arms.extend(self.conflict_arm(&what, both.clone(), [first, second], Disagreement::InText));
            if other == first {
                arms.push((both, NO));
            }
        }
        first_of(arms, in_force)
    }

    pub fn definition_name(&self) -> String {
        self.id.map(|id| self.checker.rulebook.definitions[id].key().to_string()).unwrap_or_default()
    }

    /// Returns the arm that fails when `both` siblings apply and differ. Returns `None` if they can never differ,
    /// or if the conflict is certain and has been reported.
    fn conflict_arm(
        &mut self,
        what: &str,
        both: Expr,
        pair: [VersionId; 2],
        disagreement: Disagreement,
    ) -> Option<Arm> {
        let [first, second] = pair.map(|id| self.version(id));
        let length = |version: &ClauseVersion| version.clause.span.text().len();
        self.checker.spend(clone_cost(&both) + (length(first) + length(second)) / 2, &second.clause.span);
        let differ = self.amounts_differ(pair)?;
        let error = self.checker.rulebook.conflict_error(what, first.place(), second.place());
        let always_differ = matches!(differ, Expr::Constant(1))
            || (disagreement == Disagreement::InText
                && first.clause.to_string() != second.clause.to_string());
        if matches!(both, Expr::Constant(1)) && always_differ {
            self.report(error);
            return None;
        }
        Some((all(vec![both, differ]), Expr::Conflict(Arc::new(error))))
    }

    /// The test that two versions do different things, or `None` if they are written alike. Amounts that roll dice,
    /// read `previous` or are lists cannot be compared, and count as different.
    fn amounts_differ(&mut self, pair: [VersionId; 2]) -> Option<Expr> {
        let [first, second] = pair.map(|id| &self.version(id).clause);
        let [(a, a_effects), (b, b_effects)] =
            pair.map(|id| self.isolate_effects(|scope| scope.lower_amount(id)));
        let text = |expr: &Option<ast::Expr>| expr.as_ref().map(ast::Expr::to_string);
        if first.verb != second.verb
            || text(&first.place) != text(&second.place)
            || a_effects.dice.is_some()
            || b_effects.dice.is_some()
            || pair.iter().any(|id| self.reads_previous.contains(id))
        {
            return Some(YES);
        }
        if text(&first.amount) == text(&second.amount) {
            return None;
        }
        Some(match (a.expr, b.expr) {
            (Expr::Constant(a), Expr::Constant(b)) => Expr::Constant((a != b).into()),
            _ if a.ty.list => YES,
            (a, b) => Expr::Compare(Operator::IsNot, Box::new([a, b].map(Operand::without_dice))),
        })
    }

    /// Lowers the choice among `gives` clauses, of which the last that applies wins. With `below`, it chooses only
    /// among the clauses that that one overrides, which is what `previous` means there.
    pub fn lower_gives(&mut self, below: Option<usize>, mut ty: Type) -> Option<Typed> {
        let mut alternatives = Vec::new();
        for clause in 0..below.unwrap_or(self.clauses.len()) {
            if self.checker.is_exhausted()
                || below.is_some_and(|upper| {
                    !self.overrides(VersionId::original(upper), VersionId::original(clause))
                })
            {
                continue;
            }
            for id in self.versions_of(clause) {
                let gives = matches!(self.version(id).clause.verb, Verb::Gives | Verb::Default);
                if gives && self.clause_indices.contains_key(&id) {
                    alternatives.push(Alternative { id, applies: self.lower_applies(id) });
                }
            }
        }
        if alternatives.is_empty() {
            return self.initial.clone();
        }
        let mut arms = self.gives_conflicts(&alternatives);
        for Alternative { id, applies } in alternatives.into_iter().rev() {
            let amount = self.cited_amount(id);
            ty = ty.unify(amount.ty, self.checker.vocabulary).unwrap_or(ty);
            arms.push((applies, amount.expr));
        }
        let otherwise = self.initial.clone().map_or_else(|| zero_value(ty), |initial| initial.expr);
        Some(Typed::new(first_of(arms, otherwise), ty))
    }

    /// The arms that fail when two siblings' `gives` both apply and differ, and no later `gives` settles it.
    fn gives_conflicts(&mut self, alternatives: &[Alternative]) -> Vec<Arm> {
        // A `gives` keeps the rank of its first version, whoever has replaced it since.
        let rank = |index: usize| VersionId::original(alternatives[index].id.clause);
        let mut arms = Vec::new();
        for second in 0..alternatives.len() {
            for first in 0..second {
                if self.checker.is_exhausted() || self.overrides(rank(second), rank(first)) {
                    continue;
                }
                let mut tests =
                    vec![alternatives[first].applies.clone(), alternatives[second].applies.clone()];
                for (later, Alternative { applies, .. }) in alternatives.iter().enumerate().skip(first + 1) {
                    let settles = later != second
                        && (self.overrides(rank(later), rank(first))
                            || (later > second && self.overrides(rank(later), rank(second))));
                    if settles {
                        self.checker.spend(clone_cost(applies), &self.version(rank(later)).clause.span);
                        if !self.checker.is_exhausted() {
                            tests.push(not(applies.clone()));
                        }
                    }
                }
                let what = format!("what `{}` gives", self.definition_name());
                let pair = [alternatives[first].id, alternatives[second].id];
                arms.extend(self.conflict_arm(&what, all(tests), pair, Disagreement::InValue));
            }
        }
        arms
    }

    /// Lowers `previous`: the amount that the clause being checked overrides.
    pub fn previous(&mut self, span: &Span) -> Typed {
        if let Some(first_result) = self.read_first_result(span) {
            return first_result;
        }
        let current = self.current.filter(|&current| self.version(current).clause.verb != Verb::Reroll);
        current.and_then(|current| self.overridden_amount(current)).unwrap_or_else(|| {
            let error = Diagnostic::error("misplaced", "there is no earlier amount for `previous` to read")
                .at(span, "");
            self.report(error.help("`previous` belongs in a `replace`, or in a `gives` that follows another"))
        })
    }

    /// The amount of the latest version under `id` whose `when` holds.
    fn overridden_amount(&mut self, id: VersionId) -> Option<Typed> {
        self.reads_previous.push(id);
        let mut fallback = self.neutral_amount(id);
        let mut arms = Vec::new();
        for earlier in (0..id.version).rev().map(|version| id.with_version(version)) {
            if self.checker.is_exhausted() || !self.overrides(id, earlier) {
                continue;
            }
            let written = &self.version(earlier).clause;
            let is_drop = written.amount.is_none();
            let Typed { expr, ty } = if is_drop { fallback.clone()? } else { self.lower_amount(earlier) };
            fallback.get_or_insert_with(|| Typed::new(zero_value(ty), ty)).ty = ty;
            arms.push((self.lower_when(earlier), expr));
            if written.when.is_none() {
                break;
            }
        }
        fallback.map(|fallback| Typed::new(first_of(arms, fallback.expr), fallback.ty))
    }

    /// What `previous` is if no earlier version applies: the amount with which the clause would change nothing.
    fn neutral_amount(&mut self, id: VersionId) -> Option<Typed> {
        match self.version(id).clause.verb {
            Verb::Gives => self.lower_gives(Some(id.clause), Type::UNKNOWN),
            _ if id.version == 0 => None,
            Verb::Plus | Verb::Minus | Verb::Add | Verb::Take => Some(Typed::number(Expr::Constant(0))),
            Verb::Times => Some(Typed::number(Expr::Constant(1))),
            Verb::OnlyIf => Some(Typed::flag(YES)),
            Verb::Unless => Some(Typed::flag(NO)),
            // Other verbs have no such amount, so the original's stands in.
            _ => Some(self.lower_amount(VersionId::original(id.clause))),
        }
    }

    /// Reads the `let` with this name, if there is one.
    pub fn read_let(&mut self, name: &str, span: &Span) -> Option<Typed> {
        let is_let = |version: &ClauseVersion| version.clause.verb == Verb::Let;
        let clause = self
            .clauses
            .iter()
            .position(|history| history.has_label(name) && history.versions.iter().any(is_let))?;
        let (typed, mut effects) = self.isolate_effects(|scope| {
            scope.memoized_field(ClauseField::Let(clause), span, |scope| scope.lower_let(clause, name, span))
        });
        self.settle_dice_of_let(&typed.expr, &mut effects);
        self.effects.merge(&effects);
        Some(typed)
    }

    /// Lowers the choice among the versions of a `let`.
    fn lower_let(&mut self, clause: usize, name: &str, read_at: &Span) -> Typed {
        let mut ty = Type::UNKNOWN;
        let mut arms = Vec::new();
        for id in self.live_versions(clause) {
            let written = &self.version(id).clause;
            let (Verb::Let, Some(expr)) = (written.verb, &written.amount) else {
                let error =
                    Diagnostic::error("removed", format!("`{name}` is still read, so it must stay a `let`"))
                        .at(&written.span, "taken away here")
                        .at(read_at, "read here");
                return self.report(error.help(format!("change it with `replace let {name} = ...`")));
            };
            let amount = self.cited_amount(id);
            ty = self.unify(amount.ty, ty, expr);
            arms.push((self.lower_applies(id), amount.expr));
        }
        if arms.len() == 1 {
            let (_, amount) = arms.remove(0);
            return Typed::new(amount, ty);
        }
        Typed::new(first_of(arms, zero_value(ty)), ty)
    }
}
