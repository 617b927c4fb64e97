//! Shares jobs among the cores.

use std::sync::LazyLock;
use std::sync::atomic::{AtomicUsize, Ordering};

/// The results of numbered jobs, in order. Where no thread can be started, this one does them all.
pub fn in_parallel<T: Send>(jobs: usize, job: impl Fn(usize) -> T + Sync) -> Vec<T> {
    let next = AtomicUsize::new(0);
    let work = || {
        let numbers = std::iter::repeat_with(|| next.fetch_add(1, Ordering::Relaxed))
            .take_while(|number| *number < jobs);
        numbers.map(|number| (number, job(number))).collect::<Vec<_>>()
    };
    static CORES: LazyLock<usize> =
        LazyLock::new(|| std::thread::available_parallelism().map_or(1, usize::from));
    let cores = jobs.min(*CORES);
    let mut done = match cores {
        0 | 1 => work(),
        _ => std::thread::scope(|scope| {
            let helpers: Vec<_> = (1..cores)
                .filter_map(|_| std::thread::Builder::new().spawn_scoped(scope, work).ok())
                .collect();
            let mut done = work();
            for helper in helpers {
                done.extend(helper.join().unwrap_or_else(|panic| std::panic::resume_unwind(panic)));
            }
            done
        }),
    };
    done.sort_by_key(|(number, _)| *number);
    done.into_iter().map(|(_, result)| result).collect()
}
