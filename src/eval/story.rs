//! Collects what is said and rolled in a step, in the order in which a player would tell it.
//!
//! The evaluator takes one attack from its roll to hit through to its save. A player rolls all the dice to hit first,
//! so the story groups rolls by their title.

use super::{Evaluator, Value};
use crate::check::Type;
use crate::layer::DefId;

/// The work that is counted for each throw of dice that is kept. It bounds their memory.
const THROW_COST: u64 = 16;
/// How many of the latest groups a roll may join. Searching them all would take quadratic time.
const GROUPS_SEARCHED: usize = 32;

#[derive(Default)]
pub struct Story {
    events: Vec<StoryEvent>,
    /// The groups of rolls that later rolls may still join.
    pending: Vec<(Option<DefId>, Rolls)>,
    /// The index of the group that the last roll joined.
    latest: usize,
    /// Innermost last.
    open: Vec<OpenRoll>,
    /// Where each actor's events end.
    turn_ends: Vec<usize>,
}

pub enum StoryEvent {
    Words(String),
    Rolls(Rolls),
}

/// A group of rolls that have the same title and reason.
pub struct Rolls {
    pub title: String,
    pub because: Option<String>,
    /// Each roll's dice, such as `3+4`. A roll that took several throws, such as a re-roll, has `/` between them.
    /// One that a rule passed without dice is `auto`.
    pub dice: Vec<String>,
    /// How many came out `yes`, if the result is a flag.
    pub successes: Option<usize>,
}

/// A titled value with dice that is being evaluated.
struct OpenRoll {
    id: DefId,
    because: Option<String>,
    throws: Vec<String>,
}

impl Story {
    pub fn say(&mut self, words: String) {
        self.flush();
        self.events.push(StoryEvent::Words(words));
    }

    /// Whether these words are among the events that have not been taken yet.
    pub fn has_said(&self, words: &str) -> bool {
        self.events.iter().any(|event| matches!(event, StoryEvent::Words(said) if said == words))
    }

    /// Closes the pending groups, so that later rolls start new ones.
    fn flush(&mut self) {
        self.events.extend(self.pending.drain(..).map(|(_, rolls)| StoryEvent::Rolls(rolls)));
    }

    /// Marks the end of one actor's events.
    pub fn end_turn(&mut self) {
        self.flush();
        if self.turn_ends.last() != Some(&self.events.len()) {
            self.turn_ends.push(self.events.len());
        }
    }

    /// Removes and returns all the events so far.
    ///
    /// Dice seem to belong to the words above them. So if some actor rolled before it spoke, and another's words are
    /// above those dice, every actor's first words go before its dice.
    pub fn take(&mut self) -> Vec<StoryEvent> {
        self.end_turn();
        let (mut events, ends) = (std::mem::take(&mut self.events), std::mem::take(&mut self.turn_ends));
        let starts = std::iter::once(0).chain(ends.iter().copied());
        let first_words = |(start, &end): (usize, &usize)| {
            let dice = events[start..end].iter().position(|event| matches!(event, StoryEvent::Words(_)))?;
            (dice > 0).then_some(start..=start + dice)
        };
        let openings: Vec<_> = starts.zip(&ends).filter_map(first_words).collect();
        if openings.iter().any(|opening| *opening.start() > 0) {
            for opening in openings {
                events[opening].rotate_right(1);
            }
        }
        events
    }

    /// Adds a roll to its group. `id` is the definition that made it, if that has a title.
    fn add_roll(&mut self, id: Option<DefId>, roll: Rolls) {
        let searched = self.pending.len().saturating_sub(GROUPS_SEARCHED)..self.pending.len();
        let is_same = |index: &usize| {
            let (_, group) = &self.pending[*index];
            group.title == roll.title && group.because == roll.because
        };
        if let Some(index) = searched.clone().rfind(is_same) {
            let (_, group) = &mut self.pending[index];
            group.dice.extend(roll.dice);
            group.successes = group.successes.zip(roll.successes).map(|(so_far, more)| so_far + more);
            self.latest = index;
            return;
        }
        // An earlier attack may have skipped this roll, and gone on to those that are declared after it.
        let comes_later = |index: &usize| *index > self.latest && id.is_some() && self.pending[*index].0 > id;
        self.latest = searched.clone().find(comes_later).unwrap_or(searched.end);
        self.pending.insert(self.latest, (id, roll));
    }
}

/// These do nothing unless the evaluator has a story.
impl Evaluator<'_> {
    /// Starts to collect the dice of a value, if they are seeded and it has a title to tell them under. If this
    /// returns true, [`end_roll`](Self::end_roll) must follow.
    pub(super) fn begin_roll(&mut self, id: DefId) -> bool {
        if self.dice.is_none() || self.program.rulebook.definitions[id].given_title().is_none() {
            return false;
        }
        let Some(story) = &mut self.story else { return false };
        story.open.push(OpenRoll { id, because: None, throws: Vec::new() });
        true
    }

    pub(super) fn end_roll(&mut self, result: &Value) {
        let Some(story) = &mut self.story else { return };
        let Some(OpenRoll { id, because, throws }) = story.open.pop() else { return };
        let is_flag = self.program.checked[id].signature.result == Type::FLAG;
        let success = if is_flag { result.term().number().map(|flag| flag == 1) } else { None };
        let is_automatic = success == Some(true) && because.is_some();
        if throws.is_empty() && !is_automatic {
            return;
        }
        let dice = vec![if throws.is_empty() { "auto".to_owned() } else { throws.join("/") }];
        let title = self.program.rulebook.definitions[id].title();
        story.add_roll(Some(id), Rolls { title, because, dice, successes: success.map(usize::from) });
    }

    /// Whether the innermost open roll is of this definition.
    pub(super) fn is_narrating_roll(&self, id: DefId) -> bool {
        self.story.as_ref().and_then(|story| story.open.last()).is_some_and(|roll| roll.id == id)
    }

    /// Adds a clause's `because` to the innermost open roll, if that is of the clause's definition.
    pub(super) fn narrate_reason(&mut self, id: DefId, words: &str) {
        if let Some(roll) = self.story.as_mut().and_then(|story| story.open.last_mut())
            && roll.id == id
        {
            roll.because = Some(match roll.because.take() {
                // A roll that may be rolled again is worked out twice.
                Some(earlier) if format!(", {earlier}, ").contains(&format!(", {words}, ")) => earlier,
                Some(earlier) => format!("{earlier}, {words}"),
                None => words.to_owned(),
            });
        }
    }

    /// Adds one throw to the innermost open roll. If there is none, it is told by itself.
    pub(super) fn narrate_dice(&mut self, dice: &[i64]) {
        let Some(story) = &mut self.story else { return };
        self.steps += THROW_COST;
        let throw = dice.iter().map(i64::to_string).collect::<Vec<_>>().join("+");
        match story.open.last_mut() {
            Some(roll) => roll.throws.push(throw),
            None => story.add_roll(
                None,
                Rolls { title: "Dice".to_owned(), because: None, dice: vec![throw], successes: None },
            ),
        }
    }
}
