//! The checker's output: every definition with its signature and its lowered bodies.

use super::effects::{Effects, Moment};
use super::ir::{Best, Body, Expr};
use super::type_table::TypeTable;
use super::types::{Type, Vocabulary};
use crate::layer::{DefId, Namespace, Rulebook};
use crate::syntax::DASH_NUMBER;
use crate::syntax::ast::{Bounds, Kind, Mark, Thing};

/// Checked rules, ready to be evaluated against any combat.
#[derive(Debug)]
pub struct Program {
    pub rulebook: Rulebook,
    pub vocabulary: Vocabulary,
    /// By `DefId`.
    pub checked: Vec<CheckedDefinition>,
    pub types: TypeTable,
    pub core: Core,
    /// The steps before `score` in the sequence. Empty if the sequence has no `score`.
    pub before_score: Vec<DefId>,
    /// The other steps.
    pub after_score: Vec<DefId>,
    /// Each step that runs after every wave of another, with that host. It is in one of the lists above too.
    pub hosts: Vec<(DefId, DefId)>,
    /// The work that checking took, in tokens of source. Commands that check many variants budget by it.
    pub size: usize,
}

impl Program {
    pub fn of_kind(&self, kinds: &'static [Kind]) -> impl Iterator<Item = DefId> {
        self.rulebook.ids().filter(move |&id| kinds.contains(&self.rulebook.definitions[id].kind()))
    }

    /// For each definition, whether it is one of the `roots` or something that they read, directly or not.
    /// `extra_edge` may name one more definition to follow from each.
    pub fn reachable_from(
        &self,
        roots: impl IntoIterator<Item = DefId>,
        extra_edge: impl Fn(DefId) -> Option<DefId>,
    ) -> Vec<bool> {
        let mut reached = vec![false; self.checked.len()];
        let mut pending: Vec<DefId> = roots.into_iter().collect();
        while let Some(id) = pending.pop() {
            if !reached[id] {
                reached[id] = true;
                pending.extend(self.checked[id].reads.iter().map(|(read, _)| *read).chain(extra_edge(id)));
            }
        }
        reached
    }

    /// Whether a round can be won or lost, so that there is a score sheet.
    pub fn is_scored(&self) -> bool {
        let is_amended = |id: &DefId| !self.rulebook.definitions[*id].amendments.is_empty();
        self.of_kind(&[Kind::Bonus, Kind::Tiebreak]).next().is_some()
            || [self.core.wins, self.core.loses].iter().any(is_amended)
    }

    /// For each definition, whether it can affect any result.
    pub fn in_play(&self) -> Vec<bool> {
        let is_root = |id: &DefId| {
            let definition = &self.rulebook.definitions[*id];
            let runs_unasked = matches!(
                definition.kind(),
                Kind::Bonus | Kind::Tiebreak | Kind::Step | Kind::Forbid | Kind::Warn
            );
            let is_core = definition.origin.layer == 0;
            runs_unasked || is_core || definition.has_mark(Mark::Reported)
        };
        self.reachable_from(self.rulebook.ids().filter(is_root), |id| self.checked[id].partner)
    }
}

impl Best {
    /// The first key that is a fact about each candidate. A combat file can set that fact to settle a tie.
    pub fn deciding_fact(&self, program: &Program) -> Option<DefId> {
        self.keys.iter().find_map(|key| {
            let Expr::Read(access) = key else { return None };
            // A relation is about the thing at its far end, and any other fact about its owner.
            let about = access.arguments.first().map_or(&access.owner, |other| &other.expr);
            let is_candidate = matches!(about, Expr::Local(local) if *local == self.binder.local);
            let is_fact = program.rulebook.definitions[access.id].kind() == Kind::Fact;
            (is_fact && is_candidate && !program.rulebook.definitions[access.id].is_shadowed)
                .then_some(access.id)
        })
    }
}

/// The definitions and options of rules/core.rules, which are the only names that the interpreter knows.
#[derive(Clone, Copy, Debug)]
pub struct Core {
    pub engages: DefId,
    pub copies_from: DefId,
    pub in_combat: DefId,
    pub wins: DefId,
    pub loses: DefId,
    pub margin: DefId,
    pub over: DefId,
    pub prevails: DefId,
    /// `unit.left_at_end`.
    pub left: DefId,
    /// `fighter.left_at_end`.
    pub fighter_left: DefId,
    pub resizable: DefId,
    /// The option `none` of the choice `arc`.
    pub none: i64,
    /// The option `front` of the choice `arc`.
    pub front: i64,
}

