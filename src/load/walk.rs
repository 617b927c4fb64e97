//! Reads each ruleset once, after all that it extends.

use super::ahead::Ahead;
use super::file::{File, FileLocation};
use super::{CORE, Layer, Loader, ResolvedPath, bundle, evened, remote};
use crate::diagnostic::{Diagnostic, Diagnostics, Source, Span};
use crate::limits;
use crate::syntax;
use crate::syntax::ast::{Base, BundleHeader, BundledFileHeader, Item, Name, StringLiteral};

pub struct Walk<'a> {
    loader: &'a dyn Loader,
    diagnostics: &'a mut Diagnostics,
    ahead: Ahead,
    layers: Vec<Layer>,
    /// The layer that each main file gave.
    known: Vec<(File, usize)>,
    /// The files being read, outermost first.
    trail: Vec<File>,
    files: usize,
    /// The words and signs that have been read, in all but the shipped files.
    words: usize,
    /// The repositories that the user's own files name.
    trusted: Vec<String>,
}

impl<'a> Walk<'a> {
    pub fn new(loader: &'a dyn Loader, examples: bool, diagnostics: &'a mut Diagnostics) -> Self {
        let (layers, known, trail, files, words, trusted) = Default::default();
        Self { loader, diagnostics, ahead: Ahead::new(examples), layers, known, trail, files, words, trusted }
    }

    pub fn root(&mut self, name: &str) -> Option<usize> {
        let file = self.found(File::typed(name, self.loader))?;
        self.layer(file, None)
    }

    pub fn finish(mut self) -> Vec<Layer> {
        self.check_names();
        self.layers
    }

    fn fail<T>(&mut self, error: Diagnostic) -> Option<T> {
        self.diagnostics.push(error);
        None
    }

    fn found<T>(&mut self, result: Result<T, Diagnostic>) -> Option<T> {
        result.map_or_else(|error| self.fail(error), Some)
    }

    fn count(&mut self, words: usize, file: &File, span: Option<&Span>) -> Option<()> {
        self.words += words;
        if self.words <= limits::WORDS {
            return Some(());
        }
        let error = Diagnostic::too_many("this ruleset", limits::WORDS, "words and signs");
        self.fail(error.maybe_at(span, "").help(format!("{} takes it past the limit", file.source.name())))
    }

    /// Whether a limit has been passed, so that no more files are opened.
    fn is_spent(&self) -> bool {
        self.files > limits::RULE_FILES || self.words > limits::WORDS || self.diagnostics.is_full()
    }

    /// Runs `read` on a file's items, unless the file would close a cycle or pass a limit.
    fn enter<T>(
        &mut self,
        file: &File,
        span: Option<&Span>,
        read: impl FnOnce(&mut Self, Vec<Item>) -> Option<T>,
    ) -> Option<T> {
        if let Some(start) = self.trail.iter().position(|open| open == file) {
            let path: Vec<&str> =
                self.trail[start..].iter().chain([file]).map(|file| file.source.name()).collect();
            let error = Diagnostic::error(
                "file_cycle",
                format!("these files go round in a circle: {}", path.join(" → ")),
            );
            return self.fail(
                error
                    .maybe_at(span, "this closes the circle")
                    .help("move what they share into a file of its own"),
            );
        }
        self.files += 1;
        if self.files > limits::RULE_FILES || self.trail.len() >= limits::FILE_DEPTH {
            let (files, depth) = (limits::RULE_FILES, limits::FILE_DEPTH);
            let error =
                Diagnostic::error("limit", format!("the limit for a ruleset is {files} files, {depth} deep"));
            return self.fail(error.maybe_at(span.filter(|_| self.files <= files + 1), "this goes past it"));
        }
        let items = match file.home {
            FileLocation::Shipped => self.ahead.parse(&file.source, self.loader, self.diagnostics),
            _ if file.source.text().len() > limits::RULE_BYTES => {
                syntax::parse(&file.source, self.diagnostics)
            }
            // A bundle's files were counted with it.
            FileLocation::Bundled(..) => syntax::parse(&file.source, self.diagnostics),
            _ => {
                self.count(syntax::token::size(file.source.text()), file, span)?;
                syntax::parse(&file.source, self.diagnostics)
            }
        };
        self.trail.push(file.clone());
        let result = read(self, items);
        self.trail.pop();
        result
    }

