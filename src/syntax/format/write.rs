//! Lays out statements and their blocks.

use unicode_width::UnicodeWidthStr;

use super::document::{Block, LineSharing, Statement, Word};
use super::line::{self, INDENT, KeepBlankLines, WIDTH, begin_line};
use crate::limits;

pub fn file(file: &Block) -> String {
    let mut text = String::new();
    write_block(&mut text, file, 0, 0);
    text
}

/// Writes a block over several lines, with its statements at `indent` and its closer at `closer_indent`.
fn write_block(text: &mut String, block: &Block, indent: usize, closer_indent: usize) {
    // The column at which the last statement without a block ended, if it took only one line.
    let mut end_column: Option<usize> = None;
    let mut previous = LineSharing::Alone;
    for (index, statement) in block.statements.iter().enumerate() {
        let inline = on_one_line(statement);
        if may_join_previous(statement, previous)
            && let (Some(column), Some(inline)) = (end_column, &inline)
        {
            let end = column + ", ".len() + inline.width();
            // A step must leave room for its own comma.
            if end + usize::from(statement.sharing == LineSharing::Step) <= WIDTH {
                *text += ", ";
                *text += inline;
                end_column = Some(end);
                continue;
            }
        }

        if previous == LineSharing::Step {
            text.push(',');
        }
        let keep = if index == 0 { KeepBlankLines::ExceptFirst } else { KeepBlankLines::All };
        begin_line(text, &statement.words[0], indent, indent, keep);
        match (&statement.block, inline) {
            (Some(_), Some(inline)) if indent + inline.width() <= WIDTH => *text += &inline,
            (Some(block), _) => {
                // A heading's continuation lines go further in than the block below it.
                *text += &line::lay_out(&statement.words, indent, indent + 2 * INDENT).text;
                limits::ensure_stack(|| write_block(text, block, indent + INDENT, indent));
            }
            (None, _) => {
                let lines = line::lay_out(&statement.words, indent, indent + INDENT);
                end_column = (!lines.text.contains('\n')).then_some(lines.column);
                *text += &lines.text;
            }
        }
        previous = statement.sharing;
    }
    let is_empty_braces = block.statements.is_empty() && indent > closer_indent;
    let keep = if is_empty_braces { KeepBlankLines::None } else { KeepBlankLines::ExceptLast };
    begin_line(text, &block.closer, indent, closer_indent, keep);
    *text += &block.closer.text;
}

/// Whether a statement may go on the same line as the one before it, as its author had it.
fn may_join_previous(statement: &Statement, previous: LineSharing) -> bool {
    let first = &statement.words[0];
    matches!(statement.sharing, LineSharing::Entry | LineSharing::Step)
        && statement.sharing == previous
        && first.newlines_before == 0
        && !first.has_comments()
}

/// Returns a statement and its block on one line, however long. Returns `None` if there is a comment inside it, or
/// if its author spread the block over several lines.
fn on_one_line(statement: &Statement) -> Option<String> {
    if statement.words[1..].iter().any(Word::has_comments) {
        return None;
    }
    let mut text = line::join(&statement.words);
    let Some(block) = &statement.block else { return Some(text) };
    if block.statements.is_empty() && !block.closer.has_comments() {
        return Some(text + "}");
    }
    if !block.is_inline {
        return None;
    }
    let mut previous = LineSharing::Alone;
    for inner in &block.statements {
        text += if previous == LineSharing::Alone { " " } else { ", " };
        text += &limits::ensure_stack(|| on_one_line(inner))?;
        previous = inner.sharing;
    }
    Some(text + " }")
}
