//! Evaluates each expression to a distribution, as the language reference describes it.

use std::collections::BTreeMap;

use super::chance::Distribution;
use super::game::{CHART, Clause, Flag, Game, Key, List, Number, Value};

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
    /// This state with every outcome reset to its default.
    pub fn at_start(&self) -> Self {
        let reset = |unit: &UnitState| UnitState { hits: 0, mark: 1, shaken: false, gone: false, ..*unit };
        Self { units: self.units.iter().map(reset).collect(), scores: [0, 0] }
    }
}

/// The combat, and the value of each name in scope: a number, or the index of a unit.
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

    fn side(&self) -> usize {
        self.game.units[self.names["unit"] as usize].side
    }

    fn own_score(&self) -> i64 {
        self.state.scores[self.side()]
    }

    fn enemy_score(&self) -> i64 {
        self.state.scores[1 - self.side()]
    }

    pub fn units(&self, which: &str) -> Vec<i64> {
        let side = self.side();
        let is_wanted = |unit: &usize| match which {
            "side.units" => self.game.units[*unit].side == side,
            "enemy.units" => self.game.units[*unit].side != side,
            _ => true,
        };
        let engaged = (0..self.state.units.len()).filter(|unit| self.state.units[*unit].is_engaged);
        engaged.filter(is_wanted).map(|unit| unit as i64).collect()
    }

    /// Rolls each `let` once, in order, and calls `rest` with them all in scope.
    pub fn bind<T: Ord + Clone>(
        &self,
        lets: &'a [(String, Number)],
        rest: &dyn Fn(&Self) -> Distribution<T>,
    ) -> Distribution<T> {
        match lets.split_first() {
            Some(((name, amount), later)) => {
                self.number(amount).flat_map(|value| self.with(name, *value).bind(later, rest))
            }
            None => rest(self),
        }
    }

    pub fn passes(&self, guard: Option<&'a Flag>) -> Distribution<bool> {
        guard.map_or(Distribution::certain(true), |guard| self.flag(guard))
    }

    fn value(&self, value: &'a Value) -> Distribution<i64> {
        const STAGES: [&[&str]; 5] =
            [&["gives"], &["times"], &["plus", "minus"], &["at most"], &["at least"]];
        self.bind(&value.lets, &|context| {
            let mut result = context.number(&value.base);
            for stage in STAGES {
                for Clause { verb, amount, when } in
                    value.clauses.iter().filter(|clause| stage.contains(&clause.verb))
                {
                    result = result.flat_map(|&so_far| {
                        let changed =
                            context.with("previous", so_far).number(amount).map(|&amount| match *verb {
                                "gives" => amount,
                                "times" => so_far * amount,
                                "plus" => so_far + amount,
                                "minus" => so_far - amount,
                                "at most" => so_far.min(amount),
                                _ => so_far.max(amount),
                            });
                        context.flag(when).flat_map(|&holds| {
                            if holds { changed.clone() } else { Distribution::certain(so_far) }
                        })
                    });
                }
            }
            context
                .passes(value.guard.as_ref())
                .flat_map(|&passes| if passes { result.clone() } else { Distribution::certain(0) })
        })
    }

    fn pair(&self, a: &'a Number, b: &'a Number) -> Distribution<(i64, i64)> {
        Distribution::joint([self.number(a), self.number(b)]).map(|pair| (pair[0], pair[1]))
    }

    pub fn number(&self, number: &'a Number) -> Distribution<i64> {
        match number {
            Number::Constant(number) => Distribution::certain(*number),
            Number::Dice { count, faces } => {
                Distribution::joint((0..*count).map(|_| Distribution::uniform((1..=*faces).collect())))
                    .map(|dice| dice.iter().sum())
            }
            Number::Name(name) => Distribution::certain(self.names[name.as_str()]),
            Number::Read(unit, key) => Distribution::certain(match key {
                Key::Life => self.unit(unit).life,
                Key::Skill => self.unit(unit).skill,
                Key::Hits => self.unit(unit).hits,
                Key::Mark => self.unit(unit).mark,
            }),
            Number::Call(value, unit, arguments) => {
                let value = &self.game.values[*value];
                Distribution::joint(arguments.iter().map(|argument| self.number(argument))).flat_map(
                    |arguments| {
                        let mut callee = Self::new(self.game, self.state, self.names[unit.as_str()] as usize);
                        callee.names.extend(
                            value.parameters.iter().map(String::as_str).zip(arguments.iter().copied()),
                        );
                        callee.value(value)
                    },
                )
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
                self.flag(test).flat_map(|&holds| self.number(if holds { yes } else { no }))
            }
            Number::AtStart(inner) => Context { state: &self.state.at_start(), ..self.clone() }.number(inner),
            Number::Chart(at) => self
                .number(at)
                .map(|at| CHART.iter().find_map(|(last, result)| (at <= last).then_some(*result)).unwrap()),
            Number::Fold(fold, list) => self.list(list).map(|list| match *fold {
                "sum" => list.iter().sum(),
                "count" => list.len() as i64,
                "min" => list.first().copied().unwrap_or(0),
                _ => list.last().copied().unwrap_or(0),
            }),
            Number::OneOf(list) => self.list(list).flat_map(|list| {
                if list.is_empty() { Distribution::certain(0) } else { Distribution::uniform(list.clone()) }
            }),
            Number::Score => Distribution::certain(self.own_score()),
            Number::Margin => Distribution::certain((self.own_score() - self.enemy_score()).abs()),
        }
    }

    pub fn flag(&self, flag: &'a Flag) -> Distribution<bool> {
        match flag {
            Flag::Compare(a, operator, b) => self.pair(a, b).map(|(a, b)| match *operator {
                "<" => a < b,
                "<=" => a <= b,
                "is" => a == b,
                "is not" => a != b,
                ">" => a > b,
                _ => a >= b,
            }),
            Flag::And(a, b) => {
                Distribution::joint([self.flag(a), self.flag(b)]).map(|pair| pair[0] && pair[1])
            }
            Flag::Or(a, b) => {
                Distribution::joint([self.flag(a), self.flag(b)]).map(|pair| pair[0] || pair[1])
            }
            Flag::Not(inner) => self.flag(inner).map(|holds| !holds),
            Flag::In(member, list) => {
                self.list(list).flat_map(|list| self.number(member).map(|member| list.contains(member)))
            }
            Flag::Quantified(fold, name, list, test) => self.list(list).flat_map(|list| {
                let tests =
                    Distribution::joint(list.iter().map(|member| self.with(name, *member).flag(test)));
                tests
                    .map(|tests| if *fold == "any" { tests.contains(&true) } else { !tests.contains(&false) })
            }),
            Flag::Saves { faces, unit, modifier } => {
                // `-` can be rolled only if a modifier improves it, and then counts as 7.
                let save = self.unit(unit).save.or((*modifier < 0).then_some(7));
                Distribution::uniform(
                    (1..=*faces).map(|die| save.is_some_and(|save| die >= save + modifier)).collect(),
                )
            }
            Flag::Shaken(unit) => Distribution::certain(self.unit(unit).shaken),
            Flag::Loses => Distribution::certain(self.own_score() < self.enemy_score()),
        }
    }

    /// Each list is sorted, since no rule can tell its order.
    fn list(&self, list: &'a List) -> Distribution<Vec<i64>> {
        let unsorted = match list {
            List::Literal(items) => Distribution::joint(items.iter().map(|item| self.number(item))),
            List::Roll(count, each) => self
                .number(count)
                .flat_map(|count| Distribution::joint((0..*count).map(|_| self.number(each)))),
            List::Keep(end, count, list) => self.number(count).flat_map(|count| {
                let count = usize::try_from(*count).unwrap_or(0);
                self.list(list).map(|list| match *end {
                    "lowest" => list.iter().take(count).copied().collect(),
                    _ => list.iter().rev().take(count).copied().collect(),
                })
            }),
            List::Each { result, name, list, filter } => self.list(list).flat_map(|list| {
                let each = list.iter().map(|member| {
                    let context = self.with(name, *member);
                    let passes = context.passes(filter.as_deref());
                    passes.flat_map(|&passes| context.number(result).map(|result| passes.then_some(*result)))
                });
                Distribution::joint(each).map(|results| results.iter().flatten().copied().collect())
            }),
            List::Units { result, name, units, best_by } => {
                let units = self.units(units);
                let chosen = best_by.as_ref().map_or(Distribution::certain(units.clone()), |key| {
                    Distribution::joint(units.iter().map(|unit| self.with(name, *unit).number(key))).map(
                        |keys| {
                            // Of those with the highest key, the first by name.
                            let first = keys.iter().position(|key| Some(key) == keys.iter().max());
                            first.map(|first| units[first]).into_iter().collect()
                        },
                    )
                });
                chosen.flat_map(|units| {
                    Distribution::joint(units.iter().map(|unit| self.with(name, *unit).number(result)))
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
