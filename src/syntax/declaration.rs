//! Builds declarations and their clauses.

use std::sync::Arc;

use super::Rule;
use super::ast::{
    ActorBinding, Clause, Declaration, Edit, Kind, Mark, Name, Parameter, Placement, Position, Reach,
    Storage, Thing, TypeName, Verb,
};
use super::build::{Builder, Pair, children, keyword};
use crate::diagnostic::Diagnostic;
use crate::diagnostic::words::suggestion;
use crate::limits;

impl Builder<'_> {
    pub fn declaration(&mut self, pair: Pair<'_>) -> Option<Declaration> {
        let mut parts = pair.into_inner().peekable();
        let edit = parts.next_if(|part| part.as_rule() == Rule::kw_edit);
        let edit = edit.and_then(|edit| Edit::from_word(&keyword(&edit))).unwrap_or(Edit::Declare);
        let word = parts.next()?;
        let kind = Kind::from_word(&keyword(&word))?;
        let (owner, name) =
            if kind == Kind::Sequence { (None, self.name(&word)) } else { self.subject(parts.next()?)? };
        let mut declaration = Declaration {
            edit,
            kind,
            owner,
            name,
            title: None,
            message: None,
            parameters: Vec::new(),
            storage: None,
            reach: None,
            actors: None,
            keys: None,
            notes: Vec::new(),
            marks: Vec::new(),
            clauses: Vec::new(),
            cells: Vec::new(),
            options: Vec::new(),
            placements: Vec::new(),
        };
        let mut rows = Vec::new();
        let mut sound = true;
        let mut said_more = false;
        for part in parts {
            said_more = true;
            match part.as_rule() {
                Rule::row => rows.push(part),
                _ => sound &= self.part(&mut declaration, part).is_some(),
            }
        }
        declaration.cells = self.cells(rows)?;
        if declaration.parameters.len().max(declaration.actors.as_ref().map_or(0, Vec::len)) > limits::NAMES {
            let error = Diagnostic::too_many(format!("this {kind}"), limits::NAMES, "names in its heading");
            return self.fail(error.at(&declaration.name.span, ""));
        }
        match lacks(&declaration, said_more) {
            Some(error) if sound => self.fail(error),
            _ => sound.then_some(declaration),
        }
    }

    fn part(&mut self, into: &mut Declaration, part: Pair<'_>) -> Option<()> {
        match part.as_rule() {
            Rule::string if matches!(into.kind, Kind::Forbid | Kind::Warn) => {
                into.message = Some(self.template(&part)?)
            }
            Rule::string => into.title = Some(self.text(&part).text),
            Rule::parameters => {
                into.parameters =
                    children(part, Rule::parameter).filter_map(|pair| self.parameter(pair)).collect();
            }
            Rule::storage => into.storage = Some(self.storage(part)?),
            // `for each side` is another way to say `for the side`.
            Rule::reach => into.reach = Reach::from_word(&keyword(&part)).or(Some(Reach::Side)),
            Rule::actors => {
                into.actors =
                    Some(children(part, Rule::actor).map(|actor| self.actor(actor)).collect::<Option<_>>()?);
            }
            Rule::keys => into.keys = Some(self.expressions(part)?),
            Rule::note => into.notes.push(self.note(part)?),
            Rule::mark => into.marks.push(Mark::from_word(&keyword(&part))?),
            Rule::clause => into.clauses.push(Arc::new(self.clause(part)?)),
            Rule::expression => {
                let stored = matches!(into.kind, Kind::Fact | Kind::Outcome);
                let (verb, label) = if stored { (Verb::Default, "default") } else { (Verb::Gives, "base") };
                let amount = self.expression(part)?;
                let span = amount.span.clone();
                let label = Some(Name { text: label.into(), span: span.clone() });
                let replaces = into.edit == Edit::Amend;
                let amount = Some(amount);
                into.clauses.push(Arc::new(Clause {
                    label,
                    replaces,
                    verb,
                    amount,
                    place: None,
                    when: None,
                    words: None,
                    span,
                }));
            }
            Rule::options => {
                let adds = children(part.clone(), Rule::kw_add_or_drop).all(|word| keyword(&word) == "add");
                into.options.extend(children(part, Rule::name).map(|name| (adds, self.name(&name))));
            }
            Rule::placement | Rule::omission | Rule::listed => into.placements.push(self.placement(part)?),
            _ => {}
        }
        Some(())
    }

    fn subject(&mut self, pair: Pair<'_>) -> Option<(Option<Thing>, Name)> {
        let mut words = pair.clone().into_inner().map(|word| self.name(&word));
        let (Some(first), second) = (words.next(), words.next()) else {
            return Some((None, self.name(&pair)));
        };
        let Some(second) = second else { return Some((None, first)) };
        let Some(owner) = Thing::from_word(&first.text) else {
            let error =
                Diagnostic::error("unknown_owner", format!("nothing can be declared on `{}`", first.text))
                    .at(&first.span, "not one of the four things")
                    .help("the owner before the dot is `combat`, `side`, `unit` or `fighter`")
                    .maybe_help(suggestion(&first.text, ["combat", "side", "unit", "fighter"]));
            return self.fail(error);
        };
        Some((Some(owner), Name { span: first.span.to(&second.span), text: second.text }))
    }

    fn parameter(&self, pair: Pair<'_>) -> Option<Parameter> {
        let name = self.name(&pair.clone().into_inner().next()?);
        Some(Parameter {
            name,
            type_name: children(pair, Rule::type_name).next().and_then(|pair| self.type_name(pair)),
        })
    }

    fn type_name(&self, pair: Pair<'_>) -> Option<TypeName> {
        let mut parts = pair.into_inner();
        let name = self.name(&parts.next_back()?);
        Some(TypeName { list: parts.next().is_some(), name })
    }

    fn storage(&mut self, pair: Pair<'_>) -> Option<Storage> {
        let mut parts = pair.into_inner();
        let type_name = self.type_name(parts.next()?)?;
        let mut storage = Storage { type_name, bounds: None, per: None, own: false, mutual: false };
        for part in parts {
            match keyword(&part).as_str() {
                "own" => storage.own = true,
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
                Rule::filter => actor.filter = Some(self.expressions(part)?.pop()?),
                _ => {}
            }
        }
        Some(actor)
    }

    fn placement(&self, pair: Pair<'_>) -> Option<Placement> {
        let span = self.span(&pair);
        let parts: Vec<_> = pair.into_inner().collect();
        let (step, position) = match parts.as_slice() {
            [step] => (step, Position::Listed),
            [_, step] => (step, Position::Dropped),
            [verb, step, side, anchor] => {
                let (moves, after) = (keyword(verb) == "move", keyword(side) == "after");
                (step, Position::Beside { moves, after, anchor: self.name(anchor) })
            }
            _ => return None,
        };
        Some(Placement { step: self.name(step), position, span })
    }

    fn clause(&mut self, pair: Pair<'_>) -> Option<Clause> {
        let mut clause = Clause::bare(self.tight_span(&pair));
        for part in pair.into_inner() {
            match part.as_rule() {
                Rule::kw_drop | Rule::kw_replace => clause.replaces = true,
                Rule::label => clause.label = Some(self.name(&part.into_inner().next()?)),
                Rule::word | Rule::name => {
                    let name = self.name(&part);
                    if let Some(label) = clause.label.as_ref().filter(|label| label.text != name.text) {
                        let error = Diagnostic::error("misplaced", "a `let` is labelled by its own name");
                        return self.fail(error.at(&label.span, "take this label out"));
                    }
                    clause.label = Some(name);
                }
                Rule::kw_verb | Rule::kw_let | Rule::kw_set | Rule::kw_add | Rule::kw_say => {
                    clause.verb = Verb::from_word(&keyword(&part))?;
                }
                Rule::expression => {
                    let is_place = match clause.verb {
                        Verb::Set => clause.place.is_none(),
                        verb => verb == Verb::Add && clause.amount.is_some(),
                    };
                    *(if is_place { &mut clause.place } else { &mut clause.amount }) =
                        Some(self.expression(part)?);
                }
                Rule::condition => clause.when = Some(self.expressions(part)?.pop()?),
                Rule::string => clause.words = Some(self.template(&part)?),
                Rule::because if clause.verb == Verb::Say => {
                    let error = Diagnostic::error("misplaced", "a `say` has its words already");
                    return self.fail(error.at(&self.span(&part), "join this to the words before it"));
                }
                Rule::because => clause.words = Some(self.template(&part.into_inner().next_back()?)?),
                _ => {}
            }
        }
        if clause.replaces && clause.label.is_none() {
            let error = Diagnostic::error("incomplete", "this does not say which clause it replaces")
                .at(&clause.span, "");
            return self.fail(error.help("give the old clause's label, as in `replace cap: at most 4`"));
        }
        Some(clause)
    }
}

