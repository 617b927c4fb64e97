//! The files as the editor sees them: the text of its open buffers, and what is on disk for the rest.

use std::path::{Path, PathBuf};

use indexmap::IndexSet;
use lsp_types::notification::{
    DidChangeTextDocument, DidChangeWatchedFiles, DidCloseTextDocument, DidOpenTextDocument,
    DidSaveTextDocument, Notification,
};
use lsp_types::{self as lsp, Location, Url};
use serde_json::{Value, from_value};

use super::cache;
use super::convert::{path_to_uri, position_to_offset, span_to_range, uri_to_path};
use super::files::{canonical_path, rule_files};
use super::watch::WatchedFiles;
use crate::diagnostic::{Source, Span};
use crate::editor::Document;
use crate::limits;
use crate::load::{Loader, shipped};
use crate::share::lock;

/// How many entries under a folder are searched for rule files. An editor may be opened on a whole disk.
const MAX_ENTRIES: usize = 20_000;
/// How many folders above an open file are searched for the ruleset that includes it.
const MAX_FOLDERS_UP: usize = 3;

/// The editor's open files and folders. As a [`Loader`], it prefers unsaved text to what is on disk.
pub struct Workspace<'a> {
    disk: &'a dyn Loader,
    folders: Vec<PathBuf>,
    buffers: Vec<Buffer>,
    /// The paths of the open files, of the rule files near them, and of those in the editor's folders.
    known_files: Vec<String>,
    /// What has been read from disk since the last check began.
    pub watched: WatchedFiles,
}

/// A file that is open in the editor.
pub struct Buffer {
    pub uri: Url,
    pub version: i32,
    /// Canonical.
    path: PathBuf,
    text: String,
    /// If the file is a read-only copy from the cache, the name of its source.
    copy_of: Option<String>,
}

/// Rewrites the editor's text so that its positions still hold in a [`Source`].
///
/// A source breaks lines only at `\n`, and would drop a byte-order mark, so that becomes a zero-width space.
fn normalize_text(text: &str) -> String {
    text.replace("\r\n", "\n").replace('\r', "\n").replace('\u{feff}', "\u{200b}")
}

impl<'a> Workspace<'a> {
    pub fn new(disk: &'a dyn Loader) -> Self {
        Self {
            disk,
            folders: Vec::new(),
            buffers: Vec::new(),
            known_files: Vec::new(),
            watched: WatchedFiles::default(),
        }
    }

    /// Takes the editor's folders from the parameters of `initialize`. Nothing else in them need be valid.
    pub fn initialize(&mut self, params: &Value) {
        let folders = params["workspaceFolders"].as_array().into_iter().flatten();
        let uris = folders.map(|folder| &folder["uri"]).chain([&params["rootUri"]]);
        self.folders = uris.filter_map(|uri| uri_to_path(&uri.as_str()?.parse().ok()?)).collect();
        self.folders.dedup();
    }

    /// Applies a notification, and returns whether the files need checking again.
    pub fn apply_notification(&mut self, method: &str, params: Value) -> serde_json::Result<bool> {
        match method {
            DidChangeTextDocument::METHOD => self.change(from_value(params)?),
            DidOpenTextDocument::METHOD => self.open(from_value(params)?),
            DidCloseTextDocument::METHOD => self.close(from_value(params)?),
            DidSaveTextDocument::METHOD | DidChangeWatchedFiles::METHOD => self.rescan(),
            _ => return Ok(false),
        }
        Ok(true)
    }

    fn open(&mut self, params: lsp::DidOpenTextDocumentParams) {
        let lsp::TextDocumentItem { uri, version, text, .. } = params.text_document;
        let untitled = || PathBuf::from(format!("{}.rules", uri.as_str().replace('/', "_")));
        let path = canonical_path(&uri_to_path(&uri).unwrap_or_else(untitled));
        let copy_of = cache::source_name(&path);
        self.buffers.retain(|buffer| buffer.uri != uri);
        self.buffers.push(Buffer { uri, version, path, text: normalize_text(&text), copy_of });
        self.rescan();
    }

    fn close(&mut self, params: lsp::DidCloseTextDocumentParams) {
        self.buffers.retain(|buffer| buffer.uri != params.text_document.uri);
        self.rescan();
    }

    fn change(&mut self, params: lsp::DidChangeTextDocumentParams) {
        let Some(buffer) = self.buffers.iter_mut().find(|buffer| buffer.uri == params.text_document.uri)
        else {
            return;
        };
        buffer.version = params.text_document.version;
        for change in params.content_changes {
            let replaced = match change.range {
                Some(range) => {
                    let start = position_to_offset(&buffer.text, range.start);
                    start..position_to_offset(&buffer.text, range.end).max(start)
                }
                None => 0..buffer.text.len(),
            };
            buffer.text.replace_range(replaced, &normalize_text(&change.text));
        }
    }

