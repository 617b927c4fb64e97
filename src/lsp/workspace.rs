//! The files as the editor has them: its unsaved text, over what is on disk.

use std::fs;
use std::path::{Path, PathBuf};

use indexmap::IndexSet;
use lsp_types::notification::{self as told, Notification};
use lsp_types::{self as lsp, Location, Uri};
use serde_json::{Value, from_value};
use walkdir::WalkDir;

use super::{copy, place};
use crate::diagnostic::{Source, Span};
use crate::editor::Document;
use crate::limits;
use crate::load::{Loader, shipped};

/// How many entries of a folder are looked through for rule files. An editor may be opened on a whole disk.
const ENTRIES: usize = 20_000;
/// How many folders above an open file may hold the ruleset that includes it.
const FOLDERS_UP: usize = 3;

pub struct Workspace<'a> {
    disk: &'a dyn Loader,
    folders: Vec<PathBuf>,
    pub buffers: Vec<Buffer>,
    /// The rule files in the editor's folders and around its open files.
    others: Vec<String>,
}

pub struct Buffer {
    pub uri: Uri,
    pub version: i32,
    path: PathBuf,
    pub text: String,
    /// The source that this is a read-only copy of.
    pub original: Option<String>,
}

/// The rule files among the first entries of a folder, less those in hidden folders.
pub fn rule_files(
    folder: &Path,
    depth: usize,
    entries: usize,
) -> impl Iterator<Item = Result<PathBuf, walkdir::Error>> {
    let walk = WalkDir::new(folder).max_depth(depth).sort_by_file_name().into_iter();
    let shown = walk.filter_entry(|it| it.depth() == 0 || !it.file_name().to_string_lossy().starts_with('.'));
    let is_rules = |path: &PathBuf| {
        path.extension().is_some_and(|it| it.eq_ignore_ascii_case("rules")) && path.is_file()
    };
    let paths = shown.take(entries).map(|entry| entry.map(|entry| entry.into_path()));
    paths.filter(move |path| path.as_ref().map_or(true, is_rules))
}

/// A path without symbolic links, even to a file that has not been saved yet.
fn real(path: &Path) -> PathBuf {
    let unsaved =
        || Some(fs::canonicalize(Path::new(".").join(path.parent()?)).ok()?.join(path.file_name()?));
    fs::canonicalize(path).ok().or_else(unsaved).unwrap_or_else(|| path.to_owned())
}

/// Keeps every position true in a `Source`, which drops a byte-order mark and breaks lines only at `\n`.
fn evened(text: &str) -> String {
    text.replace("\r\n", "\n").replace('\r', "\n").replace('\u{feff}', "\u{200b}")
}

impl<'a> Workspace<'a> {
    pub fn new(disk: &'a dyn Loader) -> Self {
        Self { disk, folders: Vec::new(), buffers: Vec::new(), others: Vec::new() }
    }

    /// Takes the editor's folders from `initialize`, whatever else it holds.
    pub fn begin(&mut self, params: &Value) {
        let folders =
            params["workspaceFolders"].as_array().into_iter().flatten().map(|folder| &folder["uri"]);
        self.folders =
            folders.chain([&params["rootUri"]]).filter_map(|uri| place::path(uri.as_str()?)).collect();
        self.folders.dedup();
    }

    /// Applies a notification, and says whether the files need checking again.
    pub fn note(&mut self, method: &str, params: Value) -> serde_json::Result<bool> {
        match method {
            told::DidChangeTextDocument::METHOD => {
                self.change(from_value(params)?);
                return Ok(true);
            }
            told::DidOpenTextDocument::METHOD => {
                self.open(from_value::<lsp::DidOpenTextDocumentParams>(params)?.text_document);
            }
            told::DidCloseTextDocument::METHOD => {
                let closed = from_value::<lsp::DidCloseTextDocumentParams>(params)?.text_document;
                self.buffers.retain(|buffer| buffer.uri != closed.uri);
            }
            told::DidSaveTextDocument::METHOD | told::DidChangeWatchedFiles::METHOD => {}
            _ => return Ok(false),
        }
        self.query();
        Ok(true)
    }

    fn open(&mut self, lsp::TextDocumentItem { uri, version, text, .. }: lsp::TextDocumentItem) {
        let untitled = || PathBuf::from(format!("{}.rules", uri.as_str().replace('/', "_")));
        let path = real(&place::path(uri.as_str()).unwrap_or_else(untitled));
        self.buffers.retain(|buffer| buffer.uri != uri);
        self.buffers.push(Buffer {
            uri,
            version,
            original: copy::original(&path),
            path,
            text: evened(&text),
        });
    }

