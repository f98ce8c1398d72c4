//! Writing a game's tags and moves.

use std::fmt::{self, Write};

use super::{GameRecord, Recorded, UNFINISHED, is_reserved};
use crate::tags;

/// A line of moves is broken before it reaches this length.
const LINE_WIDTH: usize = 80;

/// A game's text ends with a line end, so this makes an empty line.
pub const GAP_BETWEEN_GAMES: &str = "\n";

impl<B: Recorded> fmt::Display for GameRecord<B> {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        self.write_tags(f)?;
        writeln!(f)?;

        let mut paragraph = Paragraph::new(f);
        self.add_comment(0, &mut paragraph)?;
        self.add_moves_from(0, &mut paragraph)
    }
}

/// Displays as the text of a file.
pub struct Games<'a, B>(pub &'a [GameRecord<B>]);

impl<B: Recorded> fmt::Display for Games<'_, B> {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        let mut gap = "";
        for game in self.0 {
            write!(f, "{gap}{game}")?;
            gap = GAP_BETWEEN_GAMES;
        }
        Ok(())
    }
}

impl<B: Recorded> GameRecord<B> {
    fn write_tags(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        let mut tag = |name: &str, value: &str| writeln!(f, "{}", tags::write(name, value));

        let (game, version) = self.board.heading();
        tag("Variant", &game)?;
        tag("FormatVersion", version)?;

        for (name, value) in &self.tags {
            if !is_reserved::<B>(name) {
                tag(name, value)?;
            }
        }
        tag("Result", self.result())?;

        let set_up = self.board.set_up_tags();
        set_up.iter().try_for_each(|(name, value)| tag(name, value))
    }

    /// Adds the plies after the first `played`, their comments, and the result, which ends the line.
    /// A number or a result that would be read as a move is left out.
    fn add_moves_from(&self, played: usize, paragraph: &mut Paragraph) -> fmt::Result {
        let mut number = u64::from(self.board.first_move_number());
        let mut last_player = None;

        for (ply, (player, word)) in self.board.words().enumerate() {
            let opens_move = last_player.replace(player) == Some(1) && player == 0;
            number += u64::from(opens_move);
            if ply < played {
                continue;
            }

            let dots = if player == 0 { "." } else { "..." };
            let label = (opens_move || ply == played).then(|| format!("{number}{dots}"));
            match label.filter(|label| !self.board.is_legal(ply, label)) {
                Some(label) => paragraph.add(format_args!("{label} {word}"))?,
                None => paragraph.add(word)?,
            }
            self.add_comment(ply + 1, paragraph)?;
        }

        if !self.board.is_legal(self.board.plies(), self.result()) {
            paragraph.add(self.result())?;
        }
        writeln!(paragraph.out)
    }

    fn add_comment(&self, played: usize, paragraph: &mut Paragraph) -> fmt::Result {
        let Some(comment) = self.comments.get(&played) else {
            return Ok(());
        };
        let escaped = comment.replace('\\', "\\\\").replace('}', "\\}");
        let braced = format!("{{{escaped}}}");

        let first_word = braced.split_whitespace().next().unwrap_or_default();
        if self.board.is_legal(played, first_word) {
            return paragraph.add(format_args!("{{ {escaped}}}"));
        }
        paragraph.add(braced)
    }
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
pub fn continued<B: Recorded>(
    text: &str,
    earlier: &GameRecord<B>,
    later: &GameRecord<B>,
) -> String {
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
    let played = earlier.board.plies();
    let added = later.add_moves_from(played, &mut Paragraph::new(&mut kept));
    added.expect("a string takes any text");
    kept
}
