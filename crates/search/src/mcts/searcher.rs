//! The two searchers: for games without dice and with them.

use super::engine::{Engine, Proved, Request};
use super::{Evaluator, Options, Playouts, Report};
use crate::callback::Flow;
use crate::loaded_dice::{Luck, convert_with_dice};
use crate::repetition::History;
use crate::rules::{Plain, Rolled};
use crate::solve::conversion::{Win, convert};
use crate::{DiceGame, Error, Game, Limits, NoDice};

/// Searches positions of one [`Game`], keeping its tree from one search to the next. The
/// [module](super) has an example.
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
        let request = Request {
            position: position.clone(),
            roll: None,
            history: history.clone(),
        };

        let convert = |proved: &Proved<G::Move>| {
            let win = Win {
                root: position,
                mv: proved.mv,
                score: proved.score,
                nodes: proved.budget.nodes(),
                has_met_cycle: proved.has_met_cycle,
            };
            let (conversion, _) = convert(game, &history, &win, proved.budget, proved.most_nodes)?;
            Ok(conversion)
        };
        let mut progress = |report: &_| progress(report).into_result();
        self.engine
            .search(&Plain(game), request, limits, &convert, &mut progress)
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
        let request = Request {
            position: position.clone(),
            roll: Some(roll),
            history: History::default(),
        };

        let game = &self.game;
        let convert = |win: &Proved<G::Move>| {
            let luck = Luck::Worst { score: win.score };
            convert_with_dice(
                game,
                position,
                roll,
                win.mv,
                luck,
                win.budget,
                win.most_nodes,
            )
        };
        let mut progress = |report: &_| progress(report).into_result();
        self.engine
            .search(&Rolled(game), request, limits, &convert, &mut progress)
    }
}
