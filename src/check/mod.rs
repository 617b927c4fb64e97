//! Checks names, types, dice and cycles, and turns the rulebook into a program.

mod alternatives;
mod body;
mod definition;
mod expression;
mod function;
mod lint;
mod name;
pub mod partial;
mod program;
mod scope;
mod table;
mod types;
mod unknown;

use std::borrow::Cow;

pub use program::*;
pub use scope::Participants;
pub use types::{Scalar, Type};

use crate::diagnostic::{Diagnostic, Diagnostics, Span};
use crate::layer::{DefId, Rulebook, SCORE, Space};
use crate::limits;
use crate::syntax::ast::{self, Kind, Thing};
use scope::Scope;

/// Gives a program unless there is an error.
pub fn check(rulebook: Rulebook, diagnostics: &mut Diagnostics) -> Option<Program> {
    check_anyway(rulebook, diagnostics).filter(|_| !diagnostics.has_errors())
}

/// A program with errors must not be run, but combats and questions can be checked against it.
pub fn check_anyway(rulebook: Rulebook, diagnostics: &mut Diagnostics) -> Option<Program> {
    let vocabulary = vocabulary(&rulebook);
    let core = core(&rulebook, &vocabulary).or_else(|| {
        let error =
            Diagnostic::error("incomplete", "these rules lack a part of `core` that every game needs");
        diagnostics.push(error.help("keep its facts and values, and the arcs `none` and `front`"));
        None
    })?;
    let checked = |rulebook, promised| {
        let mut checker = Checker {
            promised,
            diagnostics: diagnostics.fresh(),
            ..Checker::new(rulebook, &vocabulary, core)
        };
        checker.check_all();
        checker
    };
    let mut checker = checked(&rulebook, Vec::new());
    let original;
    if checker.diagnostics.iter().any(|error| error.code() == "wrong_type") && !checker.is_exhausted() {
        // An amendment of the wrong type breaks the clauses that read it. Blame the amendment, not them.
        original =
            rulebook.without(|definition, origin, clause| clause.is_some() && origin != definition.origin);
        drop(checker);
        let promised =
            checked(&original, Vec::new()).rules.iter().map(|rule| rule.signature.result).collect();
        checker = checked(&rulebook, promised);
    }
    let Checker { rules, diagnostics: found, comparisons, terms, .. } = checker;
    diagnostics.append(found);
    let steps = |names: &[_]| {
        names
            .iter()
            .filter_map(|name: &crate::syntax::ast::Name| rulebook.find(Space::Step, None, &name.text))
            .collect()
    };
    let score = rulebook.sequence.iter().position(|step| step.text == SCORE).unwrap_or_default();
    let (before_score, after_score) =
        (steps(&rulebook.sequence[..score]), steps(&rulebook.sequence[score..]));
    let size = comparisons + terms + 8 * rulebook.definitions.len();
    Some(Program { rulebook: rulebook, vocabulary, checked: rules, core, before_score, after_score, size })
}

/// A checked expression about one combat: an `expect`, or an `--ask`.
#[derive(Debug)]
pub struct Query {
    pub body: Body,
    pub result: Type,
    pub reads: Vec<DefId>,
}

impl Program {
    /// A program that can only score, from a rulebook with the same definitions as this one's.
    pub fn scoring(&self, rulebook: Rulebook) -> Option<Self> {
        let (core, vocabulary) = (self.core, self.vocabulary.clone());
        let mut checker = Checker::new(&rulebook, &vocabulary, core);
        checker.rules.resize_with(rulebook.definitions.len(), CheckedDefinition::default);
        for id in self.of_kind(&[Kind::Bonus, Kind::Tiebreak]).chain([
            core.wins,
            core.loses,
            core.margin,
            core.in_combat,
        ]) {
            checker.signature(id, rulebook.definitions[id].span());
        }
        let Checker { rules, diagnostics, .. } = checker;
        let (before_score, after_score) = (Vec::new(), Vec::new());
        (!diagnostics.has_errors()).then_some(Self {
            rulebook: rulebook,
            vocabulary,
            checked: rules,
            core,
            before_score,
            after_score,
            size: self.size,
        })
    }

