//! Prints the types and signatures in rustdoc's JSON as Rust, with paths that another crate can use.

use std::collections::HashMap;

use serde_json::Value;

use super::super::json::{items, text};
use super::tagged;

const PRELUDE: [&str; 24] = [
    "AsRef",
    "Box",
    "Clone",
    "Copy",
    "Default",
    "Eq",
    "Fn",
    "FnMut",
    "FnOnce",
    "From",
    "Into",
    "IntoIterator",
    "Iterator",
    "Option",
    "Ord",
    "PartialEq",
    "PartialOrd",
    "Result",
    "Send",
    "Sized",
    "String",
    "Sync",
    "Unpin",
    "Vec",
];

/// The name given to the lifetime of `&self`.
const RECEIVER: &str = "'it";

#[derive(Clone)]
pub struct Printer<'a> {
    pub docs: &'a Value,
    /// The public path of each of the library's items, by id.
    paths: &'a HashMap<&'a Value, &'a str>,
    /// What to print for `Self`, and for the generic parameters of the type or impl in hand.
    substitutes: HashMap<String, String>,
    /// What to print for a lifetime that is left out.
    elided: Option<&'static str>,
}

impl<'a> Printer<'a> {
    pub fn new(docs: &'a Value, paths: &'a HashMap<&'a Value, &'a str>) -> Self {
        Self { docs, paths, substitutes: HashMap::new(), elided: None }
    }

    /// Takes each of these generic parameters to be `i64` or `'static`.
    pub fn with_generics(&self, generics: &Value) -> Self {
        let mut printer = self.clone();
        printer
            .substitutes
            .extend(parameters(generics).map(|name| (name.to_owned(), substitute(name).to_owned())));
        printer
    }

    /// Takes `Self` to be the type at this path.
    pub fn instantiate(&self, path: &str, generics: &Value) -> Self {
        let mut printer = self.with_generics(generics);
        let arguments = angled(parameters(generics).map(|name| substitute(name).to_owned()));
        printer.substitutes.insert("Self".to_owned(), format!("{path}{arguments}"));
        printer
    }

    pub fn this(&self) -> &str {
        &self.substitutes["Self"]
    }

    /// A function's signature as that of a free function, and the names of its parameters.
    pub fn wrapper(&self, function: &Value) -> (String, String) {
        let (mut generics, mut output) = (self.generics(function), self.clone());
        let (mut declared, mut names) = (Vec::new(), Vec::new());
        for input in items(&function["sig"]["inputs"]) {
            let mut printer = self.clone();
            // A free function cannot leave out the lifetime that a method's result takes from `&self`.
            if input[0] == "self" && input[1].get("borrowed_ref").is_some_and(|it| it["lifetime"].is_null()) {
                generics.insert(0, RECEIVER.to_owned());
                printer.elided = Some(RECEIVER);
                output.elided = Some(RECEIVER);
            }
            let name = if input[0] == "self" { "it" } else { text(&input[0]) };
            declared.push(format!("{name}: {}", printer.ty(&input[1])));
            names.push(name);
        }
        let output = output.output(&function["sig"]["output"]);
        (
            format!("{}({}){output}{}", angled(generics), declared.join(", "), self.where_clause(function)),
            names.join(", "),
        )
    }

    /// A trait method's signature, for an impl that ignores its arguments.
    pub fn method(&self, function: &Value) -> String {
        let inputs = joined(&function["sig"]["inputs"], ", ", |input| {
            format!("{}: {}", if input[0] == "self" { "self" } else { "_" }, self.ty(&input[1]))
        });
        let output = self.output(&function["sig"]["output"]);
        format!("{}({inputs}){output}{}", angled(self.generics(function)), self.where_clause(function))
    }

    pub fn ty(&self, ty: &Value) -> String {
        match tagged(ty) {
            ("primitive", name) => text(name).to_owned(),
            ("generic", name) => self.name(text(name)),
            ("resolved_path", path) => self.path(path),
            ("slice", element) => format!("[{}]", self.ty(element)),
            ("array", array) => format!("[{}; {}]", self.ty(&array["type"]), text(&array["len"])),
            ("tuple", members) => format!("({})", joined(members, "", |member| self.ty(member) + ",")),
            ("impl_trait", bounds) => format!("impl {}", self.bounds(bounds)),
            ("dyn_trait", object) => {
                format!("dyn {}", joined(&object["traits"], " + ", |it| self.path(&it["trait"])))
            }
            ("borrowed_ref", reference) => {
                let lifetime = reference["lifetime"].as_str().or(self.elided).map(|it| self.name(it));
                let mutable = if reference["is_mutable"] == true { "mut" } else { "" };
                let target = self.ty(&reference["type"]);
                let target = if target.contains(" + ") { format!("({target})") } else { target };
                format!("&{} {mutable} {target}", lifetime.unwrap_or_default())
            }
            _ => panic!("cannot print the type {ty}"),
        }
    }

