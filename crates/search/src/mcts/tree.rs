//! The tree, which threads share without a lock. Its nodes are in one array, where children lie
//! side by side and after their parent.
//!
//! A node's values belong to the *chooser*: the player whose move or roll leads to it.

use std::cmp::Reverse;
use std::collections::BinaryHeap;
use std::ops::Range;
use std::sync::OnceLock;
use std::sync::atomic::Ordering::{Acquire, Relaxed, Release};
use std::sync::atomic::{AtomicBool, AtomicI64, AtomicU32, AtomicU64, AtomicUsize};

use crate::MAX_SCORE;
use crate::bounds::Bounds;

/// Values are summed as integers, in these parts of a point. 2^32 of the greatest still fit.
const PARTS: f64 = 65_536.0;

#[derive(Clone, Copy)]
pub enum Action<M, R> {
    Move(M),
    Roll(R),
}

/// How a node is reached from its parent.
#[derive(Clone, Copy)]
pub struct Edge<M, R> {
    pub action: Action<M, R>,
    /// A move's prior or a roll's probability.
    pub share: f32,
}

/// How a node chooses among its children.
#[derive(Clone, Copy, PartialEq, Eq)]
pub enum Policy {
    Uct,
    Puct,
    Chance,
}

/// Where a node's children lie in the tree.
#[derive(Clone, Copy)]
pub struct Children {
    pub first: usize,
    pub count: usize,
    pub policy: Policy,
}

impl Children {
    const COUNT: u32 = 32;
    const POLICY: u32 = 62;
    const COUNT_MASK: u64 = (1 << (Children::POLICY - Children::COUNT)) - 1;

    #[inline(always)]
    pub fn indices(self) -> Range<usize> {
        self.first..self.first + self.count
    }

    fn pack(self) -> u64 {
        self.first as u64
            | (self.count as u64) << Children::COUNT
            | (self.policy as u64) << Children::POLICY
    }

    #[inline(always)]
    fn unpack(bits: u64) -> Option<Children> {
        const POLICIES: [Policy; 4] = [Policy::Uct, Policy::Puct, Policy::Chance, Policy::Chance];
        let count = (bits >> Children::COUNT & Children::COUNT_MASK) as usize;

        (count > 0).then_some(Children {
            first: bits as u32 as usize,
            count,
            policy: POLICIES[(bits >> Children::POLICY) as usize],
        })
    }
}

/// The `children` of a node that has been valued once, and gets them at its next visit. Most nodes
/// never have one, so this saves most of the memory.
const EXPANDABLE: u64 = 1;

pub struct Node<M, R> {
    edge: OnceLock<Edge<M, R>>,
    /// Simulations through it, those under way included.
    visits: AtomicU32,
    sum: AtomicI64,
    bounds: AtomicU32,
    children: AtomicU64,
}

impl<M, R> Default for Node<M, R> {
    fn default() -> Self {
        Node {
            edge: OnceLock::new(),
            visits: AtomicU32::new(0),
            sum: AtomicI64::new(0),
            bounds: AtomicU32::new(pack(Bounds::within(MAX_SCORE))),
            children: AtomicU64::new(0),
        }
    }
}

#[inline(always)]
fn pack(bounds: Bounds) -> u32 {
    u32::from(bounds.least as u16) | u32::from(bounds.most as u16) << 16
}

#[inline(always)]
fn unpack(bits: u32) -> Bounds {
    Bounds {
        least: i32::from(bits as i16),
        most: i32::from((bits >> 16) as i16),
    }
}

impl<M: Copy, R: Copy> Node<M, R> {
    #[inline(always)]
    pub fn edge(&self) -> Edge<M, R> {
        *self
            .edge
            .get()
            .expect("a child has its edge before it is seen")
    }

    #[inline(always)]
    pub fn visits(&self) -> u32 {
        self.visits.load(Relaxed)
    }

    /// The sum of its simulations' values.
    #[inline(always)]
    pub fn sum(&self) -> f64 {
        self.sum.load(Relaxed) as f64 / PARTS
    }

