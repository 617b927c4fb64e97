//! Works out the order of the steps.

use std::sync::Arc;

use super::{Key, Origin, Rulebook, Space};
use crate::diagnostic::words::suggestion_or_list;
use crate::diagnostic::{Diagnostic, Diagnostics, Span};
use crate::syntax::ast::{Declaration, Edit, Kind, Name, Placement, Position};

/// The built-in step that fixes the result.
pub const SCORE: &str = "score";

#[derive(Default)]
pub struct Order<'a> {
    declared: Option<&'a Declaration>,
    steps: Vec<Name>,
    /// The placements that no later layer has overridden.
    standing: Vec<(Origin, &'a Placement)>,
}

impl<'a> Order<'a> {
    pub fn apply(
        &mut self,
        rulebook: &Rulebook,
        origin: Origin,
        edit: &'a Arc<Declaration>,
        diagnostics: &mut Diagnostics,
    ) {
        match (edit.edit, self.declared) {
            (Edit::Remove, _) => *self = Self::default(),
            (Edit::Declare, Some(first)) => {
                let error = Diagnostic::error("duplicate", "the sequence is already declared")
                    .at(&edit.name.span, "declared again here")
                    .at(&first.name.span, "first declared here")
                    .help("change it with `amend sequence { insert STEP after STEP }`, or write `remove sequence` first");
                return diagnostics.push(error);
            }
            (Edit::Declare, None) => (self.declared, self.steps) = (Some(&**edit), Vec::new()),
            (Edit::Amend, _) => self.ensure_score(&edit.name.span),
        }
        for placement in &edit.placements {
            if !diagnostics.is_full()
                && let Err(error) = self.place(rulebook, origin, edit.edit, placement)
            {
                diagnostics.push(error);
            }
        }
    }

    /// With no sequence declared, a round is only its score.
    fn ensure_score(&mut self, span: &Span) {
        if self.declared.is_none() && self.steps.is_empty() {
            self.steps.push(Name { text: SCORE.into(), span: span.clone() });
        }
    }

    fn position(&self, name: &Name) -> Option<usize> {
        self.steps.iter().position(|step| step.text == name.text)
    }

    fn find(&self, rulebook: &Rulebook, name: &Name) -> Result<usize, Diagnostic> {
        self.position(name).ok_or_else(|| {
            let steps: Vec<&str> = self.steps.iter().map(|step| step.text.as_str()).collect();
            why_absent(rulebook, name).unwrap_or_else(|| {
                let error = Diagnostic::error(
                    "unknown_name",
                    format!("the sequence has no step called `{}`", name.text),
                );
                error.at(&name.span, "").maybe_help(suggestion_or_list(&name.text, &steps, "its steps are"))
            })
        })
    }

    fn place(
        &mut self,
        rulebook: &Rulebook,
        origin: Origin,
        edit: Edit,
        placement: &'a Placement,
    ) -> Result<(), Diagnostic> {
        let step = &placement.step;
        if (edit == Edit::Declare) != matches!(placement.position, Position::Listed) {
            let error = Diagnostic::error(
                "misplaced",
                "a sequence lists its steps, and an amendment says where each goes",
            );
            let help = "write `sequence { a, b, score }`, or `amend sequence { insert a after b }` with `insert`, `move` or `drop`";
            return Err(error.at(&placement.span, "").help(help));
        }
        let sibling = self
            .standing
            .iter()
            .any(|(other, old)| old.step.text == step.text && !rulebook.overrides(origin, *other));
        if matches!(placement.position, Position::Dropped | Position::Beside { moves: true, .. }) {
            match self.find(rulebook, step) {
                Ok(at) => drop(self.steps.remove(at)),
                Err(error) if !sibling => return Err(error),
                Err(_) => {}
            }
        } else if edit == Edit::Amend && was_removed(rulebook, step) {
            // A removed step's place is kept for one that is declared anew, unless that is given another.
            self.steps.retain(|old| old.text != step.text);
        } else if let Some(at) = self.position(step) {
            return Err(Diagnostic::error(
                "duplicate",
                format!("`{}` is already in the sequence", step.text),
            )
            .at(&step.span, "placed again here")
            .at(&self.steps[at].span, "first placed here")
            .help("a step runs once in a round; to change its place, write `move`"));
        }
        match &placement.position {
            Position::Listed => self.steps.push(step.clone()),
            Position::Dropped => {}
            Position::Beside { after, anchor, .. } => {
                let at = self.find(rulebook, anchor);
                self.steps.insert(
                    at.as_ref().map_or(self.steps.len(), |at| at + usize::from(*after)),
                    step.clone(),
                );
                at?;
            }
        }
        if edit == Edit::Amend {
            self.standing
                .retain(|(lower, old)| old.step.text != step.text || !rulebook.overrides(origin, *lower));
            self.standing.push((origin, placement));
        }
        Ok(())
    }

