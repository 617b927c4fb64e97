//! Who acts in a step, and in which wave.

use indexmap::IndexSet;

use crate::check::Body;
use crate::eval::{Evaluator, Frame, ListItem};
use crate::layer::DefId;
use crate::tape::op::Op;
use crate::tape::{NO, Term, YES};

/// One way to fill the names of a `for each`.
pub struct Actor {
    pub present: Term,
    pub bound: Vec<ListItem>,
    keys: Vec<Term>,
}

pub struct Schedule {
    pub actors: Vec<Actor>,
    /// A fault wherever the lists or keys could not be worked out.
    pub sound: Term,
}

impl Actor {
    /// Runs `act` in a new frame in which the names stand for this actor.
    pub fn enter<'p, T>(
        &self,
        evaluator: &mut Evaluator<'p>,
        id: DefId,
        body: &'p Body,
        act: impl FnOnce(&mut Evaluator<'p>, Frame<'p>) -> T,
    ) -> T {
        evaluator.with_frame(id, body, &[NO], |evaluator, frame| {
            for (binder, item) in body.actors.iter().zip(&self.bound) {
                evaluator.bind(frame, binder.local, item);
            }
            act(evaluator, frame)
        })
    }
}

impl Schedule {
    pub fn of<'p>(evaluator: &mut Evaluator<'p>, id: DefId, body: &'p Body) -> Self {
        let mut cast = Self { actors: Vec::new(), sound: NO };
        evaluator.with_frame(id, body, &[NO], |evaluator, frame| {
            cast.fill(evaluator, frame, YES, &mut Vec::new())
        });
        cast
    }

    fn require(&mut self, evaluator: &mut Evaluator<'_>, term: Term) {
        let own = evaluator.graph.then(term, NO);
        self.sound = evaluator.graph.then(self.sound, own);
    }

    fn fill<'p>(
        &mut self,
        evaluator: &mut Evaluator<'p>,
        frame: Frame<'p>,
        present: Term,
        bound: &mut Vec<ListItem>,
    ) {
        if !evaluator.spend(8 + bound.len()) {
            return;
        }
        let Some(binder) = frame.body.actors.get(bound.len()) else {
            let mut keys: Vec<Term> = frame.body.keys.iter().map(|key| evaluator.term(key, frame)).collect();
            for key in &mut keys {
                // The key of an actor who is not there cannot spoil the step.
                if evaluator.graph.interval(*key).may_fail {
                    *key = evaluator.graph.select(present, *key, NO);
                    self.require(evaluator, *key);
                }
            }
            return self.actors.push(Actor { present, bound: bound.clone(), keys });
        };
        for item in evaluator.items(&binder.list, frame).iter() {
            let admitted = evaluator.admit(binder, *item, frame);
            let present = evaluator.graph.and(present, admitted);
            self.require(evaluator, present);
            if evaluator.graph.interval(present).high > 0 {
                bound.push(*item);
                crate::limits::deeper(|| self.fill(evaluator, frame, present, bound));
                bound.pop();
            }
        }
    }

    /// For each wave, those who may act in it, each with the test that it does.
    ///
    /// An actor's wave is the number of different rows of keys that outrank its own. Where the keys are not
    /// yet known, it stands in every wave that it could.
    pub fn waves(&self, evaluator: &mut Evaluator<'_>) -> Vec<Vec<(Term, &Actor)>> {
        let rows: IndexSet<&[Term]> = self.actors.iter().map(|actor| actor.keys.as_slice()).collect();
        if !evaluator.spend(rows.len() * rows.len()) {
            return Vec::new();
        }
        let rank = |row: &&[Term]| {
            rows.iter().filter(|rival| *rival != row).fold(NO, |rank, rival| {
                let before = evaluator.outranks(rival, row);
                evaluator.graph.calculate(Op::Add, rank, before, || 0)
            })
        };
        let ranks: Vec<Term> = rows.iter().map(rank).collect();
        let mut waves = vec![Vec::new(); rows.len()];
        for actor in &self.actors {
            let rank = rows.get_index_of(actor.keys.as_slice()).map_or(NO, |row| ranks[row]);
            let extent = evaluator.graph.interval(rank);
            for wave in extent.low.max(0)..=extent.high.min(rows.len() as i64 - 1) {
                let in_wave = evaluator.graph.compare(Op::Equal, rank, Term::Known(wave));
                if evaluator.spend(1) {
                    waves[wave as usize].push((evaluator.graph.and(actor.present, in_wave), actor));
                }
            }
        }
        waves
    }
}
