//! `odds`: the chances of each result, over every possible roll.

use indexmap::IndexMap;

use super::points::at_start;
use super::{Combat, Options, OutcomeSource, Rounds, ties};
use crate::check::{Query, Scalar, Type};
use crate::diagnostic::words::counted;
use crate::diagnostic::{Diagnostic, Diagnostics, Source};
use crate::eval;
use crate::results::{Answer, Chance, Ending, Left, Method, Odds, Remainder, SideLeft};
use crate::round::{self, Distribution, OddsQuery, RoundEnding, RunContext};
use crate::syntax::{self, ast::Thing};

impl Combat {
    /// Returns the chances over every possible roll. They are exact unless the combat is too large, and are then
    /// sampled. The file's outcomes are ignored.
    ///
    /// # Errors
    /// If the rules forbid the combat, or on some roll go wrong or need a fact that it lacks.
    pub fn odds(&self, options: &Options) -> Result<Odds, Diagnostics> {
        let context = self.run_context(OutcomeSource::Dice, options);
        let mut heading = self.heading(context)?;
        let questions =
            options.ask.iter().map(|text| self.compile_question(text)).collect::<Result<Vec<_>, _>>()?;
        let measures = round::measures(context);
        let costed_fighters = self.costed_fighters();
        let query = OddsQuery {
            rounds: options.max_rounds(),
            measures: &measures,
            questions: &questions,
            wants_ending: true,
            wants_ties: true,
            wants_left: options.max_rounds() > 1 || costed_fighters.is_some(),
            left_fighters: costed_fighters.as_deref().unwrap_or_default(),
            seed: options.seed,
            trials: options.trials(),
            progress: options.progress_callback(),
            ..OddsQuery::new(context)
        };
        let result = query.run()?;
        if !result.failures.is_empty() {
            return Err(context.report_faults(&result.faults, &result.faults_where(|_| true)));
        }
        heading.warnings.append(ties::warnings_for_odds(query, &result));
        if result.is_cut_short {
            heading.warnings.push(cut_short_warning(result.endings.len()));
        }
        if let Some((played, wanted)) =
            result.trials.zip(query.trials).filter(|(played, wanted)| played < wanted)
        {
            heading.warnings.push(imprecise_warning(played, wanted));
        }

        let margins = |side: usize| {
            result.margins[side].iter().map(|(&value, &chance)| Chance { value, chance }).collect()
        };
        // Not `sum`, which returns -0.0 for a side that never wins.
        let wins = |side: usize| result.margins[side].values().fold(0.0, |sum, chance| sum + chance);
        let ending = |(ending, round): (&RoundEnding, u32)| Ending {
            round,
            prevails: self.by_side(|side| ending.prevails[side]),
            parted: ending.parted,
            undecided: ending.goes_on,
        };
        let answers = options.ask.iter().zip(&questions).zip(&result.answers);
        let points = self.points(context, query.left_fighters, &result.left);
        Ok(Odds {
            heading,
            method: Method::from_trials(result.trials),
            rounds: (options.rounds != Rounds::Finish).then(|| options.max_rounds()),
            prevails: self.by_side(|side| result.prevails(side).min(1.0)),
            parted: result.parted().min(1.0),
            endings: result.endings.iter().zip(1..).map(ending).collect(),
            left: (query.rounds > 1).then(|| self.survivors(context, &result.left)),
            costs: points.iter().map(|(side, points)| (side.clone(), points.cost)).collect(),
            points_lost: points.iter().map(|(side, points)| (side.clone(), points.lost)).collect(),
            scored: context.program.is_scored(),
            wins: self.by_side(wins),
            draw: result.draw,
            margins: self.by_side(margins),
            scores: self.by_side(|side| result.scores[side]),
            fates: self.fates(measures.iter().zip(result.measures.iter().copied())),
            undecided: result.undecided(),
            average_rounds: result.rounds(),
            answers: answers
                .map(|((text, question), distribution)| self.answer(text, question.result, distribution))
                .collect(),
        })
    }

    /// Maps each side's name to a value, in the order of the combat file.
    fn by_side<T>(&self, mut value: impl FnMut(usize) -> T) -> IndexMap<String, T> {
        let sides = self.roster.in_file_order(Thing::Side).into_iter();
        sides.map(|side| (self.roster.name(Thing::Side, side).to_owned(), value(side))).collect()
    }

    /// What is left of each engaged unit and each side, beside what it started with. `averages` is indexed by unit.
    fn survivors(&self, context: RunContext<'_>, averages: &[f64]) -> Left {
        let RunContext { program, roster, .. } = context;
        let mut evaluator = context.first_round();
        let id = program.core.left;
        let sides = self.by_side(|side| {
            let mut total = Remainder { start: Some(0), average: 0.0 };
            let mut units = IndexMap::new();
            for unit in roster.in_file_order(Thing::Unit) {
                if roster.units[unit].side == side && evaluator.lineup.engaged[unit] {
                    let start = at_start(&mut evaluator, id, unit);
                    let average = averages[unit];
                    total.start = total.start.zip(start).and_then(|(sum, start)| sum.checked_add(start));
                    total.average += average;
                    units.insert(roster.name(Thing::Unit, unit).to_owned(), Remainder { start, average });
                }
            }
            SideLeft { total, units }
        });
        Left { title: program.rulebook.definitions[id].title(), sides }
    }

    /// Parses and checks one expression from [`Options::ask`].
    fn compile_question(&self, text: &str) -> Result<Query, Diagnostics> {
        let source = Source::new("the question", text);
        let mut diagnostics = Diagnostics::default();
        let expr = match syntax::parse_expression(&source, 0..source.text().len(), &mut diagnostics) {
            Some(expr) if !diagnostics.has_errors() => expr,
            _ => return Err(diagnostics),
        };
        let query = self.rules.program().query(&expr, Type::UNKNOWN, &self.roster)?;
        if query.result.list {
            let error = Diagnostic::error("wrong_type", "a question has one answer, but this is a list")
                .at(&expr.span, "")
                .help("put `count(...)` or `sum(...)` round it, or ask whether something is `in` it");
            return Err(error.into());
        }
        Ok(query)
    }

    fn answer(&self, question: &str, result_type: Type, distribution: &Distribution) -> Answer {
        let to_json = |value: i64| match result_type.scalar {
            Scalar::Number => value.into(),
            Scalar::Flag => (value == 1).into(),
            scalar => eval::format_number(self.rules.program(), &self.roster, value, scalar).into(),
        };
        Answer {
            ask: question.to_owned(),
            values: distribution
                .iter()
                .map(|(&value, &chance)| Chance { value: to_json(value), chance })
                .collect(),
            average: (result_type == Type::NUMBER)
                .then(|| distribution.iter().map(|(value, chance)| *value as f64 * chance).sum()),
        }
    }
}

fn cut_short_warning(rounds_played: usize) -> Diagnostic {
    let rounds = counted(rounds_played, "round");
    let message = format!("the limit on work allowed only {rounds}, so the rest is left undecided");
    Diagnostic::warning("cut_short", message).help("raise the limit with `--effort`")
}

fn imprecise_warning(played: u64, wanted: u64) -> Diagnostic {
    let message =
        format!("the error asked for needs {wanted} trials, but the limit on work allowed only {played}");
    Diagnostic::warning("imprecise", message).help("raise the limit with `--effort`")
}
