use std::ops::RangeInclusive;

use super::Powers;
use crate::backend::{Bitboard, State, StateOf};
use crate::fen::{self, Size};
use crate::{Colour, Error, Piece, Square};

/// All that a variant says but where the pieces start: the board, the armies and the powers.
///
/// ```
/// use oihan_baso::variant::Variant;
/// use oihan_baso::{Colour, Piece};
///
/// let variant: Variant = "pbbbp/5/5/PPPPP w B=3".parse()?;
/// let rules = variant.rules();
/// assert_eq!((rules.width(), rules.height()), (5, 4));
/// assert_eq!(rules.army(Colour::Black, Piece::Bear), 3);
/// assert_eq!(rules.steps(Piece::Bear), 3);
/// # Ok::<(), oihan_baso::Error>(())
/// ```
#[derive(Clone, Copy, PartialEq, Eq, Hash, Debug)]
pub struct Rules {
    pub(crate) size: Size,
    squares: u128,
    /// By colour.
    promotion_zones: [u128; 2],
    /// By colour and piece.
    armies: [[u32; 5]; 2],
    powers: Powers,
}

impl Rules {
    /// How many files a board may have, and how many ranks.
    pub const SIDES: RangeInclusive<u8> = 4..=u128::SIDE;

    pub(super) fn new(start: &State, size: Size, powers: Powers) -> Rules {
        let half = size.height / 2;
        let army = |colour| Piece::ALL.map(|piece| start.pieces(colour, piece).count());

        Rules {
            size,
            squares: ranks(size, 0..size.height),
            promotion_zones: [
                ranks(size, size.height - half..size.height),
                ranks(size, 0..half),
            ],
            armies: Colour::ALL.map(army),
            powers,
        }
    }

    /// The number of files.
    pub fn width(&self) -> u8 {
        self.size.width
    }

    /// The number of ranks.
    pub fn height(&self) -> u8 {
        self.size.height
    }

    /// The board's squares, rank by rank from a1.
    pub fn each_square(&self) -> impl Iterator<Item = Square> + use<> {
        self.squares.squares()
    }

    /// The same as a set.
    #[inline(always)]
    pub fn squares(&self) -> u128 {
        self.squares
    }

    /// The opponent's half, where this player's pawns may promote. An odd board's middle rank is
    /// in neither half.
    #[inline(always)]
    pub fn promotion_zone(&self, colour: Colour) -> u128 {
        self.promotion_zones[colour as usize]
    }

    /// How many of a piece a side starts with. It can never have more.
    #[inline(always)]
    pub fn army(&self, colour: Colour, piece: Piece) -> u32 {
        self.armies[colour as usize][piece as usize]
    }

    /// Whether either side starts with such a piece.
    pub fn is_in_play(&self, piece: Piece) -> bool {
        Colour::ALL.iter().any(|&side| self.army(side, piece) > 0)
    }

    /// Every piece's steps and captures.
    pub fn powers(&self) -> Powers {
        self.powers
    }

    /// The most steps that a piece takes in a move.
    #[inline(always)]
    pub fn steps(&self, piece: Piece) -> u8 {
        self.powers.steps[piece as usize] as u8
    }

    /// Whether one kind of piece can capture another.
    #[inline(always)]
    pub fn captures(&self, hunter: Piece, prey: Piece) -> bool {
        self.powers.captures[hunter as usize][prey as usize]
    }

    /// Reads a FEN, and checks that the armies could have come to it.
    pub(crate) fn parse<B: Bitboard>(&self, text: &str) -> Result<StateOf<B>, Error> {
        let state: StateOf<B> = fen::parse(text, self.size)?;

        for colour in Colour::ALL {
            for piece in Piece::ALL {
                let count = state.pieces(colour, piece).count();
                let most = self.army(colour, piece);
                if count > most {
                    return Err(Error::ImpossiblePosition(format!(
                        "{colour} has {count} of the {piece}; the most is {most}"
                    )));
                }
            }
        }
        if state.kind(Piece::Pawn) == B::NONE {
            return Err(Error::ImpossiblePosition(
                "there is no pawn on the board".into(),
            ));
        }
        Ok(state)
    }
}

/// The squares of some ranks of a board.
fn ranks(size: Size, ranks: impl Iterator<Item = u8>) -> u128 {
    let squares_of = |rank| (0..size.width).filter_map(move |file| Square::new(file, rank));
    ranks.flat_map(squares_of).map(Square::bit).sum()
}
