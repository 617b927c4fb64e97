//! Completes the advice for an `amend` or `remove` that lacks its kind, which the parser cannot know.

use super::{Definition, Rulebook};
use crate::diagnostic::words::{nearest, quoted};
use crate::diagnostic::{Diagnostic, Diagnostics};
use crate::syntax::token::code_tokens;
use crate::syntax::{LACKS_AMEND, LACKS_KIND, fold_key};

impl Rulebook {
    /// Gives each such error the heading to write, if these rules have the name or one like it.
    pub fn advise_on_missing_kinds(&self, diagnostics: &mut Diagnostics) {
        let lacks_kind = |error: &Diagnostic| [LACKS_AMEND, LACKS_KIND].contains(&error.message());
        if diagnostics.iter().any(lacks_kind) {
            let advice = |error: &Diagnostic| lacks_kind(error).then(|| self.heading_help(error)).flatten();
            diagnostics.amend(|error| error.clone().maybe_help(advice(error)));
        }
    }

    fn heading_help(&self, error: &Diagnostic) -> Option<String> {
        // The label is on the first word of the name.
        let (span, _) = error.labels().first()?;
        let (text, line) = (span.source.text(), span.source.line(span.line())?);
        let words: Vec<_> =
            code_tokens(text, span.start..line.end).take(3).map(|it| fold_key(it.text)).collect();
        let (owner, name) = match &words[..] {
            [owner, dot, name] if dot == "." => (Some(owner.as_str()), name),
            words => (None, words.first()?),
        };
        let removes =
            code_tokens(text, line.start..span.start).last().is_some_and(|it| it.is_any(&["remove"]));
        let verb = if removes { "remove" } else { "amend" };

        let is_called = |it: &&Definition| it.edits().any(|(_, edit)| edit.is_called(name));
        let mut meant: Vec<&Definition> = self.definitions.values().filter(is_called).collect();
        let has_owner = |it: &&Definition| it.owner().map(|thing| thing.word()) == owner;
        if meant.iter().any(has_owner) {
            meant.retain(has_owner);
        }
        let headings = |meant: Vec<&Definition>| {
            quoted(meant.iter().map(|it| format!("{verb} {} {}", it.kind(), it.key())), "or")
        };
        if !meant.is_empty() {
            return Some(format!("begin it with {}", headings(meant)));
        }
        let near = nearest(name, self.definitions.values().map(Definition::name));
        meant.extend(self.definitions.values().filter(|it| near.iter().any(|name| name == it.name())));
        (!meant.is_empty()).then(|| format!("did you mean {}?", headings(meant)))
    }
}
