//! What a check reports.

use std::fmt;

use crate::Error;

/// Which part of a game is wrong.
#[derive(Clone, Copy, PartialEq, Eq, Hash, Debug)]
#[non_exhaustive]
pub enum FlawKind {
    /// A method gave two answers for one position.
    Unstable,
    /// Two different positions have one key.
    SharedKey,
    /// The outcome depends on a count of moves that the key leaves out.
    MoveCount,
    /// A move is listed twice, or a roll has none.
    Moves,
    /// There is no roll, or a weight is not positive.
    Rolls,
    /// A final score is out of range or contradicts the outcome.
    Score,
    /// `player` is not always 0 or 1, nor always absent.
    Player,
    /// `bounds` or `exact` contradicts what follows the position.
    Knowledge,
    /// A method that only speeds up the search disagrees with the rules.
    Hint,
    /// A method has failed; see [`Flaw::failure`].
    Failure,
}

/// One turn of a game with dice.
#[derive(Clone, Copy, PartialEq, Eq, Hash, Debug)]
#[non_exhaustive]
pub struct Turn<R, M> {
    /// The roll. A game with dice always has one.
    pub roll: Option<R>,
    /// The move.
    pub mv: M,
}

/// A mistake in a game, and how to reach it. `T` is a move, or with dice a [`Turn`].
#[derive(Clone, PartialEq, Eq, Debug)]
#[non_exhaustive]
pub struct Flaw<T> {
    /// Which part is wrong.
    pub kind: FlawKind,
    /// What is wrong, naming the method.
    pub detail: String,
    /// The play from the start to the position.
    pub line: Vec<T>,
    /// For a shared key, the play to the other position.
    pub other_line: Option<Vec<T>>,
    /// The game's own [`failure`](crate::Game::failure), if that ended the check.
    pub failure: Option<Error>,
}

impl<T> Flaw<T> {
    /// The same flaw with each step of its lines converted, such as to text.
    pub fn map<U>(self, mut convert: impl FnMut(T) -> U) -> Flaw<U> {
        let mut convert_line = |line: Vec<T>| line.into_iter().map(&mut convert).collect();
        Flaw {
            kind: self.kind,
            detail: self.detail,
            line: convert_line(self.line),
            other_line: self.other_line.map(convert_line),
            failure: self.failure,
        }
    }
}

impl<T: fmt::Debug> fmt::Display for Flaw<T> {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        write!(f, "{}, after {:?}", self.detail, self.line)?;
        match &self.other_line {
            Some(line) => write!(f, " and after {line:?}"),
            None => Ok(()),
        }
    }
}

impl<T: fmt::Debug> std::error::Error for Flaw<T> {}

/// A flaw before it has its line.
pub struct Finding {
    pub kind: FlawKind,
    pub detail: String,
}

pub fn require(holds: bool, kind: FlawKind, detail: impl fmt::Display) -> Result<(), Finding> {
    if holds {
        return Ok(());
    }
    Err(Finding {
        kind,
        detail: detail.to_string(),
    })
}
