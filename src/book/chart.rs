//! Tables as grids, and so too the titled values that turn one or two numbers into another.

use std::ops::RangeInclusive;

use maud::{Markup, html};

use super::markup::plain;
use crate::check::grid::{TableRef, axis_cases};
use crate::check::{Program, Type};
use crate::diagnostic::words::{joined, title_from};
use crate::diagnostic::{Diagnostics, Source};
use crate::english::range;
use crate::example::{Variants, check_budget};
use crate::layer::{DefId, Definition, Key, Labelled};
use crate::run::{CombatFile, Options, OutcomeSource, Rules};
use crate::syntax::ast::{Bounds, Covers, Expr, ExprKind, Kind, Template, Verb};
use crate::syntax::{DASH_NUMBER, commas, parse_expression};

/// The numbers that a value is drawn for.
const SCALE: RangeInclusive<i64> = 1..=10;
/// Every value is worked out within some combat.
const ANY_COMBAT: &str = r#"unit = [{ name = "1", side = "3" }, { name = "2", side = "4" }]"#;

pub struct Chart {
    /// What the rows stand for, and then the columns.
    axes: Vec<String>,
    /// Empty in one dimension.
    columns: Vec<String>,
    rows: Vec<(String, Vec<ChartCell>)>,
}

#[derive(Clone, PartialEq)]
struct ChartCell {
    now: Option<String>,
    /// What the base has, if that is something else.
    was: Option<String>,
}

/// The cases along each dimension.
type Axes = Vec<Vec<Covers>>;

impl Chart {
    pub fn new(rules: &Rules, base: Option<&Rules>, id: DefId, variants: &Variants) -> Option<Self> {
        let definition = &rules.program().rulebook.definitions[id];
        let (key, parameters) = (definition.key(), &definition.declaration.parameters);
        let old = base.and_then(|base| Some((base, base.program().rulebook.definitions.get(&key)?)));
        let old = old.filter(|(_, it)| {
            it.kind() == definition.kind() && it.declaration.parameters.len() == parameters.len()
        });
        let is_table = definition.kind() == Kind::Table;
        let cases = |axis| match is_table {
            true => axis_cases([definition, old.map_or(definition, |old| old.1)], axis),
            false => SCALE.map(|at| Covers::Range(Bounds { low: Some(at), high: Some(at) })).collect(),
        };
        let axes: Axes =
            (0..parameters.len()).filter(|_| is_table || is_drawn(rules, id)).map(cases).collect();
        let (across, down) = (axes.get(1), axes.first()?);
        let across: Vec<Option<&Covers>> = across.map_or(vec![None], |it| it.iter().map(Some).collect());
        let (now, before) =
            (reader(rules, &key, variants), old.map(|(base, _)| reader(base, &key, variants)));
        let cell = |row: &Covers, column: Option<&Covers>| {
            let at: Vec<&Covers> = [row].into_iter().chain(column).collect();
            let now = now(&at);
            let was = before
                .as_ref()
                .map(|before| before(&at))
                .filter(|was| *was != now)
                .map(Option::unwrap_or_default);
            ChartCell { now, was }
        };
        let mut rows: Vec<(&Covers, Vec<ChartCell>)> =
            down.iter().map(|row| (row, across.iter().map(|column| cell(row, *column)).collect())).collect();
        rows.retain(|(_, cells)| cells.iter().any(|cell| cell.now.is_some()));
        let used: Vec<usize> =
            (0..across.len()).filter(|at| rows.iter().any(|(_, cells)| cells[*at].now.is_some())).collect();
        let is_alike = |a: &(&Covers, Vec<ChartCell>), b: &(&Covers, Vec<ChartCell>)| {
            a.1 == b.1 && matches!((a.0, b.0), (Covers::Any(_), Covers::Any(_)))
        };
        let row = |run: &[(&Covers, Vec<ChartCell>)]| {
            (
                joined(run.iter().map(|it| heading(it.0)), "or"),
                used.iter().map(|at| run[0].1[*at].clone()).collect(),
            )
        };
        (!rows.is_empty()).then(|| Self {
            axes: parameters.iter().map(|it| title_from(&it.name.text)).collect(),
            columns: used.iter().filter_map(|at| across[*at]).map(heading).collect(),
            rows: rows.chunk_by(is_alike).map(row).collect(),
        })
    }

    pub fn is_changed(&self) -> bool {
        self.rows.iter().flat_map(|(_, cells)| cells).any(|cell| cell.was.is_some())
    }

