//! The depth-first walk through `extends` and `include`, which turns each ruleset into a layer once.
//!
//! A method that returns `None` has already reported why.

use std::rc::Rc;

use super::bundle::{self, UnpackedBundle};
use super::file::{FileLocation, RuleFile};
use super::game::{self, AnyGame};
use super::prefetch::Prefetcher;
use super::{
    CORE, Layer, Loader, Release, ResolvedPath, Stack, normalize_whitespace, remote, shipped, shipped_name,
};
use crate::budget::Budget;
use crate::diagnostic::{Diagnostic, Diagnostics, Source, Span};
use crate::limits;
use crate::syntax;
use crate::syntax::ast::{Base, BundleHeader, Item, Name, StringLiteral};
use crate::syntax::token::TokenKind;

pub struct StackBuilder<'a> {
    loader: &'a dyn Loader,
    diagnostics: &'a mut Diagnostics,
    prefetcher: Prefetcher,
    /// Where shipped rulesets come from, unless it is the current rules.
    release: Option<&'static Release>,
    /// The release that a pinned or discontinued ruleset asks for. If it is not `release`, loading must start again.
    pub wanted_release: Option<&'static Release>,
    /// The header of each bundle that has been met.
    bundles: Vec<BundleHeader>,
    /// The finished layers, in the order in which they were finished.
    layers: Vec<Layer>,
    /// Each main file that has been loaded, with the index of its layer.
    loaded: Vec<(RuleFile, usize)>,
    /// The files being read, outermost first.
    open_files: Vec<RuleFile>,
    file_budget: Budget,
    /// Shipped files cost no tokens.
    token_budget: Budget,
    /// The repositories that the user's own files name.
    trusted_repositories: Vec<String>,
}

impl<'a> StackBuilder<'a> {
    pub fn new(
        loader: &'a dyn Loader,
        release: Option<&'static Release>,
        prefetcher: Prefetcher,
        diagnostics: &'a mut Diagnostics,
    ) -> Self {
        Self {
            loader,
            diagnostics,
            prefetcher,
            release,
            wanted_release: None,
            bundles: Vec::new(),
            layers: Vec::new(),
            loaded: Vec::new(),
            open_files: Vec::new(),
            file_budget: Budget::new(limits::RULE_FILES as u64),
            token_budget: Budget::new(limits::TOKENS as u64),
            trusted_repositories: Vec::new(),
        }
    }

    /// Loads a shipped ruleset on top of finished layers. Returns them all, with the index of the new one.
    pub fn add_to(mut self, layers: Vec<Layer>, main_file: &Source) -> Option<(Vec<Layer>, usize)> {
        let file = |source: &Source| RuleFile { source: source.clone(), location: FileLocation::Shipped };
        let shipped = layers.iter().enumerate().filter(|(_, layer)| layer.shipped);
        self.loaded = shipped.map(|(index, layer)| (file(&layer.files[0]), index)).collect();
        self.layers = layers;
        let index = self.load_layer(file(main_file), None)?;
        Some((self.layers, index))
    }

    /// Loads a ruleset that the user asked for, and returns the index of its layer.
    pub fn load_root(&mut self, name: &str) -> Option<usize> {
        let opened = match shipped::split_version(name) {
            Some((name, version)) => {
                self.pin(version, None).and_then(|()| self.open_shipped(name, None, true))
            }
            None if shipped::is_name(name) => self.open_shipped(name, None, false),
            None => RuleFile::open_root(name, self.loader),
        };
        let file = self.ok_or_report(opened)?;
        self.load_layer(file, None)
    }

    /// Returns the stack, unless one of the `roots` failed to load.
    pub fn finish(mut self, roots: Option<Vec<usize>>) -> Option<Stack> {
        let roots = roots.filter(|_| self.choose_games().is_some());
        // Even if loading failed, since a different shipped version may be the cause.
        for header in &self.bundles {
            bundle::check_dependencies(header, &self.layers, self.diagnostics);
        }
        let roots = roots?;
        self.check_reserved_names();
        Some(Stack::sorted(self.layers, &roots, self.release))
    }

    /// Lays each pack that fits any game over the one in use, or else over its default.
    fn choose_games(&mut self) -> Option<()> {
        let choose = |(pack, layer): (usize, &Layer)| {
            let AnyGame { default, family } = layer.any_game.as_ref()?;
            Some((pack, default.clone(), game::hosts(&self.layers, family)))
        };
        // Every choice is made before any default is loaded, so that the order of the packs does not matter.
        let choices: Vec<_> = self.layers.iter().enumerate().filter_map(choose).collect();
        for (pack, default, mut hosts) in choices {
            if hosts.is_empty() {
                let opened = self.open_shipped(&default.text, Some(&default.span), false);
                let file = self.ok_or_report(opened)?;
                hosts.push(self.load_layer(file, Some(&default.span))?);
            }
            for host in hosts {
                game::lay_over(&mut self.layers, pack, host);
            }
        }
        Some(())
    }

