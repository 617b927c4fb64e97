//! Reads TOML or JSON through serde, keeping the place of every key and value.

use std::fmt;
use std::ops::Range;

use serde::Deserialize;
use serde::de::{Deserializer, MapAccess, SeqAccess, Visitor};
use serde_json::value::RawValue;
use toml::Spanned;

use super::slip;
use crate::diagnostic::{Diagnostic, Diagnostics, Source};
use crate::limits;
use crate::syntax::ast::{Data, Datum, KeyValue, StringLiteral};

/// No combat nests its tables and lists more deeply.
const DEPTH: usize = 12;

/// Each further mistake in TOML means reading the file again, so a huge one gets fewer.
const REREAD_BYTES: usize = 2 << 20;

pub fn read(source: &Source) -> Result<Vec<KeyValue>, Diagnostics> {
    let (name, text) = (source.name(), source.text());
    if text.len() > limits::COMBAT_BYTES {
        let message = format!("{name} is larger than the limit of {} MiB", limits::COMBAT_BYTES >> 20);
        return Err(Diagnostic::error("limit", message).into());
    }
    let first = text
        .lines()
        .map(str::trim)
        .find(|line| !line.is_empty() && !line.starts_with('#'))
        .unwrap_or_default();
    if let Some((kind, help)) = slip::other_kind(first) {
        return Err(Diagnostic::error("not_a_combat", format!("{name} is {kind}")).help(help).into());
    }
    let is_json =
        first.starts_with('{') || (first.starts_with('/') && name.to_lowercase().ends_with(".json"));
    let datum = if is_json { json(source, text.trim(), 0)? } else { toml(source)? };
    Ok(if let Data::Table(entries) = datum.value { entries } else { Vec::new() })
}

fn toml(source: &Source) -> Result<Datum, Diagnostics> {
    let mut text: String = source.text().split_inclusive('\n').map(tidied).collect();
    let mut errors = Diagnostics::default();
    for _ in 0..REREAD_BYTES / text.len() {
        let error = match toml::from_str(&text) {
            Ok(node) if errors.is_empty() => return Ok(from_toml(source, node, 0..0)),
            Ok(_) => break,
            Err(error) => error,
        };
        let (diagnostic, is_alone) = slip::explain(source, &error);
        errors.push(diagnostic);
        let line = error.span().and_then(|span| source.line(source.line_at(span.start).0));
        // Without its heading, a unit's keys would seem to be given twice.
        let line =
            line.filter(|line| is_alone && !text[line.clone()].trim().starts_with('[') && !errors.is_full());
        let Some(line) = line else { break };
        text.replace_range(line.clone(), &" ".repeat(line.len()));
    }
    errors.sort();
    Err(errors)
}

/// Evens out what TOML minds and a combat does not. Every byte keeps its place.
fn tidied(line: &str) -> String {
    let outside = |(index, part): (usize, &str)| {
        if index % 2 == 0 { part.replace('\u{a0}', "  ") } else { part.to_owned() }
    };
    let line = if line.contains('\'') {
        line.to_owned()
    } else {
        line.split_inclusive('"').enumerate().map(outside).collect()
    };
    // TOML would make `[[Unit]]` a second list, and give its fighters to the unit before.
    let name = line.trim_start_matches([' ', '\t', '[']);
    let opens = |words: &&str| name.get(..words.len()).is_some_and(|start| start.eq_ignore_ascii_case(words));
    match ["unit.fighter", "unit]", "unit."]
        .into_iter()
        .find(opens)
        .filter(|_| line.trim_start().starts_with('['))
    {
        Some(words) => format!("{}{words}{}", &line[..line.len() - name.len()], &name[words.len()..]),
        None => line,
    }
}

/// Any value, whose keys and members are of the given types.
enum DocumentNode<K, V> {
    Plain(Data),
    List(Vec<V>),
    Table(Vec<(K, V)>),
}

struct NodeVisitor<K, V>(std::marker::PhantomData<(K, V)>);

impl<'de, K: Deserialize<'de>, V: Deserialize<'de>> Deserialize<'de> for DocumentNode<K, V> {
    fn deserialize<D: Deserializer<'de>>(deserializer: D) -> Result<Self, D::Error> {
        deserializer.deserialize_any(NodeVisitor(std::marker::PhantomData))
    }
}

impl<'de, K: Deserialize<'de>, V: Deserialize<'de>> Visitor<'de> for NodeVisitor<K, V> {
    type Value = DocumentNode<K, V>;

    fn expecting(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        f.write_str("a value of ordinary size")
    }

    fn visit_unit<E>(self) -> Result<Self::Value, E> {
        Ok(DocumentNode::Plain(Data::Null))
    }

    fn visit_bool<E>(self, flag: bool) -> Result<Self::Value, E> {
        Ok(DocumentNode::Plain(Data::Flag(flag)))
    }

    fn visit_i64<E>(self, _: i64) -> Result<Self::Value, E> {
        Ok(DocumentNode::Plain(Data::Number))
    }

    fn visit_u64<E>(self, _: u64) -> Result<Self::Value, E> {
        Ok(DocumentNode::Plain(Data::Number))
    }

    fn visit_f64<E>(self, _: f64) -> Result<Self::Value, E> {
        Ok(DocumentNode::Plain(Data::Number))
    }

    fn visit_str<E>(self, text: &str) -> Result<Self::Value, E> {
        Ok(DocumentNode::Plain(Data::Text(text.to_owned())))
    }

    fn visit_seq<A: SeqAccess<'de>>(self, mut items: A) -> Result<Self::Value, A::Error> {
        std::iter::from_fn(|| items.next_element().transpose())
            .collect::<Result<_, _>>()
            .map(DocumentNode::List)
    }

    fn visit_map<A: MapAccess<'de>>(self, mut entries: A) -> Result<Self::Value, A::Error> {
        std::iter::from_fn(|| entries.next_entry().transpose())
            .collect::<Result<_, _>>()
            .map(DocumentNode::Table)
    }
}

#[derive(Deserialize)]
#[serde(transparent)]
struct Toml(DocumentNode<Spanned<String>, Spanned<Toml>>);

fn from_toml(source: &Source, Toml(node): Toml, range: Range<usize>) -> Datum {
    let inner = |node: Spanned<Toml>| {
        let range = node.span();
        from_toml(source, node.into_inner(), range)
    };
    let entry = |(key, node): (Spanned<String>, _)| KeyValue {
        key: StringLiteral { span: source.span(key.span()), text: key.into_inner() },
        datum: inner(node),
    };
    let value = match node {
        DocumentNode::Plain(data) => data,
        DocumentNode::List(items) => Data::List(items.into_iter().map(inner).collect()),
        DocumentNode::Table(entries) => Data::Table(entries.into_iter().map(entry).collect()),
    };
    Datum { value, span: source.span(range) }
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
        Ok(KeyValue {
            key: StringLiteral {
                text: if let Data::Text(text) = value { text } else { String::new() },
                span,
            },
            datum: inner(raw)?,
        })
    };
    let value = match serde_json::from_str(raw).map_err(|error| json_error(source, start, raw, &error))? {
        DocumentNode::Plain(data) => data,
        DocumentNode::List(items) => Data::List(items.into_iter().map(inner).collect::<Result<_, _>>()?),
        DocumentNode::Table(entries) => {
            Data::Table(entries.into_iter().map(entry).collect::<Result<_, _>>()?)
        }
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
