//! The results file: JSON lines, a header and then one line for each finished game.
//!
//! Games are only ever appended, each in one write. A run that is killed can leave at most an
//! unfinished last line, and that game is played again.

use std::fmt::Display;
use std::fs::File;
use std::io::{self, ErrorKind, Seek, SeekFrom, Write};
use std::path::{Path, PathBuf};

use oihan_files::{
    Exclusive, FileError, decode, numbered_lines, printable, read_from_start, trimmed,
};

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

/// Where the lines go.
enum Sink {
    File(Exclusive),
    /// A pipe or a device, which anyone may write into, and which has nothing to read back.
    Stream(File),
}

impl Sink {
    fn open(path: &Path) -> io::Result<Sink> {
        if path.exists() && !path.is_file() {
            File::options().append(true).open(path).map(Sink::Stream)
        } else {
            Exclusive::open(path).map(Sink::File)
        }
    }

    fn append(&mut self, bytes: &[u8]) -> io::Result<()> {
        match self {
            // Windows could not cut a torn line from a file that was opened for appending.
            Sink::File(file) => {
                let mut file: &File = file;
                file.seek(SeekFrom::End(0))?;
                file.write_all(bytes)
            }
            Sink::Stream(stream) => stream.write_all(bytes),
        }
    }
}

/// A results file that this run alone may append to.
pub struct Log {
    sink: Sink,
    path: PathBuf,
}

impl Log {
    pub fn lock(path: &Path) -> Result<Log, FileError> {
        match Sink::open(path) {
            Ok(sink) => Ok(Log {
                sink,
                path: path.into(),
            }),
            Err(error) if error.kind() == ErrorKind::WouldBlock => {
                Err(FileError::Contents("another run is writing to it".into()))
            }
            Err(error) => Err(error.into()),
        }
    }

    /// Makes the file ready for more games of the run with this header, and returns those in it.
    /// Nothing is written unless it is that run's file, or empty.
    pub fn resume(&mut self, header: Header, game: &impl Game) -> Result<Results, FileError> {
        let bytes = match &self.sink {
            Sink::File(file) => read_from_start(file, MAX_BYTES)?,
            Sink::Stream(_) => Vec::new(),
        };

        let first_line = json_line(&header);
        if let Some(unwritten) = first_line.as_bytes().strip_prefix(bytes.as_slice()) {
            self.sink.append(unwritten)?;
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
        if kept.len() < bytes.len()
            && let Sink::File(file) = &self.sink
        {
            file.set_len(kept.len() as u64)?;
        }
        if !kept.ends_with(LINE_ENDS) {
            self.sink.append(b"\n")?;
        }
        Ok(())
    }

    pub fn append(&mut self, game: &GameRecord) -> io::Result<()> {
        self.sink
            .append(json_line(game).as_bytes())
            .map_err(|error| oihan_files::at(error, &self.path))
    }
}
