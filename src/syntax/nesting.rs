//! Limits how deeply an expression may nest, before it is parsed.
//!
//! pest recurses on the native stack, and so do the derived `Drop` and `Debug` of the syntax tree. So the depth
//! has to be bounded first, from the tokens alone.
//!
//! # Method
//!
//! One pass keeps a running estimate of the depth of the tree. Three things add a level:
//!
//! - An open bracket of any kind.
//! - An `if`, other than an `else if`, since the arms of one conditional are stored side by side.
//! - An *affix* on the current term: a prefix (`not`, `-`), a dot, or a suffix (`now`, `at start`).
//!
//! A binary operator adds none, because a run of operators is stored flat. It ends the term, and so resets the
//! count of affixes. A comma, or a keyword that begins a clause or a declaration, ends the whole expression, and
//! resets the count of `if`s too.
//!
//! An affix after a closing bracket wraps all that was inside it. So the longest run of affixes in the brackets
//! carries over to the term that they are part of:
//!
//! ```text
//! token      not  (  a  .b  .c  +  d  )  .e  and  f
//! estimate    1   2  2   3   4  2  2  3   4   0   0
//! ```
//!
//! # Assumptions
//!
//! - The estimate need not be exact. The real depth may be a small multiple of it, since each bracket can hold one
//!   chain for each level of precedence, and [`limits::NESTING`] is low enough to allow for that.
//! - It may be too high. Nothing marks the end of a conditional, so an `if` counts until its expression ends, and
//!   the `not` of `is not` counts as a prefix. No real rule comes near the limit.
//! - A word that resets a count is reserved, so it cannot be a name, except after a dot, where it is ignored.
//! - The tokens need not parse. A closing bracket with no partner starts again from zero, which is safe because
//!   pest stops there.
//! - A string is one token. Each of its holes is checked separately, when it is parsed.

use super::grammar::Rule;
use super::keywords::{KeywordList, Role};
use super::token::{Token, TokenKind, is_preceded_by};
use crate::diagnostic::{Diagnostic, Source};
use crate::limits;

/// The last word of each prefix and suffix.
const AFFIXES: &[&str] = KeywordList::of_rules(&[Rule::prefix, Rule::suffix]).last_words().as_slice();
/// Words that end a term, but not the expression that it is in.
const ENDS_TERM: &[&str] =
    KeywordList::of_rules(&[Rule::operator, Rule::kw_then, Rule::kw_else, Rule::kw_when])
        .first_words()
        .except(&["in", "not"])
        .as_slice();
/// Words that end an expression. `at` alone does not, because it also begins the suffix `at start`.
const ENDS_EXPRESSION: &[&str] =
    KeywordList::with_role(Role::EndsExpression).first_words().except(&["at"]).as_slice();
const ENDS_EXPRESSION_AFTER_AT: &[&str] =
    KeywordList::with_role(Role::EndsExpression).starting_with("at").last_words().as_slice();

/// Returns an error at the first token that is nested more deeply than the limit.
pub fn too_deep(source: &Source, tokens: &[Token<'_>]) -> Option<Diagnostic> {
    // Each token adds at most one level.
    if tokens.len() <= limits::NESTING {
        return None;
    }
    let mut enclosing: Vec<BracketLevel> = Vec::new();
    let mut level = BracketLevel::default();
    for (index, token) in tokens.iter().enumerate() {
        let effect = effect_of(tokens, index);
        match effect {
            NestingEffect::Open => {
                enclosing.push(level);
                level =
                    BracketLevel { base: level.base + level.ifs + level.affixes + 1, ..Default::default() };
            }
            NestingEffect::CloseBracket => {
                let closed = std::mem::replace(&mut level, enclosing.pop().unwrap_or_default());
                level.carried = level.carried.max(closed.longest_term);
            }
            NestingEffect::CloseBrace => level = enclosing.pop().unwrap_or_default(),
            NestingEffect::If => level.ifs += 1,
            NestingEffect::Affix => level.affixes += 1,
            NestingEffect::EndTerm => level.affixes = 0,
            NestingEffect::EndExpression => (level.ifs, level.affixes) = (0, 0),
            NestingEffect::None => {}
        }
        // What a bracket carries over lasts only while affixes are being added to it.
        if level.affixes == 0 && effect != NestingEffect::CloseBracket {
            level.carried = 0;
        }
        level.longest_term = level.longest_term.max(level.carried + level.affixes);
        if level.base + level.ifs + level.carried + level.affixes > limits::NESTING {
            let message = format!("this is nested more deeply than the limit of {}", limits::NESTING);
            let error = Diagnostic::error("limit", message).at(&source.span(token.range()), "too deep");
            return Some(error.help("give the inner part a name with `let` or `value`"));
        }
    }
    None
}

/// The counts for the inside of one pair of brackets.
#[derive(Clone, Copy, Default)]
struct BracketLevel {
    /// The depth just inside the opening bracket.
    base: usize,
    /// The conditionals begun in the current expression.
    ifs: usize,
    /// The affixes on the current term.
    affixes: usize,
    /// The greatest `longest_term` among the closed brackets of the current term.
    carried: usize,
    /// The most affixes, with those carried over, that any term at this level has had.
    longest_term: usize,
}

/// What a token does to the estimate.
#[derive(Clone, Copy, PartialEq)]
enum NestingEffect {
    Open,
    /// `)` or `]`, which an affix may follow.
    CloseBracket,
    CloseBrace,
    If,
    Affix,
    EndTerm,
    EndExpression,
    None,
}

fn effect_of(tokens: &[Token<'_>], index: usize) -> NestingEffect {
    let token = &tokens[index];
    let follows = |words| is_preceded_by(tokens, index, 1, words);
    let follows_operand = || {
        index > 0
            && (tokens[index - 1].kind != TokenKind::Symbol || follows(&[")", "]"]))
            && !follows(&["not"])
    };
    match token.text {
        "(" | "[" | "{" => NestingEffect::Open,
        ")" | "]" => NestingEffect::CloseBracket,
        "}" => NestingEffect::CloseBrace,
        "." => NestingEffect::Affix,
        "-" if !follows_operand() => NestingEffect::Affix,
        "," => NestingEffect::EndExpression,
        _ if follows(&["."]) => NestingEffect::None,
        _ if token.is_any(&["if"]) && !follows(&["else", "only"]) => NestingEffect::If,
        _ if token.is_any(AFFIXES) => NestingEffect::Affix,
        _ if token.is_any(ENDS_EXPRESSION) => NestingEffect::EndExpression,
        _ if follows(&["at"]) && token.is_any(ENDS_EXPRESSION_AFTER_AT) => NestingEffect::EndExpression,
        _ if token.kind == TokenKind::Symbol || token.is_any(ENDS_TERM) => NestingEffect::EndTerm,
        _ => NestingEffect::None,
    }
}
