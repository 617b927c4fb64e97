//! Adds up the bonuses, and decides who wins the round.
//!
//! Points are frozen when they are first evaluated. Steps after the score change outcomes, but not the score that
//! they read.

use std::rc::Rc;

use super::trace::{Subject, TraceNodeId};
use super::{Evaluator, ListItem};
use crate::check::Fold;
use crate::diagnostic::Span;
use crate::layer::DefId;
use crate::syntax::ast::{Kind, Reach, Thing};
use crate::tape::op::Op;
use crate::tape::{NO, Term, YES};

/// A unit whose points may go into a total.
struct Earner {
    unit: usize,
    /// Whether it is among the units that are being added up.
    counts: Term,
}

impl<'p> Evaluator<'p> {
    /// Evaluates and freezes every bonus, the winner and the margin. Returns the terms that must not be faults.
    pub fn freeze_score(&mut self) -> Vec<Term> {
        let program = self.program;
        let bonuses = || program.of_kind(&[Kind::Bonus, Kind::Tiebreak]);
        let mut checks = Vec::new();
        for side in 0..2 {
            for bonus in bonuses() {
                checks.push(self.points(bonus, Thing::Side, side));
            }
            checks.push(self.score(side));
        }
        // The sides' totals have frozen the points of engaged units only, so freeze those of the rest too.
        for bonus in bonuses().filter(|&id| program.rulebook.definitions[id].reach() != Reach::Side) {
            for unit in 0..self.roster.units.len() {
                self.points(bonus, Thing::Unit, unit);
            }
        }
        for id in [program.core.wins, program.core.loses, program.core.margin] {
            for side in 0..2 {
                let term = self.get(id, side);
                self.frozen.insert((id, Thing::Side, side), (term, None));
                checks.push(term);
            }
        }
        checks
    }

    /// Returns the side that wins, and by how much. If neither wins or both do, they are -1 and 0.
    pub fn verdict(&mut self) -> (Term, Term) {
        let core = self.program.core;
        let [first_wins, second_wins] = [0, 1].map(|side| self.get(core.wins, side));
        let [first_margin, second_margin] = [0, 1].map(|side| self.get(core.margin, side));
        let is_decided = self.graph.compare(Op::NotEqual, first_wins, second_wins);
        let margin = self.graph.select(second_wins, second_margin, first_margin);
        // As a number, the flag `second_wins` is the index of the winning side.
        let winner = self.graph.select(is_decided, second_wins, Term::Known(-1));
        (winner, self.graph.select(is_decided, margin, NO))
    }

    /// Returns a side's score: its bonuses and its tiebreaks.
    pub fn score(&mut self, side: usize) -> Term {
        let bonuses = self.add_points(&[Kind::Bonus], side, NO);
        self.add_points(&[Kind::Tiebreak], side, bonuses)
    }

    /// Adds to `start` a side's points from all definitions of some kinds.
    fn add_points(&mut self, kinds: &'static [Kind], side: usize, start: Term) -> Term {
        let program = self.program;
        self.steps += program.checked.len() as u64 / 8;
        program.of_kind(kinds).fold(start, |total, bonus| {
            let points = self.points(bonus, Thing::Side, side);
            self.arithmetic(Op::Add, total, points, program.rulebook.definitions[bonus].span())
        })
    }

    /// Returns the trace node that explains some points, once they are frozen.
    pub fn trace_node_of_points(&self, bonus: DefId, thing: Thing, owner: usize) -> Option<TraceNodeId> {
        let (_, node) = self.frozen.get(&(bonus, thing, owner))?;
        *node
    }

    /// Returns what a side or a unit earns from one bonus or tiebreak.
    pub fn points(&mut self, bonus: DefId, thing: Thing, owner: usize) -> Term {
        if let Some(&(term, node)) = self.frozen.get(&(bonus, thing, owner)) {
            self.trace_read(node);
            return term;
        }
        self.begin_trace_node();
        let term = if thing == Thing::Side && self.program.rulebook.definitions[bonus].reach() != Reach::Side
        {
            self.combine_unit_points(bonus, &self.all_earners(owner))
        } else {
            self.eval_bonus(bonus, thing, owner)
        };
        let result = term.number().map(|points| points.to_string());
        let node = self.end_trace_node(|_| Subject::Reading {
            id: bonus,
            owner: (thing, owner),
            arguments: Vec::new(),
            at_start: false,
            result,
        });
        self.frozen.insert((bonus, thing, owner), (term, node));
        term
    }

    /// Returns what some units would score if no others earned anything. A bonus that belongs to a whole side
    /// counts in full.
    pub(super) fn score_of(&mut self, units: &[ListItem], span: &'p Span) -> Term {
        let program = self.program;
        let mut total = NO;
        for side in 0..2 {
            let members: Vec<Earner> = self
                .engaged_units(side)
                .into_iter()
                .map(|unit| Earner { unit, counts: self.lists(units, unit) })
                .collect();
            let has_member = members.iter().fold(NO, |any, member| self.graph.or(any, member.counts));
            if has_member == NO {
                continue;
            }
            for bonus in program.of_kind(&[Kind::Bonus, Kind::Tiebreak]) {
                let points = match program.rulebook.definitions[bonus].reach() {
                    Reach::Side => self.points(bonus, Thing::Side, side),
                    _ => self.combine_unit_points(bonus, &members),
                };
                let points = self.graph.select(has_member, points, NO);
                total = self.arithmetic(Op::Add, total, points, span);
            }
        }
        total
    }

