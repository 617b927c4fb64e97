//! Every limit on input and work. docs/limits.md explains them.

/// Bytes in a combat file.
pub const COMBAT_BYTES: usize = 1 << 20;
/// Units in a combat file.
pub const UNITS: usize = 64;
/// Fighters in a combat file, each unit's troops among them.
pub const FIGHTERS: usize = 256;
/// Bytes in one rule file.
pub const RULE_BYTES: usize = 2 << 20;
/// Rule files in one ruleset, with all that it extends and includes.
pub const RULE_FILES: usize = 512;
/// Bytes of rule files and lock files in one fetched repository.
#[cfg(feature = "cli")]
pub const FETCHED_BYTES: usize = 32 << 20;
/// Rule files and lock files in one fetched repository.
#[cfg(feature = "cli")]
pub const FETCHED_FILES: usize = 4096;
/// Words and signs in all the files of one ruleset, other than the shipped ones.
pub const WORDS: usize = 400_000;
/// Declarations, amendments, groups and examples in one ruleset.
pub const DECLARATIONS: usize = 10_000;
/// Bonuses in one ruleset. Likewise its steps, and the options of all its choices.
pub const KIND: usize = 1_000;
/// Parameters of one value, and names after one `for each`.
pub const NAMES: usize = 32;
/// Letters in a name or a title.
pub const NAME_LETTERS: usize = 200;
/// Letters in a `source`, which results repeat.
pub const SOURCE_LETTERS: usize = 2_000;
/// Length of a chain of `extends` and `include`.
pub const FILE_DEPTH: usize = 32;
/// Depth of brackets, `if`s and dots.
pub const NESTING: usize = 128;
/// Length of a chain of definitions that each read the next.
pub const CHAIN: usize = 200;
/// Clauses in one definition, with its amendments, and expectations in one example.
pub const CLAUSES: usize = 500;
/// Pairs of clauses that the checker may compare, in a whole ruleset.
pub const COMPARISONS: usize = 1_000_000;
/// Cells in one table, with its amendments.
pub const CELLS: usize = 2_500;
/// Dice in `NdF`, and faces on each.
pub const DICE: i64 = 1_000;
/// Results in one `roll`.
pub const ROLL: i64 = 10_000;
/// The size of a number in a combat file.
pub const STORED: i64 = 1_000_000_000;
/// The size of any number on the way to a result.
pub const NUMBER: i64 = 1_000_000_000_000_000_000;
/// Steps of work for one played round.
pub const ROUND_WORK: u64 = 10_000_000;
/// Steps of work for a whole command.
pub const COMMAND_WORK: u64 = 1_000_000_000;
/// Steps of work for all the examples and optional groups that one command goes through.
pub const EXAMPLES_WORK: u64 = 2_000_000_000;
/// States that exact odds may hold at once.
pub const STATES: usize = 1_000_000;
/// Bytes that exact odds may hold at once.
pub const ODDS_BYTES: usize = 256 << 20;
/// Trials for a combat that is too large for exact odds.
pub const TRIALS: u64 = 100_000;
/// Rounds played when fighting to the finish.
pub const ROUNDS: u32 = 100;
/// Fighting to the finish stops once less than this chance is left.
pub const NEGLIGIBLE: f64 = 1e-12;
/// Nodes in one explanation.
pub const EXPLANATION: usize = 10_000;
/// Nouns that a book tries out for one definition, after which it writes "…".
#[cfg(feature = "cli")]
pub const NOUNS: usize = 20_000;
/// Diagnostics in one report.
pub const DIAGNOSTICS: usize = 100;

/// Runs one level of a recursion whose depth the input decides, on a new stack if this one is low.
pub fn deeper<T>(level: impl FnOnce() -> T) -> T {
    #[cfg(not(target_family = "wasm"))]
    return stacker::maybe_grow(256 << 10, 4 << 20, level);
    #[cfg(target_family = "wasm")]
    level()
}
