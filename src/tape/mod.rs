//! Compiles arithmetic over whole numbers and dice to straight-line programs, and runs them exactly or by
//! sampling. Nothing here knows a rule. `docs/tape.md` follows one example through every stage.
//!
//! # Terms
//!
//! | Term | Meaning | File |
//! |---|---|---|
//! | Term | A known number, or a node of the graph. | `term.rs` |
//! | Fault | An error, such as a missing fact, encoded as a number below every real one. | `op.rs` |
//! | Graph | Operations on inputs and dice, simplified as they are added. | `graph.rs` |
//! | Interval | The least and the most that a term can be, and whether it can be a fault. | `interval.rs` |
//! | Scope | A part of the graph whose dice are private to it. Scopes nest. | `block.rs` |
//! | Block | A scope that has been *sealed*: compiled to a tape of its own. | `block.rs` |
//! | Draw | One random step: a die, or a block that is run once or many times. | `bytecode.rs` |
//! | Tape | A register program with no jumps, divided into segments. | `bytecode.rs`, `layout.rs` |
//! | Segment | A draw, and the instructions that can run as soon as it is made. | `bytecode.rs` |
//! | Carried | The registers that depend on dice so far, and that a later segment reads. | `layout.rs` |
//! | Joint results | Results whose distribution is wanted together, as one row. | `bytecode.rs` |
//! | Probe | A result whose distribution is wanted alone. | `bytecode.rs` |
//! | Circuit | A main tape, with all the blocks that it draws from. | `circuit.rs` |
//!
//! `exact.rs` runs a circuit over every roll, and `lanes` samples it for many trials at once.
//! `formula.rs` evaluates a graph that has no dice.
//!
//! # Assumptions
//!
//! - **Draws are independent, given their inputs.** Operations with equal operands share a node, but draws never
//!   do. To read one die twice, use its term twice.
//! - **Operations are pure and total.** Both arms of a branch are computed, and an error is a value, so an
//!   instruction may run at any time after its operands are known.
//! - **Intervals are sound.** Simplification and unchecked arithmetic trust them, so a circuit gives wrong
//!   answers, with no error, for an input outside the range that [`Graph::input`] was given.
//! - **A block's distribution depends only on its inputs.** This lets it be cached. It requires that nothing
//!   reads a scope's dice after it is sealed, other than through the block's results.
//! - **Order is deterministic.** Rows keep their order of insertion and work is counted in steps, so the same
//!   circuit gives the same floating-point sums on every run.

mod block;
mod bytecode;
mod circuit;
mod dice;
mod exact;
mod formula;
mod graph;
mod implied;
mod interval;
pub mod lanes;
mod layout;
pub mod op;
mod possible;
mod rows;
mod term;

pub use block::Redraw;
pub use circuit::Circuit;
pub use dice::Dice;
pub use exact::{ExactSolver, TooLarge};
pub use formula::Formula;
pub use graph::{Blocks, Graph};
pub use implied::Implications;
pub use op::FaultCode;
pub use rows::{RowMap, Rows};
pub use term::{NO, Term, YES};
