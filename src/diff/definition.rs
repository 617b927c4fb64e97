//! Compares what two rulesets have under one name.

use super::changes::EditTarget;
use super::ledger::{Finding, Ledger, Saying, twin};
use super::{cells, clauses};
use crate::layer::Definition;
use crate::show;
use crate::syntax::ast;

pub fn compare(ledger: &mut Ledger<'_>, old: Option<&Definition>, new: Option<&Definition>) {
    let Some(definition) = new.or(old) else { return };
    let key = definition.key();
    // Whoever removed a definition took its clauses too, even if the name was then declared anew.
    let (before, after) = (&ledger.old.rulebook, &ledger.new.rulebook);
    let [was_gone, is_gone] =
        [(old, before, after), (new, after, before)].map(|(present, rulebook, other)| {
            let (origin, removal) = rulebook.removal(&key)?;
            let is_news = present.is_none() || twin(rulebook, *origin, other).is_none();
            is_news.then(|| Saying { text: None, origin: *origin, span: removal.name.span.clone() })
        });
    let mut found = Vec::new();
    match old.zip(new) {
        Some((old, new)) => {
            found.extend(heading(old, new));
            found.extend(options(old, new));
            found.extend(cells::compare((ledger.old, old), (ledger.new, new)));
        }
        None => {
            let whole = |it: &Definition| {
                Saying::new(show::heading(it, show::HeadingDetail::Full), it.origin, it.span())
            };
            found.push(Finding::new(EditTarget::Definition, None, old.map(whole), new.map(whole)));
            found.extend(cells::rows(old, new));
        }
    }
    found.extend(clauses::compare(old, new));
    for mut finding in found {
        finding.old = finding.old.or_else(|| was_gone.clone());
        finding.new = finding.new.or_else(|| is_gone.clone());
        ledger.file(Some(definition), finding);
    }
}

fn heading(old: &Definition, new: &Definition) -> Option<Finding> {
    let shapes = |edit: &ast::Declaration| {
        edit.storage.is_some()
            || edit.reach.is_some()
            || edit.actors.is_some()
            || edit.keys.is_some()
            || !edit.marks.is_empty()
    };
    let [old, new] = [old, new].map(|it| {
        let (origin, edit) =
            it.edits().rfind(|(_, edit)| shapes(edit)).unwrap_or((it.origin, &it.declaration));
        Saying::new(show::heading(it, show::HeadingDetail::Signature), origin, &edit.name.span)
    });
    (old.text != new.text).then(|| Finding::new(EditTarget::Heading, None, Some(old), Some(new)))
}

fn options(old: &Definition, new: &Definition) -> Vec<Finding> {
    let (before, after) = (old.options(), new.options());
    let finding = |option: &&str| {
        let [old, new] = [old, new].map(|it| {
            it.edits().rev().find_map(|(origin, edit)| {
                let (adds, name) = edit.options.iter().rfind(|(_, name)| name.text == *option)?;
                Some(Saying { text: adds.then(|| name.text.clone()), origin, span: name.span.clone() })
            })
        });
        Finding::new(EditTarget::Option, Some(option), old, new)
    };
    before.iter().chain(&after).filter(|it| before.contains(it) != after.contains(it)).map(finding).collect()
}
