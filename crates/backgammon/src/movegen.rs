//! Distinct legal plays.
//!
//! Moving the rearmost checker first is legal whenever any order is, so steps are tried only from
//! back to front. That alone makes the plays of a double distinct. Two different dice can repeat a
//! position in just two ways, both handled below: one checker taking either route, and bearing off.
//!
//! A set of points is a mask, in which bit `p` stands for the mover's point `p`.

use crate::side::{HOME_POINTS, from_other_side};
use crate::{BAR, Board, Dice, OFF, Play, Side};

/// The mask of points 1 to 24.
const POINTS: u32 = 0x01ff_fffe;

/// One die played from one point.
#[derive(Clone, Copy)]
pub(crate) struct Use {
    pub from: u8,
    pub die: u8,
}

/// A board part of the way through a play.
#[derive(Clone, Copy)]
pub(crate) struct Walk {
    pub(crate) board: Board,
    /// Where the mover has checkers, the bar included.
    occupied: u32,
    /// Where the mover may land.
    open: u32,
    /// Where the mover would hit.
    blots: u32,
}

/// Adding whole rows keeps the counts in vector registers, where writing single bytes would stall
/// later loads.
static ONE_CHECKER: [Side; 32] = {
    let mut rows = [Side([0; 32]); 32];
    let mut point = 0;
    while point < 32 {
        rows[point].0[point] = 1;
        point += 1;
    }
    rows
};

#[inline(always)]
fn moved(side: &Side, from: u8, to: u8) -> Side {
    // The masks spare the bounds checks.
    let from = &ONE_CHECKER[usize::from(from & 31)];
    let to = &ONE_CHECKER[usize::from(to & 31)];

    let mut next = *side;
    for point in 0..32 {
        next.0[point] = next.0[point]
            .wrapping_sub(from.0[point])
            .wrapping_add(to.0[point]);
    }
    next
}

#[inline(always)]
fn back_to_front(mut mask: u32) -> impl Iterator<Item = u8> {
    std::iter::from_fn(move || {
        let point = mask.checked_ilog2()?;
        mask ^= 1 << point;
        Some(point as u8)
    })
}

/// The mask of `point` and every point in front of it.
#[inline(always)]
fn up_to(point: u8) -> u32 {
    (2 << point) - 1
}

impl Walk {
    #[inline(always)]
    pub(crate) fn new(board: &Board) -> Walk {
        let open = !from_other_side(board.opponent.holding(2)) & POINTS;
        let blots = from_other_side(board.opponent.holding(1)) & open;
        Walk {
            board: *board,
            occupied: board.mover.holding(1),
            open,
            blots,
        }
    }

    /// The points from which `die` can be played.
    #[inline(always)]
    pub(crate) fn sources(&self, die: u8) -> u32 {
        let movable = if self.occupied >> BAR != 0 {
            1 << BAR
        } else {
            self.occupied
        };
        let mut sources = movable & (self.open << die);

        // A die bears off from its own point, or from the rearmost one if that is lower.
        let is_home = self.occupied <= up_to(HOME_POINTS);
        if is_home && self.occupied != 0 {
            let point = self.occupied.ilog2().min(die.into());
            sources |= self.occupied & (1 << point);
        }
        sources
    }

    #[inline(always)]
    pub(crate) fn is_blot(&self, point: u8) -> bool {
        self.blots >> point & 1 != 0
    }

    #[inline(always)]
    pub(crate) fn step(&self, from: u8, die: u8) -> Walk {
        let to = from.saturating_sub(die);
        let mut next = *self;
        next.board.mover = moved(&self.board.mover, from, to);

        let emptied = u32::from(self.board.mover.on(from) == 1) << from;
        next.occupied = ((self.occupied ^ emptied) | 1 << to) & !(1 << OFF);

        if self.is_blot(to) {
            next.board.opponent = moved(&self.board.opponent, BAR - to, BAR);
            next.blots ^= 1 << to;
        }
        next
    }
}

/// Receives each play as the board it reaches and the steps that reach it.
trait Sink {
    fn push(&mut self, result: Board, steps: &[Use]);
    fn contains(&self, result: &Board) -> bool;
    fn is_empty(&self) -> bool;
}

impl Sink for Vec<Board> {
    #[inline(always)]
    fn push(&mut self, result: Board, _: &[Use]) {
        Vec::push(self, result);
    }

    #[inline(always)]
    fn contains(&self, result: &Board) -> bool {
        self.as_slice().contains(result)
    }

    #[inline(always)]
    fn is_empty(&self) -> bool {
        Vec::is_empty(self)
    }
}

struct Plays {
    start: Walk,
    dice: Dice,
    found: Vec<(Play, Board)>,
}

impl Sink for Plays {
    fn push(&mut self, result: Board, steps: &[Use]) {
        let play = Play::from_walk(&self.start, self.dice, steps);
        self.found.push((play, result));
    }

