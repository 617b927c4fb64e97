//! What a file may name: a shipped ruleset, or another `.rules` file by relative path.

use super::{Loader, shipped};
use crate::diagnostic::words::{suggestion, suggestion_or_list};
use crate::diagnostic::{Diagnostic, Span};
use crate::syntax::ast::StringLiteral;

/// The name as it is shipped, whatever its letter case, and with hyphens or spaces for underscores.
pub fn shipped_name(typed: &str, span: Option<&Span>, loader: &dyn Loader) -> Result<String, Diagnostic> {
    let name = typed.trim().to_lowercase().replace([' ', '-'], "_");
    if !name.trim_start_matches(shipped::COOKBOOK).contains(['/', '\\'])
        && loader.shipped(&format!("{name}.rules")).is_some()
    {
        return Ok(name);
    }
    let rulesets: Vec<&str> = shipped::names().filter(|name| !name.contains('/')).collect();
    let near = suggestion(&name, shipped::names())
        .or_else(|| suggestion_or_list(&name, &rulesets, "the shipped rulesets are"));
    let help =
        format!("{}\nname a file of your own by its path, as in \"{typed}.rules\"", near.unwrap_or_default());
    Err(Diagnostic::error("unknown_ruleset", format!("no shipped ruleset is called `{typed}`"))
        .maybe_at(span, "")
        .help(help))
}

/// The path with `/` between its parts.
pub fn relative_path(path: &StringLiteral) -> Result<String, Diagnostic> {
    let text = path.text.replace('\\', "/");
    if !text.starts_with('/') && !text.contains(':') && text.to_lowercase().ends_with(".rules") {
        return Ok(text);
    }
    let help = if shipped::names().any(|name| name == text) {
        format!("a shipped ruleset is named without quotes: `{text}`")
    } else {
        "write a path from this file's own folder, such as \"club.rules\" or \"../league/base.rules\""
            .to_owned()
    };
    Err(Diagnostic::error("bad_path", "a file can name only other `.rules` files, by relative path")
        .at(&path.span, "")
        .help(help))
}
