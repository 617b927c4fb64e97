//! Finds the mistakes that loading does not: those in examples, in the words for players, and in groups that are switched off.

use std::sync::Arc;

use super::combined;
use crate::combat::{self, Draft};
use crate::diagnostic::Diagnostics;
use crate::example::{self, Variants, expectation};
use crate::layer::Origin;
use crate::load::Loader;
use crate::passage;
use crate::run::{LoadOptions, Rules, Selection};
use crate::syntax::ast::{Example, Item};

/// Loads some rulesets, carrying on past errors where it can, and returns every error and warning.
pub fn load_and_check(selection: &Selection, loader: &dyn Loader) -> Diagnostics {
    let options = LoadOptions { allow_errors: true, ..LoadOptions::default() };
    match Rules::load_with(selection, loader, options) {
        Ok(rules) => {
            let mut diagnostics = check(&rules);
            check_other_games(&rules, loader, &mut diagnostics);
            diagnostics
        }
        Err(errors) => errors,
    }
}

/// Checks the rules over each other game that an example is for, unless they have errors already.
fn check_other_games(rules: &Rules, loader: &dyn Loader, diagnostics: &mut Diagnostics) {
    for game in example::other_games(rules) {
        if diagnostics.has_errors() {
            return;
        }
        match game.load(rules, loader) {
            Ok(loaded) => {
                diagnostics.append(loaded.warnings().clone());
                check_examples(game.examples_in(&loaded), &mut Variants::new(&loaded), diagnostics);
            }
            Err(errors) => diagnostics.append(errors),
        }
    }
}

/// Returns every error and warning in some rules, which may have been loaded despite errors.
pub fn check(rules: &Rules) -> Diagnostics {
    let mut diagnostics = rules.warnings().clone();
    let mut variants = Variants::new(rules);
    check_examples(example::root_examples(&rules.program().rulebook), &mut variants, &mut diagnostics);
    check_groups_without_examples(rules, &mut variants, &mut diagnostics);
    check_printed_names(rules, &mut diagnostics);
    if !diagnostics.has_errors() {
        combined::check_acceptances(&rules.program().rulebook, &mut diagnostics);
        passage::check_words(rules.program(), &mut diagnostics);
    }
    diagnostics.sort();
    diagnostics
}

/// Gives each of the selected rulesets' printed names to a unit, so that its keys are checked.
fn check_printed_names(rules: &Rules, diagnostics: &mut Diagnostics) {
    let stack = &rules.program().rulebook.stack;
    let items = stack.roots.iter().flat_map(|root| &stack.layers[*root].items);
    let fitting = items.filter(|item| !matches!(item, Item::Group(group) if !stack.fits_games(&group.games)));
    let printed = fitting.flat_map(Item::printed).filter(|printed| !printed.entries.is_empty());
    let drafts: Vec<Draft> = printed.map(|printed| Draft::with_name(printed)).collect();
    if drafts.is_empty() || rules.warnings().has_errors() {
        return;
    }
    // All their groups are switched on at once, which also shows that one combat could name them all.
    let names: Vec<String> = drafts.iter().flat_map(|draft| draft.name_lists(rules.program())).collect();
    let all_on = match rules.for_names(&names) {
        Ok(all_on) => all_on,
        Err(errors) => return diagnostics.append(errors),
    };
    for draft in drafts {
        if diagnostics.is_full() {
            return;
        }
        diagnostics.append(combat::bind(&draft, all_on.program()).err().unwrap_or_default());
    }
}

/// Checks each example's combat and expectations, without running it.
fn check_examples<'a>(
    examples: impl Iterator<Item = &'a (Origin, Arc<Example>)>,
    variants: &mut Variants,
    diagnostics: &mut Diagnostics,
) {
    let rules = variants.rules.clone();
    for (origin, example) in examples {
        if diagnostics.is_full() {
            return;
        }
        let result = variants.combat(*origin, example).and_then(|combat| {
            // An example in a group that is off has rules of its own, with that group on.
            if !std::ptr::eq(combat.rules.program(), rules.program()) {
                diagnostics.append(combat.rules.warnings().clone());
            }
            expectation::queries(&combat, example)
        });
        if let Err(errors) = result {
            diagnostics.append(errors);
        }
    }
}

/// Switches on, one at a time, the selected rulesets' groups that no example has already switched on.
fn check_groups_without_examples(rules: &Rules, variants: &mut Variants, diagnostics: &mut Diagnostics) {
    let rulebook = &rules.program().rulebook;
    for (index, group) in rulebook.groups.iter().enumerate() {
        if diagnostics.is_full() {
            return;
        }
        let is_off = !group.on && !group.is_for_other_games;
        if rulebook.stack.roots.contains(&group.layer) && is_off && group.syntax.examples.is_empty() {
            diagnostics.append(match variants.with_group(Some(index)) {
                Ok(variant) => variant.warnings().clone(),
                Err(errors) => errors,
            });
        }
    }
}
