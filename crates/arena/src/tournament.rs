//! Playing the games of a plan, on as many threads as it asks for.

use std::collections::HashSet;
use std::panic::resume_unwind;
use std::path::Path;
use std::sync::atomic::{AtomicU64, Ordering::Relaxed};
use std::sync::mpsc::{Receiver, RecvTimeoutError, Sender, channel};
use std::sync::{Mutex, PoisonError};
use std::time::{Duration, Instant};
use std::{io, iter, thread};

use oihan_files::quoted;
use oihan_search::Stop;

use crate::deadline::POLL_INTERVAL;
use crate::plan::Pairings;
use crate::player::caught;
use crate::results::Header;
use crate::seats::Seat;
use crate::{Entrant, Error, Fault, Game, GameRecord, Mismatch, Plan, Player, Results, Seats};

/// Entrants, a game and a plan. Games are addressed by number, so they can be played anywhere and
/// in any order.
///
/// ```
/// # #[cfg(feature = "baso")] {
/// use oihan_arena::baso::BasoXake;
/// use oihan_arena::{Plan, Roster, Tournament};
/// use oihan_search::Stop;
///
/// # let folder = tempfile::tempdir()?;
/// # let path = folder.path().join("results.jsonl");
/// let game = BasoXake::default();
/// let players = game.entrants(&["oihan:depth=1", "random"])?;
/// let tournament = Tournament::new(game, players, Plan::games(4))?;
///
/// // Each game goes into the file as it ends, and a later run plays only those that it lacks.
/// let mut results = tournament.results_in(&path)?;
/// tournament.run(&mut results, &Stop::new(), |so_far| println!("{so_far}"))?;
/// assert_eq!(results.games().len(), 4);
/// # }
/// # Ok::<(), oihan_arena::Error>(())
/// ```
pub struct Tournament<G: Game> {
    game: G,
    entrants: Vec<Entrant<G>>,
    plan: Plan,
    pairings: Pairings,
    /// Tells the results that it began from those of any other tournament in this process.
    serial: u64,
}

static NEXT_SERIAL: AtomicU64 = AtomicU64::new(0);

/// What one thread keeps from game to game.
struct ThreadState<G: Game> {
    /// Each entrant's player, once it has been needed.
    players: Vec<Option<Box<dyn Player<G>>>>,
    scratch: G::Scratch,
}

/// Stops every game if the thread that holds it panics.
struct StopOnPanic<'a>(&'a Stop);

impl Drop for StopOnPanic<'_> {
    fn drop(&mut self) {
        if thread::panicking() {
            self.0.stop();
        }
    }
}

fn number_namesakes<G: Game>(entrants: &mut [Entrant<G>]) {
    let mut names = HashSet::new();
    for (entrant, number) in entrants.iter_mut().zip(1..) {
        while !names.insert(entrant.name.clone()) {
            entrant.name += &format!(" ({number})");
        }
    }
}

/// Statistics take time in proportion to the games, so long runs report less often.
fn time_between_reports(games: usize) -> Duration {
    const LEAST: Duration = Duration::from_millis(200);
    const MICROSECONDS_A_GAME: u64 = 10;

    LEAST + Duration::from_micros(MICROSECONDS_A_GAME * games as u64)
}

impl<G: Game> Tournament<G> {
    /// Checks the plan. Entrants with the same name get a number after it.
    pub fn new(game: G, mut entrants: Vec<Entrant<G>>, plan: Plan) -> Result<Self, Error> {
        plan.check(entrants.len())?;
        number_namesakes(&mut entrants);

        Ok(Tournament {
            pairings: Pairings::new(plan.schedule, entrants.len()),
            game,
            entrants,
            plan,
            serial: NEXT_SERIAL.fetch_add(1, Relaxed),
        })
    }

    /// The number of games if no test ends it early.
    pub fn total_games(&self) -> u64 {
        2 * self.plan.pairs * self.pairings.matchups.len() as u64
    }

