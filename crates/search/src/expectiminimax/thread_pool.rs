//! Shares a list of tasks among threads. A whole search can last a millisecond, and waking a thread
//! takes a tenth of that, so the calling thread starts at once and never sleeps while there is
//! work.

use std::sync::atomic::{AtomicUsize, Ordering::Relaxed};
use std::sync::{Mutex, PoisonError};
use std::time::{Duration, Instant};

use rayon::ThreadPoolBuilder;

use crate::Error;

/// The number of the thread that asked.
pub const CALLER: usize = 0;

/// How long the caller stays awake for the helpers' last tasks.
const SPIN_TIME: Duration = Duration::from_micros(500);

/// The threads that help the caller.
pub struct ThreadPool(Option<rayon::ThreadPool>);

impl ThreadPool {
    /// A pool that makes `threads` with the caller.
    pub fn new(threads: usize) -> Result<ThreadPool, Error> {
        if threads == 1 {
            return Ok(ThreadPool(None));
        }

        match ThreadPoolBuilder::new().num_threads(threads - 1).build() {
            Ok(pool) => Ok(ThreadPool(Some(pool))),
            Err(error) => Err(Error::InvalidOption(format!(
                "the threads did not start: {error}"
            ))),
        }
    }

    /// The results of `run` in the order of `tasks`, unless one is `None`. It is told which thread
    /// it is on.
    pub fn map<T: Sync, R: Send>(
        &self,
        tasks: &[T],
        run: impl Fn(usize, &T) -> Option<R> + Sync,
    ) -> Option<Vec<R>> {
        let Some(pool) = self.0.as_ref().filter(|_| tasks.len() > 1) else {
            return tasks.iter().map(|task| run(CALLER, task)).collect();
        };

        let threads = tasks.len().min(pool.current_num_threads() + 1);
        let next_task = AtomicUsize::new(0);
        let working = AtomicUsize::new(threads);
        let results = Mutex::new(Vec::new());

        let work = &|thread| {
            let claimed = std::iter::repeat_with(|| next_task.fetch_add(1, Relaxed));
            let done: Vec<_> = claimed
                .map_while(|index| Some((index, run(thread, tasks.get(index)?)?)))
                .collect();

            let mut results = results.lock().unwrap_or_else(PoisonError::into_inner);
            results.extend(done);
            working.fetch_sub(1, Relaxed);
        };
        pool.in_place_scope(|scope| {
            for thread in 1..threads {
                scope.spawn(move |_| work(thread));
            }
            work(CALLER);
            spin_wait(&working);
        });

        let mut results = results.into_inner().unwrap_or_else(PoisonError::into_inner);
        results.sort_by_cached_key(|&(index, _)| index);
        let is_complete = results.len() == tasks.len();
        is_complete.then(|| results.into_iter().map(|(_, result)| result).collect())
    }
}

/// Waits a moment for the helpers without going to sleep.
fn spin_wait(working: &AtomicUsize) {
    let since = Instant::now();
    while working.load(Relaxed) > 0 && since.elapsed() < SPIN_TIME {
        std::thread::yield_now();
    }
}
