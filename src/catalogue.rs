//! Lists the shipped rulesets and cookbook packs, with their optional rules.

use indexmap::IndexSet;
use serde::Serialize;

use crate::diagnostic::Diagnostics;
use crate::diagnostic::words::title_from;
use crate::load::{self, Layer, Loader, Stack, shipped};
use crate::report::page::{ACCENT, BOLD, DIM, PLAIN, Page, Printable, cell};
use crate::results::FORMAT;
use crate::syntax::ast::{Annotation, Item};
use crate::syntax::keywords::BASIC_RULE;
use crate::syntax::{Examples, commas};

#[derive(Serialize)]
pub struct Catalogue {
    pub format: u32,
    pub rulesets: Vec<CatalogueEntry>,
    pub cookbook: Vec<CatalogueEntry>,
}

/// One shipped ruleset or pack.
#[derive(Serialize)]
pub struct CatalogueEntry {
    pub name: String,
    pub title: Option<String>,
    pub version: Option<String>,
    /// Its `text` note, which describes it.
    pub text: Option<String>,
    /// Whether it is a whole game: it cites a book, or extends a ruleset that does. The others exist to be extended.
    pub playable: bool,
    /// The lowest ruleset above `core` that it builds on, or its own name. One family shares its keys.
    pub family: String,
    /// For a pack that can be laid over several games, those that its examples are `for`.
    pub fits: Vec<String>,
    /// The edition that it means if it is named alone.
    #[serde(skip)]
    #[cfg_attr(not(feature = "web"), expect(dead_code, reason = "only the page asks"))]
    pub edition: Option<String>,
    /// The groups that it declares and leaves off.
    pub optional: Vec<OptionalGroup>,
}

#[derive(Serialize)]
pub struct OptionalGroup {
    pub name: String,
    pub kind: String,
    pub title: String,
}

/// Loads every shipped ruleset but the army rules, which nobody has to name. Each list has the playable ones first, and is otherwise in order of name.
pub fn catalogue(loader: &dyn Loader) -> Result<Catalogue, Diagnostics> {
    let names: Vec<String> =
        shipped::names().filter(|name| !name.starts_with(shipped::ARMIES)).map(str::to_owned).collect();
    let mut diagnostics = Diagnostics::default();
    let Some(stack) = load::load(&names, Examples::Parse, loader, &mut diagnostics) else {
        return Err(diagnostics);
    };
    let mut entries: Vec<_> = stack.roots.iter().map(|root| CatalogueEntry::new(&stack, *root)).collect();
    entries.sort_by(|a, b| (!a.playable, &a.name).cmp(&(!b.playable, &b.name)));
    let (cookbook, rulesets) =
        entries.into_iter().partition(|entry| entry.name.starts_with(shipped::COOKBOOK));
    Ok(Catalogue { format: FORMAT, rulesets, cookbook })
}

impl CatalogueEntry {
    fn new(stack: &Stack, index: usize) -> Self {
        let layer = &stack.layers[index];
        Self {
            name: shipped::name_of(&layer.files[0]),
            title: layer.title.clone(),
            version: layer.version.clone(),
            text: Annotation::find(&layer.notes, "text").map(str::to_owned),
            playable: layer.cites_a_book()
                || layer.ancestors.iter().any(|base| stack.layers[*base].cites_a_book()),
            family: stack.family_of(index).to_owned(),
            edition: stack.edition_under(index).map(|edition| edition.name.text.clone()),
            fits: games_with_examples(layer),
            optional: layer.items.iter().filter_map(OptionalGroup::from_item).collect(),
        }
    }
}

fn games_with_examples(layer: &Layer) -> Vec<String> {
    let examples = layer.items.iter().flat_map(|item| match item {
        Item::Example(example) => std::slice::from_ref(example),
        Item::Group(group) => &group.examples,
        _ => &[],
    });
    let games: IndexSet<&str> =
        examples.flat_map(|example| &example.games).map(|game| game.text.as_str()).collect();
    games.into_iter().map(str::to_owned).collect()
}

impl OptionalGroup {
    fn from_item(item: &Item) -> Option<Self> {
        let Item::Group(group) = item else { return None };
        group.optional.then(|| Self {
            name: group.name.text.clone(),
            kind: group.kind.clone(),
            title: group.title.clone().unwrap_or_else(|| title_from(&group.name.text)),
        })
    }
}

impl Printable for Catalogue {
    fn write(&self, page: &mut Page) {
        write_section(page, "Rulesets", self.rulesets.iter().filter(|entry| entry.playable));
        write_section(page, "What they build on", self.rulesets.iter().filter(|entry| !entry.playable));
        write_section(page, "Cookbook packs", self.cookbook.iter());
        let hint = "Name one with `--rules`, or a ruleset and then packs that fit it. A ruleset also has the optional \
            rules of those that it extends. `rankfile show RULES \"basic rule\"` lists the rest of what can be switched.";
        page.paragraph(0, hint, DIM);
    }
}

/// Writes a table of entries under a title. Writes nothing if there are none.
fn write_section<'a>(page: &mut Page, title: &str, entries: impl Iterator<Item = &'a CatalogueEntry>) {
    let mut rows = Vec::new();
    for entry in entries {
        rows.push(vec![cell(&entry.name, ACCENT), cell(entry.title.as_deref().unwrap_or_default(), PLAIN)]);
        if !entry.fits.is_empty() {
            rows.push(vec![cell("", PLAIN), cell(format!("fits {}", commas(&entry.fits)), DIM)]);
        }
        for group in entry.optional.iter().filter(|group| group.kind != BASIC_RULE) {
            rows.push(vec![cell(format!("  --with {}", group.name), DIM), cell(&group.title, DIM)]);
        }
    }
    if !rows.is_empty() {
        page.paragraph(0, title, BOLD);
        page.table(2, &rows);
        page.blank_line();
    }
}
