//! The full-screen interface: the terminal, and what keys and clicks do.

mod draw;
#[cfg(test)]
mod tests;

use std::io::{self, Write};
use std::time::Duration;

use ratatui::DefaultTerminal;
use ratatui::crossterm::event::{
    self, DisableMouseCapture, EnableMouseCapture, Event, KeyCode, KeyEvent, KeyModifiers,
    MouseEvent, MouseEventKind,
};
use ratatui::crossterm::execute;
use ratatui::layout::Position;

use super::session::Session;
use crate::{Result, interrupt};

/// How long a signal may go unnoticed while the screen waits for a key.
const POLL_INTERVAL: Duration = Duration::from_millis(250);
/// Bytes enough for `save` and a long path, and a bound on what a stuck key can add.
const MAX_ENTRY: usize = 200;

struct Screen<'a> {
    session: &'a mut Session,
    /// The entry so far.
    typed: String,
}

pub fn play(session: &mut Session) -> Result {
    let mut terminal = ratatui::try_init()?;
    let played = Screen::new(session).run(&mut terminal);

    // The terminal may be gone, and the game must still be saved.
    let _ = execute!(io::stdout(), DisableMouseCapture);
    let _ = ratatui::try_restore();
    if terminal.show_cursor().is_err() {
        // Dropping it would try again, and panic on having nowhere to complain.
        std::mem::forget(terminal);
    }
    played
}

impl Screen<'_> {
    fn new(session: &mut Session) -> Screen<'_> {
        Screen {
            session,
            typed: String::new(),
        }
    }

    fn run(&mut self, terminal: &mut DefaultTerminal) -> Result {
        execute!(io::stdout(), EnableMouseCapture)?;

        while !self.session.has_quit && !interrupt::stop().is_stopped() {
            terminal.draw(|frame| self.draw(frame))?;
            if self.session.take_bell() {
                ring_bell()?;
            }

            // Each of the computer's moves is drawn before the next is made.
            if self.session.advance()? {
                continue;
            }
            if event::poll(POLL_INTERVAL)? {
                self.handle(event::read()?);
            }
        }
        Ok(())
    }

    fn handle(&mut self, event: Event) {
        match event {
            Event::Key(key) if key.is_press() => self.press(key),
            Event::Mouse(mouse) => self.click(mouse),
            _ => {}
        }

        if self.session.game.is_complete(&self.typed) {
            self.submit_typed();
        }
    }

    fn press(&mut self, key: KeyEvent) {
        let control = key.modifiers.contains(KeyModifiers::CONTROL);

        match key.code {
            KeyCode::Char('c' | 'q' | 'd') if control => self.session.submit("quit"),
            KeyCode::Char('u' | 'z') if control => self.session.submit("undo"),
            KeyCode::Char('s') if control => self.session.submit("save"),
            KeyCode::Char('b') if control => self.session.submit("bell"),
            KeyCode::Char('?') => self.session.submit("hint"),
            KeyCode::Enter => self.submit_typed(),
            // A line feed, such as the end of a pasted line, arrives as Ctrl-J.
            KeyCode::Char('j') if control => self.submit_typed(),
            KeyCode::Esc => self.typed.clear(),
            KeyCode::Backspace => {
                self.typed.pop();
            }
            KeyCode::Char(character) => {
                if !control && !character.is_control() && self.typed.len() < MAX_ENTRY {
                    self.typed.push(character);
                }
            }
            other => {
                if let Some(entry) = self.session.game.steer(other, &self.typed) {
                    self.typed = entry;
                }
            }
        }
    }

    fn click(&mut self, mouse: MouseEvent) {
        let MouseEventKind::Down(button) = mouse.kind else {
            return;
        };

        let cell = Position::new(mouse.column, mouse.row);
        if let Some(entry) = self.session.game.click(cell, button, &self.typed) {
            self.typed = entry;
        }
    }

    fn submit_typed(&mut self) {
        let entry = std::mem::take(&mut self.typed);
        self.session.submit(&entry);
    }
}

fn ring_bell() -> io::Result<()> {
    let mut stdout = io::stdout();
    stdout.write_all(b"\x07")?;
    stdout.flush()
}
