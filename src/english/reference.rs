//! Reads of definitions, worded from their titles: "the unit’s size", or "the unit has charged".

use super::environment::{Environment, Reference};
use super::phrase::{Noun, Phrase, phrase};
use super::predication::Predication;
use super::title::{self, Predicate};
use super::verb::{Agreement, Polarity};
use crate::check::{OTHER, Scalar, Type};
use crate::syntax::ast::{Expr, Thing};

impl<'a> Environment<'a> {
    /// A read of a definition that gives anything but a flag.
    pub fn reference_noun(&self, reference: Reference<'a>) -> Noun {
        let Reference { id, definition, owner, arguments } = reference;
        if let Some(number) = self.english.constant(id) {
            return Phrase::from(number.to_string()).into();
        }
        let title = self.noun_title(reference);
        let term = |title: &str| self.with_arguments(title, reference);
        let words = match owner.map(|owner| self.noun(owner)) {
            Some(owner) if id == self.english.program.core.engages => {
                let verb = if owner.plural { " attack" } else { " attacks" };
                return phrase![
                    "the arc of ",
                    self.noun(&arguments[0]).closed(),
                    " that ",
                    owner.words,
                    verb
                ]
                .into();
            }
            Some(owner) => match title.strip_prefix("its ") {
                Some(owned) => owner.possessive(term(owned)),
                None if !title::has_determiner(&title) => owner.possessive(term(&title)),
                // "The dice that it rolls" needs no "for the unit".
                None if definition
                    .owner()
                    .is_some_and(|thing| format!("the {thing}") == owner.words.text()) =>
                {
                    term(&title)
                }
                None => phrase![term(&title), " for ", owner.closed()],
            },
            None => {
                let article = if title::has_determiner(&title) { "" } else { "the " };
                let arguments = self.listed_nouns(arguments, "and");
                let preposition = if arguments.is_empty() { "" } else { " for " };
                phrase![article, Phrase::from(title.as_str()), preposition, arguments]
            }
        };
        Noun { plural: title::is_plural(&title), ..words.into() }
    }

    fn noun_title(&self, reference: Reference<'a>) -> String {
        let mut title = reference.definition.title();
        if self.english.rolls_dice(reference.id) {
            title = title::as_roll(&title);
        }
        let title = self.english.mid_sentence(&title);
        // What follows a comma, as in "Reach, in inches", would seem to be a part of the sentence.
        match title.split_once(", ") {
            Some((head, aside)) => format!("{head} ({aside})"),
            None => title,
        }
    }

    /// A read of a definition that gives a flag.
    pub fn reference_statement(&self, reference: Reference<'a>, polarity: Polarity) -> Predication {
        let Reference { id, definition, owner, arguments } = reference;
        let title = definition.title();
        // With no owner, a lone argument is the subject.
        let lone_argument = if let (None, [only]) = (owner, arguments) { Some(only) } else { None };
        let Some(subject) = owner.or(lone_argument).map(|subject| self.noun(subject)) else {
            return self.title_as_sentence(reference, polarity);
        };
        if title::is_sentence(&title) {
            return self.title_as_sentence(reference, polarity);
        }
        let term = |words: &str| match lone_argument {
            Some(_) => Phrase::from(words),
            None => self.with_arguments(words, reference),
        };
        // A fact with the same title as the value being described needs other words, or the sentence would be
        // "the unit is stubborn if it is stubborn".
        if definition.is_stored()
            && self
                .described
                .is_some_and(|value| value.owner() == definition.owner() && value.title() == title)
        {
            return Predication::with_verb(
                subject,
                "is",
                polarity,
                phrase![" listed with “", term(&title), "”"],
            );
        }
        let rolls = self.english.rolls_dice(id);
        // A roll "succeeds". It is not a state that the subject "is" or "are" in.
        let fits = |predicate: &Predicate| !(rolls && predicate.auxiliary.starts_with(['i', 'a']));
        match title::predicate(definition, Agreement { plural: subject.plural, polarity }).filter(fits) {
            Some(predicate) => {
                Predication::new(subject.closed(), phrase![predicate.auxiliary, term(&predicate.term)])
            }
            None if rolls => {
                let roll = subject.possessive(term(&self.english.mid_sentence(&title::as_roll(&title))));
                Predication::new(roll, polarity.choose("succeeds", "fails"))
            }
            None => Predication::with_verb(subject, "has", polarity, phrase![" ", term(&title)]),
        }
    }

