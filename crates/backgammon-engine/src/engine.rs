use oihan_backgammon::{Play, Position};

use crate::custom::check_name;
use crate::plays::{Choices, dice_of};
use crate::searcher::{Progress, Searcher};
use crate::thread_pool::ThreadPool;
use crate::{CubeDecision, EngineOptions, Error, Evaluation, RankedPlay, Settings, deep};

/// Room for every inner node of a 4-ply search, in about 6 MB.
const CACHE_ENTRIES: usize = 1 << 16;

/// Analyses backgammon positions. No answer depends on the number of threads or on what was asked
/// before.
///
/// ```
/// use oihan_backgammon::Position;
/// use oihan_backgammon_engine::{Engine, Settings};
///
/// let mut engine = Engine::default();
/// let settings = Settings::default();
/// let start = Position::default();
///
/// assert_eq!(engine.cube(&start, &settings)?.to_string(), "No double, take");
///
/// let rolled = start.with_dice(Some("61".parse()?));
/// assert_eq!(engine.best_play(&rolled, &settings)?.to_string(), "13/7 8/7");
/// # Ok::<(), Box<dyn std::error::Error>>(())
/// ```
pub struct Engine {
    options: EngineOptions,
    /// Puts all threads on one search.
    pub(crate) searcher: Searcher,
    /// Gives each thread a question or trial of its own. It is started on first use.
    pool: Option<ThreadPool>,
}

impl Default for Engine {
    fn default() -> Engine {
        Engine::new(EngineOptions::default()).expect("the default options are valid")
    }
}

impl Engine {
    /// An engine with these options.
    pub fn new(options: EngineOptions) -> Result<Engine, Error> {
        if let Some(name) = options.evaluator_name() {
            check_name(name)?;
        }
        Engine::with_cache(options, CACHE_ENTRIES)
    }

    pub(crate) fn with_cache(options: EngineOptions, entries: usize) -> Result<Engine, Error> {
        Ok(Engine {
            searcher: Searcher::new(&options, entries)?,
            options,
            pool: None,
        })
    }

    /// The options that it was built with.
    pub fn options(&self) -> &EngineOptions {
        &self.options
    }

    /// The positions valued since it was made. One found in the cache counts as all that it stands
    /// for.
    pub fn nodes(&self) -> u64 {
        self.searcher.nodes() + self.pool.as_ref().map_or(0, ThreadPool::nodes)
    }

    /// The worth of the position to the player on roll, before the roll; any dice are ignored. A
    /// cubeful equity includes the best cube decision.
    pub fn evaluate(
        &mut self,
        position: &Position,
        settings: &Settings,
    ) -> Result<Evaluation, Error> {
        if settings.deep {
            deep::evaluate(self, position, settings)
        } else {
            self.searcher.evaluate(position, settings)
        }
    }

    /// Ranks every legal play of the position's dice: those searched deepest first, and the best
    /// first among them. The list is empty when the roll is blocked.
    ///
    /// ```
    /// use oihan_backgammon::Position;
    /// use oihan_backgammon_engine::{Engine, Settings};
    ///
    /// let rolled = Position::default().with_dice(Some("42".parse()?));
    /// let ranking = Engine::default().analyse(&rolled, &Settings::default())?;
    ///
    /// assert_eq!(ranking[0].play.to_string(), "8/4 6/4");
    /// assert!(ranking[0].evaluation.equity > ranking[1].evaluation.equity + 0.05);
    /// # Ok::<(), Box<dyn std::error::Error>>(())
    /// ```
    pub fn analyse(
        &mut self,
        position: &Position,
        settings: &Settings,
    ) -> Result<Vec<RankedPlay>, Error> {
        self.rank(position, &Choices::legal(position)?, settings, None)
    }

    /// [`Engine::analyse`], calling `progress` with the ranking after each ply, and at the deep
    /// level after each round of trials.
    pub fn analyse_with_progress(
        &mut self,
        position: &Position,
        settings: &Settings,
        mut progress: impl FnMut(&[RankedPlay]),
    ) -> Result<Vec<RankedPlay>, Error> {
        let choices = Choices::legal(position)?;
        self.rank(position, &choices, settings, Some(&mut progress))
    }

