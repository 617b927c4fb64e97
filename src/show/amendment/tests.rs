//! Pastes the amendment of every definition and group of some shipped games. Asking `show` for each would be slow.

use indexmap::{IndexMap, IndexSet};
use serde_json::Value;

use super::*;
use crate::combat::Sense;
use crate::diagnostic::Source;
use crate::run::{CombatFile, Options, Selection};

/// Loads a pack of these amendments, which must pass `check` on the current rules.
fn paste(game: &str, amendments: &[String]) -> Rules {
    let text = format!("ruleset x\nextends {game}\n{}\n", amendments.join("\n"));
    let loaded = Rules::load(&Selection::new(["x.rules"]), &vec![Source::new("x.rules", text)]);
    let rules = loaded.unwrap_or_else(|errors| panic!("{errors}"));
    let report = rules.check();
    assert!(report.passed() && rules.identity().release.is_none(), "{}", report.diagnostics());
    rules
}

/// The chance of each margin, to nine places.
fn margins(rules: &Rules, combat: &str) -> Vec<String> {
    fn figures(value: &Value) -> Vec<String> {
        match value {
            Value::Array(items) => items.iter().flat_map(figures).collect(),
            Value::Object(fields) => fields.values().flat_map(figures).collect(),
            other => other.as_f64().map(|figure| format!("{figure:.9}")).into_iter().collect(),
        }
    }
    let file = CombatFile::read(&Source::new("combat.toml", combat)).unwrap();
    let odds = rules.combat(&file).unwrap().odds(&Options::default()).unwrap();
    let odds = serde_json::to_value(odds).unwrap();
    ["margins", "chances", "averages"].iter().flat_map(|key| figures(&odds[key])).collect()
}

fn assert_all_can_be_pasted(game: &str, combat: &str) {
    let rules = Rules::shipped(game).unwrap();
    let (program, rulebook) = (rules.program(), &rules.program().rulebook);
    let write = |target, words| amendment(&rules, target, &Query::new(words)).unwrap();

    // A roll shares its amendment with the score that it needs.
    let restated: IndexSet<_> = rulebook.ids().map(|id| write(Target::Definition(id), "")).collect();
    assert_eq!(margins(&paste(game, &Vec::from_iter(restated)), combat), margins(&rules, combat));

    let rolls = || rulebook.ids().filter(|id| program.checked[*id].signature.is_roll);
    for words in ["reroll", "reroll 1s", "reroll successes"] {
        paste(game, &rolls().map(|id| write(Target::Definition(id), words)).collect::<Vec<_>>());
    }

    // The groups that are off may exclude each other, so each has a pack of its own.
    let (on, off): (Vec<_>, Vec<_>) =
        (0..rulebook.groups.len()).partition(|index| rulebook.groups[*index].on);
    paste(game, &on.into_iter().map(|index| write(Target::Group(index), "")).collect::<Vec<_>>());
    for index in off {
        paste(game, &[write(Target::Group(index), "")]);
    }
}

const BLOCKS: &str = include_str!("../../../examples/blocks.toml");

#[test]
fn every_amendment_of_whfb8_can_be_pasted() {
    assert_all_can_be_pasted("whfb8", BLOCKS);
}

#[test]
fn every_amendment_of_old_world_can_be_pasted() {
    assert_all_can_be_pasted("old_world", BLOCKS);
}

#[test]
fn every_amendment_of_sovl_can_be_pasted() {
    assert_all_can_be_pasted("sovl", include_str!("../../../examples/sovl/charge.toml"));
}

#[test]
fn every_printed_name_can_be_declared_again() {
    for game in ["whfb6", "old_world"] {
        let rules = Rules::shipped(game).unwrap().for_names(&[]).unwrap();
        let program = rules.program();
        let amendment = |name: &str| match program.sense(&name.replace('X', "1"))? {
            Sense::Printed(meaning) if meaning.origin.group.is_none() => {
                of_printed(&program.rulebook, &meaning)
            }
            _ => None,
        };
        let names = program.rulebook.printed.names();
        let amendments = names.iter().filter_map(|(_, name, _)| amendment(&name.literal.text));
        // Two names may differ only in their punctuation, and then their house rules are called the same.
        let by_name: IndexMap<String, String> =
            amendments.map(|it| (it.split(' ').nth(2).unwrap().to_owned(), it)).collect();
        assert!(by_name.len() > 50);
        paste(game, &by_name.into_values().collect::<Vec<_>>());
    }
}
