//! Where training games start. Self-play from the opening rarely reaches backgames, containment and
//! long primes.

use std::ops::RangeInclusive;

use oihan_backgammon::{BAR, Board, CHECKERS};
use rand::seq::IndexedRandom;
use rand::{Rng as _, SeedableRng};

use super::lessons::Stored;
use crate::run::Rng;

/// The player who holds anchors or builds a prime, and the one who is trying to get home.
const HOLDER: usize = 0;
const RUNNER: usize = 1;

/// Most stacks start as made points, as they do in real games.
const MADE_POINTS: f64 = 0.7;

/// Most primes are near home, and most scattered armies have borne nothing off.
const PRIMES_NEAR_HOME: f64 = 0.7;
const WHOLE_ARMIES: f64 = 0.7;

/// Scattering gives up after this many tries, since the enemy may hold every point in range.
const MOST_TRIES: usize = 200;

/// A way to set up a board, and the games in a hundred that start with it.
struct Start {
    games: u32,
    set_up: fn(&mut Layout),
}

/// Nearly half of the games start from the opening, since those are the ones that people play.
#[rustfmt::skip]
const STARTS: [Start; 10] = [
    Start { games: 46, set_up: Layout::opening },
    Start { games: 11, set_up: Layout::early_backgame },
    Start { games: 14, set_up: Layout::backgame },
    Start { games: 4, set_up: Layout::containment },
    Start { games: 3, set_up: Layout::outside_prime },
    Start { games: 6, set_up: Layout::close_out },
    Start { games: 3, set_up: Layout::prime },
    Start { games: 2, set_up: Layout::anywhere },
    Start { games: 3, set_up: Layout::race },
    Start { games: 8, set_up: Layout::straggler },
];

/// A board in the making.
struct Layout {
    /// Each player's checkers on points 1 to 24 and the bar.
    checkers: [[u8; 25]; 2],
    rng: Rng,
}

impl Layout {
    fn on(&self, player: usize, point: u8) -> u8 {
        self.checkers[player][usize::from(point) - 1]
    }

    fn total(&self, player: usize) -> u8 {
        self.checkers[player].iter().sum()
    }

    fn pick(&mut self, range: RangeInclusive<u8>) -> u8 {
        self.rng.random_range(range)
    }

    /// Adds as many of `count` checkers as the player has left, unless the enemy is on the point.
    fn add(&mut self, player: usize, point: u8, count: u8) {
        if point == BAR || self.on(1 - player, BAR - point) == 0 {
            let left = CHECKERS - self.total(player);
            self.checkers[player][usize::from(point) - 1] += count.min(left);
        }
    }

    /// Adds checkers on random `points` until the player has `total`.
    fn scatter(&mut self, player: usize, total: u8, points: RangeInclusive<u8>) {
        for _ in 0..MOST_TRIES {
            let missing = total.saturating_sub(self.total(player));
            if missing == 0 {
                return;
            }

            let point = self.pick(points.clone());
            let makes_point = self.on(player, point) == 0 && self.rng.random_bool(MADE_POINTS);
            let count = if makes_point { 2 } else { 1 };
            self.add(player, point, missing.min(count));
        }
    }

    fn add_anchors(&mut self) {
        for _ in 0..self.pick(2..=3) {
            let point = self.pick(20..=24);
            self.add(HOLDER, point, 2);
        }
    }

    /// Adds four to six made points in a row, from `front` back.
    fn add_prime(&mut self, front: u8) {
        for point in front..front + self.pick(4..=6) {
            self.add(HOLDER, point, 2);
        }
    }

    /// Leaves the runner with this many checkers, all deep in its home.
    fn add_bear_off(&mut self, checkers: u8) {
        let highest = self.pick(2..=5);
        self.scatter(RUNNER, checkers, 1..=highest);
    }

    fn opening(&mut self) {
        for player in [HOLDER, RUNNER] {
            for point in 1..BAR {
                self.add(player, point, Board::START.mover().on(point));
            }
        }
    }

    /// The holder has had several checkers sent back, and both armies are still spread out.
    fn early_backgame(&mut self) {
        for player in [HOLDER, RUNNER] {
            self.add(player, 6, 3);
            self.add(player, 8, 2);
        }
        self.add(RUNNER, 13, 2);

        self.add_anchors();
        let with_stragglers = self.total(HOLDER) + self.pick(0..=2);
        self.scatter(HOLDER, with_stragglers, 20..=BAR);
        let with_back_checkers = self.total(RUNNER) + self.pick(0..=2);
        self.scatter(RUNNER, with_back_checkers, 14..=24);

        self.scatter(HOLDER, CHECKERS, 4..=13);
        self.scatter(RUNNER, CHECKERS, 4..=13);
    }

