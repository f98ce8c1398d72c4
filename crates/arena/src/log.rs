//! The results file: JSON lines, a header and then one line for each finished game.
//!
//! Games are only ever appended, each in one write. A run that is killed can leave at most an unfinished last line,
//! and that game is played again.

use std::fs::{File, TryLockError};
use std::io::Write;
use std::path::{Path, PathBuf};

use oihan_files::{FileError, decode, quoted, read_bounded};

use crate::stats::Sprt;
use crate::{Error, GameRecord, Schedule};

const FORMAT: &str = "oihan-results";
const VERSION: u32 = 1;
const MAX_BYTES: u64 = 2 << 30;

#[derive(Clone, PartialEq, Debug, serde::Serialize, serde::Deserialize)]
pub struct Header {
    format: String,
    version: u32,
    pub game: String,
    pub players: Vec<String>,
    pub identities: Vec<String>,
    pub schedule: Schedule,
    pub seed: u64,
    pub sprt: Option<Sprt>,
}

impl Header {
    pub fn new(
        game: String,
        players: Vec<String>,
        identities: Vec<String>,
        plan: &crate::Plan,
    ) -> Header {
        Header {
            format: FORMAT.into(),
            version: VERSION,
            game,
            players,
            identities,
            schedule: plan.schedule,
            seed: plan.seed,
            sprt: plan.sprt,
        }
    }

    fn parse(line: &str) -> Result<Header, String> {
        let value: serde_json::Value = serde_json::from_str(line).unwrap_or_default();
        if value["format"] != FORMAT {
            return Err("this is not an oihan results file".into());
        }
        if value["version"] != VERSION {
            return Err(format!(
                "it has format version {}, and this oihan reads version {VERSION}",
                quoted(&value["version"].to_string())
            ));
        }
        let header: Header = serde_json::from_value(value).map_err(|error| error.to_string())?;
        if (2..=crate::Plan::MAX_PLAYERS).contains(&header.players.len()) {
            Ok(header)
        } else {
            Err("it has too few or too many players".into())
        }
    }

    fn difference(&self, other: &Header) -> Option<String> {
        let parts = |header: &Header| {
            let Header {
                game,
                identities,
                schedule,
                seed,
                sprt,
                ..
            } = header;
            [
                format!("game {game:?}"),
                format!("players {identities:?}"),
                format!("{schedule:?}"),
                format!("seed {seed}"),
                format!("SPRT {sprt:?}"),
            ]
        };
        let (was, now) = parts(self)
            .into_iter()
            .zip(parts(other))
            .find(|(was, now)| was != now)?;
        Some(format!(
            "it holds a run with {was}, not {now}; choose another file"
        ))
    }
}

/// The header and each game with its line number.
pub type Contents = (Header, Vec<(usize, GameRecord)>);

/// Also says whether an unfinished last line was left out.
pub fn parse(text: &str) -> Result<(Contents, bool), FileError> {
    let fault = |number: usize, why: &dyn std::fmt::Display| {
        FileError::Contents(format!(
            "line {number}: {}",
            oihan_files::printable(&why.to_string())
        ))
    };
    let mut lines = (1..)
        .zip(text.split_inclusive('\n'))
        .filter(|(_, line)| !line.trim().is_empty());
    let (number, first) = lines.next().unwrap_or((1, ""));
    let (header, mut games) = (
        Header::parse(first).map_err(|why| fault(number, &why))?,
        Vec::new(),
    );
    for (number, line) in lines {
        match serde_json::from_str(line.trim()) {
            Ok(game) => games.push((number, game)),
            Err(error) if error.is_eof() && !line.ends_with('\n') => {
                return Ok(((header, games), true));
            }
            Err(error) => return Err(fault(number, &error)),
        }
    }
    Ok(((header, games), false))
}

pub fn read(path: &Path) -> Result<Contents, Error> {
    Ok(oihan_files::load(path, MAX_BYTES, |bytes| parse(&decode(bytes)))?.0)
}

pub fn line(value: &impl serde::Serialize) -> String {
    serde_json::to_string(value).expect("records have only string keys") + "\n"
}

pub struct Log {
    file: File,
    path: PathBuf,
}

impl Log {
    /// Opens or creates the file for a run with this header, and returns the games already in it.
    pub fn open(path: &Path, header: &Header) -> Result<(Log, Vec<(usize, GameRecord)>), Error> {
        Ok(Log::try_open(path, header).map_err(|error| error.at(path))?)
    }

    fn try_open(
        path: &Path,
        header: &Header,
    ) -> Result<(Log, Vec<(usize, GameRecord)>), FileError> {
        let mut file = File::options().create(true).append(true).open(path)?;
        if let Err(TryLockError::WouldBlock) = file.try_lock() {
            return Err(FileError::Contents("another run is writing to it".into()));
        }
        let (bytes, first_line) = (read_bounded(path, MAX_BYTES)?, line(header));
        if let Some(missing) = first_line.as_bytes().strip_prefix(bytes.as_slice()) {
            file.write_all(missing)?;
            return Ok((
                Log {
                    file,
                    path: path.into(),
                },
                Vec::new(),
            ));
        }
        let ((stored, games), torn) = parse(&decode(&bytes))?;
        if let Some(difference) = stored.difference(header) {
            return Err(FileError::Contents(difference));
        }
        if bytes.contains(&0) {
            return Err(FileError::Contents(
                "it has been saved as UTF-16; save it as UTF-8 to continue it".into(),
            ));
        }
        if torn {
            file.set_len(
                bytes
                    .iter()
                    .rposition(|&byte| byte == b'\n')
                    .map_or(0, |end| end as u64 + 1),
            )?;
        } else if !bytes.ends_with(b"\n") {
            file.write_all(b"\n")?;
        }
        Ok((
            Log {
                file,
                path: path.into(),
            },
            games,
        ))
    }

    pub fn append(&mut self, game: &GameRecord) -> Result<(), Error> {
        Ok(self
            .file
            .write_all(line(game).as_bytes())
            .map_err(|error| FileError::Io(error).at(&self.path))?)
    }
}

/// Closing the file is not enough: a process that another thread is starting shares the lock for a moment.
impl Drop for Log {
    fn drop(&mut self) {
        let _ = self.file.unlock();
    }
}
