//! Types for rules that are still being typed, and so may have any mistake.

use super::checker::Checker;
use super::ir::Expr;
use super::program::{CheckedDefinition, Core};
use super::scope::{Participants, Scope};
use super::type_table::TypeTable;
use super::types::{Type, Vocabulary};
use crate::layer::{DefId, Rulebook};
use crate::syntax::ast::{self, Thing};

/// What the checker could work out about a rulebook, without its diagnostics. What it could not is
/// [`Type::UNKNOWN`]. Every method must be given the rulebook that was analysed.
pub struct Analysis {
    vocabulary: Vocabulary,
    /// `None` if the rules have removed a part of `core`, in which case nothing was checked.
    core: Option<Core>,
    checked: Vec<CheckedDefinition>,
    pub types: TypeTable,
}

impl Analysis {
    pub fn new(rulebook: &Rulebook) -> Self {
        let vocabulary = Vocabulary::new(rulebook);
        let Some(core) = Core::find(rulebook, &vocabulary) else {
            return Self { vocabulary, core: None, checked: Vec::new(), types: TypeTable::default() };
        };
        let Checker { checked, types, .. } =
            Checker::settle(|| Checker::new(rulebook, &vocabulary, core), Checker::check_all);
        Self { vocabulary, core: Some(core), checked, types }
    }

    pub fn result_type(&self, id: DefId) -> Type {
        self.checked.get(id.index()).map_or(Type::UNKNOWN, |checked| checked.signature.result)
    }

    /// Infers the type of an expression that is not in [`types`](Self::types), because the declaration around
    /// it does not parse or is in a group that is off. `unit`, `fighter` and the like are all in scope.
    pub fn infer<'a>(
        &'a self,
        rulebook: &'a Rulebook,
        expr: &'a ast::Expr,
        locals: &'a [(String, Type)],
        participants: &dyn Participants,
    ) -> Type {
        let Some(core) = self.core else { return Type::UNKNOWN };
        let mut checker = Checker::for_expression(rulebook, &self.vocabulary, core, &self.checked);
        checker.reports_unknown_names = false;
        let mut scope = Scope::new(&mut checker, None);
        scope.subject = Some((Thing::Fighter, Expr::Local(0)));
        scope.participants = Some(participants);
        for (name, ty) in locals {
            scope.bind(name, *ty);
        }
        scope.infer(expr).ty
    }

    /// A type in the words that messages use.
    pub fn describe(&self, rulebook: &Rulebook, ty: Type) -> String {
        ty.describe(rulebook, &self.vocabulary)
    }
}