    #[inline(always)]
    pub fn mean(&self) -> Option<f64> {
        let visits = self.visits();
        (visits > 0).then(|| self.sum() / f64::from(visits))
    }

    /// Adds to the visits and the sum. A lone thread spares itself the locked instructions.
    #[inline(always)]
    pub fn add(&self, visits: i32, value: f64, is_shared: bool) {
        let parts = (value * PARTS) as i64;
        if is_shared {
            if visits != 0 {
                self.visits.fetch_add(visits as u32, Relaxed);
            }
            self.sum.fetch_add(parts, Relaxed);
        } else {
            let visits = self.visits().wrapping_add_signed(visits);
            self.visits.store(visits, Relaxed);
            self.sum.store(self.sum.load(Relaxed) + parts, Relaxed);
        }
    }

    /// What is proved about the final score.
    #[inline(always)]
    pub fn bounds(&self) -> Bounds {
        unpack(self.bounds.load(Relaxed))
    }

    /// Adds to what is proved, and says whether that was news.
    #[inline(always)]
    pub fn narrow(&self, bounds: Bounds) -> bool {
        let narrowed = |old| Some(pack(unpack(old).and(bounds))).filter(|&new| new != old);
        self.bounds.fetch_update(Relaxed, Relaxed, narrowed).is_ok()
    }

    pub fn forget_proof(&mut self, max_score: i32) {
        self.bounds = AtomicU32::new(pack(Bounds::within(max_score)));
    }

    pub fn forget_visits(&mut self) {
        self.visits = AtomicU32::new(0);
        self.sum = AtomicI64::new(0);
    }

    #[inline(always)]
    pub fn children(&self) -> Option<Children> {
        Children::unpack(self.children.load(Acquire))
    }

    /// Shows the children to other threads, unless one of those was faster.
    fn set_children(&self, children: Children) {
        let if_childless = |old| (old <= EXPANDABLE).then_some(children.pack());
        let _ = self.children.fetch_update(Release, Relaxed, if_childless);
    }

    /// Points at the children's new place.
    fn move_children(&mut self, children: Children) {
        self.children = AtomicU64::new(children.pack());
    }

    #[inline(always)]
    pub fn is_expandable(&self) -> bool {
        self.children.load(Relaxed) == EXPANDABLE
    }

    #[inline(always)]
    pub fn mark_expandable(&self) {
        let _ = self
            .children
            .compare_exchange(0, EXPANDABLE, Relaxed, Relaxed);
    }
}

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
    is_out_of_room: AtomicBool,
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
            is_out_of_room: AtomicBool::new(false),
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
        self.is_out_of_room = AtomicBool::new(false);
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
            self.is_out_of_room.store(true, Relaxed);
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
        self.node(parent).set_children(children);
    }

    /// What the children prove for the player to move or roll.
    pub fn bounds_of(&self, children: Children) -> Bounds {
        let spans = self.nodes_of(children).iter().map(Node::bounds);
        let combined = match children.policy {
            Policy::Chance => spans.reduce(Bounds::or),
            Policy::Uct | Policy::Puct => spans.reduce(Bounds::best_of),
        };
        combined.expect("an expanded node has a child")
    }

    /// Whether the threads should pause, so that it can [`grow`](Tree::grow).
    #[inline(always)]
    pub fn wants_to_grow(&self) -> bool {
        self.is_out_of_room.load(Relaxed) && self.nodes.len() < self.most_nodes
    }

    #[inline(always)]
    pub fn is_full(&self) -> bool {
        self.is_out_of_room.load(Relaxed) && self.nodes.len() == self.most_nodes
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
        self.is_out_of_room = AtomicBool::new(false);
    }

    /// Keeps only the subtree of `root`, sliding it to the front in place.
    pub fn reroot(&mut self, root: usize, max_score: i32) {
        if root == ROOT {
            return;
        }
        self.nodes.swap(ROOT, root);
        let mut used = 1;

        // Siblings move in the order in which they lie, so none overwrites one that is still to
        // come.
        let mut waiting = BinaryHeap::new();
        waiting.extend(self.siblings_under(ROOT));
        while let Some(Reverse(Siblings { parent, .. })) = waiting.pop() {
            let old = self.nodes[parent]
                .children()
                .expect("a parent has children");
            self.nodes[parent].move_children(Children { first: used, ..old });

            for index in old.indices() {
                self.nodes.swap(used, index);
                waiting.extend(self.siblings_under(used));
                used += 1;
            }
        }

        let old_len = self.len();
        self.nodes[used..old_len].fill_with(Node::default);
        self.used = Used(AtomicUsize::new(used));
        self.is_out_of_room = AtomicBool::new(false);

        self.root_recurs = AtomicBool::new(false);
        if std::mem::take(self.has_repetitions.get_mut()) {
            for node in &mut self.nodes[..used] {
                node.forget_proof(max_score);
            }
        }
    }

    fn siblings_under(&self, parent: usize) -> Option<Reverse<Siblings>> {
        let first_child = self.nodes[parent].children()?.first;
        Some(Reverse(Siblings {
            first_child,
            parent,
        }))
    }
}