    fn header(&self) -> Header {
        Header::new(&self.game, &self.entrants, &self.plan)
    }

    /// Empty results, kept in memory.
    pub fn results(&self) -> Results {
        let mut results = Results::new(self.header());
        results.begun_by = Some(self.serial);
        results
    }

    /// Results kept in a file, with the games that it already has. It must come from the same
    /// tournament, so rules and players of your own must have names.
    pub fn results_in(&self, path: impl AsRef<Path>) -> Result<Results, Error> {
        self.check_names()?;
        Results::open(path.as_ref(), self.header(), &self.game)
    }

    fn check_names(&self) -> Result<(), Error> {
        if !self.game.is_identified() {
            return Err(Error::invalid_option(
                "a run can be continued only if its game has a name, which stands for the rules \
                 and the evaluation: give it one with `arena.Referee(..., name=...)` in Python, or \
                 the referee's `named` in Rust",
            ));
        }

        match self
            .entrants
            .iter()
            .find(|entrant| !entrant.is_identified())
        {
            Some(entrant) => Err(Error::InvalidOption(format!(
                "a run can be continued only if player {} is given a name: put `name=NAME` first \
                 in a description, as in `ugi:name=NAME,cmd=COMMAND`, or wrap a Python function in \
                 `arena.Player(name, function)`",
                quoted(&entrant.name)
            ))),
            None => Ok(()),
        }
    }

    /// The first setting in which these results differ from this tournament, if any does.
    pub fn mismatch(&self, results: &Results) -> Option<Mismatch> {
        self.header().mismatch(results.header(), &self.game)
    }

    /// Starts each player once, so that a misspelt command is an error instead of a forfeit of
    /// every game.
    pub fn check_players(&self) -> Result<(), Error> {
        for entrant in &self.entrants {
            entrant.start().map_err(|fault| entrant.failed(&fault))?;
        }
        Ok(())
    }

    /// Plays these games on this thread, for sharing a tournament out among machines. A stopped
    /// game is left out.
    pub fn play_games(
        &self,
        numbers: impl IntoIterator<Item = u64>,
        stop: &Stop,
        mut finished: impl FnMut(GameRecord),
    ) -> Result<(), Error> {
        let mut state = ThreadState {
            players: self.entrants.iter().map(|_| None).collect(),
            scratch: G::Scratch::default(),
        };

        for number in numbers {
            let game = self.play(&mut state, number, stop)?;
            if stop.is_stopped() {
                break;
            }
            finished(game);
        }
        Ok(())
    }

    fn play(
        &self,
        state: &mut ThreadState<G>,
        number: u64,
        stop: &Stop,
    ) -> Result<GameRecord, Error> {
        let players = self.pairings.seating(number);
        let round = self.pairings.round(number);

        let take_seat = |seat: usize| {
            // Like the dice, random choices belong to the seat, so both games of a pair get the same.
            let seed = self.plan.seed.rotate_left(32) ^ (2 * round + seat as u64);
            Seat::new(self.ready_player(state, players[seat], seed, stop))
        };
        let mut seats = Seats {
            seats: [0, 1].map(take_seat),
            stop,
            failure: None,
        };
        let verdict = self
            .game
            .play(&mut state.scratch, self.plan.seed, round, &mut seats);
        if let Some(error) = seats.failure {
            return Err(Error::Game(error));
        }

        let seats = seats.seats;
        let record = GameRecord {
            number,
            players,
            verdict,
            moves: seats.each_ref().map(|seat| seat.decisions),
            seconds: seats.each_ref().map(|seat| rounded_seconds(seat.time)),
        };

        // A player at fault may be in any state, so its next game gets a fresh one.
        for (index, seat) in seats.into_iter().enumerate() {
            if record.verdict.seat_at_fault() != Some(index) {
                state.players[players[index]] = seat.player.ok();
            }
        }
        Ok(record)
    }

