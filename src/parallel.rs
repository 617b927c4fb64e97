//! Runs independent jobs on all the cores.

use std::cell::Cell;
use std::sync::LazyLock;
use std::sync::atomic::{AtomicUsize, Ordering};
use std::{panic, thread};

static CORES: LazyLock<usize> = LazyLock::new(|| thread::available_parallelism().map_or(1, usize::from));

thread_local! {
    /// Whether this thread is running one of several jobs in parallel.
    static IS_IN_JOB: Cell<bool> = const { Cell::new(false) };
}

/// Like [`in_parallel`], and calls `progress` with the fraction of the jobs that are done.
pub fn with_progress<T: Send>(
    count: usize,
    progress: Option<&(dyn Fn(f64) + Send + Sync)>,
    job: impl Fn(usize) -> T + Sync,
) -> Vec<T> {
    let done = AtomicUsize::new(0);
    in_parallel(count, |index| {
        let result = job(index);
        if let Some(progress) = progress {
            progress((done.fetch_add(1, Ordering::Relaxed) + 1) as f64 / count as f64);
        }
        result
    })
}

/// Calls `job` with each index in `0..count`, and returns the results in that order.
///
/// The calling thread takes jobs too, so all get done even where no thread can be spawned, as in a browser. Jobs
/// within a job get no threads of their own, since the cores are busy.
pub fn in_parallel<T: Send>(count: usize, job: impl Fn(usize) -> T + Sync) -> Vec<T> {
    let next_index = AtomicUsize::new(0);
    let threads = if IS_IN_JOB.get() { 1 } else { count.min(*CORES) };
    let run_jobs = || {
        let mut results = Vec::new();
        let was_in_job = IS_IN_JOB.replace(IS_IN_JOB.get() || threads > 1);
        loop {
            let index = next_index.fetch_add(1, Ordering::Relaxed);
            if index >= count {
                IS_IN_JOB.set(was_in_job);
                return results;
            }
            results.push((index, job(index)));
        }
    };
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
