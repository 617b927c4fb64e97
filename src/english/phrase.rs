//! Words, some of which are terms that lead to their definitions.

use crate::diagnostic::words::title_from;
use crate::layer::Key;

#[derive(Clone, Default, PartialEq)]
pub struct Phrase(pub Vec<TextRun>);

#[derive(Clone, PartialEq)]
pub struct TextRun {
    pub text: String,
    pub term: Option<Key>,
}

/// Puts phrases and plain words end to end.
macro_rules! phrase {
    ($($part:expr),*) => {
        $crate::english::Phrase([$($crate::english::Phrase::from($part).0),*].concat())
    };
}
pub(crate) use phrase;

impl From<String> for Phrase {
    fn from(text: String) -> Self {
        Self(if text.is_empty() { Vec::new() } else { vec![TextRun { text, term: None }] })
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
    pub fn term(text: impl Into<String>, key: Key) -> Self {
        Self(vec![TextRun { text: text.into(), term: Some(key) }])
    }

    pub fn is_empty(&self) -> bool {
        self.0.is_empty()
    }

    pub fn text(&self) -> String {
        self.0.iter().map(|run| run.text.as_str()).collect()
    }

    pub fn between(items: impl IntoIterator<Item = Self>, separator: &str) -> Self {
        items
            .into_iter()
            .reduce(|mut all, item| {
                all.0.extend(phrase![separator, item].0);
                all
            })
            .unwrap_or_default()
    }

    /// As in "a, b and c".
    pub fn listed(items: impl IntoIterator<Item = Self>, word: &str) -> Self {
        let mut items: Vec<Self> = items.into_iter().collect();
        match items.pop() {
            Some(last) if !items.is_empty() => phrase![Self::between(items, ", "), format!(" {word} "), last],
            last => last.into(),
        }
    }

    pub fn bracketed(self) -> Self {
        phrase!["(", self, ")"]
    }

    /// With a capital and a full stop.
    pub fn sentence(mut self) -> Self {
        if let Some(first) = self.0.iter_mut().find(|run| run.text != "(") {
            first.text = title_from(&first.text);
        }
        phrase![self, "."]
    }
}
