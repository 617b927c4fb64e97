//! Makes a new combat from an old one, by seeded chance.

use super::dials::{Inputs, Shape};
use super::guide::Guide;
use super::sketch::{Candidate, CandidateFighter, KeyPath, Who};
use crate::syntax::ast::Thing;
use crate::tape::Dice;

/// Units, and listed fighters, are not added beyond this many members.
const CROWD: usize = 8;
/// A key that is warmer than this is named by a changed clause, or nearly so.
const NAMED: f64 = 0.85;

pub struct Varier<'a> {
    pub dials: &'a Inputs,
    pub guide: &'a Guide,
    /// The combats to borrow from, each with how promising it is.
    pub stock: &'a [(Candidate, f64)],
    pub dice: Dice,
}

impl<'a> Varier<'a> {
    fn borrow(&mut self) -> Option<&'a Candidate> {
        self.weighted(self.stock.iter().map(|(sketch, promise)| (sketch, *promise)))
    }

    /// A combat from the stock, with a few changes or many.
    pub fn next(&mut self) -> Candidate {
        let mut sketch = self
            .borrow()
            .filter(|_| self.percent(90))
            .cloned()
            .unwrap_or_else(|| Candidate::blank(self.dials));
        sketch.rounds = self.weighted((0..).zip(self.guide.lengths)).unwrap_or(0);
        let open = self.open(sketch.rounds == 0);
        if self.percent(30) {
            self.turn_all_named(&mut sketch);
        }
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
                _ => drop(self.turn(&mut sketch, member, &open)),
            }
        }
        self.complete(sketch)
    }

    /// Sets many of the keys that the changed clauses name, since a clause may ask for them all at once.
    fn turn_all_named(&mut self, sketch: &mut Candidate) {
        let (dials, guide) = (self.dials, self.guide);
        for (index, dial) in dials.all.values().enumerate().filter(|(at, _)| guide.heat[*at] > NAMED) {
            for member in sketch.members.clone() {
                if dial.is_given && index != dials.engages && self.percent(60) {
                    self.turn(sketch, member, &[(index, 1.0)]);
                }
            }
        }
    }

    /// The dials that one try may turn. Many are shut, since a key that switches a rule off is as warm as one that
    /// switches it on.
    fn open(&mut self, is_resolved: bool) -> Vec<(usize, f64)> {
        let (dials, only_numbers) = (self.dials, self.percent(30));
        let mut open = Vec::new();
        for (index, dial) in dials.all.values().enumerate() {
            let is_open = match dial.shape {
                Shape::Number { .. } => self.percent(75),
                _ => !only_numbers && self.percent(70),
            };
            if is_open && dial.is_given && (is_resolved || !dial.stored.is_outcome) {
                open.push((index, self.interest(index)));
            }
        }
        open
    }

    /// Gives whatever has no default, and takes out the outcomes that `odds` would ignore.
    pub fn complete(&mut self, mut sketch: Candidate) -> Candidate {
        let dials = self.dials;
        for (index, dial) in dials.all.values().enumerate().filter(|(_, it)| it.is_needed && it.is_given) {
            let inherits = dial.stored.owner == Thing::Fighter && !dial.stored.own && !dial.stored.is_outcome;
            for who in sketch.all(if inherits { Thing::Unit } else { dial.stored.owner }) {
                let others = dial.stored.per.map(|thing| sketch.all(thing).into_iter().map(Some).collect());
                for towards in others.unwrap_or(vec![None]) {
                    let place = KeyPath { who, dial: index, towards };
                    let back = towards.filter(|_| dial.stored.mutual).map(|it| KeyPath {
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

    fn member(&mut self, sketch: &Candidate) -> CandidateFighter {
        let members: Vec<CandidateFighter> = sketch.members.iter().copied().collect();
        members[self.below(members.len())]
    }

    fn add_unit(&mut self, sketch: &mut Candidate) -> Option<CandidateFighter> {
        let unit =
            sketch.members.iter().map(|it| it.unit + 1).max().filter(|_| sketch.members.len() < CROWD)?;
        let member = CandidateFighter { side: self.below(2), unit, fighter: 0 };
        sketch.members.insert(member);
        self.copy(sketch, member);
        if self.percent(80) {
            self.engage(sketch, member);
        }
        Some(member)
    }

    fn add_fighter(&mut self, sketch: &mut Candidate, beside: CandidateFighter) -> Option<CandidateFighter> {
        let last = sketch.members.iter().rfind(|it| it.troops() == beside.troops())?;
        let member = Some(CandidateFighter { fighter: last.fighter + 1, ..*last })
            .filter(|_| sketch.members.len() < CROWD)?;
        sketch.members.insert(member);
        self.copy(sketch, member);
        Some(member)
    }

    /// Gives a unit, or a listed fighter, the keys of another from the stock.
    fn copy(&mut self, sketch: &mut Candidate, to: CandidateFighter) -> Option<()> {
        let stock = self.stock.iter().flat_map(|(sketch, promise)| {
            let alike = sketch.members.iter().filter(|it| (it.fighter == 0) == (to.fighter == 0));
            alike.map(move |member| ((sketch, *member), *promise))
        });
        let (source, from) = self.weighted(stock)?;
        let is_own = |place: &KeyPath, member| place.who == Who::Member(member) && place.towards.is_none();
        sketch.facts.retain(|place, _| !is_own(place, to));
        let keys =
            source.facts.iter().filter(|(place, value)| is_own(place, from) && value.things().is_empty());
        sketch
            .facts
            .extend(keys.map(|(place, value)| (KeyPath { who: Who::Member(to), ..*place }, value.clone())));
        Some(())
    }

    fn engage(&mut self, sketch: &mut Candidate, unit: CandidateFighter) -> Option<()> {
        let enemies: Vec<CandidateFighter> =
            sketch.members.iter().filter(|it| it.side != unit.side && it.fighter == 0).copied().collect();
        let (other, arc) =
            (self.any(&enemies)?, self.value(sketch, &self.dials.all[self.dials.engages], None)?);
        sketch.engage(self.dials, unit, other, arc);
        Some(())
    }

    /// Sets one key, of one member or of all.
    fn turn(
        &mut self,
        sketch: &mut Candidate,
        member: CandidateFighter,
        open: &[(usize, f64)],
    ) -> Option<()> {
        let index = self.weighted(open.iter().copied())?;
        let dial = &self.dials.all[index];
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
            let place = KeyPath { who, dial: index, towards };
            let value = self.value(sketch, dial, Some(place))?;
            sketch.facts.insert(place, value);
        }
        Some(())
    }
}
