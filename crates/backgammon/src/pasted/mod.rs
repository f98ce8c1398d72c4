//! Reading positions from text: one ID alone, or the IDs in whatever a player has pasted.

mod cut;
mod mend;
mod scan;

use std::collections::HashSet;
use std::str::FromStr;

use oihan_text::{is_blank, quoted};

use crate::error::trimmed;
use crate::{Board, Error, Player, Position, gnubg_id, xgid};
use scan::{Detail, Found};

/// The longest text that is searched for positions.
const MAX_MEGABYTES: usize = 64;

/// Text of more words than this is prose, and not a mistyped ID.
const MAX_WORDS_OF_AN_ID: usize = 2;

/// GNU Backgammon prints the two halves of its ID with these words, and people paste them too.
const LABELS: [&str; 7] = [
    "GNU",
    "Backgammon",
    "GNUbg",
    "GNUbgID",
    "Position",
    "Match",
    "ID",
];

impl Position {
    /// Every position in a text, in order and without repeats.
    ///
    /// The text may be eXtreme Gammon's or GNU Backgammon's copied analysis in any language, a
    /// forum post, or a list of IDs, which may be OpenGammon's or Snowie's too. One position given in several forms counts once, in its
    /// fullest form. It fails if there is no position, if an ID is damaged, or past 64 MB.
    ///
    /// ```
    /// use oihan_backgammon::Position;
    ///
    /// let post = "I had GNUID=4HPwATDgc/ABMA:cIkFAAAAAAAA, and then 8N4ZAAbg/xMAIA.";
    /// let positions = Position::find_all(post)?;
    /// assert_eq!(positions.len(), 2);
    /// assert_eq!(positions[0].dice(), Some("31".parse()?));
    /// # Ok::<(), oihan_backgammon::Error>(())
    /// ```
    pub fn find_all(text: &str) -> Result<Vec<Position>, Error> {
        if text.len() > MAX_MEGABYTES << 20 {
            return Err(Error::InvalidId(format!(
                "the text is larger than the limit of {MAX_MEGABYTES} MB"
            )));
        }

        let mended = mend::mended(text);
        let text = &*cut::unwrapped(&mended);
        let fault_as_one_id = match parse_alone(text) {
            Ok(position) => return Ok(vec![position]),
            Err(fault) => fault,
        };

        // One long word is no list of IDs, however the search would take it.
        if !oihan_text::trimmed(text).contains(|c| !gnubg_id::is_base64(c)) {
            return Err(fault_as_one_id);
        }

        let found = scan::positions(text)?;
        if !found.is_empty() {
            Ok(without_repeats(&found))
        } else if text.split_whitespace().count() <= MAX_WORDS_OF_AN_ID {
            Err(fault_as_one_id)
        } else {
            Err(Error::InvalidId(format!(
                "there is no XGID or GNU Backgammon position ID in {}",
                quoted(oihan_text::trimmed(text))
            )))
        }
    }
}

impl FromStr for Position {
    type Err = Error;

    fn from_str(text: &str) -> Result<Position, Error> {
        match Position::find_all(text)?[..] {
            [only] => Ok(only),
            ref several => Err(Error::SeveralPositions(several.len())),
        }
    }
}

/// Reads text that is one ID and nothing else. That may be spaced more freely than an ID in prose.
fn parse_alone(text: &str) -> Result<Position, Error> {
    let text = trimmed(text).map_err(Error::InvalidId)?;
    if let Some(fields) = after_xgid_label(text) {
        return xgid::parse(fields);
    }

    let is_label = |word: &str| LABELS.iter().any(|label| label.eq_ignore_ascii_case(word));
    let words: Vec<&str> = text
        .split(|c: char| c == ':' || is_blank(c))
        .filter(|word| !word.is_empty() && !is_label(word))
        .collect();

    match words[..] {
        [] => Err(Error::InvalidId("the text is empty".into())),
        [board, ..] if board.len() == xgid::BOARD_CHARACTERS => xgid::parse(text),
        [board] => Ok(Board::from_position_id(board)?.into()),
        [board, state] => gnubg_id::parse_match_id(Board::from_position_id(board)?, state),
        [_, _, _] | [_, _, _, _] => Err(Error::InvalidId(format!(
            "{} is no position ID, positionID:matchID or XGID",
            quoted(text)
        ))),
        _ => xgid::parse(text),
    }
}

fn after_xgid_label(text: &str) -> Option<&str> {
    let (label, fields) = text.split_once([':', '='])?;
    label.trim().eq_ignore_ascii_case("XGID").then_some(fields)
}

/// What an ID with this much detail says of a position, whichever player it puts at the bottom.
fn as_told_by(detail: Detail, position: &Position) -> String {
    let position = with_one_on_roll(position);
    match detail {
        Detail::Board => position.board.position_id(),
        Detail::GnubgId => position.gnubg_id(),
        Detail::Xgid => position.xgid(),
    }
}

fn with_one_on_roll(position: &Position) -> Position {
    match position.turn {
        Player::One => *position,
        Player::Zero => Position {
            turn: Player::One,
            stakes: position.stakes.with_players_swapped(),
            ..*position
        },
    }
}

fn without_repeats(found: &[Found]) -> Vec<Position> {
    // A fuller ID stands for the plainer IDs of its position too, wherever they come in the text.
    let mut told = HashSet::new();
    for one in found {
        for plainer in [Detail::Board, Detail::GnubgId] {
            if plainer < one.detail {
                told.insert(as_told_by(plainer, &one.position));
            }
        }
    }

    found
        .iter()
        .filter(|one| told.insert(as_told_by(one.detail, &one.position)))
        .map(|one| one.position)
        .collect()
}
