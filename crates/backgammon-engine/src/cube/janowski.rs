//! Rick Janowski's estimate of a cubeful equity from cubeless chances.
//!
//! With a dead cube, nobody doubles again. With a fully live one, every double comes exactly at the
//! take point, and equity follows straight lines between the take points. The truth is in between.

use oihan_backgammon::Board;

use super::levels::{Access, CubeLevel, MAX_LEVELS};
use crate::Probabilities;
use crate::bearoff::two_sided;
use crate::evaluator::Phase;

// The weights of the live cube are those of GNU Backgammon. The less that one roll can change, the
// nearer to the take point a double comes, so they are highest in a long race and least in a
// bear-off.
const CONTACT_EFFICIENCY: f32 = 0.68;
const BEAROFF_EFFICIENCY: f32 = 0.6;
const LONG_RACE_EFFICIENCY: f32 = 0.7;
const RACE_EFFICIENCY_AT_NO_PIPS: f32 = 0.55;
const RACE_EFFICIENCY_PER_PIP: f32 = 0.00125;

// The least that is divided by, so that a certain result or a flat line gives a finite answer.
const LEAST_CHANCE: f32 = 1e-9;
const LEAST_SPAN: f32 = 1e-6;

/// The weight of the live cube against the dead one, for the doubles of each player.
#[derive(Clone, Copy)]
pub struct Efficiency {
    mover: f32,
    opponent: f32,
}

impl Efficiency {
    #[inline]
    pub fn of(board: &Board, phase: Phase) -> Efficiency {
        let weight = match phase {
            Phase::Contact => CONTACT_EFFICIENCY,
            Phase::Race => {
                let pips = f32::from(board.mover().pips());
                (RACE_EFFICIENCY_AT_NO_PIPS + RACE_EFFICIENCY_PER_PIP * pips)
                    .clamp(BEAROFF_EFFICIENCY, LONG_RACE_EFFICIENCY)
            }
            Phase::Bearoff if two_sided::covers(board) => return Efficiency::for_money(board),
            Phase::Bearoff | Phase::Over => BEAROFF_EFFICIENCY,
        };
        Efficiency {
            mover: weight,
            opponent: weight,
        }
    }

    /// The weights that give the exact money equities of a short bear-off. They run from 0 to 1
    /// from one position to the next, but change little with the score.
    fn for_money(bearoff: &Board) -> Efficiency {
        // Without gammons, a fully live cube cashes at 80%, and so adds this to its owner's equity.
        let live_gain = |win: f32| (0.5 * win).min(2.0 - 2.0 * win).max(LEAST_SPAN);
        let weight = |gain: f32, win: f32| (gain / live_gain(win)).clamp(0.0, 1.0);

        let exact = two_sided::without_doubling(bearoff);
        let win = 0.5 + 0.5 * exact.cubeless;
        Efficiency {
            mover: weight(exact.owned - exact.cubeless, win),
            opponent: weight(exact.cubeless - exact.unavailable, 1.0 - win),
        }
    }

    /// The weight for the player who is more likely to double next.
    #[inline]
    fn weight(self, win: f32, access: Access) -> f32 {
        if access.mover && (win >= 0.5 || !access.opponent) {
            self.mover
        } else {
            self.opponent
        }
    }
}

#[derive(Clone, Copy, Default)]
struct Point {
    win: f32,
    equity: f32,
}

/// Equity against winning chance at one value of the cube, for the player on roll.
#[derive(Clone, Copy, Default)]
pub struct Line {
    /// A certain loss, with its share of gammons.
    bottom: Point,
    /// Where the player must pass the opponent's double.
    pass: Point,
    /// Where the opponent must pass the player's.
    cash: Point,
    /// A certain win, with its share of gammons.
    top: Point,
    /// The equity of the actual chances with a dead cube.
    dead: f32,
}

