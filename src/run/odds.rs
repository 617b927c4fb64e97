//! Finds the chances over every possible roll.

use indexmap::IndexMap;

use super::{Combat, Options, Rounds, ties};
use crate::check::{Query, Scalar, Type};
use crate::diagnostic::words::counted;
use crate::diagnostic::{Diagnostic, Diagnostics, Source};
use crate::eval;
use crate::results::{Answer, Chance, Ending, Left, Method, Odds, Remainder, SideLeft};
use crate::round::{self, Distribution, OddsQuery, RunContext};
use crate::syntax::{self, ast::Thing};

impl Combat {
    /// The chances over every possible roll, which are sampled only if the combat is too large for that.
    /// The file's outcomes are ignored.
    ///
    /// # Errors
    /// If the rules forbid the combat, or on some roll go wrong or need a fact that it lacks.
    pub fn odds(&self, options: &Options) -> Result<Odds, Diagnostics> {
        let context = self.context(false, options);
        let mut heading = self.heading(context)?;
        let questions = options.ask.iter().map(|text| self.question(text)).collect::<Result<Vec<_>, _>>()?;
        let measures = round::measures(context);
        let progress = options.progress.as_deref().map(|it| it as _);
        let query = OddsQuery {
            rounds: options.most_rounds(),
            measures: &measures,
            questions: &questions,
            tells_ending: true,
            tells_ties: true,
            tells_left: options.most_rounds() > 1,
            seed: options.seed,
            progress,
            ..OddsQuery::of(context)
        };
        let result = query.run()?;
        if !result.failures.is_empty() {
            return Err(context.explain(&result.faults, &result.failed(|_| true)));
        }
        heading.warnings.append(ties::in_odds(query, &result));
        if result.is_cut_short {
            let rounds = counted(result.endings.len(), "round");
            let message = format!("the limit on work allowed only {rounds}, so the rest is left undecided");
            heading
                .warnings
                .push(Diagnostic::warning("cut_short", message).help("raise the limit with `--effort`"));
        }
        let sides = self.roster.as_listed(Thing::Side);
        let sides = || sides.iter().map(|side| (self.roster.name(Thing::Side, *side).to_owned(), *side));
        let margins = |side: usize| {
            result.margins[side].iter().map(|(&value, &chance)| Chance { value, chance }).collect()
        };
        let ending = |(ending, round): (&round::RoundEnding, u32)| Ending {
            round,
            prevails: sides().map(|(name, side)| (name, ending.prevails[side])).collect(),
            parted: ending.parted,
            undecided: ending.goes_on,
        };
        let answers = options.ask.iter().zip(&questions).zip(&result.answers);
        Ok(Odds {
            heading,
            method: Method::of(result.trials),
            rounds: (options.rounds != Rounds::Finish).then(|| options.most_rounds()),
            prevails: sides().map(|(name, side)| (name, result.prevails(side).min(1.0))).collect(),
            parted: result.parted().min(1.0),
            endings: result.endings.iter().zip(1..).map(ending).collect(),
            left: query.tells_left.then(|| self.left(context, &result.left)),
            scored: context.program.is_scored(),
            wins: sides()
                .map(|(name, side)| {
                    (name, result.margins[side].values().fold(0.0, |sum, chance| sum + chance))
                })
                .collect(),
            draw: result.draw,
            margins: sides().map(|(name, side)| (name, margins(side))).collect(),
            scores: sides().map(|(name, side)| (name, result.scores[side])).collect(),
            fates: self.fates(measures.iter().zip(result.measures.iter().copied())),
            undecided: result.undecided(),
            average_rounds: result.rounds(),
            answers: answers
                .map(|((ask, question), spread)| self.answer(ask, question.result, spread))
                .collect(),
        })
    }

    /// `averages` has one for each unit.
    fn left(&self, context: RunContext<'_>, averages: &[f64]) -> Left {
        let RunContext { program, combat, .. } = context;
        let (mut evaluator, id) = (context.first(), program.core.left);
        let traits = &program.checked[id].signature.effects;
        let has_start = traits.score.is_none() && traits.points.is_none();
        let mut sides = IndexMap::new();
        for side in combat.as_listed(Thing::Side) {
            let mut total = Remainder { start: Some(0), average: 0.0 };
            let mut units = IndexMap::new();
            for unit in combat.as_listed(Thing::Unit) {
                if combat.units[unit].side == side && evaluator.lineup.engaged[unit] {
                    let start = if has_start { evaluator.get(id, unit).number() } else { None };
                    total.start = total.start.zip(start).and_then(|(sum, start)| sum.checked_add(start));
                    total.average += averages[unit];
                    units.insert(
                        combat.name(Thing::Unit, unit).to_owned(),
                        Remainder { start, average: averages[unit] },
                    );
                }
            }
            sides.insert(combat.name(Thing::Side, side).to_owned(), SideLeft { total, units });
        }
        Left { title: program.rulebook.definitions[id].title(), sides }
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

    fn answer(&self, ask: &str, of: Type, spread: &Distribution) -> Answer {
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
