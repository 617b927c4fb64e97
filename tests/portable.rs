//! Tests of the command that need no shell and no git, so that they run on Windows too.

#![allow(clippy::disallowed_methods, reason = "tests work on files and processes")]
#![allow(clippy::unwrap_used, reason = "a test fails by panicking")]

use std::fs;
use std::io::Cursor;
use std::path::Path;
use std::process::{Command, Output};

use lsp_server::{Message, Notification, Request};
use lsp_types::Url;
use serde_json::{Value, json};
use tempfile::TempDir;

fn rankfile(folder: &Path, arguments: &[&str]) -> Command {
    let mut command = Command::new(env!("CARGO_BIN_EXE_rankfile"));
    command.args(arguments).current_dir(folder).env("NO_COLOR", "1").env_remove("RANKFILE_RULES");
    command
}

/// Runs a command that must succeed, and returns what it printed.
fn succeed(command: &mut Command) -> String {
    let Output { status, stdout, stderr } = command.output().unwrap();
    assert!(status.success(), "{command:?}\n{}", String::from_utf8_lossy(&stderr));
    String::from_utf8(stdout).unwrap()
}

#[test]
fn a_new_game_is_written_played_and_shared() {
    let dir = TempDir::new().unwrap();
    for line in [
        "new game --extends core",
        "test game.rules",
        "odds game-combat.toml --finish",
        "book game.rules -o game.html",
        "bundle game.rules -o one.rules",
        "fmt --check .",
    ] {
        succeed(&mut rankfile(dir.path(), &line.split(' ').collect::<Vec<_>>()));
    }
    assert_eq!(fs::read_dir(&dir).unwrap().count(), 4);
}

#[test]
fn a_distant_file_is_named_by_its_plain_path() {
    let dir = TempDir::new().unwrap();
    let (pack, here) = (dir.path().join("club.rules"), dir.path().join("a/b/c/d/e/f/g/h/i/j/k/l"));
    fs::create_dir_all(&here).unwrap();
    fs::write(&pack, "ruleset club\r\nbonus prize = 1\r\n").unwrap();
    let shown = succeed(&mut rankfile(&here, &["bundle", pack.to_str().unwrap(), "-o", "one.rules"]));
    assert_eq!(shown.lines().last().unwrap().trim(), "club.rules");

    let shown = succeed(&mut rankfile(&here, &["show", pack.to_str().unwrap(), "prize", "--format", "json"]));
    let plain = dunce::canonicalize(&pack).unwrap().to_str().unwrap().replace('\\', "/");
    assert!(shown.contains(&format!("\"{plain}")), "{shown}");
}

#[test]
#[cfg_attr(not(windows), ignore = "elsewhere the shell expands wildcards")]
fn wildcards_are_expanded() {
    let dir = TempDir::new().unwrap();
    for name in ["a.rules", "b.rules"] {
        fs::write(dir.path().join(name), "value  a=1").unwrap();
    }
    let report = succeed(&mut rankfile(dir.path(), &["fmt", "*.rules", "--format", "json"]));
    assert_eq!(serde_json::from_str::<Value>(&report).unwrap()["changed"], json!(["a.rules", "b.rules"]));
}

#[test]
fn the_language_server_reads_the_uris_of_vs_code() {
    let dir = TempDir::new().unwrap();
    fs::write(dir.path().join("main.rules"), "ruleset main\nvalue depth = 3\ninclude \"part.rules\"")
        .unwrap();
    fs::write(dir.path().join("part.rules"), "").unwrap();
    let url = Url::from_file_path(dir.path().join("part.rules")).unwrap();
    // It writes the drive `C:` as `c%3A`.
    let uri = match url.path().split_once(':') {
        Some((drive, path)) => format!("file://{}%3A{path}", drive.to_lowercase()),
        None => url.to_string(),
    };
    let document = json!({ "uri": uri, "languageId": "rankfile", "version": 1, "text": "value a = depht" });
    let mut input = Vec::new();
    for message in [
        Message::from(Request::new(1.into(), "initialize".into(), json!({}))),
        Notification::new("textDocument/didOpen".into(), json!({ "textDocument": document })).into(),
        Request::new(2.into(), "shutdown".into(), Value::Null).into(),
    ] {
        message.write(&mut input).unwrap();
    }
    fs::write(dir.path().join("input"), input).unwrap();
    let input = fs::File::open(dir.path().join("input")).unwrap();
    let mut output = Cursor::new(succeed(rankfile(dir.path(), &["lsp"]).stdin(input)));

    let sent: Vec<Value> =
        std::iter::from_fn(|| Message::read(&mut output).unwrap()).map(|it| json!(it)).collect();
    assert_eq!(sent[1]["params"]["uri"], uri);
    let message = "`depht` means nothing here\nhelp: did you mean `depth`?";
    assert_eq!(sent[1]["params"]["diagnostics"][0]["message"], message);
}
