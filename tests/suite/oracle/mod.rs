//! Checks every figure of `odds` against an independent, brute-force implementation.
//!
//! Games are generated as data. Each is printed as a rule file for the library to run. The oracle enumerates
//! every roll with exact fractions, and shares no code with the library, not even the parser.
//!
//! `ORACLE_SEEDS=FIRST..LAST` gives the ignored test other games than its usual ones.

mod attacks;
mod chance;
mod evaluate;
mod game;
mod generate;
mod play;

use std::collections::{BTreeMap, BTreeSet};
use std::ops::Range;

use rankfile::results::{Method, Odds};
use rankfile::{Combat, CombatFile, Options, Rounds, Rules, Selection, Source};

use game::{Game, NAMES};

/// Figures by name. Each name begins with "chance" or "average", and a missing figure is 0.
type Figures = BTreeMap<String, f64>;

/// A question with so many answers that the odds must be sampled.
const TOO_LARGE: &str = "max(roll(4, d1000)) > 500";

fn combat(game: &Game, names: [&str; 4]) -> Combat {
    let files = vec![Source::new("game.rules", game.rules())];
    let rules =
        Rules::load(&Selection::new(["game.rules"]), &files).unwrap_or_else(|errors| panic!("{errors}"));
    rules.combat(&CombatFile::read(&Source::new("combat.toml", game.combat(names))).unwrap()).unwrap()
}

fn options(game: &Game, first_unit: &str) -> Options {
    let mut options = Options::default();
    options.rounds = Rounds::AtMost(game.rounds);
    if game.question.is_some() {
        let is_present = format!("{first_unit} in Blue.units + Blue.bystanders");
        options.ask.push(format!("if {is_present} then {first_unit}.asked else 0"));
    }
    options
}

fn figures(odds: &Odds) -> Figures {
    let mut figures = Figures::new();
    let mut chance = |name: String, figure: f64| figures.insert(format!("chance: {name}"), figure);
    chance("draw".to_owned(), odds.draw);
    chance("parted".to_owned(), odds.parted);
    chance("undecided".to_owned(), odds.undecided);
    for side in game::SIDES {
        chance(format!("{side} win"), odds.wins[side]);
        chance(format!("{side} prevail"), odds.prevails[side]);
        for margin in &odds.margins[side] {
            chance(format!("{side} by {}", margin.value), margin.chance);
        }
        for ending in &odds.endings {
            chance(format!("{side} prevail in round {}", ending.round), ending.prevails[side]);
            chance(format!("parted in round {}", ending.round), ending.parted);
            chance(format!("undecided in round {}", ending.round), ending.undecided);
        }
    }
    for answer in
        odds.answers.iter().filter(|answer| answer.ask != TOO_LARGE).flat_map(|answer| &answer.values)
    {
        chance(format!("answer {}", answer.value), answer.chance);
    }
    for (kind, fates) in [("chance", &odds.fates.chances), ("average", &odds.fates.averages)] {
        for (unit, own) in fates {
            figures.extend(own.iter().map(|(key, figure)| (format!("{kind}: {unit}.{key}"), *figure)));
        }
    }
    figures.insert("average: rounds".to_owned(), odds.average_rounds);
    figures.extend(odds.scores.iter().map(|(side, score)| (format!("average: score of {side}"), *score)));
    for (side, left) in odds.left.iter().flat_map(|left| &left.sides) {
        figures.insert(format!("average: left of {side}"), left.total.average);
        figures
            .extend(left.units.iter().map(|(unit, left)| (format!("average: left of {unit}"), left.average)));
    }
    figures
}

/// Each name in either map, with its value in the first and in the second.
fn paired<'a>(first: &'a Figures, second: &'a Figures) -> impl Iterator<Item = (&'a str, f64, f64)> {
    let names: BTreeSet<&String> = first.keys().chain(second.keys()).collect();
    let figure = |figures: &Figures, name: &String| figures.get(name).copied().unwrap_or(0.0);
    names.into_iter().map(move |name| (name.as_str(), figure(first, name), figure(second, name)))
}

fn differences(wanted: &Figures, found: &Figures) -> Vec<String> {
    let differ = paired(wanted, found)
        .filter(|(_, wanted, found)| (wanted - found).abs() > 1e-9 * wanted.abs().max(1.0));
    differ.map(|(name, wanted, found)| format!("{name} is {found}, not {wanted}")).collect()
}

/// Compares the games that can be enumerated within `budget` and have exact odds, and returns how many there were.
fn compare(generate: fn(u64) -> Game, seeds: Range<u64>, budget: u64) -> usize {
    let agrees = |seed: &u64| {
        let game = generate(*seed);
        let Some(wanted) = game.enumerate(budget) else { return false };
        let describe =
            || format!("seed {seed}, {} rounds\n{}\n{}", game.rounds, game.rules(), game.combat(NAMES));
        let odds = combat(&game, NAMES)
            .odds(&options(&game, NAMES[0]))
            .unwrap_or_else(|errors| panic!("{}\n{errors}", describe()));
        let is_exact = odds.method == Method::Exact;
        let differences = differences(&wanted, &figures(&odds));
        assert!(!is_exact || differences.is_empty(), "{}\n{}", describe(), differences.join("\n"));
        is_exact
    };
    seeds.filter(agrees).count()
}

#[test]
fn nested_dice_have_the_odds_that_enumeration_finds() {
    assert!(compare(generate::nested_dice, 0..400, 10_000) > 300);
}

#[test]
fn whole_games_have_the_odds_that_enumeration_finds() {
    assert!(compare(generate::game, 0..120, 40_000) > 60);
}

