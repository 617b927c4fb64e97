//! Scores a round whose wounds are known, and finds the chances of what follows.

use super::{Combat, Options, sheet, ties};
use crate::combat::Slot;
use crate::diagnostic::Diagnostics;
use crate::eval::{self, story::Story};
use crate::results::{Method, Need, Resolution};
use crate::round::{self, Blame, Survey};
use crate::syntax::ast::Thing;

impl Combat {
    /// Takes the file's outcomes as what happened, scores the round, and gives the chances of what follows.
    ///
    /// # Errors
    /// If the rules forbid the combat, go wrong on it, or need a fact for the score that it lacks.
    pub fn resolve(&self, options: &Options) -> Result<Resolution, Diagnostics> {
        let setting = self.setting(true, options);
        let program = setting.program;
        let mut heading = self.heading(setting)?;
        let mut walker = setting.first();
        walker.story = Some(Story::default());
        let mut stages = round::to_score(&mut walker);
        walker.within_limits()?;
        let faults = round::known_faults(&stages);
        if !faults.is_empty() {
            return Err(setting.explain(&walker.faults, &faults));
        }
        let sheet = sheet::draw(&self.rules, setting, &walker, options.explain)?;

        let measures = round::measures(setting);
        let mut survey = Survey {
            measures: &measures,
            tells_ties: true,
            seed: options.seed,
            progress: options.progress.as_deref().map(|it| it as _),
            ..Survey::of(setting)
        };
        let mut findings = survey.run()?;
        let mut needs = Vec::new();
        if let Some(&(Blame::Stage(stage), _)) = findings.failures.first() {
            let played = stage + 1 - stages.len();
            let step = program.book.definitions[program.after_score[played - 1]].name();
            let lacks = findings.failed(|blame| blame == Blame::Stage(stage));
            needs.extend(
                lacks
                    .into_iter()
                    .filter_map(|fault| findings.faults.missing(fault))
                    .map(|slot| self.need(step, slot)),
            );
            survey.after_score = played;
            findings = survey.run()?;
        }
        let faults =
            findings.failed(|_| true).into_iter().filter(|fault| findings.faults.missing(*fault).is_none());
        findings.faults.report(faults, program, &self.roster).checked()?;
        stages.extend(round::steps(&mut walker, &program.after_score[..survey.after_score]));
        walker.within_limits()?;
        heading.warnings.append(ties::in_odds(survey, &findings));

        let is_known = |index: usize| findings.failed(|blame| blame == Blame::Measure(index)).is_empty();
        let figures = measures.iter().zip(findings.measures.iter().copied()).enumerate();
        let fates = self.fates(figures.filter(|(index, _)| is_known(*index)).map(|(_, figure)| figure));
        Ok(Resolution {
            heading,
            sheet,
            steps: self.told(stages),
            method: Method::of(findings.trials),
            fates,
            needs,
        })
    }

    fn need(&self, step: &str, slot: Slot) -> Need {
        let (program, combat) = (self.rules.program(), &self.roster);
        let (thing, index) = eval::owner(program, slot);
        let unit = combat.unit_of(thing, index).map(|unit| combat.name(Thing::Unit, unit).to_owned());
        let owner = combat
            .named(thing, index)
            .map(|named| named.name.clone())
            .filter(|name| Some(name) != unit.as_ref());
        let definition = &program.book.definitions[slot.id()];
        Need {
            step: step.to_owned(),
            unit,
            owner,
            key: definition.name().to_owned(),
            title: definition.title(),
        }
    }
}
