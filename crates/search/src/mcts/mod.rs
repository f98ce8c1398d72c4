//! Monte Carlo tree search, for games with or without dice.
//!
//! Each *simulation* walks down the tree to a new position, values it, and adds the value to every
//! node on the way. With [`Playouts`] the value is the result of random play, so the rules are all
//! that it needs, and moves are chosen by UCT. An [`Evaluator`] can give the values instead, in
//! batches, and *priors* that say which moves look good; those nodes then choose by PUCT.
//!
//! Endings are backed up as proofs: a move that is sure to be no better than another is not tried
//! again, and the search ends when the root's value is certain. The tree is kept, and the next
//! search goes on with the part that still applies.
//!
//! ```
#![doc = include_str!("../doc/stones.md")]
//! use oihan_search::Limits;
//! use oihan_search::mcts::{Options, Playouts, Searcher};
//!
//! let mut searcher = Searcher::new(Stones, Playouts, Options::default().seed(1))?;
//! let report = searcher.search(&10, &[], &Limits::new().nodes(10_000), |_| {})?;
//!
//! assert_eq!(report.best_move(), 2);
//! assert!(report.proved && report.value == 1.0);
//! # Ok::<(), oihan_search::Error>(())
//! ```

mod evaluator;
mod noise;
mod options;
mod report;
mod root;
mod simulation;
mod snapshot;
mod tree;

pub use evaluator::{Evaluator, Leaf, Playouts};
pub use options::{Objective, Options};
pub use report::{Choice, Report};
pub use snapshot::{Branch, Snapshot, Statistics};

use crate::budget::Budget;
use crate::callback::Flow;
use crate::loaded_dice::{Luck, convert_with_dice};
use crate::repetition::History;
use crate::rules::{Plain, Rolled};
use crate::solve::conversion::{Win, convert};
use crate::{DiceGame, Error, Game, Limits, NoDice};
use root::{Engine, Root};

/// Searches positions of one [`Game`], keeping its tree from one search to the next. The
/// [module](self) has an example.
pub struct Searcher<G: Game, E = Playouts> {
    game: G,
    engine: Engine<G::Position, G::Move, NoDice, E>,
}

impl<G: Game<Position: Clone>, E: Evaluator<G::Position, G::Move>> Searcher<G, E> {
    /// Makes a copy of the evaluator for each thread.
    pub fn new(game: G, evaluator: E, options: Options) -> Result<Self, Error> {
        let engine = Engine::new(evaluator, options)?;
        Ok(Searcher { game, engine })
    }

    /// The game being searched.
    pub fn game(&self) -> &G {
        &self.game
    }

    /// The current options.
    pub fn options(&self) -> &Options {
        &self.engine.options
    }

    /// A copy of the tree that the last search left.
    pub fn tree(&self) -> Snapshot<G::Move, NoDice> {
        Snapshot::of(&self.engine.tree)
    }

    /// Forgets the tree and goes back to the seed. On one thread without a time limit, searches
    /// then repeat exactly.
    pub fn clear(&mut self) {
        self.engine.clear();
    }

    /// [`Searcher::clear`], with another seed.
    pub fn set_seed(&mut self, seed: u64) {
        self.engine.options.seed = seed;
        self.clear();
    }

    /// Searches `position`, calling `progress` now and then and at the end.
    ///
    /// `earlier` has the [`Game::key`] of each position before it, oldest first; it may be empty if
    /// repetitions do not matter. A node limit counts simulations, and a depth limit ends the
    /// search when a line in the tree is that long. Without a node or time limit it also ends when
    /// the tree is full.
    pub fn search<R: Flow>(
        &mut self,
        position: &G::Position,
        earlier: &[u64],
        limits: &Limits,
        mut progress: impl FnMut(&Report<G::Move>) -> R,
    ) -> Result<Report<G::Move>, Error> {
        let game = &self.game;
        let history = History::new(game, position, earlier);
        let root = Root {
            position: position.clone(),
            roll: None,
            history: history.clone(),
        };

        let convert = |win: &Win<_, _>, budget: &Budget, most_nodes| {
            let (conversion, _) = convert(game, &history, win, budget, most_nodes)?;
            Ok(conversion)
        };
        let mut progress = |report: &_| progress(report).into_result();
        self.engine
            .search(&Plain(game), root, limits, &convert, &mut progress)
    }
}

/// Searches positions of one [`DiceGame`], keeping its tree from one search to the next.
///
/// ```
#[doc = include_str!("../doc/dice_stones.md")]
/// use oihan_search::Limits;
/// use oihan_search::mcts::{DiceSearcher, Options, Playouts};
///
/// let mut searcher = DiceSearcher::new(DiceStones, Playouts, Options::default())?;
/// let report = searcher.search(&9, 4, &Limits::new().nodes(20_000), |_| {})?;
///
/// assert_eq!(report.best_move(), 2);
/// # Ok::<(), oihan_search::Error>(())
/// ```
pub struct DiceSearcher<G: DiceGame, E = Playouts> {
    game: G,
    engine: Engine<G::Position, G::Move, G::Roll, E>,
}

impl<G: DiceGame, E: Evaluator<G::Position, G::Move, G::Roll>> DiceSearcher<G, E> {
    /// Makes a copy of the evaluator for each thread.
    pub fn new(game: G, evaluator: E, options: Options) -> Result<Self, Error> {
        let engine = Engine::new(evaluator, options)?;
        Ok(DiceSearcher { game, engine })
    }

    /// The game being searched.
    pub fn game(&self) -> &G {
        &self.game
    }

    /// The current options.
    pub fn options(&self) -> &Options {
        &self.engine.options
    }

    /// A copy of the tree that the last search left.
    pub fn tree(&self) -> Snapshot<G::Move, G::Roll> {
        Snapshot::of(&self.engine.tree)
    }

    /// Forgets the tree and goes back to the seed. On one thread without a time limit, searches
    /// then repeat exactly.
    pub fn clear(&mut self) {
        self.engine.clear();
    }

    /// [`DiceSearcher::clear`], with another seed.
    pub fn set_seed(&mut self, seed: u64) {
        self.engine.options.seed = seed;
        self.clear();
    }

    /// Searches the moves after `roll`, with limits as in [`Searcher::search`].
    pub fn search<R: Flow>(
        &mut self,
        position: &G::Position,
        roll: G::Roll,
        limits: &Limits,
        mut progress: impl FnMut(&Report<G::Move>) -> R,
    ) -> Result<Report<G::Move>, Error> {
        let root = Root {
            position: position.clone(),
            roll: Some(roll),
            history: History::default(),
        };

        let game = &self.game;
        let convert = |win: &Win<_, _>, budget: &Budget, most_nodes| {
            let luck = Luck::Worst { score: win.score };
            convert_with_dice(game, position, roll, win.mv, luck, budget, most_nodes)
        };
        let mut progress = |report: &_| progress(report).into_result();
        self.engine
            .search(&Rolled(game), root, limits, &convert, &mut progress)
    }
}
