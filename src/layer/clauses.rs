//! Adds one clause to a definition, or applies a `replace` or `drop` to the clause that has its label.

use std::sync::Arc;

use rustc_hash::FxHashSet;

use super::{ClauseHistory, ClauseVersion, DefId, Definition, Key, Rulebook};
use crate::diagnostic::Diagnostic;
use crate::diagnostic::words::suggestion_or_list;
use crate::limits;
use crate::syntax::ast::{Clause, Edit, Kind, Name, Verb};

/// How many words of a declaration are searched for the names of the values that it reads.
const MAX_WORDS_SEARCHED: usize = 1_000;

impl Rulebook {
    /// Applies a clause to the definition `id`. `edit` tells whether it is in the declaration or an amendment.
    pub(super) fn apply_clause(
        &mut self,
        id: DefId,
        edit: Edit,
        version: ClauseVersion,
    ) -> Result<(), Diagnostic> {
        let definition = &self.definitions[id];
        if definition.clauses.iter().map(|history| history.versions.len()).sum::<usize>() >= limits::CLAUSES {
            return Err(Diagnostic::too_many(format!("`{}`", definition.key()), limits::CLAUSES, "clauses")
                .at(definition.span(), "")
                .help("split it into several values"));
        }
        match self.clauses_with_same_label(definition, &version).as_slice() {
            [] => self.add_clause(id, edit, version),
            same_label if version.clause.verb == Verb::Because => self.reword(id, same_label, &version),
            [first, others @ ..] => self.replace_clause(id, *first, others, version),
        }
    }

    /// Returns the indices of the clauses that have this version's label, and that its layer may override.
    fn clauses_with_same_label(&self, definition: &Definition, version: &ClauseVersion) -> Vec<usize> {
        let Some(label) = &version.clause.label else { return Vec::new() };
        let is_match = |history: &ClauseHistory| {
            history.has_label(&label.text) && self.overrides(version.origin, history.versions[0].origin)
        };
        (0..definition.clauses.len()).filter(|&index| is_match(&definition.clauses[index])).collect()
    }

    fn add_clause(&mut self, id: DefId, edit: Edit, version: ClauseVersion) -> Result<(), Diagnostic> {
        let clause = &version.clause;
        // The parser turns the shorthand `= expression` into a clause labelled `base` or `default`, whose label has
        // the span of the whole clause. In an amendment it replaces that clause, or goes first if there is none.
        let has_implicit_label = clause.label.as_ref().is_some_and(|label| label.span == clause.span);
        if let Some(label) = &clause.label
            && clause.replaces
            && !has_implicit_label
        {
            return Err(self.unknown_label_error(&self.definitions[id], label));
        }
        let clauses = &mut self.definitions[id].clauses;
        let is_base = clause.verb == Verb::Gives
            && (has_implicit_label || edit == Edit::Declare)
            && !clauses.iter().any(|history| history.is_base);
        let index = if has_implicit_label { 0 } else { clauses.len() };
        let label = clause.label.as_ref().map(|label| label.text.clone());
        clauses.insert(index, ClauseHistory { label, is_base, versions: vec![version] });
        Ok(())
    }

    /// Adds a version to the clause at index `first`. `others` are further clauses with the same label.
    fn replace_clause(
        &mut self,
        id: DefId,
        first: usize,
        others: &[usize],
        version: ClauseVersion,
    ) -> Result<(), Diagnostic> {
        let clause = &version.clause;
        let definition = &mut self.definitions[id];
        // Without `replace`, a label may be reused only after an unconditional `drop`.
        if !clause.replaces
            && let Some(label) = &clause.label
            && let Some(ClauseVersion { clause: latest, .. }) = definition.clauses[first].versions.last()
            && (latest.verb != Verb::Drop || latest.when.is_some())
        {
            let form = if clause.verb == Verb::Let { "let".to_owned() } else { format!("{}:", label.text) };
            let message = format!("`{}` already has a clause labelled `{}`", definition.key(), label.text);
            let help = format!(
                "to change that clause, write `replace {form} ...`; to add one, choose another label"
            );
            return Err(Diagnostic::error("duplicate", message)
                .at(&label.span, "used again here")
                .at(&latest.span, "the clause that has it")
                .help(help));
        }
        // Siblings may each have added a clause with this label. An unconditional replacement drops the others.
        if clause.when.is_none() {
            for &other in others {
                let dropped = Clause {
                    label: clause.label.clone(),
                    replaces: true,
                    ..Clause::bare(clause.span.clone())
                };
                definition.clauses[other]
                    .versions
                    .push(ClauseVersion::new(version.origin, Arc::new(dropped)));
            }
        }
        definition.clauses[first].versions.push(version);
        Ok(())
    }

    /// Gives a new reason to every version of some clauses that the rewording's layer may override.
    fn reword(&mut self, id: DefId, clauses: &[usize], rewording: &ClauseVersion) -> Result<(), Diagnostic> {
        for &index in clauses {
            for version in &mut self.definitions[id].clauses[index].versions {
                if version.clause.verb == Verb::Say {
                    let error = Diagnostic::error("misplaced", "a `say` has words, and no reason");
                    let help = "to change its words, write `replace LABEL: say \"...\"`";
                    return Err(error.at(&rewording.clause.span, "").help(help));
                }
                if self.stack.overrides(rewording.origin.layer, version.origin.layer) {
                    version.reworded = Some(Arc::clone(&rewording.clause));
                }
            }
        }
        Ok(())
    }

    fn unknown_label_error(&self, definition: &Definition, label: &Name) -> Diagnostic {
        let key = definition.key();
        let introduces_label = |clause: &Arc<Clause>| {
            !clause.replaces && clause.label.as_ref().is_some_and(|other| other.text == label.text)
        };
        if let Some(error) = self.absence_error(label, |absent| {
            Key::of(absent) == key && absent.clauses.iter().any(introduces_label)
        }) {
            return error;
        }
        let labels: Vec<&str> = definition.clauses.iter().filter_map(ClauseHistory::shown_label).collect();
        let help = if let Some(value) = self.dependency_with_label(definition, label) {
            Some(format!("it reads `{0}`, which has one: write `amend {1} {0}`", value.key(), value.kind()))
        } else if labels.contains(&label.text.as_str()) {
            Some("that clause comes from a ruleset which this one does not extend".to_owned())
        } else {
            suggestion_or_list(&label.text, &labels, "its labels are")
        };
        Diagnostic::error("unknown_label", format!("`{key}` has no clause labelled `{}`", label.text))
            .at(&label.span, "")
            .at(definition.span(), "declared here")
            .maybe_help(help)
    }

    /// Finds a value that `definition` seems to read, and that has a clause with this label.
    ///
    /// Names have not been resolved yet, so it goes by the words of the source text.
    fn dependency_with_label(&self, definition: &Definition, label: &Name) -> Option<&Definition> {
        let key = definition.key();
        let clauses = definition.declaration.clauses.iter();
        let words: FxHashSet<&str> = clauses
            .flat_map(|clause| clause.span.text().split(['.', ' ']))
            .take(MAX_WORDS_SEARCHED)
            .collect();
        self.definitions.values().find(|other| {
            other.kind() == Kind::Value
                && other.key() != key
                && words.contains(other.name())
                && other.clauses.iter().any(|history| history.label.as_ref() == Some(&label.text))
        })
    }
}
