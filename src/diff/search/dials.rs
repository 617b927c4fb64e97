//! The keys that a combat may have under either ruleset, and what each may be.

use std::collections::BTreeMap;

use indexmap::IndexMap;

use super::sketch::{Candidate, InputValue};
use crate::check::{Program, Scalar, Stored};
use crate::layer::{DefId, Key};
use crate::limits;
use crate::syntax::DASH_NUMBER;
use crate::syntax::ast::{Kind, Mark, Thing};

pub struct Inputs {
    pub all: IndexMap<Key, Input>,
    pub engages: usize,
}

pub struct Input {
    pub name: String,
    pub stored: Stored,
    pub shape: Shape,
    pub is_list: bool,
    /// Whether a ruleset has no default for it.
    pub is_needed: bool,
    /// Whether players give it. They do not give an outcome that only `resolve`'s own steps decide.
    pub is_given: bool,
    pub is_common: bool,
    /// What the examples give it, each with how often.
    pub seen: BTreeMap<InputValue, usize>,
}

pub enum Shape {
    Flag,
    Number { low: i64, high: i64, is_target: bool },
    Choice(Vec<String>),
    Thing(Thing),
}

impl Inputs {
    pub fn new([old, new]: [&Program; 2]) -> Self {
        let mut all: IndexMap<Key, Input> = IndexMap::new();
        for program in [new, old] {
            for id in program.of_kind(&[Kind::Fact, Kind::Outcome]) {
                let Some(dial) = Input::new(program, id) else { continue };
                match all.entry(program.rulebook.definitions[id].key()) {
                    indexmap::map::Entry::Occupied(known) => known.into_mut().widen(dial),
                    indexmap::map::Entry::Vacant(free) => drop(free.insert(dial)),
                }
            }
        }
        let engages = all.get_index_of(&new.rulebook.definitions[new.core.engages].key()).unwrap_or_default();
        Self { all, engages }
    }

    pub fn learn(&mut self, sketch: &Candidate) {
        for (place, value) in sketch.facts.iter().filter(|(_, value)| value.things().is_empty()) {
            *self.all[place.dial].seen.entry(value.clone()).or_default() += 1;
        }
    }
}

impl Input {
    fn new(program: &Program, id: DefId) -> Option<Self> {
        let (definition, rule) = (&program.rulebook.definitions[id], &program.checked[id]);
        let stored = rule.stored?;
        let shape = match rule.signature.result.scalar {
            Scalar::Flag => Shape::Flag,
            Scalar::Thing(thing) => Shape::Thing(thing),
            Scalar::Choice(choice) => Shape::Choice(
                program.rulebook.definitions[choice].options().into_iter().map(str::to_owned).collect(),
            ),
            _ => {
                let low = stored.bounds.low.unwrap_or(stored.is_target.into());
                let high =
                    stored.bounds.high.unwrap_or(if stored.is_target { DASH_NUMBER } else { limits::STORED });
                let [low, high] = [low.min(high), high].map(|it| it.clamp(-limits::STORED, limits::STORED));
                Shape::Number { low, high, is_target: stored.is_target }
            }
        };
        let writes = |step: &DefId| {
            let mut parts = program.checked[*step].body.iter().flat_map(|body| &body.clauses);
            parts.any(|part| part.place.as_ref().is_some_and(|place| place.id == id))
        };
        let writers: Vec<DefId> = program.of_kind(&[Kind::Step]).filter(writes).collect();
        Some(Self {
            name: definition.name().to_owned(),
            stored,
            shape,
            is_list: rule.signature.result.list,
            is_needed: rule.default.is_none(),
            is_given: writers.is_empty()
                || writers.iter().any(|step| program.rulebook.definitions[*step].has(Mark::AtTheTable)),
            is_common: definition.has(Mark::Common),
            seen: BTreeMap::new(),
        })
    }

    /// Takes in what the other ruleset allows of the same key.
    fn widen(&mut self, other: Self) {
        self.is_needed |= other.is_needed;
        self.is_given |= other.is_given;
        match (&mut self.shape, other.shape) {
            (Shape::Number { low, high, .. }, Shape::Number { low: least, high: most, .. }) => {
                (*low, *high) = (least.min(*low), most.max(*high));
            }
            (Shape::Choice(options), Shape::Choice(more)) => {
                let more: Vec<_> = more.into_iter().filter(|it| !options.contains(it)).collect();
                options.extend(more);
            }
            _ => {}
        }
    }

    /// Its commonest value in the examples, or else a modest one. There is none for a key that names a thing.
    pub fn typical(&self) -> Option<InputValue> {
        let commonest = self.seen.iter().max_by_key(|(_, count)| **count).map(|(value, _)| value.clone());
        commonest.or_else(|| match &self.shape {
            _ if self.is_list => Some(InputValue::List(Vec::new())),
            Shape::Flag => Some(InputValue::Flag(false)),
            Shape::Number { low, high, .. } => {
                Some(InputValue::Number(((low + high) / 2).min(low.max(&0) + 3)))
            }
            Shape::Choice(options) => options.first().cloned().map(InputValue::Option),
            Shape::Thing(_) => None,
        })
    }
}
