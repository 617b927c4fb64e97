//! Runs the examples of the packs that a ruleset combines, under the combined rules, and finds who changed any.

mod accept;
mod blame;
mod report;

use serde::Serialize;

use crate::diagnostic::Diagnostics;
use crate::example::{Variants, expectation};
use crate::run::{Options, Rules};
use accept::acceptances;
pub use accept::{check_acceptances, check_needless};
use blame::Blame;
pub use report::write;

/// How one example of a combined pack comes out.
#[derive(Serialize)]
pub struct CombinedExample {
    pub title: String,
    /// The pack that it belongs to.
    pub ruleset: String,
    pub group: Option<String>,
    pub place: String,
    pub status: Status,
    /// The rulesets without which it holds. Empty if it holds, or if no ruleset was found to blame.
    pub changed_by: Vec<String>,
    /// What the `accept` gives as its reason.
    pub reason: Option<String>,
    /// What it expected, and what was found.
    pub errors: Diagnostics,
}

#[derive(Clone, Copy, PartialEq, Serialize)]
#[serde(rename_all = "snake_case")]
pub enum Status {
    Holds,
    Changed,
    /// It has changed, and a ruleset that extends its pack says `accept`.
    Accepted,
    /// It fails under its own pack too.
    Fails,
    /// The limit on work was reached.
    NotRun,
}

/// Runs each example that is in force in a pack below the selected rulesets. The game's own are not run.
pub fn run(rules: &Rules, options: &Options) -> Vec<CombinedExample> {
    let rulebook = &rules.program().rulebook;
    let stack = &rulebook.stack;
    let game = stack.game_layers();
    let is_combined = |layer: usize| {
        stack.layers[layer].is_pack()
            && !stack.roots.contains(&layer)
            && !game.iter().any(|game| stack.overrides(*game, layer))
    };
    let mut variants = Variants::new(rules).with_effort(options.effort.into());
    let mut blame = Blame::new(rules, options);
    let mut results = Vec::new();
    for (origin, example) in &rulebook.examples {
        let group = origin.group.map(|group| &rulebook.groups[group]);
        if !is_combined(origin.layer) || group.is_some_and(|it| !it.on) || !stack.fits_games(&example.games) {
            continue;
        }
        let result =
            variants.combat(*origin, example).and_then(|it| expectation::verify(&it, example, options));
        let errors = result.err().unwrap_or_default();
        let accepted = acceptances(stack)
            .find(|it| it.title.text == example.title.text && stack.overrides(it.layer, origin.layer));
        let (status, culprits) = if errors.is_empty() {
            (Status::Holds, Vec::new())
        } else if errors.iter().any(|error| error.code() == "limit") {
            (Status::NotRun, Vec::new())
        } else {
            let culprits = blame.culprits(origin.layer, example);
            let unaccepted = if culprits.is_some() { Status::Changed } else { Status::Fails };
            (if accepted.is_some() { Status::Accepted } else { unaccepted }, culprits.unwrap_or_default())
        };
        results.push(CombinedExample {
            title: example.title.text.clone(),
            ruleset: stack.layers[origin.layer].name.text.clone(),
            group: group.map(|group| group.name().to_owned()),
            place: example.title.span.file_and_line(),
            status,
            changed_by: culprits.iter().map(|layer| stack.layers[*layer].name.text.clone()).collect(),
            reason: accepted.filter(|_| status == Status::Accepted).and_then(|it| it.reason.cloned()),
            errors,
        });
    }
    results
}
