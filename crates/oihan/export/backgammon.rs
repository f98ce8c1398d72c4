//! Arena games of backgammon as matches and money sessions.

use std::collections::BTreeMap;
use std::fs;
use std::path::{Path, PathBuf};

use super::{check, in_game, is_of_game, transcript_of};
use crate::RecordError;
use crate::arena::backgammon::{Action, Backgammon, Transcript};
use crate::arena::{GameRecord, Results};
use crate::backgammon::record::{self, Ending};
use crate::backgammon::{Error, Match, Player, Stakes};

const PLAYERS: [Player; 2] = [Player::Zero, Player::One];

/// Each backgammon match, or for money play, one session for each two players who met.
pub fn backgammon(results: &Results) -> Result<Vec<Match>, RecordError> {
    let mut matches = Vec::new();
    let mut sessions = BTreeMap::new();

    for game in results.games() {
        let transcript: Transcript = transcript_of(game)?
            .parse()
            .map_err(|error| in_game(game, error))?;
        let Some((start, _)) = transcript.games().next() else {
            return Err(in_game(game, "its transcript is empty"));
        };

        let new_sheet = |columns| Sheet::new(results, columns, *start.stakes());
        let written = if start.stakes().match_length() > 0 {
            let mut sheet = new_sheet(game.players);
            sheet
                .write(game, &transcript)
                .map(|()| matches.push(sheet.record))
        } else {
            let mut columns = game.players;
            columns.sort_unstable();
            let sheet = sessions
                .entry(columns)
                .or_insert_with(|| new_sheet(columns));
            sheet.write(game, &transcript)
        };
        written.map_err(|error| in_game(game, error))?;
    }

    matches.extend(sessions.into_values().map(|sheet| sheet.record));
    Ok(matches)
}

pub(super) fn is_played_in(results: &Results) -> bool {
    is_of_game(results, Backgammon::NAME)
}

pub(super) fn save(results: &Results, path: &Path) -> Result<Vec<PathBuf>, RecordError> {
    let matches = backgammon(results)?;
    if let [only] = &matches[..] {
        check(results, path)?;
        only.save(path)?;
        return Ok(vec![path.to_owned()]);
    }

    let mut names = (1..).map(|number| numbered(path, number));
    let mut written = Vec::new();
    for record in &matches {
        let name = names.find(|name| is_free_for(record, name));
        let name = name.expect("the numbers do not end");

        record.save(&name)?;
        written.push(name);
    }
    Ok(written)
}

/// The user did not name a numbered file, so it may replace only an earlier export of itself.
fn is_free_for(record: &Match, path: &Path) -> bool {
    let is_own =
        |text: String| text == record.to_sgf() || record.to_mat().is_ok_and(|own| text == own);
    let is_taken = fs::symlink_metadata(path).is_ok();

    !is_taken || (path.is_file() && fs::read_to_string(path).is_ok_and(is_own))
}

fn numbered(path: &Path, number: usize) -> PathBuf {
    let mut name = path.file_stem().unwrap_or_default().to_owned();
    name.push(format!("-{number}"));

    if let Some(extension) = path.extension() {
        name.push(".");
        name.push(extension);
    }
    path.with_file_name(name)
}

/// A record that is being written. Its players keep their columns, whichever seats they had.
struct Sheet {
    record: Match,
    /// The entrant in each column.
    columns: [usize; 2],
    /// The stakes of the next game.
    stakes: Stakes,
}

impl Sheet {
    fn new(results: &Results, columns: [usize; 2], stakes: Stakes) -> Sheet {
        let names = columns.map(|entrant| results.players()[entrant].clone());
        let mut record = Match::new(names, stakes.match_length());
        record
            .tags
            .push(("Event".into(), results.description().into()));

        Sheet {
            record,
            columns,
            stakes,
        }
    }

    fn player_in(&self, seat: usize, game: &GameRecord) -> Player {
        PLAYERS[usize::from(game.players[seat] != self.columns[0])]
    }

    fn write(&mut self, game: &GameRecord, transcript: &Transcript) -> Result<(), Error> {
        for (start, actions) in transcript.games() {
            let starter = self.player_in(start.turn().index(), game);
            let mut written = replay(self.stakes, starter, actions)?;

            if written.winner.is_none() && game.verdict.forfeit {
                self.award_forfeit(&mut written, game);
            }
            if let Some(winner) = written.winner {
                let next = self.stakes.next_game(winner, written.points);
                self.stakes = next.unwrap_or(self.stakes);
            }
            self.record.games.push(written);
        }
        Ok(())
    }

    /// A forfeit loses the whole match, or for money the points that the referee took.
    fn award_forfeit(&self, written: &mut record::Game, game: &GameRecord) {
        let Some(seat) = game.verdict.winner() else {
            return;
        };
        let winner = self.player_in(seat, game);

        written.winner = Some(winner);
        written.ending = Ending::Forfeited;
        written.comment = game.verdict.reason.clone();
        written.points = match self.stakes.away(winner) {
            Some(away) => away.into(),
            None => game.verdict.points.unwrap_or_default().abs() as u32,
        };
    }
}

fn replay(stakes: Stakes, starter: Player, actions: &[Action]) -> Result<record::Game, Error> {
    let mut game = record::Game::new(stakes);
    let mut player = starter;

    for action in actions {
        game.push(player, action.clone())?;
        player = game.position.to_act();
    }
    Ok(game)
}
