//! The file that a game in progress saves itself to.

use std::path::{Path, PathBuf};

use oihan_files::{Encoding, Lock, numbered_lines};

use crate::record::encoding_of;
use crate::storage::{self, cannot_write, io_error};
use crate::{Error, MAX_BYTES, Record};

/// The file that a game in progress saves itself to, again and again.
///
/// While it is open, no other `RecordFile` can have the file. A file that was there before keeps
/// its own text, with its analysis, variations, names and encoding: new moves are only added to it.
///
/// ```
/// # #[cfg(feature = "baso")] {
/// use oihan_records::{Record, RecordFile};
///
/// let folder = tempfile::tempdir()?;
/// let path = folder.path().join("game.txt");
/// std::fs::write(&path, "1. e2e3!? (1. d2d3) *")?;
///
/// let mut file = RecordFile::open(&path)?;
/// let Some(Record::Baso(mut games)) = file.record().cloned() else { unreachable!() };
/// games[0].board.push("e7e6".parse()?)?;
/// file.save(&Record::Baso(games))?;
///
/// assert_eq!(std::fs::read_to_string(&path)?, "1. e2e3!? (1. d2d3)\n1... e7e6 *\n");
/// # }
/// # Ok::<(), Box<dyn std::error::Error>>(())
/// ```
#[derive(Debug)]
pub struct RecordFile {
    path: PathBuf,
    lock: Lock,
    original: Option<Original>,
    /// What the file held when it was last read or written here.
    contents: Option<Vec<u8>>,
}

impl RecordFile {
    /// Takes a name for a new record. The first save replaces anything that has the name: with SGF
    /// if a match's name ends in `.sgf`.
    pub fn create(path: impl AsRef<Path>) -> Result<RecordFile, Error> {
        storage::refuse_xg_name(path.as_ref())?;
        RecordFile::lock(path.as_ref())
    }

    /// Reads a record that is to be continued.
    pub fn open(path: impl AsRef<Path>) -> Result<RecordFile, Error> {
        let path = path.as_ref();

        // Locking would make a missing file.
        std::fs::metadata(path).map_err(|error| io_error(error, path))?;
        let mut file = RecordFile::lock(path)?;

        let bytes = file.read()?;
        let record = Record::from_bytes(&bytes).map_err(|error| storage::in_file(error, path))?;
        file.contents = Some(bytes.clone());
        file.original = Some(Original { bytes, record });
        Ok(file)
    }

    fn lock(path: &Path) -> Result<RecordFile, Error> {
        Ok(RecordFile {
            path: path.to_owned(),
            lock: Lock::acquire(path).map_err(|error| io_error(error, path))?,
            original: None,
            contents: None,
        })
    }

    /// The file's name, as it was given.
    pub fn path(&self) -> &Path {
        &self.path
    }

    /// The record as it was when [`RecordFile::open`] read it.
    pub fn record(&self) -> Option<&Record> {
        self.original.as_ref().map(|original| &original.record)
    }

    /// Brings the file up to date in one step. An opened file is not touched until the moves or the
    /// result differ from its own.
    ///
    /// It fails with [`Error::CannotWrite`] if something in the file would be lost: when moves of
    /// an annotated file were taken back, when the file is eXtreme Gammon's, or when another
    /// program has changed it.
    pub fn save(&mut self, record: &Record) -> Result<(), Error> {
        let bytes = match &self.original {
            Some(original) => original.continued(record).ok_or_else(|| {
                let why = "the game cannot be added to this file without losing some of its text";
                cannot_write(&self.path, why)
            })?,
            None => {
                let as_sgf = storage::has_extension(&self.path, "sgf");
                record.to_text(as_sgf)?.into_bytes()
            }
        };
        if self.contents.as_ref() == Some(&bytes) {
            return Ok(());
        }

        self.check_untouched()?;
        let written = self.lock.write(&bytes);
        written.map_err(|error| io_error(error, &self.path))?;
        self.contents = Some(bytes);
        Ok(())
    }

    fn read(&self) -> Result<Vec<u8>, Error> {
        let read = self.lock.read(MAX_BYTES);
        Ok(read.map_err(|error| error.at(&self.path))?)
    }

    /// An editor knows nothing of the lock.
    fn check_untouched(&self) -> Result<(), Error> {
        if !self.lock.is_file() && self.original.is_some() {
            return Err(cannot_write(&self.path, "the game was read from a pipe"));
        }

        let Some(known) = &self.contents else {
            return Ok(());
        };
        if self.lock.is_file() && self.path.exists() && self.read()? != *known {
            let why = "another program has changed the file";
            return Err(cannot_write(&self.path, why));
        }
        Ok(())
    }
}

/// A file as it was opened.
#[derive(Debug)]
struct Original {
    bytes: Vec<u8>,
    record: Record,
}

impl Original {
    /// The bytes of a file that tells `later`, unless that would lose something of this one.
    fn continued(&self, later: &Record) -> Option<Vec<u8>> {
        if self.record.has_same_play(later) {
            return Some(self.bytes.clone());
        }

        let encoding = encoding_of(&self.bytes);
        let text = self.exact_text(encoding)?;
        let as_sgf = is_sgf(&text);
        let rewritten = later.to_text(as_sgf).ok()?;

        // A file that is just as oihan writes it has nothing that a rewrite would lose.
        if self.record.to_text(as_sgf).ok()?.as_bytes() == self.bytes {
            return Some(rewritten.into_bytes());
        }

        let continued = self.record.continued(&with_line_feeds(&text)?, later)?;
        let told = Record::parse(&continued).ok()?;
        if !told.has_same_play(&Record::parse(&rewritten).ok()?) {
            return None;
        }

        let continued = continued.replace('\n', line_end_of(&text));
        Some(encoding.encode_like(&self.bytes, &continued))
    }

    /// The file's text, if it is text that would be written back byte for byte.
    fn exact_text(&self, encoding: Encoding) -> Option<String> {
        #[cfg(feature = "backgammon")]
        if crate::backgammon::is_binary(&self.bytes) {
            return None;
        }

        let text = encoding.decode(&self.bytes);
        (encoding.encode_like(&self.bytes, &text) == self.bytes).then(|| text.into_owned())
    }
}

#[cfg(feature = "backgammon")]
use crate::backgammon::is_sgf;

#[cfg(not(feature = "backgammon"))]
fn is_sgf(_: &str) -> bool {
    false
}

fn with_line_feeds(text: &str) -> Option<String> {
    let lines = numbered_lines(storage::checked(text).ok()?);
    Some(lines.flat_map(|(_, line)| [line, "\n"]).collect())
}

fn line_end_of(text: &str) -> &'static str {
    let mut ends = ["\r\n", "\n", "\r"].into_iter();
    ends.find(|end| text.contains(end)).unwrap_or("\n")
}
