//! What a backgammon player may do.

use oihan_backgammon::{Dice, Game, Play, Position};
use oihan_backgammon_engine as engine;
use oihan_files::{quoted, trimmed};

use crate::Fault;

/// A player's answer. With dice it is a play, with a double on offer a take, pass or beaver, and
/// otherwise a roll or a double. A player is not asked when it has no choice.
///
/// ```
/// use oihan_arena::backgammon::Action;
/// use oihan_backgammon::{Game, Position};
///
/// let mut game = Game::from(Position::default());
/// for answer in ["double", "drop"] {
///     Action::parse(answer, game.position())?.apply(&mut game)?;
/// }
/// assert_eq!(game.result().unwrap().points, 1);
/// # Ok::<(), Box<dyn std::error::Error>>(())
/// ```
#[derive(Clone, Copy, PartialEq, Eq, Debug)]
#[non_exhaustive]
pub enum Action {
    /// Move the checkers.
    Play(Play),
    /// Do not double.
    Roll,
    /// Offer a double.
    Double,
    /// Accept a double.
    Take,
    /// Refuse a double.
    Pass,
    /// Accept a double and redouble, keeping the cube.
    Beaver,
}

impl From<engine::Action> for Action {
    fn from(action: engine::Action) -> Action {
        match action {
            engine::Action::Play(play) => Action::Play(play),
            engine::Action::Roll => Action::Roll,
            engine::Action::Double => Action::Double,
            engine::Action::Take => Action::Take,
            engine::Action::Pass => Action::Pass,
            engine::Action::Beaver => Action::Beaver,
        }
    }
}

impl Action {
    /// Reads an answer to `position`: a play, or `roll`, `double`, `take`, `pass` (or `drop`) or
    /// `beaver`.
    pub fn parse(text: &str, position: &Position) -> Result<Action, Fault> {
        if position.dice().is_some() {
            let play = position.board().parse_play(text, position.dice());
            return play.map(Action::Play).map_err(Fault::new);
        }

        match trimmed(text).to_ascii_lowercase().as_str() {
            "roll" | "no double" => Ok(Action::Roll),
            "double" | "redouble" => Ok(Action::Double),
            "take" | "accept" => Ok(Action::Take),
            "pass" | "drop" | "reject" => Ok(Action::Pass),
            "beaver" => Ok(Action::Beaver),
            _ => Err(Fault::new(format!("{} is not a cube action", quoted(text)))),
        }
    }

    /// Carries the action out. [`Action::Roll`] changes nothing, since the dice are the referee's
    /// to throw.
    pub fn apply(&self, game: &mut Game) -> Result<(), oihan_backgammon::Error> {
        match self {
            Action::Play(play) => game.play(play),
            // Rolling in a copy checks that it is the time to roll.
            Action::Roll => game.clone().roll(Dice::ALL[0]),
            Action::Double => game.double(),
            Action::Take => game.take(),
            Action::Pass => game.pass(),
            Action::Beaver => game.beaver(),
        }
    }

    pub(crate) fn play(&self) -> Option<Play> {
        match self {
            Action::Play(play) => Some(*play),
            _ => None,
        }
    }

    /// The answer in GNU Backgammon's words, with a play written step by step.
    pub(crate) fn in_words(&self) -> String {
        match self {
            Action::Play(play) => format!("{play:#}"),
            Action::Roll => "roll".into(),
            Action::Double => "double".into(),
            Action::Take => "take".into(),
            Action::Pass => "drop".into(),
            Action::Beaver => "beaver".into(),
        }
    }
}
