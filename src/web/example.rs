//! Writes the page's combat as an `example` block of a pack.

use serde_json::Value;

use super::selection::game_names;
use crate::combat::{COST, fold_key, unique_name};
use crate::export::{self, JsonObject};
use crate::load::shipped;
use crate::run::{Combat, Options, Rules};
use crate::syntax::commas;

/// An example's lines are wrapped to this.
const LINE_CHARS: usize = 60;

/// Writes a combat as an example that expects its present score. Returns `None` if it has no score, or if the
/// pack has that combat already.
pub fn example(combat: &Combat, rules: &Rules, pack_text: &str) -> Option<String> {
    let sheet = combat.resolve(&Options::default()).ok()?.sheet;
    let tables = export::stated(combat);
    let taken =
        pack_text.lines().filter_map(|line| line.trim().strip_prefix("example \"")?.split('"').next());
    let title = unique_name(&plain(combat.roster.title.as_deref().unwrap_or("Our combat")), taken);
    let game = match &game_names(rules)[..] {
        [game] if pack_text.contains(" or any ") && shipped::names().any(|it| it == game) => {
            format!(" for {game}")
        }
        _ => String::new(),
    };
    let mut text = entries(&tables, 1);
    for (side, keys) in tables["side"].as_object()? {
        text += &format!("  side {} {{\n{}", quoted(side), entries(keys.as_object()?, 2));
        for unit in tables["unit"].as_array()?.iter().filter(|unit| unit["side"] == **side) {
            text += &party("unit", unit.as_object()?, 2);
        }
        text += "  }\n";
    }
    if pack_text.contains(&format!("{game} {{\n{text}")) {
        return None;
    }
    text += "  # This is the score before your change.\n";
    for side in &sheet.sides {
        // A unit or a fighter may have the side's name, so the side is then reached through one of its units.
        let is_taken =
            combat.roster.fighters.iter().any(|it| fold_key(&it.named.name) == fold_key(&side.name));
        let unit =
            tables["unit"].as_array()?.iter().find(|unit| unit["side"] == side.name)?["name"].as_str()?;
        let subject = if is_taken { format!("{}.side", quoted(unit)) } else { quoted(&side.name) };
        text += &format!("  expect {subject}.score is {}\n", side.score);
    }
    Some(format!("\nexample \"{title}\"{game} {{\n{text}}}\n"))
}

fn party(kind: &str, table: &JsonObject, depth: usize) -> String {
    let indent = "  ".repeat(depth);
    let fighters = table.get("fighter").and_then(Value::as_array).into_iter().flatten();
    let fighters: String =
        fighters.filter_map(|it| Some(party("fighter", it.as_object()?, depth + 1))).collect();
    let name = quoted(table["name"].as_str().unwrap_or_default());
    format!("{indent}{kind} {name} {{\n{}{fighters}{indent}}}\n", entries(table, depth + 1))
}

/// The lines of a table's own keys.
fn entries(table: &JsonObject, depth: usize) -> String {
    let is_own = |key: &str| !["title", "name", "side", "unit", "fighter", COST].contains(&key);
    let mut lines: Vec<String> = Vec::new();
    for (key, value) in table.iter().filter(|(key, _)| is_own(key)) {
        let entry = format!("{key}: {}", datum(value));
        match lines.last_mut().filter(|line| line.len() + entry.len() < LINE_CHARS) {
            Some(line) => *line += &format!(", {entry}"),
            None => lines.push("  ".repeat(depth) + &entry),
        }
    }
    lines.into_iter().map(|line| line + "\n").collect()
}

fn datum(value: &Value) -> String {
    match value {
        Value::Bool(flag) => if *flag { "yes" } else { "no" }.to_owned(),
        Value::String(text)
            if !text.is_empty() && text.chars().all(|c| c.is_ascii_lowercase() || c == '_') =>
        {
            text.clone()
        }
        Value::String(text) => quoted(text),
        Value::Array(items) => format!("[{}]", commas(items.iter().map(datum))),
        Value::Object(table) => {
            format!(
                "{{ {} }}",
                commas(table.iter().map(|(key, value)| format!("{}: {}", quoted(key), datum(value))))
            )
        }
        _ => value.to_string(),
    }
}

fn quoted(text: &str) -> String {
    format!("\"{}\"", text.replace('\\', "\\\\").replace('"', "\\\""))
}

/// Takes out what a title cannot hold unescaped.
fn plain(title: &str) -> String {
    title.replace(['\\', '"'], "'")
}
