use std::hash::{Hash, Hasher};

/// The result of a finished game for the side to move.
#[derive(Clone, Copy, PartialEq, Eq, Hash, Debug)]
pub enum Outcome {
    /// The side to move has won.
    Win,
    /// Nobody has won.
    Draw,
    /// The side to move has lost.
    Loss,
}

/// [`Game::move_class`] is taken modulo this.
pub const MOVE_CLASSES: usize = 512;

/// The rules of a game, usually implemented on a marker type. Every move passes the turn.
///
/// Only the first four methods are required. Mark the small ones `#[inline]`: what is inlined into the search is compiled
/// for the processor that runs it, with its bit-counting and vector instructions.
pub trait Game: Sync {
    /// A position with the side to move. It is copied for each move, so keep it small.
    type Position: Sync;
    /// A move.
    type Move: Copy + Eq + Hash + Send + Sync;

    /// Appends the legal moves. It is not called on a position that has an outcome.
    fn moves(&self, position: &Self::Position, moves: &mut Vec<Self::Move>);

    /// The position after a legal move.
    fn play(&self, position: &Self::Position, mv: Self::Move) -> Self::Position;

    /// The result, if the game is over. Having no move may be left to [`Game::outcome_without_moves`].
    fn outcome(&self, position: &Self::Position) -> Option<Outcome>;

    /// A number that differs between positions, the side to move included. It need not be well mixed.
    fn key(&self, position: &Self::Position) -> u64;

    /// The result when there is no outcome and no legal move.
    fn outcome_without_moves(&self, _position: &Self::Position) -> Outcome {
        Outcome::Draw
    }

    /// The occurrence of a position that draws, such as 3, if repetition draws at all.
    fn repetitions_to_draw(&self) -> Option<u32> {
        None
    }

    /// How many plies back an equal position could lie; a smaller number only saves time.
    fn reversible_plies(&self, _position: &Self::Position) -> usize {
        usize::MAX
    }

    /// Appends the legal moves that change the evaluation sharply, such as captures. They are tried first, and are
    /// followed beyond the depth limit until the position is quiet.
    fn noisy_moves(&self, _position: &Self::Position, _moves: &mut Vec<Self::Move>) {}

    /// Appends the legal moves that are not in `noisy`. Override it if they can be generated directly.
    fn quiet_moves(
        &self,
        position: &Self::Position,
        noisy: &[Self::Move],
        moves: &mut Vec<Self::Move>,
    ) {
        self.moves(position, moves);
        moves.retain(|mv| !noisy.contains(mv));
    }

    /// What a noisy move is expected to win, in evaluation units. Higher is tried earlier, and below zero after the
    /// quiet moves.
    fn gain(&self, _position: &Self::Position, _mv: Self::Move) -> i32 {
        0
    }

    /// A guess at how good a quiet move is. It is added to statistics that range over about ±30,000, and steers
    /// reductions as they do.
    fn promise(&self, _position: &Self::Position, _mv: Self::Move) -> i32 {
        0
    }

    /// Whether the side to move loses unless it acts, as in check. Pruning does not trust the evaluation there.
    fn is_threatened(&self, _position: &Self::Position) -> bool {
        false
    }

    /// The position if the side to move could pass. Returning it permits [`Pruning::null_move`](super::Pruning), so
    /// return `None` where having to move may hurt.
    fn pass(&self, _position: &Self::Position) -> Option<Self::Position> {
        None
    }

    /// A short name for a move, for the table and the move statistics. Collisions cost only speed.
    fn move_id(&self, mv: Self::Move) -> u16 {
        let mut hasher = MoveHasher(0);
        mv.hash(&mut hasher);
        (hasher.finish() >> 48) as u16
    }

    /// The legal move with this [`Game::move_id`], if that can be told without generating moves, and whether it is
    /// noisy. The table's best move is then tried before any is generated.
    fn move_from_id(&self, _position: &Self::Position, _id: u16) -> Option<(Self::Move, bool)> {
        None
    }

    /// Groups moves that tend to be good in the same circumstances, such as one kind of piece reaching one square.
    fn move_class(&self, _position: &Self::Position, mv: Self::Move) -> usize {
        self.move_id(mv).into()
    }
}

struct MoveHasher(u64);

impl Hasher for MoveHasher {
    #[inline]
    fn write(&mut self, bytes: &[u8]) {
        self.0 = bytes.iter().fold(self.0, |state, &byte| {
            crate::spread(state ^ (u64::from(byte) + 1))
        });
    }

    #[inline]
    fn finish(&self) -> u64 {
        self.0
    }
}

/// Estimates positions. Each thread has its own clone. Any `Fn(&Position) -> i32` is one.
pub trait Evaluator<G: Game>: Clone + Send {
    /// The value for the side to move, in units of your choice, clamped to [`Score::MAX_ESTIMATE`](super::Score).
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
