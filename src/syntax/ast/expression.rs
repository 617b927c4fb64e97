//! Expressions as written.

use super::{Name, Operator, Suffix};
use crate::diagnostic::Span;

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
    Previous,
    /// A unit, fighter or side, by its name in quotes.
    Quoted(String),
    /// A bare name, with its arguments if it has any.
    Call {
        name: Name,
        arguments: Vec<Expr>,
    },
    Member {
        of: Box<Expr>,
        name: Name,
        arguments: Vec<Expr>,
    },
    List(Vec<Expr>),
    Each(Box<Comprehension>),
    Bracketed(Box<Expr>),
    Not(Box<Expr>),
    Negate(Box<Expr>),
    /// Operators of one precedence, kept flat so that a long sum is not deep.
    Chain {
        first: Box<Expr>,
        rest: Vec<(Operator, Expr)>,
    },
    If {
        arms: Vec<(Expr, Expr)>,
        otherwise: Box<Expr>,
    },
    Suffixed(Box<Expr>, Suffix),
}

/// `RESULT for NAME in LIST where FILTER by KEYS`.
#[derive(Debug)]
pub struct Comprehension {
    pub result: Option<Expr>,
    pub name: Name,
    pub list: Expr,
    pub filter: Option<Expr>,
    pub keys: Vec<Expr>,
}
