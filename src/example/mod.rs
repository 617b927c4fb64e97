//! Turns the `example` blocks of rule files into combats, and checks what they expect.
//!
//! `lookup` finds an example, `draft` builds its combat, and `variants` checks that combat under the rules that the
//! example is meant for. `expectation` then runs it, and `failure` explains an expectation that does not hold.

mod draft;
pub mod expectation;
mod failure;
mod games;
mod lookup;
mod variants;
mod work;

pub use draft::{MAX_LIKE_DEPTH, draft};
pub use games::other_games;
pub use lookup::root_examples;
pub use variants::{Variants, combat_by_title};
pub use work::{WORK_PER_TOKEN, check_budget};
