//! `oihan match`, `oihan results` and `oihan suite`.

use std::io::IsTerminal;
use std::path::PathBuf;
use std::time::{Duration, Instant};

use oihan::Clock;
use oihan::arena::baso::{Openings, TimeControl};
use oihan::arena::stats::Sprt;
use oihan::arena::{self, Entrant, Plan, Results, Schedule, Tournament};
use oihan::backgammon::{Format, Stakes};

use crate::Result;
use crate::input::seconds;
use crate::output::{interrupt, progress_bar, remark, say, say_json};

#[derive(clap::Subcommand)]
pub enum Game {
    /// Baso Xake, each opening played with both colours
    #[command(
        after_help = "Players:\n  oihan[:time=S,depth=N,nodes=N,level=N,threads=N,hash=MB,eval=handmade,weights=FILE,name=TEXT]\n  ugi:COMMAND  or  ugi:[time=S,timeout=S,option.NAME=VALUE,name=TEXT,]cmd=COMMAND\n  random"
    )]
    Baso {
        #[command(flatten)]
        run: RunOptions,
        /// Seconds for each move [default: 0.05]
        #[arg(long, group = "control", value_parser = seconds)]
        time: Option<Duration>,
        /// Nodes for each move
        #[arg(long, group = "control")]
        nodes: Option<u64>,
        /// Depth for each move
        #[arg(long, group = "control", value_parser = clap::value_parser!(u32).range(1..=120))]
        depth: Option<u32>,
        /// A game clock in seconds with its increment, such as 1+0.01
        #[arg(long, group = "control", value_parser = clock)]
        clock: Option<Clock>,
        /// A file with a FEN or some moves on each line
        #[arg(long, value_name = "FILE")]
        openings: Option<PathBuf>,
        /// Random moves that start each game [default: 8, or 0 with --openings]
        #[arg(long)]
        random_plies: Option<u32>,
    },
    /// Backgammon, each set of dice played from both sides
    #[command(
        after_help = "Players:\n  oihan[:plies=N,cubeful=false,threads=N,weights=FILE,name=TEXT]\n  gnubg[:plies=N,cubeful=false,timeout=S,name=TEXT,cmd=PROGRAM]\n  external:address=HOST:PORT\n  random"
    )]
    Backgammon {
        #[command(flatten)]
        run: RunOptions,
        #[command(flatten)]
        stakes: StakesArgs,
        /// Play without the cube
        #[arg(long)]
        cubeless: bool,
        /// Do not measure the luck of the dice
        #[arg(long)]
        no_luck: bool,
    },
}

#[derive(clap::Args)]
pub struct StakesArgs {
    /// Play matches to this many points, up to 25, instead of money games
    #[arg(long, value_parser = clap::value_parser!(u16).range(..=25))]
    pub length: Option<u16>,
    /// Money games: gammons count only once the cube is turned
    #[arg(long, conflicts_with = "length")]
    jacoby: bool,
    /// Money games: allow beavers
    #[arg(long, conflicts_with = "length")]
    beavers: bool,
}

impl StakesArgs {
    pub fn stakes(&self, cube: bool) -> Result<Stakes> {
        let format = match self.length {
            None | Some(0) => Format::Money {
                jacoby: self.jacoby && cube,
                beavers: self.beavers,
            },
            Some(length) => Format::Match {
                length,
                crawford: false,
            },
        };
        let stakes = Stakes::new(format, [0, 0])?;
        Ok(if cube {
            stakes
        } else {
            stakes.with_cube_limit(1)?
        })
    }
}

#[derive(clap::Args)]
pub struct RunOptions {
    /// Two or more players, described as below
    #[arg(required = true, num_args = 2..)]
    players: Vec<String>,
    /// Games for each two players who meet, rounded up to whole pairs [default: 100, or 100000 with --sprt]
    #[arg(long)]
    games: Option<u64>,
    /// The first player meets each of the others, instead of everyone meeting everyone
    #[arg(long)]
    gauntlet: bool,
    /// Each player meets only the next
    #[arg(long, conflicts_with = "gauntlet")]
    ladder: bool,
    /// The seed of the openings and dice
    #[arg(long, default_value_t = 1)]
    seed: u64,
    /// Games played at once
    #[arg(long, default_value_t = 1)]
    concurrency: usize,
    /// Stop when a sequential test decides between two Elo differences, such as 0,10
    #[arg(long, value_name = "ELO0,ELO1[,ALPHA,BETA]", value_parser = sprt, allow_hyphen_values = true)]
    sprt: Option<Sprt>,
    /// Append each game to this file; the same command continues an interrupted run
    #[arg(long, value_name = "FILE")]
    results: Option<PathBuf>,
    /// Print JSON
    #[arg(long)]
    json: bool,
}

fn clock(text: &str) -> std::result::Result<Clock, String> {
    let (base, increment) = text.split_once('+').unwrap_or((text, "0"));
    Ok(Clock::new(
        seconds(base)?,
        if increment.parse() == Ok(0.0) {
            Duration::ZERO
        } else {
            seconds(increment)?
        },
    ))
}

