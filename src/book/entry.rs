//! A definition's sentences, each marked by how it differs from the base rules.

use std::sync::Arc;

use crate::english::{English, Sentence};
use crate::layer::{DefId, Definition, Origin};
use crate::syntax::ast::Clause;

/// One definition in English.
pub struct BookEntry {
    /// Whether there is a base, and it has no such definition.
    pub is_new: bool,
    /// The sentences in force, together with those that only the base has.
    pub lines: Vec<EntryLine>,
}

pub struct EntryLine {
    pub sentence: Sentence,
    pub status: LineStatus,
    /// The ruleset or group that wrote it, or that took it away.
    pub author: Option<Origin>,
}

/// How a sentence compares with the base's version of its definition. It is `Kept` if the base has none.
#[derive(Clone, Copy, PartialEq)]
pub enum LineStatus {
    Kept,
    Added,
    Removed,
}

impl BookEntry {
    pub fn new<'a>(english: &'a English<'a>, base: Option<&'a English<'a>>, id: DefId) -> Self {
        let rulebook = &english.program.rulebook;
        let old_sentences =
            base.and_then(|base| Some(base.sentences(rulebook.counterpart(id, &base.program.rulebook)?)));
        let mut entry = Self { is_new: base.is_some() && old_sentences.is_none(), lines: Vec::new() };
        for sentence in english.sentences(id) {
            let status = match &old_sentences {
                Some(old) if !old.iter().any(|old| is_same(old, &sentence)) => LineStatus::Added,
                _ => LineStatus::Kept,
            };
            entry.lines.push(EntryLine { author: sentence.origin(), status, sentence });
        }
        for old in old_sentences.into_iter().flatten() {
            if !entry.lines.iter().any(|line| is_same(&line.sentence, &old)) {
                entry.insert_removed(old, &rulebook.definitions[id]);
            }
        }
        entry
    }

    /// Inserts a sentence that only the base has: just before the one that replaced it, or else at the end.
    fn insert_removed(&mut self, sentence: Sentence, definition: &Definition) {
        let clause = clause_identity(&sentence);
        let is_replacement =
            |line: &EntryLine| line.status == LineStatus::Added && clause_identity(&line.sentence) == clause;
        let position = self.lines.iter().position(is_replacement).unwrap_or(self.lines.len());

        // The author is whoever last replaced or dropped the clause, if that came after the sentence was written.
        let history = definition
            .clauses
            .iter()
            .find(|history| Some(Arc::as_ptr(&history.versions[0].clause)) == clause);
        let last_author = history.and_then(|history| history.versions.last()).map(|version| version.origin);
        let author = if last_author > sentence.origin() { last_author } else { None };
        self.lines.insert(position, EntryLine { sentence, status: LineStatus::Removed, author });
    }

    pub fn is_amended(&self) -> bool {
        self.lines.iter().any(EntryLine::is_changed)
    }
}

impl EntryLine {
    pub fn is_changed(&self) -> bool {
        self.status != LineStatus::Kept
    }
}

/// Identifies a sentence's clause by the address of its first version. A pack shares that syntax with its base,
/// however it has since replaced the clause.
fn clause_identity(sentence: &Sentence) -> Option<*const Clause> {
    sentence.version.as_ref().map(|(_, first)| Arc::as_ptr(first))
}

/// Whether two sentences come from the same version of a clause, or else read the same.
fn is_same(a: &Sentence, b: &Sentence) -> bool {
    match (&a.version, &b.version) {
        (Some((a, _)), Some((b, _))) if Arc::ptr_eq(&a.clause, &b.clause) => true,
        _ => a.words == b.words,
    }
}
