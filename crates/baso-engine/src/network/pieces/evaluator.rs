//! Evaluating a position from the sums of the one before it. A move changes two inputs of each piece
//! that stays, or three if it captures, and only the piece that moves starts afresh.

use oihan_baso::backend::Bitboard;
use oihan_baso::usual::Position;
use oihan_baso::{Colour, Piece};
use oihan_nn::head::BLOCK;
use oihan_nn::quantised::Tile;
use oihan_nn::{Level, Simd, dispatch};

use super::inputs::{Placed, pool, state_input};
use super::network::{Network, Row};
use super::{INPUTS, POOLS, UNITS};
use crate::survey::Side;
use crate::{Survey, UNITS_PER_LOGIT};

/// Deeper than alpha-beta ever goes, so that it never has to wait for memory.
const RESERVED_PLIES: usize = 256;

type Rows = [Row; INPUTS];

/// The sums of a position's pieces, but for the input that depends on the turn.
#[derive(Clone)]
#[repr(C, align(64))]
struct Accumulator {
    /// These two are by square, and mean nothing for an empty one.
    sums: [Row; 64],
    kinds: [Piece; 64],
    position: Position,
}

impl Accumulator {
    fn of_empty_board() -> Accumulator {
        Accumulator {
            sums: [[0; UNITS]; 64],
            kinds: [Piece::Pawn; 64],
            position: Position::of_pieces([]),
        }
    }

    /// The squares on which `position` has something else.
    #[inline(always)]
    fn differences(&self, position: &Position) -> u64 {
        let own = &self.position;
        let mut squares = own.side(Colour::White) ^ position.side(Colour::White);
        for piece in Piece::ALL {
            squares |= own.kind(piece) ^ position.kind(piece);
        }
        squares
    }

    /// The piece on a square that has one.
    #[inline(always)]
    fn placed(&self, square: usize) -> Placed {
        let is_black = self.position.side(Colour::Black) >> square & 1;
        Placed {
            colour: Colour::ALL[is_black as usize],
            piece: self.kinds[square % 64],
            square,
        }
    }

    /// Becomes that of `position`, which is fastest if that is a move or a pass after the `parent`.
    #[inline(always)]
    fn follow<S: Simd>(&mut self, simd: S, rows: &Rows, parent: &Accumulator, position: &Position) {
        let changed = parent.differences(position);
        let (from, to) = (
            changed & !position.occupied(),
            changed & position.occupied(),
        );
        self.position = *position;
        self.kinds = parent.kinds;
        for square in to.squares() {
            self.kinds[square.index() % 64] = position.kind_on(square);
        }

        if from.is_power_of_two() && to.is_power_of_two() {
            let [from, to] = [from, to].map(|set| set.trailing_zeros() as usize);
            let mover = parent.placed(from);
            if parent.position.occupied() >> to & 1 == 0 {
                self.replace(simd, rows, parent, [mover], to);
            } else {
                self.replace(simd, rows, parent, [mover, parent.placed(to)], to);
            }
        } else if changed == 0 {
            for square in position.occupied().squares() {
                self.sums[square.index() % 64] = parent.sums[square.index() % 64];
            }
        } else {
            self.sum_afresh(simd, rows);
        }
    }

    /// Takes the pieces that are `gone` out of the `parent`'s sums, and puts in the one on `square`.
    #[inline(always)]
    fn replace<S: Simd, const N: usize>(
        &mut self,
        simd: S,
        rows: &Rows,
        parent: &Accumulator,
        gone: [Placed; N],
        square: usize,
    ) {
        let arrived = self.placed(square);
        let mut own_sums = Tile::load(simd, &rows[arrived.place_input()]);

        for colour in Colour::ALL {
            for stayed in (self.position.side(colour) & !(1 << square)).squares() {
                let square = stayed.index() % 64;
                let piece = parent.kinds[square];
                let viewer = Placed {
                    colour,
                    piece,
                    square,
                };

                let mut sums = Tile::load(simd, &parent.sums[square]);
                sums.add(&rows[viewer.pair_input(arrived)]);
                for &other in &gone {
                    sums.sub(&rows[viewer.pair_input(other)]);
                }
                sums.store(&mut self.sums[square]);
                own_sums.add(&rows[arrived.pair_input(viewer)]);
            }
        }
        own_sums.store(&mut self.sums[square % 64]);
    }

