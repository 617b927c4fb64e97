//! The values of expressions.

use std::rc::Rc;

use crate::syntax::{CANNOT, DASH_NUMBER};
use crate::tape::{NO, Term};

#[derive(Clone, Debug)]
pub enum Value {
    /// A number or a flag, or the index of an option or a thing.
    One(Term),
    /// A number that derives from `-`, the score that no roll reaches. See `target.rs`.
    Target {
        /// What arithmetic sees.
        number: Term,
        /// What a roll must reach.
        needed: Term,
    },
    /// The result of a roll, with what its dice showed. See `roll.rs`.
    Rolled(Rc<Throw>),
    Many(Rc<[ListItem]>),
}

#[derive(Clone, Copy, Debug)]
pub struct Throw {
    pub result: Term,
    /// 0 if the result was settled without dice.
    pub natural: Term,
    /// Whether dice were rolled, and have not been rolled again.
    pub may_reroll: Term,
}

/// A possible member of a list. A list has a fixed set of these, even when its length depends on dice.
#[derive(Clone, Copy, Debug)]
pub struct ListItem {
    /// Whether it is in the list. A fault here makes the whole list a fault.
    pub present: Term,
    pub value: Term,
    /// `Some` if it is a [`Value::Target`].
    pub(super) needed: Option<Term>,
}

impl Value {
    /// Converts a number as a combat or a table holds it, where `CANNOT` stands for `-`.
    pub(super) fn from_literal(number: i64) -> Self {
        if number == CANNOT {
            Self::Target { number: Term::Known(DASH_NUMBER), needed: Term::Known(CANNOT) }
        } else {
            Self::One(Term::Known(number))
        }
    }

    /// The side, unit or fighter that has this index.
    #[inline(always)]
    pub(super) fn from_index(index: usize) -> Self {
        Self::One(Term::Known(index as i64))
    }

    /// Returns the term of a value that is not a list.
    pub fn term(&self) -> Term {
        match self {
            Self::One(term) | Self::Target { number: term, .. } => *term,
            Self::Rolled(throw) => throw.result,
            Self::Many(_) => NO,
        }
    }

    /// Returns the value as the result of a roll. Any other value was settled without dice.
    pub(super) fn throw(&self) -> Throw {
        match self {
            Self::Rolled(throw) => **throw,
            _ => Throw { result: self.term(), natural: NO, may_reroll: NO },
        }
    }

    /// Returns the score that a roll needs to reach it.
    pub(super) fn needed(&self) -> Term {
        if let Self::Target { needed, .. } = self { *needed } else { self.term() }
    }

    /// Whether it is known to be out of any roll's reach.
    pub fn is_out_of_reach(&self) -> bool {
        matches!(self, Self::Target { needed: Term::Known(needed), .. } if *needed >= CANNOT / 2)
    }

    /// Returns the items of a list. An expression whose type is a list evaluates to a single term in two cases: 0,
    /// from a guard that failed, is the empty list, and anything else is a fault.
    pub(super) fn into_items(self) -> Rc<[ListItem]> {
        match self {
            Self::One(NO) => Rc::new([]),
            Self::One(fault) | Self::Target { number: fault, .. } => Rc::new([ListItem::fault_marker(fault)]),
            Self::Rolled(throw) => Self::One(throw.result).into_items(),
            Self::Many(items) => items,
        }
    }
}

impl ListItem {
    pub(super) fn new(present: Term, value: Term) -> Self {
        Self { present, value, needed: None }
    }

    /// An item that only carries a fault into a list. `fault` is 0 wherever it is not a fault.
    #[inline(always)]
    pub(super) fn fault_marker(fault: Term) -> Self {
        Self::new(fault, NO)
    }

    /// `value` must not be a list.
    pub(super) fn from_value(present: Term, value: &Value) -> Self {
        let needed = matches!(value, Value::Target { .. }).then(|| value.needed());
        Self { present, value: value.term(), needed }
    }

    pub fn has_value_of(&self, other: &Self) -> bool {
        (self.value, self.needed) == (other.value, other.needed)
    }

    pub(super) fn as_value(&self) -> Value {
        self.needed.map_or(Value::One(self.value), |needed| Value::Target { number: self.value, needed })
    }
}
