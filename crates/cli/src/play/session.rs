//! The commands that both games and both interfaces share, and saving after every change.

use std::path::{Path, PathBuf};

use super::game::Game;
use super::log::{Log, Tone};
use crate::Result;

const COMMANDS: &str = "Commands: hint, undo, id, save [FILE], bell, help, quit.";

pub struct Session {
    pub game: Box<dyn Game>,
    pub log: Log,
    pub has_quit: bool,
    path: PathBuf,
    bell_on: bool,
}

impl Session {
    pub fn new(game: Box<dyn Game>, path: PathBuf, bell_on: bool) -> Result<Session> {
        // Saving at once shows up a folder that cannot be written before there is anything to lose.
        game.save(&path)
            .map_err(|error| format!("{error}; choose where to save with --save"))?;

        let mut session = Session {
            game,
            log: Log::default(),
            has_quit: false,
            path,
            bell_on,
        };
        session.submit("help");
        Ok(session)
    }

    /// Makes a move that needs no person, and says whether there was one.
    pub fn advance(&mut self) -> Result<bool> {
        let advanced = self.game.advance(&mut self.log)?;
        if advanced {
            self.autosave();
        }
        Ok(advanced)
    }

    /// Carries out a command or an entry. What is wrong with it goes to the log.
    pub fn submit(&mut self, text: &str) {
        match self.obey(text.trim()) {
            Ok(()) => self.autosave(),
            Err(why) => self.log.add(Tone::Warning, why),
        }
    }

    /// Goes on to a person's next decision, when there is nobody left to answer a pause.
    pub fn run_on(&mut self) -> Result {
        loop {
            self.game.play_on(&mut self.log)?;
            if !self.advance()? {
                return Ok(());
            }
        }
    }

    /// Whether the bell should ring now. It is then not due again until the next hit or capture.
    pub fn take_bell(&mut self) -> bool {
        std::mem::take(&mut self.log.bell) && self.bell_on
    }

    fn obey(&mut self, text: &str) -> Result {
        let (word, argument) = text.split_once(' ').unwrap_or((text, ""));
        let argument = argument.trim();

        let reply = match word.to_lowercase().as_str() {
            "quit" | "exit" => {
                self.has_quit = true;
                return Ok(());
            }
            "help" => format!("{} {COMMANDS}", self.game.help()),
            "hint" | "?" => self.game.hint()?,
            "undo" => {
                self.game.undo()?;
                "Taken back.".into()
            }
            "id" | "xgid" | "fen" => self.game.id(),
            "bell" => self.switch_bell(argument),
            "save" => self.save_as(argument)?,
            _ => return self.game.enter(text, &mut self.log),
        };
        self.log.add(Tone::Plain, reply);
        Ok(())
    }

    fn switch_bell(&mut self, setting: &str) -> String {
        self.bell_on = match setting {
            "" => !self.bell_on,
            _ => setting == "on",
        };
        format!("The bell is {}.", if self.bell_on { "on" } else { "off" })
    }

    /// Saves under `name` from now on, or in the usual place if it is empty.
    fn save_as(&mut self, name: &str) -> Result<String> {
        let path = match name {
            "" => self.path.clone(),
            _ => PathBuf::from(name),
        };
        if path != self.path && path.exists() {
            return Err(format!("{} exists; choose another name", path.display()).into());
        }

        self.game.save(&path)?;
        self.path = path;
        Ok(format!("Saved in {}.", self.path.display()))
    }

    fn autosave(&mut self) {
        if let Err(error) = self.game.save(&self.path) {
            self.log.add(Tone::Warning, format!("Not saved: {error}"));
        }
    }

    /// Saves for the last time, in the temporary folder if the usual place has gone.
    pub fn save_somewhere(&mut self) -> Result<&Path> {
        if self.game.save(&self.path).is_err() {
            let name = self.path.file_name().unwrap_or_default().to_string_lossy();
            self.path = std::env::temp_dir().join(format!("{}-{name}", std::process::id()));
            self.game.save(&self.path)?;
        }
        Ok(&self.path)
    }
}
