//! Lays a pack over an earlier release's rules, if it needs something that the current ones no longer have.

use indexmap::IndexSet;

use super::compile::compile;
use crate::check::{Program, built_in_names};
use crate::diagnostic::{Diagnostic, Diagnostics, Span};
use crate::layer::{Group, Rulebook, Switch};
use crate::load::{Release, Stack};
use crate::syntax::ast::{Edit, Thing};
use crate::syntax::token::code_tokens;

/// How many of a pack's outdated lines the warning points at.
const MAX_PLACES: usize = 6;

/// Whether an earlier release could make any difference to these errors.
pub fn may_need_release(stack: &Stack, switches: &[Switch], errors: &Diagnostics) -> bool {
    let mut users = stack.layers.iter().filter(|layer| !layer.shipped).peekable();
    stack.release.is_none()
        && (users.peek().is_some() || !switches.is_empty())
        // Such a pack is newer than every frozen release.
        && users.all(|layer| layer.any_game.is_none())
        && !errors.iter().any(|error| matches!(error.code(), "syntax" | "limit" | "misfit"))
}

/// Returns the errors of some rules or, if they have none, the missing names that only their examples and their
/// optional groups would meet. A pack is then laid over the same rules whichever command is run.
pub fn unmet_needs(program: Option<&Program>, switches: &[Switch], found: &Diagnostics) -> Vec<Diagnostic> {
    let errors: Vec<Diagnostic> = found.iter().filter(|found| found.is_error()).cloned().collect();
    match program {
        Some(program) if errors.is_empty() => {
            let mut unmet = missing_in_optional_groups(&program.rulebook, switches);
            unmet.extend(missing_in_examples(&program.rulebook));
            unmet
        }
        _ => errors,
    }
}

fn missing_in_optional_groups(rulebook: &Rulebook, switches: &[Switch]) -> Vec<Diagnostic> {
    let is_optional =
        |group: &&Group| group.syntax.optional && !group.on && !rulebook.stack.layers[group.layer].shipped;
    let optional = rulebook.groups.iter().filter(is_optional);
    let mut all_on: Vec<Switch> =
        optional.map(|group| Switch { name: group.name().to_owned(), on: true }).collect();
    if all_on.is_empty() {
        return Vec::new();
    }
    all_on.extend(switches.iter().filter(|switch| switch.on).cloned());
    let mut found = Diagnostics::default();
    compile(&rulebook.stack, &all_on, &mut found);
    let is_missing = |error: &&Diagnostic| {
        matches!(error.code(), "unknown_name" | "unknown_label" | "inactive" | "not_a_roll")
    };
    found.iter().filter(is_missing).cloned().collect()
}

/// Goes by the words after a dot, because checking an example in full needs the shipped examples to be parsed.
fn missing_in_examples(rulebook: &Rulebook) -> Vec<Diagnostic> {
    let is_users = |layer: usize| !rulebook.stack.layers[layer].shipped;
    let mut examples = rulebook.examples.iter().filter(|(origin, _)| is_users(origin.layer)).peekable();
    if examples.peek().is_none() {
        return Vec::new();
    }
    let optional =
        rulebook.absent.iter().filter(|(origin, edit)| is_users(origin.layer) && edit.edit == Edit::Declare);
    let known: IndexSet<&str> = (rulebook.definitions.keys().map(|key| key.name.as_str()))
        .chain(optional.map(|(_, edit)| edit.name.text.as_str()))
        .chain(Thing::ALL.iter().flat_map(|thing| built_in_names(Some(*thing))))
        .collect();
    let mut missing = Vec::new();
    for Span { source, start, end } in
        examples.flat_map(|(_, example)| &example.expectations).map(|it| &it.span)
    {
        let tokens: Vec<_> = code_tokens(source.text(), *start..*end).collect();
        for pair in tokens
            .windows(2)
            .filter(|pair| pair[0].text == "." && pair[1].text.starts_with(char::is_alphabetic))
        {
            if !known.contains(pair[1].text.to_lowercase().as_str()) && missing.len() < MAX_PLACES {
                let message = format!("there is nothing called `{}`", pair[1].text);
                missing
                    .push(Diagnostic::error("unknown_name", message).at(&source.span(pair[1].range()), ""));
            }
        }
    }
    missing
}

/// The warning for rules that have been laid over `release`. `unmet` is what the current rules could not give them.
pub fn warning(release: &Release, stack: &Stack, unmet: &[Diagnostic]) -> Diagnostic {
    let version = release.version;
    let message = format!(
        "version {version} of the shipped rules is in use, without later corrections, because the current ones no longer have all that this needs"
    );
    let mut warning = Diagnostic::warning("outdated", message);
    let mut advice = IndexSet::new();
    for error in unmet.iter().take(MAX_PLACES) {
        let is_users = |span: &&Span| {
            stack.layers.iter().any(|layer| !layer.shipped && layer.files.contains(&span.source))
        };
        match error.labels().iter().map(|(span, _)| span).find(is_users) {
            Some(span) => warning = warning.at(span, error.message()),
            None => advice.extend([error.message().to_owned()]),
        }
        advice.extend(advice_for(release, error));
    }
    let edition = stack.roots.iter().find_map(|&root| stack.edition_under(root));
    advice.extend(edition.map(|edition| {
        format!(
            "to stay on this version without the warning, write `extends {} at \"{version}\"`",
            edition.name.text
        )
    }));
    warning.help(Vec::from_iter(advice).join("\n"))
}

/// Says what to write in place of the name that an error is about, if that has gone since `release`.
fn advice_for(release: &Release, error: &Diagnostic) -> Option<String> {
    let name = error.labels().first()?.0.text();
    Some(format!("`{name}`: {}", release.advice(name)?))
}

/// Adds advice to the errors that `release` would not have given. `remaining` are those that it gives too.
pub fn advise(release: &Release, found: &Diagnostics, remaining: &[Diagnostic]) -> Diagnostics {
    let place = |error: &Diagnostic| error.labels().first().map(|(span, _)| span.clone());
    let mut advised = found.clone();
    advised.amend(|error| {
        let has_gone = remaining.iter().all(|other| place(other) != place(error));
        error.clone().maybe_help(advice_for(release, error).filter(|_| has_gone && error.is_error()))
    });
    advised
}
