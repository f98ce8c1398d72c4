//! Finding the records in a folder.

use std::io::{self, ErrorKind};
use std::path::{Path, PathBuf};

use oihan_files::at;

const RECORD_EXTENSIONS: [&str; 6] = ["mat", "gam", "txt", "sgf", "pgn", "xg"];

/// The paths, with each folder replaced by its `.mat`, `.gam`, `.txt`, `.sgf`, `.pgn` and `.xg`
/// files in order of name. Folders within it are not searched, and one with no such file is an error.
///
/// ```
/// let folder = tempfile::tempdir()?;
/// for name in ["final.MAT", "final.png", "club.xg"] {
///     std::fs::write(folder.path().join(name), "")?;
/// }
///
/// let files = oihan_review::record_files(&[&folder])?;
/// assert_eq!(files, ["club.xg", "final.MAT"].map(|name| folder.path().join(name)));
/// # Ok::<(), std::io::Error>(())
/// ```
pub fn record_files(paths: &[impl AsRef<Path>]) -> io::Result<Vec<PathBuf>> {
    let mut files = Vec::new();
    for path in paths.iter().map(AsRef::as_ref) {
        if path.is_dir() {
            files.extend(records_in(path).map_err(|error| at(error, path))?);
        } else {
            files.push(path.to_owned());
        }
    }
    Ok(files)
}

fn records_in(folder: &Path) -> io::Result<Vec<PathBuf>> {
    let mut files = Vec::new();
    for entry in folder.read_dir()? {
        let path = entry?.path();
        if path.is_file() && is_named_as_a_record(&path) {
            files.push(path);
        }
    }

    if files.is_empty() {
        let why = "the folder has no .mat, .gam, .txt, .sgf, .pgn or .xg file";
        return Err(io::Error::new(ErrorKind::NotFound, why));
    }
    files.sort();
    Ok(files)
}

pub(crate) fn is_named_as_a_record(path: &Path) -> bool {
    let own = path.extension().unwrap_or_default();
    RECORD_EXTENSIONS
        .iter()
        .any(|known| own.eq_ignore_ascii_case(known))
}
