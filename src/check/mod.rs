//! Name resolution and type checking: lowers a [`Rulebook`] to a [`Program`].
//!
//! [`checker`] visits the definitions, and a [`scope`] checks the clauses and expressions of each. Together they
//! produce the [`ir`] that the evaluator runs, and the [`TypeTable`] that the editor and the English writer read.

mod added_dice;
mod analysis;
mod body;
mod builtin;
mod checker;
mod definition;
mod dice;
mod effects;
mod expression;
mod fresh_dice;
mod function;
pub mod grid;
mod ir;
mod lint;
mod name;
mod narrowing;
mod overrides;
mod program;
mod query;
mod roll;
mod scope;
mod stored;
mod suggest;
mod table;
mod timing;
mod type_table;
mod types;

pub use analysis::Analysis;
pub use builtin::{Function, OTHER, built_in_member_type, built_in_names};
pub use effects::Moment;
pub use ir::{
    Access, Argument, Best, Binder, Body, Clause, Expr, Fold, Fragment, Navigation, Operand, RollPlan,
};
pub use program::{Program, Stored, TableCell};
pub use query::Query;
pub use scope::Participants;
pub use type_table::TypeTable;
pub use types::{Scalar, Type};

use crate::diagnostic::{Diagnostic, Diagnostics};
use crate::layer::{DefId, Namespace, Rulebook, SCORE};
use crate::syntax::ast::{Kind, Name};
use checker::Checker;
use program::Core;
use types::Vocabulary;

/// Returns the program, unless `diagnostics` holds an error afterwards.
pub fn check(rulebook: Rulebook, diagnostics: &mut Diagnostics) -> Option<Program> {
    let program = check_allowing_errors(rulebook, diagnostics);
    if diagnostics.has_errors() { None } else { program }
}

/// Returns a program even if it has errors. Such a program must not be run, but combats and queries can be
/// checked against it, so that one run reports their mistakes too.
pub fn check_allowing_errors(rulebook: Rulebook, diagnostics: &mut Diagnostics) -> Option<Program> {
    let vocabulary = Vocabulary::new(&rulebook);
    let Some(core) = Core::find(&rulebook, &vocabulary) else {
        let error =
            Diagnostic::error("incomplete", "these rules lack a part of `core` that every game needs");
        diagnostics.push(error.help("keep its facts and values, and the arcs `none` and `front`"));
        return None;
    };
    let run = |rulebook, expected_types: Vec<Type>| {
        let new = || {
            let mut checker = Checker::new(rulebook, &vocabulary, core);
            checker.expected_types.clone_from(&expected_types);
            checker.diagnostics = diagnostics.empty_with_suppressions();
            checker
        };
        Checker::settle(new, Checker::check_all)
    };
    let mut checker = run(&rulebook, Vec::new());
    let unamended;
    if checker.diagnostics.iter().any(|error| error.code() == "wrong_type") && !checker.is_exhausted() {
        // An amendment of the wrong type breaks every clause that reads the value. To blame the amendment
        // instead, find each value's type without its amendments, and check again expecting those types.
        unamended =
            rulebook.without(|definition, origin, clause| clause.is_some() && origin != definition.origin);
        drop(checker);
        let expected_types =
            run(&unamended, Vec::new()).checked.iter().map(|checked| checked.signature.result).collect();
        checker = run(&rulebook, expected_types);
    }
    checker.blame_added_dice();
    let size = checker.work();
    let Checker { checked, types, diagnostics: found, .. } = checker;
    diagnostics.append(found);
    let score = rulebook.sequence.iter().position(|step| step.text == SCORE).unwrap_or_default();
    let before_score = step_ids(&rulebook, &rulebook.sequence[..score]);
    let after_score = step_ids(&rulebook, &rulebook.sequence[score..]);
    let find_step = |name: &str| rulebook.find(Namespace::Step, None, name);
    let hosts =
        rulebook.hosts.iter().filter_map(|(step, host)| find_step(step).zip(find_step(host))).collect();
    Some(Program { rulebook, vocabulary, checked, types, core, before_score, after_score, hosts, size })
}

fn step_ids(rulebook: &Rulebook, names: &[Name]) -> Vec<DefId> {
    names.iter().filter_map(|name| rulebook.find(Namespace::Step, None, &name.text)).collect()
}

impl Program {
    /// Checks only what the score needs, which is much quicker than checking everything. The result has no
    /// steps. `rulebook` must have the same definitions as this program's, though their clauses may differ.
    pub fn for_scoring(&self, rulebook: Rulebook) -> Option<Self> {
        let (core, vocabulary) = (self.core, self.vocabulary.clone());
        let verdict = [core.wins, core.loses, core.margin, core.in_combat];
        let check_score = |checker: &mut Checker<'_>| {
            for id in self.of_kind(&[Kind::Bonus, Kind::Tiebreak]).chain(verdict) {
                checker.signature(id, rulebook.definitions[id].span());
            }
        };
        let Checker { checked, types, diagnostics, .. } =
            Checker::settle(|| Checker::new(&rulebook, &vocabulary, core), check_score);
        if diagnostics.has_errors() {
            return None;
        }
        let (before_score, after_score, hosts) = (Vec::new(), Vec::new(), Vec::new());
        Some(Self {
            rulebook,
            vocabulary,
            checked,
            types,
            core,
            before_score,
            after_score,
            hosts,
            size: self.size,
        })
    }
}
