//! The built-in players of any game.

use std::path::PathBuf;
use std::sync::Arc;

use oihan_learn::Model;
use oihan_search::alphabeta::{self, Score};
use oihan_search::any::{Analysis, Driver, Drivers, Engine, Level};
use oihan_search::{Limits, MAX_DEPTH, Stop, expectiminimax, mcts};
use rand::{Rng, SeedableRng};
use rand_xoshiro::SplitMix64;

use super::Turn;
use crate::spec::Spec;
use crate::time_control::limits_for_move;
use crate::{Entrant, Error, Fault, Game, Player};

/// Any of the search crate's searchers as a player. Use it where a description is not enough: to
/// compare two evaluations, to switch on pruning, or to give MCTS a network.
///
/// ```
#[doc = include_str!("stones.md")]
/// use oihan_arena::search::{Referee, Thinker};
/// use oihan_arena::{Entrant, Plan, Roster, TimeControl, Tournament};
/// use oihan_search::Stop;
/// use oihan_search::alphabeta::{Options, Searcher};
///
/// let evaluate = |&left: &u8| if left % 4 == 0 { -100 } else { 100 };
/// let knowing = Entrant::new("knowing", move || {
///     let searcher = Searcher::new(Stones, evaluate, Options::default().table_mb(1))?;
///     Ok(Thinker::new(searcher))
/// });
///
/// let referee = Referee::new(Stones, 60).time_control(TimeControl::Depth(1));
/// let players = vec![knowing, referee.entrant("alphabeta:hash=1")?];
///
/// let tournament = Tournament::new(referee, players, Plan::games(10))?;
/// let mut results = tournament.results();
/// tournament.run(&mut results, &Stop::new(), |_| {})?;
/// assert_eq!(results.matchups()[0].wins, 10);
/// # Ok::<(), oihan_arena::Error>(())
/// ```
pub struct Thinker<E = Box<dyn Engine>> {
    engine: E,
    limits: Option<Limits>,
    level: Option<Level>,
    seed: u64,
    last_score: Option<i32>,
}

impl<E: Engine> Thinker<E> {
    /// A player that searches under the game's time control. The engine is cleared for each game.
    pub fn new(engine: E) -> Self {
        Thinker {
            engine,
            limits: None,
            level: None,
            seed: 0,
            last_score: None,
        }
    }

    /// Gives it limits of its own instead.
    #[must_use]
    pub fn limits(mut self, limits: impl Into<Option<Limits>>) -> Self {
        self.limits = limits.into();
        self
    }

    /// Holds it back to a level. Its limits, or else the game's, can still end a search sooner.
    #[must_use]
    pub fn level(mut self, level: impl Into<Option<Level>>) -> Self {
        self.level = level.into();
        self
    }
}

impl<G: Game<View = Turn, Action = usize>, E: Engine> Player<G> for Thinker<E> {
    fn new_game(&mut self, seed: u64, _: &Stop) -> Result<(), Fault> {
        self.engine.reset(seed);
        self.seed = seed;
        self.last_score = None;
        Ok(())
    }

    fn act(&mut self, turn: &Turn, stop: &Stop) -> Result<usize, Fault> {
        let board = &turn.board;
        let listener = turn.listener.as_ref();
        // A forced move is not worth the time, and leaves its opinion as it was.
        if board.state().actions() == 1 && listener.is_none() {
            return Ok(0);
        }

        let limits = limits_for_move(self.limits.as_ref(), &turn.limits).stop(stop);
        if let Some(level) = self.level {
            return Ok(level.choose(&mut self.engine, board, self.seed, &limits)?);
        }

        let lines = listener.map_or(1, |listener| listener.lines);
        let mut report = |so_far: &Analysis| {
            listener.inspect(|listener| (listener.report)(so_far));
            Ok(())
        };
        let found = self.engine.think(board, &limits, lines, &mut report)?;
        report(&found)?;

        let best = (found.lines.first()).ok_or_else(|| Fault::new("found no move"))?;
        self.last_score = Some(as_number(best.score));
        Ok(best.pv[0])
    }

    fn last_score(&self) -> Option<i32> {
        self.last_score
    }
}

/// A search's score as a plain number, in which a forced win or loss is beyond any margin.
pub fn as_number(score: Score) -> i32 {
    match score.estimate() {
        Some(estimate) => estimate,
        None if score > -score => i32::MAX,
        None => -i32::MAX,
    }
}

