//! The rules of a game without dice, as every driver sees them.

use std::cmp::Ordering;
use std::collections::HashSet;
use std::fmt::Display;
use std::hash::Hash;
use std::ops::RangeInclusive;

use crate::error::check_range;
use crate::hashing::{quick_hash, tagged};
use crate::{Error, Numbering};

/// The greatest [`Game::max_score`].
pub const MAX_SCORE: i32 = 10_000;

/// [`Game::move_class`] is taken modulo this.
pub const MOVE_CLASSES: usize = 512;

/// The result of a finished game for the side to move.
#[derive(Clone, Copy, PartialEq, Eq, Hash, Debug)]
#[cfg_attr(feature = "serde", derive(serde::Serialize, serde::Deserialize))]
pub enum Outcome {
    /// The side to move has won.
    Win,
    /// Nobody has won.
    Draw,
    /// The side to move has lost.
    Loss,
}

impl Outcome {
    /// A win for a positive score, a draw for zero and a loss for a negative one.
    #[inline]
    pub fn from_score(score: i32) -> Outcome {
        match score.cmp(&0) {
            Ordering::Greater => Outcome::Win,
            Ordering::Equal => Outcome::Draw,
            Ordering::Less => Outcome::Loss,
        }
    }

    /// 1 for a win, 0 for a draw and -1 for a loss.
    #[inline]
    pub fn score(self) -> i32 {
        match self {
            Outcome::Win => 1,
            Outcome::Draw => 0,
            Outcome::Loss => -1,
        }
    }
}

/// What a position is worth to the side to move when both sides play perfectly.
#[derive(Clone, Copy, PartialEq, Eq, Hash, Debug)]
#[cfg_attr(feature = "serde", derive(serde::Serialize, serde::Deserialize))]
#[non_exhaustive]
pub struct Exact {
    /// The final score: 1, 0 or -1, unless the game has a [`Game::final_score`].
    pub value: i32,
    /// The plies to the end when the winner hurries and the loser delays, if that is known. Where
    /// positions can repeat, a search must otherwise work out a way to the win for itself.
    pub plies: Option<u32>,
}

impl Exact {
    /// This value, at an unknown distance.
    #[inline]
    pub fn new(value: i32) -> Exact {
        Exact { value, plies: None }
    }

    /// Adds the distance to the end.
    #[inline]
    #[must_use]
    pub fn plies(mut self, plies: u32) -> Exact {
        self.plies = Some(plies);
        self
    }
}

/// The rules of a game without dice, usually implemented on a marker type.
///
/// Only the first four methods are required, and the others cost nothing unless they are supplied.
/// Mark the small ones `#[inline]`: what is inlined into a search is compiled for the processor
/// that runs it, with its bit-counting and vector instructions. [`check`](crate::check()) looks for
/// mistakes in an implementation.
///
/// ```
/// use oihan_search::{Game, Outcome};
///
/// /// Take one to three stones; whoever takes the last wins.
/// struct Stones;
///
/// impl Game for Stones {
///     type Position = u8;
///     type Move = u8;
///
///     fn moves(&self, &left: &u8, moves: &mut Vec<u8>) {
///         moves.extend(1..=left.min(3));
///     }
///
///     fn play(&self, left: &u8, taken: u8) -> u8 {
///         left - taken
///     }
///
///     fn outcome(&self, &left: &u8) -> Option<Outcome> {
///         (left == 0).then_some(Outcome::Loss)
///     }
///
///     fn key(&self, &left: &u8) -> u64 {
///         left.into()
///     }
/// }
///
/// assert_eq!(oihan_search::legal_moves(&Stones, &2), [1, 2]);
/// assert_eq!(oihan_search::final_value(&Stones, &0), Some(-1));
/// ```
pub trait Game: Sync {
    /// A position with the side to move. It is copied for each move, so keep it small.
    type Position: Sync;
    /// A move.
    type Move: Copy + Eq + Hash + Send + Sync;

    /// Appends the legal moves. It is not called on a position that has an outcome.
    fn moves(&self, position: &Self::Position, moves: &mut Vec<Self::Move>);

    /// The position after a legal move.
    fn play(&self, position: &Self::Position, mv: Self::Move) -> Self::Position;

    /// The result, if the game is over. Having no move may be left to
    /// [`Game::outcome_without_moves`].
    fn outcome(&self, position: &Self::Position) -> Option<Outcome>;

    /// A number that differs between positions, the side to move included. It need not be well
    /// mixed.
    fn key(&self, position: &Self::Position) -> u64;

    // More rules.

    /// The result when there is no outcome and no legal move.
    fn outcome_without_moves(&self, _position: &Self::Position) -> Outcome {
        Outcome::Draw
    }

    /// Who is to move, 0 or 1, in a game with extra turns; finished positions need an answer too.
    /// `None`, for every position, means that each move passes the turn.
    fn player(&self, _position: &Self::Position) -> Option<usize> {
        None
    }