/// What the grammar lets a declaration leave out, because an amendment may.
fn lacks(declaration: &Declaration, said_more: bool) -> Option<Diagnostic> {
    let Declaration { kind, name, .. } = declaration;
    let written = name.span.text();
    let (lack, form) = match (declaration.edit, kind) {
        (Edit::Remove, _) if said_more => {
            let error = Diagnostic::error(
                "misplaced",
                "`remove` takes a whole declaration out, so nothing follows the name",
            );
            return Some(
                error
                    .at(&name.span, "")
                    .help(format!("to take out one clause, write `amend {kind} {written} {{ drop LABEL }}`")),
            );
        }
        (Edit::Amend, _) if !said_more => ("no change", format!("amend {kind} {written} {{ ... }}")),
        (Edit::Amend | Edit::Remove, _) => return None,
        (_, Kind::Fact | Kind::Outcome | Kind::Next) if declaration.owner.is_none() => (
            "no owner",
            format!("{kind} unit.{written}{}", if *kind == Kind::Next { " = ..." } else { ": flag = no" }),
        ),
        (_, Kind::Fact | Kind::Outcome) if declaration.storage.is_none() => {
            ("no type", format!("{kind} {written}: flag = no"))
        }
        (_, Kind::Value | Kind::Next) if declaration.clauses.is_empty() => {
            ("no amount", format!("{kind} {written} = 1"))
        }
        (_, Kind::Bonus | Kind::Tiebreak) if declaration.clauses.is_empty() => {
            ("no amount", format!("{kind} {written} {{ gives 1 }}"))
        }
        (_, Kind::Forbid | Kind::Warn) if declaration.message.is_none() || declaration.clauses.is_empty() => {
            ("no message or no condition", format!("{kind} {written} \"message\" for each unit when ..."))
        }
        (_, Kind::Table) if declaration.cells.is_empty() || declaration.parameters.is_empty() => {
            ("no rows, or no names for what is looked up", format!("table {written}(strength) {{ 1 | 4 }}"))
        }
        (_, Kind::Choice) if declaration.options.is_empty() => {
            ("no options", format!("choice {written} = one, another"))
        }
        _ => return None,
    };
    let what = if declaration.edit == Edit::Amend { "amendment" } else { kind.word() };
    let error = Diagnostic::error("incomplete", format!("this {what} has {lack}"));
    Some(error.at(&name.span, "").help(format!("write it in this form: `{form}`")))
}
