use std::{fmt, str::FromStr};

use crate::Error;
use crate::error::quoted;

/// One of the 64 squares. It displays and parses as `e2`.
#[derive(Clone, Copy, PartialEq, Eq, PartialOrd, Ord, Hash)]
pub struct Square(u8);

impl Square {
    /// The square on a file and a rank, both counted from 0 to 7.
    pub fn new(file: u8, rank: u8) -> Option<Square> {
        (file < 8 && rank < 8).then(|| Square(8 * rank + file))
    }

    #[inline(always)]
    pub(crate) fn wrapping(index: u16) -> Square {
        Square(index as u8 % 64)
    }

    /// 0 for a1, 1 for b1, and so on to 63 for h8.
    #[inline(always)]
    pub fn index(self) -> usize {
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
        write!(f, "{}{}", char::from(b'a' + self.file()), self.rank() + 1)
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
        let square = match text.as_bytes() {
            [file, rank] => Square::new(
                file.to_ascii_lowercase().wrapping_sub(b'a'),
                rank.wrapping_sub(b'1'),
            ),
            _ => None,
        };
        square.ok_or_else(|| {
            Error::InvalidMove(format!("{} is not a square from a1 to h8", quoted(text)))
        })
    }
}
