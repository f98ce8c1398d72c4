//! A folder of reports, in which no record's report replaces another's.

use std::io::{self, ErrorKind};
use std::path::{Path, PathBuf};
use std::{fs, path};

use oihan_files::{at, create_new, refuse_overwriting, write_atomically};

/// The name of a season's index, which no report may take.
pub(crate) const INDEX: &str = "index.html";

/// Where the folder keeps what is not meant for people.
const PRIVATE: &str = ".oihan";

/// Has a file for each report, which says whose report it is. Its version is that of their format.
const OWNERS: &str = "owners-1";

/// A folder of HTML reports, each named after the file that it reviews.
///
/// When files share a name, the later reports get a number, as in `final.2.html`. The folder
/// remembers whose each name is, so a record keeps its report from one run to the next, and no
/// other file is replaced. Several processes may write to it at once.
///
/// ```
/// use std::path::Path;
/// use oihan_review::ReportFolder;
///
/// let temporary = tempfile::tempdir()?;
/// let folder = ReportFolder::new(temporary.path());
///
/// let spring = folder.write(Path::new("spring/final.mat"), 0, "<p>Spring")?;
/// let autumn = folder.write(Path::new("autumn/final.mat"), 0, "<p>Autumn")?;
/// assert!(spring.ends_with("final.html"));
/// assert!(autumn.ends_with("final.2.html"));
/// # Ok::<(), std::io::Error>(())
/// ```
#[derive(Clone, Debug)]
pub struct ReportFolder {
    path: PathBuf,
}

impl ReportFolder {
    /// The folder at `path`. It is made when the first report is written.
    pub fn new(path: impl Into<PathBuf>) -> ReportFolder {
        ReportFolder { path: path.into() }
    }

    /// Where it is.
    pub fn path(&self) -> &Path {
        &self.path
    }

    /// Writes the report on a record of the file `source`, and returns its path. `number` counts
    /// the file's records from 0.
    pub fn write(&self, source: &Path, number: usize, html: &str) -> io::Result<PathBuf> {
        let path = self.path.join(self.name_for(source, number)?);
        refuse_overwriting(&path, [source])?;

        // A large folder is mostly unchanged, and reading is much faster than writing safely.
        let is_current = path.is_file() && fs::read(&path).is_ok_and(|old| old == html.as_bytes());
        if !is_current {
            write_atomically(&path, html.as_bytes()).map_err(|error| at(error, &path))?;
        }
        Ok(path)
    }

    /// The name that a record's report has, or else the first that is free, which becomes its own.
    pub(crate) fn name_for(&self, source: &Path, number: usize) -> io::Result<String> {
        let owners = self.private(OWNERS)?;
        let owner = identity(source, number)?;
        let stem = source.file_stem().unwrap_or_default().to_string_lossy();

        let mut name = format!("{stem}.html");
        let mut count = 1;
        while self.is_reserved(&name, &owners) || !claim(&owners.join(&name), &owner)? {
            count += 1;
            name = format!("{stem}.{count}.html");
        }
        Ok(name)
    }

    /// Whether a name belongs to the index, or to a file that something else put in the folder.
    fn is_reserved(&self, name: &str, owners: &Path) -> bool {
        let is_foreign = self.path.join(name).exists() && !owners.join(name).exists();
        is_foreign || name.eq_ignore_ascii_case(INDEX)
    }

    /// A folder for the library's own files, which is made if need be.
    pub(crate) fn private(&self, name: &str) -> io::Result<PathBuf> {
        let folder = self.path.join(PRIVATE).join(name);
        fs::create_dir_all(&folder).map_err(|error| at(error, &self.path))?;
        Ok(folder)
    }
}

/// What tells a record from every other, however its file was named.
fn identity(source: &Path, number: usize) -> io::Result<Vec<u8>> {
    // A pipe, or a file that has gone, has no canonical path.
    let source = source.canonicalize().or_else(|_| path::absolute(source))?;

    let mut identity = format!("{number} ").into_bytes();
    identity.extend(source.as_os_str().as_encoded_bytes());
    Ok(identity)
}

/// Whether the file at `path` names `owner`. If there is none, it is made so.
fn claim(path: &Path, owner: &[u8]) -> io::Result<bool> {
    let claimed = match create_new(path, owner) {
        Ok(()) => Ok(true),
        Err(error) if error.kind() == ErrorKind::AlreadyExists => {
            fs::read(path).map(|named| named == owner)
        }
        Err(error) => Err(error),
    };
    claimed.map_err(|error| at(error, path))
}
