//! A claim on a name, as a hidden file beside it. Windows may refuse to replace a file that is open,
//! so the file itself cannot be held.

use std::ffi::OsString;
use std::fs::File;
use std::io;
use std::os::windows::fs::OpenOptionsExt;
use std::path::Path;

use crate::Exclusive;
use crate::replace::Replacement;

const FILE_ATTRIBUTE_HIDDEN: u32 = 2;
/// The system then removes the file, even if the process is killed.
const FILE_FLAG_DELETE_ON_CLOSE: u32 = 0x0400_0000;

#[derive(Debug)]
pub struct Claim {
    _marker: Exclusive,
}

impl Claim {
    /// Makes the file if there is none.
    pub fn take(path: &Path) -> io::Result<Claim> {
        let mut name = OsString::from(".");
        name.push(path.file_name().unwrap_or_default());
        name.push(".oihan-lock");

        let mut options = File::options();
        options.attributes(FILE_ATTRIBUTE_HIDDEN);
        options.custom_flags(FILE_FLAG_DELETE_ON_CLOSE);
        let marker = Exclusive::open_with(&path.with_file_name(name), options)?;

        Exclusive::open(path)?;
        Ok(Claim { _marker: marker })
    }

    /// The file at `path`, for reading.
    pub fn open(&self, path: &Path) -> io::Result<File> {
        File::open(path)
    }

    pub fn commit(&mut self, replacement: Replacement) -> io::Result<()> {
        replacement.commit()
    }
}
