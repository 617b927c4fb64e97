//! Recognises a combat file that was written for another shipped game, as when it lacks its `rules` line.

use indexmap::IndexSet;

use crate::catalogue::catalogue;
use crate::diagnostic::words::quoted;
use crate::diagnostic::{Diagnostic, Diagnostics, Span};
use crate::load::{Loader, shipped};
use crate::run::{Combat, CombatFile, Rules, Selection};

/// Fewer unknown keys than this may be slips, so each keeps its own error.
const TELLING_KEYS: usize = 3;

/// Like [`Rules::combat`], but if another game has the keys that these rules lack, the errors say so.
pub fn bind(rules: &Rules, file: &CombatFile, loader: &dyn Loader) -> Result<Combat, Diagnostics> {
    rules.combat(file).map_err(|errors| diagnose(rules, file, &errors, loader).unwrap_or(errors))
}

fn diagnose(
    rules: &Rules,
    file: &CombatFile,
    errors: &Diagnostics,
    loader: &dyn Loader,
) -> Option<Diagnostics> {
    let (unknown, identity) = (unknown_keys(errors), rules.identity());
    let is_telling = unknown.len() >= TELLING_KEYS;
    // The author of a game of their own may simply not have declared the keys yet.
    let is_shipped_game =
        rules.program().rulebook.stack.layers.iter().any(|layer| layer.shipped && layer.cites_a_book());
    if unknown.is_empty() || !is_shipped_game || !(is_telling || identity.default) {
        return None;
    }
    let (game, misses) = best_other_game(rules, file, loader)?;
    if 2 * misses >= unknown.len() {
        return None;
    }
    let remedy =
        format!("put `rules = \"{game}\"` at the top of the file, or choose `{game}` with `--rules`");
    if !is_telling {
        let mut errors = errors.clone();
        errors.amend(|error| match error.advice().filter(|_| is_unknown_key(error)) {
            Some(advice) => {
                error.clone().help(format!("if this combat is for `{game}`, {remedy}\notherwise, {advice}"))
            }
            None => error.clone(),
        });
        return Some(errors);
    }
    let running =
        if identity.default { "the default rules".to_owned() } else { format!("`{}`", identity.name) };
    let message = format!("this combat has the keys of `{game}`, but is being run under {running}");
    let label = format!("those rules have no {}", quoted(unknown.iter().take(TELLING_KEYS), "or"));
    Some(
        Diagnostic::error("wrong_game", message)
            .maybe_at(unknown_spans(errors).next(), label)
            .help(remedy)
            .into(),
    )
}

/// Returns the shipped game of another family that lacks the fewest of a combat's keys, and how many it lacks.
fn best_other_game(rules: &Rules, file: &CombatFile, loader: &dyn Loader) -> Option<(String, usize)> {
    let stack = &rules.program().rulebook.stack;
    let games = catalogue(loader).ok()?.rulesets.into_iter();
    let others = games.filter(|game| game.playable && stack.layer_named(&game.family).is_none());
    let scored = others.filter_map(|game| {
        let rules = Rules::load(&Selection::new([&game.name]), loader).ok()?;
        let misses = rules.combat(file).err().map_or(0, |errors| unknown_keys(&errors).len());
        Some((game.name, misses))
    });
    scored.min_by_key(|(name, misses)| (*misses, name != shipped::DEFAULT))
}

fn is_unknown_key(error: &Diagnostic) -> bool {
    error.code() == "unknown_key"
}

fn unknown_spans(errors: &Diagnostics) -> impl Iterator<Item = &Span> {
    let unknown = errors.iter().filter(|error| is_unknown_key(error));
    unknown.filter_map(|error| error.labels().first().map(|(span, _)| span))
}

fn unknown_keys(errors: &Diagnostics) -> IndexSet<&str> {
    unknown_spans(errors).map(|span| span.text().trim_matches(['"', '\''])).collect()
}
