//! Answers the requests of the page in `web/`.
//!
//! The requests and replies are private to the page, and may change in any release.

// Each module imports only those above it.
mod selection;

mod picture;

mod combat;

mod files;

mod army;

mod round;

mod form;

mod game;

mod desk;

mod example;

mod amend;

mod protocol;

use std::fmt::Display;

use serde::Serialize;
use serde_json::json;

use crate::diagnostic::{Diagnostic, Diagnostics, Source};
use crate::editor::Document;
use crate::export;
use crate::load::shipped;
use crate::results::Odds;
use crate::run::{Options, Rounds};
use crate::show::pick;
use combat::PageCombat;
use protocol::{OddsRequest, Request};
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
        Request::Catalogue {} => reply(game::catalogue()?),
        Request::Groups { rules } => reply(form::groups(&rules.load_unswitched()?, &rules.load()?)),
        Request::Game { rules, files } => reply(game::describe(&rules.load_unswitched()?, &files)),
        Request::Form { rules, names, keys } => {
            reply(form::fields(&form::rules_for(rules.load_what_works()?, &names, &keys)))
        }
        Request::Printed { rules } => reply(form::printed_names(&rules.load()?)),
        Request::FarEnds { rules, combat, path, names, value } => {
            reply(combat::far_ends(&rules.load()?, &combat, &path, names, &value))
        }
        Request::Resolve { rules, combat } => reply(PageCombat::new(&rules.load()?, combat).resolve()),
        Request::RoundEnd { rules, combat, seed } => {
            reply(round::round_end(&combat::bind(&rules.load()?, combat)?, seed))
        }
        Request::Odds(request) => reply(odds(request)?),
        Request::Muster { rules, picks } => reply(export::stated(&army::muster(&rules.load()?, picks)?)),
        Request::Identify { name, bytes } => reply(files::identify(&name, &to_bytes(&bytes))?),
        Request::Import { name, bytes, profiles } => {
            reply(files::import(&name, &to_bytes(&bytes), profiles.as_ref())?)
        }
        Request::Read { rules, file, armies, renamed } => {
            reply(files::open_combat(rules, &file.to_source(), &armies, &renamed)?)
        }
        Request::Write { rules, combat } => reply(files::save_combat(&rules, combat)?),
        Request::Shipped { name } => {
            let source =
                name.strip_prefix(shipped::FOLDER).and_then(|path| shipped::open(path, &PackLoader::EMPTY));
            reply(source.as_ref().map(Source::text))
        }
        Request::Starter { name, bases } => reply(amend::starter(&name, &bases)),
        Request::Find { rules, query } => reply(pick::search(&rules.load()?, &query)),
        Request::Amend { rules, pack, rule, combat } => reply(amend::amend(&rules, &pack, &rule, combat)?),
        Request::Check { rules, pack } => reply(desk::mistakes(&rules, &pack)),
        Request::Test { rules, pack } => reply(desk::test(&rules, &pack)?),
        Request::Book { rules, changes } => reply(desk::book(&rules, changes)?),
        Request::Changes { rules } => reply(desk::changed_clauses(&rules)?),
        Request::ChangedExamples { rules } => reply(desk::changed_examples(&rules)?),
        Request::Search { rules } => reply(desk::search(&rules)?),
        Request::Complete { packs, pack, offset } => {
            reply(Document::open(&PackLoader { files: &packs }, &pack, &[])?.completions(offset))
        }
        Request::Hover { packs, pack, offset } => {
            reply(Document::open(&PackLoader { files: &packs }, &pack, &[])?.hover(offset))
        }
    }
}

fn odds(
    OddsRequest { rules, rounds, error, before, combat, picks }: OddsRequest,
) -> Result<Odds, Diagnostics> {
    let rules = if before { rules.load_base()? } else { rules.load()? };
    let combat = match picks {
        Some(picks) => army::muster(&rules, picks)?,
        None => combat::bind(&rules, combat.unwrap_or_default())?,
    };
    combat.odds(&Options {
        rounds: rounds.map_or(Rounds::Finish, Rounds::AtMost),
        error,
        ..Options::default()
    })
}

fn to_bytes(text: &str) -> Vec<u8> {
    text.chars().map(|byte| byte as u8).collect()
}

fn reply(value: impl Serialize) -> Result<String, Diagnostics> {
    serde_json::to_string(&value).map_err(json_error)
}

fn json_error(error: impl Display) -> Diagnostics {
    Diagnostic::error("bad_value", format!("the page cannot read this: {error}")).into()
}
