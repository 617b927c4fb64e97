//! Writes an example's combat and its result as HTML.

use maud::{Markup, html};

use super::markup::plain;
use crate::check::Type;
use crate::combat::FactSlot;
use crate::eval;
use crate::report::{percent, signed};
use crate::results::{Fates, Odds, Resolution, Sheet};
use crate::run::Combat;
use crate::syntax::ast::Thing;
use crate::syntax::{CANNOT, DASH_NUMBER};

/// A row for each unit and listed fighter with the facts that the example gives it, after a row for the combat and
/// each side that has any.
pub fn stated_facts(combat: &Combat) -> Markup {
    let roster = &combat.roster;
    html! {
        @for (thing, index) in [(Thing::Combat, 0), (Thing::Side, 0), (Thing::Side, 1)] {
            @let facts = facts_of(combat, thing, index);
            @if !facts.is_empty() { (row(roster.name(thing, index), None, &facts)) }
        }
        @for unit in roster.in_file_order(Thing::Unit) { (unit_rows(combat, unit)) }
    }
}

/// A unit shares its row with its first fighter, which is its troops.
fn unit_rows(combat: &Combat, index: usize) -> Markup {
    let roster = &combat.roster;
    let unit = &roster.units[index];
    let facts = [facts_of(combat, Thing::Fighter, unit.fighters.start), facts_of(combat, Thing::Unit, index)]
        .concat();
    let in_unit = format!("in {}", unit.named.name);
    html! {
        (row(&unit.named.name, Some(roster.name(Thing::Side, unit.side)), &facts))
        @for fighter in unit.fighters.clone().skip(1) {
            (row(roster.name(Thing::Fighter, fighter), Some(&in_unit), &facts_of(combat, Thing::Fighter, fighter)))
        }
    }
}

/// Describes each key that the example gives to one owner. Engagements are left to the result's heading.
fn facts_of(combat: &Combat, thing: Thing, owner: usize) -> Vec<String> {
    let program = combat.rules.program();
    let is_wanted = |slot: &FactSlot| {
        let stored = program.checked[slot.id()].stored;
        stored.is_some_and(|stored| stored.owner == thing)
            && slot.owner() == owner
            && slot.id() != program.core.engages
    };
    let mut given: Vec<(FactSlot, i64)> = combat
        .roster
        .given
        .iter()
        .filter(|(slot, _)| is_wanted(slot))
        .map(|(slot, (value, _))| (*slot, *value))
        .collect();
    given.sort_unstable();
    given.into_iter().filter_map(|(slot, value)| describe_fact(combat, slot, value)).collect()
}

fn describe_fact(combat: &Combat, slot: FactSlot, value: i64) -> Option<String> {
    let (program, roster) = (combat.rules.program(), &combat.roster);
    let checked = &program.checked[slot.id()];
    let (stored, value_type) = (checked.stored?, checked.signature.result);
    let mut title = program.rulebook.definitions[slot.id()].title();
    if let Some(per) = stored.per {
        title += &format!(" ({})", roster.name(per, slot.other()));
    }
    if let Some(dice) = roster.dice.get(&slot) {
        return Some(format!("{title}\u{a0}{dice}"));
    }
    let show = |value: &i64| eval::format_number(program, roster, *value, value_type.scalar);
    let is_out_of_reach = value == CANNOT || (value == DASH_NUMBER && !stored.is_wide_target());
    Some(match value_type {
        Type::FLAG if value == 0 => format!("{title}: no"),
        Type::FLAG => title,
        Type { list: true, .. } => {
            let items: Vec<String> = roster.lists[value as usize].iter().map(show).collect();
            format!("{title}: {}", items.join(", "))
        }
        _ if stored.is_target && is_out_of_reach => format!("{title}: none"),
        _ if stored.is_target => format!("{title} {value}+"),
        Type::NUMBER => format!("{title}\u{a0}{value}"),
        _ => format!("{title}: {}", show(&value)),
    })
}

/// A name in bold, perhaps a remark on whose it is, and then some items with dots between them.
fn row(name: &str, remark: Option<&str>, items: &[String]) -> Markup {
    html! {
        p.force {
            b { (plain(name)) }
            @if let Some(remark) = remark { " " span.owner { (plain(remark)) } }
            " " (plain(&items.join("\u{a0}· ")))
        }
    }
}

pub fn odds_summary(odds: &Odds) -> Markup {
    html! {
        p { (plain(&odds.heading.situation())) }
        @if odds.scored {
            table.sheet {
                @for (side, chance) in &odds.wins {
                    tr { td { b { (plain(side)) } " win the round" } td.figure { (percent(*chance)) } }
                }
                tr { td { "A draw" } td.figure { (percent(odds.draw)) } }
            }
        } @else {
            p.verdict { (plain(&odds.verdict())) }
        }
        (fate_rows(&odds.fates))
        @if let Some(caveat) = odds.method.caveat() { p.source { (caveat) } }
    }
}

pub fn resolution_summary(resolution: &Resolution) -> Markup {
    html! {
        p { (plain(&resolution.heading.situation())) }
        @if resolution.sheet.scored { (score_sheet(&resolution.sheet)) }
        @if resolution.needs.is_empty() { (fate_rows(&resolution.fates)) }
    }
}

fn score_sheet(sheet: &Sheet) -> Markup {
    html! {
        table.sheet {
            @for side in &sheet.sides {
                tbody {
                    tr.side { th { (plain(&side.name)) } td.figure { (side.score) } }
                    @for line in side.lines.iter().filter(|line| line.is_worth_showing()) {
                        tr {
                            td {
                                (plain(&line.title))
                                @for (remark, _) in line.remarks() { " " small { (plain(&remark)) } }
                                @for change in &line.changed_by {
                                    " " small.caveat {
                                        (signed(change.points_without)) " without “" (plain(&change.title)) "”"
                                    }
                                }
                            }
                            td.figure { (signed(line.points)) }
                        }
                    }
                }
            }
        }
        p.verdict { (plain(&sheet.verdict())) }
    }
}

/// A row for each owner, with the chances of what may become of it.
fn fate_rows(fates: &Fates) -> Markup {
    html! {
        @for chances in fates.chance_rows().chunk_by(|(a, ..), (b, ..)| a == b) {
            @let (owner, ..) = chances[0];
            @let items = Vec::from_iter(chances.iter().map(|(_, title, chance)| format!("{title}\u{a0}{chance}")));
            (row(owner, None, &items))
        }
    }
}
