//! Moves as the search keeps them, read off a [`Survey`] with few branches.

use std::fmt;

use oihan_baso::Piece;
use oihan_baso::backend::Bitboard;
use oihan_baso::usual::{Move, Position};

use crate::Survey;
use crate::survey::Side;

/// Where the square reached lies in [`Move::to_bits`].
const TO_SHIFT: u32 = 6;
/// Where the class lies in a packed move.
const CLASS_SHIFT: u32 = 16;

/// A kind of piece has a class for each square that it can reach.
const CLASSES_PER_PIECE: u32 = 64;
/// Promotions reach only half the board.
const CLASSES_PER_PROMOTION: u32 = 32;
/// The classes of promotions follow those of the five kinds of piece.
const FIRST_PROMOTION_CLASS: u32 = 5 * CLASSES_PER_PIECE;

/// A move of [`BasoXake`](crate::BasoXake), packed with the kind of piece that makes it. It
/// displays as the move does.
#[derive(Clone, Copy, PartialEq, Eq, Hash)]
pub struct PackedMove(u32);

impl PackedMove {
    /// A legal move of `position`.
    #[doc(hidden)]
    #[inline(always)]
    pub fn new(position: &Position, mv: Move) -> PackedMove {
        let to = mv.to().index() as u32;
        let class = match mv.promotion() {
            None => CLASSES_PER_PIECE * position.kind_on(mv.from()) as u32 + to,
            Some(animal) => {
                let first = FIRST_PROMOTION_CLASS + CLASSES_PER_PROMOTION * (animal as u32 - 1);
                first + to % CLASSES_PER_PROMOTION
            }
        };
        PackedMove(u32::from(mv.to_bits()) | (class << CLASS_SHIFT))
    }

    /// The move itself.
    pub fn mv(self) -> oihan_baso::Move {
        self.usual().widened()
    }

    #[inline(always)]
    pub(crate) fn usual(self) -> Move {
        Move::from_bits_unchecked(self.0 as u16)
    }

    /// Which piece goes where, as the search groups its statistics.
    #[inline(always)]
    pub(crate) fn class(self) -> usize {
        (self.0 >> CLASS_SHIFT) as usize
    }

    #[inline(always)]
    pub(crate) fn promotes(self) -> bool {
        self.0 >> CLASS_SHIFT >= FIRST_PROMOTION_CLASS
    }

    /// The kind of piece on the square reached, once the move is made.
    #[inline(always)]
    pub(crate) fn arrives_as(self) -> Piece {
        use Piece::*;

        // Two runs of classes for each piece, then one for each promotion. The padding to a power
        // of two spares a bounds check.
        const BY_RUN: [Piece; 16] = [
            Pawn, Pawn, Squirrel, Squirrel, Rabbit, Rabbit, Wolf, Wolf, Bear, Bear, Squirrel,
            Rabbit, Wolf, Bear, Pawn, Pawn,
        ];
        let run = self.class() / CLASSES_PER_PROMOTION as usize;
        BY_RUN[run % BY_RUN.len()]
    }
}

impl fmt::Display for PackedMove {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        fmt::Display::fmt(&self.usual(), f)
    }
}

impl fmt::Debug for PackedMove {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        fmt::Display::fmt(self, f)
    }
}

/// The moves of one animal, or of all pawns in one direction. The bits of the move to square `n`
/// are `first + n * stride`.
#[derive(Clone, Copy, Default)]
struct Fan {
    ends: u64,
    first: u32,
    stride: u32,
}

impl Fan {
    /// The square reached counts twice: in the move, and in its class.
    const ANIMAL_STRIDE: u32 = (1 << TO_SHIFT) | (1 << CLASS_SHIFT);
    /// Among pawns that go the same way, the square left moves along with the square reached.
    const PAWN_STRIDE: u32 = Fan::ANIMAL_STRIDE + 1;

    #[inline(always)]
    fn pawns(survey: &Survey, targets: u64) -> [Fan; 4] {
        let pawns = survey.pieces(Side::Own, Piece::Pawn);
        let fan = |ends: u64, back_to_origin: i32| Fan {
            ends: ends & targets,
            first: back_to_origin as u32,
            stride: Fan::PAWN_STRIDE,
        };

        let up = fan(pawns << 8, -8);
        let right = fan((pawns << 1) & !u64::FILE_A, -1);
        let left = fan((pawns & !u64::FILE_A) >> 1, 1);
        let down = fan(pawns >> 8, 8);
        [up, right, left, down]
    }

    #[inline(always)]
    fn animals(survey: &Survey, animal: Piece, targets: u64) -> [Fan; 2] {
        let first_class = CLASSES_PER_PIECE * animal as u32;
        let fan = |walk: u64, from: u32| Fan {
            ends: walk & targets,
            first: from | (first_class << CLASS_SHIFT),
            stride: Fan::ANIMAL_STRIDE,
        };

        // A missing animal gets a nonsense square, but it has no walk either.
        let animals = survey.pieces(Side::Own, animal);
        let lower_square = animals.trailing_zeros();
        let higher_square = animals.leading_zeros() ^ 63;
        let [lower_walk, higher_walk] = survey.walks(Side::Own, animal);
        [
            fan(lower_walk, lower_square),
            fan(higher_walk, higher_square),
        ]
    }

