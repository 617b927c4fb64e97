//! Opens and saves the files that the page exchanges with the command and with list builders.

use serde::Serialize;
use serde_json::Value;

use super::combat::{PageCombat, SetAside};
use super::selection::{PackLoader, RuleSelection, TextFile, file_name};
use crate::combat::{ArmyDraft, LEFT_OUT, NAME_LISTS, fold_key, normalize_toml, split_names};
use crate::diagnostic::{Diagnostic, Diagnostics, Source};
use crate::export::{self, JsonObject};
use crate::import::{self, Army, ImportOptions};
use crate::load::{self, shipped};
use crate::run::CombatFile;
use crate::syntax::ast::StringLiteral;
use crate::wrong_game;

const NOTES: &str = "notes";
/// The page of release `1736b08` saved a combat's switches only as flags, in a first line that begins with this.
const SWITCHES_COMMENT: &str = "# Run this with";

/// What a file is, by its content.
#[derive(Serialize)]
#[serde(tag = "kind", rename_all = "snake_case")]
pub enum Identified {
    /// A list builder's export.
    List,
    /// Old World Builder's index of profiles.
    Profiles {
        text: String,
    },
    Army {
        army: Value,
        names: Vec<String>,
    },
    /// A combat, a pack, or something that the page knows by itself.
    Text {
        text: String,
    },
}

pub fn identify(name: &str, bytes: &[u8]) -> Result<Identified, Diagnostics> {
    if bytes.starts_with(b"PK") {
        return Ok(Identified::List);
    }
    let source = Source::from_bytes(name, bytes)?;
    let (text, raw) = (source.text().to_owned(), raw_tables(&source));
    let units = raw.get("unit").and_then(Value::as_array);
    Ok(if import::is_profile_index(&raw) {
        Identified::Profiles { text }
    } else if raw.get("documents").is_none() && import::is_list(bytes) {
        Identified::List
    } else if units.is_some_and(|units| !units.is_empty() && units.iter().all(|it| it.get("side").is_none()))
    {
        let names = ArmyDraft::read(&source)?.rules.iter().map(ruleset_name).collect::<Result<_, _>>()?;
        Identified::Army { army: raw, names }
    } else {
        Identified::Text { text }
    })
}

/// Parses TOML or JSON, and folds the keys of its tables. It is null if the file is neither.
fn raw_tables(source: &Source) -> Value {
    let raw = serde_json::from_str(source.text())
        .ok()
        .or_else(|| toml::from_str(&normalize_toml(source.text())).ok());
    fold_keys(raw.unwrap_or_default())
}

/// Folds the keys of a table and of its units and fighters, and makes a list of all that may be one.
fn fold_keys(table: Value) -> Value {
    let Value::Object(entries) = table else { return table };
    let fold = |(key, value): (String, Value)| {
        let key = fold_key(&key);
        let is_names = NAME_LISTS.contains(&key.as_str()) || key == LEFT_OUT;
        let value = match (key.as_str(), value) {
            ("unit" | "fighter", Value::Array(members)) => members.into_iter().map(fold_keys).collect(),
            ("unit" | "fighter", member @ Value::Object(_)) => vec![fold_keys(member)].into(),
            (_, Value::String(names)) if is_names => split_names(&names).into(),
            (_, value) => value,
        };
        (key, value)
    };
    entries.into_iter().map(fold).collect::<JsonObject>().into()
}

#[derive(Serialize)]
pub struct ImportedList {
    army: Army,
    warnings: Diagnostics,
}

pub fn import(name: &str, bytes: &[u8], profiles: Option<&TextFile>) -> Result<ImportedList, Diagnostics> {
    let options = ImportOptions { rules: Vec::new(), profiles: profiles.map(TextFile::to_source) };
    let army = Army::import(name, bytes, &options, &PackLoader::EMPTY)?;
    Ok(ImportedList { warnings: army.warnings().clone(), army })
}

#[derive(Serialize)]
pub struct OpenedCombat {
    combat: JsonObject,
    /// The rulesets that the file names, or else those that were already selected.
    names: Vec<String>,
    with: Vec<String>,
    without: Vec<String>,
}

