//! The figures for the library in docs/performance.md.

#![allow(clippy::unwrap_used, reason = "a benchmark fails by panicking")]

use std::hint::black_box;
use std::time::Duration;

use criterion::{BenchmarkId, Criterion};
use rankfile::{Combat, CombatFile, Options, Rounds, Rules, Selection, Source};
use serde_json::{Value, json};

#[path = "beside/score.rs"]
mod score;

fn load_pack(text: &str) -> Rules {
    Rules::load(&Selection::new(["pack.rules"]), &vec![Source::new("pack.rules", text)]).unwrap()
}

fn combat(rules: &Rules, text: &str) -> Combat {
    rules.combat(&CombatFile::read(&Source::new("combat", text)).unwrap()).unwrap()
}

fn to_the_finish() -> Options {
    let mut options = Options::default();
    options.rounds = Rounds::Finish;
    options
}

/// Scores both sides of Figure 2, with different models and wounds on each iteration.
fn scoring(criterion: &mut Criterion) {
    let inputs = score::inputs();
    for (name, rules, text) in [
        ("peers", load_pack(include_str!("peers.rules")), score::COMBAT),
        ("whfb6", Rules::shipped("whfb6").unwrap(), include_str!("../examples/figure-2.toml")),
    ] {
        let combat = combat(&rules, text);
        let mut scorer = combat.scorer(&score::OPEN_KEYS).unwrap();
        assert_eq!(scorer.score(&[5, 2, 11, 3, 32, 0]).unwrap(), [3, 7]);
        let mut iteration = 0;
        criterion.bench_function(&format!("score/{name}"), |bencher| {
            bencher.iter(|| {
                iteration += 1;
                scorer.score(black_box(&inputs[iteration % 1024])).unwrap()
            });
        });
        criterion.bench_function(&format!("prepare/{name}"), |bencher| {
            bencher.iter(|| combat.scorer(&score::OPEN_KEYS).unwrap())
        });
    }
}

fn commands(criterion: &mut Criterion) {
    criterion
        .bench_function("load/whfb6_faq", |bencher| bencher.iter(|| Rules::shipped("whfb6_faq").unwrap()));
    let (rules, defaults) = (Rules::shipped("whfb6").unwrap(), Options::default());
    let figure = combat(&rules, include_str!("../examples/figure-3-full.toml"));
    let blocks = combat(&rules, include_str!("../examples/blocks.toml"));
    criterion.bench_function("resolve/figure-3-full", |bencher| {
        bencher.iter(|| figure.resolve(&defaults).unwrap())
    });
    criterion
        .bench_function("fight/figure-3-full", |bencher| bencher.iter(|| figure.fight(&defaults).unwrap()));
    criterion
        .bench_function("odds/figure-3-full", |bencher| bencher.iter(|| figure.odds(&defaults).unwrap()));
    criterion.bench_function("odds/blocks-finish", |bencher| {
        bencher.iter(|| blocks.odds(&to_the_finish()).unwrap())
    });
}

/// A battle line, in which each unit fights the one before it.
fn battle_line(units: usize, models: usize, width: usize) -> String {
    let unit = |index: usize| {
        let foes: Vec<String> = if index == 0 { Vec::new() } else { vec![format!("Unit {}", index - 1)] };
        json!({
            "name": format!("Unit {index}"), "side": (["Blue", "Red"][index % 2]), "engages": foes,
            "models": models, "width": width, "wounds_taken": index % 3,
            "m": 4, "ws": 3, "s": 3, "t": 3, "i": 2 + index % 2, "a": 1, "ld": 7, "save": 5,
        })
    };
    json!({ "unit": (0..units).map(unit).collect::<Vec<Value>>() }).to_string()
}

/// A pack of house rules that each declare a fact, a value and a bonus.
fn house_rules(count: usize) -> String {
    let rule = |n| {
        format!(
            "house rule h{n} {{ fact unit.f{n}: flag = no  value unit.v{n} = unit.size + {n}
             bonus b{n} for best unit {{ gives unit.v{n} % 2  only if unit.f{n} or unit.size > {n} }} }}\n"
        )
    };
    format!("ruleset large\nextends whfb6\n{}", (0..count).map(rule).collect::<String>())
}

/// Measures rules, units and models at their usual numbers, and at ten times those.
fn growth(criterion: &mut Criterion) {
    let (rules, defaults) = (Rules::shipped("whfb6").unwrap(), Options::default());
    let mut group = criterion.benchmark_group("growth");
    for times in [1, 10] {
        let (text, four_units) = (house_rules(90 * times), battle_line(4, 20, 5));
        group.bench_function(BenchmarkId::new("rules-load-resolve", times), |bencher| {
            bencher.iter(|| combat(&load_pack(&text), &four_units).resolve(&defaults).unwrap());
        });
        let many = combat(&rules, &battle_line(4 * times, 20, 5));
        group.bench_function(BenchmarkId::new("units-resolve", times), |bencher| {
            bencher.iter(|| many.resolve(&defaults).unwrap())
        });
        group.bench_function(BenchmarkId::new("units-fight", times), |bencher| {
            bencher.iter(|| many.fight(&defaults).unwrap())
        });
        let wide = combat(&rules, &battle_line(2, 20 * times, 5 * times));
        group.bench_function(BenchmarkId::new("models-odds", times), |bencher| {
            bencher.iter(|| wide.odds(&defaults).unwrap())
        });
        let deep = combat(&rules, &battle_line(2, 20 * times, 5));
        group.bench_function(BenchmarkId::new("models-finish", times), |bencher| {
            bencher.iter(|| deep.odds(&to_the_finish()).unwrap())
        });
    }
    group.finish();
}

fn main() {
    let quick = Criterion::default().sample_size(10).warm_up_time(Duration::from_millis(300));
    let mut criterion = quick.measurement_time(Duration::from_secs(1)).configure_from_args();
    scoring(&mut criterion);
    commands(&mut criterion);
    growth(&mut criterion);
    criterion.final_summary();
}