/// The driver that a description's kind and options name.
pub fn take_driver(spec: &mut Spec, for_points: bool) -> Result<Driver, Error> {
    let threads = spec.take_or("threads", 1)?;

    Ok(match spec.kind.as_str() {
        "oihan" => Driver::Best {
            threads,
            memory_mb: spec.take("hash")?,
        },
        "alphabeta" => {
            let mut options = alphabeta::Options::default().threads(threads);
            options.table_mb = spec.take_or("hash", options.table_mb)?;
            Driver::AlphaBeta(options)
        }
        "expectiminimax" => {
            Driver::Expectiminimax(expectiminimax::Options::default().threads(threads))
        }
        "mcts" => {
            let mut options = mcts::Options::default().threads(threads);
            options.memory_mb = spec.take_or("hash", options.memory_mb)?;
            options.exploration = spec.take_or("exploration", options.exploration)?;
            if !for_points {
                options.objective = mcts::Objective::Win;
            }
            Driver::Mcts(options)
        }
        _ => {
            let kinds = "oihan, alphabeta, expectiminimax, mcts, ugi, uci, gtp and random";
            return Err(spec.invalid(format!("the kinds of player are {kinds}")));
        }
    })
}

/// The entrant that searches with this driver, under the description's own limits or level.
pub fn searcher<G: Game<View = Turn, Action = usize>>(
    mut spec: Spec,
    drivers: Arc<dyn Drivers>,
    driver: Driver,
) -> Result<Entrant<G>, Error> {
    let drivers = take_model(&mut spec, drivers)?;
    let level = spec.take("level")?.map(Level::new).transpose();
    let level = level.map_err(|error| spec.invalid(error))?;
    // A level brings its own limits, which the game's must not cut short.
    let limits = take_limits(&mut spec)?.or(level.map(|_| Limits::new()));

    // A driver that cannot search the game would otherwise forfeit every time.
    (drivers.engine(driver.clone())).map_err(|error| spec.invalid(error))?;

    spec.finish(move || {
        let player = Thinker::new(drivers.engine(driver.clone())?);
        Ok(player.limits(limits.clone()).level(level))
    })
}

/// The drivers with the description's model, if it names one.
fn take_model(spec: &mut Spec, drivers: Arc<dyn Drivers>) -> Result<Arc<dyn Drivers>, Error> {
    let Some(path) = spec.take::<PathBuf>("model")? else {
        return Ok(drivers);
    };

    let model = Model::load(path).map_err(|error| match error {
        oihan_learn::Error::Io(error) => Error::Io(error),
        other => Error::InvalidData(other.to_string()),
    })?;
    spec.identify_file("model", model.checksum());
    drivers.with_model(&model).map_err(|why| spec.invalid(why))
}

/// MCTS may call its nodes `simulations`.
fn take_limits(spec: &mut Spec) -> Result<Option<Limits>, Error> {
    let mut limits = spec.take_limits()?;
    if spec.kind == "mcts"
        && let Some(simulations) = spec.take("simulations")?
    {
        limits = Some(limits.unwrap_or_default().nodes(simulations));
    }

    // At depth 0, expectiminimax still evaluates each move.
    let least = u32::from(spec.kind != "expectiminimax");
    match limits.as_ref().and_then(|limits| limits.depth) {
        Some(depth) if !(least..=MAX_DEPTH).contains(&depth) => {
            Err(spec.invalid(format!("the depth must be from {least} to {MAX_DEPTH}")))
        }
        _ => Ok(limits),
    }
}

/// The entrant that makes any legal move.
pub fn random<G: Game<View = Turn, Action = usize>>(spec: Spec) -> Result<Entrant<G>, Error> {
    spec.finish(|| Ok(Random(SplitMix64::seed_from_u64(0))))
}

struct Random(SplitMix64);

impl<G: Game<View = Turn, Action = usize>> Player<G> for Random {
    fn new_game(&mut self, seed: u64, _: &Stop) -> Result<(), Fault> {
        self.0 = SplitMix64::seed_from_u64(seed);
        Ok(())
    }

    fn act(&mut self, turn: &Turn, _: &Stop) -> Result<usize, Fault> {
        // Drawn as a 32-bit number, so that a seed gives the same game on every machine.
        let choices = turn.board.state().actions() as u32;
        Ok(self.0.random_range(0..choices) as usize)
    }
}
