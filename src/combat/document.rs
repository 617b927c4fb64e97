//! Parses TOML or JSON into one tree of values, keeping the span of every key and value.

use std::fmt;
use std::marker::PhantomData;
use std::ops::Range;

use serde::Deserialize;
use serde::de::{Deserializer, MapAccess, SeqAccess, Visitor};
use serde_json::value::RawValue;
use toml::Spanned;
use toml::de::{DeString, DeTable, DeValue};

use super::toml_error::{self, ExplainedError};
use crate::budget::Budget;
use crate::diagnostic::{Diagnostic, Diagnostics, Source, Span};
use crate::limits;
use crate::syntax::ast::{Data, Datum, KeyValue, StringLiteral};

/// No combat nests its tables and lists more deeply than this.
const MAX_JSON_DEPTH: usize = 12;

/// How many bytes of TOML may be parsed in all. Finding each further mistake means parsing the file again.
const TOML_PARSE_BYTES: u64 = 2 << 20;

/// Returns the top-level entries of a combat file. Its first line tells whether it is TOML or JSON.
pub fn parse(source: &Source) -> Result<Vec<KeyValue>, Diagnostics> {
    let (name, text) = (source.name(), source.text());
    if text.len() > limits::COMBAT_BYTES {
        let message = format!("{name} is larger than the limit of {} MiB", limits::COMBAT_BYTES >> 20);
        return Err(Diagnostic::error("limit", message).into());
    }
    let first_line = text
        .lines()
        .map(str::trim)
        .find(|line| !line.is_empty() && !line.starts_with('#'))
        .unwrap_or_default();
    if let Some(error) = wrong_format_error(name, first_line) {
        return Err(error.into());
    }
    // JSON has no comments, but a file that begins with one should get JSON's error and not TOML's.
    let is_json = first_line.starts_with('{')
        || (first_line.starts_with('/') && name.to_lowercase().ends_with(".json"));
    let root = if is_json { parse_json(source, text.trim(), 0)? } else { parse_toml(source)? };
    Ok(if let Data::Table(entries) = root.value { entries } else { Vec::new() })
}

/// Returns an error that says what the file is, if its first line shows that it is not a combat.
fn wrong_format_error(file_name: &str, first_line: &str) -> Option<Diagnostic> {
    let line = first_line.to_lowercase();
    let starts_with_any = |prefixes: &[&str]| prefixes.iter().any(|prefix| line.starts_with(prefix));
    let general_help = "a combat lists its units, each under a line `[[unit]]`, with a `name` and a `side`";
    let (description, help) = if line.is_empty() {
        ("empty", general_help)
    } else if starts_with_any(&["ruleset ", "extends ", "house rule ", "amend ", "bundle "]) {
        ("a rule file, not a combat", "give rule files after `--rules`")
    } else if starts_with_any(&["{\\rtf", "%pdf"]) {
        ("a word processor's document", "save it as plain text, in UTF-8")
    } else if line.starts_with('<') {
        ("a web page", "download the raw file, or copy its text into a plain text file")
    } else if line.starts_with("```") {
        ("wrapped in ``` marks", "take out the lines that begin with them")
    } else if line == "[" || starts_with_any(&["[{", "[ {"]) {
        ("a list, not one combat", "in JSON, write `{ \"unit\": [ ... ] }` round the units")
    } else if !line.contains(['=', ':', '[']) && line.matches([',', ';', '\t']).count() > 1 {
        ("a spreadsheet", general_help)
    } else {
        return None;
    };
    Some(Diagnostic::error("not_a_combat", format!("{file_name} is {description}")).help(help))
}

