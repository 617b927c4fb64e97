//! Worked examples: each combat, its score sheet under these rules, and what it shows.

use std::sync::atomic::{AtomicUsize, Ordering};

use maud::{Markup, html};

use super::BookWriter;
use super::markup::plain;
use crate::check::Type;
use crate::combat::FactSlot;
use crate::diagnostic::{Diagnostic, Diagnostics};
use crate::english::English;
use crate::eval;
use crate::example::expectation::judge;
use crate::example::{Variants, check_budget};
use crate::layer::Origin;
use crate::parallel::in_parallel;
use crate::report::{percent, signed};
use crate::results::{Fates, Sheet};
use crate::run::{Combat, Options};
use crate::syntax::ast::{Annotation, Claim, Example, Thing};
use crate::syntax::{CANNOT, DASH_NUMBER};

pub struct Worked {
    pub number: usize,
    pub group: Option<usize>,
    card: Markup,
}

impl BookWriter<'_> {
    /// An example that fails is left out, so that the book never says what is not so.
    pub fn work_examples(&self, variants: &mut Variants, options: &Options) -> (Vec<Worked>, Diagnostics) {
        let (rulebook, effort) = (self.rulebook, variants.effort);
        let is_shown = |(origin, example): &&(Origin, std::sync::Arc<Example>)| {
            self.is_featured(origin.layer)
                && origin
                    .group
                    .is_none_or(|group| rulebook.groups[group].on || rulebook.groups[group].syntax.optional)
                && !example.expectations.iter().any(|it| matches!(it.claim, Claim::Raises(..)))
        };
        let cases: Vec<_> = rulebook
            .examples
            .iter()
            .filter(is_shown)
            .map(|(origin, it)| (*origin, it, variants.combat(*origin, it)))
            .collect();
        let (quiet, done) = (Options { progress: None, ..options.clone() }, AtomicUsize::new(0));
        let cards = in_parallel(cases.len(), |index| {
            let (origin, example, combat) = &cases[index];
            let combat = combat.as_ref().ok().filter(|combat| {
                check_budget(&combat.budget, effort).is_ok() && judge(combat, example, &quiet).is_ok()
            });
            let card = combat.map(|combat| self.card(*origin, example, combat, &quiet));
            let done = done.fetch_add(1, Ordering::Relaxed) + 1;
            options.progress.iter().for_each(|progress| progress(done as f64 / cases.len() as f64));
            card
        });
        let (mut worked, mut warnings) = (Vec::new(), Diagnostics::default());
        for ((origin, example, _), card) in cases.iter().zip(cards) {
            match card {
                Some(card) => worked.push(Worked { number: worked.len() + 1, group: origin.group, card }),
                // A pack may well change how an example of its base comes out.
                None if !rulebook.stack.roots.contains(&origin.layer) => {}
                None => warnings.push(
                    Diagnostic::warning(
                        "failed_example",
                        "this example fails, so it is left out of the book",
                    )
                    .at(&example.title.span, "")
                    .help("`rankfile test` says why"),
                ),
            }
        }
        (worked, warnings)
    }

    pub fn examples(&self, examples: &[Worked]) -> Markup {
        html! { @if !examples.is_empty() {
            p.intro { "Every figure here is worked out from the rules in this book." }
            div.cards {
                @for example in examples {
                    article.card id={ "example-" (example.number) } { (example.card) }
                }
            }
        } }
    }

    fn card(&self, origin: Origin, example: &Example, combat: &Combat, options: &Options) -> Markup {
        let english = English::new(combat.rules.program());
        let claims: Vec<_> =
            example.expectations.iter().filter_map(|it| english.claim(&combat.roster, &it.claim)).collect();
        let result = match example.odds {
            true => combat.odds(options).map(|odds| html! {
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
                (fates(&odds.fates))
                @if let Some(caveat) = odds.method.caveat() { p.source { (caveat) } }
            }),
            false => combat.resolve(options).map(|result| html! {
                p { (plain(&result.heading.situation())) }
                @if result.sheet.scored { (sheet(&result.sheet)) }
                @if result.needs.is_empty() { (fates(&result.fates)) }
            }),
        };
        html! {
            h3 { (plain(&example.title.text)) }
            @if let Some(group) = origin.group { p.see {
                @if self.rulebook.groups[group].on { "Illustrates " } @else {
                    "With the optional rule "
                } (self.group_link(group))
            } }
            (self.notes(|kind| Annotation::find(&example.notes, kind)))
            (forces(combat))
            (result.unwrap_or_default())
            @if !claims.is_empty() {
                h4 { "What it shows" } ul { @for claim in &claims { li { (self.phrase(claim)) } } }
            }
            (self.source(Annotation::find(&example.notes, "source")))
        }
    }
}

