//! Naming and writing the HTML reports.

use std::collections::HashSet;
use std::path::{Path, PathBuf};

use oihan_files::{FileError, write_atomically};

use super::files::has_extension;
use crate::Result;
use crate::output::remark;

pub struct Reports {
    /// The file or folder that `--html` names.
    target: PathBuf,
    written: HashSet<PathBuf>,
}

impl Reports {
    pub fn new(target: &Path) -> Reports {
        Reports {
            target: target.to_owned(),
            written: HashSet::new(),
        }
    }

    /// Writes the report on a record in `source`, under a name that this run has not used yet.
    pub fn write(&mut self, source: &Path, html: &str) -> Result {
        let wanted = self.name_for(source)?;
        let mut path = wanted.clone();
        let mut number = 1;
        while !self.written.insert(path.clone()) {
            number += 1;
            path = wanted.with_extension(format!("{number}.html"));
        }

        write_atomically(&path, html.as_bytes()).map_err(|error| FileError::Io(error).at(&path))?;
        remark(format!("wrote {}", path.display()));
        Ok(())
    }

    fn name_for(&self, source: &Path) -> Result<PathBuf> {
        if has_extension(&self.target, &["html", "htm"]) {
            return Ok(self.target.clone());
        }

        std::fs::create_dir_all(&self.target)
            .map_err(|error| FileError::Io(error).at(&self.target))?;
        let name = source.file_name().unwrap_or_default();
        Ok(self.target.join(name).with_extension("html"))
    }
}
