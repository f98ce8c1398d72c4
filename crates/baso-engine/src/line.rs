use std::time::Duration;

use oihan_baso::Move;
use oihan_baso::generic::{Bitboard, MoveOf};
use oihan_baso::variant;
use oihan_search::alphabeta::Score;

use crate::Wdl;

/// A move with its score and the play expected to follow.
#[derive(Clone, PartialEq, Debug)]
#[non_exhaustive]
pub struct Line<M = Move> {
    /// The principal variation. It is never empty.
    pub pv: Vec<M>,
    /// For the side to move: an estimate, in which 100 means an expected score of about 60%, or a
    /// forced result.
    pub score: Score,
    /// The chances that the score stands for.
    pub wdl: Wdl,
    /// The depth that gave the score; 0 if the search was stopped before it had finished depth 1.
    pub depth: u32,
    /// Positions visited by the whole search.
    pub nodes: u64,
    /// Time taken by the whole search.
    pub elapsed: Duration,
}

impl<M: Copy> Line<M> {
    /// The move to play.
    pub fn first_move(&self) -> M {
        self.pv[0]
    }
}

impl Line<variant::Move> {
    /// The same line for the board that was searched.
    pub(crate) fn resized<B: Bitboard>(&self) -> Line<MoveOf<B>> {
        Line {
            pv: resized(&self.pv),
            score: self.score,
            wdl: self.wdl,
            depth: self.depth,
            nodes: self.nodes,
            elapsed: self.elapsed,
        }
    }
}

/// The same moves for the board that was searched.
pub(crate) fn resized<B: Bitboard>(moves: &[variant::Move]) -> Vec<MoveOf<B>> {
    let resized = |mv: &variant::Move| mv.resized().expect("the move is on the board");
    moves.iter().map(resized).collect()
}
