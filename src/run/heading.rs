//! Builds the [`Heading`] that every result begins with: the rules, who fights whom, and any warnings.

use indexmap::IndexSet;

use super::Combat;
use crate::combat::Setting;
use crate::diagnostic::words::quoted;
use crate::diagnostic::{Diagnostic, Diagnostics};
use crate::results::{Assumption, Engagement, FORMAT, Heading, LeftOut};
use crate::round::{self, RunContext};
use crate::syntax::ast::Thing;

impl Combat {
    /// Runs every `forbid` and `warn`, and describes the combat. It fails if a `forbid` applies.
    pub(super) fn heading(&self, context: RunContext<'_>) -> Result<Heading, Diagnostics> {
        let (program, roster) = (self.rules.program(), &self.roster);
        let mut warnings = self.warnings.clone();
        for (_, diagnostic) in round::run_checks(context)? {
            warnings.push(diagnostic);
        }
        if !context.takes_outcomes
            && let Some(warning) = self.ignored_outcomes_warning()
        {
            warnings.push(warning);
        }
        warnings.sort();
        let units = roster.in_file_order(Thing::Unit);
        let bystanders = units.iter().filter(|unit| roster.foes(program, **unit).is_empty());
        Ok(Heading {
            format: FORMAT,
            title: roster.title.clone(),
            rules: self.rules.identity(),
            engagements: self.list_engagements(&units),
            bystanders: bystanders.map(|unit| roster.name(Thing::Unit, *unit).to_owned()).collect(),
            set: Setting::summary(&roster.settings),
            left_out: self.list_left_out(),
            assumed: self.list_assumptions(),
            warnings: warnings.into_result()?,
        })
    }

    fn list_left_out(&self) -> Vec<LeftOut> {
        let roster = &self.roster;
        let entry = |index: usize| {
            let (fighter, unit) = (&roster.fighters[index], &roster.units[roster.fighters[index].unit]);
            (!fighter.left_out.is_empty()).then(|| LeftOut {
                unit: unit.named.name.clone(),
                fighter: (index != unit.fighters.start).then(|| fighter.named.name.clone()),
                rules: fighter.left_out.iter().cloned().collect(),
            })
        };
        roster.in_file_order(Thing::Fighter).into_iter().filter_map(entry).collect()
    }

    fn list_assumptions(&self) -> Vec<Assumption> {
        let entry = |(text, rules): (&String, &IndexSet<String>)| Assumption {
            rules: rules.iter().cloned().collect(),
            text: text.clone(),
        };
        self.roster.assumptions.iter().map(entry).collect()
    }

    /// The warning for a run that rolls its own outcomes, if the file states some.
    fn ignored_outcomes_warning(&self) -> Option<Diagnostic> {
        let program = self.rules.program();
        let given = self.roster.given.iter().map(|(slot, (_, span))| (slot.id(), span));
        let mut outcomes: Vec<_> = given
            .filter(|(id, _)| program.checked[*id].stored.is_some_and(|stored| stored.is_outcome))
            .collect();
        outcomes.sort_by_key(|(_, span)| span.start);
        let (_, first_span) = outcomes.first()?;
        let keys: IndexSet<&str> =
            outcomes.iter().map(|(id, _)| program.rulebook.definitions[*id].name()).collect();
        let message = format!("the dice decide {}, so what the file says is ignored", quoted(keys, "and"));
        let warning = Diagnostic::warning("ignored_outcome", message).at(first_span, "");
        Some(warning.help("`resolve` takes outcomes as what happened"))
    }

    /// Lists each engaged pair of `units` once. The attacker is the earlier of the two, unless the later one
    /// engages it in an arc other than the front.
    fn list_engagements(&self, units: &[usize]) -> Vec<Engagement> {
        let (program, roster) = (self.rules.program(), &self.roster);
        let name = |unit: usize| roster.name(Thing::Unit, unit).to_owned();
        let arc_of = |attacker, defender| roster.arc(program, attacker, defender).map(|(arc, _)| *arc);
        let mut engagements = Vec::new();
        for (index, &first) in units.iter().enumerate() {
            for &second in &units[index + 1..] {
                let second_attacks = arc_of(second, first).is_some_and(|arc| arc != program.core.front);
                let (attacker, defender) = if second_attacks { (second, first) } else { (first, second) };
                if let Some(arc) = arc_of(attacker, defender) {
                    let arc = program.vocabulary.options[arc as usize].clone();
                    engagements.push(Engagement { unit: name(attacker), attacks: name(defender), arc });
                }
            }
        }
        engagements
    }
}
