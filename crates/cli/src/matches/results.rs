//! `oihan results`: the statistics of a match, read back from its file.

use std::path::PathBuf;

use oihan::arena::Results;

use crate::Result;
use crate::output::{say, say_json};

#[derive(clap::Args)]
pub struct Options {
    /// A file written by `oihan match --results`
    file: PathBuf,
    /// Print JSON
    #[arg(long)]
    json: bool,
}

pub fn run(options: &Options) -> Result {
    let results = Results::load(&options.file)?;
    print(&results, options.json)
}

pub fn print(results: &Results, json: bool) -> Result {
    if json {
        say_json(results)
    } else {
        say(results)
    }
}
