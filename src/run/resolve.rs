//! Scores a round whose wounds are known, and finds the chances of what follows.

use super::{Combat, Options, sheet, ties};
use crate::combat::FactSlot;
use crate::diagnostic::Diagnostics;
use crate::eval::{self, story::Story};
use crate::results::{Method, Need, Resolution};
use crate::round::{self, Blame, OddsQuery};
use crate::syntax::ast::Thing;

impl Combat {
    /// Takes the file's outcomes as what happened, scores the round, and gives the chances of what follows.
    ///
    /// # Errors
    /// If the rules forbid the combat, go wrong on it, or need a fact for the score that it lacks.
    pub fn resolve(&self, options: &Options) -> Result<Resolution, Diagnostics> {
        let context = self.context(true, options);
        let program = context.program;
        let mut heading = self.heading(context)?;
        let mut evaluator = context.first();
        evaluator.story = Some(Story::default());
        let mut stages = round::to_score(&mut evaluator);
        evaluator.within_limits()?;
        let faults = round::known_faults(&stages);
        if !faults.is_empty() {
            return Err(context.explain(&evaluator.faults, &faults));
        }
        let sheet = sheet::draw(&self.rules, context, &evaluator, options.explain)?;

        let measures = round::measures(context);
        let mut query = OddsQuery {
            measures: &measures,
            tells_ties: true,
            seed: options.seed,
            progress: options.progress.as_deref().map(|it| it as _),
            ..OddsQuery::of(context)
        };
        let mut result = query.run()?;
        let mut needs = Vec::new();
        if let Some(&(Blame::Stage(stage), _)) = result.failures.first() {
            let played = stage + 1 - stages.len();
            let step = program.rulebook.definitions[program.after_score[played - 1]].name();
            let lacks = result.failed(|blame| blame == Blame::Stage(stage));
            needs.extend(
                lacks
                    .into_iter()
                    .filter_map(|fault| result.faults.missing(fault))
                    .map(|slot| self.need(step, slot)),
            );
            query.after_score = played;
            result = query.run()?;
        }
        let faults =
            result.failed(|_| true).into_iter().filter(|fault| result.faults.missing(*fault).is_none());
        result.faults.report(faults, program, &self.roster).checked()?;
        stages.extend(round::steps(&mut evaluator, &program.after_score[..query.after_score]));
        evaluator.within_limits()?;
        heading.warnings.append(ties::in_odds(query, &result));

        let is_known = |index: usize| result.failed(|blame| blame == Blame::Measure(index)).is_empty();
        let figures = measures.iter().zip(result.measures.iter().copied()).enumerate();
        let fates = self.fates(figures.filter(|(index, _)| is_known(*index)).map(|(_, figure)| figure));
        Ok(Resolution {
            heading,
            sheet,
            steps: self.told(stages),
            method: Method::of(result.trials),
            fates,
            needs,
        })
    }

    fn need(&self, step: &str, slot: FactSlot) -> Need {
        let (program, combat) = (self.rules.program(), &self.roster);
        let (thing, index) = eval::owner(program, slot);
        let unit = combat.unit_of(thing, index).map(|unit| combat.name(Thing::Unit, unit).to_owned());
        let owner = combat
            .named(thing, index)
            .map(|named| named.name.clone())
            .filter(|name| Some(name) != unit.as_ref());
        let definition = &program.rulebook.definitions[slot.id()];
        Need {
            step: step.to_owned(),
            unit,
            owner,
            key: definition.name().to_owned(),
            title: definition.title(),
        }
    }
}
