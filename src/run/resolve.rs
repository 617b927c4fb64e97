//! `resolve`: scores a round whose outcomes are known, and finds the chances of what follows.

use super::attribution::untried_warning;
use super::sheet::score_sheet;
use super::{Combat, Options, OutcomeSource, ties};
use crate::combat::FactSlot;
use crate::diagnostic::Diagnostics;
use crate::eval::{self, story::Story};
use crate::results::{Method, Need, Resolution};
use crate::round::{self, Blame, OddsQuery};
use crate::syntax::ast::Thing;

impl Combat {
    /// Takes the file's outcomes as what happened, scores the round, and returns the chances of what follows.
    ///
    /// # Errors
    /// If the rules forbid the combat, go wrong on it, or need a fact for the score that it lacks.
    pub fn resolve(&self, options: &Options) -> Result<Resolution, Diagnostics> {
        let context = self.run_context(OutcomeSource::File, options);
        let program = context.program;
        let mut heading = self.heading(context)?;

        // Up to the score every value is known, so any fault is an error.
        let mut evaluator = context.first_round();
        evaluator.story = Some(Story::default());
        let mut stages = round::play_to_score(&mut evaluator);
        evaluator.check_budget()?;
        let faults = round::known_faults(&stages);
        if !faults.is_empty() {
            return Err(context.report_faults(&evaluator.faults, &faults));
        }
        let sheet = score_sheet(&self.rules, context, &evaluator, options)?;
        if let Some(warning) = untried_warning([&sheet]) {
            heading.warnings.push(warning);
        }

        // The steps after the score roll dice, so they need odds.
        let measures = round::measures(context);
        let mut query = OddsQuery {
            measures: &measures,
            wants_ties: true,
            seed: options.seed,
            trials: options.trials(),
            progress: options.progress_callback(),
            ..OddsQuery::new(context)
        };
        let mut result = query.run()?;

        // A missing fact is no error there. Note what the failing step needs, and play only as far as that step.
        let mut needs = Vec::new();
        if let Some(&(Blame::Stage(failed_stage), _)) = result.failures.first() {
            let steps_played = failed_stage + 1 - stages.len();
            let step = program.rulebook.definitions[program.after_score[steps_played - 1]].name();
            for fault in result.faults_where(|blame| blame == Blame::Stage(failed_stage)) {
                if let Some(slot) = result.faults.missing(fault) {
                    needs.push(self.need(step, slot));
                }
            }
            query.after_score = steps_played;
            result = query.run()?;
        }
        let other_faults =
            result.faults_where(|_| true).into_iter().filter(|fault| result.faults.missing(*fault).is_none());
        result.faults.report(other_faults, program, &self.roster).into_result()?;

        // Play the same steps once more, only to collect their events.
        stages.extend(round::play_steps(&mut evaluator, &program.after_score[..query.after_score]));
        evaluator.check_budget()?;
        heading.warnings.append(ties::warnings_for_odds(query, &result));

        let is_known = |index: usize| result.faults_where(|blame| blame == Blame::Measure(index)).is_empty();
        let figures = measures.iter().zip(result.measures.iter().copied()).enumerate();
        let fates = self.fates(figures.filter(|(index, _)| is_known(*index)).map(|(_, figure)| figure));
        Ok(Resolution {
            heading,
            sheet,
            steps: self.narrated_steps(stages),
            method: Method::from_trials(result.trials),
            fates,
            needs,
        })
    }

    /// Describes a fact that `step` reads and the file does not give.
    fn need(&self, step: &str, slot: FactSlot) -> Need {
        let (program, roster) = (self.rules.program(), &self.roster);
        let (thing, index) = eval::slot_owner(program, slot);
        let unit = roster.unit_of(thing, index).map(|unit| roster.name(Thing::Unit, unit).to_owned());
        let owner = roster.named(thing, index).map(|named| named.name.clone());
        let definition = &program.rulebook.definitions[slot.id()];
        Need {
            step: step.to_owned(),
            owner: if owner == unit { None } else { owner },
            unit,
            key: definition.name().to_owned(),
            title: definition.title(),
        }
    }
}
