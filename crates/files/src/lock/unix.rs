//! A claim on a name, as a lock on the file that has it.

use std::fs::File;
use std::io;
use std::path::Path;

use same_file::Handle;

use crate::exclusive::{Exclusive, in_use};
use crate::replace::Replacement;

#[derive(Debug)]
pub struct Claim(Exclusive);

impl Claim {
    /// Makes the file if there is none.
    pub fn take(path: &Path) -> io::Result<Claim> {
        let claim = Claim(Exclusive::open(path)?);

        // Between the opening and the locking, the holder may have saved and so moved to a new
        // file.
        if !claim.is_at(path) {
            return Err(in_use());
        }
        Ok(claim)
    }

    /// The file at `path`, for reading.
    pub fn open(&self, path: &Path) -> io::Result<File> {
        // On an SMB share, a locked file can be read only through the descriptor that locked it.
        if self.is_at(path) {
            self.0.try_clone()
        } else {
            File::open(path)
        }
    }

    pub fn commit(&mut self, replacement: Replacement) -> io::Result<()> {
        // The new file is locked before it takes the name, so the name is never free.
        let next = Exclusive::lock(replacement.file().try_clone()?)?;
        replacement.commit()?;
        self.0 = next;
        Ok(())
    }

    fn is_at(&self, path: &Path) -> bool {
        let held = self.0.try_clone().and_then(Handle::from_file);
        match (held, Handle::from_path(path)) {
            (Ok(held), Ok(named)) => held == named,
            _ => false,
        }
    }
}
