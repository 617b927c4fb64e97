//! Turns a stack of layers into a program, and words the errors that a switch or a choice of game has caused.

use std::sync::Arc;

use indexmap::IndexSet;

use crate::check::{self, Program};
use crate::diagnostic::words::{joined, quoted};
use crate::diagnostic::{Diagnostic, Diagnostics, Span};
use crate::layer::{self, Group, LeftOut, Rulebook, Switch};
use crate::load::{Layer, Stack};

/// How many times the rules may be checked again, each time without what depended on the last thing to go.
const MAX_KNOCK_ON_ROUNDS: usize = 12;

/// Layers and checks a stack, and adds what it finds to `diagnostics`. A program with errors must not be run.
pub fn compile(stack: &Arc<Stack>, switches: &[Switch], diagnostics: &mut Diagnostics) -> Option<Program> {
    let mut found = diagnostics.clone();
    let program = compile_without_dependants(stack, switches, &mut found);
    let plain_error = if found.has_errors() && !diagnostics.has_errors() {
        misfit_error(stack, &found)
            .or_else(|| switch_error(stack, program.as_ref().map(|it| &it.rulebook), switches, &found))
    } else {
        None
    };
    match plain_error {
        Some(error) => {
            diagnostics.push(error);
            // What is left of these rules would only cause more errors.
            diagnostics.suppress_all();
        }
        None => *diagnostics = found,
    }
    if let Some(program) = &program {
        program.rulebook.advise_on_missing_kinds(diagnostics);
    }
    diagnostics.sort();
    program
}

/// Compiles, leaving out whatever depends on a group that someone other than its author has switched off.
fn compile_without_dependants(
    stack: &Arc<Stack>,
    switches: &[Switch],
    diagnostics: &mut Diagnostics,
) -> Option<Program> {
    let before = diagnostics.clone();
    let mut left_out = LeftOut::default();
    let mut rounds = 0..MAX_KNOCK_ON_ROUNDS;
    loop {
        let rulebook = layer::flatten(Arc::clone(stack), switches, &left_out, diagnostics);
        let program = check::check_allowing_errors(rulebook, diagnostics)?;
        let groups = &program.rulebook.groups;
        let mut has_more = false;
        for dependant in program.rulebook.dependants(diagnostics) {
            let group = dependant.origin.group.map(|group| &groups[group]);
            if let Some(asked) =
                group.filter(|group| switches.iter().any(|it| it.on && group.is_called(&it.name)))
            {
                let needed = dependant
                    .provider
                    .group
                    .map_or("a rule".to_owned(), |it| format!("`{}`", groups[it].name()));
                let message = format!(
                    "`{}` cannot be switched on, because it needs {needed}, which is off",
                    asked.name()
                );
                *diagnostics = before;
                diagnostics.push(Diagnostic::error("bad_switch", message));
                return Some(program);
            }
            has_more |= left_out.add(&dependant);
        }
        if !has_more || rounds.next().is_none() {
            return Some(program);
        }
        *diagnostics = before.clone();
    }
}

/// Returns one error in place of many, if the rules are sound without the user's switches.
fn switch_error(
    stack: &Arc<Stack>,
    rulebook: Option<&Rulebook>,
    switches: &[Switch],
    found: &Diagnostics,
) -> Option<Diagnostic> {
    let errors = || found.iter().filter(|found| found.is_error());
    if let Some(error) = errors().find(|error| matches!(error.code(), "bad_switch" | "unknown_group")) {
        return (error.code() == "bad_switch").then(|| error.clone());
    }
    // A mistake in the user's own optional rule is theirs to see.
    let is_users =
        |error: &Diagnostic| stack.layers.iter().any(|layer| !layer.shipped && is_in(layer, error));
    if switches.is_empty() || errors().any(is_users) {
        return None;
    }
    let mut unswitched = Diagnostics::default();
    compile_without_dependants(stack, &[], &mut unswitched);
    let first = errors().next().filter(|_| !unswitched.has_errors())?;
    if let Some(error) = errors().find_map(|error| clash_error(rulebook?, switches, error)) {
        return Some(error);
    }
    let asked = switches
        .iter()
        .map(|switch| format!("{} `{}`", if switch.on { "with" } else { "without" }, switch.name));
    let message = format!("these rules cannot be played {}: {}", joined(asked, "and"), first.message());
    Some(Diagnostic::error("bad_switch", message).help("leave that switch out"))
}

