//! The intermediate representation (IR) that the evaluator runs.
//!
//! It is an expression tree with every name resolved to a number. Layers are gone from it: which version of a
//! clause overrides which has been lowered to ordinary conditions.

use std::sync::Arc;

use super::effects::Moment;
use super::types::{Scalar, Type};
use crate::diagnostic::{Diagnostic, Span};
use crate::layer::{ClauseVersion, DefId};
use crate::syntax::ast::{Operator, Thing, Verb};

/// The lowered clauses of one definition.
#[derive(Debug, Default)]
pub struct Body {
    /// How many local variables a call needs. Local 0 is the owner, and the parameters follow it.
    pub locals: usize,
    pub lazies: Vec<Lazy>,
    /// Every version of a clause that may apply, in the order written.
    pub clauses: Vec<Clause>,
    /// Chooses among the `gives` and `default` clauses.
    pub gives: Option<Expr>,
    /// The names after `for each`.
    pub actors: Vec<Binder>,
    /// The keys after `by`, which order a step's actors.
    pub keys: Vec<Expr>,
    /// The list after a bonus's `among`.
    pub rivals: Option<Expr>,
    /// The message of a `forbid` or `warn`.
    pub message: Option<Interpolation>,
    /// Set for a value that has a `let natural` with dice, or a `reroll`.
    pub roll: Option<Box<RollPlan>>,
}

/// What the evaluator needs in order to keep a value's natural roll, and to roll it again.
#[derive(Clone, Debug)]
pub struct RollPlan {
    /// The index of the lazy that is `natural`. Without one, the value passes on the result of another roll.
    pub natural: Option<usize>,
    /// Whether the `gives` that applies goes by the dice, and does not settle the result without them.
    pub uses_dice: Expr,
    /// The local that is `yes` while the first result is worked out, to judge whether to roll again.
    pub is_judging: usize,
    /// The lazies whose dice stand when `natural` is rolled again, such as a score that is itself random.
    pub settled: Vec<usize>,
    /// The locals that a `reroll` reads as `previous` and `natural`.
    pub first_result: usize,
    pub first_natural: usize,
}

/// An expression that is evaluated at most once in a call, and only if it is read. A `let` is one, which is why
/// its dice are rolled once however often it is named.
#[derive(Debug)]
pub struct Lazy {
    pub expr: Expr,
    /// Whether it rolls dice.
    pub rolls: bool,
}

/// One version of a clause.
#[derive(Debug)]
pub struct Clause {
    pub version: ClauseVersion,
    pub label: Option<String>,
    /// Holds if its `when` does and no later version takes its place.
    pub applies: Expr,
    pub amount: Expr,
    pub amount_type: Type,
    /// The outcome that a `set` or `add` writes.
    pub place: Option<Access>,
    /// The text of its `because` or `say`.
    pub message: Option<Interpolation>,
}

impl Clause {
    /// A `take` has been lowered to an `add` of a negative amount.
    pub fn verb(&self) -> Verb {
        match self.version.clause.verb {
            Verb::Take => Verb::Add,
            verb => verb,
        }
    }

    pub fn span(&self) -> &Span {
        &self.version.clause.span
    }
}

/// Text with holes for values, such as `"{unit.ranks} ranks"`.
pub type Interpolation = Vec<Fragment>;

#[derive(Debug)]
pub enum Fragment {
    Text(String),
    /// With `forms`, the value chooses one of two wordings instead of being printed.
    Hole {
        expr: Expr,
        ty: Type,
        forms: Option<(String, String)>,
    },
}

/// `NAME in LIST where FILTER`: a loop variable, and the elements that it takes in turn.
#[derive(Clone, Debug)]
pub struct Binder {
    pub local: usize,
    /// The type of an element.
    pub element: Scalar,
    pub list: Expr,
    pub filter: Option<Expr>,
}

/// `best(NAME in LIST by KEYS)`.
#[derive(Clone, Debug)]
pub struct Best {
    pub binder: Binder,
    pub keys: Vec<Expr>,
    /// Whether the keys ended with `name`, by which the author says that a tie needs no warning.
    pub accepts_ties: bool,
    pub span: Span,
}

/// A use of a definition, such as `unit.engages(other)`.
#[derive(Clone, Debug)]
pub struct Access {
    pub id: DefId,
    /// The combat, if the definition has no owner.
    pub owner: Expr,
    pub arguments: Vec<Argument>,
    pub span: Span,
}

