//! The chapter of worked examples: each combat, its result under these rules, and what it shows.

use std::sync::atomic::{AtomicUsize, Ordering};

use maud::{Markup, html};

use super::BookWriter;
use super::combat::{odds_summary, resolution_summary, stated_facts};
use super::markup::plain;
use crate::diagnostic::{Diagnostic, Diagnostics};
use crate::english::English;
use crate::example::expectation::verify;
use crate::example::{Variants, check_budget};
use crate::layer::Origin;
use crate::parallel::in_parallel;
use crate::run::{Combat, Options};
use crate::syntax::ast::{Annotation, Claim, Example};

/// An example that passes, ready to print.
pub struct WorkedExample {
    /// Its number in the book, from 1.
    pub number: usize,
    pub group: Option<usize>,
    card: Markup,
}

impl BookWriter<'_> {
    /// Runs the examples that belong in the book. One that fails is left out, so that the book says nothing untrue,
    /// and gets a warning if it is the pack's own.
    pub fn work_examples(
        &self,
        variants: &mut Variants,
        options: &Options,
    ) -> (Vec<WorkedExample>, Diagnostics) {
        let examples: Vec<_> = self
            .rulebook
            .examples
            .iter()
            .filter(|(origin, example)| self.shows_example(*origin, example))
            .collect();
        let combats: Vec<_> =
            examples.iter().map(|(origin, example)| variants.combat(*origin, example)).collect();

        let effort = variants.effort;
        let run_options = Options { progress: None, ..options.clone() };
        let card_if_passing = |index: usize| {
            let (origin, example) = examples[index];
            let combat = combats[index].as_ref().ok()?;
            check_budget(&combat.budget, effort).ok()?;
            verify(combat, example, &run_options).ok()?;
            Some(self.card(*origin, example, combat, &run_options))
        };
        let done = AtomicUsize::new(0);
        let cards = in_parallel(examples.len(), |index| {
            let card = card_if_passing(index);
            options
                .report_progress((done.fetch_add(1, Ordering::Relaxed) + 1) as f64 / examples.len() as f64);
            card
        });

        let mut worked = Vec::new();
        let mut warnings = Diagnostics::default();
        for ((origin, example), card) in examples.into_iter().zip(cards) {
            if let Some(card) = card {
                worked.push(WorkedExample { number: worked.len() + 1, group: origin.group, card });
            } else if self.rulebook.stack.roots.contains(&origin.layer) {
                // A base's example gets no warning, since a pack may well mean to change how it comes out.
                warnings.push(left_out_warning(example));
            }
        }
        (worked, warnings)
    }

    /// Whether an example illustrates rules that the book prints. One that expects a `forbid` or a `warn` does not.
    fn shows_example(&self, origin: Origin, example: &Example) -> bool {
        let group = origin.group.map(|group| &self.rulebook.groups[group]);
        self.is_featured(origin.layer)
            && group.is_none_or(|group| group.on || group.syntax.optional)
            && !example.expectations.iter().any(|expectation| matches!(expectation.claim, Claim::Raises(..)))
    }

    pub fn examples(&self, examples: &[WorkedExample]) -> Markup {
        html! {
            @if !examples.is_empty() {
                p.intro { "Every figure here is worked out from the rules in this book." }
                div.cards {
                    @for example in examples {
                        article.card id={ "example-" (example.number) } { (example.card) }
                    }
                }
            }
        }
    }

    fn card(&self, origin: Origin, example: &Example, combat: &Combat, options: &Options) -> Markup {
        let english = English::new(combat.rules.program());
        let claims: Vec<_> = example
            .expectations
            .iter()
            .filter_map(|expectation| english.claim(&combat.roster, &expectation.claim))
            .collect();
        let result = if example.odds {
            combat.odds(options).map(|odds| odds_summary(&odds))
        } else {
            combat.resolve(options).map(|resolution| resolution_summary(&resolution))
        };
        html! {
            h3 { (plain(&example.title.text)) }
            @if let Some(group) = origin.group {
                p.see {
                    @if self.rulebook.groups[group].on { "Illustrates " } @else { "With the optional rule " }
                    (self.group_link(group))
                }
            }
            (self.notes(|kind| Annotation::find(&example.notes, kind)))
            (stated_facts(combat))
            (result.unwrap_or_default())
            @if !claims.is_empty() {
                h4 { "What it shows" }
                ul { @for claim in &claims { li { (self.phrase(claim)) } } }
            }
            (self.source(Annotation::find(&example.notes, "source")))
        }
    }
}

fn left_out_warning(example: &Example) -> Diagnostic {
    Diagnostic::warning("failed_example", "this example fails, so it is left out of the book")
        .at(&example.title.span, "")
        .help("`rankfile test` says why")
}
