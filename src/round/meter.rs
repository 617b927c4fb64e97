//! Adds up the work of many runs, so that a command which makes thousands can stop.

use std::sync::Arc;
use std::sync::atomic::{AtomicU64, Ordering};

/// A step of the walker takes about as long as this many of a tape.
pub const WALKING: u64 = 16;

/// Clones share one count.
#[derive(Clone, Debug, Default)]
pub struct Meter(Arc<AtomicU64>);

impl Meter {
    /// Gives the total so far.
    pub fn add(&self, work: u64) -> u64 {
        self.0.fetch_add(work, Ordering::Relaxed).saturating_add(work)
    }
}
