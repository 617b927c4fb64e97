//! Whole commands, beside those of release 1736b08.

use std::fs;

use serde_json::{Value, json};

use crate::medians;
use crate::process::{RANKFILE, run, time};

const ERROR: f64 = 0.005;
const ARMY: &str = "examples/armies/regiments.toml";
const RULESETS: [&str; 2] = ["old_world", "whfb8"];

pub fn compare(release: &str) {
    compare_small_commands(release);
    compare_fights(release);
    compare_matchups(release);
}

fn compare_small_commands(release: &str) {
    println!("{:52} {:>8} {:>10}", "Wall time", "ms", "release ms");
    for line in [
        "odds examples/blocks.toml --finish",
        "odds examples/figure-3-full.toml",
        "resolve examples/figure-2.toml --rules whfb6_faq",
        "resolve examples/blocks.toml --rules old_world",
    ] {
        let arguments: Vec<&str> = line.split(' ').collect();
        let [ours, theirs] =
            medians(101, || [RANKFILE, release].map(|program| 1000.0 * time(program, &arguments).0));
        println!("{line:52} {ours:8.1} {theirs:10.1}");
    }
}

/// The release takes no `--error`. Its time is also given as scaled to ours, by the square of the error that it reached.
fn compare_fights(release: &str) {
    let mut files: Vec<_> =
        fs::read_dir("benches/fights").unwrap().map(|entry| entry.unwrap().path()).collect();
    files.sort();
    println!(
        "\n{:22} {:>7} {:>5} {:>10} {:>10} {:>7} {:>7}",
        "CPU time", "s", "MiB", "release s", "its error", "ratio", "scaled"
    );
    let mut ratios = Vec::new();
    for file in &files {
        let (path, name) = (file.to_str().unwrap(), file.file_stem().unwrap().display());
        let [cpu, peak, their_cpu, their_error] = medians(5, || {
            let ours = run(RANKFILE, &["odds", path, "--finish", "--error", &ERROR.to_string()]);
            assert!(ours.json.unwrap()["error"].as_f64().unwrap_or(0.0) <= ERROR);
            let theirs = run(release, &["odds", path, "--finish"]);
            [
                ours.cpu,
                ours.peak_mib,
                theirs.cpu,
                theirs.json.map_or(f64::NAN, |odds| odds["error"].as_f64().unwrap()),
            ]
        });
        print!("{:22} {cpu:7.2} {peak:5.0} ", name.to_string());
        if their_error.is_nan() {
            println!("{:>10}", "refused");
            continue;
        }
        let (ratio, scaled) = (their_cpu / cpu, their_cpu / cpu * (their_error / ERROR).powi(2));
        println!("{their_cpu:10.2} {their_error:10.4} {ratio:7.1} {scaled:7.1}");
        ratios.push([ratio, scaled]);
    }
    let mean =
        |index: usize| (ratios.iter().map(|it| it[index].ln()).sum::<f64>() / ratios.len() as f64).exp();
    println!("{:58} {:7.1} {:7.1}", "Geometric mean", mean(0), mean(1));
}

/// The release has no `matchups`, so it is run once for each fight.
fn compare_matchups(release: &str) {
    let arguments = ["matchups", ARMY, "--finish", "--compare", &RULESETS.join(",")];
    let [wall, cpu, peak] = medians(3, || {
        let ours = run(RANKFILE, &arguments);
        [ours.wall, ours.cpu, ours.peak_mib]
    });

    let army: Value = toml::from_str(&fs::read_to_string(ARMY).unwrap()).unwrap();
    let units = army["unit"].as_array().unwrap();
    let file = tempfile::Builder::new().suffix(".json").tempfile().unwrap();
    let (mut fights, mut their_wall, mut their_cpu) = (0, 0.0, 0.0);
    for (charger, target) in
        units.iter().flat_map(|a| units.iter().filter(move |b| a != *b).map(move |b| (a, b)))
    {
        let pair = [(charger, "Charger"), (target, "Target")].map(|(unit, side)| {
            let mut unit = unit.as_object().unwrap().clone();
            unit.remove("cost");
            unit.extend([
                ("side".to_owned(), side.into()),
                ("charged".to_owned(), (side == "Charger").into()),
            ]);
            unit
        });
        fs::write(&file, json!({ "unit": pair }).to_string()).unwrap();
        for rules in RULESETS {
            let theirs = run(release, &["odds", file.path().to_str().unwrap(), "--finish", "--rules", rules]);
            assert!(theirs.json.is_some(), "the release refuses {} into {}", charger["name"], target["name"]);
            (fights, their_wall, their_cpu) = (fights + 1, their_wall + theirs.wall, their_cpu + theirs.cpu);
        }
    }
    println!("\n{fights} fights: {wall:.1} s, {cpu:.1} s of CPU time, {peak:.0} MiB");
    println!(
        "The release: {their_wall:.1} s, {their_cpu:.1} s of CPU time, which is {:.0} times as much",
        their_cpu / cpu
    );
}
