//! Examples as written. Their keys and values are also what a combat file is read into.

use super::{Annotation, Expr, Kind, Measure, Name, Operator, StringLiteral};
use crate::diagnostic::Span;

#[derive(Debug)]
pub struct Example {
    pub title: StringLiteral,
    pub odds: bool,
    pub like: Option<StringLiteral>,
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
    pub members: Vec<Party>,
}

/// A key and its value, from an example or a combat file.
#[derive(Clone, Debug)]
pub struct KeyValue {
    pub key: StringLiteral,
    pub datum: Datum,
}

#[derive(Clone, Debug)]
pub struct Datum {
    pub value: Data,
    pub span: Span,
}

#[derive(Clone, Debug)]
pub enum Data {
    Null,
    Flag(bool),
    /// It is read from its span, since `+1` and `1.000` may not mean what TOML takes them for.
    Number,
    Text(String),
    List(Vec<Datum>),
    Table(Vec<KeyValue>),
}

#[derive(Debug)]
pub struct Expectation {
    pub claim: Claim,
    pub span: Span,
}

#[derive(Debug)]
pub enum Claim {
    Holds(Expr),
    /// `tolerance` is half of the last digit written, for a figure that is rounded.
    Measured {
        measure: Measure,
        of: Expr,
        operator: Operator,
        figure: f64,
        tolerance: f64,
    },
    Raises(Kind, Name),
}
