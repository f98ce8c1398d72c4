//! `oihan convert`: a record in another format.

use std::path::PathBuf;

use oihan::{Record, baso};
use oihan_files::refuse_overwriting;

use crate::Result;
use crate::output::remark;

#[derive(clap::Args)]
pub struct Options {
    /// A match file, SGF, an eXtreme Gammon .xg file, or a Baso Xake record
    input: PathBuf,
    /// The file to write: SGF if it ends in .sgf, and otherwise a match file
    output: PathBuf,
}

pub fn run(options: &Options) -> Result {
    refuse_overwriting(&options.output, [&options.input])?;

    match Record::load(&options.input)? {
        Record::Backgammon(record) => {
            for warning in &record.warnings {
                remark(format!("warning: {warning}"));
            }
            Ok(record.save(&options.output)?)
        }
        Record::Baso(games) => Ok(baso::Record::save(&games, &options.output)?),
        _ => Err("this game cannot be converted".into()),
    }
}