    /// By how much the side to move has won a finished game: negative if it has lost, and 0 for a
    /// draw. The players then play for the best score. Supply [`Game::max_score`] with it.
    fn final_score(&self, _position: &Self::Position) -> Option<i32> {
        None
    }

    /// No final score is farther from zero than this. It is from 1 to [`MAX_SCORE`].
    fn max_score(&self) -> i32 {
        1
    }

    /// The occurrence of a position that draws, such as 3, if repetition draws at all.
    fn repetitions_to_draw(&self) -> Option<u32> {
        None
    }

    /// The plies left before a count of moves draws the game, as chess's rule of fifty moves does.
    /// Supply it if [`Game::key`] leaves that count out so that repetitions can be seen.
    fn plies_to_limit(&self, _position: &Self::Position) -> Option<u32> {
        None
    }

    /// The error of a method that has failed, in a game whose methods can, such as one written in
    /// another language. From then on they may answer anything, such as a draw and no moves. A
    /// driver asks every few hundred nodes and before each report, forgets what it has learnt, and
    /// returns this error.
    fn failure(&self) -> Option<Error> {
        None
    }

    // Knowledge of values. It must be true, because proofs rest on it. It need not allow for the
    // history that a search is given.

    /// The least and the most that the side to move can score with perfect play on both sides. It
    /// is not called on a position that has an outcome.
    fn bounds(&self, _position: &Self::Position) -> Option<RangeInclusive<i32>> {
        None
    }

    /// The position's value from a table, such as a
    /// [`retrograde::Table`](crate::retrograde::Table). It is not called on a position that has an
    /// outcome.
    fn exact(&self, _position: &Self::Position) -> Option<Exact> {
        None
    }

    /// A bound that tells whether the side to move can score at least `target`: a lower bound that
    /// reaches it, or an upper bound below it. Unlike [`Game::bounds`] it sees the solver's question,
    /// and can skip work that would not answer it. It is not called on a position that has an
    /// outcome.
    fn cutoff(&self, _position: &Self::Position, _target: i32) -> Option<i32> {
        None
    }

    /// Appends the moves that the solver must try, and that MCTS's playouts choose from: any legal
    /// moves among which is a best one. Leave out those that are sure to be no better, such as
    /// moves that ignore a threat. With none, all legal moves are tried.
    #[inline(always)]
    fn sensible_moves(&self, position: &Self::Position, moves: &mut Vec<Self::Move>) {
        self.moves(position, moves);
    }

    // Speed.

    /// Whether its methods take nearly all of a search's time, as those in an interpreter do.
    /// Alpha-beta then does more work of its own to spare them.
    fn has_costly_rules(&self) -> bool {
        false
    }

    /// Whether a position with no outcome might have no move. Return `false` where there surely is
    /// one, and alpha-beta need not generate moves at its depth limit to find out.
    fn may_be_stuck(&self, _position: &Self::Position) -> bool {
        true
    }

    /// How many plies back an equal position could lie; a smaller number only saves time. Give 0
    /// after a move that can never be undone, and so everywhere if no position can recur.
    fn reversible_plies(&self, _position: &Self::Position) -> usize {
        usize::MAX
    }

    /// About how many plies are left, in a game that nearly always runs its full length, as one
    /// that fills its board does. The solver then suits its effort to the size of the tree: the
    /// last plies get a cheap search with no evaluator, and earlier moves are ordered by a shallow
    /// search.
    fn plies_left(&self, _position: &Self::Position) -> Option<u32> {
        None
    }

    /// How hard it is to refute the side to move, in evaluation units, such as by its number of
    /// moves. The solver tries a move later by this much if it leads here.
    fn difficulty(&self, _position: &Self::Position) -> i32 {
        0
    }

    /// A number for each position, with which [`retrograde`](crate::retrograde) analysis needs only
    /// a few bytes for each.
    fn numbering(&self) -> Option<&dyn Numbering<Self::Position>> {
        None
    }

    /// Appends the legal moves that change the evaluation sharply, such as captures. Alpha-beta
    /// tries them first, and follows them beyond the depth limit until the position is quiet.
    fn noisy_moves(&self, _position: &Self::Position, _moves: &mut Vec<Self::Move>) {}

    /// Appends the legal moves that are not in `noisy`. Override it if they can be generated
    /// directly.
    #[inline]
    fn quiet_moves(
        &self,
        position: &Self::Position,
        noisy: &[Self::Move],
        moves: &mut Vec<Self::Move>,
    ) {
        /// Up to this many are found sooner by reading them than by hashing.
        const FEW: usize = 64;

        self.moves(position, moves);
        if noisy.len() <= FEW {
            moves.retain(|mv| !noisy.contains(mv));
        } else {
            let noisy: HashSet<_> = noisy.iter().collect();
            moves.retain(|mv| !noisy.contains(mv));
        }
    }

    /// What a noisy move is expected to win, in evaluation units. Higher is tried earlier, and
    /// below zero after the quiet moves.
    fn gain(&self, _position: &Self::Position, _mv: Self::Move) -> i32 {
        0
    }

