use std::path::Path;
use std::sync::mpsc::{RecvTimeoutError, channel};
use std::sync::{Mutex, PoisonError};
use std::time::{Duration, Instant};

use oihan_files::quoted;
use oihan_search::{MAX_THREADS, Stop};

use crate::game::caught;
use crate::log::Header;
use crate::stats::Sprt;
use crate::{Entrant, Error, Fault, Game, GameRecord, Player, Results, Seats};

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
            _ => Err(Error::InvalidOption(
                "the schedule is round-robin, gauntlet or ladder".into(),
            )),
        }
    }
}

impl Schedule {
    pub(crate) fn pairings(self, players: usize) -> Vec<[usize; 2]> {
        let meets = |&[a, b]: &[usize; 2]| match self {
            Schedule::RoundRobin => true,
            Schedule::Gauntlet => a == 0,
            Schedule::Ladder => b == a + 1,
        };
        (0..players)
            .flat_map(|a| (a + 1..players).map(move |b| [a, b]))
            .filter(meets)
            .collect()
    }
}

/// How a tournament is run.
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
    pub const MAX_PLAYERS: usize = 64;
    /// The most pairs of games for two players.
    pub const MAX_PAIRS: u64 = 50_000_000;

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

    /// Matchups take turns pair by pair, so that a run stopped early is still balanced.
    pub(crate) fn seating(pairings: &[[usize; 2]], number: u64) -> [usize; 2] {
        let [a, b] = pairings[(number / 2 % pairings.len() as u64) as usize];
        if number.is_multiple_of(2) {
            [a, b]
        } else {
            [b, a]
        }
    }
}

/// Entrants, a game and a plan. Games are addressed by number, so they can be played anywhere and in any order.
pub struct Tournament<G: Game> {
    game: G,
    entrants: Vec<Entrant<G>>,
    plan: Plan,
    pairings: Vec<[usize; 2]>,
}

/// One thread's players, started when first needed.
struct Table<G: Game> {
    players: Vec<Option<Box<dyn Player<G>>>>,
    scratch: G::Scratch,
}

impl<G: Game> Tournament<G> {
    /// Checks the plan. Entrants with the same name get a number after it.
    pub fn new(game: G, mut entrants: Vec<Entrant<G>>, plan: Plan) -> Result<Self, Error> {
        let limits = [
            (
                "players",
                entrants.len() as u64,
                2..=Plan::MAX_PLAYERS as u64,
            ),
            ("pairs of games", plan.pairs, 1..=Plan::MAX_PAIRS),
            (
                "games at once",
                plan.concurrency as u64,
                1..=MAX_THREADS as u64,
            ),
        ];
        if let Some((name, value, range)) = limits
            .iter()
            .find(|(_, value, range)| !range.contains(value))
        {
            return Err(Error::InvalidOption(format!(
                "there must be {} to {} {name}, not {value}",
                range.start(),
                range.end()
            )));
        }
        if plan.sprt.is_some() && entrants.len() != 2 {
            return Err(Error::InvalidOption(
                "an SPRT is between exactly two players".into(),
            ));
        }
        for index in 0..entrants.len() {
            if entrants[..index]
                .iter()
                .any(|earlier| earlier.name == entrants[index].name)
            {
                entrants[index].name += &format!(" ({})", index + 1);
            }
        }
        Ok(Tournament {
            pairings: plan.schedule.pairings(entrants.len()),
            game,
            entrants,
            plan,
        })
    }

    /// The number of games if no test ends it early.
    pub fn total_games(&self) -> u64 {
        2 * self.plan.pairs * self.pairings.len() as u64
    }

    fn header(&self) -> Header {
        let (names, identities) = self
            .entrants
            .iter()
            .map(|entrant| (entrant.name.clone(), entrant.identity.clone()))
            .unzip();
        Header::new(self.game.description(), names, identities, &self.plan)
    }

    /// Empty results, kept in memory.
    pub fn results(&self) -> Results {
        Results::new(self.header())
    }

    /// Results kept in a file, with the games that it already has. It must come from the same tournament.
    pub fn results_in(&self, path: impl AsRef<Path>) -> Result<Results, Error> {
        Results::open(self.header(), path.as_ref())
    }

    /// Starts each player once, so that a misspelt command is an error instead of a forfeit of every game.
    pub fn check_players(&self) -> Result<(), Error> {
        self.entrants.iter().try_for_each(|entrant| {
            entrant.start().map(drop).map_err(|fault| {
                Error::Player(format!("player {}: {fault}", quoted(&entrant.name)))
            })
        })
    }

