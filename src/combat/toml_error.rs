//! Rewords the TOML parser's errors for players, with the corrected line where it can be guessed.

use std::ops::Range;

use crate::diagnostic::{Diagnostic, Source, Span};

/// No correction is tried for a line of this many bytes or more.
const LONG_LINE: usize = 200;

pub struct ExplainedError {
    pub diagnostic: Diagnostic,
    /// Whether the mistake is confined to its line, so that parsing can be tried again without that line.
    pub is_recoverable: bool,
}

/// A guess at what a line should have been.
struct Correction {
    problem: &'static str,
    line: String,
}

impl Correction {
    fn new(problem: &'static str, line: String) -> Self {
        Self { problem, line }
    }
}

pub fn explain(source: &Source, error: &toml::de::Error) -> ExplainedError {
    let span = source.span(error.span().unwrap_or_default());
    let line = source.line(span.line()).map_or("", |line| source.text()[line].trim());
    let fatal = |diagnostic| ExplainedError { diagnostic, is_recoverable: false };
    let recoverable = |diagnostic| ExplainedError { diagnostic, is_recoverable: true };
    let bad_toml =
        |message: &str, help: &str| Diagnostic::error("bad_toml", message).at(&span, "").help(help);
    if error.message().contains("duplicate key") {
        return fatal(duplicate_key_error(&span, line));
    }
    let is_valid_alone = is_toml(line);
    if !is_valid_alone
        && line.len() < LONG_LINE
        && let Some(correction) = correct_line(line)
        && is_toml(&correction.line)
    {
        recoverable(bad_toml(correction.problem, &format!("write: {}", correction.line)))
    } else if is_valid_alone && line.contains('=') {
        let help = "write a small whole number, `true`, `false`, or words in quotes";
        fatal(bad_toml("a combat cannot hold this", help))
    } else if line.contains('\\') {
        let help = "write `/` between the parts of a path";
        recoverable(bad_toml("a backslash has a special meaning between double quotes", help))
    } else if line.ends_with('=') {
        recoverable(bad_toml("this key has no value", "give it one, or take the line out"))
    } else {
        let help = "each line is `[[unit]]`, or `key = value`, or a comment after `#`; brackets and quotes come in pairs";
        fatal(bad_toml("this is not valid TOML", help))
    }
}

fn is_toml(text: &str) -> bool {
    toml::de::DeTable::parse(text).is_ok()
}

fn duplicate_key_error(span: &Span, line: &str) -> Diagnostic {
    let first = earlier_line_with_same_key(span, line).map(|range| span.source.span(range));
    let is_unit_in_single_brackets =
        line.starts_with('[') && !line.starts_with("[[") && line.contains("unit");
    let help = if is_unit_in_single_brackets {
        format!("write `[{line}]`, in double brackets, each time")
    } else {
        "give each key once; every unit begins with its own line `[[unit]]`".to_owned()
    };
    Diagnostic::error("duplicate", format!("`{}` is given twice", span.text()))
        .at(span, "again here")
        .maybe_at(first.as_ref(), "first here")
        .help(help)
}

/// Returns the nearest line above `span` that has the same key or heading as `line`.
fn earlier_line_with_same_key(span: &Span, line: &str) -> Option<Range<usize>> {
    fn key(line: &str) -> Option<&str> {
        line.split(['=', '#']).next().map(|key| key.trim_matches([' ', '\t', '"', '[', ']']))
    }
    let source = &span.source;
    (1..span.line())
        .rev()
        .filter_map(|number| source.line(number))
        .find(|earlier| key(&source.text()[earlier.clone()]) == key(line))
}

