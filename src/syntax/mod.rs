//! Text to syntax tree, reporting every broken declaration.

pub mod ast;
mod build;
mod declaration;
mod example;
mod expression;
mod format;
mod mend;
mod mistake;
mod outline;
mod print;
mod recovery;
mod table;
pub mod token;

use std::borrow::Cow;
use std::ops::Range;

use pest::Parser as _;

use crate::diagnostic::{Diagnostic, Diagnostics, Source};
use crate::limits;
use build::Builder;
use grammar::{Grammar, Rule};

pub use print::commas;
pub use table::{CANNOT, DASH_NUMBER, is_dash, too_many_cells};
pub use {expression::OVER_LISTS, format::format, outline::DECLARATIONS};

mod grammar {
    #[derive(pest_derive::Parser)]
    #[grammar = "../grammar/rules.pest"]
    pub struct Grammar;
}

/// Parses a rule file. What is broken is reported and left out.
pub fn parse(source: &Source, diagnostics: &mut Diagnostics) -> Vec<ast::Item> {
    let text = source.text();
    let begins_as_toml = token::code(text, 0..text.len()).take(2).any(|token| token.is_any(&["=", "["]));
    if (begins_as_toml && text.contains("[[unit]]")) || text.starts_with(['{', '<']) {
        let error = Diagnostic::error("no_header", format!("{} is not a rule file", source.name()));
        let help =
            "a rule file is plain text that begins with a `ruleset` line; a combat file is for `resolve`";
        diagnostics.push(error.help(help));
        return Vec::new();
    }
    parse_some(source, true, diagnostics)
}

/// The same, but examples may be left unread. They are a third of a shipped file, and no combat needs them.
pub fn parse_some(source: &Source, examples: bool, diagnostics: &mut Diagnostics) -> Vec<ast::Item> {
    if source.text().len() > limits::RULE_BYTES {
        let message =
            format!("{} is larger than the limit of {} MiB", source.name(), limits::RULE_BYTES >> 20);
        diagnostics
            .push(Diagnostic::error("limit", message).help("split it into several files with `include`"));
        return Vec::new();
    }
    let mut items = Vec::new();
    let is_skipped = |range: &Range<usize>| {
        let text = &source.text()[range.clone()];
        !examples
            && (text.starts_with("example ") || text.starts_with("odds "))
            && text.trim_end().ends_with('}')
    };
    for mut chunk in
        outline::chunks(source, diagnostics).into_iter().filter(|chunk| !is_skipped(&chunk.range))
    {
        if diagnostics.is_full() {
            break;
        }
        let mut text = Cow::from(&source.text()[chunk.range.clone()]);
        // A group's examples come last, so the group can close where they begin.
        if let Some(example) = chunk.members.iter().rev().take_while(|member| is_skipped(member)).last() {
            chunk.range.end = example.start + 1;
            text = Cow::from(source.text()[chunk.range.start..example.start].to_owned() + "}");
        }
        items.extend(recovery::parse(source, &chunk, text, diagnostics));
    }
    items
}

/// Parses a lone expression, such as a hole in a `because` or the argument of `--ask`.
pub fn parse_expression(
    source: &Source,
    range: Range<usize>,
    diagnostics: &mut Diagnostics,
) -> Option<ast::Expr> {
    let tokens: Vec<_> = token::tokens(source.text(), range.clone()).collect();
    if let Some(error) = outline::too_deep(source, &tokens) {
        diagnostics.push(error);
        return None;
    }
    match Grammar::parse(Rule::hole, &source.text()[range.clone()]) {
        Ok(mut pairs) => {
            let expression = pairs.next()?.into_inner().next()?;
            Builder { source, offset: range.start, diagnostics }.expression(expression)
        }
        Err(error) => {
            let failure = mistake::Failure::new(Rule::hole, &source.text()[range.clone()], &error);
            diagnostics.push(failure.explain(source, range.start));
            None
        }
    }
}
