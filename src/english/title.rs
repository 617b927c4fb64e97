//! Fits a definition's title into a sentence. There is no dictionary: parts of speech are guessed from short
//! lists of words and endings.

use super::verb::{Agreement, MODALS, Polarity, plural_form};
use crate::layer::Definition;
use crate::syntax::ast::Kind;

const ADVERBS: &[&str] = &["already", "also", "always", "still"];
const PREPOSITIONS: &[&str] = &[
    "against", "at", "away", "behind", "by", "down", "enough", "for", "from", "in", "of", "off", "on", "out",
    "to", "under", "with", "within",
];
/// The prepositions that can end a verb phrase, as in "run down".
const PARTICLES: &[&str] = &["away", "down", "off", "out"];
/// Words that begin a title which needs no "the" and no owner before it.
const DETERMINERS: &[&str] = &["a", "an", "its", "one", "the", "their", "those", "who"];
const IRREGULAR_PARTICIPLES: &[&str] = &[
    "beaten", "broken", "caught", "driven", "fallen", "flown", "fought", "held", "hidden", "hurt", "left",
    "lost", "run", "shaken", "slain", "struck", "taken", "won",
];
const ADJECTIVE_ENDINGS: &[&str] = &["able", "ful", "ible", "ic", "ing", "ive", "less", "ous"];
const IRREGULAR_PLURALS: &[&str] = &["dice", "men", "those"];

/// Whether a word has the "s" of a plural noun, or of a verb after "it".
fn has_s_suffix(word: &str) -> bool {
    word.ends_with('s') && !["ss", "us", "'s", "’s"].iter().any(|ending| word.ends_with(ending))
}

fn is_participle(word: &str) -> bool {
    (word.ends_with("ed") && !word.ends_with("eed")) || IRREGULAR_PARTICIPLES.contains(&word)
}

/// Returns a word in lower case, or nothing if the text has too few.
fn nth_word(text: &str, index: usize) -> String {
    text.split(' ').nth(index).unwrap_or_default().trim_end_matches(',').to_lowercase()
}

pub fn uncapitalised(title: &str) -> String {
    let mut letters = title.chars();
    letters.next().into_iter().flat_map(char::to_lowercase).chain(letters).collect()
}

/// The words for a parameter, as in "the target". A name that is not a noun goes in quotes.
pub fn parameter(name: &str) -> String {
    let words = name.replace('_', " ");
    if is_participle(name) { format!("“{words}”") } else { format!("the {words}") }
}

/// The title of something that rolls dice, as a noun: "To hit" becomes "roll to hit".
pub fn as_roll(title: &str) -> String {
    title.strip_prefix("To ").map_or_else(|| title.to_owned(), |verb| format!("roll to {verb}"))
}

pub fn has_determiner(title: &str) -> bool {
    DETERMINERS.contains(&nth_word(title, 0).as_str())
}

/// Whether a noun phrase is plural, going by its words before any qualifier: "models in contact" is.
pub fn is_plural(title: &str) -> bool {
    let title = title.to_lowercase().replace(',', "");
    let begins_qualifier =
        |word: &&str| PREPOSITIONS.contains(word) || ["that", "who", "whose", "as"].contains(word);
    let head = title.split(' ').take_while(|word| !begins_qualifier(word));
    !title.starts_with("who ")
        && head
            .filter(|word| *word != "its")
            .any(|word| has_s_suffix(word) || IRREGULAR_PLURALS.contains(&word))
}

/// Whether a noun can follow the title directly, as one can follow "Attacks the flank of".
pub fn takes_an_object(title: &str) -> bool {
    title.rsplit_once(' ').is_some_and(|(_, last)| {
        last == "before" || (PREPOSITIONS.contains(&last) && !PARTICLES.contains(&last))
    })
}

/// Whether a flag's title is a whole sentence already, as "The combat is over" is.
pub fn is_sentence(title: &str) -> bool {
    has_determiner(title) && title.split(' ').count() > 2
}

