//! The solver's one question, a null-window *test*: can the side to move score at least `target`?
//!
//! Endless play is a draw, so in each test one side, the *attacker*, needs more than a draw and
//! must reach an ending.

/// How far one test is pursued.
#[derive(Clone, Copy)]
pub struct Horizon {
    pub plies: Option<usize>,
    /// A win counts only if it comes within `plies`. Otherwise one that is known serves too.
    pub is_strict: bool,
    /// The search pauses when the node count gets here.
    pub last_node: u64,
}

impl Horizon {
    /// Only what is forced within `plies`, if there is such a limit.
    pub fn strict(plies: Option<usize>) -> Horizon {
        Horizon {
            plies,
            is_strict: plies.is_some(),
            last_node: u64::MAX,
        }
    }

    /// The plies in which a win must come, for a position `ply` plies below the test's root.
    #[inline(always)]
    pub fn within(&self, ply: usize) -> Option<usize> {
        let plies = self.plies.filter(|_| self.is_strict)?;
        Some(plies - ply)
    }
}

/// How a test ended.
#[derive(Clone, Copy)]
pub enum TestResult {
    Proved(Answer),
    /// The attacker cannot succeed within the depth limit, which would give this bound.
    OutOfDepth(i32),
    /// A limit or the test's last node was reached, or another thread was faster.
    Stopped,
}

/// The answer for one position.
#[derive(Clone, Copy)]
pub struct Answer {
    /// A lower bound on the value if it reaches the target, and otherwise an upper bound.
    pub bound: i32,
    pub assumed: bool,
    /// The move that reaches the target.
    pub move_id: Option<u16>,
}

impl Answer {
    #[inline(always)]
    pub fn proved(bound: i32) -> Answer {
        Answer {
            bound,
            assumed: false,
            move_id: None,
        }
    }

    /// The attacker succeeds, by as little as can be.
    pub fn success(target: i32) -> Answer {
        Answer::proved(if is_attacker(target) {
            target
        } else {
            target - 1
        })
    }

    /// The attacker fails, by as little as can be.
    #[inline(always)]
    pub fn assumption(target: i32) -> Answer {
        Answer {
            bound: if is_attacker(target) {
                target - 1
            } else {
                target
            },
            assumed: true,
            move_id: None,
        }
    }
}

#[inline(always)]
pub fn is_attacker(target: i32) -> bool {
    target > 0
}

/// The target of the side to move after a move that must reach `target`. The opponent refutes the
/// move by scoring more than `-target`.
#[inline(always)]
pub fn target_after(target: i32, turn_passed: bool) -> i32 {
    if turn_passed { 1 - target } else { target }
}
