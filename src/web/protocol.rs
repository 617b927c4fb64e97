//! The requests that the page sends. `web/src/engine/protocol.ts` mirrors them, and gives each one's reply.

use serde::Deserialize;

use super::combat_json::JsonObject;
use super::selection::{RuleSelection, TextFile};

#[derive(Deserialize)]
#[serde(tag = "ask", rename_all = "snake_case")]
pub enum Request {
    /// Lists the shipped rulesets and cookbook packs.
    Catalogue,
    /// Lists the groups that can be switched.
    Groups { rules: RuleSelection },
    /// Describes the game, and picks those of `files` that are combats of it.
    Game { rules: RuleSelection, files: Vec<TextFile> },
    /// Describes every fact and outcome.
    Form { rules: RuleSelection },
    /// Scores a combat.
    Resolve { rules: RuleSelection, combat: JsonObject },
    /// Gives a combat's odds.
    Odds {
        rules: RuleSelection,
        combat: JsonObject,
        /// `None` means to the finish.
        rounds: Option<u32>,
        /// Whether to use the shipped rules that these extend, in their place.
        before: bool,
    },
    /// Decodes a file's bytes as text.
    Decode { name: String, bytes: Vec<u8> },
    /// Parses a combat file.
    Read { rules: RuleSelection, file: TextFile },
    /// Writes a combat as a TOML file.
    Write { rules: RuleSelection, combat: JsonObject },
    /// Finds the field of the form that a line of the combat's TOML came from.
    Locate { rules: RuleSelection, combat: JsonObject, line: usize },
    /// Returns the text of a shipped rule file.
    Shipped { name: String },
    /// Returns the text of a new pack.
    Starter { name: String, bases: Vec<String> },
    /// Lists the pack's errors and warnings.
    Check { rules: RuleSelection },
    /// Lists the clauses that the pack changes.
    Changes { rules: RuleSelection },
    /// Lists the examples whose results the pack changes.
    #[serde(rename = "upsets")]
    ChangedExamples { rules: RuleSelection },
    /// Searches for the smallest combat whose result the pack changes.
    #[serde(rename = "witness")]
    Search { rules: RuleSelection },
    /// Lists the completions at an offset, in bytes of UTF-8.
    Complete { pack: TextFile, offset: usize },
    /// Describes the name at an offset, in bytes of UTF-8.
    Hover { pack: TextFile, offset: usize },
    /// Runs the pack's examples.
    Test { rules: RuleSelection },
}