#[test]
#[ignore = "slow; run it with `cargo test-slow`"]
fn many_more_have_the_odds_that_enumeration_finds() {
    let seeds = std::env::var("ORACLE_SEEDS").unwrap_or_else(|_| "1000..1500".to_owned());
    let (first, last) = seeds.split_once("..").unwrap();
    let seeds: Range<u64> = first.parse().unwrap()..last.parse().unwrap();
    let questions = compare(generate::nested_dice, 4 * seeds.start..4 * seeds.end, 200_000);
    let games = compare(generate::game, seeds.clone(), 200_000);
    println!("{questions} questions and {games} games agree");
    let seed_count = seeds.count();
    assert!(questions > 2 * seed_count && games > seed_count / 2);
}

#[test]
fn a_seeded_fight_comes_out_only_as_enumeration_says_that_it_can() {
    for (possible, game) in
        (0..).map(generate::game).filter_map(|game| Some((game.enumerate(10_000)?, game))).take(30)
    {
        let (combat, mut options) = (combat(&game, NAMES), options(&game, NAMES[0]));
        for seed in 0..10 {
            options.seed = seed;
            let fight = combat.fight(&options).unwrap();
            let first = &fight.rounds[0].sheet;
            let result =
                first.winner.as_ref().map_or("draw".to_owned(), |side| format!("{side} by {}", first.margin));
            let no_winner = if fight.over { "parted" } else { "undecided" };
            let ending = fight.prevailed.map_or(no_winner.to_owned(), |side| format!("{side} prevail"));
            for event in [result, format!("{ending} in round {}", fight.rounds.len())] {
                assert!(possible.get(&format!("chance: {event}")) > Some(&0.0), "{event}\n{}", game.rules());
            }
        }
    }
}

#[test]
fn renaming_the_units_changes_no_figure_without_a_warning() {
    const RENAMED: [&str; 4] = ["Zebras", "Yaks", "Wolves", "Voles"];
    let mut changed = 0;
    let has_tie = |game: &Game| game.units.len() > 2 && game.rules().contains("best(");
    for game in
        (0..).map(generate::game).filter(has_tie).filter(|game| game.enumerate(10_000).is_some()).take(40)
    {
        let [plain, renamed] =
            [NAMES, RENAMED].map(|names| combat(&game, names).odds(&options(&game, names[0])).unwrap());
        let original_name =
            |name: String| RENAMED.iter().zip(NAMES).fold(name, |name, (new, old)| name.replace(new, old));
        let other =
            figures(&renamed).into_iter().map(|(name, figure)| (original_name(name), figure)).collect();
        if !differences(&figures(&plain), &other).is_empty() {
            changed += 1;
            for odds in [plain, renamed] {
                assert!(
                    odds.heading.warnings.iter().any(|it| it.code() == "decided_by_name"),
                    "{}",
                    game.rules()
                );
            }
        }
    }
    assert!(changed > 0);
}

struct SampledChance {
    exact: f64,
    sampled: f64,
    trials: f64,
    stated_error: f64,
}

/// Samples some games and checks their figures. Returns each chance that is neither rare nor near certain.
fn sample_games(games: usize) -> Vec<SampledChance> {
    let known = (0..)
        .map(generate::game)
        .zip(0..)
        .filter_map(|(game, seed)| Some((game.enumerate(20_000)?, game, seed)));
    let is_uncertain =
        |(name, chance): (&String, &f64)| name.starts_with("chance") && (0.05..0.95).contains(chance);
    let mut chances = Vec::new();
    for (exact, game, seed) in known.filter(|(exact, ..)| exact.iter().any(is_uncertain)).take(games) {
        let mut options = options(&game, NAMES[0]);
        options.ask.push(TOO_LARGE.to_owned());
        options.seed = seed;
        let odds = combat(&game, NAMES).odds(&options).unwrap();
        let Method::Sampled { trials, error, .. } = odds.method else { panic!("seed {seed} is not sampled") };
        for (name, exact, found) in paired(&exact, &figures(&odds)) {
            // No figure may be far out, and what cannot happen may not come up at all.
            let allowed = if name.starts_with("chance") {
                3.0 * error * f64::from(exact > 0.0)
            } else {
                0.05 * exact.abs().max(2.0)
            };
            assert!((found - exact).abs() <= allowed, "seed {seed}: {name} is {found}, not {exact}");
            if is_uncertain((&name.to_owned(), &exact)) {
                chances.push(SampledChance {
                    exact,
                    sampled: found,
                    trials: trials as f64,
                    stated_error: error,
                });
            }
        }
    }
    chances
}

#[test]
fn sampled_odds_are_near_those_that_enumeration_finds() {
    assert!(sample_games(3).len() > 5);
}

#[test]
#[ignore = "slow; run it with `cargo test-slow`"]
fn sampled_odds_miss_as_often_as_they_claim() {
    let chances = sample_games(200);
    let share = |misses: usize| misses as f64 / chances.len() as f64;
    let past_stated =
        share(chances.iter().filter(|it| (it.sampled - it.exact).abs() > it.stated_error).count());
    // The stated error is that of an even chance, which is the widest. Against its own, each misses 1 time in 20.
    let own_error = |exact: f64, trials: f64| 1.96 * (exact * (1.0 - exact) / trials).sqrt();
    let past_own = share(
        chances.iter().filter(|it| (it.sampled - it.exact).abs() > own_error(it.exact, it.trials)).count(),
    );
    println!(
        "of {} chances, {past_stated:.4} are past the stated error and {past_own:.4} past their own",
        chances.len()
    );
    assert!(past_stated <= 0.05 && (0.03..0.07).contains(&past_own));
}
