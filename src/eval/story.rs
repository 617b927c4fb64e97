//! Gathers what is said and rolled in a step, in the order in which a player would tell it.

use super::{Evaluator, Value};
use crate::check::Type;
use crate::layer::DefId;

/// The work of keeping one line or one roll. It bounds their memory.
const TELLING: u64 = 16;

#[derive(Default)]
pub struct Story {
    events: Vec<StoryEvent>,
    /// Rolls since the last words. Those of one kind stand together, however they were interleaved.
    pending: Vec<Rolls>,
    /// The titled values that are being rolled, innermost last.
    open: Vec<(DefId, Option<String>, Vec<String>)>,
}

pub enum StoryEvent {
    Words(String),
    Rolls(Rolls),
}

pub struct Rolls {
    pub title: String,
    pub because: Option<String>,
    /// Each roll's dice, such as `3+4`, with a stroke between throws.
    pub dice: Vec<String>,
    /// How many came out `yes`, if the result is a flag.
    pub successes: Option<usize>,
}

impl Story {
    pub fn say(&mut self, words: String) {
        self.flush();
        self.events.push(StoryEvent::Words(words));
    }

    pub fn flush(&mut self) {
        self.events.extend(self.pending.drain(..).map(StoryEvent::Rolls));
    }

    /// Everything told since this was last called.
    pub fn take(&mut self) -> Vec<StoryEvent> {
        self.flush();
        std::mem::take(&mut self.events)
    }

    fn roll(&mut self, title: String, because: Option<String>, dice: String, success: Option<bool>) {
        // A long run of different kinds is not searched, which would take quadratic time.
        let kin = self
            .pending
            .iter_mut()
            .rev()
            .take(32)
            .find(|rolls| rolls.title == title && rolls.because == because);
        match kin {
            Some(rolls) => {
                rolls.dice.push(dice);
                rolls.successes =
                    rolls.successes.zip(success).map(|(so_far, success)| so_far + usize::from(success));
            }
            None => self.pending.push(Rolls {
                title,
                because,
                dice: vec![dice],
                successes: success.map(usize::from),
            }),
        }
    }
}

impl Evaluator<'_> {
    /// Starts to gather the dice of a value, if it has a title to tell them under.
    pub(super) fn begin_roll(&mut self, id: DefId) -> bool {
        let titled = self.dice.is_some() && self.program.rulebook.definitions[id].given_title().is_some();
        self.story.as_mut().filter(|_| titled).map(|story| story.open.push((id, None, Vec::new()))).is_some()
    }

    pub(super) fn end_roll(&mut self, result: &Value) {
        let Some(story) = &mut self.story else { return };
        if let Some((id, because, throws)) = story.open.pop().filter(|(.., throws)| !throws.is_empty()) {
            let is_flag = self.program.checked[id].signature.result == Type::FLAG;
            let success = result.term().number().filter(|_| is_flag).map(|flag| flag == 1);
            story.roll(self.program.rulebook.definitions[id].title(), because, throws.join("/"), success);
        }
    }

    pub(super) fn is_rolling(&self, id: DefId) -> bool {
        self.story.as_ref().and_then(|story| story.open.last()).is_some_and(|(open, ..)| *open == id)
    }

    pub(super) fn tell_because(&mut self, id: DefId, words: &str) {
        if let Some((_, because, _)) =
            self.story.as_mut().and_then(|story| story.open.last_mut()).filter(|(open, ..)| *open == id)
        {
            *because = Some(
                because.take().map_or_else(|| words.to_owned(), |earlier| format!("{earlier}, {words}")),
            );
        }
    }

    pub(super) fn tell_dice(&mut self, thrown: &[i64]) {
        let Some(story) = &mut self.story else { return };
        self.spent += TELLING;
        let throw = thrown.iter().map(i64::to_string).collect::<Vec<_>>().join("+");
        match story.open.last_mut() {
            Some((.., throws)) => throws.push(throw),
            None => story.roll("Dice".to_owned(), None, throw, None),
        }
    }
}