/// The TOML parser stops at its first error. To report more, this blanks out the line at fault and tries again.
fn parse_toml(source: &Source) -> Result<Datum, Diagnostics> {
    let mut text = normalize_toml(source.text());
    let mut errors = Diagnostics::default();
    let mut budget = Budget::new(TOML_PARSE_BYTES);
    while budget.spend(text.len() as u64).is_ok() {
        let error = match DeTable::parse(&text) {
            Ok(root) if errors.is_empty() => {
                return Ok(datum_from_toml(source, DeValue::Table(root.into_inner()), 0..0));
            }
            Ok(_) => break,
            Err(error) => error,
        };
        let ExplainedError { diagnostic, is_recoverable } = toml_error::explain(source, &error);
        errors.push(diagnostic);
        if !is_recoverable || errors.is_full() {
            break;
        }
        let Some(line) = error.span().and_then(|range| source.line(source.span(range).line())) else { break };
        // Without its heading, a unit's keys would seem to be given twice.
        if text[line.clone()].trim().starts_with('[') {
            break;
        }
        text.replace_range(line.clone(), &" ".repeat(line.len()));
    }
    errors.sort();
    Err(errors)
}

/// Removes differences that matter to TOML but not to a combat. Every byte keeps its offset, so spans stay true.
pub fn normalize_toml(text: &str) -> String {
    text.split_inclusive('\n').map(|line| lowercase_unit_heading(replace_no_break_spaces(line))).collect()
}

/// Replaces each no-break space outside double quotes with two spaces, which is its length in UTF-8.
fn replace_no_break_spaces(line: &str) -> String {
    // With single quotes too, it is too hard to tell what is inside a string.
    if line.contains('\'') {
        return line.to_owned();
    }
    let replace_outside_quotes = |(index, part): (usize, &str)| {
        if index % 2 == 0 { part.replace('\u{a0}', "  ") } else { part.to_owned() }
    };
    line.split_inclusive('"').enumerate().map(replace_outside_quotes).collect()
}

/// TOML would take `[[Unit]]` for a second list, and would give its fighters to the unit before.
fn lowercase_unit_heading(mut line: String) -> String {
    if !line.trim_start().starts_with('[') {
        return line;
    }
    let start = line.len() - line.trim_start_matches([' ', '\t', '[']).len();
    for prefix in ["unit.fighter", "unit]", "unit."] {
        if let Some(written) = line.get_mut(start..start + prefix.len())
            && written.eq_ignore_ascii_case(prefix)
        {
            written.make_ascii_lowercase();
            break;
        }
    }
    line
}

/// One level of a JSON document.
enum DocumentNode<K, V> {
    Scalar(Data),
    List(Vec<V>),
    Table(Vec<(K, V)>),
}

struct NodeVisitor<K, V>(PhantomData<(K, V)>);

impl<'de, K: Deserialize<'de>, V: Deserialize<'de>> Deserialize<'de> for DocumentNode<K, V> {
    fn deserialize<D: Deserializer<'de>>(deserializer: D) -> Result<Self, D::Error> {
        deserializer.deserialize_any(NodeVisitor(PhantomData))
    }
}

impl<'de, K: Deserialize<'de>, V: Deserialize<'de>> Visitor<'de> for NodeVisitor<K, V> {
    type Value = DocumentNode<K, V>;

    fn expecting(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        f.write_str("a value of ordinary size")
    }

    fn visit_unit<E>(self) -> Result<Self::Value, E> {
        Ok(DocumentNode::Scalar(Data::Null))
    }

    fn visit_bool<E>(self, flag: bool) -> Result<Self::Value, E> {
        Ok(DocumentNode::Scalar(Data::Flag(flag)))
    }

    fn visit_i64<E>(self, _: i64) -> Result<Self::Value, E> {
        Ok(DocumentNode::Scalar(Data::Number))
    }

    fn visit_u64<E>(self, _: u64) -> Result<Self::Value, E> {
        Ok(DocumentNode::Scalar(Data::Number))
    }

    fn visit_f64<E>(self, _: f64) -> Result<Self::Value, E> {
        Ok(DocumentNode::Scalar(Data::Number))
    }

