//! Works out what else must go when a group is switched off.
//!
//! An author answers only for the groups that are on in their own ruleset. If someone else switches one of those off,
//! an amendment to its names has nothing to amend, and is skipped. Whatever *reads* its names cannot stand, and is left
//! out: a whole group, or else a single edit. Only the checker knows what reads what, so the rules are checked, the
//! errors say what to leave out, and the rules are checked again.

use std::sync::Arc;

use super::groups::items_with_layer;
use super::switches::Switchboard;
use super::{Key, Namespace, Origin, Rulebook};
use crate::diagnostic::{Diagnostic, Diagnostics, Span};
use crate::syntax::ast::{Declaration, Edit, Kind};

/// What has been found to depend on a group that is off.
#[derive(Clone, Debug, Default)]
pub struct LeftOut {
    pub(super) groups: Vec<usize>,
    /// Edits that are in no group.
    edits: Vec<Arc<Declaration>>,
}

impl LeftOut {
    pub(super) fn has_edit(&self, edit: &Arc<Declaration>) -> bool {
        self.edits.iter().any(|other| Arc::ptr_eq(other, edit))
    }

    /// Returns whether the dependant is new.
    pub fn add(&mut self, dependant: &Dependant) -> bool {
        match dependant.origin.group {
            Some(group) if !self.groups.contains(&group) => self.groups.push(group),
            None if !self.has_edit(&dependant.edit) => self.edits.push(Arc::clone(&dependant.edit)),
            _ => return false,
        }
        true
    }
}

/// An edit that depends on something which is off.
#[derive(Clone, Debug)]
pub struct Dependant {
    pub origin: Origin,
    edit: Arc<Declaration>,
    /// Where the missing name is declared.
    pub provider: Origin,
}

impl Rulebook {
    /// Whether `provider` is off although the author of `origin` had it on.
    fn is_excused(&self, origin: Origin, provider: Origin) -> bool {
        let Some(group) = provider.group else { return true };
        let seen = self.groups_seen_from[origin.layer].get_or_init(|| {
            Switchboard::new(&self.stack, &mut Diagnostics::default()).seen_from(origin.layer)
        });
        seen[group]
    }

    /// Whether a step that the author of `origin` could name has been switched off, or left out.
    pub(super) fn is_step_switched_off(&self, origin: Origin, name: &str) -> bool {
        let declares_it = |edit: &Declaration| {
            edit.edit == Edit::Declare && edit.kind == Kind::Step && edit.name.text == name
        };
        self.find(Namespace::Step, None, name).is_none()
            && self
                .absent
                .iter()
                .any(|(provider, edit)| declares_it(edit) && self.is_excused(origin, *provider))
    }

    /// Takes the error of an edit, or of one of its clauses. If it is only that the thing to amend has been switched
    /// off, records the edit as skipped, and returns true.
    pub(super) fn try_skip(&mut self, origin: Origin, edit: &Arc<Declaration>, error: &Diagnostic) -> bool {
        let Some(provider) = self.provider(error).filter(|provider| self.is_excused(origin, *provider))
        else {
            return false;
        };
        self.skipped.push(Dependant { origin, edit: Arc::clone(edit), provider });
        true
    }

    /// Returns the origin of the absent edit that an error blames for a missing name.
    fn provider(&self, error: &Diagnostic) -> Option<Origin> {
        let (declared_at, _) = error.labels().get(1).filter(|_| error.code() == "inactive")?;
        self.absent.iter().find(|(_, edit)| edit.name.span == *declared_at).map(|(origin, _)| *origin)
    }

    /// Returns the edit in force whose text holds a span.
    fn edit_at(&self, span: &Span) -> Option<(Origin, &Arc<Declaration>)> {
        let edits = self.definitions.values().flat_map(|definition| {
            let amendments = definition.amendments.iter().map(|(origin, edit)| (*origin, edit));
            amendments.chain([(definition.origin, &definition.declaration)])
        });
        let before = edits
            .filter(|(_, edit)| edit.name.span.source == span.source && edit.name.span.start <= span.start);
        before.max_by_key(|(_, edit)| edit.name.span.start)
    }

    /// Returns the group whose text holds a span.
    pub fn group_at(&self, span: &Span) -> Option<usize> {
        let edits = items_with_layer(&self.stack).flat_map(|(_, item)| item.declarations());
        let before =
            edits.filter(|edit| edit.name.span.source == span.source && edit.name.span.start <= span.start);
        let edit = before.max_by_key(|edit| edit.name.span.start)?;
        self.groups
            .iter()
            .position(|group| group.syntax.declarations.iter().any(|other| Arc::ptr_eq(other, edit)))
    }

    /// Returns what must be left out next, given the errors that the checker found in these rules.
    pub fn dependants(&self, errors: &Diagnostics) -> Vec<Dependant> {
        let reader = |error: &Diagnostic| {
            let provider = self.provider(error)?;
            let (origin, edit) = self.edit_at(&error.labels().first()?.0)?;
            self.is_excused(origin, provider).then(|| Dependant { origin, edit: Arc::clone(edit), provider })
        };
        let is_idle = |skipped: &&Dependant| {
            skipped.origin.group.is_some_and(|group| !self.busy_groups.contains(&group))
        };
        errors.iter().filter_map(reader).chain(self.skipped.iter().filter(is_idle).cloned()).collect()
    }

    /// Returns the groups that are on, or else off, only because others were switched. Those that are off are followed
    /// by the definitions that were left out, or that lost an amendment.
    pub fn knock_ons(&self, on: bool) -> Vec<String> {
        let groups = self.groups.iter().filter(|group| group.is_knock_on && group.on == on);
        let edits = self.left_out.edits.iter().filter(|_| !on);
        let describe = |edit: &Arc<Declaration>| {
            let key = Key::of(edit);
            if self.definitions.contains_key(&key) {
                format!("an amendment to {key}")
            } else {
                key.to_string()
            }
        };
        groups.map(|group| group.name().to_owned()).chain(edits.map(describe)).collect()
    }
}
