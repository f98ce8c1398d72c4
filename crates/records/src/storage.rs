//! What reading and writing a file means for every kind of record.

use std::io::{self, BufWriter, Write};
use std::path::Path;

use oihan_files::{FileError, printable};

use crate::Error;

/// The largest record that is read.
pub const MAX_BYTES: u64 = 64 << 20;

/// The end-of-file mark of old editors, and the padding of old transfers.
const END_MARKS: [char; 2] = ['\u{1a}', '\0'];

/// The text without any end-of-file mark, unless it is too large.
pub fn checked(text: &str) -> Result<&str, Error> {
    // Characters are counted, because a file within the limit may grow when it is decoded.
    if text.len() as u64 > MAX_BYTES && text.chars().count() as u64 > MAX_BYTES {
        let megabytes = MAX_BYTES >> 20;
        return Err(Error::InvalidRecord(format!(
            "the text is larger than the limit of {megabytes} MB"
        )));
    }
    Ok(text.trim_end_matches(END_MARKS))
}

pub fn load<T>(path: &Path, parse: impl FnOnce(&[u8]) -> Result<T, Error>) -> Result<T, Error> {
    Ok(oihan_files::load(path, MAX_BYTES, parse)?)
}

/// Replaces a file in one step with what `write` writes, unless that fails.
pub fn save_with(
    path: &Path,
    mut write: impl FnMut(&mut dyn Write) -> Result<(), Error>,
) -> Result<(), Error> {
    refuse_xg_name(path)?;

    let written = oihan_files::write_atomically_with(path, |file| {
        let mut out = BufWriter::new(file);
        match write(&mut out) {
            Ok(()) => out.flush(),
            Err(Error::Io(error)) => Err(error),
            Err(own) => Err(io::Error::other(own)),
        }
    });
    written.map_err(|error| {
        error
            .downcast()
            .unwrap_or_else(|error| io_error(error, path))
    })
}

pub fn has_extension(path: &Path, extension: &str) -> bool {
    path.extension()
        .is_some_and(|own| own.eq_ignore_ascii_case(extension))
}

/// eXtreme Gammon could not open text under its own files' names.
pub fn refuse_xg_name(path: &Path) -> Result<(), Error> {
    if has_extension(path, "xg") || has_extension(path, "xgp") {
        let why = "eXtreme Gammon's .xg and .xgp files are read but not written; it imports .mat";
        return Err(cannot_write(path, why));
    }
    Ok(())
}

/// Adds the file's name to an error about what it holds.
pub fn in_file(error: Error, path: &Path) -> Error {
    match error {
        Error::InvalidRecord(why) => FileError::Contents(why).at(path).into(),
        other => other,
    }
}

pub fn cannot_write(path: &Path, why: &str) -> Error {
    Error::CannotWrite(format!("{}: {why}", printable(&path.to_string_lossy())))
}

pub fn io_error(error: io::Error, path: &Path) -> Error {
    Error::Io(oihan_files::at(error, path))
}
