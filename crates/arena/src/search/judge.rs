//! The solver as the judge of a game's openings.

use oihan_search::solve::{Options, Solver};
use oihan_search::{Game, Limits, Outcome, Stop};

use super::{Rules, Turn};
use crate::fair::Judge;
use crate::turns::InProgress;

/// Room for several times the positions of the longest search.
const TABLE_MB: usize = 8;

pub struct Solving<'a, G> {
    pub game: &'a G,
    pub is_for_points: bool,
    pub stop: &'a Stop,
}

impl<G: Rules> Judge<Turn<G>> for Solving<'_, G> {
    // The game may be written in Python.
    const THOROUGH_NODES: u64 = 400_000;
    const GLANCE_NODES: u64 = 5_000;

    fn result(&mut self, turn: &Turn<G>, nodes: u64) -> Option<i32> {
        // The solver counts only the positions that it expands, but it plays all their moves.
        let expanded = nodes.div_ceil(turn.moves.len().max(1) as u64);
        let limits = Limits::new().nodes(expanded).stop(self.stop);

        let value = if self.is_for_points {
            value(self.game.clone(), turn, &limits)?
        } else {
            value(WithoutMargins(self.game), turn, &limits)?
        };
        Some(if turn.seat_to_move() == 0 {
            value
        } else {
            -value
        })
    }
}

/// A new solver each time, so that an opening does not depend on the games before it.
fn value<G: Rules>(
    game: impl Game<Position = G::Position>,
    turn: &Turn<G>,
    limits: &Limits,
) -> Option<i32> {
    let options = Options::default().table_mb(TABLE_MB).line_plies(0);
    let mut solver = Solver::new(game, |_: &G::Position| 0, options).ok()?;

    let report = solver.solve(&turn.position, &turn.earlier, limits, |_| {});
    report.ok()?.value()
}

/// A game in which all wins are alike, which is far quicker to solve.
struct WithoutMargins<'a, G>(&'a G);

impl<G: Game> Game for WithoutMargins<'_, G> {
    type Position = G::Position;
    type Move = G::Move;

    fn moves(&self, position: &G::Position, moves: &mut Vec<G::Move>) {
        self.0.moves(position, moves);
    }

    fn play(&self, position: &G::Position, mv: G::Move) -> G::Position {
        self.0.play(position, mv)
    }

    fn outcome(&self, position: &G::Position) -> Option<Outcome> {
        self.0.outcome(position)
    }

    fn key(&self, position: &G::Position) -> u64 {
        self.0.key(position)
    }

    fn outcome_without_moves(&self, position: &G::Position) -> Outcome {
        self.0.outcome_without_moves(position)
    }

    fn player(&self, position: &G::Position) -> Option<usize> {
        self.0.player(position)
    }

    fn repetitions_to_draw(&self) -> Option<u32> {
        self.0.repetitions_to_draw()
    }

    fn plies_to_limit(&self, position: &G::Position) -> Option<u32> {
        self.0.plies_to_limit(position)
    }

    fn may_be_stuck(&self, position: &G::Position) -> bool {
        self.0.may_be_stuck(position)
    }

    fn reversible_plies(&self, position: &G::Position) -> usize {
        self.0.reversible_plies(position)
    }

    fn promise(&self, position: &G::Position, mv: G::Move) -> i32 {
        self.0.promise(position, mv)
    }
}
