//! What the page asks the players once a round is scored, and what then follows.

use serde::Serialize;

use crate::diagnostic::Diagnostics;
use crate::export::{self, FieldPath, JsonObject};
use crate::results::{Fates, Step};
use crate::round::Measure;
use crate::run::{Combat, Options, Question, Sequel};
use crate::syntax::ast::Thing;

/// `web/src/engine/protocol.ts` mirrors it.
#[derive(Serialize, Default)]
pub struct RoundEnd {
    questions: Vec<PageQuestion>,
    /// The outcomes that the combat states, although no question leads to them.
    unasked: Vec<Statement>,
    /// The steps after the score, if their dice were rolled.
    steps: Vec<Step>,
    fates: Fates,
    /// All that can follow, each with its chance. It is empty if there is too much to list.
    sequels: Vec<(PageSequel, f64)>,
    /// Why the sequels cannot be worked out.
    errors: Diagnostics,
}

#[derive(Serialize)]
struct PageQuestion {
    /// The title of its step.
    step: String,
    owner: String,
    answers: Vec<Answer>,
    /// An index into `answers`.
    chosen: Option<usize>,
}

#[derive(Serialize)]
struct Answer {
    title: String,
    chance: f64,
    /// What the combat must state to give this answer.
    statements: Vec<Statement>,
}

#[derive(Serialize)]
struct Statement {
    path: FieldPath,
    value: bool,
    owner: String,
    title: String,
}

#[derive(Serialize)]
#[serde(tag = "kind", rename_all = "snake_case")]
enum PageSequel {
    Over { prevailed: Option<String> },
    Next { combat: JsonObject },
}

pub fn round_end(combat: &Combat, seed: Option<u64>) -> RoundEnd {
    let options = Options::default();
    let questions = combat.questions(&options);
    let mut end = RoundEnd {
        questions: questions.asked.iter().map(|question| describe(combat, question)).collect(),
        unasked: questions.unasked.iter().map(|(flag, value)| statement(combat, flag, *value)).collect(),
        ..RoundEnd::default()
    };
    match combat.aftermath(seed, &options) {
        Ok(aftermath) => {
            let describe = |sequel: &Sequel| match sequel {
                Sequel::Next(start) => PageSequel::Next { combat: export::next_round(combat, start) },
                Sequel::Over { prevailed } => PageSequel::Over {
                    prevailed: prevailed.map(|side| combat.roster.sides[side].name.clone()),
                },
            };
            end.sequels =
                aftermath.sequels.iter().map(|(sequel, chance)| (describe(sequel), *chance)).collect();
            (end.steps, end.fates) = (aftermath.steps, aftermath.fates);
        }
        Err(errors) => end.errors = errors,
    }
    end
}

fn describe(combat: &Combat, question: &Question) -> PageQuestion {
    let flags = || question.flags.iter().map(|(flag, _)| flag);
    let statements = |holding: Option<usize>| -> Vec<Statement> {
        flags().enumerate().map(|(index, flag)| statement(combat, flag, holding == Some(index))).collect()
    };
    let mut answers: Vec<Answer> = Vec::new();
    for (index, (flag, chance)) in question.flags.iter().enumerate() {
        answers.push(Answer {
            title: title(combat, flag, true),
            chance: *chance,
            statements: statements(Some(index)),
        });
    }
    let first = &question.flags[0].0;
    if question.chance_of_none > 0.0 {
        let title = if answers.len() == 1 { title(combat, first, false) } else { "None of these".to_owned() };
        answers.push(Answer { title, chance: question.chance_of_none, statements: statements(None) });
    }
    PageQuestion {
        step: combat.rules.program().rulebook.definitions[question.step].title(),
        owner: combat.owner_name(first),
        answers,
        chosen: question.answer,
    }
}

/// What players call it when a flag holds, or when it does not.
fn title(combat: &Combat, flag: &Measure, holds: bool) -> String {
    let definition = &combat.rules.program().rulebook.definitions[flag.id];
    match definition.note("opposite") {
        _ if holds => definition.title(),
        Some(opposite) => opposite.to_owned(),
        None => format!("{}: no", definition.title()),
    }
}

fn statement(combat: &Combat, flag: &Measure, value: bool) -> Statement {
    let roster = &combat.roster;
    let unit = roster.unit_of(flag.thing, flag.owner);
    let listed = |unit: usize| {
        let mut fighters = roster.in_file_order(Thing::Fighter);
        fighters.retain(|fighter| roster.units[unit].fighters.contains(fighter));
        fighters.into_iter().skip(1).position(|fighter| flag.thing == Thing::Fighter && fighter == flag.owner)
    };
    let path = FieldPath {
        side: (flag.thing == Thing::Side).then(|| roster.sides[flag.owner].name.clone()),
        unit: roster.in_file_order(Thing::Unit).into_iter().position(|other| Some(other) == unit),
        fighter: unit.and_then(listed),
        key: combat.rules.program().rulebook.definitions[flag.id].name().to_owned(),
    };
    Statement { path, value, owner: combat.owner_name(flag), title: title(combat, flag, value) }
}
