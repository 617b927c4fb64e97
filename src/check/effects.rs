//! What evaluating an expression involves besides its type: dice, the score, and outcomes that change.

use crate::diagnostic::Span;

/// When an expression is read: `at start` of the round, or `now`, after the steps played so far.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash)]
pub enum Moment {
    Start,
    Now,
}

/// The effects of an expression, with those of everything that it reads. A span is the first place with that
/// effect, for an error to point to.
#[derive(Clone, Debug, Default)]
pub struct Effects {
    /// It rolls dice.
    pub dice: Option<Span>,
    /// It reads a side's score, or who won.
    pub score: Option<Span>,
    /// It reads the points of a bonus.
    pub points: Option<Span>,
    /// Its value can change during the round.
    pub changes: bool,
    /// Its value can change even when it is read `at start`, because it uses `now` or the score.
    pub changes_at_start: bool,
    /// It reads a `target` whose bounds allow scores above 7.
    pub wide_target: bool,
    /// It reads a numeric parameter or loop variable. Callers of its definition do not inherit this.
    pub named_number: bool,
    /// It reads the `natural` of the roll that it is in. Callers do not inherit this either.
    pub natural: bool,
    /// It would roll afresh if the roll that it is in were worked out again. The dice of most `let`s would not.
    pub unsettled_dice: bool,
    /// It reads a fact that a combat may give as dice, and does not roll it.
    pub dice_facts: bool,
}

impl Effects {
    /// The effects of reading the score at `span`.
    pub fn of_score(span: &Span) -> Self {
        Self { score: Some(span.clone()), changes: true, changes_at_start: true, ..Self::default() }
    }

    /// Whether the value is known before the round is played: it needs neither dice nor the score.
    #[cfg(feature = "web")]
    pub fn is_certain(&self) -> bool {
        self.dice.is_none() && self.score.is_none()
    }

    /// Whether the number may be a die roll, or a score for a die larger than a D6. Compared with such a number,
    /// the score `"-"` is out of reach. Compared with any other, it counts as 7.
    pub fn may_be_roll(&self) -> bool {
        self.dice.is_some() || self.changes || self.wide_target || self.named_number
    }

    /// Which effects a caller inherits, without their places.
    pub fn summary(&self) -> [bool; 7] {
        let Self { dice, score, points, changes, changes_at_start, wide_target, dice_facts, .. } = self;
        [
            dice.is_some(),
            score.is_some(),
            points.is_some(),
            *changes,
            *changes_at_start,
            *wide_target,
            *dice_facts,
        ]
    }

    /// Adds the effects of a subexpression.
    pub fn merge(&mut self, other: &Self) {
        for (span, other_span) in [
            (&mut self.dice, &other.dice),
            (&mut self.score, &other.score),
            (&mut self.points, &other.points),
        ] {
            if span.is_none() {
                span.clone_from(other_span);
            }
        }
        self.changes |= other.changes;
        self.changes_at_start |= other.changes_at_start;
        self.wide_target |= other.wide_target;
        self.named_number |= other.named_number;
        self.natural |= other.natural;
        self.unsettled_dice |= other.unsettled_dice;
        self.dice_facts |= other.dice_facts;
    }

    /// The effects of reading a definition that has these effects, all blamed on the place that reads it.
    pub fn read_from(&self, span: &Span) -> Self {
        let blamed = |effect: &Option<Span>| effect.is_some().then(|| span.clone());
        let (dice, score, points) = (blamed(&self.dice), blamed(&self.score), blamed(&self.points));
        Self { dice, score, points, named_number: false, natural: false, unsettled_dice: false, ..*self }
    }

    /// The effects once the moment is fixed, so that an outer `at start` or `now` makes no difference.
    pub fn at(mut self, moment: Moment) -> Self {
        self.changes = self.changes_at_start || (self.changes && moment == Moment::Now);
        self.changes_at_start = self.changes;
        self
    }
}