    fn layer(&mut self, file: File, span: Option<&Span>) -> Option<usize> {
        if let Some(&(_, index)) = self.known.iter().find(|(known, _)| *known == file) {
            // It had to be opened to be recognised.
            self.count(20 + file.source.text().len() / 1024, &file, span)?;
            return Some(index);
        }
        let sound = !self.diagnostics.has_errors();
        let index = self.enter(&file, span, |walk, items| {
            let broken = sound && walk.diagnostics.has_errors();
            let mut items = items.into_iter();
            match items.next() {
                Some(Item::Header { name, title }) => walk.ruleset(&file, name, title, items.collect()),
                _ if broken => None,
                Some(Item::Bundle(head)) => walk.bundle(&file.source, head, items),
                _ => walk.fail(no_header(&file.source)),
            }
        })?;
        self.known.push((file, index));
        Some(index)
    }

    fn ruleset(&mut self, file: &File, name: Name, title: Option<String>, items: Vec<Item>) -> Option<usize> {
        let (version, notes, files, ancestors, links, promised) = Default::default();
        let shipped = file.home == FileLocation::Shipped;
        let mut layer = Layer {
            name,
            title,
            version,
            notes,
            files,
            shipped,
            items: Vec::new(),
            ancestors,
            links,
            promised,
        };
        if layer.name.text != CORE {
            let core = self.found(File::shipped(CORE, None, self.loader))?;
            layer.ancestors.push(self.layer(core, None)?);
        }
        self.read(&mut layer, file, items)?;
        // One ruleset may arrive twice, as when two bundles each hold a copy of it.
        let texts = |layer: &Layer| layer.files.iter().map(|file| evened(file.text())).collect::<Vec<_>>();
        let twin = self.layers.iter().position(|other| {
            (&other.name.text, other.shipped, &other.ancestors)
                == (&layer.name.text, shipped, &layer.ancestors)
                && texts(other) == texts(&layer)
        });
        twin.or_else(|| {
            self.layers.push(layer);
            Some(self.layers.len() - 1)
        })
    }

    fn bundle(
        &mut self,
        source: &Source,
        head: BundleHeader,
        items: impl Iterator<Item = Item>,
    ) -> Option<usize> {
        let pack = self.found(bundle::unpack(source, &head, items))?;
        let index = self.layer(pack, Some(&head.fingerprint.span));
        bundle::check_footings(&head, &self.layers, self.diagnostics);
        self.layers[index?].promised = Some(head.fingerprint);
        index
    }

    fn read(&mut self, layer: &mut Layer, file: &File, items: Vec<Item>) -> Option<()> {
        layer.files.push(file.source.clone());
        if file.home == FileLocation::Own {
            self.trusted.extend(remote::repositories(&items));
        }
        let mut whole = true;
        for item in items {
            match item {
                Item::Header { name, .. } => {
                    let error = Diagnostic::error(
                        "misplaced",
                        "a ruleset has one `ruleset` line, at the top of its main file",
                    );
                    let help = "to build on another ruleset, name it with `extends`; `include` is for a part of this one";
                    self.diagnostics.push(
                        error.at(&name.span, "a second one").at(&layer.name.span, "the first").help(help),
                    );
                }
                Item::Version(version) if layer.version.is_some() => {
                    self.diagnostics.push(
                        Diagnostic::error("duplicate", "this ruleset has a version already")
                            .at(&version.span, ""),
                    );
                }
                Item::Version(version) => layer.version = Some(version.text),
                Item::Note(note) => layer.notes.push(note),
                Item::Extends(bases) => {
                    bases.iter().for_each(|base| whole &= self.extend(layer, file, base).is_some())
                }
                Item::Include(path) => whole &= self.include(layer, file, &path).is_some(),
                Item::Bundle(BundleHeader { fingerprint: StringLiteral { span, .. }, .. })
                | Item::Bundled(BundledFileHeader { span, .. }) => {
                    return self.fail(bundle::misplaced(&span));
                }
                item => layer.items.push(item),
            }
        }
        whole.then_some(())
    }

