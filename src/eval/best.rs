//! Picks the best of a list, and notes where only names decide between things that tie.

use std::rc::Rc;

use super::{Evaluator, Frame, ListItem, Value};
use crate::check::{Best, Scalar};
use crate::diagnostic::Span;
use crate::layer::DefId;
use crate::syntax::ast::{Kind, Reach, Thing};
use crate::tape::op::Op;
use crate::tape::{NO, Term, YES};

/// A place in the rules at which names may decide. It is told from others by the address of its span.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash)]
pub struct TieSite(usize);

impl TieSite {
    pub fn at(span: &Span) -> Self {
        Self(std::ptr::from_ref(span) as usize)
    }
}

/// A side, unit or fighter that may be passed over only because another's name comes first.
#[derive(Clone, Debug, PartialEq, Eq, Hash)]
pub struct Tie {
    pub site: TieSite,
    /// The definition that holds the site, and the site's file and line.
    pub definition: DefId,
    pub place: String,
    /// Whose choice it is.
    pub chooser: Option<(Thing, usize)>,
    pub thing: Thing,
    pub passed_over: usize,
    /// Those that may be taken instead.
    pub preferred: Vec<usize>,
    /// A fact with which the combat file can settle it.
    pub key: Option<DefId>,
}

/// The side, unit or fighter that wins its ties at one site, whatever its name.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash)]
pub struct Favourite {
    pub site: TieSite,
    pub index: usize,
}

impl Tie {
    /// The other way to settle it.
    pub fn reversal(&self) -> Favourite {
        Favourite { site: self.site, index: self.passed_over }
    }
}

/// A member of the list that may pass the filter.
struct Rival {
    present: Term,
    value: Term,
    keys: Vec<Term>,
}

impl<'p> Evaluator<'p> {
    #[inline(never)]
    pub(super) fn best(&mut self, best: &'p Best, frame: Frame<'p>) -> Value {
        let mut leader = Rival { present: NO, value: NO, keys: vec![NO; best.keys.len() + 1] };
        let mut rivals = Vec::new();
        for item in self.items(&best.binder.list, frame).iter() {
            let present = self.admit(&best.binder, *item, frame);
            if present == NO {
                continue;
            }
            let mut keys: Vec<Term> = best.keys.iter().map(|key| self.term(key, frame)).collect();
            keys.push(self.last_resort(TieSite::at(&best.span), item.value));
            let higher = self.outranks(&keys, &leader.keys);
            let wins = self.graph.select(leader.present, higher, YES);
            let wins = self.graph.and(present, wins);
            leader = Rival {
                keys: keys
                    .iter()
                    .zip(&leader.keys)
                    .map(|(own, old)| self.graph.select(wins, *own, *old))
                    .collect(),
                present: self.graph.or(wins, leader.present),
                value: self.graph.select(wins, item.value, leader.value),
            };
            rivals.push(Rival { present, value: item.value, keys });
        }
        if let Scalar::Thing(thing) = best.binder.of
            && !best.accepts_ties
            && self.ties.is_some()
            && rivals.len() > 1
        {
            self.note_ties(best, thing, &rivals, &leader, frame);
        }
        // One entry for each rival keeps every member known, even while the winner is not.
        let mut members: Vec<Term> = rivals.iter().map(|rival| rival.value).collect();
        members.sort_unstable();
        members.dedup();
        if matches!(leader.value, Term::Known(_)) || members.iter().any(|member| member.number().is_none()) {
            return Value::Many(Rc::new([ListItem::new(leader.present, leader.value)]));
        }
        let entry = |value| {
            let is_it = self.graph.compare(Op::Equal, leader.value, value);
            ListItem::new(self.graph.and(leader.present, is_it), value)
        };
        Value::Many(members.into_iter().map(entry).collect())
    }

    /// The key that settles ties. Things are numbered in order of name, so the lowest number wins.
    fn last_resort(&mut self, site: TieSite, member: Term) -> Term {
        let by_name = self.graph.calculate(Op::Subtract, NO, member, || 0);
        let Some(favourite) = self.favourite.filter(|favourite| favourite.site == site) else {
            return by_name;
        };
        let is_favourite = self.graph.compare(Op::Equal, member, Term::Known(favourite.index as i64));
        self.graph.select(is_favourite, YES, by_name)
    }

    #[inline(never)]
    fn note_ties(
        &mut self,
        best: &'p Best,
        thing: Thing,
        rivals: &[Rival],
        leader: &Rival,
        frame: Frame<'p>,
    ) {
        let count = best.keys.len();
        let may_tie = |evaluator: &Self, a: &Rival, b: &Rival| {
            let extents = |rival: &Rival, key: usize| evaluator.graph.interval(rival.keys[key]);
            (0..count).all(|key| {
                extents(a, key).low <= extents(b, key).high && extents(b, key).low <= extents(a, key).high
            })
        };
        let level: Vec<&Rival> = rivals.iter().filter(|rival| may_tie(self, rival, leader)).collect();
        for rival in &level {
            self.spend(level.len() / 4);
            let extent = |rival: &Rival| self.graph.interval(rival.value);
            let mut preferred: Vec<usize> = (level.iter().filter(|other| may_tie(self, rival, other)))
                .flat_map(|other| extent(other).low..=extent(other).high.min(extent(rival).high - 1))
                .map(|index| index as usize)
                .collect();
            preferred.sort_unstable();
            preferred.dedup();
            if preferred.is_empty() {
                continue;
            }
            let loses = self.graph.compare(Op::Differ, rival.value, leader.value);
            let mut happens = self.graph.and(rival.present, loses);
            for key in 0..count {
                let is_level = self.graph.compare(Op::Equal, rival.keys[key], leader.keys[key]);
                happens = self.graph.and(happens, is_level);
            }
            for (is_it, passed_over) in self.candidates(thing, rival.value) {
                let tie = Tie {
                    site: TieSite::at(&best.span),
                    definition: frame.id,
                    place: best.span.place(),
                    chooser: self.subject(frame),
                    thing,
                    passed_over,
                    preferred: preferred.clone(),
                    key: best.deciding_fact(self.program),
                };
                let happens = self.graph.and(is_it, happens);
                self.note_tie(tie, happens);
            }
        }
    }

    /// `happens` is whether names really decide.
    pub fn note_tie(&mut self, tie: Tie, happens: Term) {
        if self.graph.interval(happens).high > 0
            && self.spend(16 + tie.preferred.len())
            && let Some(ties) = &mut self.ties
        {
            ties.push((tie, happens));
        }
    }

    /// The side, unit or fighter that a frame is about.
    fn subject(&self, frame: Frame<'p>) -> Option<(Thing, usize)> {
        let definition = &self.program.rulebook.definitions[frame.id];
        let (thing, local) = match (frame.body.actors.first(), definition.kind()) {
            (Some(actor), _) => match actor.of {
                Scalar::Thing(thing) => (thing, actor.local),
                _ => return None,
            },
            (_, Kind::Bonus | Kind::Tiebreak) if definition.reach() == Reach::Side => (Thing::Side, 0),
            (_, Kind::Bonus | Kind::Tiebreak) => (Thing::Unit, 0),
            _ => (definition.owner().filter(|owner| *owner != Thing::Combat)?, 0),
        };
        let super::Local::Ready(value, _) = &self.locals[frame.base + local] else { return None };
        Some((thing, value.term().number()? as usize))
    }
}
