//! Turns pest's parse tree into the syntax tree, and reports the mistakes that the grammar lets through.
//!
//! This file builds the items of a file. Each of the others adds the methods for one part of the language.

mod clause;
mod declaration;
mod example;
mod expression;
mod printed;
mod string;
mod table;

use std::sync::Arc;

use super::ast::{
    Annotation, Base, BundleDependency, BundleHeader, BundledFileHeader, GroupDeclaration, Item, Mark, Name,
    Remote, StringLiteral,
};
use super::grammar::Rule;
use super::parse_tree::Pair;
use super::token::{code_tokens, is_blank};
use crate::diagnostic::{Diagnostic, Diagnostics, Source, Span};

pub use expression::{COMPREHENSION_FUNCTIONS, parse_expression};
pub use string::strip_quotes;
pub use table::{has_column_headings, is_divider, too_many_cells};

/// Builds syntax from pairs. A method returns `None` once it has reported a mistake.
///
/// The grammar guarantees the shape of each pair, so a `?` on a missing child is never taken.
pub struct Builder<'a> {
    pub source: &'a Source,
    /// Where the text that pest parsed begins in the source.
    pub offset: usize,
    pub diagnostics: &'a mut Diagnostics,
}

/// Returns the text of a keyword as the keyword table spells it: in lower case, and single-spaced.
pub fn keyword(pair: &Pair<'_>) -> String {
    let text = pair.as_str();
    if !text.contains(is_blank) {
        return text.to_lowercase();
    }
    text.split(is_blank).filter(|word| !word.is_empty()).collect::<Vec<_>>().join(" ").to_lowercase()
}