    fn ready_player(
        &self,
        state: &mut ThreadState<G>,
        entrant: usize,
        seed: u64,
        stop: &Stop,
    ) -> Result<Box<dyn Player<G>>, Fault> {
        let mut player = match state.players[entrant].take() {
            Some(player) => player,
            None => self.entrants[entrant].start()?,
        };
        caught(|| player.new_game(seed, stop))?;
        Ok(player)
    }

    /// Plays the games that `results` lacks, until all are done, the SPRT ends or `stop` is set.
    /// `progress` is called on this thread, a few times a second at most and once at the end.
    pub fn run(
        &self,
        results: &mut Results,
        stop: &Stop,
        mut progress: impl FnMut(&Results),
    ) -> Result<(), Error> {
        if results.begun_by != Some(self.serial) {
            self.check_names()?;
        }
        if let Some(mismatch) = self.mismatch(results) {
            let why = format!("the results belong to another tournament: {mismatch}");
            return Err(Error::InvalidOption(why));
        }

        let played: HashSet<u64> = results.games().map(|game| game.number).collect();
        let mut missing = (0..self.total_games())
            .filter(|number| !played.contains(number))
            .peekable();

        if missing.peek().is_some() && !results.is_decided() {
            self.check_players()?;
            self.play_concurrently(missing, results, stop, &mut progress)?;
        }
        progress(results);
        Ok(())
    }

    fn play_concurrently(
        &self,
        numbers: impl Iterator<Item = u64> + Send,
        results: &mut Results,
        stop: &Stop,
        progress: &mut impl FnMut(&Results),
    ) -> Result<(), Error> {
        let queue = Mutex::new(numbers);
        let next_game = || queue.lock().unwrap_or_else(PoisonError::into_inner).next();
        let games_stop = &Stop::new();

        thread::scope(|scope| {
            let _on_panic = StopOnPanic(games_stop);
            let (sender, finished) = channel();

            let start_thread = |sender: Sender<GameRecord>| {
                thread::Builder::new().spawn_scoped(scope, move || {
                    let _on_panic = StopOnPanic(games_stop);
                    // Sending fails only once the run has failed, which stops the games too.
                    let send = |game| drop(sender.send(game));
                    self.play_games(iter::from_fn(next_game), games_stop, send)
                        .inspect_err(|_| games_stop.stop())
                })
            };
            let senders = iter::repeat_n(sender, self.plan.concurrency);
            let threads: io::Result<Vec<_>> = senders.map(start_thread).collect();
            let threads = threads.inspect_err(|_| games_stop.stop())?;

            let mut outcome = collect(&finished, results, stop, games_stop, progress);
            games_stop.stop();

            // A referee's panic goes on as it was, where the scope would put its own in its place.
            for thread in threads {
                let played = thread.join().unwrap_or_else(|panic| resume_unwind(panic));
                outcome = outcome.and(played);
            }
            outcome
        })
    }
}

/// Adds games to the results until every thread has ended, and tells the threads when to.
fn collect(
    finished: &Receiver<GameRecord>,
    results: &mut Results,
    stop: &Stop,
    games_stop: &Stop,
    progress: &mut impl FnMut(&Results),
) -> Result<(), Error> {
    let mut last_report = Instant::now();
    loop {
        match finished.recv_timeout(POLL_INTERVAL) {
            Ok(game) => results.add(game)?,
            Err(RecvTimeoutError::Timeout) => {}
            Err(RecvTimeoutError::Disconnected) => return Ok(()),
        }

        if stop.is_stopped() || results.is_decided() {
            games_stop.stop();
        }
        if last_report.elapsed() > time_between_reports(results.games().len()) {
            progress(results);
            last_report = Instant::now();
        }
    }
}

/// Whole microseconds keep the lines of a results file short.
fn rounded_seconds(time: Duration) -> f64 {
    time.as_micros() as f64 / 1e6
}