    pub fn query(
        &self,
        expr: &ast::Expr,
        wanted: Type,
        cast: &dyn Participants,
    ) -> Result<Query, Diagnostics> {
        let mut checker = Checker::new(&self.rulebook, &self.vocabulary, self.core);
        checker.done =
            self.checked.iter().map(|rule| Progress::Done(Cow::Borrowed(&rule.signature))).collect();
        let mut scope = Scope::new(&mut checker, None);
        scope.cast = Some(cast);
        let (code, result) = scope.expect(expr, wanted);
        let (mut body, _, reads) = scope.finish();
        body.gives = Some(code);
        checker.diagnostics.checked()?;
        Ok(Query { body, result, reads: reads.into_iter().map(|(id, _)| id).collect() })
    }
}

fn vocabulary(rulebook: &Rulebook) -> Vocabulary {
    let mut vocabulary = Vocabulary::default();
    for (id, definition) in rulebook.iter().filter(|(_, it)| it.kind() == Kind::Choice) {
        let options =
            definition.options().into_iter().map(|name| vocabulary.options.insert_full(name.to_owned()).0);
        let options = options.collect();
        vocabulary.choices.push((id, options));
    }
    vocabulary
}

fn core(rulebook: &Rulebook, vocabulary: &Vocabulary) -> Option<Core> {
    let find = |owner, name| rulebook.find_for(Some(0), Space::Reading, Some(owner), name);
    let arcs = vocabulary.options_of(rulebook.find(Space::Choice, None, "arc")?);
    let arc = |name: &str| {
        vocabulary
            .options
            .get_index_of(name)
            .filter(|option| arcs.contains(option))
            .map(|option| option as i64)
    };
    Some(Core {
        engages: find(Thing::Unit, "engages")?,
        in_combat: find(Thing::Unit, "in_combat")?,
        wins: find(Thing::Side, "wins")?,
        loses: find(Thing::Side, "loses")?,
        margin: find(Thing::Side, "margin")?,
        over: find(Thing::Combat, "over")?,
        prevails: find(Thing::Side, "prevails")?,
        left: find(Thing::Unit, "left_at_end")?,
        none: arc("none")?,
        front: arc("front")?,
    })
}

#[derive(Clone)]
enum Progress<'a> {
    Waiting,
    Busy,
    Done(Cow<'a, Signature>),
}

/// Checks each definition when it is first read, so that types need no declaring and cycles show.
struct Checker<'a> {
    rulebook: &'a Rulebook,
    vocabulary: &'a Vocabulary,
    core: Core,
    done: Vec<Progress<'a>>,
    rules: Vec<CheckedDefinition>,
    /// The definitions being checked, outermost first.
    trail: Vec<DefId>,
    /// The type that each value had before it was amended, where that is known.
    promised: Vec<Type>,
    /// Where an amendment reads an outcome at whatever moment its definition is read.
    outcome_reads: Vec<(DefId, Span)>,
    comparisons: usize,
    terms: usize,
    diagnostics: Diagnostics,
}

impl<'a> Checker<'a> {
    fn new(rulebook: &'a Rulebook, vocabulary: &'a Vocabulary, core: Core) -> Self {
        let done = vec![Progress::Waiting; rulebook.definitions.len()];
        let (rules, trail, promised, outcome_reads, comparisons, terms, diagnostics) = Default::default();
        Self {
            rulebook,
            vocabulary,
            core,
            done,
            rules,
            trail,
            promised,
            outcome_reads,
            comparisons,
            terms,
            diagnostics,
        }
    }

    fn check_all(&mut self) {
        let rulebook = self.rulebook;
        self.rules.resize_with(rulebook.definitions.len(), CheckedDefinition::default);
        for (id, definition) in rulebook.iter() {
            if !self.has_given_up() {
                self.signature(id, definition.span());
            }
        }
        if self.has_given_up() {
            return;
        }
        // A limit may read what reads its own outcome, so limits come after all else.
        for id in self.rulebook.ids() {
            self.limit(id);
        }
        self.check_timing();
        self.lint();
    }

