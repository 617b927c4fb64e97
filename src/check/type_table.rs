//! The type of every expression that the checker has seen.

use std::sync::OnceLock;

use rustc_hash::FxHashMap;

use super::types::Type;
use crate::diagnostic::Span;

/// The types of expressions, and of the names of loops, by their spans. Only the checker infers types: whatever
/// else needs one looks it up here.
///
/// Most runs never look, so recording is only a push, and the index is built by the first lookup.
#[derive(Debug, Default)]
pub struct TypeTable {
    entries: Vec<(TextId, Type)>,
    index: OnceLock<FxHashMap<TextId, Type>>,
}

/// Identifies a span by the address and length of its text. A table is therefore valid only while the sources
/// that were checked are alive, and knows nothing of another copy of the same file.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash)]
struct TextId {
    address: usize,
    length: usize,
}

impl TextId {
    fn new(span: &Span) -> Self {
        Self { address: span.source.text().as_ptr().addr() + span.start, length: span.end - span.start }
    }
}

impl TypeTable {
    pub(super) fn record(&mut self, span: &Span, ty: Type) {
        self.entries.push((TextId::new(span), ty));
    }

    /// Returns `None` for a span that the checker never reached, such as one in a clause that was replaced.
    pub fn get(&self, span: &Span) -> Option<Type> {
        self.index.get_or_init(|| self.entries.iter().copied().collect()).get(&TextId::new(span)).copied()
    }
}
