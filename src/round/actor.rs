//! Who acts in a step, and in which wave.

use indexmap::IndexSet;

use crate::check::{Body, Id};
use crate::eval::{Frame, Item, Walker};
use crate::tape::op::Op;
use crate::tape::{NO, Term, YES};

/// One way to fill the names of a `for each`.
pub struct Actor {
    pub present: Term,
    pub bound: Vec<Item>,
    keys: Vec<Term>,
}

pub struct Cast {
    pub actors: Vec<Actor>,
    /// A fault wherever the lists or keys could not be worked out.
    pub sound: Term,
}

impl Actor {
    /// Runs `act` in a new frame in which the names stand for this actor.
    pub fn enter<'p, T>(
        &self,
        walker: &mut Walker<'p>,
        id: Id,
        body: &'p Body,
        act: impl FnOnce(&mut Walker<'p>, Frame<'p>) -> T,
    ) -> T {
        walker.with_frame(id, body, &[NO], |walker, frame| {
            for (binder, item) in body.actors.iter().zip(&self.bound) {
                walker.bind(frame, binder.local, item);
            }
            act(walker, frame)
        })
    }
}

impl Cast {
    pub fn of<'p>(walker: &mut Walker<'p>, id: Id, body: &'p Body) -> Self {
        let mut cast = Self { actors: Vec::new(), sound: NO };
        walker.with_frame(id, body, &[NO], |walker, frame| cast.fill(walker, frame, YES, &mut Vec::new()));
        cast
    }

    fn require(&mut self, walker: &mut Walker<'_>, term: Term) {
        let own = walker.graph.then(term, NO);
        self.sound = walker.graph.then(self.sound, own);
    }

    fn fill<'p>(&mut self, walker: &mut Walker<'p>, frame: Frame<'p>, present: Term, bound: &mut Vec<Item>) {
        if !walker.spend(8 + bound.len()) {
            return;
        }
        let Some(binder) = frame.body.actors.get(bound.len()) else {
            let mut keys: Vec<Term> = frame.body.keys.iter().map(|key| walker.term(key, frame)).collect();
            for key in &mut keys {
                // The key of an actor who is not there cannot spoil the step.
                if walker.graph.extent(*key).may_fail {
                    *key = walker.graph.select(present, *key, NO);
                    self.require(walker, *key);
                }
            }
            return self.actors.push(Actor { present, bound: bound.clone(), keys });
        };
        for item in walker.items(&binder.list, frame).iter() {
            let admitted = walker.admit(binder, *item, frame);
            let present = walker.graph.and(present, admitted);
            self.require(walker, present);
            if walker.graph.extent(present).high > 0 {
                bound.push(*item);
                crate::limits::deeper(|| self.fill(walker, frame, present, bound));
                bound.pop();
            }
        }
    }

    /// For each wave, those who may act in it, each with the test that it does.
    ///
    /// An actor's wave is the number of different rows of keys that outrank its own. Where the keys are not
    /// yet known, it stands in every wave that it could.
    pub fn waves(&self, walker: &mut Walker<'_>) -> Vec<Vec<(Term, &Actor)>> {
        let rows: IndexSet<&[Term]> = self.actors.iter().map(|actor| actor.keys.as_slice()).collect();
        if !walker.spend(rows.len() * rows.len()) {
            return Vec::new();
        }
        let rank = |row: &&[Term]| {
            rows.iter().filter(|rival| *rival != row).fold(NO, |rank, rival| {
                let before = walker.outranks(rival, row);
                walker.graph.calculate(Op::Add, rank, before, || 0)
            })
        };
        let ranks: Vec<Term> = rows.iter().map(rank).collect();
        let mut waves = vec![Vec::new(); rows.len()];
        for actor in &self.actors {
            let rank = rows.get_index_of(actor.keys.as_slice()).map_or(NO, |row| ranks[row]);
            let extent = walker.graph.extent(rank);
            for wave in extent.low.max(0)..=extent.high.min(rows.len() as i64 - 1) {
                let in_wave = walker.graph.compare(Op::Equal, rank, Term::Known(wave));
                if walker.spend(1) {
                    waves[wave as usize].push((walker.graph.and(actor.present, in_wave), actor));
                }
            }
        }
        waves
    }
}
