//! `oihan play`: a game against the computer or another person, full-screen or line by line.

mod backgammon;
mod baso;
mod screen;
mod session;

use std::io::{self, BufRead, IsTerminal, Read};
use std::path::{Path, PathBuf};
use std::time::SystemTime;

use ratatui::buffer::Buffer;
use ratatui::crossterm::event::KeyCode;

use crate::matches::StakesArgs;
use crate::{Result, say};
use session::{Log, Session};

#[derive(Clone, Copy, PartialEq, clap::ValueEnum)]
enum Game {
    Baso,
    Backgammon,
}

#[derive(clap::Args)]
pub struct Options {
    game: Game,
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

const COMPUTER: &str = "oihan level ";

impl Options {
    /// The names to save, from which a resumed game knows which side is the computer's.
    fn names(&self, saved: Option<[String; 2]>, computer_seat: usize) -> [String; 2] {
        let seat = saved.as_ref().and_then(computer).map(|(seat, _)| seat);
        let changes = saved.is_none() || self.level.is_some();
        let mut names = saved.unwrap_or_else(|| {
            if self.two_players {
                ["Player 1", "Player 2"]
            } else {
                ["Player"; 2]
            }
            .map(String::from)
        });
        if self.two_players {
            seat.into_iter()
                .for_each(|seat| names[seat] = format!("Player {}", seat + 1));
        } else if changes {
            names[seat.unwrap_or(computer_seat)] = format!("{COMPUTER}{}", self.level.unwrap_or(3));
        }
        names
    }

    fn seed(&self) -> u64 {
        self.seed.unwrap_or_else(|| {
            SystemTime::UNIX_EPOCH
                .elapsed()
                .map_or(0, |time| time.as_nanos() as u64)
        })
    }
}

/// The computer's seat and level.
fn computer(names: &[String; 2]) -> Option<(usize, u32)> {
    names
        .iter()
        .enumerate()
        .find_map(|(seat, name)| Some((seat, name.strip_prefix(COMPUTER)?.parse().ok()?)))
}

/// A game in progress, as both interfaces see it.
trait Table {
    /// The board as plain text.
    fn diagram(&self) -> String;
    /// Draws the board into the top left [`screen::BOARD`] cells. `typed` is the entry so far.
    fn draw(&self, buffer: &mut Buffer, typed: &str);
    /// The players and the score.
    fn status(&self) -> Vec<String>;
    /// What the person at the keyboard should do now.
    fn prompt(&self) -> String;
    /// How to enter moves.
    fn help(&self) -> &'static str;
    /// Makes a move that needs no person, such as the computer's or a roll, and says whether there was one.
    fn advance(&mut self, log: &mut Log) -> Result<bool>;
    /// Carries out a person's entry, or says why not.
    fn enter(&mut self, text: &str, log: &mut Log) -> Result;
    /// Whether an entry is complete without Enter.
    fn is_complete(&self, typed: &str) -> bool;
    /// The entry after a click on a cell.
    fn click(&mut self, column: u16, row: u16, right_button: bool, typed: &str) -> Option<String>;
    /// The entry after an arrow or Tab.
    fn steer(&mut self, _key: KeyCode, _typed: &str) -> Option<String> {
        None
    }
    fn hint(&mut self) -> Result<String>;
    /// Goes back to a person's last decision.
    fn undo(&mut self) -> Result;
    fn save(&self, path: &Path) -> Result;
}

fn play_by_lines(session: &mut Session) -> Result {
    let (mut input, mut shown) = (io::stdin().lock(), String::new());
    while !session.has_quit {
        while session.advance()? {}
        session
            .log
            .lines
            .drain(..)
            .try_for_each(|(_, line)| say(line))?;
        let (diagram, bell) = (
            session.table.diagram(),
            session.take_bell() && io::stdout().is_terminal(),
        );
        if diagram != shown {
            say(format!("\n{diagram}\n"))?;
            shown = diagram;
        }
        say(format!(
            "{}{}",
            session.table.prompt(),
            if bell { "\x07" } else { "" }
        ))?;
        let mut line = Vec::new();
        if input.by_ref().take(1024).read_until(b'\n', &mut line)? == 1024 && !line.ends_with(b"\n")
        {
            input.skip_until(b'\n')?;
        }
        if line.is_empty() {
            break;
        }
        session.submit(&String::from_utf8_lossy(&line));
    }
    session
        .log
        .lines
        .drain(..)
        .try_for_each(|(_, line)| say(line))
}

pub fn run(options: &Options) -> Result {
    let (table, name, extension): (Box<dyn Table>, _, _) = match options.game {
        Game::Baso if options.cube || options.stakes.length.is_some() => {
            return Err("--cube and --length are for backgammon".into());
        }
        Game::Backgammon if options.black || options.fen.is_some() => {
            return Err("--black and --fen are for Baso Xake".into());
        }
        Game::Baso => (Box::new(baso::BasoTable::new(options)?), "baso", "pgn"),
        Game::Backgammon => (
            Box::new(backgammon::BackgammonTable::new(options)?),
            "backgammon",
            "sgf",
        ),
    };
    if let Some(path) = options
        .save
        .as_ref()
        .filter(|path| path.exists() && options.resume.as_ref() != Some(path))
    {
        return Err(format!(
            "{} exists; continue it with --resume, or choose another name",
            path.display()
        )
        .into());
    }
    let unused = || {
        (1..)
            .map(|number| PathBuf::from(format!("oihan-{name}-{number}.{extension}")))
            .find(|path| !path.exists())
    };
    let path = options
        .save
        .clone()
        .or(options.resume.clone())
        .or_else(unused)
        .unwrap_or_default();
    let mut session = Session::new(table, path, !options.no_bell)?;
    let full_screen = !options.plain
        && io::stdin().is_terminal()
        && io::stdout().is_terminal()
        && std::env::var("TERM").as_deref() != Ok("dumb");
    let played = if full_screen {
        screen::play(&mut session)
    } else {
        play_by_lines(&mut session)
    };
    let path = oihan_files::printable(&session.save_somewhere()?.to_string_lossy());
    played.and(say(format!(
        "Saved in {path}. Continue with: oihan play {name} --resume {path}"
    )))
}
