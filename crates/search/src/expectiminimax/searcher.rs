//! The searcher for any [`Model`].

use std::sync::{Mutex, PoisonError};

use super::cache::Cache;
use super::root::{Root, RootChoices};
use super::thread_pool::{CALLER, ThreadPool};
use super::tree::{Memory, Shared};
use super::{Candidate, Filter, Game, Model, Options, Ranking, Report};
use crate::budget::Budget;
use crate::callback::Flow;
use crate::{Error, Limits, List};

/// Searches states of one game with one model, keeping its cache from one search to the next.
///
/// ```
/// use oihan_search::{Error, Limits, List};
/// use oihan_search::expectiminimax::{Game, Model, Options, Searcher};
///
/// /// A coin says whether one or two stones are taken; whoever takes the last wins.
/// struct Coin;
///
/// impl Game for Coin {
///     type State = u8;
///     type Roll = u8;
///
///     fn rolls(&self, _: &u8, rolls: &mut List<(u8, f64)>) {
///         rolls.extend([(1, 1.0), (2, 1.0)]);
///     }
///
///     fn choices(&self, left: &u8, &taken: &u8, choices: &mut Vec<u8>) {
///         choices.push(left.saturating_sub(taken));
///     }
///
///     fn is_over(&self, &left: &u8) -> bool {
///         left == 0
///     }
///
///     fn key(&self, &left: &u8) -> u64 {
///         left.into()
///     }
/// }
///
/// /// A value is the chance of winning.
/// struct Chances;
///
/// impl Model<Coin> for Chances {
///     type Value = f64;
///     type Context = ();
///     type Scratch = ();
///
///     fn scratch(&self) {}
///
///     fn other_side(&self, _: &()) {}
///
///     fn context_key(&self, _: &()) -> u64 {
///         0
///     }
///
///     fn evaluate(&self, _: &mut (), _: &(), all: &[u8], out: &mut Vec<f64>) -> Result<(), Error> {
///         out.extend(all.iter().map(|&left| if left == 0 { 0.0 } else { 0.5 }));
///         Ok(())
///     }
///
///     fn average(&self, _: &(), _: &u8, values: &[(f64, f64)]) -> f64 {
///         values.iter().map(|(chance, _)| chance / 2.0).sum()
///     }
///
///     fn back_up(&self, _: &(), chance: f64, _: bool) -> f64 {
///         1.0 - chance
///     }
///
///     fn rank(&self, _: &(), &chance: &f64) -> f64 {
///         chance
///     }
/// }
///
/// let mut searcher = Searcher::new(Coin, Chances, Options::default())?;
/// let report = searcher.value(&(), &3, &Limits::new(), |_| {})?;
///
/// assert_eq!(report.result, 0.25);
/// assert!(report.proved);
/// # Ok::<(), oihan_search::Error>(())
/// ```
pub struct Searcher<G: Game, M: Model<G>> {
    game: G,
    model: M,
    options: Options,
    pub(super) counts_cached_nodes: bool,
    cache: Cache<M::Value>,
    pool: ThreadPool,
    memories: Vec<Mutex<Memory<G, M>>>,
}

impl<G: Game, M: Model<G>> Searcher<G, M> {
    /// Allocates the cache and starts the threads.
    pub fn new(game: G, model: M, options: Options) -> Result<Self, Error> {
        options.check(model.bounds().is_some())?;
        let memories = (0..options.threads)
            .map(|_| Mutex::new(Memory::new(&model)))
            .collect();

        Ok(Searcher {
            game,
            model,
            counts_cached_nodes: true,
            cache: Cache::new(options.cache_entries)?,
            pool: ThreadPool::new(options.threads)?,
            options,
            memories,
        })
    }

    /// The game being searched.
    pub fn game(&self) -> &G {
        &self.game
    }

    /// The model.
    pub fn model(&self) -> &M {
        &self.model
    }

    /// The current options.
    pub fn options(&self) -> &Options {
        &self.options
    }

    /// Replaces [`Options::filters`].
    pub fn set_filters(&mut self, filters: &[Filter]) {
        filters.clone_into(&mut self.options.filters);
    }

    /// The states valued since it was made, counted as in [`Report::nodes`] but with unfinished
    /// depths too.
    pub fn nodes(&self) -> u64 {
        self.memories
            .iter()
            .map(|memory| memory.lock().unwrap_or_else(PoisonError::into_inner).nodes)
            .fold(0, u64::saturating_add)
    }

    /// Empties the cache.
    pub fn clear(&mut self) {
        self.cache.clear();
    }

