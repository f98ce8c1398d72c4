//! Iterative deepening at the root, with aspiration windows and several lines.

use std::cmp::Reverse;

use super::node::Node;
use super::score::{INFINITE, WIN, is_decided};
use super::worker::Worker;
use super::{Evaluator, Game, Line, Report, Score};
use crate::machine::Instructions;

struct RootMove<M> {
    /// The latest score that is exact, or a lower bound on a new best move.
    line: Line<M>,
    nodes: u64,
}

impl<G: Game, E: Evaluator<G>, I: Instructions> Worker<'_, G, E, I> {
    /// The main thread's search. Returns the best lines.
    pub fn lead(
        &mut self,
        position: &G::Position,
        moves: &[G::Move],
        progress: &mut impl FnMut(&Report<G::Move>),
    ) -> Vec<Line<G::Move>> {
        let mut moves = self.first_look(position, moves);
        let wanted = self.options.multipv.min(moves.len());
        let best_lines = |moves: &[RootMove<G::Move>]| {
            moves[..wanted]
                .iter()
                .map(|root| root.line.clone())
                .collect()
        };
        let mut report = Report::new(best_lines(&moves), self.budget);
        for depth in 1..=self.budget.depth {
            self.deepen(position, &mut moves, wanted, depth);
            if self.aborted {
                // One line can take what an unfinished depth found. Several would no longer be comparable.
                return if wanted == 1 {
                    best_lines(&moves)
                } else {
                    report.lines
                };
            }
            self.check_budget();
            report = Report::new(best_lines(&moves), self.budget);
            progress(&report);
            // A clock is spent more freely when the best move has rivals that take effort to refute.
            let effort_on_best = moves[0].nodes as f64 / self.nodes as f64;
            let forced = moves.len() == 1 && self.budget.is_on_clock();
            if forced
                || report.lines.iter().all(|line| self.is_final(line))
                || !self.budget.may_deepen(1.9 - 1.4 * effort_on_best)
            {
                break;
            }
        }
        report.lines
    }

    /// A helper's search, which goes on until the main thread ends it.
    pub fn help(&mut self, position: &G::Position, moves: &[G::Move], index: usize) {
        let mut moves = self.first_look(position, moves);
        let wanted = self.options.multipv.min(moves.len());
        // Starting at different depths sends the threads down different paths.
        for depth in 1 + (index as u32 + 1) % 2..=self.budget.depth {
            if !self.aborted {
                self.deepen(position, &mut moves, wanted, depth);
            }
        }
        self.check_budget();
    }

    /// Whether a deeper search could not find a faster end. Pruning can hide one, so it takes longer to be sure.
    fn is_final(&self, line: &Line<G::Move>) -> bool {
        let distance = (WIN - line.score.0.abs()) as u32;
        let exact = self.options.pruning == super::Pruning::default();
        is_decided(line.score.0) && line.depth >= if exact { distance } else { 2 * distance + 8 }
    }

    /// Scores every move statically, so that there is an answer however soon the search is stopped.
    fn first_look(&mut self, position: &G::Position, moves: &[G::Move]) -> Vec<RootMove<G::Move>> {
        self.begin(position);
        let look = |&mv: &G::Move| {
            let child = self.game.play(position, mv);
            self.descend(position, Some(mv), &child, 0);
            let score = -self
                .settled::<true>(&child, 1)
                .unwrap_or_else(|| self.evaluate_rarely(&child));
            self.ascend(&child);
            RootMove {
                line: Line {
                    pv: vec![mv],
                    score: Score(score),
                    depth: 0,
                },
                nodes: 0,
            }
        };
        let mut moves: Vec<_> = moves.iter().map(look).collect();
        moves.sort_by_key(|root| Reverse(root.line.score));
        self.check_budget();
        moves
    }

    fn deepen(
        &mut self,
        position: &G::Position,
        moves: &mut [RootMove<G::Move>],
        wanted: usize,
        depth: u32,
    ) {
        self.root_depth = depth as i32;
        for line in 0..wanted {
            self.aspirate(position, &mut moves[line..]);
            if self.aborted {
                return;
            }
        }
        moves[..wanted].sort_by_key(|root| Reverse(root.line.score));
    }

    /// Brings the best of `moves` to the front with an exact score, trying a narrow window first.
    fn aspirate(&mut self, position: &G::Position, moves: &mut [RootMove<G::Move>]) {
        let (expected, mut reach) = (moves[0].line.score.0, self.options.aspiration);
        let beyond = |score: i32, step: i32| {
            let edge = score + step;
            if is_decided(score) || is_decided(edge) {
                INFINITE * step.signum()
            } else {
                edge
            }
        };
        let mut node = Node {
            depth: self.root_depth,
            ply: 0,
            alpha: -INFINITE,
            beta: INFINITE,
            cut: false,
        };
        if self.root_depth >= 4 {
            (node.alpha, node.beta) = (beyond(expected, -reach), beyond(expected, reach));
        }
        while !self.aborted {
            let score = self.search_root(position, moves, node);
            reach = (2 * reach).min(Score::MAX_ESTIMATE);
            match score {
                _ if score <= node.alpha => node.alpha = beyond(score, -reach),
                _ if score >= node.beta => node.beta = beyond(score, reach),
                _ => return,
            }
        }
    }

    fn search_root(
        &mut self,
        position: &G::Position,
        moves: &mut [RootMove<G::Move>],
        mut node: Node,
    ) -> i32 {
        let mut best = -INFINITE;
        for index in 0..moves.len() {
            let (mv, nodes_before) = (moves[index].line.first_move(), self.nodes);
            let child = self.game.play(position, mv);
            self.descend(position, Some(mv), &child, 0);
            let score = if index == 0 {
                -self.search::<true>(&child, node.child(node.depth - 1))
            } else {
                let late = self.options.pruning.reductions && node.depth >= 3;
                let reduction = if late {
                    (index.ilog2() as i32 * node.depth.ilog2() as i32 / 4).min(node.depth - 2)
                } else {
                    0
                };
                self.search_later_move::<true>(&child, &node, reduction)
            };
            self.ascend(&child);
            moves[index].nodes += self.nodes - nodes_before;
            if self.aborted {
                break;
            }
            best = best.max(score);
            if score > node.alpha {
                node.alpha = score;
                // When the best move only gets better, its last exact score and line say more than a bound.
                if score < node.beta || index > 0 {
                    self.extend_pv(mv, 0);
                    let line = &mut moves[index].line;
                    line.pv.clone_from(&self.memory.frames[0].pv);
                    (line.score, line.depth) = (Score(score), node.depth as u32);
                }
                moves[..=index].rotate_right(1);
                if score >= node.beta {
                    break;
                }
            }
        }
        best
    }
}
