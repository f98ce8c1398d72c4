//! Where a depth-first search was when it stopped, so that it can go straight on from there.

/// Tests to the full depth and to a lesser one take turns, and each has its pause.
const KEPT: usize = 2;

/// What tells one test from another.
#[derive(Clone, Copy, PartialEq, Eq)]
pub struct Question {
    pub key: u64,
    pub target: i32,
    pub plies: Option<usize>,
}

/// What a search has assumed so far.
#[derive(Clone, Copy, Default)]
pub struct Assumptions {
    /// It marks their entries in the table, and is drawn at the first.
    pub salt: Option<u64>,
    /// One has turned out wrong, or can no longer be checked.
    pub contradicted: bool,
    pub reached_depth_limit: bool,
}

/// A position of the line.
#[derive(Clone, Copy)]
pub struct PausedFrame {
    pub key: u64,
    /// Spent on it so far.
    pub nodes: u64,
    pub recurred: bool,
}

#[derive(Clone)]
pub struct Pause {
    pub question: Question,
    pub assumptions: Assumptions,
    /// From the root on.
    pub line: Vec<PausedFrame>,
}

/// One thread's latest pauses, the newest last.
#[derive(Clone, Default)]
pub struct Pauses(pub Vec<Pause>);

impl Pauses {
    pub fn take(&mut self, question: Question) -> Option<Pause> {
        let index = self.0.iter().position(|it| it.question == question)?;
        Some(self.0.remove(index))
    }

    /// The keys of the newest line, which begins with `key` even if the search never did.
    pub fn latest_line(&self, key: u64) -> Vec<u64> {
        match self.0.last().filter(|pause| pause.question.key == key) {
            Some(pause) => pause.line.iter().map(|frame| frame.key).collect(),
            None => vec![key],
        }
    }

    pub fn keep(&mut self, pause: Pause) {
        if self.0.len() >= KEPT {
            self.0.remove(0);
        }
        self.0.push(pause);
    }
}
