//! The requests that the page sends. `web/src/engine/protocol.ts` mirrors them, and gives each one's reply.
//!
//! A file's `bytes` are a string with one character for each byte.

use serde::Deserialize;
use serde_json::Value;

use super::amend::Picked;
use super::army::Pick;
use super::selection::{RuleSelection, TextFile};
use crate::export::{FieldPath, JsonObject};

/// How long a combat is fought, and under which of the selected rules.
#[derive(Deserialize)]
pub struct OddsRequest {
    pub rules: RuleSelection,
    /// `None` means to the finish.
    pub rounds: Option<u32>,
    /// How precise sampled odds must be.
    pub error: Option<f64>,
    /// Whether to leave out the packs.
    pub before: bool,
    /// A combat, or else the units that make one.
    pub combat: Option<JsonObject>,
    pub picks: Option<Vec<Pick>>,
}

#[derive(Deserialize)]
#[serde(tag = "ask", content = "body", rename_all = "snake_case")]
pub enum Request {
    /// Lists the shipped rulesets and cookbook packs.
    Catalogue {},
    /// Lists the groups that can be switched.
    Groups { rules: RuleSelection },
    /// Describes the game, and picks those of `files` that are combats of it.
    Game { rules: RuleSelection, files: Vec<TextFile> },
    /// Describes every fact and outcome, with those of the army rules that some listed names and keys switch on.
    Form { rules: RuleSelection, names: Vec<String>, keys: Vec<String> },
    /// Lists the printed names.
    Printed { rules: RuleSelection },
    /// Picks the names that a relation can have at its far end.
    FarEnds { rules: RuleSelection, combat: JsonObject, path: FieldPath, names: Vec<String>, value: Value },
    /// Scores a combat.
    Resolve { rules: RuleSelection, combat: JsonObject },
    /// Says what is left to settle after the score, and what follows. With a seed, it rolls for that.
    RoundEnd { rules: RuleSelection, combat: JsonObject, seed: Option<u64> },
    /// Gives a combat's odds.
    Odds(OddsRequest),
    /// Makes a combat of some armies' units.
    Muster { rules: RuleSelection, picks: Vec<Pick> },
    /// Says what kind of file some bytes are.
    Identify { name: String, bytes: String },
    /// Reads a list builder's export.
    Import { name: String, bytes: String, profiles: Option<TextFile> },
    /// Parses a combat file.
    Read { rules: RuleSelection, file: TextFile, armies: Vec<TextFile>, renamed: Vec<(String, String)> },
    /// Writes a combat as a TOML file.
    Write { rules: RuleSelection, combat: JsonObject },
    /// Returns the text of a shipped rule file.
    Shipped { name: String },
    /// Returns the text of a new pack.
    Starter { name: String, bases: Vec<String> },
    /// Finds rules by a player's words.
    Find { rules: RuleSelection, query: String },
    /// Adds the amendment of a rule to a pack.
    Amend { rules: RuleSelection, pack: String, rule: Picked, combat: JsonObject },
    /// Lists the errors and warnings, with their places in one pack.
    Check { rules: RuleSelection, pack: String },
    /// Runs one pack's examples.
    Test { rules: RuleSelection, pack: String },
    /// Writes the players' book, or its page of changes.
    Book { rules: RuleSelection, changes: bool },
    /// Lists the clauses that the packs change.
    Changes { rules: RuleSelection },
    /// Lists the examples whose results the packs change.
    #[serde(rename = "upsets")]
    ChangedExamples { rules: RuleSelection },
    /// Searches for the smallest combat whose result the packs change.
    #[serde(rename = "witness")]
    Search { rules: RuleSelection },
    /// Lists the completions at an offset of one pack, in bytes of UTF-8.
    Complete { packs: Vec<TextFile>, pack: String, offset: usize },
    /// Describes the name at an offset of one pack, in bytes of UTF-8.
    Hover { packs: Vec<TextFile>, pack: String, offset: usize },
}
