//! What each of the 21 rolls can reach, one roll to a SIMD lane. Masks have bit `p` for the player's point `p`.

use oihan_backgammon::{BAR, Dice};

/// The fifteen rolls of two different dice, and an unused lane.
const HIGH: [u32; 16] = mixed_dice().0;
const LOW: [u32; 16] = mixed_dice().1;
const MIXED_WAYS: [u32; 16] = [2, 2, 2, 2, 2, 2, 2, 2, 2, 2, 2, 2, 2, 2, 2, 0];
const DOUBLES: [u32; 8] = [1, 2, 3, 4, 5, 6, 1, 1];
const DOUBLE_WAYS: [u32; 8] = [1, 1, 1, 1, 1, 1, 0, 0];

const fn mixed_dice() -> ([u32; 16], [u32; 16]) {
    let (mut high, mut low, mut lane, mut index) = ([1; 16], [1; 16], 0, 0);
    while index < 21 {
        let dice = Dice::ALL[index];
        if !dice.is_double() {
            (high[lane], low[lane]) = (dice.high() as u32, dice.low() as u32);
            lane += 1;
        }
        index += 1;
    }
    (high, low)
}

/// One player's checkers and the enemy's, in that player's numbering.
#[derive(Clone, Copy)]
pub struct View {
    pub occupied: u32,
    pub made: u32,
    /// Points with a checker that can leave without breaking the point.
    pub spare: u32,
    pub on_bar: u32,
    /// Points not held by the enemy.
    pub open: u32,
    pub enemy_blots: u32,
    pub enemy_rearmost: u32,
}

/// How many of the 36 throws do each thing, in this order: hit; hit two; hit in the enemy's half; hit beyond the own
/// home; make a point on a blot; make a new point from the 3 to the 9; move the rearmost checker by the whole roll;
/// leave a die that only a made point or nothing at all can play.
pub type Shots = [u8; 8];

#[inline(always)]
fn all_if(condition: bool) -> u32 {
    0u32.wrapping_sub(u32::from(condition))
}

/// One byte for each condition, so that a single sum over the lanes counts four things.
#[inline(always)]
fn tally(conditions: [bool; 4], ways: u32) -> u32 {
    let [a, b, c, d] = conditions;
    (all_if(a) & ways)
        | (all_if(b) & ways << 8)
        | (all_if(c) & ways << 16)
        | (all_if(d) & ways << 24)
}

#[inline(always)]
pub fn shots(view: &View) -> Shots {
    const ENEMY_HALF: u32 = 0xfff << 13;
    const BEYOND_HOME: u32 = 0x3ffff << 7;
    const BEST_POINTS: u32 = 0x7f << 3;
    let View {
        occupied,
        made,
        spare,
        on_bar,
        open,
        enemy_blots: blots,
        ..
    } = *view;
    let first_movers = if on_bar > 0 { 1 << BAR } else { occupied };
    let rearmost = 1 << (occupied | 1).ilog2();
    let (none_on_bar, one_on_bar, few_on_bar) =
        (all_if(on_bar == 0), all_if(on_bar == 1), all_if(on_bar < 2));
    let (board, spare) = (occupied & !(1 << BAR), spare & !(1 << BAR));
    let wanted = BEST_POINTS & !made;
    let (mut hitting, mut building) = (0, 0);

    for lane in 0..16 {
        let (high, low) = (HIGH[lane], LOW[lane]);
        let (by_high, by_low) = (first_movers >> high & open, first_movers >> low & open);
        // After entering with one die, any checker may play the other.
        let then_low = (board & one_on_bar & all_if(by_high != 0)) >> low & open;
        let then_high = (board & one_on_bar & all_if(by_low != 0)) >> high & open;
        let both = (by_high >> low | by_low >> high) & open & few_on_bar;
        let (with_high, with_low) = (by_high | then_high, by_low | then_low);
        let hits = (with_high | with_low | both) & blots;
        let direct = (with_high | with_low) & blots;
        let two_directs = (with_high & blots != 0)
            & (with_low & blots != 0)
            & (direct & direct.wrapping_sub(1) != 0);
        let on_the_way =
            ((by_high & blots) >> low | (by_low & blots) >> high) & blots & few_on_bar != 0;
        let conditions = [
            hits != 0,
            two_directs | on_the_way,
            hits & ENEMY_HALF != 0,
            hits & BEYOND_HOME != 0,
        ];
        hitting += tally(conditions, MIXED_WAYS[lane]);

        let pairs = by_high & by_low & none_on_bar;
        let (spare_high, spare_low) = (spare >> high & open, spare >> low & open);
        let covers = ((spare_high | spare_low) & (with_high | with_low) | both) & occupied;
        let runs = ((rearmost >> high & open) >> low | (rearmost >> low & open) >> high) & open;
        let awkward = ((spare_high | by_high & !none_on_bar) == 0)
            | ((spare_low | by_low & !none_on_bar) == 0);
        building += tally(
            [
                pairs & blots != 0,
                (pairs | covers) & wanted != 0,
                runs != 0,
                awkward,
            ],
            MIXED_WAYS[lane],
        );
    }

    for lane in 0..8 {
        let die = DOUBLES[lane];
        let first = first_movers >> die & open;
        let free = board & all_if(first != 0);
        let second = ((first | free) & few_on_bar) >> die & open;
        let third = ((first | second | free) & all_if(on_bar < 3)) >> die & open;
        let fourth = ((first | second | third | free) & all_if(on_bar < 4)) >> die & open;
        let hits = (first | second | third | fourth) & blots;
        let two = hits & hits.wrapping_sub(1) != 0;
        hitting += tally(
            [
                hits != 0,
                two,
                hits & ENEMY_HALF != 0,
                hits & BEYOND_HOME != 0,
            ],
            DOUBLE_WAYS[lane],
        );

        let pairs = (made & all_if((first != 0) & (on_bar < 3))) >> die & open;
        let runs = (rearmost >> die & open) >> die & open;
        let builds = (pairs | (first | second) & occupied) & wanted != 0;
        building += tally(
            [pairs & blots != 0, builds, runs != 0, first == 0],
            DOUBLE_WAYS[lane],
        );
    }
    (u64::from(hitting) | u64::from(building) << 32).to_le_bytes()
}
