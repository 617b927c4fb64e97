//! Plays a game's steps and rounds over every roll, and adds up the figures that `odds` gives.

use std::collections::{BTreeMap, BTreeSet};

use num_rational::BigRational;
use num_traits::{ToPrimitive, Zero};

use super::Figures;
use super::chance::{BUDGET, Distribution};
use super::evaluate::{Context, State, UnitState};
use super::game::{Game, NAMES, Number, SIDES, Step, Write};

#[derive(Clone, Copy, PartialEq, Eq, PartialOrd, Ord)]
struct Actor {
    unit: usize,
    /// The enemy that the unit acts on, if the step names one.
    foe: Option<i64>,
}

#[derive(Clone, PartialEq, Eq, PartialOrd, Ord)]
enum Change {
    Hits(usize, i64),
    Mark(usize, i64),
    Shaken(usize, bool),
    Gone(usize, bool),
}

fn is_in_combat(unit: &UnitState) -> bool {
    unit.hits < unit.life && !unit.gone
}

impl Game {
    fn context<'a>(&'a self, state: &'a State, Actor { unit, foe }: Actor) -> Context<'a> {
        let context = Context::new(self, state, unit);
        foe.map_or(context.clone(), |foe| context.with("foe", foe))
    }

    /// The actors of a step, each with the `by` keys that put it in a wave.
    fn actors(&self, step: &Step, state: &State) -> Distribution<Vec<(Vec<i64>, Actor)>> {
        let mut candidates = Vec::new();
        for unit in (0..self.units.len()).filter(|unit| state.units[*unit].is_engaged) {
            let foes = Context::new(self, state, unit).units("enemy.units").into_iter().map(Some);
            let foes = if step.foes.is_some() { foes.collect() } else { vec![None] };
            candidates.extend(foes.into_iter().map(|foe| Actor { unit, foe }));
        }
        let entry = |actor: Actor| {
            let context = self.context(state, actor);
            let keys = Distribution::joint(step.keys.iter().map(|key| context.number(key)));
            context
                .passes(step.foes.as_ref())
                .flat_map(|&acts| keys.map(|keys| acts.then(|| (keys.clone(), actor))))
        };
        Distribution::joint(candidates.into_iter().map(entry))
            .map(|all| all.iter().flatten().cloned().collect())
    }

    fn act(&self, step: &Step, state: &State, actor: Actor) -> Distribution<Vec<Change>> {
        self.context(state, actor).bind(&step.lets, &|context| {
            let changes = Distribution::joint(step.writes.iter().map(|(write, when)| {
                let change = match write {
                    Write::AddHits(unit, amount) => context
                        .number(amount)
                        .map(|hits| Change::Hits(context.names[unit.as_str()] as usize, *hits)),
                    Write::SetMark(amount) => {
                        context.number(amount).map(|mark| Change::Mark(actor.unit, *mark))
                    }
                    Write::SetShaken(flag) => {
                        context.flag(flag).map(|flag| Change::Shaken(actor.unit, *flag))
                    }
                    Write::SetGone(flag) => context.flag(flag).map(|flag| Change::Gone(actor.unit, *flag)),
                };
                context.flag(when).flat_map(|&holds| change.map(|change| holds.then(|| change.clone())))
            }));
            let passes = context.passes(step.guard.as_ref());
            passes.flat_map(|&passes| {
                changes.map(
                    |changes| if passes { changes.iter().flatten().cloned().collect() } else { Vec::new() },
                )
            })
        })
    }

    /// Everyone in a wave acts on the combat as it was before the wave. No game adds a negative number of hits.
    fn wave(&self, step: &Step, before: &State, actors: &[Actor]) -> Distribution<State> {
        actors.iter().fold(Distribution::certain(before.clone()), |states, actor| {
            let acts = self.act(step, before, *actor);
            states.flat_map(|state| {
                acts.map(|changes| {
                    let mut state = state.clone();
                    for change in changes {
                        match *change {
                            Change::Hits(unit, hits) => {
                                let unit = &mut state.units[unit];
                                unit.hits = unit.life.min(unit.hits + hits);
                            }
                            Change::Mark(unit, mark) => state.units[unit].mark = mark,
                            Change::Shaken(unit, flag) => state.units[unit].shaken = flag,
                            Change::Gone(unit, flag) => state.units[unit].gone = flag,
                        }
                    }
                    state
                })
            })
        })
    }

    fn step(&self, step: &Step, state: &State) -> Distribution<State> {
        self.actors(step, state).flat_map(|actors| {
            let waves: BTreeSet<&Vec<i64>> = actors.iter().map(|(keys, _)| keys).collect();
            waves.into_iter().rev().fold(Distribution::certain(state.clone()), |states, wave| {
                let actors: Vec<Actor> =
                    actors.iter().filter(|(keys, _)| keys == wave).map(|(_, actor)| *actor).collect();
                states.flat_map(|state| self.wave(step, state, &actors))
            })
        })
    }

    /// The units of a side that are engaged and still in the combat.
    fn standing(&self, state: &State, side: usize) -> Vec<usize> {
        let counts = |unit: &usize| state.units[*unit].is_engaged && is_in_combat(&state.units[*unit]);
        (0..self.units.len()).filter(|unit| self.units[*unit].side == side).filter(counts).collect()
    }

    fn score(&self, state: &State) -> State {
        let points = |side: usize, scope: &str, amount: &Number| {
            let each = self
                .standing(state, side)
                .into_iter()
                .map(|unit| Context::new(self, state, unit).number(amount).into_certain());
            if scope == "best" { each.max().unwrap_or(0) } else { each.sum() }
        };
        let mut scores = [0, 1]
            .map(|side| self.bonuses.iter().map(|(scope, amount)| points(side, scope, amount)).sum::<i64>());
        if let Some(tiebreak) = &self.tiebreak
            && scores[0] == scores[1]
        {
            scores = [0, 1].map(|side| scores[side] + points(side, "each", tiebreak));
        }
        State { scores, ..state.clone() }
    }

