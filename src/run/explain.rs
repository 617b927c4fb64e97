//! `--explain`: expands a line of the score sheet into a tree of everything that it read, down to the facts.

use rustc_hash::FxHashSet;

use crate::budget::Budget;
use crate::check::Clause;
use crate::combat::FactSlot;
use crate::eval::trace::{ClauseEffect, Subject, Trace, TraceNodeId};
use crate::layer::Namespace;
use crate::limits;
use crate::results::Working;
use crate::round::RunContext;
use crate::syntax::ast::{ExprKind, Kind, Thing, Verb};
use crate::syntax::commas;

/// A long line counts as one more line for every this many bytes.
const BYTES_PER_LINE: usize = 400;

/// Explains the lines of one score sheet. A trace node is expanded only the first time that it is met.
pub struct Explainer<'a, 'p> {
    context: RunContext<'a>,
    trace: &'a Trace<'p>,
    expanded: FxHashSet<TraceNodeId>,
    /// The lines of explanation that the whole sheet may have.
    lines: Budget,
}

impl<'a, 'p> Explainer<'a, 'p> {
    pub fn new(context: RunContext<'a>, trace: &'a Trace<'p>) -> Self {
        Self {
            context,
            trace,
            expanded: FxHashSet::default(),
            lines: Budget::new(limits::EXPLANATION as u64),
        }
    }

    /// Returns a line for each trace node below `root`, depth first.
    pub fn explain(&mut self, root: TraceNodeId) -> Vec<Working> {
        let mut workings = Vec::new();
        let mut stack: Vec<(TraceNodeId, usize)> =
            self.trace.reads(root).into_iter().rev().map(|child| (child, 0)).collect();
        while let Some((node, depth)) = stack.pop() {
            if self.lines.remaining() == 0 {
                let result = format!("cut here, at the limit of {} lines", limits::EXPLANATION);
                workings.push(Working { depth, text: "…".to_owned(), result, place: None });
                break;
            }
            let Some(mut working) = self.describe(node, depth) else { continue };
            let mut children = self.children(node);
            if self.expanded.insert(node) {
                // A value with a single unconditional clause is merged with that clause into one line.
                if let [only] = children[..]
                    && let Subject::Clause { clause, .. } = self.trace[only].subject
                    && is_unconditional_value(clause)
                    && let Some(amount) = &clause.version.clause.amount
                {
                    if !matches!(
                        amount.kind,
                        ExprKind::Number(_) | ExprKind::Dimensions(_) | ExprKind::Flag(_)
                    ) {
                        working.text += &format!(" = {amount}");
                    }
                    working.place = Some(self.place(clause));
                    children = self.children(only);
                }
                stack.extend(children.into_iter().rev().map(|child| (child, depth + 1)));
            } else if !children.is_empty() {
                working.result += ", as above";
            }
            // The line that reaches the limit is still shown whole.
            let lines = 1 + (working.text.len() + working.result.len()) / BYTES_PER_LINE;
            self.lines.spend(self.lines.remaining().min(lines as u64)).ok();
            workings.push(working);
        }
        workings
    }

    /// The nodes to show below a node. A default that reads nothing is left out: its fact's line says "by default".
    fn children(&self, node: TraceNodeId) -> Vec<TraceNodeId> {
        let mut children = self.trace.reads(node);
        children.retain(|child| !(self.is_default(*child) && self.trace[*child].reads.is_empty()));
        children
    }

    fn is_default(&self, node: TraceNodeId) -> bool {
        matches!(self.trace[node].subject, Subject::Clause { clause, .. } if clause.verb() == Verb::Default)
    }

    /// The file and line of a clause, and the group that it came from.
    fn place(&self, clause: &Clause) -> String {
        let place = clause.span().file_and_line();
        let Some(group) = clause.version.origin.group else { return place };
        let group = &self.context.program.rulebook.groups[group].syntax;
        format!("{place}, {} {}", group.kind, group.name.text)
    }

    /// The line for one node. A node that only groups others has none.
    fn describe(&self, node: TraceNodeId, depth: usize) -> Option<Working> {
        let RunContext { program, roster, .. } = self.context;
        match &self.trace[node].subject {
            Subject::Group => None,
            Subject::Clause { clause, effect, .. } => Some(self.describe_clause(clause, effect, depth)),
            Subject::Reading { id, owner: (thing, owner), arguments, at_start, result } => {
                let definition = &program.rulebook.definitions[*id];
                let mut text = String::new();
                if *thing != Thing::Combat {
                    text += &format!("{}.", roster.name(*thing, *owner));
                }
                if definition.key().namespace == Namespace::Bonus {
                    text += "points.";
                }
                text += definition.name();
                if !arguments.is_empty() {
                    text += &format!("({})", commas(arguments));
                }
                if *at_start {
                    text += " at start";
                }

                let mut result = result.clone().unwrap_or_else(|| "not known".to_owned());
                let by_default = self.trace.reads(node).into_iter().any(|child| self.is_default(child));
                if by_default {
                    result += ", by default";
                } else if self.trace[node].reads.is_empty() {
                    // A bonus that ran none of its clauses did not apply at all.
                    result += match definition.kind() {
                        Kind::Tiebreak => ", as only a unit in a tied combat earns it",
                        Kind::Bonus => ", as only a unit in the combat earns it",
                        _ => "",
                    };
                }

                let place = if arguments.is_empty() && !by_default {
                    roster
                        .given
                        .get(&FactSlot::new(program, *id, *owner, 0))
                        .map(|(_, span)| span.file_and_line())
                } else {
                    None
                };
                Some(Working { depth, text, result, place })
            }
        }
    }

    fn describe_clause(&self, clause: &Clause, effect: &ClauseEffect, depth: usize) -> Working {
        let syntax = &clause.version.clause;
        let text = match &clause.label {
            Some(label) if label != "base" && !matches!(syntax.verb, Verb::Let | Verb::Default) => {
                format!("{label}: {syntax}")
            }
            _ => syntax.to_string(),
        };
        let result = match effect {
            ClauseEffect::Passed => "passes",
            ClauseEffect::Denied { .. } => "fails",
            ClauseEffect::Counted(amount) => amount.as_deref().unwrap_or("not known"),
            ClauseEffect::Idle => "changes nothing",
            ClauseEffect::Dropped => "dropped",
        };
        Working { depth, text, result: result.to_owned(), place: Some(self.place(clause)) }
    }
}

/// Whether a clause is a `gives` or a `default` with no `when`.
fn is_unconditional_value(clause: &Clause) -> bool {
    matches!(clause.verb(), Verb::Gives | Verb::Default) && clause.version.clause.when.is_none()
}
