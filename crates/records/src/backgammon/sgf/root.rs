//! Reading the first node of a game, which has its players, score, rules and result.

use oihan_backgammon::Board;
use oihan_files::{Encoding, quoted};

use super::read::number;
use super::syntax::{Node, unescape};
use super::{DATE, INFO, player_of};
use crate::backgammon::agreement::{Agreement, starting_board_of};
use crate::backgammon::{Game, Match};
use crate::error::Fault;
use crate::tags;

/// The words of `RU[]` that are not a variation.
const RULES: [&str; 4] = ["Crawford", "CrawfordGame", "Jacoby", "NoCube"];

/// What a game's moves show of its rules.
pub struct CubeUse {
    pub has_double: bool,
    pub has_beaver: bool,
}

pub struct Root<'a>(pub &'a Node<'a>);

impl Root<'_> {
    /// Starts a game. The first one also gives the match its players, length and tags.
    pub fn start_game(&self, cube_use: &CubeUse, record: &mut Match) -> Result<Game, Fault> {
        if self.0.word("GM") != Some("6") {
            return Err("this SGF is not backgammon, which is GM[6]".into());
        }

        let start = self.starting_board(record)?;
        if record.games.is_empty() {
            self.describe_match(start, record)?;
        } else {
            self.check_same_match(record)?;
        }

        let agreement = Agreement {
            start,
            is_crawford_game: self.has_rule("CrawfordGame") && !cube_use.has_double,
            jacoby: self.has_rule("Jacoby"),
            beavers: self.0.has("XB") || cube_use.has_beaver,
            cube_limit: self.cube_limit()?,
        };

        let [white_so_far, black_so_far] = record.score();
        let white = self.match_info("ws")?.unwrap_or(white_so_far);
        let black = self.match_info("bs")?.unwrap_or(black_so_far);
        Ok(record.start_game([white, black], &agreement)?)
    }

    /// Takes the word of `RE[]`, such as `W+2R`, for the result.
    pub fn settle(&self, game: &mut Game) -> Result<(), Fault> {
        let Some((name, amount)) = self.0.word("RE").and_then(|result| result.split_once('+'))
        else {
            return Ok(());
        };
        let Some(winner) = player_of(name) else {
            return Err(format!("the winner is {}, not W or B", quoted(name)).into());
        };
        if game.winner == Some(winner.other()) {
            return Err("the result contradicts the moves".into());
        }

        let rounded = amount.trim_end_matches(char::is_alphabetic).trim();
        let stated = self.0.word("XP").unwrap_or(rounded).parse();
        let least = game.points.max(game.position.stakes().cube().value());
        game.settle(winner, stated.unwrap_or(least));
        Ok(())
    }

    /// A value of `MI[]`, such as the 7 of `length:7`.
    fn match_info(&self, wanted: &str) -> Result<Option<u32>, Fault> {
        for entry in self.0.all("MI") {
            if let Some((key, value)) = entry.split_once(':')
                && key.trim().eq_ignore_ascii_case(wanted)
            {
                return number(value, wanted).map(Some);
            }
        }
        Ok(None)
    }

    fn length(&self) -> Result<Option<u16>, Fault> {
        let length = self.match_info("length")?.map(u16::try_from).transpose();
        Ok(length.map_err(|_| "the match is too long")?)
    }

    fn players(&self) -> [String; 2] {
        ["PW", "PB"].map(|property| self.0.text(property).unwrap_or_default())
    }

    fn rules(&self) -> impl Iterator<Item = &str> {
        let words = self.0.all("RU").flat_map(|rules| rules.split([':', ',']));
        words.map(str::trim)
    }

    fn has_rule(&self, name: &str) -> bool {
        self.rules().any(|rule| rule.eq_ignore_ascii_case(name))
    }

    fn starting_board(&self, record: &mut Match) -> Result<Board, Fault> {
        let mut start = Board::START;
        for word in self.rules().filter(|word| !tags::is_among(word, &RULES)) {
            match starting_board_of(word) {
                Ok(Board::START) => {}
                Ok(board) => start = board,
                Err(why) if word.to_lowercase().contains("gammon") => return Err(why.into()),
                Err(_) => record.warn(self.0.line, format!("the rule {} is unknown", quoted(word))),
            }
        }
        Ok(start)
    }

    fn cube_limit(&self) -> Result<u32, Fault> {
        match self.0.word("XL") {
            _ if self.has_rule("NoCube") => Ok(1),
            Some(limit) => number(limit, "cube limit"),
            None => Ok(Agreement::NO_CUBE_LIMIT),
        }
    }

    fn describe_match(&self, start: Board, record: &mut Match) -> Result<(), Fault> {
        record.players = self.players();
        record.length = self.length()?.unwrap_or(0);

        for info in &INFO {
            if let Some(mut value) = self.0.text(info.property) {
                if info.property == DATE {
                    value = value.replace('-', ".");
                }
                record.tags.push((info.tag.into(), value));
            }
        }
        let mut others = self.0.all("XT").map(unescape);
        while let (Some(name), Some(value)) = (others.next(), others.next()) {
            record.tags.push((name, value));
        }

        let has_crawford_rule = self.has_rule("Crawford") || self.has_rule("CrawfordGame");
        record.tag_rules(has_crawford_rule, start);

        if let Some(label) = self.0.word("CA")
            && Encoding::named(label.as_bytes()).is_none()
        {
            let what = format!(
                "the encoding {} is unknown, so names may be wrong",
                quoted(label)
            );
            record.warn(self.0.line, what);
        }
        Ok(())
    }

    fn check_same_match(&self, record: &mut Match) -> Result<(), Fault> {
        if self.length()?.is_some_and(|length| length != record.length) {
            let why = "a match of another length starts here; give each match a file of its own";
            return Err(why.into());
        }
        if self.0.has("PW") && self.players() != record.players {
            record.warn(self.0.line, "these are not the first game's players");
        }
        Ok(())
    }
}
