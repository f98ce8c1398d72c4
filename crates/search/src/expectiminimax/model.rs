//! What a [`Searcher`](super::Searcher) needs to know: the rules, and how states are valued.

use crate::{Error, List};

/// The rules of a game in which a turn is a roll and then a choice among states.
///
/// [`DiceGame`](crate::DiceGame) is simpler to implement, and suits MCTS and the arena as well.
pub trait Game: Sync {
    /// A state before a roll.
    type State: Send + Sync;
    /// One result of the dice.
    type Roll: Sync;

    /// Appends the possible rolls with their weights, which need not sum to 1. It is not called on
    /// a finished game.
    fn rolls(&self, state: &Self::State, rolls: &mut List<(Self::Roll, f64)>);

    /// Appends the distinct states that the player can choose between after `roll`: at least one.
    fn choices(&self, state: &Self::State, roll: &Self::Roll, choices: &mut Vec<Self::State>);

    /// Whether the game has ended. The model must value such a state exactly.
    fn is_over(&self, state: &Self::State) -> bool;

    /// A number that differs between states. It need not be well mixed.
    fn key(&self, state: &Self::State) -> u64;

    /// Whether the player who chose `after` rolls again.
    fn keeps_turn(&self, _before: &Self::State, _after: &Self::State) -> bool {
        false
    }

    /// As [`Game::failure`](crate::Game::failure).
    fn failure(&self) -> Option<Error> {
        None
    }
}

/// What a model whose values are plain numbers in a known range tells the search, to allow Star1
/// and Star2.
#[non_exhaustive]
pub struct Bounds<V> {
    /// No value is farther from zero than this.
    pub limit: f64,
    /// The value whose rank is this number.
    pub value: fn(f64) -> V,
}

impl<V> Bounds<V> {
    /// Bounds with this limit and this inverse of [`Model::rank`].
    pub fn new(limit: f64, value: fn(f64) -> V) -> Bounds<V> {
        Bounds { limit, value }
    }
}

/// Values states, and says how values combine. A value belongs to the player whose turn it is.
pub trait Model<G: Game>: Sync {
    /// A value: a number, or something richer such as probabilities with an equity for each cube
    /// state.
    type Value: Copy + Send + Sync;
    /// What values depend on besides the state, such as a match score, as one player sees it. Use
    /// `()` for nothing.
    type Context: Sync;
    /// One thread's working memory.
    type Scratch: Send;

    /// New working memory.
    fn scratch(&self) -> Self::Scratch;

    /// The context as the other player sees it.
    fn other_side(&self, context: &Self::Context) -> Self::Context;

    /// A number that differs between contexts, so that cached values cannot leak from one to
    /// another.
    fn context_key(&self, context: &Self::Context) -> u64;

    /// Appends the static value of each state. The result must not depend on what the scratch was
    /// used for before. An error ends the search, and comes out of it.
    fn evaluate(
        &self,
        scratch: &mut Self::Scratch,
        context: &Self::Context,
        states: &[G::State],
        values: &mut Vec<Self::Value>,
    ) -> Result<(), Error>;

    /// The weighted mean of the values that the rolls of `state` lead to.
    fn average(
        &self,
        context: &Self::Context,
        state: &G::State,
        values: &[(Self::Value, f64)],
    ) -> Self::Value;

    /// Turns a state's value into its value for the player who chose that state, who is the other
    /// player if `turn_passed`. `context` is the state's own. Decisions taken before the roll, such
    /// as doubling, belong here.
    fn back_up(
        &self,
        context: &Self::Context,
        value: Self::Value,
        turn_passed: bool,
    ) -> Self::Value;

    /// How much the player wants a value; higher is better. Filter margins are in these units.
    fn rank(&self, context: &Self::Context, value: &Self::Value) -> f64;

    /// Cheaply removes choices that are not worth evaluating, leaving at least one. It is not used
    /// at the root or at full width.
    fn screen(
        &self,
        _scratch: &mut Self::Scratch,
        _state: &G::State,
        _choices: &mut Vec<G::State>,
    ) -> Result<(), Error> {
        Ok(())
    }

    /// Takes the place of [`Model::screen`] for the last roll of a search of two rolls or more.
    /// Nearly all the evaluations are there, and each counts for little, so it may keep fewer.
    fn screen_leaves(
        &self,
        scratch: &mut Self::Scratch,
        state: &G::State,
        choices: &mut Vec<G::State>,
    ) -> Result<(), Error> {
        self.screen(scratch, state, choices)
    }

    /// Whether the static value is exact, so that searching the state could only make it worse.
    fn is_exact(&self, _context: &Self::Context, _state: &G::State) -> bool {
        false
    }

    /// The range of a model whose value is nothing but its rank, negated when the turn passes.
    fn bounds(&self) -> Option<Bounds<Self::Value>> {
        None
    }
}
