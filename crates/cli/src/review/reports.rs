//! Naming and writing the HTML reports.

use std::path::{Path, PathBuf};

use oihan::ReportFolder;

use crate::Result;
use crate::output::{remark, write_file};

/// What `--html` names.
pub enum Reports {
    Folder(ReportFolder),
    /// The first report has this name, and any others get a number.
    Page {
        path: PathBuf,
        written: usize,
    },
}

/// Whether `--html` names a file, and not a folder.
pub fn is_one_page(target: &Path) -> bool {
    let extension = target.extension().unwrap_or_default();
    extension.eq_ignore_ascii_case("html") || extension.eq_ignore_ascii_case("htm")
}

impl Reports {
    pub fn new(target: &Path) -> Reports {
        if is_one_page(target) {
            Reports::Page {
                path: target.to_owned(),
                written: 0,
            }
        } else {
            Reports::Folder(ReportFolder::new(target))
        }
    }

    /// Writes the report on the record that has this `number` in `source`.
    pub fn write(&mut self, source: &Path, number: usize, html: &str) -> Result {
        match self {
            Reports::Folder(folder) => {
                let path = folder.write(source, number, html)?;
                remark(format!("wrote {}", path.display()));
                Ok(())
            }
            Reports::Page { path, written } => {
                *written += 1;
                match written {
                    1 => write_file(path, html),
                    _ => write_file(&path.with_extension(format!("{written}.html")), html),
                }
            }
        }
    }
}
