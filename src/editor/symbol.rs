//! What a name stands for, where that is declared, and where it is mentioned.

use super::reach::LINKS;
use super::sketch::is_string;
use super::slot::Expected;
use super::view::{Site, View};
use crate::check::Scalar;
use crate::check::partial::{FUNCTIONS, OTHER, built_in};
use crate::combat::{fold_key, fold_name};
use crate::diagnostic::Span;
use crate::layer::{Key, Space};
use crate::load::shipped;
use crate::syntax::ast::{Edit, Kind, Thing};
use crate::syntax::token::TokenKind;

#[derive(Clone, PartialEq)]
pub enum Symbol {
    Definition(Key),
    /// A clause of a definition. A `let` is one too.
    Label(Key, String),
    Option(String),
    Group(String),
    Example(String),
    /// A parameter or the name of a loop, by where it is introduced.
    Local(Span),
    /// A side, unit or fighter of an example, by where it first appears.
    Party(Thing, Span),
    /// `unit`, `enemy`, `other` and the like.
    Subject(Thing),
    BuiltIn(Thing, String),
    Function(&'static str, &'static str),
    Shipped(String),
    /// A path, and the file that it leads from.
    File(String, String),
}

impl Site<'_> {
    pub fn symbol(self) -> Option<Symbol> {
        self.resolve(LINKS)
    }

    pub(super) fn resolve(self, links: usize) -> Option<Symbol> {
        let word = self.word();
        let declared = |key: Key| self.view.declared.contains(&key).then_some(Symbol::Definition(key));
        match self.slot() {
            Expected::Free => None,
            Expected::Keyword(_) => self.local().filter(|_| self.back(1).is(&["each"])),
            Expected::Ruleset => {
                Some(Symbol::Shipped(self.sketch.source.text()[self.ruleset_name()].to_lowercase()))
            }
            Expected::Path => Some(Symbol::File(
                self.sketch.as_typed(self.index).to_owned(),
                self.sketch.source.name().to_owned(),
            )),
            Expected::Group => Some(Symbol::Group(word)),
            Expected::Example => Some(Symbol::Example(fold_name(&word))),
            // A `next` is part of the story of its fact.
            Expected::Defined(Kind::Next, owner) => declared(Key::new(Kind::Fact, owner, word)),
            Expected::Defined(kind, owner) => declared(Key::new(kind, owner, word)),
            Expected::Type => declared(Key::new(Kind::Choice, None, word)),
            Expected::Option(_) => self.option(),
            Expected::Label => Some(Symbol::Label(self.key()?, word)),
            Expected::Key(_) => self.stored().map(Symbol::Definition),
            Expected::Datum(None) => self.flag().map(Symbol::Definition),
            Expected::Datum(Some(_)) => self.option().or_else(|| self.party()),
            Expected::Party => self.party(),
            Expected::Operand if is_string(self.token()) => self.party(),
            Expected::Operand => {
                let called = self.next().is(&["("]);
                let function = FUNCTIONS.iter().find(|(name, _)| called && *name == word);
                (self.local().filter(|_| !called))
                    .or_else(|| self.party().filter(|_| self.next().is(&["."])))
                    .or_else(|| declared(Key::new(Kind::Value, None, word.clone())))
                    .or_else(|| function.map(|(name, example)| Symbol::Function(name, example)))
                    .or_else(|| self.option())
                    .or_else(|| self.party())
            }
            Expected::Member if self.back(2).is(&["points"]) => declared(Key::new(Kind::Bonus, None, word)),
            Expected::Member => self.owners(links).into_iter().find_map(|owner| {
                let is_built_in = built_in(Some(owner)).contains(&word.as_str());
                declared(Key::new(Kind::Value, Some(owner), word.clone()))
                    .or_else(|| is_built_in.then(|| Symbol::BuiltIn(owner, word.clone())))
            }),
        }
    }

    /// What stands before the dot that this token follows: every thing, if that cannot be told.
    pub fn owners(self, links: usize) -> Vec<Thing> {
        let of = self.back(2).type_of_term(links);
        match of.scalar {
            _ if of.list => Vec::new(),
            Scalar::Thing(thing) => vec![thing],
            Scalar::Unknown => vec![Thing::Unit, Thing::Fighter, Thing::Side, Thing::Combat],
            _ => Vec::new(),
        }
    }

    /// The bytes of the shipped name that this token is part of, which may hold `/` and `-`.
    pub fn ruleset_name(self) -> std::ops::Range<usize> {
        let (mut first, mut last) = (self, self);
        while first.back(1).is(&["/", "-"]) {
            first = first.back(2);
        }
        while last.next().is(&["/", "-"]) && last.next().next().token().kind == TokenKind::Word {
            last = last.next().next();
        }
        first.token().start..last.token().range().end
    }

    fn local(self) -> Option<Symbol> {
        let word = self.word();
        match self.locals().into_iter().find(|name| name.word() == word) {
            Some(name) if name.back(1).is(&["let"]) => Some(Symbol::Label(self.key()?, word)),
            Some(name) => Some(Symbol::Local(name.sketch.span(name.index))),
            None if word == OTHER => self.far_end().map(Symbol::Subject),
            None if word == "enemy" => Some(Symbol::Subject(Thing::Side)),
            None => Thing::from_word(&word).map(Symbol::Subject),
        }
    }

    fn option(self) -> Option<Symbol> {
        let name = fold_key(&self.word());
        let rulebook = &self.view.rulebook;
        let edits = rulebook.definitions.values().flat_map(|it| it.edits()).map(|(_, edit)| edit);
        let mut options =
            edits.chain(rulebook.absent.iter().map(|(_, edit)| &**edit)).flat_map(|edit| &edit.options);
        options.any(|(_, option)| option.text == name).then_some(Symbol::Option(name))
    }

    fn party(self) -> Option<Symbol> {
        let name = fold_name(&self.word());
        let (thing, _, span) = self.cast().into_iter().rfind(|(_, text, _)| fold_name(text) == name)?;
        Some(Symbol::Party(thing, span))
    }

    /// The flag that this member of `special` names.
    fn flag(self) -> Option<Key> {
        let keys = [Thing::Unit, Thing::Fighter]
            .map(|owner| Key::new(Kind::Fact, Some(owner), fold_key(&self.word())));
        keys.into_iter().find(|key| self.view.declared.contains(key))
    }

    /// Whether this mention of a symbol is what brings it into being.
    fn declares(self, symbol: &Symbol) -> bool {
        let Some(node) = self.node() else { return false };
        let last = self.back(1);
        match symbol {
            Symbol::Definition(key) => {
                self.index == node.name && node.edit == Edit::Declare && self.key().as_ref() == Some(key)
            }
            Symbol::Group(_) => node.is_group(),
            Symbol::Example(_) => self.index == node.name,
            Symbol::Label(..) if last.is(&["let"]) => !self.back(2).is(&["replace"]),
            Symbol::Label(..) => self.next().is(&[":"]) && !last.is(&["replace"]),
            Symbol::Option(_) => {
                let mut verbs = (node.name..self.index).rev().map(|index| self.at(index));
                node.kind() == Some(Kind::Choice)
                    && verbs.find(|verb| verb.is(&["add", "drop"])).is_none_or(|verb| verb.is(&["add"]))
            }
            _ => false,
        }
    }
}

