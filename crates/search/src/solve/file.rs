//! The file of a solve: the table, the schedule, and where the depth-first searches were.

use std::path::Path;
use std::time::Duration;

use oihan_files::FileError;
use oihan_files::arrays::{Arrays, Format};

use super::driver::Driver;
use super::pause::{Assumptions, Pause, PausedFrame, Pauses, Question};
use super::root::{Narrowing, Schedule};
use super::search::ThreadData;
use super::table::Table;
use crate::fingerprint::{check_fingerprint, fingerprint};
use crate::rules::Plain;
use crate::{Error, Evaluator, Game};

/// A kill loses no more than this, unless the file is so large that saving it would take more than
/// one part in so many of the time.
const SAVE_EVERY: Duration = Duration::from_secs(10);
const TIME_PER_SAVING_TIME: u32 = 30;

/// A search pauses after about this long, to see whether a save is due.
const SLICE_SECONDS: f64 = 0.5;
const FIRST_SLICE_NODES: u64 = 1024;

const FORMAT: Format = Format {
    magic: *b"OIHAN-SV",
    version: 1,
    name: "a solve",
};

pub struct SolveFile<'a> {
    path: &'a Path,
    /// Of the game, the position and its history.
    fingerprint: u64,
}

impl<'a> SolveFile<'a> {
    pub fn new<G: Game, E>(
        path: &'a Path,
        driver: &Driver<G, E>,
        root: &G::Position,
    ) -> Result<Self, Error> {
        let of_rules = fingerprint(&Plain(driver.oracle.game), root)?;
        Ok(SolveFile {
            path,
            fingerprint: driver.oracle.history.added_to(of_rules),
        })
    }

    /// [`Driver::narrow`] to the end, with saves on the way.
    pub fn narrow<G: Game, E: Evaluator<G>>(
        &self,
        driver: &mut Driver<G, E>,
        narrowing: &mut Narrowing<G::Position>,
    ) -> Result<(), Error> {
        let budget = driver.oracle.budget;
        let mut due = SAVE_EVERY;
        let mut slice = FIRST_SLICE_NODES;

        while !narrowing.schedule.is_done() && budget.may_go_on() {
            if budget.elapsed() >= due {
                let started = budget.elapsed();
                self.write(driver, narrowing.schedule)?;
                let taken = budget.elapsed() - started;
                due = started + SAVE_EVERY.max(taken * TIME_PER_SAVING_TIME);
            }

            driver.narrow(narrowing, budget.nodes().saturating_add(slice));
            budget.poll(driver.oracle.game.failure());
            let speed = budget.nodes() as f64 / budget.elapsed().as_secs_f64();
            slice = ((speed * SLICE_SECONDS) as u64).clamp(FIRST_SLICE_NODES, 2 * slice);
        }
        Ok(())
    }

    pub fn write<G: Game, E>(
        &self,
        driver: &mut Driver<G, E>,
        schedule: &Schedule,
    ) -> Result<(), Error> {
        Ok(self.write_parts(driver.table, &driver.threads[0].pauses, schedule)?)
    }

    /// Replaces the driver's proofs with the file's, if there is one.
    pub fn read<G: Game, E>(&self, driver: &mut Driver<G, E>) -> Result<Option<Schedule>, Error> {
        if !self.path.exists() {
            oihan_files::check_writable(self.path).map_err(FileError::from)?;
            return Ok(None);
        }

        driver.threads.iter_mut().for_each(ThreadData::clear);
        let arrays = FORMAT.open(self.path)?;
        let schedule = self.read_parts(arrays, driver.table, &mut driver.threads[0].pauses);
        Ok(Some(schedule.map_err(|error| error.at(self.path))?))
    }

    fn write_parts(
        &self,
        table: &mut Table,
        pauses: &Pauses,
        schedule: &Schedule,
    ) -> Result<(), FileError> {
        let header = [
            self.fingerprint,
            *table.salts_issued(),
            table.has_cycles().into(),
        ];
        let frames = pauses.0.iter().flat_map(|pause| &pause.line);

        FORMAT.save(self.path, |out| {
            out.put(header.into_iter())?;
            out.put(bytemuck::bytes_of(schedule).iter().copied())?;
            out.put(pauses.0.iter().flat_map(words_of_pause))?;
            out.put(frames.clone().flat_map(words_of_frame))?;
            out.put(table.exported())
        })
    }

    fn read_parts(
        &self,
        arrays: Arrays<5>,
        table: &mut Table,
        pauses: &mut Pauses,
    ) -> Result<Schedule, FileError> {
        let Arrays([header, schedule, stored_pauses, frames, entries]) = arrays;
        let [fingerprint, salts, has_cycles] = header.only::<[u64; 3]>()?;
        check_fingerprint(fingerprint, self.fingerprint)?;

        table.clear();
        *table.salts_issued() = salts;
        if has_cycles != 0 {
            table.note_cycle();
        }

        // The entries are in the order of the buckets, so a table that grew as they came would
        // overflow at one end.
        table.count_entries(entries.count::<[u64; 2]>() as u64);
        table.make_room();
        for entry in entries.iter() {
            table.restore(entry?);
        }

        let mut frames = frames.to_vec()?.into_iter().map(frame_of);
        let stored_pauses = stored_pauses.to_vec()?.into_iter();
        pauses.0 = stored_pauses.map(|it| pause_of(it, &mut frames)).collect();
        schedule.only()
    }
}

fn words_of_pause(
    Pause {
        question,
        assumptions,
        line,
    }: &Pause,
) -> [u64; 7] {
    [
        question.key,
        question.target as u64,
        question.plies.map_or(u64::MAX, |plies| plies as u64),
        assumptions.salt.unwrap_or(0),
        assumptions.contradicted.into(),
        assumptions.reached_depth_limit.into(),
        line.len() as u64,
    ]
}

fn pause_of(words: [u64; 7], frames: impl Iterator<Item = PausedFrame>) -> Pause {
    let [
        key,
        target,
        plies,
        salt,
        contradicted,
        reached_depth_limit,
        length,
    ] = words;
    Pause {
        question: Question {
            key,
            target: target as i32,
            plies: (plies != u64::MAX).then_some(plies as usize),
        },
        assumptions: Assumptions {
            salt: (salt != 0).then_some(salt),
            contradicted: contradicted != 0,
            reached_depth_limit: reached_depth_limit != 0,
        },
        line: frames.take(length as usize).collect(),
    }
}

fn words_of_frame(frame: &PausedFrame) -> [u64; 3] {
    [frame.key, frame.nodes, frame.recurred.into()]
}

fn frame_of([key, nodes, recurred]: [u64; 3]) -> PausedFrame {
    PausedFrame {
        key,
        nodes,
        recurred: recurred != 0,
    }
}
