//! Checks how amendments change a definition's header, which is all that comes before its clauses.

use super::{Definition, Origin, Rulebook};
use crate::diagnostic::{Diagnostic, Diagnostics, Span};
use crate::syntax::ast::Declaration;
use crate::syntax::commas;

/// Returns one field of a header as text, if the amendment sets it.
type HeaderField = fn(&Declaration) -> Option<String>;

/// The fields that an amendment may set, each with the words that name it in a conflict.
const FIELDS: [(&str, HeaderField); 4] = [
    ("the type of", |edit| edit.storage.as_ref().map(ToString::to_string)),
    ("who earns", Declaration::earners),
    ("who acts in", |edit| edit.actors.as_ref().map(commas)),
    ("the waves of", |edit| edit.keys.as_ref().map(commas)),
];

/// One amendment's setting of a field.
struct FieldEdit<'a> {
    origin: Origin,
    span: &'a Span,
    text: String,
}

impl Rulebook {
    /// Reports siblings that set one field differently, and amendments that change the parameters.
    pub(super) fn check_header(&self, definition: &Definition, diagnostics: &mut Diagnostics) {
        for (description, field) in FIELDS {
            // The edits that no later one overrides. If there are several, they come from siblings.
            let mut in_force: Vec<FieldEdit<'_>> = Vec::new();
            for (origin, amendment) in &definition.amendments {
                if let Some(text) = field(amendment) {
                    in_force.retain(|earlier| !self.overrides(*origin, earlier.origin));
                    in_force.push(FieldEdit { origin: *origin, span: &amendment.name.span, text });
                }
            }
            if let Some([first, second]) = in_force.windows(2).find(|pair| pair[0].text != pair[1].text) {
                let subject = format!("{description} `{}`", definition.key());
                diagnostics.push(self.conflict_error(
                    &subject,
                    (first.origin, first.span),
                    (second.origin, second.span),
                ));
            }
        }
        check_parameters(definition, diagnostics);
    }
}

/// An amendment may repeat the declaration's parameters or omit them, but not change them.
fn check_parameters(definition: &Definition, diagnostics: &mut Diagnostics) {
    let changes_them = |amendment: &Declaration| {
        !amendment.parameters.is_empty()
            && commas(&amendment.parameters) != commas(&definition.declaration.parameters)
    };
    if let Some((_, amendment)) = definition.amendments.iter().find(|(_, amendment)| changes_them(amendment))
    {
        let message = format!("an amendment cannot change the parameters of `{}`", definition.key());
        let error = Diagnostic::error("misplaced", message)
            .at(&amendment.name.span, "")
            .at(definition.span(), "declared here")
            .help("leave the brackets out, and use the declaration's names");
        diagnostics.push(error);
    }
}
