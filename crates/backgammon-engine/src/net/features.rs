//! Things that a small network is slow to work out from checker counts. Changing one changes the weights format.

use oihan_backgammon::{BAR, Board, Side};

use super::shots::{View, shots};

const PER_SIDE: usize = 17;
/// Each side's features, then the race lead on a fine and a coarse scale.
pub const FEATURES: usize = 2 * PER_SIDE + 2;

/// Typical sizes of the features.
pub const CONTACT_SCALES: [u8; FEATURES] =
    both_sides([12, 4, 12, 12, 4, 12, 12, 16, 16, 3, 12, 6, 16, 12, 1, 3, 16]);
pub const RACE_SCALES: [u8; FEATURES] =
    both_sides([48, 12, 24, 6, 4, 12, 6, 16, 1, 1, 1, 1, 1, 1, 1, 1, 1]);

const fn both_sides(side: [u8; PER_SIDE]) -> [u8; FEATURES] {
    let (mut all, mut index) = ([32; FEATURES], 0);
    while index < 2 * PER_SIDE {
        all[index] = side[index % PER_SIDE];
        index += 1;
    }
    all
}

const POINTS: u32 = 0x01ff_fffe;
const HOME: u32 = 0x7e;

/// The sum over all checkers of `weight(point)`.
#[inline(always)]
pub fn weighted(side: &Side, weight: impl Fn(u8) -> u8) -> u16 {
    let mut sum = 0u16;
    for (point, &count) in side.counts().iter().enumerate() {
        sum += u16::from(count) * u16::from(weight(point as u8));
    }
    sum
}

#[inline(always)]
fn byte(value: u16) -> u8 {
    value.min(255) as u8
}

#[inline(always)]
fn mirrored(mask: u32) -> u32 {
    (mask.reverse_bits() >> 6) & POINTS
}

/// The lead of the player on roll in standard deviations of a race, squashed into 0 to 64 at two sensitivities.
#[inline(always)]
fn lead(pips: u16, enemy_pips: u16) -> [u8; 2] {
    let (pips, enemy_pips) = (f32::from(pips), f32::from(enemy_pips));
    let deviations = (enemy_pips - pips + 4.0) / (1.8 * (pips + enemy_pips)).sqrt();
    let squash = |x: f32| (32.5 + 32.0 * x / (1.0 + x * x).sqrt()) as u8;
    [squash(0.8 * deviations), squash(0.25 * deviations)]
}

/// Masks of the points with at least one, two and three checkers.
type Stacks = [u32; 3];

#[inline(always)]
fn contact_side(side: &Side, [one, two, three]: Stacks, enemy: Stacks) -> [u8; PER_SIDE] {
    let view = View {
        occupied: one,
        made: two & POINTS,
        spare: one & !two | three,
        on_bar: side.bar().into(),
        open: !mirrored(enemy[1]) & POINTS,
        enemy_blots: mirrored(enemy[0] & !enemy[1]),
        enemy_rearmost: u32::from(BAR) - (enemy[0] | 1).ilog2(),
    };
    let closed = (view.made & HOME).count_ones();
    let blocks = view.made & (!1 << view.enemy_rearmost);
    let (mut prime, mut run) = (0, blocks);
    for _ in 0..6 {
        prime += u8::from(run != 0);
        run &= run >> 1;
    }
    let rearmost = (one | 1).ilog2();
    let back_points = view.made >> 18;
    let best_anchor = if back_points == 0 {
        0
    } else {
        7 - back_points.trailing_zeros()
    };
    let enemy_rearmost = view.enemy_rearmost as u8;
    let pips_to_break_contact = weighted(side, |point| {
        (point + 1).saturating_sub(enemy_rearmost.max(6))
    });
    let spare_pips = weighted(side, |point| {
        if point < 18 {
            point.saturating_sub(4)
        } else {
            0
        }
    });
    // An odd number of checkers on the two highest points leaves a shot on big rolls when bearing in or off.
    let next_point = (one & !(1 << rearmost) | 1).ilog2();
    let odd_rear = rearmost <= 8 && (side.on(rearmost as u8) + side.on(next_point as u8)) % 2 == 1;
    let exposed_blots = (one & !two & POINTS & (!1 << view.enemy_rearmost)).count_ones();
    // Throws that would get an enemy checker entering on the ace point past the first blocks.
    let entry_escapes = escapes(view.made, (!view.made & HOME | 1 << 7).trailing_zeros());

    let mut features = [0; PER_SIDE];
    features[..8].copy_from_slice(&shots(&view));
    features[8..].copy_from_slice(&[
        (closed * closed) as u8,
        prime,
        rearmost as u8,
        best_anchor as u8,
        byte(pips_to_break_contact / 8),
        byte(spare_pips / 4),
        u8::from(odd_rear),
        exposed_blots as u8,
        entry_escapes,
    ]);
    features
}

