//! The container of weights and training checkpoints: named arrays, with a kind, a version and a checksum.
//!
//! All numbers are little-endian. The file is an 8-byte kind, a `u32` version, the entries, and the CRC-32 of all
//! that. An entry is a `u32` length and a UTF-8 name, then a `u32` length and the data.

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
    /// The format version that this release writes.
    pub version: u32,
    /// The kind as messages name it.
    pub name: &'static str,
    /// The largest file that is read.
    pub max_bytes: u64,
}

/// Named arrays.
#[derive(Default, Debug)]
pub struct Archive {
    entries: BTreeMap<String, Vec<u8>>,
}

fn take_block<'a>(bytes: &mut &'a [u8]) -> Option<&'a [u8]> {
    let (len, rest) = bytes.split_first_chunk()?;
    let (block, rest) = rest.split_at_checked(u32::from_le_bytes(*len) as usize)?;
    *bytes = rest;
    Some(block)
}

impl Archive {
    /// Stores an array.
    pub fn put<T: Pod>(&mut self, name: &str, values: &[T]) {
        self.entries
            .insert(name.to_owned(), bytemuck::cast_slice(values).to_vec());
    }

    /// Reads an array.
    pub fn get<T: Pod>(&self, name: &str) -> Result<Vec<T>, FileError> {
        let bytes = self
            .entries
            .get(name)
            .filter(|bytes| bytes.len().is_multiple_of(size_of::<T>()));
        let bytes = bytes.ok_or_else(|| {
            FileError::Contents(format!("the entry {name} is missing or cut short"))
        })?;
        let mut values = vec![T::zeroed(); bytes.len() / size_of::<T>()];
        bytemuck::cast_slice_mut(&mut values).copy_from_slice(bytes);
        Ok(values)
    }

    /// Reads an array whose length is known.
    pub fn get_into<T: Pod>(&self, name: &str, values: &mut [T]) -> Result<(), FileError> {
        let stored = self.get(name)?;
        if stored.len() != values.len() {
            return Err(FileError::Contents(format!(
                "the entry {name} has {} values, not {}",
                stored.len(),
                values.len()
            )));
        }
        values.copy_from_slice(&stored);
        Ok(())
    }

    /// The file's bytes.
    pub fn to_bytes(&self, kind: &Kind) -> Vec<u8> {
        let mut bytes = [&kind.magic[..], &kind.version.to_le_bytes()].concat();
        for block in self
            .entries
            .iter()
            .flat_map(|(name, data)| [name.as_bytes(), data])
        {
            bytes.extend((block.len() as u32).to_le_bytes());
            bytes.extend_from_slice(block);
        }
        bytes.extend(crc32fast::hash(&bytes).to_le_bytes());
        bytes
    }

    /// Checks and reads a file's bytes.
    pub fn from_bytes(bytes: &[u8], kind: &Kind) -> Result<Archive, FileError> {
        let fault = |why: String| Err(FileError::Contents(why));
        if !bytes.starts_with(&kind.magic) {
            return fault(format!("this is not a file of oihan {}", kind.name));
        }
        let intact =
            |(body, sum): &(&[u8], &[u8; 4])| crc32fast::hash(body) == u32::from_le_bytes(**sum);
        let body = bytes
            .split_last_chunk()
            .filter(intact)
            .and_then(|(body, _)| body.get(8..)?.split_first_chunk());
        let Some((version, mut rest)) = body else {
            return fault("the checksum does not match: the file is damaged or cut short".into());
        };
        let version = u32::from_le_bytes(*version);
        if version != kind.version {
            return fault(format!(
                "the file has format version {version}, and this oihan reads version {}",
                kind.version
            ));
        }
        let mut archive = Archive::default();
        while !rest.is_empty() {
            let Some((name, data)) = take_block(&mut rest).zip(take_block(&mut rest)) else {
                return fault(format!(
                    "entry {} runs past the end of the file",
                    archive.entries.len() + 1
                ));
            };
            archive.put(&String::from_utf8_lossy(name), data);
        }
        Ok(archive)
    }
}
