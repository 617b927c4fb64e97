//! Examples as written. A combat file is read into the same keys and values.

use super::{Annotation, Expr, Kind, Measure, Name, Operator, StringLiteral};
use crate::diagnostic::Span;

/// A combat, with what the rules are expected to make of it.
#[derive(Debug)]
pub struct Example {
    pub title: StringLiteral,
    /// Whether it is an `odds example`.
    pub odds: bool,
    /// The title of the example whose combat this one starts from.
    pub like: Option<StringLiteral>,
    /// The games after its `for`. With none, it is for whichever game is in use.
    pub games: Vec<Name>,
    pub notes: Vec<Annotation>,
    pub entries: Vec<KeyValue>,
    pub sides: Vec<Party>,
    pub expectations: Vec<Expectation>,
}

/// A side, unit or fighter in an example.
#[derive(Debug)]
pub struct Party {
    pub name: StringLiteral,
    pub entries: Vec<KeyValue>,
    /// A side's units, or a unit's fighters.
    pub members: Vec<Party>,
}

/// A key and its value, from an example or a combat file.
#[derive(Clone, Debug)]
pub struct KeyValue {
    pub key: StringLiteral,
    pub datum: Datum,
}

/// The value of a key, before it is checked against the type of a fact.
#[derive(Clone, Debug)]
pub struct Datum {
    pub value: Data,
    pub span: Span,
}

#[derive(Clone, Debug)]
pub enum Data {
    Null,
    Flag(bool),
    /// Its value is read from the span, because `+1` and `1.000` may not mean what TOML takes them to mean.
    Number,
    /// A string. In an example, every single value is text.
    Text(String),
    List(Vec<Datum>),
    Table(Vec<KeyValue>),
}

/// An `expect` line.
#[derive(Debug)]
pub struct Expectation {
    pub claim: Claim,
    pub span: Span,
}

#[derive(Debug)]
pub enum Claim {
    /// A condition is true.
    Holds(Expr),
    /// A chance or an average compares with a figure. For a rounded figure, `tolerance` is half of its last digit.
    Measured { measure: Measure, of: Expr, operator: Operator, figure: f64, tolerance: f64 },
    /// The `forbid` or `warn` with this name applies.
    Raises(Kind, Name),
}
