//! Calls of the built-in functions. The checker has ensured that each has the right arguments.

use super::environment::Environment;
use super::phrase::{Noun, Phrase, phrase};
use super::predication::Predication;
use super::verb::Polarity;
use crate::check::{Function, Scalar};
use crate::syntax::ast::{Expr, ExprKind, Name};

/// The words for `min` or for `max`.
struct Extreme {
    superlative: &'static str,
    comparative: &'static str,
    /// What joins an amount to a number that limits it.
    limit: &'static str,
}

const LOWEST: Extreme = Extreme { superlative: "lowest", comparative: "lower", limit: ", but at most " };
const HIGHEST: Extreme = Extreme { superlative: "highest", comparative: "higher", limit: ", but at least " };

impl<'a> Environment<'a> {
    /// A call of a function that gives anything but a flag.
    pub fn call_noun(&self, name: &Name, arguments: &'a [Expr]) -> Noun {
        let (Some(function), [first, ..], [.., last]) =
            (Function::from_name(&name.text), arguments, arguments)
        else {
            return name.text.replace('_', " ").into();
        };
        let keep = |extreme: Extreme| {
            phrase![
                "the ",
                extreme.superlative,
                " ",
                self.noun(first).closed(),
                " of ",
                self.noun(last).words
            ]
        };
        match function {
            Function::Abs => Noun::open_ended(phrase![self.noun(first).closed(), ", ignoring its sign"]),
            Function::Best => self.best(first),
            Function::Count => self.count(first),
            Function::Highest => Noun::open_ended(keep(HIGHEST)),
            Function::Lowest => Noun::open_ended(keep(LOWEST)),
            Function::Max => self.extreme(HIGHEST, arguments),
            Function::Min => self.extreme(LOWEST, arguments),
            Function::OneOf => Noun::open_ended(phrase!["a random one of ", self.noun(first).closed()]),
            Function::Roll => self.roll(first, last),
            Function::Natural => {
                Noun::open_ended(phrase!["what the dice showed for ", self.noun(first).closed()])
            }
            Function::CountUntil => Noun::open_ended(phrase![
                "the successes in ",
                self.roll(first, last).words,
                ", stopping once the failures reach ",
                self.noun(arguments.get(1).unwrap_or(first)).closed()
            ]),
            Function::Rolled => self.noun(first),
            Function::PerModel => Noun::open_ended(phrase![
                self.noun(last).closed(),
                " for each of ",
                self.noun(first).closed()
            ]),
            Function::LowestRoll => {
                Noun::open_ended(phrase!["the lowest possible ", self.noun(first).closed()])
            }
            Function::HighestRoll => {
                Noun::open_ended(phrase!["the highest possible ", self.noun(first).closed()])
            }
            Function::Double => Noun::open_ended(phrase!["a double ", self.noun(first).closed()]),
            Function::UpTo => Noun::open_ended(phrase!["the numbers from 1 to ", self.noun(first).closed()]),
            Function::WidthOf => Noun::open_ended(phrase!["the width of ", self.noun(first).closed()]),
            Function::DepthOf => Noun::open_ended(phrase!["the depth of ", self.noun(first).closed()]),
            Function::BeforeLimits => {
                Noun::open_ended(phrase![self.noun(first).closed(), ", before its limits"])
            }
            Function::ScoreOf => Noun::open_ended(phrase!["the score of just ", self.noun(first).closed()]),
            Function::Sum => self.fold("total", first),
            // These give flags, so `call_statement` words them.
            Function::All | Function::Amended | Function::Any | Function::Given => name.text.as_str().into(),
        }
    }

    /// A call of a function that gives a flag.
    pub fn call_statement(&self, name: &Name, arguments: &'a [Expr], polarity: Polarity) -> Predication {
        match (Function::from_name(&name.text), arguments) {
            (Some(Function::Any), [list]) => self.any(list, polarity),
            (Some(Function::All), [list]) => self.all(list, polarity),
            (Some(Function::Amended), [value]) => {
                Predication::with_verb(format!("the rule {value}").into(), "is", polarity, " amended")
            }
            (Some(Function::Given), [fact]) => self.given(fact, polarity),
            _ => Predication::with_verb(self.call_noun(name, arguments), "is", polarity, " so"),
        }
    }

    fn best(&self, candidates: &'a Expr) -> Noun {
        let Some(comprehension) = self.as_comprehension(candidates) else { return self.noun(candidates) };
        let order = self.within(comprehension).order(&comprehension.keys);
        Noun::open_ended(phrase![
            "the first ",
            self.element(comprehension, &comprehension.filter),
            ", going by ",
            order
        ])
    }

