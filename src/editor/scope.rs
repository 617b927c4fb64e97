//! The names that are in scope at a token: locals, subjects, and the participants of an example.

use super::view::Site;
use crate::diagnostic::Span;
use crate::example;
use crate::layer::Key;
use crate::syntax::COMPREHENSION_FUNCTIONS;
use crate::syntax::ast::{Kind, Reach, Thing};
use crate::syntax::token::TokenKind;

/// A side, unit or fighter that an example names.
pub struct Participant<'a> {
    pub thing: Thing,
    pub name: &'a str,
    pub span: Span,
}

impl<'a> Site<'a> {
    /// The tokens that introduce each loop variable, parameter, actor and `let` in scope, innermost first.
    pub fn locals(self) -> Vec<Self> {
        let mut locals = self.loop_variables();
        // An amendment also sees the names that the declaration and the other amendments introduce.
        let edits = self.definition().into_iter().flat_map(|definition| definition.edits());
        let edits = edits.filter_map(|(_, edit)| {
            let tree = self.view.tree(edit.name.span.source.name())?;
            Some(self.view.site(tree, tree.token_at(edit.name.span.start)?))
        });
        locals.extend(std::iter::once(self).chain(edits).flat_map(Self::item_locals));
        locals
    }

    /// Finds `for NAME in` or `(NAME in` in each bracket around this token, whether before or after it.
    fn loop_variables(self) -> Vec<Self> {
        let mut found = Vec::new();
        for open in self.tree.around(self.index).map(|open| self.at(open)).filter(|open| !open.is(&["{"])) {
            // In any other bracket, a leading `NAME in` is a test of membership.
            let holds_a_list = open.is(&["["]) || open.back(1).is(COMPREHENSION_FUNCTIONS);
            let is_variable = |name: &Self| {
                name.next().is(&["in"])
                    && (name.back(1).is(&["for"]) || (holds_a_list && name.index == open.index + 1))
            };
            found.extend(self.tree.inside(open.index).map(|index| self.at(index)).filter(is_variable));
        }
        found
    }

    /// The parameters, actors and `let`s of the declaration around this token.
    fn item_locals(self) -> Vec<Self> {
        let Some(node) = self.node().filter(|node| node.kind().is_some()) else { return Vec::new() };
        let find = || {
            let heading_level = self.tree.parent(node.tokens.start);
            let parameter_list = node.name + 1;
            let mut in_actors = false;
            let mut found = Vec::new();
            for site in self.item_tokens() {
                let (previous, parent) = (site.back(1), self.tree.parent(site.index));
                let in_heading = parent == heading_level;
                if in_heading && site.is_keyword(&["each", "by", "when", "{", "="]) {
                    in_actors = site.is(&["each"]);
                }
                let is_parameter = parent == Some(parameter_list)
                    && self.at(parameter_list).is(&["("])
                    && previous.is(&["(", ","]);
                let is_actor = in_actors && in_heading && previous.is(&["each", ","]);
                let is_word = site.token().kind == TokenKind::Word && !site.token().text.is_empty();
                if is_word && (is_parameter || is_actor || previous.is_keyword(&["let"])) {
                    found.push(site.index);
                }
            }
            found
        };
        node.names.get_or_init(find).iter().map(|index| self.at(*index)).collect()
    }

    /// The smallest thing that the declaration around this token is about.
    pub fn subject(self) -> Thing {
        let actors = self.locals().into_iter().filter_map(|name| Thing::from_word(&name.word()));
        let owner = self.node().and_then(|node| node.owner);
        actors.chain(self.earner()).chain(owner).max().unwrap_or(Thing::Combat)
    }

    /// What earns the bonus or tiebreak around this token.
    fn earner(self) -> Option<Thing> {
        if !matches!(self.node()?.kind()?, Kind::Bonus | Kind::Tiebreak) {
            return None;
        }
        let is_for_units =
            self.item_tokens().any(|site| site.is(&["best", "each"]) && site.next().is(&["unit"]))
                || self.definition().is_some_and(|definition| definition.reach() != Reach::Side);
        Some(if is_for_units { Thing::Unit } else { Thing::Side })
    }

    /// What `other` is, in a relation or its `next`.
    pub fn far_end(self) -> Option<Thing> {
        let per = self.item_tokens().find(|site| site.is_keyword(&["per"]));
        if let Some(thing) = per.and_then(|per| Thing::from_word(&per.next().word())) {
            return Some(thing);
        }
        // An amendment or a `next` does not repeat the `per`.
        let node = self.node()?;
        if !matches!(node.kind()?, Kind::Fact | Kind::Outcome | Kind::Next) {
            return None;
        }
        let relation = Key::new(Kind::Fact, node.owner, self.tree.word(node.name));
        self.view.rulebook.definitions.get(&relation)?.storage()?.per
    }

    /// The participants of the example around this token, and then those of the examples that it is `like`.
    pub fn participants(self) -> Vec<Participant<'a>> {
        let mut participants = Vec::new();
        let mut example = self.node().filter(|node| node.word == "example").map(|node| (self, node));
        for _ in 0..example::MAX_LIKE_DEPTH {
            let Some((site, node)) = example else { break };
            for name in site.item_tokens().filter(|name| name.next().is(&["{"])) {
                if let Some(thing) = Thing::from_word(&name.back(1).word()) {
                    let (tree, index) = (name.tree, name.index);
                    participants.push(Participant {
                        thing,
                        name: tree.as_typed(index),
                        span: tree.span(index),
                    });
                }
            }
            let like = site.at(node.name + 1);
            if !like.is(&["like"]) {
                break;
            }
            example = self.view.example(&like.next().word(), node);
        }
        participants
    }
}
