//! Writes an example's combat and its result.

use super::document::{Node, Span, Table};
use crate::check::Type;
use crate::combat::FactSlot;
use crate::eval;
use crate::report::{percent, signed};
use crate::results::{Fates, Odds, Resolution, Sheet};
use crate::run::Combat;
use crate::syntax::ast::{ExprKind, Thing};
use crate::syntax::{CANNOT, DASH_NUMBER};

/// A row for each unit and listed fighter with the facts that the example gives it, after a row for the combat and
/// each side that has any.
pub fn stated_facts(combat: &Combat) -> Vec<Node> {
    let roster = &combat.roster;
    let mut rows = Vec::new();
    for (thing, index) in [(Thing::Combat, 0), (Thing::Side, 0), (Thing::Side, 1)] {
        let facts = facts_of(combat, thing, index);
        rows.extend((!facts.is_empty()).then(|| row(roster.name(thing, index), None, &facts)));
    }
    for index in roster.in_file_order(Thing::Unit) {
        // A unit shares its row with its first fighter, which is its troops.
        let unit = &roster.units[index];
        let facts =
            [facts_of(combat, Thing::Fighter, unit.fighters.start), facts_of(combat, Thing::Unit, index)];
        rows.push(row(&unit.named.name, Some(roster.name(Thing::Side, unit.side)), &facts.concat()));
        let in_unit = format!("in {}", unit.named.name);
        for fighter in unit.fighters.clone().skip(1) {
            let facts = facts_of(combat, Thing::Fighter, fighter);
            rows.push(row(roster.name(Thing::Fighter, fighter), Some(&in_unit), &facts));
        }
    }
    rows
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
    let is_no_by_default = program.rulebook.definitions[slot.id()].clauses.iter().all(|history| {
        matches!(&history.versions[..], [only] if only.clause.amount.as_ref().is_some_and(|it| matches!(it.kind, ExprKind::Flag(false))))
    });
    Some(match value_type {
        Type::FLAG if value == 0 && is_no_by_default => return None,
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
fn row(name: &str, remark: Option<&str>, items: &[String]) -> Node {
    let remark = remark.map(|remark| Span::Aside(format!("({remark})")));
    let items = Span::plain(items.join("\u{a0}· "));
    Node::paragraph("force", [Span::Lead(name.to_owned())].into_iter().chain(remark).chain([items]))
}

/// A table of two columns: some things, and a figure for each.
fn figures(headings: [String; 2], rows: impl Iterator<Item = (Vec<Span>, String)>) -> Node {
    let rows = rows.map(|(what, figure)| vec![what, vec![Span::Plain(figure)]]).collect();
    Node::Table(Table { class: "score", caption: None, headings: headings.into(), rows })
}

fn verdict(text: String) -> Node {
    Node::paragraph("words", [Span::Lead(text)])
}

pub fn odds_summary(odds: &Odds) -> Vec<Node> {
    let mut nodes = vec![Node::paragraph("force", [Span::plain(odds.heading.situation())])];
    nodes.push(if odds.scored {
        let wins = odds.wins.iter().map(|(side, chance)| (format!("{side} win the round"), *chance));
        let rows = wins.chain([("A draw".to_owned(), odds.draw)]);
        let headings = ["Result", "Chance"].map(str::to_owned);
        figures(headings, rows.map(|(result, chance)| (vec![Span::Plain(result)], percent(chance))))
    } else {
        verdict(odds.verdict())
    });
    nodes.extend(fate_rows(&odds.fates));
    nodes.extend(odds.method.caveat().map(|caveat| Node::paragraph("see", [Span::plain(caveat)])));
    nodes
}

pub fn resolution_summary(resolution: &Resolution) -> Vec<Node> {
    let mut nodes = vec![Node::paragraph("force", [Span::plain(resolution.heading.situation())])];
    if resolution.sheet.scored {
        nodes.extend(score_sheet(&resolution.sheet));
    }
    if resolution.needs.is_empty() {
        nodes.extend(fate_rows(&resolution.fates));
    }
    nodes
}

fn score_sheet(sheet: &Sheet) -> Vec<Node> {
    let mut nodes = Vec::new();
    for side in &sheet.sides {
        let rows = side.lines.iter().filter(|line| line.is_worth_showing()).map(|line| {
            let remarks = line.remarks().into_iter().map(|(remark, _)| remark);
            let changes = line.changed_by.iter().filter(|change| !change.added);
            let changes = changes.map(|it| format!("{} without “{}”", signed(it.points_without), it.title));
            let asides: Vec<String> = remarks.chain(changes).collect();
            let aside = (!asides.is_empty()).then(|| Span::Aside(format!("({})", asides.join("; "))));
            ([Span::plain(&line.title)].into_iter().chain(aside).collect(), signed(line.points))
        });
        nodes.push(figures([side.name.clone(), side.score.to_string()], rows));
    }
    nodes.push(verdict(sheet.verdict()));
    nodes
}

/// A row for each owner, with the chances of what may become of it.
fn fate_rows(fates: &Fates) -> Vec<Node> {
    let chances = fates.chance_rows();
    let by_owner = chances.chunk_by(|(a, ..), (b, ..)| a == b);
    by_owner
        .map(|chances| {
            let items = chances.iter().map(|(_, title, chance)| format!("{title}\u{a0}{chance}"));
            row(chances[0].0, None, &items.collect::<Vec<_>>())
        })
        .collect()
}
