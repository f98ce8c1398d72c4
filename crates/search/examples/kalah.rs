//! Extra turns and a margin of victory: `cargo run --release -p oihan-search --example kalah`.
//!
//! It solves Kalah with six pits a side, and one, two and three seeds in each.
//!
//! A player empties one of their pits and sows its seeds one by one, past their own store but not
//! the opponent's. Ending in the store gives another turn. Ending in an empty pit of their own
//! takes that seed and those opposite, if there are any. When either side's pits are empty, each
//! player keeps the seeds on their side.

use std::hash::{BuildHasher, BuildHasherDefault, DefaultHasher};
use std::ops::RangeInclusive;

use oihan_search::solve::{Options, Solver};
use oihan_search::{CheckOptions, Game, Limits, Outcome, check};

const PITS: usize = 6;
/// The mover's pits come first, then their store, the opponent's pits and the opponent's store.
const OWN_STORE: usize = PITS;
const OTHER_STORE: usize = 2 * PITS + 1;

#[derive(Clone, Copy)]
struct Board {
    seeds: [u8; OTHER_STORE + 1],
    player: u8,
}

impl Board {
    fn own_side(&self) -> i32 {
        self.seeds[..OWN_STORE]
            .iter()
            .map(|&seeds| i32::from(seeds))
            .sum()
    }

    fn other_side(&self) -> i32 {
        let pits = &self.seeds[OWN_STORE + 1..OTHER_STORE];
        pits.iter().map(|&seeds| i32::from(seeds)).sum()
    }

    fn lead(&self) -> i32 {
        i32::from(self.seeds[OWN_STORE]) - i32::from(self.seeds[OTHER_STORE])
    }

    fn ends_in_store(&self, pit: usize) -> bool {
        usize::from(self.seeds[pit]) == OWN_STORE - pit
    }
}

struct Kalah {
    seeds_a_pit: u8,
}

impl Kalah {
    fn start(&self) -> Board {
        let mut seeds = [self.seeds_a_pit; OTHER_STORE + 1];
        seeds[OWN_STORE] = 0;
        seeds[OTHER_STORE] = 0;
        Board { seeds, player: 0 }
    }
}

impl Game for Kalah {
    type Position = Board;
    /// A pit, counted from the one farthest from the store.
    type Move = usize;

    fn moves(&self, board: &Board, moves: &mut Vec<usize>) {
        moves.extend((0..PITS).rev().filter(|&pit| board.seeds[pit] > 0));
    }

    fn play(&self, board: &Board, pit: usize) -> Board {
        let Board { mut seeds, player } = *board;

        let mut last = pit;
        for _ in 0..std::mem::take(&mut seeds[pit]) {
            last = (last + 1) % OTHER_STORE;
            seeds[last] += 1;
        }
        if last == OWN_STORE {
            return Board { seeds, player };
        }

        let opposite = 2 * PITS - last;
        if last < OWN_STORE && seeds[last] == 1 && seeds[opposite] > 0 {
            seeds[OWN_STORE] += seeds[last] + seeds[opposite];
            seeds[last] = 0;
            seeds[opposite] = 0;
        }

        seeds.rotate_left(PITS + 1);
        Board {
            seeds,
            player: 1 - player,
        }
    }

    fn outcome(&self, board: &Board) -> Option<Outcome> {
        self.final_score(board).map(Outcome::from_score)
    }

    /// The board is seen from the mover's side, so it does not matter who that is.
    fn key(&self, board: &Board) -> u64 {
        BuildHasherDefault::<DefaultHasher>::default().hash_one(board.seeds)
    }

    fn player(&self, board: &Board) -> Option<usize> {
        Some(board.player.into())
    }

    fn final_score(&self, board: &Board) -> Option<i32> {
        let is_over = board.own_side() == 0 || board.other_side() == 0;
        is_over.then(|| board.lead() + board.own_side() - board.other_side())
    }

    fn max_score(&self) -> i32 {
        2 * PITS as i32 * i32::from(self.seeds_a_pit)
    }

    /// Seeds never leave a store, so only those in the pits are still to be won.
    fn bounds(&self, board: &Board) -> Option<RangeInclusive<i32>> {
        let in_play = board.own_side() + board.other_side();
        Some(board.lead() - in_play..=board.lead() + in_play)
    }

    /// Another turn is worth trying before a small capture.
    fn promise(&self, board: &Board, pit: usize) -> i32 {
        const EXTRA_TURN: i32 = 3;
        EXTRA_TURN * i32::from(board.ends_in_store(pit))
    }
}

fn main() -> Result<(), Box<dyn std::error::Error>> {
    for seeds_a_pit in 1..=3 {
        let game = Kalah { seeds_a_pit };
        let start = game.start();
        check(&game, &start, &CheckOptions::default())?;

        let mut solver = Solver::new(game, Board::lead, Options::default())?;
        let report = solver.solve(&start, &[], &Limits::new(), |_| {})?;

        println!(
            "{seeds_a_pit} a pit: the first player scores {:+} by {:?} ({} nodes, {:.2?})",
            report.least, report.pv, report.nodes, report.elapsed
        );
    }
    Ok(())
}
