//! Finding the records in a folder.

use std::path::{Path, PathBuf};

use oihan_files::FileError;

use crate::Result;

const RECORD_EXTENSIONS: [&str; 5] = ["mat", "txt", "sgf", "pgn", "xg"];

/// The paths, with each folder replaced by its records in order of name.
pub fn expand(paths: &[PathBuf]) -> Result<Vec<PathBuf>> {
    let mut files = Vec::new();
    for path in paths {
        if path.is_dir() {
            files.extend(records_in(path)?);
        } else {
            files.push(path.clone());
        }
    }
    Ok(files)
}

fn records_in(folder: &Path) -> Result<Vec<PathBuf>> {
    let name_the_folder = |error| FileError::Io(error).at(folder);

    let mut files = Vec::new();
    for entry in folder.read_dir().map_err(name_the_folder)? {
        let path = entry.map_err(name_the_folder)?.path();
        if path.is_file() && has_extension(&path, &RECORD_EXTENSIONS) {
            files.push(path);
        }
    }

    if files.is_empty() {
        let folder = folder.display();
        return Err(format!("{folder} has no .mat, .txt, .sgf, .pgn or .xg file").into());
    }
    files.sort();
    Ok(files)
}

/// Whether the name ends in one of `extensions`, in any letter case.
pub fn has_extension(path: &Path, extensions: &[&str]) -> bool {
    let own = path.extension().unwrap_or_default();
    extensions
        .iter()
        .any(|extension| own.eq_ignore_ascii_case(extension))
}
