use std::str::FromStr;
use std::sync::OnceLock;

use super::history::History;
use super::{AnyPosition, MoveFor, MoveListOf};
use crate::{DrawRules, Error, Outcome, Reason};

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
pub struct BoardOf<P: AnyPosition> {
    start: P,
    moves: Vec<MoveFor<P>>,
    rules: DrawRules,
    outcome: Option<Outcome>,
    /// Made when it is needed, so that a file of many games takes little more memory than its text.
    history: OnceLock<Box<History<P>>>,
}

impl<P: AnyPosition> PartialEq for BoardOf<P> {
    fn eq(&self, other: &Self) -> bool {
        self.start == other.start && self.moves == other.moves && self.rules == other.rules
    }
}

impl<P: AnyPosition> Eq for BoardOf<P> {}

impl<P: AnyPosition> Default for BoardOf<P> {
    fn default() -> Self {
        BoardOf::new(P::default(), DrawRules::default())
    }
}

impl<P: AnyPosition> FromStr for BoardOf<P> {
    type Err = Error;

    fn from_str(fen: &str) -> Result<Self, Error> {
        Ok(BoardOf::new(fen.parse()?, DrawRules::default()))
    }
}

impl<P: AnyPosition> BoardOf<P> {
    /// A game that starts from `start`.
    pub fn new(start: P, rules: DrawRules) -> Self {
        BoardOf {
            outcome: judge(&start, 1, rules),
            start,
            moves: Vec::new(),
            rules,
            history: OnceLock::new(),
        }
    }

    /// The starting position.
    pub fn start(&self) -> &P {
        &self.start
    }

    /// The current position.
    pub fn position(&self) -> &P {
        self.history().current()
    }

    /// The starting position and then the one after each move.
    pub fn positions(&self) -> &[P] {
        self.history().positions(&self.start, &self.moves)
    }

    /// The moves played.
    pub fn moves(&self) -> &[MoveFor<P>] {
        &self.moves
    }

    /// The draw rules.
    pub fn rules(&self) -> DrawRules {
        self.rules
    }

    /// The legal moves; none once the game is over.
    pub fn legal_moves(&self) -> MoveListOf<P> {
        if self.outcome().is_some() {
            MoveListOf::<P>::new()
        } else {
            self.position().legal_moves()
        }
    }

    /// Plays a move, or says why it cannot be played.
    pub fn push(&mut self, mv: MoveFor<P>) -> Result<(), Error> {
        if self.outcome.is_some() {
            return Err(Error::GameOver);
        }
        let next = self.position().try_play(mv)?;

        let history = self.history.get_mut().expect("`position` made the history");
        let occurrences = history.push(next);
        self.outcome = judge(history.current(), occurrences, self.rules);
        self.moves.push(mv);
        Ok(())
    }

    /// Takes back the last move, if there is one.
    pub fn pop(&mut self) -> Option<MoveFor<P>> {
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

    /// The same game on another type of position. A variant's game becomes a usual
    /// [`Board`](crate::Board) only if its rules are the usual ones.
    ///
    /// ```
    /// use oihan_baso::{Board, variant};
    ///
    /// let wide: variant::Board = Board::default().converted()?;
    /// assert_eq!(wide.converted(), Ok(Board::default()));
    /// # Ok::<(), oihan_baso::Error>(())
    /// ```
    pub fn converted<Q: AnyPosition>(&self) -> Result<BoardOf<Q>, Error> {
        let start = Q::from_variant(self.start.to_variant())?;
        let resized = |mv: &MoveFor<P>| mv.resized().expect("the boards are the same size");

        Ok(BoardOf {
            start,
            moves: self.moves.iter().map(resized).collect(),
            rules: self.rules,
            outcome: self.outcome,
            history: OnceLock::new(),
        })
    }

    fn history(&self) -> &History<P> {
        let replay = || Box::new(History::replay(&self.start, &self.moves));
        self.history.get_or_init(replay)
    }
}

/// The result of a game whose position has occurred this often, this time included.
fn judge(position: &impl AnyPosition, occurrences: u32, rules: DrawRules) -> Option<Outcome> {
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
