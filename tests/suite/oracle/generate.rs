//! Makes a game from a seed. No generated game has a run-time error on any roll.

use rand_chacha::ChaCha8Rng;
use rand_chacha::rand_core::{Rng, SeedableRng};

use super::game::{Clause, Flag, Game, Key, List, Number, Step, Unit, Value, Write};

/// What a generated expression may use.
#[derive(Clone)]
struct Scope {
    /// Parameters and the names of loops.
    numbers: Vec<String>,
    /// `let`s and `previous`, which are not read `at start`.
    lets: Vec<String>,
    units: Vec<String>,
    has_dice: bool,
    has_score: bool,
}

#[derive(Clone, Copy, PartialEq)]
enum Dice {
    Allowed,
    Forbidden,
}

#[derive(Clone, Copy, PartialEq)]
enum Phase {
    BeforeScore,
    AfterScore,
}

impl Scope {
    fn new(dice: Dice, phase: Phase) -> Self {
        Self {
            numbers: Vec::new(),
            lets: Vec::new(),
            units: vec!["unit".to_owned()],
            has_dice: dice == Dice::Allowed,
            has_score: phase == Phase::AfterScore,
        }
    }
}

/// What a caller needs to know about a generated value.
struct Signature {
    arity: usize,
    has_dice: bool,
}

struct Generator {
    random: ChaCha8Rng,
    name_count: usize,
    values: Vec<Signature>,
}

/// One question with deeply nested dice, and nothing else.
pub fn nested_dice(seed: u64) -> Game {
    let mut generator = Generator::new(seed);
    let values: Vec<Value> = (0..3).map(|index| generator.value(Dice::Allowed, 1 + index)).collect();
    let question = Some(generator.call(2, &Scope::new(Dice::Allowed, Phase::BeforeScore), 1));
    Game { values, question, units: generator.units(2), rounds: 1, ..Game::default() }
}

/// A whole game, fought for up to four rounds.
pub fn game(seed: u64) -> Game {
    let mut generator = Generator::new(seed);
    let values = vec![generator.value(Dice::Forbidden, 1), generator.value(Dice::Allowed, 1)];
    let (before, after) =
        (Scope::new(Dice::Forbidden, Phase::BeforeScore), Scope::new(Dice::Forbidden, Phase::AfterScore));
    let units = generator.pick(&[2, 2, 3, 3, 4]);
    let modulo_3 = |number| Number::Division(Box::new(number), '%', 3);
    Game {
        values,
        before_score: generator.several(1, 2, |generator| generator.step(Phase::BeforeScore)),
        bonuses: generator
            .several(0, 2, |generator| (generator.pick(&["best", "each"]), generator.number(&before, 1))),
        tiebreak: generator.maybe(|generator| generator.number(&before, 0)),
        after_score: generator.several(0, 2, |generator| generator.step(Phase::AfterScore)),
        carries_life: generator.pick(&[true, true, false]),
        next_skill: generator.maybe(|generator| modulo_3(generator.number(&after, 1))),
        loses_save: generator.maybe(|generator| generator.flag(&after, 0)),
        question: generator
            .maybe(|generator| generator.number(&Scope::new(Dice::Allowed, Phase::AfterScore), 1)),
        units: generator.units(units),
        rounds: generator.between(1, 4) as u32,
    }
}

impl Generator {
    fn new(seed: u64) -> Self {
        Self { random: ChaCha8Rng::seed_from_u64(seed), name_count: 0, values: Vec::new() }
    }

    fn between(&mut self, low: i64, high: i64) -> i64 {
        low + i64::from(self.random.next_u32()) % (high - low + 1)
    }

    fn pick<T: Clone>(&mut self, options: &[T]) -> T {
        options[self.between(0, options.len() as i64 - 1) as usize].clone()
    }

    fn several<T>(&mut self, low: i64, high: i64, mut make: impl FnMut(&mut Self) -> T) -> Vec<T> {
        (0..self.between(low, high)).map(|_| make(self)).collect()
    }

    fn maybe<T>(&mut self, make: impl FnOnce(&mut Self) -> T) -> Option<T> {
        (self.between(0, 2) == 0).then(|| make(self))
    }

    fn name(&mut self) -> String {
        self.name_count += 1;
        format!("x{}", self.name_count)
    }

