//! What each expression can come to, as the language reference describes it.

use std::collections::BTreeMap;

use super::chance::Chances;
use super::game::{CHART, Flag, Game, Key, List, Number, Value};

/// One unit during a round.
#[derive(Clone, Default, PartialEq, Eq, PartialOrd, Ord)]
pub struct UnitState {
    pub is_present: bool,
    pub is_engaged: bool,
    pub life: i64,
    pub skill: i64,
    pub save: Option<i64>,
    pub hits: i64,
    pub mark: i64,
    pub shaken: bool,
    pub gone: bool,
}

#[derive(Clone, Default, PartialEq, Eq, PartialOrd, Ord)]
pub struct State {
    pub units: Vec<UnitState>,
    pub scores: [i64; 2],
}

impl State {
    /// With every outcome at its default.
    pub fn at_start(&self) -> Self {
        let reset = |unit: &UnitState| UnitState { hits: 0, mark: 1, shaken: false, gone: false, ..*unit };
        Self { units: self.units.iter().map(reset).collect(), scores: [0, 0] }
    }
}

/// The combat, and what each name stands for: a number, or the place of a unit.
#[derive(Clone)]
pub struct Context<'a> {
    pub game: &'a Game,
    pub state: &'a State,
    pub names: BTreeMap<&'a str, i64>,
}

impl<'a> Context<'a> {
    pub fn new(game: &'a Game, state: &'a State, unit: usize) -> Self {
        Self { game, state, names: [("unit", unit as i64)].into() }
    }

    pub fn with(&self, name: &'a str, value: i64) -> Self {
        let mut context = self.clone();
        context.names.insert(name, value);
        context
    }

    fn unit(&self, name: &str) -> &UnitState {
        &self.state.units[self.names[name] as usize]
    }

    /// This side's score, and the enemy's.
    fn scores(&self) -> (i64, i64) {
        let side = self.game.units[self.names["unit"] as usize].side;
        (self.state.scores[side], self.state.scores[1 - side])
    }

    pub fn units(&self, which: &str) -> Vec<i64> {
        let side = self.game.units[self.names["unit"] as usize].side;
        let is_wanted = |unit: &usize| match which {
            "side.units" => self.game.units[*unit].side == side,
            "enemy.units" => self.game.units[*unit].side != side,
            _ => true,
        };
        let engaged = (0..self.state.units.len()).filter(|unit| self.state.units[*unit].is_engaged);
        engaged.filter(is_wanted).map(|unit| unit as i64).collect()
    }

    /// Rolls each `let` once, in order, and goes on with them all named.
    pub fn bind<T: Ord + Clone>(
        &self,
        lets: &'a [(String, Number)],
        rest: &dyn Fn(&Self) -> Chances<T>,
    ) -> Chances<T> {
        match lets.split_first() {
            Some(((name, amount), later)) => {
                self.number(amount).then(|value| self.with(name, *value).bind(later, rest))
            }
            None => rest(self),
        }
    }

    pub fn passes(&self, guard: Option<&'a Flag>) -> Chances<bool> {
        guard.map_or(Chances::certain(true), |guard| self.flag(guard))
    }

    fn value(&self, value: &'a Value) -> Chances<i64> {
        const STAGES: [&[&str]; 5] =
            [&["gives"], &["times"], &["plus", "minus"], &["at most"], &["at least"]];
        self.bind(&value.lets, &|context| {
            let mut result = context.number(&value.base);
            for stage in STAGES {
                for (verb, amount, when) in value.clauses.iter().filter(|(verb, ..)| stage.contains(verb)) {
                    result = result.then(|&so_far| {
                        let changed =
                            context.with("previous", so_far).number(amount).map(|&amount| match *verb {
                                "gives" => amount,
                                "times" => so_far * amount,
                                "plus" => so_far + amount,
                                "minus" => so_far - amount,
                                "at most" => so_far.min(amount),
                                _ => so_far.max(amount),
                            });
                        context
                            .flag(when)
                            .then(|&holds| if holds { changed.clone() } else { Chances::certain(so_far) })
                    });
                }
            }
            context
                .passes(value.guard.as_ref())
                .then(|&passes| if passes { result.clone() } else { Chances::certain(0) })
        })
    }

    fn pair(&self, a: &'a Number, b: &'a Number) -> Chances<(i64, i64)> {
        Chances::all([self.number(a), self.number(b)]).map(|pair| (pair[0], pair[1]))
    }

