//! Runs the page's combat.
//!
//! The page runs the same TOML that it would save. So its results are the command's, and a diagnostic's line leads back
//! to a field. The page keeps what was entered under other rules, and that is set aside here.

use serde::Serialize;
use serde_json::{Value, json};

use super::picture;
use crate::check::Scalar;
use crate::combat::{COST, JOINED, LEFT_OUT, NAME_LISTS, ROUND_NUMBER};
use crate::diagnostic::{Diagnostic, Diagnostics, Source};
use crate::export::{self, FieldPath, JsonObject, WrittenToml};
use crate::run::{Combat, CombatFile, Options, Rules};
use crate::syntax::ast::Thing;

/// What diagnostics call the page's combat.
pub const FILE_NAME: &str = "combat.toml";

const COMBAT_KEYS: &[&str] =
    &["rules", "with", "without", "title", "notes", "special", ROUND_NUMBER, "side", "unit"];
const SIDE_KEYS: &[&str] = &["notes", "special"];
const MODEL_KEYS: &[&str] =
    &["name", "notes", "special", "equipment", LEFT_OUT, COST, JOINED, "side", "fighter"];
/// A bind reports only so many errors, so setting all aside may take several.
const MAX_BINDS: usize = 8;

/// A key, or one name of a list, that the rules do not have.
#[derive(Serialize)]
pub struct SetAside {
    /// The name of its side, unit or fighter.
    pub owner: Option<String>,
    pub key: String,
    pub value: Value,
}

pub struct PageCombat {
    pub toml: WrittenToml,
    pub set_aside: Vec<SetAside>,
    pub combat: Result<Combat, Diagnostics>,
}

impl PageCombat {
    pub fn new(rules: &Rules, mut tables: JsonObject) -> Self {
        let mut set_aside = Vec::new();
        let written = WrittenToml::new(&tables);
        for (_, path) in written.fields.iter().filter(|(_, path)| !is_known(rules, path)) {
            set_aside.extend(take(&mut tables, path, None));
        }
        let mut binds = 0;
        loop {
            let toml = WrittenToml::new(&tables);
            let combat =
                CombatFile::read(&Source::new(FILE_NAME, &toml.text)).and_then(|it| rules.combat(&it));
            let count_before = set_aside.len();
            binds += 1;
            for error in combat.as_ref().err().into_iter().flat_map(Diagnostics::iter) {
                let foreign = foreign_value(rules, &toml, error).filter(|_| binds < MAX_BINDS);
                set_aside.extend(foreign.and_then(|(path, name)| take(&mut tables, path, name.as_deref())));
            }
            if set_aside.len() == count_before {
                return Self { toml, set_aside, combat };
            }
        }
    }

    /// Scores it. The reply has what the form needs even if there are errors.
    pub fn resolve(self) -> Value {
        let options = Options { explain: true, ..Options::default() };
        let combat = self.combat.as_ref();
        let result = combat.map_err(Clone::clone).and_then(|combat| combat.resolve(&options));
        json!({
            "result": result.as_ref().ok(),
            "errors": result.as_ref().err().cloned().unwrap_or_default(),
            "readings": combat.ok().map(export::evaluated),
            "picture": combat.ok().map(picture::drawn_units),
            "set_aside": self.set_aside,
            "lines": self.toml.fields,
        })
    }
}

pub fn bind(rules: &Rules, tables: JsonObject) -> Result<Combat, Diagnostics> {
    PageCombat::new(rules, tables).combat
}

/// Lists those of `names` for which a relation can be given `value`, with no error and no new warning.
pub fn far_ends(
    rules: &Rules,
    tables: &JsonObject,
    path: &FieldPath,
    names: Vec<String>,
    value: &Value,
) -> Vec<String> {
    let count_problems = |relation: JsonObject| {
        let mut tables = tables.clone();
        table_at(&mut tables, path)?.insert(path.key.clone(), relation.into());
        Some(bind(rules, tables).ok()?.resolve(&Options::default()).ok()?.heading.warnings.iter().count())
    };
    let Some(without) = count_problems(JsonObject::new()) else { return names };
    let is_allowed = |name: &String| {
        count_problems(JsonObject::from_iter([(name.clone(), value.clone())]))
            .is_some_and(|with| with <= without)
    };
    names.into_iter().filter(is_allowed).collect()
}

/// The things whose facts a table may give, and the keys of the file format that it may have.
fn owners_of(path: &FieldPath) -> (&'static [Thing], &'static [&'static str]) {
    match path {
        FieldPath { side: Some(_), .. } => (&[Thing::Side], SIDE_KEYS),
        FieldPath { fighter: Some(_), .. } => (&[Thing::Fighter], MODEL_KEYS),
        // A fighter's key on a unit describes its rank and file.
        FieldPath { unit: Some(_), .. } => (&[Thing::Unit, Thing::Fighter], MODEL_KEYS),
        _ => (&[Thing::Combat], COMBAT_KEYS),
    }
}

/// Whether a key belongs to the file format, to the rules, or to their army rules.
fn is_known(rules: &Rules, path: &FieldPath) -> bool {
    let (key, (owners, built_in)) = (path.key.as_str(), owners_of(path));
    let declares = |rules: &Rules| rules.program().find_stored(key, owners).is_some();
    built_in.contains(&key)
        || declares(rules)
        || (path.unit.is_some() && rules.for_names_and_keys(&[], &[key], true).is_ok_and(|it| declares(&it)))
}

/// If an error is about an option or a listed name, returns its key, with the name if it is one of a list. The page
/// offers these only from menus, so they must have come from other rules.
fn foreign_value<'a>(
    rules: &Rules,
    toml: &'a WrittenToml,
    error: &Diagnostic,
) -> Option<(&'a FieldPath, Option<String>)> {
    let (span, _) = error.labels().iter().find(|(span, _)| span.source.name() == FILE_NAME)?;
    let path = toml.field_at(span.line()).filter(|_| error.is_error() && error.code() != "duplicate")?;
    if NAME_LISTS.contains(&path.key.as_str()) {
        return Some((path, Some(span.text().parse::<toml::Value>().ok()?.as_str()?.to_owned())));
    }
    let program = rules.program();
    let id = program.find_stored(&path.key, owners_of(path).0).filter(|id| *id != program.core.engages)?;
    matches!(program.checked[id].signature.result.scalar, Scalar::Choice(_)).then_some((path, None))
}

fn table_at<'a>(tables: &'a mut JsonObject, path: &FieldPath) -> Option<&'a mut JsonObject> {
    if let Some(side) = &path.side {
        return tables.get_mut("side")?.get_mut(side)?.as_object_mut();
    }
    let Some(unit) = path.unit else { return Some(tables) };
    let unit = tables.get_mut("unit")?.get_mut(unit)?;
    match path.fighter {
        Some(fighter) => unit.get_mut("fighter")?.get_mut(fighter)?.as_object_mut(),
        None => unit.as_object_mut(),
    }
}

/// Removes a key, or one name from its list.
fn take(tables: &mut JsonObject, path: &FieldPath, name: Option<&str>) -> Option<SetAside> {
    let table = table_at(tables, path)?;
    let owner = path.side.clone().or_else(|| Some(table.get("name")?.as_str()?.to_owned()));
    let value = match (name, table.get_mut(&path.key)?) {
        (Some(name), Value::Array(names)) => names.remove(names.iter().position(|other| other == name)?),
        _ => table.shift_remove(&path.key)?,
    };
    Some(SetAside { owner, key: path.key.clone(), value })
}
