//! One node of the tree. Threads share it without a lock.
//!
//! Its values belong to the *chooser*: the player whose move or roll leads to it.

use std::ops::Range;
use std::sync::OnceLock;
use std::sync::atomic::Ordering::{Acquire, Relaxed, Release};
use std::sync::atomic::{AtomicI64, AtomicU32, AtomicU64};

use crate::MAX_SCORE;
use crate::span::Span;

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
const RIPE: u64 = 1;

pub struct Node<M, R> {
    pub edge: OnceLock<Edge<M, R>>,
    /// Simulations through it, those under way included.
    visits: AtomicU32,
    sum: AtomicI64,
    span: AtomicU32,
    children: AtomicU64,
}

impl<M, R> Default for Node<M, R> {
    fn default() -> Self {
        Node {
            edge: OnceLock::new(),
            visits: AtomicU32::new(0),
            sum: AtomicI64::new(0),
            span: AtomicU32::new(pack(Span::within(MAX_SCORE))),
            children: AtomicU64::new(0),
        }
    }
}

#[inline(always)]
fn pack(span: Span) -> u32 {
    u32::from(span.least as u16) | u32::from(span.most as u16) << 16
}

#[inline(always)]
fn unpack(bits: u32) -> Span {
    Span {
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
    pub fn span(&self) -> Span {
        unpack(self.span.load(Relaxed))
    }

    /// Adds to what is proved, and says whether that was news.
    #[inline(always)]
    pub fn narrow(&self, span: Span) -> bool {
        let narrowed = |old| Some(pack(unpack(old).and(span))).filter(|&new| new != old);
        self.span.fetch_update(Relaxed, Relaxed, narrowed).is_ok()
    }

    pub fn forget_proof(&mut self, max_score: i32) {
        self.span = AtomicU32::new(pack(Span::within(max_score)));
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
    pub fn adopt(&self, children: Children) {
        let if_childless = |old| (old <= RIPE).then_some(children.pack());
        let _ = self.children.fetch_update(Release, Relaxed, if_childless);
    }

    /// Points at the children's new place.
    pub fn move_children(&mut self, children: Children) {
        self.children = AtomicU64::new(children.pack());
    }

    #[inline(always)]
    pub fn is_ripe(&self) -> bool {
        self.children.load(Relaxed) == RIPE
    }

    #[inline(always)]
    pub fn ripen(&self) {
        let _ = self.children.compare_exchange(0, RIPE, Relaxed, Relaxed);
    }
}
