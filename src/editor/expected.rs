//! Decides what kind of word belongs at a token, from the tokens around it.
//!
//! Completion uses the answer to choose what to offer, and the other queries use it to resolve a name.

use super::keywords::BEFORE_OPERAND;
use super::token_tree::{TokenNode, is_string};
use super::view::Site;
use crate::layer::Key;
use crate::syntax::ast::{Kind, Thing};
use crate::syntax::keywords::{CHECKS, EDITS, Menu, NOTES, PARTIES, SWITCHES};
use crate::syntax::token::TokenKind;

/// What belongs at a token.
pub enum Expected {
    /// A title, a note, or a name that nothing refers to.
    Free,
    /// A keyword from one of these menus.
    Keyword(Vec<Menu>),
    /// The name of a shipped ruleset.
    Ruleset,
    /// The path of a rule file.
    Path,
    /// The name of a group.
    Group,
    /// The title of an example.
    Example,
    /// The name of a definition with this kind and owner, outside any expression.
    Defined(Kind, Option<Thing>),
    Type,
    /// An option of this choice, or of any choice if `None`.
    Option(Option<Key>),
    /// The label of a clause.
    Label,
    /// The start of a term.
    Operand,
    /// The name after a dot.
    Member,
    /// The key of an entry in an example, in the braces of this thing.
    Key(Thing),
    /// The value of an entry in an example, with the fact or outcome that its key names, if it names one.
    Datum(Option<Key>),
    /// The name of a side, unit or fighter in an example.
    Party,
}

