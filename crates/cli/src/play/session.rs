//! The commands that all games and both interfaces share, and saving after every change.

use std::path::Path;

use super::game::Game;
use super::log::{Log, Tone};
use super::saver::Saver;
use crate::Result;

const COMMANDS: &str = "Commands: hint, undo, id, save [FILE], bell, help, quit.";

pub struct Session {
    pub game: Box<dyn Game>,
    pub log: Log,
    pub has_quit: bool,
    saver: Saver,
    bell_on: bool,
}

impl Session {
    pub fn new(game: Box<dyn Game>, saver: Saver, bell_on: bool) -> Session {
        let mut session = Session {
            game,
            log: Log::default(),
            has_quit: false,
            saver,
            bell_on,
        };
        session.submit("help");
        session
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
        if !name.is_empty() {
            self.saver.save_as(Path::new(name), &self.game.record())?;
        }
        Ok(format!("Saved in {}.", self.save()?.display()))
    }

    fn autosave(&mut self) {
        if let Err(error) = self.save() {
            self.log.add(Tone::Warning, format!("Not saved: {error}"));
        }
    }

    /// Saves the game, and says where.
    pub fn save(&mut self) -> Result<&Path> {
        if let Some(why) = self.saver.save(&self.game.record())? {
            let path = self.saver.path().display();
            let notice = format!("{why}. From now on the game is saved in {path}.");
            self.log.add(Tone::Warning, notice);
        }
        Ok(self.saver.path())
    }
}
