//! A rollout's stored form.
//!
//! Version 3 has the name of the user's evaluator. Version 2 keeps the trials of each alternative
//! apart. In version 1, every alternative played every trial. A file that the engine keeps also has
//! the goal that it was working towards.

use std::path::{Path, PathBuf};

use bytemuck::Zeroable;
use oihan_backgammon::{Play, Position};
use oihan_files::{FileError, Lock, at};
use oihan_nn::archive::{Archive, Kind};

use super::settings::{Goal, MAX_PLAYS, Method};
use super::totals::{Moments, Totals};
use super::trial_set::TrialSet;
use super::{Rollout, RolloutSettings, Subject};
use crate::cube::context::CubeContext;
use crate::{Error, MatchEquityTable};

const FILE: Kind = Kind {
    magic: *b"OIHAN-RO",
    version: 3,
    name: "rollouts",
    max_bytes: 64 << 20,
};

/// The leading fields of a [`Method`] that version 1 has.
const VERSION_1_METHOD: usize = 7;

/// A rollout's file, which nobody else can write while this lives.
#[derive(Debug)]
pub struct RolloutFile {
    path: PathBuf,
    lock: Lock,
}

impl RolloutFile {
    pub fn lock(path: &Path) -> Result<RolloutFile, Error> {
        let lock = Lock::acquire(path).map_err(|error| Error::Io(at(error, path)))?;
        let path = path.to_owned();
        Ok(RolloutFile { path, lock })
    }

    /// The rollout in it. An empty file, such as one just made by `mktemp`, has none.
    pub fn read(&self) -> Result<Option<Rollout>, Error> {
        if !self.lock.is_file() {
            return Ok(None);
        }
        let named = |error: FileError| Error::from(error.at(&self.path));

        let bytes = self.lock.read(FILE.max_bytes).map_err(named)?;
        if bytes.is_empty() {
            return Ok(None);
        }
        match Rollout::from_bytes(&bytes) {
            Ok(saved) => Ok(Some(saved)),
            Err(error) => Err(named(FileError::Contents(error.to_string()))),
        }
    }

    /// Replaces its contents with `rollout`, and the settings that it is working towards.
    pub fn write(
        &mut self,
        rollout: &Rollout,
        goal: Option<&RolloutSettings>,
    ) -> Result<(), Error> {
        let mut archive = rollout.to_archive();
        if let Some(settings) = goal {
            archive.put("goal", &[Goal::of(settings)]);
        }

        let written = self.lock.write(&archive.to_bytes(&FILE));
        written.map_err(|error| Error::Io(at(error, &self.path)))
    }
}

impl RolloutSettings {
    /// The settings that finish the rollout in a [file](RolloutSettings::file), and go on saving it
    /// there. For a file from [`Rollout::save`], they ask for the trials that it has.
    pub fn load(path: impl AsRef<Path>) -> Result<RolloutSettings, Error> {
        let path = path.as_ref();
        let mut settings = oihan_files::load(path, FILE.max_bytes, read_settings)?;
        settings.file = Some(path.to_owned());
        Ok(settings)
    }
}

impl Rollout {
    /// Reads a file that [`Rollout::save`] wrote, of up to 64 MB.
    pub fn load(path: impl AsRef<Path>) -> Result<Rollout, Error> {
        let loaded = oihan_files::load(path.as_ref(), FILE.max_bytes, Rollout::from_bytes);
        Ok(loaded?)
    }

    /// Writes [`Rollout::to_bytes`] to a file in one step, so that a crash leaves either the old
    /// contents or the new. It fails if a rollout under way has the file.
    pub fn save(&self, path: impl AsRef<Path>) -> Result<(), Error> {
        RolloutFile::lock(path.as_ref())?.write(self, None)
    }

    /// The whole rollout in a versioned, checksummed form, to store or to send to another machine.
    pub fn to_bytes(&self) -> Vec<u8> {
        self.to_archive().to_bytes(&FILE)
    }

    fn to_archive(&self) -> Archive {
        let done: Vec<[u64; 2]> = self
            .done
            .ranges()
            .map(|range| [range.start, range.end])
            .collect();

        let mut archive = Archive::default();
        archive.put("position", self.position.xgid().as_bytes());
        archive.put("subject", subject_as_text(&self.subject).as_bytes());
        archive.put("pre-crawford", &self.table.pre_crawford().concat());
        archive.put("post-crawford", self.table.post_crawford());
        archive.put("method", &[self.method]);
        archive.put("evaluator", self.evaluator_name().unwrap_or("").as_bytes());
        archive.put("done", &done);
        archive.put("chances", &self.totals.chances);
        archive.put("equities", &self.totals.equities);
        archive.put("gaps", &self.totals.gaps);
        archive
    }

    /// Reads what [`Rollout::to_bytes`] wrote, in this release or an earlier one.
    pub fn from_bytes(bytes: &[u8]) -> Result<Rollout, Error> {
        let archive = Archive::from_bytes(bytes, &FILE)?;

        let position = Position::from_stored_xgid(&read_text(&archive, "position")?)?;
        let subject = read_subject(&archive, &position)?;
        let table = read_table(&archive)?;
        CubeContext::new(&position, true, &table)?;

        let done = read_numbers(&archive)?;
        let totals = match archive.version() {
            1 => read_version_1_totals(&archive, subject.alternatives(), done.count())?,
            _ => read_totals(&archive, subject.alternatives(), done.count())?,
        };
        Ok(Rollout {
            position,
            subject,
            table,
            method: read_method(&archive)?,
            evaluator_name: read_evaluator_name(&archive)?,
            done,
            totals,
        })
    }
}

