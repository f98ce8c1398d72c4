//! Files of a few arrays that may be very large. They open at once, by a memory map.
//!
//! All numbers are little-endian. The file is an 8-byte kind, a `u32` version, and the arrays. Each
//! is a `u64` length in bytes and then its blocks of 64 kB, each followed by its CRC-32. A block is
//! checked when it is first read.

use std::fmt;
use std::fs::File;
use std::io::{self, BufWriter, Write};
use std::ops::Range;
use std::path::Path;
use std::sync::Arc;
use std::sync::atomic::{AtomicBool, Ordering::Relaxed};

use bytemuck::Pod;

use crate::{FileError, write_atomically_with};

#[cfg(target_endian = "big")]
compile_error!("arrays are read in place as little-endian numbers");

const BLOCK: usize = 1 << 16;
const CHECKSUM: usize = size_of::<u32>();

type Bytes = Arc<dyn AsRef<[u8]> + Send + Sync>;

/// What a file holds.
pub struct Format {
    /// The first bytes of the file.
    pub magic: [u8; 8],
    /// The version that this release writes and reads.
    pub version: u32,
    /// What messages call it.
    pub name: &'static str,
}

/// The arrays of a file, in order.
pub struct Arrays<const N: usize>(pub [Array; N]);

impl Format {
    /// Replaces the file in one step with the arrays that `write` puts.
    pub fn save(
        &self,
        path: &Path,
        mut write: impl FnMut(&mut Writer) -> io::Result<()>,
    ) -> Result<(), FileError> {
        let saved = write_atomically_with(path, |file| {
            let mut out = BufWriter::new(file);
            write(&mut self.writer(&mut out)?)?;
            out.flush()
        });
        saved.map_err(|error| FileError::from(error).at(path))
    }

    /// The contents of a file of these arrays.
    pub fn to_bytes(&self, arrays: &[Array]) -> Vec<u8> {
        let mut bytes = Vec::new();
        let written = self
            .writer(&mut bytes)
            .and_then(|mut out| arrays.iter().try_for_each(|it| out.put_array(it)));
        written.expect("memory takes every byte");
        bytes
    }

    fn writer<'a>(&self, out: &'a mut dyn Write) -> io::Result<Writer<'a>> {
        out.write_all(&self.magic)?;
        out.write_all(&self.version.to_le_bytes())?;
        Ok(Writer(out))
    }

    /// Maps a file, which must not be changed in place while its arrays live.
    pub fn open<const N: usize>(&self, path: &Path) -> Result<Arrays<N>, FileError> {
        let open = || {
            if !path.metadata()?.is_file() {
                return Err(self.other_kind());
            }
            #[allow(unsafe_code, reason = "a memory map has no safe form")]
            // SAFETY: oihan only ever replaces such a file whole, which leaves a map as it was.
            let map = unsafe { memmap2::Mmap::map(&File::open(path)?)? };
            self.arrays(Arc::new(map))
        };
        open().map_err(|error| error.at(path))
    }

    /// Reads the contents of a file.
    pub fn parse<const N: usize>(&self, bytes: &[u8]) -> Result<Arrays<N>, FileError> {
        self.arrays(Arc::new(bytes.to_vec()))
    }

    fn other_kind(&self) -> FileError {
        FileError::Contents(format!("this is not the file of {}", self.name))
    }

    fn arrays<const N: usize>(&self, bytes: Bytes) -> Result<Arrays<N>, FileError> {
        let all = (*bytes).as_ref();
        let rest = all.strip_prefix(&self.magic).ok_or(self.other_kind())?;
        let (&version, mut rest) = rest.split_first_chunk().ok_or_else(damaged)?;
        let version = u32::from_le_bytes(version);
        if version != self.version {
            return Err(FileError::Contents(format!(
                "the file has format version {version}, and this oihan reads version {}",
                self.version
            )));
        }

        let mut arrays = Vec::new();
        while let Some((&length, blocks)) = rest.split_first_chunk() {
            let length = u64::from_le_bytes(length).min(all.len() as u64) as usize;
            let count = length.div_ceil(BLOCK);
            let start = all.len() - blocks.len();
            rest = blocks
                .get(length + count * CHECKSUM..)
                .ok_or_else(damaged)?;

            arrays.push(Array {
                bytes: Arc::clone(&bytes),
                range: start..all.len() - rest.len(),
                length,
                is_sound: (0..count).map(|_| AtomicBool::new(false)).collect(),
            });
            if arrays.len() == N {
                break;
            }
        }
        let arrays = arrays.try_into().ok().filter(|_| rest.is_empty());
        arrays.map(Arrays).ok_or_else(damaged)
    }
}

fn damaged() -> FileError {
    FileError::Contents("the file is damaged or cut short".into())
}

/// Takes the arrays of a file in turn.
pub struct Writer<'a>(&'a mut dyn Write);

impl Writer<'_> {
    /// Writes an array with no copy of it in memory.
    pub fn put<T: Pod>(&mut self, items: impl Iterator<Item = T> + Clone) -> io::Result<()> {
        let length = items.clone().count() * size_of::<T>();
        self.0.write_all(&(length as u64).to_le_bytes())?;
        write_blocks(self.0, items).map(drop)
    }

    /// Writes an array as it is.
    pub fn put_array(&mut self, array: &Array) -> io::Result<()> {
        self.0.write_all(&(array.length as u64).to_le_bytes())?;
        self.0.write_all(array.blocks())
    }
}

