//! Applies one declaration, amendment or removal to the rulebook.

use std::sync::Arc;

use super::{DefId, Definition, Key, Labelled, Origin, Rulebook, Version};
use crate::diagnostic::words::{quoted, suggestion, suggestion_or_list};
use crate::diagnostic::{Diagnostic, Diagnostics};
use crate::limits;
use crate::load::CORE;
use crate::syntax::ast::{Clause, Declaration, Edit, Kind, Name, Verb};
use crate::syntax::commas;

pub const EXTENDS_NOTHING: &str =
    "this ruleset extends no other: add a line such as `extends whfb6` below the first";

impl Rulebook {
    pub(super) fn apply(&mut self, origin: Origin, edit: &Arc<Declaration>, diagnostics: &mut Diagnostics) {
        let key = Key::of(edit);
        let index = match edit.edit {
            // Citing a source for a rule must not stop anyone from switching that rule off.
            Edit::Amend if edit.is_only_notes() && self.is_switched_off(&key) => return,
            Edit::Declare => {
                if let Some(warning) = self.shadow(origin, &key, edit) {
                    diagnostics.push(warning);
                }
                self.declare(origin, key, edit)
            }
            Edit::Amend => self.target(origin, &key, edit).inspect(|&index| {
                self.check_options(index, edit, diagnostics);
                self.definitions[index].amendments.push((origin, Arc::clone(edit)));
            }),
            Edit::Remove => {
                return self.remove(origin, &key, edit).unwrap_or_else(|error| diagnostics.push(error));
            }
        };
        match index {
            Ok(index) => {
                for clause in &edit.clauses {
                    let version = Version { origin, clause: Arc::clone(clause) };
                    if !diagnostics.is_full()
                        && let Err(error) = self.lay_clause(index, edit.edit, version)
                    {
                        diagnostics.push(error);
                    }
                }
            }
            Err(error) => {
                let extends_nothing = error.advice() == Some(EXTENDS_NOTHING);
                diagnostics.push(error);
                // What it would have added is missing too.
                let labels =
                    edit.clauses.iter().filter(|clause| !clause.replaces).flat_map(|clause| &clause.label);
                labels
                    .chain(edit.options.iter().map(|(_, name)| name))
                    .for_each(|it| diagnostics.excuse(&it.text));
                if extends_nothing {
                    diagnostics.excuse_all();
                }
            }
        }
    }

    fn is_switched_off(&self, key: &Key) -> bool {
        !self.definitions.contains_key(key)
            && self.absent.iter().any(|(_, it)| it.edit == Edit::Declare && Key::of(it) == *key)
    }

    fn declare(
        &mut self,
        origin: Origin,
        key: Key,
        declaration: &Arc<Declaration>,
    ) -> Result<DefId, Diagnostic> {
        if let Some(first) = self.definitions.get(&key) {
            let kind = first.kind();
            if !self.overrides(origin, first.origin) {
                let places = ((first.origin, first.span()), (origin, &declaration.name.span));
                let error = self.conflict(&format!("what `{key}` is"), places.0, places.1);
                return Err(error.help(
                    "both declare it: rename one, or `withdraw` its group in a ruleset that extends both",
                ));
            }
            return Err(Diagnostic::error("duplicate", format!("the {kind} `{key}` is already declared"))
                .at(&declaration.name.span, "declared again here")
                .at(first.span(), "first declared here")
                .help(format!(
                    "to change it, write `amend {kind} {key}`; to add something new, choose another name"
                )));
        }
        let definition = Definition {
            origin,
            declaration: Arc::clone(declaration),
            amendments: Vec::new(),
            clauses: Vec::new(),
        };
        Ok(DefId::new(self.definitions.insert_full(key, definition).0))
    }

    /// Finds what an amendment or removal names.
    fn target(&self, origin: Origin, key: &Key, edit: &Declaration) -> Result<DefId, Diagnostic> {
        let Some(index) = self.find_for(Some(origin.layer), key.space, key.owner, &key.name) else {
            return Err(self.no_target(origin, key, edit));
        };
        let definition = &self.definitions[index];
        let kind = definition.kind();
        if kind != edit.kind {
            let error = Diagnostic::error(
                "wrong_kind",
                format!("`{key}` is declared with `{kind}`, not `{}`", edit.kind),
            );
            return Err(error
                .at(&edit.name.span, "")
                .at(definition.span(), "declared here")
                .help(format!("write `{} {kind} {key}`", edit.edit)));
        }
        if !self.overrides(origin, definition.origin) {
            let other = &self.stack.layers[definition.origin.layer].name.text;
            let error = Diagnostic::error(
                "conflict",
                format!("`{key}` comes from `{other}`, which this ruleset does not extend"),
            );
            return Err(error
                .at(&edit.name.span, "")
                .at(definition.span(), "declared here")
                .help("name that ruleset in `extends`"));
        }
        Ok(index)
    }

