//! Pruning, reductions and extensions: where the search looks less far, or farther.
//!
//! The numbers were tuned by engine matches in Baso Xake. Margins scale with the futility margin,
//! which is how they carry over to another game's evaluation units.

use super::ordering::{FEW_MOVES, Picked};
use super::score::is_decided;
use super::search::{Node, NodeInfo};
use super::table::Bound;
use super::worker::Worker;
use crate::machine::Instructions;
use crate::{Evaluator, Game};

/// Ways to search deeper that can miss the best move at a given depth. All are off by default.
///
/// ```
/// use oihan_search::alphabeta::Pruning;
///
/// let cautious = Pruning::all(100).null_move(false);
/// assert!(cautious.reductions && !cautious.null_move);
/// ```
#[derive(Clone, Copy, PartialEq, Eq, Debug, Default)]
#[cfg_attr(feature = "serde", derive(serde::Serialize, serde::Deserialize))]
#[cfg_attr(feature = "serde", serde(default))]
#[non_exhaustive]
pub struct Pruning {
    /// Cut a node off when even passing is good enough. It needs [`Game::pass`].
    /// A shallow search of the real moves verifies the cut-off, so a position in which every move
    /// hurts (a zugzwang) is found at some depth.
    pub null_move: bool,
    /// Null moves with up to this depth left are trusted without verification; 0 by default. That
    /// saves nodes in a game whose `pass` already avoids most zugzwangs.
    pub unverified_depth: u32,
    /// Search late quiet moves less deeply, and again in full if they surprise. It is the one to
    /// try first, and by itself, in a game with few moves.
    pub reductions: bool,
    /// Near the leaves, skip nodes and quiet moves whose evaluation is outside the window by this
    /// much for each ply.
    pub futility: Option<i32>,
    /// Near the leaves, skip the last quiet moves and the noisy moves that lose material. Beyond
    /// the depth limit, follow only the best noisy move while they take most of the search.
    pub late_moves: bool,
    /// Search a move deeper when it is clearly the only good one.
    pub singular_extensions: bool,
}

impl Pruning {
    /// Everything on, with this futility margin. What a good quiet move can gain is a good start.
    pub fn all(futility: i32) -> Pruning {
        Pruning {
            null_move: true,
            unverified_depth: 0,
            reductions: true,
            futility: Some(futility),
            late_moves: true,
            singular_extensions: true,
        }
    }

    /// Turns null moves on or off.
    #[must_use]
    pub fn null_move(mut self, on: bool) -> Pruning {
        self.null_move = on;
        self
    }

    /// Sets the depth up to which null moves are trusted.
    #[must_use]
    pub fn unverified_depth(mut self, depth: u32) -> Pruning {
        self.unverified_depth = depth;
        self
    }

    /// Turns reductions on or off.
    #[must_use]
    pub fn reductions(mut self, on: bool) -> Pruning {
        self.reductions = on;
        self
    }

    /// Sets the futility margin, or turns futility pruning off.
    #[must_use]
    pub fn futility(mut self, margin: Option<i32>) -> Pruning {
        self.futility = margin;
        self
    }

    /// Turns the skipping of late moves on or off.
    #[must_use]
    pub fn late_moves(mut self, on: bool) -> Pruning {
        self.late_moves = on;
        self
    }

    /// Turns singular extensions on or off.
    #[must_use]
    pub fn singular_extensions(mut self, on: bool) -> Pruning {
        self.singular_extensions = on;
        self
    }

    /// Whether every move is searched to the full depth.
    pub(super) fn is_off(&self) -> bool {
        self.unverified_depth(0) == Pruning::default()
    }

    /// Whether every move is searched, if not to the full depth.
    pub(super) fn is_full_width(&self) -> bool {
        self.reductions(false).is_off()
    }

    #[inline(always)]
    pub(super) fn needs_estimates(&self) -> bool {
        self.null_move || self.futility.is_some() || self.late_moves
    }
}

/// Deeper than this, the static evaluation says too little about a node to prune by.
const FUTILITY_DEPTH: i32 = 8;
/// What a noisy move may lose for each ply and still be tried, if there is no futility margin.
const DEFAULT_LOSS_MARGIN: i32 = 100;
/// This many moves, and the square of the depth, are tried before the rest count as late.
const EARLY_MOVES: i32 = 4;

/// At depth 1 the real moves cost hardly more than a pass.
const NULL_MOVE_DEPTH: i32 = 2;
/// A pass is searched this much shallower than its node, and a ply more for each 4 of depth.
const NULL_MOVE_REDUCTION: i32 = 4;
/// The pass is searched a ply less for each so many futility margins that the node is above beta.
const MARGINS_PER_PLY: i32 = 3;
const MOST_SURPLUS_PLIES: i32 = 3;

/// From here a node without a table move is large enough that finding one first pays.
const UNORDERED_DEPTH: i32 = 4;

