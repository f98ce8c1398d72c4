//! Baso Xake: the rules, the engine, records and review. They all serve any [`variant`].

pub use oihan_baso::{
    Board, Colour, DrawRules, Error, Move, MoveList, Outcome, Piece, Position, Reason, Square,
};
pub use oihan_baso_engine::{
    BasoXake, Engine, EngineOptions, Error as EngineError, Evaluation, HandMade, Level, Line,
    PackedMove, Proof, Survey, Wdl, Weights, any, endings, network, piece_planes,
};
pub use oihan_records::baso::Record;
pub use oihan_review::any::{Decision, Review};
pub use oihan_review::baso::{review, svg};
pub use oihan_search::alphabeta::Score;

/// Baso Xake on boards from 4×4 to 11×11, with any armies, steps and captures.
///
/// ```
/// use oihan::Limits;
/// use oihan::baso::variant::Variant;
/// use oihan::baso::{Board, Engine};
///
/// let variant: Variant = "srwbwrs/ppppppp/7/7/7/7/7/PPPPPPP/SRWBWRS w B=2".parse()?;
/// let mut board = Board::of(&variant);
/// let line = Engine::default().play(&board, &Limits::new().depth(5))?;
/// board.push(line.first_move())?;
/// # Ok::<(), Box<dyn std::error::Error>>(())
/// ```
pub mod variant {
    pub use oihan_baso::variant::{Powers, Rules, Variant};
    pub use oihan_baso_engine::variant::{LearnOptions, Progress, Weights, learn};
}
