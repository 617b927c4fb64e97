//! Evaluates `best(NAME in LIST by KEYS)`, and finds the ties in it that only names decide.

use std::rc::Rc;

use super::frame::Local;
use super::{Evaluator, Frame, ListItem, Tie, TieSite, Value};
use crate::check::{Best, Scalar};
use crate::syntax::ast::{Kind, Reach, Thing};
use crate::tape::op::Op;
use crate::tape::{NO, Term, YES};

/// An item of the list that may pass the filter.
struct Contender {
    present: Term,
    value: Term,
    /// The rule's keys, and then the one that breaks ties.
    keys: Vec<Term>,
}

impl<'p> Evaluator<'p> {
    /// Returns a list of the item with the highest keys, which is empty if no item passes the filter.
    #[inline(never)]
    pub(super) fn eval_best(&mut self, best: &'p Best, frame: Frame<'p>) -> Value {
        let mut leader = Contender { present: NO, value: NO, keys: vec![NO; best.keys.len() + 1] };
        let mut contenders = Vec::new();
        for item in self.eval_items(&best.binder.list, frame).iter() {
            let present = self.bind_and_filter(&best.binder, *item, frame);
            if present == NO {
                continue;
            }
            let mut keys: Vec<Term> = best.keys.iter().map(|key| self.eval_term(key, frame)).collect();
            keys.push(self.tie_break_key(TieSite::at(&best.span), item.value));
            let contender = Contender { present, value: item.value, keys };
            leader = self.better_of(&leader, &contender);
            contenders.push(contender);
        }
        if let Scalar::Thing(thing) = best.binder.element
            && !best.accepts_ties
            && self.ties.is_some()
            && contenders.len() > 1
        {
            self.record_ties(best, thing, &contenders, &leader, frame);
        }
        self.winner_as_list(&leader, &contenders)
    }

    /// Returns the leader once a challenger has been compared with it.
    fn better_of(&mut self, leader: &Contender, challenger: &Contender) -> Contender {
        let is_higher = self.outranks(&challenger.keys, &leader.keys);
        let wins = self.graph.select(leader.present, is_higher, YES);
        let wins = self.graph.and(challenger.present, wins);
        let keys = challenger.keys.iter().zip(&leader.keys);
        Contender {
            keys: keys.map(|(new, old)| self.graph.select(wins, *new, *old)).collect(),
            present: self.graph.or(wins, leader.present),
            value: self.graph.select(wins, challenger.value, leader.value),
        }
    }

    /// If the contenders are known and the winner is not, the list has an item for each contender, which is present
    /// if that one wins. Rules that go on to read the winner then read known owners, whose facts fold away.
    fn winner_as_list(&mut self, winner: &Contender, contenders: &[Contender]) -> Value {
        let mut values: Vec<Term> = contenders.iter().map(|contender| contender.value).collect();
        values.sort_unstable();
        values.dedup();
        if matches!(winner.value, Term::Known(_)) || values.iter().any(|value| value.number().is_none()) {
            return Value::Many(Rc::new([ListItem::new(winner.present, winner.value)]));
        }
        let item = |value| {
            let is_winner = self.graph.compare(Op::Equal, winner.value, value);
            ListItem::new(self.graph.and(winner.present, is_winner), value)
        };
        Value::Many(values.into_iter().map(item).collect())
    }

    /// Returns the key that breaks ties. Things are numbered in order of name and the first wins, so the key is the
    /// negated index. A thing that overrides ties at this site has the key 1.
    fn tie_break_key(&mut self, site: TieSite, value: Term) -> Term {
        let by_name = self.graph.infallible(Op::Subtract, NO, value);
        match self.tie_override {
            Some(favoured) if favoured.site == site => {
                let is_favoured = self.graph.compare(Op::Equal, value, Term::Known(favoured.index as i64));
                self.graph.select(is_favoured, YES, by_name)
            }
            _ => by_name,
        }
    }

    /// Records a tie for each contender that may equal the winner in all the rule's keys, and still lose.
    #[inline(never)]
    fn record_ties(
        &mut self,
        best: &'p Best,
        thing: Thing,
        contenders: &[Contender],
        winner: &Contender,
        frame: Frame<'p>,
    ) {
        let key_count = best.keys.len();
        let finalists: Vec<&Contender> =
            contenders.iter().filter(|contender| self.may_tie(contender, winner, key_count)).collect();
        for contender in &finalists {
            self.spend(finalists.len() / 4);
            let preferred = self.preferred_to(contender, &finalists, key_count);
            if preferred.is_empty() {
                continue;
            }
            let loses = self.graph.compare(Op::NotEqual, contender.value, winner.value);
            let mut loses_by_name = self.graph.and(contender.present, loses);
            for key in 0..key_count {
                let is_equal = self.graph.compare(Op::Equal, contender.keys[key], winner.keys[key]);
                loses_by_name = self.graph.and(loses_by_name, is_equal);
            }
            for (is_this_one, passed_over) in self.candidates(thing, contender.value) {
                let tie = Tie {
                    site: TieSite::at(&best.span),
                    definition: frame.id,
                    place: best.span.file_and_line(),
                    chooser: self.chooser(frame),
                    thing,
                    passed_over,
                    preferred: preferred.clone(),
                    key: best.deciding_fact(self.program),
                };
                let condition = self.graph.and(is_this_one, loses_by_name);
                self.record_tie(tie, condition);
            }
        }
    }

    /// Whether their intervals allow two contenders to be equal in their first `key_count` keys.
    fn may_tie(&self, a: &Contender, b: &Contender, key_count: usize) -> bool {
        (0..key_count).all(|key| self.graph.interval(a.keys[key]).overlaps(self.graph.interval(b.keys[key])))
    }

    /// Returns the things that may tie with a contender and come before it by name.
    fn preferred_to(&self, contender: &Contender, finalists: &[&Contender], key_count: usize) -> Vec<usize> {
        let last_preferred = self.graph.interval(contender.value).high - 1;
        let mut preferred = Vec::new();
        for other in finalists.iter().filter(|other| self.may_tie(contender, other, key_count)) {
            let indices = self.graph.interval(other.value);
            preferred.extend((indices.low..=indices.high.min(last_preferred)).map(|index| index as usize));
        }
        preferred.sort_unstable();
        preferred.dedup();
        preferred
    }

    /// Returns the side, unit or fighter that a frame is about: its first actor, or else its owner.
    fn chooser(&self, frame: Frame<'p>) -> Option<(Thing, usize)> {
        let definition = &self.program.rulebook.definitions[frame.id];
        let (thing, local) = match (frame.body.actors.first(), definition.kind()) {
            (Some(actor), _) => match actor.element {
                Scalar::Thing(thing) => (thing, actor.local),
                _ => return None,
            },
            (_, Kind::Bonus | Kind::Tiebreak) if definition.reach() == Reach::Side => (Thing::Side, 0),
            (_, Kind::Bonus | Kind::Tiebreak) => (Thing::Unit, 0),
            _ => (definition.owner().filter(|owner| *owner != Thing::Combat)?, 0),
        };
        let Local::Ready(value, _) = &self.locals[frame.base + local] else { return None };
        Some((thing, value.term().number()? as usize))
    }
}
