//! "Change this": adds the amendment of a rule to a pack, with the page's combat as its example.

use serde::{Deserialize, Serialize};
use serde_json::Value;

use super::combat;
use super::selection::{RuleSelection, TextFile, game_names};
use crate::combat::{COST, fold_key, unique_name};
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

/// `pack` is the name of a pack of the selection, or else of a new one.
pub fn amend(
    selection: &RuleSelection,
    pack: &str,
    picked: &Picked,
    combat: JsonObject,
) -> Result<Amended, Diagnostics> {
    let rules = selection.load()?;
    let write = |rules: &Rules| pick::amend(rules, &picked.kind, &picked.name, &picked.query);
    // A combat has rules of its own if its units name any army rules.
    let amendment = write(&rules).or_else(|| write(&combat::bind(&rules, combat.clone()).ok()?.rules));
    let mut errors =
        Diagnostics::from(Diagnostic::error("no_match", format!("no pack can amend `{}`", picked.name)));
    let Some(amendment) = amendment else { return Err(errors) };

    let game = game_names(&rules);
    let starts = match selection.packs.iter().find(|file| file.name == pack) {
        Some(existing) => vec![existing.text.trim_end().to_owned()],
        None => vec![heading(&rules, pack, &game), heading(&rules, pack, &selection.names)],
    };
    if let Some(line) = earlier_amendment(&starts[0], &amendment) {
        return Ok(Amended { text: format!("{}\n", starts[0]), line });
    }
    // The pack takes on the other packs, and the visitor's switches, only if the rule cannot be amended without them.
    let switches: Vec<&String> = selection.with.iter().chain(&selection.without).collect();
    for (start, dropped) in starts.iter().flat_map(|start| [(start, &switches[..]), (start, &[])]) {
        let mut amended = append(start, &amendment, dropped);
        let file = TextFile { name: pack.to_owned(), text: amended.text.clone() };
        let combined = selection.with_pack(&selection.names, &file).load();
        // Its examples will run with no switches, and with no pack but those that it extends.
        match combined.and_then(|_| selection.with_pack(&game, &file).load_unswitched()) {
            Ok(alone) => {
                let combat = combat::bind(&alone, combat).ok();
                amended.text.extend(combat.and_then(|combat| example(&combat, &alone, &file.text)));
                return Ok(amended);
            }
            Err(refusal) => errors = refusal,
        }
    }
    Err(errors)
}

fn is_clause(line: &str) -> bool {
    line.starts_with("    ") && !line.contains('#')
}

/// Returns the line on which a pack already replaces the clause that an amendment would.
fn earlier_amendment(text: &str, amendment: &str) -> Option<usize> {
    let heading = amendment.lines().find(|line| line.starts_with("  amend "))?;
    let (replacement, _) = amendment.lines().find(|line| is_clause(line))?.split_once(':')?;
    let body = text.lines().zip(1..).skip_while(|(line, _)| *line != heading).skip(1);
    let mut clauses = body.take_while(|(line, _)| line.starts_with("    "));
    clauses.find(|(line, _)| line.split(':').next() == Some(replacement)).map(|(_, number)| number)
}

/// Adds an amendment to a pack, without the lines that switch any of `dropped` or that the pack has already.
fn append(text: &str, amendment: &str, dropped: &[&String]) -> Amended {
    let is_spare_switch = |line: &str| {
        let group = line.strip_prefix("use ").or_else(|| line.strip_prefix("withdraw "));
        group
            .is_some_and(|group| dropped.iter().any(|it| *it == group) || text.lines().any(|old| old == line))
    };
    // With no `text`, the page of changes prints the old rule's words with the new numbers.
    let is_needed = |line: &&str| !is_spare_switch(line) && !line.contains(pick::TEXT_PLACEHOLDER);
    let lines: Vec<&str> = amendment.lines().filter(is_needed).collect();
    let first_to_edit =
        lines.iter().position(|line| is_clause(line)).unwrap_or(lines.len().min(2).saturating_sub(1));
    Amended {
        line: text.lines().count() + 2 + first_to_edit,
        text: format!("{text}\n\n{}\n", lines.join("\n")),
    }
}

/// The first lines of a new pack. If it is over one edition alone, it fits the others too.
fn heading(rules: &Rules, pack: &str, bases: &[String]) -> String {
    let name = pack.trim_end_matches(".rules").replace(|c: char| !c.is_alphanumeric(), "_");
    let stack = &rules.program().rulebook.stack;
    let family = stack.roots.first().map_or("", |root| stack.family_of(*root));
    let is_edition = |base: &String| shipped::names().any(|it| it == base) && base != family;
    let bases = match bases {
        [edition] if is_edition(edition) && game_names(rules) == bases => {
            format!("{edition} or any {family}")
        }
        _ => commas(bases.iter().map(|name| extends_entry(name))),
    };
    format!("ruleset {name} \"{}\"\nversion \"1.0.0\"\nextends {bases}", title_from(&name))
}

/// Returns the text of a new pack, with none of the comments that speak of commands.
pub fn starter(name: &str, bases: &[String]) -> String {
    let text = starter::starter(name, bases);
    text.lines().filter(|line| !line.contains("`rankfile ")).map(|line| format!("{line}\n")).collect()
}

/// Writes a combat as an example that expects its present score. Returns `None` if it has no score, or if the
/// pack has that combat already.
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
