//! The fields of each command's JSON, with their types.

use std::collections::{BTreeMap, BTreeSet};

use serde_json::Value;

use super::manifest::Manifest;

/// Objects whose keys are users' names, which paths show as `*`.
const MAPS: [&str; 8] =
    [".chances", ".chances.*", ".averages", ".averages.*", ".titles", ".wins", ".margins", ".scores"];

/// The types seen at each path, by command.
#[derive(Default)]
pub struct Fields(BTreeMap<String, Types>);

type Types = BTreeMap<String, BTreeSet<String>>;

impl Fields {
    /// Adds what a command printed. For the schema of a result, that is the fields which it describes.
    pub fn add(&mut self, command: &str, printed: &Value) {
        let types = self.0.entry(command.to_owned()).or_default();
        if command.starts_with("schema ") {
            add_described(types, "", printed, printed);
        } else {
            add_printed(types, "", printed);
        }
    }

    pub fn to_manifest(&self) -> Manifest {
        let entries = |types: &Types| types.keys().map(|path| entry(types, path)).collect();
        self.0.iter().map(|(command, types)| (command.clone(), entries(types))).collect()
    }

    /// The recorded fields that are gone, or whose types differ.
    pub fn lost_from(&self, recorded: &Manifest) -> Vec<String> {
        let (current, mut lost) = (self.to_manifest(), Vec::new());
        for (command, entries) in recorded {
            let current = current.get(command).map_or(&[][..], Vec::as_slice);
            for old in entries.iter().filter(|old| !current.contains(old)) {
                let path = old.split_inclusive(": ").next().unwrap();
                let new = current.iter().find_map(|new| new.strip_prefix(path)).unwrap_or("missing");
                lost.push(format!("the JSON of `{command}` had `{old}`, which is now {new}"));
            }
        }
        lost
    }
}

fn entry(types: &Types, path: &str) -> String {
    let names: Vec<&str> = types[path].iter().map(String::as_str).collect();
    format!("{}: {}", if path.is_empty() { "." } else { path }, names.join(" or "))
}

fn add_printed(types: &mut Types, path: &str, value: &Value) {
    let kind = match value {
        Value::Null => "null",
        Value::Bool(_) => "boolean",
        Value::Number(number) if number.is_f64() => "number",
        Value::Number(_) => "integer",
        Value::String(_) => "string",
        Value::Array(items) => {
            items.iter().for_each(|item| add_printed(types, &format!("{path}[]"), item));
            "array"
        }
        Value::Object(members) => {
            let is_map = MAPS.iter().any(|map| path.ends_with(map));
            for (key, member) in members {
                add_printed(types, &format!("{path}.{}", if is_map { "*" } else { key }), member);
            }
            "object"
        }
    };
    types.entry(path.to_owned()).or_default().insert(kind.to_owned());
}

fn add_described(types: &mut Types, path: &str, schema: &Value, root: &Value) {
    let kinds = schema["type"].as_array().map_or(std::slice::from_ref(&schema["type"]), Vec::as_slice);
    for kind in kinds.iter().filter_map(Value::as_str) {
        types.entry(path.to_owned()).or_default().insert(kind.to_owned());
    }
    if let Some(reference) = schema["$ref"].as_str() {
        add_described(types, path, root.pointer(reference.trim_start_matches('#')).unwrap(), root);
    }
    for part in ["allOf", "anyOf", "oneOf"].iter().filter_map(|key| schema[key].as_array()).flatten() {
        add_described(types, path, part, root);
    }
    for (key, property) in schema["properties"].as_object().into_iter().flatten() {
        add_described(types, &format!("{path}.{key}"), property, root);
    }
    for (key, step) in [("items", "[]"), ("additionalProperties", ".*")] {
        if schema[key].is_object() {
            add_described(types, &format!("{path}{step}"), &schema[key], root);
        }
    }
}
