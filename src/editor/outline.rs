//! A file's table of contents.

use std::ops::Range;

use serde::Serialize;

use super::sketch::{TokenNode, TokenTree, is_string};
use crate::diagnostic::Source;
use crate::syntax::ast::Edit;
use crate::syntax::token::TokenKind;

#[derive(Serialize)]
pub struct OutlineEntry {
    /// As in `value`, `house rule` or `example`.
    pub kind: String,
    pub name: String,
    /// What is done to it, and its title.
    pub detail: String,
    pub range: Range<usize>,
    pub name_range: Range<usize>,
    pub members: Vec<OutlineEntry>,
}

/// The declarations, groups and examples of a file, whether or not they parse.
pub fn outline(source: &Source) -> Vec<OutlineEntry> {
    let sketch = TokenTree::of(source, None);
    let mut headings: Vec<OutlineEntry> = Vec::new();
    let mut group = None;
    for (index, node) in sketch.nodes.iter().enumerate() {
        let Some(heading) = heading(&sketch, node) else { continue };
        match headings.last_mut().filter(|_| node.group.is_some() && node.group == group) {
            Some(last) => last.members.push(heading),
            None => {
                headings.push(heading);
                group = Some(index);
            }
        }
    }
    headings
}

fn heading(sketch: &TokenTree<'_>, node: &TokenNode) -> Option<OutlineEntry> {
    let is_listed = node.kind().is_some() || node.is_group() || ["example", "ruleset"].contains(&&*node.word);
    let (name, token) = (sketch.as_typed(node.name), sketch.get(node.name));
    if !is_listed
        || !node.tokens.contains(&node.name)
        || token.kind == TokenKind::Sign
        || name.trim().is_empty()
    {
        return None;
    }
    let parameters = sketch.is(node.name + 1, &["("]).then(|| sketch.inside(node.name + 1).last()).flatten();
    let title = Some(parameters.unwrap_or(node.name) + 1).filter(|at| is_string(sketch.get(*at)));
    let edit = if node.edit == Edit::Declare { String::new() } else { format!("{} ", node.edit) };
    let title = title.map(|at| format!(" \"{}\"", sketch.as_typed(at))).unwrap_or_default();
    let end = node.tokens.clone().map(|index| sketch.get(index).range().end).max()?;
    Some(OutlineEntry {
        kind: node.word.clone(),
        name: node.owner.map_or_else(|| name.to_owned(), |owner| format!("{owner}.{name}")),
        detail: format!("{edit}{}{title}", node.word),
        range: sketch.get(node.tokens.start).start..end,
        name_range: token.range(),
        members: Vec::new(),
    })
}
