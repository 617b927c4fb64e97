//! Prints syntax in a canonical form: on one line and in one spelling, so that equal rules give equal text.
//!
//! Fingerprints are hashes of this text, so a change to it changes them.

use std::fmt::{self, Display, Formatter};

use super::ast::{
    ActorBinding, Bounds, Clause, Comprehension, Data, Datum, Expr, ExprKind, HeadingPattern, Literal,
    Parameter, Printed, Rerolled, Storage, Template, TemplatePart, TypeName, Verb,
};
use super::dash::CANNOT;
use crate::diagnostic::words::split_words;
use crate::limits;

/// Joins items with commas.
pub fn commas<T: Display>(items: impl IntoIterator<Item = T>) -> String {
    items.into_iter().map(|item| item.to_string()).collect::<Vec<_>>().join(", ")
}

/// Writes `prefix` and then `item`, or nothing if there is no item.
fn write_optional(f: &mut Formatter<'_>, prefix: &str, item: Option<&impl Display>) -> fmt::Result {
    match item {
        Some(item) => write!(f, "{prefix}{item}"),
        None => Ok(()),
    }
}

fn write_arguments(f: &mut Formatter<'_>, arguments: &[Expr]) -> fmt::Result {
    match arguments {
        [] => Ok(()),
        [Expr { kind: ExprKind::Comprehension(comprehension), .. }] => write!(f, "({comprehension})"),
        _ => write!(f, "({})", commas(arguments)),
    }
}

impl Display for Expr {
    fn fmt(&self, f: &mut Formatter<'_>) -> fmt::Result {
        limits::ensure_stack(|| match &self.kind {
            ExprKind::Number(number) => write!(f, "{number}"),
            ExprKind::Flag(flag) => write!(f, "{}", Literal::Flag(*flag)),
            ExprKind::Dimensions(dimensions) => write!(f, "{dimensions}"),
            ExprKind::Dice { count: 1, faces } => write!(f, "d{faces}"),
            ExprKind::Dice { count, faces } => write!(f, "{count}d{faces}"),
            ExprKind::Previous => f.write_str("previous"),
            ExprKind::Quoted(name) => write!(f, "\"{name}\""),
            ExprKind::Call { name, arguments } => {
                f.write_str(&name.text)?;
                write_arguments(f, arguments)
            }
            ExprKind::Member { receiver, name, arguments } => {
                write!(f, "{receiver}.{}", name.text)?;
                write_arguments(f, arguments)
            }
            ExprKind::List(items) => write!(f, "[{}]", commas(items)),
            ExprKind::Comprehension(comprehension) => write!(f, "[{comprehension}]"),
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
        write_optional(f, " where ", self.filter.as_ref())?;
        write_optional(f, " by ", (!self.keys.is_empty()).then(|| commas(&self.keys)).as_ref())
    }
}

/// Prints only what the clause does, without its label or its `because`.
impl Display for Clause {
    fn fmt(&self, f: &mut Formatter<'_>) -> fmt::Result {
        Action(self).fmt(f)?;
        write_optional(f, " when ", self.when.as_ref())
    }
}

impl Clause {
    /// Whether its amount or its `when` names `previous`.
    pub fn reads_previous(&self) -> bool {
        split_words(&self.to_string()).any(|word| word == "previous")
    }

    /// Returns what it does, without its `when`.
    pub fn action(&self) -> String {
        Action(self).to_string()
    }
}

struct Action<'a>(&'a Clause);

impl Display for Action<'_> {
    fn fmt(&self, f: &mut Formatter<'_>) -> fmt::Result {
        let Self(clause) = self;
        let (amount, place) = (clause.amount.as_ref(), clause.place.as_ref());
        clause.verb.fmt(f)?;
        match clause.verb {
            Verb::Let => {
                write_optional(f, " ", clause.label.as_ref().map(|label| &label.text))?;
                write_optional(f, " = ", amount)?;
            }
            Verb::Set => {
                write_optional(f, " ", place)?;
                write_optional(f, " to ", amount)?;
            }
            Verb::Take => {
                write_optional(f, " ", amount)?;
                write_optional(f, " from ", place)?;
            }
            Verb::Reroll => write_optional(f, " ", clause.rerolled().as_ref())?,
            Verb::Say | Verb::Because => {
                write_optional(f, if clause.once { " once " } else { " " }, clause.message.as_ref())?;
            }
            _ => {
                write_optional(f, " ", amount)?;
                write_optional(f, " to ", place)?;
            }
        }
        Ok(())
    }
}

