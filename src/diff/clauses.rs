//! Compares the clauses of one definition in two rulesets.

use super::changes::EditTarget;
use super::ledger::{Finding, Saying};
use crate::layer::{Definition, Labelled, Version};
use crate::syntax::ast::Verb;
use crate::syntax::commas;

/// One clause, with the versions of it that still count.
struct Standing<'a> {
    label: Option<&'a str>,
    versions: &'a [Version],
    texts: Vec<String>,
}

impl<'a> Standing<'a> {
    fn all(definition: Option<&'a Definition>) -> Vec<Self> {
        let clauses = definition.into_iter().flat_map(|it| &it.clauses);
        clauses.filter(|it| it.versions.iter().any(decides)).map(Self::of).collect()
    }

    fn of(labelled: &'a Labelled) -> Self {
        let versions = labelled.standing();
        let texts = versions.iter().map(|version| version.clause.to_string()).collect();
        Self { label: labelled.shown_label(), versions, texts }
    }

    /// What the versions from one on say together.
    fn saying(&self, from: usize) -> Option<Saying> {
        let last = self.versions.last()?;
        let is_dropped = last.clause.verb == Verb::Drop && last.clause.when.is_none();
        let text = (!is_dropped).then(|| self.texts[from..].join("; "));
        Some(Saying { text, origin: last.origin, span: last.clause.span.clone() })
    }

    fn gives(&self) -> bool {
        self.versions.iter().any(|version| version.clause.verb == Verb::Gives)
    }
}

fn decides(version: &Version) -> bool {
    !matches!(version.clause.verb, Verb::Say | Verb::Drop)
}

pub fn compare(old: Option<&Definition>, new: Option<&Definition>) -> Vec<Finding> {
    let (before, after) = (Standing::all(old), Standing::all(new));
    // For each new clause, the old one that it stands for: the same one, or else the one with its label.
    let mut partners: Vec<Option<usize>> = vec![None; after.len()];
    let tests: [fn(&Standing<'_>, &Standing<'_>) -> bool; 3] = [
        |a, b| a.label == b.label && a.texts == b.texts,
        |a, b| a.label == b.label && a.label.is_some(),
        |a, b| a.texts == b.texts,
    ];
    for test in tests {
        for (index, clause) in after.iter().enumerate() {
            let is_partner = |at: &usize| test(&before[*at], clause) && !partners.contains(&Some(*at));
            partners[index] = partners[index].or_else(|| (0..before.len()).find(is_partner));
        }
    }
    let mut found = Vec::new();
    for (clause, partner) in after.iter().zip(&partners) {
        match partner.map(|at| &before[at]) {
            Some(old) if old.texts == clause.texts => {}
            Some(old) => found.extend(edited(old, clause)),
            None => found.extend((0..clause.versions.len()).map(|at| added(clause, at))),
        }
    }
    let gone = before.iter().enumerate().filter(|(at, _)| !partners.contains(&Some(*at)));
    found.extend(gone.map(|(_, it)| Finding::new(EditTarget::Clause, it.label, it.saying(0), None)));

    let order: Vec<usize> = partners.iter().flatten().copied().filter(|at| before[*at].gives()).collect();
    if let Some((old, new)) = old.zip(new).filter(|_| !order.is_sorted()) {
        let saying = |it: &Definition, clauses: &[Standing<'_>]| {
            let gives = clauses.iter().filter(|it| it.gives()).map(|it| it.label.unwrap_or(&it.texts[0]));
            Some(Saying::new(commas(gives), it.origin, it.span()))
        };
        found.push(Finding::new(EditTarget::Order, None, saying(old, &before), saying(new, &after)));
    }
    found
}

/// One version. One that leaves an earlier version some say is given as the amendment that it is.
fn saying_of(clause: &Standing<'_>, at: usize) -> Option<Saying> {
    let Version { origin, clause: own } = &clause.versions[at];
    let (label, text) = (clause.label.unwrap_or_default(), &clause.texts[at]);
    let text = match (own.verb, &own.when) {
        (Verb::Drop, None) => None,
        (Verb::Drop, Some(when)) => Some(format!("drop {label} when {when}")),
        _ if at == 0 => Some(text.clone()),
        (Verb::Let, _) => Some(format!("replace {text}")),
        _ => Some(format!("replace {label}: {text}")),
    };
    Some(Saying { text, origin: *origin, span: own.span.clone() })
}

fn because(version: &Version) -> Option<String> {
    version.clause.words.as_ref().map(|words| words.to_string().trim_matches('"').to_owned())
}

fn added(clause: &Standing<'_>, at: usize) -> Finding {
    let mut finding = Finding::new(EditTarget::Clause, clause.label, None, saying_of(clause, at));
    finding.because = because(&clause.versions[at]);
    finding
}

fn edited(old: &Standing<'_>, new: &Standing<'_>) -> Vec<Finding> {
    let shared = old.texts.iter().zip(&new.texts).take_while(|(old, new)| old == new).count();
    if shared == 0 {
        let mut first = added(new, 0);
        first.old = old.saying(0);
        return std::iter::once(first).chain((1..new.versions.len()).map(|at| added(new, at))).collect();
    }
    // Both begin alike, so what differs is the exceptions that follow.
    let only = |own: &Standing<'_>, other: &Standing<'_>| -> Vec<usize> {
        let rest = shared..own.texts.len();
        let lacked: Vec<usize> = rest.clone().filter(|at| !other.texts.contains(&own.texts[*at])).collect();
        let is_reordered = lacked.is_empty() && own.texts.len() == other.texts.len();
        if is_reordered { rest.collect() } else { lacked }
    };
    let gone = only(old, new)
        .into_iter()
        .map(|at| Finding::new(EditTarget::Clause, old.label, saying_of(old, at), None));
    gone.chain(only(new, old).into_iter().map(|at| added(new, at))).collect()
}
