//! Sets out statements and their blocks.

use unicode_width::UnicodeWidthStr;

use super::line::{self, Blanks, INDENT, WIDTH, begin_line};
use super::statement::{Block, LineSharing, Statement, Word};
use crate::limits;

pub fn file(file: &Block) -> String {
    let mut text = String::new();
    open(&mut text, file, 0, 0);
    text
}

/// Writes a block's statements at `indent`, and its closer at `outer`.
fn open(text: &mut String, block: &Block, indent: usize, outer: usize) {
    // Where the last statement ended, if another may share its line.
    let mut column = None;
    let mut last = LineSharing::Alone;
    for (index, statement) in block.statements.iter().enumerate() {
        let (first, company) = (&statement.words[0], statement.company);
        let shares = matches!(company, LineSharing::Entry | LineSharing::Listed) && company == last;
        let on_one_line = one_line(statement);
        // A step must leave room for its comma.
        let room = WIDTH - usize::from(company == LineSharing::Listed);
        let beside = column.filter(|_| shares && first.breaks == 0 && first.comments.is_empty());
        let end =
            beside.zip(on_one_line.as_ref()).map(|(column, line): (usize, _)| column + 2 + line.width());
        if let Some((end, line)) = end.filter(|end| *end <= room).zip(on_one_line.as_ref()) {
            *text += &format!(", {line}");
            column = Some(end);
            continue;
        }
        if last == LineSharing::Listed {
            text.push(',');
        }
        begin_line(text, first, indent, indent, if index == 0 { Blanks::NotFirst } else { Blanks::All });
        let short = on_one_line.filter(|line| statement.block.is_some() && indent + line.width() <= WIDTH);
        match (short, &statement.block) {
            (Some(line), _) => *text += &line,
            (None, Some(block)) => {
                // The heading hangs further in than the block below it.
                *text += &line::lay(&statement.words, indent, indent + 2 * INDENT).text;
                limits::deeper(|| open(text, block, indent + INDENT, indent));
            }
            (None, None) => {
                let lines = line::lay(&statement.words, indent, indent + INDENT);
                column = Some(lines.column).filter(|_| !lines.text.contains('\n'));
                *text += &lines.text;
            }
        }
        last = company;
    }
    let blanks = if block.statements.is_empty() && indent > outer { Blanks::None } else { Blanks::NotLast };
    begin_line(text, &block.closer, indent, outer, blanks);
    *text += &block.closer.text;
}

/// A statement with its block on one line, however long, unless its author or a comment opened it.
fn one_line(statement: &Statement) -> Option<String> {
    let is_bare = |word: &Word| word.comments.is_empty();
    let mut text = statement.words[1..].iter().all(is_bare).then(|| line::joined(&statement.words))?;
    let Some(block) = &statement.block else { return Some(text) };
    if block.statements.is_empty() && is_bare(&block.closer) {
        return Some(text + "}");
    }
    let mut last = LineSharing::Alone;
    for inner in block.is_short.then_some(&block.statements)? {
        text += if last == LineSharing::Alone { " " } else { ", " };
        text += &limits::deeper(|| one_line(inner))?;
        last = inner.company;
    }
    Some(text + " }")
}
