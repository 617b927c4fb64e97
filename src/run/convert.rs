//! Conversions from the types of `round` to the public result types, shared by `resolve`, `fight` and `odds`.

use super::Combat;
use crate::eval::story::StoryEvent;
use crate::layer::SCORE;
use crate::results::{Event, Fates, Method, Step};
use crate::round::{Measure, Stage};
use crate::syntax::ast::Thing;

/// Half the width of the widest 95% confidence interval, which is that of an even chance.
const ERROR_OF_ONE_TRIAL: f64 = 0.98;

impl Combat {
    /// Groups the measures' figures by owner. A flag that never holds is left out.
    pub(super) fn fates<'a>(&self, figures: impl Iterator<Item = (&'a Measure, f64)>) -> Fates {
        let mut fates = Fates::default();
        for (measure, figure) in figures.filter(|(measure, figure)| *figure > 0.0 || !measure.is_flag) {
            let definition = &self.rules.program().rulebook.definitions[measure.id];
            let (table, figure) = if measure.is_flag {
                (&mut fates.chances, figure.min(1.0))
            } else {
                (&mut fates.averages, figure)
            };
            table.entry(self.owner_name(measure)).or_default().insert(definition.name().to_owned(), figure);
            fates.titles.insert(definition.name().to_owned(), definition.title());
        }
        fates
    }

    /// The name of a measure's owner. A fighter that shares its name with another is qualified by its unit.
    pub(crate) fn owner_name(&self, measure: &Measure) -> String {
        let roster = &self.roster;
        let name = roster.name(measure.thing, measure.owner);
        if measure.thing == Thing::Fighter && roster.find(Thing::Fighter, name).len() > 1 {
            format!("{name} ({})", roster.name(Thing::Unit, roster.fighters[measure.owner].unit))
        } else {
            name.to_owned()
        }
    }

    /// Converts the stages that have events, and the score if the sequence includes one.
    pub(super) fn narrated_steps(&self, stages: Vec<Stage>) -> Vec<Step> {
        let rulebook = &self.rules.program().rulebook;
        let has_score = rulebook.has_score();
        let is_shown = |stage: &Stage| (stage.step.is_none() && has_score) || !stage.events.is_empty();
        let convert = |stage: Stage| {
            let (name, title) = match stage.step {
                Some(id) => (rulebook.definitions[id].name(), rulebook.definitions[id].title()),
                None => (SCORE, "Score".to_owned()),
            };
            Step {
                step: name.to_owned(),
                title,
                events: stage.events.into_iter().map(convert_event).collect(),
            }
        };
        stages.into_iter().filter(is_shown).map(convert).collect()
    }
}

fn convert_event(event: StoryEvent) -> Event {
    match event {
        StoryEvent::Words(text) => Event { text, dice: Vec::new(), successes: None },
        StoryEvent::Rolls(rolls) => {
            let because = rolls.because.map(|words| format!(" ({words})")).unwrap_or_default();
            Event { text: rolls.title + &because, dice: rolls.dice, successes: rolls.successes }
        }
    }
}

impl Method {
    /// `trials` is `None` for exact odds.
    pub(super) fn from_trials(trials: Option<u64>) -> Self {
        match trials {
            None => Self::Exact,
            Some(trials) => Self::Sampled { trials, error: ERROR_OF_ONE_TRIAL / (trials as f64).sqrt() },
        }
    }

    /// Returns the fewest trials whose error is no more than `error`, whichever way it is rounded.
    pub(super) fn trials_for(error: f64) -> u64 {
        ((ERROR_OF_ONE_TRIAL / error).powi(2) + 1e-6).ceil() as u64
    }

    /// How far each chance may be from the truth, 95 times in 100.
    pub(crate) fn error(self) -> f64 {
        if let Self::Sampled { error, .. } = self { error } else { 0.0 }
    }
}
