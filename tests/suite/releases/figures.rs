//! Picks out the parts of a JSON result that must keep their values. Words, places and fingerprints may change.

use indexmap::IndexMap;
use serde_json::Value;

/// The fields that are figures, or that lead to some.
const KEPT: &str = "sides score lines points winner margin needs key chances averages wins draw scores undecided \
    average_rounds answers values chance average rounds over passed failed errors locks sources commit content status";

/// The fields that tell the items of a list apart, so that a new item moves no other.
const IDENTIFIERS: [&str; 4] = ["name", "bonus", "ask", "value"];

/// Fractions are recorded to this many decimal places.
const DECIMALS: usize = 7;

/// Each figure as JSON, by its path.
pub type Figures = IndexMap<String, String>;

pub fn add(figures: &mut Figures, path: &str, value: &Value) {
    let below = |step: &str| if path.is_empty() { step.to_owned() } else { format!("{path}.{step}") };
    match value {
        Value::Object(members) => {
            let is_map =
                path.split('.').any(|step| ["chances", "averages", "wins", "scores"].contains(&step));
            for (key, member) in members {
                // A bonus of 0 and no such bonus are the same result.
                let is_idle = key == "points" && *member == 0;
                if (is_map || KEPT.split(' ').any(|kept| kept == key)) && !is_idle {
                    add(figures, &below(key), member);
                }
            }
        }
        Value::Array(items) => {
            for (index, item) in items.iter().enumerate() {
                let identifier = IDENTIFIERS.iter().find_map(|key| item.get(key));
                let step = identifier.map_or(index.to_string(), |it| it.to_string().replace('"', ""));
                add(figures, &below(&step), item);
            }
        }
        Value::Number(number) if number.is_f64() => {
            figures.insert(path.to_owned(), format!("{:.DECIMALS$}", number.as_f64().unwrap()));
        }
        _ => {
            figures.insert(path.to_owned(), value.to_string());
        }
    }
}

/// Whether two figures are equal, allowing for one to have been rounded the other way.
pub fn agree(a: &str, b: &str) -> bool {
    match (a.parse::<f64>(), b.parse::<f64>()) {
        (Ok(a), Ok(b)) => (a - b).abs() < 1.5 * 0.1_f64.powi(DECIMALS as i32),
        _ => a == b,
    }
}
