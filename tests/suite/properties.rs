//! What must hold for any combat under every shipped edition.

use std::sync::LazyLock;

use proptest::prelude::*;
use proptest::sample::{select, subsequence};
use rankfile::results::{Method, Odds};
use rankfile::{Combat, CombatFile, Options, Rounds, Rules, Selection, Source};
use serde_json::{Value, json};

use crate::support::{ROOT, seeded_config};

static EDITIONS: LazyLock<Vec<Rules>> = LazyLock::new(|| {
    let names = ["whfb4", "whfb4_faq", "whfb6", "whfb6_faq", "whfb7", "whfb8", "old_world", "wap3"];
    names.map(|name| Rules::shipped(name).unwrap()).into()
});

const SPECIAL: &[&str] = &[
    "charged",
    "standard",
    "musician",
    "battle_standard",
    "high_ground",
    "stubborn",
    "fear",
    "frenzy",
    "hatred",
    "skirmishers",
];

fn unit(max_models: i64) -> impl Strategy<Value = Value> {
    let size = (
        1..=max_models,
        1..=6,
        0..=3i64,
        select(&["infantry", "infantry", "cavalry", "monstrous_infantry"][..]),
    );
    let profile = (2..=5, 3..=5, 3..=4, 2..=4, 5..=9, 4..=7);
    let weapon = select(&["hand_weapon", "spear", "great_weapon"][..]);
    (size, profile, weapon, subsequence(SPECIAL, 0..3), prop::bool::weighted(0.3)).prop_map(
        |((models, width, wounds, kind), (ws, s, t, i, ld, save), weapon, special, has_champion)| {
            json!({
                "models": models, "width": width, "wounds_taken": wounds.min(models), "type": kind,
                "m": 4, "ws": ws, "s": s, "t": t, "i": i, "a": 1, "ld": ld, "save": save,
                "weapon": weapon, "special": special,
                "fighter": if has_champion { json!([{ "name": "Leader", "role": "champion", "a": 2 }]) } else { json!([]) },
            })
        },
    )
}

/// Units on alternate sides, each after the first attacking an earlier enemy.
fn units(count: std::ops::RangeInclusive<usize>, max_models: i64) -> impl Strategy<Value = Vec<Value>> {
    let attack = (select(&["front", "flank", "rear"][..]), any::<prop::sample::Index>());
    prop::collection::vec((unit(max_models), attack), count).prop_map(|units| {
        let place = |(index, (mut unit, (arc, target))): (usize, (Value, (&str, prop::sample::Index)))| {
            unit["name"] = format!("Unit {index}").into();
            unit["side"] = ["Blue", "Red"][index % 2].into();
            if index > 0 {
                let target = index - 1 - 2 * target.index(index.div_ceil(2));
                unit["engages"] = json!({ format!("Unit {target}"): arc });
            }
            unit
        };
        units.into_iter().enumerate().map(place).collect()
    })
}

fn combat(rules: &Rules, units: &[Value]) -> Combat {
    let source = Source::new("combat.json", json!({ "unit": units }).to_string());
    rules.combat(&CombatFile::read(&source).unwrap()).unwrap()
}

/// The same units, with each side under the other's name and listed in the opposite order.
fn mirrored(units: &[Value]) -> Vec<Value> {
    let mut units: Vec<Value> = units.iter().rev().cloned().collect();
    for unit in &mut units {
        unit["side"] = if unit["side"] == "Blue" { "Red" } else { "Blue" }.into();
    }
    units
}

fn other_side(side: &str) -> &'static str {
    if side == "Blue" { "Red" } else { "Blue" }
}

fn rounds(count: u32) -> Options {
    let mut options = Options::default();
    options.rounds = Rounds::AtMost(count);
    options
}

/// Each figure of a result's fates, in an order that does not depend on the file's.
fn figures(fates: &rankfile::results::Fates) -> Vec<(String, f64)> {
    let all = fates.chances.iter().chain(&fates.averages);
    let mut figures: Vec<_> = all
        .flat_map(|(owner, own)| own.iter().map(move |(key, it)| (format!("{owner}.{key}"), *it)))
        .collect();
    figures.sort_by(|(a, _), (b, _)| a.cmp(b));
    figures
}

