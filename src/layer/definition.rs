//! A definition: its declaration, its amendments, and the history of each of its clauses.

use std::sync::Arc;

use indexmap::IndexSet;

use super::Key;
use crate::diagnostic::Span;
use crate::diagnostic::words::title_from;
use crate::syntax::ast::{
    ActorBinding, Annotation, Clause, Declaration, Expr, Kind, Mark, Name, OptionEdit, Reach, Storage,
    Template, Thing,
};

/// The label by which an amendment can name the base clause of any definition.
pub(super) const BASE_LABEL: &str = "base";

/// The layer, and the group within it, that something came from.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash, PartialOrd, Ord)]
pub struct Origin {
    /// An index into the stack's layers.
    pub layer: usize,
    /// An index into the rulebook's groups.
    pub group: Option<usize>,
}

/// One fact, value, bonus, step or the like, with all its amendments.
///
/// The clauses are merged as amendments are applied. The header is not: each accessor, such as
/// [`title`](Self::title), returns what the last edit to set that field says.
#[derive(Clone, Debug)]
pub struct Definition {
    /// Where it was declared.
    pub origin: Origin,
    pub declaration: Arc<Declaration>,
    /// In the order in which they were applied.
    pub amendments: Vec<(Origin, Arc<Declaration>)>,
    pub clauses: Vec<ClauseHistory>,
    /// Whether a later layer has [taken its name](super::shadow) for a definition of its own.
    pub is_shadowed: bool,
}

/// The history of one clause.
#[derive(Clone, Debug)]
pub struct ClauseHistory {
    pub label: Option<String>,
    /// Whether it is the definition's first `gives`, which `base` names whatever its own label is.
    pub is_base: bool,
    /// The clause as first written, and then each `replace` and `drop` of it. Never empty.
    pub versions: Vec<ClauseVersion>,
}

/// A clause as one layer wrote, replaced or dropped it.
#[derive(Clone, Debug)]
pub struct ClauseVersion {
    pub origin: Origin,
    pub clause: Arc<Clause>,
    /// The latest `replace LABEL: because`, if one has changed its reason.
    pub reworded: Option<Arc<Clause>>,
}

impl ClauseHistory {
    pub fn has_label(&self, label: &str) -> bool {
        self.label.as_deref() == Some(label) || (self.is_base && label == BASE_LABEL)
    }

    /// Returns the index of the last version with no `when`, which always supersedes those before it.
    pub fn first_in_force(&self) -> usize {
        self.versions.iter().rposition(|version| version.clause.when.is_none()).unwrap_or(0)
    }

    /// Returns the versions that can affect a result: those in force, and those that they read as `previous`.
    pub fn standing_versions(&self) -> &[ClauseVersion] {
        let first = self
            .versions
            .iter()
            .rposition(|ClauseVersion { clause, .. }| clause.when.is_none() && !clause.reads_previous());
        &self.versions[first.unwrap_or(0)..]
    }

    /// Returns its own label or, for a base clause that has none, `base`.
    pub fn shown_label(&self) -> Option<&str> {
        self.label.as_deref().or(self.is_base.then_some(BASE_LABEL))
    }
}

impl ClauseVersion {
    pub fn new(origin: Origin, clause: Arc<Clause>) -> Self {
        Self { origin, clause, reworded: None }
    }

    /// The words of its `because` or `say`, as amendments have left them.
    pub fn message(&self) -> Option<&Template> {
        self.reworded.as_ref().unwrap_or(&self.clause).message.as_ref()
    }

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

    /// The key under which its rulebook holds it.
    pub fn key(&self) -> Key {
        Key { is_shadowed: self.is_shadowed, ..Key::of(&self.declaration) }
    }

    /// The span of its name in its declaration.
    pub fn span(&self) -> &Span {
        &self.declaration.name.span
    }

    /// Whether it is a fact or an outcome, whose value is stored and not computed.
    pub fn is_stored(&self) -> bool {
        matches!(self.kind(), Kind::Fact | Kind::Outcome)
    }

    /// The declaration, then its amendments.
    pub fn edits(&self) -> impl DoubleEndedIterator<Item = (Origin, &Declaration)> {
        let amendments = self.amendments.iter().map(|(origin, amendment)| (*origin, &**amendment));
        std::iter::once((self.origin, &*self.declaration)).chain(amendments)
    }