impl Core {
    /// Returns `None` if the rules have removed any of them.
    pub(super) fn find(rulebook: &Rulebook, vocabulary: &Vocabulary) -> Option<Self> {
        let find = |owner, name| rulebook.find_in_layer(Some(0), Namespace::Readable, Some(owner), name);
        let arcs = vocabulary.options_of(rulebook.find(Namespace::Choice, None, "arc")?);
        let arc = |name: &str| {
            let option = vocabulary.options.get_index_of(name)?;
            arcs.contains(&option).then_some(option as i64)
        };
        Some(Self {
            engages: find(Thing::Unit, "engages")?,
            copies_from: find(Thing::Fighter, "copies_from")?,
            in_combat: find(Thing::Unit, "in_combat")?,
            wins: find(Thing::Side, "wins")?,
            loses: find(Thing::Side, "loses")?,
            margin: find(Thing::Side, "margin")?,
            over: find(Thing::Combat, "over")?,
            prevails: find(Thing::Side, "prevails")?,
            left: find(Thing::Unit, "left_at_end")?,
            fighter_left: find(Thing::Fighter, "left_at_end")?,
            resizable: find(Thing::Unit, "resizable")?,
            none: arc("none")?,
            front: arc("front")?,
        })
    }

    /// The values that are read outside the steps, such as those that say how a round or a combat came out.
    pub fn results(&self) -> [DefId; 8] {
        [
            self.wins,
            self.loses,
            self.margin,
            self.over,
            self.prevails,
            self.left,
            self.fighter_left,
            self.resizable,
        ]
    }
}

/// One checked definition. Each kind of definition fills only the fields that apply to it.
#[derive(Debug, Default)]
pub struct CheckedDefinition {
    pub signature: Signature,
    /// Set for a fact or an outcome.
    pub stored: Option<Stored>,
    /// Its clauses. A fact or outcome has a body only if clauses adjust the stored value when it is read.
    pub body: Option<Body>,
    /// The value of a fact or outcome that the combat does not state.
    pub default: Option<Body>,
    /// The `at most` clauses of an outcome, which cap what `add` can raise it to.
    pub limit: Option<Body>,
    /// For a fact, its `next`. For a `next`, its fact.
    pub partner: Option<DefId>,
    /// The cells of a table. Where they overlap, the later one counts.
    pub cells: Vec<TableCell>,
    /// The definitions that it reads directly, each with the moment that it asks for, if any.
    pub reads: Vec<(DefId, Option<Moment>)>,
}

/// What a caller needs to know about a definition.
#[derive(Clone, Debug, Default)]
pub struct Signature {
    pub result: Type,
    pub parameters: Vec<Type>,
    pub effects: Effects,
    /// The length of the longest chain of definitions that it reads.
    pub depth: usize,
    /// Whether its result comes with a natural roll.
    pub is_roll: bool,
}

impl Signature {
    /// Whether a caller would be checked in the same way against either.
    pub(super) fn agrees_with(&self, other: &Self) -> bool {
        self.result == other.result && self.effects.summary() == other.effects.summary()
    }
}

/// How a fact or an outcome is stored in a combat.
#[derive(Clone, Copy, Debug)]
pub struct Stored {
    pub owner: Thing,
    pub is_outcome: bool,
    /// Whether its type is `target`: a score to roll, such as 4+.
    pub is_target: bool,
    pub bounds: Bounds,
    /// For a relation, the kind of thing at its far end.
    pub per: Option<Thing>,
    /// Whether it is marked `own`, so that a fighter does not inherit it from its unit.
    pub own: bool,
    /// Whether the relation is the same in both directions.
    pub mutual: bool,
    /// Whether a combat may give it as dice.
    pub allows_dice: bool,
}

impl Stored {
    /// Whether it is a `target` that may be above 7. For such a target 7 is an ordinary score, and not `"-"`.
    pub fn is_wide_target(&self) -> bool {
        self.is_target && self.bounds.high.is_some_and(|high| high > DASH_NUMBER)
    }
}

#[derive(Debug)]
pub struct TableCell {
    /// For each dimension, the inclusive ranges of arguments that select this cell.
    pub covers: Vec<Vec<(i64, i64)>>,
    pub value: i64,
}
