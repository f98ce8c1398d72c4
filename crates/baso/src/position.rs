use std::fmt;
use std::str::FromStr;

use crate::state::State;
use crate::variant::Variant;
use crate::{Colour, Error, Move, MoveList, Outcome, Piece, Square, fen, usual};

/// The pieces, the side to move and the two counters of a FEN, in some variant. It displays as a
/// diagram, and parses from a FEN of the usual game. [`Variant::position`] reads any other.
///
/// A set of squares has bit `n` for the square whose `index` is `n`.
///
/// ```
/// use oihan_baso::{Colour, Piece, Position};
///
/// let position: Position = "7p/8/8/7S/8/8/8/P7 w".parse()?;
/// assert_eq!(position.piece_on("h5".parse()?), Some((Colour::White, Piece::Squirrel)));
///
/// let next = position.try_play("h5h8".parse()?)?;
/// assert_eq!(next.pieces(Colour::Black, Piece::Pawn).count_ones(), 0);
/// # Ok::<(), oihan_baso::Error>(())
/// ```
#[derive(Clone, PartialEq, Eq, Hash)]
pub struct Position {
    variant: Variant,
    state: State,
}

impl Position {
    pub(crate) fn new(variant: Variant, state: State) -> Position {
        Position { variant, state }
    }

    fn with(&self, state: State) -> Position {
        Position::new(self.variant.clone(), state)
    }

    /// The variant that it belongs to.
    pub fn variant(&self) -> &Variant {
        &self.variant
    }

    #[doc(hidden)]
    pub fn state(&self) -> &State {
        &self.state
    }

    /// Lets one position stand for many, since threads that clone a variant wait for each other.
    #[doc(hidden)]
    pub fn set_state(&mut self, state: State) {
        self.state = state;
    }

    /// The same for the fast path, if the rules are the usual ones.
    #[doc(hidden)]
    pub fn usual(&self) -> Option<usual::Position> {
        let is_usual = self.variant.has_usual_rules();
        is_usual.then(|| usual::Position::narrowed(&self.state))
    }

    /// The side to move.
    pub fn turn(&self) -> Colour {
        self.state.turn()
    }

    /// Plies since the last capture or promotion.
    pub fn quiet_plies(&self) -> u32 {
        self.state.quiet_plies()
    }

    /// The number of the move, which goes up after Black's.
    pub fn move_number(&self) -> u32 {
        self.state.move_number()
    }

    /// A hash of the pieces and the side to move.
    pub fn key(&self) -> u64 {
        self.state.key()
    }

    /// The squares of one player's pieces.
    pub fn side(&self, colour: Colour) -> u128 {
        self.state.side(colour)
    }

    /// The squares of one kind of piece, of both colours.
    pub fn kind(&self, piece: Piece) -> u128 {
        self.state.kind(piece)
    }

    /// The squares of one player's pieces of one kind.
    pub fn pieces(&self, colour: Colour, piece: Piece) -> u128 {
        self.state.pieces(colour, piece)
    }

    /// The squares with a piece on them.
    pub fn occupied(&self) -> u128 {
        self.state.occupied()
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
    /// [`Board`](crate::Board).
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

#[doc(hidden)]
impl From<usual::Position> for Position {
    fn from(usual: usual::Position) -> Position {
        Position::new(Variant::default(), usual.widened())
    }
}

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