/// Returns the direct children of a pair that one rule matched.
fn children(pair: Pair<'_>, rule: Rule) -> impl Iterator<Item = Pair<'_>> {
    pair.into_inner().filter(move |child| child.as_rule() == rule)
}

impl Builder<'_> {
    /// Returns the items that have no mistake.
    pub fn items(&mut self, pair: Pair<'_>) -> Vec<Item> {
        pair.into_inner().filter_map(|item| self.item(item)).collect()
    }

    fn item(&mut self, pair: Pair<'_>) -> Option<Item> {
        let mut parts = pair.clone().into_inner();
        let first = parts.next()?;
        Some(match pair.as_rule() {
            Rule::header => Item::Header {
                name: self.name(&parts.next()?),
                title: parts.next().map(|title| self.string(&title).text),
            },
            Rule::version => Item::Version(self.string(&parts.next()?)),
            Rule::extends => Item::Extends(parts.filter_map(|base| self.base(&base)).collect()),
            Rule::include => Item::Include(self.string(&parts.next()?)),
            Rule::switch => {
                let verb = keyword(&first);
                Item::Switch { on: verb != "withdraw", only: verb == "use only", names: self.names(pair) }
            }
            Rule::accept => Item::Accept {
                title: self.string(&parts.next()?),
                reason: parts.next().and_then(|because| self.strings(because)).map(|[reason]| reason.text),
            },
            Rule::note => Item::Note(self.note(pair)?),
            Rule::group => Item::Group(Arc::new(self.group(pair)?)),
            Rule::rewording => Item::Rewording(Arc::new(self.group(pair)?)),
            Rule::declaration => Item::Declaration(Arc::new(self.declaration(pair)?)),
            Rule::example => Item::Example(Arc::new(self.example(pair)?)),
            Rule::printed => Item::Printed(Arc::new(self.printed(pair)?)),
            Rule::bundle => Item::Bundle(BundleHeader {
                fingerprint: self.string(&parts.next()?),
                dependencies: parts.filter_map(|dependency| self.dependency(dependency)).collect(),
            }),
            Rule::bundled => Item::Bundled(BundledFileHeader {
                name: self.string(&parts.next()?).text,
                links: parts
                    .filter_map(|link| self.strings(link))
                    .map(|[path, file]| (path.text, file.text))
                    .collect(),
                span: self.trimmed_span(&pair),
            }),
            _ => return None,
        })
    }

    /// Builds one of the things that an `extends` names. Returns `None` for the commas between them.
    fn base(&self, pair: &Pair<'_>) -> Option<Base> {
        match pair.as_rule() {
            Rule::named => {
                let mut parts = pair.clone().into_inner();
                let name = self.name(&parts.next()?);
                Some(match parts.next_back() {
                    None => Base::Named(name),
                    Some(version) if version.as_rule() == Rule::string => {
                        Base::Pinned(name, self.string(&version))
                    }
                    Some(family) => Base::AnyGame { default: name, family: self.name(&family) },
                })
            }
            Rule::string => Some(Base::Path(self.string(pair))),
            Rule::remote => {
                let [path, repository, revision] = self.strings(pair.clone())?;
                Some(Base::Remote(Remote { path, repository, revision }))
            }
            _ => None,
        }
    }

    fn dependency(&self, pair: Pair<'_>) -> Option<BundleDependency> {
        let mut parts = pair.into_inner().skip(1);
        let name = self.name(&parts.next()?);
        Some(BundleDependency { name, version: parts.next().map(|version| self.string(&version).text) })
    }

    /// Returns the strings directly inside a pair, if there are exactly `N`.
    fn strings<const N: usize>(&self, pair: Pair<'_>) -> Option<[StringLiteral; N]> {
        children(pair, Rule::string).map(|string| self.string(&string)).collect::<Vec<_>>().try_into().ok()
    }

    /// Builds a group. A member with a mistake is left out, and the rest are kept.
    fn group(&mut self, pair: Pair<'_>) -> Option<GroupDeclaration> {
        let mut group = GroupDeclaration {
            kind: keyword(&children(pair.clone(), Rule::kw_group).next()?),
            optional: false,
            name: self.name(&children(pair.clone(), Rule::word).next()?),
            title: None,
            notes: Vec::new(),
            marks: Vec::new(),
            needs: Vec::new(),
            games: Vec::new(),
            instead_of: Vec::new(),
            declarations: Vec::new(),
            examples: Vec::new(),
            printed: Vec::new(),
        };
        for part in pair.into_inner() {
            match part.as_rule() {
                Rule::kw_optional => group.optional = true,
                Rule::string => group.title = Some(self.string(&part).text),
                Rule::note => group.notes.extend(self.note(part)),
                Rule::mark => group.marks.extend(self.group_mark(&part)),
                Rule::relation if keyword(&part).starts_with("needs") => group.needs.extend(self.names(part)),
                Rule::relation => group.instead_of.extend(self.names(part)),
                Rule::declaration => group.declarations.extend(self.declaration(part).map(Arc::new)),
                Rule::printed => group.printed.extend(self.printed(part).map(Arc::new)),
                Rule::games => group.games = self.names(part),
                Rule::example => {
                    if let Some(mut example) = self.example(part) {
                        if example.games.is_empty() {
                            example.games.clone_from(&group.games);
                        }
                        group.examples.push(Arc::new(example));
                    }
                }
                _ => {}
            }
        }
        Some(group)
    }

    fn group_mark(&mut self, pair: &Pair<'_>) -> Option<Mark> {
        match Mark::from_word(&keyword(pair))? {
            mark @ (Mark::Quiet | Mark::Common) => Some(mark),
            mark => self.fail(
                Diagnostic::error("misplaced", format!("`{mark}` cannot mark a whole group"))
                    .at(&self.span(pair), "")
                    .help("put it inside the braces of the declaration that it is for"),
            ),
        }
    }

    fn note(&self, pair: Pair<'_>) -> Option<Annotation> {
        let mut parts = pair.into_inner();
        Some(Annotation { kind: keyword(&parts.next()?), text: self.string(&parts.next()?).text })
    }

    fn name(&self, pair: &Pair<'_>) -> Name {
        Name { text: pair.as_str().to_lowercase(), span: self.span(pair) }
    }

    /// Returns the names directly inside a pair.
    fn names(&self, pair: Pair<'_>) -> Vec<Name> {
        children(pair, Rule::word).map(|name| self.name(&name)).collect()
    }

    /// Reports a mistake, and returns `None`.
    fn fail<T>(&mut self, error: Diagnostic) -> Option<T> {
        self.diagnostics.push(error);
        None
    }

    fn span(&self, pair: &Pair<'_>) -> Span {
        let range = pair.range();
        self.source.span(self.offset + range.start..self.offset + range.end)
    }

    /// Returns a pair's span without trailing space and comments. pest includes those when a rule ends in
    /// something optional that is absent.
    fn trimmed_span(&self, pair: &Pair<'_>) -> Span {
        let mut span = self.span(pair);
        span.end = span.start + span.text().trim_end_matches(is_blank).len();
        if span.text().contains('#')
            && let Some(last) = code_tokens(self.source.text(), span.start..span.end).last()
        {
            span.end = last.range().end;
        }
        span
    }
}
