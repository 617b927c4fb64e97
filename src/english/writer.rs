//! What the English writer knows about a whole program.

use rustc_hash::FxHashMap;

use super::title;
use crate::check::Program;
use crate::layer::DefId;
use crate::syntax::ast::{ExprKind, Verb};

/// Puts one program into words.
pub struct English<'a> {
    pub program: &'a Program,
    /// For each word, how many more times the rules' own titles and texts capitalise it mid-sentence than not.
    capital_votes: FxHashMap<String, i32>,
}

impl<'a> English<'a> {
    pub fn new(program: &'a Program) -> Self {
        let mut capital_votes = FxHashMap::default();
        for definition in program.rulebook.definitions.values() {
            let texts = definition.given_title().into_iter().chain(definition.note("text"));
            let sentences = texts.flat_map(|text| text.split(['.', ':', '?']));
            for word in sentences.flat_map(|sentence| sentence.split_whitespace().skip(1)) {
                let word = word.trim_end_matches(',');
                let vote = if word.starts_with(char::is_uppercase) { 1 } else { -1 };
                *capital_votes.entry(word.to_lowercase()).or_default() += vote;
            }
        }
        Self { program, capital_votes }
    }

    /// A title as it is written in mid-sentence. It keeps its capital only if it seems to be a proper name.
    pub fn mid_sentence(&self, title: &str) -> String {
        let first = title.split([' ', ',']).next().unwrap_or_default();
        let is_usually_capitalised =
            self.capital_votes.get(&first.to_lowercase()).is_some_and(|votes| *votes > 0);
        let is_abbreviation =
            first.chars().skip(1).any(|letter| letter.is_uppercase() || letter.is_numeric());
        let is_title_case = !title::has_determiner(title)
            && title.contains(' ')
            && title.split(' ').all(|word| word.starts_with(char::is_uppercase));
        if is_usually_capitalised || is_abbreviation || is_title_case || first == "To" {
            title.to_owned()
        } else {
            title::uncapitalised(title)
        }
    }

    /// The number that a value always gives, if its only clause is a plain number.
    pub fn constant(&self, id: DefId) -> Option<i64> {
        let definition = &self.program.rulebook.definitions[id];
        let [only] = &definition.clauses[..] else { return None };
        let clause = &only.versions.last()?.clause;
        let ExprKind::Number(number) = clause.amount.as_ref()?.kind else { return None };
        (clause.verb == Verb::Gives && clause.when.is_none() && !definition.is_stored()).then_some(number)
    }

    pub(super) fn rolls_dice(&self, id: DefId) -> bool {
        self.program.checked[id].signature.effects.dice.is_some()
    }
}
