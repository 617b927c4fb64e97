//! Checks the keyword table against the grammar and the syntax tree, in both directions.

use std::collections::BTreeSet;

use pest::Parser as _;
use pest::error::InputLocation;
use regex::Regex;

use super::*;
use crate::syntax::ast;
use crate::syntax::grammar::Grammar;

const GRAMMAR: &str = include_str!("../../../grammar/rules.pest");

/// Rules that mention keywords without being the rule for any.
const MENTION_KEYWORDS: &[Rule] = &[Rule::reserved, Rule::after_target, Rule::quantity];

type Words = BTreeSet<String>;

fn set<T: ToString>(words: impl IntoIterator<Item = T>) -> Words {
    words.into_iter().map(|word| word.to_string()).collect()
}

fn first_word(keyword: &Keyword) -> &'static str {
    keyword.phrase.split(' ').next().unwrap()
}

/// Returns the keywords spelt out in the definition of a rule, which are its case-insensitive literals.
fn words_in_definition(rule: Rule) -> Words {
    let head = format!("{rule:?} ");
    let mut lines = GRAMMAR.lines().skip_while(|line| !line.starts_with(&head));
    let first = lines.next().unwrap_or_default();
    let definition: String =
        [first].into_iter().chain(lines.take_while(|line| line.starts_with(' '))).collect();
    let literals = definition.split("^\"").skip(1).map(|rest| rest.split('"').next().unwrap());
    // Single letters are the `d` of dice, and the index of `reserved`.
    set(literals.filter(|literal| literal.len() > 1))
}

fn matches_whole(rule: Rule, text: &str) -> bool {
    Grammar::parse(rule, text).is_ok_and(|pairs| pairs.as_str() == text)
}

/// Returns the names of the rules that the grammar follows with `pattern`, alone or as one of some alternatives.
fn rules_followed_by(pattern: &str) -> Words {
    let regex = Regex::new(&format!(r"(kw_\w+(?: \| kw_\w+)*)\)? ~ {pattern}")).unwrap();
    regex.captures_iter(GRAMMAR).flat_map(|found| set(found[1].split(" | "))).collect()
}

fn rules_with(role: Role) -> Words {
    set(KEYWORDS.iter().filter(|keyword| keyword.has(role)).map(|keyword| format!("{:?}", keyword.rule)))
}

fn phrases_with(role: Role) -> Words {
    set(KeywordList::with_role(role).as_slice())
}

fn phrases_where(condition: impl Fn(&str) -> bool) -> Words {
    set(KEYWORDS.iter().map(|keyword| keyword.phrase).filter(|phrase| condition(phrase)))
}

#[test]
fn every_row_is_matched_by_its_rule() {
    for Keyword { phrase, rule, .. } in KEYWORDS {
        let text = if *rule == Rule::group { format!("{phrase} name {{}}") } else { (*phrase).to_owned() };
        assert!(matches_whole(*rule, &text), "`{phrase}` is not a {rule:?}");
    }
}

