//! Writing a game's tags and moves.

use std::fmt;

use oihan_baso::{Colour, DrawRules, Position};

use super::{RESERVED, Record, UNFINISHED, VARIANT, VERSION};
use crate::tags;

/// A line of moves is broken before it reaches this length.
const LINE_WIDTH: usize = 80;

impl fmt::Display for Record {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        self.write_tags(f)?;

        let mut paragraph = Paragraph::default();
        self.add_comment(0, &mut paragraph);
        self.add_moves_from(0, &mut paragraph);
        writeln!(f, "\n{}", paragraph.text)
    }
}

impl Record {
    fn write_tags(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        let mut tag = |name: &str, value: &str| writeln!(f, "{}", tags::write(name, value));

        tag("Variant", VARIANT)?;
        tag("FormatVersion", VERSION)?;
        for (name, value) in &self.tags {
            if !tags::is_among(name, &RESERVED) {
                tag(name, value)?;
            }
        }
        tag("Result", self.result())?;

        let start = *self.board.start();
        if start != Position::default() {
            tag("FEN", &start.fen())?;
        }

        let rules = self.board.rules();
        if rules != DrawRules::default() {
            tag("Repetitions", &limit_text(rules.repetitions()))?;
            tag("QuietPlies", &limit_text(rules.quiet_plies()))?;
        }
        Ok(())
    }

    /// Adds the moves after the first `played`, their comments, and the result.
    fn add_moves_from(&self, played: usize, paragraph: &mut Paragraph) {
        // A copy works out the positions, so that a file's games do not all keep theirs.
        let board = self.board.clone();

        for (ply, mv) in board.moves().iter().enumerate().skip(played) {
            let position = &board.positions()[ply];
            let number = position.move_number();

            paragraph.add(&match position.turn() {
                Colour::White => format!("{number}. {mv}"),
                Colour::Black if ply == played => format!("{number}... {mv}"),
                Colour::Black => mv.to_string(),
            });
            self.add_comment(ply + 1, paragraph);
        }
        paragraph.add(self.result());
    }

    fn add_comment(&self, played: usize, paragraph: &mut Paragraph) {
        if let Some(comment) = self.comments.get(&played) {
            let escaped = comment.replace('\\', "\\\\").replace('}', "\\}");
            paragraph.add(&format!("{{{escaped}}}"));
        }
    }
}

fn limit_text(limit: Option<u32>) -> String {
    limit.map_or("off".into(), |limit| limit.to_string())
}

/// Pieces of text, set in lines that break only between them.
#[derive(Default)]
struct Paragraph {
    text: String,
    line_length: usize,
}

impl Paragraph {
    fn add(&mut self, piece: &str) {
        if self.text.is_empty() {
            // The first piece needs nothing before it.
        } else if self.line_length + piece.len() >= LINE_WIDTH {
            self.text.push('\n');
            self.line_length = 0;
        } else {
            self.text.push(' ');
            self.line_length += 1;
        }

        self.text.push_str(piece);
        self.line_length += piece.len();
    }
}

pub fn write_all(records: &[Record]) -> String {
    let mut text = String::new();
    for record in records {
        if !text.is_empty() {
            text.push('\n');
        }
        text.push_str(&record.to_string());
    }
    text
}

/// `text`, which ends with the game `earlier`, with the further moves and the result of `later`.
pub fn continued(text: &str, earlier: &Record, later: &Record) -> String {
    let mut kept = text.trim_end();
    let may_end_in_comment = kept.lines().last().is_some_and(|line| line.contains(';'));
    if !may_end_in_comment {
        kept = kept.strip_suffix(UNFINISHED).unwrap_or(kept).trim_end();
    }

    let mut kept = kept.to_owned();
    let open_result = tags::write("Result", UNFINISHED);
    if let Some(start) = kept.rfind(&open_result) {
        let result = tags::write("Result", later.result());
        kept.replace_range(start..start + open_result.len(), &result);
    }

    let mut paragraph = Paragraph::default();
    later.add_moves_from(earlier.board.moves().len(), &mut paragraph);
    format!("{kept}\n{}\n", paragraph.text)
}
