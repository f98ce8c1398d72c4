//! Who meets whom in a tournament, and how often.

use oihan_files::quoted;
use oihan_search::MAX_THREADS;

use crate::Error;
use crate::error::check_count;
use crate::stats::Sprt;

/// Who meets whom.
#[derive(Clone, Copy, PartialEq, Eq, Debug, Default, serde::Serialize, serde::Deserialize)]
#[serde(rename_all = "kebab-case")]
#[non_exhaustive]
pub enum Schedule {
    /// Everyone meets everyone.
    #[default]
    RoundRobin,
    /// The first player meets each of the others.
    Gauntlet,
    /// Each player meets the next in the list.
    Ladder,
}

/// Reads `round-robin`, `gauntlet` or `ladder`.
impl std::str::FromStr for Schedule {
    type Err = Error;

    fn from_str(text: &str) -> Result<Schedule, Error> {
        match text {
            "round-robin" => Ok(Schedule::RoundRobin),
            "gauntlet" => Ok(Schedule::Gauntlet),
            "ladder" => Ok(Schedule::Ladder),
            _ => Err(Error::InvalidOption(format!(
                "the schedule is round-robin, gauntlet or ladder, not {}",
                quoted(text)
            ))),
        }
    }
}

impl Schedule {
    fn has_meeting(self, first: usize, second: usize) -> bool {
        match self {
            Schedule::RoundRobin => true,
            Schedule::Gauntlet => first == 0,
            Schedule::Ladder => second == first + 1,
        }
    }
}

/// How a tournament is run.
///
/// ```
/// use oihan_arena::{Plan, Schedule};
///
/// let plan = Plan::games(200).schedule(Schedule::Gauntlet).concurrency(4);
/// assert_eq!(plan.pairs, 100);
/// ```
#[derive(Clone, Debug)]
#[non_exhaustive]
pub struct Plan {
    /// Pairs of games for each two players who meet. A finished run can be continued with more.
    pub pairs: u64,
    /// Who meets whom.
    pub schedule: Schedule,
    /// The seed of the openings and dice; 1 by default.
    pub seed: u64,
    /// Games played at once; 1 by default.
    pub concurrency: usize,
    /// A test that ends a match between two players as soon as it can.
    pub sprt: Option<Sprt>,
}

impl Plan {
    /// The most entrants in a tournament.
    const MAX_PLAYERS: usize = 64;
    /// The most pairs of games for two players.
    const MAX_PAIRS: u64 = 50_000_000;

    /// A round robin of this many pairs.
    pub fn pairs(pairs: u64) -> Plan {
        Plan {
            pairs,
            schedule: Schedule::default(),
            seed: 1,
            concurrency: 1,
            sprt: None,
        }
    }

    /// A round robin of this many games for each two players, rounded up to whole pairs.
    pub fn games(games: u64) -> Plan {
        Plan::pairs(games.div_ceil(2))
    }

    /// Sets who meets whom.
    #[must_use]
    pub fn schedule(self, schedule: Schedule) -> Plan {
        Plan { schedule, ..self }
    }

    /// Sets the seed of the openings and dice.
    #[must_use]
    pub fn seed(self, seed: u64) -> Plan {
        Plan { seed, ..self }
    }

    /// Sets how many games are played at once.
    #[must_use]
    pub fn concurrency(self, concurrency: usize) -> Plan {
        Plan {
            concurrency,
            ..self
        }
    }

    /// Sets the sequential test.
    #[must_use]
    pub fn sprt(self, sprt: impl Into<Option<Sprt>>) -> Plan {
        Plan {
            sprt: sprt.into(),
            ..self
        }
    }

    pub(crate) fn check(&self, players: usize) -> Result<(), Error> {
        check_count("players", players, 2..=Plan::MAX_PLAYERS)?;
        check_count("pairs of games", self.pairs, 1..=Plan::MAX_PAIRS)?;
        check_count("games at once", self.concurrency, 1..=MAX_THREADS)?;

        if self.sprt.is_some() && players != 2 {
            let why = "an SPRT is between exactly two players";
            return Err(Error::invalid_option(why));
        }
        Ok(())
    }
}

/// Who plays each numbered game.
///
/// Games `2n` and `2n + 1` are pair `n`. The matchups take turns pair by pair, so that a run that
/// is stopped early is still balanced.
pub(crate) struct Pairings {
    /// The players of each matchup, as indices into the entrants.
    pub matchups: Vec<[usize; 2]>,
}

impl Pairings {
    pub fn new(schedule: Schedule, players: usize) -> Pairings {
        let mut matchups = Vec::new();
        for first in 0..players {
            let opponents = (first + 1..players).filter(|&next| schedule.has_meeting(first, next));
            matchups.extend(opponents.map(|second| [first, second]));
        }
        Pairings { matchups }
    }

    /// The index of the matchup that a game belongs to.
    pub fn matchup(&self, game: u64) -> usize {
        (game / 2 % self.matchups.len() as u64) as usize
    }

    /// How many pairs its matchup played before this game's. It picks the opening or the dice.
    pub fn round(&self, game: u64) -> u64 {
        game / 2 / self.matchups.len() as u64
    }

    /// The players in seats 0 and 1.
    pub fn seating(&self, game: u64) -> [usize; 2] {
        let [first, second] = self.matchups[self.matchup(game)];
        if game.is_multiple_of(2) {
            [first, second]
        } else {
            [second, first]
        }
    }
}
