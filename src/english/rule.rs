//! A definition as a list of sentences, in the order in which its clauses take effect.

use std::sync::Arc;

use super::clause::ClausePosition;
use super::scope::{English, Environment, Meaning, Noun};
use super::{Phrase, phrase, title};
use crate::check::Type;
use crate::combat::Roster;
use crate::diagnostic::{Diagnostics, Source};
use crate::layer::{DefId, Definition, Labelled, Origin, Version};
use crate::report::{average, percent};
use crate::syntax::ast::{Bounds, Claim, Clause, Expr, Kind, Measure, Operator, Reach, TemplatePart, Verb};
use crate::syntax::token::{TokenKind, tokens};
use crate::syntax::{commas, parse_expression};

#[derive(Clone)]
pub struct Sentence {
    pub words: Phrase,
    /// The `because` words, if they hold for every combat.
    pub because: Option<String>,
    /// The version that it tells, and the clause as first written. None for what a heading says.
    pub version: Option<(Version, Arc<Clause>)>,
    /// Whether it qualifies the sentence before it.
    pub is_exception: bool,
}

impl Sentence {
    fn heading(words: Phrase) -> Self {
        Self { words: words.sentence(), because: None, version: None, is_exception: false }
    }

    pub fn origin(&self) -> Option<Origin> {
        self.version.as_ref().map(|(version, _)| version.origin)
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

/// The bare names in the text of some rules.
fn names(text: &str) -> Vec<&str> {
    let all: Vec<_> = tokens(text, 0..text.len()).collect();
    let is_bare = |at: &usize| all[*at].kind == TokenKind::Word && (*at == 0 || all[at - 1].text != ".");
    (0..all.len()).filter(is_bare).map(|at| all[at].text).collect()
}

fn is_let(labelled: &Labelled) -> bool {
    labelled.versions[0].clause.verb == Verb::Let
}

fn standing(definition: &Definition) -> impl Iterator<Item = &Clause> {
    definition.clauses.iter().flat_map(Labelled::standing).map(|version| &*version.clause)
}

/// The names of its parameters, and then that of a relation's far end.
fn parameters(definition: &Definition) -> impl Iterator<Item = &str> {
    definition.declaration.parameters.iter().map(|it| it.name.text.as_str()).chain(["other"])
}

impl<'a> English<'a> {
    pub fn sentences(&'a self, id: DefId) -> Vec<Sentence> {
        let definition = &self.program.rulebook.definitions[id];
        let mut scope =
            Environment { told: Some(definition).filter(|it| it.kind() == Kind::Value), ..self.scope(None) };
        let mut sentences: Vec<Sentence> =
            scope.heading(id, definition).into_iter().map(Sentence::heading).collect();
        let told = scope.name_lets(definition);
        let mut clauses: Vec<&Labelled> = definition
            .clauses
            .iter()
            .filter(|it| !is_let(it) || told.iter().any(|name| it.answers_to(name)))
            .collect();
        // A step's guards say who acts, so they come first. A value's outrank the rest, so they come last.
        clauses.sort_by_key(|it| match (it.standing()[0].clause.verb, definition.kind()) {
            (Verb::OnlyIf | Verb::Unless, Kind::Step) => Verb::Let,
            (Verb::OnlyIf | Verb::Unless, _) => Verb::Say,
            (Verb::Let, _) => Verb::Drop,
            (Verb::Set, _) => Verb::Add,
            (verb, _) => verb,
        });
        let mut place = ClausePosition {
            kind: definition.kind(),
            result: self.program.checked[id].signature.result,
            itself: self.itself(id),
            follows: definition.is_stored(),
            has_rivals: standing(definition).any(|it| it.verb == Verb::Gives && it.when.is_some()),
            is_alone: standing(definition).count() == 1,
        };
        for labelled in clauses {
            let own = labelled.label.as_ref().filter(|_| is_let(labelled)).and_then(|name| scope.local(name));
            scope.call("previous", own.map_or(place.result, |local| local.1), String::new());
            let start = sentences.len();
            for version in labelled.standing() {
                let (clause, is_exception) = (&*version.clause, sentences.len() > start);
                let Some(words) = scope.clause(clause, place) else { continue };
                let because = match clause.words.as_ref().map(|words| &words.0[..]) {
                    Some([TemplatePart::Text(text)]) => Some(text.clone()),
                    _ => None,
                };
                let lead = match clause.verb {
                    Verb::Let if !is_exception => "here, ",
                    Verb::Drop | Verb::Gives => "",
                    _ if is_exception => "instead, ",
                    _ => "",
                };
                let version = Some((version.clone(), Arc::clone(&labelled.versions[0].clause)));
                sentences.push(Sentence {
                    words: phrase![lead, words].sentence(),
                    because,
                    version,
                    is_exception,
                });
                place.follows |= matches!(clause.verb, Verb::Gives | Verb::OnlyIf | Verb::Unless);
            }
        }
        sentences
    }

    /// An expression that reads a definition, with its own parameters.
    fn itself(&self, id: DefId) -> Option<&Expr> {
        let parse = || {
            let (definition, count) =
                (&self.program.rulebook.definitions[id], self.program.checked[id].signature.parameters.len());
            let given = commas(parameters(definition).take(count));
            let call = Source::new(
                "",
                format!("{}{}", definition.key(), if count == 0 { given } else { format!("({given})") }),
            );
            parse_expression(&call, 0..call.text().len(), &mut Diagnostics::default())
        };
        self.selves[id].get_or_init(parse).as_ref()
    }

    /// What an example expects, unless that is only that a combat is refused.
    pub fn claim(&'a self, combat: &'a Roster, claim: &'a Claim) -> Option<Phrase> {
        let scope = self.scope(Some(combat));
        let words = match claim {
            Claim::Holds(expr) => scope.says(expr, false),
            Claim::Raises(..) => return None,
            Claim::Measured { measure, of, operator, figure, .. } => {
                let relation = match operator {
                    Operator::Is => "",
                    Operator::IsNot => "not ",
                    Operator::Less => "less than ",
                    Operator::AtMost => "at most ",
                    Operator::More => "more than ",
                    _ => "at least ",
                };
                match measure {
                    Measure::Chance => {
                        phrase![
                            "there is a chance of ",
                            relation,
                            percent(*figure),
                            " that ",
                            scope.says(of, false)
                        ]
                    }
                    Measure::Average => phrase![
                        "the average of ",
                        scope.noun(of).closed(),
                        " is ",
                        relation,
                        average(*figure)
                    ],
                }
            }
        };
        Some(words.sentence())
    }
}

impl<'a> Environment<'a> {
    fn call(&mut self, name: &'a str, of: Type, words: String) {
        self.names.push((
            name,
            of,
            Meaning::Called(Noun {
                plural: of.list || title::is_plural(name),
                ..words.replace('_', " ").into()
            }),
        ));
    }

    /// What a definition's first line says. It names the parameters and the actors as it goes.
    fn heading(&mut self, id: DefId, definition: &'a Definition) -> Vec<Phrase> {
        let program = self.english.program;
        let signature = &program.checked[id].signature;
        for (name, of) in parameters(definition).zip(&signature.parameters) {
            self.call(name, *of, title::parameter(name));
        }
        let mut actors = Vec::new();
        for actor in definition.actors() {
            let name = actor.name.text.as_str();
            let among = actor.list.as_ref().map(|list| phrase![" among ", self.noun(list).closed()]);
            if let Some(list) = &actor.list {
                self.call(name, Type::one(self.type_of(list).scalar), format!("the {name}"));
            }
            let filter =
                actor.filter.as_ref().map(|it| self.statement(it, false).relative(&self.called(name).words));
            actors.push(phrase!["each ", name.replace('_', " "), among, filter]);
        }
        let options = definition.options().into_iter().map(|option| option.replace('_', " ").into());
        let is_rebounded = definition.amendments.iter().any(|(_, it)| it.storage.is_some());
        let heads = [
            (!actors.is_empty()).then(|| phrase!["this applies to ", Phrase::between(actors, ", and ")]),
            (!definition.keys().is_empty()).then(|| {
                phrase!["they act in turn, going by ", self.order(definition.keys()), "; equals act together"]
            }),
            (definition.reach() == Reach::BestUnit).then(|| "only the side’s best unit counts".into()),
            (definition.reach() == Reach::EachUnit).then(|| "each unit of the side earns this".into()),
            (definition.kind() == Kind::Tiebreak)
                .then(|| "this counts only if the scores are otherwise level".into()),
            (definition.kind() == Kind::Choice).then(|| Phrase::listed(options, "or")),
            (definition.kind() == Kind::Next && !standing(definition).any(|it| it.verb == Verb::Gives))
                .then(|| "it starts as it was".into()),
            definition
                .storage()
                .filter(|_| is_rebounded)
                .and_then(|it| it.bounds)
                .map(|bounds| format!("it may be {}", range(bounds)).into()),
        ];
        heads.into_iter().flatten().collect()
    }

    /// Names each `let`, and gives those that need a sentence. The rest are spelt out where they are read.
    fn name_lets(&mut self, definition: &'a Definition) -> Vec<&'a str> {
        let lets = || definition.clauses.iter().filter(|it| is_let(it));
        let text: String =
            standing(definition).filter(|it| it.verb != Verb::Say).map(|it| format!("{it} ")).collect();
        let (read, mut told) = (names(&text), Vec::new());
        // Twice over, since a `let` may read one that is written below it.
        for labelled in lets().chain(lets()) {
            let (Some(name), [first, rest @ ..]) = (&labelled.label, labelled.standing()) else { continue };
            let Some(amount) = &first.clause.amount else { continue };
            let (of, mentions) = (self.type_of(amount), read.iter().filter(|it| *it == name).count());
            let rolls = |id: DefId| self.english.program.checked[id].signature.effects.dice.is_some();
            let is_all_of = |it: &Clause| {
                it.verb != Verb::Add && it.amount.as_ref().is_some_and(|it| it.to_string() == *name)
            };
            let is_simple = self.reading(amount).is_some_and(|it| of == Type::FLAG || !rolls(it.id))
                || (mentions == 2 && standing(definition).any(is_all_of));
            let reads_a_let =
                names(&amount.to_string()).iter().any(|name| lets().any(|it| it.answers_to(name)));
            if rest.is_empty() && is_simple && !reads_a_let {
                self.names.push((name, of, Meaning::Short(amount)));
            } else {
                self.call(name, of, format!("“{name}”"));
                told.extend((mentions > 1).then_some(name.as_str()));
            }
        }
        told
    }
}
