//! Makes a new combat from an old one, by seeded chance.

use super::dials::{Dial, Dials, Shape};
use super::guide::Guide;
use super::sketch::{Member, Place, Sketch, Value, Who};
use crate::syntax::ast::Thing;
use crate::tape::Dice;

/// Units, and listed fighters, are not added beyond this many members.
const CROWD: usize = 8;

pub struct Varier<'a> {
    pub dials: &'a Dials,
    pub guide: &'a Guide,
    /// The combats to borrow from, each with how promising it is.
    pub stock: &'a [(Sketch, f64)],
    pub dice: Dice,
}

impl<'a> Varier<'a> {
    fn below(&mut self, count: usize) -> usize {
        self.dice.roll(count.max(1) as i64) as usize - 1
    }

    fn percent(&mut self, chance: usize) -> bool {
        self.below(100) < chance
    }

    fn any<T: Clone>(&mut self, items: &[T]) -> Option<T> {
        items.get(self.below(items.len())).cloned()
    }

    fn weighted<T>(&mut self, items: impl IntoIterator<Item = (T, f64)>) -> Option<T> {
        let items: Vec<(T, f64)> = items.into_iter().filter(|(_, weight)| *weight > 0.0).collect();
        let mut left = self.dice.fraction() * items.iter().map(|(_, weight)| weight).sum::<f64>();
        let reached = |(_, weight): &(T, f64)| {
            left -= weight;
            left <= 0.0
        };
        items.into_iter().find(reached).map(|(item, _)| item)
    }

