//! Opens a line of the score sheet down to the facts.

use rustc_hash::FxHashSet;

use crate::check::Clause;
use crate::combat::FactSlot;
use crate::eval::trace::{ClauseEffect, Subject, Trace};
use crate::layer::Space;
use crate::limits;
use crate::results::Working;
use crate::round::RunContext;
use crate::syntax::ast::{ExprKind, Kind, Thing, Verb};
use crate::syntax::commas;

/// Explains the lines of one sheet. What an earlier line opened is not opened again.
pub struct Explainer<'a, 'p> {
    context: RunContext<'a>,
    trace: &'a Trace<'p>,
    opened: FxHashSet<usize>,
    lines: usize,
}

impl<'a, 'p> Explainer<'a, 'p> {
    pub fn new(context: RunContext<'a>, trace: &'a Trace<'p>) -> Self {
        Self { context, trace, opened: FxHashSet::default(), lines: 0 }
    }

    pub fn explain(&mut self, note: usize) -> Vec<Working> {
        let mut workings = Vec::new();
        let mut pending: Vec<(usize, usize)> =
            self.trace.reads(note).into_iter().rev().map(|read| (read, 0)).collect();
        while let Some((note, depth)) = pending.pop() {
            if self.lines >= limits::EXPLANATION {
                let result = format!("cut here, at the limit of {} lines", limits::EXPLANATION);
                workings.push(Working { depth, text: "…".to_owned(), result, place: None });
                break;
            }
            let Some(mut working) = self.working(note, depth) else { continue };
            let mut reads = self.reads(note);
            if self.opened.insert(note) {
                // A value that is one plain `gives` reads best on one line.
                if let [only] = reads[..]
                    && let Subject::Clause { part, .. } = self.trace.notes[only].subject
                    && let Some(amount) = part.version.clause.amount.as_ref().filter(|_| is_plain(part))
                {
                    let is_literal = matches!(amount.kind, ExprKind::Number(_) | ExprKind::Flag(_));
                    working.text += &if is_literal { String::new() } else { format!(" = {amount}") };
                    (working.place, reads) = (Some(self.place(part)), self.reads(only));
                }
                pending.extend(reads.into_iter().rev().map(|read| (read, depth + 1)));
            } else if !reads.is_empty() {
                working.result += ", as above";
            }
            // A very long line counts as many.
            self.lines += 1 + (working.text.len() + working.result.len()) / 400;
            workings.push(working);
        }
        workings
    }

    /// What a note read. A default that reads nothing is told on its fact's own line.
    fn reads(&self, note: usize) -> Vec<usize> {
        let is_plain_default = |read: usize| {
            matches!(self.trace.notes[read].subject, Subject::Clause { part, .. } if part.verb() == Verb::Default)
                && self.trace.notes[read].reads.is_empty()
        };
        self.trace.reads(note).into_iter().filter(|read| !is_plain_default(*read)).collect()
    }

    /// The file and line of a clause, and the group that it came from.
    fn place(&self, part: &Clause) -> String {
        match part.version.origin.group.map(|group| &self.context.program.rulebook.groups[group].syntax) {
            Some(group) => format!("{}, {} {}", part.span().place(), group.kind, group.name.text),
            None => part.span().place(),
        }
    }

    fn working(&self, note: usize, depth: usize) -> Option<Working> {
        let RunContext { program, combat, .. } = self.context;
        Some(match &self.trace.notes[note].subject {
            Subject::Group => return None,
            Subject::Reading { id, owner: (thing, owner), arguments, at_start, result } => {
                let definition = &program.rulebook.definitions[*id];
                let is_bonus = definition.key().space == Space::Bonus;
                let mut text = format!("{}{}", if is_bonus { "points." } else { "" }, definition.name());
                if *thing != Thing::Combat {
                    text = format!("{}.{text}", combat.name(*thing, *owner));
                }
                text +=
                    &if arguments.is_empty() { String::new() } else { format!("({})", commas(arguments)) };
                text += if *at_start { " at start" } else { "" };
                let mut result = result.clone().unwrap_or_else(|| "not known".to_owned());
                let is_default = |read: &usize| matches!(self.trace.notes[*read].subject, Subject::Clause { part, .. } if part.verb() == Verb::Default);
                let by_default = self.trace.reads(note).iter().any(is_default);
                result += match definition.kind() {
                    _ if by_default => ", by default",
                    _ if !self.trace.notes[note].reads.is_empty() => "",
                    Kind::Tiebreak => ", as only a unit in a tied combat earns it",
                    Kind::Bonus => ", as only a unit in the combat earns it",
                    _ => "",
                };
                let given = combat
                    .given
                    .get(&FactSlot::new(program, *id, *owner, 0))
                    .filter(|_| arguments.is_empty() && !by_default);
                Working { depth, text, result, place: given.map(|(_, span)| span.place()) }
            }
            Subject::Clause { part, effect, .. } => {
                let clause = &part.version.clause;
                let label = part.label.as_ref().filter(|label| {
                    *label != "base" && clause.verb != Verb::Let && clause.verb != Verb::Default
                });
                let result = match effect {
                    ClauseEffect::Passed => "passes".to_owned(),
                    ClauseEffect::Denied { .. } => "fails".to_owned(),
                    ClauseEffect::Counted(amount) => amount.clone().unwrap_or_else(|| "not known".to_owned()),
                    ClauseEffect::Idle => "changes nothing".to_owned(),
                    ClauseEffect::Dropped => "dropped".to_owned(),
                };
                let text = label.map_or_else(|| clause.to_string(), |label| format!("{label}: {clause}"));
                Working { depth, text, result, place: Some(self.place(part)) }
            }
        })
    }
}

fn is_plain(part: &Clause) -> bool {
    matches!(part.verb(), Verb::Gives | Verb::Default) && part.version.clause.when.is_none()
}
