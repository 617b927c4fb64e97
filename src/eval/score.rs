//! Adds up the bonuses, and fixes the result of the round.

use super::Evaluator;
use super::trace::Subject;
use crate::layer::DefId;
use crate::syntax::ast::{Kind, Reach, Thing};
use crate::tape::op::Op;
use crate::tape::{NO, Term, YES};

impl Evaluator<'_> {
    /// Fixes every bonus, score, winner and margin. Gives the terms that must not be faults.
    pub fn fix_result(&mut self) -> Vec<Term> {
        let program = self.program;
        let mut terms = Vec::new();
        for side in 0..2 {
            for bonus in program.of_kind(&[Kind::Bonus, Kind::Tiebreak]) {
                terms.push(self.points(bonus, Thing::Side, side));
            }
            terms.push(self.score(side));
        }
        for bonus in program
            .of_kind(&[Kind::Bonus, Kind::Tiebreak])
            .filter(|&id| program.rulebook.definitions[id].reach() != Reach::Side)
        {
            for unit in 0..self.combat.units.len() {
                self.points(bonus, Thing::Unit, unit);
            }
        }
        for id in [program.core.wins, program.core.loses, program.core.margin] {
            for side in 0..2 {
                let term = self.get(id, side);
                self.fixed.insert((id, Thing::Side, side), (term, None));
                terms.push(term);
            }
        }
        terms
    }

    /// The side that wins, and by how much. With no winner they are -1 and 0.
    pub fn verdict(&mut self) -> (Term, Term) {
        let core = self.program.core;
        let [first, second] = [0, 1].map(|side| self.get(core.wins, side));
        let [by_first, by_second] = [0, 1].map(|side| self.get(core.margin, side));
        let decided = self.graph.compare(Op::Differ, first, second);
        let margin = self.graph.select(second, by_second, by_first);
        (self.graph.select(decided, second, Term::Known(-1)), self.graph.select(decided, margin, NO))
    }

    pub fn score(&mut self, side: usize) -> Term {
        let ordinary = self.total(&[Kind::Bonus], side, NO);
        self.total(&[Kind::Tiebreak], side, ordinary)
    }

    fn total(&mut self, kinds: &'static [Kind], side: usize, start: Term) -> Term {
        let program = self.program;
        self.spent += program.checked.len() as u64 / 8;
        program.of_kind(kinds).fold(start, |total, bonus| {
            let points = self.points(bonus, Thing::Side, side);
            self.calculate(Op::Add, total, points, program.rulebook.definitions[bonus].span())
        })
    }

    /// The note that explains some points, once they are fixed.
    pub fn note_of_points(&self, bonus: DefId, of: Thing, owner: usize) -> Option<usize> {
        self.fixed.get(&(bonus, of, owner))?.1
    }

    pub fn points(&mut self, bonus: DefId, of: Thing, owner: usize) -> Term {
        if let Some(&(term, note)) = self.fixed.get(&(bonus, of, owner)) {
            self.recall(note);
            return term;
        }
        self.begin_note();
        let term = self.earn(bonus, of, owner);
        let result = term.number().map(|points| points.to_string());
        let note = self.end_note(|_| Subject::Reading {
            id: bonus,
            owner: (of, owner),
            arguments: Vec::new(),
            at_start: false,
            result,
        });
        self.fixed.insert((bonus, of, owner), (term, note));
        term
    }

    fn earn(&mut self, bonus: DefId, of: Thing, owner: usize) -> Term {
        let program = self.program;
        let definition = &program.rulebook.definitions[bonus];
        if of == Thing::Side && definition.reach() != Reach::Side {
            let units = (0..self.combat.units.len())
                .filter(|&unit| self.lineup.engaged[unit] && self.combat.units[unit].side == owner);
            let units: Vec<usize> = units.collect();
            let points: Vec<Term> = units.iter().map(|unit| self.points(bonus, Thing::Unit, *unit)).collect();
            // A unit that has left earns 0, which would be the best only beside negative points.
            let may_be_negative = points.iter().any(|points| self.graph.interval(*points).low < 0);
            let mut items = Vec::new();
            for (unit, points) in units.into_iter().zip(points) {
                items.push(super::ListItem::new(
                    if may_be_negative { self.in_combat(unit) } else { YES },
                    points,
                ));
            }
            let fold = if definition.reach() == Reach::BestUnit {
                crate::check::Fold::Max
            } else {
                crate::check::Fold::Sum
            };
            return self.reduce(fold, &items, definition.span());
        }
        let mut counts = if of == Thing::Unit { self.in_combat(owner) } else { YES };
        if definition.kind() == Kind::Tiebreak && counts != NO {
            let mut level = NO;
            self.unnoted(|evaluator| {
                let [first, second] = [0, 1].map(|side| evaluator.total(&[Kind::Bonus], side, NO));
                level = evaluator.graph.compare(Op::Equal, first, second);
            });
            counts = self.graph.and(counts, level);
        }
        let Some(body) = program.checked[bonus].body.as_ref().filter(|_| counts != NO) else { return NO };
        let amount = self.with_frame(bonus, body, &[Term::Known(owner as i64)], Self::work_out).term();
        self.graph.select(counts, amount, NO)
    }

    /// Whether a unit is engaged, and the rules still count it.
    pub fn in_combat(&mut self, unit: usize) -> Term {
        let mut result = NO;
        if self.lineup.engaged[unit] {
            self.unnoted(|evaluator| result = evaluator.get(evaluator.program.core.in_combat, unit));
        }
        result
    }
}
