//! Small pieces of English that messages and reports share.

use std::fmt::Display;

/// Longer words are not compared for likeness, which takes quadratic time.
const LONGEST_SLIP: usize = 64;
/// Pairs of letters that one search for a near name may compare.
const COMPARED: usize = 300_000;

/// Joins as in "a, b and c", with the given last word.
pub fn joined<T: Display>(items: impl IntoIterator<Item = T>, last: &str) -> String {
    let mut items: Vec<String> = items.into_iter().map(|item| item.to_string()).collect();
    match items.pop() {
        Some(end) if !items.is_empty() => format!("{} {last} {end}", items.join(", ")),
        end => end.unwrap_or_default(),
    }
}

/// Joins names, each in backticks.
pub fn quoted<T: Display>(items: impl IntoIterator<Item = T>, last: &str) -> String {
    joined(items.into_iter().map(|item| format!("`{item}`")), last)
}

/// As in "1 unit" and "3 units".
pub fn counted(count: usize, noun: &str) -> String {
    format!("{count} {noun}{}", if count == 1 { "" } else { "s" })
}

/// Up to three candidates that `wrong` may be a slip for, the likeliest first.
pub fn nearest<T: AsRef<str>>(wrong: &str, candidates: impl IntoIterator<Item = T>) -> Vec<String> {
    let wrong = wrong.to_lowercase();
    let length = wrong.chars().count();
    let mut near: Vec<(usize, String)> = Vec::new();
    let mut compared = 0;
    for candidate in candidates {
        let candidate = candidate.as_ref();
        if length > LONGEST_SLIP || compared > COMPARED {
            break;
        } else if candidate.len() > LONGEST_SLIP {
            continue;
        }
        compared += (length + 4) * (candidate.len() + 4);
        let lower = candidate.to_lowercase();
        let slips = strsim::osa_distance(&wrong, &lower);
        let part = length.min(lower.len()) >= 4 && (lower.contains(&wrong) || wrong.contains(&lower));
        if slips <= (length / 3).max(1) && slips < length {
            near.push((slips, candidate.to_owned()));
        } else if part {
            near.push((LONGEST_SLIP, candidate.to_owned()));
        }
    }
    near.sort();
    near.dedup();
    let best = near.first().map(|(slips, _)| *slips);
    near.into_iter().filter(|(slips, _)| Some(*slips) == best).take(3).map(|(_, name)| name).collect()
}

/// Asks "did you mean ...?", if any candidate is near.
pub fn suggestion<T: AsRef<str>>(wrong: &str, candidates: impl IntoIterator<Item = T>) -> Option<String> {
    let near = nearest(wrong, candidates);
    (!near.is_empty()).then(|| format!("did you mean {}?", quoted(near, "or")))
}

/// Suggests the nearest candidates or, if none is near, lists them after `intro`.
pub fn suggestion_or_list<T: AsRef<str>>(wrong: &str, candidates: &[T], intro: &str) -> Option<String> {
    const MOST: usize = 24;
    suggestion(wrong, candidates).or_else(|| {
        let listed = quoted(candidates.iter().take(MOST).map(AsRef::as_ref), "and");
        let more = if candidates.len() > MOST { ", among others" } else { "" };
        (!candidates.is_empty()).then(|| format!("{intro} {listed}{more}"))
    })
}

/// The first letters of a text, with a mark if there were more.
pub fn clipped(text: &str, letters: usize) -> String {
    text.char_indices().nth(letters).map_or_else(|| text.to_owned(), |(at, _)| format!("{}…", &text[..at]))
}

/// Turns a name such as `rank_bonus` into a title such as "Rank bonus".
pub fn title_from(name: &str) -> String {
    let mut letters = name.chars().map(|c| if c == '_' { ' ' } else { c });
    letters.next().into_iter().flat_map(char::to_uppercase).chain(letters).collect()
}

/// Replaces what a terminal would obey with something that it shows.
pub fn visible(text: &str) -> String {
    text.chars().map(visible_char).collect()
}

pub(super) fn visible_char(c: char) -> char {
    match c {
        '\0'..='\x1f' => char::from_u32(0x2400 + c as u32).unwrap_or('\u{fffd}'),
        '\x7f'..='\u{9f}' | '\u{2028}' | '\u{2029}' | '\u{202a}'..='\u{202e}' | '\u{2066}'..='\u{2069}' => {
            '\u{fffd}'
        }
        _ => c,
    }
}
