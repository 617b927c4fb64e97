//! The state of one check, and the order in which it visits definitions.
//!
//! Rules declare no result types, so a definition is checked on demand, the first time that something reads it.
//! Meeting a definition whose check is still in progress means that it depends on itself. That is an error, unless
//! the cycle passes to another unit or fighter. The read then goes by an *assumed* signature, and the rules are checked
//! again until the assumed signatures are the real ones.

use rustc_hash::FxHashMap;

use super::program::{CheckedDefinition, Core, Signature};
use super::type_table::TypeTable;
use super::types::{Type, Vocabulary};
use crate::budget::Budget;
use crate::diagnostic::{Diagnostic, Diagnostics, Span};
use crate::layer::{DefId, Namespace, Rulebook};
use crate::limits;

/// How many checks may go by assumed signatures. Each settles one more level of cycles within cycles.
const MAX_PASSES: usize = 6;

#[derive(Clone, Copy)]
enum Status {
    NotStarted,
    InProgress,
    Done,
}

pub struct Checker<'a> {
    pub rulebook: &'a Rulebook,
    pub vocabulary: &'a Vocabulary,
    pub core: Core,
    /// The results so far, by `DefId`. A definition that is not done has the default.
    pub checked: Vec<CheckedDefinition>,
    /// Set when only one expression is being checked, against definitions that an earlier check finished.
    finished: Option<&'a [CheckedDefinition]>,
    status: Vec<Status>,
    /// The definitions in progress, outermost first.
    stack: Vec<DefId>,
    /// For each of those, whether it was read for another unit or fighter than its reader's.
    is_of_another: Vec<bool>,
    /// The signature that a recursive read goes by. `None` makes every cycle an error.
    pub assumed: Option<FxHashMap<DefId, Signature>>,
    /// The definitions that have been read recursively.
    recursive: Vec<DefId>,
    /// The definitions that have been finished since `check_until_settled` last began one.
    just_checked: Vec<DefId>,
    /// The type that each value must have, by `DefId`. Empty unless a first pass found a type error.
    pub expected_types: Vec<Type>,
    pub types: TypeTable,
    /// Where an amendment reads an outcome without `at start` or `now`, with the definition that it amends.
    pub outcome_reads: Vec<(DefId, Span)>,
    /// Bounds the quadratic part of checking: comparing pairs of clauses, or of table cells.
    comparisons: Budget,
    /// How many expressions and table cells have been checked.
    pub node_count: usize,
    pub diagnostics: Diagnostics,
    /// Cleared when nobody will read the diagnostics, since searching for a similar name is slow.
    pub reports_unknown_names: bool,
}

impl<'a> Checker<'a> {
    pub fn new(rulebook: &'a Rulebook, vocabulary: &'a Vocabulary, core: Core) -> Self {
        Self {
            checked: rulebook.ids().map(|_| CheckedDefinition::default()).collect(),
            status: vec![Status::NotStarted; rulebook.definitions.len()],
            finished: None,
            ..Self::for_expression(rulebook, vocabulary, core, &[])
        }
    }

    /// A checker for a lone expression, which may read the `finished` definitions.
    pub fn for_expression(
        rulebook: &'a Rulebook,
        vocabulary: &'a Vocabulary,
        core: Core,
        finished: &'a [CheckedDefinition],
    ) -> Self {
        Self {
            rulebook,
            vocabulary,
            core,
            checked: Vec::new(),
            finished: Some(finished),
            status: Vec::new(),
            stack: Vec::new(),
            is_of_another: Vec::new(),
            assumed: Some(FxHashMap::default()),
            recursive: Vec::new(),
            just_checked: Vec::new(),
            expected_types: Vec::new(),
            types: TypeTable::default(),
            outcome_reads: Vec::new(),
            comparisons: Budget::new(limits::COMPARISONS as u64),
            node_count: 0,
            diagnostics: Diagnostics::default(),
            reports_unknown_names: true,
        }
    }

    pub fn check_all(&mut self) {
        for (id, definition) in self.rulebook.iter() {
            if !self.has_given_up() {
                self.check_until_settled(id, definition.span());
            }
        }
        if self.has_given_up() {
            return;
        }
        // An outcome's limit may read a value that reads the outcome. Checking limits last avoids a false cycle.
        for id in self.rulebook.ids() {
            self.check_outcome_limit(id);
        }
        self.check_timing();
        self.lint();
    }

