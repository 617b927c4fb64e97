//! Inflects English verbs.

use std::ops::Not;

pub const MODALS: &[&str] = &["can", "may", "must", "should", "will", "would"];

/// Whether a statement says that something is so, or that it is not.
#[derive(Clone, Copy, PartialEq, Eq)]
pub enum Polarity {
    Positive,
    Negative,
}

impl Polarity {
    /// The polarity of a statement that something has this value.
    pub fn of(flag: bool) -> Self {
        if flag { Self::Positive } else { Self::Negative }
    }

    pub fn is_negative(self) -> bool {
        self == Self::Negative
    }

    pub fn choose<T>(self, positive: T, negative: T) -> T {
        if self.is_negative() { negative } else { positive }
    }
}

impl Not for Polarity {
    type Output = Self;

    fn not(self) -> Self {
        self.choose(Self::Negative, Self::Positive)
    }
}

/// What a verb must agree with. Verbs are given in the third person singular, as "is" and "attacks" are.
#[derive(Clone, Copy)]
pub struct Agreement {
    pub plural: bool,
    pub polarity: Polarity,
}

impl Agreement {
    pub fn inflect(self, verb: &str) -> String {
        if verb == "is" || MODALS.contains(&verb) {
            self.inflect_auxiliary(verb)
        } else if self.polarity.is_negative() {
            format!("{} {}", self.inflect_auxiliary("does"), plural_form(verb))
        } else if self.plural {
            plural_form(verb)
        } else {
            verb.to_owned()
        }
    }

    /// Inflects a verb that takes "not" directly.
    pub fn inflect_auxiliary(self, verb: &str) -> String {
        let verb = if self.plural { plural_form(verb) } else { verb.to_owned() };
        match (self.polarity, verb.as_str()) {
            (Polarity::Positive, _) => verb,
            (Polarity::Negative, "can") => "cannot".to_owned(),
            (Polarity::Negative, "must") => "need not".to_owned(),
            (Polarity::Negative, _) => verb + " not",
        }
    }
}

/// A verb as it follows "they".
pub fn plural_form(verb: &str) -> String {
    let without_last = |letters: usize| verb[..verb.len() - letters].to_owned();
    match verb {
        "is" => "are".to_owned(),
        "has" => "have".to_owned(),
        _ if verb.ends_with("ies") && verb.len() > 4 => without_last(3) + "y",
        _ if ["sses", "shes", "ches", "xes", "oes"].iter().any(|ending| verb.ends_with(ending)) => {
            without_last(2)
        }
        _ => verb.strip_suffix('s').unwrap_or(verb).to_owned(),
    }
}
