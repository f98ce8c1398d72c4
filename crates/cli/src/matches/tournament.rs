//! What matches of all games share: the plan, the results file and the display of progress.

use std::io::{self, IsTerminal};
use std::path::{Path, PathBuf};
use std::time::{Duration, Instant};

use indicatif::ProgressBar;
use oihan::arena::stats::Sprt;
use oihan::arena::{Plan, Results, Roster, Schedule, Tournament};

use super::results::ReportArgs;
use crate::output::{progress_bar, remark};
use crate::{Result, interrupt};

const DEFAULT_GAMES: u64 = 100;
/// A sequential test stops by itself, so this is only a ceiling.
const DEFAULT_GAMES_WITH_SPRT: u64 = 100_000;
/// The customary chance of each kind of wrong decision in a sequential test.
const DEFAULT_ERROR_RATE: f64 = 0.05;
/// How often a log gets a line of progress: enough to see life, and not enough to fill it.
const LOG_INTERVAL: Duration = Duration::from_secs(10);

#[derive(clap::Args)]
pub struct TournamentArgs {
    /// Two or more players, described as below
    #[arg(required = true, num_args = 2..)]
    players: Vec<String>,
    /// Games for each two players who meet, rounded up to whole pairs [default: 100, or 100000
    /// with --sprt]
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
    #[arg(long, value_name = "ELO0,ELO1[,ALPHA,BETA]")]
    #[arg(value_parser = sprt, allow_hyphen_values = true)]
    sprt: Option<Sprt>,
    /// The differences of --sprt are in normalised Elo
    #[arg(long, alias = "normalized", requires = "sprt")]
    normalised: bool,
    /// Append each game to this file; the same command continues an interrupted run. Another
    /// program then needs a name=
    #[arg(long, value_name = "FILE")]
    results: Option<PathBuf>,
    #[command(flatten)]
    report: ReportArgs,
}

impl TournamentArgs {
    /// Fails if the games would be exported to `input`.
    pub fn refuse_replacing(&self, input: &Path) -> Result {
        self.report.refuse_replacing(input)
    }

    fn plan(&self) -> Result<Plan> {
        let games = match self.games {
            Some(games) => games,
            None if self.sprt.is_some() => DEFAULT_GAMES_WITH_SPRT,
            None => DEFAULT_GAMES,
        };
        let schedule = if self.gauntlet {
            Schedule::Gauntlet
        } else if self.ladder {
            Schedule::Ladder
        } else {
            Schedule::RoundRobin
        };
        let sprt = match self.sprt {
            Some(test) if self.normalised => Some(test.normalised()?),
            logistic => logistic,
        };

        Ok(Plan::games(games)
            .schedule(schedule)
            .seed(self.seed)
            .concurrency(self.concurrency)
            .sprt(sprt))
    }
}

fn sprt(text: &str) -> Result<Sprt, String> {
    let numbers: Option<Vec<f64>> = text
        .split(',')
        .map(|number| number.trim().parse().ok())
        .collect();

    let test = match numbers.as_deref() {
        Some(&[elo0, elo1]) => Sprt::new(elo0, elo1, DEFAULT_ERROR_RATE, DEFAULT_ERROR_RATE),
        Some(&[elo0, elo1, alpha, beta]) => Sprt::new(elo0, elo1, alpha, beta),
        _ => return Err("expected two or four numbers, such as 0,10 or 0,10,0.05,0.05".into()),
    };
    test.map_err(|error| error.to_string())
}

pub fn play(game: impl Roster, args: &TournamentArgs) -> Result {
    args.report.check_export()?;

    let entrants = game.entrants(&args.players)?;
    let tournament = Tournament::new(game, entrants, args.plan()?)?;
    let mut results = match &args.results {
        Some(path) => tournament.results_in(path)?,
        None => tournament.results(),
    };
    if let Some(path) = &args.results {
        args.refuse_replacing(path)?;
    }

    let mut progress = Progress::new(tournament.total_games(), &results);
    tournament.run(&mut results, interrupt::stop(), |so_far| {
        progress.show(so_far);
    })?;
    drop(progress);

    args.report.print(&results)
}

/// A bar in a terminal, or an occasional line when standard error goes to a log.
struct Progress {
    bar: ProgressBar,
    total_games: u64,
    last_logged: Instant,
}

impl Progress {
    fn new(total_games: u64, resumed: &Results) -> Progress {
        let bar = progress_bar(total_games).with_position(resumed.games().len() as u64);
        // The games of an earlier run would make this one look fast.
        bar.reset_eta();

        Progress {
            bar,
            total_games,
            last_logged: Instant::now(),
        }
    }

    fn show(&mut self, so_far: &Results) {
        let games = so_far.games().len() as u64;
        let mut headline = so_far.matchups()[0].headline();
        if let Some(test) = so_far.sprt() {
            headline += &format!(", LLR {:.2}", test.llr);
        }

        if !io::stderr().is_terminal() && self.last_logged.elapsed() > LOG_INTERVAL {
            remark(format!("{games}/{} games: {headline}", self.total_games));
            self.last_logged = Instant::now();
        }
        self.bar.set_position(games);
        self.bar.set_message(headline);
    }
}
