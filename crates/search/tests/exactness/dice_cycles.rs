//! Games with dice and cycles: a claimed win is really won by playing the reported moves.

use fastrand::Rng;
use oihan_search::expectiminimax::{self, Selection};
use oihan_search::{DiceGame, Limits, List, Outcome, mcts};
use proptest::prelude::*;

/// Value iteration has settled by then in games this small.
const SWEEPS: usize = 3000;

/// A position is a number. The first player, who is to move at even ones, has won at the last two.
#[derive(Clone, Debug)]
struct Maze {
    /// By position and roll, where the moves lead.
    moves: Vec<Vec<Vec<usize>>>,
    /// By position, what the first player can expect, if the game has that table.
    table: Option<Vec<f64>>,
}

impl Maze {
    fn new(seed: u64, size: usize) -> Maze {
        let mut rng = Rng::with_seed(seed);
        let mut moves = vec![Vec::new(); size + 2];
        for (position, by_roll) in moves.iter_mut().enumerate().take(size) {
            for _ in 0..rng.usize(1..=2) {
                let most = if position % 2 == 0 { 3 } else { 1 };
                let mut targets: Vec<_> = (0..most).map(|_| rng.usize(..size + 2)).collect();
                targets.sort_unstable();
                targets.dedup();
                by_roll.push(targets);
            }
        }
        Maze { moves, table: None }
    }

    /// What the first player can expect, if `choose` gives its moves.
    fn values(&self, choose: impl Fn(usize, usize) -> Vec<usize>) -> Vec<f64> {
        let mut values: Vec<_> = self
            .moves
            .iter()
            .map(|it| f64::from(it.is_empty()))
            .collect();
        let choices: Vec<Vec<_>> = (0..self.moves.len())
            .map(|from| {
                (0..self.moves[from].len())
                    .map(|roll| choose(from, roll))
                    .collect()
            })
            .collect();

        for _ in 0..SWEEPS {
            for (from, by_roll) in choices.iter().enumerate().filter(|(_, it)| !it.is_empty()) {
                let best =
                    |moves: &Vec<usize>| moves.iter().map(|&to| values[to]).fold(0.0, f64::max);
                values[from] = by_roll.iter().map(best).sum::<f64>() / by_roll.len() as f64;
            }
        }
        values
    }
}

impl DiceGame for Maze {
    type Position = usize;
    type Roll = usize;
    type Move = usize;

    fn rolls(&self, &position: &usize, rolls: &mut List<(usize, f64)>) {
        rolls.extend((0..self.moves[position].len()).map(|roll| (roll, 1.0)));
    }

    fn moves(&self, &position: &usize, roll: usize, moves: &mut List<usize>) {
        moves.extend_from_slice(&self.moves[position][roll]);
    }

    fn play(&self, _: &usize, to: usize) -> usize {
        to
    }

    fn outcome(&self, &position: &usize) -> Option<Outcome> {
        let outcome = [Outcome::Win, Outcome::Loss][position % 2];
        self.moves[position].is_empty().then_some(outcome)
    }

    fn key(&self, &position: &usize) -> u64 {
        position as u64
    }

    fn player(&self, position: &usize) -> Option<usize> {
        Some(position % 2)
    }

    fn exact(&self, &position: &usize) -> Option<f64> {
        let sign = [1.0, -1.0][position % 2];
        Some(sign * self.table.as_ref()?[position])
    }
}

/// The move of a search that has proved its value, which is a sure win unless there is a table.
fn proved_move(maze: &Maze, driver: Option<Selection>, from: usize, roll: usize) -> Option<usize> {
    let Some(selection) = driver else {
        let options = mcts::Options::default().playout_plies(10);
        let mut searcher = mcts::DiceSearcher::new(maze.clone(), mcts::Playouts, options).unwrap();
        let report = searcher
            .search(&from, roll, &Limits::new().nodes(300), |_| {})
            .unwrap();
        return report.proved.then(|| report.best_move());
    };

    let options = expectiminimax::Options::default()
        .selection(selection)
        .cache_entries(512);
    let mut searcher = expectiminimax::DiceSearcher::new(maze.clone(), |_| 0.0, options).unwrap();
    let report = searcher
        .search(&from, roll, &Limits::new().depth(8), |_| {})
        .unwrap();
    report.proved.then(|| report.best_move())
}

proptest! {
    #![proptest_config(crate::seeded(300))]

    #[test]
    fn proved_moves_achieve_their_value(
        seed in any::<u64>(),
        size in 2..12usize,
        has_table in any::<bool>(),
        driver in prop::sample::select(vec![None, Some(Selection::FullWidth), Some(Selection::Star1)]),
    ) {
        let mut maze = Maze::new(seed, size);
        let perfect = maze.values(|from, roll| maze.moves[from][roll].clone());
        maze.table = has_table.then(|| perfect.clone());

        let achieved = maze.values(|from, roll| {
            let proved = (from % 2 == 0).then(|| proved_move(&maze, driver, from, roll)).flatten();
            proved.map_or(maze.moves[from][roll].clone(), |to| vec![to])
        });
        for (achieved, perfect) in achieved.iter().zip(&perfect) {
            prop_assert!((achieved - perfect).abs() < 1e-6);
        }
    }
}
