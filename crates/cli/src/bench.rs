//! `oihan bench`: a fixed piece of work for each engine. The node counts change whenever a search
//! does, so they show whether a change was only one of form.

use std::time::{Duration, Instant};

use oihan::arena::baso::Openings;
use oihan::backgammon::{DiceStream, Play, Position, Settings};
use oihan::{Limits, backgammon, baso};
use serde::Serialize;

use crate::Result;
use crate::output::{say, say_json};

const SEED: u64 = 1;

/// Baso Xake's positions come after 10, 18, 26 and more random plies, to cover the whole game.
const BASO_POSITIONS: u32 = 12;
const BASO_FIRST_PLIES: u32 = 10;
const BASO_PLIES_STEP: u32 = 8;

/// Each engine's work takes about a second: long enough to time, and short enough to run often.
const BASO_DEPTH: u32 = 13;
const BACKGAMMON_DECISIONS: u32 = 300;

#[derive(clap::Args)]
pub struct Options {
    /// Threads to search on; with more than one, Baso Xake's count varies
    #[arg(long, default_value_t = 1)]
    threads: usize,
    /// Print JSON
    #[arg(long)]
    json: bool,
}

#[derive(Serialize)]
struct Bench {
    baso: Speed,
    backgammon: BackgammonSpeed,
}

#[derive(Serialize)]
struct Speed {
    nodes: u64,
    nodes_per_second: u64,
}

#[derive(Serialize)]
struct BackgammonSpeed {
    #[serde(flatten)]
    speed: Speed,
    seconds_per_decision: f64,
}

impl Speed {
    fn new(nodes: u64, time: Duration) -> Speed {
        Speed {
            nodes,
            nodes_per_second: (nodes as f64 / time.as_secs_f64()) as u64,
        }
    }

    fn line(&self, game: &str) -> String {
        format!(
            "{game:10}  {:>9} nodes  {:>9} nodes/s",
            self.nodes, self.nodes_per_second
        )
    }
}

pub fn run(options: &Options) -> Result {
    let bench = Bench {
        baso: bench_baso(options.threads)?,
        backgammon: bench_backgammon(options.threads)?,
    };
    if options.json {
        return say_json(&bench);
    }

    say(bench.baso.line("Baso Xake"))?;
    say(format!(
        "{}  {:.2} ms a 2-ply decision",
        bench.backgammon.speed.line("Backgammon"),
        1e3 * bench.backgammon.seconds_per_decision
    ))
}

fn bench_baso(threads: usize) -> Result<Speed> {
    let mut engine = baso::Engine::new(baso::EngineOptions::default().threads(threads))?;
    let limits = Limits::new().depth(BASO_DEPTH);

    let mut nodes = 0;
    let mut time = Duration::ZERO;
    for number in 0..BASO_POSITIONS {
        let random_plies = BASO_FIRST_PLIES + BASO_PLIES_STEP * number;
        let openings = Openings::new(vec![baso::Board::default()], random_plies)?;
        let board = openings.get(SEED, number.into());

        let lines = engine.analyse(&board, &limits, 1)?;
        nodes += lines[0].nodes;
        time += lines[0].elapsed;
    }
    Ok(Speed::new(nodes, time))
}

fn bench_backgammon(threads: usize) -> Result<BackgammonSpeed> {
    let options = backgammon::EngineOptions::default().threads(threads);
    let mut engine = backgammon::Engine::new(options)?;
    let settings = Settings::plies(2);

    let mut dice = DiceStream::new(SEED, 0);
    let mut position = Position::default();
    let started = Instant::now();
    for _ in 0..BACKGAMMON_DECISIONS {
        let roll = dice.roll();
        let ranked = engine.analyse(&position.with_dice(Some(roll)), &settings)?;
        let play = ranked.first().map_or(Play::pass(roll), |best| best.play);
        position = position.after(&play)?;

        // Races are quick to search, and would flatter the time.
        if !position.board().has_contact() {
            position = Position::default();
        }
    }
    let time = started.elapsed();

    Ok(BackgammonSpeed {
        speed: Speed::new(engine.nodes(), time),
        seconds_per_decision: time.as_secs_f64() / f64::from(BACKGAMMON_DECISIONS),
    })
}