    fn borrow(&mut self) -> Option<&'a Sketch> {
        self.weighted(self.stock.iter().map(|(sketch, promise)| (sketch, *promise)))
    }

    /// A combat from the stock, with a few changes or many.
    pub fn next(&mut self) -> Sketch {
        let mut sketch =
            self.borrow().filter(|_| self.percent(90)).cloned().unwrap_or_else(|| Sketch::blank(self.dials));
        sketch.rounds = self.weighted((0..).zip(self.guide.lengths)).unwrap_or(0);
        let most = self.any(&[2, 5, 10, 20]).unwrap_or(1);
        // Most rules ask several things of one unit, so most changes fall on one.
        let mut focus = self.member(&sketch);
        for _ in 0..=self.below(most) {
            let member = if self.percent(55) && sketch.members.contains(&focus) {
                focus
            } else {
                self.member(&sketch)
            };
            match self.below(100) {
                0..4 => focus = self.add_unit(&mut sketch).unwrap_or(focus),
                4..8 => focus = self.add_fighter(&mut sketch, member).unwrap_or(focus),
                8..12 => drop(self.copy(&mut sketch, member)),
                12..18 => drop(self.engage(&mut sketch, member.troops())),
                18..24 => drop(
                    self.any(&sketch.facts.keys().copied().collect::<Vec<_>>())
                        .and_then(|it| sketch.facts.remove(&it)),
                ),
                _ => drop(self.turn(&mut sketch, member)),
            }
        }
        self.complete(sketch)
    }

    /// Gives whatever has no default, and takes out the outcomes that `odds` would ignore.
    pub fn complete(&mut self, mut sketch: Sketch) -> Sketch {
        let dials = self.dials;
        for (index, dial) in dials.all.values().enumerate().filter(|(_, it)| it.is_needed && it.is_given) {
            let inherits = dial.stored.owner == Thing::Fighter && !dial.stored.own && !dial.stored.is_outcome;
            for who in sketch.all(if inherits { Thing::Unit } else { dial.stored.owner }) {
                let others = dial.stored.per.map(|thing| sketch.all(thing).into_iter().map(Some).collect());
                for towards in others.unwrap_or(vec![None]) {
                    let place = Place { who, dial: index, towards };
                    let back = towards.filter(|_| dial.stored.mutual).map(|it| Place {
                        who: it,
                        towards: Some(who),
                        ..place
                    });
                    if [place].iter().chain(&back).all(|it| !sketch.facts.contains_key(it)) {
                        let value = dial.typical().or_else(|| self.value(&sketch, dial, None));
                        sketch.facts.extend(value.map(|value| (place, value)));
                    }
                }
            }
        }
        let is_resolved = sketch.rounds == 0;
        sketch.facts.retain(|place, _| is_resolved || !dials.all[place.dial].stored.is_outcome);
        sketch
    }

    fn member(&mut self, sketch: &Sketch) -> Member {
        let members: Vec<Member> = sketch.members.iter().copied().collect();
        members[self.below(members.len())]
    }

    fn add_unit(&mut self, sketch: &mut Sketch) -> Option<Member> {
        let unit =
            sketch.members.iter().map(|it| it.unit + 1).max().filter(|_| sketch.members.len() < CROWD)?;
        let member = Member { side: self.below(2), unit, fighter: 0 };
        sketch.members.insert(member);
        self.copy(sketch, member);
        if self.percent(80) {
            self.engage(sketch, member);
        }
        Some(member)
    }

    fn add_fighter(&mut self, sketch: &mut Sketch, beside: Member) -> Option<Member> {
        let last = sketch.members.iter().rfind(|it| it.troops() == beside.troops())?;
        let member =
            Some(Member { fighter: last.fighter + 1, ..*last }).filter(|_| sketch.members.len() < CROWD)?;
        sketch.members.insert(member);
        self.copy(sketch, member);
        Some(member)
    }

    /// Gives a unit, or a listed fighter, the keys of another from the stock.
    fn copy(&mut self, sketch: &mut Sketch, to: Member) -> Option<()> {
        let stock = self.stock.iter().flat_map(|(sketch, promise)| {
            let alike = sketch.members.iter().filter(|it| (it.fighter == 0) == (to.fighter == 0));
            alike.map(move |member| ((sketch, *member), *promise))
        });
        let (source, from) = self.weighted(stock)?;
        let is_own = |place: &Place, member| place.who == Who::Member(member) && place.towards.is_none();
        sketch.facts.retain(|place, _| !is_own(place, to));
        let keys =
            source.facts.iter().filter(|(place, value)| is_own(place, from) && value.things().is_empty());
        sketch
            .facts
            .extend(keys.map(|(place, value)| (Place { who: Who::Member(to), ..*place }, value.clone())));
        Some(())
    }

    fn engage(&mut self, sketch: &mut Sketch, unit: Member) -> Option<()> {
        let enemies: Vec<Member> =
            sketch.members.iter().filter(|it| it.side != unit.side && it.fighter == 0).copied().collect();
        let (other, arc) =
            (self.any(&enemies)?, self.value(sketch, &self.dials.all[self.dials.engages], None)?);
        sketch.engage(self.dials, unit, other, arc);
        Some(())
    }

    /// Sets one key, of one member or of all.
    fn turn(&mut self, sketch: &mut Sketch, member: Member) -> Option<()> {
        let weight = |(index, dial): (usize, &'a Dial)| {
            let heat = self.guide.heat[index];
            let is_open = dial.is_given && (sketch.rounds == 0 || !dial.stored.is_outcome);
            is_open.then_some(((index, dial), heat * heat + if dial.is_common { 0.04 } else { 0.002 }))
        };
        let open: Vec<_> = self.dials.all.values().enumerate().filter_map(weight).collect();
        let (index, dial) = self.weighted(open)?;
        if index == self.dials.engages {
            return self.engage(sketch, member.troops());
        }
        let owners = match dial.stored.owner {
            thing if self.percent(15) => sketch.all(thing),
            Thing::Combat => vec![Who::Combat],
            Thing::Side => vec![Who::Side(member.side)],
            Thing::Unit => vec![Who::Member(member.troops())],
            Thing::Fighter => vec![Who::Member(member)],
        };
        for who in owners {
            let others = |thing| sketch.all(thing).into_iter().filter(|it| *it != who).collect::<Vec<_>>();
            let towards = match dial.stored.per {
                Some(thing) => Some(self.any(&others(thing))?),
                None => None,
            };
            let place = Place { who, dial: index, towards };
            let value = self.value(sketch, dial, sketch.facts.get(&place))?;
            sketch.facts.insert(place, value);
        }
        Some(())
    }

    fn value(&mut self, sketch: &Sketch, dial: &Dial, now: Option<&Value>) -> Option<Value> {
        if !dial.is_list {
            return self.scalar(sketch, dial, now);
        }
        Some(Value::List((0..self.below(4)).filter_map(|_| self.scalar(sketch, dial, None)).collect()))
    }

    fn scalar(&mut self, sketch: &Sketch, dial: &Dial, now: Option<&Value>) -> Option<Value> {
        let warmth = |word: &String| self.guide.words.get(word).map_or(0.0, |heat| heat * heat);
        Some(match &dial.shape {
            Shape::Flag => Value::Flag(self.percent(85)),
            Shape::Thing(thing) => Value::Thing(self.any(&sketch.all(*thing))?),
            Shape::Choice(options) => {
                let options: Vec<_> = options.iter().map(|it| (it.clone(), 0.05 + warmth(it))).collect();
                Value::Option(self.weighted(options)?)
            }
            Shape::Number { low, high, .. } => {
                let now = if let Some(Value::Number(now)) = now { *now } else { *low.max(&0) };
                // A number beyond the bounds says nothing about the key, so it is drawn again.
                let mut draws = (0..4).map(|_| self.number(dial, now, (*low, *high)));
                Value::Number(
                    draws.find(|it| (*low..=*high).contains(it)).unwrap_or(*high.min(&now).max(low)),
                )
            }
        })
    }

    fn number(&mut self, dial: &Dial, now: i64, (low, high): (i64, i64)) -> i64 {
        let nudge = self.below(3) as i64 - 1;
        match self.below(100) {
            0..20 => self.mentioned() + nudge,
            20..28 => self.mentioned().saturating_mul(self.mentioned() + nudge.abs()),
            28..45 => match self.any(&dial.seen.keys().collect::<Vec<_>>()) {
                Some(Value::Number(seen)) => *seen,
                _ => now + 1,
            },
            45..60 => now + nudge * self.dice.roll(3),
            60..65 => now * 2,
            65..88 => low.max(-5) + self.below(11) as i64,
            88..98 => low.max(0) + self.dice.roll(10) * self.dice.roll(8),
            _ if high - low <= 100 => high,
            _ => low,
        }
    }

    /// A number that a warm clause holds.
    fn mentioned(&mut self) -> i64 {
        let words = self.guide.words.iter();
        let numbers = words.filter_map(|(word, heat)| Some((word.parse::<i32>().ok()?.into(), heat * heat)));
        self.weighted(numbers).unwrap_or(1)
    }
}
