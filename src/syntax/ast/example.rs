//! Examples as written. Their keys and values are also what a combat file is read into.

use super::{Expr, Kind, Measure, Name, Note, Operator, Text};
use crate::diagnostic::Span;

#[derive(Debug)]
pub struct Example {
    pub title: Text,
    pub odds: bool,
    pub like: Option<Text>,
    pub notes: Vec<Note>,
    pub entries: Vec<Entry>,
    pub sides: Vec<Party>,
    pub expectations: Vec<Expectation>,
}

/// A side, unit or fighter in an example.
#[derive(Debug)]
pub struct Party {
    pub name: Text,
    pub entries: Vec<Entry>,
    pub members: Vec<Party>,
}

/// A key and its value, from an example or a combat file.
#[derive(Clone, Debug)]
pub struct Entry {
    pub key: Text,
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
    Table(Vec<Entry>),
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
