//! Writes one definition as HTML: its heading, its author's summary and its sentences.

use maud::{Markup, html};

use super::BookWriter;
use super::entry::{BookEntry, EntryLine, LineStatus};
use super::location::{Location, supporting_terms};
use super::markup::{anchor, badge, columns, plain};
use crate::diagnostic::words::title_from;
use crate::english::Phrase;
use crate::layer::DefId;
use crate::syntax::ast::Thing;

/// The most changed terms that are named after a summary.
const MAX_NAMED_CHANGES: usize = 4;

impl BookWriter<'_> {
    /// Whether its sentences or its chart differ from the base's.
    pub fn is_changed(&self, id: DefId) -> bool {
        self.entries[id].is_amended() || self.charts[id].as_ref().is_some_and(|chart| chart.is_changed())
    }

    pub fn located_at(&self, location: Location) -> impl Iterator<Item = DefId> {
        self.rulebook.ids().filter(move |id| self.locations[*id] == location)
    }

    /// Several definitions, in columns.
    pub fn entry_columns(&self, ids: impl IntoIterator<Item = DefId>) -> Markup {
        columns(html! { @for id in ids { (self.entry(id)) } })
    }

    /// A definition under a small heading.
    pub fn entry(&self, id: DefId) -> Markup {
        html! {
            div.entry id=(anchor(&self.rulebook.definitions[id])) {
                h4 { (self.heading(id)) }
                (self.body(id))
            }
        }
    }

    /// The title, followed by the owner and any badge.
    pub fn heading(&self, id: DefId) -> Markup {
        let owner = self.rulebook.definitions[id].owner().filter(|owner| *owner != Thing::Combat);
        html! {
            (plain(&self.title(id)))
            @if let Some(owner) = owner { " " span.owner { (owner.word()) } }
            (self.status_badge(id))
        }
    }

    /// "New", "Changed" or nothing.
    pub fn status_badge(&self, id: DefId) -> Markup {
        html! {
            @if self.entries[id].is_new { (badge("New")) } @else if self.is_changed(id) { (badge("Changed")) }
        }
    }

    /// Everything that goes under the heading.
    pub fn body(&self, id: DefId) -> Markup {
        let definition = &self.rulebook.definitions[id];
        html! {
            (self.summary(id))
            (self.sentence_list(&self.entries[id].lines, definition.origin.group))
            (self.source(definition.note("source")))
        }
    }

    /// The definition's `text` note. If the base wrote it, a caveat names what the pack has changed since.
    pub fn summary(&self, id: DefId) -> Markup {
        let definition = &self.rulebook.definitions[id];
        let Some(text) = definition.note("text") else { return html! {} };
        let last_wording =
            definition.edits().rfind(|(_, edit)| edit.notes.iter().any(|note| note.kind == "text"));
        let is_from_base = last_wording.is_some_and(|(origin, _)| !self.is_new_origin(origin));
        html! {
            p.summary {
                (self.prose(text))
                @if is_from_base { (self.summary_caveat(id)) }
            }
        }
    }

    fn summary_caveat(&self, id: DefId) -> Markup {
        // The summary of a step or a bonus also covers the terms that it uses.
        let mut changed = vec![id];
        if self.locations[id] == Location::Standalone {
            changed.extend(supporting_terms(self.rules.program(), id));
        }
        changed.retain(|id| self.is_changed(*id));
        if changed.is_empty() {
            return html! {};
        }
        if changed == [id] {
            return html! { " " span.caveat { "This is subject to the change below." } };
        }
        let mut names: Vec<Phrase> =
            changed.iter().take(MAX_NAMED_CHANGES).map(|id| self.term(*id)).collect();
        if changed.len() > MAX_NAMED_CHANGES {
            names.push("others".into());
        }
        let names = self.phrase(&Phrase::listed(names, "and"));
        html! { " " span.caveat { "This is subject to the changes to " (names) "." } }
    }

    /// Lists some of an entry's sentences. An exception brings with it the sentence that it qualifies.
    pub fn excerpt(
        &self,
        entry: &BookEntry,
        is_wanted: impl Fn(&EntryLine) -> bool,
        current_group: Option<usize>,
    ) -> Markup {
        let mut shown = Vec::new();
        for clause in entry.lines.chunk_by(|_, next| next.sentence.is_exception) {
            if clause.iter().any(&is_wanted) {
                shown.push(&clause[0]);
                shown.extend(clause[1..].iter().filter(|exception| is_wanted(exception)));
            }
        }
        self.sentence_list(shown, current_group)
    }

    /// Lists sentences. Each links to the group that wrote it, unless the reader is in that group's section already.
    pub fn sentence_list<'l>(
        &self,
        lines: impl IntoIterator<Item = &'l EntryLine>,
        current_group: Option<usize>,
    ) -> Markup {
        let items: Vec<Markup> =
            lines.into_iter().map(|line| self.sentence_item(line, current_group)).collect();
        html! { @if !items.is_empty() { ul { @for item in items { (item) } } } }
    }

    fn sentence_item(&self, line: &EntryLine, current_group: Option<usize>) -> Markup {
        let EntryLine { sentence, status, author } = line;
        let is_removed = *status == LineStatus::Removed;
        let words = self.phrase(&sentence.words);
        let other_group = author
            .and_then(|author| author.group)
            .filter(|group| Some(*group) != current_group && !self.rulebook.groups[*group].is_basic());
        html! {
            li.exception[sentence.is_exception].added[*status == LineStatus::Added].gone[is_removed] {
                @match status {
                    LineStatus::Removed => { span.state { "Was" } " " del { (words) } },
                    LineStatus::Added => { span.state { "Now" } " " ins { (words) } },
                    LineStatus::Kept => (words),
                }
                @if !is_removed {
                    @if let Some(because) = &sentence.because {
                        " " span.because { "(" (plain(&title_from(because))) ".)" }
                    }
                    @if let Some(group) = other_group { " " span.from { (self.group_link(group)) } }
                }
            }
        }
    }
}
