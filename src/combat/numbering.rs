//! Sorts the sides, units and fighters of a draft by name, which gives each its index.

use rustc_hash::FxHashMap;

use super::draft::{Draft, too_large_error};
use super::fold_name;
use super::roster::{Fighter, Named, Roster, Unit};
use crate::diagnostic::words::{joined, suggestion};
use crate::diagnostic::{Diagnostic, Diagnostics};
use crate::limits;
use crate::syntax::ast::StringLiteral;

/// The names that belong to one unit.
struct UnitNames {
    folded_side: String,
    unit: Named,
    /// Those that the file lists, which leaves out the troops.
    fighters: Vec<Named>,
}

/// Returns a roster that has no facts yet.
///
/// Fails if the combat is too large or a name is used twice. The wrong number of sides does not stop the keys from
/// being checked, so that error is returned with the roster.
pub fn number_participants(draft: &Draft) -> Result<(Roster, Diagnostics), Diagnostics> {
    let fighter_count: usize = draft.units.iter().map(|unit| 1 + unit.fighters.len()).sum();
    if draft.units.len() > limits::UNITS || fighter_count > limits::FIGHTERS {
        return Err(too_large_error(&draft.span).into());
    }
    let (mut sides, mut units) = collect_names(draft);
    let mut diagnostics = Diagnostics::default();
    if sides.len() != 2 {
        diagnostics.push(not_two_sides_error(draft, &sides));
    }
    sides.sort_by(|a, b| a.folded.cmp(&b.folded));
    units.sort_by(|a, b| a.unit.folded.cmp(&b.unit.folded));
    check_distinct(units.iter().map(|names| &names.unit), "units", &mut diagnostics);
    let mut roster = Roster {
        dice: Default::default(),
        title: draft.title.clone(),
        sides,
        units: Vec::new(),
        fighters: Vec::new(),
        given: FxHashMap::default(),
        lists: Vec::new(),
        named: Default::default(),
        flagged: Default::default(),
        listed: Vec::new(),
        round: 1,
        assumptions: Default::default(),
        settings: draft.settings.clone(),
    };
    for mut names in units {
        names.fighters.sort_by(|a, b| a.folded.cmp(&b.folded));
        check_distinct(&names.fighters, "fighters of one unit", &mut diagnostics);
        add_unit(&mut roster, names);
    }
    let has_duplicates = diagnostics.iter().any(|error| error.code() == "duplicate");
    if has_duplicates { Err(diagnostics) } else { Ok((roster, diagnostics)) }
}

/// Returns the distinct sides and the units, in the order of the file.
fn collect_names(draft: &Draft) -> (Vec<Named>, Vec<UnitNames>) {
    let mut order = 0;
    let mut next_named = |name: &StringLiteral| {
        order += 1;
        Named { name: name.text.clone(), folded: fold_name(&name.text), span: name.span.clone(), order }
    };
    let mut sides: Vec<Named> = Vec::new();
    let mut units = Vec::new();
    for unit in &draft.units {
        let side = next_named(&unit.side);
        units.push(UnitNames {
            folded_side: side.folded.clone(),
            unit: next_named(&unit.own.name),
            fighters: unit.fighters.iter().map(|fighter| next_named(&fighter.name)).collect(),
        });
        if !sides.iter().any(|known| known.folded == side.folded) {
            sides.push(side);
        }
    }
    (sides, units)
}

fn add_unit(roster: &mut Roster, names: UnitNames) {
    let unit = roster.units.len();
    let side = roster.sides.iter().position(|side| side.folded == names.folded_side).unwrap_or_default();
    let troops = roster.fighters.len();
    let fighter = |named, copies_from| Fighter {
        named,
        unit,
        copies_from,
        left_out: Default::default(),
        cost: None,
        is_guest: false,
    };
    roster.fighters.push(fighter(names.unit.clone(), None));
    roster.fighters.extend(names.fighters.into_iter().map(|named| fighter(named, Some(troops))));
    roster.units.push(Unit { named: names.unit, side, fighters: troops..roster.fighters.len() });
}

fn check_distinct<'a>(
    sorted: impl IntoIterator<Item = &'a Named>,
    plural: &str,
    diagnostics: &mut Diagnostics,
) {
    let sorted: Vec<&Named> = sorted.into_iter().collect();
    for pair in sorted.windows(2) {
        let (first, second) = (pair[0], pair[1]);
        if first.folded == second.folded {
            let error = Diagnostic::error("duplicate", format!("two {plural} are called `{}`", first.name))
                .at(&second.span, "the second")
                .at(&first.span, "the first")
                .help(format!("tell them apart, as in \"{} 2\"", first.name));
            diagnostics.push(error);
        }
    }
}

/// Lists each side's units, and points out a side whose name looks like a typo for an earlier one.
fn not_two_sides_error(draft: &Draft, sides: &[Named]) -> Diagnostic {
    let mut error =
        Diagnostic::error("not_two_sides", format!("a combat has two sides, but this has {}", sides.len()));
    let mut help = Vec::new();
    for side in sides {
        let units = draft.units.iter().filter(|unit| fold_name(&unit.side.text) == side.folded);
        help.push(format!("{}: {}", side.name, joined(units.map(|unit| &unit.own.name.text), "and")));
        let earlier = sides.iter().filter(|other| other.order < side.order).map(|other| &other.name);
        error = error.at(&side.span, suggestion(&side.name, earlier).unwrap_or_default());
    }
    if sides.is_empty() {
        error = error.at(&draft.span, "");
    }
    help.push("allies share one side name, and their enemies share another".to_owned());
    error.help(help.join("\n"))
}
