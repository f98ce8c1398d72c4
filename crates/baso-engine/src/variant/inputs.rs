//! A variant's position as features. Weights files depend on this layout.
//!
//! The side to move has seven planes of squares: its five kinds of piece, and then its pawns and
//! its animals that can be captured. Its opponent's seven follow. Last, each side has a plane of
//! [counts](Count).

use oihan_baso::backend::Bitboard;
use oihan_baso::variant::Rules;
use oihan_baso::{Colour, Piece, Square};
use oihan_search::FeatureSet;

use super::survey::Survey;
use crate::network::unary::doublings;
use crate::survey::Side;

const THREATENED_PAWNS: usize = 5;
const THREATENED_ANIMALS: usize = 6;
const PLANES_PER_SIDE: usize = 7;
const SQUARE_PLANES: usize = 2 * PLANES_PER_SIDE;

const PLANES: usize = SQUARE_PLANES + 2;
const PLANE_BITS: usize = u128::BITS as usize;
pub const INPUTS: usize = PLANES * PLANE_BITS;

/// Each number of squares in unary, as far as it fits. Looking it up is faster than working it out.
static ONES: [u32; PLANE_BITS + 1] = {
    let mut ones = [0; PLANE_BITS + 1];
    let mut count = 1;
    while count <= PLANE_BITS {
        ones[count] = (ones[count - 1] << 1) | 1;
        count += 1;
    }
    ones
};

/// The inputs of one position, as bits, with the squares as White sees them.
type Planes = [u128; PLANES];

/// Something that is counted for each kind of piece of a side.
#[derive(Clone, Copy, PartialEq)]
pub enum Count {
    Pieces,
    InDanger,
    /// By doublings.
    SafeMoves,
    /// The pawns that are a step from the opponent's half.
    Promotions,
}

impl Count {
    pub const ALL: [Count; 4] = [
        Count::Pieces,
        Count::InDanger,
        Count::SafeMoves,
        Count::Promotions,
    ];

    /// The bits that it takes in the plane. They add up to 128.
    #[inline(always)]
    const fn width(self, piece: Piece) -> u32 {
        match (self, piece) {
            (Count::Pieces, Piece::Pawn) => 28,
            (Count::Pieces, _) => 11,
            (Count::InDanger, Piece::Pawn) => 5,
            (Count::InDanger, _) => 3,
            (Count::SafeMoves, _) => 7,
            (Count::Promotions, Piece::Pawn) => 4,
            (Count::Promotions, _) => 0,
        }
    }

    #[inline(always)]
    fn of(self, rules: &Rules, survey: &Survey, side: Side, piece: Piece) -> u32 {
        let colour = survey.colour(side);
        let pieces = survey.pieces(side, piece);
        let danger = survey.hunted(side.other(), piece);

        match self {
            Count::Pieces => pieces.count(),
            Count::InDanger => (pieces & danger).count(),
            Count::SafeMoves => {
                doublings((survey.reach(side, piece) & survey.empty & !danger).count())
            }
            Count::Promotions if piece == Piece::Pawn => {
                let open_zone = rules.promotion_zone(colour) & survey.empty;
                (pieces & open_zone.neighbours()).count()
            }
            Count::Promotions => 0,
        }
    }

    /// The inputs that are on when the count is at least one, at least two, and so on.
    pub fn inputs(self, side: Side, piece: Piece) -> impl Iterator<Item = usize> {
        let mut first = PLANE_BITS * (SQUARE_PLANES + side as usize + 1);
        for earlier_piece in Piece::ALL {
            for earlier in Count::ALL {
                if (earlier_piece, earlier as usize) <= (piece, self as usize) {
                    first -= earlier.width(earlier_piece) as usize;
                }
            }
        }
        first..first + self.width(piece) as usize
    }
}

/// The input for such a piece on a square, as the side to move sees it.
pub fn piece_input(side: Side, piece: Piece, square: Square) -> usize {
    PLANE_BITS * (PLANES_PER_SIDE * side as usize + piece as usize) + square.index()
}

