//! Naming and writing the HTML reports.

use std::fs;
use std::path::{Path, PathBuf};

use oihan::ReportFolder;

use crate::Result;
use crate::output::{remark, write_file};

/// Ends each page that got a number.
const NUMBERED_MARK: &str = "<!-- oihan numbered this page, and may replace it. -->\n";

/// What `--html` names.
pub enum Reports {
    Folder(ReportFolder),
    /// The first report has this name, and any others get a number.
    Page {
        path: PathBuf,
        /// That of the latest report. The first counts as 1.
        last_number: usize,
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
                last_number: 0,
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
            Reports::Page { path, last_number } if *last_number == 0 => {
                *last_number = 1;
                write_file(path, html)
            }
            Reports::Page { path, last_number } => loop {
                *last_number += 1;
                let numbered = path.with_extension(format!("{last_number}.html"));
                if is_free(&numbered) {
                    return write_file(&numbered, &format!("{html}{NUMBERED_MARK}"));
                }
            },
        }
    }
}

/// The user did not name a numbered page, so it may replace only what an earlier run numbered.
fn is_free(numbered: &Path) -> bool {
    let is_marked = |page: Vec<u8>| page.ends_with(NUMBERED_MARK.as_bytes());
    let is_taken = fs::symlink_metadata(numbered).is_ok();

    !is_taken || (numbered.is_file() && fs::read(numbered).is_ok_and(is_marked))
}
