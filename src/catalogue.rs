//! The shipped rulesets and cookbook packs, with their optional rules.

use serde::Serialize;

use crate::diagnostic::Diagnostics;
use crate::diagnostic::words::title_from;
use crate::load::{self, Loader, shipped};
use crate::report::page::{ACCENT, BOLD, DIM, PLAIN, Page, Printable, cell};
use crate::results::FORMAT;
use crate::syntax::ast::{Annotation, Item};

#[derive(Serialize)]
pub struct Catalogue {
    pub format: u32,
    pub rulesets: Vec<CatalogueEntry>,
    pub cookbook: Vec<CatalogueEntry>,
}

#[derive(Serialize)]
pub struct CatalogueEntry {
    pub name: String,
    pub title: Option<String>,
    pub version: Option<String>,
    pub text: Option<String>,
    /// Whether it is a whole game, as one that cites a book is. The others are only there to be extended.
    pub playable: bool,
    /// The groups that it declares and leaves off.
    pub optional: Vec<Optional>,
}

#[derive(Serialize)]
pub struct Optional {
    pub name: String,
    pub kind: String,
    pub title: String,
}

pub fn catalogue(loader: &dyn Loader) -> Result<Catalogue, Diagnostics> {
    let names: Vec<String> = shipped::names().map(str::to_owned).collect();
    let mut diagnostics = Diagnostics::default();
    let Some(stack) = load::load(&names, loader, &mut diagnostics) else { return Err(diagnostics) };
    let mut entries = Vec::new();
    for layer in stack.roots.iter().map(|root| &stack.layers[*root]) {
        let optional = |item: &Item| match item {
            Item::Group(group) if group.optional => Some(Optional {
                name: group.name.text.clone(),
                kind: group.kind.clone(),
                title: group.title.clone().unwrap_or_else(|| title_from(&group.name.text)),
            }),
            _ => None,
        };
        let name = shipped::name_of(&layer.files[0]);
        entries.push(CatalogueEntry {
            name: name.to_owned(),
            title: layer.title.clone(),
            version: layer.version.clone(),
            text: Annotation::find(&layer.notes, "text").map(str::to_owned),
            playable: layer
                .ancestors
                .iter()
                .map(|base| &stack.layers[*base])
                .chain([layer])
                .any(|it| Annotation::find(&it.notes, "source").is_some()),
            optional: layer.items.iter().filter_map(optional).collect(),
        });
    }
    entries.sort_by(|a, b| (!a.playable, &a.name).cmp(&(!b.playable, &b.name)));
    let (cookbook, rulesets) =
        entries.into_iter().partition(|entry| entry.name.starts_with(shipped::COOKBOOK));
    Ok(Catalogue { format: FORMAT, rulesets, cookbook })
}

impl Printable for Catalogue {
    fn write(&self, page: &mut Page) {
        let playable = |playable: bool| {
            self.rulesets.iter().filter(|entry| entry.playable == playable).collect::<Vec<_>>()
        };
        let sections = [
            ("Rulesets", playable(true)),
            ("What they build on", playable(false)),
            ("Cookbook packs", self.cookbook.iter().collect()),
        ];
        for (title, entries) in sections.into_iter().filter(|(_, entries)| !entries.is_empty()) {
            page.say(0, title, BOLD);
            let mut rows = Vec::new();
            for entry in entries {
                rows.push(vec![
                    cell(&entry.name, ACCENT),
                    cell(entry.title.as_deref().unwrap_or_default(), PLAIN),
                ]);
                rows.extend(
                    entry
                        .optional
                        .iter()
                        .map(|it| vec![cell(format!("  --with {}", it.name), DIM), cell(&it.title, DIM)]),
                );
            }
            page.table(2, &rows);
            page.gap();
        }
        page.say(
            0,
            "Name one with `--rules`. A ruleset also has the optional rules of those that it extends.",
            DIM,
        );
    }
}