    /// Asks for the shipped rules of one version.
    fn pin(&mut self, version: &str, span: Option<&Span>) -> Result<(), Diagnostic> {
        let wanted = Release::with_version(version, span)?;
        match self.release {
            Some(release) if wanted != self.release => {
                let message = format!(
                    "this asks for version {version} of the shipped rules, but the rest need {}",
                    release.version
                );
                let help = "all the shipped rules in use must be of one version";
                Err(Diagnostic::error("conflict", message).maybe_at(span, "").help(help))
            }
            _ => {
                self.wanted_release = self.wanted_release.or(wanted);
                Ok(())
            }
        }
    }

    /// Opens the main file of a shipped ruleset. `span` is where a file names it, if one does.
    fn open_shipped(
        &mut self,
        typed: &str,
        span: Option<&Span>,
        is_pinned: bool,
    ) -> Result<RuleFile, Diagnostic> {
        let name = shipped_name(typed, span, self.loader)?;
        let last_release = Release::last_with(&name, self.loader);
        let is_in_frozen_file = span.is_some_and(|span| shipped::name_of(&span.source).contains('@'));
        if let Some(release) = last_release.filter(|_| !is_pinned && !is_in_frozen_file) {
            self.wanted_release = self.wanted_release.or(last_release);
            let message = format!(
                "`{name}` is no longer shipped, so version {} of the shipped rules is in use, without later corrections",
                release.version
            );
            self.diagnostics.push(
                Diagnostic::warning("outdated", message).maybe_at(span, "").maybe_help(release.advice(&name)),
            );
        }
        RuleFile::open_shipped(&name, self.release.or(last_release), self.loader)
            .map_err(|error| error.maybe_at(span, ""))
    }

    fn fail<T>(&mut self, error: Diagnostic) -> Option<T> {
        self.diagnostics.push(error);
        None
    }

    fn ok_or_report<T>(&mut self, result: Result<T, Diagnostic>) -> Option<T> {
        match result {
            Ok(value) => Some(value),
            Err(error) => self.fail(error),
        }
    }

    /// Charges for reading `file`. Once the limit has been passed, every later charge fails too.
    fn charge_tokens(&mut self, tokens: usize, file: &RuleFile, named_at: Option<&Span>) -> Option<()> {
        if !self.token_budget.is_exhausted() && self.token_budget.spend(tokens as u64).is_ok() {
            return Some(());
        }
        let error = Diagnostic::too_many("this ruleset", limits::TOKENS, "words and signs");
        self.fail(
            error.maybe_at(named_at, "").help(format!("{} takes it past the limit", file.source.name())),
        )
    }

    /// Whether a limit has been passed, so that no more files should be opened.
    fn should_stop(&self) -> bool {
        self.file_budget.is_exhausted() || self.token_budget.is_exhausted() || self.diagnostics.is_full()
    }

    /// Parses a file and calls `read` with its items, unless the file would close a cycle or pass a limit.
    fn with_parsed_file<T>(
        &mut self,
        file: &RuleFile,
        named_at: Option<&Span>,
        read: impl FnOnce(&mut Self, Vec<Item>) -> Option<T>,
    ) -> Option<T> {
        if let Some(start) = self.open_files.iter().position(|open| open == file) {
            return self.fail(cycle_error(&self.open_files[start..], file, named_at));
        }
        // Only the first file past the limit is pointed at. The errors for the rest are then equal, and merge.
        let culprit = if self.file_budget.is_exhausted() { None } else { named_at };
        if self.file_budget.spend(1).is_err() || self.open_files.len() >= limits::FILE_DEPTH {
            let message = format!(
                "the limit for a ruleset is {} files, {} deep",
                limits::RULE_FILES,
                limits::FILE_DEPTH
            );
            return self.fail(Diagnostic::error("limit", message).maybe_at(culprit, "this goes past it"));
        }
        let items = self.parse(file, named_at)?;
        self.open_files.push(file.clone());
        let result = read(self, items);
        self.open_files.pop();
        result
    }

    fn parse(&mut self, file: &RuleFile, named_at: Option<&Span>) -> Option<Vec<Item>> {
        let text = file.source.text();
        match file.location {
            FileLocation::Shipped => {
                return Some(self.prefetcher.parse(&file.source, self.loader, self.diagnostics));
            }
            // Its tokens were charged with the whole bundle's.
            FileLocation::Bundled { .. } => {}
            // The parser refuses an oversized file, with a better message.
            _ if text.len() > limits::RULE_BYTES => {}
            _ => self.charge_tokens(syntax::token::size(text), file, named_at)?,
        }
        Some(syntax::parse(&file.source, self.diagnostics))
    }

