//! The hand-made evaluation, in hundredths of a pawn. Its weights are guesses: it only has to teach
//! the network's first rounds, and to be a baseline.

use oihan_baso::Piece;
use oihan_baso::backend::Bitboard;
use oihan_baso::usual::Position;
use oihan_nn::{Level, dispatch};
use oihan_search::alphabeta::Evaluator;

use crate::survey::Side;
use crate::{BasoXake, Survey};

/// By number of pawns. The last ones are worth the most, since losing them loses the game.
const PAWNS: [i32; 9] = [0, 400, 640, 810, 945, 1060, 1165, 1265, 1360];
/// By kind of animal.
const VALUES: [i32; 5] = [0, 220, 280, 260, 200];
/// For each empty square that a kind of animal reaches.
const MOBILITY: [i32; 5] = [0, 2, 3, 4, 4];

/// For each enemy pawn that can be captured.
const THREATENED_PAWN: i32 = 12;
/// For each enemy animal that can be captured.
const THREATENED_ANIMAL: i32 = 25;
/// For each enemy pawn beside a square that can be reached, and so a move from being threatened.
const APPROACHED_PAWN: i32 = 6;
/// For each animal on the sixteen [`CENTRE`] squares.
const CENTRAL_ANIMAL: i32 = 8;
/// For each pawn with an animal beside it.
const ESCORTED_PAWN: i32 = 6;
/// For each pawn within a step of promoting, if a promotion is wanted.
const ADVANCED_PAWN: i32 = 20;
/// For having the move.
const TEMPO: i32 = 15;

const CENTRE: u64 = 0x0000_3c3c_3c3c_0000;
/// The animals of a whole army.
const ALL_ANIMALS: i32 = 8;
/// A side with only this many pawns cannot spare one to promote.
const FEW_PAWNS: i32 = 2;

/// The hand-made evaluation, as an evaluator for [`BasoXake`].
#[derive(Clone, Copy, Debug)]
pub struct HandMade;

impl Evaluator<BasoXake> for HandMade {
    #[inline(always)]
    fn evaluate(&mut self, survey: &Survey) -> i32 {
        TEMPO + score(survey, Side::Own) - score(survey, Side::Enemy)
    }
}

/// The hand-made evaluation of a plain position, for the side to move.
///
/// ```
/// use oihan_baso_engine::evaluate_by_hand;
///
/// assert!(evaluate_by_hand(&"7p/8/8/8/8/8/8/PW6 w".parse()?) > 0);
/// assert!(evaluate_by_hand(&"7p/8/8/8/8/8/8/PW6 b".parse()?) < 0);
/// # Ok::<(), oihan_baso::Error>(())
/// ```
#[doc(hidden)]
#[inline]
pub fn evaluate_by_hand(position: &Position) -> i32 {
    dispatch!(Level::best(), |simd| {
        let survey = Survey::on(simd, *position);
        HandMade.evaluate(&survey)
    })
}

#[inline(always)]
fn count(set: u64) -> i32 {
    set.count_ones() as i32
}

#[inline(always)]
fn score(survey: &Survey, side: Side) -> i32 {
    material_and_mobility(survey, side) + threats(survey, side) + placement(survey, side)
}

#[inline(always)]
fn material_and_mobility(survey: &Survey, side: Side) -> i32 {
    let pawns = survey.pieces(side, Piece::Pawn).count_ones() as usize;
    let mut score = PAWNS[pawns.min(PAWNS.len() - 1)];

    for animal in Piece::ANIMALS {
        let moves = survey.reach(side, animal) & survey.state().empty();
        score += VALUES[animal as usize] * count(survey.pieces(side, animal));
        score += MOBILITY[animal as usize] * count(moves);
    }
    score
}

#[inline(always)]
fn threats(survey: &Survey, side: Side) -> i32 {
    let enemy_pawns = survey.pieces(side.other(), Piece::Pawn);
    let victims = survey.victims(side);
    let moves = survey.hunted(side, Piece::Pawn) & survey.state().empty();

    THREATENED_PAWN * count(victims & enemy_pawns)
        + THREATENED_ANIMAL * count(victims & !enemy_pawns)
        + APPROACHED_PAWN * count(moves.neighbours() & enemy_pawns)
}

#[inline(always)]
fn placement(survey: &Survey, side: Side) -> i32 {
    let pawns = survey.pieces(side, Piece::Pawn);
    let animals = survey.side(side) ^ pawns;
    let advanced = pawns & survey.colour(side).promotion_zone().neighbours();
    let wants_promotion = (count(animals) < ALL_ANIMALS) & (count(pawns) > FEW_PAWNS);

    CENTRAL_ANIMAL * count(animals & CENTRE)
        + ESCORTED_PAWN * count(animals.neighbours() & pawns)
        + ADVANCED_PAWN * i32::from(wants_promotion) * count(advanced)
}