    /// Removes a move. Once none is left, it gives nonsense.
    #[inline(always)]
    fn take(&mut self) -> PackedMove {
        let to = self.ends.trailing_zeros();
        self.ends = self.ends.without_first();
        PackedMove(self.first.wrapping_add(to * self.stride))
    }

    /// Writes `BATCH` moves at a time, wanted or not, since a loop over each would mispredict its
    /// end.
    #[inline(always)]
    fn write<const BATCH: usize>(mut self, moves: &mut Vec<PackedMove>) {
        let wanted = moves.len() + self.ends.count_ones() as usize;
        loop {
            moves.extend((0..BATCH).map(|_| self.take()));
            if self.ends == 0 {
                break;
            }
        }
        moves.truncate(wanted);
    }
}

impl Survey {
    /// Appends the captures. The game must not be over.
    #[inline(always)]
    pub(crate) fn captures(&self, moves: &mut Vec<PackedMove>) {
        if self.victims(Side::Own) == 0 {
            return;
        }

        let mut prey = self.pieces(Side::Enemy, Piece::Pawn);
        self.promotions(prey, moves);

        // The pawns' four fans, then two for each kind of animal.
        let mut fans = [Fan::default(); 12];
        fans[..4].copy_from_slice(&Fan::pawns(self, prey));
        for animal in Piece::ANIMALS {
            prey |= self.pieces(Side::Enemy, animal);
            let start = 4 + 2 * (animal as usize - 1);
            fans[start..][..2].copy_from_slice(&Fan::animals(self, animal, prey));
        }

        // Most fans are empty, so one flat loop goes through the others.
        let mut unfinished = 0u32;
        for (index, fan) in fans.iter().enumerate() {
            unfinished |= u32::from(fan.ends != 0) << index;
        }
        while let Some(fan) = fans.get_mut(unfinished.trailing_zeros() as usize) {
            moves.push(fan.take());
            unfinished = without_lowest_if(unfinished, fan.ends == 0);
        }
    }

    /// Appends the other moves. The game must not be over.
    #[inline(always)]
    pub(crate) fn quiet_moves(&self, moves: &mut Vec<PackedMove>) {
        let empty = self.state().empty();
        self.promotions(empty, moves);

        // Each batch is about as long as most fans of its kind.
        for fan in Fan::pawns(self, empty) {
            fan.write::<6>(moves);
        }
        for fan in Fan::animals(self, Piece::Squirrel, empty) {
            fan.write::<12>(moves);
        }
        for fan in Fan::animals(self, Piece::Rabbit, empty) {
            fan.write::<12>(moves);
        }
        for fan in Fan::animals(self, Piece::Wolf, empty) {
            fan.write::<8>(moves);
        }
        for fan in Fan::animals(self, Piece::Bear, empty) {
            fan.write::<4>(moves);
        }
    }

    #[inline(always)]
    fn promotions(&self, targets: u64, moves: &mut Vec<PackedMove>) {
        let position = self.state();
        let pawns = self.pieces(Side::Own, Piece::Pawn);
        let ends = pawns.neighbours() & targets & position.promotion_squares();

        for to in ends.squares() {
            for from in (to.bit().neighbours() & pawns).squares() {
                for animal in Piece::ANIMALS {
                    if position.can_promote_to(position.turn(), animal) {
                        moves.push(PackedMove::new(position, Move::new(from, to, Some(animal))));
                    }
                }
            }
        }
    }
}

/// Clears the lowest bit if `condition` holds, with no branch. There must be one.
#[inline(always)]
pub(crate) fn without_lowest_if(bits: u32, condition: bool) -> u32 {
    bits & (bits - u32::from(condition))
}

#[cfg(test)]
mod tests {
    use oihan_nn::{Level, dispatch};
    use proptest::prelude::*;

    use super::*;
    use crate::testing::{config, positions};

    fn sorted(mut moves: Vec<PackedMove>) -> Vec<PackedMove> {
        moves.sort_by_key(|packed| packed.usual());
        moves
    }

    fn by_the_rules(position: &Position, targets: u64) -> Vec<PackedMove> {
        let mut moves = Vec::new();
        position.for_each_move(targets, |mv| moves.push(PackedMove::new(position, mv)));
        sorted(moves)
    }

    proptest! {
        #![proptest_config(config(500))]

        #[test]
        fn packed_moves_are_the_legal_moves_on_every_instruction_set(position in positions()) {
            for level in Level::available() {
                let survey = dispatch!(level, |simd| Survey::on(simd, position));

                let mut captures = Vec::new();
                survey.captures(&mut captures);
                prop_assert_eq!(sorted(captures), by_the_rules(&position, !position.empty()));

                let mut quiet_moves = Vec::new();
                survey.quiet_moves(&mut quiet_moves);
                prop_assert_eq!(sorted(quiet_moves), by_the_rules(&position, position.empty()));
            }
        }

        #[test]
        fn a_packed_move_knows_what_arrives(position in positions()) {
            for packed in by_the_rules(&position, u64::MAX) {
                let after = position.play(packed.usual());
                prop_assert_eq!(packed.arrives_as(), after.kind_on(packed.usual().to()));
            }
        }
    }
}
