//! Describes the game that some rules belong to, so that the page offers nothing from another.

use serde::Serialize;

use super::selection::{PackLoader, TextFile, family, game_names};
use crate::catalogue::{self, CatalogueEntry};
use crate::combat::{JOINED_BY, fold_key};
use crate::diagnostic::Diagnostics;
use crate::example::{Variants, root_examples};
use crate::export::{self, JsonObject};
use crate::layer::Namespace;
use crate::run::{CombatFile, Rules};
use crate::syntax::LooseName;
use crate::syntax::ast::{Kind, Thing};

/// `web/src/engine/protocol.ts` mirrors it.
#[derive(Serialize)]
pub struct Game<'a> {
    family: &'a str,
    /// The rulesets that make the game, without the packs that are laid over it.
    rulesets: Vec<String>,
    /// The keys that a character is given when he joins a unit.
    joiner: JsonObject,
    /// What the rules call a fighter that is listed in a unit. `None` if they have no key for one.
    listed_fighter: Option<String>,
    samples: Vec<Sample>,
}

/// A combat to start from.
#[derive(Serialize)]
struct Sample {
    name: String,
    combat: JsonObject,
}

/// The samples are those of `files` that the rules accept or, if there are none, the rules' first example.
pub fn describe<'a>(rules: &'a Rules, files: &[TextFile]) -> Game<'a> {
    let mut samples: Vec<Sample> = files.iter().filter_map(|file| sample_from(rules, file)).collect();
    if samples.is_empty() {
        samples.extend(first_example(rules));
    }
    Game {
        family: family(rules),
        rulesets: game_names(rules),
        joiner: joiner_keys(rules),
        listed_fighter: listed_fighter(rules),
        samples,
    }
}

fn joiner_keys(rules: &Rules) -> JsonObject {
    let meaning = rules.program().rulebook.printed.find(&LooseName::new(JOINED_BY));
    let entries = meaning.into_iter().flat_map(|meaning| &meaning.printed.entries);
    entries.map(|entry| (fold_key(&entry.key.text), entry.datum.to_string().into())).collect()
}

fn listed_fighter(rules: &Rules) -> Option<String> {
    let (program, rulebook) = (rules.program(), &rules.program().rulebook);
    // Every game has `copies_from`, so it is no sign that this one lists fighters.
    let mut keys = program.of_kind(&[Kind::Fact, Kind::Outcome]).filter(|id| *id != program.core.copies_from);
    keys.find(|id| rulebook.definitions[*id].owner() == Some(Thing::Fighter))?;
    let id = rulebook.find_in_layer(Some(0), Namespace::Readable, Some(Thing::Fighter), "listed");
    Some(id.map_or_else(|| "Fighter".to_owned(), |id| rulebook.definitions[id].title()))
}

fn sample_from(rules: &Rules, file: &TextFile) -> Option<Sample> {
    let combat = rules.combat(&CombatFile::read(&file.to_source()).ok()?).ok()?;
    Some(Sample { name: file.name.clone(), combat: export::stated(&combat) })
}

fn first_example(rules: &Rules) -> Option<Sample> {
    let (origin, example) = root_examples(&rules.program().rulebook).next()?;
    let combat = Variants::new(rules).combat(*origin, example).ok()?;
    Some(Sample { name: "Example".to_owned(), combat: export::stated(&combat) })
}

/// Lists the shipped rulesets and cookbook packs. Each pack `fits` at least the edition that it extends.
pub fn catalogue() -> Result<catalogue::Catalogue, Diagnostics> {
    let mut catalogue = catalogue::catalogue(&PackLoader::EMPTY)?;
    for CatalogueEntry { fits, edition, .. } in &mut catalogue.cookbook {
        fits.extend(edition.take().filter(|edition| !fits.contains(edition)));
    }
    Ok(catalogue)
}
