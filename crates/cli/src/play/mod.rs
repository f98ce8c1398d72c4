//! `oihan play`: a game against the computer or another person, full-screen or line by line.
//!
//! Each game implements [`Game`]. A [`Session`] adds the commands that all games share, and the
//! two interfaces, [`screen`] and [`lines`], drive a session.

pub mod any;
pub mod backgammon;
pub mod baso;
pub mod game;
mod lines;
pub mod log;
pub mod saver;
mod screen;
pub mod seats;
mod session;

use std::io::{self, IsTerminal};
use std::path::PathBuf;

use oihan::Record;
use oihan::any::AnyGame;
use oihan::backgammon::Stakes;
use oihan::backgammon::record::Game as MatchGame;
use oihan::baso::Board;
use oihan_files::printable;

use crate::Result;
use crate::input::{Positions, StakesArgs, VariantArgs, baso_evaluation, classic, read_positions};
use crate::output::say;
use any::{NotatedGame, TextView};
use backgammon::BackgammonGame;
use baso::BasoView;
use game::Game;
use saver::Saver;
use seats::Seating;
use session::Session;

#[derive(Clone)]
pub enum GameName {
    Baso,
    Backgammon,
    Classic(AnyGame),
}

impl GameName {
    pub fn parse(text: &str) -> Result<GameName, String> {
        match text {
            "baso" => Ok(GameName::Baso),
            "backgammon" => Ok(GameName::Backgammon),
            _ => match oihan::games::named(text) {
                Ok(game) => Ok(GameName::Classic(game)),
                Err(why) => Err(format!("expected baso, backgammon or a classic; {why}")),
            },
        }
    }

    /// The name as it is typed after `oihan play`.
    pub fn word(&self) -> String {
        match self {
            GameName::Baso => "baso".into(),
            GameName::Backgammon => "backgammon".into(),
            GameName::Classic(game) => classic::word(game),
        }
    }

    pub fn extension(&self) -> &'static str {
        match self {
            GameName::Backgammon => "sgf",
            _ => "pgn",
        }
    }
}

#[derive(clap::Args)]
pub struct Options {
    /// baso, backgammon, connect-four, othello, breakthrough, kalah, ur or pig
    #[arg(value_parser = GameName::parse)]
    game: GameName,
    /// The computer's strength: 1 to 10, or in backgammon 1 to 5 [default: 3]
    #[arg(long)]
    level: Option<u32>,
    /// Two people play, and the computer only advises
    #[arg(long, conflicts_with = "level")]
    two_players: bool,
    /// Play Black
    #[arg(long)]
    black: bool,
    /// Let the computer have the side that starts a game
    #[arg(long, conflicts_with = "black")]
    second: bool,
    /// Start from this FEN, or a classic's position
    #[arg(long, conflicts_with = "resume")]
    fen: Option<String>,
    #[command(flatten)]
    variant: VariantArgs,
    /// The computer plays with this file from `oihan learn`, except at backgammon
    #[arg(long, visible_alias = "model", value_name = "FILE")]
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
    fn seating(&self, persons_seat: usize) -> Seating {
        Seating {
            level: self.level,
            two_players: self.two_players,
            persons_seat,
            is_resumed: self.resume.is_some(),
            seed: self.seed.unwrap_or_else(seats::fresh_seed),
        }
    }

    /// The side that the person asked for, or else the first.
    fn persons_seat(&self, game: &AnyGame) -> Result<usize> {
        if !self.black {
            return Ok(self.second.into());
        }
        let black = game.player_names().iter().position(|&side| side == "Black");
        Ok(black.ok_or("this game has no Black; use --second")?)
    }

    fn agreed_stakes(&self) -> Result<Stakes> {
        let has_cube = self.cube || self.stakes.is_match();
        Ok(self.stakes.match_options(has_cube).stakes()?)
    }

    fn start(&self) -> Result<Session> {
        let has_stakes = self.cube || self.stakes.length.is_some();
        match self.game {
            GameName::Baso | GameName::Classic(_) if has_stakes => {
                return Err("--cube and --length are for backgammon".into());
            }
            GameName::Backgammon if self.black || self.second || self.fen.is_some() => {
                return Err(
                    "--second, --black and --fen are for Baso Xake and the classics".into(),
                );
            }
            GameName::Backgammon | GameName::Classic(_) if self.variant.is_given() => {
                return Err("--variant is for Baso Xake".into());
            }
            GameName::Backgammon if self.weights.is_some() => {
                return Err("--weights is for Baso Xake and the classics".into());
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
        fn only<T>(games: Vec<T>) -> Result<T> {
            let [only] = <[_; 1]>::try_from(games).or(Err("the file has several games"))?;
            Ok(only)
        }

        match (&self.game, record) {
            (GameName::Backgammon, Record::Backgammon(mut record)) => {
                if record.games.is_empty() {
                    record.games.push(MatchGame::new(self.agreed_stakes()?));
                }

                // In a position that was set up, the first decision is the person's.
                let first = record.games[0].position.to_act().index();
                let seating = self.seating(self.position.as_ref().map_or(0, |_| first));
                Ok(Box::new(BackgammonGame::new(&seating, record)?))
            }
            (GameName::Baso, Record::Baso(games)) => {
                let record = only(games)?;
                let board =
                    baso::with_engine(&record.board, baso_evaluation(self.weights.as_deref())?)?;
                let seating = self.seating(self.persons_seat(board.game())?);
                let view = Box::new(BasoView::new(record.board.rules()));
                Ok(Box::new(NotatedGame::new(
                    &seating,
                    record.with_board(board),
                    view,
                )?))
            }
            (GameName::Classic(_), Record::Any(games))
                if classic::word(games[0].board.game()) == self.game.word() =>
            {
                let mut record = only(games)?;
                let game = classic::with_model(record.board.game(), self.weights.as_deref())?;
                record.board = game.parse_transcript(&record.board.transcript())?;
                Ok(Box::new(NotatedGame::new(
                    &self.seating(self.persons_seat(&game)?),
                    record,
                    Box::new(TextView),
                )?))
            }
            _ => Err("the file is a record of another game".into()),
        }
    }

    fn new_record(&self) -> Result<Record> {
        if let GameName::Classic(game) = &self.game {
            let start = self.position.as_ref().or(self.fen.as_ref());
            let board = classic::read_board(game, start.map_or("", String::as_str))?;
            return Ok(Record::Any(vec![board.into()]));
        }

        let chosen = self.variant.given_or_made_for(self.weights.as_deref())?;
        let variant = chosen.clone().unwrap_or_default();
        let start = match (&self.position, &self.fen) {
            (Some(text), _) => Some(read_positions(chosen.as_ref(), text)?),
            (None, Some(fen)) => {
                let board = Board::new(variant.position(fen)?, Default::default());
                Some(Positions::Baso(board))
            }
            (None, None) => None,
        };

        Ok(match (&self.game, start) {
            (GameName::Backgammon, start) => {
                let game = match start.map(Positions::one_backgammon).transpose()? {
                    Some(position) => {
                        MatchGame::from_position(position.changed(&self.stakes.changes())?)
                    }
                    None => MatchGame::new(self.agreed_stakes()?),
                };
                Record::Backgammon(backgammon::new_record(game)?)
            }
            (_, None) => Record::Baso(vec![Board::of(&variant).into()]),
            (_, Some(Positions::Baso(board))) => Record::Baso(vec![board.into()]),
            (_, Some(_)) => return Err("this is a backgammon position".into()),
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
