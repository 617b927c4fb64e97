//! A definition as a list of sentences, in the order in which its clauses take effect.

use super::clause::ClauseContext;
use super::environment::{Environment, Wording};
use super::phrase::{Noun, Phrase, phrase};
use super::title;
use super::verb::Polarity;
use super::writer::English;
use crate::check::{OTHER, Type};
use crate::diagnostic::words::title_from;
use crate::diagnostic::{Diagnostics, Source};
use crate::layer::{ClauseHistory, DefId, Definition};
use crate::syntax::ast::{Bounds, Clause, Expr, Kind, NATURAL, Name, Reach, TemplatePart, Verb};
use crate::syntax::token::{TokenKind, tokens};
use crate::syntax::{commas, parse_expression};

#[derive(Clone)]
pub struct Sentence {
    pub words: Phrase,
    /// The clause's `because`, if it has no holes and so holds for every combat.
    pub because: Option<String>,
    /// Whether it qualifies the sentence before it.
    pub is_exception: bool,
}

impl Sentence {
    fn from_heading(words: Phrase) -> Self {
        Self { words: words.sentence(), because: None, is_exception: false }
    }

    /// Its words, followed by its reason in brackets.
    pub fn text(&self) -> String {
        match &self.because {
            Some(because) => format!("{} ({}.)", self.words.text(), title_from(because)),
            None => self.words.text(),
        }
    }
}

/// As in "1 to 3" and "4 or more".
pub fn range(bounds: Bounds) -> String {
    match (bounds.low, bounds.high) {
        (Some(low), Some(high)) if low == high => low.to_string(),
        (Some(low), Some(high)) => format!("{low} to {high}"),
        (Some(low), None) => format!("{low} or more"),
        (None, Some(high)) => format!("{high} or less"),
        (None, None) => "any number".to_owned(),
    }
}

/// The words in the text of some rules that have no dot before them.
fn bare_names(text: &str) -> Vec<&str> {
    let mut names = Vec::new();
    let mut follows_dot = false;
    for token in tokens(text, 0..text.len()) {
        if token.kind == TokenKind::Word && !follows_dot {
            names.push(token.text);
        }
        follows_dot = token.text == ".";
    }
    names
}

fn is_let(history: &ClauseHistory) -> bool {
    history.versions[0].clause.verb == Verb::Let
}

/// Every version of a definition's clauses that still counts.
fn standing_clauses(definition: &Definition) -> impl Iterator<Item = &Clause> {
    definition.clauses.iter().flat_map(ClauseHistory::standing_versions).map(|version| &*version.clause)
}

/// The names of a definition's parameters, and then the name of a relation's far end.
fn parameter_names(definition: &Definition) -> impl Iterator<Item = &str> {
    definition.declaration.parameters.iter().map(|parameter| parameter.name.text.as_str()).chain([OTHER])
}

/// A sort key for clauses. Verbs are ordered as they take effect, and a clause is moved by sorting as another verb.
fn reading_order(verb: Verb, kind: Kind) -> Verb {
    match verb {
        // A step's guards say who acts, so they come first. A value's guards override its other clauses,
        // so they come last.
        Verb::OnlyIf | Verb::Unless if kind == Kind::Step => Verb::Let,
        Verb::OnlyIf | Verb::Unless => Verb::Say,
        Verb::Let => Verb::Drop,
        Verb::Set => Verb::Add,
        verb => verb,
    }
}

fn constant_because(clause: &Clause) -> Option<String> {
    match &clause.message.as_ref()?.0[..] {
        [TemplatePart::Text(text)] => Some(text.clone()),
        _ => None,
    }
}

