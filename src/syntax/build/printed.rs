//! Builds a `printed`.

use super::{Builder, keyword};
use crate::diagnostic::Diagnostic;
use crate::limits;
use crate::syntax::LooseName;
use crate::syntax::ast::{Printed, PrintedName};
use crate::syntax::grammar::Rule;
use crate::syntax::parse_tree::Pair;

impl Builder<'_> {
    pub(super) fn printed(&mut self, pair: Pair<'_>) -> Option<Printed> {
        let mut printed = Printed {
            names: Vec::new(),
            entries: Vec::new(),
            assumes: None,
            no_bearing: None,
            notes: Vec::new(),
        };
        let mut no_bearing = None;
        for part in pair.into_inner() {
            match part.as_rule() {
                Rule::string => printed.names.push(self.printed_name(&part)?),
                Rule::entry => printed.entries.push(self.entry(part)?),
                Rule::remark if keyword(&part).starts_with("assumes") => {
                    printed.assumes = Some(self.note(part)?.text);
                }
                Rule::remark => {
                    no_bearing = Some(self.span(&part.clone().into_inner().next()?));
                    printed.no_bearing = Some(self.note(part)?.text);
                }
                Rule::note => printed.notes.push(self.note(part)?),
                _ => {}
            }
        }
        if let (Some(no_bearing), Some(entry)) = (no_bearing, printed.entries.first()) {
            let error = Diagnostic::error("misplaced", "a name that has no bearing cannot give keys")
                .at(&entry.key.span, "this gives one")
                .at(&no_bearing, "")
                .help("take out one or the other");
            return self.fail(error);
        }
        if printed.entries.len() > limits::CLAUSES {
            let error = Diagnostic::too_many("this printed name", limits::CLAUSES, "keys");
            return self.fail(error.at(&printed.names.first()?.literal.span, ""));
        }
        Some(printed)
    }

    fn printed_name(&mut self, pair: &Pair<'_>) -> Option<PrintedName> {
        let literal = self.string(pair);
        let loose = LooseName::new(&literal.text);
        if loose.key.is_empty() {
            let error = Diagnostic::error("bad_value", "a printed name needs some letters");
            return self.fail(error.at(&literal.span, ""));
        }
        Some(PrintedName { literal, loose })
    }
}
