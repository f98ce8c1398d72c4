//! One game of fast self-play from a random opening, turned into lessons.

use oihan_baso::{Board, DrawRules, Position};
use oihan_baso_engine::internals::{Survey, UNITS_PER_LOGIT, planes};
use oihan_baso_engine::{Engine, EngineOptions, Evaluation};
use oihan_search::Limits;
use rand::Rng as _;
use rand::seq::IndexedRandom;

use super::Options;
use super::lesson::{Scored, sigmoid};
use crate::run::Rng;

#[derive(Default)]
pub struct Record {
    pub lessons: Vec<Scored>,
    /// Each search's score with how the game ended for that side: 0 for a win, 1 for a draw, 2 for a loss.
    pub results: Vec<(i32, usize)>,
}

/// Random moves, often with some pieces missing, so that the network learns what each is worth.
fn opening(rng: &mut Rng) -> Board {
    let odds = if rng.random_bool(0.4) {
        rng.random_range(0.05..0.4)
    } else {
        0.0
    };
    let thin = |c: char| {
        if c.is_alphabetic() && rng.random_bool(odds) {
            '1'
        } else {
            c
        }
    };
    let army: String = "srwbbwrs/pppppppp/8/8/8/8/PPPPPPPP/SRWBBWRS"
        .chars()
        .map(thin)
        .collect();
    let mut board = Board::new(
        format!("{army} w").parse::<Position>().unwrap_or_default(),
        DrawRules::default(),
    );
    for _ in 0..rng.random_range(4..24) {
        if let Some(&mv) = board.legal_moves().choose(rng) {
            board.push(mv).expect("the move is legal");
        }
    }
    board
}

pub fn play(evaluation: &Evaluation, options: &Options, mut rng: Rng) -> Record {
    let mut engine = Engine::new(EngineOptions::new(evaluation.clone()).table_mb(1))
        .expect("the options are valid");
    let (mut board, mut searches) = (opening(&mut rng), Vec::new());
    while let Ok(line) = engine.play(&board, &Limits::new().nodes(options.nodes)) {
        let position = *board.position();
        board
            .push(line.first_move())
            .expect("the engine's move is legal");
        let decided = line.score.estimate().is_none();
        searches.push((position, line));
        if decided {
            break;
        }
    }
    let (mut record, Some((last, line))) = (Record::default(), searches.last()) else {
        return Record::default();
    };
    let winner = match board.outcome() {
        Some(outcome) => outcome.winner,
        None => Some(if line.score.plies_to_win().is_some() {
            last.turn()
        } else {
            last.turn().other()
        }),
    };
    let result_for = |position: &Position| {
        winner.map_or(1, |winner| if winner == position.turn() { 0 } else { 2 })
    };
    let mut later = 1.0 - result_for(last) as f32 / 2.0;
    for (position, line) in searches.iter().rev() {
        if let Some(score) = line.score.estimate() {
            later +=
                (1.0 - options.lambda) * (sigmoid(score as f32 / UNITS_PER_LOGIT as f32) - later);
            record.results.push((score, result_for(position)));
            // Where a capture is best, the search never asks the network for the last word.
            if position.piece_on(line.first_move().to()).is_none() {
                record.lessons.push(Scored {
                    planes: planes(&Survey::of(*position)),
                    target: later.into(),
                });
            }
        }
        later = 1.0 - later;
    }
    record
}
