//! Prints syntax on one line in one spelling, so that equal rules give equal text whatever their layout.

use std::fmt::{self, Display, Formatter};

use super::ast::{
    ActorBinding, Bounds, Clause, Comprehension, Covers, Expr, ExprKind, Literal, Parameter, Storage,
    Template, TemplatePart, TypeName, Verb,
};
use crate::limits;

/// Joins items with commas.
pub fn commas<T: Display>(items: impl IntoIterator<Item = T>) -> String {
    items.into_iter().map(|item| item.to_string()).collect::<Vec<_>>().join(", ")
}

/// Writes `item` after `word`, if there is one.
fn after(f: &mut Formatter<'_>, word: &str, item: Option<&impl Display>) -> fmt::Result {
    item.map_or(Ok(()), |item| write!(f, "{word}{item}"))
}

fn arguments(f: &mut Formatter<'_>, arguments: &[Expr]) -> fmt::Result {
    match arguments {
        [] => Ok(()),
        [Expr { kind: ExprKind::Each(each), .. }] => write!(f, "({each})"),
        _ => write!(f, "({})", commas(arguments)),
    }
}

impl Display for Expr {
    fn fmt(&self, f: &mut Formatter<'_>) -> fmt::Result {
        limits::deeper(|| match &self.kind {
            ExprKind::Number(number) => write!(f, "{number}"),
            ExprKind::Flag(flag) => write!(f, "{}", Literal::Flag(*flag)),
            ExprKind::Dice { count: 1, faces } => write!(f, "d{faces}"),
            ExprKind::Dice { count, faces } => write!(f, "{count}d{faces}"),
            ExprKind::Previous => f.write_str("previous"),
            ExprKind::Quoted(name) => write!(f, "\"{name}\""),
            ExprKind::Call { name, arguments: given } => {
                f.write_str(&name.text).and_then(|()| arguments(f, given))
            }
            ExprKind::Member { of, name, arguments: given } => {
                write!(f, "{of}.{}", name.text).and_then(|()| arguments(f, given))
            }
            ExprKind::List(items) => write!(f, "[{}]", commas(items)),
            ExprKind::Each(each) => write!(f, "[{each}]"),
            ExprKind::Bracketed(inner) => write!(f, "({inner})"),
            ExprKind::Not(inner) => write!(f, "not {inner}"),
            ExprKind::Negate(inner) => write!(f, "-{inner}"),
            ExprKind::Chain { first, rest } => {
                first.fmt(f)?;
                rest.iter().try_for_each(|(operator, operand)| write!(f, " {operator} {operand}"))
            }
            ExprKind::If { arms, otherwise } => {
                arms.iter().try_for_each(|(test, result)| write!(f, "if {test} then {result} else "))?;
                otherwise.fmt(f)
            }
            ExprKind::Suffixed(term, suffix) => write!(f, "{term} {suffix}"),
        })
    }
}

impl Display for Comprehension {
    fn fmt(&self, f: &mut Formatter<'_>) -> fmt::Result {
        if let Some(result) = &self.result {
            write!(f, "{result} for ")?;
        }
        write!(f, "{} in {}", self.name.text, self.list)?;
        after(f, " where ", self.filter.as_ref())?;
        after(f, " by ", (!self.keys.is_empty()).then(|| commas(&self.keys)).as_ref())
    }
}

/// What the clause does: without its label, and without the words that only explain it.
impl Display for Clause {
    fn fmt(&self, f: &mut Formatter<'_>) -> fmt::Result {
        let (amount, place) = (self.amount.as_ref(), self.place.as_ref());
        self.verb.fmt(f)?;
        match self.verb {
            Verb::Let => {
                after(f, " ", self.label.as_ref().map(|label| &label.text))?;
                after(f, " = ", amount)?;
            }
            Verb::Set => after(f, " ", place).and_then(|()| after(f, " to ", amount))?,
            Verb::Say => after(f, " ", self.words.as_ref())?,
            _ => after(f, " ", amount).and_then(|()| after(f, " to ", place))?,
        }
        after(f, " when ", self.when.as_ref())
    }
}

impl Display for Template {
    fn fmt(&self, f: &mut Formatter<'_>) -> fmt::Result {
        f.write_str("\"")?;
        for piece in &self.0 {
            match piece {
                TemplatePart::Text(text) => f.write_str(&text.replace('"', "\\\"").replace('{', "\\{"))?,
                TemplatePart::Hole { expr, forms: None } => write!(f, "{{{expr}}}")?,
                TemplatePart::Hole { expr, forms: Some((one, many)) } => {
                    write!(f, "{{{expr}: {one}|{many}}}")?
                }
            }
        }
        f.write_str("\"")
    }
}

impl Display for ActorBinding {
    fn fmt(&self, f: &mut Formatter<'_>) -> fmt::Result {
        f.write_str(&self.name.text)?;
        after(f, " in ", self.list.as_ref())?;
        after(f, " where ", self.filter.as_ref())
    }
}

impl Display for Parameter {
    fn fmt(&self, f: &mut Formatter<'_>) -> fmt::Result {
        f.write_str(&self.name.text)?;
        after(f, ": ", self.type_name.as_ref())
    }
}

impl Display for TypeName {
    fn fmt(&self, f: &mut Formatter<'_>) -> fmt::Result {
        write!(f, "{}{}", if self.list { "list of " } else { "" }, self.name.text)
    }
}

impl Display for Storage {
    fn fmt(&self, f: &mut Formatter<'_>) -> fmt::Result {
        self.type_name.fmt(f)?;
        after(f, " ", self.bounds.as_ref())?;
        after(f, " per ", self.per.as_ref())?;
        after(f, " ", self.own.then_some(&"own"))?;
        after(f, " ", self.mutual.then_some(&"mutual"))
    }
}

impl Display for Bounds {
    fn fmt(&self, f: &mut Formatter<'_>) -> fmt::Result {
        after(f, "", self.low.as_ref())?;
        f.write_str("..")?;
        after(f, "", self.high.as_ref())
    }
}

impl Display for Literal {
    fn fmt(&self, f: &mut Formatter<'_>) -> fmt::Result {
        match self {
            Self::Number(super::CANNOT) => f.write_str("-"),
            Self::Number(number) => number.fmt(f),
            Self::Flag(flag) => f.write_str(if *flag { "yes" } else { "no" }),
            Self::Option(name) => f.write_str(name),
        }
    }
}

impl Display for Covers {
    fn fmt(&self, f: &mut Formatter<'_>) -> fmt::Result {
        match self {
            Self::Range(bounds) => bounds.fmt(f),
            Self::Any(literals) => f.write_str(&commas(literals)),
            Self::Otherwise => f.write_str("otherwise"),
        }
    }
}
