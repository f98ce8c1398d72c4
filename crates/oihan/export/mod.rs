//! The games of an engine match as records, to review them or open them in another program.

#[cfg(feature = "backgammon")]
mod backgammon;
#[cfg(feature = "baso")]
mod baso;

use std::fmt::Display;
use std::path::Path;

#[cfg(feature = "backgammon")]
pub use backgammon::backgammon;
#[cfg(feature = "baso")]
pub use baso::baso;

use oihan_records::Recorded;

use crate::any::{self, AnyGame};
use crate::arena::{GameRecord, Results};
use crate::{Record, RecordError};

/// Writes the games of Baso Xake, backgammon or a classic, and returns the files written.
///
/// The games all go into `path`, but a backgammon file holds one match or money session, so if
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
#[cfg(any(feature = "backgammon", feature = "baso", feature = "games"))]
pub fn save(
    results: &Results,
    path: impl AsRef<Path>,
) -> Result<Vec<std::path::PathBuf>, RecordError> {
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
    #[cfg(feature = "games")]
    if let Some(name) = results.settings().and_then(|it| it.get::<String>("game"))
        && let Ok(game) = crate::games::named(&name)
    {
        check(results, &path)?;
        any::Record::save(&records(results, &game)?, &path)?;
        return Ok(vec![path.as_ref().to_owned()]);
    }

    let why = "only the built-in games can be saved as records; others' moves are in the results";
    Err(RecordError::InvalidRecord(why.into()))
}

/// A record of each game of a match at `game`, with the players' names and how it ended.
pub fn records(results: &Results, game: &AnyGame) -> Result<Vec<any::Record>, RecordError> {
    let record = |played| {
        let board = game.parse_transcript(transcript_of(played)?);
        let board = board.map_err(|why| in_game(played, why))?;
        Ok(record_of(results, played, board.into()))
    };
    results.games().map(record).collect()
}

/// Adds what the results know to the record of a game's moves.
fn record_of<B: Recorded>(
    results: &Results,
    game: &GameRecord,
    mut record: oihan_records::GameRecord<B>,
) -> oihan_records::GameRecord<B> {
    if record.result() == "*" {
        record.decided = Some(game.verdict.winner());
    }

    record.tags = vec![
        ("Event".into(), results.description().into()),
        ("Round".into(), game.number.to_string()),
    ];
    for (seat, &player) in game.players.iter().enumerate() {
        record.set_name(seat, &results.players()[player]);
    }
    let reason = game.verdict.reason.clone();
    record.tags.push(("Termination".into(), reason));
    record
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
        Record::Any(games) => games.iter().all(|game| names_it(&game.tags)),
        _ => false,
    }
}

/// Whether these are results of the game with this name. A file of version 1 has no settings, and
/// its description starts with the name.
#[cfg(any(feature = "backgammon", feature = "baso"))]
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
