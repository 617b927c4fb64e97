//! Runs a program, and measures it.

use std::process::Command;
use std::time::Instant;

use serde_json::Value;

pub const RANKFILE: &str = env!("CARGO_BIN_EXE_rankfile");

pub struct Run {
    /// Seconds, on all cores together.
    pub cpu: f64,
    /// Seconds.
    pub wall: f64,
    pub peak_mib: f64,
    /// What it printed, if it succeeded.
    pub json: Option<Value>,
}

/// Runs a command of rankfile under GNU time.
pub fn run(program: &str, arguments: &[&str]) -> Run {
    let mut command = Command::new("/usr/bin/time");
    command.args(["-f", "%U %S %M", program]).args(arguments).args(["--format", "json"]);
    let start = Instant::now();
    let output = command.output().expect("GNU time must be installed");
    let wall = start.elapsed().as_secs_f64();
    let report = String::from_utf8_lossy(&output.stderr);
    let figures: Vec<f64> = report.lines().last().unwrap().split(' ').map(|it| it.parse().unwrap()).collect();
    let json = serde_json::from_slice(&output.stdout).ok();
    Run { cpu: figures[0] + figures[1], wall, peak_mib: figures[2] / 1024.0, json }
}

/// Runs a program that must succeed. Returns the seconds that it took, and what it printed.
pub fn time(program: &str, arguments: &[&str]) -> (f64, String) {
    let start = Instant::now();
    let output = Command::new(program).args(arguments).output().expect("the program must be installed");
    assert!(output.status.success(), "{}", String::from_utf8_lossy(&output.stderr));
    (start.elapsed().as_secs_f64(), String::from_utf8_lossy(&output.stdout).into_owned())
}
