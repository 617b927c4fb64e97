//! Measures what one patch does to who wins, by fighting a few combats with it and without it.

use serde::Serialize;

use super::changes::{Action, Patch};
use super::contrast::{Contrast, RunKind};
use super::examples::ActiveExample;
use super::figures::{Figure, FigureValue};
use crate::combat::Draft;
use crate::results::Method;
use crate::run::{Options, Rounds, Rules};

/// The most combats that are fought to the finish for one patch.
const MAX_FOUGHT: usize = 3;
/// The most combats, other than its own examples, that are run to see whether a patch touches them.
const MAX_SCREENED: usize = 24;
/// Odds that would be slow to work out exactly are sampled to within this.
const SAMPLING_ERROR: f64 = 0.005;

/// The largest difference that a patch made in the combats that were tried.
#[derive(Serialize)]
pub struct Effect {
    /// The combat's title.
    pub combat: String,
    /// Who holds the field after a fight to the finish, if that changed in any of them. Otherwise any changed figure.
    pub figure: Figure,
    /// How far its chances may be from the truth, if they were sampled.
    pub error: Option<f64>,
    /// Whether the patch was all that differed. If not, the figures are those of the old rules and the new.
    pub alone: bool,
}

/// A combat to try.
pub struct Trial<'a> {
    pub title: &'a str,
    pub draft: &'a Draft,
    pub command: RunKind,
}

impl Effect {
    /// The size of the change in who holds the field, or 0 if the figure is another.
    pub fn swing(&self) -> f64 {
        match (&self.figure.old, &self.figure.new) {
            (Some(FigureValue::Chance(old)), Some(FigureValue::Chance(new))) if self.is_on_who_wins() => {
                new - old
            }
            _ => 0.0,
        }
    }

    pub fn is_on_who_wins(&self) -> bool {
        self.figure.name == "prevails"
    }
}

/// Tries a patch on its own examples and then, unless those change who wins, on the `others` that it touches.
/// `is_sole` says whether it is the only patch between the rulesets.
pub fn measure(
    rules: [&Rules; 2],
    patch: &Patch,
    is_sole: bool,
    examples: &[ActiveExample<'_>],
    others: &[Trial<'_>],
    options: &Options,
) -> Option<Effect> {
    let isolated = if is_sole { None } else { isolate(rules, patch) };
    let pair = isolated.as_ref().map_or(rules, <[Rules; 2]>::each_ref);
    let one_round = Options { progress: None, rounds: Rounds::AtMost(1), ..options.clone() };
    let to_the_finish = Options { rounds: Rounds::Finish, error: Some(SAMPLING_ERROR), ..one_round.clone() };
    let effects = |trial: &Trial<'_>, contrast: Contrast| {
        let methods = [&contrast.old, &contrast.new].map(|run| run.result.method());
        let error = methods.into_iter().find_map(|method| match method? {
            Method::Sampled { error, .. } => Some(error),
            _ => None,
        });
        let (combat, alone) = (trial.title.to_owned(), is_sole || isolated.is_some());
        let changed = contrast.figures.into_iter().filter(|figure| figure.changed);
        changed.map(move |figure| Effect { combat: combat.clone(), figure, error, alone })
    };
    let largest = |trials: &[&Trial<'_>]| {
        let fought =
            trials.iter().map(|it| effects(it, Contrast::new(pair, it.draft, RunKind::Odds, &to_the_finish)));
        let on_who_wins = fought.flatten().filter(Effect::is_on_who_wins);
        // It tells of the side that gains, unless neither does.
        let rank = |effect: &Effect| (effect.swing() > 0.0, effect.swing().abs());
        on_who_wins.reduce(|best, next| if rank(&next) > rank(&best) { next } else { best })
    };
    let first_change =
        |it: &Trial<'_>| effects(it, Contrast::new(pair, it.draft, it.command, &one_round)).next();

    let own: Vec<Trial<'_>> =
        examples.iter().filter(|it| it.is_in(patch)).map(ActiveExample::trial).collect();
    let own: Vec<&Trial<'_>> = own.iter().take(MAX_FOUGHT).collect();
    largest(&own).or_else(|| {
        let others =
            others.iter().filter(|other| own.iter().all(|it| it.title != other.title)).take(MAX_SCREENED);
        let touched: Vec<&Trial<'_>> =
            others.filter(|it| first_change(it).is_some()).take(MAX_FOUGHT).collect();
        largest(&touched).or_else(|| {
            // A combat that lacks the profiles for a fight can still change the winner of the round.
            let changes = own.iter().chain(&touched).filter_map(|it| first_change(it));
            changes.min_by_key(|effect| effect.figure.name != "winner")
        })
    })
}

/// Returns rules before and after that differ only by a group, if it can be switched off.
fn isolate([old, new]: [&Rules; 2], patch: &Patch) -> Option<[Rules; 2]> {
    patch.origin.group?;
    match patch.action {
        Action::Added => Some([new.without_group(&patch.name).ok()?, new.clone()]),
        Action::Dropped => Some([old.clone(), old.without_group(&patch.name).ok()?]),
        Action::Replaced => None,
    }
}
