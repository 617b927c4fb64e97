//! Renders a diff for the terminal.

use super::Diff;
use super::report::ReportBlock;
use crate::report::page::{ACCENT, BAD, BOLD, DIM, GOOD, PLAIN, Page, Printable, cell, figure};

impl Printable for Diff {
    fn write(&self, page: &mut Page) {
        self.blocks().write(page);
    }
}

impl Printable for Vec<ReportBlock> {
    fn write(&self, page: &mut Page) {
        // Each heading sets the indent of the blocks that follow it.
        let mut indent = 0;
        for block in self {
            match block {
                ReportBlock::Title(text) => page.paragraph(0, text, BOLD),
                ReportBlock::Section(text) => {
                    page.blank_line();
                    page.paragraph(0, text, BOLD.underline());
                    indent = 2;
                }
                ReportBlock::Entry(text, remark) => {
                    page.blank_line();
                    page.paragraph(2, text, BOLD);
                    page.paragraph(4, remark, DIM);
                    indent = 4;
                }
                ReportBlock::Item { title, text, remarks } => {
                    page.paragraph(indent, format!("{title}. {text}"), PLAIN);
                    for remark in remarks {
                        page.paragraph(indent + 2, remark, ACCENT);
                    }
                }
                ReportBlock::Words(text) => page.paragraph(indent, text, PLAIN),
                ReportBlock::Aside(text) => page.paragraph(indent, text, DIM),
                ReportBlock::Edits(lines) => {
                    for (sign, text) in lines {
                        write_edit(page, indent, *sign, text);
                    }
                }
                ReportBlock::Listing { caption, text, .. } => {
                    page.blank_line();
                    page.paragraph(indent, caption, PLAIN);
                    page.blank_line();
                    for line in text.lines() {
                        page.line(indent + 2, &[cell(line, ACCENT)]);
                    }
                    page.blank_line();
                }
                ReportBlock::Table(rows) => write_table(page, indent, rows),
            }
        }
    }
}

/// Writes a line of rules as a table of one row, so that a long line wraps under its own first word.
fn write_edit(page: &mut Page, indent: usize, sign: char, text: &str) {
    let style = match sign {
        '+' => GOOD,
        '-' => BAD,
        _ => PLAIN,
    };
    let body = text.trim_start();
    let margin = format!("{sign}{}", " ".repeat(text.len() - body.len()));
    page.table(indent, &[vec![cell(margin, style), cell(body, style)]]);
}

fn write_table(page: &mut Page, indent: usize, rows: &[[String; 4]]) {
    let row = |(index, [title, old, new, change]): (usize, &[String; 4])| {
        let (style, change_style) = if index == 0 { (DIM, DIM) } else { (PLAIN, ACCENT) };
        vec![cell(title, style), figure(old, style), figure(new, style), figure(change, change_style)]
    };
    page.table(indent, &rows.iter().enumerate().map(row).collect::<Vec<_>>());
}
