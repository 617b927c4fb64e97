//! Renders a diff as Markdown, for a forum post.

use super::Diff;
use super::report::ReportBlock;
use crate::diagnostic::words::show_controls;
use crate::report::markdown::{escape_inline, escape_line};

pub fn markdown(diff: &Diff) -> String {
    diff.blocks().into_iter().map(render_block).collect::<Vec<_>>().join("\n\n") + "\n"
}

fn render_block(block: ReportBlock) -> String {
    match block {
        ReportBlock::Title(text) => format!("# {}", escape_line(&text)),
        ReportBlock::Section(text) => format!("## {}", escape_line(&text)),
        ReportBlock::Entry(text, remark) => {
            format!("### {}\n\n*{}*", escape_line(&text), escape_line(&remark))
        }
        ReportBlock::Item { title, text, remarks } => {
            let remarks = remarks.iter().map(|remark| format!("\n  - {}", escape_line(remark)));
            format!("- **{}.** {}", escape_inline(&title), escape_inline(&text))
                + &remarks.collect::<String>()
        }
        ReportBlock::Words(text) => escape_line(&text),
        ReportBlock::Aside(text) => format!("*{}*", escape_line(&text)),
        ReportBlock::Edits(lines) => {
            code_block("diff", lines.iter().map(|(sign, text)| format!("{sign} {text}")))
        }
        ReportBlock::Listing { caption, language, text } => {
            format!("{}\n\n{}", escape_line(&caption), code_block(language, text.lines().map(str::to_owned)))
        }
        ReportBlock::Table(rows) => {
            let row = |row: &[String; 4]| {
                format!("| {} |", row.each_ref().map(|cell| escape_inline(cell)).join(" | "))
            };
            let mut lines: Vec<String> = rows.iter().map(row).collect();
            lines.insert(1, "|---|--:|--:|--:|".to_owned());
            lines.join("\n")
        }
    }
}

/// Writes a code block whose fence is longer than any run of backticks inside it.
fn code_block(language: &str, lines: impl Iterator<Item = String>) -> String {
    let body = lines.map(|line| show_controls(line.trim_end())).collect::<Vec<_>>().join("\n");
    let longest_run = body.split(|c| c != '`').map(str::len).max().unwrap_or(0);
    let fence = "`".repeat(longest_run.max(2) + 1);
    format!("{fence}{language}\n{body}\n{fence}")
}