    fn round(&self, state: &State) -> Distribution<State> {
        let steps = |steps: &[Step], states: Distribution<State>| {
            steps.iter().fold(states, |states, step| states.flat_map(|state| self.step(step, state)))
        };
        let scored =
            steps(&self.before_score, Distribution::certain(state.clone())).map(|state| self.score(state));
        steps(&self.after_score, scored)
    }

    /// The state at the start of the next round. The combat is over if nobody is then engaged.
    fn next(&self, state: &State) -> State {
        let stays = |unit: usize| state.units[unit].is_present && is_in_combat(&state.units[unit]);
        let mut next = state.at_start();
        for (index, unit) in next.units.iter_mut().enumerate() {
            let context = Context::new(self, state, index);
            unit.is_present = stays(index);
            unit.is_engaged = stays(index) && self.units[index].foes.iter().any(|foe| stays(*foe));
            if self.carries_life {
                unit.life -= state.units[index].hits;
            }
            if let Some(skill) = &self.next_skill {
                unit.skill = context.number(skill).into_certain();
            }
            if self.loses_save.as_ref().is_some_and(|when| context.flag(when).into_certain()) {
                unit.save = None;
            }
            if !unit.is_present {
                *unit = UnitState::default();
            }
        }
        next
    }

    /// Computes the exact figures. Returns `None` if that would visit more than `budget` outcomes.
    pub fn enumerate(&self, budget: u64) -> Option<Figures> {
        BUDGET.set(budget);
        let first = self.units.iter().map(|unit| UnitState {
            is_present: true,
            is_engaged: true,
            life: unit.life,
            skill: unit.skill,
            save: unit.save,
            ..UnitState::default()
        });
        let first = State { units: first.collect(), scores: [0, 0] }.at_start();
        // Each state comes with the flags that have held in an earlier round.
        let mut ongoing = Distribution::certain((first, BTreeSet::<String>::new()));
        let mut sums: BTreeMap<String, BigRational> = BTreeMap::new();
        for round in 1..=self.rounds {
            let ended = ongoing
                .flat_map(|(state, held)| self.round(state).map(|state| (state.clone(), held.clone())));
            ongoing.chances.clear();
            for ((state, mut held), chance) in ended.chances {
                let next = self.next(&state);
                let continues = next.units.iter().any(|unit| unit.is_engaged);
                let mut add =
                    |name: String, amount: BigRational| *sums.entry(name).or_default() += amount * &chance;
                self.add_figures(&state, round, continues, &mut held, &mut add);
                if continues {
                    *ongoing.chances.entry((next, held)).or_insert_with(BigRational::zero) += chance;
                }
            }
        }
        (BUDGET.get() > 0)
            .then(|| sums.into_iter().map(|(name, sum)| (name, sum.to_f64().unwrap())).collect())
    }

    /// Adds to each figure the contribution of one state at the end of a round.
    fn add_figures(
        &self,
        state: &State,
        round: u32,
        continues: bool,
        held: &mut BTreeSet<String>,
        add: &mut dyn FnMut(String, BigRational),
    ) {
        let is_last = !continues || round == self.rounds;
        // A unit that has left has no facts to ask about, so the question is put to a unit that is still there.
        if is_last && let Some(question) = &self.question {
            let answers = if state.units[0].is_present {
                Context::new(self, state, 0).number(question)
            } else {
                Distribution::certain(0)
            };
            for (answer, chance) in answers.chances {
                add(format!("chance: answer {answer}"), chance);
            }
        }
        let mut add = |name: String, amount: i64| add(name, BigRational::from_integer(amount.into()));
        add("average: rounds".to_owned(), 1);
        if round == 1 {
            let margin = state.scores[0] - state.scores[1];
            let winner = SIDES[usize::from(margin < 0)];
            add(
                format!("chance: {}", if margin == 0 { "draw".to_owned() } else { format!("{winner} win") }),
                1,
            );
            add(format!("chance: {winner} by {}", margin.abs()), i64::from(margin != 0));
            for (side, score) in SIDES.iter().zip(state.scores) {
                add(format!("average: score of {side}"), score);
            }
        }
        let [blue_stands, red_stands] = [0, 1].map(|side| !self.standing(state, side).is_empty());
        let ending = if continues {
            "undecided"
        } else if blue_stands == red_stands {
            "parted"
        } else if blue_stands {
            "Blue prevail"
        } else {
            "Red prevail"
        };
        add(format!("chance: {ending} in round {round}"), 1);
        add(format!("chance: {ending}"), i64::from(is_last));
        for (index, (unit, name)) in
            state.units.iter().zip(NAMES).enumerate().filter(|(_, (unit, _))| unit.is_present)
        {
            add(format!("average: {name}.hits"), unit.hits);
            add(format!("average: {name}.mark"), unit.mark);
            for (flag, holds) in [("shaken", unit.shaken), ("gone", unit.gone)] {
                let figure = format!("chance: {name}.{flag}");
                if holds && held.insert(figure.clone()) {
                    add(figure, 1);
                }
            }
            if self.rounds > 1 && (is_last || !is_in_combat(unit)) {
                add(format!("average: left of {name}"), unit.life - unit.hits);
                add(format!("average: left of {}", SIDES[self.units[index].side]), unit.life - unit.hits);
            }
        }
    }
}
