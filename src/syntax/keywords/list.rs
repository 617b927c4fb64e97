//! Queries on the keyword table that run at compile time, so that a derived list is an ordinary constant:
//!
//! ```text
//! const VERB_STARTS: &[&str] = KeywordList::with_role(Role::Verb).first_words().as_slice();
//! ```
//!
//! The loops use `while`, because a `const fn` cannot use iterators.

use super::{KEYWORDS, Menu, Role};
use crate::syntax::grammar::Rule;

/// A constant that needs more phrases than this fails to compile.
const CAPACITY: usize = 48;

/// An ordered set of phrases.
pub struct KeywordList {
    phrases: [&'static str; CAPACITY],
    len: usize,
}

/// Builds a list from the items of a slice, as `filter` and `map` would.
macro_rules! collect {
    ($phrase:expr, for $item:ident in $items:expr, if $condition:expr) => {{
        let (mut list, mut index) = (KeywordList { phrases: [""; CAPACITY], len: 0 }, 0);
        while index < $items.len() {
            let $item = &$items[index];
            if $condition {
                list.insert($phrase);
            }
            index += 1;
        }
        list
    }};
}

impl KeywordList {
    pub const fn of(phrases: &[&'static str]) -> Self {
        collect!(phrase, for phrase in phrases, if true)
    }

    pub const fn with_role(role: Role) -> Self {
        collect!(keyword.phrase, for keyword in KEYWORDS, if keyword.has(role))
    }

    pub const fn in_menu(menu: Menu) -> Self {
        collect!(keyword.phrase, for keyword in KEYWORDS, if keyword.is_in(menu))
    }

    /// The keywords that any of these grammar rules match.
    pub const fn of_rules(rules: &[Rule]) -> Self {
        collect!(keyword.phrase, for keyword in KEYWORDS, if contains_rule(rules, keyword.rule))
    }

    /// Keeps the phrases that have a row without this role.
    pub const fn lacking(self, role: Role) -> Self {
        let phrases = self.as_slice();
        collect!(row.phrase, for row in KEYWORDS, if !row.has(role) && contains(phrases, row.phrase))
    }

    pub const fn and(mut self, phrases: &[&'static str]) -> Self {
        let mut index = 0;
        while index < phrases.len() {
            self.insert(phrases[index]);
            index += 1;
        }
        self
    }

    pub const fn except(self, phrases: &[&str]) -> Self {
        collect!(phrase, for phrase in self.as_slice(), if !contains(phrases, phrase))
    }

    /// Keeps the phrases whose first word is `word`.
    pub const fn starting_with(self, word: &str) -> Self {
        collect!(phrase, for phrase in self.as_slice(), if equal(first_word(phrase), word))
    }

    pub const fn first_words(self) -> Self {
        collect!(first_word(phrase), for phrase in self.as_slice(), if true)
    }

    pub const fn last_words(self) -> Self {
        collect!(last_word(phrase), for phrase in self.as_slice(), if true)
    }

    pub const fn as_slice(&self) -> &[&'static str] {
        self.phrases.split_at(self.len).0
    }

    const fn insert(&mut self, phrase: &'static str) {
        if !contains(self.as_slice(), phrase) {
            self.phrases[self.len] = phrase;
            self.len += 1;
        }
    }
}

const fn equal(a: &str, b: &str) -> bool {
    if a.len() != b.len() {
        return false;
    }
    let mut index = 0;
    while index < a.len() && a.as_bytes()[index] == b.as_bytes()[index] {
        index += 1;
    }
    index == a.len()
}

const fn contains(phrases: &[&str], phrase: &str) -> bool {
    let mut index = 0;
    while index < phrases.len() && !equal(phrases[index], phrase) {
        index += 1;
    }
    index < phrases.len()
}

const fn contains_rule(rules: &[Rule], rule: Rule) -> bool {
    let mut index = 0;
    while index < rules.len() && rules[index] as usize != rule as usize {
        index += 1;
    }
    index < rules.len()
}

const fn first_word(phrase: &str) -> &str {
    let mut end = 0;
    while end < phrase.len() && phrase.as_bytes()[end] != b' ' {
        end += 1;
    }
    phrase.split_at(end).0
}

const fn last_word(phrase: &str) -> &str {
    let mut start = phrase.len();
    while start > 0 && phrase.as_bytes()[start - 1] != b' ' {
        start -= 1;
    }
    phrase.split_at(start).1
}