    /// Checks a definition. If that assumes a wrong signature, it undoes only what it has just checked, and tries again.
    /// Anything that has been reported cannot be undone, and is left for [`settle`](Self::settle).
    fn check_until_settled(&mut self, id: DefId, span: &Span) {
        let (recursive, outcome_reads, reported) =
            (self.recursive.len(), self.outcome_reads.len(), self.diagnostics.count());
        let (comparisons, node_count) = (self.comparisons, self.node_count);
        for pass in 1.. {
            self.just_checked.clear();
            self.signature(id, span);
            let may_undo =
                self.recursive.len() > recursive && self.diagnostics.count() == reported && pass < MAX_PASSES;
            let Some(assumed) = may_undo.then(|| self.better_assumptions()).flatten() else { break };
            for &id in &self.just_checked {
                (self.status[id], self.checked[id]) = (Status::NotStarted, CheckedDefinition::default());
            }
            self.recursive.truncate(recursive);
            self.outcome_reads.truncate(outcome_reads);
            (self.assumed, self.comparisons, self.node_count) = (Some(assumed), comparisons, node_count);
        }
    }

    /// Returns a definition's signature, checking the definition first if need be. `read_at` is blamed for a cycle.
    pub fn signature(&mut self, id: DefId, read_at: &Span) -> Signature {
        self.signature_via(id, read_at, false)
    }

    /// Like [`signature`](Self::signature), for a read that may be of another unit or fighter than the reader's.
    pub fn signature_via(&mut self, id: DefId, read_at: &Span, is_of_another: bool) -> Signature {
        if let Some(finished) = self.finished {
            return finished[id].signature.clone();
        }
        match self.status[id] {
            Status::Done => return self.checked[id].signature.clone(),
            Status::InProgress if self.may_recurse(id, is_of_another) => {
                self.recursive.push(id);
                if let Some(assumed) = self.assumed.as_ref().and_then(|assumed| assumed.get(&id)) {
                    return assumed.clone();
                }
            }
            Status::InProgress => self.report_cycle(id, read_at, is_of_another),
            Status::NotStarted if self.stack.len() > limits::CHAIN => self.report_long_chain(self.stack[0]),
            Status::NotStarted => {
                self.is_of_another.push(is_of_another);
                self.check_now(id);
                self.is_of_another.pop();
                return self.checked[id].signature.clone();
            }
        }
        Signature { parameters: vec![Type::UNKNOWN; self.arity(id)], ..Signature::default() }
    }

    pub fn is_in_progress(&self, id: DefId) -> bool {
        matches!(self.status.get(id.index()), Some(Status::InProgress))
    }

    fn result_of(&self, id: DefId) -> &CheckedDefinition {
        &self.finished.unwrap_or(&self.checked)[id]
    }

    /// Whether a definition that has been checked gives a roll.
    pub fn is_roll(&self, id: DefId) -> bool {
        self.result_of(id).signature.is_roll
    }

    /// The `next` of a fact.
    pub fn partner(&self, id: DefId) -> Option<DefId> {
        self.result_of(id).partner
    }

    /// Whether the cycle that a read of `id` closes may pass to another unit or fighter, and so come to an end.
    fn may_recurse(&self, id: DefId, is_of_another: bool) -> bool {
        let is_typed = |assumed: &FxHashMap<DefId, Signature>| {
            assumed.get(&id).is_none_or(|it| it.result != Type::UNKNOWN)
        };
        self.rulebook.definitions[id].key().namespace == Namespace::Readable
            && self.assumed.as_ref().is_some_and(is_typed)
            && self.passes_to_another(id, is_of_another)
    }

    /// Whether any read in the cycle that a read of `id` closes is of another unit or fighter.
    fn passes_to_another(&self, id: DefId, is_of_another: bool) -> bool {
        let edges = self.stack.iter().zip(&self.is_of_another).skip_while(|(open, _)| **open != id);
        is_of_another || edges.skip(1).any(|(_, is_of_another)| *is_of_another)
    }

    /// Returns the signatures to assume in another check, or `None` if this one assumed the right ones.
    fn better_assumptions(&self) -> Option<FxHashMap<DefId, Signature>> {
        let assumed = self.assumed.as_ref()?;
        let is_right =
            |id: &DefId| assumed.get(id).is_some_and(|it| it.agrees_with(&self.checked[*id].signature));
        let found = self.recursive.iter().map(|&id| (id, self.checked[id].signature.clone()));
        (!self.recursive.iter().all(is_right)).then(|| assumed.clone().into_iter().chain(found).collect())
    }

    /// Runs `check` on fresh checkers until recursive reads have the right signatures, and returns the last.
    pub fn settle(new: impl Fn() -> Self, check: impl Fn(&mut Self)) -> Self {
        let mut checker = new();
        for pass in 1.. {
            check(&mut checker);
            let Some(assumed) = checker.better_assumptions() else { break };
            checker = Self { assumed: (pass < MAX_PASSES).then_some(assumed), ..new() };
        }
        checker
    }

