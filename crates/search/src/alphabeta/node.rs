//! Principal variation search of one node. `PV` says at compile time whether its window is open.

use smallvec::SmallVec;

use super::basis::Basis;
use super::history::Tag;
use super::quiescence::Leaf;
use super::score::{INFINITE, is_decided, of_ending};
use super::selectivity::Singularity;
use super::table::{Bound, Entry};
use super::worker::Worker;
use super::{Evaluator, Game};
use crate::machine::Instructions;
use crate::passes_turn;

/// The quiet moves that are blamed when a later one causes a cut-off. Any more go unpunished.
type FailedQuiets = SmallVec<[Tag; 32]>;

/// Where a node stands in the tree.
#[derive(Clone, Copy)]
pub struct Node {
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
}

/// What is known about a node before its moves are searched.
#[derive(Clone, Copy)]
pub struct Prospect {
    pub entry: Option<Entry>,
    /// The static evaluation, where pruning may trust it.
    pub estimate: Option<i32>,
    /// The evaluation is better than at this side's last turn.
    pub improving: bool,
    /// A move left out, to see whether any other comes close to it.
    pub excluded: Option<u16>,
}

impl Prospect {
    #[inline(always)]
    pub fn table_move(&self) -> Option<u16> {
        self.entry?.move_id
    }
}

/// What a node's moves have given so far.
pub struct Tally {
    pub best: i32,
    /// The last move that raised alpha.
    pub best_move: Option<u16>,
    searched: i32,
    pub basis: Basis,
}

impl Tally {
    /// Before any move, for a node that is worth at least `floor`.
    #[inline(always)]
    pub fn new(floor: i32) -> Tally {
        Tally {
            best: floor,
            best_move: None,
            searched: 0,
            basis: Basis::RULES,
        }
    }
}