    fn title_as_sentence(&self, reference: Reference<'a>, polarity: Polarity) -> Predication {
        let sentence = title::sentence(&reference.definition.title(), polarity);
        let words = |title: &str| self.with_arguments(title, reference);
        Predication::whole(match reference.owner {
            Some(owner) if reference.definition.owner() != Some(Thing::Combat) => {
                let owner = self.noun(owner).words;
                match sentence.strip_prefix("its ") {
                    Some(rest) => phrase![owner, "’s ", words(rest)],
                    None => phrase![words(&sentence), ", for ", owner],
                }
            }
            _ => words(&sentence),
        })
    }

    /// Matches a read of something that its owner has several of, and returns the words for both: "the unit" and
    /// "models left".
    pub fn possession(&self, expr: &'a Expr) -> Option<(Noun, Phrase)> {
        let reference = self.reference(expr)?;
        let title = self.english.mid_sentence(&reference.definition.title());
        let is_bare_plural =
            title::is_plural(&title) && !title::has_determiner(&title) && !title.contains(',');
        let is_shown_as_number = self.english.constant(reference.id).is_some();
        if !is_bare_plural || is_shown_as_number {
            return None;
        }
        Some((self.noun(reference.owner?), self.with_arguments(&title, reference)))
    }

    /// A title with its arguments. The first that is a side, unit or fighter is worked into the title as its object,
    /// and the rest follow in brackets.
    fn with_arguments(&self, title: &str, reference: Reference<'a>) -> Phrase {
        let definition = reference.definition;
        let types = &self.english.program.checked[reference.id].signature.parameters;
        let object = types.iter().position(|ty| matches!(ty.scalar, Scalar::Thing(_)));
        let mut words = Phrase::from(title);
        let mut asides = Vec::new();
        for (index, argument) in reference.arguments.iter().enumerate() {
            let parameter = definition.declaration.parameters.get(index);
            let name = parameter.map_or(OTHER, |parameter| parameter.name.text.as_str());
            let noun = self.noun(argument);
            let is_passed_on = || argument.to_string() == name && noun.words.text() == title::parameter(name);
            if object == Some(index) {
                words = self.with_object(title, reference, name, noun);
            } else if is_passed_on() {
                // "With the bonus as the bonus" would say nothing.
            } else if self.is_flag(argument) {
                asides.push(phrase!["going by ", noun.words]);
            } else {
                asides.push(phrase!["with ", noun.closed(), " as ", title::parameter(name)]);
            }
        }
        if asides.is_empty() { words } else { phrase![words, " (", Phrase::join(asides, "; "), ")"] }
    }

    /// Puts an argument where the title leaves room for it, or else after a preposition.
    fn with_object(&self, title: &str, reference: Reference<'a>, parameter: &str, object: Noun) -> Phrase {
        let definition = reference.definition;
        let placeholders =
            ["an enemy unit", "an enemy", &format!("a {parameter}"), &format!("the {parameter}")];
        if let Some((before, after)) =
            placeholders.iter().find_map(|placeholder| title.split_once(placeholder))
        {
            return phrase![Phrase::from(before), object.closed(), after];
        }
        // As in "Fears".
        let is_transitive_verb = self.english.program.checked[reference.id].signature.result == Type::FLAG
            && definition.given_title().is_some_and(|given| !given.contains(' ') || parameter == OTHER);
        let preposition = if title::takes_an_object(title) || is_transitive_verb {
            " "
        } else if definition.storage().is_some_and(|storage| storage.mutual) {
            " from "
        } else {
            " against "
        };
        phrase![Phrase::from(title), preposition, object.closed()]
    }
}
