//! Answers the requests of the page in `web/`.
//!
//! The requests and replies are private to the page, and may change in any release.

// Each module imports only those above it.
mod selection;

mod combat_json;

mod combat_toml;

mod combat_file;

mod form;

mod game;

mod picture;

mod desk;

mod protocol;

use std::fmt::Display;

use serde::Serialize;
use serde_json::json;

use crate::api::TestOptions;
use crate::diagnostic::{Diagnostic, Diagnostics, Source};
use crate::editor::Document;
use crate::load::shipped;
use crate::run::{Options, Rounds};
use crate::{catalogue, starter};
use combat_toml::CombatToml;
use protocol::Request;
use selection::PackLoader;

/// Answers a JSON request with `{"value": ...}` or `{"errors": [...]}`.
pub fn answer(request: &str) -> String {
    let request = serde_json::from_str(request).map_err(json_error);
    match request.and_then(dispatch) {
        Ok(value) => format!("{{\"value\":{value}}}"),
        Err(errors) => json!({ "errors": errors }).to_string(),
    }
}

/// Carries out a request, and returns the JSON of its reply.
fn dispatch(request: Request) -> Result<String, Diagnostics> {
    match request {
        Request::Catalogue => reply(catalogue::catalogue(&PackLoader::EMPTY)?),
        Request::Groups { rules } => reply(form::groups(&rules.load_unswitched()?)),
        Request::Game { rules, files } => reply(game::describe(&rules.load_unswitched()?, &files)),
        Request::Form { rules } => reply(form::fields(&rules.load()?)),
        Request::Resolve { rules, combat } => {
            let toml = CombatToml::new(&rules.load()?, &combat);
            let combat = toml.bind()?;
            let result = combat.resolve(&Options { explain: true, ..Options::default() })?;
            reply(json!({
                "result": result,
                "readings": combat_json::evaluated(&combat),
                "picture": picture::drawn_units(&combat),
                "left_out": toml.unknown_keys,
            }))
        }
        Request::Odds { rules, combat, rounds, before } => {
            let rules = if before { rules.load_base()? } else { rules.load()? };
            let rounds = rounds.map_or(Rounds::Finish, Rounds::AtMost);
            reply(CombatToml::new(&rules, &combat).bind()?.odds(&Options { rounds, ..Options::default() })?)
        }
        Request::Decode { name, bytes } => reply(Source::from_bytes(name, &bytes)?.text()),
        Request::Read { rules, file } => reply(combat_file::open(rules, &file.to_source())?),
        Request::Write { rules, combat } => reply(combat_file::save(&rules, combat)?),
        Request::Locate { rules, combat, line } => {
            reply(CombatToml::new(&rules.load()?, &combat).field_at(line))
        }
        Request::Shipped { name } => {
            let source = name
                .strip_prefix(shipped::FOLDER)
                .and_then(|path| shipped::open(path, &selection::PackLoader::EMPTY));
            reply(source.as_ref().map(Source::text))
        }
        Request::Starter { name, bases } => reply(starter::starter(&name, &bases)),
        Request::Check { rules } => reply(desk::mistakes(&rules)),
        Request::Changes { rules } => reply(desk::changed_clauses(&rules)?),
        Request::ChangedExamples { rules } => reply(desk::changed_examples(&rules)?),
        Request::Search { rules } => reply(desk::search(&rules)?),
        Request::Complete { pack, offset } => {
            reply(Document::open(&PackLoader { pack: Some(&pack) }, &pack.name, &[])?.completions(offset))
        }
        Request::Hover { pack, offset } => {
            reply(Document::open(&PackLoader { pack: Some(&pack) }, &pack.name, &[])?.hover(offset))
        }
        Request::Test { rules } => {
            let options = TestOptions::default();
            let mut report = rules.load()?.test(&options);
            report.add_other_games(&PackLoader { pack: rules.pack.as_ref() }, &options);
            reply(report)
        }
    }
}

fn reply(value: impl Serialize) -> Result<String, Diagnostics> {
    serde_json::to_string(&value).map_err(json_error)
}

fn json_error(error: impl Display) -> Diagnostics {
    Diagnostic::error("bad_value", format!("the page cannot read this: {error}")).into()
}