#[test]
fn the_table_and_the_grammar_have_the_same_words() {
    let rows = KEYWORDS.iter().filter(|keyword| keyword.is_in_grammar());
    let in_table = set(rows.flat_map(|keyword| keyword.phrase.split(' ')));
    let literal = Regex::new(r#"\^"([\w-]{2,})""#).unwrap();
    let in_grammar = set(literal.captures_iter(GRAMMAR).map(|found| found[1].to_owned()));
    assert_eq!(in_table, in_grammar);
}

/// Tries every sequence of up to three of a rule's own words.
#[test]
fn every_phrase_that_a_rule_matches_has_a_row() {
    for &rule in Rule::all_rules() {
        let words = words_in_definition(rule);
        if words.is_empty() || MENTION_KEYWORDS.contains(&rule) {
            continue;
        }
        let (mut longest, mut candidates) = (words.clone(), words.clone());
        for _ in 1..3 {
            longest = longest
                .iter()
                .flat_map(|head| words.iter().map(move |word| format!("{head} {word}")))
                .collect();
            candidates.extend(longest.clone());
        }
        candidates.retain(|phrase| matches_whole(rule, phrase));
        assert_eq!(candidates, set(of_rule(rule).map(|keyword| keyword.phrase)), "{rule:?}");
    }
}

#[test]
fn the_reserved_words_are_the_grammars() {
    for keyword in KEYWORDS {
        let is_name = matches_whole(Rule::name, &first_word(keyword).replace('-', "_"));
        assert_eq!(keyword.has(Role::Reserved), !is_name, "{}", keyword.phrase);
    }
    let reserved = KEYWORDS.iter().filter(|keyword| keyword.has(Role::Reserved));
    assert_eq!(set(reserved.map(first_word)), words_in_definition(Rule::reserved));
}

#[test]
fn the_words_that_begin_items_are_the_grammars() {
    let begins_item = |keyword: &&Keyword| match Grammar::parse(Rule::items, keyword.phrase) {
        Ok(_) => true,
        Err(error) => error.location != InputLocation::Pos(0),
    };
    // A note stays with the item above it, and nothing comes above the first line of a bundle.
    let expected = KeywordList::of(ITEM_STARTS).and(NOTES).first_words().and(&["bundle"]);
    assert_eq!(set(KEYWORDS.iter().filter(begins_item).map(first_word)), set(expected.as_slice()));
}

#[test]
fn the_kinds_and_verbs_are_the_grammars() {
    let begins = |rule, phrase: &str, endings: &[&str]| {
        endings.iter().any(|ending| matches_whole(rule, &format!("{phrase} {ending}")))
    };
    let kinds =
        phrases_where(|phrase| !phrase.contains(' ') && begins(Rule::declaration, phrase, &["x {}", "{}"]));
    assert_eq!(kinds, phrases_with(Role::Kind));
    let verbs = phrases_where(|phrase| begins(Rule::clause, phrase, &["1", "x = 1", "1 to x.y", "\"text\""]));
    assert_eq!(verbs, &phrases_with(Role::Verb) | &set(["say once"]));
    // `next` takes an owner too, but only refers to a fact that is declared elsewhere.
    let owned = phrases_where(|phrase| phrase != "next" && begins(Rule::declaration, phrase, &["unit.x {}"]));
    assert_eq!(owned, phrases_with(Role::Owned));
}

#[test]
fn what_follows_a_keyword_is_what_the_grammar_says() {
    let through_other_rules = set(["operator", "prefix", "kw_else", "kw_for", "kw_expect"]);
    assert_eq!(rules_with(Role::TakesOperand), &rules_followed_by("expression") | &through_other_rules);
    let before_string = rules_followed_by("(string|base)");
    for role in [Role::TakesText, Role::LongText, Role::Template] {
        assert_eq!(&rules_with(role) - &before_string, Words::new(), "{role:?}");
    }
    assert_eq!(&rules_with(Role::TakesTitle) - &rules_followed_by(r"word ~ string\?"), Words::new());
}

/// Otherwise a name could restart the count of nesting in the middle of an expression.
#[test]
fn a_keyword_that_ends_an_expression_is_reserved() {
    for keyword in KEYWORDS.iter().filter(|keyword| keyword.has(Role::EndsExpression)) {
        assert!(keyword.has(Role::Reserved), "{}", keyword.phrase);
    }
}

#[test]
fn the_rows_of_one_keyword_agree_on_its_line_break() {
    for keyword in KEYWORDS {
        assert_eq!(break_before(keyword.rule, keyword.phrase), keyword.line_break, "{}", keyword.phrase);
    }
}

#[test]
fn the_enums_of_the_syntax_tree_have_the_tables_words() {
    let of_rule = |rule| set(of_rule(rule).map(|keyword| keyword.phrase));
    assert_eq!(set(ast::Kind::ALL), set(KINDS));
    assert_eq!(set(ast::Thing::ALL), set(THINGS));
    assert_eq!(set(ast::Mark::ALL), of_rule(Rule::mark));
    assert_eq!(set(ast::Suffix::ALL), of_rule(Rule::suffix));
    assert_eq!(set(ast::Measure::ALL), of_rule(Rule::kw_measure));
    assert_eq!(set(ast::Edit::ALL), &set(EDITS) | &set(["declare"]));
    assert_eq!(set(ast::Verb::ALL), &set(VERBS) | &set(["because", "default", "drop", "reroll", "take"]));
    assert_eq!(set(ast::Reach::ALL), &of_rule(Rule::reach) - &set(["for each side"]));
    let in_words =
        ast::Operator::ALL.iter().filter(|operator| operator.word().starts_with(char::is_alphabetic));
    assert_eq!(set(in_words), of_rule(Rule::operator));
}