impl<G: Game, E: Evaluator<G>, I: Instructions> Worker<'_, G, E, I> {
    /// The score of `child` for the side that moved there from `position`. `node` supposes that the
    /// turn has passed.
    #[inline(always)]
    pub fn search_child<const PV: bool>(
        &mut self,
        position: &G::Position,
        child: &G::Position,
        node: Node,
    ) -> i32 {
        if passes_turn(self.game, position, child) {
            return -self.search::<PV>(child, node);
        }

        let extra_turn = Node {
            alpha: -node.beta,
            beta: -node.alpha,
            cut: !PV && !node.cut,
            ..node
        };
        self.search::<PV>(child, extra_turn)
    }

    #[inline(always)]
    pub fn search<const PV: bool>(&mut self, position: &G::Position, node: Node) -> i32 {
        if node.depth <= 0 {
            return self.quiesce::<PV>(position, Leaf::at(&node));
        }
        self.instructions.run(
            #[inline(always)]
            move || self.search_within_range::<PV>(position, node),
        )
    }

    #[inline(always)]
    fn search_within_range<const PV: bool>(&mut self, position: &G::Position, node: Node) -> i32 {
        if let Some(score) = self.settled::<PV>(position, node.ply) {
            return score;
        }

        let range = self.range(position, node.ply);
        if let Some(score) = range.and_then(|range| range.settles(node.alpha, node.beta)) {
            self.basis = Basis::RULES;
            return score;
        }

        let score = self.search_open_node::<PV>(position, node);
        range.map_or(score, |range| range.clamp(score))
    }

    #[inline(always)]
    fn search_open_node<const PV: bool>(&mut self, position: &G::Position, mut node: Node) -> i32 {
        let ply = node.ply;

        // No line from here can beat a win that is nearer the root.
        let ideal = of_ending(self.game.max_score(), ply);
        if !PV && (node.alpha >= ideal || node.beta <= -ideal) {
            self.basis = Basis::RULES;
            return if node.alpha > 0 {
                node.alpha
            } else {
                node.beta
            };
        }

        if self.is_full_width
            && node.depth == 1
            && let Some(score) = self.search_frontier::<PV>(position, node)
        {
            return score;
        }

        // Evaluating first gives the table's entry time to arrive from memory.
        let estimate = self.trusted_estimate(position);
        let entry = if self.uses_table(node.depth) {
            self.table.probe(self.table_key(position, ply), ply)
        } else {
            None
        };
        if !PV
            && let Some(entry) = entry
            && (entry.depth >= node.depth || entry.proved)
            && entry.settles(node.alpha, node.beta)
        {
            self.basis = if entry.proved {
                Basis::RULES
            } else {
                Basis::ESTIMATE
            };
            return entry.score;
        }

        let frames = &mut self.memory.frames;
        frames[ply].estimate = estimate;
        frames[ply + 2].picker.killers = [None; 2];
        let prospect = Prospect {
            entry,
            estimate,
            improving: estimate.is_some() && (ply < 2 || estimate > frames[ply - 2].estimate),
            excluded: None,
        };

        if !PV && let Some(score) = self.prune_node(position, &node, &prospect) {
            return score;
        }
        if self.is_poorly_ordered::<PV>(&node, &prospect) {
            node.depth -= 1;
        }
        self.search_moves::<PV>(position, node, &prospect)
    }

    /// At full width, a node at depth 1 costs little more than a look at the table. And its
    /// move, being merely the first that was good enough, would spoil the next depth's order.
    #[inline(always)]
    pub fn uses_table(&self, depth: i32) -> bool {
        depth > i32::from(self.is_full_width)
    }

    #[inline(always)]
    fn trusted_estimate(&mut self, position: &G::Position) -> Option<i32> {
        if self.options.pruning.needs_estimates() && !self.game.is_threatened(position) {
            Some(self.evaluate(position))
        } else {
            None
        }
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

    #[inline(always)]
    pub fn search_moves<const PV: bool>(
        &mut self,
        position: &G::Position,
        node: Node,
        prospect: &Prospect,
    ) -> i32 {
        self.instructions.run(
            #[inline(always)]
            move || self.try_each_move::<PV>(position, node, prospect),
        )
    }

    #[inline(always)]
    fn try_each_move<const PV: bool>(
        &mut self,
        position: &G::Position,
        mut node: Node,
        prospect: &Prospect,
    ) -> i32 {
        let game = self.game;
        let ply = node.ply;
        let setting = self.setting(position, ply);
        let table_move = prospect.table_move();

        let extension = match self.singularity(position, &node, prospect) {
            Singularity::Extension(plies) => plies,
            Singularity::CutOff(score) => return score,
        };

        // When no quiet move can matter, none is generated, and their ceiling stands in for them.
        let ceiling = self.quiet_ceiling(&node, prospect).filter(|_| !PV);
        let picker = &mut self.memory.frames[ply].picker;
        picker.start(table_move, ceiling.is_none());
        picker.full_width_depth = if self.is_full_width { node.depth } else { 0 };

        let mut tally = Tally::new(ceiling.unwrap_or(-INFINITE));
        let mut failed_quiets = FailedQuiets::new();

        while let Some(picked) = self.next_move(position, &setting, ply) {
            let tag = Tag::of(game, position, picked.mv);
            if prospect.excluded == Some(tag.id) {
                continue;
            }
            // While every move loses, the one that escapes must not be skipped.
            if !is_decided(tally.best) && self.skips(&picked, tally.searched, &node, prospect) {
                continue;
            }

            let child = game.play(position, picked.mv);
            if self.uses_table(node.depth - 1) {
                self.table.prefetch(game.key(&child));
            }
            self.descend(position, Some(picked.mv), &child, ply);
            let score = if tally.searched == 0 {
                let is_table_move = table_move == Some(tag.id);
                let depth = node.depth - 1 + if is_table_move { extension } else { 0 };
                let first = Node {
                    cut: !PV && !node.cut,
                    ..node.child(depth)
                };
                self.search_child::<PV>(position, &child, first)
            } else {
                let reduction = self.reduction::<PV>(&picked, tally.searched, &node, prospect);
                self.search_later_move::<PV>(position, &child, &node, reduction)
            };
            self.ascend(&child);
            if self.aborted {
                return 0;
            }

            if self.count_score::<PV>(picked.mv, score, &mut node, &mut tally) {
                let memory = &mut *self.memory;
                let picker = &mut memory.frames[ply].picker;
                if picked.quiet && !picker.previews() {
                    memory
                        .history
                        .reward(&setting, node.depth, tag, &failed_quiets);
                    picker.add_killer(tag.id);
                }
                break;
            }

            if picked.quiet && failed_quiets.len() < failed_quiets.inline_size() {
                failed_quiets.push(tag);
            }
        }

        if prospect.excluded.is_some() {
            // The score is for part of the moves, so it is neither an ending nor fit for the table.
            return tally.best.max(node.alpha.min(node.beta - 1));
        }
        if tally.best == -INFINITE {
            return self.stuck_score(position, ply);
        }
        self.store(position, &node, &tally);
        tally.best
    }

    /// Takes in the score of the move just searched, and says whether it cuts the node off.
    #[inline(always)]
    pub fn count_score<const PV: bool>(
        &mut self,
        mv: G::Move,
        score: i32,
        node: &mut Node,
        tally: &mut Tally,
    ) -> bool {
        tally.searched += 1;
        tally.best = tally.best.max(score);
        tally.basis |= self.basis;
        if score <= node.alpha {
            return false;
        }

        node.alpha = score;
        tally.best_move = Some(self.game.move_id(mv));
        if PV {
            self.extend_pv(mv, node.ply);
        }

        let cuts_off = score >= node.beta;
        if cuts_off {
            // The one move proves the cut-off, whatever the others rested on.
            tally.basis = self.basis;
        }
        cuts_off
    }

    #[inline(always)]
    fn store(&mut self, position: &G::Position, node: &Node, tally: &Tally) {
        let bound = match tally.best_move {
            None => Bound::Upper,
            Some(_) if tally.best >= node.beta => Bound::Lower,
            Some(_) => Bound::Exact,
        };
        let mut entry = Entry {
            score: tally.best,
            move_id: tally.best_move,
            depth: node.depth,
            bound,
            proved: false,
        };

        let key = self.table_key(position, node.ply);
        if self.is_full_width {
            self.basis = tally.basis.seen_from(node.ply);
            entry.proved = self.basis == Basis::RULES;
            if self.basis.depends_on_path() {
                // On another path the repetition is no draw. At depth 0 only the move is used.
                entry.depth = 0;
            }
        }
        if self.uses_table(node.depth) {
            let is_new = self.table.store(key, node.ply, entry, self.is_full_width);
            self.stores.all += 1;
            self.stores.new += u64::from(is_new);
        }
    }
}
