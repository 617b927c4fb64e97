//! Recognises a list builder's file by what is in it, and refuses any other with a reason.

use std::io::{Cursor, Read};

use serde_json::Value;

use super::list::List;
use super::{builder, roster};
use crate::combat::fold_key;
use crate::diagnostic::{Diagnostic, Diagnostics, Source};
use crate::limits;

const HOW_TO_EXPORT: &str = "export the list from New Recruit or BattleScribe as .ros, .rosz or JSON, or from Old World Builder as \
    .owb.json";

/// Whether a file is for this module to read or refuse, and not an army file. JSON is an army file if it has `unit`.
pub fn is_list(bytes: &[u8]) -> bool {
    let Ok(source) = Source::from_bytes("", bytes) else { return bytes.starts_with(b"PK") };
    let text = source.text().trim_start();
    let lacks_units =
        |root: Value| root.as_object().is_some_and(|it| it.keys().all(|key| fold_key(key) != "unit"));
    text.starts_with('<') || (text.starts_with('{') && serde_json::from_str(text).is_ok_and(lacks_units))
}

pub fn read(name: &str, bytes: &[u8], profiles: Option<&Source>) -> Result<List, Diagnostics> {
    if bytes.len() > limits::LIST_BYTES {
        return Err(too_large_error(name, "is larger than").into());
    }
    let unpacked = if bytes.starts_with(b"PK") { Some(unpack(name, bytes)?) } else { None };
    let source = Source::from_bytes(name, unpacked.as_deref().unwrap_or(bytes))
        .map_err(|_| not_a_list_error(name, "neither UTF-8 text nor an archive"))?;
    let text = source.text().trim_start();
    match text.chars().next() {
        Some('<') => Ok(read_xml(name, text)?),
        Some('{' | '[') => read_json(name, text, profiles),
        None => Err(not_a_list_error(name, "empty").into()),
        _ if text.contains("[[unit]]") => Err(army_file_error(name).into()),
        _ => Err(not_a_list_error(name, "plain text, which has no profiles to read").into()),
    }
}

fn read_xml(name: &str, text: &str) -> Result<List, Diagnostic> {
    if text.get(..14).is_some_and(|start| start.eq_ignore_ascii_case("<!doctype html"))
        || text.starts_with("<html")
    {
        return Err(not_a_list_error(name, "a web page"));
    }
    let document = roxmltree::Document::parse(text).map_err(|error| damaged_error(name, &error))?;
    let root = document.root_element();
    match root.tag_name().name() {
        "roster" => roster::read(name, &root),
        "catalogue" | "gameSystem" | "dataIndex" => Err(catalogue_error(name)),
        _ => Err(not_a_list_error(name, "XML of another kind")),
    }
}

fn read_json(name: &str, text: &str, profiles: Option<&Source>) -> Result<List, Diagnostics> {
    let root: Value = serde_json::from_str(text).map_err(|error| damaged_error(name, &error))?;
    let has = |key: &str| root.get(key).is_some();
    let error = if has("roster") {
        return Ok(roster::read(name, &&root["roster"])?);
    } else if has("game") && has("army") {
        return builder::read(name, &root, profiles);
    } else if has("catalogue") || has("gameSystem") || has("core") {
        catalogue_error(name)
    } else if has("unit") {
        army_file_error(name)
    } else if builder::is_index(&root) {
        not_a_list_error(name, "an index of profiles")
            .help("give the list first, and this file after `--profiles`")
    } else {
        not_a_list_error(name, "JSON of another kind")
    };
    Err(error.into())
}

/// Returns the one list in a zip archive. It is never unpacked past the limit, whatever size it claims.
fn unpack(name: &str, bytes: &[u8]) -> Result<Vec<u8>, Diagnostic> {
    let damaged = |error: &dyn std::fmt::Display| {
        damaged_error(name, &format!("its archive cannot be opened ({error})"))
    };
    let mut archive = zip::ZipArchive::new(Cursor::new(bytes)).map_err(|error| damaged(&error))?;
    let with_ending = |endings: &[&str]| -> Vec<usize> {
        let is_wanted = |path: &str| {
            let path = path.to_lowercase();
            !path.starts_with("__macosx") && endings.iter().any(|ending| path.ends_with(ending))
        };
        let paths = archive.file_names().map(|path| path.map(|path| is_wanted(&path)).unwrap_or(false));
        paths.enumerate().filter_map(|(index, is_wanted)| is_wanted.then_some(index)).collect()
    };
    let index = match with_ending(&[".ros", ".json"])[..] {
        [index] => index,
        [] if !with_ending(&[".cat", ".gst", ".catz", ".gstz"]).is_empty() => {
            return Err(catalogue_error(name));
        }
        [] if archive.len() == 1 => 0,
        [] => return Err(not_a_list_error(name, "an archive with no list in it")),
        _ => {
            return Err(not_a_list_error(name, "an archive of several lists")
                .help("unpack it, and import one of them"));
        }
    };
    let file = archive.by_index(index).map_err(|error| damaged(&error))?;
    let mut unpacked = Vec::new();
    file.take(limits::LIST_BYTES as u64 + 1).read_to_end(&mut unpacked).map_err(|error| damaged(&error))?;
    if unpacked.len() > limits::LIST_BYTES {
        return Err(too_large_error(name, "unpacks to more than"));
    }
    Ok(unpacked)
}

fn too_large_error(name: &str, verb: &str) -> Diagnostic {
    Diagnostic::error("limit", format!("{name} {verb} the limit of {} MiB", limits::LIST_BYTES >> 20))
        .help("a real army list is far smaller, so check that this is the right file")
}

fn not_a_list_error(name: &str, what: &str) -> Diagnostic {
    Diagnostic::error("not_a_list", format!("{name} is not an army list: it is {what}")).help(HOW_TO_EXPORT)
}

fn catalogue_error(name: &str) -> Diagnostic {
    not_a_list_error(name, "a catalogue of all that an army may take")
        .help(format!("build a list from it first; then {HOW_TO_EXPORT}"))
}

fn army_file_error(name: &str) -> Diagnostic {
    not_a_list_error(name, "an army file or a combat already")
        .help("it needs no importing: a combat takes units from an army file with `from`")
}

pub fn damaged_error(name: &str, cause: &dyn std::fmt::Display) -> Diagnostic {
    Diagnostic::error("damaged_list", format!("{name} is damaged: {}", super::list::tidy(&cause.to_string())))
        .help("export it from the list builder again")
}

pub fn other_game_error(name: &str, game: &str) -> Diagnostic {
    let game = super::list::tidy_name(game, "an unnamed game");
    Diagnostic::error("other_game", format!("{name} is a list for {game}, which cannot be imported")).help(
        "lists for The Old World and the 6th edition can be; for another game, write an army file by hand",
    )
}
