//! The container of weights, rollouts and training checkpoints: named arrays, with a kind, a
//! version and a checksum.
//!
//! All numbers are little-endian. The file is an 8-byte kind, a `u32` version, the entries, and the
//! CRC-32 of all that. An entry is a `u32` length and a UTF-8 name, then a `u32` length and the
//! data.
//!
//! Every version up to the current one opens, and its reader chooses by [`Archive::version`]:
//!
//! ```
//! use oihan_nn::archive::{Archive, Kind};
//!
//! const SCORES: Kind = Kind {
//!     magic: *b"EXAMPLE!",
//!     version: 2,
//!     name: "scores",
//!     max_bytes: 1 << 20,
//! };
//!
//! let mut old = Archive::default();
//! old.put("score", &[7u32]);
//! let old_file = old.to_bytes(&Kind { version: 1, ..SCORES });
//!
//! let archive = Archive::from_bytes(&old_file, &SCORES)?;
//! let scores: Vec<u32> = match archive.version() {
//!     1 => archive.get("score")?,
//!     _ => archive.get("scores")?,
//! };
//! assert_eq!(scores, [7]);
//! # Ok::<(), oihan_nn::archive::FileError>(())
//! ```

use std::collections::BTreeMap;

use bytemuck::Pod;
pub use oihan_files::FileError;

#[cfg(target_endian = "big")]
compile_error!("weight files are read in place as little-endian numbers");

/// What a file holds.
#[derive(Clone, Copy, Debug)]
pub struct Kind {
    /// The first bytes of the file.
    pub magic: [u8; 8],
    /// The format version that this release writes. It reads every version from 1 to this.
    pub version: u32,
    /// The kind as messages name it.
    pub name: &'static str,
    /// The largest file that is read.
    pub max_bytes: u64,
}

/// Named arrays.
#[derive(Default, Debug)]
pub struct Archive {
    version: u32,
    entries: BTreeMap<String, Vec<u8>>,
}

impl Archive {
    /// The format version of the file that this was read from, or 0 if it was not read from one.
    pub fn version(&self) -> u32 {
        self.version
    }

    /// Stores an array.
    pub fn put<T: Pod>(&mut self, name: &str, values: &[T]) {
        let bytes = bytemuck::cast_slice(values).to_vec();
        self.entries.insert(name.to_owned(), bytes);
    }

    /// Whether it has an array of this name.
    pub fn has(&self, name: &str) -> bool {
        self.entries.contains_key(name)
    }

    /// Reads an array.
    pub fn get<T: Pod>(&self, name: &str) -> Result<Vec<T>, FileError> {
        let bytes = match self.entries.get(name) {
            Some(bytes) if bytes.len().is_multiple_of(size_of::<T>()) => bytes,
            _ => return fault(format!("the entry {name} is missing or cut short")),
        };

        // The stored bytes may not be aligned for `T`, so they are copied and not cast.
        let mut values = vec![T::zeroed(); bytes.len() / size_of::<T>()];
        bytemuck::cast_slice_mut(&mut values).copy_from_slice(bytes);
        Ok(values)
    }

    /// Reads an array of one value.
    pub fn get_one<T: Pod>(&self, name: &str) -> Result<T, FileError> {
        let mut value = T::zeroed();
        self.get_into(name, std::slice::from_mut(&mut value))?;
        Ok(value)
    }

    /// Reads an array whose length is known.
    pub fn get_into<T: Pod>(&self, name: &str, values: &mut [T]) -> Result<(), FileError> {
        let stored = self.get(name)?;
        if stored.len() != values.len() {
            return fault(format!(
                "the entry {name} has {} values, not {}",
                stored.len(),
                values.len()
            ));
        }

        values.copy_from_slice(&stored);
        Ok(())
    }

    /// The bytes of a file in the version that `kind` gives.
    pub fn to_bytes(&self, kind: &Kind) -> Vec<u8> {
        let mut bytes = kind.magic.to_vec();
        bytes.extend(kind.version.to_le_bytes());

        for (name, data) in &self.entries {
            append_block(&mut bytes, name.as_bytes());
            append_block(&mut bytes, data);
        }

        let checksum = crc32fast::hash(&bytes);
        bytes.extend(checksum.to_le_bytes());
        bytes
    }

    /// Checks and reads the bytes of a file in any version up to the one that `kind` gives.
    pub fn from_bytes(bytes: &[u8], kind: &Kind) -> Result<Archive, FileError> {
        if !bytes.starts_with(&kind.magic) {
            return fault(format!("this is not a file of oihan {}", kind.name));
        }

        let after_magic = checked_body(bytes).and_then(|body| body.get(kind.magic.len()..));
        let Some((version, mut rest)) = after_magic.and_then(<[u8]>::split_first_chunk) else {
            return fault("the checksum does not match: the file is damaged or cut short".into());
        };

        let version = u32::from_le_bytes(*version);
        if !(1..=kind.version).contains(&version) {
            return fault(format!(
                "the file has format version {version}, and this oihan reads up to version {}",
                kind.version
            ));
        }

        let mut archive = Archive {
            version,
            entries: BTreeMap::new(),
        };
        while !rest.is_empty() {
            let name = take_block(&mut rest);
            let data = take_block(&mut rest);
            let Some((name, data)) = name.zip(data) else {
                let number = archive.entries.len() + 1;
                return fault(format!("entry {number} runs past the end of the file"));
            };
            archive.put(&String::from_utf8_lossy(name), data);
        }
        Ok(archive)
    }
}

/// The error for a file whose contents are wrong.
pub(crate) fn fault<T>(why: String) -> Result<T, FileError> {
    Err(FileError::Contents(why))
}

/// The file without its checksum, if that matches.
fn checked_body(bytes: &[u8]) -> Option<&[u8]> {
    let (body, checksum) = bytes.split_last_chunk()?;
    (crc32fast::hash(body) == u32::from_le_bytes(*checksum)).then_some(body)
}

fn append_block(bytes: &mut Vec<u8>, block: &[u8]) {
    bytes.extend((block.len() as u32).to_le_bytes());
    bytes.extend_from_slice(block);
}

fn take_block<'a>(bytes: &mut &'a [u8]) -> Option<&'a [u8]> {
    let (len, rest) = bytes.split_first_chunk()?;
    let (block, rest) = rest.split_at_checked(u32::from_le_bytes(*len) as usize)?;
    *bytes = rest;
    Some(block)
}