    fn no_target(&self, origin: Origin, key: &Key, edit: &Declaration) -> Diagnostic {
        if let Some((remover, removal)) =
            self.removal(key).filter(|(remover, _)| !self.overrides(origin, *remover))
        {
            return self.conflict(
                &format!("whether `{key}` stays"),
                (*remover, &removal.name.span),
                (origin, &edit.name.span),
            );
        }
        self.why_absent(&edit.name, |absent| absent.edit != Edit::Amend && Key::of(absent) == *key)
            .unwrap_or_else(|| {
                let full = |definition: &Definition| format!("{} {}", definition.kind(), definition.key());
                let namesakes: Vec<String> =
                    self.definitions.values().filter(|it| it.name() == key.name).map(full).collect();
                let kin =
                    self.definitions.keys().filter(|other| other.space == key.space).map(Key::to_string);
                let help = if !namesakes.is_empty() {
                    format!("did you mean {}?", quoted(namesakes, "or"))
                } else if self.stack.layers[origin.layer].ancestors.len() <= 1 {
                    EXTENDS_NOTHING.to_owned()
                } else {
                    suggestion(&key.to_string(), kin)
                        .unwrap_or_else(|| "`rankfile show RULES WORD` finds the names in force".to_owned())
                };
                let error = Diagnostic::error(
                    "unknown_name",
                    format!("there is no {} called `{key}` to {}", edit.kind, edit.edit),
                );
                error.at(&edit.name.span, "").help(help)
            })
    }

    /// The removal of a key, unless its group is off.
    pub fn removal(&self, key: &Key) -> Option<&(Origin, Arc<Declaration>)> {
        self.absent.iter().rev().find(|(origin, edit)| {
            edit.edit == Edit::Remove
                && origin.group.is_none_or(|group| self.groups[group].on)
                && Key::of(edit) == *key
        })
    }

    fn remove(&mut self, origin: Origin, key: &Key, edit: &Arc<Declaration>) -> Result<(), Diagnostic> {
        let gone = !self.definitions.contains_key(key);
        if gone && self.removal(key).is_some_and(|(remover, _)| !self.overrides(origin, *remover)) {
            return Ok(());
        }
        let index = self.target(origin, key, edit)?;
        let definition = &self.definitions[index];
        if self.stack.layers[definition.origin.layer].name.text == CORE {
            let error = Diagnostic::error(
                "misplaced",
                format!("`{key}` cannot be removed, because every game needs it"),
            );
            return Err(error
                .at(&edit.name.span, "")
                .help(format!("change it with `amend {} {key}`", edit.kind)));
        }
        if let Some((other, amendment)) =
            definition.edits().find(|(other, _)| !self.overrides(origin, *other))
        {
            return Err(self.conflict(
                &format!("whether `{key}` stays"),
                (other, &amendment.name.span),
                (origin, &edit.name.span),
            ));
        }
        self.definitions.shift_remove_index(index.index());
        self.absent.push((origin, Arc::clone(edit)));
        Ok(())
    }

    fn lay_clause(&mut self, index: DefId, edit: Edit, version: Version) -> Result<(), Diagnostic> {
        let definition = &self.definitions[index];
        let clause = &version.clause;
        if definition.clauses.iter().map(|labelled| labelled.versions.len()).sum::<usize>() >= limits::CLAUSES
        {
            return Err(Diagnostic::too_many(format!("`{}`", definition.key()), limits::CLAUSES, "clauses")
                .at(definition.span(), "")
                .help("split it into several values"));
        }
        let seen = |labelled: &Labelled| self.overrides(version.origin, labelled.versions[0].origin);
        let named =
            |labelled: &Labelled| clause.label.as_ref().is_some_and(|label| labelled.answers_to(&label.text));
        let found: Vec<usize> = (0..definition.clauses.len())
            .filter(|&at| named(&definition.clauses[at]) && seen(&definition.clauses[at]))
            .collect();
        let label = clause.label.as_ref();
        let Some((&first, twins)) = found.split_first() else {
            let implicit = label.is_some_and(|label| label.span == clause.span);
            if let Some(label) = label.filter(|_| clause.replaces && !implicit) {
                return Err(self.no_label(definition, label));
            }
            let is_base = clause.verb == Verb::Gives && (implicit || edit == Edit::Declare);
            let clauses = &mut self.definitions[index].clauses;
            let is_base = is_base && !clauses.iter().any(|labelled| labelled.is_base);
            let at = if implicit { 0 } else { clauses.len() };
            clauses.insert(
                at,
                Labelled { label: label.map(|label| label.text.clone()), is_base, versions: vec![version] },
            );
            return Ok(());
        };
        let latest = definition.clauses[first].versions.last().map(|version| &version.clause);
        if let Some((label, old)) = label.zip(latest)
            && !clause.replaces
            && (old.verb != Verb::Drop || old.when.is_some())
        {
            let form = if clause.verb == Verb::Let { "let".to_owned() } else { format!("{}:", label.text) };
            return Err(Diagnostic::error(
                "duplicate",
                format!("`{}` already has a clause labelled `{}`", definition.key(), label.text),
            )
            .at(&label.span, "used again here")
            .at(&old.span, "the clause that has it")
            .help(format!(
                "to change that clause, write `replace {form} ...`; to add one, choose another label"
            )));
        }
        let clauses = &mut self.definitions[index].clauses;
        // Two packs may each have added a clause with this label. One replacement stands for both.
        for &twin in twins.iter().filter(|_| clause.when.is_none()) {
            let dropped =
                Clause { label: clause.label.clone(), replaces: true, ..Clause::bare(clause.span.clone()) };
            clauses[twin].versions.push(Version { origin: version.origin, clause: Arc::new(dropped) });
        }
        clauses[first].versions.push(version);
        Ok(())
    }