/// Guesses what a line that is not TOML should have been. The caller checks that the guess is valid.
fn correct_line(line: &str) -> Option<Correction> {
    let straightened = line.replace(['“', '”', '„'], "\"");
    if straightened != line {
        return Some(Correction::new("a combat file needs straight quotation marks", straightened));
    }
    let with_hash =
        ["//", ";", "--"].iter().map(|mark| line.replacen(mark, "#", 1)).find(|line| is_toml(line));
    // A `;` with nothing after it was not meant as a comment.
    if let Some(with_hash) = with_hash.filter(|line| !line.ends_with('#')) {
        return Some(Correction::new("a comment begins with `#`", with_hash));
    }
    let line = line.split('#').next()?.trim().trim_end_matches([',', ';']);
    if line.starts_with('[') {
        return Some(correct_heading(line));
    }
    let Some((key, value)) = line.split_once(['=', ':']) else { return correct_missing_equals(line) };
    if value.contains('=') && !value.contains(['{', '"']) {
        let lines: Vec<&str> = line.split(',').map(str::trim).collect();
        return Some(Correction::new("each key goes on a line of its own", lines.join("\n")));
    }
    correct_entry(key.trim(), value.trim())
}

fn correct_heading(line: &str) -> Correction {
    match line.strip_prefix("[side.").and_then(|rest| rest.strip_suffix(']')) {
        Some(name) => {
            Correction::new("this name needs quotes round it", format!("[side.{}]", in_quotes(name)))
        }
        None => {
            Correction::new("the brackets do not match", format!("[[{}]]", line.trim_matches(['[', ']'])))
        }
    }
}

/// Corrects `models 20` or a bare `charged`. More than a few words are probably prose.
fn correct_missing_equals(line: &str) -> Option<Correction> {
    let (key, value) = match line.rsplit_once(' ') {
        Some((key, last)) if last.starts_with(char::is_numeric) => (key, last),
        _ => (line, "true"),
    };
    if key.split(' ').count() > 3 {
        return None;
    }
    let corrected = format!("{} = {}", key.replace(' ', "_"), correct_value(value));
    Some(Correction::new("`=` and a value follow each key", corrected))
}

fn correct_entry(key: &str, value: &str) -> Option<Correction> {
    if value.is_empty() {
        return None;
    }
    let corrected = correct_value(value);
    let is_flag = corrected == "true" || corrected == "false";
    let problem = if corrected != value && is_flag {
        "a flag is `true` or `false` in a combat file"
    } else if corrected != value && corrected.contains('"') {
        "words need double quotes round them"
    } else if key.contains(' ') && !is_flag {
        "a key is one word"
    } else {
        "a line is written `key = value`"
    };
    Some(Correction::new(problem, format!("{} = {corrected}", key.replace(' ', "_"))))
}

/// Rewrites a value as a TOML flag, table, list, number or string.
fn correct_value(value: &str) -> String {
    let members =
        || value.trim_matches(['{', '}', '[', ']']).split(',').filter(|member| !member.trim().is_empty());
    match value.to_lowercase().as_str() {
        "yes" | "true" => "true".to_owned(),
        "no" | "false" => "false".to_owned(),
        _ if is_toml(&format!("key = {value}")) => value.to_owned(),
        _ if value.starts_with('{') => {
            format!("{{ {} }}", members().map(correct_table_member).collect::<Vec<_>>().join(", "))
        }
        _ if value.starts_with('[') => {
            format!("[{}]", members().map(in_quotes).collect::<Vec<_>>().join(", "))
        }
        _ => match value.trim_end_matches('"').parse::<u32>() {
            Ok(number) => number.to_string(),
            Err(_) => in_quotes(value),
        },
    }
}

/// A name with no value is taken for a unit in an `engages`.
fn correct_table_member(member: &str) -> String {
    let (name, value) = member.split_once(['=', ':']).unwrap_or((member, "front"));
    match value.trim().parse::<u32>() {
        Ok(number) => format!("{} = {number}", in_quotes(name)),
        Err(_) => format!("{} = {}", in_quotes(name), in_quotes(value)),
    }
}

fn in_quotes(text: &str) -> String {
    format!("\"{}\"", text.trim().trim_matches(['"', '\'']))
}