    fn include(&mut self, layer: &mut Layer, file: &File, path: &StringLiteral) -> Option<()> {
        if self.is_spent() {
            return None;
        }
        let part = self.found(file.beside(path, self.loader))?;
        let (from, to) = (file.source.clone(), part.source.clone());
        layer.links.push(ResolvedPath { from, path: path.text.clone(), is_remote: false, to });
        self.enter(&part, Some(&path.span), |walk, items| walk.read(layer, &part, items))
    }

    fn extend(&mut self, layer: &mut Layer, file: &File, base: &Base) -> Option<()> {
        if self.is_spent() {
            return None;
        }
        let (found, span, path) = match base {
            Base::Named(name) => (File::shipped(&name.text, Some(&name.span), self.loader), &name.span, None),
            Base::Path(path) => (file.beside(path, self.loader), &path.span, Some(path.text.clone())),
            Base::Remote(remote) => {
                let found = file.remote(remote, &layer.files[0], &self.trusted, self.loader);
                (found, &remote.path.span, Some(remote::file_name(remote)))
            }
        };
        let found = self.found(found)?;
        let parent = self.layer(found, Some(span))?;
        let (from, to) = (file.source.clone(), self.layers[parent].files[0].clone());
        layer.links.extend(path.map(|path| ResolvedPath {
            from,
            path,
            is_remote: matches!(base, Base::Remote(_)),
            to,
        }));
        layer.ancestors.extend(self.layers[parent].ancestors.iter().chain([&parent]));
        layer.ancestors.sort_unstable();
        layer.ancestors.dedup();
        Some(())
    }

    /// Only a copy of a shipped file, standing in for it, may have a shipped name.
    fn check_names(&mut self) {
        for layer in self.layers.iter().filter(|layer| !layer.shipped) {
            let Name { text: name, span } = &layer.name;
            let Some(original) = self.loader.shipped(&format!("{name}.rules")) else { continue };
            let is_copy = span.source.name().rsplit(['/', '\\']).next() == Some(&format!("{name}.rules"));
            let message = format!("`{name}` is the name of a shipped ruleset");
            let help = format!("give this one its own name, such as `my_{name}`");
            if !is_copy || self.layers.iter().any(|other| other.shipped && other.name.text == *name) {
                self.diagnostics.push(Diagnostic::error("reserved_name", message).at(span, "").help(help));
            } else if !original.text().lines().eq(span.source.text().lines()) {
                let warning =
                    Diagnostic::warning("reserved_name", format!("{message}, and this file differs from it"));
                self.diagnostics.push(warning.at(span, "").help(help));
            }
        }
    }
}

fn no_header(source: &Source) -> Diagnostic {
    let help = "begin the file with these two lines:\nruleset my_rules \"My rules\"\nextends whfb6";
    let text = source.text();
    let first = syntax::token::tokens(text, 0..text.len())
        .find(|token| token.kind != syntax::token::TokenKind::Comment);
    let lack = if first.is_some() { "does not begin with a `ruleset` line" } else { "is empty" };
    let error = Diagnostic::error("no_header", format!("{} {lack}", source.name()));
    error.maybe_at(first.map(|token| source.span(token.range())).as_ref(), "it belongs above this").help(help)
}