/// Below this depth the test of the other moves costs more than the extension gains.
const SINGULAR_DEPTH: i32 = 6;
/// The table's score is trusted if it is at most this much shallower than the node.
const SINGULAR_TABLE_LAG: i32 = 3;
/// For each ply, the other moves must be worse by the futility margin divided by this.
const SINGULAR_DIVISOR: i32 = 32;
const DEFAULT_SINGULAR_MARGIN: i32 = 64;

/// Reductions are summed in fractions of a ply.
const PLY: i32 = 1024;
/// Every late move loses a little over one ply.
const BASE_REDUCTION: i32 = 1300;
/// Move statistics count up to this, which is worth about two and a half plies.
const STATISTICS_LIMIT: i32 = 30_000;
const STATISTICS_DIVISOR: i32 = 12;

/// Statically ordered moves have no history to go by, so each late one loses the same: a turn for
/// each side, which keeps the scores comparable. More did worse in Connect Four matches.
const FIXED_REDUCTION: i32 = 2;
/// From here a reduced move still gets a reply.
const FIXED_REDUCTION_DEPTH: i32 = FIXED_REDUCTION + 2;

/// What a search of all moves but the table's says about that one.
pub enum SingularTest {
    /// Search it this much deeper, which may be nothing or less.
    Extension(i32),
    /// Another move beats beta as well, so the node can return this score.
    CutOff(i32),
}

/// 32 times the natural logarithm, roughly, in integers so that every machine builds the same tree.
#[inline(always)]
fn log(n: i32) -> i32 {
    let n = n.max(1);
    let whole = n.ilog2() as i32;
    let fraction = ((n << 5) >> whole) - 32;

    // 23/32 is close to ln 2.
    (whole * 32 + fraction) * 23 / 32
}

