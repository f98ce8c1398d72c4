//! Testing the guess that a game without a `max_score` has only wins, draws and losses.
//!
//! The guess lets a search stop at the first forced win. If it is wrong, the search still finds who
//! wins, but perhaps not the largest margin.

use oihan::search::mcts::{self, Playouts};
use oihan::search::solve::{self, Solver};

use super::node::Position;
use super::scale::{Ceiling, Scale};
use super::searcher::Attempt;

const RANDOM_GAMES: u64 = 32;
const LONGEST_GAME: usize = 300;
/// The positions to look into in search of a larger margin, which settles a small game for sure.
const SOLVER_NODES: u64 = 1000;

/// Looks for another outcome before a forced `score` is reported. One that is met leaves the search,
/// which then begins again with margins.
pub fn test(attempt: &Attempt, score: i32) {
    let rests_on_guess = score != 0 && attempt.game.scale.ceiling == Ceiling::Guessed;
    if !rests_on_guess || attempt.has_tested_guess.replace(true) {
        return;
    }

    let game = attempt.game.on_scale(Scale::new(Ceiling::Doubted));
    let root = &attempt.root;
    let limits = |nodes| {
        let mut limits = attempt.limits().nodes(nodes);
        limits.depth = None;
        limits
    };

    // Neither search can fail, except on a finished game, and neither's answer is wanted.
    let options = mcts::Options::default().playout_plies(LONGEST_GAME);
    let _ = mcts::Searcher::new(game.clone(), Playouts, options)
        .and_then(|mut searcher| searcher.search(root, &[], &limits(RANDOM_GAMES), |_| {}));

    let options = solve::Options::default().table_mb(1).line_plies(0);
    let _ = Solver::new(game, |_: &Position| 0, options)
        .and_then(|mut solver| solver.solve(root, &[], &limits(SOLVER_NODES), |_| {}));
}
