//! Brings each unit to about the same number of points, by changing its `models`.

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
        let (cost, models) = (troops.cost.filter(|cost| *cost > 0.0)?, troops.models?);
        let paid_apart = || listed.iter().filter(|fighter| fighter.cost.is_some());
        let size = self.size - paid_apart().map(|fighter| fighter.size).sum::<i64>();
        if !self.is_resizable || size <= 0 {
            return None;
        }
        let price = cost / size as f64;
        let affordable = (points - paid_apart().filter_map(|fighter| fighter.cost).sum::<f64>()) / price;
        let added =
            (affordable.round() as i64).saturating_sub(size).max(1 - models).min(self.most_models - models);
        set_key(&mut unit.own.keys, MODELS, models + added);
        set_key(&mut unit.own.keys, COST, format!("{:.2}", price * (size + added) as f64));
        for party in unit.fighters.iter_mut().filter(|party| !party.is_guest) {
            if let Some(own) = self.models_that_follow(party).filter(|own| *own >= size) {
                set_key(&mut party.keys, MODELS, (own + own / size * added).min(self.most_models));
            }
        }
        Some(())
    }

    /// Returns the `models` of a listed fighter that is no part of the unit's size.
    fn models_that_follow(&self, party: &PartyDraft) -> Option<i64> {
        let name = fold_name(&party.name.text);
        self.fighters[1..].iter().find(|fighter| fighter.folded_name == name && fighter.size == 0)?.models
    }
}

impl Field {
    /// Resizes every unit that can be, and warns of the rest.
    pub fn resize(&mut self, points: u32, rules: &Rules, warnings: &mut Diagnostics) {
        self.cost = Some(points);
        let measured = self.measure(rules);
        let (mut unpriced, mut fixed) = (Vec::new(), Vec::new());
        for (unit, measured) in self.file.0.units.iter_mut().zip(measured) {
            // A unit that the rules refuse is reported with its fights.
            if let Some(measured) = measured.filter(|measured| measured.resize(unit, points.into()).is_none())
            {
                let has_price = measured.fighters[0].cost.is_some_and(|cost| cost > 0.0);
                if has_price { &mut fixed } else { &mut unpriced }.push(unit.own.name.text.clone());
            }
        }
        for (names, why) in [(unpriced, "have no `cost`"), (fixed, "cannot be bought larger or smaller")] {
            if !names.is_empty() {
                let message = format!("these {why}, so they are not resized: {}", joined(names, "and"));
                warnings.push(Diagnostic::warning("not_resized", message));
            }
        }
    }
}
