//! Principal variation search of one node. `PV` says at compile time whether its window is open.

use smallvec::SmallVec;

use super::history::Tag;
use super::picker::{Picked, tag};
use super::quiescence::Leaf;
use super::score::{INFINITE, WIN, is_decided, of_outcome};
use super::table::{Bound, Entry};
use super::worker::Worker;
use super::{Evaluator, Game};
use crate::machine::Instructions;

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
    /// The child's node, with this node's whole window.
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

    /// The child's node, asking only whether the move beats alpha.
    #[inline(always)]
    fn scout(&self, depth: i32, cut: bool) -> Node {
        Node {
            depth,
            ply: self.ply + 1,
            alpha: -self.alpha - 1,
            beta: -self.alpha,
            cut,
        }
    }
}

/// What is known about a node before its moves are searched.
#[derive(Clone, Copy)]
struct Prospect {
    entry: Option<Entry>,
    /// The static evaluation, where pruning may trust it.
    estimate: Option<i32>,
    /// The evaluation is better than at this side's last turn.
    improving: bool,
    /// A move left out, to see whether any other comes close to it.
    excluded: Option<u16>,
}

/// 32 times the natural logarithm, roughly, in integers so that every machine builds the same tree.
#[inline(always)]
fn log(n: i32) -> i32 {
    let n = n.max(1);
    let whole = n.ilog2() as i32;
    (whole * 32 + ((n << 5) >> whole) - 32) * 23 / 32
}

