//! Writing output without harming what is already there.

use std::fs::{self, File};
use std::io::{self, ErrorKind, Write};
use std::path::{Path, PathBuf};

use crate::at;
use crate::kind::refuse_other_kind;
use crate::replace::{Contents, Replacement, folder_of};

/// As many symbolic links in a row as Linux will follow.
const MAX_LINKS: usize = 40;

/// What a path leads to.
pub(crate) enum Destination {
    /// An ordinary file, or the place for a new one, with any symbolic links followed.
    File(PathBuf),
    /// A pipe, a device or an open descriptor, which must be written into and never replaced.
    Stream,
}

impl Destination {
    pub fn of(path: &Path) -> io::Result<Destination> {
        match fs::metadata(path) {
            Ok(found) if !found.is_file() => return Ok(Destination::Stream),
            Err(error) if error.kind() != ErrorKind::NotFound => return Err(error),
            _ => {}
        }

        // `canonicalize` would fail on a link to a file that is yet to be made.
        let mut path = path.to_owned();
        for _ in 0..MAX_LINKS {
            if is_descriptor(&path) {
                return Ok(Destination::Stream);
            }
            match fs::read_link(&path) {
                Ok(target) => path = folder_of(&path).join(target),
                Err(_) => return Ok(Destination::File(path)),
            }
        }
        Err(io::Error::other("too many levels of symbolic links"))
    }
}

/// `/dev/stdout` may lead to an ordinary file, which the shell has open and may be adding to.
fn is_descriptor(path: &Path) -> bool {
    fs::canonicalize(folder_of(path))
        .is_ok_and(|folder| folder.starts_with("/proc") || folder.starts_with("/dev/fd"))
}

pub(crate) fn write_into(stream: &Path, bytes: &[u8]) -> io::Result<()> {
    open_stream(stream)?.write_all(bytes)
}

fn open_stream(path: &Path) -> io::Result<File> {
    File::options().append(true).open(path)
}

/// Replaces a file in one step, so that a crash leaves either the old contents or the new.
///
/// A symbolic link is followed and stays a link. A pipe or a device is written into. A read-only
/// file is refused, and any other keeps its permissions. Weights, a rollout, a checkpoint or the
/// results of a match are replaced only by a file of the same kind.
///
/// ```
/// let folder = tempfile::tempdir()?;
/// let path = folder.path().join("notes.txt");
///
/// oihan_files::write_atomically(&path, b"old")?;
/// oihan_files::write_atomically(&path, b"new")?;
/// assert_eq!(std::fs::read(&path)?, b"new");
/// # Ok::<(), std::io::Error>(())
/// ```
pub fn write_atomically(path: &Path, bytes: &[u8]) -> io::Result<()> {
    write_atomically_with(path, |out| out.write_all(bytes))
}

/// [`write_atomically`] for contents too large to hold in memory. `write` writes them all to an
/// unbuffered file, and may be asked to start again on another.
pub fn write_atomically_with(
    path: &Path,
    mut write: impl FnMut(&mut dyn Write) -> io::Result<()>,
) -> io::Result<()> {
    match Destination::of(path)? {
        Destination::File(target) => checked_replacement(&target, &mut write)?.commit(),
        Destination::Stream => write(&mut open_stream(path)?),
    }
}

fn checked_replacement<'a>(target: &'a Path, write: &mut Contents) -> io::Result<Replacement<'a>> {
    let replacement = Replacement::prepare_with(target, write)?;
    refuse_other_kind(target, replacement.file())?;
    Ok(replacement)
}

/// Fails, naming `path`, if a text could not be written there now. Long work asks this before it
/// starts.
pub fn check_writable(path: &Path) -> io::Result<()> {
    let checked = Destination::of(path).and_then(|destination| match destination {
        Destination::File(target) => checked_replacement(&target, &mut |_| Ok(())).map(drop),
        Destination::Stream if path.is_dir() => Err(ErrorKind::IsADirectory.into()),
        // Opening a pipe would wait for its other end.
        Destination::Stream => Ok(()),
    });
    checked.map_err(|error| at(error, path))
}

/// Writes a new file in one step. It fails with [`ErrorKind::AlreadyExists`] if the name is taken.
pub fn create_new(path: &Path, bytes: &[u8]) -> io::Result<()> {
    if fs::symlink_metadata(path).is_ok() {
        return Err(io::Error::new(ErrorKind::AlreadyExists, "the file exists"));
    }
    Replacement::prepare(path, bytes)?.commit_if_new()
}

/// Whether two paths lead to one ordinary file, through links of either kind.
pub fn same_file(first: &Path, second: &Path) -> bool {
    // Comparing opens both, and opening a pipe would wait for its other end.
    first.is_file() && second.is_file() && same_file::is_same_file(first, second).unwrap_or(false)
}

/// Fails, naming `output`, if writing it would replace one of the `inputs`.
pub fn refuse_overwriting(
    output: &Path,
    inputs: impl IntoIterator<Item = impl AsRef<Path>>,
) -> io::Result<()> {
    for input in inputs {
        if same_file(output, input.as_ref()) {
            let why = "the output would replace the input; choose another name";
            return Err(at(io::Error::new(ErrorKind::InvalidInput, why), output));
        }
    }
    Ok(())
}
