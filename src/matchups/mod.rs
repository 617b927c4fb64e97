//! `matchups`: the odds of every unit against every other, and who gains when the rules change.
//!
//! `field` lists the units and makes a combat of any two, and `resize` evens their points. Each fight is then one call
//! of [`Combat::odds`](crate::run::Combat::odds). `standings` averages the fights, and `text`, `grid` and `csv` print them.

mod csv;
mod field;
mod grid;
mod resize;
mod result;
mod standings;
mod text;

use indexmap::{IndexMap, IndexSet};

pub use field::Field;
pub use result::Matchups;

use crate::combat::Setting;
use crate::diagnostic::{Diagnostic, Diagnostics};
use crate::parallel::with_progress;
use crate::results::{Assumption, FORMAT, Identity, Odds};
use crate::run::{Options, Rounds, Rules};
use result::{Entrant, Matchup, Outcome};

impl Field {
    /// Fights each pair under each of `columns`, of which there must be at least one. `warnings` are those so far.
    ///
    /// It fails only if no pair can fight under one of them.
    pub fn fight(
        &self,
        columns: &[Rules],
        options: &Options,
        mut warnings: Diagnostics,
    ) -> Result<Matchups, Diagnostics> {
        let identities: Vec<Identity> = columns.iter().map(Rules::identity).collect();
        let labels = labels(&identities);
        let (pairs, each) = (self.pairs(), Options { progress: None, ..options.clone() });
        // One job has both charges, since they need the same army rules.
        let fight_pair = |index: usize| {
            let (rules, (first, second)) = (&columns[index / pairs.len()], pairs[index % pairs.len()]);
            let rules = rules.with_own_cache();
            [(first, second), (second, first)].map(|(charger, target)| {
                let odds =
                    rules.combat(&self.combat(charger, target, &rules)).and_then(|combat| combat.odds(&each));
                (index / pairs.len(), charger, target, odds.map(Summary::new))
            })
        };
        let fights = with_progress(columns.len() * pairs.len(), options.progress.as_deref(), fight_pair);
        let mut fights: Vec<_> = fights.into_iter().flatten().collect();
        fights.sort_by_key(|(column, charger, target, _)| (*column, *charger, *target));
        for (under_one, label) in fights.chunks(2 * pairs.len()).zip(&labels) {
            if let Some(errors) =
                under_one.iter().map(|(.., fight)| fight.as_ref().err()).collect::<Option<Vec<_>>>()
            {
                let error = Diagnostic::error("no_fights", format!("no pair can fight under `{label}`"));
                let mut all = Diagnostics::from(error.help("these are the mistakes in the first pair"));
                all.append(errors[0].clone());
                return Err(all);
            }
        }

        columns.iter().filter_map(field::no_charge_warning).for_each(|warning| warnings.push(warning));
        let (mut matchups, mut left_out) = (Vec::new(), Vec::new());
        let mut assumed: IndexMap<String, IndexSet<String>> = IndexMap::new();
        for (column, charger, target, fight) in fights {
            let outcome = match fight {
                Ok(Summary { outcome, heading }) => {
                    left_out.extend(
                        heading.left_out.into_iter().filter(|it| !left_out.contains(it)).collect::<Vec<_>>(),
                    );
                    for Assumption { rules, text } in heading.assumed {
                        assumed.entry(text).or_default().extend(rules);
                    }
                    warnings.append(heading.warnings);
                    outcome
                }
                Err(errors) => Outcome::Refused { reason: reason(&errors) },
            };
            let (rules, names) =
                (labels[column].clone(), [charger, target].map(|unit| self.name(unit).to_owned()));
            matchups.push(Matchup::new(rules, names, [column, charger, target], outcome));
        }
        let units: Vec<Entrant> = self.entrants(&columns[0]);
        Ok(Matchups {
            format: FORMAT,
            rules: identities,
            rounds: (options.rounds != Rounds::Finish).then(|| options.max_rounds()),
            cost: self.cost,
            set: Setting::summary(&self.file.0.settings),
            standings: standings::standings(&labels, &units, &matchups),
            changes: standings::changes(&labels, &units, &matchups),
            units,
            matchups,
            left_out,
            assumed: assumed
                .into_iter()
                .map(|(text, rules)| Assumption { rules: Vec::from_iter(rules), text })
                .collect(),
            warnings,
            labels,
        })
    }
}

/// The little that is kept of one fight's odds.
struct Summary {
    outcome: Outcome,
    heading: crate::results::Heading,
}

impl Summary {
    fn new(odds: Odds) -> Self {
        Self { outcome: Outcome::from(&odds), heading: odds.heading }
    }
}

/// Names each ruleset. Those that have the same name are told apart by their place.
fn labels(identities: &[Identity]) -> Vec<String> {
    let label = |(index, identity): (usize, &Identity)| {
        let is_shared = identities.iter().filter(|other| other.label() == identity.label()).count() > 1;
        if is_shared { format!("{} ({})", identity.label(), index + 1) } else { identity.label() }
    };
    identities.iter().enumerate().map(label).collect()
}

/// Says in one line why a pair cannot fight.
fn reason(errors: &Diagnostics) -> String {
    let first = errors.iter().find(|diagnostic| diagnostic.is_error());
    let place = first
        .and_then(|error| error.labels().first())
        .map(|(span, _)| format!(" ({})", span.file_and_line()));
    let help = first.and_then(Diagnostic::advice).and_then(|help| help.lines().next());
    let suggestion = help.filter(|help| help.ends_with('?')).map(|help| format!("; {help}"));
    format!("{}{}{}", errors.first_error(), place.unwrap_or_default(), suggestion.unwrap_or_default())
}
