//! Which git repositories a file may name, and what their files are called.

use super::loader::beside;
use crate::diagnostic::Diagnostic;
use crate::syntax::ast::{Base, Item, Remote};

/// What the address of a repository on this computer begins with.
pub const LOCAL: &str = "file:///";

/// Stands for a repository in the names of its files, as in `league@v1.2`.
pub fn folder(repository: &str, revision: &str) -> String {
    let path = repository.trim_end_matches('/').trim_end_matches(".git").trim_end_matches('/');
    format!("{}@{revision}", path.rsplit(['/', ':']).next().unwrap_or(path))
}

pub(super) fn file_name(remote: &Remote) -> String {
    format!("{}/{}", folder(&remote.repository.text, &remote.revision.text), beside("", &remote.path.text))
}

pub(super) fn repositories(items: &[Item]) -> impl Iterator<Item = String> {
    let bases = items.iter().flat_map(|item| if let Item::Extends(bases) = item { &bases[..] } else { &[] });
    bases.filter_map(|base| {
        if let Base::Remote(remote) = base { Some(remote.repository.text.clone()) } else { None }
    })
}

/// Refuses all that git could take for an option, a command or another protocol.
pub(super) fn check(remote: &Remote, trusted: &[String]) -> Result<(), Diagnostic> {
    let Remote { repository, revision, .. } = remote;
    let is_local = repository.text.starts_with(LOCAL);
    let (message, span, help) =
        if repository.text.contains(char::is_control) || !(is_local || is_address(&repository.text)) {
            let help = "write it like \"https://example.org/league.git\", \"git@example.org:league.git\" \
                    or \"file:///home/me/league\"";
            ("a repository's address must be an https, ssh or file one", &repository.span, help)
        } else if is_local && !trusted.contains(&repository.text) {
            let help = "its author must publish that repository and name it by an https or ssh address";
            ("a fetched pack cannot name a repository on this computer", &repository.span, help)
        } else if !is_plain(&revision.text, "._-+/") || revision.text.contains("..") {
            (
                "this cannot be the name of a tag or a commit",
                &revision.span,
                "write it like \"v1.2\" or \"3fa9c1d\"",
            )
        } else {
            return Ok(());
        };
    Err(Diagnostic::error("bad_source", message).at(span, "").help(help))
}

/// Whether it is `https://HOST/PATH`, `ssh://HOST/PATH` or `USER@HOST:PATH`.
fn is_address(address: &str) -> bool {
    let parts = match address.split_once("://") {
        Some(("https" | "ssh", rest)) => rest.split_once('/'),
        Some(_) => None,
        None => address.split_once(':').filter(|(host, _)| host.contains('@')),
    };
    parts.is_some_and(|(host, path)| {
        host.split('@').all(|part| is_plain(part, "._-:"))
            && is_plain(path.trim_start_matches(['/', '~', '_', '.']), "._-+/~%@")
    })
}

/// Whether it begins with a letter or digit, and has nothing else but these signs.
fn is_plain(text: &str, signs: &str) -> bool {
    text.starts_with(char::is_alphanumeric) && text.chars().all(|c| c.is_alphanumeric() || signs.contains(c))
}
