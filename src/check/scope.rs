//! The state for checking one body: the names in scope, and the IR and effects gathered so far.
//!
//! The methods that do the checking are in `body`, `overrides`, `expression`, `name`, `function`, `roll`
//! and `dice`.

use rustc_hash::FxHashMap;

use super::builtin::OTHER;
use super::checker::Checker;
use super::effects::{Effects, Moment};
use super::ir::{Body, Expr, Lazy, Navigation, Operand};
use super::types::Type;
use crate::diagnostic::{Diagnostic, Span};
use crate::layer::{ClauseHistory, ClauseVersion, DefId, Definition};
use crate::syntax::ast::Thing;

/// A lowered expression with its type.
#[derive(Clone)]
pub struct Typed {
    pub expr: Expr,
    pub ty: Type,
}

impl Typed {
    /// Stands for an expression whose error has been reported.
    pub const ERROR: Self = Self { expr: Expr::Constant(0), ty: Type::UNKNOWN };

    pub fn new(expr: Expr, ty: Type) -> Self {
        Self { expr, ty }
    }

    pub fn number(expr: Expr) -> Self {
        Self { expr, ty: Type::NUMBER }
    }

    pub fn flag(expr: Expr) -> Self {
        Self { expr, ty: Type::FLAG }
    }
}

/// The sides, units and fighters of one combat, which an example or a query may name.
pub trait Participants {
    /// The kind and index of everything with this name.
    fn named(&self, name: &str) -> Vec<(Thing, usize)>;
    fn names(&self) -> Vec<&str>;
}

/// One version of one clause: indices into [`Scope::clauses`], and then into that clause's versions.
#[derive(Clone, Copy, PartialEq, Eq, Hash)]
pub struct VersionId {
    pub clause: usize,
    pub version: usize,
}

impl VersionId {
    /// The clause as first written, before any `replace` or `drop`.
    pub fn original(clause: usize) -> Self {
        Self { clause, version: 0 }
    }

    /// Another version of the same clause.
    pub fn with_version(self, version: usize) -> Self {
        Self { version, ..self }
    }
}

/// A part of a clause that other clauses can refer to. It is checked once, when first needed.
#[derive(Clone, Copy, PartialEq, Eq, Hash)]
pub enum ClauseField {
    When(VersionId),
    Amount(VersionId),
    /// The value of the `let` with this index, over all its versions.
    Let(usize),
}

/// What [`Scope::finish`] returns.
pub struct CheckedBody {
    pub body: Body,
    pub effects: Effects,
    pub reads: Vec<(DefId, Option<Moment>)>,
}

pub struct Scope<'c, 'a> {
    pub checker: &'c mut Checker<'a>,
    /// The definition being checked. `None` for a lone expression.
    pub id: Option<DefId>,
    /// Set only in an example or a query.
    pub participants: Option<&'c dyn Participants>,
    /// The smallest thing that the body is about. The names `fighter`, `unit`, `side` and `enemy` start from it.
    pub subject: Option<(Thing, Expr)>,
    /// Parameters and loop variables, innermost last.
    pub locals: Vec<(&'a str, Typed)>,
    /// How many of `locals` every clause sees: the parameters and the names after `for each`.
    pub shared_locals: usize,
    pub clauses: Vec<&'a ClauseHistory>,
    /// The value if no `gives` applies, where that is not zero.
    pub initial: Option<Typed>,

    /// The type of the body, as far as the clauses so far have shown it.
    pub result: Type,
    /// Whether the body's result comes with a natural roll. It is known once the clauses are checked.
    pub gives_roll: bool,

    /// The version of a clause being checked.
    pub current: Option<VersionId>,
    /// The innermost `at start` or `now` around the expression being checked.
    pub moment: Option<Moment>,
    /// Whether the expression being checked is a hole in some text, where no fresh dice may be rolled.
    pub in_text: bool,
    /// Whether it is under `again`, which says that a second roll is meant.
    pub in_again: bool,
    /// Whether it is inside `rolled` or `per_model`, which roll the facts that are dice.
    pub rolls_facts: bool,

    pub body: Body,
    pub effects: Effects,
    pub reads: Vec<(DefId, Option<Moment>)>,
    /// The fields that have been checked. One that is in progress has `None`.
    pub fields: FxHashMap<ClauseField, Option<(Typed, Effects)>>,
    /// The index in `body.clauses` of each version that may apply.
    pub clause_indices: FxHashMap<VersionId, usize>,
    /// The reads so far of definitions that roll dice, as text, to warn of the same one twice.
    pub rolled: Vec<(String, Span)>,
    /// The versions that read `previous`.
    pub reads_previous: Vec<VersionId>,
    /// The versions that name `natural` themselves.
    pub reads_natural: Vec<VersionId>,
}

impl<'c, 'a> Scope<'c, 'a> {
    pub fn new(checker: &'c mut Checker<'a>, id: Option<DefId>) -> Self {
        Self {
            checker,
            id,
            participants: None,
            subject: None,
            locals: Vec::new(),
            shared_locals: 0,
            clauses: Vec::new(),
            initial: None,
            current: None,
            moment: None,
            in_text: false,
            in_again: false,
            rolls_facts: false,
            result: Type::UNKNOWN,
            gives_roll: false,
            body: Body { locals: 1, ..Body::default() },
            effects: Effects::default(),
            reads: Vec::new(),
            fields: FxHashMap::default(),
            clause_indices: FxHashMap::default(),
            rolled: Vec::new(),
            reads_previous: Vec::new(),
            reads_natural: Vec::new(),
        }
    }

