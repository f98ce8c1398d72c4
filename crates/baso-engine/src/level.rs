//! Weaker play for people to beat, at the levels that every game has.

use oihan_baso::{Board, Move};
use oihan_search::Limits;
use oihan_search::any::{Analysis, Level};

use crate::{Engine, Error, Line, any};

impl Engine {
    /// The move to play: at `level` if there is one, and otherwise at full strength. `seed` decides
    /// among the weaker levels' choices, and `progress` is called with the lines after each depth.
    ///
    /// ```
    /// use oihan_baso::Board;
    /// use oihan_baso_engine::{Engine, Level};
    /// use oihan_search::Limits;
    ///
    /// let mut board = Board::default();
    /// let seed = 1;
    /// let level = Some(Level::new(3)?);
    /// let mv = Engine::default().choose(&board, level, seed, &Limits::new(), |_| {})?;
    /// board.push(mv)?;
    /// # Ok::<(), Box<dyn std::error::Error>>(())
    /// ```
    pub fn choose(
        &mut self,
        board: &Board,
        level: Option<Level>,
        seed: u64,
        limits: &Limits,
        mut progress: impl FnMut(&[Line]),
    ) -> Result<Move, Error> {
        let Some(level) = level else {
            return Ok(self.think(board, limits, 1, progress)?[0].first_move());
        };
        if board.outcome().is_some() {
            return Err(oihan_baso::Error::GameOver.into());
        }

        let any_board = self.any_board(board)?;
        let state = any_board.state();
        let wdl = self.backend.wdl_model();
        let mut on_depth = |so_far: &Analysis| {
            progress(&any::lines(state, so_far, wdl));
            Ok(())
        };

        let mut engine = self.as_any(board.rules());
        let line = level.think(&mut engine, &any_board, seed, limits, &mut on_depth)?;
        Ok(any::moves_of(state, &line.pv[..1])[0])
    }
}
