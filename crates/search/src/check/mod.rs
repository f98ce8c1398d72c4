//! Looks for mistakes in a game's implementation, by playing it.

mod flaw;
mod hints;
mod walk;

pub use flaw::{Flaw, FlawKind, Turn};

use crate::rules::{Plain, Rolled};
use crate::{DiceGame, Game, NoDice};
use walk::Walk;

/// How much [`check()`] plays.
#[derive(Clone, PartialEq, Eq, Debug)]
#[cfg_attr(feature = "serde", derive(serde::Serialize, serde::Deserialize))]
#[cfg_attr(feature = "serde", serde(default))]
#[non_exhaustive]
pub struct CheckOptions {
    /// Random games to play; 100 by default.
    pub games: usize,
    /// A game is left unfinished after this many plies; 1,000 by default.
    pub plies: usize,
    /// Positions to visit breadth first, from the start and from within each game; 10,000 in all by
    /// default. Random games seldom meet one position twice, but neighbouring lines often do.
    pub nearby: usize,
    /// The seed of the random numbers; 0 by default.
    pub seed: u64,
}

impl Default for CheckOptions {
    fn default() -> CheckOptions {
        CheckOptions {
            games: 100,
            plies: 1000,
            nearby: 10_000,
            seed: 0,
        }
    }
}

impl CheckOptions {
    /// Sets the number of games.
    #[must_use]
    pub fn games(self, games: usize) -> CheckOptions {
        CheckOptions { games, ..self }
    }

    /// Sets the longest game.
    #[must_use]
    pub fn plies(self, plies: usize) -> CheckOptions {
        CheckOptions { plies, ..self }
    }

    /// Sets the number of positions to visit breadth first.
    #[must_use]
    pub fn nearby(self, nearby: usize) -> CheckOptions {
        CheckOptions { nearby, ..self }
    }

    /// Sets the seed.
    #[must_use]
    pub fn seed(self, seed: u64) -> CheckOptions {
        CheckOptions { seed, ..self }
    }
}

/// What [`check()`] saw in a game without a flaw. Read the counts: a result given for the wrong
/// side breaks no rule, but shows here.
#[derive(Clone, Copy, PartialEq, Eq, Debug, Default)]
#[cfg_attr(feature = "serde", derive(serde::Serialize, serde::Deserialize))]
#[non_exhaustive]
pub struct Checked {
    /// Random games won by the side to move at the start.
    pub wins: usize,
    /// Random games that it lost.
    pub losses: usize,
    /// Random games drawn.
    pub draws: usize,
    /// Random games that were still going on at [`CheckOptions::plies`].
    pub unfinished: usize,
    /// The plies of all the random games.
    pub plies: usize,
    /// Different keys seen.
    pub positions: usize,
}

/// Plays `game` from `start`, and reports the first thing that its methods get wrong, with the
/// moves that lead there.
///
/// It checks that the rules give the same answer twice, that positions with one key have the same
/// result and the same positions after them, and that each optional method agrees with the rules.
/// Where two lines reach one key, it plays on from both, to find a count of moves that the key lacks.
///
/// ```
#[doc = include_str!("../doc/stones.md")]
/// use oihan_search::{CheckOptions, check};
///
/// let checked = check(&Stones, &21, &CheckOptions::default())?;
///
/// assert_eq!(checked.positions, 22);
/// assert_eq!(checked.wins + checked.losses, 100);
/// # Ok::<(), oihan_search::Flaw<u8>>(())
/// ```
pub fn check<G: Game<Position: Clone>>(
    game: &G,
    start: &G::Position,
    options: &CheckOptions,
) -> Result<Checked, Flaw<G::Move>> {
    check_while(game, start, options, |_| true)
}

/// [`check()`] for a slow game. `goes_on` gets the counts after each random game, and ends the check
/// early by giving `false`.
pub fn check_while<G: Game<Position: Clone>>(
    game: &G,
    start: &G::Position,
    options: &CheckOptions,
    goes_on: impl FnMut(&Checked) -> bool,
) -> Result<Checked, Flaw<G::Move>> {
    let inspect = |position: &G::Position| hints::inspect(game, position);
    let walk = Walk::new(Plain(game), inspect);

    let without_rolls = |flaw: Flaw<Turn<NoDice, G::Move>>| flaw.map(|turn| turn.mv);
    walk.run(start, options, goes_on).map_err(without_rolls)
}

type DiceFlaw<G> = Flaw<Turn<<G as DiceGame>::Roll, <G as DiceGame>::Move>>;

/// [`check()`] for a game with dice. The lines of its flaws are of [`Turn`]s.
pub fn check_dice<G: DiceGame>(
    game: &G,
    start: &G::Position,
    options: &CheckOptions,
) -> Result<Checked, DiceFlaw<G>> {
    check_dice_while(game, start, options, |_| true)
}

/// [`check_while`] for a game with dice.
pub fn check_dice_while<G: DiceGame>(
    game: &G,
    start: &G::Position,
    options: &CheckOptions,
    goes_on: impl FnMut(&Checked) -> bool,
) -> Result<Checked, DiceFlaw<G>> {
    let inspect = |position: &G::Position| hints::inspect_dice(game, position);
    Walk::new(Rolled(game), inspect).run(start, options, goes_on)
}
