use std::fmt;
use std::str::FromStr;

use oihan_text::quoted;

use crate::Error;

/// One of the 64 squares. It displays and parses as `e2`.
///
/// ```
/// use oihan_baso::Square;
///
/// let square: Square = "e2".parse()?;
/// assert_eq!(Square::new(4, 1), Some(square));
/// assert_eq!(square.index(), 12);
/// # Ok::<(), oihan_baso::Error>(())
/// ```
#[derive(Clone, Copy, PartialEq, Eq, PartialOrd, Ord, Hash)]
pub struct Square(u8);

impl Square {
    /// The square on a file and a rank, both counted from 0 to 7.
    pub fn new(file: u8, rank: u8) -> Option<Square> {
        (file < 8 && rank < 8).then(|| Square(8 * rank + file))
    }

    /// The square named by the low six bits.
    #[inline(always)]
    pub(crate) fn wrapping(index: u16) -> Square {
        Square(index as u8 % 64)
    }

    /// 0 for a1, 1 for b1, and so on to 63 for h8.
    #[inline(always)]
    pub fn index(self) -> usize {
        // The remainder changes nothing, but it lets the compiler drop bounds checks.
        usize::from(self.0 % 64)
    }

    /// 0 for the a-file to 7 for the h-file.
    pub fn file(self) -> u8 {
        self.0 % 8
    }

    /// 0 for White's first rank to 7 for Black's.
    pub fn rank(self) -> u8 {
        self.0 / 8
    }

    /// The set of just this square.
    #[inline(always)]
    pub fn bit(self) -> u64 {
        1 << self.index()
    }
}

impl fmt::Display for Square {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        let file = char::from(b'a' + self.file());
        write!(f, "{file}{}", self.rank() + 1)
    }
}

impl fmt::Debug for Square {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        fmt::Display::fmt(self, f)
    }
}

impl FromStr for Square {
    type Err = Error;

    fn from_str(text: &str) -> Result<Square, Error> {
        if let [file, rank] = text.as_bytes() {
            // A character below the first wraps to a number that is too large.
            let file = file.to_ascii_lowercase().wrapping_sub(b'a');
            let rank = rank.wrapping_sub(b'1');
            if let Some(square) = Square::new(file, rank) {
                return Ok(square);
            }
        }

        let text = quoted(text);
        Err(Error::InvalidMove(format!(
            "{text} is not a square from a1 to h8"
        )))
    }
}