    pub fn finish(mut self) -> CheckedBody {
        self.reads.dedup();
        CheckedBody { body: self.body, effects: self.effects, reads: self.reads }
    }

    /// Reports a diagnostic, and returns a placeholder so that checking can go on.
    pub fn report(&mut self, diagnostic: Diagnostic) -> Typed {
        if !self.checker.is_exhausted() {
            self.checker.diagnostics.push(diagnostic);
        }
        Typed::ERROR
    }

    pub fn version(&self, id: VersionId) -> &'a ClauseVersion {
        &self.clauses[id.clause].versions[id.version]
    }

    /// Allocates a local variable that has no name.
    pub fn new_local(&mut self) -> usize {
        self.body.locals += 1;
        self.body.locals - 1
    }

    /// Allocates a local variable, and brings its name into scope.
    pub fn bind(&mut self, name: &'a str, ty: Type) -> usize {
        let local = self.new_local();
        self.locals.push((name, Typed::new(Expr::Local(local), ty)));
        local
    }

    /// Binds a definition's parameters, or `other` if it is a relation.
    pub fn bind_parameters(&mut self, definition: &'a Definition, types: &[Type]) {
        let names = definition.declaration.parameters.iter().map(|parameter| parameter.name.text.as_str());
        for (name, ty) in names.chain([OTHER]).zip(types) {
            self.bind(name, *ty);
        }
    }

    /// Runs `check`, and returns its effects instead of adding them to the body's.
    pub fn isolate_effects<T>(&mut self, check: impl FnOnce(&mut Self) -> T) -> (T, Effects) {
        let outer = std::mem::take(&mut self.effects);
        let result = check(self);
        (result, std::mem::replace(&mut self.effects, outer))
    }

    /// Checks one operand of a comparison.
    pub fn comparison_operand(&mut self, check: impl FnOnce(&mut Self) -> Typed) -> (Operand, Type) {
        let (Typed { expr, ty }, effects) = self.isolate_effects(check);
        self.effects.merge(&effects);
        (Operand { expr, may_be_roll: effects.may_be_roll() }, ty)
    }

    /// Wraps an expression so that it is evaluated at most once, however often it is read.
    pub fn make_lazy(&mut self, expr: Expr, effects: &Effects) -> Expr {
        if matches!(expr, Expr::Constant(_) | Expr::Local(_) | Expr::Lazy(_)) {
            return expr;
        }
        self.body.lazies.push(Lazy { expr, rolls: effects.dice.is_some() });
        Expr::Lazy(self.body.lazies.len() - 1)
    }

    /// The subject, or the larger thing that it belongs to. Returns `None` if `wanted` is smaller than the subject.
    pub fn enclosing(&self, wanted: Thing) -> Option<Typed> {
        if wanted == Thing::Combat {
            return Some(Typed::new(Expr::Constant(0), Type::thing(wanted)));
        }
        // Things are ordered from the largest, the combat, to the smallest, a fighter.
        let (subject, mut expr) = self.subject.clone().filter(|(subject, _)| *subject >= wanted)?;
        for (from, upwards) in [(Thing::Fighter, Navigation::Unit), (Thing::Unit, Navigation::Side)] {
            if wanted < from && from <= subject {
                expr = Expr::Navigate(upwards, Box::new(expr));
            }
        }
        Some(Typed::new(expr, Type::thing(wanted)))
    }
}
