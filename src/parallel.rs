//! Runs independent jobs on all the cores.

use std::sync::LazyLock;
use std::sync::atomic::{AtomicUsize, Ordering};
use std::{panic, thread};

static CORES: LazyLock<usize> = LazyLock::new(|| thread::available_parallelism().map_or(1, usize::from));

/// Calls `job` with each index in `0..count`, and returns the results in that order.
///
/// The calling thread takes jobs too, so all get done even where no thread can be spawned, as in a browser.
pub fn in_parallel<T: Send>(count: usize, job: impl Fn(usize) -> T + Sync) -> Vec<T> {
    let next_index = AtomicUsize::new(0);
    let run_jobs = || {
        let mut results = Vec::new();
        loop {
            let index = next_index.fetch_add(1, Ordering::Relaxed);
            if index >= count {
                return results;
            }
            results.push((index, job(index)));
        }
    };
    let threads = count.min(*CORES);
    let mut results = if threads <= 1 {
        run_jobs()
    } else {
        thread::scope(|scope| {
            let workers: Vec<_> = (1..threads)
                .filter_map(|_| thread::Builder::new().spawn_scoped(scope, run_jobs).ok())
                .collect();
            let mut results = run_jobs();
            for worker in workers {
                results.extend(worker.join().unwrap_or_else(|payload| panic::resume_unwind(payload)));
            }
            results
        })
    };
    results.sort_by_key(|(index, _)| *index);
    results.into_iter().map(|(_, result)| result).collect()
}