fn sprt(text: &str) -> std::result::Result<Sprt, String> {
    match text
        .split(',')
        .map(|number| number.trim().parse().ok())
        .collect::<Option<Vec<f64>>>()
        .as_deref()
    {
        Some(&[elo0, elo1]) => Sprt::new(elo0, elo1, 0.05, 0.05),
        Some(&[elo0, elo1, alpha, beta]) => Sprt::new(elo0, elo1, alpha, beta),
        _ => return Err("expected two or four numbers, such as 0,10 or 0,10,0.05,0.05".into()),
    }
    .map_err(|error| error.to_string())
}

fn play<G: arena::Game>(
    game: G,
    entrant: fn(&str) -> std::result::Result<Entrant<G>, arena::Error>,
    options: &RunOptions,
) -> Result {
    let mut plan = Plan::pairs(
        options
            .games
            .unwrap_or(if options.sprt.is_some() { 100_000 } else { 100 })
            .div_ceil(2),
    );
    (plan.seed, plan.concurrency, plan.sprt) = (options.seed, options.concurrency, options.sprt);
    if options.gauntlet || options.ladder {
        plan.schedule = if options.gauntlet {
            Schedule::Gauntlet
        } else {
            Schedule::Ladder
        };
    }
    let entrants = options
        .players
        .iter()
        .map(|player| entrant(player))
        .collect::<std::result::Result<_, _>>()?;
    let tournament = Tournament::new(game, entrants, plan)?;
    let mut results = options.results.as_ref().map_or_else(
        || Ok(tournament.results()),
        |path| tournament.results_in(path),
    )?;
    let (bar, mut logged) = (
        progress_bar(tournament.total_games()).with_position(results.games().len() as u64),
        Instant::now(),
    );
    bar.reset_eta();
    tournament.run(&mut results, interrupt(), |so_far| {
        let test = so_far
            .sprt()
            .map(|state| format!(", LLR {:.2}", state.llr))
            .unwrap_or_default();
        bar.set_position(so_far.games().len() as u64);
        bar.set_message(so_far.matchups()[0].headline() + &test);
        if !std::io::stderr().is_terminal() && logged.elapsed() > Duration::from_secs(10) {
            remark(format!(
                "{}/{} games: {}",
                bar.position(),
                tournament.total_games(),
                bar.message()
            ));
            logged = Instant::now();
        }
    })?;
    drop(bar);
    if options.json {
        say_json(&results)
    } else {
        say(results)
    }
}

pub fn run(game: Game) -> Result {
    match game {
        Game::Baso {
            run,
            time,
            nodes,
            depth,
            clock,
            openings,
            random_plies,
        } => {
            let controls = [
                time.map(TimeControl::PerMove),
                nodes.map(TimeControl::Nodes),
                depth.map(TimeControl::Depth),
                clock.map(TimeControl::Clock),
            ];
            let mut game = controls
                .into_iter()
                .flatten()
                .next()
                .map(arena::baso::BasoXake::new)
                .unwrap_or_default();
            game.openings = match openings {
                Some(path) => Openings::load(path, random_plies.unwrap_or(0))?,
                None => Openings::new(
                    vec![oihan::baso::Board::default()],
                    random_plies.unwrap_or(8),
                )?,
            };
            play(game, arena::baso::entrant, &run)
        }
        Game::Backgammon {
            run,
            stakes,
            cubeless,
            no_luck,
        } => {
            let mut game = arena::backgammon::Backgammon::new(stakes.stakes(!cubeless)?)?;
            game.luck_adjusted = !no_luck;
            play(game, arena::backgammon::entrant, &run)
        }
    }
}

#[derive(clap::Args)]
pub struct ResultsOptions {
    /// A file written by `oihan match --results`
    file: PathBuf,
    /// Print JSON
    #[arg(long)]
    json: bool,
}

pub fn show(options: &ResultsOptions) -> Result {
    let results = Results::load(&options.file)?;
    if options.json {
        say_json(&results)
    } else {
        say(results)
    }
}

#[derive(clap::Args)]
pub struct SuiteOptions {
    /// Checker plays with their losses, or cube decisions with their equities
    file: PathBuf,
    /// Players, described as for `oihan match backgammon`
    #[arg(default_value = "oihan")]
    players: Vec<String>,
    /// Print JSON
    #[arg(long)]
    json: bool,
}

pub fn score_suite(options: &SuiteOptions) -> Result {
    let suite = arena::backgammon::Suite::load(&options.file)?;
    let entrants = options
        .players
        .iter()
        .map(|player| arena::backgammon::entrant(player))
        .collect::<std::result::Result<Vec<_>, _>>()?;
    let mut scores = Vec::new();
    for entrant in entrants.iter().take_while(|_| !interrupt().is_stopped()) {
        let bar = progress_bar(suite.positions().len() as u64);
        let score = suite.score(entrant, interrupt(), move |done| {
            bar.set_position(done as u64)
        })?;
        if options.json {
            scores.push(score)
        } else {
            say(score)?
        }
    }
    if options.json {
        say_json(&scores)
    } else {
        Ok(())
    }
}
