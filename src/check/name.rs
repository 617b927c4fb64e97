//! Resolves bare names, quoted names, and members after a dot.

use super::builtin::{Function, SUBJECTS, built_in_member, is_built_in};
use super::effects::Effects;
use super::ir::{Access, Argument, Expr, Navigation};
use super::program::Signature;
use super::scope::{Scope, Typed};
use super::suggest::path_between;
use super::types::{Scalar, Type};
use crate::diagnostic::words::{counted, suggestion_or_list};
use crate::diagnostic::{Diagnostic, Span};
use crate::layer::{DefId, Definition, Namespace};
use crate::syntax::ast::{self, ExprKind, Kind, Name, Reach, Thing, Verb};
use crate::syntax::{commas, is_dash};

/// The owner of a definition that has none.
const THE_COMBAT: Expr = Expr::Constant(0);

/// How many rolls one body remembers. That keeps the search short, but a later roll that is repeated gets no warning.
const MAX_REMEMBERED_ROLLS: usize = 100;

/// Whether an expression is the owner of the definition that it is in, or that owner's own unit or troops.
fn is_own(expr: &Expr) -> bool {
    match expr {
        Expr::Navigate(Navigation::Unit | Navigation::Troops, from) => is_own(from),
        _ => matches!(expr, Expr::Local(0)),
    }
}

