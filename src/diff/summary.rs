//! The summary that opens a diff: each rule that changes, in words, with its effect on who wins.

use serde::Serialize;

use super::changes::{Action, Patch};
use super::effect::{self, Effect, Trial};
use super::examples::ActiveExample;
use super::outline::Detail;
use super::report::ReportBlock;
use super::wording::{ChangeWriter, Statement, Wording};
use crate::diagnostic::words::{counted, truncated};
use crate::parallel::in_parallel;
use crate::run::{Options, Rules};

/// The most rules whose effect is measured, since each costs several fights to the finish.
const MAX_MEASURED: usize = 16;
/// The most rules that a brief summary tells in words.
const MAX_TOLD: usize = 8;
/// If there are more, it tells the few with the largest effects, and counts the rest.
const TOLD_OF_MANY: usize = 5;
/// How much of one rule's words a brief summary gives.
const MAX_CHARS: usize = 180;
/// How many other rules it names.
const MAX_NAMED: usize = 6;

/// One patch, as a player would be told of it.
#[derive(Serialize)]
pub struct ChangedRule {
    pub name: String,
    pub title: String,
    pub action: Action,
    pub ruleset: String,
    #[serde(flatten)]
    pub wording: Wording,
    pub reason: Option<String>,
    /// Whether any combat was tried with it and without it.
    pub measured: bool,
    pub effect: Option<Effect>,
}

/// Words and measures the patches that edit something. `others` are combats that the two rulesets decide differently.
pub(super) fn summarise(
    rules: [&Rules; 2],
    changes: &[Patch],
    examples: &[ActiveExample<'_>],
    others: &[Trial<'_>],
    options: &Options,
) -> Vec<ChangedRule> {
    // A group that gives way to one of the same name or title is told once, as a change.
    let namesake = |patch: &Patch, action: Action| {
        let is_namesake = |other: &&Patch| other.name == patch.name || other.title == patch.title;
        changes.iter().filter(|other| other.action == action).find(is_namesake)
    };
    let is_superseded = |patch: &Patch| {
        patch.action == Action::Dropped
            && namesake(patch, Action::Added).is_some_and(|it| !it.edits.is_empty())
    };
    let patches: Vec<&Patch> =
        changes.iter().filter(|patch| !patch.edits.is_empty() && !is_superseded(patch)).collect();
    let predecessor =
        |patch: &Patch| namesake(patch, Action::Dropped).filter(|_| patch.action == Action::Added);

    let mut effects = in_parallel(patches.len().min(MAX_MEASURED), |index| {
        effect::measure(rules, patches[index], patches.len() == 1, examples, others, options)
    })
    .into_iter();
    let writer = ChangeWriter::new(rules[0], rules[1]);
    let summarise = |patch: &Patch| {
        let mut wording = writer.word(patch);
        let predecessor = predecessor(patch);
        if let Some(was) = predecessor.map(|it| writer.word(it).was).filter(|was| !was.is_empty()) {
            wording.was = was;
        }
        let effect = effects.next();
        ChangedRule {
            name: patch.name.clone(),
            title: patch.title.clone(),
            action: if predecessor.is_some() { Action::Replaced } else { patch.action },
            ruleset: patch.ruleset.clone(),
            wording,
            reason: patch.notes.get("reason").filter(|_| patch.action != Action::Dropped).cloned(),
            measured: effect.is_some(),
            effect: effect.flatten(),
        }
    };
    patches.iter().copied().map(summarise).collect()
}

/// Lists the rules under "Added", "Changed" and "Removed". Release notes give every rule whole, with its old words and reason.
pub(super) fn blocks(rules: &[ChangedRule], detail: Detail, are_release_notes: bool) -> Vec<ReportBlock> {
    let size = |rule: &ChangedRule| {
        rule.effect.as_ref().filter(|it| it.alone).map_or(0.0, |effect| effect.swing().abs())
    };
    let mut by_size: Vec<&ChangedRule> = rules.iter().collect();
    by_size.sort_by(|a, b| size(b).total_cmp(&size(a)));
    let is_thorough = are_release_notes || detail == Detail::Full;
    if !is_thorough && rules.len() > MAX_TOLD {
        by_size.truncate(TOLD_OF_MANY);
    }
    let mut blocks = Vec::new();
    if rules.iter().any(|rule| rule.effect.is_some()) {
        let method = "Each effect is the largest found in a few examples.";
        blocks.push(ReportBlock::Aside(method.to_owned()));
    }
    for (action, heading) in
        [(Action::Added, "Added"), (Action::Replaced, "Changed"), (Action::Dropped, "Removed")]
    {
        let is_told = |rule: &&ChangedRule| by_size.iter().any(|told| std::ptr::eq(*told, *rule));
        let (told, named): (Vec<_>, Vec<_>) =
            rules.iter().filter(|rule| rule.action == action).partition(is_told);
        if !told.is_empty() || !named.is_empty() {
            blocks.push(ReportBlock::Section(heading.to_owned()));
        }
        blocks.extend(told.iter().map(|rule| rule.block(is_thorough)));
        if !named.is_empty() {
            let titles: Vec<&str> = named.iter().take(MAX_NAMED).map(|rule| rule.title.as_str()).collect();
            let count = counted(named.len(), if told.is_empty() { "rule" } else { "more rule" });
            let lead = if named.len() > MAX_NAMED { ", such as" } else { "" };
            blocks.push(ReportBlock::Words(format!("{count}{lead}: {}.", titles.join("; "))));
        }
    }
    blocks
}

impl ChangedRule {
    fn block(&self, is_thorough: bool) -> ReportBlock {
        let join = |statements: &indexmap::IndexSet<Statement>| {
            // An author's words come first, since the end may be cut off.
            let (generated, written): (Vec<&Statement>, Vec<_>) =
                statements.iter().partition(|it| it.generated);
            let text =
                written.into_iter().chain(generated).map(Statement::to_string).collect::<Vec<_>>().join(" ");
            if is_thorough { text } else { truncated(&text, MAX_CHARS) }
        };
        let (was, now) = (join(&self.wording.was), join(&self.wording.now));
        let mut remarks = Vec::new();
        if !was.is_empty() && !now.is_empty() && (is_thorough || self.action == Action::Replaced) {
            remarks.push(format!("Was: {was}"));
        }
        remarks.extend(self.reason.as_ref().filter(|_| is_thorough).map(|reason| format!("Why: {reason}")));
        remarks.extend(self.measured.then(|| describe_effect(self.effect.as_ref())));
        let text = if now.is_empty() && !was.is_empty() { format!("Was: {was}") } else { now };
        ReportBlock::Item { title: self.title.clone(), text, remarks }
    }
}

fn describe_effect(effect: Option<&Effect>) -> String {
    let Some(effect) = effect else { return "No example shows an effect.".to_owned() };
    let ([_, old, new, _], title) = (effect.figure.row(), &effect.figure.title);
    let owner = effect.figure.owner.as_ref().map(|owner| format!(" ({owner})")).unwrap_or_default();
    let about = if effect.error.is_some() { "about " } else { "" };
    let company = if effect.alone { "" } else { ", counting all the changes together" };
    let combat = &effect.combat;
    match effect.figure.owner.as_ref().filter(|_| effect.is_on_who_wins()) {
        Some(side) => format!("{side} hold the field {about}{old} → {new} in \"{combat}\"{company}."),
        None => format!("{title}{owner}: {about}{old} → {new} in \"{combat}\"{company}."),
    }
}
