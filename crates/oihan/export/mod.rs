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
pub use baso::{baso, baso_variant};

use crate::RecordError;
use crate::arena::{GameRecord, Results};

/// Writes the games of Baso Xake or backgammon, and returns the files written.
///
/// Games of Baso Xake all go into `path`. A backgammon file holds one match or money session, so if
/// there are several, each gets a number before the extension, as in `games-1.mat`. A number is
/// passed over if its file holds anything else.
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