/// Returns the length of the items in bytes.
fn write_blocks<T: Pod>(out: &mut dyn Write, items: impl Iterator<Item = T>) -> io::Result<usize> {
    const { assert!(BLOCK.is_multiple_of(size_of::<T>())) };

    let mut items = items.peekable();
    let mut block = Vec::new();
    let mut length = 0;
    while items.peek().is_some() {
        block.clear();
        block.extend(items.by_ref().take(BLOCK / size_of::<T>()));
        let bytes: &[u8] = bytemuck::cast_slice(&block);
        out.write_all(bytes)?;
        out.write_all(&crc32fast::hash(bytes).to_le_bytes())?;
        length += bytes.len();
    }
    Ok(length)
}

/// An array in a file or in memory. Its reader says what the items are. Clones share the bytes.
#[derive(Clone)]
pub struct Array {
    bytes: Bytes,
    /// Where its blocks are, with their checksums.
    range: Range<usize>,
    length: usize,
    /// By block, whether it has been checked.
    is_sound: Arc<[AtomicBool]>,
}

impl Array {
    /// The number of its items.
    pub fn count<T>(&self) -> usize {
        self.length / size_of::<T>()
    }

    /// An item, whose size must be a power of two, unless that part of the file is damaged.
    pub fn get<T: Pod>(&self, index: usize) -> Result<T, FileError> {
        let start = index.checked_mul(size_of::<T>()).ok_or_else(damaged)?;
        let block = self.block(start / BLOCK)?;
        let bytes = block.get(start % BLOCK..start % BLOCK + size_of::<T>());
        bytes.map(bytemuck::pod_read_unaligned).ok_or_else(damaged)
    }

    /// Each item, as [`Array::get`] gives it.
    pub fn iter<T: Pod>(&self) -> impl ExactSizeIterator<Item = Result<T, FileError>> {
        (0..self.count::<T>()).map(|index| self.get(index))
    }

    /// All the items, of any size.
    pub fn to_vec<T: Pod>(&self) -> Result<Vec<T>, FileError> {
        let blocks: Result<Vec<_>, _> = (0..self.is_sound.len()).map(|it| self.block(it)).collect();
        let bytes = blocks?.concat();
        let items = bytes.chunks_exact(size_of::<T>());
        Ok(items.map(bytemuck::pod_read_unaligned).collect())
    }

    /// All of it as one item.
    pub fn only<T: Pod>(&self) -> Result<T, FileError> {
        self.get(0)
            .ok()
            .filter(|_| self.length == size_of::<T>())
            .ok_or_else(damaged)
    }

    fn blocks(&self) -> &[u8] {
        &(*self.bytes).as_ref()[self.range.clone()]
    }

    fn block(&self, number: usize) -> Result<&[u8], FileError> {
        let block = self.blocks().chunks(BLOCK + CHECKSUM).nth(number);
        let (bytes, &checksum) = block
            .and_then(<[u8]>::split_last_chunk)
            .ok_or_else(damaged)?;

        if !self.is_sound[number].load(Relaxed) {
            if crc32fast::hash(bytes) != u32::from_le_bytes(checksum) {
                return Err(damaged());
            }
            self.is_sound[number].store(true, Relaxed);
        }
        Ok(bytes)
    }
}

impl<T: Pod> FromIterator<T> for Array {
    fn from_iter<I: IntoIterator<Item = T>>(items: I) -> Array {
        let items = items.into_iter();
        let expected = items.size_hint().0 * size_of::<T>();
        let mut bytes = Vec::with_capacity(expected + expected.div_ceil(BLOCK) * CHECKSUM);
        let length = write_blocks(&mut bytes, items).expect("memory takes every byte");

        Array {
            range: 0..bytes.len(),
            bytes: Arc::new(bytes),
            length,
            is_sound: (0..length.div_ceil(BLOCK))
                .map(|_| AtomicBool::new(true))
                .collect(),
        }
    }
}

impl Default for Array {
    fn default() -> Array {
        Array::from_iter([0_u8; 0])
    }
}

impl PartialEq for Array {
    fn eq(&self, other: &Array) -> bool {
        self.blocks() == other.blocks()
    }
}

impl Eq for Array {}

impl fmt::Debug for Array {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        write!(f, "Array({} bytes)", self.length)
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    const FORMAT: Format = Format {
        magic: *b"OIHAN-XX",
        version: 1,
        name: "an example",
    };

    fn example() -> Vec<u8> {
        FORMAT.to_bytes(&[Array::default(), Array::from_iter(0..40_000_u32)])
    }

    #[test]
    fn damage_spoils_only_its_own_block() {
        let mut bytes = example();
        bytes[BLOCK + 100] ^= 1;

        let Arrays([empty, numbers]) = FORMAT.parse(&bytes).unwrap();
        assert_eq!((empty.count::<u32>(), numbers.count::<u32>()), (0, 40_000));
        assert_eq!(numbers.get::<u32>(39_999).unwrap(), 39_999);
        assert!(numbers.get::<u32>(20_000).is_err());
        assert!(numbers.get::<u32>(40_000).is_err());
        assert!(numbers.to_vec::<u32>().is_err());
    }

    #[test]
    fn a_file_of_another_length_or_version_is_refused() {
        let bytes = example();
        for length in (0..40).chain([BLOCK, bytes.len() - 1]) {
            assert!(FORMAT.parse::<2>(&bytes[..length]).is_err(), "{length}");
        }
        assert!(FORMAT.parse::<2>(&[&bytes[..], &[0]].concat()).is_err());

        let later = Format {
            version: 2,
            ..FORMAT
        }
        .to_bytes(&[]);
        let error = FORMAT.parse::<0>(&later).err().unwrap();
        assert!(error.to_string().contains("version 2"), "{error}");
    }
}
