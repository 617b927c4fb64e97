//! Parses a whole file, one chunk at a time.

use std::borrow::Cow;
use std::ops::Range;

use super::ast::Item;
use super::build::Builder;
use super::grammar::Rule;
use super::parse_tree::ParseTree;
use super::token::code_tokens;
use super::{chunk, recovery};
use crate::diagnostic::{Diagnostic, Diagnostics, Source};
use crate::limits;

/// What to do with a file's examples. They are a third of a shipped file, and no combat needs them.
#[derive(Clone, Copy, Default, PartialEq, Eq)]
pub enum Examples {
    #[default]
    Parse,
    /// This is only an optimisation, so an example that is laid out unusually may be parsed anyway.
    Skip,
}

/// Parses a rule file. Broken declarations are reported and left out.
pub fn parse(source: &Source, diagnostics: &mut Diagnostics) -> Vec<Item> {
    if is_another_format(source.text()) {
        let error = Diagnostic::error("no_header", format!("{} is not a rule file", source.name()));
        let help =
            "a rule file is plain text that begins with a `ruleset` line; a combat file is for `resolve`";
        diagnostics.push(error.help(help));
        return Vec::new();
    }
    parse_items(source, Examples::Parse, diagnostics)
}

/// Whether a text looks like a combat file, JSON or a web page.
fn is_another_format(text: &str) -> bool {
    let begins_as_toml = code_tokens(text, 0..text.len()).take(2).any(|token| token.is_any(&["=", "["]));
    (begins_as_toml && text.contains("[[unit]]")) || text.starts_with(['{', '<'])
}

/// Parses a text that is known to be a rule file.
pub fn parse_items(source: &Source, examples: Examples, diagnostics: &mut Diagnostics) -> Vec<Item> {
    let text = source.text();
    if text.len() > limits::RULE_BYTES {
        let message =
            format!("{} is larger than the limit of {} MiB", source.name(), limits::RULE_BYTES >> 20);
        diagnostics
            .push(Diagnostic::error("limit", message).help("split it into several files with `include`"));
        return Vec::new();
    }
    let is_skipped = |range: &Range<usize>| examples == Examples::Skip && is_example(&text[range.clone()]);
    let mut items = Vec::new();
    for mut chunk in chunk::split(source, diagnostics) {
        if is_skipped(&chunk.range) {
            continue;
        }
        if diagnostics.is_full() {
            break;
        }
        let mut chunk_text = Cow::from(&text[chunk.range.clone()]);
        // A group's examples come last, so the group can be closed where they begin.
        if let Some(example) = chunk.members.iter().rev().take_while(|member| is_skipped(member)).last() {
            chunk.range.end = example.start + 1;
            chunk_text = Cow::from(text[chunk.range.start..example.start].to_owned() + "}");
        }
        items.extend(recovery::parse_chunk(source, &chunk, chunk_text, diagnostics));
    }
    items
}

/// Gives what [`parse_items`] would, from the parse tree that was stored for this very text.
pub fn build_items(
    source: &Source,
    tree: &[u8],
    examples: Examples,
    diagnostics: &mut Diagnostics,
) -> Vec<Item> {
    let tree =
        ParseTree::from_stored(source.text(), tree, (examples == Examples::Skip).then_some(Rule::example));
    tree.root().map(|items| Builder { source, offset: 0, diagnostics }.items(items)).unwrap_or_default()
}

fn is_example(item: &str) -> bool {
    (item.starts_with("example ") || item.starts_with("odds ")) && item.trim_end().ends_with('}')
}
