//! A copy of the tree, to be walked at leisure.

use std::ops::Range;
use std::sync::atomic::Ordering::Relaxed;

use super::tree::{Action, ROOT, Tree};

/// What the simulations through one node have found, for the player whose move or roll leads there.
#[derive(Clone, Copy, PartialEq, Debug)]
#[cfg_attr(feature = "serde", derive(serde::Serialize, serde::Deserialize))]
#[non_exhaustive]
pub struct Statistics {
    /// How many there were.
    pub visits: u32,
    /// Their mean, or the final score if that is proved.
    pub value: Option<f64>,
    /// Whether the value is what perfect play gives.
    pub proved: bool,
    /// The move's share of the priors, or the roll's probability.
    pub prior: f32,
}

/// A node of a [`Snapshot`].
#[derive(Clone, Debug)]
#[non_exhaustive]
pub struct Branch<M, R> {
    /// The move that leads here, unless a roll does.
    pub mv: Option<M>,
    /// The roll that leads here, unless a move does.
    pub roll: Option<R>,
    /// What is known of it.
    pub statistics: Statistics,
    pub(crate) children: Range<usize>,
}

/// A searcher's tree as it was at one moment.
///
/// ```
#[doc = include_str!("../doc/stones.md")]
/// use oihan_search::Limits;
/// use oihan_search::mcts::{Options, Playouts, Searcher};
///
/// let mut searcher = Searcher::new(Stones, Playouts, Options::default())?;
/// searcher.search(&50, &[], &Limits::new().nodes(300), |_| {})?;
///
/// let tree = searcher.tree();
/// let first = &tree.first_moves()[0];
/// assert!(tree.after(first).iter().all(|reply| reply.statistics.visits < first.statistics.visits));
/// # Ok::<(), oihan_search::Error>(())
/// ```
#[derive(Clone, Debug)]
pub struct Snapshot<M, R> {
    /// The root is first.
    pub(crate) nodes: Vec<Branch<M, R>>,
}

impl<M: Copy, R: Copy> Snapshot<M, R> {
    pub(super) fn of(tree: &Tree<M, R>) -> Self {
        // A repetition is scored as a draw, which is right only for the root's value.
        let trusts_proofs = !tree.has_repetitions.load(Relaxed);

        // The list of the nodes to copy grows as it is read, so that children stay side by side.
        let mut sources = vec![ROOT];
        let mut nodes = Vec::with_capacity(tree.len());
        while let Some(&source) = sources.get(nodes.len()) {
            let node = tree.node(source);
            let first_child = sources.len();
            sources.extend(node.children().map_or(0..0, |children| children.indices()));

            let edge = (source != ROOT).then(|| node.edge());
            let (mv, roll) = match edge.map(|edge| edge.action) {
                Some(Action::Move(mv)) => (Some(mv), None),
                Some(Action::Roll(roll)) => (None, Some(roll)),
                None => (None, None),
            };
            let proved = trusts_proofs && node.bounds().is_point();
            let statistics = Statistics {
                visits: node.visits(),
                value: if proved {
                    Some(node.bounds().least.into())
                } else {
                    node.mean()
                },
                proved,
                prior: edge.map_or(1.0, |edge| edge.share),
            };
            let children = first_child..sources.len();
            nodes.push(Branch {
                mv,
                roll,
                statistics,
                children,
            });
        }
        Snapshot { nodes }
    }

    /// The moves of the position that was searched, in no particular order.
    pub fn first_moves(&self) -> &[Branch<M, R>] {
        self.after(&self.nodes[0])
    }

    /// The moves or rolls after one of its branches, if the search has gone on there.
    pub fn after(&self, branch: &Branch<M, R>) -> &[Branch<M, R>] {
        &self.nodes[branch.children.clone()]
    }
}
