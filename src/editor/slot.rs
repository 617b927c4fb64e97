//! What kind of name belongs at a place, judged by the words around it.

use super::keywords::{self as words, BEFORE_OPERAND};
use super::sketch::{TokenNode, is_string};
use super::view::Site;
use crate::layer::{Key, Space};
use crate::syntax::ast::{Kind, Thing};
use crate::syntax::token::TokenKind;

pub type Keywords = Vec<&'static [&'static str]>;

pub enum Expected {
    /// A title, a note, or a name that nothing refers to.
    Free,
    Keyword(Keywords),
    Ruleset,
    Path,
    Group,
    Example,
    /// The name of a definition, outside any expression.
    Defined(Kind, Option<Thing>),
    Type,
    /// An option of this choice, or else of any.
    Option(Option<Key>),
    Label,
    /// The start of a term.
    Operand,
    /// After a dot.
    Member,
    /// The start of an entry in an example, for this thing.
    Key(Thing),
    /// What an entry gives for this fact or outcome.
    Datum(Option<Key>),
    /// The name of a side, unit or fighter in an example.
    Party,
}

impl Site<'_> {
    pub fn slot(self) -> Expected {
        let Some(node) = self.node().filter(|node| node.tokens.start != self.index) else {
            return Expected::Keyword(self.beginnings());
        };
        let last = self.back(1);
        if self.index == node.tokens.start + 1 && last.is(&["amend", "remove", "optional"]) {
            return Expected::Keyword(vec![if last.is(&["optional"]) {
                words::GROUPS
            } else {
                words::KINDS
            }]);
        }
        let listed = self.index == node.name || last.is(&[",", "/", "-"]);
        match node.word.as_str() {
            "example" => self.in_example(node),
            "extends" | "include" if listed && is_string(self.token()) => Expected::Path,
            "extends" if listed => Expected::Ruleset,
            "use" | "withdraw" if listed => Expected::Group,
            _ if is_string(self.token()) => Expected::Free,
            _ if node.is_group() && self.index == node.name => Expected::Group,
            _ => match node.kind() {
                Some(kind) => self.in_declaration(node, kind),
                None if self.index <= node.name => Expected::Free,
                None => Expected::Keyword(self.beginnings()),
            },
        }
    }

    /// What may begin here, at the top of a file or in a group.
    fn beginnings(self) -> Keywords {
        let mut all = vec![words::EDITS, words::KINDS, words::NOTES];
        all.extend(self.parent().is_none().then_some(words::HEADS));
        all
    }

    fn wants_operand(self) -> bool {
        let last = self.back(1);
        last.is_keyword(BEFORE_OPERAND)
            || (last.token().kind == TokenKind::Sign && !last.is(&[")", "]", "{", "}", ":"]))
    }

    /// Anything inside an expression, or just after one, where `otherwise` may follow it.
    fn in_expression(self, mut otherwise: Keywords) -> Expected {
        let last = self.back(1);
        // `5+` ends a line, and `1..` ends some bounds.
        let ends_number = (last.is(&["+"]) && self.token().starts_line && self.follows_target())
            || (last.is(&["."]) && self.back(2).is(&["."]));
        if last.is(&["."]) && !ends_number {
            return Expected::Member;
        }
        if self.wants_operand() && !ends_number {
            return Expected::Operand;
        }
        if self.parent().is_some_and(|open| !open.is(&["{"])) {
            otherwise.clear();
        }
        let ended = last.is(&["{", "}", ":"]) || is_string(last.token());
        otherwise.extend((!ended).then_some(words::OPERATORS));
        Expected::Keyword(otherwise)
    }

    fn follows_target(self) -> bool {
        let number = self.back(2).token();
        number.text.parse::<u32>().is_ok() && number.range().end == self.back(1).token().start
    }

    fn in_declaration(self, node: &TokenNode, kind: Kind) -> Expected {
        let last = self.back(1);
        if self.index < node.name {
            return Expected::Keyword(vec![words::THINGS]);
        }
        if self.index == node.name {
            return Expected::Defined(kind, node.owner);
        }
        let body = node.body.filter(|body| *body < self.index);
        let in_body = body.is_some_and(|body| self.sketch.around(self.index).any(|open| open == body));
        match kind {
            _ if body.is_some() && !in_body => Expected::Keyword(self.beginnings()),
            Kind::Choice if last.is(&["=", ",", "add", "drop"]) => Expected::Option(self.key()),
            Kind::Choice if in_body => Expected::Keyword(vec![words::OPTIONS, words::NOTES]),
            Kind::Table if in_body => Expected::Option(None),
            Kind::Sequence if in_body => Expected::Defined(Kind::Step, None),
            _ if in_body => self.in_clauses(kind),
            _ if last.is(&[":"]) || (last.is(&["of"]) && self.back(2).is(&["list"])) => Expected::Type,
            _ if last.is_keyword(&["each", "best", "per"]) => Expected::Keyword(vec![&words::THINGS[1..]]),
            _ if self.token().starts_line && !self.wants_operand() => {
                self.in_expression([self.beginnings(), vec![words::ACTORS]].concat())
            }
            Kind::Fact | Kind::Outcome => self.in_expression(vec![words::STORAGE]),
            Kind::Bonus | Kind::Tiebreak => self.in_expression(vec![words::REACHES]),
            Kind::Step | Kind::Forbid | Kind::Warn => self.in_expression(vec![words::ACTORS]),
            _ => self.in_expression(Vec::new()),
        }
    }

    fn in_clauses(self, kind: Kind) -> Expected {
        let last = self.back(1);
        if last.is_keyword(&["replace", "drop", "let"]) || self.next().is(&[":"]) {
            return Expected::Label;
        }
        let mut all =
            vec![words::ANY_CLAUSE, if kind == Kind::Step { words::ACTIONS } else { words::AMOUNTS }];
        if !last.is(&[":"]) {
            all.push(words::NOTES);
            all.extend((kind != Kind::Step).then_some(words::MARKS));
            all.extend((!last.is(&["{"])).then_some(words::TAILS));
        }
        self.in_expression(all)
    }

    fn in_example(self, node: &TokenNode) -> Expected {
        let last = self.back(1);
        let body = node.body;
        let Some(open) = self.parent().filter(|open| body.is_some_and(|body| open.index >= body)) else {
            return match () {
                () if self.index == node.name || last.is(&["like"]) => Expected::Example,
                () if last.is(&["}"]) => Expected::Keyword(self.beginnings()),
                () => Expected::Keyword(vec![&["like"]]),
            };
        };
        // The braces or square brackets of a datum follow its key and a colon.
        if open.back(1).is(&[":"]) {
            let far_end = open.is(&["{"]) && !last.is(&[":"]);
            return if far_end { Expected::Party } else { Expected::Datum(open.back(2).stored()) };
        }
        if last.is(&[":"]) {
            return Expected::Datum(self.back(2).stored());
        }
        if last.is_keyword(&words::THINGS[1..]) && open.is(&["{"]) && !self.token().starts_line {
            return Expected::Party;
        }
        if last.is_keyword(&["forbid", "warn"]) {
            return Expected::Defined(Kind::from_word(&last.word()).unwrap_or(Kind::Forbid), None);
        }
        let thing = self.holder();
        if is_string(self.token()) && last.is(words::NOTES) {
            return Expected::Free;
        }
        if thing != Thing::Combat || self.next().is(&[":"]) {
            return Expected::Key(thing);
        }
        match self.in_expression(Vec::new()) {
            Expected::Keyword(_) if open.is(&["{"]) && (self.token().starts_line || last.is(&["{", "}"])) => {
                Expected::Key(thing)
            }
            slot => slot,
        }
    }

    /// Whose braces this token of an example stands in.
    fn holder(self) -> Thing {
        let open = self.parent().filter(|open| open.is(&["{"]));
        open.and_then(|open| Thing::from_word(&open.back(2).word())).unwrap_or(Thing::Combat)
    }

    /// The fact or outcome that this key of an example gives.
    pub fn stored(self) -> Option<Key> {
        let name = crate::combat::fold_key(&self.word());
        let keys = owners(self.holder()).map(|owner| Key {
            space: Space::Reading,
            owner: Some(owner),
            name: name.clone(),
        });
        let keys: Vec<Key> = keys.collect();
        let is_stored =
            |key: &&Key| self.view.rulebook.definitions.get(*key).is_some_and(|it| it.is_stored());
        keys.iter()
            .find(is_stored)
            .or_else(|| keys.iter().find(|key| self.view.declared.contains(*key)))
            .cloned()
    }
}

/// Whose keys may be written on a thing: a unit takes those of its troops too.
pub fn owners(thing: Thing) -> impl Iterator<Item = Thing> {
    std::iter::once(thing).chain((thing == Thing::Unit).then_some(Thing::Fighter))
}
