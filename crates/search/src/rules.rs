//! One view of both kinds of game, for the drivers that take either.

use crate::bounds::Bounds;
use crate::dice::{self, check_rolls, no_move_after_roll};
use crate::game::{ending_value, list_sensible, stuck_value, value_key};
use crate::{DiceGame, Error, Exact, Game, List, Numbering};

/// The type of a roll in a game without dice. It has no values.
#[derive(Clone, Copy, PartialEq, Eq, Hash, Debug)]
pub enum NoDice {}

/// Marks a game with dice, as in `impl Notation<WithDice> for Pig`.
#[derive(Clone, Copy, Debug)]
pub enum WithDice {}

/// A [`Game`] or a [`DiceGame`] that can be handed to other threads. Deriving `Clone` on it and on
/// its position is usually all that this takes.
pub trait Playable<Dice = NoDice>: Clone + Send + Sync + 'static {
    /// The game's position.
    type Position: Clone + Send + Sync;
    /// Its roll, or [`NoDice`].
    type Roll: Copy + Eq + Send + Sync;
    /// Its move.
    type Move: Copy + Eq + Send + Sync;

    #[doc(hidden)]
    fn as_rules(
        &self,
    ) -> impl Rules<Position = Self::Position, Roll = Self::Roll, Move = Self::Move>;
}

impl<G: Game<Position: Clone + Send> + Clone + Send + 'static> Playable<NoDice> for G {
    type Position = G::Position;
    type Roll = NoDice;
    type Move = G::Move;

    fn as_rules(&self) -> impl Rules<Position = G::Position, Roll = NoDice, Move = G::Move> {
        Plain(self)
    }
}

impl<G: DiceGame + Clone + Send + 'static> Playable<WithDice> for G {
    type Position = G::Position;
    type Roll = G::Roll;
    type Move = G::Move;

    fn as_rules(&self) -> impl Rules<Position = G::Position, Roll = G::Roll, Move = G::Move> {
        Rolled(self)
    }
}

/// What a game knows of a position's value.
pub enum Known {
    Within(Bounds),
    Exact(Exact),
    /// The expected final score, from a dice game's table.
    Expected(f64),
}

impl Known {
    #[inline(always)]
    pub fn ending(score: i32) -> Known {
        Known::Exact(Exact::new(score).plies(0))
    }
}

/// The methods of [`Game`] and [`DiceGame`] in one form.
#[allow(missing_docs, reason = "those traits say what each means")]
pub trait Rules: Sync {
    type Position: Sync;
    type Roll: Copy + Eq + Send + Sync;
    type Move: Copy + Eq + Send + Sync;
    /// Room for a list of moves.
    type Buffer: Default;

    /// Whether each turn starts with a roll.
    const HAS_DICE: bool;

    /// Replaces `rolls` with those of an unfinished position.
    fn rolls(
        &self,
        position: &Self::Position,
        rolls: &mut List<(Self::Roll, f64)>,
    ) -> Result<(), Error>;

    /// The legal moves of a position with no outcome. A dice game has none before its roll.
    fn moves<'a>(
        &self,
        position: &Self::Position,
        roll: Option<Self::Roll>,
        buffer: &'a mut Self::Buffer,
    ) -> &'a [Self::Move];

    /// Some of [`Rules::moves`], among which is a best one.
    #[inline(always)]
    fn sensible_moves<'a>(
        &self,
        position: &Self::Position,
        roll: Option<Self::Roll>,
        buffer: &'a mut Self::Buffer,
    ) -> &'a [Self::Move] {
        self.moves(position, roll, buffer)
    }

    fn play(&self, position: &Self::Position, mv: Self::Move) -> Self::Position;

    /// The final score of the side to move, if the position has an outcome.
    fn ending(&self, position: &Self::Position) -> Option<i32>;

    /// The final score of a position with no outcome and no move.
    fn stuck(&self, position: &Self::Position) -> Result<i32, Error>;

    fn known(&self, position: &Self::Position) -> Known;

    fn key(&self, position: &Self::Position) -> u64;

    /// A key for all that decides the position's value.
    fn value_key(&self, position: &Self::Position) -> u64 {
        self.key(position)
    }

    fn numbering(&self) -> Option<&dyn Numbering<Self::Position>>;

    /// What a table of [`retrograde`](crate::retrograde) analysis has the position under.
    fn table_key(&self, position: &Self::Position) -> Option<u64> {
        match self.numbering() {
            Some(numbering) => numbering.number_of(position),
            None => Some(self.value_key(position)),
        }
    }

    fn player(&self, position: &Self::Position) -> Option<usize>;

    fn max_score(&self) -> i32;

    /// How many plies back a position could lie whose repetition counts as a draw.
    fn reversible_plies(&self, position: &Self::Position) -> usize;

    fn repetitions_to_draw(&self) -> Option<u32> {
        None
    }

    fn failure(&self) -> Option<Error>;
}

/// A [`Game`] as [`Rules`].
pub struct Plain<'a, G>(pub &'a G);

