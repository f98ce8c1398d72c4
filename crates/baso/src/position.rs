use std::fmt;
use std::str::FromStr;
use std::sync::LazyLock;

use crate::generic::StateOf;
use crate::variant::Variant;
use crate::{Error, fen};

/// The pieces, the side to move and the two counters of a FEN. It parses from a FEN and displays as
/// a diagram. Sets of squares are [bitboards](crate::bitboard).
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
pub type Position = StateOf<u64>;

impl Position {
    /// The empty squares.
    #[inline(always)]
    pub fn empty(&self) -> u64 {
        !self.occupied()
    }

    /// The FEN.
    pub fn fen(&self) -> String {
        fen::write(self, fen::Size::USUAL)
    }
}

impl Default for Position {
    fn default() -> Position {
        static START: LazyLock<Position> = LazyLock::new(|| {
            let start = Variant::usual().start();
            start
                .usual()
                .expect("the usual variant has the usual rules")
        });
        *START
    }
}

/// A side has at most two of each animal and eight pawns, and there is a pawn on the board.
impl FromStr for Position {
    type Err = Error;

    fn from_str(text: &str) -> Result<Position, Error> {
        Variant::usual().rules().parse(text)
    }
}

impl fmt::Display for Position {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        fen::draw(self, fen::Size::USUAL, f)
    }
}

impl fmt::Debug for Position {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        write!(f, "Position({})", self.fen())
    }
}