    /// Takes out the clauses and amendments that `is_omitted` selects. It is called with `Some` for each version of a
    /// clause, and with `None` for each amendment.
    pub fn omit(&mut self, is_omitted: impl Fn(Origin, Option<&Arc<Clause>>) -> bool) {
        self.amendments.retain(|(origin, _)| !is_omitted(*origin, None));
        for history in &mut self.clauses {
            history.versions.retain(|version| !is_omitted(version.origin, Some(&version.clause)));
        }
        self.clauses.retain(|history| !history.versions.is_empty());
    }

    /// Returns a field of the header, from the last edit that sets it.
    fn latest<'a, T>(&'a self, field: impl Fn(&'a Declaration) -> Option<T>) -> Option<T> {
        self.edits().rev().find_map(|(_, edit)| field(edit))
    }

    /// The title that the rules give it, if any.
    pub fn given_title(&self) -> Option<&str> {
        self.latest(|edit| edit.title.as_deref())
    }

    /// Its title, or else one made from its name.
    pub fn title(&self) -> String {
        self.given_title().map_or_else(|| title_from(self.name()), str::to_owned)
    }

    /// The type of a fact or outcome.
    pub fn storage(&self) -> Option<&Storage> {
        self.latest(|edit| edit.storage.as_ref())
    }

    /// Who earns a bonus.
    pub fn reach(&self) -> Reach {
        self.latest(|edit| edit.reach).unwrap_or(Reach::Side)
    }

    /// The `among` of a bonus. An amendment that says who earns the bonus replaces it, or takes it away.
    pub fn rivals(&self) -> Option<&Expr> {
        self.latest(|edit| edit.reach.map(|_| edit.rivals.as_ref())).flatten()
    }

    /// Who earns a bonus, as it is written.
    pub fn earners(&self) -> String {
        self.latest(Declaration::earners).unwrap_or_else(|| Reach::Side.to_string())
    }

    /// The bindings of its `for each`.
    pub fn actors(&self) -> &[ActorBinding] {
        self.latest(|edit| edit.actors.as_deref()).unwrap_or_default()
    }

    /// The expressions that sort a step's actors into waves.
    pub fn wave_keys(&self) -> &[Expr] {
        self.latest(|edit| edit.keys.as_deref()).unwrap_or_default()
    }

    /// What a `forbid` or `warn` says.
    pub fn message(&self) -> Option<&Template> {
        self.latest(|edit| edit.message.as_ref())
    }

    /// Whether its declaration or any amendment has a mark.
    pub fn has_mark(&self, mark: Mark) -> bool {
        self.edits().any(|(_, edit)| edit.marks.contains(&mark))
    }

    /// The latest note of a kind, such as `source`.
    pub fn note(&self, kind: &str) -> Option<&str> {
        self.latest(|edit| Annotation::find(&edit.notes, kind))
    }

    /// The last edit that has a note of a kind, with its origin.
    pub fn noted_by(&self, kind: &str) -> Option<(Origin, &Declaration)> {
        self.edits().rfind(|(_, edit)| Annotation::find(&edit.notes, kind).is_some())
    }

    /// The names that `also called` gives it, as they were written.
    pub fn other_names(&self) -> impl Iterator<Item = &str> {
        self.edits().flat_map(|(_, edit)| Annotation::other_names(&edit.notes))
    }

    /// Returns the options of a choice, after every addition and `drop`.
    pub fn options(&self) -> Vec<&str> {
        let mut options = IndexSet::new();
        for OptionEdit { name, is_added, .. } in self.edits().flat_map(|(_, edit)| &edit.options) {
            if *is_added {
                options.insert(name.text.as_str());
            } else {
                options.shift_remove(name.text.as_str());
            }
        }
        options.into_iter().collect()
    }

    /// For a choice, each option that `counts as` another, paired with that other.
    pub fn stand_ins(&self) -> impl Iterator<Item = (&str, &Name)> {
        let edits = self.edits().flat_map(|(_, edit)| &edit.options);
        edits.flat_map(|edit| edit.counts_as.iter().map(|other| (edit.name.text.as_str(), other)))
    }
}
