//! What each name in an expression means, and how a sentence calls it.

use std::cell::{Cell, OnceCell};

use rustc_hash::FxHashMap;

use super::{Phrase, title};
use crate::check::{Participants, Program, Scalar, Type, partial};
use crate::combat::Roster;
use crate::layer::{DefId, Definition};
use crate::limits;
use crate::syntax::ast::{Comprehension, Expr, ExprKind, Operator, Thing, Verb};

/// Puts one program into words.
pub struct English<'a> {
    pub program: &'a Program,
    /// For each word, how much more often the rules' own prose gives it a capital than not.
    capitals: FxHashMap<String, i32>,
    /// How many more nouns the definition in hand may try out, so that no nesting takes long.
    pub(super) patience: Cell<usize>,
    /// For each definition, an expression that reads it.
    pub(super) selves: Vec<OnceCell<Option<Expr>>>,
}

/// A thing, a number or a list, as a sentence names it.
#[derive(Clone, Default)]
pub struct Noun {
    pub words: Phrase,
    pub plural: bool,
    /// Whether words after it would seem to belong to it, so that it needs brackets before them.
    pub open: bool,
}

#[derive(Clone)]
pub enum Meaning<'a> {
    Called(Noun),
    /// A `let` that is simple enough to be spelt out wherever it is read.
    Short(&'a Expr),
}

#[derive(Clone)]
pub struct Environment<'a> {
    pub english: &'a English<'a>,
    pub names: Vec<(&'a str, Type, Meaning<'a>)>,
    /// The combat, in an example.
    pub cast: Option<&'a Roster>,
    /// The value being told, whose title a fact that it reads may share.
    pub told: Option<&'a Definition>,
}

/// A definition, as an expression reads it.
pub struct Reading<'a> {
    pub id: DefId,
    pub definition: &'a Definition,
    pub owner: Option<&'a Expr>,
    pub arguments: &'a [Expr],
}

impl<T: Into<Phrase>> From<T> for Noun {
    fn from(words: T) -> Self {
        Self { words: words.into(), ..Self::default() }
    }
}

impl<'a> English<'a> {
    pub fn new(program: &'a Program) -> Self {
        let mut capitals = FxHashMap::default();
        let definitions = program.rulebook.definitions.values();
        for text in definitions.flat_map(|it| it.given_title().into_iter().chain(it.note("text"))) {
            for word in text.split(['.', ':', '?']).flat_map(|part| part.split_whitespace().skip(1)) {
                let word = word.trim_end_matches(',');
                *capitals.entry(word.to_lowercase()).or_default() +=
                    if word.starts_with(char::is_uppercase) { 1 } else { -1 };
            }
        }
        Self {
            program,
            capitals,
            patience: Cell::new(0),
            selves: program.checked.iter().map(|_| OnceCell::new()).collect(),
        }
    }

    /// A title as it is written inside a sentence.
    pub fn inside(&self, title: &str) -> String {
        let mut words = title.split([' ', ',']);
        let first = words.next().unwrap_or_default();
        let is_name = self.capitals.get(&first.to_lowercase()).is_some_and(|lead| *lead > 0)
            || first == "To"
            || first.chars().skip(1).any(|letter| letter.is_uppercase() || letter.is_numeric())
            || (!title::is_determined(title)
                && title.split(' ').all(|word| word.starts_with(char::is_uppercase))
                && title.contains(' '));
        if is_name { title.to_owned() } else { title::lowered(title) }
    }

    /// The number that a value always is, if it is no more than that.
    pub fn constant(&self, id: DefId) -> Option<i64> {
        let definition = &self.program.rulebook.definitions[id];
        let [only] = &definition.clauses[..] else { return None };
        let clause = &only.versions.last()?.clause;
        match clause.amount.as_ref()?.kind {
            ExprKind::Number(number)
                if clause.verb == Verb::Gives && clause.when.is_none() && !definition.is_stored() =>
            {
                Some(number)
            }
            _ => None,
        }
    }

    pub(super) fn scope(&'a self, cast: Option<&'a Roster>) -> Environment<'a> {
        self.patience.set(limits::NOUNS);
        let name = |name, thing| (name, Type::thing(thing), Meaning::Called(format!("the {name}").into()));
        let things =
            [Thing::Combat, Thing::Side, Thing::Unit, Thing::Fighter].map(|thing| name(thing.word(), thing));
        Environment {
            english: self,
            names: things.into_iter().chain([name("enemy", Thing::Side)]).collect(),
            cast,
            told: None,
        }
    }
}

impl<'a> Environment<'a> {
    pub fn local(&self, name: &str) -> Option<&(&'a str, Type, Meaning<'a>)> {
        self.names.iter().rfind(|(own, ..)| *own == name)
    }

