//! Threads for many questions at once, each with an engine of its own.

use std::sync::{Mutex, MutexGuard, PoisonError};

use rayon::ThreadPoolBuilder;
use rayon::prelude::*;

use crate::{Engine, EngineOptions, Error};

pub struct ThreadPool {
    pool: rayon::ThreadPool,
    /// A single-threaded engine for each thread of the pool.
    engines: Vec<Mutex<Engine>>,
}

impl ThreadPool {
    /// Starts the threads, which divide `cache_entries` between them.
    pub fn new(options: &EngineOptions, cache_entries: usize) -> Result<ThreadPool, Error> {
        let threads = options.threads;
        let pool = ThreadPoolBuilder::new()
            .num_threads(threads)
            .build()
            .map_err(|error| Error::InvalidOption(format!("the threads did not start: {error}")))?;

        let engines = (0..threads)
            .map(|_| Engine::with_cache(options.clone().threads(1), cache_entries / threads))
            .map(|engine| engine.map(Mutex::new))
            .collect::<Result<_, _>>()?;
        Ok(ThreadPool { pool, engines })
    }

    pub fn nodes(&self) -> u64 {
        self.engines.iter().map(|engine| lock(engine).nodes()).sum()
    }

    /// The results of `work` on each item, in order, or the error of the first item that has one.
    pub fn map<T: Sync, R: Send>(
        &self,
        items: &[T],
        work: impl Fn(&mut Engine, &T) -> Result<R, Error> + Sync,
    ) -> Result<Vec<R>, Error> {
        let on_this_thread = |item| {
            let thread = self.pool.current_thread_index().unwrap_or(0);
            work(&mut lock(&self.engines[thread]), item)
        };

        // Collecting straight into a `Result` would give whichever error came soonest.
        let results: Vec<_> = self
            .pool
            .install(|| items.par_iter().map(on_this_thread).collect());
        results.into_iter().collect()
    }
}

fn lock(engine: &Mutex<Engine>) -> MutexGuard<'_, Engine> {
    engine.lock().unwrap_or_else(PoisonError::into_inner)
}