    fn visit_str<E>(self, text: &str) -> Result<Self::Value, E> {
        Ok(DocumentNode::Scalar(Data::Text(text.to_owned())))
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

fn datum_from_toml(source: &Source, node: DeValue<'_>, range: Range<usize>) -> Datum {
    let child = |node: Spanned<DeValue<'_>>| {
        let range = node.span();
        datum_from_toml(source, node.into_inner(), range)
    };
    let entry = |(key, node): (Spanned<DeString<'_>>, Spanned<DeValue<'_>>)| KeyValue {
        key: StringLiteral { span: source.span(key.span()), text: key.into_inner().into_owned() },
        datum: child(node),
    };
    let span = source.span(range);
    // A number is read from its span, so one that only TOML would spell so, such as `1_0`, is turned into plain digits.
    let is_plain = || !span.text().contains(['_', 'x', 'o', 'b', 'e', 'E']);
    let value = match node {
        DeValue::String(text) => Data::Text(text.into_owned()),
        DeValue::Boolean(flag) => Data::Flag(flag),
        DeValue::Datetime(_) => Data::Text(span.text().to_owned()),
        DeValue::Integer(_) | DeValue::Float(_) if is_plain() => Data::Number,
        DeValue::Integer(number) => {
            respelled(&span, i64::from_str_radix(number.as_str(), number.radix()).ok())
        }
        DeValue::Float(number) => respelled(&span, number.as_str().parse::<f64>().ok()),
        DeValue::Array(items) => Data::List(items.into_iter().map(child).collect()),
        DeValue::Table(entries) => Data::Table(entries.into_iter().map(entry).collect()),
    };
    Datum { value, span }
}

/// Returns a number in plain digits. It keeps a plus sign, which may have been meant as a modifier.
fn respelled(span: &Span, number: Option<impl fmt::Display>) -> Data {
    let sign = if span.text().starts_with('+') { "+" } else { "" };
    number.map_or(Data::Number, |number| Data::Text(format!("{sign}{number}")))
}

/// Parses one JSON value. `raw` must be a slice of the source's text.
///
/// serde_json keeps no spans, so each level is parsed into raw slices, whose addresses tell their offsets.
fn parse_json(source: &Source, raw: &str, depth: usize) -> Result<Datum, Diagnostic> {
    let start = raw.as_ptr() as usize - source.text().as_ptr() as usize;
    let span = source.span(start..start + raw.len());
    if depth > MAX_JSON_DEPTH {
        return Err(Diagnostic::error("limit", "this is nested more deeply than any combat is").at(&span, ""));
    }
    let child = |raw: &RawValue| parse_json(source, raw.get(), depth + 1);
    let entry = |(key, raw): (&RawValue, &RawValue)| {
        let Datum { value, span } = child(key)?;
        let text = if let Data::Text(text) = value { text } else { String::new() };
        Ok(KeyValue { key: StringLiteral { text, span }, datum: child(raw)? })
    };
    let value = match serde_json::from_str(raw).map_err(|error| json_error(source, start, raw, &error))? {
        DocumentNode::Scalar(data) => data,
        DocumentNode::List(items) => Data::List(items.into_iter().map(child).collect::<Result<_, _>>()?),
        DocumentNode::Table(entries) => {
            Data::Table(entries.into_iter().map(entry).collect::<Result<_, _>>()?)
        }
    };
    Ok(Datum { value, span })
}

/// `error` gives a line and column within `raw`, which begins at the offset `start`.
fn json_error(source: &Source, start: usize, raw: &str, error: &serde_json::Error) -> Diagnostic {
    let line_start: usize =
        raw.split_inclusive('\n').take(error.line().saturating_sub(1)).map(str::len).sum();
    let byte = start + line_start + error.column().saturating_sub(1);
    let offset = (0..=byte).rev().find(|&offset| source.text().is_char_boundary(offset)).unwrap_or(0);
    let message = error.to_string();
    let cause = message.split(" at line ").next().unwrap_or_default();
    Diagnostic::error("bad_json", format!("this is not valid JSON: {cause}"))
        .at(&source.span(offset..offset), "near here")
        .help("JSON wants straight double quotes round keys and words, commas between entries but not after the last, and no comments")
}