/// Affirms or denies a title that is a whole sentence.
pub fn sentence(title: &str, polarity: Polarity) -> String {
    let title = uncapitalised(title);
    if !polarity.is_negative() {
        return title;
    }
    match [" is ", " are ", " has ", " have "].into_iter().find(|verb| title.contains(verb)) {
        Some(verb) => title.replacen(verb, &format!("{verb}not "), 1),
        None => format!("it is not so that {title}"),
    }
}

/// What a flag says of its owner, as in "has not charged".
pub struct Predicate {
    /// Any auxiliary verb and adverb, with a space after: "has not ".
    pub auxiliary: String,
    /// The words that link to the definition: "charged".
    pub term: String,
}

/// Turns a flag's title into a predicate. Returns `None` if the title is only a noun, such as "Standard".
pub fn predicate(definition: &Definition, agreement: Agreement) -> Option<Predicate> {
    let whole = uncapitalised(&definition.title());
    let (adverb, title) = match whole.split_once(' ') {
        Some((first, rest)) if ADVERBS.contains(&first) => (format!("{first} "), rest),
        _ => (String::new(), whole.as_str()),
    };
    let (first, second) = (nth_word(title, 0), nth_word(title, 1));
    let after_first = title.split_once(' ').map_or("", |(_, rest)| rest);
    let is_fact = definition.kind() == Kind::Fact;
    let is_one_word = second.is_empty();
    let has_object = !is_one_word && !PREPOSITIONS.contains(&second.as_str());
    let with_auxiliary = |verb: &str, term: &str| Predicate {
        auxiliary: format!("{} {adverb}", agreement.inflect_auxiliary(verb)),
        term: term.to_owned(),
    };

    // "Is fleeing", "May strike", "Has fled".
    if first == "is" || MODALS.contains(&first.as_str()) || (first == "has" && is_participle(&second)) {
        return Some(with_auxiliary(&first, after_first));
    }
    // "Charged" is something that it has done, and "Broken" something that it is.
    if is_participle(&first) {
        // "Poisoned Attacks" is the name of something that it has.
        if is_fact && has_object && after_first.starts_with(char::is_uppercase) {
            return None;
        }
        let is_action = is_fact && is_one_word && first.ends_with("ed") && !first.contains('-');
        return Some(with_auxiliary(if has_object || is_action { "has" } else { "is" }, title));
    }
    // "Causes fear", but not "Skirmishers".
    if has_s_suffix(&first) && !(is_fact && is_one_word && title.ends_with("ers")) {
        return Some(active_predicate(&adverb, &first, after_first, agreement));
    }
    // "In the open", "Immune to fear", "Unbreakable".
    let is_adjective =
        first.starts_with("un") || ADJECTIVE_ENDINGS.iter().any(|ending| first.ends_with(ending));
    let is_state = (PREPOSITIONS.contains(&first.as_str()) && first != "to")
        || ["to", "with", "enough"].contains(&second.as_str())
        || (is_adjective && !has_object)
        || (is_one_word && !is_fact);
    is_state.then(|| with_auxiliary("is", title))
}

/// A predicate that begins with an ordinary verb. A second verb, as in "turns and flees", agrees too.
fn active_predicate(adverb: &str, verb: &str, rest: &str, agreement: Agreement) -> Predicate {
    let is_negative = agreement.polarity.is_negative();
    let inflect =
        |verb: &str| if is_negative || agreement.plural { plural_form(verb) } else { verb.to_owned() };
    let second_verb = nth_word(rest, 1);
    let rest = if nth_word(rest, 0) == "and" && has_s_suffix(&second_verb) {
        rest.replacen(&second_verb, &inflect(&second_verb), 1)
    } else {
        rest.to_owned()
    };
    let auxiliary = if is_negative { agreement.inflect_auxiliary("does") + " " } else { String::new() };
    Predicate {
        auxiliary: auxiliary + adverb,
        term: format!("{} {rest}", inflect(verb)).trim_end().to_owned(),
    }
}
