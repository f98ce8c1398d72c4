//! What each of the 21 rolls can reach. Nothing here branches on a roll, so the compiler gives each
//! roll a lane of a vector.

use oihan_backgammon::{BAR, Dice};

/// The masks of points 13 to 24, of points 7 to 24, and of points 3 to 9, which block best.
const ENEMY_HALF: u32 = 0xfff << 13;
const BEYOND_HOME: u32 = 0x3ffff << 7;
const BEST_POINTS: u32 = 0x7f << 3;

/// One roll to a lane, with the number of throws that give it. Unused lanes have no throws.
struct Rolls<const LANES: usize> {
    high: [u32; LANES],
    low: [u32; LANES],
    ways: [u32; LANES],
}

const MIXED: Rolls<16> = rolls(false);
const DOUBLES: Rolls<8> = rolls(true);

const fn rolls<const LANES: usize>(doubles: bool) -> Rolls<LANES> {
    let mut rolls = Rolls {
        high: [1; LANES],
        low: [1; LANES],
        ways: [0; LANES],
    };

    let mut lane = 0;
    let mut index = 0;
    while index < Dice::ALL.len() {
        let dice = Dice::ALL[index];
        if dice.is_double() == doubles {
            rolls.high[lane] = dice.high() as u32;
            rolls.low[lane] = dice.low() as u32;
            rolls.ways[lane] = dice.ways() as u32;
            lane += 1;
        }
        index += 1;
    }
    rolls
}

/// One player's checkers and the enemy's, as masks in that player's numbering.
#[derive(Clone, Copy)]
pub struct View {
    pub occupied: u32,
    pub made: u32,
    /// Points with a checker that can leave without breaking the point.
    pub spare: u32,
    /// The number of checkers on the bar.
    pub on_bar: u32,
    /// Points not held by the enemy.
    pub open: u32,
    pub enemy_blots: u32,
}

/// What one roll can do.
struct Reach {
    /// The points on which it can hit.
    hits: u32,
    hits_two: bool,
    points_on_a_blot: bool,
    /// It makes one of the [`BEST_POINTS`].
    builds: bool,
    /// The rearmost checker can play two dice.
    runs: bool,
    /// A die can be played only from a made point, or not at all.
    is_awkward: bool,
}

/// A count of throws in each byte, so that one sum over the lanes counts four things.
#[derive(Default)]
struct Tally {
    hitting: u32,
    building: u32,
}

impl Tally {
    #[inline(always)]
    fn add(&mut self, reach: Reach, ways: u32) {
        let hitting = [
            reach.hits != 0,
            reach.hits_two,
            reach.hits & ENEMY_HALF != 0,
            reach.hits & BEYOND_HOME != 0,
        ];
        let building = [
            reach.points_on_a_blot,
            reach.builds,
            reach.runs,
            reach.is_awkward,
        ];
        self.hitting += in_bytes(hitting, ways);
        self.building += in_bytes(building, ways);
    }
}

/// `ways` in each byte whose condition holds.
#[inline(always)]
fn in_bytes([a, b, c, d]: [bool; 4], ways: u32) -> u32 {
    (all_if(a) & ways)
        | (all_if(b) & ways << 8)
        | (all_if(c) & ways << 16)
        | (all_if(d) & ways << 24)
}

#[inline(always)]
fn all_if(condition: bool) -> u32 {
    0u32.wrapping_sub(u32::from(condition))
}

#[inline(always)]
fn has_several(points: u32) -> bool {
    points & points.wrapping_sub(1) != 0
}

/// How many of the 36 throws do each thing, in the order of [`Tally::add`].
#[inline(always)]
pub fn shots(view: &View) -> [u8; 8] {
    let mut tally = Tally::default();
    for lane in 0..MIXED.ways.len() {
        let reach = view.mixed_roll(MIXED.high[lane], MIXED.low[lane]);
        tally.add(reach, MIXED.ways[lane]);
    }
    for lane in 0..DOUBLES.ways.len() {
        tally.add(view.double(DOUBLES.high[lane]), DOUBLES.ways[lane]);
    }
    (u64::from(tally.hitting) | u64::from(tally.building) << 32).to_le_bytes()
}

