//! `oihan results`: the statistics and the games of a match, read back from its file.

use std::path::{Path, PathBuf};

use oihan::arena::Results;
use oihan_files::{check_writable, refuse_overwriting};

use crate::Result;
use crate::output::{remark, say, say_json};

#[derive(clap::Args)]
pub struct Options {
    /// A file written by `oihan match --results`
    file: PathBuf,
    #[command(flatten)]
    report: ReportArgs,
}

/// What is done with results, whether they are new or stored.
#[derive(clap::Args)]
pub struct ReportArgs {
    /// Write the games as records; several backgammon matches each get a number after this name
    #[arg(long, value_name = "FILE")]
    export: Option<PathBuf>,
    /// Print JSON
    #[arg(long)]
    json: bool,
}

pub fn run(options: &Options) -> Result {
    options.report.refuse_replacing(&options.file)?;
    options.report.print(&Results::load(&options.file)?)
}

impl ReportArgs {
    /// Fails if the games would be exported to `input`.
    pub fn refuse_replacing(&self, input: &Path) -> Result {
        match &self.export {
            Some(path) => Ok(refuse_overwriting(path, [input])?),
            None => Ok(()),
        }
    }

    /// Fails if the export could not be written, which is best known before the games are played.
    pub fn check_export(&self) -> Result {
        Ok(self.export.as_deref().map_or(Ok(()), check_writable)?)
    }

    pub fn print(&self, results: &Results) -> Result {
        if self.json {
            say_json(results)?;
        } else {
            say(results)?;
        }

        if let Some(path) = &self.export {
            for written in oihan::export::save(results, path)? {
                remark(format!("wrote {}", written.display()));
            }
        }
        Ok(())
    }
}