impl<'a> View<'a> {
    /// The mentions of a symbol that `take` picks.
    fn spans(&'a self, symbol: &Symbol, take: impl Fn(Site<'a>) -> bool) -> Vec<Span> {
        let name = fold_key(match symbol {
            Symbol::Definition(key) => &key.name,
            Symbol::Local(span) | Symbol::Party(_, span) => span.text().trim_matches('"'),
            Symbol::Function(name, _) => name,
            Symbol::Subject(_) => return Vec::new(),
            Symbol::Label(_, name)
            | Symbol::Option(name)
            | Symbol::Group(name)
            | Symbol::Example(name)
            | Symbol::BuiltIn(_, name)
            | Symbol::Shipped(name)
            | Symbol::File(name, _) => name,
        });
        let all =
            self.sketches.iter().flat_map(|sketch| sketch.indices().map(|index| self.site(sketch, index)));
        all.filter(|site| site.token().kind != TokenKind::Sign && fold_key(&site.word()) == name)
            .filter(|site| take(*site) && site.symbol().as_ref() == Some(symbol))
            .map(|site| site.sketch.span(site.index))
            .collect()
    }

    pub fn mentions(&'a self, symbol: &Symbol) -> Vec<Span> {
        self.spans(symbol, |_| true)
    }

    pub fn declarations(&'a self, symbol: &Symbol) -> Vec<Span> {
        let layers = self.rulebook.stack.layers.iter();
        match symbol {
            Symbol::Local(span) | Symbol::Party(_, span) => return vec![span.clone()],
            Symbol::Shipped(name) => {
                let file = format!("{}{}.rules", shipped::FOLDER, name.replace('-', "_"));
                let named = layers.filter(|layer| layer.shipped && layer.files[0].name() == file);
                return named.map(|layer| layer.name.span.clone()).collect();
            }
            Symbol::File(path, from) => {
                let links = layers.flat_map(|layer| &layer.links).filter(|link| link.from.name() == from);
                let named =
                    links.filter(|link| link.path == *path || (link.is_remote && link.path.ends_with(path)));
                return named.map(|link| link.to.span(0..0)).take(1).collect();
            }
            _ => {}
        }
        let found = self.spans(symbol, |site| site.declares(symbol));
        match symbol {
            // `base` and `default` are never written where they are declared.
            Symbol::Label(key, label) if found.is_empty() => {
                let clauses = self.rulebook.definitions.get(key).into_iter().flat_map(|it| &it.clauses);
                clauses
                    .filter(|it| it.answers_to(label))
                    .map(|it| it.versions[0].clause.span.clone())
                    .collect()
            }
            _ => found,
        }
    }

    /// The choices that have an option.
    pub fn choices_with(&self, option: &str) -> impl Iterator<Item = &crate::layer::Definition> {
        let choices = self.rulebook.definitions.iter().filter(|(key, _)| key.space == Space::Choice);
        choices.map(|(_, choice)| choice).filter(move |choice| choice.options().contains(&option))
    }
}
