//! Keeping two games or runs from saving to one file.

#[cfg_attr(windows, path = "windows.rs")]
#[cfg_attr(not(windows), path = "unix.rs")]
mod claim;

use std::fs;
use std::io::{self, ErrorKind};
use std::path::{Path, PathBuf};

use crate::FileError;
use crate::read::{read_bounded, read_from_start};
use crate::replace::{Replacement, read_only};
use crate::write::{Destination, write_into};
use claim::Claim;

/// The sole right, among those who ask for it, to replace a file. Anyone may still read it.
///
/// The lock is the operating system's, so it ends with the process and leaves nothing to clear
/// away. Write through [`Lock::write`], which carries it over to the new contents.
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
    access: Access,
    /// The file was made only so that it could be locked.
    is_placeholder: bool,
}

#[derive(Debug)]
enum Access {
    Sole(Claim),
    /// The file may not be written, so there is nothing to keep others from.
    ReadOnly,
    /// A pipe or a device, which anyone may write into.
    Stream,
}

impl Lock {
    /// Locks a file. One that does not exist is empty while it is locked, and stays only if it is
    /// written.
    ///
    /// It fails at once, with [`ErrorKind::WouldBlock`], if the file is already locked. It also
    /// fails on a file system that has no locks.
    pub fn acquire(path: &Path) -> io::Result<Lock> {
        let Destination::File(path) = Destination::of(path)? else {
            return Ok(Lock {
                path: path.to_owned(),
                access: Access::Stream,
                is_placeholder: false,
            });
        };

        let is_placeholder = !path.exists();
        let access = match Claim::take(&path) {
            Ok(claim) => Access::Sole(claim),
            Err(error) if forbids_writing(&error) && !is_placeholder => Access::ReadOnly,
            Err(error) => {
                if is_placeholder && error.kind() != ErrorKind::WouldBlock {
                    remove_if_empty(&path);
                }
                return Err(error);
            }
        };
        Ok(Lock {
            path,
            access,
            is_placeholder,
        })
    }

    /// Whether this is an ordinary file, which can be read back, and not a pipe or a device.
    pub fn is_file(&self) -> bool {
        !matches!(self.access, Access::Stream)
    }

    /// What is at the path now, unless that is larger than `limit` bytes.
    pub fn read(&self, limit: u64) -> Result<Vec<u8>, FileError> {
        match &self.access {
            Access::Sole(claim) => read_from_start(&claim.open(&self.path)?, limit),
            Access::ReadOnly | Access::Stream => read_bounded(&self.path, limit),
        }
    }

    /// Replaces the contents in one step, whatever they are: it is for the holder to look first.
    pub fn write(&mut self, bytes: &[u8]) -> io::Result<()> {
        match &mut self.access {
            Access::Sole(claim) => claim.commit(Replacement::prepare(&self.path, bytes)?)?,
            Access::ReadOnly => return Err(read_only()),
            Access::Stream => write_into(&self.path, bytes)?,
        }
        self.is_placeholder = false;
        Ok(())
    }
}

impl Drop for Lock {
    fn drop(&mut self) {
        if self.is_placeholder {
            remove_if_empty(&self.path);
        }
    }
}

fn forbids_writing(error: &io::Error) -> bool {
    matches!(
        error.kind(),
        ErrorKind::PermissionDenied | ErrorKind::ReadOnlyFilesystem
    )
}

fn remove_if_empty(path: &Path) {
    if fs::metadata(path).is_ok_and(|found| found.len() == 0) {
        // There is nobody to tell of a failure, and an empty file does no harm.
        let _ = fs::remove_file(path);
    }
}
