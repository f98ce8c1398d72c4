//! A number for each position.
//!
//! A piece that has finished never comes back, so a stage has the positions with the same two counts
//! of them. A *block* has those of a stage with the same mover and the same shared squares, and they
//! go by the mover's own squares and then by the opponent's. Pieces that are farther on come first
//! throughout, so that only captures lead far up.

use std::cmp::Reverse;
use std::sync::OnceLock;

use oihan_search::Numbering;

use super::{Position, SHARED, Side, USUAL_PIECES};

const MOST_PIECES: usize = USUAL_PIECES as usize;
const FIRST_SHARED: u32 = SHARED.trailing_zeros();

/// Each of eight squares is empty, the mover's or the opponent's.
const SHARED_ROWS: usize = 3_usize.pow(8);
/// Each of a player's own six squares is empty or not.
const PRIVATE_ROWS: usize = 64;

pub fn of(pieces: u8) -> &'static UrNumbering {
    static NUMBERINGS: [OnceLock<UrNumbering>; MOST_PIECES] = [const { OnceLock::new() }; _];
    NUMBERINGS[usize::from(pieces) - 1].get_or_init(|| UrNumbering::new(pieces))
}

pub struct UrNumbering {
    pieces: u8,
    /// The first number of each, in rising order, with both sides' shared squares.
    blocks: Vec<(u32, [Side; 2])>,
    /// The first numbers again, by [`UrNumbering::block_of`].
    firsts: Vec<u32>,
    /// By the pieces that a side has to spare, the ways to fill its own squares.
    private: [Vec<u16>; MOST_PIECES + 1],
    /// By the same and by [`private_row`], the place of each among them.
    places: [[u8; PRIVATE_ROWS]; MOST_PIECES + 1],
    /// A byte's bits as digits to the base 3.
    ternary: [u16; 256],
    stage_ends: Vec<u64>,
}

/// Squares 1 to 4, 13 and 14, as six bits.
#[inline]
fn private_row(on_track: u16) -> usize {
    usize::from(on_track >> 1 & 0b1111 | on_track >> 9 & 0b11_0000)
}

fn progress(on_track: u16) -> u32 {
    Side {
        on_track,
        finished: 0,
    }
    .progress()
}

impl UrNumbering {
    fn new(pieces: u8) -> UrNumbering {
        let rows = (0..PRIVATE_ROWS as u16).map(|row| (row & 0b1111) << 1 | (row & 0b11_0000) << 9);
        let mut rows = Vec::from_iter(rows);
        rows.sort_by_key(|&row| Reverse(progress(row)));

        let private = std::array::from_fn(|spare| {
            let fitting = rows.iter().filter(|row| row.count_ones() as usize <= spare);
            Vec::from_iter(fitting.copied())
        });
        let mut places = [[0; PRIVATE_ROWS]; _];
        for (places, rows) in places.iter_mut().zip(&private) {
            (0..)
                .zip(rows)
                .for_each(|(place, &row)| places[private_row(row)] = place);
        }

        let digits = |byte: usize| (0..8).map(move |bit| (byte >> bit & 1) as u16 * 3_u16.pow(bit));
        let mut numbering = UrNumbering {
            pieces,
            blocks: Vec::new(),
            firsts: vec![0; usize::from(pieces + 1).pow(2) * SHARED_ROWS],
            private,
            places,
            ternary: std::array::from_fn(|byte| digits(byte).sum()),
            stage_ends: Vec::new(),
        };
        numbering.add_stages();
        numbering
    }

    fn add_stages(&mut self) {
        let bytes = || (0..=u8::MAX).map(|byte| u16::from(byte) << FIRST_SHARED);
        let rows = bytes().flat_map(|own| bytes().map(move |other| [own, other]));
        let mut rows = Vec::from_iter(rows.filter(|[own, other]| own & other == 0));
        rows.sort_by_key(|[own, other]| Reverse(progress(own | other)));

        let mut count = 0;
        for ahead in (0..=self.pieces).rev() {
            for behind in (0..=ahead.min(self.pieces - 1)).rev() {
                // The winner is never to move.
                let has_one_seating = ahead == behind || ahead == self.pieces;
                let seatings = [[ahead, behind], [behind, ahead]];
                for row in &rows {
                    for finished in &seatings[usize::from(has_one_seating)..] {
                        let sides = [0, 1].map(|seat| Side {
                            on_track: row[seat],
                            finished: finished[seat],
                        });
                        count += self.add_block(sides, count);
                    }
                }
                self.stage_ends.push(count.into());
            }
        }
    }

    /// Returns its size, which is 0 if a side has too few pieces for it.
    fn add_block(&mut self, sides: [Side; 2], first: u32) -> u32 {
        let [Some(own), Some(other)] = sides.map(|side| self.spare(side)) else {
            return 0;
        };
        let block = self.block_of(sides);
        self.firsts[block] = first;
        self.blocks.push((first, sides));
        (self.private[own].len() * self.private[other].len()) as u32
    }

    /// The pieces that have not finished, and are not on a shared square.
    #[inline]
    fn spare(&self, side: Side) -> Option<usize> {
        let placed = side.finished + (side.on_track & SHARED).count_ones() as u8;
        self.pieces.checked_sub(placed).map(usize::from)
    }

    #[inline]
    fn block_of(&self, [own, other]: [Side; 2]) -> usize {
        let digits = |side: Side| self.ternary[usize::from((side.on_track >> FIRST_SHARED) as u8)];
        let finished = usize::from(own.finished * (self.pieces + 1) + other.finished);
        finished * SHARED_ROWS + usize::from(digits(own) + 2 * digits(other))
    }
}

impl Numbering<Position> for UrNumbering {
    fn count(&self) -> u64 {
        self.stage_ends.last().copied().unwrap_or(0)
    }

    #[inline]
    fn number_of(&self, &Position { own, other, .. }: &Position) -> Option<u64> {
        if own.finished >= self.pieces || other.finished > self.pieces {
            return None;
        }
        let place = |side: Side| Some(self.places[self.spare(side)?][private_row(side.on_track)]);
        let width = self.private[self.spare(other)?].len() as u64;

        let first = self.firsts[self.block_of([own, other])];
        Some(u64::from(first) + u64::from(place(own)?) * width + u64::from(place(other)?))
    }

    fn position_of(&self, number: u64) -> Option<Position> {
        let block = self
            .blocks
            .partition_point(|&(first, _)| u64::from(first) <= number);
        let (first, [mut own, mut other]) = self.blocks[block - 1];
        let place = (number - u64::from(first)) as usize;

        let others = &self.private[self.spare(other)?];
        own.on_track |= self.private[self.spare(own)?].get(place / others.len())?;
        other.on_track |= others[place % others.len()];
        Some(Position {
            own,
            other,
            player: 0,
        })
    }

    fn stage_ends(&self) -> Vec<u64> {
        self.stage_ends.clone()
    }
}
