//! The chapter at the front of the book, which lists what the pack changes from its base.

use indexmap::{IndexMap, IndexSet};
use maud::{Markup, html};

use super::BookWriter;
use super::entry::EntryLine;
use super::markup::{badge, plain, step_position, step_title};
use crate::diagnostic::words::joined;
use crate::diff::changes::{Action, EditTarget, Patch, RuleEdit, changes};
use crate::english::Phrase;
use crate::layer::{DefId, Namespace, Origin};

/// The definitions that one patch edits, sorted by how the chapter presents them.
#[derive(Default)]
struct EditedDefinitions<'a> {
    /// New steps and bonuses, which are given in full.
    new_rules: IndexSet<DefId>,
    /// Other new definitions, which are only named, and each title only once.
    new_terms: IndexMap<String, Phrase>,
    amended: IndexSet<DefId>,
    removed_titles: IndexSet<&'a str>,
}

impl BookWriter<'_> {
    /// A section for each patch. The chapter is blank if there is no base.
    pub fn changes(&self) -> Markup {
        let (Some(base), Some(base_title)) = (self.base, self.base_title()) else { return html! {} };
        let patches = changes(base, self.rules);
        let (confirming, changing): (Vec<&Patch>, Vec<&Patch>) =
            patches.iter().partition(|patch| patch.edits.is_empty() && patch.action == Action::Added);
        let base_title = html! { i { (plain(&base_title)) } };
        html! {
            p.intro {
                @if changing.is_empty() {
                    "No rule is changed from " (base_title) "."
                } @else {
                    "These are the changes from " (base_title) ". Each one is also marked where it falls."
                }
            }
            @for patch in changing { (self.patch_section(patch)) }
            @if !confirming.is_empty() {
                section.change {
                    h3 { "Added, but changing no rule" }
                    ul.confirmed {
                        @for group in confirming.into_iter().filter_map(|patch| self.group_of(patch)) {
                            li { (self.group_link(group)) }
                        }
                    }
                }
            }
        }
    }

    /// The index of the group that a patch is, if it is a group that is on.
    fn group_of(&self, patch: &Patch) -> Option<usize> {
        let mut groups = self.rulebook.groups.iter();
        groups.position(|group| {
            group.on && group.syntax.name.text == patch.name && group.syntax.kind == patch.kind
        })
    }

    fn patch_section(&self, patch: &Patch) -> Markup {
        let group = self.group_of(patch);
        html! {
            section.change {
                h3 {
                    @if let Some(group) = group { (self.group_link(group)) }
                    @else if patch.kind == "ruleset" { "General changes" }
                    @else { (plain(&patch.title)) }
                    @if patch.kind != "ruleset" { " " span.owner { (patch.kind) } }
                    @if patch.action == Action::Dropped { (badge("Withdrawn")) }
                }
                @if group.is_some() { (self.notes(|kind| patch.notes.get(kind).map(String::as_str))) }
                dl { (self.patch_items(patch, group)) }
            }
        }
    }

    /// A term and a description for each thing that a patch does.
    fn patch_items(&self, patch: &Patch, group: Option<usize>) -> Markup {
        let layer = self.rulebook.stack.layer_named(&patch.ruleset);
        let origin = layer.map(|layer| Origin { layer, group });
        let current_group = origin.and_then(|origin| origin.group);
        // A withdrawn patch is not in these rules, so no line can name it as its author.
        let is_by_patch = |line: &EntryLine| {
            line.is_changed()
                && (line.author.is_none() || line.author == origin || patch.action == Action::Dropped)
        };
        let EditedDefinitions { new_rules, new_terms, amended, removed_titles } =
            self.edited_definitions(patch);
        html! {
            @for id in new_rules {
                dt { (self.term_link(id)) (badge("New")) }
                dd { (self.summary(id)) (self.sentence_list(&self.entries[id].lines, current_group)) }
            }
            @for id in amended {
                dt { (self.term_link(id)) }
                dd {
                    (self.excerpt(&self.entries[id], is_by_patch, current_group))
                    @if let Some(chart) = self.charts[id].as_ref().filter(|chart| chart.is_changed()) {
                        (chart.to_html())
                    }
                    @if !self.is_changed(id) { "It is worded differently, or applies in another order." }
                }
            }
            @for edit in patch.edits.iter().filter(|edit| edit.part == EditTarget::Step) {
                dt { "Order of the round" } dd { (self.moved_step(edit)) }
            }
            @if !new_terms.is_empty() {
                dt { "New terms" } dd { (self.phrase(&Phrase::join(new_terms.into_values(), "; "))) "." }
            }
            @if !removed_titles.is_empty() { dt { "Removed" } dd { (plain(&joined(removed_titles, "and"))) "." } }
        }
    }

    fn edited_definitions<'p>(&self, patch: &'p Patch) -> EditedDefinitions<'p> {
        let mut edited = EditedDefinitions::default();
        let mut new_term_ids = IndexSet::new();
        for edit in patch.edits.iter().filter(|edit| edit.kind != "warn") {
            let Some(key) = &edit.key else { continue };
            let Some(id) = self.rulebook.id_of(key) else {
                edited.removed_titles.insert(&edit.title);
                continue;
            };
            if !self.entries[id].is_new || edit.action != Action::Added {
                edited.amended.insert(id);
            } else if matches!(key.namespace, Namespace::Step | Namespace::Bonus) {
                edited.new_rules.insert(id);
            } else {
                new_term_ids.insert(id);
            }
        }
        edited.new_terms = new_term_ids.into_iter().map(|id| (self.title(id), self.term(id))).collect();
        edited
    }

    /// A sentence that says where a step now stands.
    fn moved_step(&self, edit: &RuleEdit) -> Markup {
        let name = edit.label.as_deref().unwrap_or_default();
        // Only the base is sure to have the title of a step that was dropped.
        let rulebook_with_step = match self.base {
            Some(base) if edit.action == Action::Dropped => &base.program().rulebook,
            _ => self.rulebook,
        };
        html! { (step_title(rulebook_with_step, name)) (step_position(self.rulebook, name)) }
    }
}
