//! Collects from a trace the `because` words that explain a bonus's points.

use rustc_hash::FxHashSet;

use crate::check::{Program, Type};
use crate::eval::trace::{ClauseEffect, Subject, Trace, TraceNodeId};
use crate::results::Reason;
use crate::syntax::ast::Kind;

/// The kinds of definition that have a line on the score sheet.
pub const BONUS_KINDS: &[Kind] = &[Kind::Bonus, Kind::Tiebreak];

/// Returns the words of a bonus's clauses, and of the numbers that their amounts read, depth first and without
/// repeats. `root` is the trace node of the bonus.
pub fn reasons(program: &Program, trace: &Trace<'_>, root: TraceNodeId) -> Vec<Reason> {
    let mut reasons: Vec<Reason> = Vec::new();
    let mut visited = FxHashSet::default();
    let mut stack = vec![root];
    while let Some(node) = stack.pop() {
        if !visited.insert(node) {
            continue;
        }
        let mut children = trace.reads(node);
        match &trace[node].subject {
            Subject::Reading { id, .. } => {
                // Only numbers add up to the points, and another bonus has a line of its own.
                let is_number = program.checked[*id].signature.result == Type::NUMBER;
                let is_bonus = BONUS_KINDS.contains(&program.rulebook.definitions[*id].kind());
                if node != root && (!is_number || is_bonus) {
                    continue;
                }
                // What a value reads only to choose between its clauses explains nothing.
                children.retain(|child| matches!(trace[*child].subject, Subject::Clause { .. }));
            }
            Subject::Clause { clause, effect, words, .. } => {
                let denied = matches!(effect, ClauseEffect::Denied { worth_something: true });
                let counted = matches!(effect, ClauseEffect::Counted(_));
                if (denied || counted || matches!(effect, ClauseEffect::Dropped))
                    && let Some(text) = words
                    && reasons.iter().all(|earlier| earlier.text != *text)
                {
                    reasons.push(Reason {
                        text: text.clone(),
                        unit: None,
                        denied,
                        place: clause.span().file_and_line(),
                    });
                }
                if !counted {
                    continue;
                }
            }
            Subject::Group => {}
        }
        stack.extend(children.into_iter().rev());
    }
    reasons
}