/// Words a `duplicate` error as a clash between a group that was switched on and a rule that covers the same ground.
fn clash_error(rulebook: &Rulebook, switches: &[Switch], error: &Diagnostic) -> Option<Diagnostic> {
    let [(first, _), (second, _)] = error.labels() else { return None };
    if error.code() != "duplicate" {
        return None;
    }
    let group_at = |span: &Span| rulebook.group_at(span).map(|group| &rulebook.groups[group]);
    let switched_on = || switches.iter().filter(|switch| switch.on).map(|switch| switch.name.as_str());
    // The name to blame: the group's own or, if it came on with another, the user's only switch.
    let culprit = |group: &Group| -> Option<String> {
        if switched_on().any(|name| group.is_called(name)) || (group.is_knock_on && switched_on().count() > 1)
        {
            Some(group.name().to_owned())
        } else {
            switched_on().next().filter(|_| group.is_knock_on).map(str::to_owned)
        }
    };
    let (asked, rival) = [(first, second), (second, first)]
        .into_iter()
        .find_map(|(one, other)| Some((culprit(group_at(one)?)?, group_at(other))))?;
    let refusal = |reason: String| {
        Diagnostic::error("bad_switch", format!("`{asked}` cannot be switched on, because {reason}"))
    };
    Some(match rival.map(Group::name) {
        Some(rival) => refusal(format!("`{rival}` covers the same ground"))
            .help(format!("to have it in place of that rule, add `--without {rival}`")),
        None => refusal(format!("these rules have their own `{}`", first.text())),
    })
}

/// Whether an error is chiefly about one of a layer's files.
fn is_in(layer: &Layer, error: &Diagnostic) -> bool {
    error.labels().first().is_some_and(|(span, _)| layer.files.contains(&span.source))
}

/// Returns one error in place of many, for a pack that does not fit the game which it has been laid over.
fn misfit_error(stack: &Stack, found: &Diagnostics) -> Option<Diagnostic> {
    stack.layers.iter().enumerate().find_map(|(index, pack)| {
        let default = &pack.any_game.as_ref()?.default.text;
        let is_over_default = pack.ancestors.iter().any(|base| stack.layers[*base].name.text == *default);
        let game = &stack.edition_under(index).filter(|_| !is_over_default)?.name.text;
        let names = |codes: &[&str]| -> IndexSet<&str> {
            let errors = found.iter().filter(|error| codes.contains(&error.code()) && is_in(pack, error));
            errors.map(|error| error.labels()[0].0.text()).collect()
        };
        let (lacking, clashing) =
            (names(&["unknown_name", "unknown_label", "inactive", "removed"]), names(&["duplicate"]));
        // `steadfast` and `unit.steadfast` are one thing to a player.
        let lacking: IndexSet<&str> =
            lacking.into_iter().filter_map(|name| name.rsplit('.').next()).collect();
        let reason = if !lacking.is_empty() {
            format!("has no {}", quoted(lacking, "or"))
        } else if !clashing.is_empty() {
            format!("has its own {}", quoted(clashing, "and"))
        } else {
            return None;
        };
        let error = Diagnostic::error(
            "misfit",
            format!("`{}` does not fit `{game}`, which {reason}", pack.name.text),
        );
        let first_use = found.iter().find(|error| error.is_error() && is_in(pack, error) && !pack.shipped);
        Some(
            error
                .maybe_at(first_use.map(|error| &error.labels()[0].0), "")
                .help(format!("it was written for `{default}`")),
        )
    })
}
