//! The limits on input and on work. Each constant is the most that is allowed; docs/limits.md explains them to users.

/// Bytes in a combat file.
pub const COMBAT_BYTES: usize = 1 << 20;
/// Units in a combat file.
pub const UNITS: usize = 64;
/// Names in one list of a unit or a fighter, and names that one printed name stands for in all.
pub const LISTED_NAMES: usize = 500;
/// Units in an army file or an army list.
pub const ARMY_UNITS: usize = 500;
/// Bytes in an army list, once it is unpacked, and in an index of profiles.
#[cfg(feature = "import")]
pub const LIST_BYTES: usize = 16 << 20;
/// Selections, profiles and rules in an army list.
#[cfg(feature = "import")]
pub const LIST_PARTS: usize = 10_000;
/// Fighters in a combat file, counting each unit's troops as one.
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
/// Tokens in all the files of one ruleset, other than the shipped ones.
pub const TOKENS: usize = 400_000;
/// Declarations, amendments, groups and examples in one ruleset.
pub const DECLARATIONS: usize = 10_000;
/// Items of one kind in a ruleset: its bonuses, its steps, the places in its sequence, or all its options.
pub const ITEMS_OF_A_KIND: usize = 1_000;
/// Parameters of one value, and names after one `for each`.
pub const NAMES: usize = 32;
/// Characters in a name or a title.
pub const NAME_CHARS: usize = 200;
/// Characters in a `source` note, which is copied into results.
pub const SOURCE_CHARS: usize = 2_000;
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
/// The magnitude of a number in a combat file.
pub const STORED: i64 = 1_000_000_000;
/// The magnitude of any intermediate result.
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
/// Trials that are sampled for a combat that is too large for exact odds.
pub const TRIALS: u64 = 100_000;
/// The smallest error that sampled odds can be asked for.
pub const LEAST_ERROR: f64 = 0.0001;
/// Rows of `--vary`.
#[cfg(feature = "cli")]
pub const VARIANTS: usize = 500;
/// Fights of `matchups`, under each ruleset.
#[cfg(feature = "cli")]
pub const MATCHUPS: usize = 10_000;
/// Rounds played when fighting to the finish.
pub const ROUNDS: u32 = 100;
/// A fight to the finish stops once the chance that it is still going is below this.
pub const NEGLIGIBLE: f64 = 1e-12;
/// Nodes in one explanation.
pub const EXPLANATION: usize = 10_000;
/// Noun phrases that the English writer may try for one definition, after which it writes "…".
pub const NOUNS: usize = 20_000;
/// Diagnostics in one report.
pub const DIAGNOSTICS: usize = 100;

/// Runs one level of a recursion whose depth the input decides, first growing the stack if it is nearly full.
pub fn ensure_stack<T>(level: impl FnOnce() -> T) -> T {
    #[cfg(not(target_family = "wasm"))]
    return stacker::maybe_grow(256 << 10, 4 << 20, level);
    #[cfg(target_family = "wasm")]
    level()
}
