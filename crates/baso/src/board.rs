use std::collections::BTreeMap;
use std::str::FromStr;
use std::sync::OnceLock;

use crate::variant::Variant;
use crate::{DrawRules, Error, Move, MoveList, Outcome, Position, Reason};

/// A game: a starting position, the moves since, and the draw rules. It parses from a FEN of
/// the usual game.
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
    fn eq(&self, other: &Self) -> bool {
        self.start == other.start && self.moves == other.moves && self.rules == other.rules
    }
}

impl Eq for Board {}

impl Default for Board {
    fn default() -> Self {
        Board::new(Position::default(), DrawRules::default())
    }
}

impl FromStr for Board {
    type Err = Error;

    fn from_str(fen: &str) -> Result<Self, Error> {
        Ok(Board::new(fen.parse()?, DrawRules::default()))
    }
}

impl Board {
    /// A game that starts from `start`.
    pub fn new(start: Position, rules: DrawRules) -> Self {
        Board {
            outcome: outcome_of(&start, 1, rules),
            start,
            moves: Vec::new(),
            rules,
            history: OnceLock::new(),
        }
    }

    /// A game from the variant's start, under the usual draw rules.
    pub fn of(variant: &Variant) -> Board {
        Board::new(variant.start(), DrawRules::default())
    }

    /// The variant that is played.
    pub fn variant(&self) -> &Variant {
        self.start.variant()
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
        self.history().positions(&self.start, &self.moves)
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
        self.outcome = outcome_of(history.current(), occurrences, self.rules);
        self.moves.push(mv);
        Ok(())
    }

    /// Takes back the last move, if there is one.
    pub fn pop(&mut self) -> Option<Move> {
        let mv = self.moves.pop()?;
        if let Some(history) = self.history.get_mut() {
            history.pop(&self.start, &self.moves);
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
        let replay = || Box::new(History::replay(&self.start, &self.moves));
        self.history.get_or_init(replay)
    }
}

/// The result of a game whose position has occurred this often, this time included.
fn outcome_of(position: &Position, occurrences: u32, rules: DrawRules) -> Option<Outcome> {
    if let Some(win) = position.outcome() {
        return Some(win);
    }

    if let Some(limit) = rules.repetitions()
        && occurrences >= limit
    {
        return Some(Outcome::drawn(Reason::Repetition));
    }
    if rules.is_too_quiet(position.state()) {
        return Some(Outcome::drawn(Reason::QuietPlies));
    }
    None
}

/// The positions that a game has been through.
#[derive(Clone, Debug)]
struct History {
    current: Position,
    /// By key, how often each position has occurred. Looking back through the game instead would
    /// make a long game take quadratic time.
    counts: BTreeMap<u64, u32>,
    /// The start, then the position after each move. Reading a game does not need them, and they
    /// take many times the memory of its text.
    positions: OnceLock<Vec<Position>>,
}

impl History {
    /// The history of legal `moves` from `start`.
    fn replay(start: &Position, moves: &[Move]) -> History {
        let mut history = History {
            current: start.clone(),
            counts: BTreeMap::from([(start.key(), 1)]),
            positions: OnceLock::new(),
        };

        for &mv in moves {
            history.push(history.current.play(mv));
        }
        history
    }

    fn current(&self) -> &Position {
        &self.current
    }

    /// Every position of the game, which is `moves` from `start`.
    fn positions(&self, start: &Position, moves: &[Move]) -> &[Position] {
        self.positions.get_or_init(|| {
            let mut positions = Vec::with_capacity(moves.len() + 1);
            positions.push(start.clone());
            for (ply, &mv) in moves.iter().enumerate() {
                positions.push(positions[ply].play(mv));
            }
            positions
        })
    }

    /// Returns how often the position has now occurred.
    fn push(&mut self, position: Position) -> u32 {
        if let Some(positions) = self.positions.get_mut() {
            positions.push(position.clone());
        }

        let count = self.counts.entry(position.key()).or_default();
        *count += 1;
        self.current = position;
        *count
    }

    /// Goes back one position, to the end of `moves` from `start`.
    fn pop(&mut self, start: &Position, moves: &[Move]) {
        let key = self.current.key();
        self.counts.entry(key).and_modify(|count| *count -= 1);

        if let Some(positions) = self.positions.get_mut() {
            positions.pop();
        }
        self.current = self.positions(start, moves)[moves.len()].clone();
    }
}
