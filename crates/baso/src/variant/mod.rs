//! Baso Xake on boards from 4×4 to 11×11, with any armies, steps and captures.
//!
//! A [`Variant`] is a starting position and the pieces' [`Powers`]. Its [`Board`], [`Position`],
//! [`Move`] and [`Square`] work as the usual game's do.
//!
//! ```
//! use oihan_baso::Piece;
//! use oihan_baso::variant::{Board, Powers, Variant};
//!
//! let fast_bear = Powers::default().steps(Piece::Bear, 2);
//! let variant = Variant::new("wbw2/ppppp/5/PPPPP/2WBW w", fast_bear)?;
//! assert_eq!(variant.to_string(), "wbw2/ppppp/5/PPPPP/2WBW w 0 1 B=2");
//!
//! let mut board = Board::of(&variant);
//! board.push("d2d3".parse()?)?;
//! assert_eq!(board.position().fen(), "wbw2/ppppp/3P1/PPP1P/2WBW b 1 1");
//! # Ok::<(), oihan_baso::Error>(())
//! ```
//!
//! A search keeps one copy of the [`Rules`], and passes them a small [`State`] for each position.

mod definition;
mod legality;
mod movegen;
mod position;
mod powers;
mod rules;

pub use definition::Variant;
pub use position::Position;
pub use powers::Powers;
pub use rules::Rules;

use crate::DrawRules;
use crate::generic::{BoardOf, MoveListOf, MoveOf, SquareOf, StateOf};

/// A game of a variant: a starting position, the moves since, and the draw rules.
pub type Board = BoardOf<Position>;

/// A move on a board of up to 11×11, such as `j9j10`.
pub type Move = MoveOf<u128>;

/// A list of moves that stays on the stack unless it is very long.
pub type MoveList = MoveListOf<Position>;

/// A square from a1 to k11.
pub type Square = SquareOf<u128>;

/// A [`Position`] without its variant: a small copyable value for search.
pub type State = StateOf<u128>;

impl Board {
    /// A game from the variant's start, under the usual draw rules.
    pub fn of(variant: &Variant) -> Board {
        Board::new(variant.start(), DrawRules::default())
    }

    /// The variant that is played.
    pub fn variant(&self) -> &Variant {
        self.start().variant()
    }
}
