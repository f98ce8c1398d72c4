//! Playing Baso Xake or a classic: the library's session, and a view that shows it.

use oihan::Record;
use oihan::any::{self, Level, PlayOptions, Session};
use oihan_files::printable;
use ratatui::buffer::Buffer;
use ratatui::crossterm::event::{KeyCode, MouseButton};
use ratatui::layout::{Position as Cell, Rect};
use ratatui::widgets::{Paragraph, Widget};

use super::game::{BOARD, Game};
use super::log::{Log, Tone};
use super::seats::{self, Seating};
use crate::Result;

/// How a game looks. The defaults need nothing but its notation, and the methods that [`Game`] has
/// too are described there.
pub trait View: Send {
    fn draw(&self, session: &Session, buffer: &mut Buffer, _typed: &str) {
        let area = Rect::new(0, 1, BOARD.width, BOARD.height - 1);
        Paragraph::new(session.board().state().diagram()).render(area, buffer);
    }

    fn id(&self, session: &Session) -> String {
        session.board().state().to_string()
    }

    /// `players` has a line for each.
    fn status(&self, _session: &Session, players: [String; 2]) -> Vec<String> {
        players.into()
    }

    /// What a person who is to move is told.
    fn prompt(&self, session: &Session) -> String {
        session.prompt()
    }

    fn help(&self) -> &'static str {
        "Type a move and press Enter, or type moves to list them."
    }

    /// The rules, one to an item, if the view knows them.
    fn rules(&self, _session: &Session) -> Vec<String> {
        Vec::new()
    }

    /// Tells of the roll or move that has just been made.
    fn announce(&self, session: &Session, log: &mut Log) {
        log.add(Tone::Plain, session.last_action().unwrap_or_default());
    }

    fn is_complete(&self, _session: &Session, _typed: &str) -> bool {
        false
    }

    fn click(&self, _session: &Session, _cell: Cell, _typed: &str) -> Option<String> {
        None
    }

    fn steer(&mut self, _session: &Session, _key: KeyCode, _typed: &str) -> Option<String> {
        None
    }

    fn record(&self, session: &Session) -> Record {
        session.record().clone().into()
    }
}

pub struct TextView;

impl View for TextView {}

pub struct NotatedGame {
    session: Session,
    view: Box<dyn View>,
}

impl NotatedGame {
    pub fn new(seating: &Seating, mut record: any::Record, view: Box<dyn View>) -> Result<Self> {
        let names = seats::names(seating, record.names());
        for (seat, name) in names.iter().enumerate() {
            record.set_name(seat, name);
        }

        let computer = seats::computer(&names, Level::new)?;
        let play = PlayOptions::default()
            .level(computer.map(|computer| computer.level))
            .player(computer.map_or(0, |computer| 1 - computer.seat))
            .seed(seating.seed);

        let session = Session::new(record, play)?;
        Ok(NotatedGame { session, view })
    }

    pub fn session(&self) -> &Session {
        &self.session
    }

    /// Whether the dice or the computer are to go next.
    pub fn is_waiting(&self) -> bool {
        let state = self.session.board().state();
        let needs_nobody = state.is_before_roll() || self.session.is_computer(state.player());
        needs_nobody && !self.session.is_over()
    }

    fn announce(&self, log: &mut Log) {
        self.view.announce(&self.session, log);
        if let Some(ending) = self.session.ending() {
            log.add(Tone::Result, ending);
        }
    }
}

impl Game for NotatedGame {
    fn diagram(&self) -> String {
        self.session.board().state().diagram()
    }

    fn draw(&self, buffer: &mut Buffer, typed: &str) {
        self.view.draw(&self.session, buffer, typed);
    }

    fn id(&self) -> String {
        self.view.id(&self.session)
    }

    fn status(&self) -> Vec<String> {
        let sides = self.session.board().game().player_names();
        let names = self.session.record().names();
        let players = [0, 1].map(|seat| format!("{}: {}", sides[seat], printable(&names[seat])));
        self.view.status(&self.session, players)
    }

    fn prompt(&self) -> String {
        if let Some(ending) = self.session.ending() {
            format!("{ending}. Type undo or quit.")
        } else if self.is_waiting() {
            "Thinking…".into()
        } else {
            self.view.prompt(&self.session)
        }
    }

    fn help(&self) -> &'static str {
        self.view.help()
    }

    fn advance(&mut self, log: &mut Log) -> Result<bool> {
        let advanced = self.session.advance()?;
        if advanced {
            self.announce(log);
        }
        Ok(advanced)
    }

    /// Enter alone makes the only move, such as a pass.
    fn enter(&mut self, text: &str, log: &mut Log) -> Result {
        let moves = self.session.moves();
        let is_forced = self.session.board().state().actions() == 1;
        let rules = self.view.rules(&self.session);
        let warning = match text {
            "" if is_forced => self.session.enter(&moves)?,
            "" => return Ok(()),
            "moves" => {
                log.add(Tone::Plain, moves);
                return Ok(());
            }
            _ if text.eq_ignore_ascii_case("rules") && !rules.is_empty() => {
                for rule in rules {
                    log.add(Tone::Plain, rule);
                }
                return Ok(());
            }
            _ => self.session.enter(text)?,
        };

        self.announce(log);
        if let Some(warning) = warning {
            log.add(Tone::Warning, warning);
        }
        Ok(())
    }

    fn is_complete(&self, typed: &str) -> bool {
        self.view.is_complete(&self.session, typed)
    }

    fn click(&mut self, cell: Cell, _: MouseButton, typed: &str) -> Option<String> {
        self.view.click(&self.session, cell, typed)
    }

    fn steer(&mut self, key: KeyCode, typed: &str) -> Option<String> {
        self.view.steer(&self.session, key, typed)
    }

    fn hint(&mut self) -> Result<String> {
        Ok(self.session.hint()?)
    }

    fn undo(&mut self) -> Result {
        match self.session.undo() {
            true => Ok(()),
            false => Err("there is nothing to undo".into()),
        }
    }

    fn record(&self) -> Record {
        self.view.record(&self.session)
    }
}
