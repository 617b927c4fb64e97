//! Writes JSON Schemas: for each type of result, and for the combat files that a ruleset reads.

use schemars::generate::SchemaSettings;
use schemars::transform::RecursiveTransform;
use schemars::{JsonSchema, Schema};
use serde_json::{Map, Value, json};

use crate::check::{Program, Scalar, Stored, Type};
use crate::layer::DefId;
use crate::limits;
use crate::run::Rules;
use crate::syntax::ast::{Kind, Thing};

/// The version of JSON Schema that editors support best.
const DIALECT: &str = "http://json-schema.org/draft-07/schema#";

/// Returns the schema of the JSON that a result type is written as.
pub fn result<T: JsonSchema>() -> Value {
    // Formats such as `uint64` are Rust's and not JSON Schema's, so strict validators refuse them.
    let without_formats = RecursiveTransform(|schema: &mut Schema| {
        schema.remove("format");
    });
    let settings = SchemaSettings::draft07().for_serialize().with_transform(without_formats);
    settings.into_generator().into_root_schema_for::<T>().to_value()
}

/// Returns the schema of a combat file under some rules.
///
/// It describes the canonical spelling of each key and value. The reader accepts other spellings too.
pub fn combat(rules: &Rules) -> Value {
    let with_armies = rules.for_names(&[]).unwrap_or_else(|_| rules.clone());
    let program = with_armies.program();
    let notes = json!({ "description": "For the reader. It changes nothing." });
    let ruleset =
        json!({ "description": "A shipped ruleset, or a path from this file's folder.", "type": "string" });
    let combat_keys = json!({
        "$schema": { "type": "string" },
        "title": nonempty_string("Printed above the result."),
        "notes": notes,
        "rules": one_or_many(ruleset),
        "with": one_or_many(nonempty_string("A rule to switch on.")),
        "without": one_or_many(nonempty_string("A rule to switch off.")),
        "round_number": { "description": "Which round of the combat this is.", "type": "integer", "minimum": 1 },
        "side": {
            "description": "Each side's own keys, by its name.",
            "type": "object",
            "additionalProperties": reference("side"),
        },
        "unit": { "type": "array", "items": reference("unit"), "minItems": 2, "maxItems": limits::UNITS },
    });
    let unit_keys = json!({
        "name": nonempty_string("The unit's name, which no other unit has."),
        "side": nonempty_string("The name of its side, which allies share."),
        "notes": notes,
        "from": nonempty_string("The army file that it comes from, by a path from this file's folder."),
        "like": nonempty_string("Its name in that army file, if it has another here."),
        "joined_by": one_or_many(nonempty_string("A unit of that army file, which stands in this one as a fighter.")),
        "fighter": one_or_many(reference("fighter")),
    });
    let fighter_keys = json!({
        "name": nonempty_string("The fighter's name."),
        "notes": notes,
        "joined": { "description": "Whether it has joined the unit, as if by `joined_by`.", "type": "boolean" },
    });

    let mut schema =
        into_map(json!({ "$schema": DIALECT, "title": format!("A combat under {}", rules.identity().name) }));
    schema.extend(into_map(table_schema(program, combat_keys, &[Thing::Combat], &["unit"])));
    let definitions = json!({
        "side": table_schema(program, json!({ "notes": notes }), &[Thing::Side], &[]),
        // A unit's table also holds the keys of its troops.
        "unit": table_schema(program, unit_keys, &[Thing::Unit, Thing::Fighter], &["name", "side"]),
        "fighter": table_schema(program, fighter_keys, &[Thing::Fighter], &["name"]),
    });
    schema.insert("definitions".to_owned(), definitions);
    schema.into()
}

fn into_map(object: Value) -> Map<String, Value> {
    if let Value::Object(entries) = object { entries } else { Map::new() }
}

fn nonempty_string(description: &str) -> Value {
    json!({ "description": description, "type": "string", "minLength": 1 })
}

fn reference(definition: &str) -> Value {
    json!({ "$ref": format!("#/definitions/{definition}") })
}

fn one_or_many(item: Value) -> Value {
    json!({ "anyOf": [item, { "type": "array", "items": item }] })
}

