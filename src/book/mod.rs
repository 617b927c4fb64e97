//! The rules in force as one HTML page, for players. All text goes through maud, which escapes it.

mod changes;
mod chapters;
mod chart;
mod entry;
mod example;
mod groups;
mod home;
mod markup;

use maud::{DOCTYPE, Markup, PreEscaped, html};

use crate::diagnostic::words::{joined, title_from};
use crate::diagnostic::{Diagnostic, Diagnostics};
use crate::diff::ledger::twin;
use crate::english::English;
use crate::example::{Variants, afford};
use crate::layer::{Origin, Rulebook};
use crate::load::Layer;
use crate::run::{Options, Rules};
use crate::syntax::ast::Note;
use chart::Chart;
use entry::Entry;
use home::Home;

struct Book<'a> {
    rules: &'a Rules,
    rulebook: &'a Rulebook,
    /// The ruleset that the book is about.
    pack: &'a Layer,
    /// What its changes are measured from.
    base: Option<&'a Rules>,
    /// These three are by the number of the definition.
    entries: Vec<Entry>,
    charts: Vec<Option<Chart>>,
    homes: Vec<Home>,
}

/// The page, and a warning for each example that had to be left out of it.
pub fn book(rules: &Rules, options: Options) -> Result<(String, Diagnostics), Diagnostic> {
    let rulebook = &rules.program().book;
    let Some(pack) = rulebook.stack.layers.last() else { return Ok(Default::default()) };
    let mut variants = Variants::new(rules);
    variants.effort = options.effort.into();
    let base = base(rules);
    let (english, before) =
        (English::new(rules.program()), base.as_ref().map(|base| English::new(base.program())));
    let all = 0..rulebook.definitions.len();
    let entries: Vec<Entry> = all.clone().map(|id| Entry::new(&english, before.as_ref(), id)).collect();
    let charts: Vec<_> = all.map(|id| Chart::new(rules, base.as_ref(), id, &variants)).collect();
    let homes = home::homes(rules.program(), &entries, &charts);
    let book = Book { rules, rulebook, pack, base: base.as_ref(), entries, charts, homes };
    let (examples, warnings) = book.work_examples(&mut variants, &options);
    let chapters = [
        ("changes", "What has changed", book.changes()),
        ("round", "The round", book.round()),
        ("score", if rules.program().is_scored() { "The score" } else { "The result" }, book.score()),
        ("charts", "Charts", book.charts()),
        ("special", "Special rules and house rules", book.special_rules(&examples)),
        ("optional", "Optional rules", book.optional_rules(&mut variants, &examples)),
        ("questions", "Questions and answers", book.questions(&examples)),
        ("examples", "Worked examples", book.examples(&examples)),
        ("glossary", "Glossary", book.glossary()),
    ];
    let chapters: Vec<_> = chapters.into_iter().filter(|(.., body)| !body.0.is_empty()).collect();
    afford(&variants.meter, variants.effort)?;
    Ok((book.page(&chapters).into_string() + "\n", warnings))
}

/// The rules without their top layer, and without more if only that layer reconciled the rest.
/// Shipped rulesets that cite no book are only there to be extended, so nobody knows them as a game.
fn base(rules: &Rules) -> Option<Rules> {
    let layers = &rules.program().book.stack.layers;
    let is_game = |layer: &Layer| !layer.shipped || Note::find(&layer.notes, "source").is_some();
    (1..layers.len())
        .rev()
        .take_while(|count| layers[..*count].iter().any(is_game))
        .find_map(|count| rules.lowest(count).ok())
}

fn title(layer: &Layer) -> String {
    layer.title.clone().unwrap_or_else(|| title_from(&layer.name.text))
}

impl Book<'_> {
    /// Whether the base lacks it.
    fn is_fresh(&self, origin: Origin) -> bool {
        self.base.is_some_and(|base| twin(self.rulebook, origin, &base.program().book).is_none())
    }

    fn base_title(&self) -> Option<String> {
        let stack = &self.base?.program().book.stack;
        Some(joined(stack.roots.iter().map(|root| title(&stack.layers[*root])), "and"))
    }

    fn page(&self, chapters: &[(&str, &str, Markup)]) -> Markup {
        let identity = self.rules.identity();
        let switched = |word: &str, names: &[String]| {
            let groups = self.rulebook.groups.iter().filter(|group| names.contains(&group.syntax.name.text));
            html! {
                @if !names.is_empty() {
                    dt { (word) } dd { (self.prose(&joined(groups.map(|it| it.title()), "and"))) }
                }
            }
        };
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
                    header {
                        p.kicker { "The rules of close combat" }
                        h1 { (markup::plain(&title(self.pack))) }
                        @if let Some(text) = Note::find(&self.pack.notes, "text") {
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
                            @if let Some(source) = Note::find(&self.pack.notes, "source") {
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
                    nav aria-label="Contents" {
                        h2 { "Contents" }
                        ol { @for (id, name, _) in chapters { li { a href={ "#" (id) } { (name) } } } }
                    }
                    main {
                        @for (id, name, body) in chapters { section.chapter id=(id) { h2 { (name) } (body) } }
                    }
                }
            }
        }
    }
}
