//! Reads JSON whose shape is known.

use serde_json::Value;

pub fn items(array: &Value) -> impl Iterator<Item = &Value> {
    array.as_array().unwrap_or_else(|| panic!("{array} is not an array")).iter()
}

pub fn text(string: &Value) -> &str {
    string.as_str().unwrap_or_else(|| panic!("{string} is not a string"))
}
