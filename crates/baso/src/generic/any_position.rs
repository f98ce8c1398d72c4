use std::fmt::{Debug, Display};
use std::hash::Hash;
use std::str::FromStr;

use smallvec::SmallVec;

use super::sealed::Sealed;
use super::{Bitboard, MoveOf, StateOf};
use crate::variant::{self, Rules, Variant};
use crate::{Error, Outcome, Position};

/// A move in a position of type `P`.
pub type MoveFor<P> = MoveOf<<P as AnyPosition>::Bits>;

/// A list of such moves, which stays on the stack unless it is very long.
pub type MoveListOf<P> = SmallVec<[MoveFor<P>; 128]>;

/// A position that knows its rules: the usual [`Position`], or a [`variant::Position`].
///
/// The default is the usual start, and text parses as a FEN of the usual game.
pub trait AnyPosition:
    Sealed
    + Clone
    + Eq
    + Hash
    + Debug
    + Display
    + Default
    + FromStr<Err = Error>
    + Send
    + Sync
    + 'static
{
    /// Its sets of squares.
    type Bits: Bitboard;

    /// The pieces, the side to move and the counters.
    fn state(&self) -> &StateOf<Self::Bits>;

    /// The variant that it belongs to.
    fn variant(&self) -> &Variant;

    /// The FEN.
    fn fen(&self) -> String;

    /// Every legal move. It knows nothing of the draw rules.
    fn legal_moves(&self) -> MoveListOf<Self>;

    /// The position after a move that is known to be legal.
    #[must_use]
    fn play(&self, mv: MoveFor<Self>) -> Self;

    /// The position after a move, or the rule that the move breaks.
    fn try_play(&self, mv: MoveFor<Self>) -> Result<Self, Error>;

    /// The result if a player has no pawns or the side to move has no move.
    fn outcome(&self) -> Option<Outcome>;

    /// The same position as a variant's.
    fn to_variant(&self) -> variant::Position;

    /// The inverse of [`AnyPosition::to_variant`], or an error if this type cannot hold it.
    fn from_variant(position: variant::Position) -> Result<Self, Error>;
}

/// The methods that both types have of their own, so that users need not import the trait.
macro_rules! own_methods {
    () => {
        fn fen(&self) -> String {
            Self::fen(self)
        }

        fn legal_moves(&self) -> MoveListOf<Self> {
            Self::legal_moves(self)
        }

        fn play(&self, mv: MoveFor<Self>) -> Self {
            Self::play(self, mv)
        }

        fn try_play(&self, mv: MoveFor<Self>) -> Result<Self, Error> {
            Self::try_play(self, mv)
        }

        fn outcome(&self) -> Option<Outcome> {
            Self::outcome(self)
        }
    };
}

impl Sealed for Position {}

impl AnyPosition for Position {
    type Bits = u64;

    own_methods!();

    fn state(&self) -> &Position {
        self
    }

    fn variant(&self) -> &Variant {
        Variant::usual()
    }

    fn to_variant(&self) -> variant::Position {
        variant::Position::from(*self)
    }

    fn from_variant(position: variant::Position) -> Result<Position, Error> {
        position.usual().ok_or_else(|| {
            let Rules { size, .. } = position.variant().rules();
            Error::InvalidVariant(format!(
                "only the usual game can be used here, and this is a variant on {size} squares"
            ))
        })
    }
}

impl Sealed for variant::Position {}

impl AnyPosition for variant::Position {
    type Bits = u128;

    own_methods!();

    fn state(&self) -> &variant::State {
        Self::state(self)
    }

    fn variant(&self) -> &Variant {
        Self::variant(self)
    }

    fn to_variant(&self) -> variant::Position {
        self.clone()
    }

    fn from_variant(position: variant::Position) -> Result<variant::Position, Error> {
        Ok(position)
    }
}
