//! The line from the root to the position being searched. It is kept here and not on the call
//! stack, because a game can be thousands of plies long.

use crate::hashing::slot;
use crate::span::Span;

const SLOTS: usize = 1024;

/// A position on the line, which asks: can its side to move score at least `target`?
pub struct Frame {
    pub key: u64,
    pub target: i32,
    /// What the game knows of its value.
    pub known: Span,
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
    pub nodes_before: u64,
}

/// The frames, with an index from keys to them.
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
            newest: vec![None; SLOTS],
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
        let newest = &mut self.newest[slot(frame.key, SLOTS)];
        self.older.push(newest.replace(index));
        self.frames.push(frame);
    }

    #[inline(always)]
    pub fn pop(&mut self) -> Option<Frame> {
        let frame = self.frames.pop()?;
        self.newest[slot(frame.key, SLOTS)] = self.older.pop()?;
        Some(frame)
    }

    /// The frame that asks this very question, if there is one.
    #[inline(always)]
    pub fn find(&mut self, key: u64, target: i32) -> Option<&mut Frame> {
        let mut index = self.newest[slot(key, SLOTS)]? as usize;
        while self.frames[index].key != key || self.frames[index].target != target {
            index = self.older[index]? as usize;
        }
        Some(&mut self.frames[index])
    }
}
