//! The list of changes at the front of the book.

use indexmap::{IndexMap, IndexSet};
use maud::{Markup, html};

use super::BookWriter;
use super::entry::{EntryLine, State};
use super::markup::plain;
use crate::diagnostic::words::joined;
use crate::diff::changes::{Action, EditTarget, Patch, RuleEdit, changes};
use crate::english::Phrase;
use crate::layer::{DefId, Origin, Rulebook, Space};

impl BookWriter<'_> {
    pub fn changes(&self) -> Markup {
        let (Some(base), Some(base_title)) = (self.base, self.base_title()) else { return html! {} };
        let patches = changes(base, self.rules);
        let (confirming, changing): (Vec<&Patch>, Vec<&Patch>) =
            patches.iter().partition(|patch| patch.edits.is_empty() && patch.action == Action::Added);
        html! {
            p.intro {
                @if changing.is_empty() { "No rule is changed from " } @else { "These are the changes from " }
                i { (plain(&base_title)) }
                @if changing.is_empty() { "." } @else { ". Each one is also marked where it falls." }
            }
            @for patch in changing { (self.patch(patch)) }
            @if !confirming.is_empty() { section.change {
                h3 { "Added, but changing no rule" }
                ul.confirmed {
                    @for group in confirming.into_iter().filter_map(|patch| self.group_of(patch)) {
                        li { (self.group_link(group)) }
                    }
                }
            } }
        }
    }

    fn group_of(&self, patch: &Patch) -> Option<usize> {
        self.rulebook
            .groups
            .iter()
            .position(|it| it.on && it.syntax.name.text == patch.name && it.syntax.kind == patch.kind)
    }

    fn patch(&self, patch: &Patch) -> Markup {
        let (group, is_withdrawn) = (self.group_of(patch), patch.action == Action::Dropped);
        let layer = self.rulebook.stack.layers.iter().position(|it| it.name.text == patch.ruleset);
        let origin = layer.map(|layer| Origin { layer, group });
        let is_own = |line: &EntryLine| {
            line.state != State::Kept && line.author.is_none_or(|it| Some(it) == origin || is_withdrawn)
        };
        let (mut new, mut amended, mut removed) = (IndexSet::new(), IndexSet::new(), IndexSet::new());
        for edit in patch.edits.iter().filter(|edit| edit.kind != "warn") {
            match edit.key.as_ref().map(|key| self.rulebook.id_of(key)) {
                Some(Some(id)) if self.entries[id].is_new && edit.action == Action::Added => new.insert(id),
                Some(Some(id)) => amended.insert(id),
                Some(None) => removed.insert(&edit.title),
                None => false,
            };
        }
        // A new step or bonus is told in full. The terms that serve it are only named.
        let (told, named): (Vec<DefId>, Vec<DefId>) = new
            .into_iter()
            .partition(|id| matches!(self.rulebook.definitions[*id].key().space, Space::Step | Space::Bonus));
        let named: IndexMap<String, Phrase> =
            named.into_iter().map(|id| (self.title(id), self.term(id))).collect();
        html! { section.change {
            h3 {
                @if let Some(group) = group { (self.group_link(group)) }
                @else if patch.kind == "ruleset" { "General changes" }
                @else { (plain(&patch.title)) }
                @if patch.kind != "ruleset" { " " span.owner { (patch.kind) } }
                @if is_withdrawn { " " span.badge { "Withdrawn" } }
            }
            @if group.is_some() { (self.notes(|kind| patch.notes.get(kind).map(String::as_str))) }
            dl {
                @for id in told {
                    dt { (self.phrase(&self.term(id))) (self.badge(true, false)) }
                    dd { (self.summary(id)) (self.lines(&self.entries[id].lines, origin)) }
                }
                @for id in amended {
                    dt { (self.phrase(&self.term(id))) }
                    dd {
                        (self.amendment(&self.entries[id], is_own, origin))
                        @if let Some(chart) = self.charts[id].as_ref().filter(|chart| chart.is_changed()) {
                            (chart.grid())
                        }
                        @if !self.is_changed(id) { "It is worded differently, or applies in another order." }
                    }
                }
                @for edit in patch.edits.iter().filter(|edit| edit.part == EditTarget::Step) {
                    dt { "Order of the round" } dd { (self.moved(edit)) }
                }
                @if !named.is_empty() {
                    dt { "New terms" } dd { (self.phrase(&Phrase::between(named.into_values(), "; "))) "." }
                }
                @if !removed.is_empty() { dt { "Removed" } dd { (plain(&joined(removed, "and"))) "." } }
            }
        } }
    }

    fn moved(&self, edit: &RuleEdit) -> Markup {
        let name = edit.label.as_deref().unwrap_or_default();
        let rulebook = self
            .base
            .filter(|_| edit.action == Action::Dropped)
            .map_or(self.rulebook, |base| &base.program().rulebook);
        html! { (step(rulebook, name)) (place(self.rulebook, name)) }
    }
}

fn step(rulebook: &Rulebook, name: &str) -> Markup {
    let title = rulebook.find(Space::Step, None, name).map(|id| rulebook.definitions[id].title());
    html! { i { (plain(title.as_deref().unwrap_or("Work out the score"))) } }
}

/// The end of a sentence that says where a step stands.
pub fn place(rulebook: &Rulebook, name: &str) -> Markup {
    html! { @match rulebook.sequence.iter().position(|step| step.text == name) {
        None => " is no longer played.",
        Some(0) => " comes first.",
        Some(at) => { " comes after " (step(rulebook, &rulebook.sequence[at - 1].text)) "." },
    } }
}
