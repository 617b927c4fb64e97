//! Makes a combat of units that are picked from the visitor's armies.

use serde::Deserialize;
use serde_json::{Value, json};

use super::selection::{PackLoader, TextFile};
use crate::combat::{CHARGED, JOINED_BY, unique_name};
use crate::diagnostic::{Diagnostics, Source};
use crate::export::JsonObject;
use crate::run::{Combat, CombatFile, Rules};

/// One unit of an army, and how it takes the field.
#[derive(Deserialize)]
pub struct Pick {
    /// The unit, and then the characters who join it.
    units: Vec<JsonObject>,
    side: String,
    charged: bool,
}

/// Returns the combat that a file would give which took each unit `from` its army.
pub fn muster(rules: &Rules, picks: Vec<Pick>) -> Result<Combat, Diagnostics> {
    let can_charge = rules.program().can_charge();
    let (mut armies, mut units, mut taken) = (Vec::new(), Vec::new(), Vec::<String>::new());
    for Pick { units: picked, side, charged } in picks {
        let mut names =
            picked.iter().map(|unit| unit.get("name").and_then(Value::as_str).unwrap_or_default());
        let like = names.next().unwrap_or_default();
        let name = unique_name(like, taken.iter().map(String::as_str));
        let file = format!("army-{}.json", armies.len() + 1);
        let mut unit = json!({ "name": name, "side": side, "from": file, "like": like, JOINED_BY: names.collect::<Vec<_>>() });
        if can_charge && (charged || picked[0].contains_key(CHARGED)) {
            unit[CHARGED] = charged.into();
        }
        armies.push(TextFile { name: file, text: json!({ "unit": picked }).to_string() });
        units.push(unit);
        taken.push(name);
    }
    let source = Source::new("picks.json", json!({ "unit": units }).to_string());
    rules.combat(&CombatFile::read_with(&source, &PackLoader { files: &armies })?)
}
