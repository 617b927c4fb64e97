//! Finds the ruleset that a file is part of, and loads as much of it as can be loaded.

use crate::diagnostic::{Diagnostics, Source};
use crate::load::{self, Loader, Stack, shipped};
use crate::syntax::Examples;
use crate::syntax::token::{TokenKind, tokens};

/// How many times to try loading, each time without the lines that stopped the last try.
const ATTEMPTS: usize = 4;

/// Loads a file, and returns it with the path of its ruleset's main file. A file that nothing includes is its own root.
pub fn find(loader: &dyn Loader, file: &str, neighbours: &[String]) -> Result<(Source, String), String> {
    let source = loader.load(file, None)?;
    if has_header(&source) {
        return Ok((source, file.to_owned()));
    }
    // Included files are usually in a folder named after their ruleset.
    let likely = file.rmatch_indices('/').map(|(at, _)| format!("{}.rules", &file[..at]));
    let includes_it = |root: &String| {
        loader.load(root, None).is_ok_and(|main| main.text().to_lowercase().contains("include"))
            && stack(loader, root).is_some_and(|stack| {
                let mut files = stack.roots.iter().flat_map(|root| &stack.layers[*root].files);
                files.any(|part| part.name() == source.name())
            })
    };
    let root = likely.chain(neighbours.iter().cloned()).find(includes_it);
    Ok((source, root.unwrap_or_else(|| file.to_owned())))
}

fn has_header(source: &Source) -> bool {
    let mut words = tokens(source.text(), 0..source.text().len());
    words
        .find(|token| token.kind != TokenKind::Comment)
        .is_some_and(|first| first.is_any(&["ruleset", "bundle"]))
}

/// Loads a ruleset, without any `extends` or `include` line that leads nowhere.
pub fn stack(loader: &dyn Loader, root: &str) -> Option<Stack> {
    let mut overlay = Overlay { loader, files: Vec::new() };
    if !shipped::is_name(root) && !has_header(&loader.load(root, None).ok()?) {
        return None;
    }
    for _ in 0..ATTEMPTS {
        let mut diagnostics = Diagnostics::default();
        if let Some(stack) = load::load(&[root.to_owned()], Examples::Parse, &overlay, &mut diagnostics) {
            return Some(stack);
        }
        for (span, _) in diagnostics.iter().filter_map(|diagnostic| diagnostic.labels().first()) {
            overlay.blank_line(&span.source, span.start);
        }
    }
    None
}

/// Loads a file that belongs to no ruleset as if it were part of a pack for the default edition.
pub fn default_stack(loader: &dyn Loader, source: &Source) -> Option<Stack> {
    let (folder, name) = source.name().split_at(source.name().rfind('/').map_or(0, |at| at + 1));
    let text = format!("ruleset draft extends {} include \"{name}\"", shipped::DEFAULT);
    let main = format!("{folder}.rules");
    let overlay = Overlay { loader, files: vec![Source::new(&main, text)] };
    stack(&overlay, &main).or_else(|| stack(loader, shipped::DEFAULT))
}

/// A loader with some of its files replaced.
struct Overlay<'a> {
    loader: &'a dyn Loader,
    files: Vec<Source>,
}

impl Overlay<'_> {
    fn get(&self, name: &str) -> Option<&Source> {
        self.files.iter().rfind(|file| file.name() == name)
    }

    /// Replaces an `extends` or `include` line with spaces, so that no offset moves.
    fn blank_line(&mut self, source: &Source, at: usize) {
        let mut text = self.get(source.name()).unwrap_or(source).text().to_owned();
        let (_, start) = source.line_at(at);
        let line = text[start..].lines().next().unwrap_or_default();
        if tokens(line, 0..line.len()).next().is_some_and(|first| first.is_any(&["extends", "include"])) {
            text.replace_range(start..start + line.len(), &" ".repeat(line.len()));
            self.files.push(Source::new(source.name(), text));
        }
    }
}

impl Loader for Overlay<'_> {
    fn load(&self, path: &str, from: Option<&Source>) -> Result<Source, String> {
        match self.loader.load(path, from) {
            Ok(source) => Ok(self.get(source.name()).cloned().unwrap_or(source)),
            Err(why) => self.get(path).cloned().ok_or(why),
        }
    }

    fn shipped(&self, path: &str) -> Option<Source> {
        self.loader.shipped(path)
    }

    fn fetched(&self, address: &str, at: &str, from: &Source, own: &Source) -> Result<Vec<Source>, String> {
        self.loader.fetched(address, at, from, own)
    }

    fn why_left_out(&self, address: &str, at: &str, path: &str, own: &Source) -> Option<String> {
        self.loader.why_left_out(address, at, path, own)
    }
}
