//! A folder of reports, in which no record's report replaces another's.

use std::io::{self, ErrorKind};
use std::path::{Path, PathBuf};
use std::{fs, path};

use oihan_files::{at, create_new, refuse_overwriting, write_atomically};
use sha2::{Digest, Sha256};

use crate::inputs::is_named_as_a_record;

/// The name of a season's index, which no report may take.
pub(crate) const INDEX: &str = "index.html";

/// Where the folder keeps what is not meant for people.
const PRIVATE: &str = ".oihan";

/// Has a file for each report, which says whose report it is. Its version is that of their format.
const OWNERS: &str = "owners-1";

/// Has a note for each record whose report has a number, which gives that number.
const NUMBERS: &str = "numbers-1";

/// The file in [`NUMBERS`] that says that no note is missing.
const FILLED: &str = "filled";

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

    /// Removes the reports on records that no longer exist and for which `is_chosen` holds, and frees
    /// their names. A report on what came through a pipe stays.
    #[doc(hidden)]
    pub fn remove_orphans_if(&self, is_chosen: impl Fn(&Path) -> bool) -> io::Result<()> {
        let owners = self.private(OWNERS)?;
        for entry in owners.read_dir().map_err(|error| at(error, &owners))? {
            let entry = entry?;

            // Another process may be removing it too.
            let owner = fs::read_to_string(entry.path()).unwrap_or_default();
            let source = Path::new(owner.split_once(' ').unwrap_or_default().1);
            let is_gone = is_named_as_a_record(source) && matches!(source.try_exists(), Ok(false));

            if is_gone && is_chosen(source) {
                remove_if_there(&self.path.join(entry.file_name()))?;
                remove_if_there(&entry.path())?;
            }
        }
        Ok(())
    }

    /// The name that a record's report has, or else a free one, which becomes its own.
    pub(crate) fn name_for(&self, source: &Path, number: usize) -> io::Result<String> {
        let names = Names {
            reports: &self.path,
            owners: self.private(OWNERS)?,
            stem: &source.file_stem().unwrap_or_default().to_string_lossy(),
            owner: identity(source, number)?,
        };
        if names.claim(1)? {
            return Ok(names.with_number(1));
        }

        // Trying each number in turn would be quadratic in the files that share a name.
        let note = self
            .numbers(&names.owners)?
            .join(note_name(names.stem, &names.owner));
        let noted = fs::read_to_string(&note)
            .ok()
            .and_then(|text| text.parse().ok());

        let mut count = noted.unwrap_or_else(|| names.free_number(1));
        while !names.claim(count)? {
            count = names.free_number(count);
        }
        if noted != Some(count) {
            write_note(&note, count)?;
        }
        Ok(names.with_number(count))
    }

    /// The folder of [`NUMBERS`]. It is first filled from `owners`, which older releases kept alone.
    fn numbers(&self, owners: &Path) -> io::Result<PathBuf> {
        let numbers = self.private(NUMBERS)?;
        let mark = numbers.join(FILLED);
        if mark.exists() {
            return Ok(numbers);
        }

        for entry in owners.read_dir().map_err(|error| at(error, owners))? {
            let path = entry?.path();
            let name = path.file_name().unwrap_or_default().to_string_lossy();
            if let Some((stem, count)) = split_numbered(&name) {
                let owner = fs::read(&path).map_err(|error| at(error, &path))?;
                write_note(&numbers.join(note_name(stem, &owner)), count)?;
            }
        }
        write_atomically(&mark, b"").map_err(|error| at(error, &mark))?;
        Ok(numbers)
    }

    /// A folder for the library's own files, which is made if need be.
    pub(crate) fn private(&self, name: &str) -> io::Result<PathBuf> {
        let folder = self.path.join(PRIVATE).join(name);
        fs::create_dir_all(&folder).map_err(|error| at(error, &self.path))?;
        Ok(folder)
    }
}

/// The names that one record's report could have: `final.html`, `final.2.html` and so on.
struct Names<'a> {
    reports: &'a Path,
    owners: PathBuf,
    stem: &'a str,
    owner: Vec<u8>,
}

impl Names<'_> {
    fn with_number(&self, count: u32) -> String {
        match count {
            1 => format!("{}.html", self.stem),
            _ => format!("{}.{count}.html", self.stem),
        }
    }

    /// Whether the name with this number is the record's. If it is free, it becomes so.
    fn claim(&self, count: u32) -> io::Result<bool> {
        let name = self.with_number(count);
        let owner_file = self.owners.join(&name);

        let is_foreign = self.reports.join(&name).exists() && !owner_file.exists();
        if is_foreign || name.eq_ignore_ascii_case(INDEX) {
            return Ok(false);
        }
        claim(&owner_file, &self.owner)
    }

    fn is_taken(&self, count: u32) -> bool {
        let name = self.with_number(count);
        self.owners.join(&name).exists() || self.reports.join(&name).exists()
    }

    /// A free number above `taken` that comes just after a taken one, found by bisection.
    fn free_number(&self, mut taken: u32) -> u32 {
        let mut free = taken.wrapping_add(1);
        while free < u32::MAX && self.is_taken(free) {
            taken = free;
            free = free.saturating_mul(2);
        }

        while free.saturating_sub(taken) > 1 {
            let middle = taken.midpoint(free);
            if self.is_taken(middle) {
                taken = middle;
            } else {
                free = middle;
            }
        }
        free
    }
}

/// The stem and the number of a name such as `final.2.html`.
fn split_numbered(name: &str) -> Option<(&str, u32)> {
    let (stem, count) = name.strip_suffix(".html")?.rsplit_once('.')?;
    Some((stem, count.parse().ok()?))
}

fn note_name(stem: &str, owner: &[u8]) -> String {
    let hash = Sha256::new_with_prefix(format!("{stem}/")).chain_update(owner);
    format!("{:x}", hash.finalize())
}

fn write_note(path: &Path, count: u32) -> io::Result<()> {
    write_atomically(path, count.to_string().as_bytes()).map_err(|error| at(error, path))
}

fn remove_if_there(path: &Path) -> io::Result<()> {
    match fs::remove_file(path) {
        Err(error) if error.kind() != ErrorKind::NotFound => Err(at(error, path)),
        _ => Ok(()),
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
