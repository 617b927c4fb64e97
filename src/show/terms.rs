//! Splits a query or a title into terms, and says how alike two terms are.

use crate::syntax::fold_name;

/// Words that say nothing about which rule is meant.
const STOP_WORDS: &[&str] = &[
    "a", "an", "and", "are", "at", "by", "do", "does", "for", "from", "how", "in", "is", "it", "its", "many",
    "of", "on", "or", "s", "that", "the", "to", "what", "when", "who", "with",
];
/// Longer terms are never taken for misspellings, because edit distance takes quadratic time.
const MAX_FUZZY_BYTES: usize = 24;

/// A text, prepared for matching.
pub struct Terms {
    /// The stem of each word, apart from the stop words.
    pub stems: Vec<String>,
    /// All its words run together, so that spaces, hyphens and underscores make no difference.
    pub joined: String,
    /// The first letter of each word, with the stop words and without. Empty for a single word.
    initials: Vec<String>,
}

impl Terms {
    pub fn new(text: &str) -> Self {
        let words = words(text);
        let all: Vec<&str> = words.iter().map(String::as_str).collect();
        let mut telling: Vec<&str> = all.iter().copied().filter(|word| !STOP_WORDS.contains(word)).collect();
        if telling.is_empty() {
            telling.clone_from(&all);
        }
        let initials = [&all, &telling].into_iter().filter(|words| words.len() > 1 && words[0] == all[0]);
        Self {
            stems: telling.iter().map(|word| stem(word)).collect(),
            joined: words.concat(),
            initials: initials
                .map(|words| words.iter().filter_map(|it| it.chars().next()).collect())
                .collect(),
        }
    }

    pub fn has_initials(&self, term: &str) -> bool {
        self.initials.iter().any(|initials| initials == term)
    }

    /// The likeness of its closest stem to a term.
    pub fn likeness_to(&self, term: &str) -> f64 {
        self.stems.iter().map(|stem| likeness(term, stem)).fold(0.0, f64::max)
    }
}

/// Returns the words of a text in lower case. A hyphenated "re-" stays with its word, and a table is a chart.
fn words(text: &str) -> Vec<String> {
    let mut words: Vec<String> = Vec::new();
    for word in fold_name(text).split(|c: char| !c.is_alphanumeric()).filter(|word| !word.is_empty()) {
        match words.last_mut() {
            Some(last) if last == "re" => last.push_str(word),
            _ if matches!(word, "table" | "tables") => words.push("chart".to_owned()),
            _ => words.push(word.to_owned()),
        }
    }
    words
}

/// Cuts the endings off a word, so that "charge", "charges", "charged" and "charging" are one term.
pub fn stem(word: &str) -> String {
    fn cut<'a>(word: &'a str, ending: &str) -> Option<&'a str> {
        word.strip_suffix(ending).filter(|rest| rest.len() >= 3)
    }
    if let Some(rest) = cut(word, "ies").or_else(|| cut(word, "ied")) {
        return format!("{rest}y");
    }
    let word = cut(word, "s").filter(|rest| !rest.ends_with(['s', 'u'])).unwrap_or(word);
    let word = cut(word, "ing").or_else(|| cut(word, "ed")).unwrap_or(word);
    let mut letters: Vec<char> = cut(word, "e").unwrap_or(word).chars().collect();
    // As in "hitting".
    if matches!(letters[..], [_, _, .., last_but_one, last] if last == last_but_one) {
        letters.pop();
    }
    letters.into_iter().collect()
}

/// How well a stem of the rules answers to one that was typed, from 0 to 1.
pub fn likeness(typed: &str, stem: &str) -> f64 {
    if typed == stem {
        return 1.0;
    }
    let (shorter, longer) = (typed.len().min(stem.len()), typed.len().max(stem.len()));
    if shorter < 3 || longer > MAX_FUZZY_BYTES || typed.chars().next() != stem.chars().next() {
        return 0.0;
    }
    let slips = match longer {
        ..5 => 0,
        5..9 => 1,
        _ => 2,
    };
    if longer - shorter <= slips && strsim::osa_distance(typed, stem) <= slips {
        0.8
    } else if stem.starts_with(typed) {
        0.7
    } else if shorter >= 5 && typed.starts_with(stem) {
        0.6
    } else {
        0.0
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn the_forms_of_a_word_share_a_stem() {
        for forms in [
            "charge charges charged charging",
            "hit hits hitting",
            "reroll re-rolls re-rolled rerolling",
            "flee flees fleeing",
            "bonus bonuses",
            "miss misses missed",
            "casualty casualties",
        ] {
            let stems = Terms::new(forms).stems;
            assert!(stems.iter().all(|stem| *stem == stems[0]), "{stems:?}");
        }
    }
}
