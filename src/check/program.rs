//! The checked rules: every name resolved, every type known, every layer's say worked into plain code.

use std::sync::Arc;

use indexmap::IndexSet;

use super::types::{Scalar, Type};
use crate::diagnostic::{Diagnostic, Span};
use crate::layer::{DefId, Rulebook, Version};
use crate::syntax::ast::{Bounds, Kind, Mark, Operator, Thing, Verb};

#[derive(Debug)]
pub struct Program {
    pub rulebook: Rulebook,
    pub vocabulary: Vocabulary,
    pub checked: Vec<CheckedDefinition>,
    pub core: Core,
    /// The steps before `score`, and those after it. With no `score`, all count as after it.
    pub before_score: Vec<DefId>,
    pub after_score: Vec<DefId>,
    /// How much there was to check: about one for each word.
    pub size: usize,
}

impl Program {
    pub fn of_kind(&self, kinds: &'static [Kind]) -> impl Iterator<Item = DefId> {
        self.rulebook.ids().filter(move |&id| kinds.contains(&self.rulebook.definitions[id].kind()))
    }

    /// Marks everything that the given definitions read, directly or not, and themselves.
    pub fn reach(
        &self,
        from: impl IntoIterator<Item = DefId>,
        further: impl Fn(DefId) -> Option<DefId>,
    ) -> Vec<bool> {
        let mut reached = vec![false; self.checked.len()];
        let mut pending: Vec<DefId> = from.into_iter().collect();
        while let Some(id) = pending.pop() {
            if !std::mem::replace(&mut reached[id], true) {
                pending.extend(self.checked[id].reads.iter().map(|(read, _)| *read).chain(further(id)));
            }
        }
        reached
    }

    /// Whether a round can be won or lost, so that a score sheet has something to say.
    pub fn is_scored(&self) -> bool {
        let is_amended = |id: &DefId| !self.rulebook.definitions[*id].amendments.is_empty();
        self.of_kind(&[Kind::Bonus, Kind::Tiebreak]).next().is_some()
            || [self.core.wins, self.core.loses].iter().any(is_amended)
    }

    /// Marks everything that can bear on a result.
    pub fn in_play(&self) -> Vec<bool> {
        let is_root = |id: &DefId| {
            let definition = &self.rulebook.definitions[*id];
            let acts = matches!(
                definition.kind(),
                Kind::Bonus | Kind::Tiebreak | Kind::Step | Kind::Forbid | Kind::Warn
            );
            acts || definition.origin.layer == 0 || definition.has(Mark::Reported)
        };
        self.reach(self.rulebook.ids().filter(is_root), |id| self.checked[id].partner)
    }
}

/// The options of every choice. An option has one number in all the choices that have it.
#[derive(Clone, Debug, Default)]
pub struct Vocabulary {
    pub options: IndexSet<String>,
    pub choices: Vec<(DefId, Vec<usize>)>,
}

impl Vocabulary {
    pub fn options_of(&self, choice: DefId) -> &[usize] {
        self.choices.binary_search_by_key(&choice, |(id, _)| *id).map_or(&[], |at| &self.choices[at].1)
    }
}

/// The definitions and options of `core` that the interpreter itself reads.
#[derive(Clone, Copy, Debug)]
pub struct Core {
    pub engages: DefId,
    pub in_combat: DefId,
    pub wins: DefId,
    pub loses: DefId,
    pub margin: DefId,
    pub over: DefId,
    pub prevails: DefId,
    pub left: DefId,
    pub none: i64,
    pub front: i64,
}

impl Core {
    /// The values that say how a round or a combat came out.
    pub fn results(&self) -> [DefId; 6] {
        [self.wins, self.loses, self.margin, self.over, self.prevails, self.left]
    }
}

/// One checked definition. Each kind fills only the parts that it has.
#[derive(Debug, Default)]
pub struct CheckedDefinition {
    pub signature: Signature,
    pub stored: Option<Stored>,
    /// Its clauses. A fact or outcome has them only if rules amend how it is seen.
    pub body: Option<Body>,
    pub default: Option<Body>,
    /// Where `add` stops, for an outcome.
    pub limit: Option<Body>,
    /// A fact's `next`, and a `next`'s fact.
    pub partner: Option<DefId>,
    /// The cells of a table. A later one overrides an earlier one.
    pub cells: Vec<TableCell>,
    /// The definitions that it reads, each with the moment that it asks for.
    pub reads: Vec<(DefId, Option<Moment>)>,
}

/// What a reader of a definition needs to know.
#[derive(Clone, Debug, Default)]
pub struct Signature {
    pub result: Type,
    pub parameters: Vec<Type>,
    pub effects: Effects,
    /// The length of the longest chain of definitions below it.
    pub depth: usize,
}

/// What working something out involves, even indirectly.
#[derive(Clone, Debug, Default)]
pub struct Effects {
    pub dice: Option<Span>,
    pub score: Option<Span>,
    pub points: Option<Span>,
    /// Whether it can change during the round.
    pub changes: bool,
    /// Whether it can change even when it is read `at start`.
    pub changes_at_start: bool,
    /// Whether it reads a `target` whose bounds allow scores above 7.
    pub wide_target: bool,
    /// Whether it reads a number by the name of a parameter or of a loop. Its callers do not inherit this.
    pub named_number: bool,
}

impl Effects {
    /// Whether it may be a roll, or a score for a larger die. Against such a number, `-` is out of reach.
    pub fn may_be_roll(&self) -> bool {
        self.dice.is_some() || self.changes || self.wide_target || self.named_number
    }
}

#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash)]
pub enum Moment {
    Start,
    Now,
}

