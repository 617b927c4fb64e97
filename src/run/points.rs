//! The points that each side can expect to lose, from the units' `cost` and from what the rules say is left of them.

use indexmap::IndexMap;

use super::Combat;
use crate::eval::Evaluator;
use crate::layer::DefId;
use crate::round::RunContext;
use crate::syntax::ast::Thing;

/// Returns a value as the combat begins. One that reads the score cannot be evaluated then.
pub(crate) fn at_start(evaluator: &mut Evaluator<'_>, id: DefId, owner: usize) -> Option<i64> {
    let effects = &evaluator.program.checked[id].signature.effects;
    (effects.score.is_none() && effects.points.is_none()).then(|| evaluator.get(id, owner).number()).flatten()
}

/// A side's points.
#[derive(Clone, Copy, Default)]
pub(super) struct Points {
    pub cost: f64,
    pub lost: f64,
}

impl Combat {
    /// The units of a side that fight as the combat begins, if each has a cost.
    fn costed_units(&self, side: usize) -> Option<Vec<usize>> {
        let roster = &self.roster;
        let fights = |unit: &usize| {
            roster.units[*unit].side == side && !roster.foes(self.rules.program(), *unit).is_empty()
        };
        let units: Vec<usize> = (0..roster.units.len()).filter(fights).collect();
        units
            .iter()
            .all(|unit| roster.fighters[roster.units[*unit].fighters.start].cost.is_some())
            .then_some(units)
    }

    /// Returns the listed fighters who have costs of their own, or `None` if neither side's points can be counted.
    pub(super) fn costed_fighters(&self) -> Option<Vec<usize>> {
        let units: Vec<Vec<usize>> = (0..2).filter_map(|side| self.costed_units(side)).collect();
        let listed =
            units.iter().flatten().flat_map(|unit| self.roster.units[*unit].fighters.clone().skip(1));
        (!units.is_empty())
            .then(|| listed.filter(|fighter| self.roster.fighters[*fighter].cost.is_some()).collect())
    }

    /// Returns the points of each side whose units all have a cost. `left` has the average of what is left of each
    /// unit, and then of each of `fighters`.
    pub(super) fn points(
        &self,
        context: RunContext<'_>,
        fighters: &[usize],
        left: &[f64],
    ) -> IndexMap<String, Points> {
        let (roster, core, mut evaluator) = (&self.roster, context.program.core, context.first_round());
        let share_lost = |start: f64, left: f64| (start > 0.0).then(|| (1.0 - left / start).clamp(0.0, 1.0));
        let mut add_unit = |mut points: Points, unit: usize| {
            let mut add = |fighter: usize, share: f64| {
                let cost = roster.fighters[fighter].cost.unwrap_or(0.0);
                points = Points { cost: points.cost + cost, lost: points.lost + cost * share };
            };
            let (mut start, mut end) = (at_start(&mut evaluator, core.left, unit)? as f64, left[unit]);
            // This stands in for any part of the unit that the rules do not count apart.
            let of_whole = share_lost(start, end)?;
            let own_fighters = fighters.iter().zip(&left[roster.units.len()..]);
            for (&fighter, &own_end) in own_fighters.filter(|(it, _)| roster.fighters[**it].unit == unit) {
                let own_start = at_start(&mut evaluator, core.fighter_left, fighter)? as f64;
                add(fighter, share_lost(own_start, own_end).unwrap_or(of_whole));
                (start, end) = (start - own_start, end - own_end);
            }
            add(roster.units[unit].fighters.start, share_lost(start, end).unwrap_or(of_whole));
            Some(points)
        };
        let of_side = |side: usize| {
            let points = self.costed_units(side)?.into_iter().try_fold(Points::default(), &mut add_unit)?;
            Some((roster.name(Thing::Side, side).to_owned(), points))
        };
        roster.in_file_order(Thing::Side).into_iter().filter_map(of_side).collect()
    }
}
