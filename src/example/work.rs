//! The limit on the work of running a ruleset's examples, and the prices of the work that is not evaluation.
//!
//! Only the evaluator counts its own steps. Reading a combat and checking rules are charged by an estimate, in
//! the same unit, so that a pack with thousands of examples or groups still reaches the limit.

use crate::budget::SharedBudget;
use crate::diagnostic::Diagnostic;
use crate::limits;

/// The price of reading one byte of an example.
pub const WORK_PER_BYTE: u64 = 50;
/// The price of checking one token of the rules.
pub const WORK_PER_TOKEN: u64 = 300;
/// The price of one mistake in a combat. Finding the nearest name to suggest is slow.
pub const WORK_PER_MISTAKE: u64 = 1_000_000;

/// Fails once `budget` has spent more than the limit for a command's examples, multiplied by `effort`.
pub fn check_budget(budget: &SharedBudget, effort: u64) -> Result<(), Diagnostic> {
    let limit = limits::EXAMPLES_WORK.saturating_mul(effort);
    if budget.spent() <= limit {
        return Ok(());
    }
    let message =
        format!("the examples and optional groups take more than the limit of {limit} steps of work");
    let help =
        "the rest were not tried; if the rules are sound, split the pack, or give `test` a higher `--effort`";
    Err(Diagnostic::error("limit", message).help(help))
}
