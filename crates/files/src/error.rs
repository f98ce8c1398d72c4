//! Errors that name their file, and keep the operating system's number for Python's `errno`.

use std::io::{self, ErrorKind};
use std::path::{Path, PathBuf};

use oihan_text::printable;

/// Why a file could not be used.
#[derive(Debug, thiserror::Error)]
pub enum FileError {
    /// The operating system refused.
    #[error(transparent)]
    Io(#[from] io::Error),
    /// The bytes are wrong.
    #[error("{0}")]
    Contents(String),
}

impl FileError {
    /// The operating system's error, or else what is wrong with the bytes.
    pub fn into_io(self) -> Result<io::Error, String> {
        match self {
            FileError::Io(error) => Ok(error),
            FileError::Contents(why) => Err(why),
        }
    }

    /// The same error with the file's name in front.
    #[must_use]
    pub fn at(self, path: &Path) -> FileError {
        match self {
            FileError::Io(error) => FileError::Io(at(error, path)),
            FileError::Contents(why) => FileError::Contents(format!("{}: {why}", name(path))),
        }
    }
}

fn name(path: &Path) -> String {
    printable(&path.to_string_lossy())
}

#[derive(Debug, thiserror::Error)]
#[error("{}: {cause}", name(path))]
struct PathError {
    path: PathBuf,
    cause: io::Error,
}

fn path_error(error: &io::Error) -> Option<&PathError> {
    error.get_ref()?.downcast_ref()
}

/// The same error with the file's name in front, unless it already names a file.
pub fn at(error: io::Error, path: &Path) -> io::Error {
    if path_error(&error).is_some() {
        return error;
    }
    let kind = error.kind();
    let named = PathError {
        path: path.to_owned(),
        cause: error,
    };
    io::Error::new(kind, named)
}

/// An error in the three parts of Python's `OSError`.
#[derive(Clone, PartialEq, Eq, Debug)]
pub struct OsError {
    /// Its `errno`.
    pub number: i32,
    /// What went wrong, without the number or the file.
    pub reason: String,
    /// The file, if the error came through [`at`].
    pub path: Option<PathBuf>,
}

/// Takes an error apart. It is `None` if no number fits the error.
///
/// ```
/// use std::path::Path;
///
/// let path = Path::new("no/such/file");
/// let error = oihan_files::at(std::fs::read(path).unwrap_err(), path);
///
/// let parts = oihan_files::os_error(&error).unwrap();
/// assert_eq!(parts.path.as_deref(), Some(path));
/// assert!(!parts.reason.contains("os error"));
/// ```
pub fn os_error(error: &io::Error) -> Option<OsError> {
    let named = path_error(error);
    let cause = named.map_or(error, |named| &named.cause);

    // Windows has numbers of its own, which mean something else as an `errno`.
    let errno = cause.raw_os_error().filter(|_| cfg!(unix));
    let number = errno.or(usual_number(cause.kind()))?;

    let message = cause.to_string();
    let code = cause.raw_os_error().unwrap_or(number);
    let reason = message.trim_end_matches(&format!(" (os error {code})"));
    Some(OsError {
        number,
        reason: reason.to_owned(),
        path: named.map(|named| named.path.clone()),
    })
}

/// The `errno` for an error that came without one.
fn usual_number(kind: ErrorKind) -> Option<i32> {
    const ENOENT: i32 = 2;
    const EACCES: i32 = 13;
    const EEXIST: i32 = 17;
    const ENOTDIR: i32 = 20;
    const EISDIR: i32 = 21;
    const EINVAL: i32 = 22;
    const ENOSPC: i32 = 28;
    const EAGAIN: i32 = if cfg!(target_vendor = "apple") {
        35
    } else {
        11
    };

    match kind {
        ErrorKind::NotFound => Some(ENOENT),
        ErrorKind::PermissionDenied => Some(EACCES),
        ErrorKind::AlreadyExists => Some(EEXIST),
        ErrorKind::NotADirectory => Some(ENOTDIR),
        ErrorKind::IsADirectory => Some(EISDIR),
        ErrorKind::InvalidInput | ErrorKind::InvalidFilename => Some(EINVAL),
        ErrorKind::StorageFull => Some(ENOSPC),
        ErrorKind::WouldBlock => Some(EAGAIN),
        _ => None,
    }
}
