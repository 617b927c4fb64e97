//! Types, and the words that messages use for them.

use super::program::Vocabulary;
use crate::layer::{DefId, Rulebook};
use crate::syntax::ast::Thing;

#[derive(Clone, Copy, Debug, Default, PartialEq, Eq)]
pub struct Type {
    pub scalar: Scalar,
    /// Lists are flat: no list holds a list.
    pub list: bool,
}

#[derive(Clone, Copy, Debug, Default, PartialEq, Eq)]
pub enum Scalar {
    /// Fits anywhere: a member of the empty list, or something already reported as wrong.
    #[default]
    Unknown,
    Number,
    Flag,
    Thing(Thing),
    Choice(DefId),
    /// A bare option, which fits every choice that has it.
    Option(usize),
}

impl Type {
    pub const UNKNOWN: Self = Self::one(Scalar::Unknown);
    pub const NUMBER: Self = Self::one(Scalar::Number);
    pub const FLAG: Self = Self::one(Scalar::Flag);

    pub const fn one(scalar: Scalar) -> Self {
        Self { scalar, list: false }
    }

    pub const fn list(scalar: Scalar) -> Self {
        Self { scalar, list: true }
    }

    pub const fn thing(thing: Thing) -> Self {
        Self::one(Scalar::Thing(thing))
    }

    /// Whether it has a result for a failed guard: 0, `no` or the empty list.
    pub fn has_nothing(self) -> bool {
        self.list || matches!(self.scalar, Scalar::Unknown | Scalar::Number | Scalar::Flag)
    }

    /// The type that both fit, if there is one.
    pub fn unify(self, other: Self, vocabulary: &Vocabulary) -> Option<Self> {
        use Scalar::{Choice, Unknown};
        if self == Self::UNKNOWN || other == Self::UNKNOWN {
            return Some(if self == Self::UNKNOWN { other } else { self });
        }
        let scalar = match (self.scalar, other.scalar) {
            (Unknown, known) | (known, Unknown) => known,
            (a, b) if a == b => a,
            (Choice(id), Scalar::Option(option)) | (Scalar::Option(option), Choice(id)) => {
                vocabulary.options_of(id).contains(&option).then_some(Choice(id))?
            }
            (Scalar::Option(a), Scalar::Option(b)) => Choice(
                vocabulary
                    .choices
                    .iter()
                    .find(|(_, options)| options.contains(&a) && options.contains(&b))?
                    .0,
            ),
            _ => return None,
        };
        (self.list == other.list).then_some(Self { scalar, list: self.list })
    }

    pub fn describe(self, rulebook: &Rulebook, vocabulary: &Vocabulary) -> String {
        let (one, many) = match self.scalar {
            Scalar::Unknown => ("something".to_owned(), "anything".to_owned()),
            Scalar::Number => ("a number".to_owned(), "numbers".to_owned()),
            Scalar::Flag => ("a flag (yes or no)".to_owned(), "flags".to_owned()),
            Scalar::Thing(thing) => (format!("a {thing}"), format!("{thing}s")),
            Scalar::Choice(id) => {
                let name = rulebook.definitions[id].name();
                (format!("an option of `{name}`"), format!("options of `{name}`"))
            }
            Scalar::Option(option) => {
                (format!("the option `{}`", vocabulary.options[option]), "options".to_owned())
            }
        };
        if self.list { format!("a list of {many}") } else { one }
    }
}
