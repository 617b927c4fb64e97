//! The words of the language that stand for one of a fixed set.

/// Defines an enum whose variants are words of the language.
macro_rules! words {
    ($(#[$doc:meta])* $name:ident { $($variant:ident = $word:literal),* $(,)? }) => {
        $(#[$doc])*
        #[derive(Clone, Copy, Debug, PartialEq, Eq, Hash, PartialOrd, Ord)]
        pub enum $name { $($variant),* }

        impl $name {
            pub fn word(self) -> &'static str {
                match self { $(Self::$variant => $word),* }
            }

            pub fn from_word(word: &str) -> Option<Self> {
                [$(Self::$variant),*].into_iter().find(|variant| variant.word() == word)
            }
        }

        impl std::fmt::Display for $name {
            fn fmt(&self, f: &mut std::fmt::Formatter<'_>) -> std::fmt::Result {
                f.write_str(self.word())
            }
        }
    };
}

words! {
    /// What rules talk about, from the largest down.
    Thing { Combat = "combat", Side = "side", Unit = "unit", Fighter = "fighter" }
}
words!(Edit { Declare = "declare", Amend = "amend", Remove = "remove" });
words!(Kind {
    Choice = "choice", Fact = "fact", Outcome = "outcome", Value = "value", Table = "table", Bonus = "bonus",
    Tiebreak = "tiebreak", Step = "step", Sequence = "sequence", Next = "next", Forbid = "forbid", Warn = "warn",
});
words! {
    /// Who earns a bonus.
    Reach { Side = "for the side", BestUnit = "for best unit", EachUnit = "for each unit" }
}
words!(Mark { AtTheTable = "at the table", Reported = "reported", Quiet = "quiet", Common = "common" });
words! {
    /// What a clause does, in the order of the stages.
    Verb {
        Let = "let", Default = "default", OnlyIf = "only if", Unless = "unless", Gives = "gives", Times = "times",
        Plus = "plus", Minus = "minus", AtMost = "at most", AtLeast = "at least", Set = "set", Add = "add",
        Say = "say", Drop = "drop",
    }
}
words!(Operator {
    Or = "or", And = "and", Is = "is", IsNot = "is not", Less = "<", AtMost = "<=", More = ">", AtLeast = ">=",
    In = "in", NotIn = "not in", Plus = "+", Minus = "-", Times = "*", Divide = "/", Remainder = "%",
});
words!(Suffix { AtStart = "at start", Now = "now", Again = "again", NextRound = "next round" });
words!(Measure { Chance = "chance", Average = "average" });
