//! Finds the chances over every possible roll.

use super::{Combat, Options, Rounds};
use crate::check::{Query, Scalar, Type};
use crate::diagnostic::{Diagnostic, Diagnostics, Source};
use crate::eval;
use crate::results::{Answer, Chance, Method, Odds};
use crate::round::{self, Spread, Survey};
use crate::syntax::{self, ast::Thing};

impl Combat {
    /// The chances over every possible roll, which are sampled only if the combat is too large for that.
    /// The file's outcomes are ignored.
    ///
    /// # Errors
    /// If the rules forbid the combat, or on some roll go wrong or need a fact that it lacks.
    pub fn odds(&self, options: &Options) -> Result<Odds, Diagnostics> {
        let setting = self.setting(false, options);
        let heading = self.heading(setting)?;
        let questions = options.ask.iter().map(|text| self.question(text)).collect::<Result<Vec<_>, _>>()?;
        let measures = round::measures(setting);
        let progress = options.progress.as_deref().map(|it| it as _);
        let survey = Survey {
            rounds: options.most_rounds(),
            measures: &measures,
            questions: &questions,
            progress,
            ..Survey::of(setting)
        };
        let findings = survey.run()?;
        if !findings.failures.is_empty() {
            return Err(setting.explain(&findings.faults, &findings.failed(|_| true)));
        }
        let sides = self.roster.as_listed(Thing::Side);
        let sides = || sides.iter().map(|side| (self.roster.name(Thing::Side, *side).to_owned(), *side));
        let margins = |side: usize| {
            findings.margins[side].iter().map(|(&value, &chance)| Chance { value, chance }).collect()
        };
        let answers = options.ask.iter().zip(&questions).zip(&findings.answers);
        Ok(Odds {
            heading,
            method: Method::of(findings.trials),
            rounds: (options.rounds != Rounds::Finish).then(|| options.most_rounds()),
            wins: sides()
                .map(|(name, side)| {
                    (name, findings.margins[side].values().fold(0.0, |sum, chance| sum + chance))
                })
                .collect(),
            draw: findings.draw,
            margins: sides().map(|(name, side)| (name, margins(side))).collect(),
            scores: sides().map(|(name, side)| (name, findings.scores[side])).collect(),
            fates: self.fates(measures.iter().zip(findings.measures.iter().copied())),
            undecided: findings.undecided,
            average_rounds: findings.rounds,
            answers: answers
                .map(|((ask, question), spread)| self.answer(ask, question.result, spread))
                .collect(),
        })
    }

    fn question(&self, text: &str) -> Result<Query, Diagnostics> {
        let source = Source::new("the question", text);
        let mut diagnostics = Diagnostics::default();
        let length = source.text().len();
        let expr = syntax::parse_expression(&source, 0..length, &mut diagnostics);
        let Some(expr) = expr.filter(|_| !diagnostics.has_errors()) else { return Err(diagnostics) };
        let query = self.rules.program().query(&expr, Type::UNKNOWN, &self.roster)?;
        if query.result.list {
            let error = Diagnostic::error("wrong_type", "a question has one answer, but this is a list")
                .at(&expr.span, "");
            return Err(error
                .help("put `count(...)` or `sum(...)` round it, or ask whether something is `in` it")
                .into());
        }
        Ok(query)
    }

    fn answer(&self, ask: &str, of: Type, spread: &Spread) -> Answer {
        let shown = |value: i64| match of.scalar {
            Scalar::Number => value.into(),
            Scalar::Flag => (value == 1).into(),
            scalar => eval::show(self.rules.program(), &self.roster, value, scalar).into(),
        };
        Answer {
            ask: ask.to_owned(),
            values: spread.iter().map(|(&value, &chance)| Chance { value: shown(value), chance }).collect(),
            average: (of == Type::NUMBER)
                .then(|| spread.iter().map(|(value, chance)| *value as f64 * chance).sum()),
        }
    }
}
