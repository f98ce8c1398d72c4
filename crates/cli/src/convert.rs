//! `oihan convert`: a record in another format.

use std::path::PathBuf;

use oihan::Record;

use crate::Result;
use crate::output::remark;

#[derive(clap::Args)]
pub struct Options {
    /// A match file, SGF, an eXtreme Gammon .xg file, or another game's record
    input: PathBuf,
    /// The file to write: SGF if it ends in .sgf, and otherwise a match file
    output: PathBuf,
}

pub fn run(options: &Options) -> Result {
    for warning in Record::convert(&options.input, &options.output)? {
        remark(format!("warning: {warning}"));
    }
    Ok(())
}
