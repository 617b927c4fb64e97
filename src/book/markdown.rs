//! Renders a book as Markdown, for a forum. Forums make their own anchors, so links are left as plain text.

use super::BookText;
use super::document::{Node, Span, Table};
use crate::report::markdown::{escape_inline, escape_line};

pub fn render(book: &BookText) -> String {
    let mut blocks = vec![format!("# {}", escape_line(&book.title))];
    for node in book.front.iter().chain(&book.chapters) {
        add_node(node, 2, &mut blocks);
    }
    blocks.join("\n\n") + "\n"
}

/// `level` is that of its heading, if it is a section.
fn add_node(node: &Node, level: usize, blocks: &mut Vec<String>) {
    match node {
        Node::Section { title, body, .. } => {
            blocks.push(format!("{} {}", "#".repeat(level), escape_inline(title)));
            for node in body {
                add_node(node, level + 1, blocks);
            }
        }
        Node::Paragraph { class, spans } => {
            blocks.push(format!(
                "{}{}",
                if *class == "changed" { "> " } else { "" },
                line(spans, escape_line)
            ));
        }
        Node::List(items) => {
            let item = |(number, item)| format!("{number}. {}", span(item, escape_line));
            blocks.push((1..).zip(items).map(item).collect::<Vec<_>>().join("\n"));
        }
        Node::Table(it) => {
            blocks.extend(it.caption.as_ref().map(|caption| format!("*Across: {}*", escape_inline(caption))));
            blocks.push(table(it));
        }
    }
}

/// `escape_first` escapes the text that begins the line.
fn line(spans: &[Span], escape_first: fn(&str) -> String) -> String {
    let escapes = std::iter::once(escape_first).chain(std::iter::repeat(escape_inline as fn(&str) -> String));
    spans.iter().zip(escapes).map(|(it, escape)| span(it, escape)).collect::<Vec<_>>().join(" ")
}

fn span(span: &Span, escape: fn(&str) -> String) -> String {
    match span {
        Span::Plain(text) | Span::Link { text, .. } => escape(text),
        Span::Lead(text) => format!("**{}**", escape_inline(text)),
        Span::Aside(text) => format!("*{}*", escape_inline(text)),
    }
}

fn table(table: &Table) -> String {
    let row = |cells: Vec<String>| format!("| {} |", cells.join(" | "));
    let mut lines = vec![row(table.headings.iter().map(|heading| escape_inline(heading)).collect())];
    lines.push(format!("|{}", "---|".repeat(table.headings.len())));
    lines.extend(
        table.rows.iter().map(|cells| row(cells.iter().map(|cell| line(cell, escape_inline)).collect())),
    );
    lines.join("\n")
}
