//! A board with everything else that an ID holds.

use crate::{Board, Dice, Error, Play, Player, Stakes, Win};

/// An offer that waits for its answer.
#[derive(Clone, Copy, PartialEq, Eq, Hash, Debug)]
#[non_exhaustive]
pub enum Offer {
    /// The player on roll has doubled. The cube still shows its old value.
    Double,
}

/// A board with whose turn it is, the dice, the cube and the score: everything that an ID holds.
///
/// It parses from an XGID, from GNU Backgammon's position ID with or without its match ID, from
/// an OGID or Snowie's text, or from any text that holds one position in those forms. It displays as a diagram.
///
/// ```
/// use oihan_backgammon::Position;
///
/// let post = "What now? XGID=-b----E-C---eE---c-e----B-:0:0:1:31:0:0:0:7:10. Thanks!";
/// let position: Position = post.parse()?;
/// assert_eq!(position.stakes().match_length(), 7);
/// assert!(position.to_string().contains("X to play 31"));
///
/// let next = position.after_notation("8/5 6/5")?;
/// assert_eq!(next.board().position_id(), "sGfwATDgc/ABMA");
/// # Ok::<(), oihan_backgammon::Error>(())
/// ```
#[derive(Clone, Copy, PartialEq, Eq, Hash, Debug)]
pub struct Position {
    pub(crate) board: Board,
    pub(crate) turn: Player,
    pub(crate) dice: Option<Dice>,
    pub(crate) offer: Option<Offer>,
    pub(crate) stakes: Stakes,
}

/// The starting position of a money game, before the roll.
impl Default for Position {
    fn default() -> Position {
        Board::START.into()
    }
}

/// A money game with the cube in the centre and [`Player::One`] about to roll.
impl From<Board> for Position {
    fn from(board: Board) -> Position {
        Position::new(board, Player::One, Stakes::default())
    }
}

impl Position {
    /// A position before the roll. `board` is seen by `turn`.
    pub fn new(board: Board, turn: Player, stakes: Stakes) -> Position {
        Position {
            board,
            turn,
            dice: None,
            offer: None,
            stakes,
        }
    }

    /// The checkers, seen by the player on roll.
    pub fn board(&self) -> &Board {
        &self.board
    }

    /// The checkers, seen by `player`.
    pub fn board_seen_by(&self, player: Player) -> Board {
        if player == self.turn {
            self.board
        } else {
            self.board.flipped()
        }
    }

    /// The player on roll.
    pub fn turn(&self) -> Player {
        self.turn
    }

    /// The roll to be played, if the dice have been thrown.
    pub fn dice(&self) -> Option<Dice> {
        self.dice
    }

    /// The offer that the opponent must answer, if any.
    pub fn offer(&self) -> Option<Offer> {
        self.offer
    }

    /// The format, score and cube.
    pub fn stakes(&self) -> &Stakes {
        &self.stakes
    }

    /// The same position with these dice, or before the roll, and no offer pending.
    #[must_use]
    pub fn with_dice(self, dice: Option<Dice>) -> Position {
        Position {
            dice,
            offer: None,
            ..self
        }
    }

    /// The same position played for other stakes, with no offer pending.
    #[must_use]
    pub fn with_stakes(self, stakes: Stakes) -> Position {
        Position {
            stakes,
            offer: None,
            ..self
        }
    }

    /// The same position with a double on offer from the player on roll.
    pub fn with_double_offered(self) -> Result<Position, Error> {
        let fault = if self.dice.is_some() {
            "a double must come before the roll"
        } else if self.stakes.is_crawford() {
            "nobody may double in the Crawford game"
        } else if self.stakes.cube().owner() == Some(self.turn.other()) {
            "the opponent owns the cube"
        } else if !self.stakes.may_double(self.turn) {
            "the cube is at its limit"
        } else {
            return Ok(Position {
                offer: Some(Offer::Double),
                ..self
            });
        };
        Err(Error::IllegalPlay(fault.into()))
    }

    /// A forbidden double that is already on offer makes the position impossible, not the play
    /// illegal.
    pub(crate) fn with_double_pending(self) -> Result<Position, Error> {
        self.with_double_offered().map_err(|error| match error {
            Error::IllegalPlay(why) => {
                Error::ImpossiblePosition(format!("a double is on offer, but {why}"))
            }
            other => other,
        })
    }

    /// The winner and the size of the win, once a player has borne off everything.
    pub fn winner(&self) -> Option<(Player, Win)> {
        if let Some(win) = self.board.opponent_win() {
            return Some((self.turn.other(), win));
        }
        let win = self.board.flipped().opponent_win()?;
        Some((self.turn, win))
    }

    /// The next position, with the other player about to roll. If the dice are set, the play must
    /// fit them.
    pub fn after(&self, play: &Play) -> Result<Position, Error> {
        // A play that was read without dice may have been given another roll that allows it too.
        let play = match self.dice {
            Some(dice) if dice != play.dice() => {
                self.board.parse_play(&play.to_string(), Some(dice))?
            }
            _ => *play,
        };

        let board = self.board.after(&play)?;
        Ok(Position::new(board, self.turn.other(), self.stakes))
    }

    /// [`Position::after`] for a play in the notation of [`Board::parse_play`].
    pub fn after_notation(&self, text: &str) -> Result<Position, Error> {
        self.after(&self.board.parse_play(text, self.dice)?)
    }
}