/// What the example states of one side, unit or fighter, or of the combat.
fn stated(combat: &Combat, thing: Thing, owner: usize) -> Vec<String> {
    let (program, roster) = (combat.rules.program(), &combat.roster);
    let mut given: Vec<(&FactSlot, i64)> =
        roster.given.iter().map(|(slot, (value, _))| (slot, *value)).collect();
    given.sort_unstable();
    let fact = |(slot, value): (&FactSlot, i64)| {
        let (rule, title) = (&program.checked[slot.id()], program.rulebook.definitions[slot.id()].title());
        let stored = rule
            .stored
            .filter(|it| (it.owner, slot.owner()) == (thing, owner) && slot.id() != program.core.engages)?;
        let other =
            stored.per.map(|per| format!(" ({})", roster.name(per, slot.other()))).unwrap_or_default();
        let show = |value: &i64| eval::show(program, roster, *value, rule.signature.result.scalar);
        Some(match rule.signature.result {
            Type::FLAG if value == 0 => format!("{title}{other}: no"),
            Type::FLAG => title + &other,
            Type { list: true, .. } => format!(
                "{title}{other}: {}",
                Vec::from_iter(roster.lists[value as usize].iter().map(show)).join(", ")
            ),
            _ if stored.is_target
                && (value == CANNOT || (value == DASH_NUMBER && !stored.is_wide_target())) =>
            {
                format!("{title}{other}: none")
            }
            _ if stored.is_target => format!("{title}{other} {value}+"),
            Type::NUMBER => format!("{title}{other}\u{a0}{value}"),
            _ => format!("{title}{other}: {}", show(&value)),
        })
    };
    given.into_iter().filter_map(fact).collect()
}

fn row(name: &str, remark: Option<&str>, facts: Vec<String>) -> Markup {
    html! { p.force {
        b { (plain(name)) }
        @if let Some(remark) = remark { " " span.owner { (plain(remark)) } }
        " " (plain(&facts.join("\u{a0}· ")))
    } }
}

fn forces(combat: &Combat) -> Markup {
    let roster = &combat.roster;
    let owners = [(Thing::Combat, 0), (Thing::Side, 0), (Thing::Side, 1)]
        .map(|(thing, index)| (roster.name(thing, index), stated(combat, thing, index)));
    html! {
        @for (name, facts) in owners { @if !facts.is_empty() { (row(name, None, facts)) } }
        @for index in roster.as_listed(Thing::Unit) {
            @let unit = &roster.units[index];
            @let troops = stated(combat, Thing::Fighter, unit.fighters.start);
            @let facts = [troops, stated(combat, Thing::Unit, index)].concat();
            (row(&unit.named.name, Some(roster.name(Thing::Side, unit.side)), facts))
            @for fighter in unit.fighters.clone().skip(1) {
                @let within = format!("in {}", unit.named.name);
                (row(roster.name(Thing::Fighter, fighter), Some(&within), stated(combat, Thing::Fighter, fighter)))
            }
        }
    }
}

fn sheet(sheet: &Sheet) -> Markup {
    html! {
        table.sheet { @for side in &sheet.sides { tbody {
            tr.side { th { (plain(&side.name)) } td.figure { (side.score) } }
            @for line in side.lines.iter().filter(|line| line.is_news()) { tr {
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
            } }
        } } }
        p.verdict { (plain(&sheet.verdict())) }
    }
}

fn fates(fates: &Fates) -> Markup {
    let figures = fates.chance_rows();
    html! { @for own in figures.chunk_by(|a, b| a.0 == b.0) {
        (row(own[0].0, None, own.iter().map(|(_, title, figure)| format!("{title}\u{a0}{figure}")).collect()))
    } }
}
