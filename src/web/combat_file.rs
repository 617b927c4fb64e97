//! Opens and saves the combat files that the page exchanges with the command.

use serde::Serialize;
use serde_json::Value;

use super::combat_json::{self, JsonObject};
use super::combat_toml::CombatToml;
use super::selection::{PackLoader, RuleSelection, file_name};
use crate::diagnostic::{Diagnostic, Diagnostics, Source};
use crate::load;
use crate::run::CombatFile;
use crate::syntax::ast::StringLiteral;

#[derive(Serialize)]
pub struct OpenedCombat {
    combat: JsonObject,
    /// The rulesets that the file names, or else those that were already selected.
    names: Vec<String>,
}

/// Reads a TOML or JSON file as the page's combat.
pub fn open(mut selection: RuleSelection, source: &Source) -> Result<OpenedCombat, Diagnostics> {
    let file = CombatFile::read(source)?;
    let CombatFile(draft) = &file;
    if !draft.rules.is_empty() {
        selection.names = draft.rules.iter().map(ruleset_name).collect::<Result<_, _>>()?;
    }
    let mut combat = combat_json::stated(&selection.load()?.combat(&file)?);
    let raw = serde_json::from_str(source.text()).ok().or_else(|| toml::from_str(source.text()).ok());
    copy_notes(&raw.unwrap_or_default(), &mut combat);
    Ok(OpenedCombat { combat, names: selection.names })
}

/// Returns what the page calls a ruleset that a combat file names: a shipped name, or a bare file name.
fn ruleset_name(name: &StringLiteral) -> Result<String, Diagnostic> {
    if name.text.contains('.') {
        Ok(file_name(&load::relative_path(name)?).to_owned())
    } else {
        load::shipped_name(&name.text, Some(&name.span), &PackLoader::EMPTY)
    }
}

/// Copies `notes` from the raw file into a table, and into its units and fighters. The library discards them,
/// but a file that is opened and saved must keep them.
fn copy_notes(raw: &Value, table: &mut JsonObject) {
    if let Some(notes) = raw["notes"].as_str() {
        table.insert("notes".to_owned(), notes.into());
    }
    for key in ["unit", "fighter"] {
        let members = table.get_mut(key).and_then(Value::as_array_mut).into_iter().flatten();
        for (index, member) in members.filter_map(Value::as_object_mut).enumerate() {
            copy_notes(&raw[key][index], member);
        }
    }
}

/// Writes the page's combat as a TOML file that names its rules.
pub fn save(selection: &RuleSelection, mut combat: JsonObject) -> Result<String, Diagnostics> {
    let rules = selection.load()?;
    let names: Value = match selection.names.as_slice() {
        [name] => name.as_str().into(),
        names => names.into(),
    };
    combat.shift_insert(0, "rules".to_owned(), names);

    // A combat file cannot switch groups, so a comment gives the command's flags.
    let identity = rules.identity();
    let with = identity.with.iter().map(|name| format!(" --with {name}"));
    let without = identity.without.iter().map(|name| format!(" --without {name}"));
    let flags: String = with.chain(without).collect();
    let comment = if flags.is_empty() { String::new() } else { format!("# Run this with{flags}\n") };
    Ok(comment + &CombatToml::new(&rules, &combat).text)
}