    /// Ranks just these plays, all at the full depth.
    ///
    /// ```
    /// use oihan_backgammon::Position;
    /// use oihan_backgammon_engine::{Engine, Settings};
    ///
    /// let start = Position::default();
    /// let run = start.board().parse_play("24/20", Some("31".parse()?))?;
    /// let point = start.board().parse_play("8/5 6/5", None)?;
    ///
    /// let ranking = Engine::default().compare(&start, &[run, point], &Settings::default())?;
    /// assert_eq!(ranking[0].play, point);
    /// # Ok::<(), Box<dyn std::error::Error>>(())
    /// ```
    pub fn compare(
        &mut self,
        position: &Position,
        plays: &[Play],
        settings: &Settings,
    ) -> Result<Vec<RankedPlay>, Error> {
        let choices = Choices::only(position, plays)?;
        let settings = settings.clone().candidates(plays.len());
        self.rank(position, &choices, &settings, None)
    }

    /// The play that [`Engine::analyse`] ranks first, or [`Play::pass`] when the roll is blocked.
    /// A forced play is returned at once.
    pub fn best_play(&mut self, position: &Position, settings: &Settings) -> Result<Play, Error> {
        let choices = Choices::legal(position)?;
        if choices.plays.len() > 1 {
            return Ok(self.rank(position, &choices, settings, None)?[0].play);
        }

        // With nothing to search, a wrong question is still refused.
        settings.check()?;
        self.searcher.context(position, settings.cubeful)?;

        let blocked = Play::pass(dice_of(position)?);
        Ok(choices.plays.first().copied().unwrap_or(blocked))
    }

    /// Whether the player on roll should double, and whether the opponent should take. Any dice are
    /// ignored.
    pub fn cube(
        &mut self,
        position: &Position,
        settings: &Settings,
    ) -> Result<CubeDecision, Error> {
        if settings.deep {
            deep::cube(self, position, settings)
        } else {
            self.searcher.cube(position, settings)
        }
    }

    /// For each of [`Dice::ALL`](oihan_backgammon::Dice::ALL), how much better than the average it
    /// is for the player on roll, in 0-ply equity.
    pub fn luck(&mut self, position: &Position, cubeful: bool) -> Result<[f64; 21], Error> {
        self.searcher.luck(position, cubeful)
    }

    /// [`Engine::evaluate`] for many positions, shared among the threads. If stopped, the rest are
    /// done at 0-ply.
    pub fn evaluate_many(
        &mut self,
        positions: &[Position],
        settings: &Settings,
    ) -> Result<Vec<Evaluation>, Error> {
        settings.check()?;
        self.share_out(positions, |engine, position| {
            engine.evaluate(position, settings)
        })
    }

    /// [`Engine::analyse`] for many positions, shared among the threads. If stopped, the rest are
    /// done at 0-ply.
    pub fn analyse_many(
        &mut self,
        positions: &[Position],
        settings: &Settings,
    ) -> Result<Vec<Vec<RankedPlay>>, Error> {
        settings.check()?;
        self.share_out(positions, |engine, position| {
            engine.analyse(position, settings)
        })
    }

    /// [`Engine::cube`] for many positions, shared among the threads. If stopped, the rest are done
    /// at 0-ply.
    pub fn cube_many(
        &mut self,
        positions: &[Position],
        settings: &Settings,
    ) -> Result<Vec<CubeDecision>, Error> {
        settings.check()?;
        self.share_out(positions, |engine, position| {
            engine.cube(position, settings)
        })
    }

    fn rank(
        &mut self,
        position: &Position,
        choices: &Choices,
        settings: &Settings,
        mut progress: Progress,
    ) -> Result<Vec<RankedPlay>, Error> {
        if settings.deep {
            deep::rank(self, position, choices, settings, &mut progress)
        } else {
            self.searcher
                .rank(position, choices, settings, &mut progress)
        }
    }

    /// Runs `work` on each item, one item to a thread. It gives the results in order, or the first
    /// error.
    pub(crate) fn share_out<T: Sync, R: Send>(
        &mut self,
        items: &[T],
        work: impl Fn(&mut Engine, &T) -> Result<R, Error> + Sync,
    ) -> Result<Vec<R>, Error> {
        if self.options.threads == 1 || items.len() <= 1 {
            return items.iter().map(|item| work(self, item)).collect();
        }

        let pool = match &mut self.pool {
            Some(pool) => pool,
            none => none.insert(ThreadPool::new(&self.options, CACHE_ENTRIES)?),
        };
        pool.map(items, work)
    }
}