#[track_caller]
fn assert_figures_close(first: &[(String, f64)], second: &[(String, f64)]) {
    let alike = first.len() == second.len()
        && first
            .iter()
            .zip(second)
            .all(|((a_name, a), (b_name, b))| a_name == b_name && (a - b).abs() < 1e-9);
    assert!(alike, "{first:?}\n{second:?}");
}

proptest! {
    #![proptest_config(seeded_config(24))]

    #[test]
    fn swapping_the_sides_mirrors_the_result(units in units(2..=5, 30)) {
        for rules in EDITIONS.iter() {
            let [plain, mirror] = [units.clone(), mirrored(&units)].map(|units| combat(rules, &units).resolve(&rounds(1)).unwrap());
            for side in &plain.sheet.sides {
                let counterpart = mirror.sheet.sides.iter().find(|it| it.name == other_side(&side.name)).unwrap();
                let points = |side: &rankfile::results::Side| side.lines.iter().map(|line| line.points).collect::<Vec<_>>();
                prop_assert_eq!(points(side), points(counterpart));
                prop_assert_eq!(side.score, points(side).iter().sum::<i64>());
            }
            prop_assert_eq!(plain.sheet.winner.as_deref().map(other_side), mirror.sheet.winner.as_deref());
            assert_figures_close(&figures(&plain.fates), &figures(&mirror.fates));
        }
    }

    #[test]
    fn the_order_of_the_units_changes_nothing(
        (units, shuffled) in units(3..=5, 30).prop_flat_map(|units| (Just(units.clone()), Just(units).prop_shuffle()))
    ) {
        let rules = &EDITIONS[units[0]["models"].as_u64().unwrap() as usize % EDITIONS.len()];
        let [plain, reordered] = [units, shuffled].map(|units| combat(rules, &units).resolve(&rounds(1)).unwrap());
        prop_assert_eq!((plain.sheet.winner, plain.sheet.margin), (reordered.sheet.winner, reordered.sheet.margin));
        prop_assert_eq!(figures(&plain.fates), figures(&reordered.fates));
    }

    #[test]
    fn the_tape_scores_as_the_explaining_evaluator_does(
        mut units in units(2..=4, 30),
        changes in prop::collection::vec((1..40i64, 0..6i64), 4),
    ) {
        let names: Vec<String> = (0..units.len()).map(|index| format!("Unit {index}")).collect();
        let open: Vec<(&str, &str)> = names.iter().flat_map(|name| [(&**name, "models"), (&**name, "wounds_taken")]).collect();
        let values: Vec<i64> = changes[..units.len()].iter().flat_map(|&(models, wounds)| [models, wounds]).collect();
        let before = units.clone();
        for (unit, (models, wounds)) in units.iter_mut().zip(changes) {
            (unit["models"], unit["wounds_taken"]) = (models.into(), wounds.into());
        }
        for rules in EDITIONS.iter() {
            let sides = combat(rules, &units).resolve(&rounds(1)).unwrap().sheet.sides;
            let scored = combat(rules, &before).scorer(&open).unwrap().score(&values).unwrap();
            prop_assert_eq!(scored, [sides[0].score, sides[1].score]);
        }
    }
}

proptest! {
    #![proptest_config(seeded_config(5))]

    #[test]
    fn exact_odds_sum_to_one_and_mirror(units in units(2..=3, 8)) {
        for rules in EDITIONS.iter() {
            let [plain, mirror] = [units.clone(), mirrored(&units)].map(|units| combat(rules, &units).odds(&rounds(1)).unwrap());
            prop_assert_eq!(plain.method, Method::Exact);
            prop_assert!((plain.wins.values().sum::<f64>() + plain.draw - 1.0).abs() < 1e-9);
            prop_assert!((plain.wins["Blue"] - mirror.wins["Red"]).abs() < 1e-9);
            prop_assert!((plain.undecided - mirror.undecided).abs() < 1e-9);
            assert_figures_close(&figures(&plain.fates), &figures(&mirror.fates));
        }
    }
}

