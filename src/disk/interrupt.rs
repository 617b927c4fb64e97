//! Defers Ctrl-C while there are temporary files, which the process would otherwise leave behind.

use std::sync::atomic::{AtomicBool, Ordering::SeqCst};
use std::sync::{Arc, LazyLock};

use signal_hook::consts::SIGINT;
use signal_hook::{flag, low_level};

/// What the signal handler shares with the guards.
struct Flags {
    is_pressed: Arc<AtomicBool>,
    /// While this is set, Ctrl-C ends the process at once.
    is_unguarded: Arc<AtomicBool>,
}

/// The first guard installs the handler, so a command that writes nothing has none.
static FLAGS: LazyLock<Flags> = LazyLock::new(|| {
    let flags = Flags { is_pressed: Arc::default(), is_unguarded: Arc::new(AtomicBool::new(true)) };
    // If this fails, Ctrl-C keeps its usual effect.
    let _ = flag::register_conditional_default(SIGINT, Arc::clone(&flags.is_unguarded))
        .and_then(|_| flag::register(SIGINT, Arc::clone(&flags.is_pressed)));
    flags
});

/// While a guard exists, Ctrl-C is only noted. It ends the process when the outermost guard is dropped.
///
/// Guards must nest, on one thread. Each must outlive the temporary files that it protects.
pub struct InterruptGuard {
    is_outermost: bool,
}

impl InterruptGuard {
    pub fn new() -> Self {
        Self { is_outermost: FLAGS.is_unguarded.swap(false, SeqCst) }
    }

    /// Whether Ctrl-C has been pressed, so that no more slow work should be started.
    pub fn is_interrupted(&self) -> bool {
        FLAGS.is_pressed.load(SeqCst)
    }
}

impl Drop for InterruptGuard {
    fn drop(&mut self) {
        if self.is_outermost {
            FLAGS.is_unguarded.store(true, SeqCst);
            if self.is_interrupted() {
                // This fails only for a signal that it does not know.
                let _ = low_level::emulate_default_handler(SIGINT);
            }
        }
    }
}
