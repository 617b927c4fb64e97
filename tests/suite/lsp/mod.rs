//! `lsp`: the protocol, and diagnostics across files.

mod client;
mod files;
mod queries;

use serde_json::{Value, json};

use crate::support::TestDir;
use client::{Client, format_range};

fn change(client: &mut Client, file: &str, change: Value) {
    let document = json!({ "uri": client.uri(file), "version": 2 });
    client.notify("textDocument/didChange", json!({ "textDocument": document, "contentChanges": [change] }));
}

#[test]
fn mistakes_come_and_go_as_you_type() {
    let mut client = Client::new(TestDir::new());
    let file = "my café.rules";
    client.open(file, "\u{feff}ruleset club\r\nvalue a \"🎲é\" = bb\r\nvalue b = 1 +\r\nvalue c = b\r\n");
    assert_eq!(
        client.diagnostics(file),
        [
            "1:16-1:18 `bb` means nothing here",
            "2:12-2:13 this stops where it needs a number, a name or a condition"
        ]
    );
    let range = json!({ "start": { "line": 1, "character": 16 }, "end": { "line": 2, "character": 99 } });
    change(&mut client, file, json!({ "range": range, "text": "b\nvalue b = 1" }));
    assert_eq!(client.diagnostics(file), [""; 0]);
    assert_eq!(client.request("shutdown", Value::Null)["result"], Value::Null);
    assert_eq!(client.exit(), Some(0));
}

#[test]
fn a_part_is_checked_through_the_ruleset_that_includes_it() {
    let mut dir = TestDir::new();
    dir.file("elsewhere/main.rules", "ruleset main\nvalue depth = 3\ninclude \"../parts/one.rules\"")
        .file("parts/one.rules", "value twice = depth * 2");
    let mut client = Client::new(dir);
    client.open("parts/one.rules", "value twice = depht * 2");
    assert_eq!(
        client.diagnostics("parts/one.rules"),
        ["0:14-0:19 `depht` means nothing here\nhelp: did you mean `depth`?"]
    );
    client.open("elsewhere/main.rules", "ruleset main\nvalue depht = 3\ninclude \"../parts/one.rules\"");
    assert_eq!(client.diagnostics("parts/one.rules"), [""; 0]);
}

#[test]
fn a_mistake_in_a_base_is_shown_there_and_announced_here() {
    let mut dir = TestDir::new();
    dir.file("base.rules", "ruleset base\nvalue a = nothing").file("club.rules", "");
    let mut client = Client::new(dir);
    client.open("club.rules", "ruleset club\nextends \"base.rules\"");
    assert_eq!(
        client.diagnostics("club.rules"),
        ["0:0-0:12 base.rules:2 has a mistake: `nothing` means nothing here"]
    );
    assert_eq!(client.diagnostics("base.rules"), ["1:10-1:17 `nothing` means nothing here"]);
    client.notify("textDocument/didClose", json!({ "textDocument": { "uri": client.uri("club.rules") } }));
    assert_eq!(client.diagnostics("base.rules"), [""; 0]);
}

#[test]
fn a_shipped_definition_opens_as_a_copy_that_can_be_explored() {
    let mut client = Client::new(TestDir::new());
    let found = client.request_at_cursor(
        "definition",
        "a.rules",
        "ruleset a extends whfb6\namend value unit.rank_‸bonus = 1",
    );
    let (uri, start) = (found[0]["uri"].as_str().unwrap(), &found[0]["range"]["start"]);
    let path = uri.strip_prefix("file://").unwrap();
    assert!(std::fs::metadata(path).unwrap().permissions().readonly());
    let text = std::fs::read_to_string(path).unwrap();
    let line = text.lines().nth(start["line"].as_u64().unwrap() as usize).unwrap();
    assert!(line.starts_with("value unit.rank_bonus"), "{line}");
    let hover = client.request_at_cursor(
        "hover",
        uri,
        &text.replace("value unit.rank_bonus", "value unit.‸rank_bonus"),
    );
    assert!(hover["contents"]["value"].as_str().unwrap().contains("cap: at most"), "{hover}");
}

#[test]
fn a_bundled_name_cannot_place_its_copy_outside_the_cache() {
    let mut dir = TestDir::new();
    dir.file(
        "b.rules",
        "bundle fingerprint \"0\"\nbundled file \"../../../../x.rules\"\nruleset x\nvalue far = 1",
    );
    let mut client = Client::new(dir);
    let found =
        client.request_at_cursor("definition", "a.rules", "ruleset a extends \"b.rules\"\nvalue b = f‸ar");
    let uri = found[0]["uri"].as_str().unwrap();
    assert!(uri.starts_with(&client.uri(".cache/rankfile/sources/")) && !uri.contains(".."), "{uri}");
}

#[test]
fn formatting_replaces_the_text_unless_it_is_broken_or_tidy() {
    let mut client = Client::new(TestDir::new());
    let edits = client.request_at_cursor("formatting", "untitled:Untitled-1", "value  a=1\r\ntext“🎲”");
    assert_eq!(edits[0]["newText"], "value a = 1\ntext \"🎲\"\n");
    assert_eq!(format_range(&edits[0]["range"]), "0:0-1:8");
    assert_eq!(client.request_at_cursor("formatting", "a.rules", "value a = 1\r\n"), json!([]));
    assert_eq!(client.request_at_cursor("formatting", "a.rules", "value  a="), Value::Null);
}

#[test]
fn bad_messages_are_refused_and_the_server_goes_on() {
    let mut client = Client::uninitialized(TestDir::new());
    assert_eq!(client.request("textDocument/hover", json!({}))["error"]["code"], -32002);
    assert_eq!(
        client.request("initialize", json!(7))["result"]["capabilities"]["positionEncoding"],
        "utf-16"
    );
    client.send_raw(b"Content-Length: 5\r\n\r\n{nope");
    client.send_raw(b"Content-Length: 2\r\n\r\n\xff\xfe");
    client.send_raw(b"no header\n");
    client.notify("textDocument/didOpen", json!({ "textDocument": 3 }));
    change(&mut client, "never-opened.rules", json!({ "text": "" }));
    assert_eq!(client.request("textDocument/hover", json!([]))["error"]["code"], -32602);
    assert_eq!(client.request("textDocument/rename", json!({}))["error"]["code"], -32601);
    let mut params = client.open("a.rules", "ruleset a\nvalue b = 1");
    params["position"] = json!({ "line": u32::MAX, "character": u32::MAX });
    assert_eq!(client.request("textDocument/definition", params.clone())["result"], json!([]));
    params["textDocument"]["uri"] = json!(client.uri("missing.rules"));
    assert_eq!(client.request("textDocument/completion", params).get("result"), Some(&Value::Null));
    assert_eq!(client.exit(), Some(1));
}

#[test]
fn the_server_stops_when_its_input_closes() {
    let output = TestDir::new().run("printf 'Content-Length: 99\\r\\n\\r\\n{' | rankfile lsp");
    assert_eq!((output.status, output.stdout.as_str(), output.stderr.as_str()), (0, "", ""));
}
