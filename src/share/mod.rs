//! The formats in which packs are shared: bundles and lock files.

pub mod bundle;
#[cfg(feature = "cli")]
pub mod lock;
pub mod seal;
