//! Compares the order of the steps in two rulesets.

use super::changes::EditTarget;
use super::ledger::{Finding, Ledger, Saying};
use crate::layer::{Origin, Rulebook, Space};
use crate::syntax::ast::{Item, Name};

pub fn compare(ledger: &mut Ledger<'_>) {
    let (old, new) = (&ledger.old.rulebook, &ledger.new.rulebook);
    let stayed = stayed(ledger);
    let gone = old.sequence.iter().filter(|step| position(new, step).is_none());
    for step in new.sequence.iter().filter(|step| !stayed.contains(&step.text)).chain(gone) {
        let finding = Finding::new(EditTarget::Step, Some(&step.text), saying(old, step), saying(new, step));
        ledger.file(None, finding);
    }
}

fn position(rulebook: &Rulebook, step: &Name) -> Option<usize> {
    rulebook.sequence.iter().position(|it| it.text == step.text)
}

/// The steps that keep their order among themselves, chosen so that as few as possible are said to have moved.
fn stayed(ledger: &Ledger<'_>) -> Vec<String> {
    let (old, new) = (&ledger.old.rulebook, &ledger.new.rulebook);
    let shared: Vec<(&Name, usize)> =
        new.sequence.iter().filter_map(|it| Some((it, position(old, it)?))).collect();
    // For each step, the weight of the best run that ends with it, and the step before it in that run.
    let mut runs: Vec<(usize, Option<usize>)> = Vec::new();
    for (step, was) in &shared {
        // Of two steps that changed places, the one that moved is the one that someone else now places.
        let [before, after] =
            [old, new].map(|rulebook| saying(rulebook, step).map(|it| rulebook.author(it.origin)));
        let weight = if before == after { shared.len() } else { 1 };
        let best = (0..runs.len()).filter(|at| shared[*at].1 < *was).max_by_key(|at| runs[*at].0);
        runs.push((weight + best.map_or(0, |at| runs[at].0), best));
    }
    let last = (0..runs.len()).max_by_key(|at| runs[*at].0);
    std::iter::successors(last, |at| runs[*at].1).map(|at| shared[at].0.text.clone()).collect()
}

/// Where a step stands, from whoever last placed, dropped or removed it.
fn saying(rulebook: &Rulebook, step: &Name) -> Option<Saying> {
    let text = position(rulebook, step).map(|at| match at.checked_sub(1) {
        Some(before) => format!("after {}", rulebook.sequence[before].text),
        None => "first".to_owned(),
    });
    let key = crate::layer::Key { space: Space::Step, owner: None, name: step.text.clone() };
    if let Some((origin, removal)) =
        rulebook.removal(&key).filter(|_| !rulebook.definitions.contains_key(&key))
    {
        return Some(Saying { text, origin: *origin, span: removal.name.span.clone() });
    }
    let loose = rulebook.stack.layers.iter().enumerate().flat_map(|(layer, it)| {
        it.items.iter().filter_map(move |item| match item {
            Item::Declaration(edit) => Some((Origin { layer, group: None }, edit)),
            _ => None,
        })
    });
    let grouped = rulebook.groups.iter().enumerate().filter(|(_, it)| it.on).flat_map(|(group, it)| {
        it.syntax.declarations.iter().map(move |edit| (Origin { layer: it.layer, group: Some(group) }, edit))
    });
    let placements =
        loose.chain(grouped).flat_map(|(origin, edit)| edit.placements.iter().map(move |it| (origin, it)));
    let standing = position(rulebook, step).map(|at| &rulebook.sequence[at].span);
    let (origin, placement) = placements
        .filter(|(_, it)| it.step.text == step.text)
        .max_by_key(|(origin, it)| (Some(&it.step.span) == standing, origin.layer))?;
    Some(Saying { text, origin, span: placement.span.clone() })
}