    #[inline(always)]
    fn sum_afresh<S: Simd>(&mut self, simd: S, rows: &Rows) {
        let occupied = self.position.occupied();
        for square in occupied.squares() {
            let viewer = self.placed(square.index());
            let mut sums = Tile::load(simd, &rows[viewer.place_input()]);
            for other in (occupied & !square.bit()).squares() {
                sums.add(&rows[viewer.pair_input(self.placed(other.index()))]);
            }
            sums.store(&mut self.sums[square.index()]);
        }
    }

    #[inline(always)]
    fn pools<S: Simd>(&self, simd: S, rows: &Rows, survey: &Survey) -> [Row; POOLS] {
        let mut pools = [[0; UNITS]; POOLS];
        let pawns = survey.state().kind(Piece::Pawn);

        for side in [Side::Own, Side::Enemy] {
            let threatened = survey.victims(side.other());
            for (is_animal, members) in [(false, pawns), (true, !pawns)] {
                let mut total = Tile::load(simd, &[0; UNITS]);
                for square in (survey.side(side) & members).squares() {
                    let piece = self.kinds[square.index() % 64];
                    let mut sums = Tile::load(simd, &self.sums[square.index() % 64]);
                    sums.add(&rows[state_input(piece, side, threatened.has(square))]);
                    total.add_squares(&sums);
                }
                total.store(&mut pools[pool(side, is_animal)]);
            }
        }
        pools
    }
}

/// An accumulator for each ply. Each records its position, so none can be mistaken for another.
#[derive(Clone)]
pub struct Accumulators {
    /// The first lies below the root's, so that every ply has a parent.
    plies: Vec<Accumulator>,
    top: usize,
}

impl Accumulators {
    pub fn new() -> Accumulators {
        Accumulators {
            plies: vec![Accumulator::of_empty_board(); 2],
            top: 1,
        }
    }

    pub fn reset(&mut self) {
        self.plies
            .reserve(RESERVED_PLIES.saturating_sub(self.plies.len()));
        self.top = 1;
    }

    /// Goes on from the position `before`, whose sums are found now if it was not evaluated.
    #[inline(always)]
    pub fn push(&mut self, level: Level, network: &Network, before: &Position) {
        if self.plies[self.top].differences(before) != 0 {
            dispatch!(level, |simd| self.update(simd, network, before));
        }
        self.top += 1;
        if self.top == self.plies.len() {
            self.grow();
        }
    }

    #[inline(always)]
    pub fn pop(&mut self) {
        self.top -= 1;
    }

    #[cold]
    fn grow(&mut self) {
        self.plies.push(Accumulator::of_empty_board());
    }

    #[inline(always)]
    fn update<S: Simd>(&mut self, simd: S, network: &Network, position: &Position) -> &Accumulator {
        let [parent, current] = self.plies[self.top - 1..].first_chunk_mut().expect("a ply");
        current.follow(simd, network.rows(), parent, position);
        current
    }

    #[inline(always)]
    pub fn evaluate<S: Simd>(&mut self, simd: S, network: &Network, survey: &Survey) -> i32 {
        let current = self.update(simd, network, survey.state());
        let pools = current.pools(simd, network.rows(), survey);
        let blocks = pools.as_flattened().as_chunks::<BLOCK>().0;

        // The head's logit is half of the log-odds.
        let logit = network.head.logit(
            simd,
            #[inline(always)]
            |index| blocks[index],
        );
        (logit * (2 * UNITS_PER_LOGIT) as f32) as i32
    }
}