    pub fn grid(&self) -> Markup {
        html! { div.scroll { table.grid.list[self.columns.is_empty()] {
            thead {
                @if let Some(across) = self.axes.get(1) {
                    tr.axis { td {} th colspan=(self.columns.len()) { (across) } }
                }
                tr {
                    th.axis scope="col" { (self.axes[0]) }
                    @for column in &self.columns { th scope="col" { (plain(column)) } }
                    @if self.columns.is_empty() { th.axis scope="col" { "Result" } }
                }
            }
            tbody { @for (heading, cells) in &self.rows { tr {
                th scope="row" { (plain(&title_from(heading))) }
                @for ChartCell { now, was } in cells { td.added[was.is_some()] {
                    (plain(now.as_deref().unwrap_or_default()))
                    @if let Some(was) = was {
                        " " small { @if was.is_empty() { "new" } @else { "was " (plain(was)) } }
                    }
                } }
            } } }
        } } }
    }
}

/// Whether a value is a chart in all but name: a title, no owner, no dice, and nothing read from the combat.
fn is_drawn(rules: &Rules, id: DefId) -> bool {
    let program = rules.program();
    let (definition, signature) = (&program.rulebook.definitions[id], &program.checked[id].signature);
    let stands_alone =
        |(it, is_read): (&Definition, bool)| !is_read || (it.owner().is_none() && !it.is_stored());
    matches!(signature.parameters[..], [Type::NUMBER] | [Type::NUMBER, Type::NUMBER])
        && (signature.result, &signature.effects.dice) == (Type::NUMBER, &None)
        && definition.given_title().is_some()
        && program.rulebook.definitions.values().zip(program.reach([id], |_| None)).all(stands_alone)
}

/// Whether the rules' own words write its figure as "4+", where they read it or a value that begins with it.
fn is_target(program: &Program, chart: DefId) -> bool {
    let definitions = &program.rulebook.definitions;
    let clauses =
        |id: DefId| definitions[id].clauses.iter().flat_map(Labelled::standing).map(|it| &it.clause);
    let own = definitions[chart].name();
    let is_chart = |it: &Expr| matches!(&it.kind, ExprKind::Call { name, .. } if name.text == own);
    let passes_it_on = |id: DefId| {
        id == chart
            || clauses(id).any(|it| it.verb == Verb::Gives && it.amount.as_ref().is_some_and(is_chart))
    };
    let has_plus = |words: &Template| ["}+", "|+}"].iter().any(|plus| words.to_string().contains(plus));
    program
        .rulebook
        .ids()
        .filter(|id| clauses(*id).any(|it| it.words.as_ref().is_some_and(has_plus)))
        .any(|id| program.checked[id].reads.iter().any(|(read, _)| passes_it_on(*read)))
}

/// Reads a cell of a table as it was typed, or works one out for a value.
fn reader<'a>(
    rules: &'a Rules,
    key: &'a Key,
    variants: &'a Variants,
) -> impl Fn(&[&Covers]) -> Option<String> + 'a {
    let program = rules.program();
    let combat = CombatFile::read(&Source::new("", ANY_COMBAT)).and_then(|file| rules.combat(&file)).ok();
    let combat = combat.map(|mut combat| {
        combat.budget = variants.budget.clone();
        combat
    });
    let is_target = program.rulebook.id_of(key).is_some_and(|id| is_target(program, id));
    move |at| {
        let definition = program.rulebook.definitions.get(key)?;
        if definition.kind() == Kind::Table {
            let typed = TableRef { program, definition }.look_up(at)?.span.text();
            return Some(if typed == "-" { "–".to_owned() } else { typed.replace('_', " ") });
        }
        check_budget(&variants.budget, variants.effort).ok()?;
        let (combat, call) = (
            combat.as_ref()?,
            Source::new("", format!("{key}({})", commas(at.iter().map(|it| heading(it))))),
        );
        let call = parse_expression(&call, 0..call.text().len(), &mut Diagnostics::default())?;
        let query = program.query(&call, Type::NUMBER, &combat.roster).ok()?;
        let mut evaluator = combat.run_context(OutcomeSource::File, &Options::default()).first();
        let value = evaluator.ask(&query);
        let number = value.term().number().filter(|_| evaluator.within_limits().is_ok())?;
        Some(match number {
            _ if value.is_cannot() => "–".to_owned(),
            DASH_NUMBER.. if is_target => "–".to_owned(),
            _ => format!("{number}{}", if is_target { "+" } else { "" }),
        })
    }
}

fn heading(covers: &Covers) -> String {
    match covers {
        Covers::Range(bounds) => range(*bounds),
        Covers::Any(literals) => joined(literals, "or").replace('_', " "),
        Covers::Otherwise => "anything else".to_owned(),
    }
}