    /// Checks a definition, if that is still to do, for a reader at `span`.
    fn signature(&mut self, id: DefId, span: &Span) -> Signature {
        match &self.done[id] {
            Progress::Done(signature) => return signature.clone().into_owned(),
            Progress::Busy => self.report_cycle(id, span),
            Progress::Waiting if self.trail.len() > limits::CHAIN => self.report_chain(self.trail[0]),
            Progress::Waiting => {
                self.done[id] = Progress::Busy;
                self.trail.push(id);
                let mut rule = limits::deeper(|| self.rule(id));
                self.trail.pop();
                let depth = |&(read, _): &(DefId, _)| self.rules[read].signature.depth + 1;
                rule.signature.depth = rule.reads.iter().map(depth).max().unwrap_or(0);
                if rule.signature.depth == limits::CHAIN + 1 {
                    self.report_chain(id);
                }
                self.done[id] = Progress::Done(Cow::Owned(rule.signature.clone()));
                rule.partner = rule.partner.or(self.rules[id].partner);
                self.rules[id] = rule;
                return self.rules[id].signature.clone();
            }
        }
        let parameters = vec![Type::UNKNOWN; self.arity(id)];
        Signature { parameters, ..Signature::default() }
    }

    /// Counts comparisons of clauses or cells, and refuses the rules at `span` when they come to too many.
    fn compare(&mut self, count: usize, span: &Span) {
        let was_exhausted = self.is_exhausted();
        self.comparisons += count;
        if self.is_exhausted() && !was_exhausted {
            let error = Diagnostic::too_many(
                "this ruleset",
                limits::COMPARISONS,
                "pairs of clauses or cells to compare",
            );
            self.diagnostics
                .push(error.at(span, "the limit was reached here").help("join some of them into one"));
        }
    }

    fn is_exhausted(&self) -> bool {
        self.comparisons > limits::COMPARISONS
    }

    /// Whether to check nothing more, since it could not be reported or would not be true.
    fn has_given_up(&self) -> bool {
        self.is_exhausted() || self.diagnostics.is_full()
    }

    fn arity(&self, id: DefId) -> usize {
        let definition = &self.rulebook.definitions[id];
        definition.declaration.parameters.len()
            + usize::from(definition.storage().is_some_and(|storage| storage.per.is_some()))
    }

    fn report_cycle(&mut self, id: DefId, span: &Span) {
        let definitions = &self.rulebook.definitions;
        let circle: Vec<DefId> = self.trail.iter().copied().skip_while(|open| *open != id).collect();
        let path: Vec<String> =
            circle.iter().chain([&id]).map(|&id| definitions[id].key().to_string()).collect();
        let mut error =
            Diagnostic::error("cycle", format!("`{}` depends on itself: {}", path[0], path.join(" → ")));
        // The latest amendment in the circle is the likeliest cause.
        let amendments = circle.iter().flat_map(|&id| &definitions[id].amendments);
        let latest = amendments
            .max_by_key(|(origin, _)| origin.layer)
            .filter(|(_, edit)| edit.name.span.source != span.source);
        error = error
            .maybe_at(latest.map(|(_, edit)| &edit.name.span), "amended here")
            .at(span, "this closes the circle");
        self.diagnostics.push(error.help(
            "to build on the amount so far, use `plus`, `times` or `previous`, not the value's own name",
        ));
    }

    fn report_chain(&mut self, id: DefId) {
        let definition = &self.rulebook.definitions[id];
        let message = format!(
            "`{}` rests on a chain of more than the limit of {} definitions",
            definition.key(),
            limits::CHAIN
        );
        self.diagnostics.push(
            Diagnostic::error("limit", message)
                .at(definition.span(), "")
                .help("join some of the links into one value"),
        );
    }

    fn forbid_dice(&mut self, traits: &Effects, what: &str) {
        if let Some(span) = &traits.dice {
            let error = Diagnostic::error("misplaced_dice", format!("{what} cannot roll dice"))
                .at(span, "this rolls");
            self.diagnostics
                .push(error.help("roll in a step that does `set` an outcome, and read that outcome here"));
        }
    }

    fn describe(&self, of: Type) -> String {
        of.describe(self.rulebook, self.vocabulary)
    }
}
