//! JSON Schemas: of each result, and of the combat files that a ruleset reads.

use schemars::JsonSchema;
use schemars::generate::SchemaSettings;
use serde_json::{Map, Value, json};

use crate::check::{Program, Scalar, Stored};
use crate::layer::DefId;
use crate::limits;
use crate::run::Rules;
use crate::syntax::ast::{Kind, Thing};

/// The draft that editors support best.
const DRAFT: &str = "http://json-schema.org/draft-07/schema#";

pub fn result<T: JsonSchema>() -> Value {
    SchemaSettings::draft07().for_serialize().into_generator().into_root_schema_for::<T>().to_value()
}

/// It describes the tidy spelling of each key and value. The reader takes others too.
pub fn combat(rules: &Rules) -> Value {
    let program = rules.program();
    let words = |description: &str| json!({ "description": description, "type": "string", "minLength": 1 });
    let defined = |name: &str| json!({ "$ref": format!("#/definitions/{name}") });
    let notes = json!({ "description": "For the reader. It changes nothing." });
    let names =
        json!({ "description": "A shipped ruleset, or a path from this file's folder.", "type": "string" });
    let own = json!({
        "$schema": { "type": "string" },
        "title": words("Printed above the result."),
        "notes": notes,
        "rules": one_or_many(names),
        "side": { "description": "Each side's own keys, by its name.", "type": "object", "additionalProperties": defined("side") },
        "unit": { "type": "array", "items": defined("unit"), "minItems": 2, "maxItems": limits::UNITS },
    });
    let unit = json!({
        "name": words("The unit's name, which no other unit has."),
        "side": words("The name of its side, which allies share."),
        "notes": notes,
        "fighter": one_or_many(defined("fighter")),
    });
    let fighter = json!({ "name": words("The fighter's name."), "notes": notes });
    let table = |own, owners, required| table(program, own, owners, required);
    let mut top = table(own, &[Thing::Combat], &["unit"]);
    top["definitions"] = json!({
        "side": table(json!({}), &[Thing::Side], &[]),
        "unit": table(unit, &[Thing::Unit, Thing::Fighter], &["name", "side"]),
        "fighter": table(fighter, &[Thing::Fighter], &["name"]),
    });
    let mut schema =
        entries(json!({ "$schema": DRAFT, "title": format!("A combat under {}", rules.identity().name) }));
    schema.extend(entries(top));
    schema.into()
}

fn entries(object: Value) -> Map<String, Value> {
    if let Value::Object(entries) = object { entries } else { Map::new() }
}

fn one_or_many(one: Value) -> Value {
    json!({ "anyOf": [one, { "type": "array", "items": one }] })
}

/// A table with its `own` keys, and those of its owners. The first owner to have a key takes it.
fn table(program: &Program, own: Value, owners: &[Thing], required: &[&str]) -> Value {
    let (mut keys, mut flags) = (entries(own), Vec::new());
    for owner in owners {
        for id in
            program.of_kind(&[Kind::Fact, Kind::Outcome]).filter(|id| !program.rulebook.is_shadowed(*id))
        {
            let name = program.rulebook.definitions[id].name();
            if let Some(stored) =
                program.checked[id].stored.filter(|it| it.owner == *owner && !keys.contains_key(name))
            {
                keys.insert(name.to_owned(), key(program, id, stored));
                flags.extend(program.is_plain_flag(id).then_some(name));
            }
        }
    }
    if !flags.is_empty() {
        // Any words pass, since a rule's name may have spaces, and one string may name several.
        let mut special = one_or_many(json!({ "anyOf": [{ "enum": flags }, { "type": "string" }] }));
        special["description"] = json!("Flags to set, by name.");
        keys.insert("special".to_owned(), special);
    }
    json!({ "type": "object", "properties": keys, "required": required, "additionalProperties": false })
}

fn key(program: &Program, id: DefId, stored: Stored) -> Value {
    let (definition, of) = (&program.rulebook.definitions[id], program.checked[id].signature.result);
    let (low, high) = stored.range().into_inner();
    let mut schema = match of.scalar {
        Scalar::Flag => json!({ "enum": [true, false, "yes", "no"] }),
        Scalar::Choice(choice) => json!({ "enum": program.rulebook.definitions[choice].options() }),
        Scalar::Thing(_) => json!({ "type": "string" }),
        _ if stored.is_target => {
            json!({ "type": ["integer", "string"], "minimum": low.max(1), "maximum": high, "pattern": "^([0-9]+[+]?|-)$" })
        }
        _ => json!({ "type": "integer", "minimum": low, "maximum": high }),
    };
    if of.list {
        schema = one_or_many(schema);
    }
    if stored.per.is_some() {
        let by_name = json!({ "type": "object", "additionalProperties": schema });
        let short =
            if id == program.core.engages { one_or_many(json!({ "type": "string" })) } else { schema };
        schema = json!({ "anyOf": [by_name, short] });
    }
    schema["title"] = json!(definition.title());
    if let Some(text) = definition.note("text") {
        schema["description"] = json!(text);
    }
    schema
}
