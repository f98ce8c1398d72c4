//! The loop that every game's training shares: rounds, the rate schedule, checkpoints and progress.

use std::error::Error;
use std::path::PathBuf;
use std::time::{Duration, Instant};

use oihan_files::{read_bounded, write_atomically};
use oihan_nn::archive::{Archive, FileError, Kind};
use rand::{RngCore, SeedableRng};
use rand_xoshiro::Xoshiro256PlusPlus;

pub type Rng = Xoshiro256PlusPlus;

/// An independent generator for each path of numbers, such as seed, round and game.
pub fn rng_for(path: &[u64]) -> Rng {
    Rng::seed_from_u64(path.iter().fold(0, |state, &part| {
        Rng::seed_from_u64(state ^ part).next_u64()
    }))
}

const CHECKPOINT: Kind = Kind {
    magic: *b"OIHAN-CK",
    version: 1,
    name: "training checkpoints",
    max_bytes: 4 << 30,
};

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
    #[arg(long, default_value_t = 0, value_parser = clap::value_parser!(u16).range(..=1024))]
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

/// One game's self-play and networks.
pub trait Course: Send {
    /// Plays some games and learns from them.
    fn round(&mut self, seed: u64, round: u64, rate: f32);
    /// Figures since the last report.
    fn report(&mut self) -> String;
    /// The weights file for the engine.
    fn weights(&self) -> Vec<u8>;
    fn save(&self, archive: &mut Archive);
    fn restore(&mut self, archive: &Archive) -> Result<(), FileError>;
}

fn resume(options: &Options, course: &mut impl Course) -> Result<u64, String> {
    let path = options.dir.join("checkpoint.bin");
    let mut round = [0];
    if path.exists() {
        let restored = read_bounded(&path, CHECKPOINT.max_bytes).and_then(|bytes| {
            let archive = Archive::from_bytes(&bytes, &CHECKPOINT)?;
            archive.get_into("round", &mut round)?;
            course.restore(&archive)
        });
        restored.map_err(|error| format!("{}: {error}", path.display()))?;
    }
    Ok(round[0])
}

pub fn train(options: &Options, course: &mut impl Course) -> Result<(), Box<dyn Error>> {
    std::fs::create_dir_all(&options.dir)
        .map_err(|error| format!("{}: {error}", options.dir.display()))?;
    let pool = rayon::ThreadPoolBuilder::new()
        .num_threads(options.threads.into())
        .build()?;
    let last = options
        .pause_at
        .map_or(options.rounds, |pause| pause.min(options.rounds));
    let (started, mut saved) = (Instant::now(), Instant::now());
    for round in resume(options, course)?..last {
        let left = 1.0 - round as f32 / options.rounds as f32;
        let rate = options.rate * (left / options.decay).clamp(0.01, 1.0);
        pool.install(|| course.round(options.seed, round, rate));
        if round + 1 == last || saved.elapsed() >= Duration::from_secs(options.save_every) {
            let mut archive = Archive::default();
            archive.put("round", &[round + 1]);
            course.save(&mut archive);
            write_atomically(
                &options.dir.join("checkpoint.bin"),
                &archive.to_bytes(&CHECKPOINT),
            )?;
            write_atomically(&options.dir.join("weights.bin"), &course.weights())?;
            let seconds = started.elapsed().as_secs();
            eprintln!(
                "round {}/{}, {seconds} s, rate {rate:.5}: {}",
                round + 1,
                options.rounds,
                course.report()
            );
            saved = Instant::now();
        }
    }
    Ok(())
}

#[cfg(test)]
mod tests {
    use clap::Parser;

    use crate::Command;

    fn weights(game: &str, stages: &[&str]) -> Vec<u8> {
        let folder = tempfile::tempdir().unwrap();
        for stage in stages {
            let words = format!("train {game} --rounds 3 {stage} --dir");
            Command::parse_from(words.split_whitespace().chain(folder.path().to_str()))
                .run()
                .unwrap();
        }
        std::fs::read(folder.path().join("weights.bin")).unwrap()
    }

    #[test]
    fn a_resumed_run_equals_an_unbroken_one_on_any_threads() {
        for game in [
            "backgammon --games 2 --hidden 32,16",
            "baso --games 2 --nodes 100 --handmade-rounds 1",
        ] {
            let whole = weights(game, &["--threads 1"]);
            assert!(whole == weights(game, &["--threads 2 --pause-at 1", "--threads 3"]));
            assert!(whole != weights(game, &["--pause-at 2"]));
        }
    }
}