impl<G: Game, E: Evaluator<G>, I: Instructions> Worker<'_, G, E, I> {
    /// Reverse futility and the null move: two reasons to believe in a cut-off without a full
    /// search of any move.
    #[inline(always)]
    pub fn prune_node(
        &mut self,
        position: &G::Position,
        node: &Node,
        info: &NodeInfo,
    ) -> Option<i32> {
        let estimate = info.estimate.filter(|_| !is_decided(node.beta))?;

        // A bound from the table improves on the evaluation if it lies on its far side.
        let guess = match info.entry {
            Some(entry) if entry.cuts_off(estimate, estimate) => entry.score,
            _ => estimate,
        };
        if guess < node.beta || is_decided(guess) {
            return None;
        }
        let surplus = guess - node.beta;

        if let Some(margin) = self.options.pruning.futility
            && node.depth <= FUTILITY_DEPTH
        {
            let half_plies = 2 * node.depth - i32::from(info.improving);
            if surplus >= margin * half_plies / 2 {
                // Nothing has confirmed the guess, so only half of its surplus is claimed.
                return Some(node.beta + surplus / 2);
            }
        }

        self.try_null_move(position, node, info, surplus)
    }

    #[inline(always)]
    fn try_null_move(
        &mut self,
        position: &G::Position,
        node: &Node,
        info: &NodeInfo,
        surplus: i32,
    ) -> Option<i32> {
        let pruning = self.options.pruning;
        let follows_pass = self.thread.stack[node.ply].since_pass == 0;
        if !pruning.null_move || node.depth < NULL_MOVE_DEPTH || follows_pass {
            return None;
        }
        let passed = self.game.pass(position)?;

        let surplus_plies = match pruning.futility {
            Some(margin) => (surplus / (MARGINS_PER_PLY * margin)).min(MOST_SURPLUS_PLIES),
            None => 0,
        };
        let depth = node.depth - NULL_MOVE_REDUCTION - node.depth / 4 - surplus_plies;

        self.table.prefetch(self.game.key(&passed));
        self.make_move(position, None, &passed, node.ply);
        let score = -self.search::<false>(&passed, node.scout(depth, !node.cut));
        self.unmake_move(node.ply);
        if score < node.beta {
            return None;
        }

        // In a zugzwang the pass is better than every real move, so one must do as well.
        if depth >= 0 && node.depth as u32 > pruning.unverified_depth {
            let verification = Node {
                depth: depth + 1,
                ..*node
            };
            if self.search_moves::<false>(position, verification, info) < node.beta {
                return None;
            }
        }

        // A win that starts with a pass is no win.
        Some(if is_decided(score) { node.beta } else { score })
    }

    /// Internal iterative reduction: without a move from the table the ordering is poor, and a
    /// shallower search finds one cheaply. Statically ordered moves need none.
    #[inline(always)]
    pub fn is_poorly_ordered<const PV: bool>(&self, node: &Node, info: &NodeInfo) -> bool {
        self.options.pruning.reductions
            && node.depth >= UNORDERED_DEPTH
            && (PV || node.cut)
            && info.table_move().is_none()
            && !(self.is_full_width && self.thread.stack[node.ply].picker.had_few_quiets())
    }

    /// Singular extension: the table's move gets one more ply if every other move is clearly worse.
    #[inline(always)]
    pub fn test_singular(
        &mut self,
        position: &G::Position,
        node: &Node,
        info: &NodeInfo,
    ) -> SingularTest {
        let pruning = self.options.pruning;
        let applies = pruning.singular_extensions
            && node.depth >= SINGULAR_DEPTH
            // Extensions may double a line's length, and no more.
            && (node.ply as i32) < 2 * self.root_depth
            && info.excluded.is_none();
        let trusted_entry = info.entry.filter(|entry| {
            applies
                && entry.move_id.is_some()
                && entry.bound != Bound::Upper
                && entry.depth >= node.depth - SINGULAR_TABLE_LAG
                && !is_decided(entry.score)
        });
        let Some(entry) = trusted_entry else {
            return SingularTest::Extension(0);
        };

        let margin = pruning.futility.unwrap_or(DEFAULT_SINGULAR_MARGIN);
        let singular_beta = entry.score - node.depth * margin / SINGULAR_DIVISOR;
        let others = Node {
            depth: (node.depth - 1) / 2,
            alpha: singular_beta - 1,
            beta: singular_beta,
            ..*node
        };
        let without_it = NodeInfo {
            excluded: entry.move_id,
            ..*info
        };

        if self.search_moves::<false>(position, others, &without_it) < singular_beta {
            SingularTest::Extension(1)
        } else if singular_beta >= node.beta {
            SingularTest::CutOff(singular_beta)
        } else if entry.score >= node.beta {
            // A cut-off is likely and another move is nearly as good, so this one matters less.
            SingularTest::Extension(-1)
        } else {
            SingularTest::Extension(0)
        }
    }

    /// Late move and futility pruning: whether to skip a move. It may also end the node's quiet
    /// moves.
    #[inline(always)]
    pub fn skips(
        &mut self,
        picked: &Picked<G::Move>,
        searched: i32,
        node: &Node,
        info: &NodeInfo,
    ) -> bool {
        let pruning = self.options.pruning;
        if info.estimate.is_none() || node.depth > FUTILITY_DEPTH {
            return false;
        }

        if !picked.quiet {
            let bearable_loss = pruning.futility.unwrap_or(DEFAULT_LOSS_MARGIN) * node.depth;
            return pruning.late_moves && picked.priority < -bearable_loss;
        }

        let mut early_moves = EARLY_MOVES + node.depth * node.depth;
        if !info.improving {
            early_moves /= 2;
        }
        let is_late = pruning.late_moves && searched >= early_moves;

        let skips = is_late || self.quiet_ceiling(node, info).is_some();
        self.thread.stack[node.ply].picker.wants_quiets = !skips;
        skips
    }

    /// The most that a quiet move is expected to reach, if that is too little to matter.
    #[inline(always)]
    pub fn quiet_ceiling(&self, node: &Node, info: &NodeInfo) -> Option<i32> {
        let ceiling = info.estimate? + self.options.pruning.futility? * (node.depth + 1);
        let is_futile =
            node.depth <= FUTILITY_DEPTH && ceiling <= node.alpha && !is_decided(node.alpha);
        is_futile.then_some(ceiling)
    }

    /// Late move reduction: how many plies less to search a move that is not the node's first.
    #[inline(always)]
    pub fn reduction<const PV: bool>(
        &self,
        picked: &Picked<G::Move>,
        searched: i32,
        node: &Node,
        info: &NodeInfo,
    ) -> i32 {
        let is_good_noisy = !picked.quiet && picked.priority >= 0;
        let is_early = searched <= i32::from(PV);
        if !self.options.pruning.reductions || node.depth < 2 || is_early || is_good_noisy {
            return 0;
        }

        if self.is_full_width && self.thread.stack[node.ply].picker.orders_statically() {
            let is_deep = node.depth >= FIXED_REDUCTION_DEPTH;
            return if is_deep { FIXED_REDUCTION } else { 0 };
        }

        // 7/16 of a ply for each unit of ln(depth) × ln(moves).
        let lateness = log(node.depth) * log(searched + 1) * 7 / 16;
        let merit = if picked.quiet {
            picked.priority.clamp(-STATISTICS_LIMIT, STATISTICS_LIMIT) / STATISTICS_DIVISOR
        } else {
            PLY
        };
        let node_kind = PLY * (i32::from(node.cut) - i32::from(PV));
        let decline = PLY / 2 * i32::from(!info.improving);

        let reduction = (BASE_REDUCTION + lateness + node_kind + decline - merit) / PLY;
        reduction.clamp(0, node.depth - 2)
    }

    /// [`Worker::reduction`] for the root's move at `index`. It is gentler, as the root has few
    /// nodes and its mistakes are played. With few moves at full width there is none.
    pub fn root_reduction(&self, index: usize, depth: i32) -> i32 {
        let is_among_few = self.is_full_width && index < FEW_MOVES;
        if !self.options.pruning.reductions || depth < 3 || is_among_few {
            return 0;
        }
        let lateness = index.ilog2() * depth.ilog2() / 4;
        (lateness as i32).min(depth - 2)
    }
}
