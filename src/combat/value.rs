//! Reads one value as the type of its fact. Whatever has only one possible meaning is accepted; nothing is guessed.

use std::ops::RangeInclusive;

use super::bind::KeyBinder;
use super::draft::into_list;
use super::{DiceAmount, JOINED, ROUND_NUMBER, fold_key, fold_name};
use crate::check::{Scalar, Stored};
use crate::diagnostic::Diagnostic;
use crate::diagnostic::words::{suggestion_or_list, truncated};
use crate::layer::DefId;
use crate::limits;
use crate::syntax::ast::{Bounds, Data, Datum, Name, StringLiteral};
use crate::syntax::{CANNOT, DASH_NUMBER, Dimensions, is_dash};

/// How many characters of a bad value its message quotes.
const QUOTED_CHARS: usize = 40;

impl Stored {
    /// The numbers that a file may give. They can be negative only if the fact's bounds allow it.
    pub fn range(&self) -> RangeInclusive<i64> {
        let Bounds { low, high } = self.bounds;
        let low = low.unwrap_or(if high.is_some() && !self.is_target { -limits::STORED } else { 0 });
        let high = high.unwrap_or(if self.is_target { DASH_NUMBER } else { limits::STORED });
        low.max(-limits::STORED)..=high.min(limits::STORED)
    }
}

impl KeyBinder<'_> {
    /// Returns a value of the fact `id` as the roster stores it. `from_unit` is the unit that states it, if any.
    pub(super) fn read_value(&mut self, id: DefId, datum: &Datum, from_unit: Option<usize>) -> Option<i64> {
        if !self.program.checked[id].signature.result.list {
            return self.read_scalar(id, datum, from_unit);
        }
        let mut list = Vec::new();
        for member in into_list(datum.clone()) {
            list.push(self.read_scalar(id, &member, from_unit)?);
        }
        list.sort_unstable();
        self.roster.lists.push(list);
        Some(self.roster.lists.len() as i64 - 1)
    }

    /// Returns the dice that a value names, if the fact `id` allows dice, and every roll is within its bounds.
    pub(super) fn read_dice(&self, id: DefId, datum: &Datum) -> Option<DiceAmount> {
        let range = self.program.checked[id].stored.filter(|stored| stored.allows_dice)?.range();
        let dice = DiceAmount::parse(scalar_text(datum))?;
        (range.contains(&dice.lowest()) && range.contains(&dice.highest())).then_some(dice)
    }

    fn read_scalar(&mut self, id: DefId, datum: &Datum, from_unit: Option<usize>) -> Option<i64> {
        if self.diagnostics.is_full() {
            return None;
        }
        let program = self.program;
        let definition = &program.checked[id];
        let text = scalar_text(datum);
        let parsed = match definition.signature.result.scalar {
            // The fact's type is wrong in the rules, which has been reported already.
            Scalar::Unknown => Ok(0),
            Scalar::Flag => {
                parse_flag(text).map(i64::from).ok_or_else(|| "write `true` or `false`".to_owned())
            }
            Scalar::Dimensions => (Dimensions::parse(text).map(Dimensions::pack))
                .ok_or_else(|| "give the width and then the depth, as in \"25x50\"".to_owned()),
            Scalar::Choice(choice) => return self.read_option(id, choice, datum),
            Scalar::Thing(thing) if text.is_empty() => Err(format!("give the name of a {thing}, in quotes")),
            Scalar::Thing(thing) => {
                let name = StringLiteral { text: text.to_owned(), span: datum.span.clone() };
                return self.resolve_name(thing, &name, from_unit).map(|index| index as i64);
            }
            _ => match definition.stored? {
                stored if stored.is_target => parse_target(text, stored),
                // An earlier round may have left none, whatever the bounds, as when every model is slain.
                _ if self.roster.round > 1 && definition.partner.is_some() && text == "0" => Ok(0),
                stored => self.read_number(datum, stored),
            },
        };
        match parsed {
            Ok(value) => Some(value),
            Err(help) => {
                self.diagnostics.push(self.bad_value_error(id, datum, help));
                None
            }
        }
    }

    pub(super) fn read_round_number(&mut self, datum: &Datum) -> Option<i64> {
        let number = scalar_text(datum).parse().ok().filter(|number| (1..=limits::STORED).contains(number));
        if number.is_none() {
            let message = format!("`{ROUND_NUMBER}` is a whole number, from 1");
            self.diagnostics.push(Diagnostic::error("bad_value", message).at(&datum.span, ""));
        }
        number
    }

    pub(super) fn read_joined(&mut self, datum: &Datum) -> Option<bool> {
        let flag = parse_flag(scalar_text(datum));
        if flag.is_none() {
            let message = format!("`{JOINED}` is `true` or `false`");
            self.diagnostics.push(Diagnostic::error("bad_value", message).at(&datum.span, ""));
        }
        flag
    }

    /// Reads a number, which may have a plus sign. That gets a warning, unless the fact may be negative too.
    fn read_number(&mut self, datum: &Datum, stored: Stored) -> Result<i64, String> {
        let text = scalar_text(datum);
        let unsigned = text.strip_prefix('+').filter(|rest| rest.starts_with(|c: char| c.is_ascii_digit()));
        let number = parse_number(unsigned.unwrap_or(text), stored)?;
        if unsigned.is_some() && *stored.range().start() >= 0 {
            let message = format!("`{text}` is read as {number}, and is not added to anything");
            let warning = Diagnostic::warning("plus_sign", message).at(&datum.span, "");
            self.diagnostics.push(warning.help("give the whole number, with no sign"));
        }
        Ok(number)
    }

    /// Reads a value of the fact `id`, whose type is `choice`, and returns the option's index in the vocabulary.
    fn read_option(&mut self, id: DefId, choice: DefId, datum: &Datum) -> Option<i64> {
        let (rulebook, vocabulary) = (&self.program.rulebook, &self.program.vocabulary);
        let folded = fold_key(scalar_text(datum));
        if let Some(option) = vocabulary.options.get_index_of(&folded)
            && vocabulary.options_of(choice).contains(&option)
        {
            return Some(option as i64);
        }
        let name = Name { text: folded, span: datum.span.clone() };
        let absent = rulebook.absence_error(&name, |edit| edit.mentions_option(&name.text));
        let error = absent.unwrap_or_else(|| {
            let help =
                suggestion_or_list(&name.text, &rulebook.definitions[choice].options(), "the options are");
            self.bad_value_error(id, datum, help.unwrap_or_default())
        });
        self.diagnostics.push(error);
        None
    }

    /// Checks a unit's points, which may have a fraction.
    pub(super) fn read_cost(&mut self, datum: &Datum) -> Option<f64> {
        let text = scalar_text(datum);
        let has_thousands = text.split_once('.').is_some_and(|(_, decimals)| decimals.len() > 2);
        let cost =
            text.parse().ok().filter(|cost| !has_thousands && (0.0..=limits::STORED as f64).contains(cost));
        if cost.is_none() {
            let written = truncated(datum.span.text().lines().next().unwrap_or_default(), QUOTED_CHARS);
            let error =
                Diagnostic::error("bad_value", format!("`cost` cannot be {written}")).at(&datum.span, "");
            self.diagnostics.push(error.help("give the points of the whole unit, such as 250 or 62.5"));
        }
        cost
    }

    fn bad_value_error(&self, id: DefId, datum: &Datum, help: String) -> Diagnostic {
        let written = truncated(datum.span.text().lines().next().unwrap_or_default(), QUOTED_CHARS);
        let message = format!("`{}` cannot be {written}", self.program.rulebook.definitions[id].name());
        Diagnostic::error("bad_value", message).at(&datum.span, "").help(help)
    }
}

