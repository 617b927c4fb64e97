//! The amendment of a printed name.

use super::{house_rule, in_quotes, unused_name};
use crate::layer::{Meaning, Rulebook};
use crate::syntax::ast::{Data, Datum, KeyValue, Printed};
use crate::syntax::{commas, fold_key};

/// Declares a printed name again, or withdraws the group that it switches on.
pub fn of_printed(rulebook: &Rulebook, meaning: &Meaning) -> Option<String> {
    if let Some(group) = meaning.origin.group.map(|group| &rulebook.groups[group]) {
        return Some(format!("withdraw {}", group.name()));
    }
    redeclaration(rulebook, meaning)
}

/// A house rule that gives a printed name the meaning that it has now.
pub fn redeclaration(rulebook: &Rulebook, meaning: &Meaning) -> Option<String> {
    let names = &meaning.printed.names;
    let title = &names.first()?.literal.text;
    let words: String = fold_key(title).chars().filter(|c| c.is_ascii_alphanumeric() || *c == '_').collect();
    let names = commas(names.iter().map(|name| in_quotes(&name.literal.text)));
    Some(house_rule(
        &unused_name(rulebook, &words),
        title,
        &[format!("printed {names} {{ {} }}", printed_body(meaning.printed))],
    ))
}

/// What is between the braces of a `printed`, with the quotation marks that its description leaves out.
fn printed_body(printed: &Printed) -> String {
    let remarks = [("no bearing", &printed.no_bearing), ("assumes", &printed.assumes)];
    let remarks =
        remarks.into_iter().filter_map(|(word, text)| Some(format!("{word} {}", in_quotes(text.as_ref()?))));
    let keys = (!printed.entries.is_empty()).then(|| commas(printed.entries.iter().map(key_and_value)));
    keys.into_iter().chain(remarks).collect::<Vec<_>>().join(" ")
}

fn key_and_value(entry: &KeyValue) -> String {
    format!("{}: {}", fold_key(&entry.key.text), value(&entry.datum))
}

fn value(datum: &Datum) -> String {
    let is_bare =
        |text: &str| !text.is_empty() && text.trim_end_matches('+').chars().all(|c| c.is_ascii_digit());
    match &datum.value {
        Data::Text(text) if is_bare(text) || matches!(text.as_str(), "yes" | "no") => text.clone(),
        Data::Text(text) => in_quotes(text),
        Data::List(items) => format!("[{}]", commas(items.iter().map(value))),
        Data::Table(entries) => format!("{{ {} }}", commas(entries.iter().map(key_and_value))),
        _ => datum.to_string(),
    }
}
