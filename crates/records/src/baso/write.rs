//! Writing a game's tags and moves.

use std::fmt::{self, Write};

use oihan_baso::variant::Variant;
use oihan_baso::{Colour, DrawRules};

use super::{RESERVED, Record, UNFINISHED, USUAL_VERSION, VERSION};
use crate::tags;

/// A line of moves is broken before it reaches this length.
const LINE_WIDTH: usize = 80;

/// A game's text ends with a line end, so this makes an empty line.
pub const GAP_BETWEEN_GAMES: &str = "\n";

impl fmt::Display for Record {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        self.write_tags(f)?;
        writeln!(f)?;

        let mut paragraph = Paragraph::new(f);
        self.add_comment(0, &mut paragraph)?;
        self.add_moves_from(0, &mut paragraph)
    }
}

/// Displays as the text of a file.
pub struct Games<'a>(pub &'a [Record]);

impl fmt::Display for Games<'_> {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        let mut gap = "";
        for game in self.0 {
            write!(f, "{gap}{game}")?;
            gap = GAP_BETWEEN_GAMES;
        }
        Ok(())
    }
}

impl Record {
    fn write_tags(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        let mut tag = |name: &str, value: &str| writeln!(f, "{}", tags::write(name, value));

        let start = self.board.start();
        let variant = start.variant();
        tag("Variant", &variant.title())?;
        if variant == Variant::usual() {
            tag("FormatVersion", USUAL_VERSION)?;
        } else {
            tag("FormatVersion", VERSION)?;
        }

        for (name, value) in &self.tags {
            if !tags::is_among(name, &RESERVED) {
                tag(name, value)?;
            }
        }
        tag("Result", self.result())?;

        if *start != variant.start() {
            tag("FEN", &start.fen())?;
        }

        let rules = self.board.rules();
        if rules != DrawRules::default() {
            tag("Repetitions", &limit_text(rules.repetitions()))?;
            tag("QuietPlies", &limit_text(rules.quiet_plies()))?;
        }
        Ok(())
    }

    /// Adds the moves after the first `played`, their comments, and the result, which ends the line.
    fn add_moves_from(&self, played: usize, paragraph: &mut Paragraph) -> fmt::Result {
        // The moves are numbered by counting, since a long game's positions take much memory.
        let start = self.board.start();
        let plies_before_start = usize::from(start.turn() == Colour::Black);

        for (ply, mv) in self.board.moves().iter().enumerate().skip(played) {
            let since_white = plies_before_start + ply;
            let number = u64::from(start.move_number()) + since_white as u64 / 2;

            if since_white.is_multiple_of(2) {
                paragraph.add(format_args!("{number}. {mv}"))?;
            } else if ply == played {
                paragraph.add(format_args!("{number}... {mv}"))?;
            } else {
                paragraph.add(mv)?;
            }
            self.add_comment(ply + 1, paragraph)?;
        }

        paragraph.add(self.result())?;
        writeln!(paragraph.out)
    }

    fn add_comment(&self, played: usize, paragraph: &mut Paragraph) -> fmt::Result {
        let Some(comment) = self.comments.get(&played) else {
            return Ok(());
        };
        let escaped = comment.replace('\\', "\\\\").replace('}', "\\}");
        paragraph.add(format_args!("{{{escaped}}}"))
    }
}

fn limit_text(limit: Option<u32>) -> String {
    limit.map_or("off".into(), |limit| limit.to_string())
}

/// Pieces of text, set in lines that break only between them.
struct Paragraph<'a> {
    out: &'a mut dyn Write,
    line_length: usize,
    /// The piece being measured.
    piece: String,
}

impl Paragraph<'_> {
    fn new(out: &mut dyn Write) -> Paragraph<'_> {
        Paragraph {
            out,
            line_length: 0,
            piece: String::new(),
        }
    }

    fn add(&mut self, piece: impl fmt::Display) -> fmt::Result {
        self.piece.clear();
        write!(self.piece, "{piece}")?;

        if self.line_length == 0 {
            // The first piece needs nothing before it.
        } else if self.line_length + self.piece.len() >= LINE_WIDTH {
            self.out.write_char('\n')?;
            self.line_length = 0;
        } else {
            self.out.write_char(' ')?;
            self.line_length += 1;
        }

        self.line_length += self.piece.len();
        self.out.write_str(&self.piece)
    }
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

    kept.push('\n');
    let played = earlier.board.moves().len();
    let added = later.add_moves_from(played, &mut Paragraph::new(&mut kept));
    added.expect("a string takes any text");
    kept
}
