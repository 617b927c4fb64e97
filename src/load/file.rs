//! Resolves the paths in a rule file. Where the file lives decides what they can reach.

use std::rc::Rc;

use super::bundle::UnpackedBundle;
use super::name::relative_path;
use super::path::{normalize, resolve_relative};
use super::{CORE, Loader, Release, remote, shipped};
use crate::diagnostic::words::suggestion_or_list;
use crate::diagnostic::{Diagnostic, Source};
use crate::syntax::ast::{Remote, StringLiteral};

/// The text of a rule file, and where it came from.
#[derive(Clone, PartialEq)]
pub struct RuleFile {
    pub source: Source,
    pub location: FileLocation,
}

#[derive(Clone, PartialEq)]
pub enum FileLocation {
    /// Among the user's own files.
    Local,
    /// Built into the library.
    Shipped,
    /// In a git repository.
    Fetched { checkout: Rc<Checkout>, path: String },
    /// Inside a bundle.
    Bundled { bundle: Rc<UnpackedBundle>, index: usize },
}

/// The files of a repository at one commit.
#[derive(PartialEq)]
pub struct Checkout {
    repository: String,
    revision: String,
    files: Vec<Source>,
    /// The main file of the user's ruleset that led here, whose lock file pins the commit.
    local_root: Source,
}

impl RuleFile {
    /// Opens a file whose path the user typed.
    pub fn open_root(name: &str, loader: &dyn Loader) -> Result<Self, Diagnostic> {
        let source = loader.load(name, None).map_err(|reason| unreadable_error(name, &reason))?;
        Ok(Self { source, location: FileLocation::Local })
    }

    /// Opens the main file of a shipped ruleset, by its canonical name.
    pub fn open_shipped(
        name: &str,
        release: Option<&Release>,
        loader: &dyn Loader,
    ) -> Result<Self, Diagnostic> {
        let path = match release {
            Some(release) if name != CORE => format!("{}/{name}.rules", release.version),
            _ => format!("{name}.rules"),
        };
        Self::in_shipped(&path, loader).map_err(|reason| unreadable_error(&path, &reason))
    }

    /// Opens the file that a relative path in this one names.
    pub fn open_relative(&self, written: &StringLiteral, loader: &dyn Loader) -> Result<Self, Diagnostic> {
        let path = relative_path(written)?;
        let opened = match &self.location {
            FileLocation::Local => loader
                .load(&path, Some(&self.source))
                .map(|source| Self { source, location: FileLocation::Local }),
            FileLocation::Shipped => Self::in_shipped(&shipped::resolve(&self.source, &path), loader),
            FileLocation::Fetched { checkout, path: from } => {
                Self::in_checkout(checkout, resolve_relative(from, &path), loader)
            }
            FileLocation::Bundled { bundle, index } => bundle
                .resolve(*index, &[&written.text], &resolve_relative(self.source.name(), &path))
                .map(|index| Self::in_bundle(bundle, index)),
        };
        opened.map_err(|reason| unreadable_error(&path, &reason).at(&written.span, "named here"))
    }

    /// Opens a file that this one names in a git repository.
    ///
    /// `main_file` is that of this file's ruleset, and `trusted` lists the repositories that the user's files name.
    pub fn open_remote(
        &self,
        remote: &Remote,
        main_file: &Source,
        trusted: &[String],
        loader: &dyn Loader,
    ) -> Result<Self, Diagnostic> {
        let path = relative_path(&remote.path)?;
        let name = remote::file_name(remote);
        let missing = |reason: String| unreadable_error(&name, &reason).at(&remote.path.span, "named here");
        let local_root = match &self.location {
            // A bundle holds a copy of every remote file that it needs.
            FileLocation::Bundled { bundle, index } => {
                let qualified = remote::qualified_name(&name, &remote.repository.text);
                let index = bundle.resolve(*index, &[&qualified, &name], &name).map_err(missing)?;
                return Ok(Self::in_bundle(bundle, index));
            }
            FileLocation::Fetched { checkout, .. } => &checkout.local_root,
            FileLocation::Local | FileLocation::Shipped => main_file,
        };
        remote::validate(remote, trusted)?;
        let Remote { repository, revision, .. } = remote;
        let folder = remote::folder(&repository.text, &revision.text);
        let files =
            loader.fetched(&repository.text, &revision.text, main_file, local_root).map_err(|reason| {
                unreadable_error(&folder, &reason).at(&repository.span.to(&revision.span), "named here")
            })?;
        let checkout = Rc::new(Checkout {
            repository: repository.text.clone(),
            revision: revision.text.clone(),
            files,
            local_root: local_root.clone(),
        });
        Self::in_checkout(&checkout, normalize(&path), loader).map_err(missing)
    }

    pub fn in_bundle(bundle: &Rc<UnpackedBundle>, index: usize) -> Self {
        let source = bundle.source(index).clone();
        Self { source, location: FileLocation::Bundled { bundle: Rc::clone(bundle), index } }
    }

    fn in_shipped(path: &str, loader: &dyn Loader) -> Result<Self, String> {
        let source = shipped::open(path, loader).ok_or("no such file is shipped")?;
        Ok(Self { source, location: FileLocation::Shipped })
    }

    fn in_checkout(checkout: &Rc<Checkout>, path: String, loader: &dyn Loader) -> Result<Self, String> {
        if path.starts_with("../") {
            return Err("a fetched pack cannot name a file outside its own repository".to_owned());
        }
        let Checkout { repository, revision, files, local_root } = &**checkout;
        let Some(found) = files.iter().find(|file| file.name() == path) else {
            if let Some(reason) = loader.why_left_out(repository, revision, &path, local_root) {
                return Err(reason);
            }
            let names: Vec<&str> =
                files.iter().map(Source::name).filter(|name| name.ends_with(".rules")).collect();
            let hint = suggestion_or_list(&path, &names, "its rule files are").unwrap_or_default();
            return Err(format!(
                "the repository has no such file\n{hint}\nonly plain text files are fetched, and no symbolic link or submodule"
            ));
        };
        let source = Source::new(format!("{}/{path}", remote::folder(repository, revision)), found.text());
        Ok(Self { source, location: FileLocation::Fetched { checkout: Rc::clone(checkout), path } })
    }
}

/// The first line of `reason` goes into the message, and any further lines become the help.
fn unreadable_error(path: &str, reason: &str) -> Diagnostic {
    let (reason, help) = match reason.split_once('\n') {
        Some((first_line, rest)) => (first_line, Some(rest.trim().to_owned())),
        None => (reason, None),
    };
    Diagnostic::error("unreadable", format!("cannot read {path}: {reason}")).maybe_help(help)
}
