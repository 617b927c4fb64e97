//! Follows `extends` and `include` from some rulesets, and returns them as a stack of parsed layers.
//!
//! `builder` does the walk. `file` resolves each path that it meets, according to where the file that names it
//! lives: among the user's files, the `shipped` ones, in a git repository (`remote`) or in a `bundle`.

mod builder;
mod bundle;
mod file;
mod loader;
mod name;
mod path;
mod prefetch;
pub mod remote;
pub mod shipped;
mod stack;

pub use loader::Loader;
pub use name::{relative_path, shipped_name};
pub use path::resolve_relative;
pub use stack::{Layer, ResolvedPath, Stack};

use crate::diagnostic::Diagnostics;
use crate::syntax::Examples;
use crate::syntax::token::is_blank;
use builder::StackBuilder;
use prefetch::Prefetcher;

/// The ruleset that every other extends.
pub const CORE: &str = "core";

/// Loads rulesets, each a shipped name or a path. Returns `None` if a file is missing or unusable.
pub fn load(
    names: &[String],
    shipped_examples: Examples,
    loader: &dyn Loader,
    diagnostics: &mut Diagnostics,
) -> Option<Stack> {
    let mut builder = StackBuilder::new(loader, Prefetcher::new(shipped_examples), diagnostics);
    // Every root is loaded even after one has failed, so that all their errors are reported.
    let roots: Vec<Option<usize>> = names.iter().map(|name| builder.load_root(name)).collect();
    let roots: Vec<usize> = roots.into_iter().collect::<Option<_>>()?;
    Some(builder.finish(&roots))
}

/// Normalises line breaks, spaces and tabs, which editors and git change without being asked.
pub fn normalize_whitespace(text: &str) -> String {
    let normalize_line =
        |line: &str| line.split(is_blank).filter(|word| !word.is_empty()).collect::<Vec<_>>().join(" ");
    let lines: Vec<String> = text.replace("\r\n", "\n").split(['\n', '\r']).map(normalize_line).collect();
    lines.join("\n").trim_end().to_owned()
}
