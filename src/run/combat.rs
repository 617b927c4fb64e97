//! A combat file, and the combat that it is under some rules.

use indexmap::IndexMap;

use super::{Options, Rules};
use crate::combat::{self, Draft};
use crate::diagnostic::{Diagnostic, Diagnostics, Source};
use crate::eval::story::StoryEvent as Told;
use crate::results::{Engagement, Event, FORMAT, Fates, Heading, Method, Step};
use crate::round::{self, Measure, RunContext, Stage};
use crate::syntax::ast::Thing;

/// A combat as written, before any ruleset gives meaning to its keys.
#[derive(Clone, Debug)]
pub struct CombatFile(pub(crate) Draft);

impl CombatFile {
    /// Reads TOML or JSON.
    ///
    /// # Errors
    /// If it is neither, or does not list named units with their sides.
    pub fn read(source: &Source) -> Result<Self, Diagnostics> {
        Draft::read(source).map(Self)
    }

    /// The rulesets that its `rules` key names. A path is from the file's own folder.
    pub fn rules(&self) -> impl Iterator<Item = &str> {
        self.0.rules.iter().map(|name| name.text.as_str())
    }
}

/// A combat whose keys have been checked against some rules.
#[derive(Clone, Debug)]
pub struct Combat {
    pub(crate) rules: Rules,
    pub(crate) roster: combat::Roster,
    warnings: Diagnostics,
    pub(crate) budget: crate::budget::SharedBudget,
}

impl Rules {
    /// Reads a combat file under these rules, whichever ones it names.
    ///
    /// # Errors
    /// Every key, value and engagement that these rules cannot accept.
    pub fn combat(&self, file: &CombatFile) -> Result<Combat, Diagnostics> {
        let (roster, warnings) = combat::bind(&file.0, self.program())?;
        Ok(Combat { rules: self.clone(), roster, warnings, budget: crate::budget::SharedBudget::default() })
    }
}

impl Combat {
    pub(crate) fn context(&self, takes_outcomes: bool, options: &Options) -> RunContext<'_> {
        RunContext {
            program: self.rules.program(),
            combat: &self.roster,
            takes_outcomes,
            effort: options.effort.max(1).into(),
            budget: &self.budget,
            favourite: None,
        }
    }

    /// Runs every `forbid` and `warn`, and says what the run is about.
    pub(super) fn heading(&self, context: RunContext<'_>) -> Result<Heading, Diagnostics> {
        let RunContext { program, combat, .. } = context;
        let mut warnings = self.warnings.clone();
        round::raised(context)?.into_iter().for_each(|(_, diagnostic)| warnings.push(diagnostic));
        let mut outcomes: Vec<_> = combat
            .given
            .iter()
            .filter(|(slot, _)| program.checked[slot.id()].stored.is_some_and(|it| it.is_outcome))
            .collect();
        outcomes.sort_by_key(|(_, (_, span))| span.start);
        if let Some((_, (_, span))) = outcomes.first().filter(|_| !context.takes_outcomes) {
            let keys: indexmap::IndexSet<&str> =
                outcomes.iter().map(|(slot, _)| program.rulebook.definitions[slot.id()].name()).collect();
            let message = format!(
                "the dice decide {}, so what the file says is ignored",
                crate::diagnostic::words::quoted(keys, "and")
            );
            warnings.push(
                Diagnostic::warning("ignored_outcome", message)
                    .at(span, "")
                    .help("`resolve` takes outcomes as what happened"),
            );
        }
        warnings.sort();
        let name = |unit: usize| combat.name(Thing::Unit, unit).to_owned();
        let units = combat.as_listed(Thing::Unit);
        let mut engagements = Vec::new();
        for (index, &first) in units.iter().enumerate() {
            for &second in &units[index + 1..] {
                let arc = |unit, other| combat.arc(program, unit, other).map(|(arc, _)| *arc);
                let is_attacked = arc(second, first).is_some_and(|arc| arc != program.core.front);
                let (unit, other) = if is_attacked { (second, first) } else { (first, second) };
                let arc = arc(unit, other).map(|arc| program.vocabulary.options[arc as usize].clone());
                engagements.extend(arc.map(|arc| Engagement { unit: name(unit), attacks: name(other), arc }));
            }
        }
        Ok(Heading {
            format: FORMAT,
            title: combat.title.clone(),
            rules: self.rules.identity(),
            engagements,
            bystanders: units
                .iter()
                .filter(|unit| combat.foes(program, **unit).is_empty())
                .map(|unit| name(*unit))
                .collect(),
            warnings: warnings.checked()?,
        })
    }

    /// Files each measure's figure under its owner.
    pub(super) fn fates<'a>(&self, figures: impl Iterator<Item = (&'a Measure, f64)>) -> Fates {
        let (program, combat) = (self.rules.program(), &self.roster);
        let mut fates = Fates::default();
        for (measure, figure) in figures.filter(|(measure, figure)| *figure > 0.0 || !measure.is_flag) {
            let definition = &program.rulebook.definitions[measure.id];
            let mut owner = combat.name(measure.thing, measure.owner).to_owned();
            if measure.thing == Thing::Fighter && combat.find(Thing::Fighter, &owner).len() > 1 {
                owner =
                    format!("{owner} ({})", combat.name(Thing::Unit, combat.fighters[measure.owner].unit));
            }
            let (table, figure): (&mut IndexMap<_, _>, _) = if measure.is_flag {
                (&mut fates.chances, figure.min(1.0))
            } else {
                (&mut fates.averages, figure)
            };
            table.entry(owner).or_default().insert(definition.name().to_owned(), figure);
            fates.titles.insert(definition.name().to_owned(), definition.title());
        }
        fates
    }

    /// The stages in which something was told, and the score if the sequence has one.
    pub(super) fn told(&self, stages: Vec<Stage>) -> Vec<Step> {
        let event = |told| match told {
            Told::Words(text) => Event { text, dice: Vec::new(), successes: None },
            Told::Rolls(rolls) => {
                let because = rolls.because.map(|words| format!(" ({words})")).unwrap_or_default();
                Event { text: rolls.title + &because, dice: rolls.dice, successes: rolls.successes }
            }
        };
        let step = |stage: Stage| {
            let definition = stage.step.map(|id| &self.rules.program().rulebook.definitions[id]);
            Step {
                step: definition.map_or(crate::layer::SCORE, |it| it.name()).to_owned(),
                title: definition.map_or_else(|| "Score".to_owned(), |it| it.title()),
                events: stage.events.into_iter().map(event).collect(),
            }
        };
        let has_score = self.rules.program().rulebook.has_score();
        stages
            .into_iter()
            .filter(|stage| (stage.step.is_none() && has_score) || !stage.events.is_empty())
            .map(step)
            .collect()
    }
}

impl Method {
    pub(super) fn of(trials: Option<u64>) -> Self {
        // The widest 95% interval, which is that of an even chance.
        trials.map_or(Self::Exact, |trials| Self::Sampled { trials, error: 0.98 / (trials as f64).sqrt() })
    }
}
