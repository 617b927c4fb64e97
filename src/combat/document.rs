//! Reads TOML or JSON through serde, keeping the place of every key and value.

use std::fmt;
use std::ops::Range;

use serde::Deserialize;
use serde::de::{Deserializer, MapAccess, SeqAccess, Visitor};
use serde_json::value::RawValue;
use toml::Spanned;

use crate::diagnostic::{Diagnostic, Source};
use crate::limits;
use crate::syntax::ast::{Data, Datum, Entry, Text};

/// No combat nests its tables and lists more deeply.
const DEPTH: usize = 12;

pub fn read(source: &Source) -> Result<Vec<Entry>, Diagnostic> {
    let name = source.name();
    let refuse = |what: &str, help: &str| {
        Err(Diagnostic::error("not_a_combat", format!("{name} is {what}")).help(help))
    };
    if source.text().len() > limits::COMBAT_BYTES {
        return Err(Diagnostic::error(
            "limit",
            format!("{name} is larger than the limit of {} MiB", limits::COMBAT_BYTES >> 20),
        ));
    }
    let first = source.text().lines().map(str::trim).find(|line| !line.is_empty() && !line.starts_with('#'));
    let datum = match first.map(str::to_lowercase) {
        None => {
            return refuse(
                "empty",
                "a combat lists its units, each under a line `[[unit]]`, with a `name` and a `side`",
            );
        }
        Some(line) if line.starts_with("ruleset ") => {
            return refuse("a rule file, not a combat", "give rule files after `--rules`");
        }
        Some(line) if line.starts_with("{\\rtf") => {
            return refuse("a word processor's document", "save it as plain text, in UTF-8");
        }
        Some(line) if line.starts_with('{') => json(source, source.text().trim(), 0)?,
        Some(_) => {
            let node = toml::from_str(source.text()).map_err(|error| toml_error(source, &error))?;
            from_toml(source, node, 0..0)
        }
    };
    Ok(if let Data::Table(entries) = datum.value { entries } else { Vec::new() })
}

/// Any value, whose keys and members are of the given types.
enum Node<K, V> {
    Plain(Data),
    List(Vec<V>),
    Table(Vec<(K, V)>),
}

struct NodeVisitor<K, V>(std::marker::PhantomData<(K, V)>);

impl<'de, K: Deserialize<'de>, V: Deserialize<'de>> Deserialize<'de> for Node<K, V> {
    fn deserialize<D: Deserializer<'de>>(deserializer: D) -> Result<Self, D::Error> {
        deserializer.deserialize_any(NodeVisitor(std::marker::PhantomData))
    }
}

impl<'de, K: Deserialize<'de>, V: Deserialize<'de>> Visitor<'de> for NodeVisitor<K, V> {
    type Value = Node<K, V>;

    fn expecting(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        f.write_str("a value of ordinary size")
    }

    fn visit_unit<E>(self) -> Result<Self::Value, E> {
        Ok(Node::Plain(Data::Null))
    }

    fn visit_bool<E>(self, flag: bool) -> Result<Self::Value, E> {
        Ok(Node::Plain(Data::Flag(flag)))
    }

    fn visit_i64<E>(self, number: i64) -> Result<Self::Value, E> {
        Ok(Node::Plain(Data::Number(number as f64)))
    }

    fn visit_u64<E>(self, number: u64) -> Result<Self::Value, E> {
        Ok(Node::Plain(Data::Number(number as f64)))
    }

    fn visit_f64<E>(self, number: f64) -> Result<Self::Value, E> {
        Ok(Node::Plain(Data::Number(number)))
    }

    fn visit_str<E>(self, text: &str) -> Result<Self::Value, E> {
        Ok(Node::Plain(Data::Text(text.to_owned())))
    }

    fn visit_seq<A: SeqAccess<'de>>(self, mut items: A) -> Result<Self::Value, A::Error> {
        std::iter::from_fn(|| items.next_element().transpose()).collect::<Result<_, _>>().map(Node::List)
    }

    fn visit_map<A: MapAccess<'de>>(self, mut entries: A) -> Result<Self::Value, A::Error> {
        std::iter::from_fn(|| entries.next_entry().transpose()).collect::<Result<_, _>>().map(Node::Table)
    }
}

#[derive(Deserialize)]
#[serde(transparent)]
struct Toml(Node<Spanned<String>, Spanned<Toml>>);

