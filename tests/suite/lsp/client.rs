//! A minimal LSP client that talks to the real binary.

use std::io::{BufReader, Write};
use std::process::{Child, ChildStdin, Stdio};
use std::sync::mpsc::{self, Receiver};
use std::time::Duration;

use lsp_server::{Message, Notification, Request};
use serde_json::{Value, json};

use crate::support::{BINARY, TestDir};

/// Stands for the cursor in a test's text.
pub const CURSOR: char = '‸';

pub struct Client {
    pub dir: TestDir,
    server: Child,
    input: ChildStdin,
    output: Receiver<Value>,
    last_id: i32,
}

impl Client {
    pub fn uninitialized(dir: TestDir) -> Self {
        let mut command = dir.command(BINARY);
        command.args(["lsp", "--stdio"]).stderr(Stdio::null());
        let mut server = command.stdin(Stdio::piped()).stdout(Stdio::piped()).spawn().unwrap();
        let (input, mut reader) =
            (server.stdin.take().unwrap(), BufReader::new(server.stdout.take().unwrap()));
        let (sender, output) = mpsc::channel();
        std::thread::spawn(move || {
            std::iter::from_fn(|| Message::read(&mut reader).unwrap())
                .try_for_each(|it| sender.send(json!(it)))
        });
        Self { dir, server, input, output, last_id: 0 }
    }

    pub fn new(dir: TestDir) -> Self {
        let mut client = Self::uninitialized(dir);
        client.request("initialize", json!({ "capabilities": {}, "rootUri": client.uri("") }));
        client.notify("initialized", json!({}));
        client
    }

    pub fn uri(&self, file: &str) -> String {
        let path = self.dir.path().canonicalize().unwrap().join(file);
        format!("file://{}", path.display()).replace(' ', "%20").replace('é', "%C3%A9")
    }

    pub fn send_raw(&mut self, bytes: &[u8]) {
        self.input.write_all(bytes).unwrap();
    }

    pub fn notify(&mut self, method: &str, params: Value) {
        Message::from(Notification::new(method.into(), params)).write(&mut self.input).unwrap();
    }

    fn wait_for(&self, predicate: impl Fn(&Value) -> bool) -> Value {
        std::iter::repeat_with(|| self.output.recv_timeout(Duration::from_secs(120)).unwrap())
            .find(predicate)
            .unwrap()
    }

    /// Sends a request, and returns the whole response.
    pub fn request(&mut self, method: &str, params: Value) -> Value {
        self.last_id += 1;
        Message::from(Request::new(self.last_id.into(), method.into(), params))
            .write(&mut self.input)
            .unwrap();
        self.wait_for(|message| message["id"] == self.last_id)
    }

    /// Opens a file with this text, and returns the parameters of a request at its cursor.
    pub fn open(&mut self, file: &str, text: &str) -> Value {
        let uri = if file.contains(':') { file.to_owned() } else { self.uri(file) };
        let document =
            json!({ "uri": uri, "languageId": "rankfile", "version": 1, "text": text.replace(CURSOR, "") });
        self.notify("textDocument/didOpen", json!({ "textDocument": document }));
        let before = text.split(CURSOR).next().unwrap();
        let character = before.rsplit('\n').next().unwrap().encode_utf16().count();
        json!({
            "textDocument": { "uri": uri },
            "position": { "line": before.matches('\n').count(), "character": character },
            "context": { "includeDeclaration": true, "triggerKind": 1 },
            "options": { "tabSize": 8, "insertSpaces": false },
        })
    }

    /// The result of a request at the cursor, which must not be refused.
    pub fn request_at_cursor(&mut self, method: &str, file: &str, text: &str) -> Value {
        let params = self.open(file, text);
        let response = self.request(&format!("textDocument/{method}"), params);
        assert_eq!(response["error"], Value::Null, "{method} in {text}");
        response["result"].clone()
    }

    /// The next diagnostics for a file, a line each.
    pub fn diagnostics(&self, file: &str) -> Vec<String> {
        let uri = self.uri(file);
        let notification = self
            .wait_for(|it| it["method"] == "textDocument/publishDiagnostics" && it["params"]["uri"] == uri);
        let line = |it: &Value| format!("{} {}", format_range(&it["range"]), it["message"].as_str().unwrap());
        notification["params"]["diagnostics"].as_array().unwrap().iter().map(line).collect()
    }

    /// Shuts the server down, and returns the notifications of diagnostics that have not been read, in order.
    pub fn last_diagnostics(&mut self) -> Vec<Value> {
        Message::from(Request::new(0.into(), "shutdown".into(), Value::Null)).write(&mut self.input).unwrap();
        let messages = std::iter::repeat_with(|| self.wait_for(|_| true)).take_while(|it| it["id"] != 0);
        messages
            .filter(|it| it["method"] == "textDocument/publishDiagnostics")
            .map(|it| it["params"].clone())
            .collect()
    }

    pub fn exit(mut self) -> Option<i32> {
        self.notify("exit", Value::Null);
        self.server.wait().unwrap().code()
    }
}

impl Drop for Client {
    fn drop(&mut self) {
        let _ = self.server.kill();
        let _ = self.server.wait();
    }
}

/// A range, as `line:column-line:column` counted from 0.
pub fn format_range(range: &Value) -> String {
    let position = |at: &Value| format!("{}:{}", at["line"], at["character"]);
    format!("{}-{}", position(&range["start"]), position(&range["end"]))
}
