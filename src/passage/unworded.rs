//! Finds the edits that no words for players cover.

use indexmap::IndexSet;

use super::{Passages, changes_rules};
use crate::layer::{DefId, Origin};
use crate::syntax::ast::{Declaration, Kind, Mark, Verb};

impl Passages<'_> {
    /// Returns each definition in play with each author whose edits of it are not worded.
    pub fn unworded(&self) -> IndexSet<(DefId, Origin)> {
        let mut unworded = IndexSet::new();
        for (id, definition) in self.rulebook.iter().filter(|(id, _)| self.is_played[*id]) {
            let edits = definition.edits().filter(|(origin, edit)| !self.is_worded(id, *origin, edit));
            unworded.extend(edits.map(|(origin, _)| (id, origin)));
        }
        unworded
    }

    fn is_worded(&self, id: DefId, origin: Origin, edit: &Declaration) -> bool {
        let has_group_words = origin
            .group
            .is_some_and(|group| self.group_words[group].is_some() || self.rulebook.groups[group].is_quiet());
        // A table is printed as its cells stand.
        let is_plain_table = edit.kind == Kind::Table && self.words[id].is_none();
        // Outside their groups, the army rules only turn printed equipment into keys.
        let is_army_plumbing =
            origin.group.is_none() && self.rulebook.stack.layers[origin.layer].is_army_rules();
        !changes_rules(edit)
            || is_army_plumbing
            || edit.marks.contains(&Mark::Quiet)
            || has_group_words
            || is_plain_table
            || self.speaks_for(id, origin)
            || self.group_speaks_for(id, origin)
            || self.covers(id).into_iter().any(|cover| self.speaks_for(cover, origin))
            || self.changes_only_quoted_figures(id, edit)
    }

    /// Whether a definition's words, or the mark that says that it needs none, were written with an origin's edits in view.
    fn speaks_for(&self, id: DefId, origin: Origin) -> bool {
        let definition = &self.rulebook.definitions[id];
        let marked_quiet = || definition.edits().rfind(|(_, edit)| edit.marks.contains(&Mark::Quiet));
        definition.noted_by("text").or_else(marked_quiet).is_some_and(|(author, _)| {
            // A group may be switched off, so the rest of its own ruleset does not speak for it.
            let is_switchable = author.layer == origin.layer && origin.group.is_some();
            author == origin || (self.rulebook.overrides(author, origin) && !is_switchable)
        })
    }

    /// Whether the group that declares a definition has been reworded with an origin's edits in view.
    fn group_speaks_for(&self, id: DefId, origin: Origin) -> bool {
        let group = self.rulebook.definitions[id].origin.group.map(|group| &self.rulebook.groups[group]);
        let author =
            group.and_then(|group| group.noted_by("text").filter(|(layer, _)| *layer != group.layer));
        author.is_some_and(|(layer, _)| self.rulebook.stack.overrides(layer, origin.layer))
    }

    fn changes_only_quoted_figures(&self, id: DefId, edit: &Declaration) -> bool {
        let is_quoted = |clause| {
            let changed = self.rulebook.changed_figures(id, clause);
            changed.is_some_and(|changed| changed.iter().all(|figure| self.quoted.contains(figure)))
        };
        let mut rules =
            edit.clauses.iter().filter(|clause| !matches!(clause.verb, Verb::Say | Verb::Because));
        !edit.clauses.is_empty() && !edit.has_heading() && rules.all(is_quoted)
    }
}
