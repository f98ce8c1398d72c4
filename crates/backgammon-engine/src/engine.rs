use std::sync::{Mutex, PoisonError};

use oihan_backgammon::{Play, Position};
use rayon::prelude::*;

use crate::thinker::Thinker;
use crate::{CubeDecision, EngineOptions, Error, Evaluation, RankedPlay, Settings};

const CACHE_ENTRIES: usize = 1 << 16;

/// Analyses backgammon positions. No answer depends on the thread count or on what was asked before.
pub struct Engine {
    options: EngineOptions,
    /// Puts all threads on one question.
    thinker: Thinker,
    /// One single-threaded thinker for each thread, for many questions at once. Started on first use.
    crew: Option<(rayon::ThreadPool, Vec<Mutex<Thinker>>)>,
}

impl Default for Engine {
    fn default() -> Engine {
        Engine::new(EngineOptions::default()).expect("the default options are valid")
    }
}

impl Engine {
    /// An engine with these options.
    pub fn new(options: EngineOptions) -> Result<Engine, Error> {
        Ok(Engine {
            thinker: Thinker::new(&options, options.threads, CACHE_ENTRIES)?,
            options,
            crew: None,
        })
    }

    /// The options that it was built with.
    pub fn options(&self) -> &EngineOptions {
        &self.options
    }

    /// The positions valued since it was made. One found in the cache counts as all that it stands for.
    pub fn nodes(&self) -> u64 {
        let crew = self.crew.iter().flat_map(|crew| &crew.1);
        self.thinker.searcher.nodes()
            + crew
                .map(|thinker| {
                    thinker
                        .lock()
                        .unwrap_or_else(PoisonError::into_inner)
                        .searcher
                        .nodes()
                })
                .sum::<u64>()
    }

    /// The worth of the position to the player on roll, before the roll; any dice are ignored. A cubeful equity
    /// includes the best cube decision.
    pub fn evaluate(
        &mut self,
        position: &Position,
        settings: &Settings,
    ) -> Result<Evaluation, Error> {
        self.thinker.evaluate(position, settings)
    }

    /// Ranks every legal play of the position's dice: those searched deepest first, and the best first among them. The
    /// list is empty when the roll is blocked.
    pub fn analyse(
        &mut self,
        position: &Position,
        settings: &Settings,
    ) -> Result<Vec<RankedPlay>, Error> {
        self.thinker.analyse(position, None, settings, None)
    }

    /// [`Engine::analyse`], calling `progress` with the ranking after each ply.
    pub fn analyse_with_progress(
        &mut self,
        position: &Position,
        settings: &Settings,
        mut progress: impl FnMut(&[RankedPlay]),
    ) -> Result<Vec<RankedPlay>, Error> {
        self.thinker
            .analyse(position, None, settings, Some(&mut progress))
    }

    /// Ranks just these plays, all at the full depth.
    pub fn compare(
        &mut self,
        position: &Position,
        plays: &[Play],
        settings: &Settings,
    ) -> Result<Vec<RankedPlay>, Error> {
        self.thinker.analyse(position, Some(plays), settings, None)
    }

    /// The play to make, which is [`Play::pass`] when blocked. It stops searching once the choice is clear, so it is
    /// faster than [`Engine::analyse`].
    pub fn best_play(&mut self, position: &Position, settings: &Settings) -> Result<Play, Error> {
        self.thinker.best_play(position, settings)
    }

    /// Whether the player on roll should double, and whether the opponent should take. Any dice are ignored.
    pub fn cube(
        &mut self,
        position: &Position,
        settings: &Settings,
    ) -> Result<CubeDecision, Error> {
        self.thinker.cube(position, settings)
    }

    /// For each of [`Dice::ALL`](oihan_backgammon::Dice::ALL), how much better than the average it is for the player on
    /// roll, in 0-ply equity.
    pub fn luck(&mut self, position: &Position, cubeful: bool) -> Result<[f64; 21], Error> {
        self.thinker.luck(position, cubeful)
    }

    /// [`Engine::evaluate`] for many positions, shared among the threads. If stopped, the rest are done at 0-ply.
    pub fn evaluate_many(
        &mut self,
        positions: &[Position],
        settings: &Settings,
    ) -> Result<Vec<Evaluation>, Error> {
        settings.check()?;
        self.for_each(positions, |thinker, position| {
            thinker.evaluate(position, settings)
        })
    }

    /// [`Engine::analyse`] for many positions, shared among the threads. If stopped, the rest are done at 0-ply.
    pub fn analyse_many(
        &mut self,
        positions: &[Position],
        settings: &Settings,
    ) -> Result<Vec<Vec<RankedPlay>>, Error> {
        settings.check()?;
        self.for_each(positions, |thinker, position| {
            thinker.analyse(position, None, settings, None)
        })
    }

    /// [`Engine::cube`] for many positions, shared among the threads. If stopped, the rest are done at 0-ply.
    pub fn cube_many(
        &mut self,
        positions: &[Position],
        settings: &Settings,
    ) -> Result<Vec<CubeDecision>, Error> {
        settings.check()?;
        self.for_each(positions, |thinker, position| {
            thinker.cube(position, settings)
        })
    }

    pub(crate) fn thinker(&self) -> &Thinker {
        &self.thinker
    }

    /// Runs `work` on each item, one item to a thread, and returns the results in order or the first error.
    pub(crate) fn for_each<T: Sync, R: Send>(
        &mut self,
        items: &[T],
        work: impl Fn(&mut Thinker, &T) -> Result<R, Error> + Sync,
    ) -> Result<Vec<R>, Error> {
        let threads = self.options.threads;
        if threads == 1 || items.len() == 1 {
            return items
                .iter()
                .map(|item| work(&mut self.thinker, item))
                .collect();
        }
        let (pool, thinkers) = match &mut self.crew {
            Some(crew) => crew,
            none => {
                let pool = rayon::ThreadPoolBuilder::new().num_threads(threads).build();
                let pool = pool.map_err(|error| {
                    Error::InvalidOption(format!("the threads did not start: {error}"))
                })?;
                let thinkers = (0..threads).map(|_| {
                    Thinker::new(&self.options, 1, CACHE_ENTRIES / threads).map(Mutex::new)
                });
                none.insert((pool, thinkers.collect::<Result<_, _>>()?))
            }
        };
        let run = |item| {
            let thinker = &thinkers[pool.current_thread_index().unwrap_or(0)];
            work(
                &mut thinker.lock().unwrap_or_else(PoisonError::into_inner),
                item,
            )
        };
        pool.install(|| items.par_iter().map(run).collect::<Vec<_>>())
            .into_iter()
            .collect()
    }
}
