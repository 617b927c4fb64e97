//! Applies one declaration, amendment or removal to the rulebook.

use std::sync::Arc;

use super::{ClauseVersion, DefId, Definition, Key, Namespace, Origin, Rulebook};
use crate::diagnostic::words::{quoted, suggestion, suggestion_or_list};
use crate::diagnostic::{Diagnostic, Diagnostics};
use crate::load::CORE;
use crate::syntax::ast::{Declaration, Edit, Kind, Name, OptionEdit};

/// The help for an unknown name in a ruleset that has no `extends`.
pub const EXTENDS_NOTHING: &str = "this ruleset extends no other: add a line `extends GAME` below the first, with a game from `rankfile list`";

impl Rulebook {
    /// Applies an edit of anything but the sequence.
    pub(super) fn apply(&mut self, origin: Origin, edit: &Arc<Declaration>, diagnostics: &mut Diagnostics) {
        let key = Key::of(edit);
        let edited = match edit.edit {
            Edit::Declare => {
                if let Some(warning) = self.shadow(origin, &key, edit) {
                    diagnostics.push(warning);
                }
                self.declare(origin, key, edit)
            }
            // Citing a source for a rule must not stop anyone from switching that rule off.
            Edit::Amend if edit.is_only_notes() && self.is_switched_off(&key) => return,
            Edit::Amend => self.amend(origin, &key, edit, diagnostics),
            Edit::Remove => {
                match self.remove(origin, &key, edit) {
                    Ok(()) => self.busy_groups.extend(origin.group),
                    Err(error) if self.try_skip(origin, edit, &error) => {}
                    Err(error) => diagnostics.push(error),
                }
                return;
            }
        };
        let id = match edited {
            Ok(id) => id,
            Err(error) if self.try_skip(origin, edit, &error) => return,
            Err(error) => return report_failed_edit(error, edit, diagnostics),
        };
        if let Err(error) = self.add_aliases(id, origin, edit) {
            diagnostics.push(error);
        }
        if edit.clauses.is_empty() && (edit.edit == Edit::Declare || !edit.is_only_notes()) {
            self.busy_groups.extend(origin.group);
        }
        for clause in &edit.clauses {
            if diagnostics.is_full() {
                break;
            }
            match self.apply_clause(id, edit.edit, ClauseVersion::new(origin, Arc::clone(clause))) {
                Ok(()) => self.busy_groups.extend(origin.group),
                Err(error) if self.try_skip(origin, edit, &error) => {}
                Err(error) => diagnostics.push(error),
            }
        }
    }

    /// Whether only a group that is off declares the key.
    fn is_switched_off(&self, key: &Key) -> bool {
        !self.definitions.contains_key(key)
            && self.absent.iter().any(|(_, edit)| edit.edit == Edit::Declare && is_named_by(edit, key))
    }

    /// Adds a definition, as yet without its clauses.
    fn declare(
        &mut self,
        origin: Origin,
        key: Key,
        declaration: &Arc<Declaration>,
    ) -> Result<DefId, Diagnostic> {
        // A declaration may take another's alias, but a fact has only one `next`, by whichever name.
        let first = match key.namespace {
            Namespace::Next => self.find(key.namespace, key.owner, &key.name),
            _ => self.id_of(&key),
        };
        if let Some(first) = first.map(|id| &self.definitions[id]) {
            let span = &declaration.name.span;
            if !self.overrides(origin, first.origin) {
                let help =
                    "both declare it: rename one, or `withdraw` its group in a ruleset that extends both";
                let subject = format!("what `{key}` is");
                return Err(self
                    .conflict_error(&subject, (first.origin, first.span()), (origin, span))
                    .help(help));
            }
            let kind = first.kind();
            let help = format!(
                "to change it, write `amend {kind} {key}`; to add something new, choose another name"
            );
            return Err(Diagnostic::error("duplicate", format!("the {kind} `{key}` is already declared"))
                .at(span, "declared again here")
                .at(first.span(), "first declared here")
                .help(help));
        }
        let definition = Definition {
            origin,
            declaration: Arc::clone(declaration),
            amendments: Vec::new(),
            clauses: Vec::new(),
            is_shadowed: false,
        };
        let (index, _) = self.definitions.insert_full(key, definition);
        Ok(DefId::new(index))
    }

    /// Records an amendment on its definition, as yet without its clauses.
    fn amend(
        &mut self,
        origin: Origin,
        key: &Key,
        amendment: &Arc<Declaration>,
        diagnostics: &mut Diagnostics,
    ) -> Result<DefId, Diagnostic> {
        let id = self.find_target(origin, key, amendment)?;
        check_dropped_options(&self.definitions[id], amendment, diagnostics);
        self.definitions[id].amendments.push((origin, Arc::clone(amendment)));
        Ok(id)
    }

    fn remove(&mut self, origin: Origin, key: &Key, removal: &Arc<Declaration>) -> Result<(), Diagnostic> {
        // Siblings that remove the same definition agree.
        if !self.definitions.contains_key(key) && self.removal_by_sibling(origin, key).is_some() {
            return Ok(());
        }
        let id = self.find_target(origin, key, removal)?;
        let definition = &self.definitions[id];
        let span = &removal.name.span;
        if self.layer_name(definition.origin) == CORE {
            let message = format!("`{key}` cannot be removed, because every game needs it");
            let help = format!("change it with `amend {} {key}`", removal.kind);
            return Err(Diagnostic::error("misplaced", message).at(span, "").help(help));
        }
        if let Some((sibling, amendment)) =
            definition.edits().find(|(other, _)| !self.overrides(origin, *other))
        {
            let subject = format!("whether `{key}` stays");
            return Err(self.conflict_error(&subject, (sibling, &amendment.name.span), (origin, span)));
        }
        // This renumbers the later definitions, which is safe because no id is kept until flattening ends.
        self.definitions.shift_remove_index(id.index());
        self.absent.push((origin, Arc::clone(removal)));
        Ok(())
    }

