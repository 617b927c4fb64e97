//! Turns rustdoc's JSON for a release into Rust that compiles only while each public item keeps its type.
//!
//! The JSON is unstable. This reads format 57, and panics on anything that it does not know.

mod types;

use std::collections::HashMap;

use serde_json::Value;

use super::json::{items, text};
use types::Printer;

const HEADER: &str = "\
//! Uses every public item of this release. Written by `tests/releases/add`: never edit it.

#![allow(dead_code, deprecated, non_snake_case, clippy::all, reason = \"it only has to compile\")]
";

/// Traits that stable Rust cannot name.
const UNSTABLE: [&str; 4] = ["Freeze", "StructuralPartialEq", "TrivialClone", "UnsafeUnpin"];

pub fn uses_of_every_item(docs: &Value) -> String {
    let mut public = Vec::new();
    add_public_items(docs, item(docs, &docs["root"]), "rankfile", &mut public);
    public.sort_by_key(|(path, _)| path.clone());
    let paths: HashMap<&Value, &str> =
        public.iter().map(|(path, item)| (&item["id"], path.as_str())).collect();

    let mut code = HEADER.to_owned();
    for (path, item) in &public {
        let uses = uses_of(&Printer::new(docs, &paths), path, item).join("\n");
        code +=
            &format!("\nmod {} {{\n{uses}\n}}\n", path.trim_start_matches("rankfile::").replace("::", "_"));
    }
    code
}

/// Adds each item that a module exports, with its public path.
fn add_public_items<'a>(
    docs: &'a Value,
    module: &'a Value,
    path: &str,
    public: &mut Vec<(String, &'a Value)>,
) {
    for member in members(docs, &module["inner"]["module"]["items"]) {
        let (name, member) = match member["inner"].get("use") {
            Some(export) if export["is_glob"] == true => {
                add_public_items(docs, item(docs, &export["id"]), path, public);
                continue;
            }
            Some(export) => (&export["name"], item(docs, &export["id"])),
            None => (&member["name"], member),
        };
        let path = format!("{path}::{}", text(name));
        if member["inner"].get("module").is_some() {
            add_public_items(docs, member, &path, public);
        } else {
            public.push((path, member));
        }
    }
}

fn uses_of(printer: &Printer, path: &str, item: &Value) -> Vec<String> {
    let (kind, inner) = tagged(&item["inner"]);
    match kind {
        "function" => vec![call(printer, path, item)],
        "constant" => vec![format!("const _: {} = {path};", printer.ty(&inner["type"]))],
        "trait" => uses_of_trait(printer, path, inner),
        "type_alias" => {
            let printer = printer.instantiate(path, &inner["generics"]);
            vec![format!("fn is(it: {}) -> {} {{ it }}", printer.this(), printer.ty(&inner["type"]))]
        }
        "struct" | "enum" => {
            let printer = printer.instantiate(path, &inner["generics"]);
            let mut uses = if kind == "struct" {
                uses_of_fields(&printer, path, item)
            } else {
                uses_of_variants(&printer, path, item)
            };
            uses.extend(uses_of_impls(&printer, &inner["impls"]));
            uses
        }
        _ => panic!("cannot use the {kind} {path}"),
    }
}

/// Takes each field out of a struct, and builds the struct if other crates may.
fn uses_of_fields(printer: &Printer, path: &str, item: &Value) -> Vec<String> {
    let (this, fields) = (printer.this(), Fields::of(printer, item));
    let read = |(name, ty): &(String, String)| format!("fn field_{name}(it: {this}) -> {ty} {{ it.{name} }}");
    fields.public.iter().map(read).chain(fields.constructor("build", path, this)).collect()
}

/// Matches each variant and its fields, and builds those that other crates may.
fn uses_of_variants(printer: &Printer, path: &str, item: &Value) -> Vec<String> {
    let (this, mut uses, mut arms) = (printer.this(), Vec::new(), String::new());
    for variant in members(printer.docs, &item["inner"]["enum"]["variants"]) {
        let (name, fields) = (text(&variant["name"]), Fields::of(printer, variant));
        uses.extend(fields.constructor(&format!("build_{name}"), &format!("{path}::{name}"), this));
        let bindings = fields.each(|name, _| format!("{name}: field_{name},"));
        let types = fields.each(|name, ty| format!("let _: {ty} = field_{name};"));
        arms += &format!("{path}::{name} {{ {bindings} .. }} => {{ {types} }}\n");
    }
    if is_non_exhaustive(item) {
        arms += "_ => {}";
    }
    uses.push(format!("fn variants(it: {this}) {{ match it {{ {arms} }} }}"));
    uses
}

/// The fields of a struct or a variant. Those of a tuple are named by number.
struct Fields {
    /// Each name and type.
    public: Vec<(String, String)>,
    /// Whether there are no others, and never will be.
    is_complete: bool,
}

