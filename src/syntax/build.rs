//! Builds the items of a file from pest's pairs.

use std::sync::Arc;

use super::Rule;
use super::ast::{
    Annotation, Base, BundleHeader, BundledFileHeader, GroupDeclaration, Item, Name, Remote, StringLiteral,
    Template, TemplatePart,
};
use super::token::{code, is_blank};
use crate::diagnostic::{Diagnostic, Diagnostics, Source, Span};

pub type Pair<'i> = pest::iterators::Pair<'i, Rule>;

/// Methods give `None` once they have reported a mistake.
pub struct Builder<'a> {
    pub source: &'a Source,
    /// Where the parsed text begins in the source.
    pub offset: usize,
    pub diagnostics: &'a mut Diagnostics,
}

/// A keyword or a run of them, in lower case and single-spaced.
pub fn keyword(pair: &Pair<'_>) -> String {
    let text = pair.as_str();
    if !text.contains(is_blank) {
        return text.to_lowercase();
    }
    text.split(is_blank).filter(|word| !word.is_empty()).collect::<Vec<_>>().join(" ").to_lowercase()
}

/// The children of a pair that follow one rule.
pub fn children(pair: Pair<'_>, rule: Rule) -> impl Iterator<Item = Pair<'_>> {
    pair.into_inner().filter(move |child| child.as_rule() == rule)
}

impl Builder<'_> {
    pub fn items(&mut self, pair: Pair<'_>) -> Vec<Item> {
        pair.into_inner().filter_map(|item| self.item(item)).collect()
    }

    fn item(&mut self, pair: Pair<'_>) -> Option<Item> {
        let mut parts = pair.clone().into_inner();
        let first = parts.next()?;
        Some(match pair.as_rule() {
            Rule::header => Item::Header {
                name: self.name(&parts.next()?),
                title: parts.next().map(|title| self.text(&title).text),
            },
            Rule::version => Item::Version(self.text(&parts.next()?)),
            Rule::extends => Item::Extends(parts.filter_map(|base| self.base(&base)).collect()),
            Rule::include => Item::Include(self.text(&parts.next()?)),
            Rule::switch => {
                let names = children(pair, Rule::word).map(|name| self.name(&name)).collect();
                Item::Switch { on: keyword(&first) == "use", names }
            }
            Rule::note => Item::Note(self.note(pair)?),
            Rule::group => Item::Group(Arc::new(self.group(pair)?)),
            Rule::declaration => Item::Declaration(Arc::new(self.declaration(pair)?)),
            Rule::example => Item::Example(Arc::new(self.example(pair)?)),
            Rule::bundle => Item::Bundle(BundleHeader {
                fingerprint: self.text(&parts.next()?),
                footings: parts.filter_map(|footing| self.footing(footing)).collect(),
            }),
            Rule::bundled => Item::Bundled(BundledFileHeader {
                name: self.text(&parts.next()?).text,
                links: parts.filter_map(|link| self.strings(link)).map(|[a, b]| (a.text, b.text)).collect(),
                span: self.tight_span(&pair),
            }),
            _ => return None,
        })
    }

    fn base(&self, pair: &Pair<'_>) -> Option<Base> {
        match pair.as_rule() {
            Rule::shipped => Some(Base::Named(self.name(pair))),
            Rule::string => Some(Base::Path(self.text(pair))),
            Rule::remote => {
                let [path, repository, revision] = self.strings(pair.clone())?;
                Some(Base::Remote(Remote { path, repository, revision }))
            }
            _ => None,
        }
    }

    fn footing(&self, pair: Pair<'_>) -> Option<(Name, Option<String>)> {
        let mut parts = pair.into_inner().skip(1);
        Some((self.name(&parts.next()?), parts.next().map(|version| self.text(&version).text)))
    }

    fn strings<const N: usize>(&self, pair: Pair<'_>) -> Option<[StringLiteral; N]> {
        children(pair, Rule::string).map(|string| self.text(&string)).collect::<Vec<_>>().try_into().ok()
    }

    fn group(&mut self, pair: Pair<'_>) -> Option<GroupDeclaration> {
        let mut group = GroupDeclaration {
            kind: keyword(&children(pair.clone(), Rule::kw_group).next()?),
            optional: false,
            name: self.name(&children(pair.clone(), Rule::word).next()?),
            title: None,
            notes: Vec::new(),
            declarations: Vec::new(),
            examples: Vec::new(),
        };
        for part in pair.into_inner() {
            match part.as_rule() {
                Rule::kw_optional => group.optional = true,
                Rule::string => group.title = Some(self.text(&part).text),
                Rule::note => group.notes.extend(self.note(part)),
                Rule::declaration => group.declarations.extend(self.declaration(part).map(Arc::new)),
                Rule::example => group.examples.extend(self.example(part).map(Arc::new)),
                _ => {}
            }
        }
        Some(group)
    }

    pub fn note(&self, pair: Pair<'_>) -> Option<Annotation> {
        let mut parts = pair.into_inner();
        Some(Annotation { kind: keyword(&parts.next()?), text: self.text(&parts.next()?).text })
    }

    pub fn fail<T>(&mut self, error: Diagnostic) -> Option<T> {
        self.diagnostics.push(error);
        None
    }

    pub fn span(&self, pair: &Pair<'_>) -> Span {
        let span = pair.as_span();
        self.source.span(self.offset + span.start()..self.offset + span.end())
    }

    /// The span of a rule that ends in something optional, less the space that pest skipped looking for it.
    pub fn tight_span(&self, pair: &Pair<'_>) -> Span {
        let mut span = self.span(pair);
        span.end = span.start + span.text().trim_end_matches(is_blank).len();
        if span.text().contains('#') {
            span.end = code(self.source.text(), span.start..span.end)
                .last()
                .map_or(span.end, |last| last.range().end);
        }
        span
    }

    pub fn name(&self, pair: &Pair<'_>) -> Name {
        Name { text: pair.as_str().to_lowercase(), span: self.span(pair) }
    }

    /// The contents of a string, or a bare word as it stands.
    pub fn text(&self, pair: &Pair<'_>) -> StringLiteral {
        let text = if pair.as_rule() == Rule::string {
            unescape(unquoted(pair.as_str()))
        } else {
            pair.as_str().into()
        };
        StringLiteral { text, span: self.span(pair) }
    }

    pub fn template(&mut self, pair: &Pair<'_>) -> Option<Template> {
        let mut rest = unquoted(pair.as_str());
        let end = self.span(pair).start + pair.as_str().chars().next()?.len_utf8() + rest.len();
        let mut pieces = Vec::new();
        while let Some((open, _)) = rest.match_indices('{').find(|(at, _)| !rest[..*at].ends_with('\\')) {
            pieces.push(TemplatePart::Text(unescape(&rest[..open])));
            let start = end - rest.len() + open + 1;
            let Some((hole, after)) = rest[open + 1..].split_once('}') else {
                let error = Diagnostic::error("unclosed", "this `{` is never closed");
                let error = error.at(&self.source.span(start - 1..start), "it opens here");
                return self
                    .fail(error.help("add `}` after the expression, or write `\\{` for a plain brace"));
            };
            let (inner, forms) =
                hole.split_once(':').map_or((hole, None), |(inner, forms)| (inner, Some(forms)));
            let forms = forms.map(|forms| {
                let (one, many) = forms.split_once('|').unwrap_or((forms, forms));
                (unescape(one.trim()), unescape(many.trim()))
            });
            let expr = super::parse_expression(self.source, start..start + inner.len(), self.diagnostics)?;
            pieces.push(TemplatePart::Hole { expr, forms });
            rest = after;
        }
        pieces.push(TemplatePart::Text(unescape(rest)));
        Some(Template(pieces))
    }
}

pub fn unquoted(string: &str) -> &str {
    let mut chars = string.chars();
    chars.next();
    chars.next_back();
    chars.as_str()
}

/// Reads escapes, and each line break with the space around it as one space.
fn unescape(raw: &str) -> String {
    let mut text = String::with_capacity(raw.len());
    let mut chars = raw.chars().peekable();
    while let Some(c) = chars.next() {
        match c {
            // Any other backslash stays, as in a Windows path.
            '\\' => text.push(chars.next_if(|next| "\"“”„\\{}".contains(*next)).unwrap_or('\\')),
            '\n' | '\r' => {
                text.truncate(text.trim_end().len());
                while chars.next_if(|next| is_blank(*next)).is_some() {}
                text.push(' ');
            }
            '\u{a0}' => text.push(' '),
            _ => text.push(c),
        }
    }
    text
}
