//! "Change this": adds the amendment of a rule to a pack, with the page's combat as its example.

use serde::{Deserialize, Serialize};
use serde_json::Value;

use super::combat;
use super::selection::{RuleSelection, game_names};
use crate::combat::{COST, unique_name};
use crate::diagnostic::words::title_from;
use crate::diagnostic::{Diagnostic, Diagnostics};
use crate::export::{self, JsonObject};
use crate::load::shipped;
use crate::run::{Combat, Options, Rules};
use crate::show::pick;
use crate::starter::{self, extends_entry};
use crate::syntax::commas;

/// An example's lines are wrapped to this.
const LINE_CHARS: usize = 60;

/// The rule to amend.
#[derive(Deserialize)]
pub struct Picked {
    kind: String,
    name: String,
    /// The words that found it.
    query: String,
}

#[derive(Serialize)]
pub struct Amended {
    /// The whole of the pack.
    text: String,
    /// The line to edit first.
    line: usize,
}

/// `pack` is the name of a pack of the selection, or else of a new one that extends it all.
pub fn amend(
    selection: &RuleSelection,
    pack: &str,
    picked: &Picked,
    combat: JsonObject,
) -> Result<Amended, Diagnostics> {
    let rules = selection.load()?;
    let amendment = pick::amend(&rules, &picked.kind, &picked.name, &picked.query).ok_or_else(|| {
        Diagnostic::error(
            "no_match",
            format!("`{}` comes with a unit's own rules, so it is not found here", picked.name),
        )
        .help("search for the printed name of that rule or item")
    })?;
    let existing = selection.packs.iter().find(|file| file.name == pack);
    let mut text =
        existing.map_or_else(|| heading(selection, &rules, pack), |file| file.text.trim_end().to_owned());
    let is_repeated = |line: &&str| {
        ["use ", "withdraw "].iter().any(|word| line.starts_with(word))
            && text.lines().any(|old| old == *line)
    };
    // With no `text`, the page of changes prints the old rule's words with the new numbers.
    let is_needed = |line: &&str| !is_repeated(line) && !line.contains(pick::TEXT_PLACEHOLDER);
    let lines: Vec<&str> = amendment.lines().filter(is_needed).collect();
    let first_clause = lines.iter().position(|line| line.starts_with("    ") && !line.contains('#'));
    let line = text.lines().count() + 2 + first_clause.unwrap_or(0);
    text += &format!("\n\n{}\n", lines.join("\n"));
    // The example will run with no switches, and with no pack but this one and what it extends.
    let mut names = selection.names.clone();
    if existing.is_some() {
        names = game_names(&rules);
        names.retain(|name| name != pack);
        names.push(pack.to_owned());
    }
    let tested = RuleSelection { names, ..selection.clone() }.load_unswitched()?;
    if let Some(example) =
        combat::bind(&tested, combat).ok().and_then(|combat| example(&combat, &tested, &text))
    {
        text += &format!("\n{example}");
    }
    Ok(Amended { text, line })
}

/// The first lines of a new pack. If it is over one edition alone, it fits the others too.
fn heading(selection: &RuleSelection, rules: &Rules, pack: &str) -> String {
    let name = pack.trim_end_matches(".rules").replace(|c: char| !c.is_alphanumeric(), "_");
    let stack = &rules.program().rulebook.stack;
    let names = if selection.names.is_empty() { game_names(rules) } else { selection.names.clone() };
    let family = stack.roots.first().map_or("", |root| stack.family_of(*root));
    let bases = match &names[..] {
        [edition]
            if shipped::names().any(|it| it == edition)
                && edition != family
                && game_names(rules) == names =>
        {
            format!("{edition} or any {family}")
        }
        _ => commas(names.iter().map(|name| extends_entry(name))),
    };
    format!("ruleset {name} \"{}\"\nversion \"1.0.0\"\nextends {bases}", title_from(&name))
}

/// Returns the text of a new pack, with none of the comments that speak of commands.
pub fn starter(name: &str, bases: &[String]) -> String {
    let text = starter::starter(name, bases);
    text.lines().filter(|line| !line.contains("`rankfile ")).map(|line| format!("{line}\n")).collect()
}

/// Writes a combat as an example that expects its present score. Returns `None` if it has no score.
fn example(combat: &Combat, rules: &Rules, pack_text: &str) -> Option<String> {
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
    let mut text = format!("example \"{title}\"{game} {{\n{}", entries(&tables, 1));
    for (side, keys) in tables["side"].as_object()? {
        text += &format!("  side {} {{\n{}", quoted(side), entries(keys.as_object()?, 2));
        for unit in tables["unit"].as_array()?.iter().filter(|unit| unit["side"] == **side) {
            text += &party("unit", unit.as_object()?, 2);
        }
        text += "  }\n";
    }
    text += "  # This is the score before your change.\n";
    for side in &sheet.sides {
        text += &format!("  expect {}.score is {}\n", quoted(&side.name), side.score);
    }
    Some(text + "}\n")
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
