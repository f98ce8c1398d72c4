use std::{fmt, str::FromStr};

use crate::{Colour, Error, Move, MoveList, Position};

/// Why a game ended.
#[derive(Clone, Copy, PartialEq, Eq, Hash, Debug)]
#[non_exhaustive]
pub enum Reason {
    /// The loser has no pawns left.
    NoPawns,
    /// The loser had to move and could not.
    NoMoves,
    /// A position occurred too often.
    Repetition,
    /// Too long passed without a capture or promotion.
    QuietPlies,
}

impl fmt::Display for Reason {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        f.pad(["no pawns", "no moves", "repetition", "quiet plies"][*self as usize])
    }
}

/// The result of a game. It displays as `White wins (no pawns)` or `Draw (repetition)`.
#[derive(Clone, Copy, PartialEq, Eq, Hash, Debug)]
#[non_exhaustive]
pub struct Outcome {
    /// The winner, or `None` for a draw.
    pub winner: Option<Colour>,
    /// Why the game ended.
    pub reason: Reason,
}

impl Outcome {
    /// `1-0`, `0-1` or `1/2-1/2`.
    pub fn result(&self) -> &'static str {
        self.winner
            .map_or("1/2-1/2", |winner| ["1-0", "0-1"][winner as usize])
    }
}

impl fmt::Display for Outcome {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        match self.winner {
            Some(winner) => write!(f, "{winner} wins ({})", self.reason),
            None => write!(f, "Draw ({})", self.reason),
        }
    }
}

/// When a game is drawn. The default is the third occurrence of a position, or 100 quiet plies.
#[derive(Clone, Copy, PartialEq, Eq, Hash, Debug)]
pub struct DrawRules {
    repetitions: Option<u32>,
    quiet_plies: Option<u32>,
}

impl Default for DrawRules {
    fn default() -> DrawRules {
        DrawRules {
            repetitions: Some(3),
            quiet_plies: Some(100),
        }
    }
}

impl DrawRules {
    /// A draw at that occurrence of a position (2 or more), or after that many plies (1 to 65,535) with no capture or
    /// promotion. `None` switches a rule off.
    pub fn new(repetitions: Option<u32>, quiet_plies: Option<u32>) -> Result<DrawRules, Error> {
        match (repetitions, quiet_plies) {
            (Some(count @ ..2), _) => Err(Error::InvalidOption(format!(
                "repetitions must be at least 2, not {count}"
            ))),
            (_, Some(count @ (0 | 65_536..))) => Err(Error::InvalidOption(format!(
                "quiet plies must be from 1 to 65535, not {count}"
            ))),
            _ => Ok(DrawRules {
                repetitions,
                quiet_plies,
            }),
        }
    }

    /// The occurrence of a position that draws.
    #[inline]
    pub fn repetitions(&self) -> Option<u32> {
        self.repetitions
    }

    /// The number of plies with no capture or promotion that draws.
    #[inline]
    pub fn quiet_plies(&self) -> Option<u32> {
        self.quiet_plies
    }
}

/// A game: a starting position, the moves since, and the draw rules. It parses from a FEN.
#[derive(Clone, PartialEq, Eq, Debug)]
pub struct Board {
    /// The start, then the position after each move.
    positions: Vec<Position>,
    moves: Vec<Move>,
    rules: DrawRules,
}

impl Default for Board {
    fn default() -> Board {
        Board::new(Position::default(), DrawRules::default())
    }
}

impl FromStr for Board {
    type Err = Error;

    fn from_str(fen: &str) -> Result<Board, Error> {
        Ok(Board::new(fen.parse()?, DrawRules::default()))
    }
}

impl Board {
    /// A game that starts from `start`.
    pub fn new(start: Position, rules: DrawRules) -> Board {
        Board {
            positions: vec![start],
            moves: Vec::new(),
            rules,
        }
    }

    /// The current position.
    pub fn position(&self) -> &Position {
        &self.positions[self.moves.len()]
    }

    /// The starting position and then the one after each move.
    pub fn positions(&self) -> &[Position] {
        &self.positions
    }

    /// The moves played.
    pub fn moves(&self) -> &[Move] {
        &self.moves
    }

    /// The draw rules.
    pub fn rules(&self) -> DrawRules {
        self.rules
    }

    /// The legal moves; none once the game is over.
    pub fn legal_moves(&self) -> MoveList {
        if self.outcome().is_some() {
            MoveList::new()
        } else {
            self.position().legal_moves()
        }
    }

    /// Plays a move, or says why it cannot be played.
    pub fn push(&mut self, mv: Move) -> Result<(), Error> {
        if self.outcome().is_some() {
            return Err(Error::GameOver);
        }
        self.positions.push(self.position().try_play(mv)?);
        self.moves.push(mv);
        Ok(())
    }

    /// Takes back the last move, if there is one.
    pub fn pop(&mut self) -> Option<Move> {
        let mv = self.moves.pop()?;
        self.positions.pop();
        Some(mv)
    }

    /// The result, or `None` while play goes on. A win counts before a draw that falls on the same move.
    pub fn outcome(&self) -> Option<Outcome> {
        let now = self.position();
        let draw = |reason| Outcome {
            winner: None,
            reason,
        };
        let repeated = |needed: u32| {
            let recent = self
                .positions
                .iter()
                .rev()
                .take(now.quiet_plies() as usize + 1)
                .step_by(2);
            recent.filter(|earlier| earlier.key() == now.key()).count() >= needed as usize
        };
        now.outcome()
            .or_else(|| {
                self.rules
                    .repetitions
                    .is_some_and(repeated)
                    .then(|| draw(Reason::Repetition))
            })
            .or_else(|| {
                self.rules
                    .quiet_plies
                    .is_some_and(|most| now.quiet_plies() >= most)
                    .then(|| draw(Reason::QuietPlies))
            })
    }
}
