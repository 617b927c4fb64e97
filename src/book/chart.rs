//! Lays out a table as a chart, and likewise a value that only turns one or two numbers into another.

use std::ops::RangeInclusive;

use super::cell::{CellReader, case_heading};
use super::document::{Span, Table};
use crate::check::grid::axis_cases;
use crate::check::{Program, Type};
use crate::diagnostic::words::{joined, title_from};
use crate::example::Variants;
use crate::layer::{DefId, Definition};
use crate::run::Rules;
use crate::syntax::ast::{Bounds, HeadingPattern, Kind};

/// The arguments for which a value is charted.
const ARGUMENTS: RangeInclusive<i64> = 1..=10;

pub struct Chart {
    /// What the rows stand for, and then what the columns do, if there are two parameters.
    axis_titles: Vec<String>,
    /// Empty if there is only one parameter.
    column_headings: Vec<String>,
    rows: Vec<ChartRow>,
}

struct ChartRow {
    heading: String,
    cells: Vec<ChartCell>,
}

#[derive(Clone, PartialEq)]
struct ChartCell {
    /// `None` where the table has no cell.
    text: Option<String>,
    /// What the base has, if that is different. It is empty if the base has no such cell.
    old_text: Option<String>,
}

/// The row for one case of the first parameter, before rows are dropped and merged.
struct CaseRow<'a> {
    case: &'a HeadingPattern,
    cells: Vec<ChartCell>,
}

impl Chart {
    /// Returns `None` if the definition is not one to chart, or if every cell would be empty.
    pub fn new(rules: &Rules, base: Option<&Rules>, id: DefId, variants: &Variants) -> Option<Self> {
        let definition = &rules.program().rulebook.definitions[id];
        let old = base.and_then(|base| Some((base, comparable_counterpart(rules, id, base)?)));
        let old_definition = old.map(|(base, id)| &base.program().rulebook.definitions[id]);
        let axes = axes(rules.program(), id, old_definition)?;
        let row_cases = axes.first()?;
        // With one parameter there is one column, which has no case.
        let column_cases: Vec<Option<&HeadingPattern>> =
            axes.get(1).map_or(vec![None], |cases| cases.iter().map(Some).collect());

        let reader = CellReader::new(rules, id, variants);
        let old_reader = old.map(|(base, id)| CellReader::new(base, id, variants));
        let read_cell = |row: &HeadingPattern, column: Option<&HeadingPattern>| {
            let cases: Vec<&HeadingPattern> = [row].into_iter().chain(column).collect();
            let text = reader.read(&cases);
            let old_text = old_reader.as_ref().map(|reader| reader.read(&cases)).filter(|old| *old != text);
            ChartCell { text, old_text: old_text.map(Option::unwrap_or_default) }
        };
        let mut rows = Vec::new();
        for case in row_cases {
            let cells: Vec<ChartCell> = column_cases.iter().map(|column| read_cell(case, *column)).collect();
            if cells.iter().any(|cell| cell.text.is_some()) {
                rows.push(CaseRow { case, cells });
            }
        }
        if rows.is_empty() {
            return None;
        }

        let is_used = |column: &usize| rows.iter().any(|row| row.cells[*column].text.is_some());
        let used_columns: Vec<usize> = (0..column_cases.len()).filter(is_used).collect();
        let merge = |run: &[CaseRow<'_>]| ChartRow {
            heading: joined(run.iter().map(|row| case_heading(row.case)), "or"),
            cells: used_columns.iter().map(|column| run[0].cells[*column].clone()).collect(),
        };
        let parameters = &definition.declaration.parameters;
        Some(Self {
            axis_titles: parameters.iter().map(|parameter| title_from(&parameter.name.text)).collect(),
            column_headings: used_columns
                .iter()
                .filter_map(|column| column_cases[*column])
                .map(case_heading)
                .collect(),
            rows: rows.chunk_by(CaseRow::merges_with).map(merge).collect(),
        })
    }

    pub fn is_changed(&self) -> bool {
        self.rows.iter().flat_map(|row| &row.cells).any(|cell| cell.old_text.is_some())
    }

    pub fn to_table(&self) -> Table {
        let is_list = self.column_headings.is_empty();
        let mut headings = vec![self.axis_titles[0].clone()];
        headings.extend(self.column_headings.iter().cloned().chain(is_list.then(|| "Result".to_owned())));
        let row = |row: &ChartRow| {
            let heading = vec![Span::plain(title_from(&row.heading))];
            [heading].into_iter().chain(row.cells.iter().map(ChartCell::spans)).collect()
        };
        Table {
            class: if is_list { "list" } else { "grid" },
            caption: self.axis_titles.get(1).cloned(),
            headings,
            rows: self.rows.iter().map(row).collect(),
        }
    }
}

impl ChartCell {
    fn spans(&self) -> Vec<Span> {
        let text = self.text.clone().unwrap_or_default();
        match self.old_text.as_deref() {
            None => vec![Span::Plain(text)],
            Some("") => vec![Span::Plain(text), Span::Aside("new".to_owned())],
            Some(old) => vec![Span::Plain(text), Span::Aside(format!("was {old}"))],
        }
    }
}

impl CaseRow<'_> {
    /// Adjacent rows with the same cells are printed as one if they are for options or flags, but not for numbers.
    fn merges_with(&self, next: &Self) -> bool {
        self.cells == next.cells
            && matches!((self.case, next.case), (HeadingPattern::Any(_), HeadingPattern::Any(_)))
    }
}

/// Finds the base's version of a definition, if it has the same kind and the same number of parameters.
fn comparable_counterpart(rules: &Rules, id: DefId, base: &Rules) -> Option<DefId> {
    let (rulebook, old_rulebook) = (&rules.program().rulebook, &base.program().rulebook);
    let old_id = rulebook.counterpart(id, old_rulebook)?;
    let (definition, old) = (&rulebook.definitions[id], &old_rulebook.definitions[old_id]);
    let is_comparable = old.kind() == definition.kind()
        && old.declaration.parameters.len() == definition.declaration.parameters.len();
    is_comparable.then_some(old_id)
}

/// Returns the cases of each parameter, or `None` if the definition is not one to chart.
fn axes(program: &Program, id: DefId, old: Option<&Definition>) -> Option<Vec<Vec<HeadingPattern>>> {
    let definition = &program.rulebook.definitions[id];
    let count = definition.declaration.parameters.len();
    if definition.kind() == Kind::Table {
        Some((0..count).map(|axis| axis_cases([definition, old.unwrap_or(definition)], axis)).collect())
    } else if is_chartable_value(program, id) {
        let exactly = |number| HeadingPattern::Range(Bounds { low: Some(number), high: Some(number) });
        Some(vec![ARGUMENTS.map(exactly).collect(); count])
    } else {
        None
    }
}

/// Whether a value has a title, and turns one or two numbers into another with no dice and nothing from the combat.
fn is_chartable_value(program: &Program, id: DefId) -> bool {
    let signature = &program.checked[id].signature;
    let reads_combat = || {
        let mut definitions =
            program.rulebook.definitions.values().zip(program.reachable_from([id], |_| None));
        definitions
            .any(|(definition, is_read)| is_read && (definition.owner().is_some() || definition.is_stored()))
    };
    matches!(signature.parameters[..], [Type::NUMBER] | [Type::NUMBER, Type::NUMBER])
        && signature.result == Type::NUMBER
        && signature.effects.dice.is_none()
        && program.rulebook.definitions[id].given_title().is_some()
        && !reads_combat()
}
