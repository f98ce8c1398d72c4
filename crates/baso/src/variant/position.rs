use std::fmt;
use std::str::FromStr;

use super::{Move, MoveList, Square, State, Variant};
use crate::fen::{self, Size};
use crate::generic::Bitboard;
use crate::{Colour, Error, Outcome, Piece};

/// A position of a variant, from [`Variant::start`] or [`Variant::position`]. It displays as a
/// diagram.
///
/// ```
/// use oihan_baso::variant::Variant;
///
/// let variant: Variant = "p3/4/4/S2P w S=3".parse()?;
/// let next = variant.start().try_play("a1a4".parse()?)?;
/// assert_eq!(next.outcome().unwrap().to_string(), "White wins (no pawns)");
/// # Ok::<(), oihan_baso::Error>(())
/// ```
#[derive(Clone, PartialEq, Eq, Hash)]
pub struct Position {
    variant: Variant,
    state: State,
}

impl Position {
    pub(super) fn new(variant: Variant, state: State) -> Position {
        Position { variant, state }
    }

    fn with(&self, state: State) -> Position {
        Position::new(self.variant.clone(), state)
    }

    /// The variant that it belongs to.
    pub fn variant(&self) -> &Variant {
        &self.variant
    }

    /// The pieces as sets of squares, the side to move and the counters.
    pub fn state(&self) -> &State {
        &self.state
    }

    /// The same position as the usual game's, if the rules are the usual ones.
    pub fn usual(&self) -> Option<crate::Position> {
        let is_usual = self.variant.has_usual_rules();
        is_usual.then(|| self.state.resized()).flatten()
    }

    /// The side to move.
    pub fn turn(&self) -> Colour {
        self.state.turn()
    }

    /// What stands on a square.
    pub fn piece_on(&self, square: Square) -> Option<(Colour, Piece)> {
        self.state.piece_on(square)
    }

    /// The FEN. It does not name the variant.
    pub fn fen(&self) -> String {
        fen::write(&self.state, self.variant.rules().size)
    }

    /// Every legal move. It knows nothing of the draw rules.
    pub fn legal_moves(&self) -> MoveList {
        self.variant.rules().legal_moves(&self.state)
    }

    /// Whether the move is legal, without generating the others.
    pub fn is_legal(&self, mv: Move) -> bool {
        self.variant.rules().is_legal(&self.state, mv)
    }

    /// The position after a move that is known to be legal. Any other move gives nonsense.
    #[must_use]
    pub fn play(&self, mv: Move) -> Position {
        self.with(self.state.play(mv))
    }

    /// The position after a move, or the rule that the move breaks.
    pub fn try_play(&self, mv: Move) -> Result<Position, Error> {
        let next = self.variant.rules().try_play(&self.state, mv)?;
        Ok(self.with(next))
    }

    /// The same position with nothing on `square`.
    #[must_use]
    pub fn without(&self, square: Square) -> Position {
        self.with(self.state.without(square))
    }

    /// The result if a player has no pawns or the side to move has no move. Draws need a
    /// [`Board`](super::Board).
    pub fn outcome(&self) -> Option<Outcome> {
        self.variant.rules().outcome(&self.state)
    }
}

/// The start of the usual game.
impl Default for Position {
    fn default() -> Position {
        Variant::usual().start()
    }
}

impl From<crate::Position> for Position {
    fn from(usual: crate::Position) -> Position {
        let state = usual
            .resized()
            .expect("the wide frame holds the usual board");
        Position::new(Variant::default(), state)
    }
}

/// Reads a FEN of the usual game. [`Variant::position`] reads any other.
impl FromStr for Position {
    type Err = Error;

    fn from_str(fen: &str) -> Result<Position, Error> {
        Variant::usual().position(fen)
    }
}

impl fmt::Display for Position {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        fen::draw(&self.state, self.variant.rules().size, f)
    }
}

impl fmt::Debug for Position {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        write!(f, "Position({} of {})", self.fen(), self.variant)
    }
}

impl fmt::Debug for State {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        let frame = Size {
            width: u128::SIDE,
            height: u128::SIDE,
        };
        write!(f, "State({})", fen::write(self, frame))
    }
}
