//! The keys under which a rulebook holds its definitions.

use std::fmt;

use crate::syntax::ast::{Declaration, Kind, Thing};

/// A namespace. Definitions in different ones may share a name, as a bonus and a value may.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash, PartialOrd, Ord)]
pub enum Namespace {
    Choice,
    /// Facts, outcomes, values and tables: all that an expression can read by name.
    Readable,
    /// Bonuses and tiebreaks.
    Bonus,
    Step,
    Sequence,
    Next,
    /// `forbid` and `warn`.
    Check,
}

/// The full name of a definition, such as `unit.ranks`, with its namespace.
#[derive(Clone, Debug, PartialEq, Eq, Hash, PartialOrd, Ord)]
pub struct Key {
    pub namespace: Namespace,
    pub owner: Option<Thing>,
    pub name: String,
    /// Whether a later layer has [taken the name](super::shadow) for a definition of its own.
    pub is_shadowed: bool,
}

impl Key {
    /// The key of the definition that a declaration declares, amends or removes.
    pub fn of(declaration: &Declaration) -> Self {
        Self::new(declaration.kind, declaration.owner, declaration.name.text.clone())
    }

    /// The keys that a name in a note, such as `unit.rank_bonus` or `flank`, may stand for.
    pub fn named(path: &str) -> impl Iterator<Item = Self> {
        let (owner, name) = match path.split_once('.').map(|(owner, name)| (Thing::from_word(owner), name)) {
            Some((owner @ Some(_), name)) => (owner, name),
            _ => (None, path),
        };
        [Namespace::Readable, Namespace::Bonus, Namespace::Step, Namespace::Next]
            .into_iter()
            .map(move |namespace| Self { namespace, owner, name: name.to_owned(), is_shadowed: false })
    }

    pub fn new(kind: Kind, owner: Option<Thing>, name: String) -> Self {
        let namespace = match kind {
            Kind::Choice => Namespace::Choice,
            Kind::Fact | Kind::Outcome | Kind::Value | Kind::Table => Namespace::Readable,
            Kind::Bonus | Kind::Tiebreak => Namespace::Bonus,
            Kind::Step => Namespace::Step,
            Kind::Sequence => Namespace::Sequence,
            Kind::Next => Namespace::Next,
            Kind::Forbid | Kind::Warn => Namespace::Check,
        };
        Self { namespace, owner, name, is_shadowed: false }
    }
}

impl fmt::Display for Key {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        match self.owner {
            Some(owner) => write!(f, "{owner}.{}", self.name),
            None => f.write_str(&self.name),
        }
    }
}

/// A borrowed [`Key`], for lookups that do not allocate. The two must hash alike.
#[derive(Hash)]
pub(super) struct KeyRef<'a> {
    pub namespace: Namespace,
    pub owner: Option<Thing>,
    pub name: &'a str,
    pub is_shadowed: bool,
}

impl indexmap::Equivalent<Key> for KeyRef<'_> {
    fn equivalent(&self, key: &Key) -> bool {
        self.namespace == key.namespace
            && self.owner == key.owner
            && self.name == key.name
            && self.is_shadowed == key.is_shadowed
    }
}
