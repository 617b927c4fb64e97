//! Validates references to git repositories, and names the files in them.

use super::path::normalize;
use crate::diagnostic::{Diagnostic, Span};
use crate::syntax::ast::{Base, Item, Remote};

/// The prefix of the address of a repository on this computer.
pub const LOCAL: &str = "file:///";

/// Returns the folder that stands for a repository in the names of its files, such as `league@v1.2`.
pub fn folder(repository: &str, revision: &str) -> String {
    let path = repository.trim_end_matches('/').trim_end_matches(".git").trim_end_matches('/');
    format!("{}@{revision}", path.rsplit(['/', ':']).next().unwrap_or(path))
}

/// Returns the name of a remote file in messages and bundles, such as `league@v1.2/league.rules`.
pub(super) fn file_name(remote: &Remote) -> String {
    format!("{}/{}", folder(&remote.repository.text, &remote.revision.text), normalize(&remote.path.text))
}

/// Tells a remote file from one with the same name in another repository, for a bundle's `where` line.
pub fn qualified_name(file_name: &str, repository: &str) -> String {
    format!("{file_name} from {repository}")
}

/// Returns the address of each repository that an `extends` among `items` names.
pub(super) fn repositories(items: &[Item]) -> Vec<String> {
    let mut addresses = Vec::new();
    for item in items {
        let Item::Extends(bases) = item else { continue };
        for base in bases {
            if let Base::Remote(remote) = base {
                addresses.push(remote.repository.text.clone());
            }
        }
    }
    addresses
}

/// Rejects anything that git could take for an option, a command or another protocol.
///
/// A repository on this computer must be among the `trusted` ones, so that a stranger's pack cannot read it.
pub(super) fn validate(remote: &Remote, trusted: &[String]) -> Result<(), Diagnostic> {
    let Remote { repository, revision, .. } = remote;
    let reject = |span: &Span, message: &str, help: &str| {
        Err(Diagnostic::error("bad_source", message).at(span, "").help(help))
    };
    let is_local = repository.text.starts_with(LOCAL);
    if repository.text.contains(char::is_control) || !(is_local || is_network_address(&repository.text)) {
        return reject(
            &repository.span,
            "a repository's address must be an https, ssh or file one",
            "write it like \"https://example.org/league.git\", \"git@example.org:league.git\" \
             or \"file:///home/me/league\"",
        );
    }
    if is_local && !trusted.contains(&repository.text) {
        return reject(
            &repository.span,
            "a fetched pack cannot name a repository on this computer",
            "its author must publish that repository and name it by an https or ssh address",
        );
    }
    if !is_revision(&revision.text) {
        return reject(
            &revision.span,
            "this cannot be the name of a tag or a commit",
            "write it like \"v1.2\" or \"3fa9c1d\"",
        );
    }
    Ok(())
}

/// Whether it holds only what git allows in the name of a tag, and cannot be taken for an option.
fn is_revision(text: &str) -> bool {
    !text.is_empty()
        && !text.starts_with(['-', '.', '/'])
        && !text.contains(|c: char| c.is_control() || c.is_whitespace() || r"~^:?*[\".contains(c))
        && !text.contains("..")
        && !text.contains("@{")
}

/// Whether it is `https://HOST/PATH`, `ssh://HOST/PATH` or `USER@HOST:PATH`.
fn is_network_address(address: &str) -> bool {
    let host_and_path = match address.split_once("://") {
        Some(("https" | "ssh", rest)) => rest.split_once('/'),
        Some(_) => None,
        None => address.split_once(':').filter(|(host, _)| host.contains('@')),
    };
    host_and_path.is_some_and(|(host, path)| {
        host.split('@').all(|part| is_safe_word(part, "._-:"))
            && is_safe_word(path.trim_start_matches(['/', '~', '_', '.']), "._-+/~%@")
    })
}

/// Whether it begins with a letter or digit, and holds only letters, digits and the given `punctuation`.
fn is_safe_word(text: &str, punctuation: &str) -> bool {
    text.starts_with(char::is_alphanumeric)
        && text.chars().all(|c| c.is_alphanumeric() || punctuation.contains(c))
}
