//! The results file: JSON lines, a header and then one line for each finished game.
//!
//! Games are only ever appended, each in one write. A run that is killed can leave at most an
//! unfinished last line, and that game is played again.

use std::fmt::Display;
use std::fs::{File, TryLockError};
use std::io::Write;
use std::path::{Path, PathBuf};

use oihan_files::{FileError, decode, numbered_lines, printable, read_bounded, trimmed};

use super::{Header, Results};
use crate::{Game, GameRecord};

pub const MAX_BYTES: u64 = 2 << 30;

const LINE_ENDS: [char; 2] = ['\n', '\r'];

pub fn json_line(value: &impl serde::Serialize) -> String {
    serde_json::to_string(value).expect("records have only string keys") + "\n"
}

fn at_line(number: usize, why: impl Display) -> FileError {
    FileError::Contents(format!("line {number}: {}", printable(&why.to_string())))
}

/// The text without its last line, if a kill left that unfinished.
fn without_torn_line(text: &str) -> &str {
    let Some(last_end) = text.rfind(LINE_ENDS) else {
        return text;
    };

    let (whole_lines, last_line) = text.split_at(last_end + 1);
    match serde_json::from_str::<serde_json::Value>(last_line) {
        Err(error) if error.is_eof() => whole_lines,
        _ => text,
    }
}

/// The bytes without the start of a character that a kill cut in two. That would otherwise make the
/// whole file look like another encoding.
fn without_torn_character(bytes: &[u8]) -> &[u8] {
    match str::from_utf8(bytes) {
        Err(error) if error.error_len().is_none() => &bytes[..error.valid_up_to()],
        _ => bytes,
    }
}

pub fn parse(text: &str) -> Result<Results, FileError> {
    let mut lines = numbered_lines(without_torn_line(text))
        .map(|(number, line)| (number, trimmed(line)))
        .filter(|(_, line)| !line.is_empty());

    let (number, first_line) = lines.next().unwrap_or((1, ""));
    let header = Header::parse(first_line).map_err(|why| at_line(number, why))?;

    let mut results = Results::new(header);
    for (number, line) in lines {
        let game = serde_json::from_str(line).map_err(|error| at_line(number, error))?;
        results.add(game).map_err(|error| at_line(number, error))?;
    }
    Ok(results)
}

pub fn parse_bytes(bytes: &[u8]) -> Result<Results, FileError> {
    parse(&decode(without_torn_character(bytes)))
}

/// A results file that this run alone may append to.
pub struct Log {
    file: File,
    path: PathBuf,
}

impl Log {
    pub fn lock(path: &Path) -> Result<Log, FileError> {
        let file = File::options().create(true).append(true).open(path)?;
        if let Err(TryLockError::WouldBlock) = file.try_lock() {
            return Err(FileError::Contents("another run is writing to it".into()));
        }

        Ok(Log {
            file,
            path: path.into(),
        })
    }

    /// Makes the file ready for more games of the run with this header, and returns those in it.
    /// Nothing is written unless it is that run's file, or empty.
    pub fn resume(&mut self, header: Header, game: &impl Game) -> Result<Results, FileError> {
        // Reading a pipe or a terminal would wait for ever.
        let bytes = if self.file.metadata()?.is_file() {
            read_bounded(&self.path, MAX_BYTES)?
        } else {
            Vec::new()
        };

        let first_line = json_line(&header);
        if let Some(unwritten) = first_line.as_bytes().strip_prefix(bytes.as_slice()) {
            self.file.write_all(unwritten)?;
            return Ok(Results::new(header));
        }

        let stored = parse_bytes(&bytes)?;
        if let Some(mismatch) = header.mismatch(stored.header(), game) {
            let why = format!("{mismatch}; choose another file");
            return Err(FileError::Contents(why));
        }

        self.mend_last_line(&bytes)?;
        Ok(Results { header, ..stored })
    }

    fn mend_last_line(&mut self, bytes: &[u8]) -> Result<(), FileError> {
        let text = str::from_utf8(without_torn_character(bytes)).ok();
        let Some(text) = text.filter(|text| !text.contains('\0')) else {
            let why = "it has been saved in another encoding; save it as UTF-8 to continue it";
            return Err(FileError::Contents(why.into()));
        };

        let kept = without_torn_line(text);
        if kept.len() < bytes.len() {
            self.file.set_len(kept.len() as u64)?;
        }
        if !kept.ends_with(LINE_ENDS) {
            self.file.write_all(b"\n")?;
        }
        Ok(())
    }

    pub fn append(&mut self, game: &GameRecord) -> std::io::Result<()> {
        self.file
            .write_all(json_line(game).as_bytes())
            .map_err(|error| oihan_files::at(error, &self.path))
    }
}

/// Closing the file is not enough: a process that another thread is starting shares the lock for a
/// moment.
impl Drop for Log {
    fn drop(&mut self) {
        let _ = self.file.unlock();
    }
}
