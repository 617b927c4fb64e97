//! The units that take part, and the combat between any two of them.

use super::resize::Measured;
use super::result::Entrant;
use crate::combat::{ArmyDraft, CHARGED, Draft, UnitDraft, unique_name};
use crate::diagnostic::{Diagnostic, Diagnostics, Source};
use crate::limits;
use crate::parallel::in_parallel;
use crate::run::{CombatFile, Rules};
use crate::syntax::ast::{Data, Datum, KeyValue, StringLiteral};

/// The names of the sides in each combat.
pub const SIDES: [&str; 2] = ["Charger", "Target"];

/// The units of one army or two.
pub struct Field {
    /// Every unit, as if in one combat. It names the armies' rules. It takes any settings before [`muster`](Self::muster).
    pub file: CombatFile,
    armies: Vec<ArmyDraft>,
    /// The points to which they have been resized.
    pub(super) cost: Option<u32>,
}

/// Returns some text that no file holds. It is its own source, for a message to point at.
pub(super) fn literal(text: &str) -> StringLiteral {
    StringLiteral { text: text.to_owned(), span: Source::new("matchups", text).span(0..text.len()) }
}

pub(super) fn set_key(keys: &mut indexmap::IndexMap<String, KeyValue>, key: &str, value: impl ToString) {
    let StringLiteral { text, span } = literal(&value.to_string());
    keys.insert(
        key.to_owned(),
        KeyValue { key: literal(key), datum: Datum { value: Data::Text(text), span } },
    );
}

impl Field {
    /// There must be one army or two. With `needs_rules`, they must agree on their rules.
    pub fn new(armies: Vec<ArmyDraft>, needs_rules: bool) -> Result<Self, Diagnostics> {
        let help = "say which to use, with `--rules`";
        let rules = if needs_rules { ArmyDraft::common_rules(armies.iter(), help)? } else { Vec::new() };
        let side = literal("");
        let mut units: Vec<UnitDraft> = armies.iter().flat_map(|army| army.to_units(&side)).collect();
        for index in armies[0].units.len()..units.len() {
            make_name_unique(&mut units, index);
        }
        let draft = Draft { rules, ..Draft::of_units(side.span, units) };
        let field = Self { file: CombatFile(draft), armies, cost: None };
        match 2 * field.pairs().len() {
            0 => {
                let error = Diagnostic::error(
                    "no_units",
                    format!("{} has only one unit", field.armies[0].source.name()),
                );
                Err(error.help("give a second army, for it to fight").into())
            }
            fights if fights > limits::MATCHUPS => {
                Err(Diagnostic::too_many("this", limits::MATCHUPS, "fights")
                    .help("split the units between smaller army files")
                    .into())
            }
            _ => Ok(field),
        }
    }

    /// Finishes applying the settings, and then lets characters join their units.
    pub fn muster(&mut self, rules: &Rules) -> Result<(), Diagnostics> {
        if let Some(draft) = self.file.0.with_unowned_settings(rules.program()) {
            self.file.0 = draft;
        }
        if let Some(entry) = self.units().iter().find_map(|unit| unit.own.keys.get("engages")) {
            let error = Diagnostic::error(
                "bad_setting",
                "every match-up is front to front, so `engages` cannot be set",
            );
            return Err(error
                .at(&entry.key.span, "")
                .help("write that fight as a combat, for `odds`")
                .into());
        }
        let first_count = self.first_count();
        let (first, second) = self.file.0.units.split_at_mut(first_count);
        self.armies.iter().zip([first, second]).try_for_each(|(army, units)| army.join_units(units))
    }

    /// How many of the units are the first army's.
    fn first_count(&self) -> usize {
        self.armies[0].units.len()
    }

    pub(super) fn units(&self) -> &[UnitDraft] {
        &self.file.0.units
    }

    pub(super) fn name(&self, unit: usize) -> &str {
        &self.units()[unit].own.name.text
    }

    /// Each two units that meet, in one order only.
    pub(super) fn pairs(&self) -> Vec<(usize, usize)> {
        let least_foe = if self.armies.len() > 1 { self.first_count() } else { 0 };
        let foes = |unit: usize| (least_foe.max(unit + 1)..self.units().len()).map(move |foe| (unit, foe));
        (0..self.first_count()).flat_map(foes).collect()
    }

    /// Returns the combat in which one unit charges another's front. If they are the same, it fights a copy of itself.
    pub(super) fn combat(&self, charger: usize, target: usize, rules: &Rules) -> CombatFile {
        let all = &self.file.0;
        let mut units = vec![all.units[charger].clone(), all.units[target].clone()];
        make_name_unique(&mut units, 1);
        for (unit, side) in units.iter_mut().zip(SIDES) {
            unit.side = literal(side);
            if rules.program().can_charge()
                && !unit.own.keys.get(CHARGED).is_some_and(|entry| all.is_set(entry))
            {
                unit.own.keys.shift_remove(CHARGED);
                if side == SIDES[0] {
                    set_key(&mut unit.own.keys, CHARGED, true);
                }
            }
        }
        CombatFile(Draft {
            keys: all.keys.clone(),
            settings: all.settings.clone(),
            ..Draft::of_units(all.span.clone(), units)
        })
    }

    /// Finds what some rules make of each unit. It is `None` for one that they refuse.
    pub(super) fn measure(&self, rules: &Rules) -> Vec<Option<Measured>> {
        let measure = |unit: usize| {
            Measured::new(&rules.with_own_cache().combat(&self.combat(unit, unit, rules)).ok()?)
        };
        in_parallel(self.units().len(), measure)
    }

    pub(super) fn entrants(&self, rules: &Rules) -> Vec<Entrant> {
        let entrant = |(unit, measured): (usize, Option<Measured>)| {
            let army_index = usize::from(unit >= self.first_count());
            let army = &self.armies[army_index];
            Entrant {
                name: self.name(unit).to_owned(),
                army: army.title.clone().unwrap_or_else(|| army.source.name().to_owned()),
                army_index,
                size: measured.as_ref().map(|measured| measured.size),
                cost: measured.and_then(|measured| measured.total_cost()),
            }
        };
        self.measure(rules).into_iter().enumerate().map(entrant).collect()
    }
}

/// Puts a number after a unit's name, if another has it.
fn make_name_unique(units: &mut [UnitDraft], index: usize) {
    let others = units.iter().enumerate().filter(|(other, _)| *other != index);
    let name = unique_name(&units[index].own.name.text, others.map(|(_, unit)| unit.own.name.text.as_str()));
    units[index].own.name.text = name;
}

pub(super) fn no_charge_warning(rules: &Rules) -> Option<Diagnostic> {
    let message =
        format!("`{}` has no flag `{CHARGED}`, so it makes no difference who charges", rules.identity().name);
    (!rules.program().can_charge()).then(|| Diagnostic::warning("no_charge", message))
}
