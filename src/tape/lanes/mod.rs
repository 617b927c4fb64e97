//! Samples a circuit for hundreds of trials at once.
//!
//! Each trial has a *lane*, and a register is a column with a value for each lane. One instruction is then a short
//! loop, which the compiler turns into vector instructions. A register whose interval is small is *narrow*: it takes
//! 16 bits for each lane. Nearly all are, and the rest are *wide*.
//!
//! | File | Job |
//! |---|---|
//! | `column` | Columns of numbers, and the narrow encoding. |
//! | `program` | Gives each register of a tape a slot, reusing those that are no longer read. |
//! | `bank` | The slots' memory, and the loops that run instructions on it. |
//! | `table` | The distributions of small blocks, so that a whole volley takes one random number. |
//! | `sampler` | Runs a program, and makes its draws. |

mod bank;
mod column;
mod program;
mod sampler;
mod table;

pub(super) use column::fits_narrow;
pub use column::{Column, Lane, Values};
pub use program::LaneProgram;
pub use sampler::{Batch, BatchResults, Sampler, trial_seed};
