//! Compares two tables by what they give, however their headings are cut.

use std::collections::BTreeSet;

use super::changes::EditTarget;
use super::ledger::{Finding, Saying};
use crate::check::Program;
use crate::layer::Definition;
use crate::limits;
use crate::show;
use crate::syntax::ast::{Bounds, Covers, Literal};
use crate::syntax::commas;

type TableRef<'a> = (&'a Program, &'a Definition);

/// The rows of a table that only one ruleset has, or of two that cannot be compared cell by cell.
pub fn rows(old: Option<&Definition>, new: Option<&Definition>) -> Vec<Finding> {
    let [old, new] = [old, new].map(|table| {
        let edits = table.into_iter().flat_map(Definition::edits);
        edits.flat_map(|(origin, edit)| {
            show::rows(edit).into_iter().map(move |row| Some(Saying::new(row, origin, &edit.name.span)))
        })
    });
    let gone = old.map(|row| Finding::new(EditTarget::Row, None, row, None));
    gone.chain(new.map(|row| Finding::new(EditTarget::Row, None, None, row))).collect()
}

pub fn compare(old: TableRef<'_>, new: TableRef<'_>) -> Vec<Finding> {
    let parameters = &new.1.declaration.parameters;
    if cells(old.1).eq(cells(new.1)) {
        return Vec::new();
    }
    let axes: Vec<Vec<Covers>> = (0..parameters.len()).map(|axis| cases([old.1, new.1], axis)).collect();
    let is_alike = old.1.kind() == new.1.kind() && old.1.declaration.parameters.len() == parameters.len();
    let size: usize = axes.iter().map(Vec::len).product();
    let Some((last, outer)) = axes.split_last().filter(|_| is_alike && size <= 4 * limits::CELLS) else {
        return rows(Some(old.1), Some(new.1));
    };
    let lines: Vec<Option<&Covers>> =
        outer.first().map_or(vec![None], |axis| axis.iter().map(Some).collect());
    let mut found = Vec::new();
    for line in lines {
        let results = |case| {
            let at: Vec<&Covers> = line.into_iter().chain([case]).collect();
            (case, [old, new].map(|table| look_up(table, &at)))
        };
        let results: Vec<_> = last.iter().map(results).collect();
        let gist =
            |it: &Option<(&Literal, Saying)>| it.as_ref().map(|(value, it)| ((*value).clone(), it.origin));
        for run in results.chunk_by(|(_, a), (_, b)| a.iter().map(gist).eq(b.iter().map(gist))) {
            let [old, new] = run[0].1.clone();
            if old.as_ref().map(|it| it.0) != new.as_ref().map(|it| it.0) {
                let run: Vec<&Covers> = run.iter().map(|(case, _)| *case).collect();
                let headings = line.map(|line| named(&[line])).into_iter().chain([named(&run)]);
                let label =
                    commas(parameters.iter().zip(headings).map(|(it, at)| format!("{} {at}", it.name.text)));
                found.push(Finding::new(
                    EditTarget::Cell,
                    Some(&label),
                    old.map(|it| it.1),
                    new.map(|it| it.1),
                ));
            }
        }
    }
    found
}

fn cells(table: &Definition) -> impl Iterator<Item = (Vec<&Covers>, &Literal)> {
    let cells = table.edits().flat_map(|(_, edit)| &edit.cells);
    cells.map(|cell| (cell.headings.iter().map(|it| &it.covers).collect(), &cell.value))
}

/// The cases along one dimension, within each of which neither table's result changes.
pub fn cases(tables: [&Definition; 2], axis: usize) -> Vec<Covers> {
    let (mut cuts, mut cases) = (BTreeSet::new(), Vec::new());
    let cells = tables.into_iter().flat_map(Definition::edits).flat_map(|(_, edit)| &edit.cells);
    for heading in cells.filter_map(|cell| cell.headings.get(axis)) {
        match &heading.covers {
            Covers::Range(Bounds { low, high }) => {
                cuts.extend(low.iter().copied().chain(high.map(|it| it + 1)))
            }
            Covers::Any(literals) => literals.iter().for_each(|literal| match literal {
                Literal::Number(number) => cuts.extend([*number, number + 1]),
                _ if cases.contains(&Covers::Any(vec![literal.clone()])) => {}
                _ => cases.push(Covers::Any(vec![literal.clone()])),
            }),
            Covers::Otherwise => {}
        }
    }
    if cuts.is_empty() {
        cases.push(Covers::Otherwise);
    } else {
        let ends: Vec<Option<i64>> =
            [None].into_iter().chain(cuts.into_iter().map(Some)).chain([None]).collect();
        cases.extend(
            ends.windows(2).map(|it| Covers::Range(Bounds { low: it[0], high: it[1].map(|it| it - 1) })),
        );
    }
    cases
}

/// Neighbouring cases as one heading.
fn named(run: &[&Covers]) -> String {
    match (run.first(), run.last()) {
        (Some(Covers::Range(Bounds { low, .. })), Some(Covers::Range(Bounds { high, .. }))) => low
            .filter(|_| low == high)
            .map_or(Bounds { low: *low, high: *high }.to_string(), |it| it.to_string()),
        _ => crate::diagnostic::words::joined(run, "or"),
    }
}

pub fn look_up<'a>((program, table): TableRef<'a>, at: &[&Covers]) -> Option<(&'a Literal, Saying)> {
    // No option has a negative number, so -1 meets only `otherwise`.
    let number = |case: &&Covers| match case {
        Covers::Range(bounds) => bounds.low.or(bounds.high).unwrap_or(0),
        Covers::Any(literals) => match literals.first() {
            Some(Literal::Flag(flag)) => (*flag).into(),
            Some(Literal::Option(name)) => {
                program.vocabulary.options.get_index_of(name).map_or(-1, |it| it as i64)
            }
            _ => -1,
        },
        Covers::Otherwise => -1,
    };
    let at: Vec<i64> = at.iter().map(number).collect();
    let checked = &program.checked[program.rulebook.id_of(&table.key())?].cells;
    let index = checked.iter().rposition(|cell| {
        cell.covers
            .iter()
            .zip(&at)
            .all(|(ranges, at)| ranges.iter().any(|(low, high)| (low..=high).contains(&at)))
    })?;
    let mut written =
        table.edits().flat_map(|(origin, edit)| edit.cells.iter().map(move |cell| (origin, cell)));
    let (origin, cell) = written.nth(index)?;
    Some((&cell.value, Saying::new(cell.span.text(), origin, &cell.span)))
}