    pub fn finish(mut self, rulebook: &Rulebook, diagnostics: &mut Diagnostics) -> Vec<Name> {
        self.check_conflicts(rulebook, diagnostics);
        if let Some(layer) = rulebook.stack.layers.last() {
            self.ensure_score(&layer.name.span);
        }
        let has_score = self.steps.iter().any(|step| step.text == SCORE);
        let bonus = rulebook.definitions.values().find(|definition| definition.key().space == Space::Bonus);
        if let (Some(bonus), false) = (bonus, has_score) {
            let dropped = self.standing.iter().find(|(_, placement)| placement.step.text == SCORE);
            let span =
                dropped.map(|(_, placement)| &placement.span).or(self.declared.map(|edit| &edit.name.span));
            let message = format!("the sequence has no `score`, so `{}` would never count", bonus.name());
            let error = Diagnostic::error("incomplete", message).maybe_at(span, "");
            diagnostics.push(error.help("list `score` where the result of the round is worked out"));
        }
        let landmark =
            if has_score { Some(SCORE) } else { self.steps.first().map(|step| step.text.as_str()) };
        let steps: Vec<_> =
            rulebook.definitions.values().filter(|definition| definition.kind() == Kind::Step).collect();
        let names: Vec<&str> = steps.iter().map(|step| step.name()).collect();
        for step in &steps {
            let dropped = self.standing.iter().any(|(_, placement)| placement.step.text == step.name());
            if diagnostics.is_full() {
                break;
            } else if step.name() == SCORE {
                diagnostics.push(
                    Diagnostic::error("duplicate", "the step `score` is built in")
                        .at(step.span(), "choose another name"),
                );
            } else if self.position(&step.declaration.name).is_none() && !dropped {
                let error = Diagnostic::error(
                    "unplaced_step",
                    format!("the step `{}` is not in the sequence, so it would never run", step.name()),
                );
                let help = match landmark {
                    Some(landmark) => format!(
                        "add `amend sequence {{ insert {} before {landmark} }}`, or wherever it belongs",
                        step.name()
                    ),
                    None => "list it in the sequence".to_owned(),
                };
                diagnostics.push(error.at(step.span(), "").help(help));
            }
        }
        self.steps.retain(|step| {
            let known = step.text == SCORE || rulebook.find(Space::Step, None, &step.text).is_some();
            if !known && !was_removed(rulebook, step) && !diagnostics.is_full() {
                diagnostics.push(why_absent(rulebook, step).unwrap_or_else(|| {
                    let error =
                        Diagnostic::error("unknown_name", format!("there is no step called `{}`", step.text));
                    error.at(&step.span, "").maybe_help(suggestion_or_list(
                        &step.text,
                        &names,
                        "the steps are",
                    ))
                }));
            }
            known
        });
        self.steps
    }

    /// Siblings conflict if they put one step in two places, or two steps in one place.
    fn check_conflicts(&self, rulebook: &Rulebook, diagnostics: &mut Diagnostics) {
        let spot = |placement: &'a Placement| match &placement.position {
            Position::Beside { after, anchor, .. } => Some((*after, anchor.text.as_str())),
            _ => None,
        };
        for (index, &(origin, placement)) in self.standing.iter().enumerate() {
            for &(other, old) in
                self.standing[..index].iter().filter(|(other, _)| !rulebook.overrides(origin, *other))
            {
                let what =
                    match (old.step.text == placement.step.text, spot(old) == spot(placement), spot(old)) {
                        (true, false, _) => format!("where `{}` goes", placement.step.text),
                        (false, true, Some((after, anchor))) => format!(
                            "which step comes just {} `{anchor}`",
                            if after { "after" } else { "before" }
                        ),
                        _ => continue,
                    };
                return diagnostics.push(rulebook.conflict(
                    &what,
                    (other, &old.span),
                    (origin, &placement.span),
                ));
            }
        }
    }
}

fn was_removed(rulebook: &Rulebook, step: &Name) -> bool {
    rulebook.removal(&Key { space: Space::Step, owner: None, name: step.text.clone() }).is_some()
}

fn why_absent(rulebook: &Rulebook, name: &Name) -> Option<Diagnostic> {
    rulebook.why_absent(name, |absent| {
        absent.kind == Kind::Step && absent.edit != Edit::Amend && absent.name.text == name.text
    })
}