#[derive(Clone, Debug)]
pub struct Argument {
    pub expr: Expr,
    /// Whether it rolls dice, and so is evaluated only if the definition reads it.
    pub rolls: bool,
}

/// One side of a comparison.
#[derive(Clone, Debug)]
pub struct Operand {
    pub expr: Expr,
    /// See `Effects::may_be_roll`.
    pub may_be_roll: bool,
}

impl Operand {
    pub fn without_dice(expr: Expr) -> Self {
        Self { expr, may_be_roll: false }
    }
}

/// Every scalar is an integer: a flag is 0 or 1, and an option, side, unit or fighter is its index.
#[derive(Clone, Debug)]
pub enum Expr {
    Constant(i64),
    /// `"-"`, the score that no roll reaches.
    Cannot,
    Local(usize),
    /// An index into [`Body::lazies`].
    Lazy(usize),
    /// The amount of one of [`Body::clauses`], which explanations then cite as the clause that counted.
    Cite(usize),
    /// Fails with an error, because two sibling rulesets disagree in this combat.
    Conflict(Arc<Diagnostic>),
    /// The value of a definition.
    Read(Box<Access>),
    /// Like `Read`, for a definition that may already be in progress, for another unit or fighter.
    Recurse(Box<Access>),
    /// What a value comes to without its `at most` and `at least` clauses.
    BeforeLimits(Box<Access>),
    /// The value of a fact or outcome before its own clauses adjust it.
    Stored(Box<Access>),
    /// Whether the combat file states a fact or outcome.
    Given(Box<Access>),
    /// A built-in member of a thing.
    Navigate(Navigation, Box<Expr>),
    /// `OWNER.points.BONUS`, where `of` says whether the owner is a side or a unit.
    Points {
        bonus: DefId,
        thing: Thing,
        owner: Box<Expr>,
    },
    /// `SIDE.score`.
    Score(Box<Expr>),
    /// `score_of(UNITS)`.
    ScoreOf(Box<Expr>, Span),
    Not(Box<Expr>),
    /// `and`, which stops at the first `no`.
    All(Vec<Expr>),
    /// `or`, which stops at the first `yes`.
    Any(Vec<Expr>),
    Compare(Operator, Box<[Operand; 2]>),
    /// Operators of one precedence, applied from left to right.
    Arithmetic {
        first: Box<Expr>,
        rest: Vec<(Operator, Expr)>,
        span: Span,
    },
    /// Each arm is a test and its result. The first whose test holds is taken.
    If {
        arms: Vec<(Expr, Expr)>,
        otherwise: Box<Expr>,
    },
    At(Moment, Box<Expr>),
    /// An item that is itself a list is flattened into this one.
    List(Vec<Expr>),
    /// A comprehension: the expression, for each element of the binder, flattened in the same way.
    Comprehension(Box<(Binder, Expr)>),
    Best(Box<Best>),
    /// Reduces a list to one value.
    Fold(Fold, Box<Expr>, Span),
    /// `highest(COUNT, LIST)` or `lowest(COUNT, LIST)`.
    Keep {
        highest: bool,
        operands: Box<[Expr; 2]>,
    },
    /// `count_until(TRIES, FAILURES, TEST)`: the successes of a test that is tried until it has failed so often.
    CountUntil(Box<[Expr; 3]>, Span),
    /// The list of numbers from 1 to this one.
    UpTo(Box<Expr>, Span),
    /// The total of some dice, such as `2d6`.
    Dice {
        count: i64,
        faces: i64,
    },
    /// A random element of a list.
    OneOf(Box<Expr>, Span),
    /// `roll(COUNT, EACH)`: a list made by evaluating `EACH` that many times, with fresh dice each time.
    Roll(Box<[Expr; 2]>, Span),
    /// What the dice of a roll showed, or 0 if it was settled without them.
    Natural(Box<Expr>),
    /// `rolled(EXPR)`: the expression, with one roll for each fact that the combat gives as dice.
    WithDiceFacts(Box<Expr>),
    /// The first expression where facts that are dice are being rolled, and otherwise the second, which is quicker.
    IfDiceFacts(Box<[Expr; 2]>),
    /// The second expression, if every die in it showed the first, or else its own highest face.
    Showing(Box<[Expr; 2]>),
}

#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Fold {
    Sum,
    Min,
    Max,
    Any,
    All,
}

/// A built-in way from one thing to others. `builtin.rs` has the names that rules use for them.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Navigation {
    Sides,
    /// The units that are in the combat.
    Units,
    Fighters,
    /// Every unit in the combat file, bystanders included.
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
