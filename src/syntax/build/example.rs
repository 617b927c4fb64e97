//! Builds examples: a combat, and what is expected of it.

use super::{Builder, children, keyword};
use crate::diagnostic::Diagnostic;
use crate::limits;
use crate::syntax::ast::{
    Claim, Data, Datum, Example, Expectation, KeyValue, Kind, Measure, Operator, Party, Thing,
};
use crate::syntax::grammar::Rule;
use crate::syntax::parse_tree::Pair;

/// The tolerance for a figure that is written exactly. It allows only for floating-point error.
const EXACT_TOLERANCE: f64 = 1e-9;

/// A chance or an average, as an expectation states it.
struct StatedFigure {
    value: f64,
    tolerance: f64,
}

impl Builder<'_> {
    pub(super) fn example(&mut self, pair: Pair<'_>) -> Option<Example> {
        let mut parts = pair.into_inner();
        let mut example = Example {
            odds: keyword(&parts.next()?).starts_with("odds"),
            title: self.string(&parts.next()?),
            like: None,
            games: Vec::new(),
            notes: Vec::new(),
            entries: Vec::new(),
            sides: Vec::new(),
            expectations: Vec::new(),
        };
        for part in parts {
            match part.as_rule() {
                Rule::like => example.like = Some(self.string(&part.into_inner().next_back()?)),
                Rule::games => example.games = self.names(part),
                Rule::note => example.notes.push(self.note(part)?),
                Rule::entry => example.entries.push(self.entry(part)?),
                Rule::party => {
                    example.sides.push(self.party(part, &[Thing::Side, Thing::Unit, Thing::Fighter])?);
                }
                Rule::expectation => example.expectations.push(self.expectation(part)?),
                _ => {}
            }
        }
        if example.expectations.len() > limits::CLAUSES {
            let error = Diagnostic::too_many("this example", limits::CLAUSES, "expectations");
            return self.fail(error.at(&example.title.span, ""));
        }
        Some(example)
    }

    /// Builds a side, a unit or a fighter. `levels` holds what it must be, and then what may nest inside it.
    fn party(&mut self, pair: Pair<'_>, levels: &[Thing]) -> Option<Party> {
        let mut parts = pair.into_inner();
        let thing = parts.next()?;
        if Thing::from_word(&keyword(&thing)).as_ref() != levels.first() {
            let help = "units go inside their side, and fighters inside their unit: \
                        `side Red { unit Guards { ... } }`";
            let error = Diagnostic::error("misplaced", format!("a {} cannot stand here", keyword(&thing)));
            return self.fail(error.at(&self.span(&thing), "").help(help));
        }
        let mut party = Party { name: self.string(&parts.next()?), entries: Vec::new(), members: Vec::new() };
        for part in parts {
            match part.as_rule() {
                Rule::entry => party.entries.push(self.entry(part)?),
                Rule::party => party.members.push(self.party(part, &levels[1..])?),
                _ => {}
            }
        }
        Some(party)
    }

    pub(super) fn entry(&self, pair: Pair<'_>) -> Option<KeyValue> {
        let mut parts = pair.into_inner();
        let (key, _colon, datum) = (parts.next()?, parts.next()?, parts.next()?);
        Some(KeyValue { key: self.string(&key), datum: self.datum(datum)? })
    }

    /// Builds the value of an entry. Returns `None` for the punctuation in a list.
    fn datum(&self, pair: Pair<'_>) -> Option<Datum> {
        let span = self.span(&pair);
        let value = match pair.as_rule() {
            Rule::plain | Rule::string => Data::Text(self.string(&pair).text),
            Rule::entries => {
                Data::Table(children(pair, Rule::entry).filter_map(|entry| self.entry(entry)).collect())
            }
            Rule::data => Data::List(pair.into_inner().filter_map(|item| self.datum(item)).collect()),
            _ => return None,
        };
        Some(Datum { value, span })
    }

    fn expectation(&mut self, pair: Pair<'_>) -> Option<Expectation> {
        let span = self.trimmed_span(&pair);
        let mut parts = pair.into_inner().skip(1);
        let first = parts.next()?;
        let claim = match first.as_rule() {
            Rule::kw_check => Claim::Raises(Kind::from_word(&keyword(&first))?, self.name(&parts.next()?)),
            Rule::measure => self.measure(first)?,
            _ => Claim::Holds(self.expression(first)?),
        };
        Some(Expectation { claim, span })
    }

    /// Builds a claim such as `chance(Orcs.wins) is 5 in 6`.
    fn measure(&mut self, pair: Pair<'_>) -> Option<Claim> {
        let mut parts = pair.into_inner();
        let measure = Measure::from_word(&keyword(&parts.next()?))?;
        let measured = self.expression(parts.next()?)?;
        let (_bracket, operator, quantity) = (parts.next()?, parts.next()?, parts.next()?);
        let operator = Operator::from_word(&keyword(&operator))?;
        let span = self.span(&quantity);
        let StatedFigure { value, tolerance } = stated_figure(quantity)?;
        let is_comparison = (Operator::Is..=Operator::AtLeast).contains(&operator);
        if !value.is_finite() || !is_comparison {
            let error = Diagnostic::error("syntax", format!("a {measure} cannot be compared in this way"))
                .at(&span, "")
                .help("write it as in `is 5 in 6`, `is 83.3%` or `> 50%`");
            return self.fail(error);
        }
        Some(Claim::Measured { measure, of: measured, operator, figure: value, tolerance })
    }
}

/// Reads `83.3%`, `5 in 6`, `5/6` or `2.5`. A percentage or a decimal is taken to be rounded to its last digit.
fn stated_figure(quantity: Pair<'_>) -> Option<StatedFigure> {
    let mut parts = quantity.into_inner();
    let written = parts.next()?.as_str();
    let number: f64 = written.parse().ok()?;
    let decimals = written.split_once('.').map_or(0, |(_, decimals)| decimals.len().min(20));
    let half_last_digit = 0.5 / 10f64.powi(decimals as i32);
    let (value, tolerance) = match parts.next() {
        Some(part) if part.as_rule() == Rule::percent => (number / 100.0, half_last_digit / 100.0),
        Some(denominator) => (number / denominator.as_str().parse::<f64>().ok()?, EXACT_TOLERANCE),
        None if decimals == 0 => (number, EXACT_TOLERANCE),
        None => (number, half_last_digit),
    };
    Some(StatedFigure { value, tolerance })
}
