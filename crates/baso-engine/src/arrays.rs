//! Positions as arrays, for training an evaluation of one's own.

use oihan_baso::backend::Bitboard;
use oihan_baso::{Colour, Error, Piece, Position};

/// The planes of [`piece_planes`]: one for each kind of piece of each side.
pub const PIECE_PLANES: usize = 2 * Piece::ALL.len();

/// The pieces as ones among zeros, indexed by plane, rank and file.
///
/// The side to move sees the board: its pawns, squirrels, rabbits, wolves and bears are planes 0
/// to 4, its opponent's are 5 to 9, and rank 0 is its own first rank. Files are not turned round.
/// [`network::inputs`](crate::network::inputs()) has richer inputs.
///
/// A position under other rules than the usual ones is an error.
///
/// ```
/// use oihan_baso_engine::piece_planes;
///
/// // Black is to move, so its pawn on h8 is in plane 0, on rank 0.
/// let planes = piece_planes(&"7p/8/8/8/8/8/8/PW6 b".parse()?)?;
/// assert_eq!(planes[0][0][7], 1.0);
/// assert_eq!(planes[8][7][1], 1.0);
/// assert_eq!(planes.as_flattened().as_flattened().iter().sum::<f32>(), 3.0);
/// # Ok::<(), oihan_baso::Error>(())
/// ```
pub fn piece_planes(position: &Position) -> Result<[[[f32; 8]; 8]; PIECE_PLANES], Error> {
    position.variant().require_usual_rules()?;

    let turn = position.turn();
    let sets = [turn, turn.other()]
        .into_iter()
        .flat_map(|colour| Piece::ALL.map(|piece| position.pieces(colour, piece)));

    let mut planes = [[[0.0; 8]; 8]; PIECE_PLANES];
    for (plane, set) in planes.iter_mut().zip(sets) {
        for square in set.squares() {
            let rank = match turn {
                Colour::White => square.rank(),
                Colour::Black => 7 - square.rank(),
            };
            plane[usize::from(rank)][usize::from(square.file())] = 1.0;
        }
    }
    Ok(planes)
}

/// A set of squares with the ranks counted from `colour`'s own end.
#[inline(always)]
pub(crate) fn seen_by(colour: Colour, set: u64) -> u64 {
    match colour {
        Colour::White => set,
        // Each byte is a rank.
        Colour::Black => set.swap_bytes(),
    }
}
