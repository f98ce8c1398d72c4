//! A whole game on one line, as the Universal Game Interface writes it.

use crate::{Board, DrawRules, Error, Position};

impl Board {
    /// Reads a game on one line: `startpos` or `fen FEN`, and then optionally `moves` and the
    /// moves. The word `fen` may be left out, and so may `moves` after `startpos`. Bare moves are
    /// played from the usual start.
    ///
    /// ```
    /// use oihan_baso::{Board, DrawRules};
    ///
    /// let board = Board::from_transcript("e2e3 e7e6", DrawRules::default())?;
    /// assert_eq!(board.transcript(), "startpos moves e2e3 e7e6");
    /// # Ok::<(), oihan_baso::Error>(())
    /// ```
    pub fn from_transcript(text: &str, rules: DrawRules) -> Result<Board, Error> {
        let words: Vec<&str> = text.split_whitespace().collect();
        let (start, moves) = split_start_from_moves(&words);

        let mut board = Board::new(parse_start(start)?, rules);
        for mv in moves {
            board.push(mv.parse()?)?;
        }
        Ok(board)
    }

    /// The game as [`Board::from_transcript`] reads it. The draw rules are not part of it.
    pub fn transcript(&self) -> String {
        let start = self.start();
        let mut text = if *start == Position::default() {
            "startpos".to_owned()
        } else {
            format!("fen {}", start.fen())
        };

        if !self.moves().is_empty() {
            text += " moves";
        }
        for mv in self.moves() {
            text += &format!(" {mv}");
        }
        text
    }
}

fn split_start_from_moves<'a>(words: &'a [&'a str]) -> (&'a [&'a str], &'a [&'a str]) {
    if let Some(index) = words.iter().position(|&word| word == "moves") {
        (&words[..index], &words[index + 1..])
    } else if let ["startpos", moves @ ..] = words {
        (&[], moves)
    } else if words.iter().copied().any(names_a_position) {
        (words, &[])
    } else {
        (&[], words)
    }
}

fn names_a_position(word: &str) -> bool {
    word.contains('/') || word.contains("startpos") || word.contains("fen")
}

fn parse_start(words: &[&str]) -> Result<Position, Error> {
    match words {
        [] | ["startpos"] => Ok(Position::default()),
        ["fen", fen @ ..] | fen => fen.join(" ").parse(),
    }
}