    /// A type or trait, with its generic arguments.
    pub fn path(&self, path: &Value) -> String {
        let name =
            self.paths.get(&path["id"]).map_or_else(|| self.foreign_path(&path["id"]), |it| it.to_string());
        if path["args"].is_null() {
            return name;
        }
        match tagged(&path["args"]) {
            ("parenthesized", call) => {
                format!(
                    "{name}({}){}",
                    joined(&call["inputs"], ", ", |it| self.ty(it)),
                    self.output(&call["output"])
                )
            }
            (_, list) => {
                let arguments = items(&list["args"]).map(|argument| match tagged(argument) {
                    ("lifetime", lifetime) => self.name(text(lifetime)),
                    (_, ty) => self.ty(ty),
                });
                let bindings = items(&list["constraints"]).map(|it| {
                    format!("{} = {}", text(&it["name"]), self.ty(&it["binding"]["equality"]["type"]))
                });
                name + &angled(arguments.chain(bindings))
            }
        }
    }

    /// The JSON says where another crate defines an item, which is seldom public. This is where most export it.
    fn foreign_path(&self, id: &Value) -> String {
        let steps: Vec<&str> = items(&self.docs["paths"][id.to_string()]["path"]).map(text).collect();
        match steps[..] {
            ["core" | "alloc" | "std", module, .., name]
                if PRELUDE.contains(&name) && !["fmt", "io"].contains(&module) =>
            {
                name.to_owned()
            }
            ["core" | "alloc" | "std", module, .., name] => format!("std::{module}::{name}"),
            [library, .., name] if library != "rankfile" => {
                format!("{}::{name}", library.trim_end_matches("_core"))
            }
            _ => panic!("{} is in a public signature, but is not exported", steps.join("::")),
        }
    }

    /// A generic parameter or a lifetime.
    fn name(&self, name: &str) -> String {
        match self.substitutes.get(name) {
            Some(substitute) => substitute.clone(),
            None if name == "'_" => self.elided.unwrap_or(name).to_owned(),
            None => name.to_owned(),
        }
    }

    fn output(&self, ty: &Value) -> String {
        if ty.is_null() { String::new() } else { format!(" -> {}", self.ty(ty)) }
    }

    fn bounds(&self, bounds: &Value) -> String {
        joined(bounds, " + ", |bound| match tagged(bound) {
            ("outlives", lifetime) => self.name(text(lifetime)),
            (_, bound) if bound["modifier"] == "maybe" => format!("?{}", self.path(&bound["trait"])),
            (_, bound) => self.path(&bound["trait"]),
        })
    }

    /// A function's own generic parameters, other than those that stand for an `impl Trait`.
    fn generics(&self, function: &Value) -> Vec<String> {
        let declared =
            items(&function["generics"]["params"]).filter(|it| it["kind"]["type"]["is_synthetic"] != true);
        declared
            .map(|parameter| match parameter["kind"].get("type") {
                Some(ty) => format!("{}: {}", text(&parameter["name"]), self.bounds(&ty["bounds"])),
                None => text(&parameter["name"]).to_owned(),
            })
            .collect()
    }

    fn where_clause(&self, function: &Value) -> String {
        let predicates = joined(&function["generics"]["where_predicates"], ", ", |predicate| {
            let predicate = &predicate["bound_predicate"];
            format!("{}: {}", self.ty(&predicate["type"]), self.bounds(&predicate["bounds"]))
        });
        if predicates.is_empty() { predicates } else { format!(" where {predicates}") }
    }
}

fn parameters(generics: &Value) -> impl Iterator<Item = &str> {
    generics["params"].as_array().into_iter().flatten().map(|parameter| text(&parameter["name"]))
}

fn substitute(parameter: &str) -> &'static str {
    if parameter.starts_with('\'') { "'static" } else { "i64" }
}

fn angled(parts: impl IntoIterator<Item = String>) -> String {
    let parts: Vec<String> = parts.into_iter().collect();
    if parts.is_empty() { String::new() } else { format!("<{}>", parts.join(", ")) }
}

fn joined(array: &Value, separator: &str, print: impl Fn(&Value) -> String) -> String {
    items(array).map(print).collect::<Vec<_>>().join(separator)
}
