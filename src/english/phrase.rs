//! Text that is built up in runs, and noun phrases.

use crate::diagnostic::words::title_from;

/// Text, as runs that are never merged. Wordings are compared and edited run by run.
#[derive(Clone, Default, PartialEq)]
pub struct Phrase(pub Vec<String>);

/// Concatenates phrases and strings.
macro_rules! phrase {
    ($($part:expr),*) => {
        $crate::english::Phrase([$($crate::english::Phrase::from($part).0),*].concat())
    };
}
pub(crate) use phrase;

impl From<String> for Phrase {
    fn from(text: String) -> Self {
        Self(if text.is_empty() { Vec::new() } else { vec![text] })
    }
}

impl From<&str> for Phrase {
    fn from(text: &str) -> Self {
        text.to_owned().into()
    }
}

impl From<&Self> for Phrase {
    fn from(phrase: &Self) -> Self {
        phrase.clone()
    }
}

impl From<Option<Self>> for Phrase {
    fn from(phrase: Option<Self>) -> Self {
        phrase.unwrap_or_default()
    }
}

impl Phrase {
    pub fn is_empty(&self) -> bool {
        self.0.is_empty()
    }

    pub fn text(&self) -> String {
        self.0.concat()
    }

    pub fn runs(&self) -> &[String] {
        &self.0
    }

    pub fn strip_prefix(&self, prefix: &Self) -> Option<Self> {
        self.0.strip_prefix(prefix.runs()).map(|rest| Self(rest.to_vec()))
    }

    pub fn strip_suffix(&self, suffix: &Self) -> Option<Self> {
        self.0.strip_suffix(suffix.runs()).map(|rest| Self(rest.to_vec()))
    }

    pub fn append(&mut self, more: Self) {
        self.0.extend(more.0);
    }

    /// Removes any spaces at the end of the last run.
    pub fn trim_end(mut self) -> Self {
        if let Some(last) = self.0.last_mut() {
            last.truncate(last.trim_end().len());
        }
        self
    }

    /// Joins phrases with a separator.
    pub fn join(items: impl IntoIterator<Item = Self>, separator: &str) -> Self {
        items
            .into_iter()
            .reduce(|mut all, item| {
                all.append(phrase![separator, item]);
                all
            })
            .unwrap_or_default()
    }

    /// As in "a, b and c".
    pub fn listed(items: impl IntoIterator<Item = Self>, conjunction: &str) -> Self {
        let mut items: Vec<Self> = items.into_iter().collect();
        match items.pop() {
            Some(last) if !items.is_empty() => {
                phrase![Self::join(items, ", "), format!(" {conjunction} "), last]
            }
            last => last.into(),
        }
    }

    pub fn bracketed(self) -> Self {
        phrase!["(", self, ")"]
    }

    /// With a capital and a full stop.
    pub fn sentence(mut self) -> Self {
        if let Some(first) = self.0.iter_mut().find(|run| *run != "(") {
            *first = title_from(first);
        }
        phrase![self, "."]
    }
}

/// A noun phrase.
#[derive(Clone, Default)]
pub struct Noun {
    pub words: Phrase,
    pub plural: bool,
    /// Whether any words after it would seem to be part of it, as after "the sum of a and b".
    pub open_ended: bool,
}

impl<T: Into<Phrase>> From<T> for Noun {
    fn from(words: T) -> Self {
        Self { words: words.into(), ..Self::default() }
    }
}

impl Noun {
    pub fn open_ended(words: Phrase) -> Self {
        Self { words, plural: false, open_ended: true }
    }

    /// Returns its words, in brackets if it is open-ended, so that more words can follow.
    pub fn closed(self) -> Phrase {
        if self.open_ended { self.words.bracketed() } else { self.words }
    }

    /// As in "the unit’s size" or, where that would be clumsy, "the size of the unit’s leader".
    pub fn possessive(self, owned: Phrase) -> Phrase {
        let text = self.words.text();
        if text.contains('’') || text.len() > 30 {
            phrase!["the ", owned, " of ", self.closed()]
        } else {
            phrase![self.words, if text.ends_with('s') { "’ " } else { "’s " }, owned]
        }
    }
}