fn from_toml(source: &Source, Toml(node): Toml, range: Range<usize>) -> Datum {
    let inner = |node: Spanned<Toml>| {
        let range = node.span();
        from_toml(source, node.into_inner(), range)
    };
    let entry = |(key, node): (Spanned<String>, _)| Entry {
        key: Text { span: source.span(key.span()), text: key.into_inner() },
        datum: inner(node),
    };
    let value = match node {
        Node::Plain(data) => data,
        Node::List(items) => Data::List(items.into_iter().map(inner).collect()),
        Node::Table(entries) => Data::Table(entries.into_iter().map(entry).collect()),
    };
    Datum { value, span: source.span(range) }
}

fn toml_error(source: &Source, error: &toml::de::Error) -> Diagnostic {
    let range = error.span().unwrap_or_default();
    let line = source.text()[source.line_at(range.start).1..].lines().next().unwrap_or_default().trim();
    let (message, help) = if error.message().contains("duplicate key") {
        let help = "give each key once; every unit begins with its own line `[[unit]]`, in double brackets";
        ("this is given twice".to_owned(), Some(help.to_owned()))
    } else {
        let mended = mend(line).filter(|mended| mended.len() < 200 && toml::from_str::<Toml>(mended).is_ok());
        (
            format!("this line is not valid TOML: {}", error.message().trim()),
            mended.map(|mended| format!("write: {mended}")),
        )
    };
    Diagnostic::error("bad_toml", message).at(&source.span(range), "").maybe_help(help)
}

/// The line as its author probably meant it.
fn mend(line: &str) -> Option<String> {
    let straight = line.replace(['“', '”', '„'], "\"").replace('\u{a0}', " ");
    if straight != line {
        return Some(straight);
    }
    let (key, value) = line.split_once(['=', ':'])?;
    let value = value.split('#').next()?.trim().trim_end_matches([',', ';']);
    let value = match value.to_lowercase().as_str() {
        "yes" | "true" => "true".to_owned(),
        "no" | "false" => "false".to_owned(),
        _ if toml::from_str::<Toml>(&format!("key = {value}")).is_ok() => value.to_owned(),
        _ if value.starts_with('{') => format!(
            "{{ {} }}",
            parts(value, |part| part.split_once(['=', ':']).map(|(name, arc)| format!(
                "{} = {}",
                in_quotes(name),
                in_quotes(arc)
            )))?
        ),
        _ if value.starts_with('[') => format!("[{}]", parts(value, |part| Some(in_quotes(part)))?),
        "" => return None,
        _ => in_quotes(value),
    };
    Some(format!("{} = {value}", key.trim().replace(' ', "_")))
}

fn parts(bracketed: &str, mend: impl Fn(&str) -> Option<String>) -> Option<String> {
    Some(
        bracketed
            .trim_matches(['{', '}', '[', ']'])
            .split(',')
            .map(mend)
            .collect::<Option<Vec<_>>>()?
            .join(", "),
    )
}

fn in_quotes(text: &str) -> String {
    format!("\"{}\"", text.trim().trim_matches('"'))
}

/// Reads one JSON value. `raw` is a slice of the source, which gives its place.
fn json(source: &Source, raw: &str, depth: usize) -> Result<Datum, Diagnostic> {
    let start = raw.as_ptr() as usize - source.text().as_ptr() as usize;
    let span = source.span(start..start + raw.len());
    if depth > DEPTH {
        return Err(Diagnostic::error("limit", "this is nested more deeply than any combat is").at(&span, ""));
    }
    let inner = |raw: &RawValue| json(source, raw.get(), depth + 1);
    let entry = |(key, raw): (&RawValue, &RawValue)| {
        let Datum { value, span } = inner(key)?;
        Ok(Entry {
            key: Text { text: if let Data::Text(text) = value { text } else { String::new() }, span },
            datum: inner(raw)?,
        })
    };
    let value = match serde_json::from_str(raw).map_err(|error| json_error(source, start, raw, &error))? {
        Node::Plain(data) => data,
        Node::List(items) => Data::List(items.into_iter().map(inner).collect::<Result<_, _>>()?),
        Node::Table(entries) => Data::Table(entries.into_iter().map(entry).collect::<Result<_, _>>()?),
    };
    Ok(Datum { value, span })
}

fn json_error(source: &Source, start: usize, raw: &str, error: &serde_json::Error) -> Diagnostic {
    let line_start: usize =
        raw.split_inclusive('\n').take(error.line().saturating_sub(1)).map(str::len).sum();
    let near = start + line_start + error.column().saturating_sub(1);
    let at = (0..=near).rev().find(|&at| source.text().is_char_boundary(at)).unwrap_or(0);
    let message = error.to_string();
    let cause = message.split(" at line ").next().unwrap_or_default();
    let error = Diagnostic::error("bad_json", format!("this is not valid JSON: {cause}"))
        .at(&source.span(at..at), "near here");
    error.help("JSON wants straight double quotes round keys and words, commas between entries but not after the last, and no comments")
}
