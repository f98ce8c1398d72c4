//! The engine and its options.

use oihan_baso::variant::Variant;
use oihan_baso::{Board, DrawRules};
use oihan_search::Limits;
use oihan_search::alphabeta::Pruning;
use oihan_search::any::AnyGame;

use crate::backend::{Backend, Root};
use crate::{Error, Evaluation, Line};

/// The search's futility margin: how much it assumes that a ply of quiet play can gain. Neither
/// 50 nor 130 plays better.
const FUTILITY_MARGIN: i32 = 80;

/// Bare pawns never pass, which leaves few zugzwangs, so only deep null moves are verified.
const UNVERIFIED_DEPTH: u32 = 13;

/// The pruning that the engine searches with.
#[doc(hidden)]
pub fn pruning() -> Pruning {
    Pruning::all(FUTILITY_MARGIN).unverified_depth(UNVERIFIED_DEPTH)
}

/// What an [`Engine`] is built from.
///
/// ```
/// use oihan_baso_engine::{Engine, EngineOptions};
///
/// let engine = Engine::new(EngineOptions::default().threads(2).table_mb(4))?;
/// assert_eq!(engine.options().threads, 2);
/// # Ok::<(), oihan_baso_engine::Error>(())
/// ```
#[derive(Clone, Debug)]
#[non_exhaustive]
pub struct EngineOptions {
    /// Threads to search on; 1 by default.
    pub threads: usize,
    /// The size of the transposition table in megabytes; 16 by default.
    pub table_mb: usize,
    /// How positions are judged.
    pub evaluation: Evaluation,
}

impl Default for EngineOptions {
    fn default() -> EngineOptions {
        EngineOptions::new(Evaluation::default())
    }
}

impl EngineOptions {
    /// The default options with this evaluation.
    pub fn new(evaluation: Evaluation) -> EngineOptions {
        EngineOptions {
            threads: 1,
            table_mb: 16,
            evaluation,
        }
    }

    /// Sets the number of threads.
    #[must_use]
    pub fn threads(self, threads: usize) -> EngineOptions {
        EngineOptions { threads, ..self }
    }

    /// Sets the size of the table.
    #[must_use]
    pub fn table_mb(self, table_mb: usize) -> EngineOptions {
        EngineOptions { table_mb, ..self }
    }
}

/// Analyses and plays the usual game and any variant.
///
/// Under other rules than the usual ones, the built-in and hand-made evaluations give way to
/// [ones that suit them](crate::variant), and any other evaluation must have been made for those
/// rules.
///
/// ```
/// use oihan_baso::Board;
/// use oihan_baso_engine::Engine;
/// use oihan_search::Limits;
///
/// let mut engine = Engine::default();
/// let mut board = Board::default();
/// for _ in 0..4 {
///     let line = engine.play(&board, &Limits::new().nodes(2_000))?;
///     board.push(line.first_move())?;
/// }
///
/// let best_three = engine.analyse(&board, &Limits::new().depth(5), 3)?;
/// assert!(best_three[0].score >= best_three[2].score);
/// # Ok::<(), Box<dyn std::error::Error>>(())
/// ```
pub struct Engine {
    options: EngineOptions,
    pub(crate) backend: Backend,
    /// The game of the last [`Engine::any_board`], with its rules.
    pub(crate) any_game: Option<((Variant, DrawRules), AnyGame)>,
}

// A search that has panicked leaves nothing that the next one relies on.
impl std::panic::UnwindSafe for Engine {}
impl std::panic::RefUnwindSafe for Engine {}

impl Default for Engine {
    fn default() -> Self {
        Engine::new(EngineOptions::default()).expect("the default options are valid")
    }
}

impl Engine {
    /// An engine with these options.
    pub fn new(options: EngineOptions) -> Result<Self, Error> {
        Ok(Engine {
            backend: Backend::new(&options)?,
            options,
            any_game: None,
        })
    }

    /// Gets ready for a variant now, so that its first move does not pay for that. It fails if the
    /// evaluation cannot judge the variant.
    pub fn prepare(&mut self, variant: &Variant) -> Result<(), Error> {
        self.backend.turn_to(variant, &self.options)
    }

    /// The options that it was built with.
    pub fn options(&self) -> &EngineOptions {
        &self.options
    }

    /// Forgets earlier searches, as before a new game.
    pub fn clear(&mut self) {
        self.backend.clear();
    }

    /// The static evaluation for the side to move, with no search.
    pub fn evaluate(&mut self, board: &Board) -> Result<i32, Error> {
        let root = self.ready_for(board)?;
        Ok(self.backend.evaluate(&root.position)?)
    }

    /// The best `multipv` lines, best first. Without a time limit or a clock it first forgets
    /// earlier searches, so that on one thread the same call always gets the same answer.
    pub fn analyse(
        &mut self,
        board: &Board,
        limits: &Limits,
        multipv: usize,
    ) -> Result<Vec<Line>, Error> {
        self.analyse_with_progress(board, limits, multipv, |_| {})
    }

    /// [`Engine::analyse`], calling `progress` with the lines after each depth.
    pub fn analyse_with_progress(
        &mut self,
        board: &Board,
        limits: &Limits,
        multipv: usize,
        progress: impl FnMut(&[Line]),
    ) -> Result<Vec<Line>, Error> {
        if limits.time.is_none() && limits.clock.is_none() {
            self.clear();
        }
        self.think(board, limits, multipv, progress)
    }

    /// The best line, building on what was learnt for the game's earlier moves.
    pub fn play(&mut self, board: &Board, limits: &Limits) -> Result<Line, Error> {
        let mut lines = self.think(board, limits, 1, |_| {})?;
        Ok(lines.swap_remove(0))
    }

    /// [`Engine::play`] with several lines and a call of `progress` after each depth.
    pub fn think(
        &mut self,
        board: &Board,
        limits: &Limits,
        multipv: usize,
        mut progress: impl FnMut(&[Line]),
    ) -> Result<Vec<Line>, Error> {
        let root = self.ready_for(board)?;
        let mut on_depth = |lines: &[Line]| {
            progress(lines);
            Ok(())
        };
        Ok(self.backend.think(&root, limits, multipv, &mut on_depth)?)
    }

    fn ready_for(&mut self, board: &Board) -> Result<Root, Error> {
        let root = Root::of(board)?;
        self.prepare(root.position.variant())?;
        Ok(root)
    }
}
