//! Finds the chances over every possible roll.

use indexmap::IndexMap;

use super::{Combat, Options, Rounds, ties};
use crate::check::{Query, Scalar, Type};
use crate::diagnostic::words::counted;
use crate::diagnostic::{Diagnostic, Diagnostics, Source};
use crate::eval;
use crate::results::{Answer, Chance, Ending, Left, Method, Odds, Remainder, SideLeft};
use crate::round::{self, Setting, Spread, Survey};
use crate::syntax::{self, ast::Thing};

impl Combat {
    /// The chances over every possible roll, which are sampled only if the combat is too large for that.
    /// The file's outcomes are ignored.
    ///
    /// # Errors
    /// If the rules forbid the combat, or on some roll go wrong or need a fact that it lacks.
    pub fn odds(&self, options: &Options) -> Result<Odds, Diagnostics> {
        let setting = self.setting(false, options);
        let mut heading = self.heading(setting)?;
        let questions = options.ask.iter().map(|text| self.question(text)).collect::<Result<Vec<_>, _>>()?;
        let measures = round::measures(setting);
        let progress = options.progress.as_deref().map(|it| it as _);
        let survey = Survey {
            rounds: options.most_rounds(),
            measures: &measures,
            questions: &questions,
            tells_ending: true,
            tells_ties: true,
            tells_left: options.most_rounds() > 1,
            seed: options.seed,
            progress,
            ..Survey::of(setting)
        };
        let findings = survey.run()?;
        if !findings.failures.is_empty() {
            return Err(setting.explain(&findings.faults, &findings.failed(|_| true)));
        }
        heading.warnings.append(ties::in_odds(survey, &findings));
        if findings.is_cut_short {
            let rounds = counted(findings.endings.len(), "round");
            let message = format!("the limit on work allowed only {rounds}, so the rest is left undecided");
            heading
                .warnings
                .push(Diagnostic::warning("cut_short", message).help("raise the limit with `--effort`"));
        }
        let sides = self.roster.as_listed(Thing::Side);
        let sides = || sides.iter().map(|side| (self.roster.name(Thing::Side, *side).to_owned(), *side));
        let margins = |side: usize| {
            findings.margins[side].iter().map(|(&value, &chance)| Chance { value, chance }).collect()
        };
        let ending = |(ending, round): (&round::Ending, u32)| Ending {
            round,
            prevails: sides().map(|(name, side)| (name, ending.prevails[side])).collect(),
            parted: ending.parted,
            undecided: ending.goes_on,
        };
        let answers = options.ask.iter().zip(&questions).zip(&findings.answers);
        Ok(Odds {
            heading,
            method: Method::of(findings.trials),
            rounds: (options.rounds != Rounds::Finish).then(|| options.most_rounds()),
            prevails: sides().map(|(name, side)| (name, findings.prevails(side).min(1.0))).collect(),
            parted: findings.parted().min(1.0),
            endings: findings.endings.iter().zip(1..).map(ending).collect(),
            left: survey.tells_left.then(|| self.left(setting, &findings.left)),
            scored: setting.program.is_scored(),
            wins: sides()
                .map(|(name, side)| {
                    (name, findings.margins[side].values().fold(0.0, |sum, chance| sum + chance))
                })
                .collect(),
            draw: findings.draw,
            margins: sides().map(|(name, side)| (name, margins(side))).collect(),
            scores: sides().map(|(name, side)| (name, findings.scores[side])).collect(),
            fates: self.fates(measures.iter().zip(findings.measures.iter().copied())),
            undecided: findings.undecided(),
            average_rounds: findings.rounds(),
            answers: answers
                .map(|((ask, question), spread)| self.answer(ask, question.result, spread))
                .collect(),
        })
    }

    /// `averages` has one for each unit.
    fn left(&self, setting: Setting<'_>, averages: &[f64]) -> Left {
        let Setting { program, combat, .. } = setting;
        let (mut walker, id) = (setting.first(), program.core.left);
        let traits = &program.rules[id].signature.traits;
        let has_start = traits.score.is_none() && traits.points.is_none();
        let mut sides = IndexMap::new();
        for side in combat.as_listed(Thing::Side) {
            let mut total = Remainder { start: Some(0), average: 0.0 };
            let mut units = IndexMap::new();
            for unit in combat.as_listed(Thing::Unit) {
                if combat.units[unit].side == side && walker.lineup.engaged[unit] {
                    let start = if has_start { walker.get(id, unit).number() } else { None };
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
        Left { title: program.book.definitions[id].title(), sides }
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
