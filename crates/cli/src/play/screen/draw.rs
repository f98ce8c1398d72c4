//! The screen's layout: the board with a panel of messages beside it, and below them the
//! position's ID, the prompt, the entry and the keys. It fits 80 by 24.

use ratatui::Frame;
use ratatui::layout::{Constraint, Layout, Rect};
use ratatui::style::{Color, Style, Stylize};
use ratatui::text::Line;
use ratatui::widgets::{Paragraph, Wrap};

use super::Screen;
use crate::play::game::BOARD;
use crate::play::log::{Message, Tone};

const KEYS: &str = "? hint   Ctrl-U undo   Ctrl-S save   Ctrl-B bell   Esc clear   Ctrl-Q quit";
const ENTRY_MARK: &str = "> ";

/// The board and a blank column.
const PANEL_LEFT: u16 = BOARD.width + 1;
/// Any narrower, and a single play would not fit on a line of the panel.
const MIN_PANEL_WIDTH: u16 = 21;
const PROMPT_HEIGHT: u16 = 2;

const MIN_WIDTH: u16 = PANEL_LEFT + MIN_PANEL_WIDTH;
/// The entry and the keys take a row each. The ID is left out if there is no row for it.
const MIN_HEIGHT: u16 = BOARD.height + PROMPT_HEIGHT + 2;

impl Screen<'_> {
    pub(super) fn draw(&self, frame: &mut Frame) {
        let area = frame.area();
        if area.width < MIN_WIDTH || area.height < MIN_HEIGHT {
            let advice = format!(
                "The window needs {MIN_WIDTH} columns and {MIN_HEIGHT} rows. \
                 Enlarge it, or quit with Ctrl-Q and use --plain."
            );
            frame.render_widget(paragraph(advice), area);
            return;
        }

        let has_row_for_id = area.height > MIN_HEIGHT;
        let [top, id, prompt, entry, keys] = area.layout(&Layout::vertical([
            Constraint::Min(BOARD.height),
            Constraint::Length(has_row_for_id.into()),
            Constraint::Length(PROMPT_HEIGHT),
            Constraint::Length(1),
            Constraint::Length(1),
        ]));
        let [_board, panel] = top.layout(&Layout::horizontal([
            Constraint::Length(PANEL_LEFT),
            Constraint::Fill(1),
        ]));

        let game = &self.session.game;
        game.draw(frame.buffer_mut(), &self.typed);
        frame.render_widget(Paragraph::new(self.panel_lines(panel)), panel);
        frame.render_widget(game.id().dim(), id);
        frame.render_widget(paragraph(game.prompt()).bold(), prompt);
        frame.render_widget(KEYS.dim(), keys);

        let entry_line = Line::from(format!("{ENTRY_MARK}{}", self.typed));
        frame.set_cursor_position((entry_line.width() as u16, entry.y));
        frame.render_widget(entry_line, entry);
    }

    /// The status, and under it as much of the end of the log as fits.
    fn panel_lines(&self, panel: Rect) -> Vec<Line<'static>> {
        let mut lines = Vec::new();
        for status in self.session.game.status() {
            lines.push(Line::from(status).bold());
        }
        lines.push(Line::default());

        // A message takes at least one line, so no earlier one than these could be seen.
        let room = usize::from(panel.height).saturating_sub(lines.len());
        let recent: Vec<Line> = last(&self.session.log.messages, room)
            .iter()
            .flat_map(|message| message_lines(message, panel.width.into()))
            .collect();

        lines.extend_from_slice(last(&recent, room));
        lines
    }
}

fn paragraph(text: String) -> Paragraph<'static> {
    Paragraph::new(text).wrap(Wrap { trim: true })
}

fn last<T>(items: &[T], count: usize) -> &[T] {
    &items[items.len().saturating_sub(count)..]
}

/// A message's later lines are indented, to tell them from the next message.
fn message_lines(message: &Message, width: usize) -> Vec<Line<'static>> {
    let style = match message.tone {
        Tone::Plain => Style::new(),
        Tone::Warning => Style::new().fg(Color::LightRed),
        Tone::Result => Style::new().fg(Color::LightGreen).bold(),
    };

    let options = textwrap::Options::new(width).subsequent_indent("  ");
    textwrap::wrap(&message.text, options)
        .into_iter()
        .map(|line| Line::styled(line.into_owned(), style))
        .collect()
}
