//! What an example expects, as a sentence.

use super::environment::Environment;
use super::phrase::{Phrase, phrase};
use super::writer::English;
use crate::check::Type;
use crate::combat::Roster;
use crate::report::{average, percent};
use crate::syntax::ast::{Claim, Measure, Operator};

impl English<'_> {
    /// Returns `None` for a claim that only expects an error or a warning, or that has a mistake in it.
    pub fn claim(&self, roster: &Roster, claim: &Claim) -> Option<Phrase> {
        let expr = match claim {
            Claim::Holds(expr) | Claim::Measured { of: expr, .. } => expr,
            Claim::Raises(..) => return None,
        };
        let query = self.program.query(expr, Type::UNKNOWN, roster).ok()?;
        let mut scope = Environment::new(self, &query.types);
        scope.roster = Some(roster);
        let Claim::Measured { measure, operator, figure, .. } = claim else {
            return Some(scope.affirm(expr).sentence());
        };
        let relation = match operator {
            Operator::Is => "",
            Operator::IsNot => "not ",
            Operator::Less => "less than ",
            Operator::AtMost => "at most ",
            Operator::More => "more than ",
            _ => "at least ",
        };
        let words = match measure {
            Measure::Chance => {
                phrase!["there is a chance of ", relation, percent(*figure), " that ", scope.affirm(expr)]
            }
            Measure::Average => {
                phrase!["the average of ", scope.noun(expr).closed(), " is ", relation, average(*figure)]
            }
        };
        Some(words.sentence())
    }
}
