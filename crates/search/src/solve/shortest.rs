//! The shortest win, against the longest defence.

use super::driver::Driver;
use super::line::{Successor, move_with_id};
use super::search::MAX_PLIES;
use super::test::{Horizon, TestResult};
use crate::game::for_mover;
use crate::{Evaluator, Game, final_value, legal_moves, retrograde};

/// The nodes of each method's first turn. Each turn has twice those of the one before.
const FIRST_TURN: u64 = 256;

/// The shortest win, of either side.
pub struct Quickest<M> {
    /// Its first move, or all of it.
    pub line: Vec<M>,
    pub plies: u32,
}

impl<G: Game, E: Evaluator<G>> Driver<'_, G, E> {
    /// The quickest way to the final `score` of the side to move, which is not zero, unless a limit
    /// comes first. It takes no `fewest` plies than given, and that is raised as it goes.
    ///
    /// Retrograde analysis suits a long win in a small game, and iterative deepening a short one in
    /// a large game, so they take turns.
    pub fn quickest(
        &mut self,
        root: &G::Position,
        score: i32,
        fewest: &mut u64,
    ) -> Option<Quickest<G::Move>> {
        let game = self.oracle.game;
        let budget = self.oracle.budget;
        let mut nodes = FIRST_TURN;

        while budget.may_go_on() && *fewest <= MAX_PLIES as u64 {
            if let Some(table) =
                retrograde::Table::after(game, root, self.oracle.history, nodes, budget)
            {
                let (mv, value) = table.best(game, root).filter(|(_, it)| it.value >= score)?;
                return Some(Quickest {
                    line: table.line(game, root, mv, MAX_PLIES),
                    plies: value.plies?,
                });
            }

            let last_node = budget.nodes().saturating_add(nodes);
            while *fewest <= MAX_PLIES as u64 {
                let plies = *fewest as usize;
                let horizon = Horizon {
                    last_node,
                    ..Horizon::strict(Some(plies))
                };
                match self.is_won(root, score, horizon) {
                    None => break,
                    Some(false) => *fewest += 1,
                    Some(true) => {
                        let (successor, _) = self.timed_successor(root, score, plies)?;
                        return Some(Quickest {
                            line: vec![successor.mv],
                            plies: plies as u32,
                        });
                    }
                }
            }
            nodes = nodes.saturating_mul(2);
        }
        None
    }

    /// [`Driver::quickest`] with up to `most_plies` of its line.
    pub fn shortest(
        &mut self,
        root: &G::Position,
        score: i32,
        fewest: &mut u64,
        most_plies: usize,
    ) -> Option<Quickest<G::Move>> {
        let game = self.oracle.game;
        let mut quickest = self.quickest(root, score, fewest)?;
        let mut reached = Successor::new(game, root, quickest.line[0]);
        let mut score = for_mover(score, reached.turn_passed);
        let mut plies = quickest.plies as usize - 1;

        let is_whole = quickest.line.len() > 1;
        while !is_whole
            && quickest.line.len() < most_plies
            && plies > 0
            && final_value(game, &reached.position).is_none()
        {
            (reached, plies) = self.timed_successor(&reached.position, score, plies)?;
            score = for_mover(score, reached.turn_passed);
            quickest.line.push(reached.mv);
        }
        quickest.line.truncate(most_plies);
        Some(quickest)
    }

    /// Whether the winner gets to the mover's `score` within the horizon, unless it is stopped.
    pub fn is_won(&mut self, position: &G::Position, score: i32, horizon: Horizon) -> Option<bool> {
        let target = if score > 0 { score } else { score + 1 };
        let bound = match self
            .oracle
            .game
            .outcome(position)
            .and(self.oracle.ending(position))
        {
            Some(final_score) => final_score,
            None => match self.test(position, target, horizon) {
                TestResult::Proved(answer) => answer.bound,
                TestResult::OutOfDepth(_) => return Some(false),
                TestResult::Stopped => return None,
            },
        };
        Some((bound >= target) == (score > 0))
    }

    /// The winner's quickest move or the loser's slowest, where the win takes just so many `plies`,
    /// and the plies that are then left.
    fn timed_successor(
        &mut self,
        position: &G::Position,
        score: i32,
        plies: usize,
    ) -> Option<(Successor<G>, usize)> {
        let game = self.oracle.game;
        let stored = self.table.probe(self.oracle.key(position, Some(plies)));
        let favourite = move_with_id(game, position, stored.and_then(|entry| entry.move_id));
        let moves = Vec::from_iter(favourite.into_iter().chain(legal_moves(game, position)));

        // The slowest defence of all may give away more, and then a quicker one must do.
        for left in (0..plies).rev() {
            for &mv in &moves {
                let successor = Successor::new(game, position, mv);
                let is_best = match score > 0 {
                    true => self.keeps_value(&successor, score, Horizon::strict(Some(left))),
                    false => self.holds_out(&successor, score, left)?,
                };
                if is_best {
                    return Some((successor, left));
                }
            }
            if score > 0 {
                break;
            }
        }
        None
    }

    /// Whether a loser's move keeps its `score`, and the win then takes no fewer `plies`.
    fn holds_out(&mut self, successor: &Successor<G>, score: i32, plies: usize) -> Option<bool> {
        if let Some(fewer) = plies.checked_sub(1) {
            let score = for_mover(score, successor.turn_passed);
            if self.is_won(&successor.position, score, Horizon::strict(Some(fewer)))? {
                return Some(false);
            }
        }
        self.reaches(successor, score, Horizon::strict(None))
    }
}
