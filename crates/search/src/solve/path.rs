//! The line that a depth-first search is on.

use crate::bounds::Bounds;
use crate::hashing::slot;

/// The size of the index of a path.
const PATH_SLOTS: usize = 1024;

/// A position on the line, which asks: can its side to move score at least `target`?
pub struct Frame {
    pub key: u64,
    pub target: i32,
    /// What the game knows of its value.
    pub known: Bounds,
    /// Its own index among the children, unless it is the root.
    pub own: Option<usize>,
    /// Its children start here, and those still to be searched at `next_child`.
    pub first_child: usize,
    pub next_child: usize,
    /// The most that any move refuted so far can score.
    pub ceiling: i32,
    /// One of those refutations rests on an assumption.
    pub assumed: bool,
    /// A line below it has come back to it.
    pub recurred: bool,
    /// Threads share out its children.
    pub is_shared: bool,
    /// Only its first child is in its place, since that may make a costly ordering needless.
    pub is_unordered: bool,
    pub nodes_before: u64,
}

/// The line from the root to the position being searched, with an index from keys to its frames. It
/// is kept here and not on the call stack, because a game can be thousands of plies long.
pub struct Path {
    frames: Vec<Frame>,
    /// By slot, the deepest frame with a key there.
    newest: Vec<Option<u32>>,
    /// By frame, the next one above it in the same slot.
    older: Vec<Option<u32>>,
}

impl Path {
    pub fn new() -> Path {
        Path {
            frames: Vec::new(),
            newest: vec![None; PATH_SLOTS],
            older: Vec::new(),
        }
    }

    #[inline(always)]
    pub fn plies(&self) -> usize {
        self.frames.len()
    }

    #[inline(always)]
    pub fn top(&mut self) -> &mut Frame {
        self.frames.last_mut().expect("the root is on the path")
    }

    #[inline(always)]
    pub fn push(&mut self, frame: Frame) {
        let index = self.frames.len() as u32;
        let newest = &mut self.newest[slot(frame.key, PATH_SLOTS)];
        self.older.push(newest.replace(index));
        self.frames.push(frame);
    }

    #[inline(always)]
    pub fn pop(&mut self) -> Option<Frame> {
        let frame = self.frames.pop()?;
        self.newest[slot(frame.key, PATH_SLOTS)] = self.older.pop()?;
        Some(frame)
    }

    /// The frame that has this very test, if there is one.
    #[inline(always)]
    pub fn find(&mut self, key: u64, target: i32) -> Option<&mut Frame> {
        let mut index = self.newest[slot(key, PATH_SLOTS)]? as usize;
        while self.frames[index].key != key || self.frames[index].target != target {
            index = self.older[index]? as usize;
        }
        Some(&mut self.frames[index])
    }
}
