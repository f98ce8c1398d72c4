//! A whole game on one line, as the Universal Game Interface writes it.

use crate::variant::Variant;
use crate::{Board, DrawRules, Error, Position};

impl Board {
    /// Reads a game on one line: `startpos` or `fen FEN`, and then optionally `moves` and the
    /// moves. The word `fen` may be left out, and so may `moves` after `startpos`. Bare moves are
    /// played from the start. A variant's game begins with `variant` and the variant's text.
    ///
    /// ```
    /// use oihan_baso::{Board, DrawRules};
    ///
    /// let board = Board::from_transcript("e2e3 e7e6", DrawRules::default())?;
    /// assert_eq!(board.transcript(), "startpos moves e2e3 e7e6");
    ///
    /// let text = "variant pbbp/4/4/PBBP w 0 1 B=2 startpos moves b1b3";
    /// let board = Board::from_transcript(text, DrawRules::default())?;
    /// assert_eq!(board.transcript(), text);
    /// # Ok::<(), oihan_baso::Error>(())
    /// ```
    pub fn from_transcript(text: &str, rules: DrawRules) -> Result<Self, Error> {
        Board::from_transcript_in(Variant::usual(), text, rules)
    }

    /// [`Board::from_transcript`] for a game that is in `variant` unless it names another.
    pub fn from_transcript_in(
        variant: &Variant,
        text: &str,
        rules: DrawRules,
    ) -> Result<Self, Error> {
        let words: Vec<&str> = text.split_whitespace().collect();
        let (named, game) = split_variant_from_game(&words)?;
        let (start, moves) = split_start_from_moves(game);
        let start = parse_start(named.as_ref().unwrap_or(variant), start)?;

        let mut board = Board::new(start, rules);
        for mv in moves {
            board.push(mv.parse()?)?;
        }
        Ok(board)
    }

    /// The game as [`Board::from_transcript`] reads it. The draw rules are not part of it.
    pub fn transcript(&self) -> String {
        let variant = self.variant();
        if variant == Variant::usual() {
            self.transcript_in_variant()
        } else {
            format!("variant {variant} {}", self.transcript_in_variant())
        }
    }

    /// [`Board::transcript`] without the variant, for a reader that knows it.
    pub fn transcript_in_variant(&self) -> String {
        let start = self.start();
        let mut text = if *start == start.variant().start() {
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

type Words<'a> = &'a [&'a str];

fn split_variant_from_game(words: Words<'_>) -> Result<(Option<Variant>, Words<'_>), Error> {
    let ["variant", rest @ ..] = words else {
        return Ok((None, words));
    };

    let begins_the_game = |word: &&str| matches!(*word, "startpos" | "fen" | "moves");
    let length = rest.iter().position(begins_the_game).unwrap_or(rest.len());
    let (variant, game) = rest.split_at(length);
    Ok((Some(variant.join(" ").parse()?), game))
}

fn split_start_from_moves(words: Words<'_>) -> (Words<'_>, Words<'_>) {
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

fn parse_start(variant: &Variant, words: &[&str]) -> Result<Position, Error> {
    match words {
        [] | ["startpos"] => Ok(variant.start()),
        ["fen", fen @ ..] | fen => variant.position(&fen.join(" ")),
    }
}
