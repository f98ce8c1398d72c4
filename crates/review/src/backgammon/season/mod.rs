//! Many matches reviewed into one folder, with an index.

mod index;
mod page;
mod repeats;
mod store;

use std::collections::{BTreeMap, HashSet};
use std::io::{self, ErrorKind, Write};
use std::path::{Path, PathBuf};
use std::sync::atomic::{AtomicUsize, Ordering};
use std::sync::mpsc;
use std::{fs, thread};

use oihan_backgammon_engine::{Engine, EngineOptions};
use oihan_files::{at, printable, refuse_overwriting, write_atomically, write_atomically_with};
use oihan_records::Record;
use oihan_records::backgammon::Match;

pub use index::{Failure, Index, MatchResult, Mistake, PlayerSeason};

use super::analysis::analyse;
use super::cards::CardWriter;
use super::rows::RowWriter;
use super::{CardOptions, Review, ReviewSettings};
use crate::ReportFolder;
use crate::folder::INDEX;
use repeats::{Course, repeats};
use store::Store;

/// Why a match, or a whole season, could not be reviewed.
#[derive(Debug, thiserror::Error)]
#[non_exhaustive]
pub enum SeasonError {
    /// A match's file could not be read or understood.
    #[error(transparent)]
    Record(#[from] oihan_records::Error),
    /// The file is a record of another game.
    #[error("{}: this is not a backgammon record", printable(&.0.to_string_lossy()))]
    OtherGame(PathBuf),
    /// The engine refused its options, the settings or a position.
    #[error(transparent)]
    Engine(#[from] oihan_backgammon_engine::Error),
    /// A report, the index or an export could not be written.
    #[error(transparent)]
    Output(#[from] io::Error),
    /// The settings' handle was stopped. The matches that were finished are kept.
    #[error("the review was stopped")]
    Stopped,
}

impl SeasonError {
    /// Whether the other matches would fare no better.
    fn ends_the_season(&self) -> bool {
        matches!(self, SeasonError::Output(_) | SeasonError::Stopped)
    }
}

/// A folder with a report for each match, and an index of how each player did in them all.
///
/// The folder keeps each match's analysis as soon as it is done. A match is analysed again only if
/// its moves, the settings or the engine change, so a run that was killed goes on where it stopped.
/// An evaluator of your own needs a [name](EngineOptions::named_evaluator) for that; without one,
/// each call analyses afresh. No more than one match for each thread is in memory at a time.
///
/// ```
/// use oihan_backgammon_engine::{EngineOptions, Settings};
/// use oihan_review::backgammon::Season;
///
/// let folder = tempfile::tempdir()?;
/// let file = folder.path().join("final.mat");
/// std::fs::write(&file, "5 point match\n Game 1\n Ann : 0    Bob : 0\n  1) 31: 6/2\n")?;
///
/// let reports = folder.path().join("reports");
/// let mut season = Season::new(&reports, EngineOptions::default(), Settings::plies(0).into())?;
/// let index = season.update(&[file], |_, _| {})?;
///
/// assert_eq!(index.players[0].name, "Ann");
/// assert_eq!(index.players[0].worst[0].link, "final.html#game-1-turn-1");
/// assert!(reports.join("index.html").exists());
///
/// season.save_csv(&index, reports.join("decisions.csv"))?;
/// # Ok::<(), Box<dyn std::error::Error>>(())
/// ```
pub struct Season {
    reviewer: Reviewer,
    engine: Engine,
}

/// What the threads share.
struct Reviewer {
    reports: ReportFolder,
    store: Store,
    settings: ReviewSettings,
    analysed: AtomicUsize,
}

/// What became of each file, by its number.
#[derive(Default)]
struct Published {
    courses: BTreeMap<usize, Course>,
    errors: BTreeMap<usize, SeasonError>,
}

impl Season {
    /// The season in `folder`, which is made if need be.
    pub fn new(
        folder: impl Into<PathBuf>,
        options: EngineOptions,
        settings: ReviewSettings,
    ) -> Result<Season, SeasonError> {
        settings.check()?;
        let engine = Engine::new(options)?;

        let reports = ReportFolder::new(folder);
        let reviewer = Reviewer {
            store: Store::open(&reports, engine.options(), &settings)?,
            reports,
            settings,
            analysed: AtomicUsize::new(0),
        };
        Ok(Season { reviewer, engine })
    }

    /// Forgets what an evaluator without a name has found, since it may have changed.
    fn reopen_store(&mut self) -> io::Result<()> {
        let reviewer = &mut self.reviewer;
        reviewer.store = Store::open(&reviewer.reports, self.engine.options(), &reviewer.settings)?;
        Ok(())
    }

    /// Takes up the analyses that `index` was made from, if only it has them.
    fn use_store_of(&mut self, index: &Index) {
        if let Some(scratch) = &index.scratch
            && self.reviewer.store.is_scratch()
        {
            self.reviewer.store = scratch.clone();
        }
    }

    /// Reviews one match, unless its analysis is stored, and writes its report. Several processes
    /// may do this in one folder at once.
    pub fn review(&mut self, file: impl AsRef<Path>) -> Result<Review, SeasonError> {
        self.reopen_store()?;
        self.reviewer.publish(&mut self.engine, file.as_ref())
    }

    /// [`Season::review`] for all of `files` on the engine's threads, and then writes their index
    /// as `index.html`. It calls `progress` with the files done and their total.
    ///
    /// A match that is in several files counts once, by the first of those that have most of it.
    /// A file that cannot be reviewed does not stop the others; it is among the index's failures.
    /// If none can be, the first one's error is returned, and the old index stays. Otherwise the
    /// reports on files that no longer exist are removed.
    pub fn update(
        &mut self,
        files: &[impl AsRef<Path>],
        progress: impl FnMut(usize, usize),
    ) -> Result<Index, SeasonError> {
        let files: Vec<&Path> = files.iter().map(AsRef::as_ref).collect();
        let index_path = self.reviewer.reports.path().join(INDEX);
        check_replaceable(&index_path)?;

        // A match that has moved with its folder gets its old report's name again.
        let present = files.iter().filter(|file| file.is_file());
        let names: HashSet<_> = present.filter_map(|file| file.file_name()).collect();
        let has_moved = |old: &Path| old.file_name().is_some_and(|name| names.contains(name));
        self.reviewer.reports.remove_orphans_if(has_moved)?;

        // Names are given out first, so that they do not depend on which thread is faster.
        let mut reports = Vec::new();
        for file in &files {
            reports.push(self.reviewer.reports.name_for(file, 0)?);
        }

        self.reviewer.analysed = AtomicUsize::new(0);
        self.reopen_store()?;
        let Published {
            courses,
            mut errors,
        } = self.publish_all(&files, progress)?;
        let repeats = repeats(&courses);

        // Reading each review back, in order, keeps the memory flat and the sums repeatable.
        let mut index = index::Builder::default();
        for (number, (file, report)) in files.iter().zip(&reports).enumerate() {
            if repeats.contains(&number) {
                index.add_repeat(file);
                continue;
            }

            let reviewed = match errors.remove(&number) {
                Some(error) => Err(error),
                None => self.reviewer.review(&mut self.engine, file),
            };
            match reviewed {
                Ok(review) => index.add(file, report, &review),
                Err(error) if error.ends_the_season() => return Err(error),
                Err(error) => index.add_failure(file, error),
            }
        }
        let scratch = Some(self.reviewer.store.clone()).filter(Store::is_scratch);
        let mut index = index.finish(*self.reviewer.analysed.get_mut(), scratch);

        // A misspelt folder must not leave an empty index in the place of a full one.
        if index.files.is_empty() && !index.failures.is_empty() {
            return Err(index.failures.swap_remove(0).error);
        }

        write_atomically(&index_path, index.to_html().as_bytes())
            .map_err(|error| at(error, &index_path))?;
        self.reviewer.reports.remove_orphans_if(|_| true)?;
        Ok(index)
    }

    /// Gives each thread an engine and a match of its own, which keeps them busier than sharing out
    /// one match's turns.
    fn publish_all(
        &self,
        files: &[&Path],
        mut progress: impl FnMut(usize, usize),
    ) -> Result<Published, SeasonError> {
        let options = self.engine.options();
        let workers = options.threads.min(files.len());
        let mut engines = Vec::new();
        for _ in 0..workers {
            engines.push(Engine::new(
                options.clone().threads(options.threads / workers),
            )?);
        }

        let reviewer = &self.reviewer;
        let next = &AtomicUsize::new(0);
        let (sender, results) = mpsc::channel();
        thread::scope(|scope| {
            for mut engine in engines {
                let sender = sender.clone();
                scope.spawn(move || {
                    loop {
                        let number = next.fetch_add(1, Ordering::Relaxed);
                        let Some(file) = files.get(number) else { break };
                        let review = reviewer.publish(&mut engine, file);
                        let course = review.map(|review| Course::of(&review));

                        // Nobody listens once the season has ended in an error.
                        if sender.send((number, course)).is_err() {
                            break;
                        }
                    }
                });
            }
            drop(sender);

            let mut published = Published::default();
            for ((number, course), done) in results.into_iter().zip(1..) {
                match course {
                    Ok(course) => published.courses.extend([(number, course)]),
                    Err(error) if error.ends_the_season() => return Err(error),
                    Err(error) => published.errors.extend([(number, error)]),
                }
                progress(done, files.len());
            }
            Ok(published)
        })
    }

    /// The file and the review of each of the index's matches, read one at a time.
    pub fn reviews<'a>(
        &'a mut self,
        index: &'a Index,
    ) -> impl Iterator<Item = Result<(&'a Path, Review), SeasonError>> {
        self.use_store_of(index);
        let files = index.counted.iter();
        files.map(|file| Ok((&**file, self.reviewer.review(&mut self.engine, file)?)))
    }

    /// Writes every decision of the index's matches as CSV; see [`Review::to_csv`].
    pub fn save_csv(&mut self, index: &Index, path: impl AsRef<Path>) -> Result<(), SeasonError> {
        export(index, path.as_ref(), |out| {
            let mut rows = RowWriter::new(out)?;
            for reviewed in self.reviews(index) {
                let (file, review) = reviewed?;
                rows.add(&file.to_string_lossy(), &review)?;
            }
            Ok(())
        })
    }

    /// Writes the mistakes in the index's matches as flash cards; see [`Review::to_cards`].
    pub fn save_cards(
        &mut self,
        index: &Index,
        options: &CardOptions,
        path: impl AsRef<Path>,
    ) -> Result<(), SeasonError> {
        export(index, path.as_ref(), |out| {
            let mut cards = CardWriter::new(out, options)?;
            for reviewed in self.reviews(index) {
                cards.add(&reviewed?.1)?;
            }
            Ok(())
        })
    }
}

/// Many folders have an `index.html` of their own, which must not be lost.
fn check_replaceable(index: &Path) -> io::Result<()> {
    if !index.is_file() {
        return Ok(());
    }

    let old = fs::read(index).map_err(|error| at(error, index))?;
    if !page::is_index(&String::from_utf8_lossy(&old)) {
        let why = "this is not a season's index; move it, or choose another folder";
        return Err(at(io::Error::new(ErrorKind::AlreadyExists, why), index));
    }
    Ok(())
}

/// Replaces the file at `path` with what `write` writes, unless that fails or the file is a record.
fn export(
    index: &Index,
    path: &Path,
    mut write: impl FnMut(&mut dyn Write) -> Result<(), SeasonError>,
) -> Result<(), SeasonError> {
    let failed = index.failures.iter().map(|failure| &failure.file);
    refuse_overwriting(path, index.files.iter().chain(failed))?;
    Record::refuse_replacing(path)?;

    // Only an I/O error can come out of the writing, so ours travels inside one.
    let written = write_atomically_with(path, |out| match write(out) {
        Ok(()) => Ok(()),
        Err(SeasonError::Output(error)) => Err(error),
        Err(other) => Err(io::Error::other(other)),
    });
    written.map_err(|error| {
        error
            .downcast()
            .unwrap_or_else(|error| at(error, path).into())
    })
}

impl Reviewer {
    /// The review of a file, with its report written.
    fn publish(&self, engine: &mut Engine, file: &Path) -> Result<Review, SeasonError> {
        let review = self.review(engine, file)?;
        self.reports.write(file, 0, &review.to_html_in_season())?;
        Ok(review)
    }

    /// The review of a file, from its stored analysis if there is one.
    fn review(&self, engine: &mut Engine, file: &Path) -> Result<Review, SeasonError> {
        self.check_running()?;
        let record = load(file)?;

        let entry = self.store.entry(&record);
        let findings = match entry.load() {
            Some(findings) => findings,
            None => {
                let findings = analyse(engine, &record, &self.settings, |_, _| {})?;
                // An analysis that was cut short must not pass for a whole one.
                self.check_running()?;

                entry.save(&findings)?;
                self.analysed.fetch_add(1, Ordering::Relaxed);
                findings
            }
        };

        let table = &engine.options().match_equity_table;
        Ok(Review::assemble(record, findings, &self.settings, table))
    }

    fn check_running(&self) -> Result<(), SeasonError> {
        if self.settings.is_stopped() {
            return Err(SeasonError::Stopped);
        }
        Ok(())
    }
}

fn load(file: &Path) -> Result<Match, SeasonError> {
    match Record::load(file)? {
        Record::Backgammon(record) => Ok(record),
        _ => Err(SeasonError::OtherGame(file.to_owned())),
    }
}
