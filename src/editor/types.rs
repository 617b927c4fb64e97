//! Gets the type of a term from the checker.
//!
//! If the term's declaration parsed, its type is in the checker's table. If not, the term is parsed alone and
//! handed to the checker, with the types of the locals that it mentions. This module only finds where terms begin
//! and end. A term is a name, a call or a bracket, with any members after it.

use std::ops::Range;

use super::keywords::BEFORE_OPERAND;
use super::scope::Participant;
use super::view::Site;
use crate::budget::Budget;
use crate::check::{OTHER, Participants, Scalar, Type};
use crate::combat::fold_name;
use crate::diagnostic::Diagnostics;
use crate::limits;
use crate::syntax::ast::Thing;
use crate::syntax::parse_expression;
use crate::syntax::token::TokenKind;

/// The work allowed for one type, in bytes of source to parse. Locals may be defined by each other, in a circle.
const WORK: u64 = 10_000;

/// What each term costs on top of its length. It also bounds the depth of the recursion.
const WORK_PER_TERM: u64 = 200;

impl Participants for Vec<Participant<'_>> {
    /// Returns only the last match, since an example repeats the names of the one that it is `like`.
    fn named(&self, name: &str) -> Vec<(Thing, usize)> {
        let name = fold_name(name);
        self.iter()
            .rfind(|known| fold_name(known.name) == name)
            .map(|known| (known.thing, 0))
            .into_iter()
            .collect()
    }

    fn names(&self) -> Vec<&str> {
        self.iter().map(|known| known.name).collect()
    }
}

impl Site<'_> {
    /// The type of the term that ends with this token.
    pub fn type_of_term(self) -> Type {
        self.infer_term(&mut Budget::new(WORK))
    }

    /// The type of the local that this token introduces.
    pub fn type_of_local(self) -> Type {
        self.infer_local(&mut Budget::new(WORK))
    }

    /// What may stand before the dot that this token follows. If that cannot be told, it may be anything.
    pub fn owners(self) -> Vec<Thing> {
        match self.back(2).type_of_term() {
            Type { scalar: Scalar::Thing(thing), list: false } => vec![thing],
            Type::UNKNOWN => vec![Thing::Unit, Thing::Fighter, Thing::Side, Thing::Combat],
            _ => Vec::new(),
        }
    }

    /// Looks up some bytes of this file in the checker's table.
    fn recorded_type(self, range: Range<usize>) -> Option<Type> {
        let mut files = self.view.rulebook.stack.layers.iter().flat_map(|layer| &layer.files);
        let checked = files.find(|file| file.name() == self.tree.source.name())?;
        self.view.analysis.types.get(&checked.span(range)).filter(|ty| *ty != Type::UNKNOWN)
    }

    fn infer_term(self, budget: &mut Budget) -> Type {
        let Some(first) = self.start_of_term() else { return Type::UNKNOWN };
        let range = first.token().start..self.token().range().end;
        if let Some(ty) = self.recorded_type(range.clone()) {
            return ty;
        }
        if range.is_empty() || budget.spend(WORK_PER_TERM + range.len() as u64).is_err() {
            return Type::UNKNOWN;
        }
        let Some(expr) = parse_expression(self.tree.source, range, &mut Diagnostics::default()) else {
            return Type::UNKNOWN;
        };
        let locals = first.locals_mentioned_up_to(self, budget);
        self.view.analysis.infer(&self.view.rulebook, &expr, &locals, &self.participants())
    }

    /// The names and types of the locals in scope here that the tokens from here to `last` mention.
    fn locals_mentioned_up_to(self, last: Self, budget: &mut Budget) -> Vec<(String, Type)> {
        let in_scope = self.locals();
        let mut locals: Vec<(String, Type)> = Vec::new();
        for site in
            (self.index..=last.index).map(|index| self.at(index)).filter(|site| !site.back(1).is(&["."]))
        {
            let name = site.word();
            if locals.iter().any(|(known, _)| *known == name) {
                continue;
            }
            if let Some(local) = in_scope.iter().find(|local| local.is(&[&name])) {
                locals.push((name, local.infer_local(budget)));
            } else if name == OTHER {
                locals.extend(self.far_end().map(|thing| (name, Type::thing(thing))));
            }
        }
        locals
    }

    fn infer_local(self, budget: &mut Budget) -> Type {
        if let Some(ty) = self.recorded_type(self.token().range()) {
            return ty;
        }
        let rulebook = &self.view.rulebook;
        let rest = self.next().next();
        let ty = match self.next().word().as_str() {
            "in" => Some(rest.end_of_first_term().infer_term(budget).element()),
            "=" => Some(rest.end_of_first_term().infer_term(budget)),
            ":" if rest.is(&["list"]) => Type::list_named(&rest.next().next().word(), rulebook),
            ":" => Type::named(&rest.word(), rulebook),
            // An actor such as `unit`.
            _ => Thing::from_word(&self.word()).map(Type::thing),
        };
        // A parameter is a number unless it says otherwise.
        ty.unwrap_or(Type::NUMBER)
    }

    /// The first token of the term that ends here. Returns `None` if the term is absurdly long.
    fn start_of_term(self) -> Option<Self> {
        let mut start = self;
        for _ in 0..limits::NESTING {
            if start.is(&[")", "]"]) {
                start = start.parent()?;
                let name = start.back(1);
                if start.is(&["("])
                    && name.token().kind == TokenKind::Word
                    && !name.is_keyword(BEFORE_OPERAND)
                {
                    start = name;
                }
            }
            if !start.back(1).is(&["."]) {
                return Some(start);
            }
            start = start.back(2);
        }
        None
    }

    /// The last token of the first term of the expression that begins here. Where a whole expression may not parse,
    /// that term stands for its type. For an `if`, it is the first term after `then`.
    fn end_of_first_term(self) -> Self {
        let closing = |open: Self| self.at(self.tree.inside(open.index).last().unwrap_or(open.index));
        let mut end = self;
        if self.is_keyword(&["if"]) {
            let then = self.item_tokens().find(|site| site.index > self.index && site.is_keyword(&["then"]));
            end = then.map_or(self, Self::next);
        }
        if end.is(&["(", "["]) {
            end = closing(end);
        }
        while end.next().is(&[".", "("]) {
            end = if end.next().is(&["."]) { end.next().next() } else { closing(end.next()) };
        }
        end
    }
}
