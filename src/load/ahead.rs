//! Parses shipped files on every core, before they are asked for. Parsing is most of a short command's time.

use super::{Loader, loader, shipped};
use crate::diagnostic::{Diagnostics, Source};
use crate::parallel::in_parallel;
use crate::syntax::{self, ast::Item};

pub struct Ahead {
    examples: bool,
    /// Every file that has been parsed, with its items until they are taken.
    parsed: Vec<(Source, Option<Parsed>)>,
}

type Parsed = (Vec<Item>, Diagnostics);

impl Ahead {
    pub fn new(examples: bool) -> Self {
        Self { examples, parsed: Vec::new() }
    }

    pub fn parse(
        &mut self,
        source: &Source,
        loader: &dyn Loader,
        diagnostics: &mut Diagnostics,
    ) -> Vec<Item> {
        let mut batch = vec![source.clone()];
        let mut next = 0;
        batch.retain(|source| self.parsed.iter().all(|(known, _)| known != source));
        while let Some(file) = batch.get(next).cloned() {
            for named in likely(&file).filter_map(|path| loader.shipped(&path)) {
                if !batch
                    .iter()
                    .chain(self.parsed.iter().map(|(known, _)| known))
                    .any(|known| *known == named)
                {
                    batch.push(named);
                }
            }
            next += 1;
        }
        // The largest go first, so that the cores finish together.
        batch.sort_by_key(|source| std::cmp::Reverse(source.text().len()));
        let parsed = in_parallel(batch.len(), |file| {
            let mut found = Diagnostics::default();
            Some((syntax::parse_some(&batch[file], self.examples, &mut found), found))
        });
        self.parsed.extend(batch.into_iter().zip(parsed));
        match self.parsed.iter_mut().find(|(known, _)| known == source).and_then(|(_, parsed)| parsed.take())
        {
            Some((items, found)) => {
                diagnostics.append(found);
                items
            }
            None => syntax::parse_some(source, self.examples, diagnostics),
        }
    }
}

/// The files that one seems to name. A wrong guess costs only time.
fn likely(source: &Source) -> impl Iterator<Item = String> {
    source.text().lines().filter_map(|line| match line.split_once(' ')? {
        ("extends", name) => Some(format!("{name}.rules")),
        ("include", path) => {
            Some(loader::beside(source.name().trim_start_matches(shipped::FOLDER), path.trim_matches('"')))
        }
        _ => None,
    })
}
