//! Between the page's combat and the command's files. The page runs the very text that it would save.

use serde::Serialize;
use serde_json::Value;

use super::choice::{Choice, PackLoader};
use super::sketch::{self, JsonObject};
use super::writer::Writer;
use crate::diagnostic::{Diagnostics, Source};
use crate::load;
use crate::run::{Combat, CombatFile, Rules};
use crate::syntax::ast::StringLiteral;

/// The name that places in the page's combat have.
pub const NAME: &str = "combat.toml";

#[derive(Serialize)]
pub struct Opened {
    combat: JsonObject,
    /// The rules that the file names, or else those that were chosen.
    names: Vec<String>,
}

pub fn read(mut choice: Choice, source: &Source) -> Result<Opened, Diagnostics> {
    let file = CombatFile::read(source)?;
    let name = |name: &StringLiteral| match name.text.contains('.') {
        true => load::relative_path(name).map(|path| path.rsplit('/').next().unwrap_or_default().to_owned()),
        false => load::shipped_name(&name.text, Some(&name.span), &PackLoader(None)),
    };
    if !file.0.rules.is_empty() {
        choice.names = file.0.rules.iter().map(name).collect::<Result<_, _>>()?;
    }
    let mut combat = sketch::stated(&choice.load()?.combat(&file)?);
    let written = serde_json::from_str(source.text()).ok().or_else(|| toml::from_str(source.text()).ok());
    keep_notes(&written.unwrap_or_default(), &mut combat);
    Ok(Opened { combat, names: choice.names })
}

/// The library passes over `notes`, but a file that is opened and saved must not lose them.
fn keep_notes(written: &Value, table: &mut JsonObject) {
    table.extend(written["notes"].as_str().map(|notes| ("notes".to_owned(), notes.into())));
    for key in ["unit", "fighter"] {
        let members = table.get_mut(key).and_then(Value::as_array_mut).into_iter().flatten();
        for (index, member) in members.filter_map(Value::as_object_mut).enumerate() {
            keep_notes(&written[key][index], member);
        }
    }
}

pub fn write(choice: &Choice, mut combat: JsonObject) -> Result<String, Diagnostics> {
    let rules = choice.load()?;
    let names =
        if let [name] = choice.names.as_slice() { name.as_str().into() } else { choice.names.clone().into() };
    combat.shift_insert(0, "rules".to_owned(), names);
    let flags: String = rules
        .identity()
        .with
        .iter()
        .map(|name| format!(" --with {name}"))
        .chain(rules.identity().without.iter().map(|name| format!(" --without {name}")))
        .collect();
    let advice = if flags.is_empty() { flags } else { format!("# Run this with{flags}\n") };
    Ok(advice + &Writer::of(rules.program(), &combat).text)
}

/// Also gives the keys that these rules lack, which the page keeps for when the ruleset changes back.
pub fn combat(rules: &Rules, combat: JsonObject) -> Result<(Combat, Vec<String>), Diagnostics> {
    let Writer { text, left_out, .. } = Writer::of(rules.program(), &combat);
    Ok((rules.combat(&CombatFile::read(&Source::new(NAME, text))?)?, left_out.into_iter().collect()))
}
