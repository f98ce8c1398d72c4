use crate::Game;

/// Estimates positions. Each thread has its own clone. Any `Fn(&Position) -> i32` is one.
pub trait Evaluator<G: Game>: Clone + Send {
    /// The value for the side to move, in units of your choice, clamped to
    /// [`Score::MAX_ESTIMATE`](crate::alphabeta::Score::MAX_ESTIMATE).
    fn evaluate(&mut self, position: &G::Position) -> i32;

    /// A search starts at `root`.
    fn reset(&mut self, _root: &G::Position) {}

    /// The search has moved from `before` to `after`; `mv` is `None` for a null move.
    fn push(&mut self, _before: &G::Position, _mv: Option<G::Move>, _after: &G::Position) {}

    /// The search has taken back the last push.
    fn pop(&mut self) {}
}

impl<G: Game, F: Fn(&G::Position) -> i32 + Clone + Send> Evaluator<G> for F {
    #[inline(always)]
    fn evaluate(&mut self, position: &G::Position) -> i32 {
        self(position)
    }
}
