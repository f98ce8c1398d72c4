//! Playing line by line: a diagram, a prompt, and a line of input.

use std::io::{self, BufRead, ErrorKind, Read, Write};
use std::path::Path;

use oihan_files::{printable, same_file, trimmed};
use oihan_search::Error;

use super::{PlayOptions, Record, Session};
use crate::{RecordError, RecordFile};

const HELP: &str = "Type a move, or one of: hint, undo, moves, id, save FILE, help, quit.";

/// Far more bytes than any entry has. The rest of a longer line is dropped.
const MAX_ENTRY: u64 = 1024;

/// Why a game could not go on.
#[derive(Debug, thiserror::Error)]
#[non_exhaustive]
pub enum PlayError {
    /// An option is out of range, or the game has failed.
    #[error(transparent)]
    Search(#[from] Error),
    /// The file of the options cannot be written.
    #[error(transparent)]
    Record(#[from] RecordError),
    /// The terminal failed.
    #[error(transparent)]
    Terminal(#[from] io::Error),
}

/// Where a game is shown and its moves are typed. Any pair of a reader and a writer is one.
pub trait Terminal {
    /// Shows some lines.
    fn say(&mut self, text: &str) -> io::Result<()>;

    /// The next line that is typed, or `None` at the end of the input.
    fn ask(&mut self) -> io::Result<Option<String>>;
}

impl<R: BufRead, W: Write> Terminal for (R, W) {
    fn say(&mut self, text: &str) -> io::Result<()> {
        writeln!(self.1, "{text}")?;
        self.1.flush()
    }

    fn ask(&mut self) -> io::Result<Option<String>> {
        let mut line = Vec::new();
        let length = (&mut self.0).take(MAX_ENTRY).read_until(b'\n', &mut line)?;
        if length as u64 == MAX_ENTRY && !line.ends_with(b"\n") {
            self.0.skip_until(b'\n')?;
        }
        Ok((length > 0).then(|| String::from_utf8_lossy(&line).into_owned()))
    }
}

/// Plays against a person on standard input and output, from a [`Board`](super::Board) or the end
/// of a [`Record`]. It returns the record when the game ends, the person quits or the input ends.
///
/// ```no_run
/// # #[cfg(feature = "games")] {
/// use oihan::any::{Level, PlayOptions, play};
///
/// let game = oihan::games::named("othello")?;
/// let record = play(game.board(), PlayOptions::default().level(Level::new(5)?))?;
/// println!("{record}");
/// # }
/// # Ok::<(), Box<dyn std::error::Error>>(())
/// ```
pub fn play(start: impl Into<Record>, options: PlayOptions) -> Result<Record, PlayError> {
    play_on(
        &mut (io::stdin().lock(), io::stdout()),
        start.into(),
        options,
    )
}

/// [`play`] on another terminal.
pub fn play_on(
    terminal: &mut dyn Terminal,
    start: Record,
    options: PlayOptions,
) -> Result<Record, PlayError> {
    let path = options.file.clone();
    let mut game = LineGame {
        session: Session::new(start, options)?,
        terminal,
        file: None,
    };
    if let Some(path) = path {
        game.save_as(&path)?;
    }

    game.run()?;
    Ok(game.session.record().clone())
}

struct LineGame<'a> {
    session: Session,
    terminal: &'a mut dyn Terminal,
    file: Option<RecordFile>,
}

impl LineGame<'_> {
    fn run(&mut self) -> Result<(), PlayError> {
        self.say(HELP)?;
        let mut last_diagram = String::new();

        loop {
            while self.session.advance()? {
                self.announce()?;
            }

            let diagram = self.session.board().state().diagram();
            let ending = self.session.ending();
            let prompt = self.session.prompt();

            // A game that has failed looks as if it were over.
            self.session.board().state().check()?;
            if diagram != last_diagram {
                self.terminal.say(&format!("\n{diagram}\n"))?;
                last_diagram = diagram;
            }
            if let Some(ending) = ending {
                return Ok(self.say(&format!("{ending}."))?);
            }

            self.say(&prompt)?;
            match self.terminal.ask()? {
                Some(entry) if self.obey(trimmed(&entry))? => {}
                _ => return Ok(()),
            }
        }
    }

    /// Carries out an entry, and says whether the game goes on.
    fn obey(&mut self, entry: &str) -> Result<bool, PlayError> {
        // A game may have a move with a command's name. Enter alone makes the only move.
        let moves = self.session.moves();
        let is_only_move = entry.is_empty() && !moves.contains(' ');
        if is_only_move || moves.split(' ').any(|word| word == entry) {
            self.make_move(if is_only_move { &moves } else { entry })?;
            return Ok(true);
        }

        let (word, argument) = entry.split_once(' ').unwrap_or((entry, ""));
        match word.to_lowercase().as_str() {
            "" => {}
            "quit" | "exit" => return Ok(false),
            "help" => self.say(HELP)?,
            "moves" => self.say(&moves)?,
            "id" | "fen" => self.say(&self.session.board().state().to_string())?,
            "hint" | "?" => {
                let hint = self.session.hint()?;
                self.say(&hint)?;
            }
            "undo" if self.session.undo() => {
                self.autosave()?;
                self.say("Taken back.")?;
            }
            "undo" => self.say("There is nothing to undo.")?,
            "save" => self.save_on_request(trimmed(argument))?,
            _ => self.make_move(entry)?,
        }
        Ok(true)
    }

    fn make_move(&mut self, text: &str) -> Result<(), PlayError> {
        let remark = match self.session.enter(text) {
            Err(Error::InvalidText(why)) => Some(why),
            entered => {
                let warning = entered?;
                self.announce()?;
                warning
            }
        };
        Ok(remark.map_or(Ok(()), |remark| self.say(&remark))?)
    }

    fn announce(&mut self) -> io::Result<()> {
        self.autosave()?;
        self.say(&self.session.last_action().unwrap_or_default())
    }

    fn save_on_request(&mut self, name: &str) -> io::Result<()> {
        let current = self.file.as_ref().map(|file| file.path().to_owned());
        let Some(path) = (!name.is_empty()).then(|| name.into()).or(current) else {
            return self.say("Name a new file, as in: save game.pgn");
        };

        match self.save_as(&path) {
            Ok(()) => self.say(&format!("Saved in {}.", path.display())),
            Err(why) => self.say(&format!("Not saved: {why}")),
        }
    }

    /// Saves the game at `path` from now on, unless something else is there.
    fn save_as(&mut self, path: &Path) -> Result<(), RecordError> {
        let record = self.session.record().clone().into();
        if let Some(own) = self.file.as_mut().filter(|own| same_file(own.path(), path)) {
            return own.save(&record);
        }
        if path.exists() {
            let exists =
                io::Error::new(ErrorKind::AlreadyExists, "the file exists; choose another");
            return Err(RecordError::Io(oihan_files::at(exists, path)));
        }

        let mut file = RecordFile::create(path)?;
        file.save(&record)?;
        self.file = Some(file);
        Ok(())
    }

    fn autosave(&mut self) -> io::Result<()> {
        let Some(file) = &mut self.file else {
            return Ok(());
        };
        match file.save(&self.session.record().clone().into()) {
            Ok(()) => Ok(()),
            Err(why) => self.say(&format!("Not saved: {why}")),
        }
    }

    /// Messages quote entries, so each is made safe for the terminal.
    fn say(&mut self, text: &str) -> io::Result<()> {
        self.terminal.say(&printable(text))
    }
}
