//! What the usual game and its [variants](crate::variant) share, for code that serves both.
//!
//! The types at the crate's root are these on 64-bit sets, and those of
//! [`variant`](crate::variant) are these on 128-bit sets.
//!
//! ```
//! use oihan_baso::generic::{AnyPosition, BoardOf};
//! use oihan_baso::{Board, variant};
//!
//! fn choices<P: AnyPosition>(board: &BoardOf<P>) -> usize {
//!     board.legal_moves().len()
//! }
//!
//! assert_eq!(choices(&Board::default()), 8);
//! assert_eq!(choices(&variant::Board::of(&"pppp/4/4/PPPP w".parse()?)), 4);
//! # Ok::<(), oihan_baso::Error>(())
//! ```

mod any_position;
mod bits;
mod board;
mod history;
mod moves;
mod square;
mod state;
mod transcript;

pub use any_position::{AnyPosition, MoveFor, MoveListOf};
pub use bits::Bitboard;
pub use board::BoardOf;
pub use moves::MoveOf;
pub use square::SquareOf;
pub use state::StateOf;

pub(crate) use square::file_letter;

/// Other crates cannot implement this module's traits, so the traits can grow.
pub(crate) mod sealed {
    pub trait Sealed {}
}