impl English<'_> {
    pub fn sentences(&self, id: DefId) -> Vec<Sentence> {
        self.sentences_of(id, &self.program.rulebook.definitions[id])
    }

    /// The sentences of `definition`, which is the one with this id, or a copy of it that lacks some amendments.
    pub(super) fn sentences_of(&self, id: DefId, definition: &Definition) -> Vec<Sentence> {
        let self_reference = self.self_reference(id);
        // The checker skips expressions that a `replace` has made unreachable, so they have no types yet. A
        // sentence may still describe them.
        let written =
            standing_clauses(definition).flat_map(|clause| [&clause.when, &clause.amount, &clause.place]);
        let unchecked = written.flatten().filter(|expr| self.program.types.get(&expr.span).is_none());
        let extra_types = self.program.types_within(id, unchecked.chain(&self_reference));

        let mut scope = Environment::new(self, &extra_types);
        scope.described = (definition.kind() == Kind::Value).then_some(definition);
        let mut sentences: Vec<Sentence> =
            scope.heading(id, definition).into_iter().map(Sentence::from_heading).collect();
        let named_lets = scope.bind_lets(definition);
        let needs_sentence = |history: &&ClauseHistory| {
            !is_let(history) || named_lets.iter().any(|name| history.has_label(name))
        };
        let mut clauses: Vec<&ClauseHistory> = definition.clauses.iter().filter(needs_sentence).collect();
        clauses.sort_by_key(|history| {
            reading_order(history.standing_versions()[0].clause.verb, definition.kind())
        });

        let mut context = ClauseContext {
            kind: definition.kind(),
            result: self.program.checked[id].signature.result,
            self_reference: self_reference.as_ref(),
            has_amount: definition.is_stored(),
            has_conditional_gives: standing_clauses(definition)
                .any(|clause| clause.verb == Verb::Gives && clause.when.is_some()),
            is_only_clause: standing_clauses(definition).count() == 1,
        };
        for history in clauses {
            let mut is_exception = false;
            for version in history.standing_versions() {
                let clause = &*version.clause;
                let Some(words) = scope.clause(clause, context) else { continue };
                let lead = match clause.verb {
                    Verb::Let if !is_exception => "here, ",
                    Verb::Drop | Verb::Gives => "",
                    _ if is_exception => "instead, ",
                    _ => "",
                };
                sentences.push(Sentence {
                    words: phrase![lead, words].sentence(),
                    because: constant_because(clause),
                    is_exception,
                });
                is_exception = true;
                context.has_amount |= matches!(clause.verb, Verb::Gives | Verb::OnlyIf | Verb::Unless);
            }
        }
        sentences
    }

    /// Builds an expression that reads a definition with its own parameters, such as `unit.fears(other)`.
    fn self_reference(&self, id: DefId) -> Option<Expr> {
        let definition = &self.program.rulebook.definitions[id];
        let text = match self.program.checked[id].signature.parameters.len() {
            0 => definition.key().to_string(),
            arity => format!("{}({})", definition.key(), commas(parameter_names(definition).take(arity))),
        };
        let source = Source::new("", text);
        parse_expression(&source, 0..source.text().len(), &mut Diagnostics::default())
    }
}

impl<'a> Environment<'a> {
    fn bind(&mut self, name: &'a str, ty: Type, words: &str) {
        let noun = Noun { plural: ty.list || title::is_plural(name), ..words.replace('_', " ").into() };
        self.locals.push((name, Wording::Named(noun)));
    }

