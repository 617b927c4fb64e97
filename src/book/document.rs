//! A book as a tree of sections, paragraphs and tables, which `html` and `markdown` each render.
//!
//! Its text is not escaped: each renderer does that in its own way. A `class` is a name in `style.css`.

#[derive(PartialEq)]
pub enum Node {
    /// Its heading's level is its depth in the tree.
    Section {
        class: &'static str,
        anchor: Option<String>,
        title: String,
        body: Vec<Node>,
    },
    Paragraph {
        class: &'static str,
        spans: Vec<Span>,
    },
    /// A numbered list.
    List(Vec<Span>),
    Table(Table),
}

/// A run of text within a line.
#[derive(Clone, PartialEq)]
pub enum Span {
    Plain(String),
    /// The few words that begin a paragraph and say what it is about.
    Lead(String),
    /// A remark of less importance, such as a source.
    Aside(String),
    Link {
        text: String,
        anchor: String,
    },
}

#[derive(PartialEq)]
pub struct Table {
    pub class: &'static str,
    /// What the columns stand for, if their headings are only numbers or options.
    pub caption: Option<String>,
    pub headings: Vec<String>,
    /// The first cell of a row is its heading.
    pub rows: Vec<Vec<Vec<Span>>>,
}

impl Node {
    /// Returns `None` if the body is empty.
    pub fn section(
        class: &'static str,
        anchor: Option<String>,
        title: &str,
        body: Vec<Self>,
    ) -> Option<Self> {
        (!body.is_empty()).then(|| Self::Section { class, anchor, title: title.to_owned(), body })
    }

    /// A paragraph. Renderers put a space between its spans.
    pub fn paragraph(class: &'static str, spans: impl IntoIterator<Item = Span>) -> Self {
        Self::Paragraph { class, spans: spans.into_iter().collect() }
    }
}

impl Span {
    pub fn plain(text: impl Into<String>) -> Self {
        Self::Plain(text.into())
    }

    /// A title as the lead of a paragraph, with a full stop unless it ends in other punctuation.
    pub fn lead(title: &str) -> Self {
        let stop = if title.ends_with(['.', '!', '?', ':']) { "" } else { "." };
        Self::Lead(format!("{title}{stop}"))
    }
}
