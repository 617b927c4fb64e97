//! Brings each unit to about the same number of points, by changing its `models`.

use indexmap::IndexMap;

use super::field::{Field, set_key};
use crate::combat::{COST, MODELS, PartyDraft, UnitDraft, fold_name};
use crate::diagnostic::words::joined;
use crate::diagnostic::{Diagnostic, Diagnostics};
use crate::run::points::at_start;
use crate::run::{Combat, Options, OutcomeSource, Rules};
use crate::syntax::ast::Thing;

/// What the rules make of a unit as a combat begins.
pub struct Measured {
    /// Its `unit.left_at_end`.
    pub size: i64,
    is_resizable: bool,
    /// The most `models` that the rules allow.
    most_models: i64,
    /// Its troops come first.
    fighters: Vec<MeasuredFighter>,
}

struct MeasuredFighter {
    folded_name: String,
    /// Its part of the unit's size. A mount has none.
    size: i64,
    models: Option<i64>,
    cost: Option<f64>,
}

impl Measured {
    /// Measures the first unit in a combat's file.
    pub fn new(combat: &Combat) -> Option<Self> {
        let context = combat.run_context(OutcomeSource::Dice, &Options::default());
        let (program, roster, mut evaluator) = (context.program, context.roster, context.first_round());
        let unit = roster.in_file_order(Thing::Unit)[0];
        let models = program.find_stored(MODELS, &[Thing::Fighter, Thing::Unit]);
        let stored = models.and_then(|id| program.checked[id].stored).filter(|stored| stored.per.is_none());
        let fighter = |index: usize| {
            let owner = |owner: Thing| if owner == Thing::Unit { unit } else { index };
            MeasuredFighter {
                folded_name: roster.fighters[index].named.folded.clone(),
                size: at_start(&mut evaluator, program.core.fighter_left, index).unwrap_or(0),
                models: models.zip(stored).and_then(|(id, it)| at_start(&mut evaluator, id, owner(it.owner))),
                cost: roster.fighters[index].cost,
            }
        };
        Some(Self {
            fighters: roster.units[unit].fighters.clone().map(fighter).collect(),
            size: at_start(&mut evaluator, program.core.left, unit)?,
            is_resizable: at_start(&mut evaluator, program.core.resizable, unit) == Some(1),
            most_models: stored.map_or(0, |stored| *stored.range().end()),
        })
    }

    /// Its points, with those of the characters who have joined it.
    pub fn total_cost(&self) -> Option<f64> {
        self.fighters[0].cost.map(|_| self.fighters.iter().filter_map(|fighter| fighter.cost).sum())
    }

    /// Adds or removes troops at the unit's average price, and with each whatever comes one or more to a model.
    /// Returns `None`, and changes nothing, if the unit has no price or cannot be resized.
    fn resize(&self, unit: &mut UnitDraft, points: f64) -> Option<()> {
        let (troops, listed) = self.fighters.split_first()?;
        let (cost, models) =
            (troops.cost.filter(|cost| *cost > 0.0)?, troops.models.filter(|models| *models > 0)?);
        let paid_apart = listed.iter().filter(|fighter| fighter.cost.is_some());
        let size = self.size - paid_apart.map(|fighter| fighter.size).sum::<i64>();
        if !self.is_resizable || size <= 0 {
            return None;
        }
        // A follower has a model for each of the troops, at least, and is no part of the unit's size.
        let follower = |party: &PartyDraft| {
            let fighter =
                listed.iter().find(|it| it.folded_name == fold_name(&party.name.text) && it.size == 0)?;
            let own = fighter.models.filter(|own| *own >= models && !party.is_guest)?;
            Some(Follower {
                models: own,
                each: (own / size).max(1),
                price: fighter.cost.map(|cost| cost / own as f64),
            })
        };
        let price = cost / size as f64;
        let extras: f64 =
            unit.fighters.iter().filter_map(follower).filter_map(|it| Some(it.price? * it.each as f64)).sum();
        let affordable = ((points - self.total_cost()?) / (price + extras)).round() as i64;
        let added = affordable.max(1 - models).min(self.most_models - models);
        set_size(&mut unit.own, models + added, Some(price * (size + added) as f64));
        for party in &mut unit.fighters {
            if let Some(Follower { models, each, price }) = follower(party) {
                let models = (models + each * added).max(1).min(self.most_models);
                set_size(party, models, price.map(|price| price * models as f64));
            }
        }
        Some(())
    }
}

/// A listed fighter, such as the mounts, that grows and shrinks with the troops.
struct Follower {
    models: i64,
    /// How many of its models go with each of theirs.
    each: i64,
    /// The points for one of its models, if it has a cost of its own.
    price: Option<f64>,
}

fn set_size(party: &mut PartyDraft, models: i64, cost: Option<f64>) {
    set_key(&mut party.keys, MODELS, models);
    if let Some(cost) = cost {
        set_key(&mut party.keys, COST, format!("{cost:.2}"));
    }
}

impl Field {
    /// Resizes every unit that can be, and warns of the rest.
    pub fn resize(&mut self, points: u32, rules: &Rules, warnings: &mut Diagnostics) {
        self.cost = Some(points);
        let measured = self.measure(rules);
        let mut left_alone: IndexMap<&str, Vec<String>> = IndexMap::new();
        for (unit, measured) in self.file.0.units.iter_mut().zip(measured) {
            let why = match measured {
                Some(measured) if measured.resize(unit, points.into()).is_some() => continue,
                Some(measured) if measured.fighters[0].cost.is_some_and(|cost| cost > 0.0) => {
                    "cannot be bought larger or smaller"
                }
                Some(_) => "have no `cost`",
                None => "have no size that the rules can work out",
            };
            left_alone.entry(why).or_default().push(unit.own.name.text.clone());
        }
        for (why, names) in left_alone {
            let message = format!("these {why}, so they are not resized: {}", joined(names, "and"));
            warnings.push(Diagnostic::warning("not_resized", message));
        }
    }
}
