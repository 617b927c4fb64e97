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
use crate::example::{Variants, check_budget};
use crate::layer::{Origin, Rulebook};
use crate::load::Layer;
use crate::run::{Options, Rules};
use crate::syntax::ast::Annotation;
use chart::Chart;
use entry::BookEntry;
use home::Chapter;

struct BookWriter<'a> {
    rules: &'a Rules,
    rulebook: &'a Rulebook,
    /// The ruleset that the book is about.
    pack: &'a Layer,
    /// What its changes are measured from.
    base: Option<&'a Rules>,
    /// These three are by the number of the definition.
    entries: Vec<BookEntry>,
    charts: Vec<Option<Chart>>,
    homes: Vec<Chapter>,
}

/// The page, and a warning for each example that had to be left out of it.
pub fn book(rules: &Rules, options: Options) -> Result<(String, Diagnostics), Diagnostic> {
    let rulebook = &rules.program().rulebook;
    let Some(pack) = rulebook.stack.layers.last() else { return Ok(Default::default()) };
    let mut variants = Variants::new(rules);
    variants.effort = options.effort.into();
    let base = base(rules);
    let (english, before) =
        (English::new(rules.program()), base.as_ref().map(|base| English::new(base.program())));
    let all = rulebook.ids();
    let entries: Vec<BookEntry> =
        all.clone().map(|id| BookEntry::new(&english, before.as_ref(), id)).collect();
    let charts: Vec<_> = all.map(|id| Chart::new(rules, base.as_ref(), id, &variants)).collect();
    let homes = home::homes(rules.program(), &entries, &charts);
    let rulebook = BookWriter { rules, rulebook, pack, base: base.as_ref(), entries, charts, homes };
    let (examples, warnings) = rulebook.work_examples(&mut variants, &options);
    let chapters = [
        ("changes", "What has changed", rulebook.changes()),
        ("round", "The round", rulebook.round()),
        ("score", if rules.program().is_scored() { "The score" } else { "The result" }, rulebook.score()),
        ("charts", "Charts", rulebook.charts()),
        ("special", "Special rules and house rules", rulebook.special_rules(&examples)),
        ("optional", "Optional rules", rulebook.optional_rules(&mut variants, &examples)),
        ("questions", "Questions and answers", rulebook.questions(&examples)),
        ("examples", "Worked examples", rulebook.examples(&examples)),
        ("glossary", "Glossary", rulebook.glossary()),
    ];
    let chapters: Vec<_> = chapters.into_iter().filter(|(.., body)| !body.0.is_empty()).collect();
    check_budget(&variants.budget, variants.effort)?;
    Ok((rulebook.page(&chapters).into_string() + "\n", warnings))
}

/// The rules without their top layer, and without more if only that layer reconciled the rest.
/// Shipped rulesets that cite no book are only there to be extended, so nobody knows them as a game.
fn base(rules: &Rules) -> Option<Rules> {
    let layers = &rules.program().rulebook.stack.layers;
    let is_game = |layer: &Layer| !layer.shipped || Annotation::find(&layer.notes, "source").is_some();
    (1..layers.len())
        .rev()
        .take_while(|count| layers[..*count].iter().any(is_game))
        .find_map(|count| rules.lowest(count).ok())
}

fn title(layer: &Layer) -> String {
    layer.title.clone().unwrap_or_else(|| title_from(&layer.name.text))
}

impl BookWriter<'_> {
    /// Whether the base lacks it.
    fn is_fresh(&self, origin: Origin) -> bool {
        self.base.is_some_and(|base| twin(self.rulebook, origin, &base.program().rulebook).is_none())
    }

    fn base_title(&self) -> Option<String> {
        let stack = &self.base?.program().rulebook.stack;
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
