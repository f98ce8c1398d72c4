//! The commands that both games and both interfaces share, and saving after every change.

use std::path::{Path, PathBuf};

use oihan_files::printable;

use super::Table;
use crate::Result;

#[derive(Clone, Copy, PartialEq)]
pub enum Tone {
    Plain,
    Warning,
    Result,
}

#[derive(Default)]
pub struct Log {
    pub lines: Vec<(Tone, String)>,
    /// A piece has been hit or captured since the bell last rang.
    pub bell: bool,
}

impl Log {
    pub fn add(&mut self, tone: Tone, line: impl std::fmt::Display) {
        self.lines.push((tone, printable(&line.to_string())));
    }
}

pub struct Session {
    pub table: Box<dyn Table>,
    pub log: Log,
    pub has_quit: bool,
    path: PathBuf,
    bell_on: bool,
}

impl Session {
    /// Saving at once shows up a folder that cannot be written before there is anything to lose.
    pub fn new(table: Box<dyn Table>, path: PathBuf, bell_on: bool) -> Result<Session> {
        table
            .save(&path)
            .map_err(|error| format!("{error}; choose where to save with --save"))?;
        let mut session = Session {
            table,
            log: Log::default(),
            has_quit: false,
            path,
            bell_on,
        };
        session.submit("help");
        Ok(session)
    }

    pub fn take_bell(&mut self) -> bool {
        std::mem::take(&mut self.log.bell) && self.bell_on
    }

    fn autosave(&mut self) {
        if let Err(error) = self.table.save(&self.path) {
            self.log.add(Tone::Warning, format!("Not saved: {error}"));
        }
    }

    /// Saves for the last time, in the temporary folder if the usual place has gone.
    pub fn save_somewhere(&mut self) -> Result<&Path> {
        if self.table.save(&self.path).is_err() {
            let name = self.path.file_name().unwrap_or_default().to_string_lossy();
            self.path = std::env::temp_dir().join(format!("{}-{name}", std::process::id()));
            self.table.save(&self.path)?;
        }
        Ok(&self.path)
    }

    pub fn advance(&mut self) -> Result<bool> {
        let advanced = self.table.advance(&mut self.log)?;
        if advanced {
            self.autosave();
        }
        Ok(advanced)
    }

    fn obey(&mut self, text: &str) -> Result {
        let (word, rest) = text.split_once(' ').unwrap_or((text, ""));
        let reply = match word.to_lowercase().as_str() {
            "quit" | "exit" => {
                self.has_quit = true;
                return Ok(());
            }
            "help" => format!(
                "{} Commands: hint, undo, save [FILE], bell, help, quit.",
                self.table.help()
            ),
            "hint" | "?" => self.table.hint()?,
            "undo" => self.table.undo().map(|()| "Taken back.".into())?,
            "bell" => {
                self.bell_on = if rest.is_empty() {
                    !self.bell_on
                } else {
                    rest.trim() == "on"
                };
                format!("The bell is {}.", if self.bell_on { "on" } else { "off" })
            }
            "save" => {
                let path = if rest.is_empty() {
                    self.path.clone()
                } else {
                    rest.trim().into()
                };
                if path != self.path && path.exists() {
                    return Err(format!("{} exists; choose another name", path.display()).into());
                }
                self.table.save(&path)?;
                self.path = path;
                format!("Saved in {}.", self.path.display())
            }
            _ => return self.table.enter(text, &mut self.log),
        };
        self.log.add(Tone::Plain, reply);
        Ok(())
    }

    pub fn submit(&mut self, text: &str) {
        match self.obey(text.trim()) {
            Ok(()) => self.autosave(),
            Err(why) => self.log.add(Tone::Warning, why),
        }
    }
}
