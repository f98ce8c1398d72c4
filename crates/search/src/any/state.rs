//! A position of any game.

use std::any::Any;
use std::fmt;
use std::sync::{Arc, OnceLock};

use crate::game::players_differ;
use crate::notation::{PLAYER_NAMES, find_word};
use crate::rules::Rules;
use crate::{Error, List, Notation, Playable};

/// A position that knows its game. Cloning one is cheap.
///
/// Its *actions* are numbered from 0 in the game's own order. They are the possible rolls where
/// the dice are yet to be thrown, and otherwise the legal moves. A finished game has none.
#[derive(Clone)]
pub struct State(Arc<dyn Node>);

impl State {
    /// `position` of `game`, before any roll.
    pub fn new<G: Notation<Dice>, Dice: 'static>(game: G, position: G::Position) -> State {
        let words = Words {
            write_move: G::write_move,
            write_roll: G::write_roll,
            write_position: G::write_position,
            parse_position: G::parse_position,
            parse_move: G::parse_move,
            diagram: G::diagram,
            player_to_move: G::player_to_move,
            player_names: G::player_names,
            ending_reason: G::ending_reason,
        };
        Typed::set_up(game, Some(words), position)
    }

    /// The same for a game without a [`Notation`]. An action is written as its number, as in `#0`,
    /// and a position as its key, which cannot be read back.
    pub fn without_notation<G: Playable<Dice>, Dice: 'static>(
        game: G,
        position: G::Position,
    ) -> State {
        Typed::set_up(game, None, position)
    }

    /// The game's own position, if it is a `P`.
    pub fn position<P: 'static>(&self) -> Option<&P> {
        self.0.position().downcast_ref()
    }

    /// The roll that has been thrown, if there is one and it is an `R`.
    pub fn roll<R: Copy + 'static>(&self) -> Option<R> {
        *self.0.roll().downcast_ref()?
    }

    /// The game's own legal moves, if they are of the type `M`. There are none before a roll.
    pub fn moves<M: 'static>(&self) -> Option<&[M]> {
        self.0.moves().downcast_ref::<Vec<M>>().map(Vec::as_slice)
    }

    /// The weight of each possible roll, where the dice are yet to be thrown.
    pub fn roll_weights(&self) -> Vec<f64> {
        self.0.roll_weights()
    }

    /// Whether the dice are to be thrown next.
    pub fn is_before_roll(&self) -> bool {
        self.0.is_before_roll()
    }

    /// How many actions there are.
    pub fn actions(&self) -> usize {
        self.0.actions()
    }

    /// The state after an action.
    ///
    /// # Panics
    ///
    /// If there is no such action.
    #[must_use]
    pub fn after(&self, action: usize) -> State {
        self.0.after(action)
    }

    /// Whose turn it is: 0 for the player who starts a game, and 1 for the other.
    pub fn player(&self) -> usize {
        self.0.player()
    }

    /// The final score of the side to move, if the game is over for any reason but repetition.
    pub fn final_score(&self) -> Option<i32> {
        self.0.final_score()
    }

    /// The position's [`key`](crate::Game::key). It knows nothing of the roll.
    pub fn key(&self) -> u64 {
        self.0.key()
    }

    /// What a [`Table`](super::Table) has the position under: its number, or else its key.
    pub fn table_key(&self) -> Option<u64> {
        self.0.table_key()
    }

    /// Fails if the game has failed, or has broken its contract here.
    pub fn check(&self) -> Result<(), Error> {
        self.0.check()
    }

    /// An action as one word.
    ///
    /// # Panics
    ///
    /// If there is no such action.
    pub fn write(&self, action: usize) -> String {
        self.0.write(action)
    }

    /// Some actions, one after another, in words.
    pub fn write_line(&self, line: &[usize]) -> Vec<String> {
        let mut state = self.clone();
        let write = |&action: &usize| {
            let word = state.write(action);
            state = state.after(action);
            word
        };
        line.iter().map(write).collect()
    }

    /// The action that `text` names.
    pub fn parse(&self, text: &str) -> Result<usize, Error> {
        if self.actions() == 0 {
            self.check()?;
            return Err(Error::GameOver);
        }
        let parsed = self.0.parse(oihan_text::trimmed(text));
        self.check()?;
        parsed.map_err(Error::InvalidText)
    }

    /// The position for people to look at.
    pub fn diagram(&self) -> String {
        self.0.diagram()
    }

    /// The game's line of moves from here as actions, as far as it is legal and needs no roll.
    pub fn actions_of<M: Eq + 'static>(&self, line: &[M]) -> Vec<usize> {
        let mut state = self.clone();
        let mut actions: Vec<usize> = Vec::with_capacity(line.len());

        for mv in line {
            if let Some(&last) = actions.last() {
                state = state.after(last);
            }
            let legal = state.moves::<M>().unwrap_or_default();
            match legal.iter().position(|other| other == mv) {
                Some(action) => actions.push(action),
                None => break,
            }
        }
        actions
    }

    /// For a game whose positions are kept in another library.
    #[doc(hidden)]
    pub fn from_node(node: impl Node + 'static) -> State {
        State(Arc::new(node))
    }

    #[doc(hidden)]
    pub fn node(&self) -> &dyn Node {
        &*self.0
    }
}

