//! A tournament's games, and what they show.

mod file;
mod header;
mod matchup;
mod pairs;
pub(crate) mod report;
mod sequence;
mod version2;

use std::collections::BTreeMap;
use std::path::Path;

use file::Log;
pub(crate) use header::Header;
pub use matchup::Matchup;
use matchup::Tally;
use pairs::{Entry, Pair};
use sequence::Sequence;

use crate::plan::Pairings;
use crate::stats::{Meeting, Rating, SprtState, ratings};
use crate::{Error, Game, Settings, Verdict};

/// One finished game. It is one line of a results file.
#[derive(Clone, PartialEq, Debug, serde::Serialize, serde::Deserialize)]
#[non_exhaustive]
pub struct GameRecord {
    /// Its number in the tournament. Games `2n` and `2n + 1` are a pair.
    pub number: u64,
    /// The players in seats 0 and 1, as indices into the entrants.
    pub players: [usize; 2],
    /// How it ended, seen from seat 0.
    #[serde(flatten)]
    pub verdict: Verdict,
    /// The decisions that each seat made.
    pub moves: [u64; 2],
    /// The time that each seat took over them.
    pub seconds: [f64; 2],
}

impl GameRecord {
    fn is_possible(&self) -> bool {
        let verdict = &self.verdict;
        let figures = verdict.points.iter().chain(&verdict.luck);

        [0.0, 0.5, 1.0].contains(&verdict.score)
            && figures.chain(&self.seconds).all(|value| value.is_finite())
    }
}

/// A tournament's games so far, and what they show. It displays as a report.
///
/// ```
/// # #[cfg(feature = "backgammon")] {
/// use oihan_arena::backgammon::Backgammon;
/// use oihan_arena::{Plan, Results, Roster, Tournament};
/// use oihan_search::Stop;
///
/// let game = Backgammon::default();
/// let players = game.entrants(&["oihan:plies=0", "random"])?;
/// let tournament = Tournament::new(game, players, Plan::games(6))?;
/// let mut results = tournament.results();
/// tournament.run(&mut results, &Stop::new(), |_| {})?;
///
/// let points = results.matchups()[0].points.unwrap();
/// assert!(points.low < points.mean && points.mean > 0.0);
///
/// let copy = Results::from_json_lines(&results.to_json_lines())?;
/// assert_eq!(copy.to_string(), results.to_string());
/// # }
/// # Ok::<(), oihan_arena::Error>(())
/// ```
pub struct Results {
    header: Header,
    pairings: Pairings,
    games: BTreeMap<u64, Entry>,
    sequence: Option<Sequence>,
    log: Option<Log>,
    /// The serial number of the tournament that began them in memory.
    pub(crate) begun_by: Option<u64>,
}

/// The pair that starts with game `2 * number`, once both its games are in.
fn pair(games: &BTreeMap<u64, Entry>, number: u64) -> Option<Pair<'_>> {
    Some(Pair {
        first: games.get(&(2 * number))?,
        second: games.get(&(2 * number + 1))?,
    })
}

impl Results {
    pub(crate) fn new(header: Header) -> Results {
        Results {
            pairings: Pairings::new(header.schedule, header.players.len()),
            games: BTreeMap::new(),
            sequence: header.sprt.map(Sequence::new),
            log: None,
            begun_by: None,
            header,
        }
    }

    pub(crate) fn open(path: &Path, header: Header, game: &impl Game) -> Result<Results, Error> {
        let mut log = Log::lock(path).map_err(|error| error.at(path))?;
        let results = log.resume(header, game).map_err(|error| error.at(path))?;

        Ok(Results {
            log: Some(log),
            ..results
        })
    }

    pub(crate) fn header(&self) -> &Header {
        &self.header
    }

