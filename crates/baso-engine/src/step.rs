//! Moves as the search keeps them, read off a [`Survey`] with few branches.

use oihan_baso::bitboard::{FILE_A, neighbours, squares};
use oihan_baso::{Move, Piece, Position};

use crate::survey::{ENEMY, OWN, Survey};

/// The first class of a promotion. They reach only half the board, so each animal has 32.
const PROMOTIONS: u32 = 320;

/// A move in the low 16 bits, and above them its class: 64 times the kind of piece that moves, plus the square reached.
#[derive(Clone, Copy, PartialEq, Eq, Hash, Debug)]
pub struct Step(u32);

impl Step {
    /// A legal move of `position`.
    #[inline(always)]
    pub fn new(position: &Position, mv: Move) -> Step {
        let to = mv.to().index() as u32;
        let class = match mv.promotion() {
            None => 64 * position.kind_on(mv.from()) as u32 + to,
            Some(animal) => PROMOTIONS + 32 * (animal as u32 - 1) + to % 32,
        };
        Step(u32::from(mv.to_bits()) | class << 16)
    }

    /// The move itself.
    #[inline(always)]
    pub fn mv(self) -> Move {
        Move::from_bits_unchecked(self.0 as u16)
    }

    #[inline(always)]
    pub(crate) fn class(self) -> usize {
        (self.0 >> 16) as usize
    }

    #[inline(always)]
    pub(crate) fn promotes(self) -> bool {
        self.0 >> 16 >= PROMOTIONS
    }

    /// The kind of piece on the square reached, once the move is made.
    #[inline(always)]
    pub(crate) fn arrives_as(self) -> Piece {
        use Piece::*;
        const BY_32_CLASSES: [Piece; 16] = [
            Pawn, Pawn, Squirrel, Squirrel, Rabbit, Rabbit, Wolf, Wolf, Bear, Bear, Squirrel,
            Rabbit, Wolf, Bear, Pawn, Pawn,
        ];
        BY_32_CLASSES[self.class() / 32 % 16]
    }
}

/// The moves of one animal, or of all pawns in one direction. The step to square `n` is `first + n * stride`.
#[derive(Clone, Copy, Default)]
struct Fan {
    ends: u64,
    first: u32,
    stride: u32,
}

impl Fan {
    const STRIDE: u32 = 1 << 6 | 1 << 16;

    #[inline(always)]
    fn pawns(survey: &Survey, targets: u64) -> [Fan; 4] {
        let pawns = survey.side(OWN) & survey.position.kind(Piece::Pawn);
        let fan = |ends: u64, back: i32| Fan {
            ends: ends & targets,
            first: back as u32,
            stride: Fan::STRIDE + 1,
        };
        [
            fan(pawns << 8, -8),
            fan(pawns << 1 & !FILE_A, -1),
            fan((pawns & !FILE_A) >> 1, 1),
            fan(pawns >> 8, 8),
        ]
    }

    #[inline(always)]
    fn animals(survey: &Survey, animal: Piece, targets: u64) -> [Fan; 2] {
        let (animals, walks) = (
            survey.side(OWN) & survey.position.kind(animal),
            &survey.walks[animal as usize - 1],
        );
        let fan = |walk: u64, from: u32| Fan {
            ends: walk & targets,
            first: from | (animal as u32) << 22,
            stride: Fan::STRIDE,
        };
        [
            fan(walks[0], animals.trailing_zeros()),
            fan(walks[1], animals.leading_zeros() ^ 63),
        ]
    }

    /// Removes a step. Once none is left, it gives nonsense.
    #[inline(always)]
    fn take(&mut self) -> Step {
        let to = self.ends.trailing_zeros();
        self.ends &= self.ends.wrapping_sub(1);
        Step(self.first.wrapping_add(to * self.stride))
    }