    fn no_label(&self, definition: &Definition, label: &Name) -> Diagnostic {
        let key = definition.key();
        let has_it = |clause: &Arc<Clause>| {
            !clause.replaces && clause.label.as_ref().is_some_and(|own| own.text == label.text)
        };
        self.why_absent(label, |absent| Key::of(absent) == key && absent.clauses.iter().any(has_it))
            .unwrap_or_else(|| {
                let labels: Vec<&str> = definition.clauses.iter().filter_map(Labelled::shown_label).collect();
                let words = definition
                    .declaration
                    .clauses
                    .iter()
                    .flat_map(|clause| clause.span.text().split(['.', ' ']));
                let read: rustc_hash::FxHashSet<&str> = words.take(1_000).collect();
                let names_it = |other: &&Definition| {
                    other.kind() == Kind::Value
                        && other.key() != key
                        && read.contains(other.name())
                        && other.clauses.iter().any(|it| it.label.as_ref() == Some(&label.text))
                };
                let help = if let Some(read) = self.definitions.values().find(names_it) {
                    Some(format!(
                        "it reads `{0}`, which has one: write `amend {1} {0}`",
                        read.key(),
                        read.kind()
                    ))
                } else if labels.contains(&label.text.as_str()) {
                    Some("that clause comes from a ruleset which this one does not extend".to_owned())
                } else {
                    suggestion_or_list(&label.text, &labels, "its labels are")
                };
                Diagnostic::error("unknown_label", format!("`{key}` has no clause labelled `{}`", label.text))
                    .at(&label.span, "")
                    .at(definition.span(), "declared here")
                    .maybe_help(help)
            })
    }

    fn check_options(&self, index: DefId, edit: &Declaration, diagnostics: &mut Diagnostics) {
        if edit.kind != Kind::Choice || edit.options.iter().all(|(adds, _)| *adds) {
            return;
        }
        let definition = &self.definitions[index];
        let options = definition.options();
        for (_, name) in
            edit.options.iter().filter(|(adds, name)| !adds && !options.contains(&name.text.as_str()))
        {
            let dropped_before =
                definition.edits().flat_map(|(_, edit)| &edit.options).any(|(_, old)| old.text == name.text);
            if !dropped_before && !diagnostics.is_full() {
                let error = Diagnostic::error(
                    "unknown_name",
                    format!("`{}` has no option `{}`", definition.name(), name.text),
                );
                diagnostics.push(error.at(&name.span, "").maybe_help(suggestion_or_list(
                    &name.text,
                    &options,
                    "its options are",
                )));
            }
        }
    }

    /// Reports sibling rulesets that change one part of a heading in different ways.
    pub(super) fn check_headers(&self, definition: &Definition, diagnostics: &mut Diagnostics) {
        type Part = fn(&Declaration) -> Option<String>;
        let parts: [(&str, Part); 4] = [
            ("the type of", |edit| edit.storage.as_ref().map(ToString::to_string)),
            ("who earns", |edit| edit.reach.map(|reach| reach.to_string())),
            ("who acts in", |edit| edit.actors.as_ref().map(commas)),
            ("the waves of", |edit| edit.keys.as_ref().map(commas)),
        ];
        for (what, part) in parts {
            let mut standing: Vec<(Origin, &Declaration, String)> = Vec::new();
            for (origin, edit) in &definition.amendments {
                if let Some(text) = part(edit) {
                    standing.retain(|(lower, ..)| !self.overrides(*origin, *lower));
                    standing.push((*origin, edit, text));
                }
            }
            if let Some([first, second]) = standing.windows(2).find(|pair| pair[0].2 != pair[1].2) {
                let what = format!("{what} `{}`", definition.key());
                diagnostics.push(self.conflict(
                    &what,
                    (first.0, &first.1.name.span),
                    (second.0, &second.1.name.span),
                ));
            }
        }
        if let Some((_, edit)) = definition.amendments.iter().find(|(_, edit)| {
            !edit.parameters.is_empty()
                && commas(&edit.parameters) != commas(&definition.declaration.parameters)
        }) {
            let error = Diagnostic::error(
                "misplaced",
                format!("an amendment cannot change the parameters of `{}`", definition.key()),
            );
            diagnostics.push(
                error
                    .at(&edit.name.span, "")
                    .at(definition.span(), "declared here")
                    .help("leave the brackets out, and use the declaration's names"),
            );
        }
    }
}
