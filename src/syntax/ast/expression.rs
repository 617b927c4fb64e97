//! Expressions as written.

use super::{Name, Operator, Suffix};
use crate::diagnostic::Span;
use crate::syntax::Dimensions;

#[derive(Debug)]
pub struct Expr {
    pub kind: ExprKind,
    pub span: Span,
}

#[derive(Debug)]
pub enum ExprKind {
    Number(i64),
    Flag(bool),
    Dice {
        count: i64,
        faces: i64,
    },
    /// A width and a depth, such as `25x50`.
    Dimensions(Dimensions),
    /// `previous`: the amount before this clause.
    Previous,
    /// A unit, fighter or side, by its name in quotes.
    Quoted(String),
    /// A bare name, with its arguments if it has any.
    Call {
        name: Name,
        arguments: Vec<Expr>,
    },
    /// `RECEIVER.NAME`, with its arguments if it has any.
    Member {
        receiver: Box<Expr>,
        name: Name,
        arguments: Vec<Expr>,
    },
    List(Vec<Expr>),
    Comprehension(Box<Comprehension>),
    /// Round brackets, kept so that the expression prints as it was written.
    Bracketed(Box<Expr>),
    Not(Box<Expr>),
    Negate(Box<Expr>),
    /// Operands joined by operators of one precedence. It is flat, so that a long sum is not a deep tree.
    Chain {
        first: Box<Expr>,
        rest: Vec<(Operator, Expr)>,
    },
    /// Each arm is a condition and its result. An `else if` adds an arm, and does not nest.
    If {
        arms: Vec<(Expr, Expr)>,
        otherwise: Box<Expr>,
    },
    Suffixed(Box<Expr>, Suffix),
}

/// `RESULT for NAME in LIST where FILTER by KEYS`. Only `NAME in LIST` is required.
#[derive(Debug)]
pub struct Comprehension {
    pub result: Option<Expr>,
    pub name: Name,
    pub list: Expr,
    pub filter: Option<Expr>,
    pub keys: Vec<Expr>,
}