/// Returns a value as text, so that `20` and `"20"` are read alike. A list, table or null is empty.
pub(super) fn scalar_text(datum: &Datum) -> &str {
    match &datum.value {
        Data::Text(text) => text.trim(),
        Data::Number => datum.span.text(),
        Data::Flag(true) => "true",
        Data::Flag(false) => "false",
        _ => "",
    }
}

/// Whether a value lists names, and is not itself a flag, as in `chases = "Orcs"` or `chases = ["Orcs", "Trolls"]`.
pub(super) fn is_names(datum: &Datum) -> bool {
    match &datum.value {
        Data::Text(text) => parse_flag(text).is_none(),
        other => matches!(other, Data::List(_)),
    }
}

fn parse_flag(text: &str) -> Option<bool> {
    match fold_key(text).as_str() {
        "yes" | "true" | "y" | "1" => Some(true),
        "no" | "false" | "n" | "0" => Some(false),
        _ => None,
    }
}

/// Parses `20` or `20.0`. It rejects `1.000`, which is a thousand in much of the world, and `+1`, a modifier.
fn parse_integer(text: &str) -> Option<i64> {
    let (digits, decimals) = text.split_once('.').unwrap_or((text, "0"));
    if digits.starts_with('+') || !matches!(decimals, "0" | "00") {
        return None;
    }
    digits.parse().ok()
}

/// Parses a number within a fact's bounds. The error is help that says what is allowed.
fn parse_number(text: &str, stored: Stored) -> Result<i64, String> {
    let (low, high) = stored.range().into_inner();
    let number = parse_integer(&fold_name(text));
    match number {
        Some(number) if (low..=high).contains(&number) => Ok(number),
        _ if stored.allows_dice => Err(format!(
            "give a whole number from {low} to {high}, or dice that stay within that, such as \"D3+1\""
        )),
        _ if high == limits::STORED && number.is_none_or(|number| number < low) => {
            Err(format!("give a whole number, {low} or more"))
        }
        _ => Err(format!("give a whole number from {low} to {high}")),
    }
}

/// Parses the score needed on a roll: `5`, `"5+"`, or `"-"` for none. The error is help that says what is allowed.
fn parse_target(text: &str, stored: Stored) -> Result<i64, String> {
    let text = fold_name(text);
    if is_dash(&text) || text == "none" {
        return Ok(CANNOT);
    }
    let (low, high) = stored.range().into_inner();
    let has_plus = text.ends_with('+');
    // Without the `+`, 0 might mean "none".
    match parse_integer(text.strip_suffix('+').map_or(&text, str::trim_end)) {
        Some(0) if !has_plus => {
            Err("write \"-\" for none, or \"0+\" if the score needed really is 0".to_owned())
        }
        Some(score) if (low..=high).contains(&score) => Ok(score),
        Some(score) if score > high && stored.bounds.high.is_some() => {
            Err(format!("give a score from {low} to {high}, or \"-\" for none"))
        }
        _ => Err("give the score needed, such as 5 or \"5+\", or \"-\" for none".to_owned()),
    }
}
