//! One side's features while checkers can still be hit.

use oihan_backgammon::{BAR, Side};

use super::shots::{View, shots};
use super::walls::{self, Wall, escapes};
use super::{GENERAL, HOME, SideFeatures, byte, weighted};

/// The typical size of each feature, in the order of [`features`].
pub const SIZES: SideFeatures = SideFeatures {
    general: [12, 4, 12, 12, 4, 12, 12, 16, 16, 3, 12, 6, 16, 12, 1, 3, 16],
    added: walls::SIZES,
};

/// The mask of points 1 to 24.
const POINTS: u32 = 0x01ff_fffe;

/// The point just outside the enemy's home. A made point from here back is an anchor.
const ENEMY_BAR_POINT: u8 = 18;

/// A checker that goes past this point is of little more use for blocking.
const LAST_USEFUL_POINT: u8 = 4;

/// A side is bearing in or off once its rearmost checker has reached this point.
const BEARING_IN: u32 = 8;

/// A side with the masks of its places that have at least one, two and three checkers.
pub struct Army<'a> {
    side: &'a Side,
    one: u32,
    two: u32,
    three: u32,
}

impl<'a> Army<'a> {
    #[inline(always)]
    pub fn new(side: &'a Side) -> Army<'a> {
        Army {
            side,
            one: side.holding(1),
            two: side.holding(2),
            three: side.holding(3),
        }
    }

    #[inline(always)]
    fn blots(&self) -> u32 {
        self.one & !self.two
    }

    /// An odd number of checkers on the two highest points leaves a shot on big rolls.
    #[inline(always)]
    fn has_odd_rear(&self) -> bool {
        let rearmost = highest(self.one);
        let next = highest(self.one & !(1 << rearmost));
        let checkers = self.side.on(rearmost as u8) + self.side.on(next as u8);
        rearmost <= BEARING_IN && checkers % 2 == 1
    }
}

/// The highest place in a mask, or 0 if it has none.
#[inline(always)]
fn highest(mask: u32) -> u32 {
    (mask | 1).ilog2()
}

/// The same points in the other player's numbering.
#[inline(always)]
fn mirrored(mask: u32) -> u32 {
    (mask.reverse_bits() >> 6) & POINTS
}

/// 7 for an anchor on the enemy's bar point, down to 1 for the ace point, or 0 for none.
#[inline(always)]
fn best_anchor(made: u32) -> u8 {
    let anchors = made >> ENEMY_BAR_POINT;
    7u32.saturating_sub(anchors.trailing_zeros()) as u8
}

/// The pips that can be played without moving a back checker or burying one.
#[inline(always)]
fn spare_pips(side: &Side) -> u16 {
    weighted(side, |point| match point {
        ENEMY_BAR_POINT.. => 0,
        _ => point.saturating_sub(LAST_USEFUL_POINT),
    })
}

#[inline(always)]
pub fn features(army: &Army, enemy: &Army) -> SideFeatures {
    let side = army.side;
    let made = army.two & POINTS;
    let shots = shots(&View {
        occupied: army.one,
        made,
        spare: army.blots() | army.three,
        on_bar: side.bar().into(),
        open: !mirrored(enemy.two) & POINTS,
        enemy_blots: mirrored(enemy.blots()),
    });

    // Only what lies ahead of the enemy's last checker can block it or be hit by it.
    let enemy_rearmost = BAR - highest(enemy.one) as u8;
    let in_the_way = POINTS & (!1 << enemy_rearmost);
    let wall = Wall::longest(made & in_the_way);
    let exposed_blots = (army.blots() & in_the_way).count_ones();
    let last_in_contact = enemy_rearmost.max(6);
    let pips_to_pass = weighted(side, |point| (point + 1).saturating_sub(last_in_contact));

    // The square of the closed points is the number of throws that fail to enter.
    let closed = (made & HOME).count_ones();
    let deepest_entry = (!made & HOME | 1 << 7).trailing_zeros();

    let mut general = [0; GENERAL];
    general[..shots.len()].copy_from_slice(&shots);
    general[shots.len()..].copy_from_slice(&[
        (closed * closed) as u8,
        wall.length,
        highest(army.one) as u8,
        best_anchor(made),
        byte(pips_to_pass / 8),
        byte(spare_pips(side) / 4),
        u8::from(army.has_odd_rear()),
        exposed_blots as u8,
        escapes(made, deepest_entry),
    ]);
    SideFeatures {
        general,
        added: walls::features(wall, made, side, enemy.side),
    }
}
