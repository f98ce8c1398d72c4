//! The search of one node, from top to bottom: what is known without a search, the table, pruning,
//! the move loop, and then frontier nodes and quiescence search.
//!
//! It is a principal variation search. `PV` says at compile time whether a node's window is open.

use std::ops::ControlFlow::{self, Break, Continue};

use smallvec::SmallVec;

use super::ordering::{FEW_MOVES, MoveKey};
use super::pruning::SingularTest;
use super::score::{INFINITE, is_decided, of_ending};
use super::table::{Bound, Entry};
use super::worker::{Dependencies, Worker};
use crate::bounds::Bounds;
use crate::game::{for_mover, stuck_value};
use crate::machine::Instructions;
use crate::{Evaluator, Game, passes_turn};

/// How many times along a line a threatened side gets all its moves. Without such a bound, answers
/// that threaten back could go on for ever.
const MOST_EVASIONS: i32 = 2;
/// A noisy move is futile if its gain and this many futility margins still fall short of alpha.
const FUTILITY_MARGINS: i32 = 2;

/// The nodes allowed beyond the depth limit: some to start with, and more for each one within it.
/// The usual game of Baso Xake hardly ever needs so many.
const FREE_NODES: u64 = 300;
const NODES_PER_NODE: u64 = 4;

/// The quiet moves that are blamed when a later one causes a cut-off. Any more go unpunished.
type FailedQuiets = SmallVec<[MoveKey; 32]>;

/// Where a node stands in the tree.
#[derive(Clone, Copy)]
pub struct Node {
    /// In quiescence search it starts at 0, and falls with each evasion.
    pub depth: i32,
    pub ply: usize,
    pub alpha: i32,
    pub beta: i32,
    /// A cut-off is expected here.
    pub cut: bool,
}

impl Node {
    /// The node of a child with the opponent to move, with this node's whole window.
    #[inline(always)]
    pub fn child(&self, depth: i32) -> Node {
        Node {
            depth,
            ply: self.ply + 1,
            alpha: -self.beta,
            beta: -self.alpha,
            cut: false,
        }
    }

    /// [`Node::child`], asking only whether the move beats alpha.
    #[inline(always)]
    pub fn scout(&self, depth: i32, cut: bool) -> Node {
        Node {
            alpha: -self.alpha - 1,
            cut,
            ..self.child(depth)
        }
    }

    /// This child, with its window turned back if its side has an extra turn.
    #[inline(always)]
    fn after_turn<const PV: bool>(self, turn_passed: bool) -> Node {
        if turn_passed {
            return self;
        }
        Node {
            alpha: -self.beta,
            beta: -self.alpha,
            cut: !PV && !self.cut,
            ..self
        }
    }
}

/// What is known about a node before its moves are searched.
#[derive(Clone, Copy)]
pub struct NodeInfo {
    pub entry: Option<Entry>,
    /// The static evaluation, where pruning may trust it.
    pub estimate: Option<i32>,
    /// The evaluation is better than at this side's last turn.
    pub improving: bool,
    /// A move left out, to see whether any other comes close to it.
    pub excluded: Option<u16>,
}

impl NodeInfo {
    #[inline(always)]
    pub fn table_move(&self) -> Option<u16> {
        self.entry?.move_id
    }
}

/// What a node's moves have given so far.
struct BestSoFar {
    best: i32,
    /// The last move that raised alpha.
    best_move: Option<u16>,
    searched: i32,
    dependencies: Dependencies,
}

impl BestSoFar {
    /// Before any move, for a node that is worth at least `floor`.
    #[inline(always)]
    fn new(floor: i32) -> BestSoFar {
        BestSoFar {
            best: floor,
            best_move: None,
            searched: 0,
            dependencies: Dependencies::NONE,
        }
    }
}

