//! One named definition, with every amendment that was laid over it.

use std::fmt;
use std::sync::Arc;

use crate::diagnostic::Span;
use crate::diagnostic::words::title_from;
use crate::syntax::ast::{
    ActorBinding, Annotation, Clause, Declaration, Expr, Kind, Mark, Reach, Storage, Template, Thing,
};

/// The ruleset, and the group within it, that something came from.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash, PartialOrd, Ord)]
pub struct Origin {
    pub layer: usize,
    pub group: Option<usize>,
}

/// Kinds that share one set of names.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash, PartialOrd, Ord)]
pub enum Space {
    Choice,
    /// Facts, outcomes, values and tables: what expressions read by name.
    Reading,
    Bonus,
    Step,
    Sequence,
    Next,
    Check,
}

#[derive(Clone, Debug, PartialEq, Eq, Hash, PartialOrd, Ord)]
pub struct Key {
    pub space: Space,
    pub owner: Option<Thing>,
    pub name: String,
}

/// A key that borrows its name. It must hash as `Key` does.
#[derive(Hash)]
pub(super) struct Lookup<'a> {
    pub space: Space,
    pub owner: Option<Thing>,
    pub name: &'a str,
}

impl indexmap::Equivalent<Key> for Lookup<'_> {
    fn equivalent(&self, key: &Key) -> bool {
        (self.space, self.owner, self.name) == (key.space, key.owner, &key.name)
    }
}

impl Key {
    pub fn of(declaration: &Declaration) -> Self {
        Self::new(declaration.kind, declaration.owner, declaration.name.text.clone())
    }

    pub fn new(kind: Kind, owner: Option<Thing>, name: String) -> Self {
        let space = match kind {
            Kind::Choice => Space::Choice,
            Kind::Fact | Kind::Outcome | Kind::Value | Kind::Table => Space::Reading,
            Kind::Bonus | Kind::Tiebreak => Space::Bonus,
            Kind::Step => Space::Step,
            Kind::Sequence => Space::Sequence,
            Kind::Next => Space::Next,
            Kind::Forbid | Kind::Warn => Space::Check,
        };
        Self { space, owner, name }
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

#[derive(Clone, Debug)]
pub struct Definition {
    pub origin: Origin,
    pub declaration: Arc<Declaration>,
    pub amendments: Vec<(Origin, Arc<Declaration>)>,
    pub clauses: Vec<Labelled>,
}

/// One clause as first written, followed by each `replace` and `drop` of it.
#[derive(Clone, Debug)]
pub struct Labelled {
    pub label: Option<String>,
    /// Whether it answers to `base`, whatever its own label.
    pub is_base: bool,
    pub versions: Vec<Version>,
}

#[derive(Clone, Debug)]
pub struct Version {
    pub origin: Origin,
    pub clause: Arc<Clause>,
}

impl Labelled {
    pub fn answers_to(&self, label: &str) -> bool {
        self.label.as_deref() == Some(label) || (self.is_base && label == "base")
    }

    /// The last version that always takes the place of those before it.
    pub fn first_in_force(&self) -> usize {
        self.versions.iter().rposition(|version| version.clause.when.is_none()).unwrap_or(0)
    }

    /// The versions that still count: those in force, and those whose amounts they read as `previous`.
    #[cfg(any(feature = "cli", feature = "web"))]
    pub fn standing(&self) -> &[Version] {
        let builds_on = |version: &Version| {
            version
                .clause
                .to_string()
                .split(|c: char| !c.is_alphanumeric() && c != '_')
                .any(|it| it == "previous")
        };
        let first = self.versions.iter().rposition(|it| it.clause.when.is_none() && !builds_on(it));
        &self.versions[first.unwrap_or(0)..]
    }

    /// The label to show: its own, or else `base`.
    pub fn shown_label(&self) -> Option<&str> {
        self.label.as_deref().or(self.is_base.then_some("base"))
    }
}

impl Version {
    pub fn place(&self) -> (Origin, &Span) {
        (self.origin, &self.clause.span)
    }
}

impl Definition {
    pub fn kind(&self) -> Kind {
        self.declaration.kind
    }

    pub fn owner(&self) -> Option<Thing> {
        self.declaration.owner
    }

    pub fn name(&self) -> &str {
        &self.declaration.name.text
    }

    pub fn key(&self) -> Key {
        Key::of(&self.declaration)
    }

    pub fn span(&self) -> &Span {
        &self.declaration.name.span
    }

    /// Whether it is a fact or an outcome.
    pub fn is_stored(&self) -> bool {
        matches!(self.kind(), Kind::Fact | Kind::Outcome)
    }

    /// The declaration, then its amendments.
    pub fn edits(&self) -> impl DoubleEndedIterator<Item = (Origin, &Declaration)> {
        let amendments = self.amendments.iter().map(|(origin, amendment)| (*origin, &**amendment));
        std::iter::once((self.origin, &*self.declaration)).chain(amendments)
    }

    fn latest<'a, T>(&'a self, part: impl Fn(&'a Declaration) -> Option<T>) -> Option<T> {
        self.edits().rev().find_map(|(_, edit)| part(edit))
    }

    pub fn given_title(&self) -> Option<&str> {
        self.latest(|edit| edit.title.as_deref())
    }

    pub fn title(&self) -> String {
        self.given_title().map_or_else(|| title_from(self.name()), str::to_owned)
    }

    pub fn storage(&self) -> Option<&Storage> {
        self.latest(|edit| edit.storage.as_ref())
    }

    pub fn reach(&self) -> Reach {
        self.latest(|edit| edit.reach).unwrap_or(Reach::Side)
    }

    pub fn actors(&self) -> &[ActorBinding] {
        self.latest(|edit| edit.actors.as_deref()).unwrap_or_default()
    }

    pub fn keys(&self) -> &[Expr] {
        self.latest(|edit| edit.keys.as_deref()).unwrap_or_default()
    }

    pub fn message(&self) -> Option<&Template> {
        self.latest(|edit| edit.message.as_ref())
    }

    pub fn has(&self, mark: Mark) -> bool {
        self.edits().any(|(_, edit)| edit.marks.contains(&mark))
    }

    /// The latest note of a kind, such as `source`.
    pub fn note(&self, kind: &str) -> Option<&str> {
        self.latest(|edit| Annotation::find(&edit.notes, kind))
    }

    /// The options of a choice.
    pub fn options(&self) -> Vec<&str> {
        let mut options = indexmap::IndexSet::new();
        for (adds, name) in self.edits().flat_map(|(_, edit)| &edit.options) {
            if *adds {
                options.insert(name.text.as_str())
            } else {
                options.shift_remove(name.text.as_str())
            };
        }
        options.into_iter().collect()
    }
}
