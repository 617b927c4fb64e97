//! Small pieces of English that messages and reports share.

use std::fmt::Display;

use crate::budget::Budget;

/// Longer names are never suggested or corrected, because edit distance takes quadratic time.
const MAX_NAME_LENGTH: usize = 64;
/// Roughly how many pairs of characters one search for a similar name may compare.
const SEARCH_WORK: u64 = 300_000;
/// The distance given to a candidate that only contains the name, or is contained in it. Any typo ranks first.
const SUBSTRING_DISTANCE: usize = MAX_NAME_LENGTH;

/// Joins items as in "a, b and c", where `conjunction` is "and".
pub fn joined<T: Display>(items: impl IntoIterator<Item = T>, conjunction: &str) -> String {
    let mut items: Vec<String> = items.into_iter().map(|item| item.to_string()).collect();
    let last = items.pop().unwrap_or_default();
    if items.is_empty() { last } else { format!("{} {conjunction} {last}", items.join(", ")) }
}

/// Joins names in the same way, each in backticks.
pub fn quoted<T: Display>(items: impl IntoIterator<Item = T>, conjunction: &str) -> String {
    joined(items.into_iter().map(|item| format!("`{item}`")), conjunction)
}

/// As in "1 unit" and "3 units".
pub fn counted(count: usize, noun: &str) -> String {
    format!("{count} {noun}{}", if count == 1 { "" } else { "s" })
}

/// Returns the candidates that `wrong` is most likely a typo for: up to three that tie, in alphabetical order.
pub fn nearest<T: AsRef<str>>(wrong: &str, candidates: impl IntoIterator<Item = T>) -> Vec<String> {
    let wrong = wrong.to_lowercase();
    let length = wrong.chars().count();
    let mut matches: Vec<(usize, String)> = Vec::new();
    let mut budget = Budget::new(SEARCH_WORK);
    for candidate in candidates {
        let candidate = candidate.as_ref();
        if length > MAX_NAME_LENGTH || budget.is_exhausted() {
            break;
        }
        if candidate.len() > MAX_NAME_LENGTH {
            continue;
        }
        // The candidate that exhausts the budget is still compared.
        budget.spend(((length + 4) * (candidate.len() + 4)) as u64).ok();
        let lower = candidate.to_lowercase();
        let distance = strsim::osa_distance(&wrong, &lower);
        if distance <= (length / 3).max(1) && distance < length {
            matches.push((distance, candidate.to_owned()));
        } else if length.min(lower.len()) >= 4 && (lower.contains(&wrong) || wrong.contains(&lower)) {
            matches.push((SUBSTRING_DISTANCE, candidate.to_owned()));
        }
    }
    matches.sort();
    matches.dedup();
    let Some(&(least, _)) = matches.first() else { return Vec::new() };
    matches.into_iter().filter(|(distance, _)| *distance == least).take(3).map(|(_, name)| name).collect()
}

/// Returns "did you mean ...?", if any candidate is similar to `wrong`.
pub fn suggestion<T: AsRef<str>>(wrong: &str, candidates: impl IntoIterator<Item = T>) -> Option<String> {
    let similar = nearest(wrong, candidates);
    (!similar.is_empty()).then(|| format!("did you mean {}?", quoted(similar, "or")))
}

/// Suggests the most similar candidates or, if none is similar, lists them after `intro`.
pub fn suggestion_or_list<T: AsRef<str>>(wrong: &str, candidates: &[T], intro: &str) -> Option<String> {
    const MAX_LISTED: usize = 24;
    if candidates.is_empty() {
        return None;
    }
    suggestion(wrong, candidates).or_else(|| {
        let listed = quoted(candidates.iter().take(MAX_LISTED).map(AsRef::as_ref), "and");
        let more = if candidates.len() > MAX_LISTED { ", among others" } else { "" };
        Some(format!("{intro} {listed}{more}"))
    })
}

/// Truncates a text to `max_chars` characters, and adds "…" if it was longer.
pub fn truncated(text: &str, max_chars: usize) -> String {
    match text.char_indices().nth(max_chars) {
        Some((end, _)) => format!("{}…", &text[..end]),
        None => text.to_owned(),
    }
}

/// Splits the text of a rule into its names and numbers.
pub fn split_words(text: &str) -> impl Iterator<Item = &str> {
    text.split(|c: char| !c.is_alphanumeric() && c != '_').filter(|word| !word.is_empty())
}

/// Turns a name such as `rank_bonus` into a title such as "Rank bonus".
pub fn title_from(name: &str) -> String {
    let mut letters = name.chars().map(|c| if c == '_' { ' ' } else { c });
    letters.next().into_iter().flat_map(char::to_uppercase).chain(letters).collect()
}

/// Replaces control characters and bidirectional overrides, which a terminal would obey, with visible symbols.
pub fn show_controls(text: &str) -> String {
    text.chars().map(visible_char).collect()
}

pub(super) fn visible_char(c: char) -> char {
    match c {
        // Unicode has a picture for each of these, from U+2400.
        '\0'..='\x1f' => char::from_u32(0x2400 + c as u32).unwrap_or('\u{fffd}'),
        '\x7f'..='\u{9f}' | '\u{2028}' | '\u{2029}' | '\u{202a}'..='\u{202e}' | '\u{2066}'..='\u{2069}' => {
            '\u{fffd}'
        }
        _ => c,
    }
}