/// The position on one line, as [`AnyGame::parse_position`](super::AnyGame::parse_position) reads
/// it. The roll is left out.
impl fmt::Display for State {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        f.write_str(&self.0.write_position())
    }
}

impl fmt::Debug for State {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        write!(f, "State({self})")
    }
}

/// What holds for every state of a game.
#[derive(Clone, Copy)]
#[cfg_attr(feature = "serde", derive(serde::Serialize, serde::Deserialize))]
#[doc(hidden)]
pub struct Traits {
    pub has_dice: bool,
    pub has_notation: bool,
    pub max_score: i32,
    pub repetitions_to_draw: Option<u32>,
}

/// What is behind a [`State`].
#[doc(hidden)]
pub trait Node: Send + Sync {
    fn position(&self) -> &dyn Any;
    fn roll(&self) -> &dyn Any;
    fn moves(&self) -> &dyn Any;
    fn roll_weights(&self) -> Vec<f64>;
    fn is_before_roll(&self) -> bool;
    fn actions(&self) -> usize;
    fn after(&self, action: usize) -> State;
    fn player(&self) -> usize;
    fn final_score(&self) -> Option<i32>;
    fn key(&self) -> u64;
    fn table_key(&self) -> Option<u64>;
    fn reversible_plies(&self) -> usize;
    fn check(&self) -> Result<(), Error>;
    fn traits(&self) -> Traits;

    fn write(&self, action: usize) -> String;
    fn parse(&self, text: &str) -> Result<usize, String>;
    fn write_position(&self) -> String;
    fn diagram(&self) -> String;
    fn player_names(&self) -> [&str; 2];
    fn ending_reason(&self) -> Option<String>;

    /// Another position of the same game, from its text.
    fn parse_position(&self, text: &str) -> Result<State, String>;
    /// The same from the game's own type, if `position` is of that.
    fn with_position(&self, position: &dyn Any) -> Option<State>;
}

/// A game's [`Notation`] as values, so that a game without one can do without.
#[expect(
    clippy::type_complexity,
    reason = "they are the trait's own signatures"
)]
struct Words<G: Playable<Dice>, Dice> {
    write_move: fn(&G, &G::Position, G::Move) -> String,
    write_roll: fn(&G, &G::Position, G::Roll) -> String,
    write_position: fn(&G, &G::Position) -> String,
    parse_position: fn(&G, &str) -> Result<G::Position, String>,
    parse_move: fn(&G, &G::Position, &[G::Move], &str) -> Result<G::Move, String>,
    diagram: fn(&G, &G::Position) -> String,
    player_to_move: fn(&G, &G::Position) -> Option<usize>,
    player_names: fn(&G) -> [&str; 2],
    ending_reason: fn(&G, &G::Position) -> Option<String>,
}

struct Shared<G: Playable<Dice>, Dice> {
    game: G,
    words: Option<Words<G, Dice>>,
}

/// What can happen next in a position.
struct Next<R, M> {
    rolls: Vec<(R, f64)>,
    moves: Vec<M>,
    /// The final score where there is nothing to play, or the mistake that left nothing.
    ending: Result<Option<i32>, Error>,
}

impl<R: Copy, M: Copy> Next<R, M> {
    fn of<G: Rules<Roll = R, Move = M>>(rules: G, position: &G::Position, roll: Option<R>) -> Self {
        let mut rolls = List::new();
        let mut moves = Vec::new();

        let ending = if let Some(score) = rules.ending(position) {
            Ok(Some(score))
        } else if G::HAS_DICE && roll.is_none() {
            rules.rolls(position, &mut rolls).map(|()| None)
        } else {
            moves.extend(rules.moves(position, roll, &mut G::Buffer::default()));
            moves.is_empty().then(|| rules.stuck(position)).transpose()
        };

        let rolls = if ending.is_ok() { &rolls[..] } else { &[] };
        Next {
            rolls: rolls.to_vec(),
            moves,
            ending,
        }
    }
}

struct Typed<G: Playable<Dice>, Dice> {
    shared: Arc<Shared<G, Dice>>,
    position: G::Position,
    roll: Option<G::Roll>,
    player: usize,
    next: OnceLock<Next<G::Roll, G::Move>>,
}

impl<G: Playable<Dice>, Dice: 'static> Typed<G, Dice> {
    fn set_up(game: G, words: Option<Words<G, Dice>>, position: G::Position) -> State {
        Typed::first(&Arc::new(Shared { game, words }), position)
    }

    fn first(shared: &Arc<Shared<G, Dice>>, position: G::Position) -> State {
        let Shared { game, words } = &**shared;
        let player = (words.as_ref())
            .and_then(|words| (words.player_to_move)(game, &position))
            .or_else(|| game.as_rules().player(&position));
        Typed::state(shared, position, None, player.unwrap_or(0).min(1))
    }

    fn state(
        shared: &Arc<Shared<G, Dice>>,
        position: G::Position,
        roll: Option<G::Roll>,
        player: usize,
    ) -> State {
        State(Arc::new(Typed {
            shared: Arc::clone(shared),
            position,
            roll,
            player,
            next: OnceLock::new(),
        }))
    }

    fn next(&self) -> &Next<G::Roll, G::Move> {
        if let Some(next) = self.next.get() {
            return next;
        }

        // Inside `get_or_init`, a game that takes a lock of its own could block another thread.
        let next = Next::of(self.shared.game.as_rules(), &self.position, self.roll);
        self.next.get_or_init(|| next)
    }

    fn words(&self) -> Option<(&Words<G, Dice>, &G)> {
        Some((self.shared.words.as_ref()?, &self.shared.game))
    }
}

