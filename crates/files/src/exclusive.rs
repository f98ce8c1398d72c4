//! An open file that has one writer at a time.

use std::fs::{File, OpenOptions};
use std::io::{self, ErrorKind};
use std::ops::Deref;
use std::path::Path;

/// An open file that nobody else can have as an `Exclusive`, though anyone may read it. The claim
/// is the operating system's, so it ends with the process.
///
/// It suits a file that is changed in place. One that is replaced needs a [`Lock`](crate::Lock).
///
/// ```
/// use std::io::Write;
/// use oihan_files::Exclusive;
///
/// let folder = tempfile::tempdir()?;
/// let path = folder.path().join("run.jsonl");
///
/// let file = Exclusive::open(&path)?;
/// (&*file).write_all(b"a game")?;
/// assert!(Exclusive::open(&path).is_err());
/// assert_eq!(std::fs::read(&path)?, b"a game");
/// # Ok::<(), std::io::Error>(())
/// ```
#[derive(Debug)]
pub struct Exclusive(File);

impl Exclusive {
    /// Opens an ordinary file for reading and writing, and makes it if need be. It fails at once,
    /// with [`ErrorKind::WouldBlock`], if another has the file.
    pub fn open(path: &Path) -> io::Result<Exclusive> {
        Exclusive::open_with(path, File::options())
    }

    pub(crate) fn open_with(path: &Path, mut options: OpenOptions) -> io::Result<Exclusive> {
        options.read(true).write(true).create(true).truncate(false);
        Exclusive::claim(path, options)
    }
}

#[cfg(not(windows))]
impl Exclusive {
    fn claim(path: &Path, options: OpenOptions) -> io::Result<Exclusive> {
        Exclusive::lock(options.open(path)?)
    }

    pub(crate) fn lock(file: File) -> io::Result<Exclusive> {
        use std::fs::TryLockError;

        match file.try_lock() {
            Ok(()) => Ok(Exclusive(file)),
            Err(TryLockError::WouldBlock) => Err(in_use()),
            Err(TryLockError::Error(cause)) => Err(io::Error::other(format!(
                "the file cannot be locked, so choose one on another disk: {cause}"
            ))),
        }
    }
}

/// Closing the file is not enough, since a forked child shares the lock.
#[cfg(not(windows))]
impl Drop for Exclusive {
    fn drop(&mut self) {
        let _ = self.0.unlock();
    }
}

/// A lock on Windows would keep readers out too, so the file is shared for reading only.
#[cfg(windows)]
impl Exclusive {
    fn claim(path: &Path, mut options: OpenOptions) -> io::Result<Exclusive> {
        use std::os::windows::fs::OpenOptionsExt;

        const FILE_SHARE_READ: u32 = 1;
        const ERROR_SHARING_VIOLATION: i32 = 32;

        match options.share_mode(FILE_SHARE_READ).open(path) {
            Err(error) if error.raw_os_error() == Some(ERROR_SHARING_VIOLATION) => Err(in_use()),
            opened => opened.map(Exclusive),
        }
    }
}

impl Deref for Exclusive {
    type Target = File;

    fn deref(&self) -> &File {
        &self.0
    }
}

pub(crate) fn in_use() -> io::Error {
    let why = "the file is in use by another game or run";
    io::Error::new(ErrorKind::WouldBlock, why)
}