/// Reads a TOML or JSON file as the page's combat. `renamed` maps a pack's name in the file to its name in the library.
pub fn open_combat(
    mut selection: RuleSelection,
    source: &Source,
    armies: &[TextFile],
    renamed: &[(String, String)],
) -> Result<OpenedCombat, Diagnostics> {
    let file = CombatFile::read_with(source, &PackLoader { files: armies })?;
    let CombatFile(draft) = &file;
    if !draft.rules.is_empty() {
        let in_library =
            |name: String| renamed.iter().find(|(old, _)| *old == name).map_or(name, |it| it.1.clone());
        selection.names =
            draft.rules.iter().map(|it| ruleset_name(it).map(in_library)).collect::<Result<_, _>>()?;
    }
    if !draft.rules.is_empty() || !draft.switches.is_empty() {
        let switched = |wanted: bool| {
            draft.switches.iter().filter(|(_, on)| *on == wanted).map(|(name, _)| name.text.clone()).collect()
        };
        (selection.with, selection.without) = (switched(true), switched(false));
    }
    if let Some(flags) = source.text().lines().next().and_then(|line| line.strip_prefix(SWITCHES_COMMENT)) {
        let words: Vec<&str> = flags.split_whitespace().collect();
        let after = |flag| words.windows(2).filter(|it| it[0] == flag).map(|it| it[1].to_owned()).collect();
        (selection.with, selection.without) = (after("--with"), after("--without"));
    }
    let mut combat = export::stated(&wrong_game::bind(&selection.load()?, &file, &PackLoader::EMPTY)?);
    copy_notes(&raw_tables(source), &mut combat);
    let RuleSelection { names, with, without, .. } = selection;
    Ok(OpenedCombat { combat, names, with, without })
}

/// Returns what the page calls a ruleset that a file names: a shipped name, or a bare file name.
fn ruleset_name(name: &StringLiteral) -> Result<String, Diagnostic> {
    if shipped::split_version(&name.text).is_some() {
        Ok(name.text.clone())
    } else if name.text.contains('.') {
        Ok(file_name(&load::relative_path(name)?).to_owned())
    } else {
        load::shipped_name(&name.text, Some(&name.span), &PackLoader::EMPTY)
    }
}

/// Copies the notes of a file's tables. They are not facts, but a file that is opened and saved must keep them.
fn copy_notes(raw: &Value, table: &mut JsonObject) {
    if let Some(notes) = raw.get(NOTES).filter(|notes| notes.is_string()) {
        table.entry(NOTES).or_insert_with(|| notes.clone());
    }
    let is_named = |name: &str, other: &str| fold_key(name) == fold_key(other);
    for (name, side) in table.get_mut("side").and_then(Value::as_object_mut).into_iter().flatten() {
        let raw =
            raw["side"].as_object().and_then(|sides| sides.iter().find(|(other, _)| is_named(name, other)));
        if let Some(((_, raw), side)) = raw.zip(side.as_object_mut()) {
            copy_notes(raw, side);
        }
    }
    for key in ["unit", "fighter"] {
        let members = table.get_mut(key).and_then(Value::as_array_mut).into_iter().flatten();
        for member in members.filter_map(Value::as_object_mut) {
            let name_of = |name: Option<&Value>| name.and_then(Value::as_str).unwrap_or_default().to_owned();
            let name = name_of(member.get("name"));
            let mut raws = raw[key].as_array().into_iter().flatten();
            if let Some(raw) = raws.find(|raw| is_named(&name, &name_of(raw.get("name")))) {
                copy_notes(raw, member);
            }
        }
    }
}

#[derive(Serialize)]
pub struct SavedCombat {
    text: String,
    /// What the file has only as comments.
    set_aside: Vec<SetAside>,
}

/// Writes the page's combat as a TOML file that names its rules and switches.
pub fn save_combat(selection: &RuleSelection, combat: JsonObject) -> Result<SavedCombat, Diagnostics> {
    let rules = selection.load()?;
    let PageCombat { toml, set_aside, .. } =
        PageCombat::new(&rules, export::with_rules(combat, &selection.names, &rules));
    let mut text = toml.text;
    if !set_aside.is_empty() {
        text += "\n# Set aside, because these rules lack them:\n";
    }
    for SetAside { owner, key, value } in &set_aside {
        let line = format!("{}: {key} = {value}", owner.as_deref().unwrap_or("The combat"));
        text += &format!("# {}\n", line.replace(char::is_control, " "));
    }
    Ok(SavedCombat { text, set_aside })
}
