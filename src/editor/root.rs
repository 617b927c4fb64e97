//! Finds the ruleset that a file is part of, and loads as much of it as can be loaded.

use crate::diagnostic::{Diagnostics, Source};
use crate::load::{self, Loader, Stack, shipped};
use crate::syntax::token::{TokenKind, tokens};

/// How many times the lines that stop a load are taken out, before giving up.
const MENDS: usize = 4;

/// The file, and the main file or shipped name of its ruleset.
pub fn find(loader: &dyn Loader, file: &str, others: &[String]) -> Result<(Source, String), String> {
    let source = loader.load(file, None)?;
    if has_header(&source) {
        return Ok((source, file.to_owned()));
    }
    // Parts usually stand in a folder named after their ruleset.
    let usual = file.rmatch_indices('/').map(|(at, _)| format!("{}.rules", &file[..at]));
    let includes_it = |root: &String| {
        loader.load(root, None).is_ok_and(|main| main.text().to_lowercase().contains("include"))
            && stack(loader, root).is_some_and(|stack| {
                let mut files = stack.roots.iter().flat_map(|root| &stack.layers[*root].files);
                files.any(|part| part.name() == source.name())
            })
    };
    let root = usual.chain(others.iter().cloned()).find(includes_it);
    Ok((source, root.unwrap_or_else(|| file.to_owned())))
}

fn has_header(source: &Source) -> bool {
    let mut words = tokens(source.text(), 0..source.text().len());
    words
        .find(|token| token.kind != TokenKind::Comment)
        .is_some_and(|first| first.is_any(&["ruleset", "bundle"]))
}

/// Loads a ruleset, less any `extends` or `include` line that leads nowhere.
pub fn stack(loader: &dyn Loader, root: &str) -> Option<Stack> {
    let mut mended = Mended { loader, files: Vec::new() };
    if root.contains('.') && !has_header(&loader.load(root, None).ok()?) {
        return None;
    }
    for _ in 0..MENDS {
        let mut diagnostics = Diagnostics::default();
        if let Some(stack) = load::load(&[root.to_owned()], &mended, &mut diagnostics) {
            return Some(stack);
        }
        for (span, _) in diagnostics.iter().filter_map(|diagnostic| diagnostic.labels().first()) {
            mended.blank_line(&span.source, span.start);
        }
    }
    None
}

/// What a file that belongs to no ruleset is read under: the default one.
pub fn stand_in(loader: &dyn Loader, source: &Source) -> Option<Stack> {
    let (folder, name) = source.name().split_at(source.name().rfind('/').map_or(0, |at| at + 1));
    let text = format!("ruleset draft extends {} include \"{name}\"", shipped::DEFAULT);
    let main = format!("{folder}.rules");
    let mended = Mended { loader, files: vec![Source::new(&main, text)] };
    stack(&mended, &main).or_else(|| stack(loader, shipped::DEFAULT))
}

/// A loader's files, with some put in the place of others.
struct Mended<'a> {
    loader: &'a dyn Loader,
    files: Vec<Source>,
}

impl Mended<'_> {
    fn get(&self, name: &str) -> Option<&Source> {
        self.files.iter().rfind(|file| file.name() == name)
    }

    /// Spaces take the line's place, so that every offset stays true.
    fn blank_line(&mut self, source: &Source, at: usize) {
        let mut text = self.get(source.name()).unwrap_or(source).text().to_owned();
        let start = source.line_at(at).1;
        let line = text[start..].lines().next().unwrap_or_default();
        if tokens(line, 0..line.len()).next().is_some_and(|first| first.is_any(&["extends", "include"])) {
            text.replace_range(start..start + line.len(), &" ".repeat(line.len()));
            self.files.push(Source::new(source.name(), text));
        }
    }
}

impl Loader for Mended<'_> {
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
}
