//! Answers the page in web/. Its requests and replies are private to the two, and web/src/engine/api.ts mirrors them.

mod choice;
mod desk;
mod file;
mod form;
mod sketch;
mod writer;

use serde::{Deserialize, Serialize};
use serde_json::json;

use crate::api::TestOptions;
use crate::diagnostic::{Diagnostic, Diagnostics, Source};
use crate::editor::Document;
use crate::load::shipped;
use crate::run::{Options, Rounds};
use crate::{catalogue, starter};
use choice::{Choice, Pack, PackLoader};
use sketch::JsonObject;
use writer::Writer;

#[derive(Deserialize)]
#[serde(tag = "ask", rename_all = "snake_case")]
enum Request {
    Catalogue,
    Groups {
        rules: Choice,
    },
    Form {
        rules: Choice,
    },
    /// `also` names values to read for each unit and fighter, beside their facts.
    Resolve {
        rules: Choice,
        combat: JsonObject,
        also: Vec<String>,
    },
    /// With no `rounds`, to the finish.
    Odds {
        rules: Choice,
        combat: JsonObject,
        rounds: Option<u32>,
        /// Whether to use what the rules extend, in their place.
        before: bool,
    },
    Decode {
        name: String,
        bytes: Vec<u8>,
    },
    Read {
        rules: Choice,
        file: Pack,
    },
    Write {
        rules: Choice,
        combat: JsonObject,
    },
    /// Finds a line of the combat in the form.
    Locate {
        rules: Choice,
        combat: JsonObject,
        line: usize,
    },
    Shipped {
        name: String,
    },
    Starter {
        name: String,
        bases: Vec<String>,
    },
    Check {
        rules: Choice,
    },
    Changes {
        rules: Choice,
    },
    Upsets {
        rules: Choice,
    },
    Witness {
        rules: Choice,
    },
    /// Offsets count bytes of UTF-8.
    Complete {
        pack: Pack,
        offset: usize,
    },
    Hover {
        pack: Pack,
        offset: usize,
    },
    Test {
        rules: Choice,
    },
}

/// Answers a JSON request with `{"value": ...}` or `{"errors": [...]}`.
pub fn answer(request: &str) -> String {
    let request = serde_json::from_str(request).map_err(garbled);
    match request.and_then(serve) {
        Ok(value) => format!("{{\"value\":{value}}}"),
        Err(errors) => json!({ "errors": errors }).to_string(),
    }
}

fn garbled(error: impl std::fmt::Display) -> Diagnostics {
    Diagnostic::error("bad_value", format!("the page cannot read this: {error}")).into()
}

fn reply(value: impl Serialize) -> Result<String, Diagnostics> {
    serde_json::to_string(&value).map_err(garbled)
}

fn serve(request: Request) -> Result<String, Diagnostics> {
    match request {
        Request::Catalogue => reply(catalogue::catalogue(&PackLoader(None))?),
        Request::Groups { rules } => reply(form::groups(&rules.unswitched()?)),
        Request::Form { rules } => reply(form::fields(&rules.load()?)),
        Request::Resolve { rules, combat, also } => {
            let (combat, left_out) = file::combat(&rules.load()?, combat)?;
            let result = combat.resolve(&Options { explain: true, ..Options::default() })?;
            reply(json!({ "result": result, "readings": sketch::read(&combat, &also), "left_out": left_out }))
        }
        Request::Odds { rules, combat, rounds, before } => {
            let rules = if before { rules.base()? } else { rules.load()? };
            let (combat, _) = file::combat(&rules, combat)?;
            reply(combat.odds(&Options {
                rounds: rounds.map_or(Rounds::Finish, Rounds::AtMost),
                ..Options::default()
            })?)
        }
        Request::Decode { name, bytes } => reply(Source::from_bytes(name, &bytes)?.text()),
        Request::Read { rules, file } => reply(file::read(rules, &file.source())?),
        Request::Write { rules, combat } => reply(file::write(&rules, combat)?),
        Request::Locate { rules, combat, line } => {
            reply(Writer::of(rules.load()?.program(), &combat).spot(line))
        }
        Request::Shipped { name } => {
            let source = name.strip_prefix(shipped::FOLDER).and_then(shipped::file);
            reply(source.as_ref().map(Source::text))
        }
        Request::Starter { name, bases } => reply(starter::starter(&name, &bases)),
        Request::Check { rules } => reply(desk::mistakes(&rules)),
        Request::Changes { rules } => reply(desk::changed_clauses(&rules)?),
        Request::Upsets { rules } => reply(desk::changed_examples(&rules)?),
        Request::Witness { rules } => reply(desk::search(&rules)?),
        Request::Complete { pack, offset } => {
            reply(Document::open(&PackLoader(Some(&pack)), &pack.name, &[])?.completions(offset))
        }
        Request::Hover { pack, offset } => {
            reply(Document::open(&PackLoader(Some(&pack)), &pack.name, &[])?.hover(offset))
        }
        Request::Test { rules } => reply(rules.load()?.test(&TestOptions::default())),
    }
}