impl Display for Rerolled<'_> {
    fn fmt(&self, f: &mut Formatter<'_>) -> fmt::Result {
        match self {
            Self::Failures => f.write_str("failures"),
            Self::Successes => f.write_str("successes"),
            Self::Face(face) => write!(f, "{face}s"),
            Self::If(test) => write!(f, "if {test}"),
        }
    }
}

impl Display for Template {
    fn fmt(&self, f: &mut Formatter<'_>) -> fmt::Result {
        f.write_str("\"")?;
        for part in &self.0 {
            match part {
                TemplatePart::Text(text) => f.write_str(&text.replace('"', "\\\"").replace('{', "\\{"))?,
                TemplatePart::Hole { expr, forms: None } => write!(f, "{{{expr}}}")?,
                TemplatePart::Hole { expr, forms: Some((singular, plural)) } => {
                    write!(f, "{{{expr}: {singular}|{plural}}}")?
                }
            }
        }
        f.write_str("\"")
    }
}

impl Display for ActorBinding {
    fn fmt(&self, f: &mut Formatter<'_>) -> fmt::Result {
        f.write_str(&self.name.text)?;
        write_optional(f, " in ", self.list.as_ref())?;
        write_optional(f, " where ", self.filter.as_ref())
    }
}

impl Display for Parameter {
    fn fmt(&self, f: &mut Formatter<'_>) -> fmt::Result {
        f.write_str(&self.name.text)?;
        write_optional(f, ": ", self.type_name.as_ref())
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
        write_optional(f, " ", self.bounds.as_ref())?;
        write_optional(f, " ", self.allows_dice.then_some(&"or dice"))?;
        write_optional(f, " per ", self.per.as_ref())?;
        write_optional(f, " ", self.own.then_some(&"own"))?;
        write_optional(f, " ", self.mutual.then_some(&"mutual"))
    }
}

impl Display for Bounds {
    fn fmt(&self, f: &mut Formatter<'_>) -> fmt::Result {
        write_optional(f, "", self.low.as_ref())?;
        f.write_str("..")?;
        write_optional(f, "", self.high.as_ref())
    }
}

/// Its braces, without its notes.
impl Display for Printed {
    fn fmt(&self, f: &mut Formatter<'_>) -> fmt::Result {
        let keys = self.entries.iter().map(|entry| format!("{}: {}", entry.key.text, entry.datum));
        let remarks = [("no bearing", &self.no_bearing), ("assumes", &self.assumes)];
        let remarks =
            remarks.into_iter().filter_map(|(word, text)| Some(format!("{word} \"{}\"", text.as_ref()?)));
        match commas(keys.chain(remarks)) {
            body if body.is_empty() => f.write_str("{}"),
            body => write!(f, "{{ {body} }}"),
        }
    }
}

impl Display for Datum {
    fn fmt(&self, f: &mut Formatter<'_>) -> fmt::Result {
        match &self.value {
            Data::Text(text) => f.write_str(text),
            Data::List(items) => write!(f, "[{}]", commas(items)),
            _ => f.write_str(self.span.text()),
        }
    }
}

impl Display for Literal {
    fn fmt(&self, f: &mut Formatter<'_>) -> fmt::Result {
        match self {
            Self::Number(CANNOT) => f.write_str("-"),
            Self::Number(number) => number.fmt(f),
            Self::Flag(flag) => f.write_str(if *flag { "yes" } else { "no" }),
            Self::Option(name) => f.write_str(name),
        }
    }
}

impl Display for HeadingPattern {
    fn fmt(&self, f: &mut Formatter<'_>) -> fmt::Result {
        match self {
            Self::Range(bounds) => bounds.fmt(f),
            Self::Any(literals) => f.write_str(&commas(literals)),
            Self::Otherwise => f.write_str("otherwise"),
        }
    }
}
