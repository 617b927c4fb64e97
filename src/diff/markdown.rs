//! A diff as Markdown, for a forum post. Whatever the rule files say stays text.

use super::Diff;
use super::report::ReportBlock;
use crate::diagnostic::words::visible;

pub fn markdown(diff: &Diff) -> String {
    let block = |block| match block {
        ReportBlock::Title(text) => format!("# {}", escaped(&text)),
        ReportBlock::Section(text) => format!("## {}", escaped(&text)),
        ReportBlock::Entry(text, remark) => format!("### {}\n\n*{}*", escaped(&text), escaped(&remark)),
        ReportBlock::Words(text) => escaped(&text),
        ReportBlock::Aside(text) => format!("*{}*", escaped(&text)),
        ReportBlock::Edits(lines) => {
            fenced("diff", lines.iter().map(|(mark, text)| format!("{mark} {text}")))
        }
        ReportBlock::Listing { caption, language, text } => {
            format!("{}\n\n{}", escaped(&caption), fenced(language, text.lines().map(str::to_owned)))
        }
        ReportBlock::Table(rows) => {
            let row =
                |row: &[String; 4]| format!("| {} |", row.each_ref().map(|cell| inline(cell)).join(" | "));
            let mut lines: Vec<String> = rows.iter().map(row).collect();
            lines.insert(1, "|---|--:|--:|--:|".to_owned());
            lines.join("\n")
        }
    };
    diff.blocks().into_iter().map(block).collect::<Vec<_>>().join("\n\n") + "\n"
}

/// Text that has no effect within a line.
fn inline(text: &str) -> String {
    let mut safe = String::new();
    for c in visible(text.trim()).chars() {
        match c {
            // Not every forum takes a backslash before these.
            '<' => safe += "&lt;",
            '&' => safe += "&amp;",
            '\\' | '`' | '*' | '_' | '[' | ']' | '|' | '~' | '#' | '$' => safe.extend(['\\', c]),
            _ => safe.push(c),
        }
    }
    safe
}

/// Text that has no effect at the start of a line either, where it could begin a list, a quotation or a rule.
fn escaped(text: &str) -> String {
    let mut safe = inline(text);
    let digits = safe.len() - safe.trim_start_matches(|c: char| c.is_ascii_digit()).len();
    if safe[digits..].starts_with(['-', '+', '=', '>', '.', ')']) {
        safe.insert(digits, '\\');
    }
    safe
}

/// The fence is longer than any that the lines hold.
fn fenced(language: &str, lines: impl Iterator<Item = String>) -> String {
    let body = lines.map(|line| visible(line.trim_end())).collect::<Vec<_>>().join("\n");
    let longest = body.split(|c| c != '`').map(str::len).max().unwrap_or(0);
    let fence = "`".repeat(longest.max(2) + 1);
    format!("{fence}{language}\n{body}\n{fence}")
}
