use std::str::FromStr;
use std::sync::OnceLock;

use crate::history::History;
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
#[derive(Clone, Debug)]
pub struct Board {
    start: Position,
    moves: Vec<Move>,
    rules: DrawRules,
    outcome: Option<Outcome>,
    /// Made when it is needed, so that a file of many games takes little more memory than its text.
    history: OnceLock<Box<History>>,
}

impl PartialEq for Board {
    fn eq(&self, other: &Board) -> bool {
        self.start == other.start && self.moves == other.moves && self.rules == other.rules
    }
}

impl Eq for Board {}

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
            start,
            moves: Vec::new(),
            rules,
            outcome: judge(&start, 1, rules),
            history: OnceLock::new(),
        }
    }

    /// The starting position.
    pub fn start(&self) -> &Position {
        &self.start
    }

    /// The current position.
    pub fn position(&self) -> &Position {
        self.history().current()
    }

    /// The starting position and then the one after each move.
    pub fn positions(&self) -> &[Position] {
        self.history().positions()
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
        if self.outcome.is_some() {
            return Err(Error::GameOver);
        }
        let next = self.position().try_play(mv)?;

        let history = self.history.get_mut().expect("`position` made the history");
        let occurrences = history.push(next);
        self.moves.push(mv);
        self.outcome = judge(&next, occurrences, self.rules);
        Ok(())
    }

    /// Takes back the last move, if there is one.
    pub fn pop(&mut self) -> Option<Move> {
        let mv = self.moves.pop()?;
        if let Some(history) = self.history.get_mut() {
            history.pop();
        }

        // The move could not have been made in a game that was over.
        self.outcome = None;
        Some(mv)
    }

    /// The result, or `None` while play goes on. A win counts before a draw that falls on the same
    /// move.
    pub fn outcome(&self) -> Option<Outcome> {
        self.outcome
    }

    /// Frees the positions, which are nearly all of a game's memory. They are worked out again from
    /// the moves when they are next needed.
    pub fn shrink_to_fit(&mut self) {
        self.history.take();
        self.moves.shrink_to_fit();
    }

    fn history(&self) -> &History {
        let replay = || Box::new(History::replay(self.start, &self.moves));
        self.history.get_or_init(replay)
    }
}

/// The result of a game whose position has occurred this often, this time included.
fn judge(position: &Position, occurrences: u32, rules: DrawRules) -> Option<Outcome> {
    if let Some(win) = position.outcome() {
        return Some(win);
    }

    if let Some(limit) = rules.repetitions()
        && occurrences >= limit
    {
        return Some(Outcome::drawn(Reason::Repetition));
    }
    if rules.is_too_quiet(position) {
        return Some(Outcome::drawn(Reason::QuietPlies));
    }
    None
}
