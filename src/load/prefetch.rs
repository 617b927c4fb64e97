//! Parses shipped files in parallel, before they are asked for.

use std::cmp::Reverse;

use super::{Loader, shipped};
use crate::diagnostic::{Diagnostics, Source};
use crate::parallel::in_parallel;
use crate::syntax::{Examples, ast::Item};

/// Parses a shipped file together with all that it seems to depend on, and keeps those results until needed.
pub struct Prefetcher {
    examples: Examples,
    files: Vec<PrefetchedFile>,
}

struct PrefetchedFile {
    source: Source,
    /// `None` once it has been taken.
    result: Option<(Vec<Item>, Diagnostics)>,
}

impl Prefetcher {
    pub fn new(examples: Examples) -> Self {
        Self { examples, files: Vec::new() }
    }

    /// Returns the items of a shipped file. Syntax errors are reported only for files that are asked for.
    pub fn parse(
        &mut self,
        source: &Source,
        loader: &dyn Loader,
        diagnostics: &mut Diagnostics,
    ) -> Vec<Item> {
        if !self.contains(source) {
            self.prefetch(source, loader);
        }
        let file = self.files.iter_mut().find(|file| file.source == *source);
        match file.and_then(|file| file.result.take()) {
            Some((items, errors)) => {
                diagnostics.append(errors);
                items
            }
            None => shipped::parse(source, self.examples, diagnostics),
        }
    }

    fn contains(&self, source: &Source) -> bool {
        self.files.iter().any(|file| file.source == *source)
    }

    /// Parses `source` and every new file that can be reached from it.
    fn prefetch(&mut self, source: &Source, loader: &dyn Loader) {
        let mut batch = vec![source.clone()];
        let mut next = 0;
        while let Some(file) = batch.get(next).cloned() {
            for dependency in guess_dependencies(&file).filter_map(|path| shipped::open(&path, loader)) {
                if !batch.contains(&dependency) && !self.contains(&dependency) {
                    batch.push(dependency);
                }
            }
            next += 1;
        }
        // The largest go first, so that the cores finish together.
        batch.sort_by_key(|source| Reverse(source.text().len()));
        let results = in_parallel(batch.len(), |index| {
            let mut errors = Diagnostics::default();
            let items = shipped::parse(&batch[index], self.examples, &mut errors);
            (items, errors)
        });
        for (source, result) in batch.into_iter().zip(results) {
            self.files.push(PrefetchedFile { source, result: Some(result) });
        }
    }
}

/// Scans for `extends` and `include` lines without parsing. A wrong guess costs only time.
pub(super) fn guess_dependencies(source: &Source) -> impl Iterator<Item = String> {
    source.text().lines().filter_map(|line| match line.split_once(' ')? {
        ("extends", name) => Some(shipped::resolve(source, &format!("{name}.rules"))),
        ("include", path) => Some(shipped::resolve(source, path.trim_matches('"'))),
        _ => None,
    })
}