    /// Each unit is on the other side from the one before it, and engages an earlier enemy.
    fn units(&mut self, count: usize) -> Vec<Unit> {
        let mut units: Vec<Unit> = Vec::new();
        for index in 0..count {
            let enemies: Vec<usize> = (0..index).filter(|other| other % 2 != index % 2).collect();
            let foes = if enemies.is_empty() { Vec::new() } else { vec![self.pick(&enemies)] };
            for foe in &foes {
                units[*foe].foes.push(index);
            }
            let save = self.pick(&[None, Some(3), Some(7), Some(8)]);
            units.push(Unit {
                side: index % 2,
                life: self.between(1, 3),
                skill: self.between(0, 2),
                save,
                foes,
            });
        }
        units
    }

    fn lets(&mut self, scope: &mut Scope, depth: u32) -> Vec<(String, Number)> {
        self.several(0, 2, |generator| {
            let amount = if scope.has_dice && generator.between(0, 1) == 0 {
                generator.dice()
            } else {
                generator.number(scope, depth)
            };
            let name = generator.name();
            scope.lets.push(name.clone());
            (name, amount)
        })
    }

    fn value(&mut self, dice: Dice, depth: u32) -> Value {
        let parameters = self.several(0, 2, Self::name);
        let mut scope = Scope { numbers: parameters.clone(), ..Scope::new(dice, Phase::BeforeScore) };
        let lets = self.lets(&mut scope, depth - 1);
        let clause = |generator: &mut Self| {
            let verb = generator.pick(&["gives", "gives", "times", "plus", "minus", "at most", "at least"]);
            let mut inner = scope.clone();
            if verb == "gives" {
                // Listed twice, so that it is picked more often.
                inner.lets.extend(["previous", "previous"].map(str::to_owned));
            }
            Clause { verb, amount: generator.number(&inner, 1), when: generator.flag(&scope, 0) }
        };
        let clauses = self.several(0, 2, clause);
        let (guard, base) = (self.maybe(|generator| generator.flag(&scope, 0)), self.number(&scope, depth));
        self.values.push(Signature { arity: parameters.len(), has_dice: scope.has_dice });
        Value { parameters, lets, guard, base, clauses }
    }

    fn step(&mut self, phase: Phase) -> Step {
        let mut scope = Scope::new(Dice::Allowed, phase);
        let has_foe = self.between(0, 2) > i64::from(scope.has_score);
        if has_foe {
            scope.units.push("foe".to_owned());
        }
        let foes = has_foe.then(|| self.condition(&scope));
        let keys = self.several(0, 2, |generator| generator.number(&scope, 0));
        let lets = self.lets(&mut scope, 0);
        let guard = self.maybe(|generator| generator.flag(&scope, 0));
        let small = |generator: &mut Self| Number::Division(Box::new(generator.number(&scope, 2)), '%', 3);
        let mut writes = vec![Write::AddHits(scope.units[scope.units.len() - 1].clone(), small(self))];
        if has_foe {
            writes.extend(self.maybe(|generator| Write::AddHits("unit".to_owned(), small(generator))));
        } else {
            writes.extend(self.maybe(|generator| Write::SetMark(small(generator))));
            writes.extend(self.maybe(|generator| Write::SetGone(generator.flag(&scope, 1))));
            writes.push(Write::SetShaken(self.flag(&scope, 1)));
        }
        let writes = writes.into_iter().map(|write| (write, self.condition(&scope))).collect();
        Step { foes, keys, lets, guard, writes }
    }

    /// A test that usually holds.
    fn condition(&mut self, scope: &Scope) -> Flag {
        let always = Flag::Compare(Number::Constant(1), ">", Number::Constant(0));
        self.maybe(|generator| generator.flag(scope, 0)).unwrap_or(always)
    }

    fn dice(&mut self) -> Number {
        let (count, faces) =
            self.pick(&[(1, 2), (1, 2), (1, 2), (1, 3), (1, 3), (1, 3), (2, 2), (1, 4), (1, 1)]);
        Number::Dice { count, faces }
    }

    fn leaf(&mut self, scope: &Scope) -> Number {
        let names = [scope.numbers.clone(), scope.lets.clone()].concat();
        match self.between(0, 11) {
            0..=3 if !names.is_empty() => Number::Name(self.pick(&names)),
            4..=6 if scope.has_dice => self.dice(),
            7 if scope.has_score => self.pick(&[Number::Score, Number::Margin]),
            10 | 11 => Number::Constant(self.between(-1, 3)),
            _ => Number::Read(
                self.pick(&scope.units),
                self.pick(&[Key::Life, Key::Skill, Key::Hits, Key::Mark]),
            ),
        }
    }

