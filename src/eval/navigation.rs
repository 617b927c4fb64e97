//! The built-in members that lead from one thing to others, such as `unit.side` and `side.units`.

use super::{Evaluator, ListItem, Value};
use crate::check::Navigation;
use crate::syntax::ast::Thing;
use crate::tape::{Term, YES};

/// Returns the kind of thing that a navigation starts from.
pub(super) fn source_of(navigation: Navigation) -> Thing {
    match navigation {
        Navigation::Sides
        | Navigation::Units
        | Navigation::Fighters
        | Navigation::ListedUnits
        | Navigation::ListedFighters => Thing::Combat,
        Navigation::Enemy | Navigation::SideUnits | Navigation::Bystanders => Thing::Side,
        Navigation::Side | Navigation::UnitFighters | Navigation::Troops => Thing::Unit,
        Navigation::Unit => Thing::Fighter,
    }
}

impl Evaluator<'_> {
    /// Navigates from the thing whose index is `from`. Lists of units omit those that have left the combat.
    pub(super) fn navigate(&mut self, navigation: Navigation, from: usize) -> Value {
        let (roster, lineup) = (self.roster, &self.lineup);
        let units = |keep: &dyn Fn(usize) -> bool| -> Vec<usize> {
            (0..roster.units.len()).filter(|&unit| lineup.present[unit] && keep(unit)).collect()
        };
        let fighters = |units: Vec<usize>| {
            units.into_iter().flat_map(|unit| roster.units[unit].fighters.clone()).collect()
        };
        let indices: Vec<usize> = match navigation {
            Navigation::Enemy => return Value::from_index(1 - from),
            Navigation::Side => return Value::from_index(roster.units[from].side),
            Navigation::Troops => return Value::from_index(roster.units[from].fighters.start),
            Navigation::Unit => return Value::from_index(roster.fighters[from].unit),
            Navigation::Sides => vec![0, 1],
            Navigation::Units => units(&|unit| lineup.engaged[unit]),
            Navigation::ListedUnits => units(&|_| true),
            Navigation::Fighters => fighters(units(&|unit| lineup.engaged[unit])),
            Navigation::ListedFighters => fighters(units(&|_| true)),
            Navigation::SideUnits => units(&|unit| lineup.engaged[unit] && roster.units[unit].side == from),
            Navigation::Bystanders => units(&|unit| !lineup.engaged[unit] && roster.units[unit].side == from),
            Navigation::UnitFighters => fighters(vec![from]),
        };
        self.steps += indices.len() as u64;
        Value::Many(indices.into_iter().map(|index| ListItem::new(YES, Term::Known(index as i64))).collect())
    }
}
