//! Reads one value as its fact's type. What has one possible reading is accepted, and nothing is guessed.

use std::ops::RangeInclusive;

use super::bind::KeyBinder;
use super::draft::members;
use super::fold_key;
use crate::check::{Scalar, Stored};
use crate::diagnostic::Diagnostic;
use crate::diagnostic::words::{clipped, suggestion_or_list};
use crate::layer::DefId;
use crate::limits;
use crate::syntax::ast::{Bounds, Data, Datum, Name, StringLiteral};
use crate::syntax::{CANNOT, DASH_NUMBER, is_dash};

impl Stored {
    /// The numbers that a file may give. They are negative only if the rules' bounds say so.
    pub fn range(&self) -> RangeInclusive<i64> {
        let Bounds { low, high } = self.bounds;
        let low = low.unwrap_or(if high.is_some() && !self.is_target { -limits::STORED } else { 0 });
        let high = high.unwrap_or(if self.is_target { DASH_NUMBER } else { limits::STORED });
        low.max(-limits::STORED)..=high.min(limits::STORED)
    }
}

impl KeyBinder<'_> {
    /// `from` is the unit that states it.
    pub(super) fn value(&mut self, id: DefId, datum: &Datum, from: Option<usize>) -> Option<i64> {
        if !self.program.checked[id].signature.result.list {
            return self.scalar(id, datum, from);
        }
        let mut list: Vec<i64> =
            members(datum.clone()).iter().map(|datum| self.scalar(id, datum, from)).collect::<Option<_>>()?;
        list.sort_unstable();
        self.combat.lists.push(list);
        Some(self.combat.lists.len() as i64 - 1)
    }

    fn scalar(&mut self, id: DefId, datum: &Datum, from: Option<usize>) -> Option<i64> {
        let program = self.program;
        let rule = &program.checked[id];
        let text = match &datum.value {
            Data::Text(text) => text.trim(),
            Data::Number => datum.span.text(),
            Data::Flag(flag) => {
                if *flag {
                    "true"
                } else {
                    "false"
                }
            }
            _ => "",
        };
        if self.diagnostics.is_full() {
            return None;
        }
        let help = match rule.signature.result.scalar {
            // Its type is wrong in the rules, which has been reported.
            Scalar::Unknown => return Some(0),
            Scalar::Flag => match flag(text) {
                Some(flag) => return Some(flag.into()),
                None => "write `true` or `false`".to_owned(),
            },
            Scalar::Choice(choice) => {
                let folded = fold_key(text);
                let option = program.vocabulary.options.get_index_of(&folded);
                if let Some(option) =
                    option.filter(|option| program.vocabulary.options_of(choice).contains(option))
                {
                    return Some(option as i64);
                }
                let name = Name { text: folded, span: datum.span.clone() };
                if let Some(error) = program
                    .rulebook
                    .why_absent(&name, |it| it.options.iter().any(|(_, own)| own.text == name.text))
                {
                    self.diagnostics.push(error);
                    return None;
                }
                suggestion_or_list(
                    &name.text,
                    &program.rulebook.definitions[choice].options(),
                    "the options are",
                )
                .unwrap_or_default()
            }
            Scalar::Thing(thing) if !text.is_empty() => {
                let name = StringLiteral { text: text.to_owned(), span: datum.span.clone() };
                return self.find(thing, &name, from).map(|index| index as i64);
            }
            Scalar::Thing(thing) => format!("give the name of a {thing}, in quotes"),
            _ => match number(text, rule.stored?) {
                Ok(number) => return Some(number),
                Err(help) => help,
            },
        };
        let shown = clipped(datum.span.text().lines().next().unwrap_or_default(), 40);
        let message = format!("`{}` cannot be {shown}", program.rulebook.definitions[id].name());
        self.diagnostics.push(Diagnostic::error("bad_value", message).at(&datum.span, "").help(help));
        None
    }
}

fn flag(text: &str) -> Option<bool> {
    match fold_key(text).as_str() {
        "yes" | "true" | "y" | "1" => Some(true),
        "no" | "false" | "n" | "0" => Some(false),
        _ => None,
    }
}

/// Reads `20` or `20.0`. `1.000` is refused, because it is a thousand in much of the world.
fn whole(text: &str) -> Option<i64> {
    let (digits, zeros) = text.split_once('.').unwrap_or((text, "0"));
    (!digits.starts_with('+') && matches!(zeros, "0" | "00")).then(|| digits.parse().ok())?
}

/// The error is the form that is allowed.
fn number(text: &str, stored: Stored) -> Result<i64, String> {
    let (low, high) = stored.range().into_inner();
    let (number, has_plus) = match super::fold_name(text).as_str() {
        text if stored.is_target && (is_dash(text) || text == "none") => return Ok(CANNOT),
        text => match text.strip_suffix('+').filter(|_| stored.is_target) {
            Some(digits) => (whole(digits.trim_end()), true),
            None => (whole(text), false),
        },
    };
    match number {
        Some(0) if stored.is_target && !has_plus => {
            Err("write \"-\" for none, or \"0+\" if the score needed really is 0".to_owned())
        }
        Some(number) if (low..=high).contains(&number) && (number >= 0 || has_plus || !stored.is_target) => {
            Ok(number)
        }
        Some(number) if stored.is_target && number > high && stored.bounds.high.is_some() => {
            Err(format!("give a score from {low} to {high}, or \"-\" for none"))
        }
        _ if stored.is_target => {
            Err("give the score needed, such as 5 or \"5+\", or \"-\" for none".to_owned())
        }
        _ if high == limits::STORED && number.is_none_or(|number| number < low) => {
            Err(format!("give a whole number, {low} or more"))
        }
        _ => Err(format!("give a whole number from {low} to {high}")),
    }
}
