//! The sentences by which two versions of a definition differ.

use rustc_hash::FxHashSet;

use super::definition::Sentence;
use super::writer::English;
use crate::layer::{DefId, Origin};
use crate::syntax::ast::Verb;

/// What a definition no longer says, and what it now says.
#[derive(Default)]
pub struct Revision {
    pub removed: String,
    pub added: String,
}

impl Revision {
    pub fn between(old: &[Sentence], new: &[Sentence]) -> Self {
        Self { removed: missing_from(old, new), added: missing_from(new, old) }
    }
}

/// Joins the sentences that `others` lacks. An exception brings with it the sentence that it qualifies.
fn missing_from(sentences: &[Sentence], others: &[Sentence]) -> String {
    let others: FxHashSet<String> = others.iter().map(|other| other.words.text()).collect();
    let is_missing = |sentence: &&Sentence| !others.contains(&sentence.words.text());
    let mut missing = Vec::new();
    for clause in sentences.chunk_by(|_, next| next.is_exception) {
        if clause.iter().any(|sentence| is_missing(&sentence)) {
            missing.push(clause[0].text());
            missing.extend(clause[1..].iter().filter(is_missing).map(Sentence::text));
        }
    }
    missing.join(" ")
}

impl English<'_> {
    /// What one group, or one ruleset outside its groups, does to a definition.
    pub fn revision(&self, id: DefId, author: Origin) -> Revision {
        let definition = &self.program.rulebook.definitions[id];
        if definition.origin == author {
            return Revision::between(&[], &self.sentences(id));
        }
        // Other amendments that only add clauses are left out, so that hundreds of them take no longer each than one.
        let mut after = definition.clone();
        after.clauses.retain(|history| {
            let is_relevant = |origin: Origin| origin == author || origin == definition.origin;
            history.versions[0].clause.verb == Verb::Let
                || history.versions.iter().any(|it| is_relevant(it.origin))
        });
        let mut before = after.clone();
        before.omit(|origin, _| origin == author);
        Revision::between(&self.sentences_of(id, &before), &self.sentences_of(id, &after))
    }
}
