//! Reviewing many files. The backgammon matches among them make a season, which has an index.

use std::collections::HashSet;
use std::path::{Path, PathBuf};

use oihan::Record;
use oihan::backgammon::{Index, Season, SeasonError};
use tempfile::TempDir;

use super::Options;
use super::printer::Printer;
use super::reports::is_one_page;
use super::reviewer::{Review, Reviewer};
use crate::input::cores;
use crate::output::{progress_bar, reader_has_gone, remark, say, say_json};
use crate::{Result, interrupt};

/// A season reads a match more than once, which a pipe does not allow.
const NO_PIPES: &str = "a pipe cannot be part of a season; save the match as a file first";

/// The matches, and the folder in which their analyses and reports are kept.
struct Matches<'a> {
    files: Vec<&'a Path>,
    season: Season,
    index: Option<Index>,
    /// The folder, if the user has named none.
    scratch: Option<TempDir>,
}

pub fn review(files: &[PathBuf], options: &Options) -> Result {
    let needs_season = options.season || options.exports.paths().next().is_some();
    if needs_season && let Some(pipe) = files.iter().find(|file| is_pipe(file)) {
        return Err(format!("{}: {NO_PIPES}", pipe.display()).into());
    }

    let mut matches = Matches::among(files, options)?;
    if needs_season && matches.is_none() {
        return Err("--season, --csv and --cards need files of backgammon matches".into());
    }

    // A match to each thread is fastest, but shows nothing until the end. So it is done only if an
    // interruption would lose nothing, or there is nothing to show.
    if let Some(matches) = &mut matches
        && (matches.scratch.is_none() || options.season)
    {
        matches.update()?;
    }

    let failures = review_each(files, matches.as_mut(), options)?;
    if let Some(matches) = &mut matches
        && is_wanted(options)
    {
        matches.conclude(options)?;
    }

    match failures {
        0 => Ok(()),
        _ => Err(format!("{failures} of {} files could not be reviewed", files.len()).into()),
    }
}

/// Whether more work would still be read, or written to a file.
fn is_wanted(options: &Options) -> bool {
    options.writes_files() || !reader_has_gone()
}

fn is_pipe(path: &Path) -> bool {
    path.exists() && !path.is_file()
}

/// Prints each file's reviews, and returns how many files had none.
fn review_each(
    files: &[PathBuf],
    mut matches: Option<&mut Matches>,
    options: &Options,
) -> Result<usize> {
    let in_season: HashSet<&Path> = matches.iter().flat_map(|all| all.files.clone()).collect();
    let mut reviewer = Reviewer::new(options);
    let mut printer = Printer::new(options);
    let mut failures = 0;

    for path in files.iter().take_while(|_| is_wanted(options)) {
        let season = matches
            .as_mut()
            .filter(|_| in_season.contains(path.as_path()));
        let needs_report = season.as_ref().is_none_or(|own| own.scratch.is_some());
        let reviewed = match season {
            Some(matches) => matches.review(path),
            None => reviewer.review(path),
        };

        // The totals of a review that was cut short would mislead.
        if interrupt::has_come() {
            break;
        }
        match reviewed {
            Ok(reviews) => {
                if needs_report {
                    printer.write_reports(path, &reviews)?;
                }
                printer.print(path, &reviews)?;

                let is_match = matches!(reviews[..], [Review::Backgammon(_)]);
                if is_match && is_pipe(path) && matches.is_some() {
                    remark(format!("warning: {}: {NO_PIPES}", path.display()));
                }
            }
            Err(error) => {
                printer.print_failure(path, error.to_string())?;
                failures += 1;
            }
        }
    }

    printer.finish()?;
    Ok(failures)
}

impl<'a> Matches<'a> {
    /// `None` if no file is a match.
    fn among(files: &'a [PathBuf], options: &Options) -> Result<Option<Matches<'a>>> {
        let mut has_match = false;
        let mut own_files = Vec::new();
        for file in files.iter().filter(|file| file.is_file()) {
            match Record::load(file) {
                Ok(Record::Backgammon(_)) => has_match = true,
                Ok(_) => continue,
                // The index tells of the files that it lacks.
                Err(_) => {}
            }
            own_files.push(file.as_path());
        }
        if !has_match {
            return Ok(None);
        }

        let mut scratch = None;
        let folder = match &options.html {
            Some(folder) if !is_one_page(folder) => folder,
            _ => scratch.insert(TempDir::new()?).path(),
        };
        let engine = options.engine.backgammon(cores())?;

        Ok(Some(Matches {
            files: own_files,
            season: Season::new(folder, engine, options.settings())?,
            index: None,
            scratch,
        }))
    }

    fn review(&mut self, path: &Path) -> Result<Vec<Review>> {
        let review = self.season.review(path)?;
        Ok(vec![Review::Backgammon(Box::new(review))])
    }

    /// Analyses what is not yet stored, and makes the index unless it is interrupted.
    fn update(&mut self) -> Result {
        let bar = progress_bar(self.files.len() as u64);
        let show_progress = |done: usize, _| bar.set_position(done as u64);

        match self.season.update(&self.files, show_progress) {
            Ok(index) => self.index = Some(index),
            Err(SeasonError::Stopped) => {}
            Err(error) => return Err(error.into()),
        }
        Ok(())
    }

    /// Prints the index, and writes the exports.
    fn conclude(&mut self, options: &Options) -> Result {
        if self.index.is_none() {
            self.update()?;
        }
        let kept_in = options.html.as_ref().filter(|_| self.scratch.is_none());

        let Some(index) = &self.index else {
            if kept_in.is_some() {
                remark("The finished matches are kept, and the same command goes on from there.");
            }
            return Ok(());
        };

        if !options.json {
            say(index)?;
        } else if options.season {
            say_json(index)?;
        }
        if let Some(folder) = kept_in {
            remark(format!("wrote {}", folder.join("index.html").display()));
        }
        options.exports.save_season(&mut self.season, index)
    }
}
