//! Builds the clauses of a declaration.

use super::{Builder, keyword};
use crate::diagnostic::Diagnostic;
use crate::syntax::ast::{Clause, Declaration, Edit, Expr, ExprKind, Kind, NATURAL, Name, Operator, Verb};
use crate::syntax::grammar::Rule;
use crate::syntax::parse_tree::Pair;

impl Builder<'_> {
    pub(super) fn clause(&mut self, pair: Pair<'_>) -> Option<Clause> {
        let mut clause = Clause::bare(self.trimmed_span(&pair));
        // This is the verb unless another is written.
        clause.verb = Verb::Because;
        for part in pair.into_inner() {
            match part.as_rule() {
                Rule::kw_drop => (clause.verb, clause.replaces) = (Verb::Drop, true),
                Rule::kw_replace => clause.replaces = true,
                Rule::label => clause.label = Some(self.name(&part.into_inner().next()?)),
                // The name after `drop` or `let` is the clause's label.
                Rule::word | Rule::name => {
                    let name = self.name(&part);
                    if let Some(label) = &clause.label
                        && label.text != name.text
                    {
                        let error = Diagnostic::error("misplaced", "a `let` is labelled by its own name");
                        return self.fail(error.at(&label.span, "take this label out"));
                    }
                    clause.label = Some(name);
                }
                Rule::kw_verb | Rule::kw_let | Rule::kw_set | Rule::kw_add | Rule::kw_take => {
                    clause.verb = Verb::from_word(&keyword(&part))?;
                }
                Rule::kw_say => (clause.verb, clause.once) = (Verb::Say, keyword(&part) == "say once"),
                Rule::kw_reroll => clause.verb = Verb::Reroll,
                Rule::kw_results | Rule::face => clause.amount = Some(self.reroll_test(&part)?),
                Rule::expression => {
                    let expression = Some(self.expression(part)?);
                    // `set OUTCOME to AMOUNT` and `add AMOUNT to OUTCOME` have their parts in opposite orders.
                    match clause.verb {
                        Verb::Set if clause.place.is_none() => clause.place = expression,
                        Verb::Add | Verb::Take if clause.amount.is_some() => clause.place = expression,
                        _ => clause.amount = expression,
                    }
                }
                Rule::condition => clause.when = Some(self.inner_expression(part)?),
                Rule::string => clause.message = Some(self.template(&part)?),
                Rule::because if clause.verb == Verb::Say => {
                    let error = Diagnostic::error("misplaced", "a `say` has its words already");
                    return self.fail(error.at(&self.span(&part), "join this to the words before it"));
                }
                Rule::because => clause.message = Some(self.template(&part.into_inner().next_back()?)?),
                _ => {}
            }
        }
        if clause.replaces && clause.label.is_none() {
            let error = Diagnostic::error("incomplete", "this does not say which clause it replaces")
                .at(&clause.span, "")
                .help("give the old clause's label, as in `replace cap: at most 4`");
            return self.fail(error);
        }
        if let (Verb::Because, Some(when)) = (clause.verb, &clause.when) {
            let error = Diagnostic::error("misplaced", "a new reason has no `when` of its own")
                .at(&when.span, "")
                .help("choose between two wordings inside the words, as in `{unit.charged: one|other}`");
            return self.fail(error);
        }
        Some(clause)
    }

    /// Builds the test that `failures`, `successes` or `1s` is short for.
    fn reroll_test(&mut self, pair: &Pair<'_>) -> Option<Expr> {
        let span = self.span(pair);
        let expr = |kind| Expr { kind, span: span.clone() };
        Some(expr(match keyword(pair).as_str() {
            "successes" => ExprKind::Previous,
            "failures" => ExprKind::Not(Box::new(expr(ExprKind::Previous))),
            faces => {
                let Ok(face) = faces.trim_end_matches(|c: char| !c.is_ascii_digit()).parse() else {
                    return self.fail(Diagnostic::error("limit", "no die has so many faces").at(&span, ""));
                };
                let name = Name { text: NATURAL.into(), span: span.clone() };
                ExprKind::Chain {
                    first: Box::new(expr(ExprKind::Call { name, arguments: Vec::new() })),
                    rest: vec![(Operator::Is, expr(ExprKind::Number(face)))],
                }
            }
        }))
    }

    /// Builds the clause that an expression in a declaration's heading is short for. `value a = 1` means
    /// `value a { base: gives 1 }`, and in an amendment it replaces that clause.
    pub(super) fn heading_clause(&mut self, declaration: &Declaration, pair: Pair<'_>) -> Option<Clause> {
        let (verb, label) = match declaration.kind {
            Kind::Fact | Kind::Outcome => (Verb::Default, "default"),
            _ => (Verb::Gives, "base"),
        };
        let amount = self.expression(pair)?;
        let span = amount.span.clone();
        Some(Clause {
            label: Some(Name { text: label.into(), span: span.clone() }),
            replaces: declaration.edit == Edit::Amend,
            verb,
            amount: Some(amount),
            ..Clause::bare(span)
        })
    }
}
