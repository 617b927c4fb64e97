//! Finds the text of one cell of a chart: as it was typed for a table, and by evaluation for a value.

use crate::check::grid::TableRef;
use crate::check::{Program, Type};
use crate::diagnostic::words::joined;
use crate::diagnostic::{Diagnostics, Source};
use crate::english::range;
use crate::example::{Variants, check_budget};
use crate::layer::{ClauseHistory, DefId, Definition};
use crate::run::{Combat, CombatFile, Options, OutcomeSource, Rules};
use crate::syntax::ast::{Expr, ExprKind, HeadingPattern, Kind, Template, Verb};
use crate::syntax::{DASH_NUMBER, commas, parse_expression};

/// The evaluator needs some combat, even for a value that reads nothing from it.
const BLANK_COMBAT: &str = r#"unit = [{ name = "1", side = "3" }, { name = "2", side = "4" }]"#;
/// The cell for a score that no roll reaches.
const DASH: &str = "–";

/// Reads the cells of one definition under one ruleset.
pub struct CellReader<'a> {
    program: &'a Program,
    definition: &'a Definition,
    /// `None` if the rules refuse the blank combat, which leaves a value with no cells.
    combat: Option<Combat>,
    /// Multiplies the limit on work.
    effort: u64,
    /// Whether the numbers are scores to roll, and so are written as in "4+".
    is_target: bool,
}

impl<'a> CellReader<'a> {
    /// Evaluation spends from the budget of `variants`.
    pub fn new(rules: &'a Rules, id: DefId, variants: &Variants) -> Self {
        let program = rules.program();
        let mut combat =
            CombatFile::read(&Source::new("", BLANK_COMBAT)).and_then(|file| rules.combat(&file)).ok();
        if let Some(combat) = &mut combat {
            combat.budget = variants.budget.clone();
        }
        let definition = &program.rulebook.definitions[id];
        Self {
            program,
            definition,
            combat,
            effort: variants.effort,
            is_target: is_written_as_target(program, id),
        }
    }

    /// Returns the cell for one case of each parameter, if there is one.
    pub fn read(&self, cases: &[&HeadingPattern]) -> Option<String> {
        let definition = self.definition;
        if definition.kind() != Kind::Table {
            return self.evaluate(cases);
        }
        let typed = TableRef { program: self.program, definition }.look_up(cases)?.span.text();
        Some(if typed == "-" { DASH.to_owned() } else { typed.replace('_', " ") })
    }

    /// Calls the value. Each case is a single number, so its heading serves as the argument.
    fn evaluate(&self, cases: &[&HeadingPattern]) -> Option<String> {
        let combat = self.combat.as_ref()?;
        check_budget(&combat.budget, self.effort).ok()?;
        let arguments = commas(cases.iter().map(|case| case_heading(case)));
        let source = Source::new("", format!("{}({arguments})", self.definition.key()));
        let mut call = parse_expression(&source, 0..source.text().len(), &mut Diagnostics::default())?;
        // A name means what it does in the file where it stands, which matters if the value is shadowed.
        if let ExprKind::Call { name, .. } = &mut call.kind {
            name.span = self.definition.span().clone();
        }
        let query = self.program.query(&call, Type::NUMBER, &combat.roster).ok()?;
        let mut evaluator = combat.run_context(OutcomeSource::File, &Options::default()).first_round();
        let value = evaluator.eval_query(&query);
        let number = value.term().number()?;
        evaluator.check_budget().ok()?;
        Some(if value.is_out_of_reach() || (self.is_target && number >= DASH_NUMBER) {
            DASH.to_owned()
        } else if self.is_target {
            format!("{number}+")
        } else {
            number.to_string()
        })
    }
}

/// The heading of the row or column for a case.
pub fn case_heading(case: &HeadingPattern) -> String {
    match case {
        HeadingPattern::Range(bounds) => range(*bounds),
        HeadingPattern::Any(literals) => joined(literals, "or").replace('_', " "),
        HeadingPattern::Otherwise => "anything else".to_owned(),
    }
}

/// Guesses whether a value is a score to roll, since its type says only that it is a number.
///
/// It is taken to be one if some definition whose own words put a `+` after a figure reads it, either directly or
/// through a value that `gives` it.
fn is_written_as_target(program: &Program, value: DefId) -> bool {
    let definitions = &program.rulebook.definitions;
    let clauses_of = |id: DefId| {
        definitions[id]
            .clauses
            .iter()
            .flat_map(ClauseHistory::standing_versions)
            .map(|version| &version.clause)
    };
    let value_name = definitions[value].name();
    let is_call_of_value =
        |expr: &Expr| matches!(&expr.kind, ExprKind::Call { name, .. } if name.text == value_name);
    let gives_value = |id: DefId| {
        clauses_of(id)
            .any(|clause| clause.verb == Verb::Gives && clause.amount.as_ref().is_some_and(is_call_of_value))
    };
    let has_plus = |words: &Template| ["}+", "|+}"].iter().any(|plus| words.to_string().contains(plus));
    let writes_plus =
        |id: &DefId| clauses_of(*id).any(|clause| clause.message.as_ref().is_some_and(has_plus));
    let mut reads = program.rulebook.ids().filter(writes_plus).flat_map(|id| &program.checked[id].reads);
    reads.any(|(read, _)| *read == value || gives_value(*read))
}
