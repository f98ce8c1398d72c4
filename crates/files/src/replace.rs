//! A file's next contents, written in full beside it and then renamed into its place.

use std::fs::{self, File, Metadata};
use std::io::{self, ErrorKind, Write};
use std::path::Path;

use tempfile::{Builder, NamedTempFile};

/// What writes a file's contents.
pub(crate) type Contents<'a> = dyn FnMut(&mut dyn Write) -> io::Result<()> + 'a;

/// The folder that holds `path`.
pub(crate) fn folder_of(path: &Path) -> &Path {
    match path.parent() {
        Some(folder) if !folder.as_os_str().is_empty() => folder,
        _ => Path::new("."),
    }
}

/// New contents that are safely on the disk. They are removed again unless they are committed.
pub(crate) struct Replacement<'a> {
    target: &'a Path,
    temporary: NamedTempFile,
}

impl<'a> Replacement<'a> {
    pub fn prepare(target: &'a Path, bytes: &[u8]) -> io::Result<Replacement<'a>> {
        Replacement::prepare_with(target, &mut |out| out.write_all(bytes))
    }

    pub fn prepare_with(target: &'a Path, write: &mut Contents) -> io::Result<Replacement<'a>> {
        let old = writable_metadata(target)?;
        let folder = folder_of(target);
        let mut fill = |file: &File| fill(file, old.as_ref(), write);

        #[cfg(target_os = "linux")]
        if let Some(temporary) = fill_unnamed(folder, &mut fill)? {
            return Ok(Replacement { target, temporary });
        }

        // Opening the file here gives it the usual permissions, not a temporary file's private ones.
        let temporary = Builder::new().make_in(folder, |path| File::create_new(path))?;
        fill(temporary.as_file())?;
        Ok(Replacement { target, temporary })
    }

    pub fn file(&self) -> &File {
        self.temporary.as_file()
    }

    pub fn commit(self) -> io::Result<()> {
        // Unlike `persist`, this can replace a file that another program is reading on Windows.
        let mut temporary = self.temporary.into_temp_path();
        fs::rename(&temporary, self.target)?;
        temporary.disable_cleanup(true);
        Ok(())
    }

    pub fn commit_if_new(self) -> io::Result<()> {
        self.temporary.persist_noclobber(self.target)?;
        Ok(())
    }
}

/// The metadata of the file to be replaced, if there is one. Renaming needs only the folder's
/// permission, so the file's own is checked here.
fn writable_metadata(target: &Path) -> io::Result<Option<Metadata>> {
    let metadata = match fs::metadata(target) {
        Err(error) if error.kind() == ErrorKind::NotFound => return Ok(None),
        found => found?,
    };

    // The system would let an administrator write even to this.
    if metadata.permissions().readonly() {
        return Err(read_only());
    }
    File::options().write(true).open(target)?;
    Ok(Some(metadata))
}

pub(crate) fn read_only() -> io::Error {
    io::Error::new(ErrorKind::PermissionDenied, "the file is read-only")
}

fn fill(mut file: &File, old: Option<&Metadata>, write: &mut Contents) -> io::Result<()> {
    if let Some(old) = old {
        keep_owner(file, old);
        file.set_permissions(old.permissions())?;
    }
    write(&mut file)?;
    file.sync_all()
}

#[cfg(unix)]
fn keep_owner(file: &File, old: &Metadata) {
    use std::os::unix::fs::{MetadataExt, fchown};

    // Only an administrator may give a file away, and anyone else's save should still succeed.
    let _ = fchown(file, None, Some(old.gid()));
    let _ = fchown(file, Some(old.uid()), None);
}

#[cfg(not(unix))]
fn keep_owner(_: &File, _: &Metadata) {}

/// Fills a file that has no name until it is complete, so that a process killed in the middle of
/// writing leaves nothing behind. It is `None` on a file system that has no such files.
#[cfg(target_os = "linux")]
fn fill_unnamed(
    folder: &Path,
    fill: impl FnOnce(&File) -> io::Result<()>,
) -> io::Result<Option<NamedTempFile>> {
    use std::os::fd::AsRawFd;

    use rustix::fs::{AtFlags, CWD, Mode, OFlags, linkat, open};

    let flags = OFlags::TMPFILE | OFlags::RDWR | OFlags::CLOEXEC;
    let Ok(descriptor) = open(folder, flags, Mode::from_raw_mode(0o666)) else {
        return Ok(None);
    };
    let file = File::from(descriptor);
    fill(&file)?;

    let unnamed = format!("/proc/self/fd/{}", file.as_raw_fd());
    let named = Builder::new().make_in(folder, |name| {
        let duplicate = file.try_clone()?;
        linkat(CWD, &unnamed, CWD, name, AtFlags::SYMLINK_FOLLOW)?;
        Ok(duplicate)
    });
    Ok(named.ok())
}
