//! Baso Xake: the rules, the engine, records and review.

pub use oihan_baso::{
    Board, Colour, DrawRules, Error, MAX_PERFT_DEPTH, Move, MoveList, Outcome, Piece, Position,
    Reason, Square, bitboard,
};
pub use oihan_baso_engine::{
    BasoXake, CustomEvaluation, Engine, EngineOptions, Error as EngineError, Evaluation, HandMade,
    Level, Line, PIECE_PLANES, Proof, Step, Survey, UNITS_PER_LOGIT, Wdl, WdlModel, Weights,
    network, piece_planes,
};
pub use oihan_records::baso::Record;
pub use oihan_review::baso::{Decision, Judgement, Review, svg};
pub use oihan_search::alphabeta::Score;
