//! Fits a title into a sentence, by what its first words seem to be.

use crate::layer::Definition;
use crate::syntax::ast::Kind;

const ADVERBS: &[&str] = &["already", "also", "always", "still"];
const MODALS: &[&str] = &["can", "may", "must", "should", "will", "would"];
const PREPOSITIONS: &[&str] = &[
    "against", "at", "away", "behind", "by", "down", "enough", "for", "from", "in", "of", "off", "on", "out",
    "to", "under", "with", "within",
];
/// Words that begin a title which needs no "the" and no owner before it.
const DETERMINERS: &[&str] = &["a", "an", "its", "one", "the", "their", "those", "who"];
const PARTICIPLES: &[&str] = &[
    "beaten", "broken", "caught", "driven", "fallen", "flown", "fought", "held", "hidden", "hurt", "left",
    "lost", "run", "shaken", "slain", "struck", "taken", "won",
];
const ADJECTIVE_ENDINGS: &[&str] = &["able", "ful", "ible", "ic", "ing", "ive", "less", "ous"];
const PLURALS: &[&str] = &["dice", "men", "those"];

/// How a verb agrees with its sentence.
#[derive(Clone, Copy)]
pub struct Form {
    pub plural: bool,
    pub denied: bool,
}

impl Form {
    /// Inflects a verb that is given as it follows "it".
    pub fn verb(self, verb: &str) -> String {
        match (self.denied, self.plural) {
            _ if verb == "is" || MODALS.contains(&verb) => self.auxiliary(verb),
            (true, _) => format!("{} {}", self.auxiliary("does"), stem(verb)),
            (false, true) => stem(verb),
            (false, false) => verb.to_owned(),
        }
    }

    fn auxiliary(self, verb: &str) -> String {
        let verb = if self.plural { stem(verb) } else { verb.to_owned() };
        match (self.denied, verb.as_str()) {
            (true, "can") => "cannot".to_owned(),
            (true, "must") => "need not".to_owned(),
            (true, _) => verb + " not",
            (false, _) => verb,
        }
    }
}

/// A verb as it follows "they".
fn stem(verb: &str) -> String {
    let cut = |letters: usize| verb[..verb.len() - letters].to_owned();
    match verb {
        "is" => "are".to_owned(),
        "has" => "have".to_owned(),
        _ if verb.ends_with("ies") && verb.len() > 4 => cut(3) + "y",
        _ if ["sses", "shes", "ches", "xes", "oes"].iter().any(|ending| verb.ends_with(ending)) => cut(2),
        _ => cut(verb.ends_with('s').into()),
    }
}

fn has_an_s(word: &str) -> bool {
    word.ends_with('s') && !["ss", "us", "'s", "’s"].iter().any(|ending| word.ends_with(ending))
}

fn is_participle(word: &str) -> bool {
    (word.ends_with("ed") && !word.ends_with("eed")) || PARTICIPLES.contains(&word)
}

fn word(text: &str, index: usize) -> String {
    text.split(' ').nth(index).unwrap_or_default().trim_end_matches(',').to_lowercase()
}

pub fn lowered(title: &str) -> String {
    let mut letters = title.chars();
    letters.next().into_iter().flat_map(char::to_lowercase).chain(letters).collect()
}

/// As in "the target". A name that is no noun stands in quotes.
pub fn parameter(name: &str) -> String {
    let words = name.replace('_', " ");
    if is_participle(name) { format!("“{words}”") } else { format!("the {words}") }
}

/// The title of something that rolls dice, as a noun: "To hit" is a "roll to hit".
pub fn rolled(title: &str) -> String {
    title.strip_prefix("To ").map_or_else(|| title.to_owned(), |deed| format!("roll to {deed}"))
}

pub fn is_determined(title: &str) -> bool {
    DETERMINERS.contains(&word(title, 0).as_str())
}

/// Whether a noun phrase is plural, going by its last word before any that qualifies it.
pub fn is_plural(title: &str) -> bool {
    let title = title.to_lowercase().replace(',', "");
    let ends_it = |word: &&str| PREPOSITIONS.contains(word) || ["that", "who", "whose", "as"].contains(word);
    let head = title.split(' ').take_while(|word| !ends_it(word));
    !title.starts_with("who ")
        && head.filter(|word| *word != "its").any(|word| has_an_s(word) || PLURALS.contains(&word))
}

/// Whether something can follow it directly, as it can "Attacks the flank of".
pub fn takes_an_object(title: &str) -> bool {
    let last = title.rsplit(' ').next().unwrap_or_default();
    (title.contains(' ') && !["down", "off", "out", "away"].contains(&last))
        && (PREPOSITIONS.contains(&last) || last == "before")
}

/// Whether a flag's title is a whole sentence already, as "The combat is over" is.
pub fn is_sentence(title: &str) -> bool {
    is_determined(title) && title.split(' ').count() > 2
}

pub fn sentence(title: &str, denied: bool) -> String {
    let title = lowered(title);
    match [" is ", " are ", " has ", " have "].into_iter().find(|verb| title.contains(verb)) {
        _ if !denied => title,
        Some(verb) => title.replacen(verb, &format!("{verb}not "), 1),
        None => format!("it is not so that {title}"),
    }
}

/// What a flag says of its owner: the helping words, and then the term. None if its title is only a noun.
pub fn predicate(definition: &Definition, form: Form) -> Option<(String, String)> {
    let whole = lowered(&definition.title());
    let split = whole.split_once(' ').filter(|(first, _)| ADVERBS.contains(first));
    let (adverb, title) =
        split.map_or((String::new(), whole.as_str()), |(adverb, rest)| (format!("{adverb} "), rest));
    let (first, second) = (word(title, 0), word(title, 1));
    let rest = title.split_once(' ').map_or("", |(_, rest)| rest);
    let is_fact = definition.kind() == Kind::Fact;
    let has_object = !second.is_empty() && !PREPOSITIONS.contains(&second.as_str());
    let helped =
        |helper: &str, term: &str| Some((format!("{} {adverb}", form.auxiliary(helper)), term.to_owned()));
    if first == "is" || MODALS.contains(&first.as_str()) || (first == "has" && is_participle(&second)) {
        helped(&first, rest)
    } else if is_participle(&first) {
        let is_deed = is_fact && second.is_empty() && first.ends_with("ed") && !first.contains('-');
        helped(if has_object || is_deed { "has" } else { "is" }, title)
    } else if has_an_s(&first) && !(is_fact && title.ends_with("ers") && second.is_empty()) {
        let is_stem = form.denied || form.plural;
        let agree = |verb: &str| if is_stem { stem(verb) } else { verb.to_owned() };
        let rest = match word(rest, 1) {
            twin if second == "and" && has_an_s(&twin) => rest.replacen(&twin, &agree(&twin), 1),
            _ => rest.to_owned(),
        };
        let helper = if form.denied { form.auxiliary("does") + " " } else { String::new() };
        Some((helper + &adverb, format!("{} {rest}", agree(&first)).trim_end().to_owned()))
    } else {
        let is_adjective =
            first.starts_with("un") || ADJECTIVE_ENDINGS.iter().any(|ending| first.ends_with(ending));
        let is_state = (PREPOSITIONS.contains(&first.as_str()) && first != "to")
            || ["to", "with", "enough"].contains(&second.as_str())
            || (is_adjective && !has_object)
            || (second.is_empty() && !is_fact);
        helped("is", title).filter(|_| is_state)
    }
}
