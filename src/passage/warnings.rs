//! Tells an author where the words for players do not match the rules.

use std::sync::Arc;

use rustc_hash::FxHashSet;

use super::{Passages, Speaker, changes_rules};
use crate::check::Program;
use crate::diagnostic::words::{suggestion, truncated};
use crate::diagnostic::{Diagnostic, Diagnostics, Span};
use crate::layer::{DefId, Key, NoteOwner, Origin, Rulebook};
use crate::syntax::ast::{Clause, Edit};

/// How much of some outdated words a warning repeats.
const MAX_QUOTED_CHARS: usize = 160;

/// Warns of the selected rulesets' amendments that leave a rule's words behind, and of notes that name nothing.
pub fn check_words(program: &Program, diagnostics: &mut Diagnostics) {
    let passages = Passages::new(program);
    let is_selected = |origin: Origin| program.rulebook.stack.roots.contains(&origin.layer);
    let mut warned_groups = FxHashSet::default();
    for (id, origin) in passages.unworded().into_iter().filter(|(_, origin)| is_selected(*origin)) {
        // One `text` on a group answers for all its amendments.
        if let Some(warning) = stale_words(&passages, id, origin, diagnostics)
            && origin.group.is_none_or(|group| warned_groups.insert(group))
        {
            diagnostics.push(warning);
        }
    }
    check_notes(&program.rulebook, diagnostics);
}

/// Returns `None` unless the origin amends the definition, and some words cover that.
fn stale_words(
    passages: &Passages<'_>,
    id: DefId,
    origin: Origin,
    found: &Diagnostics,
) -> Option<Diagnostic> {
    let mut edits = passages.rulebook.definitions[id].edits();
    let (_, edit) =
        edits.find(|(author, edit)| *author == origin && edit.edit == Edit::Amend && changes_rules(edit))?;
    // An amendment that may be a mistake must be mended before it is described.
    let is_doubted = |clause: &Arc<Clause>| {
        found.iter().flat_map(Diagnostic::labels).any(|(span, _)| *span == clause.span)
    };
    if edit.clauses.iter().any(is_doubted) {
        return None;
    }
    let (title, words) = match passages.describing(id) {
        Some(speaker) => (
            passages.title(speaker),
            format!("\"{}\"", truncated(passages.words(speaker)?, MAX_QUOTED_CHARS)),
        ),
        None => {
            passages.covers(id).into_iter().find_map(|cover| passages.words(Speaker::Definition(cover)))?;
            (passages.rulebook.definitions[id].title(), "the rules that use it".to_owned())
        }
    };
    let place = match origin.group.map(|group| &passages.rulebook.groups[group].syntax) {
        Some(group) => format!("the {} `{}`", group.kind, group.name.text),
        None => "this amendment".to_owned(),
    };
    let help = format!(
        "add `text \"...\"` to {place}, saying what the rule now is; until then the book adds sentences of its own to {words}"
    );
    let message = format!("this changes \"{title}\", but not what players are told of it");
    Some(Diagnostic::warning("stale_text", message).at(&edit.name.span, "").help(help))
}

/// Warns of each hole and `under` note that names nothing.
fn check_notes(rulebook: &Rulebook, diagnostics: &mut Diagnostics) {
    let is_selected = |layer: usize| rulebook.stack.roots.contains(&layer);
    for definition in rulebook.definitions.values() {
        let noted = |kind| definition.noted_by(kind).filter(|(origin, _)| is_selected(origin.layer));
        if let Some((_, edit)) = noted("text") {
            check_holes(rulebook, NoteOwner::Definition(definition), &edit.name.span, diagnostics);
        }
        if let Some((_, edit)) = noted("under") {
            check_host(rulebook, definition.note("under"), &edit.name.span, diagnostics);
        }
    }
    for group in &rulebook.groups {
        let noted = |kind| group.noted_by(kind).filter(|(layer, _)| is_selected(*layer));
        if let Some((_, wording)) = noted("text").or(noted("answer")) {
            check_holes(rulebook, NoteOwner::Group(group), &wording.name.span, diagnostics);
        }
        if let Some((_, wording)) = noted("under") {
            check_host(rulebook, group.note("under"), &wording.name.span, diagnostics);
        }
    }
}

fn check_holes(rulebook: &Rulebook, owner: NoteOwner<'_>, span: &Span, diagnostics: &mut Diagnostics) {
    let notes = ["text", "answer"].into_iter().filter_map(|kind| rulebook.fill(owner, kind));
    for hole in notes.flat_map(|note| note.unknown) {
        let message = format!("`{hole}` names no figure, so it is printed as it is");
        let help = "name a clause that has a number or dice in it, as in `{cap}` or `{NAME.cap}`; `rankfile show` prints the labels";
        diagnostics.push(
            Diagnostic::warning("unknown_figure", message)
                .at(span, "it is in the words of this one")
                .help(help),
        );
    }
}

/// A rule that is only switched off is not unknown.
fn check_host(rulebook: &Rulebook, under: Option<&str>, span: &Span, diagnostics: &mut Diagnostics) {
    let Some(name) = under.map(str::to_lowercase) else { return };
    let exists = |key: Key| {
        rulebook.find(key.namespace, key.owner, &key.name).is_some()
            || rulebook.absent.iter().any(|(_, edit)| Key::of(edit) == key)
    };
    if Key::named(&name).any(exists) || rulebook.has_group(&name) {
        return;
    }
    let help = suggestion(&name, rulebook.definitions.keys().map(Key::to_string));
    let warning = Diagnostic::warning(
        "unknown_name",
        format!("there is no rule called `{name}` for the book to put this under"),
    );
    diagnostics.push(warning.at(span, "").maybe_help(help));
}
