//! The messages that tell a player what has happened.

use std::fmt::Display;

use oihan_files::printable;

#[derive(Clone, Copy, PartialEq)]
pub enum Tone {
    Plain,
    Warning,
    /// The end of a game.
    Result,
}

pub struct Message {
    pub tone: Tone,
    pub text: String,
}

#[derive(Default)]
pub struct Log {
    pub messages: Vec<Message>,
    /// A piece has been hit or captured since the bell last rang.
    pub bell: bool,
}

impl Log {
    /// Messages quote names and entries, so each is made safe for the terminal.
    pub fn add(&mut self, tone: Tone, text: impl Display) {
        let text = printable(&text.to_string());
        self.messages.push(Message { tone, text });
    }
}
