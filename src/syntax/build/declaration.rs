//! Builds declarations, amendments and removals.

use std::sync::Arc;

use super::{Builder, children, keyword};
use crate::diagnostic::Diagnostic;
use crate::diagnostic::words::{quoted, suggestion};
use crate::limits;
use crate::syntax::ast::{
    ActorBinding, Declaration, Edit, Kind, Mark, Name, OptionEdit, Parameter, Placement, Position,
    Preposition, Reach, Storage, Thing, TypeName,
};
use crate::syntax::grammar::Rule;
use crate::syntax::keywords::THINGS;
use crate::syntax::parse_tree::Pair;

impl Builder<'_> {
    pub(super) fn declaration(&mut self, pair: Pair<'_>) -> Option<Declaration> {
        let mut parts = pair.into_inner().peekable();
        let edit = parts.next_if(|part| part.as_rule() == Rule::kw_edit);
        let edit = edit.and_then(|edit| Edit::from_word(&keyword(&edit))).unwrap_or(Edit::Declare);
        let kind_word = parts.next()?;
        let kind = Kind::from_word(&keyword(&kind_word))?;
        let (owner, name) = match kind {
            // There is only one sequence, so its keyword serves as its name.
            Kind::Sequence => (None, self.name(&kind_word)),
            _ => self.owner_and_name(parts.next()?)?,
        };
        let mut declaration = Declaration::empty(edit, kind, owner, name);
        let is_name_only = parts.clone().next().is_none();

        // A mistake in one part does not stop the others from being checked.
        let mut has_mistake = false;
        let mut rows = Vec::new();
        for part in parts {
            match part.as_rule() {
                Rule::row => rows.push(part),
                _ => has_mistake |= self.add_part(&mut declaration, part).is_none(),
            }
        }
        declaration.cells = self.cells(rows)?;

        let actors = declaration.actors.as_ref().map_or(0, Vec::len);
        if declaration.parameters.len().max(actors) > limits::NAMES {
            let error = Diagnostic::too_many(format!("this {kind}"), limits::NAMES, "names in its heading");
            return self.fail(error.at(&declaration.name.span, ""));
        }
        if has_mistake {
            return None;
        }
        // The grammar gives all three edits one form, in which nearly everything is optional.
        let error = match edit {
            Edit::Declare => missing_part(&declaration),
            Edit::Amend => is_name_only.then(|| empty_amendment(&declaration)),
            Edit::Remove => (!is_name_only).then(|| removal_with_parts(&declaration)),
        };
        match error {
            Some(error) => self.fail(error),
            None => Some(declaration),
        }
    }

    /// Builds one part of a heading or a body, and adds it to its declaration.
    fn add_part(&mut self, declaration: &mut Declaration, part: Pair<'_>) -> Option<()> {
        match part.as_rule() {
            Rule::string if matches!(declaration.kind, Kind::Forbid | Kind::Warn) => {
                declaration.message = Some(self.template(&part)?);
            }
            Rule::string => declaration.title = Some(self.string(&part).text),
            Rule::parameters => {
                declaration.parameters =
                    children(part, Rule::parameter).filter_map(|pair| self.parameter(pair)).collect();
            }
            Rule::storage => declaration.storage = Some(self.storage(part)?),
            // `for each side` is another way to say `for the side`.
            Rule::reach => declaration.reach = Some(Reach::from_word(&keyword(&part)).unwrap_or(Reach::Side)),
            Rule::rivals => {
                let rivals = self.inner_expressions(part)?.pop()?;
                if declaration.reach != Some(Reach::BestUnit) {
                    let error = Diagnostic::error("misplaced", "`among` goes only with `for best unit`");
                    let help =
                        "it lists the units that each one must beat, as in `for best unit among side.units`";
                    return self.fail(error.at(&rivals.span, "").help(help));
                }
                declaration.rivals = Some(rivals);
            }
            Rule::actors => {
                let actors = children(part, Rule::actor).map(|actor| self.actor(actor));
                declaration.actors = Some(actors.collect::<Option<_>>()?);
            }
            Rule::keys => declaration.keys = Some(self.inner_expressions(part)?),
            Rule::note => declaration.notes.push(self.note(part)?),
            Rule::mark => declaration.marks.push(Mark::from_word(&keyword(&part))?),
            Rule::clause => declaration.clauses.push(Arc::new(self.clause(part)?)),
            Rule::expression => {
                let clause = self.heading_clause(declaration, part)?;
                declaration.clauses.push(Arc::new(clause));
            }
            Rule::options => {
                // Options with no verb are added.
                let is_added =
                    children(part.clone(), Rule::kw_add_or_drop).all(|verb| keyword(&verb) == "add");
                declaration.options.extend(children(part, Rule::name).map(|name| OptionEdit {
                    name: self.name(&name),
                    is_added,
                    counts_as: Vec::new(),
                }));
            }
            Rule::stand_in => {
                let mut names = children(part, Rule::name).map(|name| self.name(&name));
                let name = names.next()?;
                declaration.options.push(OptionEdit { name, is_added: true, counts_as: names.collect() });
            }
            Rule::placement | Rule::omission | Rule::listed => {
                declaration.placements.push(self.placement(part)?);
            }
            _ => {}
        }
        Some(())
    }

    /// Builds `NAME` or `OWNER.NAME`.
    fn owner_and_name(&mut self, pair: Pair<'_>) -> Option<(Option<Thing>, Name)> {
        let mut words = pair.clone().into_inner().map(|word| self.name(&word));
        let (first, second) = match (words.next(), words.next()) {
            (Some(first), Some(second)) => (first, second),
            (Some(name), None) => return Some((None, name)),
            // A kind that cannot have an owner has a plain `word`, with no children.
            (None, _) => return Some((None, self.name(&pair))),
        };
        let Some(owner) = Thing::from_word(&first.text) else {
            let error =
                Diagnostic::error("unknown_owner", format!("nothing can be declared on `{}`", first.text))
                    .at(&first.span, "not one of the four things")
                    .help(format!("the owner before the dot is {}", quoted(THINGS, "or")))
                    .maybe_help(suggestion(&first.text, THINGS));
            return self.fail(error);
        };
        Some((Some(owner), Name { span: first.span.to(&second.span), text: second.text }))
    }

    fn parameter(&self, pair: Pair<'_>) -> Option<Parameter> {
        let name = self.name(&pair.clone().into_inner().next()?);
        let type_name = children(pair, Rule::type_name).next().and_then(|pair| self.type_name(pair));
        Some(Parameter { name, type_name })
    }

    fn type_name(&self, pair: Pair<'_>) -> Option<TypeName> {
        let mut parts = pair.into_inner();
        let name = self.name(&parts.next_back()?);
        let list_of = parts.next();
        Some(TypeName { list: list_of.is_some(), name })
    }

    fn storage(&mut self, pair: Pair<'_>) -> Option<Storage> {
        let mut parts = pair.into_inner();
        let type_name = self.type_name(parts.next()?)?;
        let mut storage =
            Storage { type_name, bounds: None, per: None, own: false, mutual: false, allows_dice: false };
        for part in parts {
            match keyword(&part).as_str() {
                "own" => storage.own = true,
                "or dice" => storage.allows_dice = true,
                "mutual" => storage.mutual = true,
                "per unit" => storage.per = Some(Thing::Unit),
                "per fighter" => storage.per = Some(Thing::Fighter),
                _ => storage.bounds = Some(self.bounds(&self.span(&part))?),
            }
        }
        Some(storage)
    }

    fn actor(&mut self, pair: Pair<'_>) -> Option<ActorBinding> {
        let mut parts = pair.into_inner();
        let mut actor = ActorBinding { name: self.name(&parts.next()?), list: None, filter: None };
        for part in parts {
            match part.as_rule() {
                Rule::expression => actor.list = Some(self.expression(part)?),
                Rule::filter => actor.filter = Some(self.inner_expression(part)?),
                _ => {}
            }
        }
        Some(actor)
    }

    /// Builds `STEP`, `drop STEP`, or an entry such as `insert STEP after ANCHOR`.
    fn placement(&self, pair: Pair<'_>) -> Option<Placement> {
        let span = self.span(&pair);
        let parts: Vec<_> = pair.into_inner().collect();
        let (step, position) = match parts.as_slice() {
            [step] => (step, Position::Listed),
            [_drop, step] => (step, Position::Dropped),
            [verb, step, preposition, anchor] => {
                let (moves, preposition) =
                    (keyword(verb) == "move", Preposition::from_word(&keyword(preposition))?);
                (step, Position::Beside { moves, preposition, anchor: self.name(anchor) })
            }
            _ => return None,
        };
        Some(Placement { step: self.name(step), position, span })
    }
}

