//! Builds examples: a combat and what is expected of it.

use super::Rule;
use super::ast::{Claim, Data, Datum, Example, Expectation, KeyValue, Kind, Measure, Operator, Party, Thing};
use super::build::{Builder, Pair, children, keyword};
use crate::diagnostic::Diagnostic;
use crate::limits;

/// How far a computed chance may be from an exact fraction and still equal it.
const EXACT: f64 = 1e-9;

impl Builder<'_> {
    pub fn example(&mut self, pair: Pair<'_>) -> Option<Example> {
        let mut parts = pair.into_inner();
        let mut example = Example {
            odds: keyword(&parts.next()?).starts_with("odds"),
            title: self.text(&parts.next()?),
            like: None,
            notes: Vec::new(),
            entries: Vec::new(),
            sides: Vec::new(),
            expectations: Vec::new(),
        };
        for part in parts {
            match part.as_rule() {
                Rule::like => example.like = Some(self.text(&part.into_inner().next_back()?)),
                Rule::note => example.notes.push(self.note(part)?),
                Rule::entry => example.entries.push(self.entry(part)?),
                Rule::party => {
                    example.sides.push(self.party(part, &[Thing::Side, Thing::Unit, Thing::Fighter])?)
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

    /// `levels` holds what this party must be, then what may stand inside it.
    fn party(&mut self, pair: Pair<'_>, levels: &[Thing]) -> Option<Party> {
        let mut parts = pair.into_inner();
        let word = parts.next()?;
        if Thing::from_word(&keyword(&word)).as_ref() != levels.first() {
            let error = Diagnostic::error("misplaced", format!("a {} cannot stand here", keyword(&word)))
                .at(&self.span(&word), "")
                .help("units go inside their side, and fighters inside their unit: `side Empire { unit Knights { ... } }`");
            return self.fail(error);
        }
        let mut party = Party { name: self.text(&parts.next()?), entries: Vec::new(), members: Vec::new() };
        for part in parts {
            match part.as_rule() {
                Rule::entry => party.entries.push(self.entry(part)?),
                Rule::party => party.members.push(self.party(part, &levels[1..])?),
                _ => {}
            }
        }
        Some(party)
    }

    fn entry(&self, pair: Pair<'_>) -> Option<KeyValue> {
        let mut parts = pair.into_inner();
        Some(KeyValue { key: self.text(&parts.next()?), datum: self.datum(parts.nth(1)?)? })
    }

    fn datum(&self, pair: Pair<'_>) -> Option<Datum> {
        let span = self.span(&pair);
        let value = match pair.as_rule() {
            Rule::plain | Rule::string => Data::Text(self.text(&pair).text),
            Rule::entries => {
                Data::Table(children(pair, Rule::entry).filter_map(|entry| self.entry(entry)).collect())
            }
            Rule::data => Data::List(pair.into_inner().filter_map(|item| self.datum(item)).collect()),
            _ => return None,
        };
        Some(Datum { value, span })
    }

    fn expectation(&mut self, pair: Pair<'_>) -> Option<Expectation> {
        let span = self.tight_span(&pair);
        let mut parts = pair.into_inner().skip(1);
        let first = parts.next()?;
        let claim = match first.as_rule() {
            Rule::kw_check => Claim::Raises(Kind::from_word(&keyword(&first))?, self.name(&parts.next()?)),
            Rule::measure => self.measure(first)?,
            _ => Claim::Holds(self.expression(first)?),
        };
        Some(Expectation { claim, span })
    }

    fn measure(&mut self, pair: Pair<'_>) -> Option<Claim> {
        let mut parts = pair.into_inner();
        let measure = Measure::from_word(&keyword(&parts.next()?))?;
        let of = self.expression(parts.next()?)?;
        let operator = Operator::from_word(&keyword(&parts.nth(1)?))?;
        let quantity = parts.next()?;
        let span = self.span(&quantity);
        let mut parts = quantity.into_inner();
        let written = parts.next()?.as_str();
        let number: f64 = written.parse().ok()?;
        let decimals = written.split_once('.').map_or(0, |(_, decimals)| decimals.len().min(20));
        let half_digit = 0.5 / 10f64.powi(decimals as i32);
        let (figure, tolerance) = match parts.next() {
            Some(part) if part.as_rule() == Rule::percent => (number / 100.0, half_digit / 100.0),
            Some(part) => (number / part.as_str().parse::<f64>().ok()?, EXACT),
            None => (number, if decimals == 0 { EXACT } else { half_digit }),
        };
        if !figure.is_finite() || !(Operator::Is..=Operator::AtLeast).contains(&operator) {
            let error = Diagnostic::error("syntax", format!("a {measure} cannot be compared in this way"))
                .at(&span, "");
            return self.fail(error.help("write it as in `is 5 in 6`, `is 83.3%` or `> 50%`"));
        }
        Some(Claim::Measured { measure, of, operator, figure, tolerance })
    }
}
