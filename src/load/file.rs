//! A rule file and where it lives, which decides what its paths can reach.

use std::rc::Rc;

use super::bundle::{self, BundlePart};
use super::loader::beside;
use super::{Loader, relative_path, remote, shipped, shipped_name};
use crate::diagnostic::words::suggestion_or_list;
use crate::diagnostic::{Diagnostic, Source, Span};
use crate::syntax::ast::{Remote, StringLiteral};

#[derive(Clone, PartialEq)]
pub struct File {
    pub source: Source,
    pub home: FileLocation,
}

#[derive(Clone, PartialEq)]
pub enum FileLocation {
    /// Among the user's own files.
    Own,
    Shipped,
    /// At a path in a repository.
    Fetched(Rc<Tree>, String),
    /// At an index in a bundle.
    Bundled(Rc<[BundlePart]>, usize),
}

/// The files of a repository at one commit.
#[derive(PartialEq)]
pub struct Tree {
    /// What the names of its files begin with in messages.
    folder: String,
    files: Vec<Source>,
    /// The main file of the user's ruleset that led here.
    own: Source,
}

impl File {
    /// A shipped name or a path, from whoever runs the rules.
    pub fn typed(name: &str, loader: &dyn Loader) -> Result<Self, Diagnostic> {
        if !name.contains('.') {
            return Self::shipped(name, None, loader);
        }
        Ok(Self {
            source: loader.load(name, None).map_err(|why| unreadable(name, &why))?,
            home: FileLocation::Own,
        })
    }

    pub fn shipped(name: &str, span: Option<&Span>, loader: &dyn Loader) -> Result<Self, Diagnostic> {
        let path = format!("{}.rules", shipped_name(name, span, loader)?);
        Self::shipped_at(&path, loader).map_err(|why| unreadable(&path, &why))
    }

    fn shipped_at(path: &str, loader: &dyn Loader) -> Result<Self, String> {
        Ok(Self {
            source: loader.shipped(path).ok_or("no such file is shipped")?,
            home: FileLocation::Shipped,
        })
    }

    /// The file that a relative path in this one names.
    pub fn beside(&self, written: &StringLiteral, loader: &dyn Loader) -> Result<Self, Diagnostic> {
        let (name, path) = (self.source.name(), relative_path(written)?);
        let found = match &self.home {
            FileLocation::Own => {
                loader.load(&path, Some(&self.source)).map(|source| Self { source, home: FileLocation::Own })
            }
            FileLocation::Shipped => {
                Self::shipped_at(&beside(name.trim_start_matches(shipped::FOLDER), &path), loader)
            }
            FileLocation::Fetched(tree, here) => in_tree(tree, beside(here, &path)),
            FileLocation::Bundled(parts, here) => {
                bundle::follow(parts, *here, &written.text, &beside(name, &path))
            }
        };
        found.map_err(|why| unreadable(&path, &why).at(&written.span, "named here"))
    }

    /// The file that this one names in a repository. `main` is the main file of this one's ruleset.
    pub fn remote(
        &self,
        remote: &Remote,
        main: &Source,
        trusted: &[String],
        loader: &dyn Loader,
    ) -> Result<Self, Diagnostic> {
        let (path, name) = (relative_path(&remote.path)?, remote::file_name(remote));
        let missing = |why: String| unreadable(&name, &why).at(&remote.path.span, "named here");
        let own = match &self.home {
            FileLocation::Bundled(parts, here) => {
                return bundle::follow(parts, *here, &name, &name).map_err(missing);
            }
            FileLocation::Fetched(tree, _) => &tree.own,
            FileLocation::Own | FileLocation::Shipped => main,
        };
        remote::check(remote, trusted)?;
        let Remote { repository, revision, .. } = remote;
        let folder = remote::folder(&repository.text, &revision.text);
        let files = loader
            .fetched(&repository.text, &revision.text, main, own)
            .map_err(|why| unreadable(&folder, &why).at(&repository.span.to(&revision.span), "named here"))?;
        in_tree(&Rc::new(Tree { folder, files, own: own.clone() }), beside("", &path)).map_err(missing)
    }
}

fn in_tree(tree: &Rc<Tree>, path: String) -> Result<File, String> {
    if path.starts_with("../") {
        return Err("a fetched pack cannot name a file outside its own repository".to_owned());
    }
    let Some(found) = tree.files.iter().find(|file| file.name() == path) else {
        let names: Vec<&str> =
            tree.files.iter().map(Source::name).filter(|name| name.ends_with(".rules")).collect();
        let near = suggestion_or_list(&path, &names, "its rule files are").unwrap_or_default();
        return Err(format!(
            "the repository has no such file\n{near}\nonly plain text files are fetched, and no symbolic link or submodule"
        ));
    };
    let source = Source::new(format!("{}/{path}", tree.folder), found.text());
    Ok(File { source, home: FileLocation::Fetched(Rc::clone(tree), path) })
}

/// Any lines of `why` after the first are advice.
fn unreadable(path: &str, why: &str) -> Diagnostic {
    let (why, advice) = why.split_once('\n').map_or((why, None), |(why, advice)| (why, Some(advice.trim())));
    Diagnostic::error("unreadable", format!("cannot read {path}: {why}"))
        .maybe_help(advice.map(str::to_owned))
}
