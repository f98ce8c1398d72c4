//! One game of fast self-play from a random opening, turned into lessons.

use std::ops::Range;

use oihan_baso::backend::Bitboard;
use oihan_baso::variant::Variant;
use oihan_baso::{Board, Colour, DrawRules, Position};
use oihan_search::Limits;
use oihan_search::alphabeta::Outcome;
use rand::Rng as _;
use rand::seq::IndexedRandom;

use super::{Forecast, Rng, sigmoid};
use crate::{Engine, EngineOptions, Evaluation, Line, UNITS_PER_LOGIT};

/// The share of games that start with pieces missing, so that the network learns what each is
/// worth, and the range of each piece's chance of being missing from one.
const THINNED_GAMES: f64 = 0.4;
const MISSING_CHANCE: Range<f64> = 0.05..0.4;

/// The random plies that start a game. Play is deterministic after them, so they are all that makes
/// games differ.
const RANDOM_PLIES: Range<i32> = 4..24;

/// Ample for a few hundred nodes a move, and quick to set up for every game.
const TABLE_MB: usize = 1;

/// What one game teaches.
#[derive(Default)]
pub struct Record {
    /// Positions, each with the score from 0 to 1 that the side to move can expect.
    pub lessons: Vec<(Position, f32)>,
    pub forecasts: Vec<Forecast>,
}

/// A position with what the search found there.
struct Search {
    position: Position,
    line: Line,
}

pub struct SelfPlay<'a> {
    pub variant: &'a Variant,
    /// It must be able to judge the variant.
    pub evaluation: &'a Evaluation,
    /// The nodes searched for each move.
    pub nodes: u64,
    /// How much of the later scores and the result goes into a target.
    pub lambda: f32,
}

impl SelfPlay<'_> {
    pub fn game(&self, mut rng: Rng) -> Record {
        let mut engine = engine_with(self.evaluation);
        let limits = Limits::new().nodes(self.nodes);

        let mut board = opening(self.variant, &mut rng);
        let mut searches = Vec::new();
        while let Ok(line) = engine.play(&board, &limits) {
            let position = board.position().clone();
            board
                .push(line.first_move())
                .expect("the engine's move is legal");

            // Playing out a forced result would teach nothing more.
            let is_decided = line.score.estimate().is_none();
            searches.push(Search { position, line });
            if is_decided {
                break;
            }
        }

        match searches.last() {
            Some(last) => study(&searches, winner(&board, last), self.lambda),
            None => Record::default(),
        }
    }

    /// Plays both sides of one opening against a `rival`, and gives the half points won.
    pub fn pair(&self, rival: &Evaluation, mut rng: Rng) -> u8 {
        let limits = Limits::new().nodes(self.nodes);
        let opening = opening(self.variant, &mut rng);

        let half_points_as = |own: Colour| {
            let mut engines = [self.evaluation, rival].map(engine_with);
            let mut board = opening.clone();
            let rivals_turn = |board: &Board| usize::from(board.position().turn() != own);
            while let Ok(line) = engines[rivals_turn(&board)].play(&board, &limits) {
                board
                    .push(line.first_move())
                    .expect("the engine's move is legal");
            }

            let winner = board.outcome().and_then(|outcome| outcome.winner);
            (2.0 * points(outcome_for(own, winner))) as u8
        };
        Colour::ALL.into_iter().map(half_points_as).sum()
    }
}

fn engine_with(evaluation: &Evaluation) -> Engine {
    let options = EngineOptions::new(evaluation.clone()).table_mb(TABLE_MB);
    Engine::new(options).expect("the options are valid")
}

fn opening(variant: &Variant, rng: &mut Rng) -> Board {
    let mut board = Board::new(set_up(variant, rng), DrawRules::default());
    for _ in 0..rng.random_range(RANDOM_PLIES) {
        if let Some(&mv) = board.legal_moves().choose(rng) {
            board.push(mv).expect("the move is legal");
        }
    }
    board
}

fn set_up(variant: &Variant, rng: &mut Rng) -> Position {
    let missing_chance = if rng.random_bool(THINNED_GAMES) {
        rng.random_range(MISSING_CHANCE)
    } else {
        0.0
    };

    let mut position = variant.start();
    for square in position.occupied().squares() {
        if rng.random_bool(missing_chance) {
            position = position.without(square);
        }
    }
    position
}

/// Who won, or would have by the forced result that the last search found.
fn winner(board: &Board, last: &Search) -> Option<Colour> {
    let mover = last.position.turn();
    match board.outcome() {
        Some(outcome) => outcome.winner,
        None if last.line.score.plies_to_win().is_some() => Some(mover),
        None => Some(mover.other()),
    }
}

/// Goes back through a game, giving each position a target that blends its own score with the later
/// ones and the result: TD(λ).
fn study(searches: &[Search], winner: Option<Colour>, lambda: f32) -> Record {
    let mut record = Record::default();

    // What the side to move can expect, going by all that follows.
    let mut expected = None;
    for Search { position, line } in searches.iter().rev() {
        let outcome = outcome_for(position.turn(), winner);
        let mut target = expected.unwrap_or(points(outcome));

        if let Some(score) = line.score.estimate() {
            let own = sigmoid(score as f32 / UNITS_PER_LOGIT as f32);
            target += (1.0 - lambda) * (own - target);
            record.forecasts.push(Forecast { score, outcome });

            // Where a capture is best, the search never asks the network for the last word.
            if position.piece_on(line.first_move().to()).is_none() {
                record.lessons.push((position.clone(), target));
            }
        }
        expected = Some(1.0 - target);
    }
    record
}

fn outcome_for(colour: Colour, winner: Option<Colour>) -> Outcome {
    match winner {
        None => Outcome::Draw,
        Some(winner) if winner == colour => Outcome::Win,
        Some(_) => Outcome::Loss,
    }
}

fn points(outcome: Outcome) -> f32 {
    match outcome {
        Outcome::Win => 1.0,
        Outcome::Draw => 0.5,
        Outcome::Loss => 0.0,
    }
}
