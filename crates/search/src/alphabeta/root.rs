//! Iterative deepening at the root, with aspiration windows and several lines.

use std::cmp::Reverse;

use super::score::{INFINITE, MAX_PLY, is_decided};
use super::search::Node;
use super::worker::{Dependencies, Worker};
use super::{Line, Report, Score};
use crate::game::for_mover;
use crate::machine::Instructions;
use crate::repetition::History;
use crate::retrograde::{Table, merit};
use crate::solve::conversion::{Conversion, Win, convert};
use crate::{Evaluator, Game, legal_moves, passes_turn};

/// Below this depth, scores swing too much from one depth to the next for a narrow window to pay.
const ASPIRATION_DEPTH: i32 = 4;

/// The share of a clock to spend when the best move's rivals take all the effort, so that the
/// choice is hard.
const MOST_URGENCY: f64 = 1.9;
/// How much less to spend when the best move takes all the effort, its rivals being soon refuted.
const URGENCY_SPAN: f64 = 1.4;

/// Pruning can hide a faster end, so the search goes on to twice a forced end's distance, and this.
const SPARE_DEPTH: u32 = 8;

/// Where two more plies cost less than this many times the nodes, the depth between them costs more
/// than it teaches.
const SLOW_GROWTH: u64 = 6;
/// Shallower searches cost next to nothing.
const FIRST_SKIPPED_DEPTH: u32 = 7;

/// A search that stores each position more often than this is going round in a small game.
const STORES_PER_POSITION: u64 = 4;
/// Retrograde analysis may then list a position for each so many nodes searched.
const NODES_PER_POSITION: u64 = 8;
/// A search with fewer nodes is left alone until it is this deep.
const FEWEST_NODES: u64 = 1024;
const SURELY_DEEP: i32 = 32;

/// What can be said of the best line after a depth.
#[derive(Clone, Copy, PartialEq, Eq)]
enum ProofStatus {
    Unproved,
    Proved,
    /// It is proved, and deepening could only lose what has been found.
    Final,
}

/// What has been tried at earlier depths.
#[derive(Default)]
struct ProofAttempts {
    /// The stores made before the last depth.
    earlier_stores: u64,
    /// The nodes that had been searched at the last retrograde analysis.
    nodes_at_analysis: u64,
    /// What came of converting a win with a move, where that did not end the search.
    conversion: Option<ProofStatus>,
}

/// The nodes that had been searched after each of the last two even depths.
#[derive(Default)]
struct Growth {
    earlier: u64,
    latest: u64,
}

impl Growth {
    fn note(&mut self, depth: u32, nodes: u64) {
        if depth.is_multiple_of(2) {
            self.earlier = std::mem::replace(&mut self.latest, nodes);
        }
    }

    fn makes_needless(&self, depth: u32) -> bool {
        depth >= FIRST_SKIPPED_DEPTH && depth % 2 == 1 && self.latest < SLOW_GROWTH * self.earlier
    }
}

struct RootMove<M> {
    /// The latest score that is exact, or a lower bound on a new best move.
    line: Line<M>,
    nodes: u64,
}

fn best_lines<M: Clone>(moves: &[RootMove<M>], wanted: usize) -> Vec<Line<M>> {
    let best = &moves[..wanted];
    best.iter().map(|root| root.line.clone()).collect()
}

/// Whether the game is over after so many `plies` of the moves that `pick` chooses.
fn ends_within<G: Game>(
    game: &G,
    root: &G::Position,
    plies: u32,
    pick: fn(&[G::Move]) -> Option<&G::Move>,
) -> bool {
    let mut reached = None;
    for _ in 0..=plies {
        let position = reached.as_ref().unwrap_or(root);
        match pick(&legal_moves(game, position)) {
            Some(&mv) => reached = Some(game.play(position, mv)),
            None => return true,
        }
    }
    false
}

/// The edge of a window that reaches `step` beyond `score`. Forced results get an open one.
fn window_edge(score: i32, step: i32) -> i32 {
    if is_decided(score) || is_decided(score + step) {
        INFINITE * step.signum()
    } else {
        score + step
    }
}