/// Finds a part that a first declaration must have, and that only an amendment may leave out.
fn missing_part(declaration: &Declaration) -> Option<Diagnostic> {
    let (kind, name) = (declaration.kind, declaration.name.span.text());
    let has_no_clauses = declaration.clauses.is_empty();
    let (lack, form) = match kind {
        Kind::Fact | Kind::Outcome if declaration.owner.is_none() => {
            ("no owner", format!("{kind} unit.{name}: flag = no"))
        }
        Kind::Next if declaration.owner.is_none() => ("no owner", format!("{kind} unit.{name} = ...")),
        Kind::Fact | Kind::Outcome if declaration.storage.is_none() => {
            ("no type", format!("{kind} {name}: flag = no"))
        }
        Kind::Value | Kind::Next if has_no_clauses => ("no amount", format!("{kind} {name} = 1")),
        Kind::Bonus | Kind::Tiebreak if has_no_clauses => {
            ("no amount", format!("{kind} {name} {{ gives 1 }}"))
        }
        Kind::Forbid | Kind::Warn if declaration.message.is_none() || has_no_clauses => {
            ("no message or no condition", format!("{kind} {name} \"message\" for each unit when ..."))
        }
        Kind::Table if declaration.cells.is_empty() || declaration.parameters.is_empty() => {
            ("no rows, or no names for what is looked up", format!("table {name}(score) {{ 1 | 4 }}"))
        }
        Kind::Choice if declaration.options.is_empty() => {
            ("no options", format!("choice {name} = one, another"))
        }
        _ => return None,
    };
    Some(incomplete(declaration, format!("this {kind} has {lack}"), &form))
}

fn empty_amendment(declaration: &Declaration) -> Diagnostic {
    let form = format!("amend {} {} {{ ... }}", declaration.kind, declaration.name.span.text());
    incomplete(declaration, "this amendment has no change".to_owned(), &form)
}

fn incomplete(declaration: &Declaration, message: String, form: &str) -> Diagnostic {
    Diagnostic::error("incomplete", message)
        .at(&declaration.name.span, "")
        .help(format!("write it in this form: `{form}`"))
}

fn removal_with_parts(declaration: &Declaration) -> Diagnostic {
    let (kind, name) = (declaration.kind, &declaration.name.span);
    Diagnostic::error("misplaced", "`remove` takes a whole declaration out, so nothing follows the name")
        .at(name, "")
        .help(format!("to take out one clause, write `amend {kind} {} {{ drop LABEL }}`", name.text()))
}