    fn engaged_units(&self, side: usize) -> Vec<usize> {
        (0..self.roster.units.len())
            .filter(|&unit| self.lineup.engaged[unit] && self.roster.units[unit].side == side)
            .collect()
    }

    /// Returns whether a list of units holds this one.
    fn lists(&mut self, units: &[ListItem], unit: usize) -> Term {
        self.steps += units.len() as u64;
        units.iter().fold(NO, |found, item| {
            let is_same = self.graph.compare(Op::Equal, item.value, Term::Known(unit as i64));
            let is_listed = self.graph.and(item.present, is_same);
            self.graph.or(found, is_listed)
        })
    }

    /// Returns the points of some units of one side, from a bonus that units earn: their sum, or the best of them.
    fn combine_unit_points(&mut self, bonus: DefId, earners: &[Earner]) -> Term {
        let definition = &self.program.rulebook.definitions[bonus];
        let items = self.counted_points(bonus, earners);
        let takes_one = definition.reach() == Reach::BestUnit && definition.rivals().is_none();
        self.reduce(if takes_one { Fold::Max } else { Fold::Sum }, &items, definition.span())
    }

    /// Returns each earner's points, which are absent if it is left out or one of its rivals outdoes it.
    fn counted_points(&mut self, bonus: DefId, earners: &[Earner]) -> Vec<ListItem> {
        let mut items: Vec<ListItem> = earners
            .iter()
            .map(|earner| ListItem::new(earner.counts, self.points(bonus, Thing::Unit, earner.unit)))
            .collect();
        // A unit that is out of the combat earns 0. That could be the best only if others earn negative points, so
        // only then must it be left out.
        if items.iter().any(|item| self.graph.interval(item.value).low < 0) {
            for (item, earner) in items.iter_mut().zip(earners) {
                let is_in_combat = self.is_in_combat(earner.unit);
                item.present = self.graph.and(item.present, is_in_combat);
            }
        }
        let Some(body) = &self.program.checked[bonus].body else { return items };
        let Some(rivals) = &body.rivals else { return items };
        let mut counted = items.clone();
        for (index, earner) in earners.iter().enumerate() {
            let mut listed = Rc::default();
            self.untraced(|evaluator| {
                let owner = [Term::Known(earner.unit as i64)];
                listed = evaluator.with_frame(bonus, body, &owner, |it, frame| it.eval_items(rivals, frame));
            });
            for (other, rival) in earners.iter().enumerate().filter(|(other, _)| *other != index) {
                // Of equals, the first by name counts.
                let beats = if other < index { Op::AtMost } else { Op::Less };
                let is_better = self.graph.compare(beats, items[index].value, items[other].value);
                let is_rival = self.lists(&listed, rival.unit);
                let competes = self.graph.and(is_rival, items[other].present);
                let is_outdone = self.graph.and(competes, is_better);
                let holds = self.graph.not(is_outdone);
                counted[index].present = self.graph.and(counted[index].present, holds);
            }
        }
        counted
    }

    /// Returns the units of a side whose points from a bonus are not outdone by those of a rival.
    pub fn unrivalled_units(&mut self, bonus: DefId, side: usize) -> Vec<usize> {
        let earners = self.all_earners(side);
        let items = self.counted_points(bonus, &earners);
        earners.iter().zip(items).filter(|(_, item)| item.present == YES).map(|(it, _)| it.unit).collect()
    }

    fn all_earners(&self, side: usize) -> Vec<Earner> {
        self.engaged_units(side).into_iter().map(|unit| Earner { unit, counts: YES }).collect()
    }

    /// Evaluates a bonus for its own kind of owner. A unit earns nothing unless it is in the combat, and a tiebreak
    /// counts only if the sides' bonuses are level.
    fn eval_bonus(&mut self, bonus: DefId, thing: Thing, owner: usize) -> Term {
        let program = self.program;
        let mut counts = if thing == Thing::Unit { self.is_in_combat(owner) } else { YES };
        if program.rulebook.definitions[bonus].kind() == Kind::Tiebreak && counts != NO {
            let mut is_level = NO;
            self.untraced(|evaluator| {
                let [first, second] = [0, 1].map(|side| evaluator.add_points(&[Kind::Bonus], side, NO));
                is_level = evaluator.graph.compare(Op::Equal, first, second);
            });
            counts = self.graph.and(counts, is_level);
        }
        if counts == NO {
            return NO;
        }
        let Some(body) = &program.checked[bonus].body else { return NO };
        let amount = self.with_frame(bonus, body, &[Term::Known(owner as i64)], Self::eval_body).term();
        self.graph.select(counts, amount, NO)
    }

    /// Returns whether a unit is engaged, and the rules still count it as in the combat.
    fn is_in_combat(&mut self, unit: usize) -> Term {
        let mut result = NO;
        if self.lineup.engaged[unit] {
            self.untraced(|evaluator| result = evaluator.get(evaluator.program.core.in_combat, unit));
        }
        result
    }
}
