//! A player's wall: the longest row of made points in the way of an enemy checker.
//!
//! A wall is rolled home in the same way wherever it stands. These features describe it without
//! regard to its place, so that what the network learns about one wall serves for all.

use oihan_backgammon::{BAR, Side};

use super::{ADDED, weighted};

/// The typical size of each feature, in the order of [`features`].
pub const SIZES: [u8; ADDED] = [24, 8, 2, 1, 1, 4, 12];

/// Shorter walls come and go all the time. Leaving them out keeps these inputs at zero in most
/// positions, where they then cost nothing.
const SHORTEST: u8 = 4;

/// A wall of this length cannot be passed, so a longer one counts as no better.
const FULL: u8 = 6;

/// A row of made points.
#[derive(Clone, Copy)]
pub struct Wall {
    /// The number of points, up to [`FULL`].
    pub length: u8,
    /// The point nearest to home. It means nothing if the length is 0.
    front: u8,
}

impl Wall {
    /// The longest row in a mask of points, and of those the nearest to home.
    #[inline(always)]
    pub fn longest(points: u32) -> Wall {
        let mut length = 0;
        let mut fronts = 0;
        let mut rows = points;
        for _ in 0..FULL {
            length += u8::from(rows != 0);
            fronts = if rows != 0 { rows } else { fronts };
            rows &= rows >> 1;
        }
        Wall {
            length,
            front: fronts.trailing_zeros() as u8,
        }
    }
}

/// The patterns of blocks on the twelve points that two dice can reach.
const PATTERNS: usize = 1 << 12;

/// For each pattern, the throws that can be played in full by one checker.
static ESCAPES: [u8; PATTERNS] = {
    let mut table = [0; PATTERNS];
    let mut blocks = 0;
    while blocks < PATTERNS {
        let open = !blocks << 1;
        let mut throw = 0;
        while throw < 36 {
            let first = throw / 6 + 1;
            let second = throw % 6 + 1;
            let can_start = open >> first | open >> second;
            let can_land = open >> (first + second);
            table[blocks] += (can_start & can_land & 1) as u8;
            throw += 1;
        }
        blocks += 1;
    }
    table
};

/// The throws with which an enemy checker on `point` can play both dice past the points in `made`.
#[inline(always)]
pub fn escapes(made: u32, point: u32) -> u8 {
    ESCAPES[(made >> (point + 1)) as usize % PATTERNS]
}

/// Describes the `wall` among the points that `side` has `made`.
#[inline(always)]
pub fn features(wall: Wall, made: u32, side: &Side, enemy: &Side) -> [u8; ADDED] {
    if wall.length < SHORTEST {
        return [0; ADDED];
    }

    // The edge is the point from which the enemy leaps, and the next one for the wall to take.
    let edge = wall.front - 1;
    let enemy_edge = BAR - edge;
    let throws_held = 36 - escapes(made, edge.into());
    let trapped = weighted(enemy, |point| u8::from(point >= enemy_edge));
    let is_enemy_on_edge = enemy.on(enemy_edge) > 0;
    let is_edge_slotted = edge > 0 && side.on(edge) > 0;

    // Spare checkers that have not passed the edge can extend the wall. Their pips are the time
    // that it can be kept.
    let length = u16::from(wall.length);
    let checkers = weighted(side, |point| u8::from(point > edge));
    let pips = weighted(side, |point| point.saturating_sub(edge));
    let spares = checkers - 2 * length;
    let spare_pips = pips - length * (length + 1);

    [
        throws_held,
        edge,
        trapped as u8,
        u8::from(is_enemy_on_edge),
        u8::from(is_edge_slotted),
        spares as u8,
        (spare_pips / 4) as u8,
    ]
}