    /// Refreshes `known_files`. The nearest come first, because the list is cut off at a limit.
    pub fn rescan(&mut self) {
        let open_paths = || self.editable_buffers().map(|buffer| &buffer.path);
        let parents: IndexSet<&Path> =
            open_paths().flat_map(|path| path.ancestors().skip(1).take(MAX_FOLDERS_UP)).collect();
        let nearby = parents.into_iter().flat_map(|folder| rule_files(folder, 1, MAX_ENTRIES));
        let in_folders = self.folders.iter().flat_map(|folder| rule_files(folder, usize::MAX, MAX_ENTRIES));
        let on_disk = nearby.chain(in_folders).flatten().map(|path| canonical_path(&path));
        let paths: IndexSet<PathBuf> = open_paths().cloned().chain(on_disk).collect();
        self.known_files =
            paths.iter().take(limits::RULE_FILES).map(|path| path.to_string_lossy().into()).collect();
    }

    pub fn buffer(&self, uri: &Url) -> Option<&Buffer> {
        self.buffers.iter().find(|buffer| buffer.uri == *uri)
    }

    fn buffer_at(&self, path: &Path) -> Option<&Buffer> {
        self.buffers.iter().find(|buffer| buffer.path == path)
    }

    /// The open files, apart from read-only copies.
    pub fn editable_buffers(&self) -> impl Iterator<Item = &Buffer> {
        self.buffers.iter().filter(|buffer| buffer.copy_of.is_none())
    }

    /// Loads a file for querying, whether or not it is open.
    pub fn document(&self, uri: &Url) -> Option<Document<'_>> {
        let path = match self.buffer(uri) {
            Some(Buffer { path, copy_of, .. }) => {
                if let Some(shipped_path) =
                    copy_of.as_deref().and_then(|name| name.strip_prefix(shipped::FOLDER))
                    && self.shipped(shipped_path).is_some()
                {
                    return Document::shipped(self, shipped_path, &self.known_files);
                }
                path.clone()
            }
            None => uri_to_path(uri)?,
        };
        Document::open(self, path.to_str()?, &self.known_files).ok()
    }

    /// Returns the URI of a source, if it is one of the user's own files.
    ///
    /// A bundle chooses the names of its files, and may give one the name of a pipe or of a different file. So only
    /// a regular file is read, and its length must match.
    pub fn user_file_uri(&self, source: &Source) -> Option<Url> {
        let path = canonical_path(Path::new(source.name()));
        let buffer = self.buffer_at(&path);
        if buffer.is_none() && !path.is_file() {
            return None;
        }
        if self.load(source.name(), None).ok()?.text().len() != source.text().len() {
            return None;
        }
        match buffer {
            Some(buffer) => Some(buffer.uri.clone()),
            None => path_to_uri(&path),
        }
    }

    /// Returns a location that the editor can open for each span: in the user's file, or else in a cached copy.
    pub fn locations<'s>(&self, spans: impl IntoIterator<Item = &'s Span>) -> Vec<Option<Location>> {
        let mut locations = Vec::new();
        // Finding a URI reads the disk, so it is reused while the spans stay in one source.
        let mut source = None;
        let mut uri = None;
        for span in spans {
            if source != Some(&span.source) {
                source = Some(&span.source);
                uri = self
                    .user_file_uri(&span.source)
                    .or_else(|| path_to_uri(&cache::ensure_copy(&span.source)?));
            }
            locations.push(uri.clone().map(|uri| Location::new(uri, span_to_range(span))));
        }
        locations
    }
}

impl Loader for Workspace<'_> {
    fn load(&self, path: &str, from: Option<&Source>) -> Result<Source, String> {
        let folder = from.and_then(|from| Path::new(from.name()).parent()).unwrap_or(Path::new(""));
        let canonical = canonical_path(&folder.join(path));
        let Some(buffer) = self.buffer_at(&canonical) else {
            self.watched.add(canonical);
            return self.disk.load(path, from);
        };
        // A file must have the same name whether or not it is open.
        let name = match self.disk.load(path, from) {
            Ok(saved) => saved.name().to_owned(),
            Err(_) => canonical.to_string_lossy().into(),
        };
        Ok(Source::new(name, &buffer.text))
    }

    fn shipped(&self, path: &str) -> Option<Source> {
        self.disk.shipped(path)
    }

    fn fetched(&self, address: &str, at: &str, from: &Source, own: &Source) -> Result<Vec<Source>, String> {
        self.watched.add(lock::path_for(own.name()).into());
        self.watched.add(lock::copies_folder_for(own.name()));
        self.disk.fetched(address, at, from, own)
    }

    fn why_left_out(&self, address: &str, at: &str, path: &str, own: &Source) -> Option<String> {
        self.disk.why_left_out(address, at, path, own)
    }
}
