//! The examples of either ruleset that come out differently under the other.

use std::sync::atomic::{AtomicUsize, Ordering};

use serde::Serialize;

use super::common::known_to;
use super::contrast::{Contrast, RunKind};
use crate::combat::Draft;
use crate::example::{self, expectation};
use crate::layer::Rulebook;
use crate::parallel::in_parallel;
use crate::run::{Options, Rounds, Rules};
use crate::syntax::ast::Example;

#[derive(Serialize)]
pub struct Examples {
    /// How many were run under both rulesets.
    pub compared: usize,
    pub changed: Vec<Changed>,
}

#[derive(Serialize)]
pub struct Changed {
    pub title: String,
    pub ruleset: String,
    pub group: Option<String>,
    pub place: String,
    /// Whether what it expects holds. None if it asks about something that those rules do not have.
    pub passes_old: Option<bool>,
    pub passes_new: Option<bool>,
    #[serde(flatten)]
    pub contrast: Contrast,
}

/// An example in force in one of the rulesets, with its combat.
pub struct Case<'a> {
    pub example: &'a Example,
    pub draft: Draft,
    ruleset: &'a str,
    group: Option<&'a str>,
}

/// Every example that either ruleset has in force, those of their ancestors included, each once.
pub fn cases<'a>(old: &'a Rules, new: &'a Rules) -> Vec<Case<'a>> {
    let of = |rulebook: &'a Rulebook| {
        let in_force = rulebook
            .examples
            .iter()
            .filter(|(origin, _)| origin.group.is_none_or(|it| rulebook.groups[it].on));
        in_force.filter_map(|(origin, example)| {
            Some(Case {
                example,
                draft: example::draft(rulebook, *origin, example).ok()?,
                ruleset: &rulebook.stack.layers[origin.layer].name.text,
                group: origin.group.map(|group| rulebook.groups[group].syntax.name.text.as_str()),
            })
        })
    };
    let name = |case: &Case<'a>| (case.ruleset, case.group, case.example.title.text.as_str());
    let mut cases: Vec<Case<'a>> = of(&new.program().rulebook).collect();
    let known: rustc_hash::FxHashSet<_> = cases.iter().map(name).collect();
    cases.extend(of(&old.program().rulebook).filter(|case| !known.contains(&name(case))));
    cases
}

/// An example has changed if a figure of its result has, or if it passes under only one of the rulesets.
pub fn examples(old: &Rules, new: &Rules, options: &Options) -> Examples {
    let cases = cases(old, new);
    let quiet = Options { progress: None, rounds: Rounds::AtMost(1), ..options.clone() };
    let done = AtomicUsize::new(0);
    let changed = in_parallel(cases.len(), |index| {
        let changed = cases[index].compare([old, new], &quiet);
        if let Some(progress) = &options.progress {
            progress((done.fetch_add(1, Ordering::Relaxed) + 1) as f64 / cases.len() as f64);
        }
        changed
    });
    Examples { compared: cases.len(), changed: changed.into_iter().flatten().collect() }
}

impl Case<'_> {
    fn compare(&self, [old, new]: [&Rules; 2], options: &Options) -> Option<Changed> {
        let command = if self.example.odds { RunKind::Odds } else { RunKind::Resolve };
        let contrast = Contrast::new([old, new], &self.draft, command, options);
        let [passes_old, passes_new] = [(old, new), (new, old)].map(|(own, other)| {
            let combat = own.combat(&known_to(own.program(), other.program(), &self.draft).0).ok()?;
            expectation::queries(&combat, self.example).ok()?;
            Some(expectation::judge(&combat, self.example, options).is_ok())
        });
        let is_upset = passes_old.zip(passes_new).is_some_and(|(old, new)| old != new);
        (is_upset || contrast.differs()).then(|| Changed {
            title: self.example.title.text.clone(),
            ruleset: self.ruleset.to_owned(),
            group: self.group.map(str::to_owned),
            place: self.example.title.span.place(),
            passes_old,
            passes_new,
            contrast,
        })
    }
}
