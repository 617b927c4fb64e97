//! Builds a draft from an example in a rule file.
//!
//! An example that is `like` another starts from that one's draft. A side, unit or fighter whose name is there
//! already has its keys overridden, and any other is added.

use super::draft::{Draft, DraftReader, Keys, PartyDraft, UnitDraft, too_large_error};
use super::{NAME_LISTS, fold_name};
use crate::diagnostic::{Diagnostics, Span};
use crate::limits;
use crate::syntax::ast::{Data, Datum, Example, KeyValue, Party, Printed, StringLiteral};
use crate::syntax::fill_placeholder;

impl Draft {
    /// Returns the combat of an example. `like` is that of the example which it builds on, if there is one.
    pub fn from_example(example: &Example, like: Option<Self>) -> Result<Self, Diagnostics> {
        let (keys, sides, units) = match like {
            Some(like) => (like.keys, like.sides, like.units),
            None => (Keys::new(), Vec::new(), Vec::new()),
        };
        let (span, title) = (example.title.span.clone(), Some(example.title.text.clone()));
        let mut draft = Self { title, keys, sides, ..Self::of_units(span, units) };
        // Merging takes quadratic time, so a rough limit applies now. The exact one applies on binding.
        if count_parties(example).max(draft.units.len()) > 2 * limits::FIGHTERS {
            return Err(too_large_error(&draft.span).into());
        }
        let mut merger = ExampleMerger { reader: DraftReader::default(), title: &example.title.span };
        draft.keys.extend(merger.reader.keys(example.entries.clone()));
        for side in &example.sides {
            merger.merge_party(&mut draft.sides, side);
            for unit in &side.members {
                merger.merge_unit(&mut draft.units, side, unit);
            }
        }
        // A side with no keys must not linger if a later example moves all its units elsewhere.
        draft.sides.retain(|side| !side.keys.is_empty());
        merger.reader.finish()?;
        Ok(draft)
    }
}

impl Draft {
    /// Returns a combat of two blank units, one of which has a printed name, with 2 for any `X`.
    pub fn with_name(printed: &Printed) -> Self {
        let name = &printed.names[0].literal;
        let span = name.span.clone();
        let literal = |text: &str| StringLiteral { text: text.to_owned(), span: span.clone() };
        let unit = |side: &str, keys| UnitDraft {
            own: PartyDraft::new(literal(side), keys),
            side: literal(side),
            fighters: Vec::new(),
            like: None,
        };
        let datum = Datum { value: Data::Text(fill_placeholder(&name.text, "2")), span: span.clone() };
        let keys = Keys::from([(NAME_LISTS[0].to_owned(), KeyValue { key: literal(NAME_LISTS[0]), datum })]);
        let units = vec![unit("Red", keys), unit("Blue", Keys::new())];
        Self::of_units(span, units)
    }
}

/// The number of sides, units and fighters that an example writes out.
fn count_parties(example: &Example) -> usize {
    let units = example.sides.iter().flat_map(|side| &side.members);
    example.sides.len() + units.map(|unit| 1 + unit.members.len()).sum::<usize>()
}

/// Merges the parties of one example into those that it inherits.
struct ExampleMerger<'a> {
    reader: DraftReader,
    /// The span of the example's title, which marks where its text begins.
    title: &'a Span,
}

impl ExampleMerger<'_> {
    /// Merges a side or a fighter.
    fn merge_party(&mut self, parties: &mut Vec<PartyDraft>, party: &Party) {
        let keys = self.reader.keys(party.entries.clone());
        match parties.iter_mut().find(|old| self.is_overridden_by(old, party)) {
            Some(old) => old.keys.extend(keys),
            None => parties.push(PartyDraft::new(party.name.clone(), keys)),
        }
    }

    fn merge_unit(&mut self, units: &mut Vec<UnitDraft>, side: &Party, unit: &Party) {
        let index = units.iter().position(|old| self.is_overridden_by(&old.own, unit)).unwrap_or(units.len());
        if index == units.len() {
            let party = PartyDraft::new(unit.name.clone(), Keys::new());
            units.push(UnitDraft { own: party, side: side.name.clone(), fighters: Vec::new(), like: None });
        }
        let merged = &mut units[index];
        merged.own.name = unit.name.clone();
        merged.side = side.name.clone();
        merged.own.keys.extend(self.reader.keys(unit.entries.clone()));
        for fighter in &unit.members {
            self.merge_party(&mut merged.fighters, fighter);
        }
    }

    /// Whether `old` is inherited and has the name of `party`.
    ///
    /// A name that this example itself repeats is not merged, so that it is reported as a duplicate later.
    fn is_overridden_by(&self, old: &PartyDraft, party: &Party) -> bool {
        let span = &old.name.span;
        let is_in_this_example = span.source == self.title.source
            && (self.title.start..party.name.span.start).contains(&span.start);
        !is_in_this_example && fold_name(&old.name.text) == fold_name(&party.name.text)
    }
}
