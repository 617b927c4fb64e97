//! The names in reach of a token, and the type of the term that it ends.

use super::keywords::THINGS;
use super::symbol::Symbol;
use super::view::Site;
use crate::check::partial::link_type;
use crate::check::{Scalar, Type};
use crate::diagnostic::Span;
use crate::example;
use crate::syntax::OVER_LISTS;
use crate::syntax::ast::{Kind, Reach, Thing};
use crate::syntax::token::TokenKind;

/// How many links are followed to find one type. Names may be defined by each other, in a circle.
pub const LINKS: usize = 48;

impl<'a> Site<'a> {
    /// Where each loop name, parameter and `let` in reach is introduced, innermost first.
    pub fn locals(self) -> Vec<Self> {
        let mut found = Vec::new();
        for open in self.sketch.around(self.index).map(|open| self.at(open)).filter(|open| !open.is(&["{"])) {
            let over_list = open.is(&["["]) || open.back(1).is(OVER_LISTS);
            let introduces = |name: &Self| {
                name.next().is(&["in"])
                    && (name.back(1).is(&["for"]) || (over_list && name.index == open.index + 1))
            };
            found.extend(self.sketch.inside(open.index).map(|index| self.at(index)).filter(introduces));
        }
        let edits = self.definition().into_iter().flat_map(|definition| definition.edits());
        let others = edits.filter_map(|(_, edit)| {
            let sketch = self.view.sketch(edit.name.span.source.name())?;
            Some(self.view.site(sketch, sketch.token_at(edit.name.span.start)?))
        });
        found.extend(std::iter::once(self).chain(others).flat_map(Self::shared_names));
        found
    }

    /// The parameters, actors and `let`s of the declaration around this token.
    fn shared_names(self) -> Vec<Self> {
        let Some(node) = self.node().filter(|node| node.kind().is_some()) else { return Vec::new() };
        let outer = self.sketch.parent(node.tokens.start);
        let mut in_actors = false;
        let mut introduces = |site: Self| {
            let (last, parent) = (site.back(1), site.sketch.parent(site.index));
            if parent == outer && site.is_keyword(&["each", "by", "when", "{", "="]) {
                in_actors = site.is(&["each"]);
            }
            last.is_keyword(&["let"])
                || (parent == Some(node.name + 1)
                    && self.at(node.name + 1).is(&["("])
                    && last.is(&["(", ","]))
                || (in_actors && parent == outer && last.is(&["each", ","]))
        };
        let find = || {
            let is_word = |site: Self| site.token().kind == TokenKind::Word && !site.is(&[""]);
            node.tokens
                .clone()
                .filter(|index| introduces(self.at(*index)) && is_word(self.at(*index)))
                .collect()
        };
        node.names.get_or_init(find).iter().map(|index| self.at(*index)).collect()
    }

    /// The smallest thing that the declaration around this token is about.
    pub fn subject(self) -> Thing {
        let actors = self.locals().into_iter().filter_map(|name| Thing::from_word(&name.word()));
        let node = self.node();
        let earner =
            node.filter(|node| matches!(node.kind(), Some(Kind::Bonus | Kind::Tiebreak))).map(|node| {
                let says_unit = node
                    .tokens
                    .clone()
                    .any(|index| self.at(index).is(&["best", "each"]) && self.at(index + 1).is(&["unit"]));
                let by_unit = says_unit || self.definition().is_some_and(|it| it.reach() != Reach::Side);
                if by_unit { Thing::Unit } else { Thing::Side }
            });
        actors.chain(earner).chain(node.and_then(|node| node.owner)).max().unwrap_or(Thing::Combat)
    }

    /// What `other` is, in a relation or its `next`.
    pub fn far_end(self) -> Option<Thing> {
        let node = self.node()?;
        let per = node.tokens.clone().find(|index| self.at(*index).is_keyword(&["per"]));
        per.and_then(|per| Thing::from_word(&self.at(per + 1).word())).or_else(|| {
            node.kind().filter(|kind| matches!(kind, Kind::Fact | Kind::Outcome | Kind::Next))?;
            let fact = crate::layer::Key::new(Kind::Fact, node.owner, self.sketch.word(node.name));
            self.view.rulebook.definitions.get(&fact)?.storage()?.per
        })
    }