/// Children that have yet to follow their parent to its new place.
#[derive(PartialEq, Eq, PartialOrd, Ord)]
struct Siblings {
    first_child: usize,
    parent: usize,
}

/// A thread holds back at most this many simulations.
const SIMULATIONS_HELD: u32 = 16;
/// A node is busy when all that the threads can hold back is at most this fraction of its visits.
const BUSY_RATIO: u32 = 8;
/// Enough for the busy nodes on the few paths that the held simulations take.
const SLOTS: usize = 64;

/// What is held back from one node.
#[derive(Clone, Copy, Default)]
struct Update {
    node: usize,
    visits: i32,
    value: f64,
}

impl Update {
    #[inline(always)]
    fn apply<M: Copy, R: Copy>(self, tree: &Tree<M, R>) {
        if self.visits != 0 || self.value != 0.0 {
            tree.node(self.node).add(self.visits, self.value, true);
        }
    }
}

/// A thread's additions to the busiest nodes, held back to be made together.
///
/// Every simulation passes through the nodes near the root, and a write there makes each other
/// thread fetch the node again, which can cost more than a playout. A few simulations hardly move
/// such a node's mean, so it can wait for them.
pub struct UpdateBuffer {
    is_threaded: bool,
    busy_visits: u32,
    updates: [Update; SLOTS],
    simulations: u32,
}

impl UpdateBuffer {
    pub fn new(threads: usize, batch: usize) -> UpdateBuffer {
        // A batch must see its own virtual losses, or all its simulations would take one path.
        let busy_visits = match batch {
            1 => BUSY_RATIO * SIMULATIONS_HELD * threads as u32,
            _ => u32::MAX,
        };
        UpdateBuffer {
            is_threaded: threads > 1,
            busy_visits,
            updates: [Update::default(); SLOTS],
            simulations: 0,
        }
    }

    /// Adds to a node's visits and sum, now or by the next [`UpdateBuffer::flush`].
    #[inline(always)]
    pub fn add<M: Copy, R: Copy>(
        &mut self,
        tree: &Tree<M, R>,
        index: usize,
        visits: i32,
        value: f64,
    ) {
        let node = tree.node(index);
        if !self.is_threaded || node.visits() < self.busy_visits {
            return node.add(visits, value, self.is_threaded);
        }

        let update = &mut self.updates[index % SLOTS];
        if update.node != index {
            std::mem::take(update).apply(tree);
            update.node = index;
        }
        update.visits += visits;
        update.value += value;
    }

    /// Counts a finished simulation, and flushes if it is time.
    #[inline(always)]
    pub fn count_simulation<M: Copy, R: Copy>(&mut self, tree: &Tree<M, R>) {
        self.simulations += u32::from(self.is_threaded);
        if self.simulations == SIMULATIONS_HELD {
            self.flush(tree);
        }
    }

    /// Makes all the additions that were held back.
    pub fn flush<M: Copy, R: Copy>(&mut self, tree: &Tree<M, R>) {
        for update in &mut self.updates {
            std::mem::take(update).apply(tree);
        }
        self.simulations = 0;
    }
}
