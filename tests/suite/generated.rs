//! Checks that the tape agrees with the evaluator, on generated rules.
//!
//! `resolve` evaluates a combat with concrete numbers. `odds` and `Scorer` compile the same rules to a tape.

use std::collections::BTreeMap;

use proptest::prelude::*;
use proptest::sample::select;
use rankfile::results::Resolution;
use rankfile::{Combat, CombatFile, Diagnostics, Options, Rules, Selection, Source};

use crate::support::seeded_config;

fn one_of(texts: &'static [&'static str]) -> impl Strategy<Value = String> + Clone {
    select(texts).prop_map(str::to_owned)
}

fn flag(number: BoxedStrategy<String>) -> BoxedStrategy<String> {
    let comparison = (number.clone(), one_of(&["<", "<=", "is", "is not", ">", ">="]), number.clone())
        .prop_map(|(a, operator, b)| format!("{a} {operator} {b}"));
    prop_oneof![
        3 => comparison.clone(),
        1 => (comparison.clone(), one_of(&["and", "or", "and not", "or not"]), comparison.clone())
            .prop_map(|(a, operator, b)| format!("({a} {operator} {b})")),
        1 => (number.clone(), number).prop_map(|(a, b)| format!("({a} in [{b}, 2])")),
        1 => (one_of(&["any", "all"]), comparison).prop_map(|(fold, test)| format!("{fold}(u in side.units where u.n > 1 or {test})")),
    ]
    .boxed()
}

/// Any numeric expression with `unit` in scope. It may divide by zero, or miss the table.
fn number(leaves: &'static [&'static str]) -> BoxedStrategy<String> {
    let leaf = prop_oneof![2 => one_of(leaves), 1 => (-2..5).prop_map(|number: i32| format!("({number})"))];
    let recurse = |inner: BoxedStrategy<String>| {
        let (test, pair) = (flag(inner.clone()), (inner.clone(), inner.clone()));
        prop_oneof![
            6 => (pair.clone(), one_of(&["+", "+", "+", "-", "-", "-", "*", "*", "/", "%"])).prop_map(|((a, b), op)| format!("({a} {op} {b})")),
            2 => (pair.clone(), one_of(&["min", "max"])).prop_map(|((a, b), fold)| format!("{fold}({a}, {b})")),
            2 => (test.clone(), pair.clone()).prop_map(|(test, (a, b))| format!("(if {test} then {a} else {b})")),
            2 => (one_of(&["sum", "min", "max"]), inner.clone(), test.clone())
                .prop_map(|(fold, a, test)| format!("{fold}(u.n - {a} for u in combat.units where u.n is 2 or {test})")),
            1 => inner.clone().prop_map(|a| format!("sum(v.n + v.k for v in best(u in combat.units where u.n > 1 by u.n * {a}))")),
            1 => (one_of(&["lowest", "highest"]), pair.clone()).prop_map(|(keep, (a, b))| format!("sum({keep}({a}, [{b}, unit.n, 2]))")),
            1 => (test, pair).prop_map(|(test, (a, b))| format!("count(x in (if {test} then [{a}, 1] else [{b}]) where x > 0)")),
            1 => inner.clone().prop_map(|a| format!("chart({a})")),
            1 => inner.clone().prop_map(|a| format!("abs({a})")),
            1 => inner.prop_map(|a| format!("({a} at start)")),
        ]
    };
    leaf.prop_recursive(3, 12, 3, recurse).boxed()
}

fn clauses(leaves: &'static [&'static str]) -> impl Strategy<Value = String> {
    let verb = one_of(&["gives", "gives previous +", "times", "plus", "minus", "at most", "at least"]);
    let clause = prop_oneof![
        4 => (verb, number(leaves), flag(number(leaves))).prop_map(|(verb, amount, when)| format!("{verb} {amount} when {when}")),
        1 => (one_of(&["only if", "unless"]), flag(number(leaves))).prop_map(|(verb, test)| format!("{verb} {test}")),
    ];
    (number(leaves), prop::collection::vec(clause, 0..3))
        .prop_map(|(base, rest)| format!("gives {base}\n{}", rest.join("\n")))
}