    /// Loads the ruleset or bundle whose main file is `file`, and returns the index of its layer.
    fn load_layer(&mut self, file: RuleFile, named_at: Option<&Span>) -> Option<usize> {
        if let Some(&(_, index)) = self.loaded.iter().find(|(loaded, _)| *loaded == file) {
            // The file had to be read to be recognised, so naming it again is not free.
            self.charge_tokens(20 + file.source.text().len() / 1024, &file, named_at)?;
            return Some(index);
        }
        let had_errors = self.diagnostics.has_errors();
        let index = self.with_parsed_file(&file, named_at, |builder, items| {
            let has_syntax_errors = !had_errors && builder.diagnostics.has_errors();
            let mut items = items.into_iter();
            match items.next() {
                Some(Item::Header { name, title }) => {
                    builder.load_ruleset(&file, name, title, items.collect())
                }
                // The header may be what is broken, so it is not reported as missing too.
                _ if has_syntax_errors => None,
                Some(Item::Bundle(header)) => builder.load_bundle(&file.source, header, items),
                _ => builder.fail(missing_header_error(&file.source)),
            }
        })?;
        self.loaded.push((file, index));
        Some(index)
    }

    fn load_ruleset(
        &mut self,
        file: &RuleFile,
        name: Name,
        title: Option<String>,
        items: Vec<Item>,
    ) -> Option<usize> {
        let mut layer = Layer {
            name,
            title,
            version: None,
            notes: Vec::new(),
            files: Vec::new(),
            shipped: file.location == FileLocation::Shipped,
            items: Vec::new(),
            ancestors: Vec::new(),
            any_game: None,
            links: Vec::new(),
            expected_fingerprint: None,
        };
        if layer.name.text != CORE {
            let core = self.ok_or_report(RuleFile::open_shipped(CORE, None, self.loader))?;
            layer.ancestors.push(self.load_layer(core, None)?);
        }
        self.add_file(&mut layer, file, items)?;
        // One ruleset may arrive twice, as when two bundles each hold a copy of it.
        if let Some(index) = self.layers.iter().position(|other| is_same_ruleset(other, &layer)) {
            return Some(index);
        }
        self.layers.push(layer);
        Some(self.layers.len() - 1)
    }

    fn load_bundle(
        &mut self,
        source: &Source,
        header: BundleHeader,
        items: impl Iterator<Item = Item>,
    ) -> Option<usize> {
        let unpacked = Rc::new(self.ok_or_report(UnpackedBundle::new(source, &header, items))?);
        self.bundles.push(header.clone());
        let index = self.load_layer(RuleFile::in_bundle(&unpacked, 0), Some(&header.fingerprint.span))?;
        self.layers[index].expected_fingerprint = Some(header.fingerprint);
        Some(index)
    }

    /// Adds the items of a main or included file to `layer`, loading whatever they extend and include.
    fn add_file(&mut self, layer: &mut Layer, file: &RuleFile, items: Vec<Item>) -> Option<()> {
        layer.files.push(file.source.clone());
        if file.location == FileLocation::Local {
            self.trusted_repositories.extend(remote::repositories(&items));
        }
        let mut all_loaded = true;
        for item in items {
            match item {
                Item::Header { name, .. } => self.diagnostics.push(second_header_error(&name, &layer.name)),
                Item::Version(version) if layer.version.is_some() => {
                    let error = Diagnostic::error("duplicate", "this ruleset has a version already");
                    self.diagnostics.push(error.at(&version.span, ""));
                }
                Item::Version(version) => layer.version = Some(version.text),
                Item::Note(note) => layer.notes.push(note),
                Item::Extends(bases) => {
                    for base in &bases {
                        all_loaded &= self.extend(layer, file, base).is_some();
                    }
                }
                Item::Include(path) => all_loaded &= self.include(layer, file, &path).is_some(),
                Item::Bundle(header) => return self.fail(bundle::misplaced_error(&header.fingerprint.span)),
                Item::Bundled(header) => return self.fail(bundle::misplaced_error(&header.span)),
                item => layer.items.push(item),
            }
        }
        all_loaded.then_some(())
    }