    /// The expression without its brackets, or what it stands for if it is a short `let`.
    pub fn plain(&self, mut expr: &'a Expr) -> &'a Expr {
        loop {
            expr = match &expr.kind {
                ExprKind::Bracketed(inner) => inner,
                ExprKind::Call { name, arguments } if arguments.is_empty() => match self.local(&name.text) {
                    Some((.., Meaning::Short(short))) => short,
                    _ => return expr,
                },
                _ => return expr,
            };
        }
    }

    /// The side, unit or fighter of an example that an expression names.
    pub fn cast_member(&self, expr: &Expr) -> Option<(Thing, usize)> {
        let name = match &expr.kind {
            ExprKind::Quoted(name) => name,
            ExprKind::Call { name, arguments }
                if arguments.is_empty() && self.local(&name.text).is_none() =>
            {
                let is_option = self.english.program.vocabulary.options.contains(name.span.text());
                Some(&name.text).filter(|_| !is_option)?
            }
            _ => return None,
        };
        Participants::named(self.cast?, name).first().copied()
    }

    pub fn reading(&self, expr: &'a Expr) -> Option<Reading<'a>> {
        let rulebook = &self.english.program.rulebook;
        let (owner, name, arguments) = match &self.plain(expr).kind {
            ExprKind::Call { name, arguments }
                if !arguments.is_empty() || self.local(&name.text).is_none() =>
            {
                (None, name, arguments)
            }
            ExprKind::Member { of, name, arguments } => (Some(&**of), name, arguments),
            _ => return None,
        };
        let thing = if let Some(owner) = owner { Some(self.thing(owner)?) } else { None };
        let id = rulebook.reading_at(&name.span, thing, &name.text)?;
        let fits = self.english.program.checked[id].signature.parameters.len() == arguments.len();
        fits.then(|| Reading { id, definition: &rulebook.definitions[id], owner, arguments })
    }

    pub fn thing(&self, expr: &'a Expr) -> Option<Thing> {
        if let Scalar::Thing(thing) = self.type_of(expr).scalar { Some(thing) } else { None }
    }

    /// The rules have been checked, so this need only tell types apart.
    pub fn type_of(&self, expr: &'a Expr) -> Type {
        let expr = self.plain(expr);
        let many = |of: Type| Type::list(of.scalar);
        if let Some((thing, _)) = self.cast_member(expr) {
            return Type::thing(thing);
        }
        limits::deeper(|| match &expr.kind {
            ExprKind::Member { of, name, .. } => {
                let (program, Some(owner)) = (self.english.program, self.thing(of)) else {
                    return Type::NUMBER;
                };
                let declared = program.rulebook.reading_at(&name.span, Some(owner), &name.text);
                declared.map_or_else(
                    || partial::link_type(owner, &name.text),
                    |id| program.checked[id].signature.result,
                )
            }
            ExprKind::Call { name, arguments } => {
                match (self.reading(expr), name.text.as_str(), &arguments[..]) {
                    (Some(reading), ..) => self.english.program.checked[reading.id].signature.result,
                    (_, name, []) => self.local(name).map_or(Type::one(Scalar::Option(0)), |local| local.1),
                    (_, "any" | "all" | "given", _) => Type::FLAG,
                    (_, "best" | "roll" | "highest" | "lowest", [.., last]) => many(self.type_of(last)),
                    (_, "one_of", [list]) => Type::one(self.type_of(list).scalar),
                    _ => Type::NUMBER,
                }
            }
            ExprKind::Each(each) => match &each.result {
                Some(result) => many(self.within(each).type_of(result)),
                None => self.type_of(&each.list),
            },
            ExprKind::List(items) => many(items.first().map_or(Type::UNKNOWN, |first| self.type_of(first))),
            ExprKind::Chain { first, rest } if rest[0].0 >= Operator::Plus => self.type_of(first),
            ExprKind::Chain { .. } | ExprKind::Not(_) | ExprKind::Flag(_) => Type::FLAG,
            ExprKind::If { otherwise: inner, .. } | ExprKind::Suffixed(inner, _) => self.type_of(inner),
            ExprKind::Previous => self.local("previous").map_or(Type::NUMBER, |local| local.1),
            _ => Type::NUMBER,
        })
    }

    /// The scope inside a list's `where`, in which its member is "that unit" or the like.
    pub fn within(&self, each: &'a Comprehension) -> Self {
        let of = Type::one(self.type_of(&each.list).scalar);
        let name = each.name.text.as_str();
        let kind = match of.scalar {
            _ if name.len() > 2 => name.replace('_', " "),
            Scalar::Thing(thing) => thing.word().to_owned(),
            _ => "result".to_owned(),
        };
        let is_taken = |words: &String| {
            self.names
                .iter()
                .any(|(.., meaning)| matches!(meaning, Meaning::Called(noun) if noun.words.text() == *words))
        };
        let words = ["", "other ", "third "]
            .map(|which| format!("that {which}{kind}"))
            .into_iter()
            .find(|words| !is_taken(words));
        let mut scope = self.clone();
        scope.names.push((
            name,
            of,
            Meaning::Called(words.unwrap_or_else(|| format!("that further {kind}")).into()),
        ));
        scope
    }
}
