//! A file's table of contents.

use std::ops::Range;

use serde::Serialize;

use super::token_tree::{TokenNode, TokenTree, is_string};
use crate::diagnostic::Source;
use crate::syntax::ast::Edit;
use crate::syntax::token::TokenKind;

#[derive(Serialize)]
pub struct OutlineEntry {
    /// Its keyword, such as `value`, `house rule` or `example`.
    pub kind: String,
    pub name: String,
    /// Its keywords and its title, as in `amend bonus "Rank bonus"`.
    pub detail: String,
    pub range: Range<usize>,
    pub name_range: Range<usize>,
    /// The entries inside a group.
    pub members: Vec<OutlineEntry>,
}

/// Returns the declarations, groups and examples of a file, whether or not they parse.
pub fn outline(source: &Source) -> Vec<OutlineEntry> {
    let tree = TokenTree::of(source, None);
    let mut entries: Vec<OutlineEntry> = Vec::new();
    // The node of the last entry at the top level. The members of a group with no entry go at the top level too.
    let mut last_top_level = None;
    for (index, node) in tree.nodes.iter().enumerate() {
        let Some(entry) = entry(&tree, node) else { continue };
        match entries.last_mut() {
            Some(group) if node.group == last_top_level => group.members.push(entry),
            _ => {
                entries.push(entry);
                last_top_level = Some(index);
            }
        }
    }
    entries
}

/// Returns the entry for an item, unless it has no name yet or is a line such as `extends`.
fn entry(tree: &TokenTree<'_>, node: &TokenNode) -> Option<OutlineEntry> {
    let is_listed = node.kind().is_some() || node.is_group() || matches!(&*node.word, "example" | "ruleset");
    let (name, name_token) = (tree.as_typed(node.name), tree.get(node.name));
    let has_name =
        node.tokens.contains(&node.name) && name_token.kind != TokenKind::Symbol && !name.trim().is_empty();
    if !is_listed || !has_name {
        return None;
    }
    let edit = if node.edit == Edit::Declare { String::new() } else { format!("{} ", node.edit) };
    let title = title(tree, node).map(|title| format!(" \"{title}\"")).unwrap_or_default();
    // The last token may be in a hole, and so end before its string does.
    let end = node.tokens.clone().map(|index| tree.get(index).range().end).max()?;
    Some(OutlineEntry {
        kind: node.word.clone(),
        name: node.owner.map_or_else(|| name.to_owned(), |owner| format!("{owner}.{name}")),
        detail: format!("{edit}{}{title}", node.word),
        range: tree.get(node.tokens.start).start..end,
        name_range: name_token.range(),
        members: Vec::new(),
    })
}

/// Returns the string that follows an item's name and any parameters.
fn title<'a>(tree: &TokenTree<'a>, node: &TokenNode) -> Option<&'a str> {
    let mut index = node.name + 1;
    if tree.is(index, &["("])
        && let Some(closing_bracket) = tree.inside(index).last()
    {
        index = closing_bracket + 1;
    }
    is_string(tree.get(index)).then(|| tree.as_typed(index))
}