impl<G: Playable<Dice>, Dice: 'static> Node for Typed<G, Dice> {
    fn position(&self) -> &dyn Any {
        &self.position
    }

    fn roll(&self) -> &dyn Any {
        &self.roll
    }

    fn moves(&self) -> &dyn Any {
        &self.next().moves
    }

    fn roll_weights(&self) -> Vec<f64> {
        self.next()
            .rolls
            .iter()
            .map(|&(_, weight)| weight)
            .collect()
    }

    fn is_before_roll(&self) -> bool {
        !self.next().rolls.is_empty()
    }

    fn actions(&self) -> usize {
        self.next().rolls.len() + self.next().moves.len()
    }

    fn after(&self, action: usize) -> State {
        if let Some(&(roll, _)) = self.next().rolls.get(action) {
            return Typed::state(&self.shared, self.position.clone(), Some(roll), self.player);
        }

        let rules = self.shared.game.as_rules();
        let child = rules.play(&self.position, self.next().moves[action]);
        let passes_turn = players_differ(rules.player(&self.position), rules.player(&child));
        let player = self.player ^ usize::from(passes_turn);
        Typed::state(&self.shared, child, None, player)
    }

    fn player(&self) -> usize {
        self.player
    }

    fn final_score(&self) -> Option<i32> {
        *self.next().ending.as_ref().ok()?
    }

    fn key(&self) -> u64 {
        self.shared.game.as_rules().key(&self.position)
    }

    fn table_key(&self) -> Option<u64> {
        self.shared.game.as_rules().table_key(&self.position)
    }

    fn reversible_plies(&self) -> usize {
        self.shared.game.as_rules().reversible_plies(&self.position)
    }

    fn check(&self) -> Result<(), Error> {
        let ending = &self.next().ending;
        match self.shared.game.as_rules().failure() {
            Some(error) => Err(error),
            None => ending.clone().map(drop),
        }
    }

    fn traits(&self) -> Traits {
        fn of<R: Rules>(rules: R, has_notation: bool) -> Traits {
            Traits {
                has_dice: R::HAS_DICE,
                has_notation,
                max_score: rules.max_score(),
                repetitions_to_draw: rules.repetitions_to_draw(),
            }
        }
        of(self.shared.game.as_rules(), self.words().is_some())
    }

    fn write(&self, action: usize) -> String {
        let Some((words, game)) = self.words() else {
            return format!("#{action}");
        };
        match self.next().rolls.get(action) {
            Some(&(roll, _)) => (words.write_roll)(game, &self.position, roll),
            None => (words.write_move)(game, &self.position, self.next().moves[action]),
        }
    }

    fn parse(&self, text: &str) -> Result<usize, String> {
        let written = (0..self.actions()).map(|action| self.write(action));
        if self.is_before_roll() {
            return find_word(written, text, "roll");
        }
        let Some((words, game)) = self.words() else {
            return find_word(written, text, "move");
        };

        let legal = &self.next().moves;
        let mv = match (words.parse_move)(game, &self.position, legal, text) {
            // A game that gives no reason leaves it to the written moves.
            Err(why) if why.is_empty() => return find_word(written, text, "move"),
            parsed => parsed?,
        };
        let action = legal.iter().position(|&other| other == mv);
        action.ok_or_else(|| format!("illegal move {}", oihan_text::quoted(text)))
    }

    fn write_position(&self) -> String {
        match self.words() {
            Some((words, game)) => (words.write_position)(game, &self.position),
            None => self.key().to_string(),
        }
    }

    fn diagram(&self) -> String {
        match self.words() {
            Some((words, game)) => (words.diagram)(game, &self.position),
            None => self.write_position(),
        }
    }

    fn player_names(&self) -> [&str; 2] {
        self.words()
            .map_or(PLAYER_NAMES, |(words, game)| (words.player_names)(game))
    }

    fn ending_reason(&self) -> Option<String> {
        let (words, game) = self.words()?;
        (words.ending_reason)(game, &self.position)
    }

    fn parse_position(&self, text: &str) -> Result<State, String> {
        let (words, game) = self.words().ok_or("the game has no notation")?;
        let position = (words.parse_position)(game, text)?;
        Ok(Typed::first(&self.shared, position))
    }

    fn with_position(&self, position: &dyn Any) -> Option<State> {
        let position: &G::Position = position.downcast_ref()?;
        Some(Typed::first(&self.shared, position.clone()))
    }
}
