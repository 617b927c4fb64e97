//! A combat in a form that is easy to vary, and the file that it makes.

use std::collections::{BTreeMap, BTreeSet};

use super::dials::{Input, Inputs, Shape};
use crate::check::Scalar;
use crate::run::Combat;
use crate::syntax::ast::Thing;
use crate::syntax::{CANNOT, DASH_NUMBER, commas};

const SIDES: [&str; 2] = ["Red", "Blue"];

/// A unit's troops, and the unit itself, are its fighter 0.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash, PartialOrd, Ord)]
pub struct CandidateFighter {
    pub side: usize,
    pub unit: usize,
    pub fighter: usize,
}

#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash, PartialOrd, Ord)]
pub enum Who {
    Combat,
    Side(usize),
    Member(CandidateFighter),
}

#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash, PartialOrd, Ord)]
pub struct KeyPath {
    pub who: Who,
    pub dial: usize,
    pub towards: Option<Who>,
}

#[derive(Clone, Debug, PartialEq, Eq, Hash, PartialOrd, Ord)]
pub enum InputValue {
    Number(i64),
    Flag(bool),
    Option(String),
    Thing(Who),
    List(Vec<InputValue>),
}

#[derive(Clone, Debug, PartialEq, Eq, Hash)]
pub struct Candidate {
    pub members: BTreeSet<CandidateFighter>,
    pub facts: BTreeMap<KeyPath, InputValue>,
    /// How many rounds `odds` plays, or 0 for `resolve`.
    pub rounds: u32,
}

impl CandidateFighter {
    pub fn troops(self) -> Self {
        Self { fighter: 0, ..self }
    }
}

impl InputValue {
    /// The arc that every game has.
    pub fn front() -> Self {
        Self::Option("front".to_owned())
    }

    pub fn things(&self) -> Vec<Who> {
        match self {
            Self::Thing(who) => vec![*who],
            Self::List(items) => items.iter().flat_map(Self::things).collect(),
            _ => Vec::new(),
        }
    }
}

impl Candidate {
    /// One unit against another, with nothing said of either.
    pub fn blank(dials: &Inputs) -> Self {
        let members = [0, 1].map(|side| CandidateFighter { side, unit: 0, fighter: 0 });
        let mut sketch = Self { members: members.into(), facts: BTreeMap::new(), rounds: 0 };
        sketch.engage(dials, members[0], members[1], InputValue::front());
        sketch
    }

    pub fn of(combat: &Combat, dials: &Inputs) -> Self {
        let (program, roster) = (combat.rules.program(), &combat.roster);
        let side = |index: usize| usize::from(roster.as_listed(Thing::Side)[0] != index);
        let member = |index: usize| {
            let unit = &roster.units[roster.fighters[index].unit];
            CandidateFighter {
                side: side(unit.side),
                unit: roster.fighters[index].unit,
                fighter: index - unit.fighters.start,
            }
        };
        let who = |thing, index: usize| match thing {
            Thing::Combat => Who::Combat,
            Thing::Side => Who::Side(side(index)),
            Thing::Unit => Who::Member(member(roster.units[index].fighters.start)),
            Thing::Fighter => Who::Member(member(index)),
        };
        let facts = roster.given.iter().filter_map(|(slot, (given, _))| {
            let rule = &program.checked[slot.id()];
            let value = |number: &i64| match rule.signature.result.scalar {
                Scalar::Flag => InputValue::Flag(*number == 1),
                Scalar::Choice(_) => InputValue::Option(program.vocabulary.options[*number as usize].clone()),
                Scalar::Thing(thing) => InputValue::Thing(who(thing, *number as usize)),
                _ if *number == CANNOT => InputValue::Number(DASH_NUMBER),
                _ => InputValue::Number(*number),
            };
            let value = match rule.signature.result.list {
                true => InputValue::List(roster.lists[*given as usize].iter().map(value).collect()),
                false => value(given),
            };
            let (stored, dial) =
                (rule.stored?, dials.all.get_index_of(&program.rulebook.definitions[slot.id()].key())?);
            let towards = stored.per.map(|thing| who(thing, slot.other()));
            Some((KeyPath { who: who(stored.owner, slot.owner()), dial, towards }, value))
        });
        Self { members: (0..roster.fighters.len()).map(member).collect(), facts: facts.collect(), rounds: 0 }
    }