/// The line of each of `levels`. `is_unlimited` says that doubling can go on for ever, for money.
#[inline]
pub fn lines(
    levels: &[CubeLevel],
    chances: &Probabilities,
    is_unlimited: bool,
) -> [Line; MAX_LEVELS] {
    let outcomes = chances.outcomes();
    let per_win = 1.0 / chances.win.max(LEAST_CHANCE);
    let per_loss = 1.0 / (1.0 - chances.win).max(LEAST_CHANCE);

    // A take point depends on the redoubles that can follow, so the highest cube comes first.
    let mut lines = [Line::default(); MAX_LEVELS];
    for (index, level) in levels.iter().enumerate().rev() {
        let wins = level.share_of_wins(&outcomes);
        let losses = level.share_of_losses(&outcomes);
        let average_win = (wins * per_win).max(level.cash());
        let average_loss = (losses * per_loss).min(level.pass());

        let mut line = Line::without_doubles(level, average_win, average_loss, wins + losses);
        if is_unlimited {
            line.set_money_take_points();
        } else if let Some(next) = levels.get(index + 1) {
            line.set_take_points(&lines[index + 1], next.live);
        }
        lines[index] = line;
    }
    lines
}

impl Line {
    /// A line on which every double would be taken.
    #[inline]
    fn without_doubles(level: &CubeLevel, average_win: f32, average_loss: f32, dead: f32) -> Line {
        let lost = |equity| Point { win: 0.0, equity };
        let won = |equity| Point { win: 1.0, equity };
        Line {
            bottom: lost(average_loss),
            pass: lost(level.pass()),
            cash: won(level.cash()),
            top: won(average_win),
            dead,
        }
    }

    /// Janowski's formulas, which sum the endless redoubles of money play.
    #[inline]
    fn set_money_take_points(&mut self) {
        let average_win = self.top.equity / self.cash.equity;
        let average_loss = self.bottom.equity / self.pass.equity;
        let scale = 1.0 / (average_win + average_loss + 0.5);

        self.cash.win = (average_loss + 1.0) * scale;
        self.pass.win = (average_loss - 0.5) * scale;
    }

    /// Finds where playing on along `doubled` is worth the same as a pass. `live` says who could
    /// redouble from there.
    #[inline]
    fn set_take_points(&mut self, doubled: &Line, live: Access) {
        self.cash.win = crossing(doubled.low(live), doubled.top, self.cash.equity);
        self.pass.win = crossing(doubled.bottom, doubled.high(live), self.pass.equity);
    }

    /// The same line under the Jacoby rule, with the cube on 1.
    #[inline]
    pub fn without_gammons(mut self, win: f32) -> Line {
        self.bottom.equity = -1.0;
        self.top.equity = 1.0;
        self.dead = 2.0 * win - 1.0;
        self
    }

    /// The estimate for a chance of `win`.
    #[inline]
    pub fn equity(&self, win: f32, access: Access, efficiency: Efficiency) -> f32 {
        self.dead + efficiency.weight(win, access) * (self.live(win, access) - self.dead)
    }

    #[inline]
    fn live(&self, win: f32, access: Access) -> f32 {
        let low = self.low(access);
        let high = self.high(access);

        // Beyond a take point, the leader is too good to double and plays on for a gammon.
        if win < low.win {
            between(self.bottom, low, win)
        } else if win > high.win {
            between(high, self.top, win)
        } else {
            between(low, high, win)
        }
    }

    /// Where the game ends when it goes badly.
    #[inline]
    fn low(&self, access: Access) -> Point {
        if access.opponent {
            self.pass
        } else {
            self.bottom
        }
    }

    /// Where the game ends when it goes well.
    #[inline]
    fn high(&self, access: Access) -> Point {
        if access.mover { self.cash } else { self.top }
    }
}

/// The equity at a chance of `win` on the straight line through two points.
#[inline]
fn between(from: Point, to: Point, win: f32) -> f32 {
    let span = (to.win - from.win).max(LEAST_SPAN);
    from.equity + (to.equity - from.equity) * (win - from.win) / span
}

/// The winning chance at which the straight line through two points reaches `equity`.
#[inline]
fn crossing(from: Point, to: Point, equity: f32) -> f32 {
    let span = (to.equity - from.equity).max(LEAST_SPAN);
    let win = from.win + (to.win - from.win) * (equity - from.equity) / span;
    win.clamp(0.0, 1.0)
}
