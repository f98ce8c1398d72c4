//! `oihan play`: a game against the computer or another person, full-screen or line by line.
//!
//! Each game implements [`Game`]. A [`Session`] adds the commands that both games share, and the
//! two interfaces, [`screen`] and [`lines`], drive a session.

mod backgammon;
mod baso;
mod game;
mod lines;
mod log;
mod screen;
mod seats;
mod session;

use std::io::{self, IsTerminal};
use std::path::PathBuf;
use std::time::SystemTime;

use oihan_files::printable;

use crate::Result;
use crate::input::StakesArgs;
use crate::output::say;
use backgammon::BackgammonGame;
use baso::BasoGame;
use game::Game;
use session::Session;

#[derive(Clone, Copy, PartialEq, clap::ValueEnum)]
enum GameName {
    Baso,
    Backgammon,
}

impl GameName {
    /// The name as it is typed after `oihan play`.
    fn word(self) -> &'static str {
        match self {
            GameName::Baso => "baso",
            GameName::Backgammon => "backgammon",
        }
    }

    fn extension(self) -> &'static str {
        match self {
            GameName::Baso => "pgn",
            GameName::Backgammon => "sgf",
        }
    }
}

#[derive(clap::Args)]
pub struct Options {
    game: GameName,
    /// The computer's strength: 1 to 10 for Baso Xake, 1 to 5 for backgammon [default: 3]
    #[arg(long)]
    level: Option<u32>,
    /// Two people play, and the computer only advises
    #[arg(long, conflicts_with = "level")]
    two_players: bool,
    /// Baso Xake: play Black
    #[arg(long)]
    black: bool,
    /// Baso Xake: start from this position
    #[arg(long, conflicts_with = "resume")]
    fen: Option<String>,
    /// Backgammon: use the doubling cube; matches always do
    #[arg(long)]
    cube: bool,
    #[command(flatten)]
    stakes: StakesArgs,
    /// Continue a saved game, and keep saving to the same file
    #[arg(long, value_name = "FILE")]
    resume: Option<PathBuf>,
    /// Where the game is saved after every move [default: a new file in this folder]
    #[arg(long, value_name = "FILE")]
    save: Option<PathBuf>,
    /// The seed of the dice and of the computer's lapses [default: random]
    #[arg(long)]
    seed: Option<u64>,
    /// Do not ring the bell on hits and captures
    #[arg(long)]
    no_bell: bool,
    /// Play line by line even in a terminal
    #[arg(long)]
    plain: bool,
}

impl Options {
    fn seed(&self) -> u64 {
        let now = SystemTime::UNIX_EPOCH.elapsed().unwrap_or_default();
        self.seed.unwrap_or(now.as_nanos() as u64)
    }

    fn start_game(&self) -> Result<Box<dyn Game>> {
        match self.game {
            GameName::Baso if self.cube || self.stakes.length.is_some() => {
                Err("--cube and --length are for backgammon".into())
            }
            GameName::Backgammon if self.black || self.fen.is_some() => {
                Err("--black and --fen are for Baso Xake".into())
            }
            GameName::Baso => Ok(Box::new(BasoGame::new(self)?)),
            GameName::Backgammon => Ok(Box::new(BackgammonGame::new(self)?)),
        }
    }

    fn save_path(&self) -> Result<PathBuf> {
        match (&self.save, &self.resume) {
            (Some(path), _) if path.exists() && self.save != self.resume => Err(format!(
                "{} exists; continue it with --resume, or choose another name",
                path.display()
            )
            .into()),
            (Some(path), _) | (None, Some(path)) => Ok(path.clone()),
            (None, None) => Ok(self.unused_path()),
        }
    }

    fn unused_path(&self) -> PathBuf {
        let game = self.game.word();
        let extension = self.game.extension();
        (1..)
            .map(|number| PathBuf::from(format!("oihan-{game}-{number}.{extension}")))
            .find(|path| !path.exists())
            .unwrap_or_default()
    }
}

pub fn run(options: &Options) -> Result {
    let game = options.start_game()?;
    let mut session = Session::new(game, options.save_path()?, !options.no_bell)?;

    let played = if !options.plain && terminal_can_draw() {
        screen::play(&mut session)
    } else {
        lines::play(&mut session)
    };

    // The game is saved even if the interface has failed.
    let path = printable(&session.save_somewhere()?.to_string_lossy());
    let game = options.game.word();
    let said = say(format!(
        "Saved in {path}. Continue with: oihan play {game} --resume {path}"
    ));
    played.and(said)
}

fn terminal_can_draw() -> bool {
    let is_dumb = std::env::var("TERM").as_deref() == Ok("dumb");
    io::stdin().is_terminal() && io::stdout().is_terminal() && !is_dumb
}
