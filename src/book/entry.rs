//! A definition's sentences, beside those that its base had.

use std::sync::Arc;

use crate::english::{English, Sentence};
use crate::layer::{DefId, Origin};
use crate::syntax::ast::Clause;

#[derive(Clone, Copy, PartialEq)]
pub enum State {
    Kept,
    Added,
    Gone,
}

pub struct EntryLine {
    pub sentence: Sentence,
    pub state: State,
    /// Who wrote it, or who took it away.
    pub author: Option<Origin>,
}

pub struct BookEntry {
    /// Whether there is a base, and it has nothing of this name.
    pub is_new: bool,
    pub lines: Vec<EntryLine>,
}

/// The clause as first written, which a pack shares with its base however it has been replaced.
fn slot(sentence: &Sentence) -> Option<*const Clause> {
    sentence.version.as_ref().map(|(_, first)| Arc::as_ptr(first))
}

fn is_same(a: &Sentence, b: &Sentence) -> bool {
    match (&a.version, &b.version) {
        (Some((old, _)), Some((new, _))) if Arc::ptr_eq(&old.clause, &new.clause) => true,
        _ => a.words == b.words,
    }
}

impl BookEntry {
    pub fn new<'a>(english: &'a English<'a>, base: Option<&'a English<'a>>, id: DefId) -> Self {
        let definition = &english.program.rulebook.definitions[id];
        let old = base.and_then(|base| {
            Some(base.sentences(english.program.rulebook.counterpart(id, &base.program.rulebook)?))
        });
        let line = |sentence: Sentence| {
            let is_added = old.as_ref().is_some_and(|old| !old.iter().any(|it| is_same(it, &sentence)));
            EntryLine {
                author: sentence.origin(),
                state: if is_added { State::Added } else { State::Kept },
                sentence,
            }
        };
        let mut lines: Vec<EntryLine> = english.sentences(id).into_iter().map(line).collect();
        for sentence in old.iter().flatten() {
            if lines.iter().any(|line| is_same(&line.sentence, sentence)) {
                continue;
            }
            let successor =
                |line: &EntryLine| line.state == State::Added && slot(&line.sentence) == slot(sentence);
            let at = lines.iter().position(successor).unwrap_or(lines.len());
            let labelled = definition
                .clauses
                .iter()
                .find(|it| Some(Arc::as_ptr(&it.versions[0].clause)) == slot(sentence));
            let last = labelled.and_then(|it| it.versions.last());
            let author = last.filter(|last| Some(last.origin) > sentence.origin()).map(|last| last.origin);
            lines.insert(at, EntryLine { sentence: sentence.clone(), state: State::Gone, author });
        }
        Self { is_new: base.is_some() && old.is_none(), lines }
    }

    pub fn is_amended(&self) -> bool {
        self.lines.iter().any(|line| line.state != State::Kept)
    }
}