impl Site<'_> {
    /// Returns what belongs at this token.
    pub fn expected(self) -> Expected {
        if let Some(expected) = self.expected_in_name_list() {
            return expected;
        }
        let Some(node) = self.node().filter(|node| node.tokens.start != self.index) else {
            return Expected::Keyword(self.item_menus());
        };
        let previous = self.back(1);
        if self.index == node.tokens.start + 1 {
            if previous.is(&["optional"]) {
                return Expected::Keyword(vec![Menu::Groups]);
            }
            if previous.is(EDITS) {
                return Expected::Keyword(vec![Menu::Kinds]);
            }
        }
        // A shipped ruleset's name may have `/` and `-` in it, which split it into several tokens.
        let is_in_name_list = self.index == node.name || previous.is(&[",", "/", "-"]);
        match node.word.as_str() {
            "example" => self.expected_in_example(node),
            "extends" | "include" if is_in_name_list && is_string(self.token()) => Expected::Path,
            "extends" if is_in_name_list => Expected::Ruleset,
            word if is_in_name_list && SWITCHES.contains(&word) => Expected::Group,
            _ if is_string(self.token()) => Expected::Free,
            _ if node.is_group() && self.index == node.name => Expected::Group,
            _ => match node.kind() {
                Some(kind) => self.expected_in_declaration(node, kind),
                None if self.index <= node.name => Expected::Free,
                None => Expected::Keyword(self.item_menus()),
            },
        }
    }

    /// For a name in a list that follows `needs`, `instead of`, `use only`, `or any`, or the `for` of an example or a group.
    fn expected_in_name_list(self) -> Option<Expected> {
        let mut head = self.back(1);
        while head.is(&[","]) {
            head = head.back(2);
        }
        let ends_phrase = |first: &str, last: &str| head.is(&[last]) && head.back(1).is_keyword(&[first]);
        let is_in_group_body = head.parent().is_some_and(|brace| {
            brace.node().is_some_and(|node| node.is_group() && node.body == Some(brace.index))
        });
        let begins_clause = head.token().starts_line || head.back(1).is(&["{"]);
        let item = head.node().map(|node| node.word.as_str());
        if (is_in_group_body && ((head.is(&["needs"]) && begins_clause) || ends_phrase("instead", "of")))
            || ends_phrase("use", "only")
        {
            Some(Expected::Group)
        } else if (item == Some("extends") && ends_phrase("or", "any"))
            || (item == Some("example") && head.is(&["for"]) && is_string(head.back(1).token()))
            || (head.is(&["for"]) && head.parent().is_none() && head.node().is_some_and(TokenNode::is_group))
        {
            Some(Expected::Ruleset)
        } else {
            None
        }
    }

    /// Returns the menus of what may begin an item here, at the top level or in a group.
    fn item_menus(self) -> Vec<Menu> {
        let mut menus = vec![Menu::Items, Menu::Kinds, Menu::Notes];
        menus.push(if self.parent().is_none() { Menu::TopLevel } else { Menu::Relations });
        menus
    }

    fn expected_in_declaration(self, node: &TokenNode, kind: Kind) -> Expected {
        if self.index < node.name {
            return Expected::Keyword(vec![Menu::Things]);
        }
        if self.index == node.name {
            return Expected::Defined(kind, node.owner);
        }
        let body = node.body.filter(|brace| *brace < self.index);
        let is_in_body = body.is_some_and(|body| self.tree.around(self.index).any(|brace| brace == body));
        if body.is_some() && !is_in_body {
            return Expected::Keyword(self.item_menus());
        }
        match kind {
            Kind::Choice if self.back(1).is(&["=", ",", "add", "drop"]) => Expected::Option(self.key()),
            _ if !is_in_body => self.expected_in_heading(kind),
            Kind::Choice => Expected::Keyword(vec![Menu::Options, Menu::Notes]),
            Kind::Table => Expected::Option(None),
            Kind::Sequence => Expected::Defined(Kind::Step, None),
            _ => self.expected_in_clauses(kind),
        }
    }

    /// For a token after a declaration's name, and before its body if it has one.
    fn expected_in_heading(self, kind: Kind) -> Expected {
        let previous = self.back(1);
        if previous.is(&[":"]) || (previous.is(&["of"]) && self.back(2).is(&["list"])) {
            return Expected::Type;
        }
        if previous.is_keyword(&["each", "best", "per"]) {
            return Expected::Keyword(vec![Menu::Parties]);
        }
        let menus = match kind {
            // A new line may begin the next item, or continue this heading.
            _ if self.token().starts_line && !self.needs_operand() => {
                [self.item_menus(), vec![Menu::Actors]].concat()
            }
            Kind::Fact | Kind::Outcome => vec![Menu::Storage],
            Kind::Bonus | Kind::Tiebreak => vec![Menu::Reaches],
            Kind::Step | Kind::Forbid | Kind::Warn => vec![Menu::Actors],
            _ => Vec::new(),
        };
        self.expected_in_expression(menus)
    }

    fn expected_in_clauses(self, kind: Kind) -> Expected {
        let previous = self.back(1);
        if previous.is_keyword(&["replace", "drop", "let"]) || self.next().is(&[":"]) {
            return Expected::Label;
        }
        if previous.is_keyword(&["reroll"]) && kind == Kind::Value {
            return Expected::Keyword(vec![Menu::Rerolls]);
        }
        let mut menus = vec![Menu::Clauses, if kind == Kind::Step { Menu::Actions } else { Menu::Amounts }];
        let follows_label = previous.is(&[":"]);
        if !follows_label {
            menus.push(Menu::Notes);
            if kind != Kind::Step {
                menus.push(Menu::Marks);
            }
            if !previous.is(&["{"]) {
                menus.push(Menu::Tails);
            }
        }
        self.expected_in_expression(menus)
    }

    /// For a token that may be in an expression. `menus` are what may stand here if the expression has ended, or if
    /// there is none.
    fn expected_in_expression(self, mut menus: Vec<Menu>) -> Expected {
        let previous = self.back(1);
        if !self.follows_end_of_number() {
            if previous.is(&["."]) {
                return Expected::Member;
            }
            if self.needs_operand() {
                return Expected::Operand;
            }
        }
        // An expression cannot end inside round or square brackets.
        if self.parent().is_some_and(|bracket| !bracket.is(&["{"])) {
            menus.clear();
        }
        if !previous.is(&["{", "}", ":"]) && !is_string(previous.token()) {
            menus.push(Menu::Operators);
        }
        Expected::Keyword(menus)
    }

    /// Whether the previous token is an operator, an opening bracket, or a keyword that an operand follows.
    fn needs_operand(self) -> bool {
        let previous = self.back(1);
        previous.is_keyword(BEFORE_OPERAND)
            || (previous.token().kind == TokenKind::Symbol && !previous.is(&[")", "]", "{", "}", ":"]))
    }

    /// Whether the previous token only looks like an operator: the plus of a `5+` that ends a line, or the last dot
    /// of bounds such as `1..`.
    fn follows_end_of_number(self) -> bool {
        let (before, symbol) = (self.back(2).token(), self.back(1).token());
        match symbol.text {
            "+" => {
                self.token().starts_line
                    && before.text.parse::<u32>().is_ok()
                    && before.range().end == symbol.start
            }
            "." => before.text == ".",
            _ => false,
        }
    }

    fn expected_in_example(self, node: &TokenNode) -> Expected {
        let previous = self.back(1);
        let is_in_body = |bracket: &Self| node.body.is_some_and(|body| bracket.index >= body);
        let Some(bracket) = self.parent().filter(is_in_body) else {
            return if self.index == node.name || previous.is(&["like"]) {
                Expected::Example
            } else if previous.is(&["}"]) {
                Expected::Keyword(self.item_menus())
            } else {
                Expected::Keyword(vec![Menu::ExampleHeading])
            };
        };
        // Brackets after a colon hold an entry's value: a list, or a relation such as `engages: { Orcs: front }`.
        if bracket.back(1).is(&[":"]) {
            let is_relation_key = bracket.is(&["{"]) && !previous.is(&[":"]);
            return if is_relation_key {
                Expected::Party
            } else {
                Expected::Datum(bracket.back(2).stored_key())
            };
        }
        if previous.is(&[":"]) {
            return Expected::Datum(self.back(2).stored_key());
        }
        if previous.is_keyword(PARTIES) && bracket.is(&["{"]) && !self.token().starts_line {
            return Expected::Party;
        }
        if previous.is_keyword(CHECKS) {
            return Expected::Defined(Kind::from_word(&previous.word()).unwrap_or(Kind::Forbid), None);
        }
        if is_string(self.token()) && previous.is(NOTES) {
            return Expected::Free;
        }
        // Only the example's own braces hold expectations.
        let thing = self.enclosing_thing();
        if thing != Thing::Combat || self.next().is(&[":"]) {
            return Expected::Key(thing);
        }
        let may_begin_entry = bracket.is(&["{"]) && (self.token().starts_line || previous.is(&["{", "}"]));
        match self.expected_in_expression(Vec::new()) {
            Expected::Keyword(_) if may_begin_entry => Expected::Key(thing),
            expected => expected,
        }
    }

    /// Returns the thing whose braces this token of an example is directly inside.
    fn enclosing_thing(self) -> Thing {
        let brace = self.parent().filter(|bracket| bracket.is(&["{"]));
        brace.and_then(|brace| Thing::from_word(&brace.back(2).word())).unwrap_or(Thing::Combat)
    }

    /// Returns the fact or outcome that this key of an example names. Failing one in the rulebook, a declaration that
    /// is broken or switched off will do.
    pub fn stored_key(self) -> Option<Key> {
        let name = crate::combat::fold_key(&self.word());
        let candidates: Vec<Key> = key_owners(self.enclosing_thing())
            .map(|owner| Key::new(Kind::Fact, Some(owner), name.clone()))
            .collect();
        let definitions = &self.view.rulebook.definitions;
        let is_stored = |key: &&Key| definitions.get(*key).is_some_and(|definition| definition.is_stored());
        let is_declared = |key: &&Key| self.view.declared.contains(*key);
        candidates.iter().find(is_stored).or_else(|| candidates.iter().find(is_declared)).cloned()
    }
}

/// Returns the owners whose facts may be given on a thing. A unit takes the facts of its troops too.
pub fn key_owners(thing: Thing) -> impl Iterator<Item = Thing> {
    std::iter::once(thing).chain((thing == Thing::Unit).then_some(Thing::Fighter))
}
