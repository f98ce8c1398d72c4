//! The nodes, in one array. Children lie side by side, and after their parent.

use std::cmp::Reverse;
use std::collections::BinaryHeap;
use std::sync::atomic::{AtomicBool, AtomicUsize, Ordering::Relaxed};

use super::node::{Children, Edge, Node, Policy};
use crate::span::Span;

pub const ROOT: usize = 0;

/// Few enough that a short search starts at once.
const FIRST_NODES: usize = 1024;

/// A count on a cache line of its own, so that its changes do not slow the reading of other fields.
#[repr(align(128))]
struct Used(AtomicUsize);

pub struct Tree<M, R> {
    /// Those from `used` on are blank.
    nodes: Vec<Node<M, R>>,
    used: Used,
    most_nodes: usize,
    /// A node has been refused its children.
    is_cramped: AtomicBool,
    /// Some proof rests on a repetition, and so on where the root is.
    pub has_repetitions: AtomicBool,
    /// One of them is of the root itself.
    pub root_recurs: AtomicBool,
}

impl<M: Copy, R: Copy> Tree<M, R> {
    pub fn new(megabytes: usize) -> Self {
        let most_nodes = megabytes.saturating_mul(1 << 20) / size_of::<Node<M, R>>();
        let mut tree = Tree {
            nodes: Vec::new(),
            used: Used(AtomicUsize::new(0)),
            most_nodes: most_nodes.max(1),
            is_cramped: AtomicBool::new(false),
            has_repetitions: AtomicBool::new(false),
            root_recurs: AtomicBool::new(false),
        };
        tree.clear();
        tree
    }

    /// Leaves a blank root. The array shrinks too, since its size can change a search.
    pub fn clear(&mut self) {
        let len = FIRST_NODES.min(self.most_nodes);
        self.nodes.clear();
        self.nodes.resize_with(len, Node::default);

        self.used = Used(AtomicUsize::new(1));
        self.is_cramped = AtomicBool::new(false);
        self.has_repetitions = AtomicBool::new(false);
        self.root_recurs = AtomicBool::new(false);
    }

    pub fn len(&self) -> usize {
        self.used.0.load(Relaxed)
    }

    #[inline(always)]
    pub fn node(&self, index: usize) -> &Node<M, R> {
        &self.nodes[index]
    }

    pub fn root_mut(&mut self) -> &mut Node<M, R> {
        &mut self.nodes[ROOT]
    }

    #[inline(always)]
    pub fn nodes_of(&self, children: Children) -> &[Node<M, R>] {
        &self.nodes[children.indices()]
    }

    /// Gives `parent` its children, if there is room.
    #[inline(always)]
    pub fn expand(
        &self,
        parent: usize,
        policy: Policy,
        edges: impl ExactSizeIterator<Item = Edge<M, R>>,
    ) {
        let count = edges.len();
        let take_room = |used| Some(used + count).filter(|&end| end <= self.nodes.len());
        let Ok(first) = self.used.0.fetch_update(Relaxed, Relaxed, take_room) else {
            self.is_cramped.store(true, Relaxed);
            return;
        };

        let children = Children {
            first,
            count,
            policy,
        };
        for (child, edge) in self.nodes_of(children).iter().zip(edges) {
            child.edge.get_or_init(|| edge);
        }
        self.node(parent).adopt(children);
    }

    /// What the children prove for the player to move or roll.
    pub fn span_of(&self, children: Children) -> Span {
        let spans = self.nodes_of(children).iter().map(Node::span);
        let combined = match children.policy {
            Policy::Chance => spans.reduce(Span::or),
            Policy::Uct | Policy::Puct => spans.reduce(Span::best_of),
        };
        combined.expect("an expanded node has a child")
    }

    /// Whether the threads should pause, so that it can [`grow`](Tree::grow).
    #[inline(always)]
    pub fn wants_to_grow(&self) -> bool {
        self.is_cramped.load(Relaxed) && self.nodes.len() < self.most_nodes
    }

    #[inline(always)]
    pub fn is_full(&self) -> bool {
        self.is_cramped.load(Relaxed) && self.nodes.len() == self.most_nodes
    }

    /// Makes more room. If the system refuses the memory, the tree is full.
    pub fn grow(&mut self) {
        // Blanking a large step at once would overrun a time limit.
        const LARGEST_STEP: usize = 1 << 16;

        let len = self.nodes.len();
        let step = len.min(LARGEST_STEP).min(self.most_nodes - len);
        if self.nodes.try_reserve(step).is_err() {
            self.most_nodes = len;
            return;
        }

        self.nodes.resize_with(len + step, Node::default);
        self.is_cramped = AtomicBool::new(false);
    }

    /// Keeps only the subtree of `root`, sliding it to the front in place.
    pub fn reroot(&mut self, root: usize, max_score: i32) {
        if root == ROOT {
            return;
        }
        self.nodes.swap(ROOT, root);
        let mut used = 1;

        // Families move in the order in which they lie, so none overwrites one that is still to
        // come.
        let mut waiting = BinaryHeap::new();
        waiting.extend(self.family_of(ROOT));
        while let Some(Reverse(Family { parent, .. })) = waiting.pop() {
            let old = self.nodes[parent]
                .children()
                .expect("a family has children");
            self.nodes[parent].move_children(Children { first: used, ..old });

            for index in old.indices() {
                self.nodes.swap(used, index);
                waiting.extend(self.family_of(used));
                used += 1;
            }
        }

        let old_len = self.len();
        self.nodes[used..old_len].fill_with(Node::default);
        self.used = Used(AtomicUsize::new(used));
        self.is_cramped = AtomicBool::new(false);

        self.root_recurs = AtomicBool::new(false);
        if std::mem::take(self.has_repetitions.get_mut()) {
            for node in &mut self.nodes[..used] {
                node.forget_proof(max_score);
            }
        }
    }

    fn family_of(&self, parent: usize) -> Option<Reverse<Family>> {
        let first_child = self.nodes[parent].children()?.first;
        Some(Reverse(Family {
            first_child,
            parent,
        }))
    }
}

/// Children that have yet to follow their parent to its new place.
#[derive(PartialEq, Eq, PartialOrd, Ord)]
struct Family {
    first_child: usize,
    parent: usize,
}
