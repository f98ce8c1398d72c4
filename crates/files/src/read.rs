//! Reading whole files, up to a limit.

use std::fmt::Display;
use std::fs::File;
use std::io::{Read, Seek};
use std::path::Path;

use crate::FileError;

/// Reads and parses a file of up to `limit` bytes, naming it in any error.
pub fn load<T, E: Display>(
    path: &Path,
    limit: u64,
    parse: impl FnOnce(&[u8]) -> Result<T, E>,
) -> Result<T, FileError> {
    let bytes = read_bounded(path, limit).map_err(|error| error.at(path))?;
    parse(&bytes).map_err(|why| FileError::Contents(why.to_string()).at(path))
}

/// Reads a whole file, unless it is larger than `limit` bytes.
pub fn read_bounded(path: &Path, limit: u64) -> Result<Vec<u8>, FileError> {
    read_open(&File::open(path)?, limit)
}

/// [`read_bounded`] for an ordinary file that is open already.
pub fn read_from_start(mut file: &File, limit: u64) -> Result<Vec<u8>, FileError> {
    file.rewind()?;
    read_open(file, limit)
}

fn read_open(file: &File, limit: u64) -> Result<Vec<u8>, FileError> {
    let length = file.metadata()?.len();
    if length > limit {
        return Err(too_large(limit));
    }

    // Pipes and devices report no length, so the limit is checked again.
    let mut bytes = Vec::with_capacity(length as usize);
    file.take(limit.saturating_add(1)).read_to_end(&mut bytes)?;
    if bytes.len() as u64 > limit {
        return Err(too_large(limit));
    }
    Ok(bytes)
}

fn too_large(limit: u64) -> FileError {
    let megabytes = limit >> 20;
    FileError::Contents(format!(
        "the file is larger than the limit of {megabytes} MB"
    ))
}
