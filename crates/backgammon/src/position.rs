use std::str::FromStr;

use oihan_text::quoted;

use crate::error::trimmed;
use crate::{Board, Dice, Error, Play, Player, Stakes, Win, gnubg_id, xgid};

/// An offer that waits for its answer.
#[derive(Clone, Copy, PartialEq, Eq, Hash, Debug)]
#[non_exhaustive]
pub enum Offer {
    /// The player on roll has doubled. The cube still shows its old value.
    Double,
}

/// A board with whose turn it is, the dice, the cube and the score: everything that an ID holds.
///
/// It parses from a GNU Backgammon position ID, `positionID:matchID` or an XGID, and displays as a text diagram.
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

    /// The winner and the size of the win, once a player has borne off everything.
    pub fn winner(&self) -> Option<(Player, Win)> {
        let opponent = self
            .board
            .opponent_win()
            .map(|win| (self.turn.other(), win));
        opponent.or_else(|| {
            self.board
                .flipped()
                .opponent_win()
                .map(|win| (self.turn, win))
        })
    }

    /// The next position, with the other player about to roll. If the dice are set, the play must fit them.
    pub fn after(&self, play: &Play) -> Result<Position, Error> {
        let play = match self.dice {
            Some(dice) if dice != play.dice() => {
                self.board.parse_play(&play.to_string(), Some(dice))?
            }
            _ => *play,
        };
        Ok(Position::new(
            self.board.after(&play)?,
            self.turn.other(),
            self.stakes,
        ))
    }

    /// [`Position::after`] for a play in the notation of [`Board::parse_play`].
    pub fn after_notation(&self, text: &str) -> Result<Position, Error> {
        self.after(&self.board.parse_play(text, self.dice)?)
    }
}

fn strip_label<'a>(text: &'a str, label: &str) -> Option<&'a str> {
    let (head, rest) = text.split_at_checked(label.len())?;
    let rest = rest.trim_start().strip_prefix([':', '='])?;
    head.eq_ignore_ascii_case(label).then(|| rest.trim_start())
}

impl FromStr for Position {
    type Err = Error;

    fn from_str(text: &str) -> Result<Position, Error> {
        let text = trimmed(text).map_err(Error::InvalidId)?;
        if let Some(fields) = strip_label(text, "XGID") {
            return xgid::parse(fields);
        }
        // GNU Backgammon prints the two halves with labels, and people paste them that way.
        let labels = [
            "GNU",
            "Backgammon",
            "GNUbg",
            "GNUbgID",
            "Position",
            "Match",
            "ID",
        ];
        let words: Vec<&str> = text
            .split(|c: char| c == ':' || c.is_whitespace())
            .filter(|word| {
                !word.is_empty() && !labels.iter().any(|label| label.eq_ignore_ascii_case(word))
            })
            .collect();
        match words.as_slice() {
            [] => Err(Error::InvalidId("the text is empty".into())),
            [board, ..] if board.len() == 26 || words.len() > 4 => xgid::parse(text),
            [board] => Ok(Board::from_position_id(board)?.into()),
            [board, state] => gnubg_id::parse_match_id(Board::from_position_id(board)?, state),
            _ => Err(Error::InvalidId(format!(
                "{} is no position ID, positionID:matchID or XGID",
                quoted(text)
            ))),
        }
    }
}
