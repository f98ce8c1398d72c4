//! The hidden layer's sums for each ply of a search.

/// Two slots lie below the root's, so that every ply has a grandparent.
const ROOT: usize = 2;

/// Deeper than alpha-beta ever goes, so that it never has to wait for the stack to grow.
const INITIAL_SLOTS: usize = 256;

#[derive(Clone)]
struct Slot<T> {
    accumulator: T,
    /// Whether it holds a child of the node now above it.
    holds_sibling: bool,
}

/// An accumulator records the inputs that it has summed, so any will do to start from, and the
/// nearest is only the fastest.
#[derive(Clone)]
pub struct Stack<T> {
    slots: Vec<Slot<T>>,
    top: usize,
}

impl<T: Clone> Stack<T> {
    pub fn new(no_inputs: T) -> Stack<T> {
        let slot = Slot {
            accumulator: no_inputs,
            holds_sibling: false,
        };
        Stack {
            slots: vec![slot; INITIAL_SLOTS],
            top: ROOT,
        }
    }

    /// The current node's sibling, or else its grandparent, which has the same side to move.
    #[inline(always)]
    pub fn nearest(&self) -> &T {
        let index = if self.slots[self.top].holds_sibling {
            self.top
        } else {
            self.top - 2
        };
        &self.slots[index].accumulator
    }

    /// The current node's accumulator, to be filled.
    #[inline(always)]
    pub fn current(&mut self) -> &mut T {
        let slot = &mut self.slots[self.top];
        slot.holds_sibling = true;
        &mut slot.accumulator
    }

    /// Goes back to the root.
    pub fn reset(&mut self) {
        self.top = ROOT;
        self.slots[self.top + 1].holds_sibling = false;
    }

    #[inline(always)]
    pub fn push(&mut self) {
        self.top += 1;
        match self.slots.get_mut(self.top + 1) {
            Some(children) => children.holds_sibling = false,
            None => self.grow(),
        }
    }

    #[inline(always)]
    pub fn pop(&mut self) {
        self.top -= 1;
    }

    #[cold]
    fn grow(&mut self) {
        self.slots.extend_from_within(..);
    }
}