    /// Follows an `include` in `file`.
    fn include(&mut self, layer: &mut Layer, file: &RuleFile, path: &StringLiteral) -> Option<()> {
        if self.should_stop() {
            return None;
        }
        let included = self.ok_or_report(file.open_relative(path, self.loader))?;
        layer.links.push(ResolvedPath {
            from: file.source.clone(),
            path: path.text.clone(),
            repository: None,
            to: included.source.clone(),
        });
        self.with_parsed_file(&included, Some(&path.span), |builder, items| {
            builder.add_file(layer, &included, items)
        })
    }

    /// Follows one base of an `extends` in `file`.
    fn extend(&mut self, layer: &mut Layer, file: &RuleFile, base: &Base) -> Option<()> {
        if self.should_stop() {
            return None;
        }
        let (opened, span, path) = match base {
            Base::Named(name) => (self.open_shipped(&name.text, Some(&name.span), false), &name.span, None),
            Base::Pinned(name, version) => {
                let pinned = self.pin(&version.text, Some(&version.span));
                (
                    pinned.and_then(|()| self.open_shipped(&name.text, Some(&name.span), true)),
                    &name.span,
                    None,
                )
            }
            Base::AnyGame { default, family } => {
                // A misspelt default is a mistake even while another game is in use.
                self.ok_or_report(shipped_name(&default.text, Some(&default.span), self.loader))?;
                layer.any_game = Some(AnyGame { default: default.clone(), family: family.clone() });
                (self.open_shipped(&family.text, Some(&family.span), false), &family.span, None)
            }
            Base::Path(path) => (file.open_relative(path, self.loader), &path.span, Some(path.text.clone())),
            Base::Remote(remote) => {
                let opened =
                    file.open_remote(remote, &layer.files[0], &self.trusted_repositories, self.loader);
                (opened, &remote.path.span, Some(remote::file_name(remote)))
            }
        };
        let parent_file = self.ok_or_report(opened)?;
        let parent = self.load_layer(parent_file, Some(span))?;
        if let Some(path) = path {
            layer.links.push(ResolvedPath {
                from: file.source.clone(),
                path,
                repository: match base {
                    Base::Remote(remote) => Some(remote.repository.text.clone()),
                    _ => None,
                },
                to: self.layers[parent].files[0].clone(),
            });
        }
        layer.ancestors.extend(&self.layers[parent].ancestors);
        layer.ancestors.push(parent);
        layer.ancestors.sort_unstable();
        layer.ancestors.dedup();
        Some(())
    }

    /// Reports rulesets that take the name of a shipped one.
    ///
    /// A copy of the shipped file, under the same file name, may stand in for it if the original is not loaded too.
    fn check_reserved_names(&mut self) {
        for layer in self.layers.iter().filter(|layer| !layer.shipped) {
            let Name { text: name, span } = &layer.name;
            let file_name = format!("{name}.rules");
            let Some(original) = self.loader.shipped(&file_name) else { continue };
            let is_copy = span.source.name().rsplit(['/', '\\']).next() == Some(&file_name);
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

/// Whether two layers are copies of one ruleset, apart from whitespace.
fn is_same_ruleset(a: &Layer, b: &Layer) -> bool {
    let texts =
        |layer: &Layer| layer.files.iter().map(|file| normalize_whitespace(file.text())).collect::<Vec<_>>();
    a.name.text == b.name.text && a.shipped == b.shipped && a.ancestors == b.ancestors && texts(a) == texts(b)
}

/// The error for opening `file` again from the last file of `cycle`.
fn cycle_error(cycle: &[RuleFile], file: &RuleFile, named_at: Option<&Span>) -> Diagnostic {
    let names: Vec<&str> = cycle.iter().chain([file]).map(|file| file.source.name()).collect();
    Diagnostic::error("file_cycle", format!("these files go round in a circle: {}", names.join(" → ")))
        .maybe_at(named_at, "this closes the circle")
        .help("move what they share into a file of its own")
}

fn second_header_error(second: &Name, first: &Name) -> Diagnostic {
    Diagnostic::error("misplaced", "a ruleset has one `ruleset` line, at the top of its main file")
        .at(&second.span, "a second one")
        .at(&first.span, "the first")
        .help("to build on another ruleset, name it with `extends`; `include` is for a part of this one")
}

fn missing_header_error(source: &Source) -> Diagnostic {
    let text = source.text();
    let first_token =
        syntax::token::tokens(text, 0..text.len()).find(|token| token.kind != TokenKind::Comment);
    let span = first_token.map(|token| source.span(token.range()));
    let problem = if span.is_some() { "does not begin with a `ruleset` line" } else { "is empty" };
    Diagnostic::error("no_header", format!("{} {problem}", source.name()))
        .maybe_at(span.as_ref(), "it belongs above this")
        .help("begin the file with these two lines:\nruleset my_rules \"My rules\"\nextends GAME\n`rankfile list` names the games; for one of your own, write `extends core`")
}
