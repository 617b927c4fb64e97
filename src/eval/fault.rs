//! What can go wrong while rules run. A fault is a value until a result depends on it, and then a diagnostic.

use rustc_hash::FxHashMap;

use crate::check::Program;
use crate::combat::{FactSlot, Roster};
use crate::diagnostic::words::joined;
use crate::diagnostic::{Diagnostic, Diagnostics, Span};
use crate::layer::DefId;
use crate::limits;
use crate::syntax::ast::Thing;
use crate::tape::op::{fault, fault_number};

#[derive(Clone, Debug)]
pub enum Fault<'p> {
    Missing(FactSlot, &'p Span),
    Overflow(&'p Span),
    DivisionByZero(&'p Span),
    /// A look-up outside a table's headings, with the arguments if they are known.
    OutsideTable(DefId, Option<String>, &'p Span),
    NothingToPick(&'p Span),
    TooManyResults(&'p Span),
    TooMuchWork(&'p Span, u64),
    Clash(&'p Diagnostic),
    /// Two clauses of one wave that both decide an outcome.
    Contested(FactSlot, &'p Span, &'p Span),
}

#[derive(Clone, Debug, Default)]
pub struct Faults<'p> {
    list: Vec<Fault<'p>>,
    numbers: FxHashMap<(std::mem::Discriminant<Fault<'p>>, usize, Option<FactSlot>), usize>,
}

impl<'p> Faults<'p> {
    /// The value that stands for a fault. One place in the rules gives one value, so that equal states merge.
    pub fn raise(&mut self, raised: Fault<'p>) -> i64 {
        let address = |span: &Span| std::ptr::from_ref(span) as usize;
        let (place, slot) = match &raised {
            Fault::Missing(slot, _) => (0, Some(*slot)),
            Fault::Contested(slot, _, span) => (address(span), Some(*slot)),
            Fault::Clash(error) => (std::ptr::from_ref(*error) as usize, None),
            Fault::OutsideTable(_, Some(_), _) => (self.list.len(), None),
            Fault::Overflow(span)
            | Fault::DivisionByZero(span)
            | Fault::OutsideTable(_, _, span)
            | Fault::NothingToPick(span)
            | Fault::TooManyResults(span)
            | Fault::TooMuchWork(span, _) => (address(span), None),
        };
        let number =
            *self.numbers.entry((std::mem::discriminant(&raised), place, slot)).or_insert(self.list.len());
        if number == self.list.len() {
            self.list.push(raised);
        }
        fault(number)
    }

    /// The fact or outcome that is missing, if that is what the fault is.
    pub fn missing(&self, value: i64) -> Option<FactSlot> {
        if let Some(Fault::Missing(slot, _)) = self.list.get(fault_number(value)) {
            Some(*slot)
        } else {
            None
        }
    }

    /// Explains faults that results depend on. Missing facts are gathered by their owner.
    pub fn report(
        &self,
        values: impl IntoIterator<Item = i64>,
        program: &Program,
        combat: &Roster,
    ) -> Diagnostics {
        let mut diagnostics = Diagnostics::default();
        let mut lacks: indexmap::IndexMap<(Thing, usize), (Vec<FactSlot>, &Span)> = indexmap::IndexMap::new();
        for raised in values.into_iter().filter_map(|value| self.list.get(fault_number(value))) {
            match raised {
                Fault::Missing(slot, span) => {
                    lacks.entry(owner(program, *slot)).or_insert((Vec::new(), span)).0.push(*slot)
                }
                other => diagnostics.push(explain(other, program, combat)),
            }
        }
        for ((thing, index), (mut slots, span)) in lacks {
            slots.sort_unstable();
            slots.dedup();
            let keys: Vec<String> = slots.iter().map(|slot| key(program, combat, *slot)).collect();
            let titled = |(key, slot): (&String, &FactSlot)| match program.rulebook.definitions[slot.id()]
                .given_title()
            {
                Some(title) => format!("`{key}` ({title})"),
                None => format!("`{key}`"),
            };
            let needs = joined(keys.iter().zip(&slots).map(titled), "and");
            let error = Diagnostic::error(
                "missing_fact",
                format!("the rules need {needs} for {}", combat.name(thing, index)),
            );
            let help = format!(
                "add {} to the combat; the rule that asks is at {}",
                if slots.len() == 1 { "it" } else { "them" },
                span.place()
            );
            diagnostics.push(
                error
                    .maybe_at(combat.named(thing, index).map(|named| &named.span), "not given here")
                    .help(help),
            );
        }
        diagnostics
    }
}

pub fn owner(program: &Program, slot: FactSlot) -> (Thing, usize) {
    (program.rulebook.definitions[slot.id()].owner().unwrap_or(Thing::Combat), slot.owner())
}

fn key(program: &Program, combat: &Roster, slot: FactSlot) -> String {
    let name = program.rulebook.definitions[slot.id()].name();
    match program.checked[slot.id()].stored.and_then(|stored| stored.per) {
        Some(per) => format!("{name}({})", combat.name(per, slot.other())),
        None => name.to_owned(),
    }
}

fn explain(raised: &Fault<'_>, program: &Program, combat: &Roster) -> Diagnostic {
    match raised {
        Fault::Missing(_, span) | Fault::Overflow(span) => {
            Diagnostic::error("overflow", "this works out to a number that is too large")
                .at(span, "")
                .help("cap it with `min(...)`")
        }
        Fault::DivisionByZero(span) => {
            Diagnostic::error("division_by_zero", "in this combat, this divides by zero")
                .at(span, "")
                .help("guard it, as in `if n > 0 then total / n else 0`")
        }
        Fault::OutsideTable(id, arguments, span) => {
            let table = &program.rulebook.definitions[*id];
            let case = arguments.as_ref().map_or_else(|| "a case that can come up".to_owned(), Clone::clone);
            Diagnostic::error(
                "outside_table",
                format!("the table `{}` has no result for {case}", table.name()),
            )
            .at(span, "looked up here")
            .at(table.span(), "the table")
            .help("add that row or column, or leave the last heading open, as in `5..`")
        }
        Fault::NothingToPick(span) => {
            Diagnostic::error("empty_list", "in this combat, `one_of` has nothing to pick from")
                .at(span, "")
                .help("guard it with `any(...)`")
        }
        Fault::TooManyResults(span) => Diagnostic::error(
            "limit",
            format!("this asks for more than the limit of {} results", limits::ROLL),
        )
        .at(span, ""),
        Fault::TooMuchWork(span, allowance) => super::too_much_work("rolling these dice", span, *allowance),
        Fault::Clash(error) => (*error).clone(),
        Fault::Contested(slot, first, second) => {
            let (thing, index) = owner(program, *slot);
            let message = format!(
                "`{}` of {} is decided in two ways at once",
                key(program, combat, *slot),
                combat.name(thing, index)
            );
            let error = Diagnostic::error("contested_outcome", message).at(second, "by this");
            let error = if first == second { error } else { error.at(first, "and by this") };
            error.help("within a wave, `add`s sum but `set`s must agree: give the clauses different `when`s, or use two steps")
        }
    }
}