    fn call(&mut self, value: usize, scope: &Scope, depth: u32) -> Number {
        let arguments = (0..self.values[value].arity).map(|_| self.number(scope, depth)).collect();
        Number::Call(value, self.pick(&scope.units), arguments)
    }

    fn number(&mut self, scope: &Scope, depth: u32) -> Number {
        let Some(depth) = depth.checked_sub(1) else { return self.leaf(scope) };
        let inner = |generator: &mut Self| Box::new(generator.number(scope, depth));
        let callable: Vec<usize> =
            (0..self.values.len()).filter(|at| scope.has_dice || !self.values[*at].has_dice).collect();
        match self.between(0, 19) {
            0..=3 => Number::Arithmetic(inner(self), self.pick(&['+', '+', '-', '*']), inner(self)),
            4 => Number::Division(inner(self), self.pick(&['/', '%']), self.pick(&[2, 3, -2])),
            5 | 6 => Number::If(Box::new(self.flag(scope, depth)), inner(self), inner(self)),
            7 => {
                let scope = Scope { lets: Vec::new(), has_score: false, ..scope.clone() };
                Number::AtStart(Box::new(self.number(&scope, depth)))
            }
            8 => Number::Chart(inner(self)),
            9 if scope.has_dice => Number::OneOf(Box::new(self.list(scope, depth))),
            10 | 11 if !callable.is_empty() => {
                let value = self.pick(&callable);
                self.call(value, scope, depth)
            }
            12 => self.leaf(scope),
            _ => Number::Fold(
                self.pick(&["sum", "sum", "sum", "count", "min", "max"]),
                Box::new(self.list(scope, depth)),
            ),
        }
    }

    fn flag(&mut self, scope: &Scope, depth: u32) -> Flag {
        let inner = |generator: &mut Self| Box::new(generator.flag(scope, depth - 1));
        match self.between(0, 15) {
            0 if depth > 0 => Flag::And(inner(self), inner(self)),
            1 if depth > 0 => Flag::Or(inner(self), inner(self)),
            2 if depth > 0 => Flag::Not(inner(self)),
            3 if depth > 0 => Flag::In(self.leaf(scope), self.list(scope, depth - 1)),
            4 | 5 if depth > 0 => {
                let (name, list, mut scope) = (self.name(), self.list(scope, depth - 1), scope.clone());
                scope.numbers.push(name.clone());
                Flag::Quantified(self.pick(&["any", "all"]), name, list, Box::new(self.flag(&scope, 0)))
            }
            6 if scope.has_dice => Flag::Saves {
                faces: self.pick(&[6, 10]),
                unit: self.pick(&scope.units),
                modifier: self.between(-1, 1),
            },
            7 => Flag::Shaken(self.pick(&scope.units)),
            8 | 9 if scope.has_score => Flag::Loses,
            _ => Flag::Compare(
                self.number(scope, depth),
                self.pick(&["<", "<=", "is", "is not", ">", ">="]),
                self.leaf(scope),
            ),
        }
    }

    /// A count for `roll`, `lowest` or `highest`, which is never above 3.
    fn count(&mut self, scope: &Scope) -> Number {
        match self.leaf(scope) {
            few @ (Number::Constant(_) | Number::Dice { count: 1, faces: ..=3 }) => few,
            any => Number::Fold("min", Box::new(List::Literal(vec![any, Number::Constant(3)]))),
        }
    }

    fn list(&mut self, scope: &Scope, depth: u32) -> List {
        let (name, mut inside) = (self.name(), scope.clone());
        match self.between(0, 9) {
            0..=3 if scope.has_dice => List::Roll(self.count(scope), self.number(scope, depth)),
            4 => List::Keep(
                self.pick(&["lowest", "highest"]),
                self.count(scope),
                Box::new(self.list(scope, depth)),
            ),
            5 | 6 => {
                inside.numbers.push(name.clone());
                let filter = self.maybe(|generator| Box::new(generator.flag(&inside, 0)));
                List::Each {
                    result: self.number(&inside, depth.min(1)),
                    name,
                    list: Box::new(self.list(scope, depth)),
                    filter,
                }
            }
            7 => {
                inside.units = vec![name.clone()];
                let (result, best_by) = (self.leaf(&inside), self.maybe(|generator| generator.leaf(&inside)));
                List::Units {
                    result,
                    name,
                    units: self.pick(&["side.units", "enemy.units", "combat.units"]),
                    best_by,
                }
            }
            _ => List::Literal(self.several(1, 3, |generator| generator.number(scope, depth))),
        }
    }
}
