//! Resolves a token to the thing that it names.

use std::ops::Range;

use super::expected::Expected;
use super::token_tree::is_string;
use super::view::Site;
use crate::check::{Function, OTHER, built_in_names};
use crate::combat::{fold_key, fold_name};
use crate::diagnostic::Span;
use crate::layer::Key;
use crate::syntax::ast::{Kind, Thing};
use crate::syntax::token::TokenKind;

/// Something that has a name. Two tokens name the same thing if their symbols are equal.
#[derive(Clone, PartialEq)]
pub enum Symbol {
    Definition(Key),
    /// A clause of a definition. A `let` is one too.
    Label(Key, String),
    Option(String),
    Group(String),
    /// An example, by its folded title.
    Example(String),
    /// A parameter, an actor or a loop variable, by where it is introduced.
    Local(Span),
    /// A side, unit or fighter of an example, by where it first appears.
    Participant(Thing, Span),
    /// `unit`, `enemy`, `other` and the like.
    Subject(Thing),
    /// A built-in member, with its owner.
    BuiltIn(Thing, String),
    Function(Function),
    /// A shipped ruleset.
    Shipped(String),
    /// A path, as it is written in the file called `from`.
    File {
        path: String,
        from: String,
    },
}

impl Site<'_> {
    pub fn symbol(self) -> Option<Symbol> {
        let (word, source) = (self.word(), self.tree.source);
        match self.expected() {
            Expected::Free => None,
            // The `unit` of `for each unit` is both a keyword and a local.
            Expected::Keyword(_) if self.back(1).is(&["each"]) => self.local(),
            Expected::Keyword(_) => None,
            Expected::Ruleset => Some(Symbol::Shipped(source.text()[self.ruleset_name()].to_lowercase())),
            Expected::Path => {
                let path = self.tree.as_typed(self.index).to_owned();
                Some(Symbol::File { path, from: source.name().to_owned() })
            }
            Expected::Group => Some(Symbol::Group(word)),
            Expected::Example => Some(Symbol::Example(fold_name(&word))),
            // The name of a `next` refers to its fact.
            Expected::Defined(Kind::Next, owner) => self.declared(Kind::Fact, owner),
            Expected::Defined(kind, owner) => self.declared(kind, owner),
            Expected::Type => self.declared(Kind::Choice, None),
            Expected::Option(_) => self.option(),
            Expected::Label => Some(Symbol::Label(self.key()?, word)),
            Expected::Key(_) => self.stored_key().map(Symbol::Definition),
            Expected::Datum(None) => self.special_flag(),
            Expected::Datum(Some(_)) => self.option().or_else(|| self.participant()),
            Expected::Party => self.participant(),
            Expected::Operand if is_string(self.token()) => self.participant(),
            Expected::Operand => self.operand(),
            Expected::Member if self.back(2).is(&["points"]) => self.declared(Kind::Bonus, None),
            Expected::Member => self.owners().into_iter().find_map(|owner| self.member(owner)),
        }
    }

    /// The bytes of the shipped name that this token is part of, which may hold `/` and `-`.
    pub fn ruleset_name(self) -> Range<usize> {
        let (mut first, mut last) = (self, self);
        while first.back(1).is(&["/", "-"]) {
            first = first.back(2);
        }
        while last.next().is(&["/", "-"]) && last.next().next().token().kind == TokenKind::Word {
            last = last.next().next();
        }
        first.token().start..last.token().range().end
    }

    /// The token that introduces the local which this token names.
    pub fn local_declaration(self) -> Option<Self> {
        let word = self.word();
        self.locals().into_iter().find(|name| name.word() == word)
    }

    fn declared(self, kind: Kind, owner: Option<Thing>) -> Option<Symbol> {
        let key = Key::new(kind, owner, self.word());
        self.view.declared.contains(&key).then_some(Symbol::Definition(key))
    }

    /// Resolves a bare name, in the checker's order of precedence.
    fn operand(self) -> Option<Symbol> {
        let is_call = self.next().is(&["("]);
        if !is_call && let Some(local) = self.local() {
            return Some(local);
        }
        if self.next().is(&["."])
            && let Some(participant) = self.participant()
        {
            return Some(participant);
        }
        if let Some(definition) = self.declared(Kind::Value, None) {
            return Some(definition);
        }
        if is_call && let Some(function) = Function::from_name(&self.word()) {
            return Some(Symbol::Function(function));
        }
        self.option().or_else(|| self.participant())
    }

    fn member(self, owner: Thing) -> Option<Symbol> {
        self.declared(Kind::Value, Some(owner)).or_else(|| {
            let name = self.word();
            built_in_names(Some(owner)).contains(&name.as_str()).then_some(Symbol::BuiltIn(owner, name))
        })
    }

    fn local(self) -> Option<Symbol> {
        let word = self.word();
        match self.local_declaration() {
            Some(name) if name.back(1).is(&["let"]) => Some(Symbol::Label(self.key()?, word)),
            Some(name) => Some(Symbol::Local(name.tree.span(name.index))),
            None if word == OTHER => self.far_end().map(Symbol::Subject),
            None if word == "enemy" => Some(Symbol::Subject(Thing::Side)),
            None => Thing::from_word(&word).map(Symbol::Subject),
        }
    }

    /// An option of any choice, even one that has been dropped or whose group is off.
    fn option(self) -> Option<Symbol> {
        let name = fold_key(&self.word());
        let rulebook = &self.view.rulebook;
        let present =
            rulebook.definitions.values().flat_map(|definition| definition.edits()).map(|(_, edit)| edit);
        let absent = rulebook.absent.iter().map(|(_, edit)| &**edit);
        let mut options = present.chain(absent).flat_map(|edit| &edit.options);
        options.any(|option| option.name.text == name).then_some(Symbol::Option(name))
    }

    fn participant(self) -> Option<Symbol> {
        let name = fold_name(&self.word());
        let found = self.participants().into_iter().rfind(|known| fold_name(known.name) == name)?;
        Some(Symbol::Participant(found.thing, found.span))
    }

    /// The flag that an item of an example's `special` list names.
    fn special_flag(self) -> Option<Symbol> {
        let key = |owner| Key::new(Kind::Fact, Some(owner), fold_key(&self.word()));
        let mut keys = [Thing::Unit, Thing::Fighter].into_iter().map(key);
        keys.find(|key| self.view.declared.contains(key)).map(Symbol::Definition)
    }
}