fn rules() -> impl Strategy<Value = String> {
    const FACTS: &[&str] = &["unit.n", "unit.n", "unit.k", "sum(e.n for e in enemy.units)"];
    const VALUES: &[&str] = &["unit.n", "unit.v", "sum(e.v for e in enemy.units)"];
    const LATER: &[&str] =
        &["unit.n", "unit.m", "side.score", "side.margin", "sum(e.m for e in enemy.units)"];
    let bonus_scope = one_of(&["best", "each"]);
    let step = (number(LATER), flag(number(LATER)), number(LATER));
    (clauses(FACTS), clauses(VALUES), bonus_scope, number(FACTS), step).prop_map(
        |(value, bonus, bonus_scope, tiebreak, (key, guard, amount))| {
            format!(
                "ruleset generated
            fact unit.k: number = 2
            outcome unit.n: number 1..3 = 0
            outcome unit.m: number = 0 {{ reported  at most 9 }}
            table chart(x) {{\n ..0 | 3\n 1..2 | 0\n 3..40 | 5\n }}
            value unit.v {{ {value} }}
            bonus b for {bonus_scope} unit {{ {bonus} }}
            tiebreak t for each unit = {tiebreak}
            step throw for each unit {{ at the table  set unit.n to d3 }}
            step later for each unit, foe in enemy.units where foe.n >= unit.n by {key} {{
              only if {guard}
              add 1 + {amount} to foe.m
            }}
            sequence {{ throw, score, later }}"
            )
        },
    )
}

fn combat(rules: &Rules, [a, b, c]: [i64; 3]) -> Combat {
    let text = format!(
        "unit = [{{ name = 'A', side = 'Blue', n = {a}, engages = 'C' }}, \
         {{ name = 'B', side = 'Blue', n = {b}, k = 0, engages = 'C' }}, {{ name = 'C', side = 'Red', n = {c} }}]"
    );
    rules.combat(&CombatFile::read(&Source::new("combat.toml", text)).unwrap()).unwrap()
}

proptest! {
    #![proptest_config(seeded_config(150))]

    #[test]
    fn the_tape_agrees_on_every_roll(text in rules()) {
        let rules = Rules::load(&Selection::new(["generated.rules"]), &vec![Source::new("generated.rules", text)]).unwrap();
        let rolls: Vec<[i64; 3]> = (0..27).map(|roll| [1 + roll % 3, 1 + roll / 3 % 3, 1 + roll / 9]).collect();
        let results: Vec<Result<Resolution, Diagnostics>> = rolls.iter().map(|roll| combat(&rules, *roll).resolve(&Options::default())).collect();

        let base = combat(&rules, [1, 1, 1]);
        let mut scorer = base.scorer(&[("A", "n"), ("B", "n"), ("C", "n")]).unwrap();
        for (roll, result) in rolls.iter().zip(&results).filter_map(|(roll, result)| Some((roll, result.as_ref().ok()?))) {
            prop_assert_eq!(scorer.score(roll).unwrap(), [0, 1].map(|side| result.sheet.sides[side].score));
        }

        let odds = base.odds(&Options::default());
        prop_assert_eq!(odds.is_ok(), results.iter().all(Result::is_ok), "only one of them found a fault");
        let Ok(odds) = odds else { return Ok(()) };
        let mut wanted = BTreeMap::<String, f64>::new();
        for result in results.iter().flatten() {
            *wanted.entry(format!("{:?} {}", result.sheet.winner, result.sheet.margin)).or_default() += 1.0 / 27.0;
            for (unit, own) in &result.fates.averages {
                *wanted.entry(unit.clone()).or_default() += own["m"] / 27.0;
            }
        }
        let margins = odds.margins.iter().flat_map(|(side, own)| own.iter().map(move |it| (format!("{:?} {}", Some(side), it.value), it.chance)));
        let averages = odds.fates.averages.iter().map(|(unit, own)| (unit.clone(), own["m"]));
        for (key, found) in margins.chain(averages).chain([("None 0".to_owned(), odds.draw)]) {
            let wanted = wanted.remove(&key).unwrap_or(0.0);
            prop_assert!((found - wanted).abs() <= 1e-9 * wanted.abs().max(1.0), "{key} is {found}, not {wanted}");
        }
        prop_assert!(wanted.is_empty());
    }
}
