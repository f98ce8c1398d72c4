//! Where training games start. Self-play from the opening rarely reaches backgames, containment and long primes.

use oihan_backgammon::{BAR, Board, Side};
use rand::Rng as _;

use crate::run::Rng;

/// Checkers on points 1 to 24 and the bar, for both players.
struct Layout([[u8; 25]; 2]);

impl Layout {
    fn add(&mut self, player: usize, point: u8, count: u8) {
        let index = usize::from(point) - 1;
        if point == BAR || self.0[1 - player][23 - index] == 0 {
            self.0[player][index] += count.min(15 - self.total(player));
        }
    }

    fn total(&self, player: usize) -> u8 {
        self.0[player].iter().sum()
    }

    /// Adds stacks on random points of a range until the player has `total` checkers.
    fn scatter(&mut self, rng: &mut Rng, player: usize, total: u8, low: u8, high: u8) {
        for _ in 0..200 {
            let point = rng.random_range(low..=high);
            let count = if self.0[player][usize::from(point) - 1] == 0 && rng.random_bool(0.7) {
                2
            } else {
                1
            };
            self.add(
                player,
                point,
                count.min(total.saturating_sub(self.total(player))),
            );
        }
    }

    /// Player 0 holds two or three points in the enemy's home.
    fn backgame(&mut self, rng: &mut Rng) {
        for _ in 0..rng.random_range(2..=3) {
            self.add(0, rng.random_range(20..=24), 2);
        }
        self.add(0, 6, 2);
        self.add(1, 6, 3);
        self.add(1, 8, 2);
        let farthest = rng.random_range(9..=20);
        self.scatter(rng, 0, 15, 4, farthest);
        self.scatter(rng, 1, 15, 3, 14);
    }

    /// Player 1 has been hit while bearing off, and player 0 tries to hold the checker.
    fn containment(&mut self, rng: &mut Rng) {
        let (left, highest) = (rng.random_range(2..=14), rng.random_range(2..=5));
        self.scatter(rng, 1, left, 1, highest);
        self.add(1, rng.random_range(22..=BAR), 1);
        let kept = rng.random_range(6..=12);
        self.scatter(rng, 0, kept, 3, 8);
        self.scatter(rng, 0, 15, 5, 24);
    }

    /// Player 0 has a prime anywhere on the board, with enemy checkers behind it.
    fn prime(&mut self, rng: &mut Rng) {
        let front = if rng.random_bool(0.7) {
            rng.random_range(2..=5)
        } else {
            rng.random_range(2..=14)
        };
        for point in front..front + rng.random_range(4..=6) {
            self.add(0, point, 2);
        }
        let trapped = rng.random_range(1..=3);
        self.scatter(rng, 1, trapped, 26 - front, BAR);
        let farthest = rng.random_range(5..=13);
        self.scatter(rng, 1, 15, 1, farthest);
        self.scatter(rng, 0, 15, front, 24);
    }

    fn anywhere(&mut self, rng: &mut Rng) {
        for player in 0..2 {
            let (total, high) = (
                if rng.random_bool(0.7) {
                    15
                } else {
                    rng.random_range(3..=15)
                },
                rng.random_range(6..=BAR),
            );
            self.scatter(rng, player, total, 1, high);
        }
    }
}

pub fn choose(rng: &mut Rng) -> Board {
    let mut layout = Layout([[0; 25]; 2]);
    match rng.random_range(0..100) {
        0..6 => layout.backgame(rng),
        6..10 => layout.containment(rng),
        10..13 => layout.prime(rng),
        13..18 => layout.anywhere(rng),
        _ => return Board::START,
    }
    let first = rng.random_range(0..2);
    let board = Side::new(layout.0[first])
        .and_then(|mover| Board::new(mover, Side::new(layout.0[1 - first])?));
    board
        .ok()
        .filter(|board| !board.is_over())
        .unwrap_or_default()
}