/// The schema of a table that has `built_in` keys, and the facts and outcomes of `owners`. Where two keys have the
/// same name, the earlier wins.
fn table_schema(program: &Program, built_in: Value, owners: &[Thing], required: &[&str]) -> Value {
    let mut properties = into_map(built_in);
    let mut flags = Vec::new();
    for owner in owners {
        for id in program.of_kind(&[Kind::Fact, Kind::Outcome]) {
            let Some(stored) = program.checked[id].stored else { continue };
            let name = program.rulebook.definitions[id].name();
            if stored.owner != *owner
                || program.rulebook.definitions[id].is_shadowed
                || properties.contains_key(name)
            {
                continue;
            }
            properties.insert(name.to_owned(), key_schema(program, id, stored));
            if program.is_plain_flag(id) {
                flags.push(name);
            }
        }
    }
    if !flags.is_empty() {
        // The `enum` is for completion. Any string is valid, since a name may have spaces and one string may
        // hold several names.
        let mut special = one_or_many(json!({ "anyOf": [{ "enum": flags }, { "type": "string" }] }));
        special["description"] = json!("Flags to set, and special rules by their printed names.");
        properties.insert("special".to_owned(), special);
    }
    if owners.contains(&Thing::Fighter) {
        // A ruleset's own fact of one of these names comes first.
        for (key, schema) in [
            ("equipment", one_or_many(nonempty_string("A weapon, armour or an item, by its printed name."))),
            ("left_out", one_or_many(nonempty_string("The printed name of a rule that is not modelled."))),
            ("cost", json!({ "description": "Its points, all told.", "type": "number", "minimum": 0 })),
        ] {
            properties.entry(key).or_insert(schema);
        }
    }
    json!({ "type": "object", "properties": properties, "required": required, "additionalProperties": false })
}

/// The schema of the value of one fact or outcome.
fn key_schema(program: &Program, id: DefId, stored: Stored) -> Value {
    let definition = &program.rulebook.definitions[id];
    let value_type = program.checked[id].signature.result;
    let mut schema = scalar_schema(program, value_type.scalar, stored);
    let is_carried = value_type == Type::NUMBER && program.checked[id].partner.is_some();
    if is_carried && !stored.range().contains(&0) {
        schema = json!({ "anyOf": [schema, { "const": 0, "description": "Only after the first round." }] });
    }
    if value_type.list {
        schema = one_or_many(schema);
    }
    if stored.per.is_some() {
        let by_name = json!({ "type": "object", "additionalProperties": schema });
        // In place of the table, `engages` and flags take names, and any `per` fact takes a bare value.
        let names = one_or_many(json!({ "type": "string" }));
        let shorthand = if id == program.core.engages {
            names
        } else if value_type == Type::FLAG {
            json!({ "anyOf": [schema, names] })
        } else {
            schema
        };
        schema = json!({ "anyOf": [by_name, shorthand] });
    }
    schema["title"] = json!(definition.title());
    if let Some(text) = program.rulebook.filled_note(definition, "text") {
        schema["description"] = json!(text);
    }
    schema
}

fn scalar_schema(program: &Program, scalar: Scalar, stored: Stored) -> Value {
    let (low, high) = stored.range().into_inner();
    match scalar {
        Scalar::Flag => json!({ "enum": [true, false, "yes", "no"] }),
        Scalar::Choice(choice) => json!({ "enum": program.rulebook.definitions[choice].options() }),
        Scalar::Thing(_) => json!({ "type": "string" }),
        Scalar::Dimensions => json!({ "type": "string", "pattern": "^[0-9]+ ?(mm)? ?[xX×] ?[0-9]+ ?(mm)?$" }),
        // A target number may also be written as "4+" or "-".
        _ if stored.is_target => json!({
            "type": ["integer", "string"],
            "minimum": if low < 0 { low } else { low.max(1) },
            "maximum": high,
            "pattern": "^(-?[0-9]+[+]?|-)$",
        }),
        _ if stored.allows_dice => json!({
            "type": ["integer", "string"],
            "minimum": low,
            "maximum": high,
            "pattern": "^[0-9]*[Dd][0-9]+([+-][0-9]+)?$",
        }),
        _ => json!({ "type": "integer", "minimum": low, "maximum": high }),
    }
}
