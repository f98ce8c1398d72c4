//! `oihan review`: the mistakes in recorded games.

mod exports;
mod printer;
mod reports;
mod reviewer;
mod season;

use std::collections::HashSet;
use std::path::{Path, PathBuf};

use oihan::any::AnyGame;
use oihan::backgammon::ReviewSettings;
use oihan::{Record, record_files};
use oihan_files::{check_writable, refuse_overwriting, same_file};

use crate::input::{EngineArgs, LevelArgs};
use crate::{Result, interrupt};
use exports::ExportArgs;
use printer::Printer;
use reports::is_one_page;
use reviewer::Reviewer;

#[derive(clap::Args)]
pub struct Options {
    /// Records of any game, or folders of them (.mat, .txt, .sgf, .xg, .pgn)
    #[arg(required = true)]
    files: Vec<PathBuf>,
    #[command(flatten)]
    level: LevelArgs,
    /// The classic that was played, for records with no Variant tag
    #[arg(long, value_name = "NAME", value_parser = oihan::games::named)]
    game: Option<AnyGame>,
    /// Positions to search for each move, but not in backgammon [default: 300000]
    #[arg(long)]
    nodes: Option<u64>,
    /// Write an HTML report: to this file if it ends in .html, or else one for each record in this
    /// folder, with an index of them
    #[arg(long, value_name = "PATH")]
    html: Option<PathBuf>,
    #[command(flatten)]
    exports: ExportArgs,
    /// Backgammon: print only how each player did in all the matches together
    #[arg(long)]
    season: bool,
    #[command(flatten)]
    engine: EngineArgs,
    /// Print a JSON list with an entry for each record, or with --season one object
    #[arg(long)]
    json: bool,
}

impl Options {
    /// Whoever names a level gets just that. Otherwise, apparent errors get a second, deep look.
    fn settings(&self) -> ReviewSettings {
        let settings = match (self.level.level(), self.level.time) {
            (None, None) => ReviewSettings::default(),
            _ => ReviewSettings::from(self.level.settings()),
        };
        settings.stop(interrupt::stop())
    }

    fn writes_files(&self) -> bool {
        self.html.is_some() || self.exports.paths().next().is_some()
    }

    /// The files to review. It fails if an output would replace a record, or another output.
    fn records(&self) -> Result<Vec<PathBuf>> {
        let mut files = record_files(&self.files)?;

        let mut outputs = HashSet::new();
        for output in self.exports.paths().chain(&self.html) {
            if !outputs.insert(std::path::absolute(output)?) {
                return Err(format!("{} is named for two outputs", output.display()).into());
            }

            // An earlier run may have left its cards among the matches, and they end in .txt too.
            let is_old_output = |file: &PathBuf| {
                same_file(file, output) && !self.files.contains(file) && Record::load(file).is_err()
            };
            files.retain(|file| !is_old_output(file));
            refuse_overwriting(output, files.iter().chain(self.engine.files()))?;

            // In `--csv *.mat` the first match is no input, but the name of the output.
            Record::refuse_replacing(output)?;
        }
        Ok(files)
    }

    /// Fails if an output could not be written, which is best known before the analysis.
    fn check_outputs(&self) -> Result {
        let page = self.html.iter().filter(|path| is_one_page(path));
        let reports = self.html.as_ref().filter(|path| !is_one_page(path));
        let unmade = reports.filter(|folder| !folder.exists());
        let unmade = unmade.map(std::path::absolute).transpose()?;

        for output in self.exports.paths().chain(page) {
            // Making the folder of reports may make this output's folder too.
            let whole = std::path::absolute(output)?;
            let folder = whole.parent().unwrap_or(&whole);
            let leads_to_reports = unmade.as_ref().is_some_and(|own| own.starts_with(folder));
            if folder.exists() || !leads_to_reports {
                check_writable(output)?;
            }
        }
        Ok(())
    }
}

pub fn run(options: &Options) -> Result {
    // A wrong depth is one error, not one for each file.
    options.settings().check()?;
    let files = options.records()?;
    options.check_outputs()?;

    match &options.files[..] {
        [only] if !only.is_dir() && !options.season => review_file(only, options),
        _ => season::review(&files, options),
    }
}

fn review_file(path: &Path, options: &Options) -> Result {
    let reviews = Reviewer::new(options).review(path)?;
    let mut printer = Printer::new(options);

    // The totals of a review that was cut short would mislead.
    if interrupt::has_come() {
        return printer.finish();
    }

    printer.write_reports(path, &reviews)?;

    // Whichever of these fails, the other still keeps the analysis.
    let printed = printer
        .print(path, &reviews)
        .and_then(|()| printer.finish());
    options.exports.save_review(path, &reviews).and(printed)
}
