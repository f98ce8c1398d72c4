//! Reading a best line out of the proofs.

use std::cmp::Reverse;
use std::collections::HashSet;

use super::conversion::Win;
use super::driver::Driver;
use super::root::Proof;
use super::shortest::Quickest;
use super::test::{Answer, Horizon, TestResult, target_after};
use crate::bounds::Bounds;
use crate::game::for_mover;
use crate::{Evaluator, Game, legal_moves, passes_turn};

/// A move and where it leads.
pub struct Successor<G: Game> {
    pub mv: G::Move,
    pub position: G::Position,
    pub turn_passed: bool,
}

impl<G: Game> Successor<G> {
    pub fn new(game: &G, position: &G::Position, mv: G::Move) -> Self {
        let child = game.play(position, mv);
        Successor {
            mv,
            turn_passed: passes_turn(game, position, &child),
            position: child,
        }
    }
}

/// The order in which to try moves for the line: the greatest first, field by field.
#[derive(PartialEq, Eq, PartialOrd, Ord)]
struct MoveOrder {
    /// Where the distance to the end is known, a winner hurries and a loser delays.
    distance_rank: Option<i64>,
    /// It proved the position's value.
    is_table_move: bool,
    /// It is known to keep the value, so it needs no search.
    is_proved: bool,
    is_sensible: bool,
    /// Among losing moves, the hardest to refute.
    effort: u8,
}

/// The legal move with this ID, unless two share it.
pub fn move_with_id<G: Game>(game: &G, position: &G::Position, id: Option<u16>) -> Option<G::Move> {
    let id = id?;
    let mut moves = legal_moves(game, position);
    moves.retain(|&mv| game.move_id(mv) == id);
    (moves.len() == 1).then(|| moves[0])
}

