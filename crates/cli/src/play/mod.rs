//! `oihan play`: a game against the computer or another person, full-screen or line by line.
//!
//! Each game implements [`Game`]. A [`Session`] adds the commands that both games share, and the
//! two interfaces, [`screen`] and [`lines`], drive a session.

mod backgammon;
mod baso;
mod game;
mod lines;
mod log;
mod saver;
mod screen;
mod seats;
mod session;

use std::io::{self, IsTerminal};
use std::path::PathBuf;
use std::time::SystemTime;

use oihan::Record;
use oihan::baso::Board;
use oihan_files::printable;

use crate::Result;
use crate::input::{Positions, StakesArgs, VariantArgs, read_positions};
use crate::output::say;
use backgammon::BackgammonGame;
use baso::BasoGame;
use game::Game;
use saver::Saver;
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
    /// Baso Xake: start from this FEN
    #[arg(long, conflicts_with = "resume")]
    fen: Option<String>,
    #[command(flatten)]
    variant: VariantArgs,
    /// Baso Xake: the computer plays with these weights, such as from `oihan learn`
    #[arg(long, value_name = "FILE")]
    weights: Option<PathBuf>,
    /// Start from this position, given as for `oihan analyse`
    #[arg(long, conflicts_with_all = ["resume", "fen"], allow_hyphen_values = true)]
    position: Option<String>,
    /// Backgammon: use the doubling cube; matches always do
    #[arg(long)]
    cube: bool,
    #[command(flatten)]
    stakes: StakesArgs,
    /// Continue a saved game, and keep saving to the same file
    #[arg(long, value_name = "FILE", conflicts_with = "variant")]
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

    fn start(&self) -> Result<Session> {
        match self.game {
            GameName::Baso if self.cube || self.stakes.length.is_some() => {
                return Err("--cube and --length are for backgammon".into());
            }
            GameName::Backgammon if self.black || self.fen.is_some() => {
                return Err("--black and --fen are for Baso Xake".into());
            }
            GameName::Backgammon if self.variant.is_given() || self.weights.is_some() => {
                return Err("--variant and --weights are for Baso Xake".into());
            }
            _ => {}
        }

        let saver = Saver::open(self)?;
        let record = match saver.resumed(self)? {
            Some(record) => record,
            None => self.new_record()?,
        };
        Ok(Session::new(self.game_of(record)?, saver, !self.no_bell))
    }

    fn game_of(&self, record: Record) -> Result<Box<dyn Game>> {
        let other_game = "the file is a record of the other game";
        match (self.game, record) {
            (GameName::Backgammon, Record::Backgammon(record)) => {
                Ok(Box::new(BackgammonGame::new(self, record)?))
            }
            (GameName::Baso, Record::Baso(games)) => {
                let [only] = <[_; 1]>::try_from(games).or(Err("the file has several games"))?;
                Ok(Box::new(BasoGame::new(self, only)?))
            }
            _ => Err(other_game.into()),
        }
    }

    fn new_record(&self) -> Result<Record> {
        let variant = self.variant.or_usual()?;
        let start = match (&self.position, &self.fen) {
            (Some(text), _) => Some(read_positions(self.variant.given()?.as_ref(), text)?),
            (None, Some(fen)) => {
                let board = Board::new(variant.position(fen)?, Default::default());
                Some(Positions::Baso(board))
            }
            (None, None) => None,
        };

        Ok(match (self.game, start) {
            (GameName::Backgammon, start) => {
                let position = start.map(Positions::one_backgammon).transpose()?;
                Record::Backgammon(backgammon::new_record(self, position)?)
            }
            (GameName::Baso, None) => Record::Baso(vec![Board::of(&variant).into()]),
            (GameName::Baso, Some(Positions::Baso(board))) => Record::Baso(vec![board.into()]),
            (GameName::Baso, Some(_)) => return Err("this is a backgammon position".into()),
        })
    }
}

pub fn run(options: &Options) -> Result {
    let mut session = options.start()?;

    let played = if !options.plain && terminal_can_draw() {
        screen::play(&mut session)
    } else {
        lines::play(&mut session)
    };

    // The game is saved even if the interface has failed.
    let path = printable(&session.save()?.to_string_lossy());
    let argument = shlex::try_quote(&path)?;
    let game = options.game.word();
    let said = say(format!(
        "Saved in {path}. Continue with: oihan play {game} --resume {argument}"
    ));
    played.and(said)
}

fn terminal_can_draw() -> bool {
    let is_dumb = std::env::var("TERM").as_deref() == Ok("dumb");
    io::stdin().is_terminal() && io::stdout().is_terminal() && !is_dumb
}
