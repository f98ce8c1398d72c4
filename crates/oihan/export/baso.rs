//! Arena games of Baso Xake as records.

use std::path::{Path, PathBuf};

use super::{check, in_game, is_of_game, record_of, transcript_of};
use crate::RecordError;
use crate::arena::baso::BasoXake;
use crate::arena::{GameRecord, Results};
use crate::baso::{Board, Colour, DrawRules, Record};

/// A record of each game of Baso Xake, with the players' names and how it ended.
pub fn baso(results: &Results) -> Result<Vec<Record>, RecordError> {
    let record = |game| Ok(record_of(results, game, board_of(game)?.into()));
    results.games().map(record).collect()
}

pub(super) fn is_played_in(results: &Results) -> bool {
    is_of_game(results, BasoXake::NAME)
}

pub(super) fn save(results: &Results, path: &Path) -> Result<Vec<PathBuf>, RecordError> {
    check(results, path)?;
    Record::save(&baso(results)?, path)?;
    Ok(vec![path.to_owned()])
}

/// A transcript does not name its draw rules. If the usual ones do not fit the result, the game was
/// played under others, and the record has none.
fn board_of(game: &GameRecord) -> Result<Board, RecordError> {
    let transcript = transcript_of(game)?;
    let fits_result = |board: &Board| match board.outcome() {
        Some(outcome) => outcome.winner == winner_of(game),
        None => true,
    };

    match Board::from_transcript(transcript, DrawRules::default()) {
        Ok(board) if fits_result(&board) => Ok(board),
        _ => DrawRules::new(None, None)
            .and_then(|rules| Board::from_transcript(transcript, rules))
            .map_err(|error| in_game(game, error)),
    }
}

fn winner_of(game: &GameRecord) -> Option<Colour> {
    let seat = game.verdict.winner()?;
    Some([Colour::White, Colour::Black][seat])
}
