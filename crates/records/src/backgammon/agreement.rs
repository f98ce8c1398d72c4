//! The optional rules of a match, and the games that start under them.

use oihan_backgammon::{self as rules, Board, Cube, Format, Player, Position, Stakes};
use oihan_files::quoted;

use super::{Game, Match};
use crate::tags::{self, Tag};

pub const CRAWFORD_TAG: &str = "Crawford";
pub const JACOBY_TAG: &str = "Jacoby";
pub const BEAVER_TAG: &str = "Beaver";
pub const VARIATION_TAG: &str = "Variation";

/// Spelt as eXtreme Gammon writes it, since GNU Backgammon reads no other spelling.
const NACKGAMMON: &str = "NackGammon";

/// The optional rules of one game, as a file gives them.
pub struct Agreement {
    pub start: Board,
    pub is_crawford_game: bool,
    pub jacoby: bool,
    pub beavers: bool,
    pub cube_limit: u32,
}

/// What a tag such as `Jacoby` says, if it is a word for on or off.
pub fn parse_switch(value: &str) -> Option<bool> {
    if tags::is_among(value, &["on", "yes", "true", "1"]) {
        Some(true)
    } else if tags::is_among(value, &["off", "no", "false", "0"]) {
        Some(false)
    } else {
        None
    }
}

/// Whether `tags` switch on the rule that has this `name`.
pub fn is_switched_on(tags: &[Tag], name: &str) -> bool {
    tags::find(tags, name).and_then(parse_switch) == Some(true)
}

/// The starting position of a variation, if it is played by the usual rules.
pub fn starting_board_of(variation: &str) -> Result<Board, String> {
    let mut name = variation.to_lowercase();
    name.retain(char::is_alphanumeric);

    match name.as_str() {
        "" | "backgammon" | "standard" | "standardbackgammon" => Ok(Board::START),
        "nack" | "nackgammon" => Ok(Board::NACKGAMMON),
        _ => Err(format!(
            "the variation {} is not supported; backgammon and Nackgammon are",
            quoted(variation)
        )),
    }
}

impl Match {
    /// Whether the first game with a player one point from the match is played without the cube.
    /// It is so in a match unless the `Crawford` tag is `Off`.
    pub fn has_crawford_rule(&self) -> bool {
        let switch = tags::find(&self.tags, CRAWFORD_TAG).and_then(parse_switch);
        self.length > 0 && switch != Some(false)
    }

    /// The game that comes next, under the same rules as the last. It is `None` if the last game is
    /// unfinished or has won the match.
    pub fn next_game(&self) -> Option<Game> {
        let last = self.games.last()?;
        let stakes = last
            .position
            .stakes()
            .next_game(last.winner?, last.points)?;

        let agreement = Agreement {
            is_crawford_game: stakes.is_crawford() && self.has_crawford_rule(),
            ..Agreement::of(last, self.starting_board())
        };
        self.start_game(last.score_after(), &agreement).ok()
    }

    pub(super) fn starting_board(&self) -> Board {
        let variation = tags::find(&self.tags, VARIATION_TAG).unwrap_or_default();
        starting_board_of(variation).unwrap_or(Board::START)
    }

    /// Notes the rules that a format other than the match file gives in its own way.
    pub(super) fn tag_rules(&mut self, has_crawford_rule: bool, start: Board) {
        // A match to one point has no cube for the rule to take away.
        if self.length > 1 && !has_crawford_rule {
            self.tags.push((CRAWFORD_TAG.into(), "Off".into()));
        }
        if start == Board::NACKGAMMON {
            self.tags.push((VARIATION_TAG.into(), NACKGAMMON.into()));
        }
    }

    /// The `Variation` tag that the match needs, if any.
    pub(super) fn variation(&self) -> Option<&'static str> {
        (self.starting_board() == Board::NACKGAMMON).then_some(NACKGAMMON)
    }

    fn is_match_point(&self, score: [u32; 2]) -> bool {
        self.length > 1 && score.contains(&u32::from(self.length - 1))
    }

    /// Whether a game at `score` is the first, after `previous`, with a player one point from the
    /// match.
    pub(super) fn is_first_match_point(&self, previous: Option<&Game>, score: [u32; 2]) -> bool {
        let was_before = previous.is_some_and(|game| self.is_match_point(game.score_before));
        self.is_match_point(score) && !was_before
    }

    pub(super) fn start_game(
        &self,
        score: [u32; 2],
        agreement: &Agreement,
    ) -> Result<Game, rules::Error> {
        let format = match self.length {
            0 => Format::Money {
                jacoby: agreement.jacoby,
                beavers: agreement.beavers,
            },
            length => Format::Match {
                length,
                crawford: agreement.is_crawford_game && self.is_match_point(score),
            },
        };

        // A long money session may pass the highest score that a position can hold.
        let capped = score.map(|points| points.min(Stakes::MAX_POINTS.into()) as u16);
        let stakes = Stakes::new(format, capped)?.with_cube_limit(agreement.cube_limit)?;

        let mut game = Game::from_position(Position::new(agreement.start, Player::Zero, stakes));
        game.score_before = score;
        Ok(game)
    }
}

impl Agreement {
    /// The limit of a file that names none.
    pub const NO_CUBE_LIMIT: u32 = Cube::MAX;

    pub fn of(game: &Game, start: Board) -> Agreement {
        let stakes = game.position.stakes();
        Agreement {
            start,
            is_crawford_game: stakes.is_crawford(),
            jacoby: matches!(stakes.format(), Format::Money { jacoby: true, .. }),
            beavers: matches!(stakes.format(), Format::Money { beavers: true, .. }),
            cube_limit: stakes.cube_limit(),
        }
    }
}
