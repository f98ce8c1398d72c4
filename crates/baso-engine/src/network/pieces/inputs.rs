//! The inputs of a piece's layer. Weights files depend on this layout.
//!
//! A piece looks from its own side's end of the board, and in the mirror if that puts it on files a
//! to d. So the evaluation is exactly symmetric.

use bytemuck::{Pod, Zeroable};
use oihan_baso::backend::Bitboard;
use oihan_baso::{Colour, Piece};

use crate::Survey;
use crate::arrays::seen_by;
use crate::survey::Side;

const KINDS: usize = Piece::ALL.len();
const HALF_WIDTH: usize = 4;

/// Another piece is up to 7 ranks behind or ahead, and from 3 files to the left to 7 to the right.
const RANKS_BEHIND: usize = 7;
const FILES_LEFT: usize = HALF_WIDTH - 1;
const OFFSET_FILES: usize = FILES_LEFT + 8;
const OFFSETS: usize = (RANKS_BEHIND + 8) * OFFSET_FILES;

/// The first inputs are for the viewer's kind, the other's kind and side, and its offset.
pub const PAIRS: usize = KINDS * 2 * KINDS * OFFSETS;
/// Next come the viewer's kind and place.
const PLACES: usize = KINDS * 8 * HALF_WIDTH;
/// The last are for its kind, whose turn it is, and whether it can be captured.
const STATES: usize = KINDS * 2 * 2;

/// The number of inputs.
pub const INPUTS: usize = PAIRS + PLACES + STATES;

/// The pawns and the animals of the side to move, and then those of the other.
pub const POOLS: usize = 4;

/// By the viewer's colour, the other's square and the viewer's square.
static OFFSET: [[[u8; 64]; 64]; 2] = {
    let mut table = [[[0; 64]; 64]; 2];
    let mut index = 0;
    while index < 2 * 64 * 64 {
        let (colour, other, viewer) = (index / (64 * 64), index / 64 % 64, index % 64);
        let flip = flip(Colour::ALL[colour], viewer);
        let ranks = RANKS_BEHIND + (other ^ flip) / 8 - (viewer ^ flip) / 8;
        let files = FILES_LEFT + (other ^ flip) % 8 - (viewer ^ flip) % 8;
        table[colour][other][viewer] = (ranks * OFFSET_FILES + files) as u8;
        index += 1;
    }
    table
};

/// The bits of a square that change, as a piece of this colour on `square` sees it.
#[inline(always)]
const fn flip(colour: Colour, square: usize) -> usize {
    const RANK: usize = 0b111_000;
    const FILE: usize = 0b000_111;
    RANK * colour as usize + FILE * (square % 8 / HALF_WIDTH)
}

/// A piece on its square.
#[derive(Clone, Copy)]
pub struct Placed {
    pub colour: Colour,
    pub piece: Piece,
    pub square: usize,
}

impl Placed {
    /// The input that this piece has for an `other`.
    #[inline(always)]
    pub fn pair_input(self, other: Placed) -> usize {
        let is_enemy = self.colour != other.colour;
        let seen = 2 * other.piece as usize + usize::from(is_enemy);
        let offset = OFFSET[self.colour as usize][other.square % 64][self.square % 64];
        self.piece as usize * (2 * KINDS * OFFSETS) + seen * OFFSETS + usize::from(offset)
    }

    #[inline(always)]
    pub fn place_input(self) -> usize {
        let square = (self.square ^ flip(self.colour, self.square)) % 64;
        PAIRS + (self.piece as usize * 8 + square / 8) * HALF_WIDTH + square % HALF_WIDTH
    }
}

#[inline(always)]
pub fn state_input(piece: Piece, side: Side, is_threatened: bool) -> usize {
    PAIRS + PLACES + 4 * piece as usize + 2 * side as usize + usize::from(is_threatened)
}

#[inline(always)]
pub fn pool(side: Side, is_animal: bool) -> usize {
    2 * side as usize + usize::from(is_animal)
}

/// For one of the first [`PAIRS`] inputs: a number for its two kinds of piece, and how many ranks and
/// files lie between them.
pub fn pair_and_offset(input: usize) -> (usize, [usize; 2]) {
    let offset = input % OFFSETS;
    let ranks = (offset / OFFSET_FILES).abs_diff(RANKS_BEHIND);
    let files = (offset % OFFSET_FILES).abs_diff(FILES_LEFT);
    (input / OFFSETS, [ranks, files])
}

/// All that the network sees of a position, as if White were to move. Checkpoints hold these bytes.
#[derive(Clone, Copy, Pod, Zeroable)]
#[repr(C)]
pub struct Scene {
    own: u64,
    kinds: [u64; KINDS],
    threatened: u64,
}

impl Scene {
    /// What it sees of this position.
    pub fn of(survey: &Survey) -> Scene {
        let seen = |set| seen_by(survey.state().turn(), set);
        Scene {
            own: seen(survey.side(Side::Own)),
            kinds: Piece::ALL.map(|piece| seen(survey.state().kind(piece))),
            threatened: seen(survey.victims(Side::Own) | survey.victims(Side::Enemy)),
        }
    }

    /// Calls `visit` with each piece's pool and the inputs that are on for it.
    #[inline(always)]
    pub fn for_each_piece(&self, mut visit: impl FnMut(usize, &[u16])) {
        let placed = |piece, square: usize| Placed {
            colour: Colour::ALL[(!self.own >> square & 1) as usize],
            piece,
            square,
        };
        let mut pieces = smallvec::SmallVec::<[Placed; 32]>::new();
        for (piece, set) in Piece::ALL.into_iter().zip(self.kinds) {
            pieces.extend(set.squares().map(|square| placed(piece, square.index())));
        }

        let mut inputs = smallvec::SmallVec::<[u16; 64]>::from_elem(0, pieces.len() + 1);
        let (pieces, inputs) = (&pieces[..], &mut inputs[..]);
        for (index, &viewer) in pieces.iter().enumerate() {
            for (input, &other) in inputs.iter_mut().zip(pieces) {
                *input = viewer.pair_input(other) as u16;
            }
            // A piece does not see itself.
            inputs[index] = viewer.place_input() as u16;

            let side = [Side::Own, Side::Enemy][viewer.colour as usize];
            let is_threatened = self.threatened >> viewer.square & 1 != 0;
            inputs[pieces.len()] = state_input(viewer.piece, side, is_threatened) as u16;
            visit(pool(side, viewer.piece != Piece::Pawn), inputs);
        }
    }
}