    /// Reads a results file of up to 2 GB, without changing it.
    pub fn load(path: impl AsRef<Path>) -> Result<Results, Error> {
        let results = oihan_files::load(path.as_ref(), file::MAX_BYTES, file::parse_bytes)?;
        Ok(results)
    }

    /// Reads the text of a results file.
    pub fn from_json_lines(text: &str) -> Result<Results, Error> {
        Ok(file::parse(text)?)
    }

    /// The text of a results file.
    pub fn to_json_lines(&self) -> String {
        let mut text = file::json_line(&self.header);
        text.extend(self.games().map(file::json_line));
        text
    }

    /// Lets go of the results file, so that another run may continue it.
    pub fn close(&mut self) {
        self.log = None;
    }

    /// Adds a game, and appends it to the results file if there is one. A game is refused the
    /// second time.
    pub fn add(&mut self, game: GameRecord) -> Result<(), Error> {
        let number = game.number;
        if self.has_game(number) {
            return Err(Error::InvalidData(format!("game {number} is there twice")));
        }
        if game.players != self.pairings.seating(number) || !game.is_possible() {
            return Err(Error::InvalidData(format!(
                "game {number} has the wrong players or an impossible result"
            )));
        }

        if let Some(log) = &mut self.log {
            log.append(&game)?;
        }
        let is_by_chance = self.header.has_chance(game.players);
        let entry = Entry::new(game, is_by_chance);
        self.games.insert(number, entry);

        self.advance_sprt();
        Ok(())
    }

    fn advance_sprt(&mut self) {
        while let Some(sequence) = &mut self.sequence
            && !sequence.has_ended()
            && let Some(pair) = pair(&self.games, sequence.next_pair)
        {
            sequence.add(pair);
        }
    }

    /// The rules and settings that the games were played under, in words.
    pub fn description(&self) -> &str {
        &self.header.game
    }

    /// The same as [`Game::settings`]. A results file of version 1 has none.
    pub fn settings(&self) -> Option<&Settings> {
        self.header.settings.as_ref()
    }

    /// The players' names.
    pub fn players(&self) -> &[String] {
        &self.header.players
    }

    /// The finished games, by number.
    pub fn games(&self) -> impl ExactSizeIterator<Item = &GameRecord> {
        self.games.values().map(|entry| &entry.record)
    }

    /// Whether this game has been played.
    pub fn has_game(&self, number: u64) -> bool {
        self.games.contains_key(&number)
    }

    /// The sequential test, if the plan has one.
    pub fn sprt(&self) -> Option<SprtState> {
        self.sequence.as_ref().map(|sequence| sequence.state)
    }

    /// Whether the sequential test has ended the tournament, by accepting a hypothesis or by
    /// running out of new games.
    pub fn is_decided(&self) -> bool {
        self.sequence.as_ref().is_some_and(Sequence::has_ended)
    }

    /// The results of each two players who meet.
    pub fn matchups(&self) -> Vec<Matchup> {
        let matchups = &self.pairings.matchups;
        let mut tallies: Vec<Tally> = matchups.iter().map(|_| Tally::default()).collect();

        for &number in self.games.keys().filter(|number| number.is_multiple_of(2)) {
            if let Some(pair) = pair(&self.games, number / 2) {
                tallies[self.pairings.matchup(number)].add(pair);
            }
        }

        let name = |player: usize| self.header.players[player].clone();
        let summarise = |(players, tally): (&[usize; 2], Tally)| tally.matchup(players.map(name));
        matchups.iter().zip(tallies).map(summarise).collect()
    }

    /// A rating for each player, the best first.
    pub fn ratings(&self) -> Vec<Rating> {
        let meeting = |(&players, matchup): (&[usize; 2], Matchup)| Meeting {
            players,
            pentanomial: matchup.pentanomial,
        };
        let matchups = self.pairings.matchups.iter().zip(self.matchups());

        let meetings: Vec<Meeting> = matchups.map(meeting).collect();
        ratings(self.players(), &meetings)
    }
}
