//! Follows `extends` and `include` to a stack of layers, each after all that it extends.

mod loader;
mod name;
pub mod shipped;

pub use loader::Loader;
pub use name::{relative_path, shipped_name};

use crate::diagnostic::{Diagnostic, Diagnostics, Source, Span};
use crate::limits;
use crate::syntax::{self, ast::Base, ast::Item, ast::Name, ast::Note, ast::Text};

/// The ruleset that every other extends.
pub const CORE: &str = "core";

/// One ruleset, with the files that it includes read in place.
#[derive(Debug)]
pub struct Layer {
    pub name: Name,
    pub title: Option<String>,
    pub version: Option<String>,
    pub notes: Vec<Note>,
    /// Its main file, then those that it includes.
    pub files: Vec<Source>,
    pub shipped: bool,
    pub items: Vec<Item>,
    /// Every layer that it extends, directly or not, in rising order.
    pub ancestors: Vec<usize>,
}

/// The layers in an order that depends on no order in which they were named.
#[derive(Debug)]
pub struct Stack {
    pub layers: Vec<Layer>,
    /// The layers that were asked for.
    pub roots: Vec<usize>,
}

impl Stack {
    /// Whether `upper` is `lower` or extends it, so that it may override it.
    pub fn overrides(&self, upper: usize, lower: usize) -> bool {
        upper == lower || self.layers[upper].ancestors.binary_search(&lower).is_ok()
    }
}

/// Loads rulesets, each a shipped name or a path. Gives nothing if one cannot be found.
pub fn load(names: &[String], loader: &dyn Loader, diagnostics: &mut Diagnostics) -> Option<Stack> {
    let mut walk = Walk { loader, diagnostics, layers: Vec::new(), trail: Vec::new(), files: 0 };
    let roots: Vec<Option<usize>> = names.iter().map(|name| walk.root(name)).collect();
    let roots: Vec<usize> = roots.into_iter().collect::<Option<_>>()?;
    walk.check_names();
    Some(arrange(walk.layers, &roots))
}

#[derive(Clone, PartialEq)]
struct File {
    source: Source,
    shipped: bool,
}

struct Walk<'a> {
    loader: &'a dyn Loader,
    diagnostics: &'a mut Diagnostics,
    layers: Vec<Layer>,
    /// The files being read, outermost first.
    trail: Vec<File>,
    files: usize,
}

impl Walk<'_> {
    fn fail<T>(&mut self, error: Diagnostic) -> Option<T> {
        self.diagnostics.push(error);
        None
    }

    fn root(&mut self, name: &str) -> Option<usize> {
        let file = if name.contains('.') {
            let source = self.loader.load(name, None);
            File {
                source: source.map_err(|why| self.diagnostics.push(unreadable(name, &why))).ok()?,
                shipped: false,
            }
        } else {
            self.shipped(name, None)?
        };
        self.layer(file, None)
    }

    fn shipped(&mut self, name: &str, span: Option<&Span>) -> Option<File> {
        let name =
            shipped_name(name, span, self.loader).map_err(|error| self.diagnostics.push(error)).ok()?;
        Some(File { source: self.loader.shipped(&format!("{name}.rules"))?, shipped: true })
    }

    fn named_by(&mut self, path: &Text, from: &File) -> Option<File> {
        let text = relative_path(path).map_err(|error| self.diagnostics.push(error)).ok()?;
        let source = if from.shipped {
            let path = loader::beside(from.source.name().trim_start_matches(shipped::FOLDER), &text);
            self.loader.shipped(&path).ok_or_else(|| "no such file is shipped".to_owned())
        } else {
            self.loader.load(&text, Some(&from.source))
        };
        match source {
            Ok(source) => Some(File { source, shipped: from.shipped }),
            Err(why) => self.fail(unreadable(&text, &why).at(&path.span, "named here")),
        }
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
        let items = syntax::parse(&file.source, self.diagnostics);
        self.trail.push(file.clone());
        let result = read(self, items);
        self.trail.pop();
        result
    }

    fn layer(&mut self, file: File, span: Option<&Span>) -> Option<usize> {
        let known = |layer: &Layer| layer.shipped == file.shipped && layer.files[0] == file.source;
        if let Some(index) = self.layers.iter().position(known) {
            return Some(index);
        }
        let sound = !self.diagnostics.has_errors();
        let layer = self.enter(&file, span, |walk, items| {
            let mut items = items.into_iter();
            let Some(Item::Header { name, title }) = items.next() else {
                let broken = sound && walk.diagnostics.has_errors();
                return if broken { None } else { walk.fail(no_header(&file.source)) };
            };
            let (files, shipped) = (Vec::new(), file.shipped);
            let (notes, ancestors) = (Vec::new(), Vec::new());
            let mut layer =
                Layer { name, title, version: None, notes, files, shipped, items: Vec::new(), ancestors };
            if layer.name.text != CORE {
                let core = walk.shipped(CORE, None)?;
                layer.ancestors.push(walk.layer(core, None)?);
            }
            walk.read(&mut layer, &file, items.collect())?;
            Some(layer)
        })?;
        self.layers.push(layer);
        Some(self.layers.len() - 1)
    }

    fn read(&mut self, layer: &mut Layer, file: &File, items: Vec<Item>) -> Option<()> {
        layer.files.push(file.source.clone());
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
                Item::Include(path) => {
                    let part = self.named_by(&path, file);
                    let read = |part: File| {
                        self.enter(&part, Some(&path.span), |walk, items| walk.read(layer, &part, items))
                    };
                    whole &= part.and_then(read).is_some();
                }
                item => layer.items.push(item),
            }
        }
        whole.then_some(())
    }

    fn extend(&mut self, layer: &mut Layer, file: &File, base: &Base) -> Option<()> {
        let (base, span) = match base {
            Base::Named(name) => (self.shipped(&name.text, Some(&name.span))?, &name.span),
            Base::Path(path) => (self.named_by(path, file)?, &path.span),
        };
        let parent = self.layer(base, Some(span))?;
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

fn unreadable(path: &str, why: &str) -> Diagnostic {
    Diagnostic::error("unreadable", format!("cannot read {path}: {why}"))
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

/// Sorts by how much each layer extends, which keeps ancestors first, and then by name.
fn arrange(layers: Vec<Layer>, roots: &[usize]) -> Stack {
    let mut layers: Vec<(usize, Layer)> = layers.into_iter().enumerate().collect();
    layers.sort_by_cached_key(|(_, layer)| {
        (
            !layer.shipped && layer.name.text != CORE,
            layer.ancestors.len(),
            layer.name.text.clone(),
            layer.files[0].name().to_owned(),
        )
    });
    let mut moved = vec![0; layers.len()];
    for (new, (old, _)) in layers.iter().enumerate() {
        moved[*old] = new;
    }
    let renumber = |indices: &[usize]| {
        let mut indices: Vec<usize> = indices.iter().map(|&old| moved[old]).collect();
        indices.sort_unstable();
        indices.dedup();
        indices
    };
    let layers = layers
        .into_iter()
        .map(|(_, layer)| Layer { ancestors: renumber(&layer.ancestors), ..layer })
        .collect();
    Stack { layers, roots: renumber(roots) }
}
