//! Comprehensions, and the keys that order them.

use super::environment::Environment;
use super::noun::negated;
use super::phrase::{Noun, Phrase, phrase};
use super::predication::Predication;
use super::verb::Polarity;
use crate::syntax::ast::{Comprehension, Expr, ExprKind};

impl<'a> Environment<'a> {
    pub fn as_comprehension(&self, expr: &'a Expr) -> Option<&'a Comprehension> {
        if let ExprKind::Comprehension(comprehension) = &self.simplify(expr).kind {
            Some(comprehension)
        } else {
            None
        }
    }

    pub fn comprehension(&self, comprehension: &'a Comprehension) -> Noun {
        match (&comprehension.result, &comprehension.filter) {
            (None, None) => self.noun(&comprehension.list),
            (None, Some(_)) => Noun::open_ended(self.every(comprehension)),
            (Some(_), _) => Noun { plural: true, ..self.aggregate(None, comprehension) },
        }
    }

    /// The words for a comprehension's loop variable, such as "that unit".
    pub fn loop_variable(&self, comprehension: &'a Comprehension) -> Phrase {
        self.within(comprehension).local_noun(&comprehension.name.text).words
    }

    /// One element that passes some tests, with no article: "unit among the side’s units that is fleeing".
    pub fn element(
        &self,
        comprehension: &'a Comprehension,
        tests: impl IntoIterator<Item = &'a Expr>,
    ) -> Phrase {
        let (scope, variable) = (self.within(comprehension), self.loop_variable(comprehension));
        let noun = variable.text().trim_start_matches("that ").to_owned();
        let tests = tests.into_iter().map(|test| scope.statement(test, Polarity::Positive)).collect();
        let relative_clause = Predication::join(tests, "and").relative(&variable);
        phrase![noun, " among ", self.noun(&comprehension.list).closed(), relative_clause]
    }

    fn every(&self, comprehension: &'a Comprehension) -> Phrase {
        phrase!["every ", self.element(comprehension, &comprehension.filter)]
    }

    /// If a comprehension's result is only something that each element has, as `u.size` is, returns its title.
    fn attribute(&self, comprehension: &'a Comprehension) -> Option<Phrase> {
        let variable = self.loop_variable(comprehension);
        let result = self.within(comprehension).noun(comprehension.result.as_ref()?);
        let attribute = result.words.strip_prefix(&phrase![&variable, "’s "])?;
        let mentions_variable = attribute.runs().contains(variable.runs().first()?);
        (!result.open_ended && !mentions_variable).then_some(attribute)
    }

    /// A comprehension's results under an adjective, as in "the total size of the side’s units". With no adjective,
    /// it is the results themselves.
    pub fn aggregate(&self, adjective: Option<&str>, comprehension: &'a Comprehension) -> Noun {
        let lead = adjective.map_or("the ".to_owned(), |adjective| format!("the {adjective} "));
        Noun::open_ended(match (self.attribute(comprehension), &comprehension.result) {
            (Some(attribute), _) if comprehension.filter.is_none() => {
                return phrase![lead, attribute, " of ", self.noun(&comprehension.list).closed()].into();
            }
            (Some(attribute), _) => phrase![lead, attribute, " of ", self.every(comprehension)],
            (None, Some(result)) => {
                let result = self.within(comprehension).noun(result).words;
                match adjective {
                    Some(_) => {
                        phrase![lead.trim_end(), ", over ", self.every(comprehension), ", of ", result]
                    }
                    None => phrase!["taking", " ", self.every(comprehension), ", ", result],
                }
            }
            (None, None) => phrase![lead, "of ", self.every(comprehension)],
        })
    }

    /// The keys after `by`.
    pub fn order(&self, keys: impl IntoIterator<Item = &'a Expr>) -> Phrase {
        Phrase::join(keys.into_iter().map(|key| self.sort_key(self.simplify(key))), ", then by ")
    }

    fn sort_key(&self, key: &'a Expr) -> Phrase {
        match &key.kind {
            // A constant key makes every element tie, and names break ties.
            ExprKind::Number(_) => "name".into(),
            ExprKind::Call { name, .. } if name.text == "name" => "name".into(),
            _ if self.is_flag(key) => self.noun(key).words,
            _ => match negated(key) {
                Some(inner) => phrase![self.noun(inner).words, " (lowest first)"],
                None => phrase![self.noun(key).words, " (highest first)"],
            },
        }
    }
}
