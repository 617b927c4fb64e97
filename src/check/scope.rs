//! The names in reach while one body is checked, and what has been learnt about it so far.

use rustc_hash::FxHashMap;

use super::Checker;
use super::program::{Body, Effects, Expr, Lazy, Moment, Navigation};
use super::types::{Scalar, Type};
use crate::diagnostic::{Diagnostic, Span};
use crate::layer::{DefId, Labelled};
use crate::syntax::ast::Thing;

pub type Typed = (Expr, Type);

/// The units, fighters and sides that an example or a question may name.
pub trait Participants {
    /// Everything with this name.
    fn named(&self, name: &str) -> Vec<(Thing, usize)>;
    fn names(&self) -> Vec<&str>;
}

/// A piece of a clause, which is checked once, when it is first needed.
#[derive(Clone, Copy, PartialEq, Eq, Hash)]
pub enum ClauseField {
    When(usize, usize),
    Amount(usize, usize),
    Let(usize),
}

pub struct Scope<'c, 'a> {
    pub checker: &'c mut Checker<'a>,
    pub id: Option<DefId>,
    pub cast: Option<&'c dyn Participants>,
    pub body: Body,
    /// Parameters and the names of loops, innermost last.
    pub names: Vec<(&'a str, Typed)>,
    /// How many of `names` every clause sees.
    pub shared_names: usize,
    /// What `fighter`, `unit`, `side` and `enemy` are reached from.
    pub subject: Option<(Thing, Expr)>,
    pub clauses: Vec<&'a Labelled>,
    /// The amount before any `gives`.
    pub initial: Option<Typed>,
    /// `None` while a piece is being checked.
    pub pieces: FxHashMap<ClauseField, Option<(Typed, Effects)>>,
    /// The clause and version being checked.
    pub current: Option<(usize, usize)>,
    /// The place in `body.parts` of each clause and version that may apply.
    pub part_numbers: FxHashMap<(usize, usize), usize>,
    pub moment: Option<Moment>,
    pub traits: Effects,
    pub reads: Vec<(DefId, Option<Moment>)>,
    /// The values with dice that have been named, as written.
    pub rolled: Vec<(String, Span)>,
    /// Whether fresh dice are refused, as they are in words.
    pub in_words: bool,
    pub again: bool,
    /// The clauses and versions that read `previous`.
    pub building_on: Vec<(usize, usize)>,
}

pub fn unknown() -> Typed {
    (Expr::Constant(0), Type::UNKNOWN)
}

impl Effects {
    pub fn absorb(&mut self, other: &Self) {
        for (own, theirs) in [
            (&mut self.dice, &other.dice),
            (&mut self.score, &other.score),
            (&mut self.points, &other.points),
        ] {
            if own.is_none() {
                own.clone_from(theirs);
            }
        }
        self.changes |= other.changes;
        self.wide_target |= other.wide_target;
        self.named_number |= other.named_number;
        self.changes_at_start |= other.changes_at_start;
    }

    /// The same, blamed on the place that reads it.
    pub fn seen_from(&self, span: &Span) -> Self {
        let moved = |own: &Option<Span>| own.as_ref().map(|_| span.clone());
        let (dice, score, points) = (moved(&self.dice), moved(&self.score), moved(&self.points));
        Self { dice, score, points, named_number: false, ..*self }
    }

    pub fn at(mut self, moment: Moment) -> Self {
        self.changes = self.changes_at_start || (self.changes && moment == Moment::Now);
        self.changes_at_start = self.changes;
        self
    }
}

impl<'c, 'a> Scope<'c, 'a> {
    pub fn new(checker: &'c mut Checker<'a>, id: Option<DefId>) -> Self {
        Self {
            checker,
            id,
            cast: None,
            body: Body { locals: 1, ..Body::default() },
            names: Vec::new(),
            shared_names: 0,
            subject: None,
            clauses: Vec::new(),
            initial: None,
            pieces: FxHashMap::default(),
            current: None,
            part_numbers: FxHashMap::default(),
            moment: None,
            traits: Effects::default(),
            reads: Vec::new(),
            rolled: Vec::new(),
            in_words: false,
            again: false,
            building_on: Vec::new(),
        }
    }

    pub fn finish(mut self) -> (Body, Effects, Vec<(DefId, Option<Moment>)>) {
        self.reads.dedup();
        (self.body, self.traits, self.reads)
    }

    pub fn report(&mut self, diagnostic: Diagnostic) -> Typed {
        if !self.checker.is_exhausted() {
            self.checker.diagnostics.push(diagnostic);
        }
        unknown()
    }

    /// Gives a name to a new local.
    pub fn bind(&mut self, name: &'a str, of: Type) -> usize {
        let local = self.body.locals;
        self.body.locals += 1;
        self.names.push((name, (Expr::Local(local), of)));
        local
    }

    /// Runs `check`, and says what it alone involved.
    pub fn apart<T>(&mut self, check: impl FnOnce(&mut Self) -> T) -> (T, Effects) {
        let outer = std::mem::take(&mut self.traits);
        let result = check(self);
        (result, std::mem::replace(&mut self.traits, outer))
    }

    /// Checks one side of a comparison, and says whether it may be a roll.
    pub fn operand<T>(&mut self, check: impl FnOnce(&mut Self) -> T) -> (T, bool) {
        let (result, traits) = self.apart(check);
        self.traits.absorb(&traits);
        (result, traits.may_be_roll())
    }

    /// Makes code run at most once, however often it is read.
    pub fn lazy(&mut self, code: Expr, rolls: bool) -> Expr {
        if matches!(code, Expr::Constant(_) | Expr::Local(_) | Expr::Lazy(_)) {
            return code;
        }
        self.body.lazies.push(Lazy { code, rolls });
        Expr::Lazy(self.body.lazies.len() - 1)
    }

    /// The subject, or the larger thing that it belongs to.
    pub fn thing(&self, wanted: Thing) -> Option<Typed> {
        let mut code = Expr::Constant(0);
        if wanted != Thing::Combat {
            let (subject, own) = self.subject.as_ref().filter(|(subject, _)| *subject >= wanted)?;
            code = own.clone();
            for (from, link) in [(Thing::Fighter, Navigation::Unit), (Thing::Unit, Navigation::Side)] {
                if wanted < from && from <= *subject {
                    code = Expr::Link(link, Box::new(code));
                }
            }
        }
        Some((code, Type::one(Scalar::Thing(wanted))))
    }
}