    /// A guess at how good a move is; higher is tried earlier. Alpha-beta asks it of quiet moves
    /// only, and adds it to statistics that range over about ±30,000 and that steer reductions.
    fn promise(&self, _position: &Self::Position, _mv: Self::Move) -> i32 {
        0
    }

    /// Whether the side to move loses unless it acts, as in check. Pruning does not trust the
    /// evaluation there.
    fn is_threatened(&self, _position: &Self::Position) -> bool {
        false
    }

    /// The position if the side to move could pass. Returning it permits
    /// [`Pruning::null_move`](crate::alphabeta::Pruning). Return `None` where having to move often
    /// hurts, because the search needs several more plies to notice that by itself.
    fn pass(&self, _position: &Self::Position) -> Option<Self::Position> {
        None
    }

    /// A short name for a move, for the table and the move statistics. Collisions cost only speed.
    fn move_id(&self, mv: Self::Move) -> u16 {
        (quick_hash(&mv) >> 48) as u16
    }

    /// The legal move with this [`Game::move_id`], if that can be told without generating moves,
    /// and whether it is noisy. The table's best move is then tried before any is generated.
    fn move_from_id(&self, _position: &Self::Position, _id: u16) -> Option<(Self::Move, bool)> {
        None
    }

    /// Groups moves that tend to be good in the same circumstances, such as one kind of piece
    /// reaching one square.
    fn move_class(&self, _position: &Self::Position, mv: Self::Move) -> usize {
        self.move_id(mv).into()
    }
}

/// The legal moves; a finished game has none.
pub fn legal_moves<G: Game>(game: &G, position: &G::Position) -> Vec<G::Move> {
    let mut moves = Vec::new();
    if game.outcome(position).is_none() {
        game.moves(position, &mut moves);
    }
    moves
}

/// The final score of the side to move if the game is over, by an outcome or by having no move.
/// It is 1, 0 or -1 unless the game has a [`Game::final_score`].
pub fn final_value<G: Game>(game: &G, position: &G::Position) -> Option<i32> {
    match game.outcome(position) {
        Some(outcome) => Some(ending_value(game, position, outcome)),
        None if legal_moves(game, position).is_empty() => Some(stuck_value(game, position)),
        None => None,
    }
}

/// A key for all that decides a position's value, which [`Game::key`] may not be.
#[inline(always)]
pub(crate) fn value_key<G: Game>(game: &G, position: &G::Position) -> u64 {
    let key = game.key(position);
    match game.plies_to_limit(position) {
        Some(plies) => tagged(key, plies.into()),
        None => key,
    }
}

/// Whether a position with no outcome has no move either. It overwrites `buffer`.
#[inline(always)]
pub(crate) fn is_stuck<G: Game>(
    game: &G,
    position: &G::Position,
    buffer: &mut Vec<G::Move>,
) -> bool {
    if !game.may_be_stuck(position) {
        return false;
    }
    buffer.clear();
    game.moves(position, buffer);
    buffer.is_empty()
}

/// Replaces `moves` with the sensible moves of a position that has no outcome.
#[inline(always)]
pub(crate) fn list_sensible<G: Game>(game: &G, position: &G::Position, moves: &mut Vec<G::Move>) {
    moves.clear();
    game.sensible_moves(position, moves);
    if moves.is_empty() {
        // A lost position may have no sensible move, which is not the same as having none.
        game.moves(position, moves);
    }
}

/// Whether the other player is to move after the move from `before` to `after`.
#[inline(always)]
pub fn passes_turn<G: Game>(game: &G, before: &G::Position, after: &G::Position) -> bool {
    players_differ(game.player(before), game.player(after))
}

/// The same from what [`Game::player`] says of each.
#[inline(always)]
pub fn players_differ(before: Option<usize>, after: Option<usize>) -> bool {
    after.is_none() || before != after
}

/// Turns a value for the side to move into one for the side that has just moved.
#[inline(always)]
pub(crate) fn for_mover<V: Default + std::ops::Sub<Output = V>>(value: V, turn_passed: bool) -> V {
    // Subtracting from zero cannot give a negative zero, which would rank below a positive one.
    if turn_passed {
        V::default() - value
    } else {
        value
    }
}

/// The final score of a position that ended with `outcome`.
#[inline(always)]
pub(crate) fn ending_value<G: Game>(game: &G, position: &G::Position, outcome: Outcome) -> i32 {
    game.final_score(position).unwrap_or(outcome.score())
}

/// The final score of a position with no outcome and no move.
#[inline(always)]
pub(crate) fn stuck_value<G: Game>(game: &G, position: &G::Position) -> i32 {
    ending_value(game, position, game.outcome_without_moves(position))
}

pub(crate) fn check_max_score(max_score: i32) -> Result<(), Error> {
    let allowed = 1..=MAX_SCORE as usize;
    check_range("the game's max_score", max_score.max(0) as usize, allowed)
}

#[cold]
pub(crate) fn beyond_max_score(method: &str, value: impl Display, max_score: i32) -> Error {
    Error::BrokenGame(format!(
        "{method} gave {value}, but max_score is {max_score}"
    ))
}