    fn check_now(&mut self, id: DefId) {
        self.status[id] = Status::InProgress;
        self.stack.push(id);
        let mut checked = limits::ensure_stack(|| self.check_definition(id));
        self.stack.pop();
        let depths = checked.reads.iter().map(|(read, _)| self.checked[*read].signature.depth + 1);
        checked.signature.depth = depths.max().unwrap_or(0);
        if checked.signature.depth == limits::CHAIN + 1 {
            self.report_long_chain(id);
        }
        // A fact's `next` may have been checked, and have linked itself to the fact, while the fact was in progress.
        checked.partner = checked.partner.or(self.checked[id].partner);
        self.checked[id] = checked;
        self.status[id] = Status::Done;
        self.just_checked.push(id);
    }

    /// Pays for comparing clauses or cells. The first time that the budget refuses, reports an error at `span`.
    pub fn spend(&mut self, comparisons: usize, span: &Span) {
        if !self.is_exhausted() && self.comparisons.spend(comparisons as u64).is_err() {
            let what = "pairs of clauses or cells to compare";
            let error = Diagnostic::too_many("this ruleset", limits::COMPARISONS, what);
            self.diagnostics
                .push(error.at(span, "the limit was reached here").help("join some of them into one"));
        }
    }

    pub fn is_exhausted(&self) -> bool {
        self.comparisons.is_exhausted()
    }

    /// Whether to stop, because further errors could not be reported or would be spurious.
    pub fn has_given_up(&self) -> bool {
        self.is_exhausted() || self.diagnostics.is_full()
    }

    /// A rough measure of the work done, in tokens of source.
    pub fn work(&self) -> usize {
        let comparisons =
            if self.is_exhausted() { self.comparisons.limit() } else { self.comparisons.spent() };
        comparisons as usize + self.node_count + 8 * self.rulebook.definitions.len()
    }

    /// Whether an unknown name needs an error. It does not if its own declaration failed to parse.
    pub fn should_report_unknown(&self, name: &str) -> bool {
        self.reports_unknown_names && self.diagnostics.should_report(name)
    }

    /// How many arguments a definition takes. A relation takes one: the thing at its far end.
    pub fn arity(&self, id: DefId) -> usize {
        let definition = &self.rulebook.definitions[id];
        let is_relation = definition.storage().is_some_and(|storage| storage.per.is_some());
        definition.declaration.parameters.len() + usize::from(is_relation)
    }

    pub fn describe(&self, ty: Type) -> String {
        ty.describe(self.rulebook, self.vocabulary)
    }

    fn report_cycle(&mut self, id: DefId, read_at: &Span, is_of_another: bool) {
        let definitions = &self.rulebook.definitions;
        let cycle: Vec<DefId> = self.stack.iter().copied().skip_while(|open| *open != id).collect();
        let path: Vec<String> =
            cycle.iter().chain([&id]).map(|&id| definitions[id].key().to_string()).collect();
        // The latest amendment in the cycle is the likeliest cause, so point to it if it is in another file.
        let amended_at = cycle
            .iter()
            .flat_map(|&id| &definitions[id].amendments)
            .max_by_key(|(origin, _)| origin.layer)
            .map(|(_, amendment)| &amendment.name.span)
            .filter(|span| span.source != read_at.source);
        let error =
            Diagnostic::error("cycle", format!("`{}` depends on itself: {}", path[0], path.join(" → ")))
                .maybe_at(amended_at, "amended here")
                .at(read_at, "this closes the circle");
        let help = self.cycle_help(id, read_at, self.passes_to_another(id, is_of_another));
        self.diagnostics.push(error.help(help));
    }

    /// `previous` helps only a definition that reads itself on its own owner.
    fn cycle_help(&self, id: DefId, read_at: &Span, passes_to_another: bool) -> &'static str {
        let definition = &self.rulebook.definitions[id];
        let own_name = definition.key().to_string();
        let names_own = definition.owner().is_none() || read_at.text().to_lowercase().starts_with(&own_name);
        if definition.key().namespace == Namespace::Bonus {
            "a bonus cannot read its own points, whoever earns them: work the amount out in a value, and read that"
        } else if passes_to_another {
            "it needs somewhere to start: add a clause such as `gives 0` or `gives no`, and put `when` on the one that reads the other"
        } else if names_own {
            "to build on the amount so far, use `plus`, `times` or `previous`, not the value's own name"
        } else {
            "move the part that reads nobody else into a value of its own, and read that value here"
        }
    }

    fn report_long_chain(&mut self, id: DefId) {
        let definition = &self.rulebook.definitions[id];
        let message = format!(
            "`{}` rests on a chain of more than the limit of {} definitions",
            definition.key(),
            limits::CHAIN
        );
        let error = Diagnostic::error("limit", message).at(definition.span(), "");
        self.diagnostics.push(error.help("join some of the links into one value"));
    }
}
