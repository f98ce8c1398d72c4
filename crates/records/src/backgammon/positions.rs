//! Files that hold positions to study, and not a match.

use std::path::Path;

use oihan_backgammon::Position;

use super::{Action, Match, is_binary, is_match, is_sgf};
use crate::record::encoding_of;
use crate::{Error, storage};

/// Reads the positions in a file, as [`positions_from_bytes`] does.
pub fn load_positions(path: impl AsRef<Path>) -> Result<Vec<Position>, Error> {
    storage::load(path.as_ref(), positions_from_bytes)
}

/// The position in eXtreme Gammon's `.xgp` or GNU Backgammon's SGF, or those that
/// [`Position::find_all`] finds in text of any encoding. It fails for a whole match, and never
/// returns an empty list.
///
/// ```
/// use oihan_records::backgammon::positions_from_bytes;
///
/// let positions = positions_from_bytes(b"(;GM[6];PL[W]AE[a:y]AW[f][f]AB[x];DI[65])")?;
/// assert_eq!(positions[0].board().pips(), (12, 1));
/// # Ok::<(), oihan_records::Error>(())
/// ```
pub fn positions_from_bytes(bytes: &[u8]) -> Result<Vec<Position>, Error> {
    if is_binary(bytes) {
        return only_position(&Match::from_bytes(bytes)?);
    }

    let text = encoding_of(bytes).decode(bytes);
    if is_sgf(&text) {
        return only_position(&text.parse()?);
    }

    // A post about a position may well mention the match's length, so its IDs come first.
    match Position::find_all(storage::checked(&text)?) {
        Ok(positions) => Ok(positions),
        Err(_) if is_match(&text) => only_position(&text.parse()?),
        Err(error) => Err(Error::InvalidRecord(error.to_string())),
    }
}

/// The position of a record that has one roll at most: before the play, if the file holds one.
fn only_position(record: &Match) -> Result<Vec<Position>, Error> {
    let whole_match = || {
        let why = "this is the record of a game or a match, not one position; review it instead";
        Err(Error::InvalidRecord(why.into()))
    };
    let [game] = &record.games[..] else {
        return whole_match();
    };

    let mut rolls = game
        .turns
        .iter()
        .filter(|turn| turn.position.dice().is_some());
    let position = match (rolls.next(), rolls.next(), &game.turns[..]) {
        (Some(_), Some(_), _) => return whole_match(),
        (Some(roll), None, _) => roll.position,
        (None, _, [double, _answer, ..]) if double.action == Action::Double => double.position,
        (None, _, _) => game.position,
    };
    Ok(vec![position])
}
