//! Errors that arise while rules run.
//!
//! A fault is interned in a table and travels as a value, its [`FaultCode`]. It becomes a diagnostic only if a result
//! turns out to depend on it.

use std::mem::Discriminant;

use indexmap::IndexMap;
use rustc_hash::FxHashMap;

use super::slot::slot_owner;
use crate::check::Program;
use crate::combat::{FactSlot, Roster};
use crate::diagnostic::words::joined;
use crate::diagnostic::{Diagnostic, Diagnostics, Span};
use crate::layer::DefId;
use crate::limits;
use crate::syntax::ast::Thing;
use crate::tape::FaultCode;

#[derive(Clone, Debug)]
pub enum Fault<'p> {
    /// A read of a fact or outcome that has no value and no default.
    Missing(FactSlot, &'p Span),
    Overflow(&'p Span),
    DivisionByZero(&'p Span),
    /// A look-up outside a table's headings, with the arguments in words if they are known.
    OutsideTable(DefId, Option<String>, &'p Span),
    /// A `one_of` an empty list.
    NothingToPick(&'p Span),
    /// A `roll` of more results than the limit.
    TooManyResults(&'p Span),
    /// A draw that needs more work than the limit, which is given.
    TooMuchWork(&'p Span, u64),
    /// A conflict between clauses that depends on the combat, with the error that the checker prepared for it.
    Conflict(&'p Diagnostic),
    /// Two clauses of one wave that decide an outcome in different ways.
    Contested(FactSlot, &'p Span, &'p Span),
    /// A read of a fact that the combat gives as dice, outside `rolled`.
    Unrolled(FactSlot, &'p Span),
    /// A value that depends on itself for the unit or fighter with this index.
    Circle(DefId, usize, &'p Span),
}

/// What makes two faults the same.
#[derive(Clone, Debug, PartialEq, Eq, Hash)]
struct FaultKey<'p> {
    kind: Discriminant<Fault<'p>>,
    /// Identifies its place in the rules, usually by the address of a span.
    site: usize,
    slot: Option<FactSlot>,
}

/// The table of faults that codes refer to. A fault being here does not mean that any result depends on it.
#[derive(Clone, Debug, Default)]
pub struct Faults<'p> {
    list: Vec<Fault<'p>>,
    indices: FxHashMap<FaultKey<'p>, usize>,
}

/// The facts that one thing lacks.
struct MissingFacts<'p> {
    slots: Vec<FactSlot>,
    /// The read that needed the first of them.
    first_read: &'p Span,
}

impl<'p> Faults<'p> {
    /// Returns a fault's code. One place in the rules has one code, so that states which hold it merge.
    pub(super) fn intern(&mut self, fault: Fault<'p>) -> FaultCode {
        let address = |span: &Span| std::ptr::from_ref(span) as usize;
        let (site, slot) = match &fault {
            // A missing fact is one fault, wherever it is read.
            Fault::Missing(slot, _) => (0, Some(*slot)),
            Fault::Contested(slot, _, span) | Fault::Unrolled(slot, span) => (address(span), Some(*slot)),
            Fault::Conflict(error) => (std::ptr::from_ref(*error) as usize, None),
            // Its message names the arguments, so it is always new.
            Fault::OutsideTable(_, Some(_), _) => (self.list.len(), None),
            Fault::Overflow(span)
            | Fault::DivisionByZero(span)
            | Fault::OutsideTable(_, _, span)
            | Fault::NothingToPick(span)
            | Fault::TooManyResults(span)
            | Fault::Circle(_, _, span)
            | Fault::TooMuchWork(span, _) => (address(span), None),
        };
        let key = FaultKey { kind: std::mem::discriminant(&fault), site, slot };
        let index = *self.indices.entry(key).or_insert(self.list.len());
        if index == self.list.len() {
            self.list.push(fault);
        }
        FaultCode::from_index(index)
    }

    fn get(&self, code: FaultCode) -> Option<&Fault<'p>> {
        self.list.get(code.index())
    }

    /// Returns the fact or outcome that is missing, if that is what the fault is.
    pub fn missing(&self, code: FaultCode) -> Option<FactSlot> {
        if let Some(Fault::Missing(slot, _)) = self.get(code) { Some(*slot) } else { None }
    }

    /// Turns faults into diagnostics. Missing facts come last, in one diagnostic for each owner.
    pub fn report(
        &self,
        codes: impl IntoIterator<Item = FaultCode>,
        program: &Program,
        roster: &Roster,
    ) -> Diagnostics {
        let mut diagnostics = Diagnostics::default();
        let mut by_owner: IndexMap<(Thing, usize), MissingFacts<'_>> = IndexMap::new();
        for fault in codes.into_iter().filter_map(|code| self.get(code)) {
            if let Fault::Missing(slot, span) = fault {
                let entry = by_owner.entry(slot_owner(program, *slot));
                entry.or_insert(MissingFacts { slots: Vec::new(), first_read: span }).slots.push(*slot);
            } else {
                diagnostics.push(fault.diagnostic(program, roster));
            }
        }
        for ((thing, index), missing) in by_owner {
            diagnostics.push(missing.diagnostic(thing, index, program, roster));
        }
        diagnostics
    }
}

impl MissingFacts<'_> {
    fn diagnostic(mut self, thing: Thing, index: usize, program: &Program, roster: &Roster) -> Diagnostic {
        self.slots.sort_unstable();
        self.slots.dedup();
        let describe = |slot: &FactSlot| {
            let key = slot_name(program, roster, *slot);
            match program.rulebook.definitions[slot.id()].given_title() {
                Some(title) => format!("`{key}` ({title})"),
                None => format!("`{key}`"),
            }
        };
        let needs = joined(self.slots.iter().map(describe), "and");
        let help = format!(
            "add {} to the combat; the rule that asks is at {}",
            if self.slots.len() == 1 { "it" } else { "them" },
            self.first_read.file_and_line()
        );
        Diagnostic::error("missing_fact", format!("the rules need {needs} for {}", roster.name(thing, index)))
            .maybe_at(roster.named(thing, index).map(|named| &named.span), "not given here")
            .help(help)
    }
}

impl Fault<'_> {
    /// [`Faults::report`] words `Missing` itself, and never passes one here.
    fn diagnostic(&self, program: &Program, roster: &Roster) -> Diagnostic {
        match self {
            Self::Missing(_, span) | Self::Overflow(span) => {
                Diagnostic::error("overflow", "this works out to a number that is too large")
                    .at(span, "")
                    .help("cap it with `min(...)`")
            }
            Self::DivisionByZero(span) => {
                Diagnostic::error("division_by_zero", "in this combat, this divides by zero")
                    .at(span, "")
                    .help("guard it, as in `if n > 0 then total / n else 0`")
            }
            Self::OutsideTable(id, arguments, span) => {
                let table = &program.rulebook.definitions[*id];
                let case = arguments.as_deref().unwrap_or("a case that can come up");
                Diagnostic::error(
                    "outside_table",
                    format!("the table `{}` has no result for {case}", table.name()),
                )
                .at(span, "looked up here")
                .at(table.span(), "the table")
                .help("add that row or column, or leave the last heading open, as in `5..`")
            }
            Self::NothingToPick(span) => {
                Diagnostic::error("empty_list", "in this combat, `one_of` has nothing to pick from")
                    .at(span, "")
                    .help("guard it with `any(...)`")
            }
            Self::TooManyResults(span) => {
                let message = format!("this asks for more than the limit of {} results", limits::ROLL);
                Diagnostic::error("limit", message).at(span, "")
            }
            Self::TooMuchWork(span, limit) => too_much_work("rolling these dice", span, *limit),
            Self::Conflict(error) => (*error).clone(),
            Self::Unrolled(slot, span) => {
                let (thing, index) = slot_owner(program, *slot);
                let (key, who) = (slot_name(program, roster, *slot), roster.name(thing, index));
                Diagnostic::error("misplaced_dice", format!("`{key}` is rolled for {who}, but a rule needs it as a number"))
                    .maybe_at(roster.given.get(slot).map(|(_, given)| given), "given as dice")
                    .at(span, "read here")
                    .help("give a number, or have the rule that leads here ask for `rolled(...)`, `lowest_roll(...)` or `highest_roll(...)`")
            }
            Self::Circle(id, owner, span) => {
                let definition = &program.rulebook.definitions[*id];
                let who = roster.name(definition.owner().unwrap_or(Thing::Combat), *owner);
                Diagnostic::error(
                    "cycle",
                    format!("in this combat, `{}` of {who} depends on itself", definition.key()),
                )
                .at(span, "this goes round in a circle, or down too long a chain")
                .help("a value may read the same value of another, as long as that never leads back")
            }
            Self::Contested(slot, first, second) => {
                let (thing, index) = slot_owner(program, *slot);
                let message = format!(
                    "`{}` of {} is decided in two ways at once",
                    slot_name(program, roster, *slot),
                    roster.name(thing, index)
                );
                let error = Diagnostic::error("contested_outcome", message).at(second, "by this");
                let error = if first == second { error } else { error.at(first, "and by this") };
                error.help("within a wave, `add`s sum but `set`s must agree: give the clauses different `when`s, or use two steps")
            }
        }
    }
}

/// Returns the name of a fact or outcome, with the other end if it is a relation.
fn slot_name(program: &Program, roster: &Roster, slot: FactSlot) -> String {
    let name = program.rulebook.definitions[slot.id()].name();
    match program.checked[slot.id()].stored.and_then(|stored| stored.per) {
        Some(per) => format!("{name}({})", roster.name(per, slot.other())),
        None => name.to_owned(),
    }
}

pub(super) fn too_much_work(what: &str, span: &Span, limit: u64) -> Diagnostic {
    Diagnostic::error("limit", format!("{what} takes more than the limit of {limit} steps of work for a round"))
        .at(span, "the work ran out here")
        .help("look for lists within lists, or rolls within rolls; if the rules are sound, raise the limit with `--effort`")
}
