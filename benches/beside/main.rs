//! Times rankfile beside other programs, for docs/performance.md. The argument says which.

#![allow(
    clippy::unwrap_used,
    clippy::expect_used,
    clippy::disallowed_methods,
    reason = "a benchmark runs programs, and fails by panicking"
)]

mod hand_coded;
mod peers;
mod process;
mod release;
mod score;
mod trials;

fn main() {
    let arguments: Vec<String> = std::env::args().skip(1).filter(|argument| argument != "--bench").collect();
    match arguments.iter().map(String::as_str).collect::<Vec<_>>()[..] {
        [] | ["hand-coded"] => trials::compare(),
        ["release", program] => release::compare(program),
        ["icepool"] => peers::compare_with_icepool(),
        ["luajit"] => peers::compare_with_luajit(),
        _ => eprintln!("give one of: hand-coded, release PROGRAM, icepool, luajit"),
    }
}

/// Calls `measure` an odd number of times, and returns the median of each of its figures.
fn medians<const N: usize>(times: usize, mut measure: impl FnMut() -> [f64; N]) -> [f64; N] {
    let runs: Vec<[f64; N]> = (0..times).map(|_| measure()).collect();
    std::array::from_fn(|index| {
        let mut figures: Vec<f64> = runs.iter().map(|run| run[index]).collect();
        figures.sort_by(f64::total_cmp);
        figures[times / 2]
    })
}
