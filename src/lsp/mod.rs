//! The language server: the editor queries, over standard input and output.

#![allow(clippy::disallowed_methods, reason = "this is where I/O belongs")]

mod answer;
mod copy;
mod place;
mod report;
mod workspace;

use std::io::{self, ErrorKind, IsTerminal};
use std::panic::{AssertUnwindSafe, catch_unwind};
use std::sync::mpsc::{self, Receiver, RecvTimeoutError};
use std::time::Duration;

use lsp_server::{ErrorCode, Message, Notification, Request, Response};
use lsp_types::notification::{self as told, Notification as _};
use lsp_types::request::{self as asked, Request as _};
use lsp_types::{LogMessageParams, MessageType};

pub use workspace::rule_files;

use crate::diagnostic::{Diagnostic, Diagnostics};
use crate::load::Loader;
use answer::Refusal;
use report::Reporter;
use workspace::Workspace;

/// How long typing must pause before the files are checked.
const PAUSE: Duration = Duration::from_millis(100);

#[derive(PartialEq)]
enum Lifecycle {
    Waiting,
    Running,
    ShutDown,
}

struct Server<'a> {
    stage: Lifecycle,
    workspace: Workspace<'a>,
    reporter: Reporter,
    /// Whether anything has changed since the files were last checked.
    is_stale: bool,
}

/// Serves one editor until it says to exit, or goes away.
pub fn serve(disk: &dyn Loader) -> Result<(), Diagnostics> {
    let workspace = Workspace::new(disk);
    let mut server =
        Server { stage: Lifecycle::Waiting, workspace, reporter: Reporter::default(), is_stale: false };
    if io::stdin().is_terminal() {
        let error = Diagnostic::error("protocol", "this command is for a text editor to run, not a terminal");
        return Err(error
            .help("docs/editors.md sets one up; to check a file here, use `rankfile check`")
            .into());
    }
    let inbox = listen();
    loop {
        let received = match server.is_stale {
            true => inbox.recv_timeout(PAUSE),
            false => inbox.recv().map_err(RecvTimeoutError::from),
        };
        match received {
            Ok(Ok(Message::Notification(note))) if note.method == told::Exit::METHOD => break,
            Ok(Ok(Message::Notification(note))) => server.note(note),
            Ok(Ok(Message::Request(request))) => server.request(request),
            Ok(Ok(Message::Response(_))) => {}
            Ok(Err(_)) => log("a message could not be read, and was passed over".to_owned()),
            Err(RecvTimeoutError::Timeout) => server.check(),
            Err(RecvTimeoutError::Disconnected) => return Ok(()),
        }
    }
    match server.stage {
        Lifecycle::ShutDown => Ok(()),
        _ => Err(Diagnostic::error("protocol", "the editor said `exit` before `shutdown`").into()),
    }
}

/// Reads on a thread of its own. lsp-server's own reader would stop at the first malformed message.
fn listen() -> Receiver<io::Result<Message>> {
    let (sender, inbox) = mpsc::channel();
    std::thread::spawn(move || {
        let mut input = io::stdin().lock();
        let can_go_on = |read: &io::Result<Message>| {
            read.as_ref().err().is_none_or(|error| error.kind() == ErrorKind::InvalidData)
        };
        let messages = std::iter::from_fn(|| Message::read(&mut input).transpose());
        messages.take_while(can_go_on).try_for_each(|message| sender.send(message).ok())
    });
    inbox
}

fn send(message: impl Into<Message>) {
    // An editor that has stopped listening closes the input too, which ends the loop.
    let _ = message.into().write(&mut io::stdout().lock());
}

fn log(message: String) {
    let params = LogMessageParams { typ: MessageType::WARNING, message };
    send(Notification::new(told::LogMessage::METHOD.to_owned(), params));
}

/// A fault in answering one message must not cost the editor its server.
fn guarded<T>(work: impl FnOnce() -> Result<T, Refusal>) -> Result<T, Refusal> {
    catch_unwind(AssertUnwindSafe(work))
        .unwrap_or_else(|_| Err((ErrorCode::InternalError, "rankfile met a fault of its own".to_owned())))
}

impl Server<'_> {
    fn request(&mut self, Request { id, method, params }: Request) {
        let answered = guarded(|| match (&self.stage, method.as_str()) {
            (Lifecycle::Waiting, asked::Initialize::METHOD) => {
                self.workspace.begin(&params);
                self.stage = Lifecycle::Running;
                Ok(answer::capabilities())
            }
            (Lifecycle::Waiting, _) => {
                Err((ErrorCode::ServerNotInitialized, "`initialize` comes first".to_owned()))
            }
            (Lifecycle::Running, asked::Shutdown::METHOD) => {
                self.check();
                self.stage = Lifecycle::ShutDown;
                Ok(serde_json::Value::Null)
            }
            (Lifecycle::Running, method) => answer::to(method, params, &self.workspace),
            (Lifecycle::ShutDown, _) => {
                Err((ErrorCode::InvalidRequest, "the server has shut down".to_owned()))
            }
        });
        send(match answered {
            Ok(result) => Response::new_ok(id, result),
            Err((code, message)) => Response::new_err(id, code as i32, message),
        });
    }

    fn note(&mut self, Notification { method, params }: Notification) {
        if self.stage == Lifecycle::Running {
            match guarded(|| self.workspace.note(&method, params).map_err(answer::malformed)) {
                Ok(changed) => self.is_stale |= changed,
                Err((_, why)) => log(format!("{method} was passed over: {why}")),
            }
        }
    }

    fn check(&mut self) {
        if std::mem::take(&mut self.is_stale) {
            for params in guarded(|| Ok(self.reporter.news(&self.workspace))).unwrap_or_default() {
                send(Notification::new(told::PublishDiagnostics::METHOD.to_owned(), params));
            }
        }
    }
}
