//! eXtreme Gammon's binary files: `.xg` for a match and `.xgp` for one position. Its makers publish
//! the layout as `xg_format.pas`.
//!
//! A file is a header, a thumbnail and an [`archive`]. One member of the archive is a list of
//! fixed-size [`entry`]s, and another holds the comments in [`rtf`].

mod analysis;
mod archive;
mod entry;
mod read;
mod rtf;

pub use analysis::{XgAnalysis, XgCube, XgPlay};
pub(crate) use archive::is_binary;
pub(super) use read::read;

/// Little-endian fields at fixed places, in bytes whose length the caller has checked.
#[derive(Clone, Copy)]
pub(super) struct Fields<'a>(&'a [u8]);

impl<'a> Fields<'a> {
    fn array<const N: usize>(self, at: usize) -> [u8; N] {
        std::array::from_fn(|index| self.0[at + index])
    }

    fn byte(self, at: usize) -> u8 {
        self.0[at]
    }

    fn flag(self, at: usize) -> bool {
        self.byte(at) != 0
    }

    fn integer(self, at: usize) -> i32 {
        i32::from_le_bytes(self.array(at))
    }

    fn unsigned(self, at: usize) -> u32 {
        u32::from_le_bytes(self.array(at))
    }

    fn single(self, at: usize) -> f32 {
        f32::from_le_bytes(self.array(at))
    }

    fn double(self, at: usize) -> f64 {
        f64::from_le_bytes(self.array(at))
    }

    /// The checkers on each of a board's places.
    fn counts(self, at: usize) -> [i8; 26] {
        self.array(at).map(u8::cast_signed)
    }

    /// A size or a place in the file. A negative one is larger than any file.
    fn size(self, at: usize) -> usize {
        self.unsigned(at) as usize
    }

    /// Pascal's `string[capacity]`: a byte for the length, and then the text.
    fn short_string(self, at: usize, capacity: usize) -> &'a [u8] {
        let length = usize::from(self.byte(at)).min(capacity);
        &self.0[at + 1..][..length]
    }
}