impl<G: Game, E: Evaluator<G>, I: Instructions> Worker<'_, G, E, I> {
    #[inline(always)]
    pub fn search<const PV: bool>(&mut self, position: &G::Position, node: Node) -> i32 {
        if node.depth <= 0 {
            return self.quiesce::<PV>(
                position,
                Leaf {
                    ply: node.ply,
                    alpha: node.alpha,
                    beta: node.beta,
                    threats: 2,
                },
            );
        }
        self.instructions.run(
            #[inline(always)]
            move || self.search_inside::<PV>(position, node),
        )
    }

    #[inline(always)]
    fn search_inside<const PV: bool>(&mut self, position: &G::Position, mut node: Node) -> i32 {
        let (ply, pruning) = (node.ply, self.options.pruning);
        if let Some(score) = self.settled::<PV>(position, ply) {
            return score;
        }
        // No line from here can beat a win that is nearer the root.
        if !PV && (node.alpha >= WIN - ply as i32 || node.beta <= ply as i32 - WIN) {
            return if node.alpha > 0 {
                node.alpha
            } else {
                node.beta
            };
        }
        // Evaluating first gives the table's entry time to arrive from memory.
        let wants_estimate = pruning.null_move || pruning.futility.is_some() || pruning.late_moves;
        let estimate = if wants_estimate && !self.game.is_threatened(position) {
            Some(self.evaluate(position))
        } else {
            None
        };
        let entry = self.table.probe(self.key(ply), ply);
        if let Some(entry) = entry.filter(|entry| {
            !PV && entry.depth >= node.depth && entry.settles(node.alpha, node.beta)
        }) {
            return entry.score;
        }

        self.memory.frames[ply].estimate = estimate;
        self.memory.frames[ply + 2].picker.killers = [None; 2];
        let improving =
            estimate.is_some() && (ply < 2 || estimate > self.memory.frames[ply - 2].estimate);
        let prospect = Prospect {
            entry,
            estimate,
            improving,
            excluded: None,
        };
        if !PV && let Some(score) = self.prune_node(position, &node, &prospect) {
            return score;
        }
        // Without a move from the table the ordering is poor, and a shallower search finds one cheaply.
        if pruning.reductions
            && node.depth >= 4
            && (PV || node.cut)
            && entry.is_none_or(|entry| entry.move_id.is_none())
        {
            node.depth -= 1;
        }
        self.search_moves::<PV>(position, node, &prospect)
    }

    /// Reverse futility and the null move: two reasons to believe in a cut-off without searching a move.
    #[inline(always)]
    fn prune_node(
        &mut self,
        position: &G::Position,
        node: &Node,
        prospect: &Prospect,
    ) -> Option<i32> {
        let (
            pruning,
            Node {
                depth, ply, beta, ..
            },
        ) = (self.options.pruning, *node);
        let estimate = prospect.estimate.filter(|_| !is_decided(beta))?;
        let better_guess = prospect
            .entry
            .filter(|entry| entry.settles(estimate, estimate));
        let guess = better_guess.map_or(estimate, |entry| entry.score);
        if guess < beta || is_decided(guess) {
            return None;
        }
        if pruning.futility.is_some_and(|margin| {
            depth <= 8 && guess - margin * (2 * depth - i32::from(prospect.improving)) / 2 >= beta
        }) {
            return Some(beta + (guess - beta) / 2);
        }
        if !pruning.null_move || depth < 2 || self.memory.frames[ply].since_pass == 0 {
            return None;
        }
        let passed = self.game.pass(position)?;
        let surplus = pruning
            .futility
            .map_or(0, |margin| ((guess - beta) / (3 * margin)).min(3));
        self.table.prefetch(self.game.key(&passed));
        self.descend(position, None, &passed, ply);
        let score = -self.search::<false>(
            &passed,
            node.scout(depth - 4 - depth / 4 - surplus, !node.cut),
        );
        self.ascend(&passed);
        (score >= beta).then_some(if is_decided(score) { beta } else { score })
    }

    /// How much deeper to search the table's move: one ply if every other move is clearly worse. `Err` is a cut-off,
    /// when another move beats beta as well.
    #[inline(always)]
    fn singular_extension(
        &mut self,
        position: &G::Position,
        node: &Node,
        prospect: &Prospect,
    ) -> Result<i32, i32> {
        let applies = self.options.pruning.singular_extensions
            && node.depth >= 6
            && (node.ply as i32) < 2 * self.root_depth;
        let trusted = |entry: &Entry| {
            entry.bound != Bound::Upper && entry.depth >= node.depth - 3 && !is_decided(entry.score)
        };
        let entry = prospect
            .entry
            .filter(|entry| applies && prospect.excluded.is_none() && trusted(entry));
        let Some(Entry {
            score,
            move_id: excluded @ Some(_),
            ..
        }) = entry
        else {
            return Ok(0);
        };
        let bar = score - node.depth * self.options.pruning.futility.unwrap_or(64) / 32;
        let others = Node {
            depth: (node.depth - 1) / 2,
            alpha: bar - 1,
            beta: bar,
            ..*node
        };
        match self.search_moves::<false>(
            position,
            others,
            &Prospect {
                excluded,
                ..*prospect
            },
        ) {
            best if best < bar => Ok(1),
            _ if bar >= node.beta => Err(bar),
            _ => Ok(-i32::from(score >= node.beta)),
        }
    }

    /// Whether a move is too late or too hopeless to search. It may also end the node's quiet moves.
    #[inline(always)]
    fn skips(
        &mut self,
        picked: &Picked<G::Move>,
        searched: i32,
        node: &Node,
        prospect: &Prospect,
    ) -> bool {
        let (pruning, depth) = (self.options.pruning, node.depth);
        if prospect.estimate.is_none() || depth > 8 {
            return false;
        }
        if !picked.quiet {
            return pruning.late_moves
                && picked.priority < -pruning.futility.unwrap_or(100) * depth;
        }
        let late = pruning.late_moves
            && searched >= (4 + depth * depth) / (2 - i32::from(prospect.improving));
        let skips = late || self.quiet_ceiling(node, prospect).is_some();
        self.memory.frames[node.ply].picker.wants_quiets = !skips;
        skips
    }

    /// The most that a quiet move is expected to reach, if that is too little to matter.
    #[inline(always)]
    fn quiet_ceiling(&self, node: &Node, prospect: &Prospect) -> Option<i32> {
        let ceiling = prospect.estimate? + self.options.pruning.futility? * (node.depth + 1);
        (node.depth <= 8 && ceiling <= node.alpha && !is_decided(node.alpha)).then_some(ceiling)
    }

    #[inline(always)]
    fn reduction<const PV: bool>(
        &self,
        picked: &Picked<G::Move>,
        searched: i32,
        node: &Node,
        prospect: &Prospect,
    ) -> i32 {
        if !self.options.pruning.reductions
            || node.depth < 2
            || searched <= i32::from(PV)
            || (!picked.quiet && picked.priority >= 0)
        {
            return 0;
        }
        let base = 1300 + log(node.depth) * log(searched + 1) * 7 / 16;
        let statistics = if picked.quiet {
            picked.priority.clamp(-30_000, 30_000) / 12
        } else {
            1024
        };
        let adjustment =
            1024 * (i32::from(node.cut) - i32::from(PV)) + 512 * i32::from(!prospect.improving);
        ((base + adjustment - statistics) / 1024).clamp(0, node.depth - 2)
    }

    /// Searches a move that is expected to be worse than the best so far, as cheaply as will show it.
    #[inline(always)]
    pub fn search_later_move<const PV: bool>(
        &mut self,
        child: &G::Position,
        node: &Node,
        reduction: i32,
    ) -> i32 {
        let depth = node.depth - 1;
        let mut score = -self.search::<false>(
            child,
            node.scout(depth - reduction, reduction > 0 || !node.cut),
        );
        if reduction > 0 && score > node.alpha {
            score = -self.search::<false>(child, node.scout(depth, !node.cut));
        }
        if PV && score > node.alpha {
            score = -self.search::<true>(child, node.child(depth));
        }
        score
    }

    #[inline(always)]
    fn search_moves<const PV: bool>(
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
        let (game, ply, setting) = (self.game, node.ply, self.setting(node.ply));
        let table_move = prospect.entry.and_then(|entry| entry.move_id);
        let extension = match self.singular_extension(position, &node, prospect) {
            Ok(extension) => extension,
            Err(score) => return score,
        };
        let ceiling = self.quiet_ceiling(&node, prospect).filter(|_| !PV);
        let (mut best, mut best_move, mut searched) = (ceiling.unwrap_or(-INFINITE), None, 0);
        let mut failed_quiets = SmallVec::<[Tag; 32]>::new();
        self.memory.frames[ply]
            .picker
            .start(table_move, ceiling.is_none());
        while let Some(picked) = self.memory.frames[ply].picker.next(
            self.instructions,
            game,
            position,
            &mut self.memory.history,
            &setting,
        ) {
            let tag = tag(game, position, picked.mv);
            if prospect.excluded == Some(tag.id)
                || (!is_decided(best) && self.skips(&picked, searched, &node, prospect))
            {
                continue;
            }
            let child = game.play(position, picked.mv);
            if node.depth > 1 {
                self.table.prefetch(game.key(&child));
            }
            self.descend(position, Some(picked.mv), &child, ply);
            let score = if searched == 0 {
                let depth = node.depth - 1
                    + if table_move == Some(tag.id) {
                        extension
                    } else {
                        0
                    };
                -self.search::<PV>(
                    &child,
                    Node {
                        cut: !PV && !node.cut,
                        ..node.child(depth)
                    },
                )
            } else {
                let reduction = self.reduction::<PV>(&picked, searched, &node, prospect);
                self.search_later_move::<PV>(&child, &node, reduction)
            };
            self.ascend(&child);
            if self.aborted {
                return 0;
            }
            searched += 1;
            best = best.max(score);
            if score > node.alpha {
                (node.alpha, best_move) = (score, Some(tag.id));
                if PV {
                    self.extend_pv(picked.mv, ply);
                }
                if score >= node.beta {
                    if picked.quiet {
                        self.memory
                            .history
                            .reward(&setting, node.depth, tag, &failed_quiets);
                        let killers = &mut self.memory.frames[ply].picker.killers;
                        *killers = if killers[0] == best_move {
                            *killers
                        } else {
                            [best_move, killers[0]]
                        };
                    }
                    break;
                }
            }
            if picked.quiet && failed_quiets.len() < failed_quiets.inline_size() {
                failed_quiets.push(tag);
            }
        }
        if prospect.excluded.is_some() {
            return best.max(node.alpha.min(node.beta - 1));
        }
        if best == -INFINITE {
            return of_outcome(game.outcome_without_moves(position), ply);
        }
        let bound = match best_move {
            None => Bound::Upper,
            Some(_) if best >= node.beta => Bound::Lower,
            Some(_) => Bound::Exact,
        };
        self.table.store(
            self.key(ply),
            ply,
            Entry {
                score: best,
                move_id: best_move,
                depth: node.depth,
                bound,
            },
        );
        best
    }
}
