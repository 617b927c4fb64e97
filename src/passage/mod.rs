//! The rules as players are told them, and which edits those words leave out.
//!
//! A *passage* is a rule that a book tells by itself: a step, a bonus, or any other definition that has a `text` for
//! players. It *covers* the plain values that it reads. An edit is *worded* if its group has words, or if whoever
//! wrote the words that cover it could see it. Any other edit must be told in generated English.

mod covers;
mod unworded;
mod warnings;

use rustc_hash::FxHashSet;

use crate::check::Program;
use crate::layer::{DefId, Definition, NoteOwner, Quote, Rulebook};
use crate::syntax::ast::{Declaration, Edit, Kind, Mark, Verb};
pub use warnings::check_words;

/// The passages of one program.
pub struct Passages<'a> {
    pub program: &'a Program,
    pub rulebook: &'a Rulebook,
    /// For each definition, the words that players are told, with their holes filled.
    words: Vec<Option<String>>,
    /// For each group, the same. A group that is off has none.
    group_words: Vec<Option<String>>,
    /// For each definition, whether it takes effect without anything reading it.
    is_root: Vec<bool>,
    /// For each definition, whether playing a combat can read it.
    pub is_played: Vec<bool>,
    /// For each definition, the definitions in play that read it.
    readers: Vec<Vec<DefId>>,
    /// Each figure that the words quote, and whose words do so.
    quotes: FxHashSet<(Quote, Speaker)>,
    quoted: FxHashSet<Quote>,
}

/// Something that has words for players.
#[derive(Clone, Copy, PartialEq, Eq, Hash, PartialOrd, Ord)]
pub enum Speaker {
    Definition(DefId),
    Group(usize),
}

/// Whether an edit can change a result.
pub fn changes_rules(edit: &Declaration) -> bool {
    let orders_play = |mark: &Mark| matches!(mark, Mark::Once | Mark::Singly);
    // The type and default of a new fact, and the options of a new choice, only give the rules something to read.
    let is_vocabulary =
        edit.edit == Edit::Declare && matches!(edit.kind, Kind::Fact | Kind::Outcome | Kind::Choice);
    let has_rules = edit.has_heading()
        || edit.clauses.iter().any(|clause| !matches!(clause.verb, Verb::Say | Verb::Because))
        || !edit.cells.is_empty()
        || edit.marks.iter().any(orders_play);
    has_rules && !is_vocabulary
}

/// Whether a definition's `text` is for players. A fact's is for whoever fills in a combat, unless it came with a rule.
fn has_players_text(definition: &Definition) -> bool {
    definition.noted_by("text").is_some_and(|(_, edit)| {
        let is_rule = match definition.kind() {
            Kind::Fact | Kind::Outcome => changes_rules(edit),
            Kind::Choice | Kind::Warn => false,
            _ => true,
        };
        is_rule && !edit.marks.contains(&Mark::Quiet)
    })
}

impl<'a> Passages<'a> {
    pub fn new(program: &'a Program) -> Self {
        let (rulebook, core) = (&program.rulebook, program.core);
        let mut roots: Vec<DefId> =
            program.before_score.iter().chain(&program.after_score).copied().collect();
        roots.extend(program.of_kind(&[Kind::Bonus, Kind::Tiebreak, Kind::Next]));
        roots.extend([core.in_combat, core.over, core.prevails]);
        if program.is_scored() {
            roots.extend([core.wins, core.loses, core.margin]);
        }
        // Most of the shipped `forbid`s only catch mistakes in a combat file.
        let is_told =
            |it: &Definition| has_players_text(it) || rulebook.stack.layers[it.origin.layer].is_pack();
        roots.extend(program.of_kind(&[Kind::Forbid]).filter(|id| is_told(&rulebook.definitions[*id])));
        let is_played = program.reachable_from(roots.iter().copied(), |_| None);
        let mut is_root = vec![false; is_played.len()];
        for root in roots {
            is_root[root] = true;
        }
        let mut readers = vec![Vec::new(); is_played.len()];
        for reader in rulebook.ids().filter(|id| is_played[*id]) {
            for (read, _) in &program.checked[reader].reads {
                readers[*read].push(reader);
            }
        }

        let mut quotes = FxHashSet::default();
        let mut fill = |speaker, owner, kind| {
            let filled = rulebook.fill(owner, kind)?;
            quotes.extend(filled.quotes.into_iter().map(|quote| (quote, speaker)));
            Some(filled.text)
        };
        let mut words = vec![None; is_played.len()];
        for (id, definition) in rulebook.iter().filter(|(id, it)| is_played[*id] && has_players_text(it)) {
            words[id] = fill(Speaker::Definition(id), NoteOwner::Definition(definition), "text");
        }
        let mut group_words = vec![None; rulebook.groups.len()];
        for (index, group) in rulebook.groups.iter().enumerate().filter(|(_, it)| it.on && !it.is_quiet()) {
            let notes =
                ["answer", "text"].map(|kind| fill(Speaker::Group(index), NoteOwner::Group(group), kind));
            group_words[index] =
                notes.into_iter().flatten().reduce(|answer, text| format!("{answer} {text}"));
        }
        let quoted = quotes.iter().map(|(quote, _)| quote.clone()).collect();
        Self { program, rulebook, words, group_words, is_root, is_played, readers, quotes, quoted }
    }

    /// What players are told, with the holes filled.
    pub fn words(&self, speaker: Speaker) -> Option<&str> {
        match speaker {
            Speaker::Definition(id) => self.words[id].as_deref(),
            Speaker::Group(group) => self.group_words[group].as_deref(),
        }
    }

    /// What players call it. A `next` with no title is named after the fact that it updates.
    pub fn title(&self, speaker: Speaker) -> String {
        match speaker {
            Speaker::Group(group) => self.rulebook.groups[group].title(),
            Speaker::Definition(id) => {
                let definition = &self.rulebook.definitions[id];
                match self.program.checked[id]
                    .partner
                    .filter(|_| definition.kind() == Kind::Next && definition.given_title().is_none())
                {
                    Some(fact) => format!("{}, next round", self.rulebook.definitions[fact].title()),
                    None => definition.title(),
                }
            }
        }
    }

    /// Whether it is marked `quiet`, and has no words for players.
    pub fn is_bookkeeping(&self, id: DefId) -> bool {
        self.words[id].is_none() && self.rulebook.definitions[id].has_mark(Mark::Quiet)
    }

    pub fn is_passage(&self, id: DefId) -> bool {
        self.is_root[id] || self.words[id].is_some()
    }

    /// Whether it is on the reference sheet, as every bonus is. On a fact or an outcome, `common` is for forms.
    pub fn is_common(&self, id: DefId) -> bool {
        let definition = &self.rulebook.definitions[id];
        matches!(definition.kind(), Kind::Bonus | Kind::Tiebreak)
            || (definition.has_mark(Mark::Common) && !definition.is_stored())
    }
}