    /// The sentences for what a definition's heading says. It also brings the parameters and actors into scope.
    fn heading(&mut self, id: DefId, definition: &'a Definition) -> Vec<Phrase> {
        let program = self.english.program;
        for (name, ty) in parameter_names(definition).zip(&program.checked[id].signature.parameters) {
            self.bind(name, *ty, &title::parameter(name));
        }
        let mut sentences = Vec::new();
        let actors = self.bind_actors(definition);
        if !actors.is_empty() {
            sentences.push(phrase!["this applies to ", Phrase::join(actors, ", and ")]);
        }
        // A key that is a constant in this game orders nobody.
        let is_constant =
            |key: &&Expr| self.reference(key).is_some_and(|read| self.english.constant(read.id).is_some());
        let keys: Vec<&Expr> = definition.wave_keys().iter().filter(|key| !is_constant(key)).collect();
        if !keys.is_empty() {
            let order = self.order(keys);
            sentences.push(phrase!["they act in turn, going by ", order, "; equals act together"]);
        }
        match definition.reach() {
            Reach::BestUnit => sentences.push(match definition.rivals() {
                Some(rivals) => phrase![
                    "each unit of the side earns this, unless it is outdone by one of ",
                    self.noun(rivals).words
                ],
                None => "only the side’s best unit counts".into(),
            }),
            Reach::EachUnit => sentences.push("each unit of the side earns this".into()),
            Reach::Side => {}
        }
        match definition.kind() {
            Kind::Tiebreak => sentences.push("this counts only if the scores are otherwise level".into()),
            Kind::Choice => {
                let options = definition.options().into_iter().map(|option| option.replace('_', " ").into());
                sentences.push(Phrase::listed(options, "or"));
                let stand_in = |(option, other): (&str, &Name)| {
                    format!("{option} counts as {}", other.text).replace('_', " ").into()
                };
                sentences.extend(definition.stand_ins().map(stand_in));
            }
            Kind::Next if !standing_clauses(definition).any(|clause| clause.verb == Verb::Gives) => {
                sentences.push("it starts as it was".into());
            }
            _ => {}
        }
        let has_amended_bounds =
            definition.amendments.iter().any(|(_, amendment)| amendment.storage.is_some());
        if has_amended_bounds && let Some(bounds) = definition.storage().and_then(|storage| storage.bounds) {
            sentences.push(format!("it may be {}", range(bounds)).into());
        }
        sentences
    }

    /// Brings the names after `for each` into scope, and describes each: "each unit that is fleeing".
    fn bind_actors(&mut self, definition: &'a Definition) -> Vec<Phrase> {
        let mut actors = Vec::new();
        for actor in definition.actors() {
            let name = actor.name.text.as_str();
            let mut words = phrase!["each ", name.replace('_', " ")];
            if let Some(list) = &actor.list {
                words.append(phrase![" among ", self.noun(list).closed()]);
                self.bind(name, self.type_of(list).element(), &format!("the {name}"));
            }
            if let Some(filter) = &actor.filter {
                words.append(
                    self.statement(filter, Polarity::Positive).relative(&self.local_noun(name).words),
                );
            }
            actors.push(words);
        }
        actors
    }

    /// Brings each `let` into scope, and returns those that need a sentence. The rest are unused, or simple enough
    /// to be spelt out where they are read.
    fn bind_lets(&mut self, definition: &'a Definition) -> Vec<&'a str> {
        let lets = || definition.clauses.iter().filter(|history| is_let(history));
        let described = standing_clauses(definition).filter(|clause| clause.verb != Verb::Say);
        let text: String = described.map(|clause| format!("{clause} ")).collect();
        let mentioned = bare_names(&text);
        let mut named = Vec::new();
        for history in lets() {
            let (Some(name), [first, exceptions @ ..]) = (&history.label, history.standing_versions()) else {
                continue;
            };
            let Some(value) = &first.clause.amount else { continue };
            let ty = self.type_of(value);
            // One mention is the `let` itself.
            let reads = mentioned.iter().filter(|word| *word == name).count().saturating_sub(1);
            let is_whole_amount = |clause: &Clause| {
                clause.verb != Verb::Add
                    && clause.amount.as_ref().is_some_and(|amount| amount.to_string() == *name)
            };
            let is_one_term = self
                .reference(value)
                .is_some_and(|read| ty == Type::FLAG || !self.english.rolls_dice(read.id));
            let is_simple = is_one_term || (reads == 1 && standing_clauses(definition).any(is_whole_amount));
            let reads_a_let =
                bare_names(&value.to_string()).iter().any(|word| lets().any(|other| other.has_label(word)));
            if is_simple && exceptions.is_empty() && !reads_a_let {
                self.locals.push((name, Wording::Inlined(value)));
            } else {
                let words =
                    if name == NATURAL { "the natural roll".to_owned() } else { format!("“{name}”") };
                self.bind(name, ty, &words);
                if reads > 0 {
                    named.push(name.as_str());
                }
            }
        }
        named
    }
}
