//! Renders a book as one HTML page. All text goes through maud, which escapes it.

use maud::{DOCTYPE, Markup, PreEscaped, html};

use super::BookText;
use super::document::{Node, Span, Table};
use crate::diagnostic::words::show_controls;
use crate::share::seal::seal;

pub fn render(book: &BookText) -> String {
    let page = html! {
        (DOCTYPE)
        html lang="en" {
            head {
                meta charset="utf-8";
                meta name="viewport" content="width=device-width, initial-scale=1";
                meta http-equiv="Content-Security-Policy" content="default-src 'none'; style-src 'unsafe-inline'";
                title { (plain(&book.title)) }
                style { (PreEscaped(include_str!("style.css"))) }
            }
            body {
                header {
                    p.kicker { "The rules of close combat" }
                    h1 { (plain(&book.title)) }
                    (nodes(&book.front, 2))
                }
                (contents(&book.chapters))
                main { (nodes(&book.chapters, 2)) }
            }
        }
    };
    let page = page.into_string() + "\n";
    format!("{page}<!-- {} -->\n", seal("book", &page))
}

/// Makes control characters harmless.
fn plain(text: &str) -> String {
    show_controls(&text.replace('\t', " "))
}

/// Links to the chapters, if there are several.
fn contents(chapters: &[Node]) -> Markup {
    let links: Vec<Markup> = chapters
        .iter()
        .filter_map(|chapter| match chapter {
            Node::Section { anchor: Some(anchor), title, .. } => Some(link(title, anchor)),
            _ => None,
        })
        .collect();
    html! { @if links.len() > 1 { nav aria-label="Contents" { ol { @for link in links { li { (link) } } } } } }
}

fn link(text: &str, anchor: &str) -> Markup {
    html! { a href={ "#" (anchor) } { (plain(text)) } }
}

/// `level` is that of the headings of any sections among them.
fn nodes(nodes: &[Node], level: usize) -> Markup {
    html! { @for it in nodes { (node(it, level)) "\n" } }
}

fn node(node: &Node, level: usize) -> Markup {
    match node {
        Node::Section { class, anchor, title, body } => html! {
            section class=(class) id=[anchor] {
                @match level {
                    2 => h2 { (plain(title)) },
                    3 => h3 { (plain(title)) },
                    _ => h4 { (plain(title)) },
                }
                (nodes(body, level + 1))
            }
        },
        Node::Paragraph { class, spans: line } => html! { p class=(class) { (spans(line)) } },
        Node::List(items) => html! { ol.order { @for item in items { li { (span(item)) } } } },
        Node::Table(it) => table(it),
    }
}

fn spans(spans: &[Span]) -> Markup {
    html! { @for (index, it) in spans.iter().enumerate() { @if index > 0 { " " } (span(it)) } }
}

fn span(span: &Span) -> Markup {
    match span {
        Span::Plain(text) => html! { (plain(text)) },
        Span::Lead(text) => html! { b { (plain(text)) } },
        Span::Aside(text) => html! { small { (plain(text)) } },
        Span::Link { text, anchor } => link(text, anchor),
    }
}

fn table(table: &Table) -> Markup {
    html! {
        div.scroll {
            table class=(table.class) {
                @if let Some(caption) = &table.caption { caption { (plain(caption)) } }
                thead { tr { @for heading in &table.headings { th scope="col" { (plain(heading)) } } } }
                tbody {
                    @for row in &table.rows {
                        tr {
                            @for (index, cell) in row.iter().enumerate() {
                                @if index == 0 { th scope="row" { (spans(cell)) } } @else { td { (spans(cell)) } }
                            }
                        }
                    }
                }
            }
        }
    }
}