    /// The value of `state` before its roll, for the player whose turn it is. `progress` is called
    /// after each depth.
    pub fn value<R: Flow>(
        &mut self,
        context: &M::Context,
        state: &G::State,
        limits: &Limits,
        progress: impl FnMut(&Report<M::Value>) -> R,
    ) -> Result<Report<M::Value>, Error> {
        self.run(context, limits, |root| {
            root.value(state, &mut root.shared.budget.listening(progress))
        })
    }

    /// Ranks `choices`, the states that the player in `state` can reach with the roll just made.
    ///
    /// Each depth searches only those that pass [`Options::filters`]. Equal values keep the order
    /// given. `progress` is called after each depth, and a depth that a limit interrupts is
    /// discarded.
    pub fn rank<R: Flow>(
        &mut self,
        context: &M::Context,
        state: &G::State,
        choices: &[G::State],
        limits: &Limits,
        progress: impl FnMut(&Ranking<M::Value>) -> R,
    ) -> Result<Ranking<M::Value>, Error> {
        let given = self.root_choices(state, choices)?;
        self.run(context, limits, |root| {
            root.rank(&given, &mut root.shared.budget.listening(progress))
        })
    }

    /// The best of `choices`. Unlike [`Searcher::rank`], it ends as soon as only one passes the
    /// filters.
    pub fn choose(
        &mut self,
        context: &M::Context,
        state: &G::State,
        choices: &[G::State],
        limits: &Limits,
    ) -> Result<Candidate<M::Value>, Error> {
        let given = RootChoices {
            least_alive: 2,
            ..self.root_choices(state, choices)?
        };
        let ranking = self.run(context, limits, |root| root.rank(&given, &mut |_| {}))?;
        Ok(ranking.result[0])
    }

    /// Calls `visit` with the choice that is statically best after `roll`, and its value for the
    /// player who makes it. `contexts` are that player's and the other's. It runs on this thread
    /// and allocates nothing, which suits playouts.
    pub fn best_choice<R>(
        &mut self,
        contexts: [&M::Context; 2],
        state: &G::State,
        roll: &G::Roll,
        visit: impl FnOnce(&G::State, M::Value) -> R,
    ) -> Result<R, Error> {
        self.run_within(contexts, &Budget::unlimited(), |root| {
            root.with_tree(CALLER, |tree| tree.visit_best_choice(state, roll, visit))
        })
    }

    /// [`Searcher::best_choice`] for each roll in turn.
    pub fn best_choices(
        &mut self,
        contexts: [&M::Context; 2],
        state: &G::State,
        mut visit: impl FnMut(&G::Roll, &G::State, M::Value),
    ) -> Result<(), Error> {
        self.run_within(contexts, &Budget::unlimited(), |root| {
            let mut rolls = List::new();
            root.shared.rolls(state, &mut rolls)?;

            root.with_tree(CALLER, |tree| {
                rolls.iter().try_for_each(|(roll, _)| {
                    tree.visit_best_choice(state, roll, |choice, value| visit(roll, choice, value))
                })
            })
        })
    }

    fn root_choices<'a>(
        &'a self,
        state: &'a G::State,
        choices: &'a [G::State],
    ) -> Result<RootChoices<'a, G::State>, Error> {
        if choices.is_empty() || self.game.is_over(state) {
            return Err(Error::GameOver);
        }
        Ok(RootChoices {
            state,
            choices,
            filters: &self.options.filters,
            least_alive: 1,
        })
    }

    fn run<R>(
        &self,
        context: &M::Context,
        limits: &Limits,
        search: impl FnOnce(&Root<G, M>) -> Option<R>,
    ) -> Result<R, Error> {
        let budget = Budget::start(limits, 0)?;
        let other = self.model.other_side(context);
        self.run_within([context, &other], &budget, search)
    }

    fn run_within<R>(
        &self,
        contexts: [&M::Context; 2],
        budget: &Budget,
        search: impl FnOnce(&Root<G, M>) -> Option<R>,
    ) -> Result<R, Error> {
        let root = Root {
            shared: Shared {
                game: &self.game,
                model: &self.model,
                contexts,
                selection: self.options.selection,
                counts_cached_nodes: self.counts_cached_nodes,
                cache: &self.cache,
                budget,
            },
            pool: &self.pool,
            memories: &self.memories,
        };
        let result = search(&root);

        root.shared.check_game();
        budget.check_fault()?;
        Ok(result.expect("only a fault leaves no result"))
    }
}
