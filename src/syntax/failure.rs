//! Where a parse failed, and what pest expected there.

use pest::error::{Error, ErrorVariant, InputLocation};

use super::grammar::Rule;
use super::token::code_tokens;

#[derive(Clone, Copy)]
pub struct ParseFailure<'a> {
    /// The rule that `text` was parsed as.
    pub start_rule: Rule,
    pub text: &'a str,
    /// The byte offset in `text` that the parser could not get past.
    pub position: usize,
    /// The rules that could have matched there, in the order of the grammar.
    pub expected: &'a [Rule],
}

impl<'a> ParseFailure<'a> {
    pub fn new(start_rule: Rule, text: &'a str, error: &'a Error<Rule>) -> Self {
        let (InputLocation::Pos(position) | InputLocation::Span((position, _))) = error.location;
        let expected = match &error.variant {
            ErrorVariant::ParsingError { positives, .. } => positives.as_slice(),
            ErrorVariant::CustomError { .. } => &[],
        };
        // After an unfinished clause, the parser takes the next clause's label for an operand, and fails at its
        // colon. The real mistake is that the operand is missing.
        if text[position..].starts_with(':')
            && !expected.contains(&Rule::colon)
            && let Some(label) = code_tokens(text, 0..position).last()
            && label.starts_line
            && label.start > 0
        {
            return Self { start_rule, text, position: label.start, expected: &[Rule::expression] };
        }
        Self { start_rule, text, position, expected }
    }

    /// Returns the same failure, without the text before `start`.
    pub fn starting_at(self, start: usize) -> Self {
        Self { text: &self.text[start..], position: self.position - start, ..self }
    }

    /// Whether any of these rules could have matched.
    pub fn expects(&self, rules: &[Rule]) -> bool {
        rules.iter().any(|rule| self.expected.contains(rule))
    }
}
