//! Decides who is responsible for each difference between two rulesets.

use indexmap::IndexMap;

use super::changes::{Action, EditTarget, RuleEdit};
use crate::check::Program;
use crate::diagnostic::Span;
use crate::layer::{Definition, Origin, Rulebook};
use crate::syntax::ast::Kind;

/// Something that one of the two rulesets says, and who says it.
#[derive(Clone)]
pub struct Saying {
    /// None where it only takes something away.
    pub text: Option<String>,
    pub origin: Origin,
    pub span: Span,
}

/// Two programs, and the edits found between them so far.
pub struct Ledger<'a> {
    pub old: &'a Program,
    pub new: &'a Program,
    /// By whether the origin is one of the new rules.
    pub edits: IndexMap<(bool, Origin), Vec<RuleEdit>>,
}

/// One difference, not yet filed.
pub struct Finding {
    part: EditTarget,
    label: Option<String>,
    pub old: Option<Saying>,
    pub new: Option<Saying>,
    pub because: Option<String>,
}

impl Finding {
    pub fn new(part: EditTarget, label: Option<&str>, old: Option<Saying>, new: Option<Saying>) -> Self {
        Self { part, label: label.map(str::to_owned), old, new, because: None }
    }
}

/// The origin that has the same name in another rulebook, if it is in force there.
pub fn twin(rulebook: &Rulebook, origin: Origin, other: &Rulebook) -> Option<Origin> {
    let name = &rulebook.stack.layers[origin.layer].name.text;
    let layer = other.stack.layers.iter().position(|layer| layer.name.text == *name)?;
    let Some(group) = origin.group else { return Some(Origin { layer, group: None }) };
    let name = &rulebook.groups[group].syntax.name.text;
    let group =
        other.groups.iter().position(|it| it.on && it.layer == layer && it.syntax.name.text == *name)?;
    Some(Origin { layer, group: Some(group) })
}

impl Saying {
    pub fn new(text: impl ToString, origin: Origin, span: &Span) -> Self {
        Self { text: Some(text.to_string()), origin, span: span.clone() }
    }
}

impl Ledger<'_> {
    /// Whether only the new rules have one of their origins in force.
    pub fn is_fresh(&self, origin: Origin) -> bool {
        twin(&self.new.rulebook, origin, &self.old.rulebook).is_none()
    }

    /// Files one edit: under what came with the new rules, or else what went with the old, or else what both have.
    pub fn file(&mut self, definition: Option<&Definition>, finding: Finding) {
        let Finding { part, label, old, new, because } = finding;
        let (author, span) = match (&old, &new) {
            (_, Some(new)) if self.is_fresh(new.origin) => ((true, new.origin), &new.span),
            (Some(old), _) => match (twin(&self.old.rulebook, old.origin, &self.new.rulebook), &new) {
                (None, _) => ((false, old.origin), &old.span),
                (Some(_), Some(new)) => ((true, new.origin), &new.span),
                (Some(twin), None) => ((true, twin), &old.span),
            },
            (None, Some(new)) => ((true, new.origin), &new.span),
            (None, None) => return,
        };
        let place = span.place();
        let (old, new) = (old.and_then(|it| it.text), new.and_then(|it| it.text));
        let action = match (&old, &new) {
            (None, None) => return,
            (None, _) => Action::Added,
            (_, None) => Action::Dropped,
            _ => Action::Replaced,
        };
        self.edits.entry(author).or_default().push(RuleEdit {
            action,
            kind: definition.map_or(Kind::Sequence, Definition::kind).word(),
            name: definition.map(|it| it.key().to_string()).unwrap_or_default(),
            title: definition.map_or_else(|| "The order of the steps".to_owned(), Definition::title),
            part,
            label,
            old,
            new,
            because,
            place,
            key: definition.map(Definition::key),
        });
    }
}
