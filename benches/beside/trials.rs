//! Trials a second, beside simulators that were written for one fight each.

use std::time::Instant;

use crate::hand_coded::{Dice, Ending, cavalry, hordes};
use crate::{medians, process};

/// The error that is asked of rankfile. It takes about a million trials.
const ERROR: f64 = 0.001;

/// rankfile's time is the CPU time of the whole command, with its loading and planning.
pub fn compare() {
    println!("{:20} {:>14} {:>14} {:>6}", "Trials a second", "by hand", "rankfile", "ratio");
    compare_fight("hordes40-whfb8", hordes::fight);
    compare_fight("cavalry-old_world", cavalry::fight);
}

fn compare_fight(name: &str, fight: impl Fn(&mut Dice) -> Ending) {
    let (file, error) = (format!("benches/fights/{name}.toml"), ERROR.to_string());
    let [by_hand, ours] = medians(5, || {
        let run = process::run(process::RANKFILE, &["odds", &file, "--finish", "--error", &error]);
        let odds = run.json.unwrap();
        let trials = odds["trials"].as_u64().unwrap();

        let (mut dice, mut totals, start) = (Dice::new(1), [0; 3], Instant::now());
        for _ in 0..trials {
            let Ending { prevails, rounds, models_left } = fight(&mut dice);
            totals =
                [totals[0] + u32::from(prevails == Some(0)), totals[1] + rounds, totals[2] + models_left[0]];
        }
        let seconds = start.elapsed().as_secs_f64();

        let figures = [
            &odds["prevails"]["Empire"],
            &odds["average_rounds"],
            &odds["left"]["sides"]["Empire"]["average"],
        ];
        for ((total, figure), allowed) in totals.into_iter().zip(figures).zip([2.5 * ERROR, 0.02, 0.1]) {
            let mean = f64::from(total) / trials as f64;
            assert!(
                (mean - figure.as_f64().unwrap()).abs() < allowed,
                "{name}: {mean} by hand, but {figure}"
            );
        }
        [trials as f64 / seconds, trials as f64 / run.cpu]
    });
    println!("{name:20} {by_hand:14.0} {ours:14.0} {:6.1}", by_hand / ours);
}
