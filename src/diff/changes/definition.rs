//! Compares the old and new versions of one definition: its heading, options, cells and clauses.

use super::collector::{EditCollector, PendingEdit, RuleText};
use super::patch::EditTarget;
use super::{cells, clauses};
use crate::check::grid::TableRef;
use crate::layer::{Definition, Key, Rulebook};
use crate::show::{self, HeadingDetail};
use crate::syntax::ast::{Declaration, OptionEdit};

/// Records every difference in a definition. `old` or `new` is `None` if that ruleset does not have it.
pub fn compare(collector: &mut EditCollector<'_>, old: Option<&Definition>, new: Option<&Definition>) {
    let Some(definition) = new.or(old) else { return };
    let mut edits = Vec::new();
    if let (Some(old), Some(new)) = (old, new) {
        edits.extend(compare_headings(old, new));
        edits.extend(compare_options(old, new));
        edits.extend(cells::compare(
            TableRef { program: collector.old, definition: old },
            TableRef { program: collector.new, definition: new },
        ));
    } else {
        let whole = |definition: &Definition| {
            RuleText::new(
                show::heading(definition, HeadingDetail::Full),
                definition.origin,
                definition.span(),
            )
        };
        edits.push(PendingEdit::new(EditTarget::Definition, None, old.map(whole), new.map(whole)));
        edits.extend(cells::replace_rows(old, new));
    }
    edits.extend(clauses::compare(old, new));

    // A patch that removed the definition is responsible for whatever one side lacks, even if the name was then
    // declared anew.
    let key = definition.key();
    let (old_rules, new_rules) = (&collector.old.rulebook, &collector.new.rulebook);
    let old_removal = removal(&key, old, old_rules, new_rules);
    let new_removal = removal(&key, new, new_rules, old_rules);
    for mut edit in edits {
        edit.old = edit.old.or_else(|| old_removal.clone());
        edit.new = edit.new.or_else(|| new_removal.clone());
        collector.record(Some(definition), edit);
    }
}

/// The `remove` of `key` in `rulebook`. One that both rulebooks share explains nothing if `rulebook` has since
/// `redeclared` the name, and is ignored.
fn removal(
    key: &Key,
    redeclared: Option<&Definition>,
    rulebook: &Rulebook,
    other: &Rulebook,
) -> Option<RuleText> {
    let (origin, removal) = rulebook.removal(key)?;
    if redeclared.is_some() && rulebook.counterpart_origin(*origin, other).is_some() {
        return None;
    }
    Some(RuleText { text: None, origin: *origin, span: removal.name.span.clone() })
}

fn compare_headings(old: &Definition, new: &Definition) -> Option<PendingEdit> {
    let (old, new) = (heading(old), heading(new));
    (old.text != new.text).then(|| PendingEdit::new(EditTarget::Heading, None, Some(old), Some(new)))
}

/// A definition's heading, attributed to the last declaration or amendment that set part of it.
fn heading(definition: &Definition) -> RuleText {
    let sets_heading = |declaration: &Declaration| declaration.has_heading() || !declaration.marks.is_empty();
    let (origin, declaration) = definition
        .edits()
        .rfind(|(_, declaration)| sets_heading(declaration))
        .unwrap_or((definition.origin, &definition.declaration));
    RuleText::new(show::heading(definition, HeadingDetail::Signature), origin, &declaration.name.span)
}

/// An edit for each option of a choice that only one ruleset has.
fn compare_options(old: &Definition, new: &Definition) -> Vec<PendingEdit> {
    let (old_options, new_options) = (old.options(), new.options());
    let all = old_options.iter().chain(&new_options);
    all.filter(|option| old_options.contains(option) != new_options.contains(option))
        .map(|option| {
            PendingEdit::new(
                EditTarget::Option,
                Some(option),
                last_mention(old, option),
                last_mention(new, option),
            )
        })
        .collect()
}

/// Where a choice last added or dropped an option.
fn last_mention(choice: &Definition, option: &str) -> Option<RuleText> {
    choice.edits().rev().find_map(|(origin, declaration)| {
        let OptionEdit { name, is_added, .. } =
            declaration.options.iter().rfind(|edit| edit.name.text == option)?;
        Some(RuleText { text: is_added.then(|| name.text.clone()), origin, span: name.span.clone() })
    })
}
