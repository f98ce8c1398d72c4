//! The hand-made evaluation, in hundredths of a pawn: material, mobility, threats and promotion chances.

use oihan_baso::bitboard::neighbours;
use oihan_baso::{Piece, Position};
use oihan_nn::{Level, dispatch};
use oihan_search::alphabeta::Evaluator;

use crate::game::BasoXake;
use crate::survey::{ENEMY, OWN, Survey};

/// By number of pawns. The last ones are worth the most, since losing them loses the game.
const PAWNS: [i32; 9] = [0, 400, 640, 810, 945, 1060, 1165, 1265, 1360];
/// By kind of animal.
const VALUES: [i32; 5] = [0, 220, 280, 260, 200];
/// For each empty square that a kind of piece reaches.
const MOBILITY: [i32; 5] = [0, 2, 3, 4, 4];
const CENTRE: u64 = 0x0000_3c3c_3c3c_0000;
const TEMPO: i32 = 15;

#[inline(always)]
fn count(set: u64) -> i32 {
    set.count_ones() as i32
}

#[inline(always)]
fn side_score(survey: &Survey, side: usize) -> i32 {
    let position = &survey.position;
    let colour = if side == OWN {
        position.turn()
    } else {
        position.turn().other()
    };
    let (victims, pawns) = (survey.victims(side), position.pieces(colour, Piece::Pawn));
    let (animals, enemy_pawns) = (
        position.side(colour) ^ pawns,
        position.pieces(colour.other(), Piece::Pawn),
    );
    let mut score = PAWNS[(pawns.count_ones() as usize).min(8)];
    for animal in Piece::ANIMALS {
        score += VALUES[animal as usize] * count(position.pieces(colour, animal));
        score += MOBILITY[animal as usize] * count(survey.reach(side, animal) & position.empty());
    }
    score += 12 * count(victims & enemy_pawns) + 25 * count(victims & !enemy_pawns);
    score +=
        6 * count(neighbours(survey.hunted(side, Piece::Pawn) & position.empty()) & enemy_pawns);
    score += 8 * count(animals & CENTRE) + 6 * count(neighbours(animals) & pawns);
    let wants_promotion = (count(animals) < 8) & (count(pawns) > 2);
    score + 20 * i32::from(wants_promotion) * count(pawns & neighbours(colour.promotion_zone()))
}

/// The evaluation inside a search, which has the survey at hand.
#[derive(Clone, Copy)]
pub struct HandMade;

impl Evaluator<BasoXake> for HandMade {
    #[inline(always)]
    fn evaluate(&mut self, survey: &Survey) -> i32 {
        TEMPO + side_score(survey, OWN) - side_score(survey, ENEMY)
    }
}

/// The value for the side to move.
#[inline]
pub fn evaluate(position: &Position) -> i32 {
    dispatch!(Level::best(), |simd| HandMade
        .evaluate(&Survey::on(simd, *position)))
}
