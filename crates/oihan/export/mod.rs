//! The games of an engine match as records, to review them or open them in another program.

#[cfg(feature = "backgammon")]
mod backgammon;
#[cfg(feature = "baso")]
mod baso;

use std::fmt::Display;
use std::path::{Path, PathBuf};

#[cfg(feature = "backgammon")]
pub use backgammon::backgammon;
#[cfg(feature = "baso")]
pub use baso::baso;

use crate::arena::{GameRecord, Results};
use crate::{Record, RecordError};

/// Writes the games of Baso Xake or backgammon, and returns the files written.
///
/// Games of Baso Xake all go into `path`. A backgammon file holds one match or money session, so if
/// there are several, each gets a number before the extension, as in `games-1.mat`. A number is
/// passed over if its file holds anything else. Recorded games at `path` itself are replaced only if
/// they were exported from a match under the same conditions.
///
/// ```
/// # #[cfg(feature = "baso")] {
/// use oihan::arena::baso::BasoXake;
/// use oihan::arena::{Plan, Roster, Tournament};
///
/// # let folder = tempfile::tempdir()?;
/// # let path = folder.path().join("games.txt");
/// let game = BasoXake::default();
/// let players = game.entrants(&["oihan:depth=1", "random"])?;
/// let tournament = Tournament::new(game, players, Plan::games(2))?;
/// let mut results = tournament.results();
/// tournament.run(&mut results, &oihan::Stop::new(), |_| {})?;
///
/// oihan::export::save(&results, &path)?;
/// assert_eq!(oihan::baso::Record::load(&path)?[1].tag("White"), Some("random"));
/// # }
/// # Ok::<(), Box<dyn std::error::Error>>(())
/// ```
pub fn save(results: &Results, path: impl AsRef<Path>) -> Result<Vec<PathBuf>, RecordError> {
    if results.games().len() == 0 {
        return Err(RecordError::InvalidRecord("there is no game".into()));
    }

    #[cfg(feature = "baso")]
    if baso::is_played_in(results) {
        return baso::save(results, path.as_ref());
    }
    #[cfg(feature = "backgammon")]
    if backgammon::is_played_in(results) {
        return backgammon::save(results, path.as_ref());
    }

    let why = "only Baso Xake and backgammon have records; other games' moves are in the results";
    Err(RecordError::InvalidRecord(why.into()))
}

/// Fails if [`save`] would refuse `path`, which is best known before the games are played.
pub fn check(results: &Results, path: impl AsRef<Path>) -> Result<(), RecordError> {
    let path = path.as_ref();
    let is_earlier_export = |record| is_of_event(record, results.description());

    // Reading a pipe would wait for its other end.
    if path.is_file() && Record::load(path).is_ok_and(is_earlier_export) {
        return Ok(());
    }
    Record::refuse_replacing(path)
}

/// Whether every game of the record has this `Event` tag.
fn is_of_event(record: Record, event: &str) -> bool {
    let names_it = |tags: &[(String, String)]| tags.contains(&("Event".into(), event.into()));

    match record {
        #[cfg(feature = "backgammon")]
        Record::Backgammon(record) => names_it(&record.tags),
        #[cfg(feature = "baso")]
        Record::Baso(games) => games.iter().all(|game| names_it(&game.tags)),
        _ => false,
    }
}

/// Whether these are results of the game with this name. A file of version 1 has no settings, and
/// its description starts with the name.
fn is_of_game(results: &Results, name: &str) -> bool {
    match results.settings() {
        Some(settings) => settings.get::<String>("game").as_deref() == Some(name),
        None => results.description().starts_with(name),
    }
}

fn in_game(game: &GameRecord, why: impl Display) -> RecordError {
    RecordError::InvalidRecord(format!("game {}: {why}", game.number))
}

fn transcript_of(game: &GameRecord) -> Result<&str, RecordError> {
    let transcript = game.verdict.transcript.as_deref();
    transcript.ok_or_else(|| in_game(game, "its moves were not kept"))
}
