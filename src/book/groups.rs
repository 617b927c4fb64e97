//! The chapters about groups: special rules and house rules, optional rules, and rulings.

use maud::{Markup, html};

use super::BookWriter;
use super::entry::{BookEntry, EntryLine};
use super::example::WorkedExample;
use super::location::Location;
use super::markup::{badge, columns, is_blank, plain, step_position};
use crate::english::{English, Phrase};
use crate::example::Variants;
use crate::layer::{DefId, Group, Origin};
use crate::syntax::ast::{Annotation, Kind};
use crate::syntax::keywords::{KeywordList, Role};

/// Whether a group belongs among the questions and answers.
fn is_question(group: &Group) -> bool {
    const KINDS: &[&str] = KeywordList::with_role(Role::Clarifies).as_slice();
    KINDS.contains(&group.syntax.kind.as_str())
}

impl BookWriter<'_> {
    /// The special rules and house rules that are on, in alphabetical order.
    pub fn special_rules(&self, examples: &[WorkedExample]) -> Markup {
        let mut groups = self.groups_where(|group| group.on && !is_question(group) && !group.is_basic());
        groups.sort_by_cached_key(|group| self.rulebook.groups[*group].title().to_lowercase());
        html! { @for group in groups { (self.group_section(group, self.effects(group), examples)) } }
    }

    /// The rulings and errata that are on.
    pub fn questions(&self, examples: &[WorkedExample]) -> Markup {
        let groups = self.groups_where(|group| group.on && is_question(group));
        html! { @for group in groups { (self.group_section(group, self.effects(group), examples)) } }
    }

    /// The optional groups that are off.
    pub fn optional_rules(&self, variants: &mut Variants, examples: &[WorkedExample]) -> Markup {
        let groups =
            self.groups_where(|group| !group.on && group.syntax.optional && self.is_featured(group.layer));
        html! {
            @if !groups.is_empty() {
                p.intro { "These are not in force unless the players agree on them." }
            }
            @for group in groups { (self.group_section(group, self.effects_if_on(variants, group), examples)) }
        }
    }

    fn groups_where(&self, is_wanted: impl Fn(&Group) -> bool) -> Vec<usize> {
        (0..self.rulebook.groups.len()).filter(|group| is_wanted(&self.rulebook.groups[*group])).collect()
    }

    fn group_origin(&self, group: usize) -> Origin {
        Origin { layer: self.rulebook.groups[group].layer, group: Some(group) }
    }

    /// A group's title and notes, links to its examples, and then `effects`.
    fn group_section(&self, index: usize, effects: Markup, examples: &[WorkedExample]) -> Markup {
        let group = &self.rulebook.groups[index];
        let notes = &group.syntax.notes;
        let own_examples: Vec<_> = examples.iter().filter(|example| example.group == Some(index)).collect();
        html! {
            section.rule.group id={ "group-" (group.syntax.name.text) } {
                div.head {
                    h3 {
                        (plain(&group.title())) " " span.owner { (group.syntax.kind) }
                        @if group.on && self.is_new_origin(self.group_origin(index)) { (badge("New")) }
                    }
                    (self.notes(|kind| Annotation::find(notes, kind)))
                    (self.source(Annotation::find(notes, "source")))
                    @if !own_examples.is_empty() {
                        p.see {
                            "Examples: "
                            @for (position, example) in own_examples.iter().enumerate() {
                                @if position > 0 { ", " }
                                a href={ "#example-" (example.number) } { (example.number) }
                            }
                            "."
                        }
                    }
                }
                (effects)
            }
        }
    }

    /// What a group that is on declares, and how it amends other definitions.
    fn effects(&self, group: usize) -> Markup {
        let is_by_group = |line: &EntryLine| line.author.is_some_and(|author| author.group == Some(group));
        let mut explained_elsewhere = Vec::new();
        let mut amended = Vec::new();
        for (id, definition) in
            self.rulebook.iter().filter(|(id, _)| self.locations[*id] != Location::Omitted)
        {
            let declares_it = definition.origin.group == Some(group);
            let writes_cells = definition
                .edits()
                .any(|(origin, edit)| origin.group == Some(group) && !edit.cells.is_empty());
            if writes_cells || (declares_it && self.locations[id] != Location::Group(group)) {
                explained_elsewhere.push(self.term(id));
            }
            if !declares_it && self.entries[id].lines.iter().any(is_by_group) {
                amended.push(id);
            }
        }
        let entries = html! {
            @for id in self.located_at(Location::Group(group)) { (self.entry(id)) }
            @for id in amended {
                div.entry {
                    h4 { "Effect on " (self.term_link(id)) }
                    (self.excerpt(&self.entries[id], is_by_group, Some(group)))
                }
            }
        };
        html! {
            @if !explained_elsewhere.is_empty() {
                p.see { "See " (self.phrase(&Phrase::listed(explained_elsewhere, "and"))) "." }
            }
            (columns(entries))
        }
    }

    /// What a group that is off would do, found by comparing the rules with it on against those in force.
    /// It is blank if the group cannot be switched on.
    fn effects_if_on(&self, variants: &mut Variants, group: usize) -> Markup {
        let Ok(variant) = variants.with_group(Some(group)) else { return html! {} };
        let rulebook = &variant.program().rulebook;
        let (with_group, in_force) = (English::new(variant.program()), English::new(self.rules.program()));
        let origin = self.group_origin(group);
        let edited = rulebook.iter().filter(|(_, definition)| {
            definition.kind() != Kind::Warn && definition.edits().any(|(author, _)| author == origin)
        });
        let effect_on = |id: DefId| {
            let definition = &rulebook.definitions[id];
            let entry = BookEntry::new(&with_group, Some(&in_force), id);
            let sentences = self.excerpt(&entry, |line| entry.is_new || line.is_changed(), Some(group));
            html! {
                @if !is_blank(&sentences) {
                    div.entry {
                        h4 { @if !entry.is_new { "Effect on " } (self.link(&definition.key(), &definition.title())) }
                        @if entry.is_new && definition.kind() == Kind::Step {
                            p { "This step" (step_position(rulebook, definition.name())) }
                        }
                        (sentences)
                    }
                }
            }
        };
        columns(html! { @for (id, _) in edited { (effect_on(id)) } })
    }
}
