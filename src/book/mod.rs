//! The rules in force as one HTML page, for players. All text goes through maud, which escapes it.
//!
//! Each definition is first put into English and compared with the base rules (`entry`), laid out as a chart if it is
//! one (`chart`, `cell`), and given a place in the book (`location`). Then `changes`, `chapters`, `groups` and
//! `example` write the chapters, from the pieces in `definition`, `combat` and `markup`.

mod cell;
mod changes;
mod chapters;
mod chart;
mod combat;
mod definition;
mod entry;
mod example;
mod groups;
mod location;
mod markup;

use maud::{DOCTYPE, Markup, PreEscaped, html};

use crate::diagnostic::words::{joined, title_from};
use crate::diagnostic::{Diagnostic, Diagnostics};
use crate::english::English;
use crate::example::{Variants, check_budget};
use crate::layer::{Origin, Rulebook};
use crate::load::Layer;
use crate::run::{Options, Rules};
use crate::syntax::ast::Annotation;
use chart::Chart;
use entry::BookEntry;
use location::Location;

/// What the chapters are written from. Each file of this folder adds the methods for its part of the page.
struct BookWriter<'a> {
    rules: &'a Rules,
    rulebook: &'a Rulebook,
    /// The ruleset that the book is about: the top layer.
    pack: &'a Layer,
    /// The rules that the pack's changes are measured from, if it builds on a game.
    base: Option<&'a Rules>,
    /// Each definition in English, by its index.
    entries: Vec<BookEntry>,
    /// Each definition's chart, if it has one.
    charts: Vec<Option<Chart>>,
    /// Where each definition is explained.
    locations: Vec<Location>,
}

#[derive(Default)]
pub struct RenderedBook {
    pub html: String,
    /// One for each example that had to be left out.
    pub warnings: Diagnostics,
}

struct RenderedChapter {
    /// The HTML `id` that the table of contents links to.
    id: &'static str,
    title: &'static str,
    body: Markup,
}

/// Writes the book. It fails if the examples and optional groups pass the limit on work.
pub fn render(rules: &Rules, options: &Options) -> Result<RenderedBook, Diagnostic> {
    let rulebook = &rules.program().rulebook;
    let Some(pack) = rulebook.stack.layers.last() else { return Ok(RenderedBook::default()) };
    let mut variants = Variants::new(rules);
    variants.effort = options.effort.into();
    let base = base_rules(rules);
    let base = base.as_ref();
    let english = English::new(rules.program());
    let base_english = base.map(|base| English::new(base.program()));
    let entries: Vec<_> =
        rulebook.ids().map(|id| BookEntry::new(&english, base_english.as_ref(), id)).collect();
    let charts: Vec<_> = rulebook.ids().map(|id| Chart::new(rules, base, id, &variants)).collect();
    let locations = location::locate_all(rules.program(), &entries, &charts);
    let writer = BookWriter { rules, rulebook, pack, base, entries, charts, locations };

    let (examples, warnings) = writer.work_examples(&mut variants, options);
    let score_title = if rules.program().is_scored() { "The score" } else { "The result" };
    let chapter = |id, title, body| RenderedChapter { id, title, body };
    let mut chapters = vec![
        chapter("changes", "What has changed", writer.changes()),
        chapter("round", "The round", writer.round()),
        chapter("score", score_title, writer.score()),
        chapter("charts", "Charts", writer.charts()),
        chapter("special", "Special rules and house rules", writer.special_rules(&examples)),
        chapter("optional", "Optional rules", writer.optional_rules(&mut variants, &examples)),
        chapter("questions", "Questions and answers", writer.questions(&examples)),
        chapter("examples", "Worked examples", writer.examples(&examples)),
        chapter("glossary", "Glossary", writer.glossary()),
    ];
    chapters.retain(|chapter| !markup::is_blank(&chapter.body));
    check_budget(&variants.budget, variants.effort)?;
    Ok(RenderedBook { html: writer.document(&chapters).into_string() + "\n", warnings })
}

