use std::marker::PhantomData;

use oihan_baso::Position;
use oihan_baso::generic::{AnyPosition, BoardOf, MoveFor};
use oihan_baso::variant;
use oihan_search::Limits;
use oihan_search::alphabeta::Pruning;

use crate::backend::{Backend, Question};
use crate::{EngineOptions, Error, Line};

/// The search's futility margin: how much it assumes that a ply of quiet play can gain. Neither
/// 50 nor 130 plays better.
pub const FUTILITY_MARGIN: i32 = 80;

/// Bare pawns never pass, which leaves few zugzwangs, so only deep null moves are verified.
const UNVERIFIED_DEPTH: u32 = 13;

/// The pruning that the engine searches with.
pub fn pruning() -> Pruning {
    Pruning::all(FUTILITY_MARGIN).unverified_depth(UNVERIFIED_DEPTH)
}

/// Analyses and plays the usual game. Its methods are those of [`EngineOf`].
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
pub type Engine = EngineOf<Position>;

/// An engine for boards whose positions are `P`: [`Engine`] for the usual game, and
/// [`variant::Engine`](crate::variant::Engine) for any variant.
///
/// Under the usual rules the two are the same engine. Under others, the built-in and hand-made
/// evaluations give way to [ones that suit them](crate::variant), and any other evaluation must
/// have been made for those rules.
pub struct EngineOf<P> {
    options: EngineOptions,
    backend: Backend,
    positions: PhantomData<P>,
}

impl<P: AnyPosition> Default for EngineOf<P> {
    fn default() -> Self {
        EngineOf::new(EngineOptions::default()).expect("the default options are valid")
    }
}

impl<P: AnyPosition> EngineOf<P> {
    /// An engine with these options.
    pub fn new(options: EngineOptions) -> Result<Self, Error> {
        Ok(EngineOf {
            backend: Backend::new(&options)?,
            options,
            positions: PhantomData,
        })
    }

    /// Gets ready for a variant now, so that its first move does not pay for that. It fails if the
    /// evaluation cannot judge the variant.
    pub fn prepare(&mut self, variant: &variant::Variant) -> Result<(), Error> {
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
    pub fn evaluate(&mut self, board: &BoardOf<P>) -> Result<i32, Error> {
        let question = self.take_up(board)?;
        Ok(self.backend.evaluate(&question.position))
    }

    /// The best `multipv` lines, best first. Without a time limit or a clock it first forgets
    /// earlier searches, so that on one thread the same question always gets the same answer.
    pub fn analyse(
        &mut self,
        board: &BoardOf<P>,
        limits: &Limits,
        multipv: usize,
    ) -> Result<Vec<Line<MoveFor<P>>>, Error> {
        self.analyse_with_progress(board, limits, multipv, |_| {})
    }

    /// [`EngineOf::analyse`], calling `progress` with the lines after each depth.
    pub fn analyse_with_progress(
        &mut self,
        board: &BoardOf<P>,
        limits: &Limits,
        multipv: usize,
        progress: impl FnMut(&[Line<MoveFor<P>>]),
    ) -> Result<Vec<Line<MoveFor<P>>>, Error> {
        if limits.time.is_none() && limits.clock.is_none() {
            self.clear();
        }
        self.think(board, limits, multipv, progress)
    }

    /// The best line, building on what was learnt for the game's earlier moves.
    pub fn play(&mut self, board: &BoardOf<P>, limits: &Limits) -> Result<Line<MoveFor<P>>, Error> {
        let mut lines = self.think(board, limits, 1, |_| {})?;
        Ok(lines.swap_remove(0))
    }

    /// [`EngineOf::play`] with several lines and a call of `progress` after each depth.
    pub fn think(
        &mut self,
        board: &BoardOf<P>,
        limits: &Limits,
        multipv: usize,
        mut progress: impl FnMut(&[Line<MoveFor<P>>]),
    ) -> Result<Vec<Line<MoveFor<P>>>, Error> {
        let question = self.take_up(board)?;
        let resized =
            |lines: &[Line<variant::Move>]| Vec::from_iter(lines.iter().map(Line::resized));

        let mut on_depth = |lines: &[Line<variant::Move>]| progress(&resized(lines));
        let lines = self
            .backend
            .think(&question, limits, multipv, &mut on_depth)?;
        Ok(resized(&lines))
    }

    fn take_up(&mut self, board: &BoardOf<P>) -> Result<Question, Error> {
        let question = Question::of(board)?;
        self.prepare(question.position.variant())?;
        Ok(question)
    }
}
