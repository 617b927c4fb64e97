//! The pieces that every chapter is made of: prose, terms, sentences and entries.

use maud::{Markup, html};

use super::BookWriter;
use super::entry::{EntryLine, State};
use super::home::{Chapter, sources};
use crate::diagnostic::words::{title_from, visible};
use crate::english::{Phrase, TextRun};
use crate::layer::{DefId, Definition, Key, Origin, Space};
use crate::syntax::ast::{Kind, Thing};

/// The most changed terms that are named beside a summary.
const NAMED: usize = 4;

/// A user's words, with no control character left to act.
pub fn plain(text: &str) -> String {
    visible(&text.replace('\t', " "))
}

pub fn anchor(definition: &Definition) -> String {
    format!("{}-{}", definition.kind(), definition.key())
}

pub fn columns(entries: Markup) -> Markup {
    html! { @if !entries.0.is_empty() { div.entries { (entries) } } }
}

impl BookWriter<'_> {
    /// A note. The keys that it has in backticks are given their titles.
    pub fn prose(&self, text: &str) -> Markup {
        let title = |name: &str| {
            let known = self.rulebook.definitions.values().find(|it| it.is_stored() && it.name() == name);
            known.map_or_else(|| name.replace('_', " "), Definition::title)
        };
        html! { @for (index, part) in text.split('`').enumerate() {
            @if index % 2 == 0 { (plain(part)) } @else { "“" (plain(&title(part))) "”" }
        } }
    }

    pub fn link(&self, key: &Key, text: &str) -> Markup {
        let placed =
            self.rulebook.definitions.get_full(key).filter(|(id, ..)| self.homes[*id] != Chapter::Nowhere);
        html! { @match placed {
            Some((.., definition)) => a href={ "#" (anchor(definition)) } { (plain(text)) },
            None => (plain(text)),
        } }
    }

    pub fn phrase(&self, phrase: &Phrase) -> Markup {
        html! { @for TextRun { text, term } in &phrase.0 {
            @if let Some(key) = term { (self.link(key, text)) } @else { (plain(text)) }
        } }
    }

    /// What a definition is called in a heading. A `next` goes by its fact, and a refusal by its name.
    pub fn title(&self, id: DefId) -> String {
        let definition = &self.rulebook.definitions[id];
        let fact = self.rulebook.find(Space::Reading, definition.owner(), definition.name());
        match fact.filter(|_| definition.kind() == Kind::Next) {
            Some(fact) => format!("{}, next round", self.rulebook.definitions[fact].title()),
            None => definition.title(),
        }
    }

    pub fn term(&self, id: DefId) -> Phrase {
        Phrase::term(self.title(id), self.rulebook.definitions[id].key())
    }

    pub fn group_link(&self, group: usize) -> Markup {
        let group = &self.rulebook.groups[group];
        html! { a href={ "#group-" (group.syntax.name.text) } { (plain(&group.title())) } }
    }

    /// Sentences, each with the group that it comes from unless that is the group of `within`.
    pub fn lines<'l>(
        &self,
        lines: impl IntoIterator<Item = &'l EntryLine>,
        within: Option<Origin>,
    ) -> Markup {
        let item = |EntryLine { sentence, state, author }: &EntryLine| {
            let group = author
                .and_then(|it| it.group)
                .filter(|group| within.is_none_or(|it| it.group != Some(*group)));
            html! { li.exception[sentence.is_exception].added[*state == State::Added].gone[*state == State::Gone] {
                @match state {
                    State::Gone => { span.state { "Was" } " " del { (self.phrase(&sentence.words)) } },
                    State::Added => { span.state { "Now" } " " ins { (self.phrase(&sentence.words)) } },
                    State::Kept => (self.phrase(&sentence.words)),
                }
                @if *state != State::Gone {
                    @if let Some(because) = &sentence.because {
                        " " span.because { "(" (plain(&title_from(because))) ".)" }
                    }
                    @if let Some(group) = group { " " span.from { (self.group_link(group)) } }
                }
            } }
        };
        let items: Vec<Markup> = lines.into_iter().map(item).collect();
        html! { @if !items.is_empty() { ul { @for item in items { (item) } } } }
    }

    pub fn badge(&self, is_new: bool, is_changed: bool) -> Markup {
        html! { @if is_new || is_changed { " " span.badge { @if is_new { "New" } @else { "Changed" } } } }
    }

    pub fn is_changed(&self, id: DefId) -> bool {
        self.entries[id].is_amended() || self.charts[id].as_ref().is_some_and(|chart| chart.is_changed())
    }

    /// The title with its owner and its badge.
    pub fn headword(&self, id: DefId) -> Markup {
        let owner = self.rulebook.definitions[id].owner().filter(|owner| *owner != Thing::Combat);
        html! {
            (plain(&self.title(id)))
            @if let Some(owner) = owner { " " span.owner { (owner.word()) } }
            (self.badge(self.entries[id].is_new, self.is_changed(id)))
        }
    }

    /// The author's own words for a definition, with a warning if they are older than a change that they cover.
    pub fn summary(&self, id: DefId) -> Markup {
        let definition = &self.rulebook.definitions[id];
        let Some(text) = definition.note("text") else { return html! {} };
        let writer = definition.edits().rfind(|(_, edit)| edit.notes.iter().any(|note| note.kind == "text"));
        let mut changed: Vec<DefId> = [id].into_iter().chain(sources(self.rules.program(), id)).collect();
        changed.retain(|it| self.is_changed(*it) && (*it == id || self.homes[id] == Chapter::Chapter));
        let more = (changed.len() > NAMED).then(|| "others".into());
        html! { p.summary {
            (self.prose(text))
            @if !changed.is_empty() && writer.is_some_and(|(origin, _)| !self.is_fresh(origin)) {
                " " span.caveat { @if changed == [id] { "This is subject to the change below." } @else {
                    "This is subject to the changes to "
                    (self.phrase(&Phrase::listed(changed.iter().take(NAMED).map(|it| self.term(*it)).chain(more), "and"))) "."
                } }
            }
        } }
    }

    pub fn source(&self, source: Option<&str>) -> Markup {
        html! { @if let Some(source) = source { p.source { (self.prose(source)) } } }
    }

    /// All that is said under a definition's heading.
    pub fn body(&self, id: DefId) -> Markup {
        let definition = &self.rulebook.definitions[id];
        html! {
            (self.summary(id))
            (self.lines(&self.entries[id].lines, Some(definition.origin)))
            (self.source(definition.note("source")))
        }
    }

    pub fn entry(&self, id: DefId) -> Markup {
        html! {
            div.entry id=(anchor(&self.rulebook.definitions[id])) {
                h4 { (self.headword(id)) } (self.body(id))
            }
        }
    }

    /// Small entries, in columns.
    pub fn entries(&self, ids: impl IntoIterator<Item = DefId>) -> Markup {
        columns(html! { @for id in ids { (self.entry(id)) } })
    }

    pub fn at_home(&self, home: Chapter) -> impl Iterator<Item = DefId> {
        self.rulebook.ids().filter(move |id| self.homes[*id] == home)
    }
}
