//! Compares the clauses of one definition in two rulesets.

use super::collector::{PendingEdit, RuleText};
use super::patch::EditTarget;
use crate::layer::{ClauseHistory, ClauseVersion, Definition};
use crate::syntax::ast::Verb;
use crate::syntax::commas;

/// A clause, with those of its versions that still have an effect.
///
/// There is more than one where a `replace` or `drop` has a `when` or reads `previous`. The later versions are then
/// exceptions to the first.
struct LiveClause<'a> {
    label: Option<&'a str>,
    versions: &'a [ClauseVersion],
    /// The printed form of each version, by which versions are compared.
    texts: Vec<String>,
}

pub fn compare(old: Option<&Definition>, new: Option<&Definition>) -> Vec<PendingEdit> {
    let (old_clauses, new_clauses) = (live_clauses(old), live_clauses(new));
    let matches = match_clauses(&old_clauses, &new_clauses);
    let mut edits = Vec::new();
    for (clause, matched) in new_clauses.iter().zip(&matches) {
        match matched.map(|index| &old_clauses[index]) {
            Some(previous) if previous.texts == clause.texts => {}
            Some(previous) => edits.extend(compare_versions(previous, clause)),
            None => edits.extend((0..clause.versions.len()).map(|version| clause.addition(version))),
        }
    }
    for (index, clause) in old_clauses.iter().enumerate() {
        if !matches.contains(&Some(index)) {
            edits.push(PendingEdit::new(EditTarget::Clause, clause.label, clause.whole_text(), None));
        }
    }

    // Order matters only among `gives` clauses, since other clauses apply in fixed stages.
    let is_in_order = matches.iter().flatten().filter(|index| old_clauses[**index].is_gives()).is_sorted();
    if !is_in_order && let (Some(old), Some(new)) = (old, new) {
        let (old, new) = (gives_order(old, &old_clauses), gives_order(new, &new_clauses));
        edits.push(PendingEdit::new(EditTarget::Order, None, Some(old), Some(new)));
    }
    edits
}

/// The clauses of a definition that can affect a result, which leaves out `say`.
fn live_clauses(definition: Option<&Definition>) -> Vec<LiveClause<'_>> {
    let affects_results = |version: &ClauseVersion| !matches!(version.clause.verb, Verb::Say | Verb::Drop);
    let clauses = definition.into_iter().flat_map(|definition| &definition.clauses);
    clauses.filter(|clause| clause.versions.iter().any(affects_results)).map(LiveClause::new).collect()
}

/// For each new clause, finds the index of the old one that it corresponds to.
///
/// It makes three passes, from the strictest test to the loosest, and matches no old clause twice.
fn match_clauses(old: &[LiveClause<'_>], new: &[LiveClause<'_>]) -> Vec<Option<usize>> {
    let tests: [fn(&LiveClause<'_>, &LiveClause<'_>) -> bool; 3] = [
        |a, b| a.label == b.label && a.texts == b.texts,
        |a, b| a.label == b.label && a.label.is_some(),
        |a, b| a.texts == b.texts,
    ];
    let mut matches = vec![None; new.len()];
    for test in tests {
        for (new_index, clause) in new.iter().enumerate() {
            if matches[new_index].is_none() {
                matches[new_index] = (0..old.len())
                    .find(|&index| test(&old[index], clause) && !matches.contains(&Some(index)));
            }
        }
    }
    matches
}

/// Lists a definition's `gives` clauses in order, each by its label if it has one.
fn gives_order(definition: &Definition, clauses: &[LiveClause<'_>]) -> RuleText {
    let gives = clauses.iter().filter(|clause| clause.is_gives());
    let names = gives.map(|clause| clause.label.unwrap_or(&clause.texts[0]));
    RuleText::new(commas(names), definition.origin, definition.span())
}

/// Compares two clauses that correspond but are not the same.
fn compare_versions(old: &LiveClause<'_>, new: &LiveClause<'_>) -> Vec<PendingEdit> {
    let shared = old.texts.iter().zip(&new.texts).take_while(|(old, new)| old == new).count();
    if shared == 0 {
        // The first new version replaces the whole of the old clause.
        let mut replacement = new.addition(0);
        replacement.old = old.whole_text();
        let exceptions = (1..new.versions.len()).map(|version| new.addition(version));
        return std::iter::once(replacement).chain(exceptions).collect();
    }
    // Both begin alike, so only the exceptions that follow can differ.
    let dropped = old.versions_differing_from(new, shared).into_iter().map(|version| old.deletion(version));
    let added = new.versions_differing_from(old, shared).into_iter().map(|version| new.addition(version));
    dropped.chain(added).collect()
}

impl<'a> LiveClause<'a> {
    fn new(history: &'a ClauseHistory) -> Self {
        let versions = history.standing_versions();
        let texts = versions.iter().map(|version| version.clause.to_string()).collect();
        Self { label: history.shown_label(), versions, texts }
    }

    fn is_gives(&self) -> bool {
        self.versions.iter().any(|version| version.clause.verb == Verb::Gives)
    }

    /// The versions from `start` on that `other` lacks, or all of those versions if they are only reordered.
    fn versions_differing_from(&self, other: &LiveClause<'_>, start: usize) -> Vec<usize> {
        let rest = start..self.texts.len();
        let lacking: Vec<usize> =
            rest.clone().filter(|index| !other.texts.contains(&self.texts[*index])).collect();
        let is_reordered = lacking.is_empty() && self.texts.len() == other.texts.len();
        if is_reordered { rest.collect() } else { lacking }
    }

    /// The text of all the versions together, attributed to the last.
    fn whole_text(&self) -> Option<RuleText> {
        let last = self.versions.last()?;
        let is_dropped = last.clause.verb == Verb::Drop && last.clause.when.is_none();
        let text = (!is_dropped).then(|| self.texts.join("; "));
        Some(RuleText { text, origin: last.origin, span: last.clause.span.clone() })
    }

    /// The text of one version. An exception is written as the `replace` or `drop` that it is.
    fn version_text(&self, index: usize) -> RuleText {
        let ClauseVersion { origin, clause, .. } = &self.versions[index];
        let (label, text) = (self.label.unwrap_or_default(), &self.texts[index]);
        let text = match clause.verb {
            Verb::Drop => clause.when.as_ref().map(|when| format!("drop {label} when {when}")),
            _ if index == 0 => Some(text.clone()),
            Verb::Let => Some(format!("replace {text}")),
            _ => Some(format!("replace {label}: {text}")),
        };
        RuleText { text, origin: *origin, span: clause.span.clone() }
    }

    /// The edit that adds one version.
    fn addition(&self, index: usize) -> PendingEdit {
        let mut edit = PendingEdit::new(EditTarget::Clause, self.label, None, Some(self.version_text(index)));
        let words = self.versions[index].message();
        edit.because = words.map(|words| words.to_string().trim_matches('"').to_owned());
        edit
    }

    /// The edit that takes one version away.
    fn deletion(&self, index: usize) -> PendingEdit {
        PendingEdit::new(EditTarget::Clause, self.label, Some(self.version_text(index)), None)
    }
}