    fn change(&mut self, params: lsp::DidChangeTextDocumentParams) {
        let Some(buffer) = self.buffers.iter_mut().find(|it| it.uri == params.text_document.uri) else {
            return;
        };
        buffer.version = params.text_document.version;
        for change in params.content_changes {
            let bytes =
                |range: lsp::Range| [range.start, range.end].map(|at| place::offset(&buffer.text, at));
            let [start, end] = change.range.map_or([0, buffer.text.len()], bytes);
            buffer.text.replace_range(start..end.max(start), &evened(&change.text));
        }
    }

    fn query(&mut self) {
        let open =
            || self.buffers.iter().filter(|buffer| buffer.original.is_none()).map(|buffer| &buffer.path);
        let above: IndexSet<&Path> =
            open().flat_map(|path| path.ancestors().skip(1).take(FOLDERS_UP)).collect();
        let near = above.into_iter().flat_map(|folder| rule_files(folder, 1, ENTRIES));
        let all = near.chain(self.folders.iter().flat_map(|folder| rule_files(folder, usize::MAX, ENTRIES)));
        let paths: IndexSet<PathBuf> = open().cloned().chain(all.flatten().map(|path| real(&path))).collect();
        self.others =
            paths.iter().take(limits::RULE_FILES).map(|path| path.to_string_lossy().into()).collect();
    }

    /// A file, whether or not it is open.
    pub fn document(&self, uri: &Uri) -> Option<Document<'_>> {
        let buffer = self.buffers.iter().find(|buffer| buffer.uri == *uri);
        let path = buffer.map(|buffer| buffer.path.clone()).or_else(|| place::path(uri.as_str()))?;
        let original = buffer.and_then(|buffer| buffer.original.as_deref());
        match original.and_then(|name| name.strip_prefix(shipped::FOLDER)) {
            Some(path) if self.shipped(path).is_some() => Document::shipped(self, path, &self.others),
            _ => Document::open(self, path.to_str()?, &self.others).ok(),
        }
    }

    /// Where a source is, if it is one of the user's own files.
    pub fn own(&self, source: &Source) -> Option<Uri> {
        let path = real(Path::new(source.name()));
        let buffer = self.buffers.iter().find(|buffer| buffer.path == path);
        // A bundle names its own files, and may give one the name of a pipe or of a different file.
        let file = (buffer.is_some() || path.is_file()).then(|| self.load(source.name(), None).ok())??;
        let uri = buffer.map(|buffer| buffer.uri.clone()).or_else(|| place::uri(&path));
        uri.filter(|_| file.text().len() == source.text().len())
    }

    /// Somewhere that the editor can open, for each span.
    pub fn locations<'s>(&self, spans: impl IntoIterator<Item = &'s Span>) -> Vec<Option<Location>> {
        let mut last: Option<(&Source, Option<Uri>)> = None;
        let locate = |span: &'s Span| {
            let find =
                || (&span.source, self.own(&span.source).or_else(|| place::uri(&copy::of(&span.source)?)));
            let (_, uri) =
                last.insert(last.clone().filter(|(source, _)| **source == span.source).unwrap_or_else(find));
            Some(Location::new(uri.clone()?, place::range(&span.source, span.start..span.end)))
        };
        spans.into_iter().map(locate).collect()
    }
}

impl Loader for Workspace<'_> {
    fn load(&self, path: &str, from: Option<&Source>) -> Result<Source, String> {
        let saved = self.disk.load(path, from);
        let folder = from.and_then(|from| Path::new(from.name()).parent()).unwrap_or(Path::new(""));
        let path = real(&folder.join(path));
        let Some(buffer) = self.buffers.iter().find(|buffer| buffer.path == path) else { return saved };
        let name = saved.map_or_else(|_| path.to_string_lossy().into(), |saved| saved.name().to_owned());
        Ok(Source::new(name, &buffer.text))
    }

    fn shipped(&self, path: &str) -> Option<Source> {
        self.disk.shipped(path)
    }

    fn fetched(&self, address: &str, at: &str, from: &Source, own: &Source) -> Result<Vec<Source>, String> {
        self.disk.fetched(address, at, from, own)
    }
}