    /// Returns the last removal of a key, if it comes from a layer that `origin` does not extend.
    fn removal_by_sibling(&self, origin: Origin, key: &Key) -> Option<&(Origin, Arc<Declaration>)> {
        self.removal(key).filter(|(remover, _)| !self.overrides(origin, *remover))
    }

    /// Finds the definition that an amendment or removal names, and checks that it may edit it.
    fn find_target(&self, origin: Origin, key: &Key, edit: &Declaration) -> Result<DefId, Diagnostic> {
        let Some(id) = self.find_in_layer(Some(origin.layer), key.namespace, key.owner, &key.name) else {
            return Err(self.missing_target_error(origin, key, edit));
        };
        let definition = &self.definitions[id];
        let labelled =
            |error: Diagnostic| error.at(&edit.name.span, "").at(definition.span(), "declared here");
        let kind = definition.kind();
        if kind != edit.kind {
            let message = format!("`{key}` is declared with `{kind}`, not `{}`", edit.kind);
            let help = format!("write `{} {kind} {key}`", edit.edit);
            return Err(labelled(Diagnostic::error("wrong_kind", message)).help(help));
        }
        if !self.overrides(origin, definition.origin) {
            let sibling = self.layer_name(definition.origin);
            let message = format!("`{key}` comes from `{sibling}`, which this ruleset does not extend");
            return Err(
                labelled(Diagnostic::error("conflict", message)).help("name that ruleset in `extends`")
            );
        }
        Ok(id)
    }

    fn missing_target_error(&self, origin: Origin, key: &Key, edit: &Declaration) -> Diagnostic {
        let span = &edit.name.span;
        if let Some((remover, removal)) = self.removal_by_sibling(origin, key) {
            let subject = format!("whether `{key}` stays");
            return self.conflict_error(&subject, (*remover, &removal.name.span), (origin, span));
        }
        if let Some(error) =
            self.absence_error(&edit.name, |absent| absent.edit != Edit::Amend && is_named_by(absent, key))
        {
            return error;
        }
        let message = format!("there is no {} called `{key}` to {}", edit.kind, edit.edit);
        Diagnostic::error("unknown_name", message).at(span, "").help(self.missing_target_help(origin, key))
    }

    fn missing_target_help(&self, origin: Origin, key: &Key) -> String {
        let same_name: Vec<String> = self
            .definitions
            .values()
            .filter(|definition| definition.name() == key.name)
            .map(|definition| format!("{} {}", definition.kind(), definition.key()))
            .collect();
        if !same_name.is_empty() {
            return format!("did you mean {}?", quoted(same_name, "or"));
        }
        // Every layer extends `core`.
        if self.stack.layers[origin.layer].ancestors.len() <= 1 {
            return EXTENDS_NOTHING.to_owned();
        }
        let same_space =
            self.definitions.keys().filter(|other| other.namespace == key.namespace).map(Key::to_string);
        suggestion(&key.to_string(), same_space)
            .unwrap_or_else(|| "`rankfile show RULES WORD` finds the names in force".to_owned())
    }
}

/// Whether a key means an edit's subject, by its own name or another.
fn is_named_by(edit: &Declaration, key: &Key) -> bool {
    edit.is_called(&key.name) && Key { name: key.name.clone(), ..Key::of(edit) } == *key
}

/// Reports an edit that could not be applied, and suppresses the labels and options that it would have added.
fn report_failed_edit(error: Diagnostic, edit: &Declaration, diagnostics: &mut Diagnostics) {
    let lacks_extends = error.advice() == Some(EXTENDS_NOTHING);
    diagnostics.push(error);
    let labels = edit.clauses.iter().filter(|clause| !clause.replaces).flat_map(|clause| &clause.label);
    let options = edit.options.iter().map(|option| &option.name);
    for name in labels.chain(options) {
        diagnostics.suppress(&name.text);
    }
    if lacks_extends {
        diagnostics.suppress_all();
    }
}

/// Reports each `counts as` that names an option which the choice does not have.
pub(super) fn check_stand_ins(choice: &Definition, diagnostics: &mut Diagnostics) {
    let mut stand_ins = choice.stand_ins().peekable();
    let options = if stand_ins.peek().is_some() { choice.options() } else { return };
    for (_, name) in stand_ins.filter(|(_, name)| !options.contains(&name.text.as_str())) {
        diagnostics.push(no_such_option_error(choice, name, &options));
    }
}

fn no_such_option_error(choice: &Definition, name: &Name, options: &[&str]) -> Diagnostic {
    let message = format!("`{}` has no option `{}`", choice.name(), name.text);
    let help = suggestion_or_list(&name.text, options, "its options are");
    Diagnostic::error("unknown_name", message).at(&name.span, "").maybe_help(help)
}

/// Reports each option that an amendment drops but the choice never had. Dropping one twice is allowed.
fn check_dropped_options(choice: &Definition, amendment: &Declaration, diagnostics: &mut Diagnostics) {
    if amendment.kind != Kind::Choice || amendment.options.iter().all(|option| option.is_added) {
        return;
    }
    let options = choice.options();
    for OptionEdit { name, is_added, .. } in &amendment.options {
        if *is_added || options.contains(&name.text.as_str()) {
            continue;
        }
        let was_dropped = choice.edits().any(|(_, edit)| edit.mentions_option(&name.text));
        if !was_dropped && !diagnostics.is_full() {
            diagnostics.push(no_such_option_error(choice, name, &options));
        }
    }
}
