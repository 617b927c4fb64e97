//! Explains text that is not TOML, and says what its author probably meant.

use std::ops::Range;

use crate::diagnostic::{Diagnostic, Source};

/// What a file is, if its first line shows that it is no combat, and what to do about it.
pub fn other_kind(first: &str) -> Option<(&'static str, &'static str)> {
    let first = first.to_lowercase();
    let begins = |words: &[&str]| words.iter().any(|word| first.starts_with(word));
    let form = "a combat lists its units, each under a line `[[unit]]`, with a `name` and a `side`";
    Some(match () {
        () if first.is_empty() => ("empty", form),
        () if begins(&["ruleset ", "extends ", "house rule ", "amend ", "bundle "]) => {
            ("a rule file, not a combat", "give rule files after `--rules`")
        }
        () if begins(&["{\\rtf", "%pdf"]) => {
            ("a word processor's document", "save it as plain text, in UTF-8")
        }
        () if begins(&["<"]) => {
            ("a web page", "download the raw file, or copy its text into a plain text file")
        }
        () if begins(&["```"]) => ("wrapped in ``` marks", "take out the lines that begin with them"),
        () if first == "[" || begins(&["[{", "[ {"]) => {
            ("a list, not one combat", "in JSON, write `{ \"unit\": [ ... ] }` round the units")
        }
        () if !first.contains(['=', ':', '[']) && first.matches([',', ';', '\t']).count() > 1 => {
            ("a spreadsheet", form)
        }
        () => return None,
    })
}

/// Also says whether the mistake lies within its line, so that reading can go on without that line.
pub fn explain(source: &Source, error: &toml::de::Error) -> (Diagnostic, bool) {
    let span = source.span(error.span().unwrap_or_default());
    let line = source.line(span.line()).map_or("", |line| source.text()[line].trim());
    if error.message().contains("duplicate key") {
        let first = earlier(source, span.line(), line).map(|first| source.span(first));
        let help = match line.strip_prefix('[').filter(|name| name.contains("unit") && !name.starts_with('['))
        {
            Some(_) => format!("write `[{line}]`, in double brackets, each time"),
            None => "give each key once; every unit begins with its own line `[[unit]]`".to_owned(),
        };
        let error = Diagnostic::error("duplicate", format!("`{}` is given twice", span.text()));
        return (error.at(&span, "again here").maybe_at(first.as_ref(), "first here").help(help), false);
    }
    let is_toml = |text: &str| toml::de::DeTable::parse(text).is_ok();
    let mended = Some(line).filter(|line| line.len() < 200).and_then(|line| mend(line, is_toml));
    let (message, help, is_alone) = match mended.filter(|(_, mended)| is_toml(mended)) {
        Some((fault, mended)) if !is_toml(line) => (fault, format!("write: {mended}"), true),
        _ if is_toml(line) && line.contains('=') => (
            "a combat cannot hold this",
            "write a small whole number, `true`, `false`, or words in quotes".to_owned(),
            false,
        ),
        _ if line.contains('\\') => (
            "a backslash has a special meaning between double quotes",
            "write `/` between the parts of a path".to_owned(),
            true,
        ),
        _ if line.ends_with('=') => {
            ("this key has no value", "give it one, or take the line out".to_owned(), true)
        }
        _ => {
            let help = "each line is `[[unit]]`, or `key = value`, or a comment after `#`; brackets and quotes come in pairs";
            ("this is not valid TOML", help.to_owned(), false)
        }
    };
    (Diagnostic::error("bad_toml", message).at(&span, "").help(help), is_alone)
}

/// The nearest line above that gives the same key.
fn earlier(source: &Source, number: usize, line: &str) -> Option<Range<usize>> {
    fn key(line: &str) -> Option<&str> {
        line.split(['=', '#']).next().map(|key| key.trim_matches([' ', '\t', '"', '[', ']']))
    }
    (1..number)
        .rev()
        .filter_map(|number| source.line(number))
        .find(|old| key(&source.text()[old.clone()]) == key(line))
}

/// What is wrong with a line, and the line as it should be.
fn mend(line: &str, is_toml: impl Fn(&str) -> bool) -> Option<(&'static str, String)> {
    let straight = line.replace(['“', '”', '„'], "\"");
    if straight != line {
        return Some(("a combat file needs straight quotation marks", straight));
    }
    let commented = ["//", ";", "--"].iter().map(|mark| line.replacen(mark, "#", 1)).find(|it| is_toml(it));
    if let Some(commented) = commented.filter(|it| !it.ends_with('#')) {
        return Some(("a comment begins with `#`", commented));
    }
    let line = line.split('#').next()?.trim().trim_end_matches([',', ';']);
    if line.starts_with('[') {
        let side = line.strip_prefix("[side.").and_then(|name| name.strip_suffix(']'));
        return match side {
            Some(name) => Some(("this name needs quotes round it", format!("[side.{}]", quoted(name)))),
            None => Some(("the brackets do not match", format!("[[{}]]", line.trim_matches(['[', ']'])))),
        };
    }
    let Some((key, value)) = line.split_once(['=', ':']) else {
        let (key, value) = line
            .rsplit_once(' ')
            .filter(|(_, last)| last.starts_with(char::is_numeric))
            .unwrap_or((line, "true"));
        let is_short = key.split(' ').count() <= 3;
        return is_short.then(|| {
            (
                "`=` and a value follow each key",
                format!("{} = {}", key.replace(' ', "_"), literal(value, is_toml)),
            )
        });
    };
    if value.contains('=') && !value.contains(['{', '"']) {
        return Some((
            "each key goes on a line of its own",
            line.split(',').map(str::trim).collect::<Vec<_>>().join("\n"),
        ));
    }
    let (key, value) = (key.trim(), Some(value.trim()).filter(|value| !value.is_empty())?);
    let right = literal(value, is_toml);
    let fault = match () {
        () if right == "true" || right == "false" => "a flag is `true` or `false` in a combat file",
        () if right != value && right.contains('"') => "words need double quotes round them",
        () if key.contains(' ') => "a key is one word",
        () => "a line is written `key = value`",
    };
    let fault =
        if right == value && fault.starts_with("a flag") { "a line is written `key = value`" } else { fault };
    Some((fault, format!("{} = {right}", key.replace(' ', "_"))))
}

fn literal(value: &str, is_toml: impl Fn(&str) -> bool) -> String {
    let parts = || value.trim_matches(['{', '}', '[', ']']).split(',').filter(|part| !part.trim().is_empty());
    let pair = |part: &str| {
        let (name, value) = part.split_once(['=', ':']).unwrap_or((part, "front"));
        let number = value.trim().parse::<u32>().map(|number| number.to_string());
        format!("{} = {}", quoted(name), number.unwrap_or_else(|_| quoted(value)))
    };
    match value.to_lowercase().as_str() {
        "yes" | "true" => "true".to_owned(),
        "no" | "false" => "false".to_owned(),
        _ if is_toml(&format!("key = {value}")) => value.to_owned(),
        _ if value.starts_with('{') => format!("{{ {} }}", parts().map(pair).collect::<Vec<_>>().join(", ")),
        _ if value.starts_with('[') => format!("[{}]", parts().map(quoted).collect::<Vec<_>>().join(", ")),
        _ => value
            .trim_end_matches('"')
            .parse::<u32>()
            .map_or_else(|_| quoted(value), |number| number.to_string()),
    }
}

fn quoted(text: &str) -> String {
    format!("\"{}\"", text.trim().trim_matches(['"', '\'']))
}
