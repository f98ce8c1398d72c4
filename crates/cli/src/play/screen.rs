//! The full-screen interface: the board, a panel of messages, and an entry line. It fits 80 by 24.

use std::io::{self, Write};
use std::time::Duration;

use ratatui::crossterm::event::{
    self, DisableMouseCapture, EnableMouseCapture, Event, KeyCode, KeyEvent, KeyModifiers,
    MouseButton, MouseEventKind,
};
use ratatui::crossterm::execute;
use ratatui::layout::{Constraint, Layout, Size};
use ratatui::style::{Color, Style, Stylize};
use ratatui::text::Line;
use ratatui::widgets::{Paragraph, Wrap};
use ratatui::{DefaultTerminal, Frame};

use super::session::{Session, Tone};
use crate::Result;
use crate::output::interrupt;

pub const BOARD: Size = Size::new(48, 19);
const KEYS: &str = "? hint   Ctrl-U undo   Ctrl-S save   Ctrl-B bell   Esc clear   Ctrl-Q quit";

fn wrapped(text: &str, width: usize) -> Vec<String> {
    let mut lines = Vec::<String>::new();
    for word in text.split(' ') {
        match lines
            .last_mut()
            .filter(|line| line.chars().count() + word.chars().count() < width)
        {
            Some(line) => line.extend([" ", word]),
            None => lines.push(format!(
                "{}{word}",
                if lines.is_empty() { "" } else { "  " }
            )),
        }
    }
    lines
}

fn draw(frame: &mut Frame, session: &Session, typed: &str) {
    if frame.area().width < BOARD.width + 22 || frame.area().height < BOARD.height + 4 {
        let advice = "The window needs 70 columns and 23 rows. Enlarge it, or quit with Ctrl-Q and use --plain.";
        return frame.render_widget(
            Paragraph::new(advice).wrap(Wrap { trim: true }),
            frame.area(),
        );
    }
    let [top, prompt, entry, keys] =
        Layout::vertical([Constraint::Min(BOARD.height), 2.into(), 1.into(), 1.into()])
            .areas(frame.area());
    let [_, panel] =
        Layout::horizontal([Constraint::Length(BOARD.width + 1), Constraint::Fill(1)]).areas(top);
    session.table.draw(frame.buffer_mut(), typed);

    let mut lines: Vec<Line> = session
        .table
        .status()
        .into_iter()
        .map(|line| Line::from(line).bold())
        .chain([Line::default()])
        .collect();
    let room = usize::from(panel.height).saturating_sub(lines.len());
    let recent = session.log.lines[session.log.lines.len().saturating_sub(room)..]
        .iter()
        .flat_map(|(tone, text)| {
            let style = match tone {
                Tone::Plain => Style::new(),
                Tone::Warning => Style::new().fg(Color::LightRed),
                Tone::Result => Style::new().fg(Color::LightGreen).bold(),
            };
            wrapped(text, panel.width.into())
                .into_iter()
                .map(move |line| Line::styled(line, style))
        });
    let recent: Vec<Line> = recent.collect();
    lines.extend_from_slice(&recent[recent.len().saturating_sub(room)..]);
    frame.render_widget(Paragraph::new(lines), panel);
    frame.render_widget(
        Paragraph::new(session.table.prompt())
            .bold()
            .wrap(Wrap { trim: true }),
        prompt,
    );
    frame.render_widget(format!("> {typed}"), entry);
    frame.render_widget(KEYS.dim(), keys);
    frame.set_cursor_position((2 + typed.chars().count() as u16, entry.y));
}

fn press(key: KeyEvent, session: &mut Session, typed: &mut String) {
    match (key.code, key.modifiers.contains(KeyModifiers::CONTROL)) {
        (KeyCode::Char('c' | 'q' | 'd'), true) => session.submit("quit"),
        (KeyCode::Char('u' | 'z'), true) => session.submit("undo"),
        (KeyCode::Char('s'), true) => session.submit("save"),
        (KeyCode::Char('b'), true) => session.submit("bell"),
        (KeyCode::Char('?'), _) => session.submit("hint"),
        (KeyCode::Enter, _) | (KeyCode::Char('j'), true) => session.submit(&std::mem::take(typed)),
        (KeyCode::Esc, _) => typed.clear(),
        (KeyCode::Backspace, _) => drop(typed.pop()),
        (KeyCode::Char(c), false) if !c.is_control() && typed.len() < 200 => typed.push(c),
        (code, _) => session
            .table
            .steer(code, typed)
            .into_iter()
            .for_each(|entry| *typed = entry),
    }
}

fn run(terminal: &mut DefaultTerminal, session: &mut Session) -> Result {
    let mut typed = String::new();
    while !session.has_quit && !interrupt().is_stopped() {
        terminal.draw(|frame| draw(frame, session, &typed))?;
        if session.take_bell() {
            io::stdout()
                .write_all(b"\x07")
                .and_then(|()| io::stdout().flush())?;
        }
        if session.advance()? || !event::poll(Duration::from_millis(250))? {
            continue;
        }
        match event::read()? {
            Event::Key(key) if key.is_press() => press(key, session, &mut typed),
            Event::Mouse(mouse) => {
                if let MouseEventKind::Down(button) = mouse.kind {
                    typed = session
                        .table
                        .click(
                            mouse.column,
                            mouse.row,
                            button == MouseButton::Right,
                            &typed,
                        )
                        .unwrap_or(typed);
                }
            }
            _ => {}
        }
        if session.table.is_complete(&typed) {
            session.submit(&std::mem::take(&mut typed));
        }
    }
    Ok(())
}

pub fn play(session: &mut Session) -> Result {
    let mut terminal = ratatui::try_init()?;
    let played = execute!(io::stdout(), EnableMouseCapture)
        .map_err(Into::into)
        .and_then(|()| run(&mut terminal, session));
    // The terminal may be gone, and the game must still be saved.
    let _ = (
        execute!(io::stdout(), DisableMouseCapture),
        ratatui::try_restore(),
    );
    played
}
