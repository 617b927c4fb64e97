//! The rules as players are told them, and which edits those words leave out.
//!
//! A *passage* is a rule that a book tells by itself: a step, a bonus, or any other definition that has a `text` for
//! players. It *covers* the plain values that it reads. An edit is *worded* if its group has words, or if whoever
//! wrote the words that cover it could see it. Any other edit must be told in generated English.

mod warnings;

use indexmap::IndexSet;
use rustc_hash::FxHashSet;

use crate::check::Program;
use crate::layer::{DefId, Definition, Group, Key, NoteOwner, Origin, Quote, Rulebook};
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

    /// The nearest passages that read a definition, which may itself be a passage.
    pub fn served_by(&self, id: DefId) -> Vec<DefId> {
        self.readers[id].iter().flat_map(|reader| self.covers(*reader)).collect()
    }

    pub fn is_passage(&self, id: DefId) -> bool {
        self.is_root[id] || self.words[id].is_some()
    }

    /// Returns the definition itself if it is a passage, and otherwise the nearest passages that read it, in the order
    /// of their declaration.
    pub fn covers(&self, id: DefId) -> Vec<DefId> {
        // A breadth-first search, in which the set is also the queue.
        let mut found = IndexSet::from([id]);
        let mut next = 0;
        while let Some(&read) = found.get_index(next) {
            if !self.is_passage(read) {
                found.extend(&self.readers[read]);
            }
            next += 1;
        }
        let mut covers: Vec<DefId> = found.into_iter().filter(|id| self.is_passage(*id)).collect();
        covers.sort_unstable();
        covers
    }

    /// Returns the passage beside which a change to a definition is told: the nearest of its covers in the same file,
    /// which is likely to be the one that it was written for, or else the first.
    pub fn home(&self, id: DefId) -> Option<DefId> {
        let covers = self.covers(id);
        let is_neighbour = |cover: &&DefId| {
            self.rulebook.definitions[**cover].span().source == self.rulebook.definitions[id].span().source
        };
        covers
            .iter()
            .filter(is_neighbour)
            .min_by_key(|cover| cover.index().abs_diff(id.index()))
            .or(covers.first())
            .copied()
    }

    /// Returns whose words best say what a definition does: its own, its group's, or those of its home.
    pub fn describing(&self, id: DefId) -> Option<Speaker> {
        let group = self.rulebook.definitions[id].origin.group.map(Speaker::Group);
        let own = [Some(Speaker::Definition(id)), group].into_iter().flatten();
        own.chain(self.home(id).filter(|_| self.is_specific(id)).map(Speaker::Definition))
            .find(|speaker| self.words(*speaker).is_some())
    }

    /// Returns the passage or special rule that something is told `under`, if that is in force. A special rule that is
    /// itself told under something passes it on.
    pub fn host(&self, speaker: Speaker) -> Option<Speaker> {
        let mut seen = vec![speaker];
        let mut host = self.named_host(speaker)?;
        while let Some(next) = self.named_host(host).filter(|_| matches!(host, Speaker::Group(_))) {
            seen.push(host);
            if seen.contains(&next) {
                return None;
            }
            host = next;
        }
        Some(host)
    }

    fn named_host(&self, speaker: Speaker) -> Option<Speaker> {
        let rulebook = self.rulebook;
        let name = match speaker {
            Speaker::Definition(id) => rulebook.definitions[id].note("under")?,
            Speaker::Group(group) => rulebook.groups[group].note("under")?,
        }
        .to_lowercase();
        let is_named = |group: &Group| group.on && group.is_special() && group.is_called(&name);
        let special_rule = rulebook.groups.iter().position(is_named).map(Speaker::Group);
        let ids = Key::named(&name).filter_map(|key| rulebook.find(key.namespace, key.owner, &key.name));
        let passage = ids.min_by_key(|id| !self.is_passage(*id)).and_then(|id| self.home(id));
        let hosts = special_rule.filter(|it| self.words(*it).is_some()).into_iter();
        hosts.chain(passage.map(Speaker::Definition)).find(|host| *host != speaker)
    }

    /// Whether a definition is about one or two passages, and not something that many read, such as a troop type.
    pub fn is_specific(&self, id: DefId) -> bool {
        self.covers(id).len() <= 2
    }

    /// Returns whatever quotes a definition's amount, or a clause of it that an author has replaced or dropped.
    pub fn quoting(&self, id: DefId, author: Origin) -> Vec<Speaker> {
        let is_affected = |quote: &Quote| {
            let history = &self.rulebook.definitions[id].clauses[quote.clause];
            history.is_base || history.versions.iter().any(|version| version.origin == author)
        };
        let quoting = self.quotes.iter().filter(|(quote, _)| quote.id == id && is_affected(quote));
        let mut speakers: Vec<Speaker> = quoting.map(|(_, speaker)| *speaker).collect();
        speakers.sort_unstable();
        speakers.dedup();
        speakers
    }

    /// Returns each definition in play with each author whose edits of it are not worded.
    pub fn unworded(&self) -> IndexSet<(DefId, Origin)> {
        let mut unworded = IndexSet::new();
        for (id, definition) in self.rulebook.iter().filter(|(id, _)| self.is_played[*id]) {
            let edits = definition.edits().filter(|(origin, edit)| !self.is_worded(id, *origin, edit));
            unworded.extend(edits.map(|(origin, _)| (id, origin)));
        }
        unworded
    }

    fn is_worded(&self, id: DefId, origin: Origin, edit: &Declaration) -> bool {
        let has_group_words = origin
            .group
            .is_some_and(|group| self.group_words[group].is_some() || self.rulebook.groups[group].is_quiet());
        // A table is printed as its cells stand.
        let is_plain_table = edit.kind == Kind::Table && self.words[id].is_none();
        !changes_rules(edit)
            || edit.marks.contains(&Mark::Quiet)
            || has_group_words
            || is_plain_table
            || self.speaks_for(id, origin)
            || self.group_speaks_for(id, origin)
            || self.covers(id).into_iter().any(|cover| self.speaks_for(cover, origin))
            || self.changes_only_quoted_figures(id, edit)
    }

    /// Whether a definition's words, or the mark that says that it needs none, were written with an origin's edits in view.
    fn speaks_for(&self, id: DefId, origin: Origin) -> bool {
        let definition = &self.rulebook.definitions[id];
        let marked_quiet = || definition.edits().rfind(|(_, edit)| edit.marks.contains(&Mark::Quiet));
        definition.noted_by("text").or_else(marked_quiet).is_some_and(|(author, _)| {
            // A group may be switched off, so the rest of its own ruleset does not speak for it.
            let is_switchable = author.layer == origin.layer && origin.group.is_some();
            author == origin || (self.rulebook.overrides(author, origin) && !is_switchable)
        })
    }

    /// Whether the group that declares a definition has been reworded with an origin's edits in view.
    fn group_speaks_for(&self, id: DefId, origin: Origin) -> bool {
        let group = self.rulebook.definitions[id].origin.group.map(|group| &self.rulebook.groups[group]);
        let author =
            group.and_then(|group| group.noted_by("text").filter(|(layer, _)| *layer != group.layer));
        author.is_some_and(|(layer, _)| self.rulebook.stack.overrides(layer, origin.layer))
    }

    fn changes_only_quoted_figures(&self, id: DefId, edit: &Declaration) -> bool {
        let is_quoted = |clause| {
            let changed = self.rulebook.changed_figures(id, clause);
            changed.is_some_and(|changed| changed.iter().all(|figure| self.quoted.contains(figure)))
        };
        let mut rules =
            edit.clauses.iter().filter(|clause| !matches!(clause.verb, Verb::Say | Verb::Because));
        !edit.clauses.is_empty() && !edit.has_heading() && rules.all(is_quoted)
    }
}