/// The throws with which an enemy checker on `point` can play both dice past the points in `made`.
#[inline(always)]
fn escapes(made: u32, point: u32) -> u8 {
    static THROWS: [u8; 4096] = {
        let (mut table, mut blocks) = ([0; 4096], 0);
        while blocks < 4096 {
            let (open, mut throw) = (!blocks << 1, 0);
            while throw < 36 {
                let (a, b) = (throw / 6 + 1, throw % 6 + 1);
                table[blocks] += ((open >> a | open >> b) & open >> (a + b) & 1) as u8;
                throw += 1;
            }
            blocks += 1;
        }
        table
    };
    THROWS[(made >> (point + 1) & 0xfff) as usize]
}

#[inline(always)]
fn joined(board: &Board, mover: [u8; PER_SIDE], opponent: [u8; PER_SIDE]) -> [u8; FEATURES] {
    let mut features = [0; FEATURES];
    features[..PER_SIDE].copy_from_slice(&mover);
    features[PER_SIDE..2 * PER_SIDE].copy_from_slice(&opponent);
    let pips = |side| weighted(side, |point| point);
    features[2 * PER_SIDE..].copy_from_slice(&lead(pips(board.mover()), pips(board.opponent())));
    features
}

#[inline(always)]
pub fn contact(board: &Board) -> [u8; FEATURES] {
    let (mover, opponent) = (board.mover(), board.opponent());
    let own = [mover.holding(1), mover.holding(2), mover.holding(3)];
    let enemy = [
        opponent.holding(1),
        opponent.holding(2),
        opponent.holding(3),
    ];
    joined(
        board,
        contact_side(mover, own, enemy),
        contact_side(opponent, enemy, own),
    )
}

#[inline(always)]
fn race_side(side: &Side, enemy: &Side) -> [u8; PER_SIDE] {
    let pips_to_home = weighted(side, |point| point.saturating_sub(6));
    let crossovers_to_home = weighted(side, |point| point.saturating_sub(1) / 6);
    let at_risk = side.off() == 0;
    let mut features = [0; PER_SIDE];
    features[..8].copy_from_slice(&[
        byte(weighted(side, |point| point)),
        byte(weighted(side, |point| point.div_ceil(6))),
        byte(pips_to_home),
        byte(crossovers_to_home),
        (side.holding(1) & HOME).count_ones() as u8,
        if at_risk {
            byte(pips_to_home + 2 * crossovers_to_home) / 2
        } else {
            0
        },
        byte(weighted(side, |point| point.saturating_sub(18))),
        if at_risk {
            lead(pips_to_home + crossovers_to_home + 6, enemy.pips() + 8)[0] / 2
        } else {
            32
        },
    ]);
    features
}

#[inline(always)]
pub fn race(board: &Board) -> [u8; FEATURES] {
    joined(
        board,
        race_side(board.mover(), board.opponent()),
        race_side(board.opponent(), board.mover()),
    )
}
