//! The rules of a game with dice, as every driver sees them.

use smallvec::SmallVec;

use crate::{Error, Numbering, Outcome};

/// A list of rolls or moves. Up to 32 items stay on the stack.
pub type List<T> = SmallVec<[T; 32]>;

/// The rules of a game in which a turn is a roll and then a move.
///
/// Only the first five methods are required. A position is what stands before a roll.
/// [`check_dice`](crate::check_dice) looks for mistakes in an implementation.
///
/// ```
/// use oihan_search::{DiceGame, List, Outcome};
///
/// /// Roll a die, and take up to that many stones; whoever takes the last wins.
/// struct DiceStones;
///
/// impl DiceGame for DiceStones {
///     type Position = u8;
///     type Roll = u8;
///     type Move = u8;
///
///     fn rolls(&self, _: &u8, rolls: &mut List<(u8, f64)>) {
///         rolls.extend((1..=6).map(|die| (die, 1.0)));
///     }
///
///     fn moves(&self, &left: &u8, die: u8, moves: &mut List<u8>) {
///         moves.extend(1..=left.min(die));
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
/// assert_eq!(DiceStones.play(&9, 2), 7);
/// ```
pub trait DiceGame: Sync {
    /// A position before a roll, with the side to move.
    type Position: Clone + Send + Sync;
    /// One result of the dice.
    type Roll: Copy + Eq + Send + Sync;
    /// A move. It holds whatever [`DiceGame::play`] needs to know of the roll.
    type Move: Copy + Eq + Send + Sync;

    /// Appends the possible rolls with their weights, which are positive and need not sum to 1. It
    /// is not called on a finished game.
    fn rolls(&self, position: &Self::Position, rolls: &mut List<(Self::Roll, f64)>);

    /// Appends the legal moves after `roll`: at least one, so a blocked player needs a move that
    /// passes.
    fn moves(&self, position: &Self::Position, roll: Self::Roll, moves: &mut List<Self::Move>);

    /// The position after a legal move.
    fn play(&self, position: &Self::Position, mv: Self::Move) -> Self::Position;

    /// The result for the side to move, if the game is over.
    fn outcome(&self, position: &Self::Position) -> Option<Outcome>;

    /// A number that differs between positions, the side to move included. It need not be well
    /// mixed.
    fn key(&self, position: &Self::Position) -> u64;

    /// Who is to move, 0 or 1, in a game with extra turns; finished positions need an answer too.
    /// `None`, for every position, means that each move passes the turn.
    fn player(&self, _position: &Self::Position) -> Option<usize> {
        None
    }

    /// By how much the side to move has won a finished game: negative if it has lost, and 0 for a
    /// draw. Supply [`DiceGame::max_score`] with it.
    fn final_score(&self, _position: &Self::Position) -> Option<i32> {
        None
    }

    /// No final score is farther from zero than this. It is from 1 to
    /// [`MAX_SCORE`](crate::MAX_SCORE).
    fn max_score(&self) -> i32 {
        1
    }

    /// The expected final score with perfect play, from a table. It is not called on a finished
    /// game.
    fn exact(&self, _position: &Self::Position) -> Option<f64> {
        None
    }

    /// As [`Game::numbering`](crate::Game::numbering).
    fn numbering(&self) -> Option<&dyn Numbering<Self::Position>> {
        None
    }

    /// As [`Game::failure`](crate::Game::failure).
    fn failure(&self) -> Option<Error> {
        None
    }
}

/// The final score of the side to move, if the game is over.
#[inline]
pub(crate) fn final_value<G: DiceGame>(game: &G, position: &G::Position) -> Option<i32> {
    let outcome = game.outcome(position)?;
    Some(game.final_score(position).unwrap_or(outcome.score()))
}

pub(crate) fn check_rolls<R>(rolls: &[(R, f64)]) -> Result<(), Error> {
    if rolls.is_empty() {
        return Err(Error::BrokenGame("rolls gave no roll".into()));
    }
    for (_, weight) in rolls {
        if !(weight.is_finite() && *weight > 0.0) {
            let why = format!("rolls gave the weight {weight}, which is not a positive number");
            return Err(Error::BrokenGame(why));
        }
    }
    Ok(())
}

#[cold]
pub(crate) fn no_move_after_roll() -> Error {
    Error::BrokenGame("a roll has no move; a blocked player needs a move that passes".into())
}

/// Draws a roll by its weight.
#[inline]
pub fn draw_roll<R: Copy>(rolls: &[(R, f64)], rng: &mut fastrand::Rng) -> R {
    let total: f64 = rolls.iter().map(|(_, weight)| weight).sum();
    let mut rest = rng.f64() * total;

    for &(roll, weight) in rolls {
        rest -= weight;
        if rest < 0.0 {
            return roll;
        }
    }

    // Rounding can leave a sliver beyond the last weight.
    let (last, _) = rolls[rolls.len() - 1];
    last
}
