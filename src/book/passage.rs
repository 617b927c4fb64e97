//! Writes one passage: its own words, and beside them the words of whatever edits it.

use super::BookWriter;
use super::document::{Node, Span};
use super::outline::concern;
use crate::english::Revision;
use crate::layer::{DefId, Definition, Origin};
use crate::passage::Speaker;

/// Marks the sentences that no author wrote.
pub const GENERATED: &str = "Worded from its clauses.";

impl BookWriter<'_> {
    /// A passage's words with their source, and then its notes.
    pub fn passage(&self, id: DefId) -> Vec<Node> {
        let speaker = Speaker::Definition(id);
        let source = self.rulebook.definitions[id].note("source").map(|source| self.source(source));
        let mut nodes = self.notes(speaker);
        match self.passages.words(speaker) {
            Some(words) => {
                nodes.insert(0, Node::paragraph("words", [self.prose(words)].into_iter().chain(source)))
            }
            None if !nodes.is_empty() || self.charts[id].is_some() => {
                nodes.extend(source.map(|source| Node::paragraph("words", [source])))
            }
            None => {}
        }
        nodes
    }

    /// A definition's chart, under its title and above some notes.
    pub fn chart(&self, id: DefId, notes: Vec<Node>) -> Option<Node> {
        let table = self.charts[id].as_ref()?.to_table();
        Node::section(
            "chart",
            None,
            &self.rulebook.definitions[id].title(),
            [Node::Table(table)].into_iter().chain(notes).collect(),
        )
    }

    /// Whether a group is one of the game's own special rules, which a passage only links to.
    pub fn is_only_linked(&self, group: usize) -> bool {
        self.rulebook.groups[group].is_special()
            && self.passages.host(Speaker::Group(group)).is_none()
            && self.passages.words(Speaker::Group(group)).is_some()
            && !self.is_new(self.rulebook.group_origin(group))
    }

    /// What each group and ruleset that edits a passage or a special rule says, and then what was withdrawn from it.
    pub fn notes(&self, concern: Speaker) -> Vec<Node> {
        let mut editors: Vec<_> = self.outline.editors.get(&concern).into_iter().flatten().collect();
        editors.sort_by_key(|(origin, _)| **origin);
        let notes = editors.into_iter().flat_map(|(origin, ids)| self.notes_by(*origin, ids, concern));
        let withdrawn = self.withdrawn.iter().filter(|(from, _)| *from == concern).map(|(_, title)| {
            Node::paragraph(
                "changed",
                [Span::Lead("Withdrawn:".to_owned()), Span::plain(format!("{title}."))],
            )
        });
        notes.chain(withdrawn).collect()
    }

    /// `ids` are the definitions under `concern` that the author edits.
    fn notes_by(&self, author: Origin, ids: &[DefId], concern: Speaker) -> Vec<Node> {
        let is_new = self.is_new(author);
        if let Some(group) =
            author.group.filter(|group| self.passages.words(Speaker::Group(*group)).is_some())
        {
            // A change to the game is told wherever it falls. The game's own rules are told once.
            let is_told_here = is_new || self.outline.chief_concerns.get(&group) == Some(&concern);
            let is_told = is_told_here && concern != Speaker::Group(group) && !self.is_only_linked(group);
            return is_told.then(|| self.group_note(group)).into_iter().collect();
        }
        let (class, title) = (if is_new { "changed" } else { "note" }, self.author_title(author));
        let lead = (is_new || author.group.is_some()).then(|| Span::lead(&title));
        let mut unworded: Vec<&DefId> = ids.iter().filter(|id| self.is_generated(**id, author)).collect();
        unworded.sort_by_key(|id| Speaker::Definition(**id) != concern);
        let mut notes: Vec<Node> = unworded
            .into_iter()
            .filter_map(|&id| self.generated(id, author, concern))
            .map(|spans| Node::paragraph(class, lead.clone().into_iter().chain(spans)))
            .collect();
        if !is_new {
            return notes;
        }
        for &id in ids.iter().filter(|id| Speaker::Definition(**id) != concern) {
            let is_by_author =
                self.rulebook.definitions[id].noted_by("text").is_some_and(|(it, _)| it == author);
            let words = self.passages.words(Speaker::Definition(id)).filter(|_| is_by_author);
            notes.extend(words.map(|words| Node::paragraph(class, [Span::lead(&title), self.prose(words)])));
        }
        if notes.is_empty() && ids.iter().any(|id| self.charts[*id].is_none()) {
            notes.push(Node::paragraph(class, [Span::plain(format!("Changed by “{title}”."))]));
        }
        notes
    }

    /// Whether an author's edits of a definition need sentences of their own. Those of a wordless declaration
    /// already tell of all its amendments.
    fn is_generated(&self, id: DefId, author: Origin) -> bool {
        let declarer = self.rulebook.definitions[id].origin;
        self.unworded.contains(&(id, author))
            && (author == declarer || !self.unworded.contains(&(id, declarer)))
            && !(author == declarer && self.charts[id].is_some())
    }

    fn generated(&self, id: DefId, author: Origin, concern: Speaker) -> Option<Vec<Span>> {
        let Revision { removed, added } = self.english.revision(id, author);
        let mut spans = Vec::new();
        if concern != Speaker::Definition(id) {
            spans.push(Span::Lead(format!("{}:", self.rulebook.definitions[id].title())));
        }
        match (removed.is_empty(), added.is_empty()) {
            (true, true) => return None,
            (true, false) => spans.push(Span::plain(added)),
            (false, true) => spans.push(Span::plain(format!("This no longer holds: “{removed}”"))),
            (false, false) => spans.push(Span::plain(format!("{added} This replaces: “{removed}”"))),
        }
        spans.push(Span::Aside(GENERATED.to_owned()));
        Some(spans)
    }

    /// The title of a group, or of a ruleset.
    fn author_title(&self, author: Origin) -> String {
        let of_layer = || self.rulebook.stack.layers[author.layer].title();
        author.group.map_or_else(of_layer, |group| self.rulebook.groups[group].title())
    }

    /// A group's words as one paragraph, led by its title.
    pub fn group_note(&self, index: usize) -> Node {
        let group = &self.rulebook.groups[index];
        let is_new = self.is_new(self.rulebook.group_origin(index));
        let lead = match group.note("question") {
            Some(question) => Span::Lead(self.with_key_titles(question)),
            None if is_new => Span::lead(&format!("{} ({})", group.title(), group.syntax.kind)),
            None => Span::lead(&group.title()),
        };
        Node::paragraph(
            if is_new { "changed" } else { "note" },
            [lead].into_iter().chain(self.group_words(index)),
        )
    }

    /// A group's words, and their source.
    pub fn group_words(&self, group: usize) -> Vec<Span> {
        let words = self.passages.words(Speaker::Group(group)).map(|words| self.prose(words));
        words
            .into_iter()
            .chain(self.rulebook.groups[group].note("source").map(|it| self.source(it)))
            .collect()
    }

    pub fn prose(&self, text: &str) -> Span {
        Span::Plain(self.with_key_titles(text))
    }

    pub fn source(&self, source: &str) -> Span {
        Span::Aside(format!("({})", self.with_key_titles(source)))
    }

    /// Replaces each key that a note has in backticks by that key's title, in quotation marks.
    fn with_key_titles(&self, text: &str) -> String {
        let title_of = |name: &str| {
            let mut definitions = self.rulebook.definitions.values();
            let key = definitions.find(|definition| definition.is_stored() && definition.name() == name);
            format!("“{}”", key.map_or_else(|| name.replace('_', " "), Definition::title))
        };
        let parts = text.split('`').enumerate();
        parts.map(|(index, part)| if index % 2 == 0 { part.to_owned() } else { title_of(part) }).collect()
    }

    /// Returns the title of each of the base's groups that is off, with the passage that it used to amend.
    pub fn find_withdrawn(&self) -> Vec<(Speaker, String)> {
        let Some(base) = self.base.map(|base| &base.program().rulebook) else { return Vec::new() };
        let is_withdrawn =
            |group: &usize| base.counterpart_origin(base.group_origin(*group), self.rulebook).is_none();
        let mut withdrawn = indexmap::IndexMap::new();
        for (id, definition) in base.iter() {
            let groups =
                definition.amendments.iter().filter_map(|(origin, _)| origin.group).filter(is_withdrawn);
            for group in groups {
                if let Some(from) =
                    base.counterpart(id, self.rulebook).and_then(|id| concern(&self.passages, id))
                {
                    withdrawn.entry(group).or_insert_with(|| (from, base.groups[group].title()));
                }
            }
        }
        withdrawn.into_values().collect()
    }
}