    /// Plays these games on this thread, for sharing a tournament out among machines. A stopped game is left out.
    pub fn play_games(
        &self,
        numbers: impl IntoIterator<Item = u64>,
        stop: &Stop,
        finished: impl FnMut(GameRecord),
    ) {
        let mut table = Table {
            players: self.entrants.iter().map(|_| None).collect(),
            scratch: G::Scratch::default(),
        };
        numbers
            .into_iter()
            .map_while(|number| self.play(&mut table, number, stop))
            .for_each(finished);
    }

    fn play(&self, table: &mut Table<G>, number: u64, stop: &Stop) -> Option<GameRecord> {
        let (players, pair) = (
            Plan::seating(&self.pairings, number),
            number / 2 / self.pairings.len() as u64,
        );
        let mut ready = [0, 1].map(|seat| -> Result<_, Fault> {
            let mut player = table.players[players[seat]]
                .take()
                .map_or_else(|| self.entrants[players[seat]].start(), Ok)?;
            caught(|| {
                player.new_game(
                    self.plan.seed.rotate_left(32) ^ (2 * pair + seat as u64),
                    stop,
                )
            })?;
            Ok(player)
        });
        let seated = ready
            .each_mut()
            .map(|player| player.as_mut().map_err(|fault| fault.clone()));
        let mut seats = Seats {
            players: seated,
            stop,
            moves: [0; 2],
            time: [Duration::ZERO; 2],
        };
        let verdict = self
            .game
            .play(&mut table.scratch, self.plan.seed, pair, &mut seats);
        let (moves, seconds) = (
            seats.moves,
            seats.time.map(|time| time.as_micros() as f64 / 1e6),
        );
        let at_fault = verdict.forfeit.then_some(usize::from(verdict.score > 0.5));
        for (seat, player) in ready.into_iter().enumerate() {
            table.players[players[seat]] = player.ok().filter(|_| at_fault != Some(seat));
        }
        (!stop.is_stopped()).then_some(GameRecord {
            number,
            players,
            verdict,
            moves,
            seconds,
        })
    }

    /// Plays the games that `results` lacks, until all are done, the SPRT decides or `stop` is set. `progress` is
    /// called on this thread, a few times a second at most and once at the end.
    pub fn run(
        &self,
        results: &mut Results,
        stop: &Stop,
        mut progress: impl FnMut(&Results),
    ) -> Result<(), Error> {
        if results.header != self.header() {
            return Err(Error::InvalidOption(
                "the results belong to another tournament".into(),
            ));
        }
        let done: std::collections::HashSet<u64> =
            results.games().map(|game| game.number).collect();
        let mut pending = (0..self.total_games())
            .filter(|number| !done.contains(number))
            .peekable();
        if pending.peek().is_none() || results.is_decided() {
            progress(results);
            return Ok(());
        }
        self.check_players()?;
        let (pending, (sender, finished), ended) =
            (Mutex::new(pending), channel(), EndOnDrop(Stop::new()));
        let next = || {
            pending
                .lock()
                .unwrap_or_else(PoisonError::into_inner)
                .next()
        };
        std::thread::scope(|scope| {
            let (ended, mut reported) = (ended, Instant::now());
            for sender in vec![sender; self.plan.concurrency] {
                let stop = ended.0.clone();
                let work = move || {
                    self.play_games(std::iter::from_fn(next), &stop, |game| {
                        drop(sender.send(game))
                    })
                };
                std::thread::Builder::new().spawn_scoped(scope, work)?;
            }
            loop {
                match finished.recv_timeout(Duration::from_millis(20)) {
                    Ok(game) => results.add(game)?,
                    Err(RecvTimeoutError::Timeout) => {}
                    Err(RecvTimeoutError::Disconnected) => break,
                }
                if stop.is_stopped() || results.is_decided() {
                    ended.0.stop();
                }
                // Statistics take time in proportion to the games, so long runs report less often.
                if reported.elapsed()
                    > Duration::from_millis(200 + results.games().len() as u64 / 100)
                {
                    progress(results);
                    reported = Instant::now();
                }
            }
            progress(results);
            Ok(())
        })
    }
}

/// Stops the games however the run ends.
struct EndOnDrop(Stop);

impl Drop for EndOnDrop {
    fn drop(&mut self) {
        self.0.stop();
    }
}