impl<G: Game, E: Evaluator<G>, I: Instructions> Worker<'_, G, E, I> {
    /// The score of `position` for its side to move, or a bound on it outside the window.
    #[inline(always)]
    pub fn search<const PV: bool>(&mut self, position: &G::Position, node: Node) -> i32 {
        if node.depth <= 0 {
            return self.quiesce::<PV>(position, Node { depth: 0, ..node });
        }

        self.instructions.run(
            #[inline(always)]
            move || match self.known_score::<PV>(position, &node) {
                Break(score) => score,
                Continue(bounds) => clamp(self.search_open_node::<PV>(position, node), bounds),
            },
        )
    }

    /// The score of a node that needs no search, or else the bounds that the game puts on it.
    #[inline(always)]
    fn known_score<const PV: bool>(
        &mut self,
        position: &G::Position,
        node: &Node,
    ) -> ControlFlow<i32, Option<Bounds>> {
        if let Some(score) = self.terminal_score::<PV>(position, node.ply) {
            return Break(score);
        }

        let score = match self.score_bounds(position, node.ply) {
            Some(Bounds { least, most }) if least >= node.beta || least == most => least,
            Some(Bounds { most, .. }) if most <= node.alpha => most,
            bounds => return Continue(bounds),
        };
        self.dependencies = Dependencies::NONE;
        Break(score)
    }

    #[inline(always)]
    fn search_open_node<const PV: bool>(&mut self, position: &G::Position, mut node: Node) -> i32 {
        let ply = node.ply;

        // Mate distance pruning: no line from here can beat a win that is nearer the root.
        let ideal = of_ending(self.game.max_score(), ply);
        if !PV && (node.alpha >= ideal || node.beta <= -ideal) {
            self.dependencies = Dependencies::NONE;
            return if node.alpha > 0 {
                node.alpha
            } else {
                node.beta
            };
        }

        if self.is_full_width
            && node.depth == 1
            && !self.game.has_costly_rules()
            && let Some(score) = self.search_frontier::<PV>(position, node)
        {
            return score;
        }

        // Evaluating first gives the table's entry time to arrive from memory.
        let is_trusted =
            self.options.pruning.needs_estimates() && !self.game.is_threatened(position);
        let estimate = if is_trusted {
            Some(self.evaluate(position))
        } else {
            None
        };
        let entry = if self.uses_table(node.depth) {
            self.table.probe(self.table_key(position, ply), ply)
        } else {
            None
        };

        if !PV
            && let Some(entry) = entry
            && (entry.depth >= node.depth || entry.proved)
            && entry.cuts_off(node.alpha, node.beta)
        {
            self.dependencies = if entry.proved {
                Dependencies::NONE
            } else {
                Dependencies::ESTIMATE
            };
            return entry.score;
        }

        let stack = &mut self.thread.stack;
        stack[ply].estimate = estimate;
        stack[ply + 2].picker.killers = [None; 2];
        let info = NodeInfo {
            entry,
            estimate,
            improving: estimate.is_some() && (ply < 2 || estimate > stack[ply - 2].estimate),
            excluded: None,
        };

        if !PV && let Some(score) = self.prune_node(position, &node, &info) {
            return score;
        }
        if self.is_poorly_ordered::<PV>(&node, &info) {
            node.depth -= 1;
        }
        self.search_moves::<PV>(position, node, &info)
    }

    /// The move loop.
    #[inline(always)]
    pub fn search_moves<const PV: bool>(
        &mut self,
        position: &G::Position,
        node: Node,
        info: &NodeInfo,
    ) -> i32 {
        self.instructions.run(
            #[inline(always)]
            move || self.try_each_move::<PV>(position, node, info),
        )
    }

    #[inline(always)]
    fn try_each_move<const PV: bool>(
        &mut self,
        position: &G::Position,
        mut node: Node,
        info: &NodeInfo,
    ) -> i32 {
        let game = self.game;
        let ply = node.ply;
        let context = self.context(position, ply);
        let table_move = info.table_move();

        let extension = match self.test_singular(position, &node, info) {
            SingularTest::Extension(plies) => plies,
            SingularTest::CutOff(score) => return score,
        };

        // When no quiet move can matter, none is generated, and their ceiling stands in for them.
        let ceiling = self.quiet_ceiling(&node, info).filter(|_| !PV);
        let picker = &mut self.thread.stack[ply].picker;
        picker.start(table_move, ceiling.is_none());
        let may_evaluate_all = self.is_full_width && !game.has_costly_rules();
        picker.full_width_depth = if may_evaluate_all { node.depth } else { 0 };

        let mut so_far = BestSoFar::new(ceiling.unwrap_or(-INFINITE));
        let mut failed_quiets = FailedQuiets::new();

        while let Some(picked) = self.next_move(position, &context, ply) {
            let move_key = MoveKey::of(game, position, picked.mv);
            if info.excluded == Some(move_key.id) {
                continue;
            }
            // While every move loses, the one that escapes must not be skipped.
            if !is_decided(so_far.best) && self.skips(&picked, so_far.searched, &node, info) {
                continue;
            }

            let child = game.play(position, picked.mv);
            if self.uses_table(node.depth - 1) {
                self.table.prefetch(game.key(&child));
            }
            self.make_move(position, Some(picked.mv), &child, ply);
            let score = if so_far.searched == 0 {
                let is_table_move = table_move == Some(move_key.id);
                let depth = node.depth - 1 + if is_table_move { extension } else { 0 };
                let first = Node {
                    cut: !PV && !node.cut,
                    ..node.child(depth)
                };
                self.search_child::<PV>(position, &child, first)
            } else {
                let reduction = self.reduction::<PV>(&picked, so_far.searched, &node, info);
                self.search_later_move::<PV>(position, &child, &node, reduction)
            };
            self.unmake_move(ply);
            if self.aborted {
                return 0;
            }

            if self.update_best::<PV>(picked.mv, score, &mut node, &mut so_far) {
                let thread = &mut *self.thread;
                let picker = &mut thread.stack[ply].picker;
                if picked.quiet && !picker.orders_statically() {
                    thread
                        .history
                        .reward(&context, node.depth, move_key, &failed_quiets);
                    picker.add_killer(move_key.id);
                }
                break;
            }

            if picked.quiet && failed_quiets.len() < failed_quiets.inline_size() {
                failed_quiets.push(move_key);
            }
        }

        if info.excluded.is_some() {
            // The score is for part of the moves, so it is neither an ending nor fit for the table.
            return so_far.best.max(node.alpha.min(node.beta - 1));
        }
        if so_far.best == -INFINITE {
            return self.stuck_score(position, ply);
        }
        self.store(position, &node, &so_far);
        so_far.best
    }

    /// The score of `child` for the side that moved there from `position`. `node` supposes that the
    /// turn has passed.
    #[inline(always)]
    pub fn search_child<const PV: bool>(
        &mut self,
        position: &G::Position,
        child: &G::Position,
        node: Node,
    ) -> i32 {
        let turn_passed = passes_turn(self.game, position, child);
        let score = self.search::<PV>(child, node.after_turn::<PV>(turn_passed));
        for_mover(score, turn_passed)
    }

    /// Searches a move that is expected to be worse than the best so far, as cheaply as will show
    /// it.
    #[inline(always)]
    pub fn search_later_move<const PV: bool>(
        &mut self,
        position: &G::Position,
        child: &G::Position,
        node: &Node,
        reduction: i32,
    ) -> i32 {
        let depth = node.depth - 1;
        let reduced = node.scout(depth - reduction, reduction > 0 || !node.cut);
        let mut score = self.search_child::<false>(position, child, reduced);

        if reduction > 0 && score > node.alpha {
            score = self.search_child::<false>(position, child, node.scout(depth, !node.cut));
        }
        if PV && score > node.alpha {
            score = self.search_child::<true>(position, child, node.child(depth));
        }
        score
    }

    /// Takes in the score of the move just searched, and says whether it cuts the node off.
    #[inline(always)]
    fn update_best<const PV: bool>(
        &mut self,
        mv: G::Move,
        score: i32,
        node: &mut Node,
        so_far: &mut BestSoFar,
    ) -> bool {
        so_far.searched += 1;
        so_far.best = so_far.best.max(score);
        so_far.dependencies |= self.dependencies;
        if score <= node.alpha {
            return false;
        }

        node.alpha = score;
        so_far.best_move = Some(self.game.move_id(mv));
        if PV {
            self.extend_pv(mv, node.ply);
        }

        let cuts_off = score >= node.beta;
        if cuts_off {
            // The one move proves the cut-off, whatever the others rested on.
            so_far.dependencies = self.dependencies;
        }
        cuts_off
    }

    #[inline(always)]
    fn store(&mut self, position: &G::Position, node: &Node, so_far: &BestSoFar) {
        let bound = match so_far.best_move {
            None => Bound::Upper,
            Some(_) if so_far.best >= node.beta => Bound::Lower,
            Some(_) => Bound::Exact,
        };
        let mut entry = Entry {
            score: so_far.best,
            move_id: so_far.best_move,
            depth: node.depth,
            bound,
            proved: false,
        };

        let key = self.table_key(position, node.ply);
        if self.is_full_width {
            self.dependencies = so_far.dependencies.seen_from(node.ply);
            entry.proved = self.dependencies == Dependencies::NONE;
            if self.dependencies.depends_on_path() {
                // On another path the repetition is no draw. At depth 0 only the move is used.
                entry.depth = 0;
            }
        }
        if self.uses_table(node.depth) {
            let is_new = self.table.store(key, node.ply, entry, self.is_full_width);
            self.stores += 1;
            self.new_stores += u64::from(is_new);
        }
    }

    /// The score of a node at depth 1, or `None` if its moves are worth ranking.
    ///
    /// Most nodes of a full-width search are of this kind, and each of their moves costs one
    /// evaluation. Ranking by a history would cost more, so only a killer goes first.
    #[inline(always)]
    fn search_frontier<const PV: bool>(
        &mut self,
        position: &G::Position,
        mut node: Node,
    ) -> Option<i32> {
        let ply = node.ply;
        let count = self.list_few_quiets(position, ply)?;
        if count == 0 {
            return Some(self.stuck_score(position, ply));
        }

        let mut so_far = BestSoFar::new(-INFINITE);
        for index in 0..count {
            let mv = self.thread.stack[ply].picker.quiet.moves[index];
            let child = self.game.play(position, mv);
            let turn_passed = passes_turn(self.game, position, &child);
            let leaf = node.child(0).after_turn::<PV>(turn_passed);

            self.make_move(position, Some(mv), &child, ply);
            let score = for_mover(self.quiesce_inline::<PV>(&child, leaf), turn_passed);
            self.unmake_move(ply);
            if self.aborted {
                return Some(0);
            }

            if self.update_best::<PV>(mv, score, &mut node, &mut so_far) {
                let picker = &mut self.thread.stack[ply].picker;
                picker.killers[0] = so_far.best_move;
                break;
            }
        }

        self.dependencies = so_far.dependencies.seen_from(ply);
        Some(so_far.best)
    }

    /// Lists the moves in the picker at `ply`, the killer first, and counts them. It gives up
    /// if they are many, or if the game knows something of their order.
    #[inline(always)]
    fn list_few_quiets(&mut self, position: &G::Position, ply: usize) -> Option<usize> {
        let game = self.game;
        let picker = &mut self.thread.stack[ply].picker;

        // What earlier nodes have shown spares most games from listing their moves twice.
        if self.has_promises || !picker.had_few_quiets() {
            return None;
        }

        let moves = &mut picker.quiet.moves;
        moves.clear();
        game.noisy_moves(position, moves);
        if !moves.is_empty() {
            return None;
        }

        game.moves(position, moves);
        if moves.iter().any(|&mv| game.promise(position, mv) != 0) {
            self.has_promises = true;
            return None;
        }

        let is_killer = |&mv: &G::Move| Some(game.move_id(mv)) == picker.killers[0];
        if let Some(index) = moves.iter().position(is_killer) {
            moves.swap(0, index);
        }
        (moves.len() <= FEW_MOVES).then_some(moves.len())
    }

    /// Quiescence search: noisy moves only, until the evaluation can be trusted.
    #[inline(always)]
    fn quiesce<const PV: bool>(&mut self, position: &G::Position, node: Node) -> i32 {
        self.instructions.run(
            #[inline(always)]
            move || self.quiesce_inline::<PV>(position, node),
        )
    }

    #[inline(always)]
    fn quiesce_inline<const PV: bool>(&mut self, position: &G::Position, node: Node) -> i32 {
        let bounds = match self.known_score::<PV>(position, &node) {
            Break(score) => return score,
            Continue(bounds) => bounds,
        };
        let asks_last = self.game.has_costly_rules();
        if !asks_last && self.is_stuck(position, node.ply) {
            return self.stuck_score(position, node.ply);
        }

        let score = if node.depth > -MOST_EVASIONS && self.game.is_threatened(position) {
            self.search_evasions::<PV>(position, node)
        } else {
            self.stand_pat_or_capture::<PV>(position, node)
        };
        self.dependencies = Dependencies::ESTIMATE;

        let score = clamp(score, bounds);
        if asks_last {
            return self.unless_stuck(position, &node, score);
        }
        score
    }

    /// The `score` of a leaf that may have no move. Its moves are asked for only if that could put
    /// it on the other side of the window.
    fn unless_stuck(&mut self, position: &G::Position, node: &Node, score: i32) -> i32 {
        let if_stuck = of_ending(stuck_value(self.game, position), node.ply);
        let [least, most] = [score.min(if_stuck), score.max(if_stuck)];

        // Where the two agree there may be no evaluation at all, and a proof is worth more.
        if least < most && least >= node.beta {
            least
        } else if least < most && most <= node.alpha {
            most
        } else if self.is_stuck(position, node.ply) {
            self.stuck_score(position, node.ply)
        } else {
            score
        }
    }

    /// The better of the evaluation and the noisy moves.
    #[inline(always)]
    fn stand_pat_or_capture<const PV: bool>(
        &mut self,
        position: &G::Position,
        mut node: Node,
    ) -> i32 {
        let estimate = self.evaluate(position);
        if estimate >= node.beta {
            return estimate;
        }
        node.alpha = node.alpha.max(estimate);

        let pruning = self.options.pruning;
        let least_gain = if pruning.late_moves { 0 } else { i32::MIN };
        let picker = &mut self.thread.stack[node.ply].picker;
        picker.generate_noisy(self.game, position);

        let mut best = estimate;
        loop {
            let noisy = &mut self.thread.stack[node.ply].picker.noisy;
            let Some(picked) = noisy.pick(self.instructions, least_gain, None) else {
                return best;
            };

            // The moves come in order of gain, so the rest are futile too.
            if let Some(margin) = pruning.futility {
                let ceiling = estimate + picked.priority + FUTILITY_MARGINS * margin;
                if ceiling <= node.alpha && !is_decided(node.alpha) {
                    return best.max(ceiling);
                }
            }

            best = best.max(self.quiesce_move::<PV>(position, picked.mv, &mut node));
            if best >= node.beta || self.aborted || (pruning.late_moves && self.has_overspent()) {
                return best;
            }
        }
    }

    /// Whether so much has been searched beyond the depth limit that only the best noisy move of a
    /// node is followed. Where many even trades are open, their orders would have no end.
    #[inline(always)]
    fn has_overspent(&self) -> bool {
        let within_limit = self.nodes - self.quiescence_nodes;
        self.quiescence_nodes > FREE_NODES + NODES_PER_NODE * within_limit
    }

    /// The best of all moves, since a threatened side cannot rest on its evaluation.
    fn search_evasions<const PV: bool>(&mut self, position: &G::Position, mut node: Node) -> i32 {
        node.depth -= 1;
        let context = self.context(position, node.ply);
        self.thread.stack[node.ply].picker.start(None, true);

        let mut best = -INFINITE;
        while let Some(picked) = self.next_move(position, &context, node.ply) {
            best = best.max(self.quiesce_move::<PV>(position, picked.mv, &mut node));

            let has_escaped = self.options.pruning.late_moves && picked.quiet && !is_decided(best);
            if best >= node.beta || has_escaped || self.aborted {
                break;
            }
        }

        if best == -INFINITE {
            return self.stuck_score(position, node.ply);
        }
        best
    }

    /// The score of one move, which raises alpha if it is better.
    #[inline(always)]
    fn quiesce_move<const PV: bool>(
        &mut self,
        position: &G::Position,
        mv: G::Move,
        node: &mut Node,
    ) -> i32 {
        let child = self.game.play(position, mv);
        self.quiescence_nodes += 1;
        self.make_move(position, Some(mv), &child, node.ply);

        let turn_passed = passes_turn(self.game, position, &child);
        let below = node.child(node.depth).after_turn::<PV>(turn_passed);
        let score = for_mover(self.quiesce::<PV>(&child, below), turn_passed);
        self.unmake_move(node.ply);

        if PV && score > node.alpha {
            node.alpha = score;
            self.extend_pv(mv, node.ply);
        }
        score
    }
}

#[inline(always)]
fn clamp(score: i32, bounds: Option<Bounds>) -> i32 {
    bounds.map_or(score, |bounds| score.min(bounds.most).max(bounds.least))
}