    /// The holder has two or three points in the runner's home, and the runner is coming round.
    fn backgame(&mut self) {
        self.add_anchors();
        self.add(HOLDER, 6, 2);
        self.add(RUNNER, 6, 3);
        self.add(RUNNER, 8, 2);

        let holders_farthest = self.pick(9..=20);
        let runners_farthest = self.pick(9..=14);
        self.scatter(HOLDER, CHECKERS, 4..=holders_farthest);
        self.scatter(RUNNER, CHECKERS, 3..=runners_farthest);
    }

    /// The runner has been hit while bearing off, and the holder tries to keep the checker.
    fn containment(&mut self) {
        let left = self.pick(2..=14);
        self.add_bear_off(left);
        let entered = self.pick(22..=BAR);
        self.add(RUNNER, entered, 1);

        let near_home = self.pick(6..=12);
        self.scatter(HOLDER, near_home, 3..=8);
        self.scatter(HOLDER, CHECKERS, 5..=24);
    }

    /// The runner's board has collapsed, and its last checkers are behind a prime that the holder
    /// has to roll home.
    fn outside_prime(&mut self) {
        let trapped = self.pick(1..=2);
        // Any number above what there can be means that none has been borne off.
        let at_home = self.pick(5..=25).min(CHECKERS - trapped);
        self.add_bear_off(at_home);

        let front = self.pick(3..=17);
        self.add_prime(front);
        self.scatter(RUNNER, at_home + trapped, BAR + 1 - front..=BAR);
        self.scatter(HOLDER, CHECKERS, front..=24);
    }

    /// The holder has a prime, most often near home, with some of the runner's checkers behind it.
    fn prime(&mut self) {
        let is_near_home = self.rng.random_bool(PRIMES_NEAR_HOME);
        let farthest_front = if is_near_home { 5 } else { 14 };
        let front = self.pick(2..=farthest_front);
        self.add_prime(front);

        let trapped = self.pick(1..=3);
        let farthest = self.pick(5..=13);
        self.scatter(RUNNER, trapped, BAR + 1 - front..=BAR);
        self.scatter(RUNNER, CHECKERS, 1..=farthest);
        self.scatter(HOLDER, CHECKERS, front..=24);
    }

    /// The runner was hit late in its bear-off, and is closed out. Now the holder is bearing off,
    /// and may be hit in turn.
    fn close_out(&mut self) {
        let left = self.pick(1..=9);
        self.add_bear_off(left);
        self.add(RUNNER, BAR, 1);

        let highest = self.pick(4..=6);
        for point in 1..=highest {
            self.add(HOLDER, point, 2);
        }
        let total = self.pick(2 * highest..=CHECKERS);
        self.scatter(HOLDER, total, 1..=highest);
    }

    /// The runner's last checker has got past the holder, and both are bearing off.
    fn straggler(&mut self) {
        let left = self.pick(0..=9);
        self.add_bear_off(left);
        let point = self.pick(7..=18);
        self.add(RUNNER, point, 1);

        // With a few checkers more, the holder has about as far to go.
        let total = left + self.pick(1..=6);
        let highest = self.pick(2..=6);
        self.scatter(HOLDER, total, 1..=highest);
    }

    /// Scatters a whole army, or now and then a smaller one, no farther back than `limit`.
    fn add_army(&mut self, player: usize, limit: u8) {
        let is_whole = self.rng.random_bool(WHOLE_ARMIES);
        let total = if is_whole {
            CHECKERS
        } else {
            self.pick(3..=CHECKERS)
        };
        let farthest = self.pick(limit.min(6)..=limit);
        self.scatter(player, total, 1..=farthest);
    }

    fn anywhere(&mut self) {
        self.add_army(HOLDER, BAR);
        self.add_army(RUNNER, BAR);
    }

    fn race(&mut self) {
        let holders_limit = self.pick(12..=23);
        self.add_army(HOLDER, holders_limit);
        self.add_army(RUNNER, 24 - holders_limit);
    }
}

/// The board that `set_up` makes, with either player on roll.
fn board(set_up: fn(&mut Layout), rng: &mut Rng) -> Board {
    let mut layout = Layout {
        checkers: [[0; 25]; 2],
        rng: Rng::from_rng(rng),
    };
    set_up(&mut layout);

    if rng.random() {
        layout.checkers.reverse();
    }
    match Stored(layout.checkers).checked() {
        Ok(board) if !board.is_over() => board,
        _ => Board::START,
    }
}

pub fn choose(rng: &mut Rng) -> Board {
    let start = STARTS.choose_weighted(rng, |start| start.games);
    board(start.expect("the starts have weights").set_up, rng)
}

/// A start for a game that is all race.
pub fn choose_race(rng: &mut Rng) -> Board {
    if rng.random() {
        board(Layout::straggler, rng)
    } else {
        race(rng)
    }
}

/// A random board without contact.
pub fn race(rng: &mut Rng) -> Board {
    board(Layout::race, rng)
}