#[inline(always)]
fn planes(rules: &Rules, survey: &Survey) -> Planes {
    let mut planes = [0; PLANES];
    fill(&mut planes, rules, survey, Side::Own);
    fill(&mut planes, rules, survey, Side::Enemy);
    planes
}

#[inline(always)]
fn fill(planes: &mut Planes, rules: &Rules, survey: &Survey, side: Side) {
    let first = PLANES_PER_SIDE * side as usize;
    for piece in Piece::ALL {
        planes[first + piece as usize] = survey.pieces(side, piece);
    }

    let pawns = survey.state.kind(Piece::Pawn);
    let threatened = survey.victims(side.other());
    planes[first + THREATENED_PAWNS] = threatened & pawns;
    planes[first + THREATENED_ANIMALS] = threatened & !pawns;

    // Written out, so that every width is a constant.
    let mut counts = 0;
    push_counts(&mut counts, rules, survey, side, Piece::Pawn);
    push_counts(&mut counts, rules, survey, side, Piece::Squirrel);
    push_counts(&mut counts, rules, survey, side, Piece::Rabbit);
    push_counts(&mut counts, rules, survey, side, Piece::Wolf);
    push_counts(&mut counts, rules, survey, side, Piece::Bear);
    planes[SQUARE_PLANES + side as usize] = counts;
}

/// Appends one kind's counts in unary, so that a change of one flips one input.
#[inline(always)]
fn push_counts(counts: &mut u128, rules: &Rules, survey: &Survey, side: Side, piece: Piece) {
    // They are gathered in one word, since shifting a wide plane is slow.
    let mut bits = 0u64;
    let mut all_widths = 0;
    for count in Count::ALL {
        let width = count.width(piece);
        let ones = ONES[count.of(rules, survey, side, piece) as usize] & ((1 << width) - 1);
        bits = (bits << width) | u64::from(ones);
        all_widths += width;
    }
    *counts = (*counts << all_widths) | u128::from(bits);
}

/// Inserts the features of a position as the side to move sees it. For Black the board is turned
/// half round, which is faster than flipping it, and as good since left and right are alike.
#[inline(always)]
pub fn insert(rules: &Rules, survey: &Survey, features: &mut FeatureSet) {
    let mut planes = planes(rules, survey);
    if survey.state.turn() == Colour::Black {
        let beyond_the_board = rules.squares().leading_zeros();
        for plane in &mut planes[..SQUARE_PLANES] {
            *plane = plane.reverse_bits() >> beyond_the_board;
        }
    }

    let halves = planes.map(|plane| [plane as u64, (plane >> u64::BITS) as u64]);
    features.insert_bitboards(halves.as_flattened());
}

/// The input that stands for the same in the board's mirror image.
pub fn mirrored(rules: &Rules, input: usize) -> usize {
    let bit = input % PLANE_BITS;
    let mut squares = rules.squares().squares();
    match squares.find(|square| square.index() == bit) {
        Some(square) if input / PLANE_BITS < SQUARE_PLANES => {
            let file = usize::from(square.file());
            input - file + (usize::from(rules.width()) - 1 - file)
        }
        _ => input,
    }
}

#[cfg(test)]
mod tests {
    use oihan_baso::variant::Variant;

    use super::super::VariantGame;
    use super::*;

    #[test]
    fn each_count_is_where_its_inputs_say() {
        let variant: Variant = "pppbb/wwr1s/2P2/PS1BR/PPP1W w".parse().unwrap();
        let rules = variant.rules();
        let position = variant.position("pp1b1/wwr1s/2P2/PS1BR/P3W w").unwrap();
        let survey = VariantGame::new(rules, [100; 5]).survey(*position.state());
        let mut features = FeatureSet::default();
        insert(rules, &survey, &mut features);
        let active = Vec::from_iter(features.iter());

        for side in [Side::Own, Side::Enemy] {
            for piece in Piece::ALL {
                for count in Count::ALL {
                    let is_on = |input: &usize| active.contains(input);
                    let ones = count.inputs(side, piece).take_while(is_on).count();
                    let expected = count.of(rules, &survey, side, piece);
                    assert_eq!(ones as u32, expected.min(count.width(piece)));
                }
            }
        }
    }
}