impl<G: Game, E: Evaluator<G>, I: Instructions> Worker<'_, G, E, I> {
    /// The main thread's search.
    pub fn search_as_main(
        &mut self,
        position: &G::Position,
        moves: &[G::Move],
        progress: &mut dyn FnMut(&Report<G::Move>),
    ) -> Report<G::Move> {
        let mut moves = self.score_root_moves(position, moves);
        let wanted = self.options.multipv.min(moves.len());
        let wins_at_once = self.is_sure_win(position, moves[0].line.score);
        let mut report = Report::new(best_lines(&moves, wanted), wins_at_once, self.budget);

        let mut growth = Growth::default();
        let mut attempts = ProofAttempts::default();
        let last_depth = self.budget.last_depth();
        let stride = self.stride(position, moves.len());
        for depth in 1..=last_depth {
            let is_on_the_way = (last_depth - depth).is_multiple_of(stride);
            if !is_on_the_way || self.may_skip_depths() && growth.makes_needless(depth) {
                continue;
            }

            let dependencies = self.deepen(position, &mut moves, wanted, depth);
            let best = moves[0].line.score;
            if self.aborted {
                // One line can take what an unfinished depth found. Several would no longer be
                // comparable, and a proof is better kept.
                if wanted == 1 && !report.proved {
                    report.lines = best_lines(&moves, wanted);
                    report.proved = self.is_sure_win(position, best);
                }
                break;
            }
            self.check_budget();
            growth.note(depth, self.nodes);

            let is_exhausted = self.is_full_width && !dependencies.is_estimate();
            let is_extreme = self.is_ideal(best) || self.is_ideal(-best);
            let is_proved = is_exhausted || is_extreme && self.is_sound(position, best);
            let status = self.make_exact(position, &mut moves, is_proved, &mut attempts);

            let lines = best_lines(&moves, wanted);
            report = Report::new(lines, status != ProofStatus::Unproved, self.budget);
            self.budget.poll(self.game.failure());
            progress(&report);

            // A depth that was asked for is still reported; the proofs in the table make it cheap.
            let has_nothing_to_learn = is_exhausted && self.budget.depth_limit.is_none();
            let is_final =
                status == ProofStatus::Final || report.lines.iter().all(|line| self.is_final(line));
            if has_nothing_to_learn || is_final || !self.is_worth_deepening(&moves) {
                break;
            }
        }
        report
    }

    /// A helper's search, which goes on until the main thread ends it.
    pub fn search_as_helper(&mut self, position: &G::Position, moves: &[G::Move], index: usize) {
        let mut moves = self.score_root_moves(position, moves);
        let wanted = self.options.multipv.min(moves.len());

        // Starting at different depths sends the threads down different paths.
        let first_depth = if index.is_multiple_of(2) { 2 } else { 1 };
        for depth in first_depth..=self.budget.last_depth() {
            if !self.aborted {
                self.deepen(position, &mut moves, wanted, depth);
            }
        }
        self.check_budget();
    }

    /// How many plies deeper each search is than the one before.
    ///
    /// A depth of the other parity favours other moves, so it teaches less than it costs. And where
    /// a small tree runs to the end of the game, evaluations on the way teach nothing.
    fn stride(&self, root: &G::Position, moves: usize) -> u32 {
        const SMALL_TREE: f64 = 65_536.0;

        let may_skip = self.options.skips_depths && self.options.pruning.is_off();
        let Some(depth) = self
            .budget
            .depth_limit
            .filter(|_| may_skip && self.budget.is_limited_by_depth_alone())
        else {
            return 1;
        };
        let is_small = (moves as f64).powf(f64::from(depth) / 2.0) <= SMALL_TREE;
        let ends = |pick| ends_within(self.game, root, depth, pick);
        if is_small && ends(<[_]>::first) && ends(<[_]>::last) {
            depth.max(1)
        } else {
            2
        }
    }

    /// A depth limit is answered with a report at every depth, and skipping moves needs each
    /// depth's statistics for the next.
    fn may_skip_depths(&self) -> bool {
        self.is_full_width && self.budget.depth_limit.is_none()
    }

    /// Whether the score is a win by the most that the game allows. No pruning makes one up.
    fn is_ideal(&self, score: Score) -> bool {
        score.final_score() == Some(self.game.max_score())
    }

    /// Whether the score is an ideal win with a known way to it.
    fn is_sure_win(&self, root: &G::Position, score: Score) -> bool {
        self.is_ideal(score) && score.plies_to_win().is_some() && self.is_sound(root, score)
    }

    /// Whether a forced result allows for the game's history and its limit on moves. The table of a
    /// pruned search does not.
    fn is_sound(&self, root: &G::Position, score: Score) -> bool {
        let is_in_time = |limit| score.plies_to_end().is_some_and(|plies| plies < limit);
        self.is_full_width
            || !self.history.has_draws() && self.game.plies_to_limit(root).is_none_or(is_in_time)
    }

    /// Whether a deeper search could find neither a better final score nor a faster end.
    fn is_final(&self, line: &Line<G::Move>) -> bool {
        let Some(distance) = line.score.plies_to_end() else {
            return false;
        };
        let needed = if self.options.pruning.is_off() {
            distance
        } else {
            2 * distance + SPARE_DEPTH
        };
        line.depth >= needed && (self.is_ideal(line.score) || self.is_ideal(-line.score))
    }

    fn is_worth_deepening(&self, moves: &[RootMove<G::Move>]) -> bool {
        if moves.len() == 1 && self.budget.is_on_clock() {
            return false;
        }
        let effort_on_best = moves[0].nodes as f64 / self.nodes as f64;
        self.budget
            .may_deepen(MOST_URGENCY - URGENCY_SPAN * effort_on_best)
    }

    /// Scores every move statically, so that there is an answer however soon the search is stopped.
    fn score_root_moves(
        &mut self,
        position: &G::Position,
        moves: &[G::Move],
    ) -> Vec<RootMove<G::Move>> {
        self.begin(position);

        let mut scored = Vec::with_capacity(moves.len());
        for &mv in moves {
            let line = Line {
                pv: vec![mv],
                score: Score(self.static_score(position, mv)),
                depth: 0,
            };
            scored.push(RootMove { line, nodes: 0 });
        }
        scored.sort_by_cached_key(|root| Reverse(root.line.score));

        self.check_budget();
        scored
    }

    fn static_score(&mut self, position: &G::Position, mv: G::Move) -> i32 {
        let child = self.game.play(position, mv);
        self.make_move(position, Some(mv), &child, 0);

        let score = if let Some(score) = self.terminal_score::<true>(&child, 1) {
            score
        } else if self.is_stuck(&child, 1) {
            self.stuck_score(&child, 1)
        } else {
            self.evaluate_rarely(&child)
        };
        self.unmake_move(0);
        for_mover(score, passes_turn(self.game, position, &child))
    }

    /// Brings the `wanted` best moves to the front, and says what their scores rest on.
    fn deepen(
        &mut self,
        position: &G::Position,
        moves: &mut [RootMove<G::Move>],
        wanted: usize,
        depth: u32,
    ) -> Dependencies {
        self.root_depth = depth as i32;
        let mut dependencies = Dependencies::NONE;

        for line in 0..wanted {
            self.search_with_aspiration(position, &mut moves[line..]);
            dependencies |= self.dependencies;
            if self.aborted {
                return Dependencies::ESTIMATE;
            }
        }

        moves[..wanted].sort_by_cached_key(|root| Reverse(root.line.score));
        dependencies
    }

    /// Brings the best of `moves` to the front with an exact score, trying a narrow window first.
    fn search_with_aspiration(&mut self, position: &G::Position, moves: &mut [RootMove<G::Move>]) {
        let mut node = Node {
            depth: self.root_depth,
            ply: 0,
            alpha: -INFINITE,
            beta: INFINITE,
            cut: false,
        };
        let mut reach = self.options.aspiration;
        if self.root_depth >= ASPIRATION_DEPTH {
            let expected = moves[0].line.score.0;
            node.alpha = window_edge(expected, -reach);
            node.beta = window_edge(expected, reach);
        }

        while !self.aborted {
            let score = self.search_root(position, moves, node);
            reach = (2 * reach).min(Score::MAX_ESTIMATE);

            if score <= node.alpha {
                node.alpha = window_edge(score, -reach);
            } else if score >= node.beta {
                node.beta = window_edge(score, reach);
            } else {
                return;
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
        let mut dependencies = Dependencies::NONE;

        for index in 0..moves.len() {
            let mv = moves[index].line.first_move();
            let nodes_before = self.nodes;
            let score = self.search_root_move(position, mv, index, &node);
            moves[index].nodes += self.nodes - nodes_before;
            if self.aborted {
                break;
            }

            best = best.max(score);
            dependencies |= self.dependencies;
            if score <= node.alpha {
                continue;
            }
            node.alpha = score;

            // When the best move only gets better, its last exact score and line say more than a
            // bound.
            if score < node.beta || index > 0 {
                self.extend_pv(mv, 0);
                let line = &mut moves[index].line;
                line.pv.clone_from(&self.thread.stack[0].pv);
                line.score = Score(score);
                line.depth = node.depth as u32;
            }
            moves[..=index].rotate_right(1);

            if score >= node.beta {
                break;
            }
        }

        self.dependencies = dependencies;
        best
    }

    fn search_root_move(
        &mut self,
        position: &G::Position,
        mv: G::Move,
        index: usize,
        node: &Node,
    ) -> i32 {
        let child = self.game.play(position, mv);
        self.make_move(position, Some(mv), &child, 0);

        let score = if index == 0 {
            self.search_child::<true>(position, &child, node.child(node.depth - 1))
        } else {
            let reduction = self.root_reduction(index, node.depth);
            self.search_later_move::<true>(position, &child, node, reduction)
        };

        self.unmake_move(0);
        score
    }

    /// Replaces the root's lines with exact ones where that is needed or cheap. In a game with
    /// cycles, deepening alone cannot prove a draw, or find the way to a win that the game only
    /// vouches for.
    fn make_exact(
        &mut self,
        root: &G::Position,
        moves: &mut [RootMove<G::Move>],
        is_proved: bool,
        attempts: &mut ProofAttempts,
    ) -> ProofStatus {
        if !is_proved {
            let is_solved = self.is_cycling(attempts) && self.analyse(root, moves).is_some();
            return if is_solved {
                ProofStatus::Final
            } else {
                ProofStatus::Unproved
            };
        }

        let best = moves[0].line.score;
        match best.final_score() {
            Some(score @ 1..) if best.plies_to_win().is_none() => *attempts
                .conversion
                .get_or_insert_with(|| self.convert(root, moves, score)),
            _ => ProofStatus::Proved,
        }
    }

    fn is_cycling(&self, attempts: &mut ProofAttempts) -> bool {
        let earlier = std::mem::replace(&mut attempts.earlier_stores, self.stores);

        // A depth that was asked for is searched as such, unless one pass is out of all proportion.
        let stores = match self.budget.depth_limit {
            Some(_) => self.stores - earlier,
            None => self.stores,
        };
        let is_due = self.is_full_width
            && stores > STORES_PER_POSITION * self.new_stores
            && (self.nodes >= FEWEST_NODES || self.root_depth >= SURELY_DEEP)
            && self.nodes >= 2 * attempts.nodes_at_analysis;

        if is_due {
            attempts.nodes_at_analysis = self.nodes;
        }
        is_due
    }

    /// Gives every move its exact value by retrograde analysis, if the game is small enough.
    fn analyse(&mut self, root: &G::Position, moves: &mut [RootMove<G::Move>]) -> Option<()> {
        let game = self.game;
        let reach = game.reversible_plies(root).saturating_add(1);
        let history = History::among(game, &self.thread.keys[..=self.root], reach);
        let most_positions = self.nodes.max(FEWEST_NODES) / NODES_PER_POSITION;
        let table = Table::after(game, root, &history, most_positions, self.budget)?;

        let value = |each: &RootMove<_>| table.value_of_move(game, root, each.line.first_move());
        moves.sort_by_cached_key(|each| Reverse(value(each).map(merit)));
        for each in moves.iter_mut().take(self.options.multipv) {
            each.line = Line {
                pv: table.line(game, root, each.line.first_move(), MAX_PLY),
                score: value(each)?.into(),
                depth: self.final_depth(),
            };
        }
        Some(())
    }

    /// Puts first a move that gets nearer to a win by `score`.
    fn convert(
        &self,
        root: &G::Position,
        moves: &mut [RootMove<G::Move>],
        score: i32,
    ) -> ProofStatus {
        let budget = self.budget;
        let win = Win {
            root,
            mv: moves[0].line.first_move(),
            score,
            nodes: self.nodes,
            has_met_cycle: false,
        };
        let most_nodes = budget.has_node_limit().then(|| budget.nodes_left());

        let converted = convert(self.game, self.history, &win, budget, most_nodes);
        let (conversion, nodes) = converted.unwrap_or_else(|error| {
            budget.fail(error);
            (Conversion::Unfinished, 0)
        });
        budget.count(nodes);

        match conversion {
            Conversion::Unchanged => ProofStatus::Proved,
            Conversion::Unfinished => ProofStatus::Unproved,
            Conversion::Quickest { line: pv, value } => {
                let index = moves
                    .iter()
                    .position(|each| each.line.first_move() == pv[0]);
                moves[..=index.expect("the quickest win is legal")].rotate_right(1);
                moves[0].line = Line {
                    pv,
                    score: Score::from(value),
                    depth: self.final_depth(),
                };
                ProofStatus::Final
            }
        }
    }

    /// An exact line holds at the depth that was asked for.
    fn final_depth(&self) -> u32 {
        self.budget.depth_limit.unwrap_or(self.root_depth as u32)
    }
}
