//! What the interfaces need from a game.

use oihan::Record;
use ratatui::buffer::Buffer;
use ratatui::crossterm::event::{KeyCode, MouseButton};
use ratatui::layout::{Position, Size};
use ratatui::style::{Color, Style};

use super::log::Log;
use crate::Result;

/// The cells at the top left of the screen in which a game draws its board.
pub const BOARD: Size = Size::new(48, 19);

/// A game in progress. An entry is what a person types for one decision; clicks and arrows only
/// ever build an entry, so that every way of playing is checked in the same place.
pub trait Game {
    /// The board as plain text.
    fn diagram(&self) -> String;

    /// Draws the board into the [`BOARD`] cells. `typed` is the entry so far.
    fn draw(&self, buffer: &mut Buffer, typed: &str);

    /// The position as one line that `oihan analyse` reads: an XGID or a FEN.
    fn id(&self) -> String;

    /// The players and the score.
    fn status(&self) -> Vec<String>;

    /// What the person at the keyboard should do now.
    fn prompt(&self) -> String;

    /// How to enter moves.
    fn help(&self) -> &'static str;

    /// Makes a move that needs no person, such as the computer's or a roll, and says whether there
    /// was one.
    fn advance(&mut self, log: &mut Log) -> Result<bool>;

    /// Carries out a person's entry, or says why not.
    fn enter(&mut self, text: &str, log: &mut Log) -> Result;

    /// Ends any pause, for a warning or an offer, in the way that lets the game go on.
    fn play_on(&mut self, _log: &mut Log) -> Result {
        Ok(())
    }

    /// Whether an entry is complete without Enter.
    fn is_complete(&self, typed: &str) -> bool;

    /// The entry after a click on a cell, if the click changes it.
    fn click(&mut self, cell: Position, button: MouseButton, typed: &str) -> Option<String>;

    /// The entry after an arrow or Tab, if the key changes it.
    fn steer(&mut self, _key: KeyCode, _typed: &str) -> Option<String> {
        None
    }

    /// The engine's advice.
    fn hint(&mut self) -> Result<String>;

    /// Goes back to a person's last decision.
    fn undo(&mut self) -> Result;

    /// The game so far, to be saved.
    fn record(&self) -> Record;
}

/// Ink on a ground, by their numbers among a terminal's 256 colours. The boards keep to those from
/// 16 up, which themes leave alone.
pub const fn colours(ink: u8, ground: u8) -> Style {
    Style::new()
        .fg(Color::Indexed(ink))
        .bg(Color::Indexed(ground))
}

pub const BLACK: u8 = 16;
pub const WHITE: u8 = 231;
