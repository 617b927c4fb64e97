//! The integration tests, in one binary, with a module for each feature.
//!
//! They need a Unix shell. `tests/portable.rs` holds those that run on Windows too.

#![cfg(unix)]
#![allow(clippy::disallowed_methods, reason = "tests work on files and processes")]
#![allow(clippy::unwrap_used, clippy::panic, reason = "a test fails by panicking")]

mod small_game;
mod support;

mod advice;
mod architecture;
mod armies;
mod book;
mod bundle;
mod cannot;
mod codes;
mod commands;
mod completions;
mod coverage;
mod diff;
mod dimensions;
mod docs;
mod ending;
mod fetch;
mod fingerprint;
mod fmt;
mod frozen;
mod fuzzed;
mod generated;
mod import;
mod layers;
mod league;
mod library;
mod limits;
mod lsp;
mod matchups;
mod mistakes_in_combats;
mod mistakes_in_rules;
mod names;
mod newcomer;
mod next_round;
mod oracle;
mod other_games;
mod overwriting;
mod packs;
mod partial_scores;
mod printed;
mod properties;
mod releases;
mod rolls;
mod round;
mod sampling;
mod schemas;
mod score;
mod search;
mod settings;
mod shipped;
mod show;
mod switches;
mod ties;
mod untidy;
mod waves;
mod what_to_amend;
mod whole_files;
