//! Baso Xake: the rules, the engine, records and review.

pub use oihan_baso::{
    Board, Colour, DrawRules, Error, MAX_PERFT_DEPTH, Move, MoveList, Outcome, Piece, Position,
    Reason, Square, bitboard,
};
pub use oihan_baso_engine::{
    BasoXake, CustomEvaluation, Engine, EngineOptions, Error as EngineError, Evaluation, HandMade,
    Level, Line, PIECE_PLANES, Proof, Step, Survey, UNITS_PER_LOGIT, Wdl, WdlModel, Weights,
    endings, network, piece_planes,
};
pub use oihan_records::baso::Record;
pub use oihan_review::baso::{Decision, Judgement, Review, svg};
pub use oihan_search::alphabeta::Score;

/// Baso Xake on boards from 4×4 to 11×11, with any armies, steps and captures.
///
/// Its types work as the usual game's do, and [`Review`] and [`Judgement`] take either.
///
/// ```
/// use oihan::Limits;
/// use oihan::baso::variant::{Board, Engine, Variant};
///
/// let variant: Variant = "srwbwrs/ppppppp/7/7/7/7/7/PPPPPPP/SRWBWRS w B=2".parse()?;
/// let mut board = Board::of(&variant);
/// let line = Engine::default().play(&board, &Limits::new().depth(5))?;
/// board.push(line.first_move())?;
/// # Ok::<(), Box<dyn std::error::Error>>(())
/// ```
pub mod variant {
    pub use oihan_baso::variant::{
        Board, Move, MoveList, Position, Powers, Rules, Square, State, Variant,
    };
    pub use oihan_baso_engine::variant::{
        Engine, LearnOptions, Line, Progress, Proof, Weights, learn,
    };
    pub use oihan_records::baso::VariantRecord as Record;
    pub use oihan_review::baso::variant_svg as svg;
}

/// What the usual game and its [variants](variant) share, for code that serves both.
pub mod generic {
    pub use oihan_baso::generic::*;
    pub use oihan_baso_engine::EngineOf;
    pub use oihan_records::baso::RecordOf;
}