    fn contains(&self, result: &Board) -> bool {
        self.found.iter().any(|(_, board)| board == result)
    }

    fn is_empty(&self) -> bool {
        self.found.is_empty()
    }
}

#[inline(always)]
fn generate(board: &Board, dice: Dice, sink: &mut impl Sink) {
    if board.is_over() {
        return;
    }

    let start = Walk::new(board);
    if dice.is_double() {
        doubles(&start, dice.high(), sink)
    } else {
        two_dice(&start, dice.high(), dice.low(), sink)
    }
}

#[inline(always)]
fn two_dice(start: &Walk, high: u8, low: u8, sink: &mut impl Sink) {
    high_die_first(start, high, low, sink);
    low_die_first(start, high, low, sink);

    // If only one die can be played, it must be the larger where that is possible.
    for die in [high, low] {
        if sink.is_empty() {
            for from in back_to_front(start.sources(die)) {
                sink.push(start.step(from, die).board.flipped(), &[using(from, die)]);
            }
        }
    }
}

#[inline(always)]
fn high_die_first(start: &Walk, high: u8, low: u8, sink: &mut impl Sink) {
    for first in back_to_front(start.sources(high)) {
        let half = start.step(first, high);
        for second in back_to_front(half.sources(low) & up_to(first)) {
            let result = half.step(second, low).board.flipped();
            sink.push(result, &[using(first, high), using(second, low)]);
        }
    }
}

#[inline(always)]
fn low_die_first(start: &Walk, high: u8, low: u8, sink: &mut impl Sink) {
    let high_without_hit = start.sources(high) & !(start.blots << high);

    for first in back_to_front(start.sources(low)) {
        let half = start.step(first, low);
        let mut seconds = half.sources(high) & up_to(first - 1);

        // Going on with the same checker repeats its other route, unless one of them hits.
        let stays_on_board = first > high + low;
        if stays_on_board && high_without_hit >> first & 1 != 0 && !start.is_blot(first - low) {
            seconds &= !(1 << (first - low));
        }

        for second in back_to_front(seconds) {
            let result = half.step(second, high).board.flipped();
            let bears_off = second <= high;
            if !bears_off || !sink.contains(&result) {
                sink.push(result, &[using(first, low), using(second, high)]);
            }
        }
    }
}

#[inline(always)]
fn using(from: u8, die: u8) -> Use {
    Use { from, die }
}

/// Every order of a double can play the same number of steps, so one greedy walk finds it.
#[inline(always)]
fn playable_steps(start: &Walk, die: u8) -> u8 {
    let mut walk = *start;
    for played in 0..4 {
        let Some(from) = back_to_front(walk.sources(die)).next() else {
            return played;
        };
        walk = walk.step(from, die);
    }
    4
}

/// The loops are written out, and not recursive, so that they inline into the caller's SIMD code.
#[inline(always)]
fn doubles(start: &Walk, die: u8, sink: &mut impl Sink) {
    let playable = playable_steps(start, die);
    let at = |from| using(from, die);

    for a in back_to_front(start.sources(die)) {
        let one = start.step(a, die);
        if playable == 1 {
            sink.push(one.board.flipped(), &[at(a)]);
        }
        for b in back_to_front(one.sources(die) & up_to(a)) {
            let two = one.step(b, die);
            if playable == 2 {
                sink.push(two.board.flipped(), &[at(a), at(b)]);
            }
            for c in back_to_front(two.sources(die) & up_to(b)) {
                let three = two.step(c, die);
                if playable == 3 {
                    sink.push(three.board.flipped(), &[at(a), at(b), at(c)]);
                }
                for d in back_to_front(three.sources(die) & up_to(c)) {
                    let four = three.step(d, die);
                    sink.push(four.board.flipped(), &[at(a), at(b), at(c), at(d)]);
                }
            }
        }
    }
}

impl Board {
    /// Replaces the contents of `results` with the board after each distinct legal play, the other
    /// player on roll. It is left empty when the roll is blocked or the game is over. A reused
    /// vector stops allocating.
    #[inline(always)]
    pub fn results_into(&self, dice: Dice, results: &mut Vec<Board>) {
        results.clear();
        generate(self, dice, results);
    }

    /// Each distinct legal play with the board that it reaches, in the order of
    /// [`Board::results_into`].
    pub fn plays_with_results(&self, dice: Dice) -> Vec<(Play, Board)> {
        let mut plays = Plays {
            start: Walk::new(self),
            dice,
            found: Vec::new(),
        };
        generate(self, dice, &mut plays);
        plays.found
    }

    /// One legal play for each distinct result; none when the roll is blocked or the game is over.
    pub fn legal_plays(&self, dice: Dice) -> Vec<Play> {
        self.plays_with_results(dice)
            .into_iter()
            .map(|(play, _)| play)
            .collect()
    }
}