fn read_settings(bytes: &[u8]) -> Result<RolloutSettings, Error> {
    let mut settings = Rollout::from_bytes(bytes)?.settings();

    let goals = Archive::from_bytes(bytes, &FILE)?.get::<Goal>("goal");
    if let Ok([goal]) = goals.as_deref() {
        goal.apply_to(&mut settings);
    }
    Ok(settings)
}

fn subject_as_text(subject: &Subject) -> String {
    match subject {
        Subject::Position => "position".to_owned(),
        Subject::Cube => "cube".to_owned(),
        Subject::Plays(plays) => plays
            .iter()
            .map(|play| format!("{} {play}\n", play.dice()))
            .collect(),
    }
}

fn read_text(archive: &Archive, name: &str) -> Result<String, Error> {
    Ok(String::from_utf8_lossy(&archive.get(name)?).into_owned())
}

fn read_subject(archive: &Archive, position: &Position) -> Result<Subject, Error> {
    let subject = match read_text(archive, "subject")?.as_str() {
        "position" => Subject::Position,
        "cube" => Subject::Cube,
        plays => {
            // One more than the most is enough to refuse them.
            let lines = plays.lines().take(MAX_PLAYS + 1);
            let plays = lines.map(|line| read_play(line, position));
            Subject::Plays(plays.collect::<Result<_, _>>()?)
        }
    };

    subject.check()?;
    Ok(subject)
}

fn read_play(line: &str, position: &Position) -> Result<Play, Error> {
    let (dice, play) = line.split_once(' ').unwrap_or((line, ""));
    Ok(position.board().parse_play(play, Some(dice.parse()?))?)
}

fn read_table(archive: &Archive) -> Result<MatchEquityTable, Error> {
    let square: Vec<f64> = archive.get("pre-crawford")?;
    let rows = square.chunks(square.len().isqrt().max(1)).map(Vec::from);
    MatchEquityTable::new(rows.collect(), archive.get("post-crawford")?)
}

fn read_method(archive: &Archive) -> Result<Method, Error> {
    let mut method = [Method::zeroed()];
    let fields: &mut [u64] = bytemuck::cast_slice_mut(&mut method);
    match archive.version() {
        1 => archive.get_into("method", &mut fields[..VERSION_1_METHOD])?,
        _ => archive.get_into("method", fields)?,
    }
    Ok(method[0].without_guess())
}

fn read_evaluator_name(archive: &Archive) -> Result<Option<String>, Error> {
    if archive.version() < 3 {
        return Ok(None);
    }
    let name = read_text(archive, "evaluator")?;
    Ok(Some(name).filter(|name| !name.is_empty()))
}

fn read_numbers(archive: &Archive) -> Result<TrialSet, Error> {
    let ranges: Vec<[u64; 2]> = archive.get("done")?;
    let bounds = ranges.as_flattened().iter();
    let is_in_order = bounds.chain(&[RolloutSettings::MAX_TRIALS]).is_sorted();

    match TrialSet::new(ranges.iter().map(|&[start, end]| start..end)) {
        Ok(numbers) if is_in_order => Ok(numbers),
        _ => Err(Error::InvalidData(
            "the rollout's trial numbers are out of order".into(),
        )),
    }
}

fn read_totals(archive: &Archive, alternatives: usize, trials: u64) -> Result<Totals, Error> {
    let mut totals = Totals::new(alternatives);
    archive.get_into("chances", &mut totals.chances)?;
    archive.get_into("equities", &mut totals.equities)?;
    archive.get_into("gaps", &mut totals.gaps)?;

    // Every alternative plays the first block.
    let possible = i128::from(trials.min(1))..=trials.into();
    let mut all = totals.equities.iter().chain(&totals.gaps);
    if all.any(|moments| !possible.contains(&moments.count)) {
        return Err(Error::InvalidData(
            "the rollout's totals do not fit its number of trials".into(),
        ));
    }
    Ok(totals)
}

fn read_version_1_totals(
    archive: &Archive,
    alternatives: usize,
    trials: u64,
) -> Result<Totals, Error> {
    // The sums are of the five chances and the equity, and the products are of each two equities.
    let mut sums = vec![[0i128; 6]; alternatives];
    let mut products = vec![0i128; alternatives * alternatives];
    archive.get_into("sums", &mut sums)?;
    archive.get_into("products", &mut products)?;

    let mut totals = Totals::new(alternatives);
    let product = |first: usize, second: usize| products[first * alternatives + second];
    for (first, &[chances @ .., sum]) in sums.iter().enumerate() {
        totals.chances[first] = chances;
        totals.equities[first] = Moments {
            count: trials.into(),
            sum,
            squares: product(first, first),
        };

        for (second, &[.., other_sum]) in sums.iter().enumerate() {
            let squares = product(first, first).saturating_add(product(second, second));
            totals.gaps[first * alternatives + second] = Moments {
                count: trials.into(),
                sum: sum.saturating_sub(other_sum),
                squares: squares.saturating_sub(product(first, second).saturating_mul(2)),
            };
        }
    }
    Ok(totals)
}
