use std::collections::BTreeMap;
use std::collections::btree_map::Entry;
use std::str::FromStr;

use crate::{DrawRules, Error, Move, MoveList, Outcome, Position, Reason};

/// A game: a starting position, the moves since, and the draw rules. It parses from a FEN.
///
/// ```
/// use oihan_baso::Board;
///
/// let mut board: Board = "7p/8/8/7S/8/8/8/P7 w".parse()?;
/// board.push("h5h8".parse()?)?;
/// assert_eq!(board.outcome().unwrap().to_string(), "White wins (no pawns)");
///
/// board.pop();
/// assert_eq!(board.outcome(), None);
/// # Ok::<(), oihan_baso::Error>(())
/// ```
#[derive(Clone, PartialEq, Eq, Debug)]
pub struct Board {
    /// The start, then the position after each move.
    positions: Vec<Position>,
    moves: Vec<Move>,
    /// By key, how often each position was moved from. Looking back through the game instead would
    /// make a long game take quadratic time.
    departures: BTreeMap<u64, u32>,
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
            departures: BTreeMap::new(),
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
        let next = self.position().try_play(mv)?;

        *self.departures.entry(self.position().key()).or_default() += 1;
        self.positions.push(next);
        self.moves.push(mv);
        Ok(())
    }

    /// Takes back the last move, if there is one.
    pub fn pop(&mut self) -> Option<Move> {
        let mv = self.moves.pop()?;
        self.positions.pop();

        // No count of zero is kept, so that equal games compare equal however they were reached.
        if let Entry::Occupied(mut count) = self.departures.entry(self.position().key()) {
            *count.get_mut() -= 1;
            if *count.get() == 0 {
                count.remove();
            }
        }
        Some(mv)
    }

    /// The result, or `None` while play goes on. A win counts before a draw that falls on the same
    /// move.
    pub fn outcome(&self) -> Option<Outcome> {
        let position = self.position();
        if let Some(win) = position.outcome() {
            return Some(win);
        }

        if let Some(limit) = self.rules.repetitions()
            && self.occurrences() >= limit
        {
            return Some(Outcome::drawn(Reason::Repetition));
        }
        if self.rules.is_too_quiet(position) {
            return Some(Outcome::drawn(Reason::QuietPlies));
        }
        None
    }

    /// How often the current position has occurred, this time included.
    fn occurrences(&self) -> u32 {
        let earlier = self.departures.get(&self.position().key());
        earlier.copied().unwrap_or(0) + 1
    }
}
