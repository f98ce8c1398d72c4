//! Keeping two games from saving to one file.

use std::fs::{self, File, TryLockError};
use std::io::{self, ErrorKind, Seek};
use std::path::{Path, PathBuf};

use same_file::Handle;

use crate::FileError;
use crate::read::read_open;
use crate::replace::Replacement;
use crate::write::{Destination, write_into};

/// The sole right, among those who ask for it, to write a file.
///
/// The lock is the operating system's, on the file itself, so it ends with the process and leaves
/// nothing to clear away. Write through [`Lock::write`], which carries it over to the new contents.
///
/// ```
/// use oihan_files::Lock;
///
/// let folder = tempfile::tempdir()?;
/// let path = folder.path().join("game.mat");
///
/// let mut lock = Lock::acquire(&path)?;
/// lock.write(b"a move")?;
/// assert!(Lock::acquire(&path).is_err());
/// # Ok::<(), std::io::Error>(())
/// ```
#[derive(Debug)]
pub struct Lock {
    path: PathBuf,
    /// `None` for a pipe or a device, which anyone may write into.
    file: Option<File>,
    /// The file was made only so that it could be locked, and is still empty.
    is_placeholder: bool,
}

impl Lock {
    /// Locks a file, which need not exist yet. It fails at once, with [`ErrorKind::WouldBlock`], if
    /// the file is already locked.
    pub fn acquire(path: &Path) -> io::Result<Lock> {
        let Destination::File(path) = Destination::of(path)? else {
            return Ok(Lock {
                path: path.to_owned(),
                file: None,
                is_placeholder: false,
            });
        };

        let is_placeholder = !path.exists();
        let file = if is_placeholder {
            File::options()
                .read(true)
                .append(true)
                .create(true)
                .open(&path)?
        } else {
            File::open(&path)?
        };
        lock(&file)?;

        // Between the opening and the locking, the holder may have saved and so moved to a new
        // file.
        if !is_at(&file, &path) {
            return Err(in_use());
        }
        Ok(Lock {
            path,
            file: Some(file),
            is_placeholder,
        })
    }

    /// Whether this is an ordinary file, which can be read back, and not a pipe or a device.
    pub fn is_file(&self) -> bool {
        self.file.is_some()
    }

    /// What is at the path now, unless that is larger than `limit` bytes.
    pub fn read(&self, limit: u64) -> Result<Vec<u8>, FileError> {
        // On Windows, a locked file can be read only through the handle that locked it.
        match self.file.as_ref().filter(|file| is_at(file, &self.path)) {
            Some(mut file) => {
                file.rewind()?;
                read_open(file, limit)
            }
            None => crate::read_bounded(&self.path, limit),
        }
    }

    /// Replaces the contents as [`write_atomically`](crate::write_atomically) does.
    pub fn write(&mut self, bytes: &[u8]) -> io::Result<()> {
        if !self.is_file() {
            return write_into(&self.path, bytes);
        }

        // The new file is locked before it takes the name, so the name is never free.
        let replacement = Replacement::prepare(&self.path, bytes)?;
        lock(replacement.file())?;
        self.file = Some(replacement.commit()?);
        self.is_placeholder = false;
        Ok(())
    }
}

impl Drop for Lock {
    fn drop(&mut self) {
        let is_empty = fs::metadata(&self.path).is_ok_and(|found| found.len() == 0);
        if self.is_placeholder && is_empty {
            // There is nobody to tell of a failure, and an empty file does no harm.
            let _ = fs::remove_file(&self.path);
        }
    }
}

fn lock(file: &File) -> io::Result<()> {
    match file.try_lock() {
        Err(TryLockError::WouldBlock) => Err(in_use()),
        // Some network file systems have no locks, and a game must still be able to save there.
        Ok(()) | Err(TryLockError::Error(_)) => Ok(()),
    }
}

fn in_use() -> io::Error {
    io::Error::new(ErrorKind::WouldBlock, "the file is in use by another game")
}

fn is_at(file: &File, path: &Path) -> bool {
    let held = file.try_clone().and_then(Handle::from_file);
    match (held, Handle::from_path(path)) {
        (Ok(held), Ok(named)) => held == named,
        _ => false,
    }
}
