//! The recent lessons.

use std::collections::VecDeque;

/// The newest lessons, from which batches are drawn.
pub struct ReplayBuffer<L> {
    lessons: VecDeque<L>,
}

impl<L> From<Vec<L>> for ReplayBuffer<L> {
    fn from(lessons: Vec<L>) -> Self {
        ReplayBuffer {
            lessons: lessons.into(),
        }
    }
}

impl<L> ReplayBuffer<L> {
    /// The lessons, the oldest first.
    pub fn lessons(&self) -> &VecDeque<L> {
        &self.lessons
    }

    /// Adds a lesson, and forgets the oldest beyond `capacity`.
    pub fn push(&mut self, lesson: L, capacity: usize) {
        while self.lessons.len() >= capacity.max(1) {
            self.lessons.pop_front();
        }
        self.lessons.push_back(lesson);
    }

    /// Forgets the lessons that are not to be kept.
    pub fn retain(&mut self, keep: impl Fn(&L) -> bool) {
        self.lessons.retain(keep);
    }

    /// Draws one of the newest `window` lessons. There must be one.
    pub fn draw(&self, window: usize, rng: &mut fastrand::Rng) -> &L {
        let age = rng.u32(..window.min(self.lessons.len()) as u32);
        &self.lessons[self.lessons.len() - 1 - age as usize]
    }
}