/// Returns the rules without their top layer. If the rest conflict without it, more layers are taken off.
///
/// The base must include a game that players know. A shipped ruleset that cites no book is not one: it exists
/// only to be extended.
fn base_rules(rules: &Rules) -> Option<Rules> {
    let layers = &rules.program().rulebook.stack.layers;
    let is_game = |layer: &Layer| !layer.shipped || layer.cites_a_book();
    (1..layers.len())
        .rev()
        .take_while(|count| layers[..*count].iter().any(is_game))
        .find_map(|count| rules.lowest_layers(count).ok())
}

/// Returns a ruleset's title, or makes one from its name.
fn title(layer: &Layer) -> String {
    layer.title.clone().unwrap_or_else(|| title_from(&layer.name.text))
}

impl BookWriter<'_> {
    /// Returns whether there is a base, and it lacks this ruleset or group.
    fn is_new_origin(&self, origin: Origin) -> bool {
        self.base
            .is_some_and(|base| self.rulebook.counterpart_origin(origin, &base.program().rulebook).is_none())
    }

    /// Returns whether a ruleset's examples and optional rules are printed. A shipped base's would swamp the pack's.
    fn is_featured(&self, layer: usize) -> bool {
        !self.rulebook.stack.layers[layer].shipped || self.rulebook.stack.roots.contains(&layer)
    }

    /// Returns the titles of the base's rulesets, joined with "and".
    fn base_title(&self) -> Option<String> {
        let stack = &self.base?.program().rulebook.stack;
        Some(joined(stack.roots.iter().map(|root| title(&stack.layers[*root])), "and"))
    }

    fn document(&self, chapters: &[RenderedChapter]) -> Markup {
        html! {
            (DOCTYPE)
            html lang="en" {
                head {
                    meta charset="utf-8";
                    meta name="viewport" content="width=device-width, initial-scale=1";
                    meta http-equiv="Content-Security-Policy" content="default-src 'none'; style-src 'unsafe-inline'";
                    title { (markup::plain(&title(self.pack))) }
                    style { (PreEscaped(include_str!("style.css"))) }
                }
                body {
                    (self.title_block())
                    nav aria-label="Contents" {
                        h2 { "Contents" }
                        ol {
                            @for chapter in chapters { li { a href={ "#" (chapter.id) } { (chapter.title) } } }
                        }
                    }
                    main {
                        @for chapter in chapters {
                            section.chapter id=(chapter.id) { h2 { (chapter.title) } (chapter.body) }
                        }
                    }
                }
            }
        }
    }

    /// Returns the top of the page, which says exactly which rules these are.
    fn title_block(&self) -> Markup {
        let identity = self.rules.identity();
        let switched = |term: &str, names: &[String]| {
            let groups = self.rulebook.groups.iter().filter(|group| names.contains(&group.syntax.name.text));
            let titles = groups.map(|group| group.title());
            html! {
                @if !names.is_empty() {
                    dt { (term) } dd { (self.prose(&joined(titles, "and"))) }
                }
            }
        };
        html! {
            header {
                p.kicker { "The rules of close combat" }
                h1 { (markup::plain(&title(self.pack))) }
                @if let Some(text) = Annotation::find(&self.pack.notes, "text") {
                    p.lead { (self.prose(text)) }
                }
                dl {
                    @if let Some(version) = &identity.version {
                        dt { "Version" } dd { (markup::plain(version)) }
                    }
                    @if let Some(base) = self.base_title() {
                        dt { "Built on" } dd { (markup::plain(&base)) }
                    }
                    (switched("With", &identity.with))
                    (switched("Without", &identity.without))
                    @if let Some(source) = Annotation::find(&self.pack.notes, "source") {
                        dt { "Source" } dd { (self.prose(source)) }
                    }
                    dt { "Fingerprint" }
                    dd {
                        (identity.short_fingerprint()) small {
                            "Players with the same one are playing the same game."
                        }
                    }
                }
            }
        }
    }
}