    fn count(&self, list: &'a Expr) -> Noun {
        let number_of = || phrase!["the number of ", self.noun(list).closed()];
        match self.passing_element(list) {
            Some(element) => Noun::open_ended(phrase!["one for every ", element]),
            None if self.as_comprehension(list).is_some() => Noun::open_ended(number_of()),
            None if self.type_of(list).scalar == Scalar::Flag => {
                Noun::open_ended(phrase!["the successes in ", self.noun(list).words])
            }
            None => number_of().into(),
        }
    }

    /// Matches a comprehension that only tests its elements, and describes one that passes.
    fn passing_element(&self, list: &'a Expr) -> Option<Phrase> {
        let comprehension = self.as_comprehension(list)?;
        let only_tests = comprehension.result.as_ref().is_none_or(|result| self.is_flag(result));
        only_tests
            .then(|| self.element(comprehension, comprehension.filter.iter().chain(&comprehension.result)))
    }

    /// A function that reduces one list to a number, as in "the total of the dice".
    fn fold(&self, adjective: &str, list: &'a Expr) -> Noun {
        match self.as_comprehension(list) {
            Some(comprehension) => self.aggregate(Some(adjective), comprehension),
            None => Noun::open_ended(phrase!["the ", adjective, " of ", self.noun(list).words]),
        }
    }

    fn extreme(&self, extreme: Extreme, arguments: &'a [Expr]) -> Noun {
        let limited =
            |amount, limit| phrase![self.noun(amount).words, extreme.limit, self.noun(limit).closed()];
        Noun::open_ended(match arguments {
            [list] => return self.fold(extreme.superlative, list),
            [amount, limit @ Expr { kind: ExprKind::Number(_), .. }]
            | [limit @ Expr { kind: ExprKind::Number(_), .. }, amount] => limited(amount, limit),
            [_, _] => phrase!["the ", extreme.comparative, " of ", self.listed_nouns(arguments, "and")],
            _ => phrase!["the ", extreme.superlative, " of ", self.listed_nouns(arguments, "and")],
        })
    }

    fn roll(&self, count: &'a Expr, each: &'a Expr) -> Noun {
        Noun::open_ended(match (&count.kind, &each.kind) {
            (ExprKind::Number(count), ExprKind::Dice { count: 1, faces }) => {
                return format!("{count}D{faces}").into();
            }
            (ExprKind::Number(count), _) => {
                phrase![format!("{count} separate rolls for "), self.noun(each).words]
            }
            _ => {
                phrase!["as many rolls as ", self.noun(count).closed(), ", each for ", self.noun(each).words]
            }
        })
    }

    fn any(&self, list: &'a Expr, polarity: Polarity) -> Predication {
        if let Some(element) = self.passing_element(list) {
            let article = if element.text().starts_with(['a', 'e', 'i', 'o']) { "an " } else { "a " };
            Predication::whole(phrase!["there is ", polarity.choose(article, "no "), element])
        } else if let Some((owner, things)) = self.possession(list) {
            let how_many = polarity.choose("any", "no");
            Predication::with_verb(owner, "has", Polarity::Positive, phrase![" ", how_many, " ", things])
        } else if self.type_of(list).scalar == Scalar::Flag {
            Predication::new(
                phrase![polarity.choose("any of ", "none of "), self.noun(list).closed()],
                "succeeds",
            )
        } else {
            Predication::with_verb(self.noun(list), "exists", polarity, "")
        }
    }

    fn all(&self, list: &'a Expr, polarity: Polarity) -> Predication {
        let every = polarity.choose("every ", "not every ");
        let (comprehension, filter, test) = match self
            .as_comprehension(list)
            .map(|comprehension| (comprehension, &comprehension.filter, &comprehension.result))
        {
            Some((comprehension, filter, Some(test))) => (comprehension, filter.as_ref(), test),
            // With no result, the `where` is the test.
            Some((comprehension, Some(test), None)) => (comprehension, None, test),
            _ => return Predication::new(phrase![every, "one of ", self.noun(list).closed()], "succeeds"),
        };
        let subject = phrase![every, self.element(comprehension, filter)];
        let statement = self.within(comprehension).statement(test, Polarity::Positive);
        let variable = self.loop_variable(comprehension);
        Predication::whole(if statement.is_all_about(&variable) {
            phrase![subject, " ", statement.predicates()]
        } else {
            phrase![subject, " is one", statement.relative(&variable)]
        })
    }

    fn given(&self, fact: &'a Expr, polarity: Polarity) -> Predication {
        let reference = self.reference(fact);
        let title = reference.map(|fact| Phrase::from(fact.definition.title()));
        let owner =
            reference.and_then(|fact| fact.owner).map(|owner| phrase![" for ", self.noun(owner).words]);
        Predication::with_verb(title.into(), "is", polarity, phrase![" stated", owner])
    }
}