    pub fn all(&self, thing: Thing) -> Vec<Who> {
        let members = self.members.iter().filter(|it| thing == Thing::Fighter || it.fighter == 0);
        match thing {
            Thing::Combat => vec![Who::Combat],
            Thing::Side => vec![Who::Side(0), Who::Side(1)],
            _ => members.map(|it| Who::Member(*it)).collect(),
        }
    }

    /// States an engagement on the attacker only.
    pub fn engage(
        &mut self,
        dials: &Inputs,
        unit: CandidateFighter,
        other: CandidateFighter,
        arc: InputValue,
    ) {
        let place = |from, to| KeyPath {
            who: Who::Member(from),
            dial: dials.engages,
            towards: Some(Who::Member(to)),
        };
        self.facts.remove(&place(other, unit));
        self.facts.insert(place(unit, other), arc);
    }

    /// Takes out a fighter, or a whole unit, with all that is said of them.
    pub fn dismiss(&mut self, gone: CandidateFighter) {
        let goes = |member: &CandidateFighter| *member == gone || member.troops() == gone;
        self.members.retain(|member| !goes(member));
        self.facts.retain(|place, value| {
            let mut named = [place.who].into_iter().chain(place.towards).chain(value.things());
            !named.any(|who| matches!(who, Who::Member(member) if goes(&member)))
        });
    }

    fn name(&self, who: Who) -> String {
        let Who::Member(member) = who else {
            return format!("\"{}\"", SIDES[usize::from(who == Who::Side(1))]);
        };
        let so_far = || self.members.range(..=member).filter(|it| it.side == member.side);
        let unit = format!("{} {}", SIDES[member.side], so_far().filter(|it| it.fighter == 0).count());
        match so_far().filter(|it| it.unit == member.unit).count() {
            0 | 1 => format!("\"{unit}\""),
            count => format!("\"{unit}, fighter {}\"", count - 1),
        }
    }

    fn written(&self, dial: &Input, value: &InputValue) -> String {
        let is_target = matches!(dial.shape, Shape::Number { is_target: true, .. });
        match value {
            InputValue::Number(DASH_NUMBER) if is_target => "\"-\"".to_owned(),
            InputValue::Number(number) if is_target => format!("\"{number}+\""),
            InputValue::Number(number) => number.to_string(),
            InputValue::Flag(flag) => flag.to_string(),
            InputValue::Option(option) => format!("\"{option}\""),
            InputValue::Thing(who) => self.name(*who),
            InputValue::List(items) => format!("[{}]", commas(items.iter().map(|it| self.written(dial, it)))),
        }
    }

    fn keys(&self, who: Who, dials: &Inputs) -> String {
        let own: Vec<_> = self.facts.iter().filter(|(place, _)| place.who == who).collect();
        let line = |entries: &[(&KeyPath, &InputValue)]| {
            let dial = &dials.all[entries[0].0.dial];
            let towards = |(place, value): &(&KeyPath, &InputValue)| {
                Some(format!("{} = {}", self.name(place.towards?), self.written(dial, value)))
            };
            let value = match entries.iter().map(towards).collect::<Option<Vec<_>>>() {
                Some(pairs) => format!("{{ {} }}", commas(pairs)),
                None => self.written(dial, entries[0].1),
            };
            let quote = if dial.name.is_ascii() { "" } else { "\"" };
            format!("{quote}{}{quote} = {value}\n", dial.name)
        };
        own.chunk_by(|a, b| a.0.dial == b.0.dial).map(line).collect()
    }

    pub fn toml(&self, dials: &Inputs) -> String {
        let mut text = self.keys(Who::Combat, dials);
        for side in self.all(Thing::Side) {
            let keys = self.keys(side, dials);
            if !keys.is_empty() {
                text += &format!("\n[side.{}]\n{keys}", self.name(side));
            }
        }
        for member in &self.members {
            let (name, side) = (self.name(Who::Member(*member)), self.name(Who::Side(member.side)));
            text += &match member.fighter {
                0 => format!("\n[[unit]]\nname = {name}\nside = {side}\n"),
                _ => format!("\n[[unit.fighter]]\nname = {name}\n"),
            };
            text += &self.keys(Who::Member(*member), dials);
        }
        text
    }
}
