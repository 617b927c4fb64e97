//! The names in scope for a sentence, and the words that stand for each.

use std::cell::RefCell;
use std::rc::Rc;

use super::phrase::Noun;
use super::writer::English;
use crate::budget::{Budget, Exhausted};
use crate::check::{Scalar, Type, TypeTable, built_in_names};
use crate::layer::{DefId, Definition};
use crate::limits;
use crate::syntax::ast::{Comprehension, Expr, ExprKind, Thing};

/// How a sentence refers to a local name.
#[derive(Clone)]
pub enum Wording<'a> {
    Named(Noun),
    /// A `let` that is simple enough to be spelt out wherever it is read.
    Inlined(&'a Expr),
}

/// The scope in which the expressions of one definition are put into words.
#[derive(Clone)]
pub struct Environment<'a> {
    pub english: &'a English<'a>,
    /// The subjects, parameters, `let`s and loop variables, innermost last.
    pub locals: Vec<(&'a str, Wording<'a>)>,
    /// The value being described. A fact that it reads may have the same title.
    pub described: Option<&'a Definition>,
    /// The types of any expressions that are not in the program's own table.
    extra_types: &'a TypeTable,
    /// Limits how many noun phrases are built. Some are tried and thrown away, so deep nesting would otherwise
    /// take exponential time.
    nouns: Rc<RefCell<Budget>>,
}

/// An expression that reads a definition, taken apart.
#[derive(Clone, Copy)]
pub struct Reference<'a> {
    pub id: DefId,
    pub definition: &'a Definition,
    pub owner: Option<&'a Expr>,
    pub arguments: &'a [Expr],
}

impl<'a> Environment<'a> {
    /// A scope with only the subjects in it: "the unit", "the enemy" and so on.
    pub fn new(english: &'a English<'a>, extra_types: &'a TypeTable) -> Self {
        let subject = |name| (name, Wording::Named(format!("the {name}").into()));
        Self {
            english,
            locals: built_in_names(None).into_iter().map(subject).collect(),
            described: None,
            extra_types,
            nouns: Rc::new(RefCell::new(Budget::new(limits::NOUNS as u64))),
        }
    }

    /// Pays for wording one more noun phrase.
    pub fn spend(&self) -> Result<(), Exhausted> {
        self.nouns.borrow_mut().spend(1)
    }

    pub fn local(&self, name: &str) -> Option<&Wording<'a>> {
        self.locals.iter().rfind(|(local, _)| *local == name).map(|(_, wording)| wording)
    }

    /// The words for a local name.
    pub fn local_noun(&self, name: &str) -> Noun {
        if let Some(Wording::Named(noun)) = self.local(name) { noun.clone() } else { name.into() }
    }

    pub fn type_of(&self, expr: &Expr) -> Type {
        let found = self.english.program.types.get(&expr.span).or_else(|| self.extra_types.get(&expr.span));
        found.unwrap_or(Type::UNKNOWN)
    }

    pub fn is_flag(&self, expr: &Expr) -> bool {
        self.type_of(expr) == Type::FLAG
    }

    /// The kind of thing that an expression gives one or several of.
    pub fn thing(&self, expr: &Expr) -> Option<Thing> {
        if let Scalar::Thing(thing) = self.type_of(expr).scalar { Some(thing) } else { None }
    }

    /// Strips an expression's brackets, and replaces an inlined `let` with its value.
    pub fn simplify(&self, mut expr: &'a Expr) -> &'a Expr {
        loop {
            expr = match &expr.kind {
                ExprKind::Bracketed(inner) => inner,
                ExprKind::Call { name, arguments } if arguments.is_empty() => match self.local(&name.text) {
                    Some(Wording::Inlined(value)) => value,
                    _ => return expr,
                },
                _ => return expr,
            };
        }
    }

    /// Returns `None` if the expression reads no definition.
    pub fn reference(&self, expr: &'a Expr) -> Option<Reference<'a>> {
        let program = self.english.program;
        let (owner, name, arguments) = match &self.simplify(expr).kind {
            ExprKind::Call { name, arguments }
                if !arguments.is_empty() || self.local(&name.text).is_none() =>
            {
                (None, name, arguments)
            }
            ExprKind::Member { receiver: of, name, arguments } => (Some(&**of), name, arguments),
            _ => return None,
        };
        let thing = if let Some(owner) = owner { Some(self.thing(owner)?) } else { None };
        let id = program.rulebook.find_readable_at(&name.span, thing, &name.text)?;
        // With another number of arguments, it is a call of a built-in function with the same name.
        let has_its_arguments = program.checked[id].signature.parameters.len() == arguments.len();
        has_its_arguments.then(|| Reference {
            id,
            definition: &program.rulebook.definitions[id],
            owner,
            arguments,
        })
    }

    /// The scope inside a comprehension, where the loop variable is "that unit" or the like.
    pub fn within(&self, comprehension: &'a Comprehension) -> Self {
        let name = comprehension.name.text.as_str();
        // A name such as `u` would mean nothing to a reader, so its type stands in for it.
        let noun = if name.len() > 2 {
            name.replace('_', " ")
        } else {
            self.thing(&comprehension.list).map_or("result", Thing::word).to_owned()
        };
        let is_taken = |words: &str| {
            let mut wordings = self.locals.iter().map(|(_, wording)| wording);
            wordings.any(|wording| matches!(wording, Wording::Named(taken) if taken.words.text() == words))
        };
        let words = ["", "other ", "third "]
            .into_iter()
            .map(|which| format!("that {which}{noun}"))
            .find(|words| !is_taken(words))
            .unwrap_or_else(|| format!("that further {noun}"));
        let mut scope = self.clone();
        scope.locals.push((name, Wording::Named(words.into())));
        scope
    }
}