    /// Writes `BATCH` steps at a time, wanted or not, since a loop over each would mispredict its end.
    #[inline(always)]
    fn write<const BATCH: usize>(mut self, steps: &mut Vec<Step>) {
        let len = steps.len() + self.ends.count_ones() as usize;
        loop {
            steps.extend((0..BATCH).map(|_| self.take()));
            if self.ends == 0 {
                return steps.truncate(len);
            }
        }
    }
}

impl Survey {
    /// Appends the captures. The game must not be over.
    #[inline(always)]
    pub(crate) fn captures(&self, steps: &mut Vec<Step>) {
        if self.victims(OWN) == 0 {
            return;
        }
        let mut prey = self.side(ENEMY) & self.position.kind(Piece::Pawn);
        let mut fans = [Fan::default(); 12];
        fans[..4].copy_from_slice(&Fan::pawns(self, prey));
        self.promotions(prey, steps);
        for animal in Piece::ANIMALS {
            prey |= self.side(ENEMY) & self.position.kind(animal);
            fans[2 + 2 * animal as usize..][..2].copy_from_slice(&Fan::animals(self, animal, prey));
        }
        let mut open = 0u32;
        for (index, fan) in fans.iter().enumerate() {
            open |= u32::from(fan.ends != 0) << index;
        }
        // Most fans are empty, so one flat loop goes through the others.
        while let Some(fan) = fans.get_mut(open.trailing_zeros() as usize) {
            steps.push(fan.take());
            open &= open - u32::from(fan.ends == 0);
        }
    }

    /// Appends the other moves. The game must not be over.
    #[inline(always)]
    pub(crate) fn quiet_moves(&self, steps: &mut Vec<Step>) {
        let empty = self.position.empty();
        self.promotions(empty, steps);
        for fan in Fan::pawns(self, empty) {
            fan.write::<6>(steps);
        }
        for fan in Fan::animals(self, Piece::Squirrel, empty) {
            fan.write::<12>(steps);
        }
        for fan in Fan::animals(self, Piece::Rabbit, empty) {
            fan.write::<12>(steps);
        }
        for fan in Fan::animals(self, Piece::Wolf, empty) {
            fan.write::<8>(steps);
        }
        for fan in Fan::animals(self, Piece::Bear, empty) {
            fan.write::<4>(steps);
        }
    }

    #[inline(always)]
    fn promotions(&self, targets: u64, steps: &mut Vec<Step>) {
        let (position, turn) = (&self.position, self.position.turn());
        let pawns = position.pieces(turn, Piece::Pawn);
        for to in squares(neighbours(pawns) & targets & position.promotion_squares()) {
            for from in squares(neighbours(to.bit()) & pawns) {
                for animal in Piece::ANIMALS
                    .into_iter()
                    .filter(|&animal| position.can_promote_to(turn, animal))
                {
                    steps.push(Step::new(position, Move::new(from, to, Some(animal))));
                }
            }
        }
    }
}

#[cfg(test)]
mod tests {
    use oihan_nn::{Level, dispatch};
    use proptest::prelude::*;

    use super::*;
    use crate::testing::{config, positions};

    proptest! {
        #![proptest_config(config())]

        #[test]
        fn steps_are_the_legal_moves_on_every_instruction_set(position in positions()) {
            for level in Level::available() {
                let survey = dispatch!(level, |simd| Survey::on(simd, position));
                let (mut captures, mut quiets) = (Vec::new(), Vec::new());
                survey.captures(&mut captures);
                survey.quiet_moves(&mut quiets);
                for (mut steps, targets) in [(captures, !position.empty()), (quiets, position.empty())] {
                    let mut legal = Vec::new();
                    position.for_each_move(targets, |mv| legal.push(Step::new(&position, mv)));
                    legal.sort_by_key(|step| step.mv());
                    steps.sort_by_key(|step| step.mv());
                    prop_assert_eq!(&steps, &legal);
                    for step in steps {
                        prop_assert_eq!(step.arrives_as(), position.play(step.mv()).kind_on(step.mv().to()));
                    }
                }
            }
        }
    }
}
