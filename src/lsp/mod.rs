//! The language server, which offers the queries of `editor` over standard input and output.
//!
//! One thread reads messages, and the main thread handles them in order. Requests are answered at once.
//! Diagnostics are published once the editor has been quiet for a moment.

#![allow(clippy::disallowed_methods, reason = "this is where I/O belongs")]

mod cache;
mod convert;
mod files;
mod publish;
mod requests;
mod watch;
mod workspace;

use std::io::{self, ErrorKind, IsTerminal};
use std::panic::{AssertUnwindSafe, catch_unwind};
use std::sync::mpsc::{self, Receiver, RecvTimeoutError};
use std::time::Duration;

use lsp_server::{ErrorCode, Message, Notification, Request, Response};
use lsp_types::notification::{Exit, LogMessage, Notification as _, PublishDiagnostics};
use lsp_types::request::{Initialize, Request as _, Shutdown};
use lsp_types::{LogMessageParams, MessageType};
use serde_json::Value;

pub use files::rule_files;

use crate::diagnostic::{Diagnostic, Diagnostics};
use crate::load::Loader;
use publish::Publisher;
use requests::ProtocolError;
use workspace::Workspace;

/// How long typing must pause before the files are checked.
const DEBOUNCE: Duration = Duration::from_millis(100);
/// How often an idle server looks for changes on disk.
const POLL_INTERVAL: Duration = Duration::from_secs(1);

#[derive(PartialEq)]
enum Lifecycle {
    Uninitialized,
    Running,
    ShutDown,
}

struct Server<'a> {
    lifecycle: Lifecycle,
    workspace: Workspace<'a>,
    publisher: Publisher,
    /// Whether anything has changed since the files were last checked.
    is_stale: bool,
}

/// Serves one editor until it sends `exit` or closes the input.
pub fn serve(disk: &dyn Loader) -> Result<(), Diagnostics> {
    if io::stdin().is_terminal() {
        let error = Diagnostic::error("protocol", "this command is for a text editor to run, not a terminal")
            .help("docs/editors.md sets one up; to check a file here, use `rankfile check`");
        return Err(error.into());
    }
    let mut server = Server {
        lifecycle: Lifecycle::Uninitialized,
        workspace: Workspace::new(disk),
        publisher: Publisher::default(),
        is_stale: false,
    };
    let inbox = spawn_reader();
    loop {
        match inbox.recv_timeout(if server.is_stale { DEBOUNCE } else { POLL_INTERVAL }) {
            Ok(Ok(Message::Notification(notification))) if notification.method == Exit::METHOD => break,
            Ok(Ok(Message::Notification(notification))) => server.on_notification(notification),
            Ok(Ok(Message::Request(request))) => server.on_request(request),
            Ok(Ok(Message::Response(_))) => {}
            Ok(Err(_)) => log_warning("a message could not be read, and was passed over".to_owned()),
            Err(RecvTimeoutError::Timeout) => server.on_idle(),
            Err(RecvTimeoutError::Disconnected) => return Ok(()),
        }
    }
    if server.lifecycle != Lifecycle::ShutDown {
        return Err(Diagnostic::error("protocol", "the editor said `exit` before `shutdown`").into());
    }
    Ok(())
}

/// Reads messages on a new thread. Unlike lsp-server's own reader, it carries on after a malformed one.
fn spawn_reader() -> Receiver<io::Result<Message>> {
    let (sender, inbox) = mpsc::channel();
    std::thread::spawn(move || {
        let mut input = io::stdin().lock();
        while let Some(message) = Message::read(&mut input).transpose() {
            let is_fatal = message.as_ref().is_err_and(|error| error.kind() != ErrorKind::InvalidData);
            if is_fatal || sender.send(message).is_err() {
                break;
            }
        }
    });
    inbox
}

fn send(message: impl Into<Message>) {
    // An editor that has stopped listening closes the input too, which ends the main loop.
    let _ = message.into().write(&mut io::stdout().lock());
}

fn log_warning(message: String) {
    let params = LogMessageParams { typ: MessageType::WARNING, message };
    send(Notification::new(LogMessage::METHOD.to_owned(), params));
}

/// Turns a panic into an error, so that a bug in handling one message does not end the server.
fn catch_panic<T>(handle: impl FnOnce() -> Result<T, ProtocolError>) -> Result<T, ProtocolError> {
    catch_unwind(AssertUnwindSafe(handle)).unwrap_or_else(|_| {
        Err(ProtocolError::new(ErrorCode::InternalError, "rankfile met a fault of its own"))
    })
}

impl Server<'_> {
    fn on_request(&mut self, Request { id, method, params }: Request) {
        send(match catch_panic(|| self.dispatch(&method, params)) {
            Ok(result) => Response::new_ok(id, result),
            Err(error) => Response::new_err(id, error.code as i32, error.message),
        });
    }

    fn dispatch(&mut self, method: &str, params: Value) -> Result<Value, ProtocolError> {
        match (&self.lifecycle, method) {
            (Lifecycle::Uninitialized, Initialize::METHOD) => {
                self.workspace.initialize(&params);
                self.lifecycle = Lifecycle::Running;
                Ok(requests::initialize_result())
            }
            (Lifecycle::Uninitialized, _) => {
                Err(ProtocolError::new(ErrorCode::ServerNotInitialized, "`initialize` comes first"))
            }
            (Lifecycle::Running, Shutdown::METHOD) => {
                self.publish_diagnostics();
                self.lifecycle = Lifecycle::ShutDown;
                Ok(Value::Null)
            }
            (Lifecycle::Running, _) => requests::handle(&self.workspace, method, params),
            (Lifecycle::ShutDown, _) => {
                Err(ProtocolError::new(ErrorCode::InvalidRequest, "the server has shut down"))
            }
        }
    }

    fn on_notification(&mut self, Notification { method, params }: Notification) {
        if self.lifecycle != Lifecycle::Running {
            return;
        }
        match catch_panic(|| Ok(self.workspace.apply_notification(&method, params)?)) {
            Ok(changed) => self.is_stale |= changed,
            Err(error) => log_warning(format!("{method} was passed over: {}", error.message)),
        }
    }

    fn on_idle(&mut self) {
        if self.lifecycle == Lifecycle::Running && self.workspace.watched.have_changed() {
            self.workspace.rescan();
            self.is_stale = true;
        }
        self.publish_diagnostics();
    }

    /// Checks the open files, if anything has changed, and sends whichever diagnostics are new.
    fn publish_diagnostics(&mut self) {
        if !self.is_stale {
            return;
        }
        self.is_stale = false;
        self.workspace.watched.clear();
        for params in catch_panic(|| Ok(self.publisher.updates(&self.workspace))).unwrap_or_default() {
            send(Notification::new(PublishDiagnostics::METHOD.to_owned(), params));
        }
    }
}