    pub fn number(&self, number: &'a Number) -> Chances<i64> {
        match number {
            Number::Constant(number) => Chances::certain(*number),
            Number::Dice { count, faces } => {
                Chances::all((0..*count).map(|_| Chances::evenly((1..=*faces).collect())))
                    .map(|dice| dice.iter().sum())
            }
            Number::Name(name) => Chances::certain(self.names[name.as_str()]),
            Number::Read(unit, key) => Chances::certain(match key {
                Key::Life => self.unit(unit).life,
                Key::Skill => self.unit(unit).skill,
                Key::Hits => self.unit(unit).hits,
                Key::Mark => self.unit(unit).mark,
            }),
            Number::Call(value, unit, arguments) => {
                let value = &self.game.values[*value];
                Chances::all(arguments.iter().map(|argument| self.number(argument))).then(|arguments| {
                    let mut callee = Self::new(self.game, self.state, self.names[unit.as_str()] as usize);
                    callee
                        .names
                        .extend(value.parameters.iter().map(String::as_str).zip(arguments.iter().copied()));
                    callee.value(value)
                })
            }
            Number::Arithmetic(a, operator, b) => self.pair(a, b).map(|(a, b)| match operator {
                '+' => a + b,
                '-' => a - b,
                _ => a * b,
            }),
            Number::Division(a, operator, b) => self.number(a).map(|a| {
                let quotient = (*a as f64 / *b as f64).floor() as i64;
                if *operator == '/' { quotient } else { a - quotient * b }
            }),
            Number::If(test, yes, no) => {
                self.flag(test).then(|&holds| self.number(if holds { yes } else { no }))
            }
            Number::AtStart(inner) => Context { state: &self.state.at_start(), ..self.clone() }.number(inner),
            Number::Chart(at) => {
                self.number(at).map(|at| CHART.iter().find(|(last, _)| at <= last).unwrap().1)
            }
            Number::Fold(fold, list) => self.list(list).map(|list| match *fold {
                "sum" => list.iter().sum(),
                "count" => list.len() as i64,
                "min" => list.first().copied().unwrap_or(0),
                _ => list.last().copied().unwrap_or(0),
            }),
            Number::OneOf(list) => self.list(list).then(|list| {
                if list.is_empty() { Chances::certain(0) } else { Chances::evenly(list.clone()) }
            }),
            Number::Score => Chances::certain(self.scores().0),
            Number::Margin => Chances::certain((self.scores().0 - self.scores().1).abs()),
        }
    }

    pub fn flag(&self, flag: &'a Flag) -> Chances<bool> {
        match flag {
            Flag::Compare(a, operator, b) => self.pair(a, b).map(|(a, b)| match *operator {
                "<" => a < b,
                "<=" => a <= b,
                "is" => a == b,
                "is not" => a != b,
                ">" => a > b,
                _ => a >= b,
            }),
            Flag::And(a, b) => Chances::all([self.flag(a), self.flag(b)]).map(|pair| pair[0] && pair[1]),
            Flag::Or(a, b) => Chances::all([self.flag(a), self.flag(b)]).map(|pair| pair[0] || pair[1]),
            Flag::Not(inner) => self.flag(inner).map(|holds| !holds),
            Flag::In(member, list) => {
                self.list(list).then(|list| self.number(member).map(|member| list.contains(member)))
            }
            Flag::Quantified(fold, name, list, test) => self.list(list).then(|list| {
                let tests = Chances::all(list.iter().map(|member| self.with(name, *member).flag(test)));
                tests
                    .map(|tests| if *fold == "any" { tests.contains(&true) } else { !tests.contains(&false) })
            }),
            Flag::Saves { faces, unit, modifier } => {
                // `-` can be rolled only if a modifier improves it, and then counts as 7.
                let save = self.unit(unit).save.or((*modifier < 0).then_some(7));
                Chances::evenly(
                    (1..=*faces).map(|die| save.is_some_and(|save| die >= save + modifier)).collect(),
                )
            }
            Flag::Shaken(unit) => Chances::certain(self.unit(unit).shaken),
            Flag::Loses => Chances::certain(self.scores().0 < self.scores().1),
        }
    }

    /// Each list is sorted, since no rule can tell its order.
    fn list(&self, list: &'a List) -> Chances<Vec<i64>> {
        let unsorted = match list {
            List::Literal(items) => Chances::all(items.iter().map(|item| self.number(item))),
            List::Roll(count, each) => {
                self.number(count).then(|count| Chances::all((0..*count).map(|_| self.number(each))))
            }
            List::Keep(end, count, list) => self.number(count).then(|count| {
                let count = usize::try_from(*count).unwrap_or(0);
                self.list(list).map(|list| match *end {
                    "lowest" => list.iter().take(count).copied().collect(),
                    _ => list.iter().rev().take(count).copied().collect(),
                })
            }),
            List::Each { result, name, list, filter } => self.list(list).then(|list| {
                let each = list.iter().map(|member| {
                    let context = self.with(name, *member);
                    let passes = context.passes(filter.as_deref());
                    passes.then(|&passes| context.number(result).map(|result| passes.then_some(*result)))
                });
                Chances::all(each).map(|results| results.iter().flatten().copied().collect())
            }),
            List::Units { result, name, units, best_by } => {
                let units = self.units(units);
                let chosen = best_by.as_ref().map_or(Chances::certain(units.clone()), |key| {
                    Chances::all(units.iter().map(|unit| self.with(name, *unit).number(key))).map(|keys| {
                        // Of those with the highest key, the first by name.
                        let first = keys.iter().position(|key| Some(key) == keys.iter().max());
                        first.map(|first| units[first]).into_iter().collect()
                    })
                });
                chosen.then(|units| {
                    Chances::all(units.iter().map(|unit| self.with(name, *unit).number(result)))
                })
            }
        };
        unsorted.map(|list| {
            let mut list = list.clone();
            list.sort_unstable();
            list
        })
    }
}
