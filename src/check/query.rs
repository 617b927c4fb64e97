//! Checks an expression that stands outside any definition, against a finished program.

use super::checker::Checker;
use super::definition::subject_of;
use super::ir::{Body, Expr};
use super::program::Program;
use super::scope::{Participants, Scope};
use super::type_table::TypeTable;
use super::types::Type;
use crate::diagnostic::Diagnostics;
use crate::layer::DefId;
use crate::syntax::ast::{self, Thing};

/// A checked expression about one combat: an example's `expect`, or the argument of `--ask`.
#[derive(Debug)]
pub struct Query {
    /// The expression is this body's `gives`.
    pub body: Body,
    pub result: Type,
    pub reads: Vec<DefId>,
}

impl Program {
    /// Checks an expression that may name the combat's `participants`.
    pub fn query(
        &self,
        expr: &ast::Expr,
        expected: Type,
        participants: &dyn Participants,
    ) -> Result<Query, Diagnostics> {
        self.check_query(expr, expected, Some(participants), None)
    }

    /// Checks an expression as if it were a value that `owner` has.
    #[cfg(feature = "web")]
    pub fn query_about(&self, owner: Thing, expr: &ast::Expr, expected: Type) -> Result<Query, Diagnostics> {
        self.check_query(expr, expected, None, Some(owner))
    }

    fn check_query(
        &self,
        expr: &ast::Expr,
        expected: Type,
        participants: Option<&dyn Participants>,
        owner: Option<Thing>,
    ) -> Result<Query, Diagnostics> {
        let mut checker = self.expression_checker();
        let mut scope = Scope::new(&mut checker, None);
        scope.participants = participants;
        scope.subject = owner.map(|thing| (thing, Expr::Local(0)));
        let typed = scope.expect(expr, expected);
        let checked = scope.finish();
        checker.diagnostics.into_result()?;
        Ok(Query {
            body: Body { gives: Some(typed.expr), ..checked.body },
            result: typed.ty,
            reads: checked.reads.into_iter().map(|(id, _)| id).collect(),
        })
    }

    /// The types of some expressions that were not checked with a definition, as if they were written inside it.
    pub fn types_within<'a>(
        &'a self,
        id: DefId,
        exprs: impl IntoIterator<Item = &'a ast::Expr>,
    ) -> TypeTable {
        let definition = &self.rulebook.definitions[id];
        let mut checker = self.expression_checker();
        checker.reports_unknown_names = false;
        let mut scope = Scope::new(&mut checker, None);
        scope.subject = subject_of(definition).map(|thing| (thing, Expr::Local(0)));
        scope.bind_parameters(definition, &self.checked[id].signature.parameters);
        for actor in definition.actors() {
            scope.bind_actor(actor, definition.kind());
        }
        scope.shared_locals = scope.locals.len();
        scope.clauses = definition.clauses.iter().collect();
        for expr in exprs {
            scope.infer(expr);
        }
        checker.types
    }

    fn expression_checker(&self) -> Checker<'_> {
        Checker::for_expression(&self.rulebook, &self.vocabulary, self.core, &self.checked)
    }
}