impl<G: Game, E: Evaluator<G>> Driver<'_, G, E> {
    /// Up to `most_plies` of best play, if the value is proved and no limit stops the search for
    /// the first move.
    pub fn proved_line(
        &mut self,
        root: &G::Position,
        proof: &Proof,
        most_plies: usize,
    ) -> Option<Vec<G::Move>> {
        if !proof.bounds.is_point() {
            return None;
        }
        if most_plies == 0 {
            return Some(Vec::new());
        }

        let score = proof.bounds.least;
        let move_id = proof.move_id.filter(|_| !self.table.is_imported);
        let shown = move_with_id(self.oracle.game, root, move_id);
        let horizon = self.horizon_after(proof, 0, score);
        let mv = self.best_successor(root, score, shown, horizon)?.mv;
        if score <= 0 {
            return Some(self.best_line(root, mv, proof, most_plies));
        }

        let win = Win {
            root,
            mv,
            score,
            nodes: self.oracle.budget.nodes(),
            has_met_cycle: self.table.has_cycles(),
        };
        if !self.may_go_round(&win) {
            return Some(self.best_line(root, mv, proof, most_plies));
        }
        if let Some(mv) = self.forcing_move(&win) {
            let unhurried = Proof {
                win_within: None,
                ..*proof
            };
            return Some(self.best_line(root, mv, &unhurried, most_plies));
        }

        match self.quickest(root, score, &mut 1) {
            Some(Quickest { mut line, .. }) if line.len() > 1 => {
                line.truncate(most_plies);
                Some(line)
            }
            Some(Quickest { line, plies }) => {
                let quickest = Proof {
                    win_within: Some(plies as usize),
                    ..*proof
                };
                Some(self.best_line(root, line[0], &quickest, most_plies))
            }
            None => None,
        }
    }

    /// `first`, and then up to `most_plies` in all of best play.
    fn best_line(
        &mut self,
        root: &G::Position,
        first: G::Move,
        proof: &Proof,
        most_plies: usize,
    ) -> Vec<G::Move> {
        let oracle = self.oracle;
        let mut line = vec![first];
        let mut seen = HashSet::from([oracle.key(root, None)]);
        let mut successor = Successor::new(oracle.game, root, first);
        let mut value = proof.bounds.least;

        while line.len() < most_plies
            && oracle.ending(&successor.position).is_none()
            && seen.insert(oracle.key(&successor.position, None))
        {
            value = Bounds::point(value).for_mover(successor.turn_passed).least;
            let horizon = self.horizon_after(proof, line.len(), value);
            self.route.push(oracle.key(&successor.position, None));
            let Some(next) = self.best_successor(&successor.position, value, None, horizon) else {
                break;
            };
            line.push(next.mv);
            successor = next;
        }
        self.route.truncate(1);
        line
    }

    /// How far to look from a position of the line, which is worth `value` to its side to move.
    fn horizon_after(&self, proof: &Proof, ply: usize, value: i32) -> Horizon {
        let plies = if value > 0 {
            proof.win_within
        } else {
            self.full_horizon().plies
        };
        Horizon::strict(plies.map(|plies| plies.saturating_sub(ply)))
    }

    /// A move that keeps `value`, as `shown` is known to.
    fn best_successor(
        &mut self,
        position: &G::Position,
        value: i32,
        shown: Option<G::Move>,
        horizon: Horizon,
    ) -> Option<Successor<G>> {
        let below = match horizon.plies {
            Some(plies) => Horizon::strict(Some(plies.checked_sub(1)?)),
            None => horizon,
        };

        let stored = self
            .table
            .probe(self.oracle.key(position, horizon.within(0)));
        let stored_move = || move_with_id(self.oracle.game, position, stored?.move_id);
        let successors =
            self.successors_in_order(position, value, shown.or_else(stored_move), below);

        let mut successors = successors.into_iter();
        successors.find(|successor| {
            Some(successor.mv) == shown || self.keeps_value(successor, value, below)
        })
    }

    fn successors_in_order(
        &self,
        position: &G::Position,
        value: i32,
        table_move: Option<G::Move>,
        below: Horizon,
    ) -> Vec<Successor<G>> {
        let oracle = self.oracle;
        let mut sensible = Vec::new();
        oracle.game.sensible_moves(position, &mut sensible);
        let sensible: HashSet<_> = sensible.into_iter().collect();

        let moves = legal_moves(oracle.game, position).into_iter();
        let mut successors: Vec<_> = moves
            .map(|mv| Successor::new(oracle.game, position, mv))
            .collect();

        successors.sort_by_cached_key(|successor| {
            let within = below.within(0);
            let entry = self.table.probe(oracle.key(&successor.position, within));
            let known = oracle.of(&successor.position, within);
            let bounds = entry.map_or(known, |entry| entry.bounds.and(known));

            Reverse(MoveOrder {
                distance_rank: self.distance_rank(&successor.position, value),
                is_table_move: table_move == Some(successor.mv),
                is_proved: bounds.for_mover(successor.turn_passed).least >= value,
                is_sensible: sensible.contains(&successor.mv),
                effort: entry.map_or(0, |entry| entry.effort),
            })
        });
        successors
    }

    fn distance_rank(&self, child: &G::Position, value: i32) -> Option<i64> {
        if self.oracle.ending(child).is_some() {
            // A loser has nothing to gain from ending the game.
            return (value > 0).then_some(0);
        }
        let plies = self.oracle.game.exact(child)?.plies?;
        Some(i64::from(-value.signum()) * i64::from(plies))
    }

    pub fn keeps_value(&mut self, successor: &Successor<G>, value: i32, horizon: Horizon) -> bool {
        self.reaches(successor, value, horizon) == Some(true)
    }

    /// Whether the move is proved to score at least `value`, or proved not to.
    pub fn reaches(
        &mut self,
        successor: &Successor<G>,
        value: i32,
        horizon: Horizon,
    ) -> Option<bool> {
        let target = target_after(value, successor.turn_passed);
        self.route.push(self.oracle.key(&successor.position, None));
        let result = match self.oracle.ending(&successor.position) {
            Some(final_score) => TestResult::Proved(Answer::proved(final_score)),
            None => self.test(&successor.position, target, horizon),
        };
        self.route.pop();

        match result {
            TestResult::Proved(answer) => {
                Some(for_mover(answer.bound, successor.turn_passed) >= value)
            }
            TestResult::OutOfDepth(_) | TestResult::Stopped => None,
        }
    }
}
