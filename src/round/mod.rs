//! Plays rounds, and computes the odds of a combat. `docs/tape.md` explains the design with an example.
//!
//! There is one implementation of a step, whether its dice are seeded or symbolic. Each file imports only from those
//! above it in this table.
//!
//! | Files | Job |
//! |---|---|
//! | `context` | The combat and the rules that are being run, and the limits on work. |
//! | `schedule`, `write`, `narrate`, `step` | One step: who acts, in which wave, and what they write. |
//! | `sequence`, `faults`, `checks` | The steps of a round in order, its errors, and `forbid` and `warn`. |
//! | `state`, `carry` | What one round leaves for the next. |
//! | `joint` | The chances of a few terms of one round, taken together. |
//! | `measure`, `query`, `result` | What odds are asked for, and the answer. |
//! | `probe`, `observe`, `range`, `plan` | A round compiled to a circuit. |
//! | `tally`, `chain`, `shard`, `trials`, `odds` | Running those circuits, exactly or by sampling. |

mod carry;
mod chain;
mod checks;
mod context;
mod faults;
mod joint;
mod measure;
mod narrate;
mod observe;
mod odds;
mod plan;
mod probe;
mod query;
mod range;
mod result;
mod schedule;
mod sequence;
mod shard;
mod state;
mod step;
mod tally;
mod trials;
mod write;

pub use carry::{Carry, RoundStart};
pub use checks::run_checks;
pub use context::RunContext;
pub use faults::known_faults;
pub use joint::joint_distribution;
pub use measure::{Measure, measures};
pub use query::OddsQuery;
pub use result::{Blame, Distribution, OddsResult, RoundEnding};
pub use sequence::{Stage, play_steps, play_to_score};
pub use write::packed_value;
