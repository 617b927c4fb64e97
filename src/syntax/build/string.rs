//! Builds strings, and templates: the strings that have holes for expressions.

use super::Builder;
use super::expression::parse_expression;
use crate::diagnostic::Diagnostic;
use crate::syntax::ast::{StringLiteral, Template, TemplatePart};
use crate::syntax::grammar::Rule;
use crate::syntax::parse_tree::Pair;
use crate::syntax::token::is_blank;

impl Builder<'_> {
    /// Builds a string from its quoted form, or from a bare word where the grammar allows one.
    pub(super) fn string(&self, pair: &Pair<'_>) -> StringLiteral {
        let text = match pair.as_rule() {
            Rule::string => unescape(strip_quotes(pair.as_str())),
            _ => pair.as_str().to_owned(),
        };
        StringLiteral { text, span: self.span(pair) }
    }

    /// Builds a template. To the grammar it is a plain string, so each hole is parsed here.
    pub(super) fn template(&mut self, pair: &Pair<'_>) -> Option<Template> {
        let mut rest = strip_quotes(pair.as_str());
        let opening_quote = pair.as_str().chars().next()?;
        let contents_end = self.span(pair).start + opening_quote.len_utf8() + rest.len();
        let mut parts = Vec::new();
        while let Some(brace) = find_unescaped_brace(rest) {
            parts.push(TemplatePart::Text(unescape(&rest[..brace])));
            rest = &rest[brace + 1..];
            let start = contents_end - rest.len();
            let Some((hole, after)) = rest.split_once('}') else {
                let error = Diagnostic::error("unclosed", "this `{` is never closed")
                    .at(&self.source.span(start - 1..start), "it opens here")
                    .help("add `}` after the expression, or write `\\{` for a plain brace");
                return self.fail(error);
            };
            parts.push(self.hole(hole, start)?);
            rest = after;
        }
        parts.push(TemplatePart::Text(unescape(rest)));
        Some(Template(parts))
    }

    /// Builds `EXPRESSION` or `EXPRESSION: SINGULAR|PLURAL`, which begins at `start` in the source.
    fn hole(&mut self, hole: &str, start: usize) -> Option<TemplatePart> {
        let (expression, forms) = match hole.split_once(':') {
            Some((expression, forms)) => {
                let (singular, plural) = forms.split_once('|').unwrap_or((forms, forms));
                (expression, Some((unescape(singular.trim()), unescape(plural.trim()))))
            }
            None => (hole, None),
        };
        let expr = parse_expression(self.source, start..start + expression.len(), self.diagnostics)?;
        Some(TemplatePart::Hole { expr, forms })
    }
}

fn find_unescaped_brace(text: &str) -> Option<usize> {
    text.match_indices('{').map(|(offset, _)| offset).find(|offset| !text[..*offset].ends_with('\\'))
}

/// Removes the first and last characters of a string token, whichever quotation marks they are.
pub fn strip_quotes(string: &str) -> &str {
    let mut chars = string.chars();
    chars.next();
    chars.next_back();
    chars.as_str()
}

/// Resolves escapes, and turns each line break, with the space around it, into one space.
fn unescape(raw: &str) -> String {
    let mut text = String::with_capacity(raw.len());
    let mut chars = raw.chars().peekable();
    while let Some(c) = chars.next() {
        match c {
            // A backslash before any other character stays, as in a Windows path.
            '\\' => text.push(chars.next_if(|next| "\"“”„\\{}".contains(*next)).unwrap_or('\\')),
            '\n' | '\r' => {
                text.truncate(text.trim_end().len());
                while chars.next_if(|next| is_blank(*next)).is_some() {}
                text.push(' ');
            }
            '\u{a0}' => text.push(' '),
            _ => text.push(c),
        }
    }
    text
}
