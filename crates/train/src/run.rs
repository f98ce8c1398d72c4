//! The loop that every game's training shares: rounds, the rate schedule, checkpoints and progress.

use std::error::Error;
use std::io::{self, Write};
use std::path::{Path, PathBuf};
use std::time::{Duration, Instant};

use oihan_files::{Lock, check_writable, write_atomically};
use oihan_nn::archive::{Archive, FileError, Kind};
use oihan_search::MAX_THREADS;
use rand::{RngCore, SeedableRng};
use rand_xoshiro::Xoshiro256PlusPlus;

const CHECKPOINT: Kind = Kind {
    magic: *b"OIHAN-CK",
    version: 3,
    name: "training checkpoints",
    max_bytes: 4 << 30,
};

pub const CHECKPOINT_FILE: &str = "checkpoint.bin";
pub const WEIGHTS_FILE: &str = "weights.bin";

/// The rate ends at this share of its highest, so that the last rounds still learn.
const LAST_RATE_SHARE: f32 = 0.01;

pub type Rng = Xoshiro256PlusPlus;

/// An independent generator for each path of numbers, such as seed, round and game.
pub fn rng_for(path: &[u64]) -> Rng {
    let mut state = 0;
    for part in path {
        state = Rng::seed_from_u64(state ^ part).next_u64();
    }
    Rng::seed_from_u64(state)
}

#[derive(clap::Args)]
#[group(id = "run")]
pub struct Options {
    /// Folder for `checkpoint.bin` and `weights.bin`; a checkpoint there is continued
    #[arg(long)]
    pub dir: PathBuf,
    /// Rounds of self-play and learning in the whole run
    #[arg(long)]
    pub rounds: u64,
    /// Stop after this round, keeping the schedule of the whole run
    #[arg(long)]
    pub pause_at: Option<u64>,
    /// Seed of the initial weights and of every game
    #[arg(long, default_value_t = 1)]
    pub seed: u64,
    /// Worker threads, 0 for one a core; the result does not depend on it
    #[arg(long, default_value_t = 0, value_parser = clap::value_parser!(u16).range(..=MAX_THREADS as i64))]
    pub threads: u16,
    /// The highest learning rate
    #[arg(long, default_value_t = 0.0025)]
    pub rate: f32,
    /// The share of the run, at its end, over which the rate falls to 1% of that
    #[arg(long, default_value_t = 0.8)]
    pub decay: f32,
    /// Seconds between checkpoints and progress lines
    #[arg(long, default_value_t = 60)]
    pub save_every: u64,
}

impl Options {
    fn rate_in(&self, round: u64) -> f32 {
        let share_left = 1.0 - round as f32 / self.rounds as f32;
        self.rate * (share_left / self.decay).clamp(LAST_RATE_SHARE, 1.0)
    }
}

/// One game's self-play and networks.
pub trait Course: Send {
    /// Plays some games and learns from them.
    fn round(&mut self, seed: u64, round: u64, rate: f32);

    /// Figures since the last report.
    fn report(&mut self) -> String;

    /// The weights file for the engine.
    fn weights(&self) -> Vec<u8>;

    fn save(&self, archive: &mut Archive);

    /// Reads a checkpoint of any version.
    fn restore(&mut self, archive: &Archive) -> Result<(), FileError>;
}

pub fn train(options: &Options, course: &mut impl Course) -> Result<(), Box<dyn Error>> {
    std::fs::create_dir_all(&options.dir).map_err(|error| about(&options.dir, error))?;
    let checkpoint = options.dir.join(CHECKPOINT_FILE);
    let mut lock = Lock::acquire(&checkpoint).map_err(|error| about(&checkpoint, error))?;
    let first = resume(&lock, course).map_err(|error| about(&checkpoint, error))?;
    if first == 0 {
        check_unused(&options.dir.join(WEIGHTS_FILE))?;
    }
    let last = options.pause_at.unwrap_or(u64::MAX).min(options.rounds);

    let pool = rayon::ThreadPoolBuilder::new()
        .num_threads(options.threads.into())
        .build()?;
    let started = Instant::now();
    let mut saved = started;

    for round in first..last {
        let rate = options.rate_in(round);
        pool.install(|| course.round(options.seed, round, rate));

        let done = round + 1;
        if done == last || saved.elapsed() >= Duration::from_secs(options.save_every) {
            save(&options.dir, &mut lock, done, course)
                .map_err(|error| about(&options.dir, error))?;
            saved = Instant::now();

            let seconds = started.elapsed().as_secs();
            let report = course.report();
            let rounds = options.rounds;

            // The run goes on even if nobody reads its progress any more.
            let _ = writeln!(
                io::stderr(),
                "round {done}/{rounds}, {seconds} s, rate {rate:.5}: {report}"
            );
        }
    }
    Ok(())
}

/// Fails unless a new run can write its weights, and would replace none with its first attempts.
fn check_unused(weights: &Path) -> Result<(), Box<dyn Error>> {
    if weights.exists() {
        let why = "there is no checkpoint for these weights; choose another --dir, and give them with --from";
        return Err(format!("{}: {why}", weights.display()).into());
    }
    Ok(check_writable(weights)?)
}

/// An error's message, with the file that it is about.
pub fn about(path: &Path, error: impl Error) -> String {
    format!("{}: {error}", path.display())
}

/// Restores the checkpoint, if there is one, and returns the number of rounds done.
pub fn resume(checkpoint: &Lock, course: &mut impl Course) -> Result<u64, FileError> {
    let bytes = checkpoint.read(CHECKPOINT.max_bytes)?;
    if bytes.is_empty() {
        return Ok(0);
    }

    let archive = Archive::from_bytes(&bytes, &CHECKPOINT)?;
    course.restore(&archive)?;
    archive.get_one("round")
}

fn save(
    dir: &Path,
    checkpoint: &mut Lock,
    rounds_done: u64,
    course: &impl Course,
) -> io::Result<()> {
    let mut archive = Archive::default();
    archive.put("round", &[rounds_done]);
    course.save(&mut archive);

    // The weights go first: once the last checkpoint is there, no later run writes them.
    write_atomically(&dir.join(WEIGHTS_FILE), &course.weights())?;
    checkpoint.write(&archive.to_bytes(&CHECKPOINT))
}
