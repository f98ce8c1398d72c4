//! What a player does.

use oihan_text::{quoted, trimmed};

use crate::{Board, Error, Play, Player, Position, Stakes};

/// What a player does. With dice it is a play, with a double on offer a take, pass or beaver, and
/// otherwise a roll or a double.
///
/// ```
/// use oihan_backgammon::{Action, Game, Position};
///
/// let mut game = Game::from(Position::default());
/// for answer in ["double", "drop"] {
///     game.act(&Action::parse(answer, game.position())?)?;
/// }
/// assert_eq!(game.result().unwrap().points, 1);
/// # Ok::<(), oihan_backgammon::Error>(())
/// ```
#[derive(Clone, PartialEq, Eq, Debug)]
pub enum Action {
    /// A legal play, or [`Play::pass`] when blocked.
    Play(Play),
    /// A play that broke the rules. Only a record can hold one.
    IllegalPlay(Box<IllegalPlay>),
    /// Throwing the dice instead of doubling. In a record it is a roll that has not been played.
    Roll,
    /// A double.
    Double,
    /// A take.
    Take,
    /// A pass of a double, a beaver or a raccoon.
    Pass,
    /// A take with an immediate redouble. It counts as taken unless a pass or a raccoon follows.
    Beaver,
    /// An immediate redouble of a beaver, or of another raccoon. The cube stays with the player who
    /// beavered.
    Raccoon,
}

/// A play that broke the rules and was allowed to stand.
#[derive(Clone, PartialEq, Eq, Debug)]
pub struct IllegalPlay {
    /// The play as written, or `None` if the file gave only the position after it.
    pub text: Option<String>,
    /// The rule that it broke.
    pub reason: String,
    /// The board that play went on from, with the other player on roll.
    pub result: Board,
}

impl Action {
    /// Reads an answer to `position`: a play, or `roll`, `double`, `take`, `pass` (or `drop`) or
    /// `beaver`.
    pub fn parse(text: &str, position: &Position) -> Result<Action, Error> {
        if position.dice().is_some() {
            let play = position.board().parse_play(text, position.dice());
            return play.map(Action::Play);
        }

        match trimmed(text).to_ascii_lowercase().as_str() {
            "roll" | "no double" => Ok(Action::Roll),
            "double" | "redouble" => Ok(Action::Double),
            "take" | "accept" => Ok(Action::Take),
            "pass" | "drop" | "reject" => Ok(Action::Pass),
            "beaver" => Ok(Action::Beaver),
            _ => Err(Error::InvalidPlay(format!(
                "{} is not a cube action",
                quoted(text)
            ))),
        }
    }

    /// What kind of action it is, in lower case: `play`, `illegal play`, `roll`, `double` and so on.
    pub fn name(&self) -> &'static str {
        match self {
            Action::Play(_) => "play",
            Action::IllegalPlay(_) => "illegal play",
            Action::Roll => "roll",
            Action::Double => "double",
            Action::Take => "take",
            Action::Pass => "pass",
            Action::Beaver => "beaver",
            Action::Raccoon => "raccoon",
        }
    }

    /// The play, if it is a legal one.
    pub fn play(&self) -> Option<Play> {
        match self {
            Action::Play(play) => Some(*play),
            _ => None,
        }
    }

    /// Whether it is a beaver or a raccoon.
    pub fn is_redouble(&self) -> bool {
        matches!(self, Action::Beaver | Action::Raccoon)
    }
}

/// A beaver or a raccoon that waits for its answer.
#[derive(Clone, Copy, PartialEq, Eq, Debug)]
pub struct Redouble {
    /// Who must answer.
    pub answerer: Player,
    /// Whether the answer may be a raccoon, besides a take or a pass.
    pub may_raccoon: bool,
}

impl Redouble {
    /// The redouble that `player`'s `action` was, if it was one. `stakes` are those after it.
    ///
    /// The doubler may redouble a beaver, if the cube has room. There the redoubling ends.
    pub fn after(player: Player, action: &Action, stakes: &Stakes) -> Option<Redouble> {
        let has_room = stakes.cube().value() < stakes.cube_limit();
        action.is_redouble().then_some(Redouble {
            answerer: player.other(),
            may_raccoon: *action == Action::Beaver && has_room,
        })
    }
}
