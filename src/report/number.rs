//! Formats chances, averages and points.

use crate::limits::NEGLIGIBLE;

/// Formats a chance to one decimal place, but never rounds a small one to 0% or a large one to 100%.
pub fn percent(chance: f64) -> String {
    match chance {
        ..=0.0 => "0%".to_owned(),
        0.999_999_999_9.. => "100%".to_owned(),
        ..0.0005 => "<0.1%".to_owned(),
        0.9995.. => ">99.9%".to_owned(),
        _ => format!("{:.1}%", chance * 100.0),
    }
}

/// Formats the chance that a combat is still going. What a fight to the finish leaves over counts as 0%.
pub fn undecided_percent(chance: f64) -> String {
    percent(if chance < NEGLIGIBLE { 0.0 } else { chance })
}

/// Formats an average to two decimal places, or to none if it is a whole number.
pub fn average(mean: f64) -> String {
    if (mean - mean.round()).abs() < 1e-9 {
        // Adding zero turns -0 into 0.
        format!("{}", mean.round() + 0.0)
    } else {
        format!("{mean:.2}")
    }
}

/// Formats points as "+2", "-1" or "0".
pub fn signed(points: i64) -> String {
    if points == 0 { "0".to_owned() } else { format!("{points:+}") }
}