impl<G: Game> Rules for Plain<'_, G> {
    type Position = G::Position;
    type Roll = NoDice;
    type Move = G::Move;
    type Buffer = Vec<G::Move>;

    const HAS_DICE: bool = false;

    fn rolls(&self, _: &G::Position, _: &mut List<(NoDice, f64)>) -> Result<(), Error> {
        Ok(())
    }

    #[inline(always)]
    fn moves<'a>(
        &self,
        position: &G::Position,
        _: Option<NoDice>,
        buffer: &'a mut Vec<G::Move>,
    ) -> &'a [G::Move] {
        buffer.clear();
        self.0.moves(position, buffer);
        buffer
    }

    #[inline(always)]
    fn sensible_moves<'a>(
        &self,
        position: &G::Position,
        _: Option<NoDice>,
        buffer: &'a mut Vec<G::Move>,
    ) -> &'a [G::Move] {
        list_sensible(self.0, position, buffer);
        buffer
    }

    #[inline(always)]
    fn play(&self, position: &G::Position, mv: G::Move) -> G::Position {
        self.0.play(position, mv)
    }

    #[inline(always)]
    fn ending(&self, position: &G::Position) -> Option<i32> {
        let outcome = self.0.outcome(position)?;
        Some(ending_value(self.0, position, outcome))
    }

    fn stuck(&self, position: &G::Position) -> Result<i32, Error> {
        Ok(stuck_value(self.0, position))
    }

    #[inline(always)]
    fn known(&self, position: &G::Position) -> Known {
        match self.0.exact(position) {
            Some(exact) => Known::Exact(exact),
            None => Known::Within(Bounds::of_position(self.0, position)),
        }
    }

    #[inline(always)]
    fn key(&self, position: &G::Position) -> u64 {
        self.0.key(position)
    }

    fn value_key(&self, position: &G::Position) -> u64 {
        value_key(self.0, position)
    }

    #[inline(always)]
    fn numbering(&self) -> Option<&dyn Numbering<G::Position>> {
        self.0.numbering()
    }

    #[inline(always)]
    fn player(&self, position: &G::Position) -> Option<usize> {
        self.0.player(position)
    }

    #[inline(always)]
    fn max_score(&self) -> i32 {
        self.0.max_score()
    }

    #[inline(always)]
    fn reversible_plies(&self, position: &G::Position) -> usize {
        self.0.reversible_plies(position)
    }

    fn repetitions_to_draw(&self) -> Option<u32> {
        self.0.repetitions_to_draw()
    }

    fn failure(&self) -> Option<Error> {
        self.0.failure()
    }
}

/// A [`DiceGame`] as [`Rules`].
pub struct Rolled<'a, G>(pub &'a G);

impl<G: DiceGame> Rules for Rolled<'_, G> {
    type Position = G::Position;
    type Roll = G::Roll;
    type Move = G::Move;
    type Buffer = List<G::Move>;

    const HAS_DICE: bool = true;

    #[inline(always)]
    fn rolls(&self, position: &G::Position, rolls: &mut List<(G::Roll, f64)>) -> Result<(), Error> {
        rolls.clear();
        self.0.rolls(position, rolls);
        check_rolls(rolls)
    }

    #[inline(always)]
    fn moves<'a>(
        &self,
        position: &G::Position,
        roll: Option<G::Roll>,
        buffer: &'a mut List<G::Move>,
    ) -> &'a [G::Move] {
        buffer.clear();
        if let Some(roll) = roll {
            self.0.moves(position, roll, buffer);
        }
        buffer
    }

    #[inline(always)]
    fn play(&self, position: &G::Position, mv: G::Move) -> G::Position {
        self.0.play(position, mv)
    }

    #[inline(always)]
    fn ending(&self, position: &G::Position) -> Option<i32> {
        dice::final_value(self.0, position)
    }

    fn stuck(&self, _: &G::Position) -> Result<i32, Error> {
        Err(no_move_after_roll())
    }

    #[inline(always)]
    fn known(&self, position: &G::Position) -> Known {
        match self.0.exact(position) {
            Some(value) => Known::Expected(value),
            None => Known::Within(Bounds::within(self.0.max_score())),
        }
    }

    #[inline(always)]
    fn key(&self, position: &G::Position) -> u64 {
        self.0.key(position)
    }

    #[inline(always)]
    fn numbering(&self) -> Option<&dyn Numbering<G::Position>> {
        self.0.numbering()
    }

    #[inline(always)]
    fn player(&self, position: &G::Position) -> Option<usize> {
        self.0.player(position)
    }

    #[inline(always)]
    fn max_score(&self) -> i32 {
        self.0.max_score()
    }

    /// The dice may fall otherwise the next time, so a repetition proves nothing.
    #[inline(always)]
    fn reversible_plies(&self, _: &G::Position) -> usize {
        0
    }

    fn failure(&self) -> Option<Error> {
        self.0.failure()
    }
}
