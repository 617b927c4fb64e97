//! The chapters of special rules, house rules and rulings.

use maud::{Markup, html};

use super::BookWriter;
use super::changes::place;
use super::entry::{BookEntry, EntryLine, State};
use super::example::Worked;
use super::home::Chapter;
use super::markup::{columns, plain};
use crate::english::{English, Phrase};
use crate::example::Variants;
use crate::layer::{DefId, Definition, Group, Origin};
use crate::syntax::ast::{Annotation, Kind};

fn is_question(group: &Group) -> bool {
    ["ruling", "erratum"].contains(&group.syntax.kind.as_str())
}

impl BookWriter<'_> {
    /// A group's notes, or a ruleset's, less its source.
    pub fn notes<'n>(&self, note: impl Fn(&str) -> Option<&'n str>) -> Markup {
        html! { @for kind in ["question", "answer", "text", "reason"] { @if let Some(text) = note(kind) {
            p class=(kind) {
                @if kind != "text" {
                    b {
                        (if kind == "reason" { "Why:".to_owned() } else { kind[..1].to_uppercase() + "." })
                    } " "
                }
                (self.prose(text))
            }
        } } }
    }

    /// One group: its notes, `effects`, and where its examples are.
    fn group(&self, index: usize, effects: Markup, examples: &[Worked]) -> Markup {
        let Group { syntax, layer, on } = &self.rulebook.groups[index];
        let mut own = examples.iter().filter(|it| it.group == Some(index)).peekable();
        html! { section.rule.group id={ "group-" (syntax.name.text) } {
            div.head {
                h3 {
                    (plain(&self.rulebook.groups[index].title())) " " span.owner { (syntax.kind) }
                    (self.badge(*on && self.is_fresh(Origin { layer: *layer, group: Some(index) }), false))
                }
                (self.notes(|kind| Annotation::find(&syntax.notes, kind)))
                (self.source(Annotation::find(&syntax.notes, "source")))
                @if own.peek().is_some() { p.see { "Examples: " @for (at, example) in own.enumerate() {
                    @if at > 0 { ", " } a href={ "#example-" (example.number) } { (example.number) }
                } "." } }
            }
            (effects)
        } }
    }

    /// What a group that is on declares, and what it does to the rest.
    fn effects(&self, index: usize) -> Markup {
        let is_own = |line: &&EntryLine| line.author.is_some_and(|it| it.group == Some(index));
        let declares = |id: &DefId| self.rulebook.definitions[*id].origin.group == Some(index);
        let redraws = |id: &DefId| {
            self.rulebook.definitions[*id]
                .edits()
                .any(|(origin, edit)| origin.group == Some(index) && !edit.cells.is_empty())
        };
        let placed = || self.rulebook.ids().filter(|id| self.homes[*id] != Chapter::Nowhere);
        let elsewhere: Vec<Phrase> = placed()
            .filter(|id| (declares(id) && self.homes[*id] != Chapter::Group(index)) || redraws(id))
            .map(|id| self.term(id))
            .collect();
        let origin = Origin { layer: self.rulebook.groups[index].layer, group: Some(index) };
        let entries = html! {
            @for id in self.at_home(Chapter::Group(index)) { (self.entry(id)) }
            @for id in placed().filter(|id| !declares(id) && self.entries[*id].lines.iter().any(|line| is_own(&line))) {
                div.entry {
                    h4 {
                        "Effect on " (self.phrase(&self.term(id)))
                    } (self.amendment(&self.entries[id], |line| is_own(&line), Some(origin)))
                }
            }
        };
        html! {
            @if !elsewhere.is_empty() {
                p.see { "See " (self.phrase(&Phrase::listed(elsewhere, "and"))) "." }
            }
            (columns(entries))
        }
    }

    /// Some lines of an entry. An exception comes with the sentence that it qualifies.
    pub fn amendment(
        &self,
        entry: &BookEntry,
        wanted: impl Fn(&EntryLine) -> bool,
        within: Option<Origin>,
    ) -> Markup {
        let clauses = entry.lines.chunk_by(|_, next| next.sentence.is_exception);
        let shown = clauses.flat_map(|clause| {
            let is_wanted = clause.iter().any(&wanted);
            let wanted = &wanted;
            clause
                .iter()
                .enumerate()
                .filter(move |(at, line)| wanted(line) || (*at == 0 && is_wanted))
                .map(|(_, line)| line)
        });
        self.lines(shown, within)
    }

    fn groups(&self, wanted: impl Fn(&Group) -> bool) -> Vec<usize> {
        (0..self.rulebook.groups.len()).filter(|index| wanted(&self.rulebook.groups[*index])).collect()
    }

    pub fn special_rules(&self, examples: &[Worked]) -> Markup {
        let mut groups = self.groups(|group| group.on && !is_question(group));
        groups.sort_by_cached_key(|index| self.rulebook.groups[*index].title().to_lowercase());
        html! { @for index in groups { (self.group(index, self.effects(index), examples)) } }
    }

    pub fn questions(&self, examples: &[Worked]) -> Markup {
        html! {
            @for index in self.groups(|group| group.on && is_question(group)) {
                (self.group(index, self.effects(index), examples))
            }
        }
    }

    /// Whether a ruleset's examples and optional rules are shown. A shipped base's would swamp a pack's own.
    pub fn is_featured(&self, layer: usize) -> bool {
        !self.rulebook.stack.layers[layer].shipped || self.rulebook.stack.roots.contains(&layer)
    }

    pub fn optional_rules(&self, variants: &mut Variants, examples: &[Worked]) -> Markup {
        let groups = self.groups(|group| !group.on && group.syntax.optional && self.is_featured(group.layer));
        html! { @if !groups.is_empty() {
            p.intro { "These are not in force unless the players agree on them." }
            @for index in groups {
                (self.group(index, self.prospect(variants, index).unwrap_or_default(), examples))
            }
        } }
    }

    /// What a group that is off would do.
    fn prospect(&self, variants: &mut Variants, index: usize) -> Option<Markup> {
        let origin = Origin { layer: self.rulebook.groups[index].layer, group: Some(index) };
        let rules = variants.with(origin.group).ok()?;
        let (english, now) = (English::new(rules.program()), English::new(self.rules.program()));
        let rulebook = &rules.program().rulebook;
        let entry = |(id, definition): (DefId, &Definition)| {
            let entry = BookEntry::new(&english, Some(&now), id);
            let lines =
                self.amendment(&entry, |line| entry.is_new || line.state != State::Kept, Some(origin));
            html! { @if !lines.0.is_empty() { div.entry {
                h4 { @if !entry.is_new { "Effect on " } (self.link(&definition.key(), &definition.title())) }
                @if entry.is_new && definition.kind() == Kind::Step {
                    p { "This step" (place(rulebook, definition.name())) }
                }
                (lines)
            } } }
        };
        let is_touched = |(_, it): &(DefId, &Definition)| {
            it.kind() != Kind::Warn && it.edits().any(|(own, _)| own == origin)
        };
        let touched = rulebook.iter().filter(is_touched);
        Some(columns(html! { @for it in touched { (entry(it)) } }))
    }
}