    /// The sides, units and fighters of the example around this token, with those that it is `like`.
    pub fn cast(self) -> Vec<(Thing, &'a str, Span)> {
        let mut cast = Vec::new();
        let mut example = self.node().filter(|node| node.word == "example").map(|node| (self, node));
        for _ in 0..example::LIKES {
            let Some((site, node)) = example else { break };
            for name in node.tokens.clone().map(|index| site.at(index)) {
                let thing = Thing::from_word(&name.back(1).word()).filter(|_| name.next().is(&["{"]));
                let text = name.sketch.as_typed(name.index);
                cast.extend(thing.map(|thing| (thing, text, name.sketch.span(name.index))));
            }
            let like = site.at(node.name + 2);
            example = like.back(1).is(&["like"]).then(|| self.view.example(&like.word(), node)).flatten();
        }
        cast
    }

    /// The type of the term that ends with this token.
    pub fn type_of_term(self, links: usize) -> Type {
        let Some(links) = links.checked_sub(1) else { return Type::UNKNOWN };
        if let Some(open) = self.parent().filter(|_| self.is(&[")", "]"])) {
            let called = open.back(1);
            let is_call =
                called.token().kind == TokenKind::Word && !called.is_keyword(super::keywords::BEFORE_OPERAND);
            return match () {
                () if open.is(&["["]) || called.is_keyword(&["best"]) => {
                    Type::list(open.next().type_of_expression(links).scalar)
                }
                () if called.is_keyword(&["one_of"]) => {
                    Type::one(open.next().type_of_expression(links).scalar)
                }
                () if is_call => called.type_of_term(links),
                () => open.next().type_of_expression(links),
            };
        }
        match self.resolve(links) {
            Some(Symbol::Definition(key)) => self.view.type_of(&key),
            Some(Symbol::BuiltIn(owner, name)) => link_type(owner, &name),
            Some(Symbol::Subject(thing) | Symbol::Party(thing, _)) => Type::thing(thing),
            Some(Symbol::Local(_) | Symbol::Label(..)) => {
                let name = self.locals().into_iter().find(|name| name.word() == self.word());
                name.map_or(Type::UNKNOWN, |name| name.type_of_local(links))
            }
            _ => Type::UNKNOWN,
        }
    }

    /// The type of the expression that begins here, taken from its first term.
    fn type_of_expression(self, links: usize) -> Type {
        let last_inside = |open: Self| self.at(self.sketch.inside(open.index).last().unwrap_or(open.index));
        let mut end = self;
        if self.is_keyword(&["if"]) {
            let rest = self.index..self.node().map_or(0, |node| node.tokens.end);
            let then = rest.map(|index| self.at(index)).find(|site| site.is_keyword(&["then"]));
            end = then.map_or(self, Self::next);
        }
        if end.is(&["(", "["]) {
            end = last_inside(end);
        }
        while end.next().is(&[".", "("]) {
            end = if end.next().is(&["."]) { end.next().next() } else { last_inside(end.next()) };
        }
        end.type_of_term(links)
    }

    /// The type of the name that this token introduces.
    pub fn type_of_local(self, links: usize) -> Type {
        let rest = self.next().next();
        let named = |name: Self| match Thing::from_word(name.word().trim_end_matches('s')) {
            Some(thing) => Scalar::Thing(thing),
            None if name.is(&["flag"]) => Scalar::Flag,
            None => {
                let choice = self.view.rulebook.find(crate::layer::Space::Choice, None, &name.word());
                choice.map_or(Scalar::Number, Scalar::Choice)
            }
        };
        match self.next().word().as_str() {
            "in" => Type::one(rest.type_of_expression(links).scalar),
            "=" => rest.type_of_expression(links),
            ":" if rest.is(&["list"]) => Type::list(named(rest.next().next())),
            ":" => Type::one(named(rest)),
            _ if self.is(THINGS) => Type::one(named(self)),
            _ => Type::NUMBER,
        }
    }
}