impl<'a> Scope<'_, 'a> {
    /// The names of the parameters, loop variables, `let`s and subjects.
    pub fn local_names(&self) -> Vec<&'a str> {
        let lets = self.clauses.iter().filter(|history| history.versions[0].clause.verb == Verb::Let);
        let lets = lets.filter_map(|history| history.label.as_deref());
        self.locals.iter().map(|(name, _)| *name).chain(lets).chain(SUBJECTS).collect()
    }

    fn is_participant(&self, name: &str) -> bool {
        self.participants.is_some_and(|participants| !participants.named(name).is_empty())
    }

    /// Resolves a name with no dot before it. With no arguments, the first of these wins: a parameter or loop
    /// variable, a `let`, a subject, a definition, an option, and a participant.
    pub fn bare_name(&mut self, name: &'a Name, arguments: &'a [ast::Expr], expr: &'a ast::Expr) -> Typed {
        let text = name.text.as_str();
        let declared = self.checker.rulebook.find_readable_at(&name.span, None, text);
        if !arguments.is_empty() {
            // A declared function hides a built-in one, so that adding a built-in breaks no pack.
            return match (declared, Function::from_name(text)) {
                (Some(id), None) => self.read(id, THE_COMBAT, arguments, expr),
                (Some(id), _) if self.checker.arity(id) > 0 => self.read(id, THE_COMBAT, arguments, expr),
                (_, Some(function)) => self.call(function, arguments, &expr.span),
                (None, None) => self.report_unknown_name(name),
            };
        }
        if let Some((_, local)) = self.locals.iter().rfind(|(local_name, _)| *local_name == text) {
            self.effects.named_number |= local.ty.scalar == Scalar::Number;
            return local.clone();
        }
        if let Some(natural) = self.read_natural(text) {
            return natural;
        }
        if let Some(typed) = self.read_let(text, &name.span).or_else(|| self.subject_named(text)) {
            return typed;
        }
        // A unit may be called `Cavalry` beside the option `cavalry`, so a match in letter case too comes first.
        if self.participants.is_some_and(|participants| participants.names().contains(&name.span.text())) {
            self.quoted_name(text, &name.span)
        } else if let Some(id) = declared {
            self.read(id, THE_COMBAT, arguments, expr)
        } else if let Some(option) = self.checker.vocabulary.options.get_index_of(text) {
            Typed::new(Expr::Constant(option as i64), Type::one(Scalar::Option(option)))
        } else if self.is_participant(text) {
            self.quoted_name(text, &name.span)
        } else {
            self.report_unknown_name(name)
        }
    }

    fn subject_named(&self, name: &str) -> Option<Typed> {
        if name == "enemy" {
            let side = self.enclosing(Thing::Side)?;
            return Some(Typed::new(Expr::Navigate(Navigation::Enemy, Box::new(side.expr)), side.ty));
        }
        self.enclosing(Thing::from_word(name)?)
    }

    /// Resolves the name of a participant, or the score `"-"`.
    pub fn quoted_name(&mut self, name: &str, span: &Span) -> Typed {
        if is_dash(name) && !self.is_participant(name) {
            return Typed::number(Expr::Cannot);
        }
        let Some(participants) = self.participants else {
            let option = name.to_lowercase().replace([' ', '-'], "_");
            let help = if self.checker.vocabulary.options.contains(&option) {
                format!("an option is written without quotes: `{option}`")
            } else {
                "rules hold for any combat, so only an example can name a unit; declare a fact, and give it to that unit".to_owned()
            };
            let error = Diagnostic::error("misplaced", "a name in quotes cannot stand here");
            return self.report(error.at(span, "").help(help));
        };
        match participants.named(name).as_slice() {
            [] => {
                let message = format!("this combat has no unit, fighter or side called `{name}`");
                let help = suggestion_or_list(name, &participants.names(), "it has");
                self.report(Diagnostic::error("unknown_unit", message).at(span, "").maybe_help(help))
            }
            [(Thing::Fighter, _), (Thing::Fighter, _), ..] => {
                let error = Diagnostic::error("duplicate", format!("several fighters are called `{name}`"));
                self.report(error.at(span, "").help("give them different names"))
            }
            [(thing, index), ..] => Typed::new(Expr::Constant(*index as i64), Type::thing(*thing)),
        }
    }

    /// Resolves `RECEIVER.NAME(ARGUMENTS)`, the whole of which is `expr`.
    pub fn member(
        &mut self,
        receiver: &'a ast::Expr,
        name: &'a Name,
        arguments: &'a [ast::Expr],
        expr: &'a ast::Expr,
    ) -> Typed {
        if let ExprKind::Member { receiver: earner, name: points, .. } = &receiver.kind
            && points.text == "points"
        {
            return self.points(earner, name, &expr.span);
        }
        let Some((owner, thing)) = self.receiver(receiver) else { return Typed::ERROR };
        if let Some(id) = self.checker.rulebook.find_readable_at(&name.span, Some(thing), &name.text) {
            self.read(id, owner, arguments, expr)
        } else if !arguments.is_empty() && is_built_in(Some(thing), &name.text) {
            let error = Diagnostic::error("wrong_arguments", format!("`{}` takes no brackets", name.text));
            self.report(error.at(&expr.span, ""))
        } else if let Some(member) = built_in_member(thing, &name.text) {
            Typed::new(Expr::Navigate(member.navigation, Box::new(owner)), member.ty)
        } else if thing == Thing::Side && name.text == "score" {
            self.effects.merge(&Effects::of_score(&expr.span));
            Typed::number(Expr::Score(Box::new(owner)))
        } else {
            self.report_unknown_member(receiver, thing, name)
        }
    }

    /// Resolves the argument of `given` if it names the very fact whose clauses are being checked. `given` does
    /// not evaluate the fact, so that is no cycle.
    pub fn self_reference(&mut self, expr: &'a ast::Expr) -> Option<Typed> {
        let (ExprKind::Member { receiver, name, arguments }, Some(id)) = (&expr.kind, self.id) else {
            return None;
        };
        let definition = &self.checker.rulebook.definitions[id];
        if definition.name() != name.text || !arguments.is_empty() || self.checker.arity(id) > 0 {
            return None;
        }
        let (owner, thing) = self.receiver(receiver)?;
        if !definition.is_stored() || definition.owner() != Some(thing) {
            return None;
        }
        let access = Access { id, owner, arguments: Vec::new(), span: expr.span.clone() };
        Some(Typed::flag(Expr::Read(Box::new(access))))
    }

    /// Checks what stands before a dot, which must be one thing. Returns `None` after an error.
    fn receiver(&mut self, expr: &'a ast::Expr) -> Option<(Expr, Thing)> {
        let typed = match &expr.kind {
            // Before a dot, a participant comes before a definition or an option of the same name.
            ExprKind::Call { name, .. }
                if self.is_participant(&name.text) && !self.local_names().contains(&name.text.as_str()) =>
            {
                let participant = self.quoted_name(&name.text, &name.span);
                self.checker.types.record(&expr.span, participant.ty);
                participant
            }
            _ => self.infer(expr),
        };
        match typed.ty {
            Type::UNKNOWN => None,
            Type { scalar: Scalar::Thing(thing), list: false } => Some((typed.expr, thing)),
            ty => {
                let found = self.checker.describe(ty);
                let message = format!("a dot follows one side, unit or fighter, but this is {found}");
                let help = ty.list.then(|| {
                    format!("ask about its members, as in `any(x in {expr} where ...)` or `sum(... for x in {expr})`")
                });
                self.report(Diagnostic::error("wrong_type", message).at(&expr.span, found).maybe_help(help));
                None
            }
        }
    }

    /// Resolves `EARNER.points.BONUS`.
    fn points(&mut self, earner: &'a ast::Expr, name: &Name, span: &Span) -> Typed {
        let rulebook = self.checker.rulebook;
        let Some((owner, thing)) = self.receiver(earner) else { return Typed::ERROR };
        let Some(bonus) = rulebook.find(Namespace::Bonus, None, &name.text) else {
            return self.report_unknown_bonus(name);
        };
        let definition = &rulebook.definitions[bonus];
        let can_earn = thing == Thing::Side || (thing == Thing::Unit && definition.reach() != Reach::Side);
        if !can_earn {
            let error = Diagnostic::error("wrong_type", format!("a {thing} does not earn `{}`", name.text));
            let side = path_between(thing, earner.span.text(), Thing::Side);
            return self.report(error.at(span, "").help(format!("write `{side}.points.{}`", name.text)));
        }
        self.checker.signature(bonus, span);
        self.reads.push((bonus, None));
        self.effects.merge(&Effects {
            points: Some(span.clone()),
            // A tiebreak's points depend on the whole score.
            score: (definition.kind() == Kind::Tiebreak).then(|| span.clone()),
            changes: true,
            changes_at_start: true,
            ..Effects::default()
        });
        Typed::number(Expr::Points { bonus, thing, owner: Box::new(owner) })
    }

    /// Checks a read of a definition, the whole of which is `expr`.
    fn read(&mut self, id: DefId, owner: Expr, arguments: &'a [ast::Expr], expr: &'a ast::Expr) -> Typed {
        let definitions = &self.checker.rulebook.definitions;
        let definition = &definitions[id];
        let reader = self.id.map(|reader| &definitions[reader]);
        let is_of_another = !is_own(&owner)
            && definition.owner() > Some(Thing::Side)
            && reader.is_some_and(|reader| reader.owner() == definition.owner());
        let is_recursive = self.checker.is_in_progress(id);
        let mut signature = self.checker.signature_via(id, &expr.span, is_of_another);
        self.reads.push((id, self.moment));
        if arguments.len() != signature.parameters.len() {
            return self.report_wrong_arity(definition, &signature, arguments.len(), &expr.span);
        }
        let mut lowered = Vec::new();
        for (argument, expected) in arguments.iter().zip(&signature.parameters) {
            let (typed, effects) = self.isolate_effects(|scope| scope.expect(argument, *expected));
            self.effects.merge(&effects);
            lowered.push(Argument { expr: typed.expr, rolls: effects.dice.is_some() });
        }
        if signature.effects.dice.take().is_some() {
            self.record_roll(&expr.span);
            self.warn_if_rolled_twice(expr);
        }
        self.effects.merge(&signature.effects.read_from(&expr.span));
        if definition.kind() == Kind::Outcome
            && self.moment.is_none()
            && let (Some(reader), Some(current)) = (self.id, self.current)
            && self.version(current).origin != definitions[reader].origin
        {
            self.checker.outcome_reads.push((reader, expr.span.clone()));
        }
        // A `next` carries its fact on as it was stored. What this round's clauses made of it must not last.
        let is_own_next = reader.is_some_and(|next| {
            next.kind() == Kind::Next
                && matches!(owner, Expr::Local(0))
                && self.checker.rulebook.find(Namespace::Readable, next.owner(), next.name()) == Some(id)
                && self.checker.checked[id].body.is_some()
        });
        let access = Box::new(Access { id, owner, arguments: lowered, span: expr.span.clone() });
        let read = if is_own_next {
            Expr::Stored(access)
        } else if is_recursive {
            Expr::Recurse(access)
        } else {
            Expr::Read(access)
        };
        Typed::new(read, signature.result)
    }

    fn report_wrong_arity(
        &mut self,
        definition: &Definition,
        signature: &Signature,
        given: usize,
        span: &Span,
    ) -> Typed {
        let (key, parameters) = (definition.key(), &definition.declaration.parameters);
        let brackets = match signature.parameters.len() {
            0 => String::new(),
            _ if parameters.is_empty() => "(other)".to_owned(),
            _ => format!("({})", commas(parameters.iter().map(|parameter| &parameter.name.text))),
        };
        let needed = counted(signature.parameters.len(), "thing");
        let error =
            Diagnostic::error("wrong_arguments", format!("`{key}` takes {needed} in brackets, not {given}"));
        self.report(error.at(span, "").help(format!("write it as `{key}{brackets}`")));
        // With its real type, an outcome would get a second error if it is the target of a `set`.
        let ty = if definition.kind() == Kind::Outcome { Type::UNKNOWN } else { signature.result };
        Typed { ty, ..Typed::ERROR }
    }

    fn warn_if_rolled_twice(&mut self, expr: &ast::Expr) {
        let text = expr.to_string();
        match self.rolled.iter().find(|(earlier, _)| *earlier == text) {
            Some((_, first)) if !self.in_again => {
                let message = format!("`{text}` rolls its dice afresh each time that it is named");
                let help = format!(
                    "to use one roll twice, name it with `let`; if two rolls are meant, write `{text} again`"
                );
                let warning = Diagnostic::warning("rolled_twice", message)
                    .at(&expr.span, "a second roll")
                    .at(first, "the first roll");
                self.report(warning.help(help));
            }
            None if self.rolled.len() < MAX_REMEMBERED_ROLLS => self.rolled.push((text, expr.span.clone())),
            _ => {}
        }
    }

    /// Checks `FACT next round`, which reads the fact's `next` or, if it has none, the fact.
    pub fn next_round(&mut self, term: &'a ast::Expr, span: &Span) -> Typed {
        let rulebook = self.checker.rulebook;
        let Typed { expr, ty } = self.infer(term);
        match expr {
            Expr::Read(mut access)
                if self.participants.is_some() && rulebook.definitions[access.id].kind() == Kind::Fact =>
            {
                access.id = self.checker.partner(access.id).unwrap_or(access.id);
                self.reads.push((access.id, None));
                Typed::new(Expr::Read(access), ty)
            }
            _ if ty == Type::UNKNOWN => Typed::ERROR,
            _ => {
                let error = Diagnostic::error("misplaced", "`next round` follows a fact, in an `expect`");
                self.report(error.at(span, ""))
            }
        }
    }
}