impl Fields {
    fn of(printer: &Printer, owner: &Value) -> Self {
        let kind = &content(&owner["inner"])["kind"];
        let shape = if kind.is_object() { content(kind) } else { &Value::Null };
        let ids = shape.get("fields").unwrap_or(shape).as_array().map_or(&[][..], Vec::as_slice);
        let fields = ids.iter().filter(|id| !id.is_null()).map(|id| item(printer.docs, id));
        let public: Vec<_> = fields
            .map(|it| (text(&it["name"]).to_owned(), printer.ty(&it["inner"]["struct_field"])))
            .collect();
        let has_private = public.len() < ids.len() || shape["has_stripped_fields"] == true;
        Self { public, is_complete: !has_private && !is_non_exhaustive(owner) }
    }

    fn each(&self, code: impl Fn(&str, &str) -> String) -> String {
        self.public.iter().map(|(name, ty)| code(name, ty)).collect()
    }

    fn constructor(&self, function: &str, path: &str, this: &str) -> Option<String> {
        let parameters = self.each(|name, ty| format!("field_{name}: {ty},"));
        let values = self.each(|name, _| format!("{name}: field_{name},"));
        self.is_complete.then(|| format!("fn {function}({parameters}) -> {this} {{ {path} {{ {values} }} }}"))
    }
}

/// Calls each method of a type, and requires each trait that it has other than by a blanket impl.
fn uses_of_impls(printer: &Printer, impls: &Value) -> Vec<String> {
    let (this, mut uses, mut traits) = (printer.this(), Vec::new(), Vec::new());
    for block in members(printer.docs, impls).map(|it| &it["inner"]["impl"]) {
        let printer = printer.with_generics(&block["generics"]);
        if block["trait"].is_null() {
            let methods = members(printer.docs, &block["items"]);
            uses.extend(methods.map(|it| call(&printer, &format!("<{this}>::{}", text(&it["name"])), it)));
        } else if block["blanket_impl"].is_null()
            && block["is_negative"] == false
            && !UNSTABLE.contains(&text(&block["trait"]["path"]))
            // An impl is also listed under the types in its trait's arguments.
            && printer.ty(&block["for"]).replace("'_", "'static") == this
        {
            traits.push(printer.path(&block["trait"]));
        }
    }
    uses.push(requirement(this, &traits.join(" + ")));
    uses
}

/// Implements a trait with only its required methods and then with all, and requires it of its implementors.
fn uses_of_trait(printer: &Printer, path: &str, inner: &Value) -> Vec<String> {
    let mut uses = Vec::new();
    for (name, with_provided) in [("Required", false), ("Overridden", true)] {
        let printer = printer.instantiate(name, &Value::Null);
        let methods: String = members(printer.docs, &inner["items"])
            .filter(|method| with_provided || function(method)["has_body"] == false)
            .map(|it| {
                format!("fn {}{} {{ unreachable!() }}\n", text(&it["name"]), printer.method(function(it)))
            })
            .collect();
        uses.push(format!("struct {name};\nimpl {path} for {name} {{ {methods} }}"));
    }
    if inner["is_dyn_compatible"] == true {
        uses.push(format!("fn as_object(_: &dyn {path}) {{}}"));
    }
    for block in members(printer.docs, &inner["implementations"]).map(|it| &it["inner"]["impl"]) {
        uses.push(requirement(&printer.with_generics(&block["generics"]).ty(&block["for"]), path));
    }
    uses
}

/// A function with the same signature, which passes its arguments on.
fn call(printer: &Printer, path: &str, item: &Value) -> String {
    let (signature, arguments) = printer.wrapper(function(item));
    format!("fn call_{}{signature} {{ {path}({arguments}) }}", text(&item["name"]))
}

fn requirement(ty: &str, traits: &str) -> String {
    format!("const _: fn() = || {{ fn implements<T: {traits}>() {{}} implements::<{ty}>() }};")
}

fn function(item: &Value) -> &Value {
    item["inner"]
        .get("function")
        .unwrap_or_else(|| panic!("cannot use {}, which is no function", item["name"]))
}

fn is_non_exhaustive(item: &Value) -> bool {
    items(&item["attrs"]).any(|attribute| attribute == "non_exhaustive")
}

fn item<'a>(docs: &'a Value, id: &Value) -> &'a Value {
    &docs["index"][id.to_string()]
}

fn members<'a>(docs: &'a Value, ids: &'a Value) -> impl Iterator<Item = &'a Value> {
    items(ids).map(move |id| item(docs, id))
}

fn content(value: &Value) -> &Value {
    let (_, content) = tagged(value);
    content
}

/// The variant and the content of an enum, which the JSON has as an object with one key.
fn tagged(value: &Value) -> (&str, &Value) {
    let first = value.as_object().and_then(|object| object.iter().next());
    first.map_or_else(|| panic!("cannot read {value}"), |(tag, content)| (tag.as_str(), content))
}
