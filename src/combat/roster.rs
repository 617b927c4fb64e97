//! Numbers the sides, units and fighters of a draft.

use super::draft::Draft;
use super::{Fighter, Named, Roster, Unit, fold_name};
use crate::diagnostic::words::{joined, suggestion};
use crate::diagnostic::{Diagnostic, Diagnostics, Span};
use crate::limits;
use crate::syntax::ast::StringLiteral;

pub fn too_large(span: &Span) -> Diagnostic {
    let fighters = format!("units or {} fighters, each unit's troops among them", limits::FIGHTERS);
    Diagnostic::too_many("this combat", limits::UNITS, &fighters).at(span, "")
}

/// Fails if names are shared. Also gives the mistakes that need not stop the keys from being read.
pub fn roster(draft: &Draft) -> Result<(Roster, Diagnostics), Diagnostics> {
    let fighters: usize = draft.units.iter().map(|unit| 1 + unit.fighters.len()).sum();
    if draft.units.len() > limits::UNITS || fighters > limits::FIGHTERS {
        return Err(too_large(&draft.span).into());
    }
    let mut order = 0;
    let mut named = |name: &StringLiteral| {
        order += 1;
        Named { name: name.text.clone(), folded: fold_name(&name.text), span: name.span.clone(), order }
    };
    let mut sides: Vec<Named> = Vec::new();
    let mut units = Vec::new();
    for unit in &draft.units {
        let side = named(&unit.side);
        let fighters: Vec<Named> =
            std::iter::once(&unit.own).chain(&unit.fighters).map(|member| named(&member.name)).collect();
        units.push((side.folded.clone(), fighters));
        if !sides.iter().any(|known| known.folded == side.folded) {
            sides.push(side);
        }
    }
    let mut diagnostics = Diagnostics::default();
    if sides.len() != 2 {
        diagnostics.push(not_two_sides(draft, &sides));
    }
    sides.sort_by(|a, b| a.folded.cmp(&b.folded));
    units.sort_by(|a, b| a.1[0].folded.cmp(&b.1[0].folded));
    check_distinct(units.iter().map(|(_, fighters)| &fighters[0]), "units", &mut diagnostics);
    let (given, lists) = Default::default();
    let mut combat =
        Roster { title: draft.title.clone(), sides, units: Vec::new(), fighters: Vec::new(), given, lists };
    for (unit, (side, mut fighters)) in units.into_iter().enumerate() {
        fighters[1..].sort_by(|a, b| a.folded.cmp(&b.folded));
        check_distinct(&fighters[1..], "fighters of one unit", &mut diagnostics);
        let side = combat.sides.iter().position(|known| known.folded == side).unwrap_or_default();
        let first = combat.fighters.len();
        combat.units.push(Unit { named: fighters[0].clone(), side, fighters: first..first + fighters.len() });
        combat.fighters.extend(fighters.into_iter().map(|named| Fighter { named, unit }));
    }
    let is_shared = diagnostics.iter().any(|error| error.code() == "duplicate");
    if is_shared { Err(diagnostics) } else { Ok((combat, diagnostics)) }
}

fn check_distinct<'a>(
    sorted: impl IntoIterator<Item = &'a Named>,
    what: &str,
    diagnostics: &mut Diagnostics,
) {
    let sorted: Vec<&Named> = sorted.into_iter().collect();
    for pair in sorted.windows(2).filter(|pair| pair[0].folded == pair[1].folded) {
        let error = Diagnostic::error("duplicate", format!("two {what} are called `{}`", pair[0].name));
        let error = error.at(&pair[1].span, "the second").at(&pair[0].span, "the first");
        diagnostics.push(error.help(format!("tell them apart, as in \"{} 2\"", pair[0].name)));
    }
}

fn not_two_sides(draft: &Draft, sides: &[Named]) -> Diagnostic {
    let mut error =
        Diagnostic::error("not_two_sides", format!("a combat has two sides, but this has {}", sides.len()));
    let mut help = Vec::new();
    for side in sides {
        let units = draft.units.iter().filter(|unit| fold_name(&unit.side.text) == side.folded);
        help.push(format!("{}: {}", side.name, joined(units.map(|unit| &unit.own.name.text), "and")));
        let earlier = sides.iter().filter(|other| other.order < side.order).map(|other| &other.name);
        error = error.at(&side.span, suggestion(&side.name, earlier).unwrap_or_default());
    }
    help.push("allies share one side name, and their enemies share another".to_owned());
    error.maybe_at(sides.is_empty().then_some(&draft.span), "").help(help.join("\n"))
}