impl View {
    /// Where checkers on the points `from` can land with one `die`.
    #[inline(always)]
    fn step(&self, from: u32, die: u32) -> u32 {
        from >> die & self.open
    }

    /// Where the first die can be played to.
    #[inline(always)]
    fn first_step(&self, die: u32) -> u32 {
        let movers = if self.on_bar > 0 {
            1 << BAR
        } else {
            self.occupied
        };
        self.step(movers, die)
    }

    #[inline(always)]
    fn on_points(&self) -> u32 {
        self.occupied & !(1 << BAR)
    }

    #[inline(always)]
    fn rearmost(&self) -> u32 {
        1 << (self.occupied | 1).ilog2()
    }

    #[inline(always)]
    fn builds(&self, newly_made: u32) -> bool {
        newly_made & BEST_POINTS & !self.made != 0
    }

    #[inline(always)]
    fn mixed_roll(&self, high: u32, low: u32) -> Reach {
        let blots = self.enemy_blots;
        let none_on_bar = all_if(self.on_bar == 0);
        let high_first = self.first_step(high);
        let low_first = self.first_step(low);

        // After a lone checker has entered with one die, any checker may play the other.
        let freed = self.on_points() & all_if(self.on_bar == 1);
        let with_high = high_first | self.step(freed & all_if(low_first != 0), high);
        let with_low = low_first | self.step(freed & all_if(high_first != 0), low);
        let with_either = with_high | with_low;

        // One checker can play both dice, unless a second has to enter.
        let may_go_on = all_if(self.on_bar < 2);
        let with_both = (self.step(high_first, low) | self.step(low_first, high)) & may_go_on;

        let each_die_hits = (with_high & blots != 0) & (with_low & blots != 0);
        let hits_with_two_checkers = each_die_hits & has_several(with_either & blots);
        let after_a_hit = (high_first & blots) >> low | (low_first & blots) >> high;
        let hits_on_the_way = after_a_hit & blots & may_go_on != 0;

        let spare = self.spare & !(1 << BAR);
        let spare_high = self.step(spare, high);
        let spare_low = self.step(spare, low);
        let pairs = high_first & low_first & none_on_bar;
        let covers = ((spare_high | spare_low) & with_either | with_both) & self.occupied;

        let run_high_first = self.step(self.step(self.rearmost(), high), low);
        let run_low_first = self.step(self.step(self.rearmost(), low), high);
        let easy_high = spare_high | high_first & !none_on_bar;
        let easy_low = spare_low | low_first & !none_on_bar;

        Reach {
            hits: (with_either | with_both) & blots,
            hits_two: hits_with_two_checkers | hits_on_the_way,
            points_on_a_blot: pairs & blots != 0,
            builds: self.builds(pairs | covers),
            runs: run_high_first | run_low_first != 0,
            is_awkward: (easy_high == 0) | (easy_low == 0),
        }
    }

    #[inline(always)]
    fn double(&self, die: u32) -> Reach {
        // Each step may be played by any checker, once the steps before it have emptied the bar.
        let first = self.first_step(die);
        let can_move = all_if(first != 0);
        let mut movers = self.on_points() & can_move | first;
        let second = self.step(movers & all_if(self.on_bar < 2), die);
        movers |= second;
        let third = self.step(movers & all_if(self.on_bar < 3), die);
        movers |= third;
        let fourth = self.step(movers & all_if(self.on_bar < 4), die);

        let hits = (first | second | third | fourth) & self.enemy_blots;
        let pairs = self.step(self.made & can_move & all_if(self.on_bar < 3), die);
        let covers = (first | second) & self.occupied;

        Reach {
            hits,
            hits_two: has_several(hits),
            points_on_a_blot: pairs & self.enemy_blots != 0,
            builds: self.builds(pairs | covers),
            runs: self.step(self.step(self.rearmost(), die), die) != 0,
            is_awkward: first == 0,
        }
    }
}
