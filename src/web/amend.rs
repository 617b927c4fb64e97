//! "Change this": adds the amendment of a rule to a pack, with the page's combat as its example.

use serde::{Deserialize, Serialize};

use super::combat;
use super::example::example;
use super::selection::{RuleSelection, TextFile, family, game_names};
use crate::diagnostic::words::title_from;
use crate::diagnostic::{Diagnostic, Diagnostics};
use crate::export::JsonObject;
use crate::load::shipped;
use crate::run::Rules;
use crate::show::pick;
use crate::starter::{self, extends_entry};
use crate::syntax::commas;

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
    let family = family(rules);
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
