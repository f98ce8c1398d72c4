//! Is a variant any good? Its balance, draws and length, what each animal is worth, and what
//! thinking longer gains.
//!
//! [`assess`] answers all of that. The games and the estimates that it is made of are here too, for
//! a study with a plan of its own. Effort is counted in nodes, so a seed gives the same figures on
//! any machine.

mod estimates;
mod games;

use oihan_baso::Piece;
use oihan_baso::variant::Variant;
use oihan_baso_engine::variant::{LearnOptions, learn};
use oihan_search::Stop;
use rayon::prelude::*;

pub use estimates::{Character, Estimate, gain, piece_values};
pub use games::{Game, RANDOM_PLIES, play_level, play_pair, play_thinned};

use crate::Error;

const TRAINING_GAMES: usize = 3000;
const LEVEL: Batch = Batch::new(200, 2500);
const THINNED: Batch = Batch::new(1000, 300);
const PAIRS: Batch = Batch::new(200, 1250);

/// Learning and the three batches take about as long as each other.
const STAGES: f64 = 4.0;
/// The games that each thread plays between two reports of progress.
const GAMES_PER_THREAD: usize = 8;
const MAX_SCALE: f64 = 1000.0;

/// So many games, or pairs, at so many nodes a move.
struct Batch {
    count: usize,
    nodes: u64,
}

impl Batch {
    const fn new(count: usize, nodes: u64) -> Batch {
        Batch { count, nodes }
    }
}

/// How much [`assess`] plays.
#[derive(Clone, Debug)]
#[non_exhaustive]
pub struct Options {
    /// Multiplies every number of games; 1 by default. Four times as many halve the intervals.
    pub scale: f64,
    /// Threads to play on; 1 by default.
    pub threads: usize,
    /// Decides the training and the openings.
    pub seed: u64,
    /// Ends the work with an error.
    pub stop: Stop,
}

impl Default for Options {
    fn default() -> Options {
        Options {
            scale: 1.0,
            threads: 1,
            seed: 0,
            stop: Stop::new(),
        }
    }
}

impl Options {
    fn scaled(&self, count: usize) -> usize {
        ((count as f64 * self.scale).round() as usize).max(2)
    }
}

/// What a variant's games say of it.
#[derive(Clone, PartialEq, Debug)]
#[non_exhaustive]
pub struct Assessment {
    /// From games between equal players.
    pub character: Character,
    /// The Elo that twice the thought gains.
    pub gain: Estimate,
    /// The Elo that one more of each piece in the armies is worth at the start, the pawn first.
    pub values: Vec<(Piece, Estimate)>,
}

impl Assessment {
    /// [`Character::faults`], and `weak animal` if one is worth less than a pawn.
    pub fn faults(&self, usual: &Assessment) -> Vec<&'static str> {
        let pawn = self.values[0].1.value;
        let has_weak_animal = self.values.iter().any(|(_, worth)| worth.value < pawn);

        let mut faults = self.character.faults(&usual.character);
        faults.extend(has_weak_animal.then_some("weak animal"));
        faults
    }
}

/// Teaches a new network the variant and has it play, calling `progress` with the share done. Every
/// variant gets the same training, so that their figures can be compared.
///
/// ```
/// use oihan_arena::baso::study::{Options, assess};
///
/// let mut options = Options::default();
/// options.scale = 0.01;
/// let found = assess(&"wbw2/ppppp/5/PPPPP/2WBW w".parse()?, &options, |_| {})?;
///
/// assert!(found.character.plies.value > 4.0);
/// assert_eq!(found.values.len(), 3);
/// # Ok::<(), Box<dyn std::error::Error>>(())
/// ```
pub fn assess(
    variant: &Variant,
    options: &Options,
    mut progress: impl FnMut(f64),
) -> Result<Assessment, Error> {
    if !(options.scale > 0.0 && options.scale <= MAX_SCALE) {
        let why = format!("the scale must be above 0 and at most {MAX_SCALE}");
        return Err(Error::InvalidOption(why));
    }

    let learning = LearnOptions::default()
        .games(options.scaled(TRAINING_GAMES) as u64)
        .threads(options.threads)
        .seed(options.seed)
        .stop(&options.stop);
    let weights = learn(variant, &learning, |so_far| progress(so_far.share / STAGES))
        .map_err(Error::invalid_option)?;

    let pool = rayon::ThreadPoolBuilder::new().num_threads(options.threads);
    let pool = pool.build().map_err(Error::invalid_option)?;

    let mut stage = 0;
    let mut play = |batch: Batch, job: &(dyn Fn(u64, u64) -> Result<Vec<Game>, Error> + Sync)| {
        stage += 1;
        let first_seed = options.seed.rotate_left(32) ^ (stage << 28);
        let seeds =
            Vec::from_iter((0..options.scaled(batch.count) as u64).map(|it| first_seed ^ it));

        let mut played = Vec::new();
        for some in seeds.chunks(GAMES_PER_THREAD * options.threads) {
            if options.stop.is_stopped() {
                return Err(Error::Game(oihan_search::Error::Interrupted));
            }
            let jobs = some.par_iter().map(|&seed| job(batch.nodes, seed));
            played.extend(pool.install(|| jobs.collect::<Result<Vec<_>, Error>>())?);
            progress((stage as f64 + played.len() as f64 / seeds.len() as f64) / STAGES);
        }
        Ok(played.concat())
    };
    let level = play(LEVEL, &|nodes, seed| {
        Ok(vec![play_level(&weights, nodes, seed)?])
    })?;
    let thinned = play(THINNED, &|nodes, seed| {
        Ok(vec![play_thinned(&weights, nodes, seed)?])
    })?;
    let pairs = play(PAIRS, &|nodes, seed| {
        Ok(play_pair(&weights, nodes, seed)?.into())
    })?;

    let is_in_play = |piece| variant.rules().is_in_play(piece);
    let values = Piece::ALL.into_iter().zip(piece_values(&thinned));
    Ok(Assessment {
        character: Character::of(&level),
        gain: gain(pairs.as_chunks().0),
        values: values.filter(|&(piece, _)| is_in_play(piece)).collect(),
    })
}