#[derive(Clone, Copy, Debug)]
pub struct Stored {
    pub owner: Thing,
    pub is_outcome: bool,
    pub is_target: bool,
    pub bounds: Bounds,
    pub per: Option<Thing>,
    pub own: bool,
    pub mutual: bool,
}

impl Stored {
    /// Whether it is a `target` that may be above 7, for which 7 is a score like any other.
    pub fn is_wide_target(&self) -> bool {
        self.is_target && self.bounds.high.is_some_and(|high| high > crate::syntax::DASH_NUMBER)
    }
}

#[derive(Debug)]
pub struct TableCell {
    /// For each dimension, the ranges that it covers.
    pub covers: Vec<Vec<(i64, i64)>>,
    pub value: i64,
}

/// The clauses of a definition. Its owner is local 0, and its parameters follow.
#[derive(Debug, Default)]
pub struct Body {
    pub locals: usize,
    /// Code that runs at most once, and only if it is read.
    pub lazies: Vec<Lazy>,
    /// Every clause that may apply, in the order written.
    pub clauses: Vec<Clause>,
    /// The result of the `gives` stage.
    pub gives: Option<Expr>,
    pub actors: Vec<Binder>,
    pub keys: Vec<Expr>,
    pub message: Option<Interpolation>,
}

#[derive(Debug)]
pub struct Lazy {
    pub code: Expr,
    pub rolls: bool,
}

#[derive(Debug)]
pub struct Clause {
    pub version: Version,
    pub label: Option<String>,
    pub applies: Expr,
    pub amount: Expr,
    pub amount_type: Type,
    pub place: Option<Access>,
    pub words: Option<Interpolation>,
}

impl Clause {
    pub fn verb(&self) -> Verb {
        self.version.clause.verb
    }

    pub fn span(&self) -> &Span {
        &self.version.clause.span
    }
}

pub type Interpolation = Vec<Fragment>;

#[derive(Debug)]
pub enum Fragment {
    Text(String),
    Hole { code: Expr, of: Type, forms: Option<(String, String)> },
}

/// A name that takes each member of a list in turn.
#[derive(Clone, Debug)]
pub struct Binder {
    pub local: usize,
    pub of: Scalar,
    pub list: Expr,
    pub filter: Option<Expr>,
}

/// `best(NAME in LIST by KEYS)`.
#[derive(Clone, Debug)]
pub struct Best {
    pub binder: Binder,
    pub keys: Vec<Expr>,
    /// Whether the keys ended with `name`, by which their author says that any of those who tie will do.
    pub accepts_ties: bool,
    pub span: Span,
}

impl Best {
    /// The first key that is a fact about each member, with which a combat file can settle a tie.
    pub fn deciding_fact(&self, program: &Program) -> Option<DefId> {
        let is_member = |code: &Expr| matches!(code, Expr::Local(local) if *local == self.binder.local);
        self.keys.iter().find_map(|key| {
            let Expr::Read(access) = key else { return None };
            let about = access.arguments.first().map_or(&access.owner, |(other, _)| other);
            let is_fact = program.rulebook.definitions[access.id].kind() == Kind::Fact;
            (is_fact && is_member(about) && !program.rulebook.is_shadowed(access.id)).then_some(access.id)
        })
    }
}

/// A definition with its owner and arguments. A definition with no owner has the combat.
#[derive(Clone, Debug)]
pub struct Access {
    pub id: DefId,
    pub owner: Expr,
    /// Each with whether it rolls dice.
    pub arguments: Vec<(Expr, bool)>,
    pub span: Span,
}

/// Flags are 0 and 1. Options and things are their numbers.
#[derive(Clone, Debug)]
pub enum Expr {
    Constant(i64),
    /// `"-"`, the score that no roll reaches.
    Cannot,
    Local(usize),
    Lazy(usize),
    /// The amount of one of the body's parts, noted as the one that counted.
    Cite(usize),
    Clash(Arc<Diagnostic>),
    Read(Box<Access>),
    /// A fact or outcome before its own clauses apply.
    Stored(Box<Access>),
    /// Whether the combat file states a fact or outcome.
    Given(Box<Access>),
    Link(Navigation, Box<Expr>),
    Points {
        bonus: DefId,
        of: Thing,
        owner: Box<Expr>,
    },
    Score(Box<Expr>),
    Not(Box<Expr>),
    All(Vec<Expr>),
    Any(Vec<Expr>),
    /// Each operand comes with whether it may be a roll.
    Compare(Operator, Box<[(Expr, bool); 2]>),
    Arithmetic {
        first: Box<Expr>,
        rest: Vec<(Operator, Expr)>,
        span: Span,
    },
    If {
        arms: Vec<(Expr, Expr)>,
        otherwise: Box<Expr>,
    },
    At(Moment, Box<Expr>),
    /// Members, or lists whose members are all taken.
    List(Vec<Expr>),
    Each(Box<(Binder, Expr)>),
    Best(Box<Best>),
    Fold(Fold, Box<Expr>, Span),
    Keep {
        highest: bool,
        operands: Box<[Expr; 2]>,
    },
    Dice {
        count: i64,
        faces: i64,
    },
    OneOf(Box<Expr>, Span),
    Roll(Box<[Expr; 2]>, Span),
}

#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Fold {
    Sum,
    Min,
    Max,
    Any,
    All,
}

/// A built-in way from one thing to others.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Navigation {
    Sides,
    Units,
    Fighters,
    /// Bystanders too.
    ListedUnits,
    ListedFighters,
    Enemy,
    SideUnits,
    Bystanders,
    Side,
    UnitFighters,
    Troops,
    Unit,
}