/// Asserts that each chance is within four standard errors of how often it came up in seeded fights.
fn assert_agrees(combat: &Combat, odds: &Odds, mut options: Options, fights: u64) {
    let mut seen = std::collections::BTreeMap::<String, f64>::new();
    for seed in 0..fights {
        options.seed = seed;
        let fight = combat.fight(&options).unwrap();
        let fates = fight.rounds.iter().flat_map(|round| &round.fates.chances);
        let mut events: std::collections::BTreeSet<String> =
            fates.flat_map(|(owner, own)| own.keys().map(move |key| format!("{owner}.{key}"))).collect();
        events.insert(fight.rounds[0].sheet.winner.clone().unwrap_or_else(|| "draw".to_owned()));
        if !fight.over {
            events.insert("undecided".to_owned());
        }
        for event in events {
            *seen.entry(event).or_default() += 1.0 / fights as f64;
        }
    }
    let fates = odds
        .fates
        .chances
        .iter()
        .flat_map(|(owner, own)| own.iter().map(move |(key, it)| (format!("{owner}.{key}"), *it)));
    let others = [("draw".to_owned(), odds.draw), ("undecided".to_owned(), odds.undecided)];
    for (event, chance) in fates.chain(odds.wins.clone()).chain(others) {
        let share = seen.remove(&event).unwrap_or(0.0);
        let allowed = 4.0 * (chance * (1.0 - chance) / fights as f64).abs().sqrt() + 2.0 / fights as f64;
        assert!(
            (share - chance).abs() <= allowed,
            "{}: {event} has a chance of {chance}, but came up {share}",
            odds.heading.rules.name
        );
    }
    assert!(seen.is_empty(), "these came up, but have no chance: {seen:?}");
}

fn assert_agrees_in_every_edition(example: &str, round_count: u32, fights: u64) {
    let text = std::fs::read_to_string(format!("{ROOT}/examples/{example}")).unwrap();
    let file = CombatFile::read(&Source::new(example, text)).unwrap();
    for rules in EDITIONS.iter() {
        let combat = rules.combat(&file).unwrap();
        let odds = combat.odds(&rounds(round_count)).unwrap();
        assert_eq!(odds.method, Method::Exact, "{}", odds.heading.rules.name);
        assert_agrees(&combat, &odds, rounds(round_count), fights);
    }
}

#[test]
fn exact_odds_agree_with_seeded_fights_over_three_rounds() {
    assert_agrees_in_every_edition("blocks.toml", 3, 50);
}

#[test]
fn exact_odds_agree_with_seeded_fights_of_four_units() {
    assert_agrees_in_every_edition("figure-3-full.toml", 1, 50);
}

#[test]
#[ignore = "slow; run it with `cargo test-slow`"]
fn exact_odds_agree_with_hundreds_of_seeded_fights() {
    assert_agrees_in_every_edition("blocks.toml", 3, 300);
    assert_agrees_in_every_edition("figure-3-full.toml", 1, 300);
}

#[test]
fn independent_packs_give_one_result_in_any_order() {
    let packs = ["griffon_banner", "legion_standards", "holy_banner", "strength_in_numbers"];
    let units = [
        json!({ "name": "Guard", "side": "Blue", "models": 40, "width": 5, "griffon_banner": true,
                "legion_standards": 1, "holy_banner": true }),
        json!({ "name": "Mob", "side": "Red", "models": 45, "width": 5, "ld": 7, "strength_in_numbers": true }),
    ];
    let orders = (0..256).map(|code| [0, 2, 4, 6].map(|shift| packs[code >> shift & 3]));
    let results: Vec<_> = orders
        .filter(|order| packs.iter().all(|pack| order.contains(pack)))
        .map(|order| {
            Rules::load(&Selection::new(order.map(|pack| format!("house/{pack}"))), &Vec::new()).unwrap()
        })
        .map(|rules| combat(&rules, &units).resolve(&rounds(1)).unwrap())
        .collect();
    assert_eq!(results.len(), 24);
    assert!(results.iter().all(|result| json!(result) == json!(results[0])));
    // Four ranks doubled, against outnumbering alone. The Mob test on 7, plus 3 for ranks, less 7.
    assert_eq!([results[0].sheet.sides[0].score, results[0].sheet.sides[1].score], [8, 1]);
    assert!((results[0].fates.chances["Mob"]["broken"] - 33.0 / 36.0).abs() < 1e-12);
}
