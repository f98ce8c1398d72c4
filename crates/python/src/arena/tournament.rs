//! A tournament of any game, as one Python class.

use std::path::{Path, PathBuf};

use oihan::Stop;
use oihan::arena::stats::Sprt;
use oihan::arena::{self, Error, Game, GameRecord, Roster};
use pyo3::prelude::*;

use super::players::{AnyPlayer, Ask};
use super::results::{Results, Standings};
use crate::arguments::{Flag, Real, Whole, whole};
use crate::errors::OrRaise;
use crate::values::to_json;
use crate::worker::{Controls, Count, Job};

/// An `oihan.arena.Sprt` as an argument.
struct SequentialTest(Sprt);

impl FromPyObject<'_, '_> for SequentialTest {
    type Error = PyErr;

    fn extract(test: Borrowed<'_, '_, PyAny>) -> PyResult<SequentialTest> {
        let field = |name: &str| PyResult::Ok(test.getattr(name)?.extract::<Real>()?.0);

        let sprt = Sprt::new(
            field("elo0")?,
            field("elo1")?,
            field("alpha")?,
            field("beta")?,
        );

        let Flag(normalised) = test.getattr("normalised")?.extract()?;
        let sprt = if normalised {
            sprt.and_then(Sprt::normalised)
        } else {
            sprt
        };
        sprt.map(SequentialTest).or_raise()
    }
}

/// How a tournament is run. What is `None` keeps Rust's default.
#[pyclass(frozen, module = "oihan._native")]
pub struct Plan(arena::Plan);

#[pymethods]
impl Plan {
    #[new]
    #[pyo3(signature = (*, games, schedule, seed, concurrency, sprt))]
    fn new(
        games: Whole,
        schedule: &str,
        seed: Option<Whole>,
        concurrency: Option<Whole>,
        sprt: Option<SequentialTest>,
    ) -> PyResult<Plan> {
        let mut plan = arena::Plan::games(games.get("games")?);
        plan.schedule = schedule.parse().or_raise()?;
        plan.seed = whole(seed, "seed")?.unwrap_or(plan.seed);
        plan.concurrency = whole(concurrency, "concurrency")?.unwrap_or(plan.concurrency);
        plan.sprt = sprt.map(|test| test.0);
        Ok(Plan(plan))
    }
}

/// [`arena::Tournament`] without its type parameter, which a Python class cannot have.
trait AnyTournament: Send + Sync {
    fn total_games(&self) -> u64;

    fn results(&self, path: Option<&Path>) -> Result<arena::Results, Error>;

    fn run(
        &self,
        results: &mut arena::Results,
        stop: &Stop,
        progress: &dyn Fn(&arena::Results),
    ) -> Result<(), Error>;

    fn play_games(&self, numbers: Vec<u64>, stop: &Stop) -> Result<Vec<GameRecord>, Error>;
}

impl<G: Game + Send> AnyTournament for arena::Tournament<G> {
    fn total_games(&self) -> u64 {
        self.total_games()
    }

    fn results(&self, path: Option<&Path>) -> Result<arena::Results, Error> {
        match path {
            Some(path) => self.results_in(path),
            None => Ok(self.results()),
        }
    }

    fn run(
        &self,
        results: &mut arena::Results,
        stop: &Stop,
        progress: &dyn Fn(&arena::Results),
    ) -> Result<(), Error> {
        self.run(results, stop, progress)
    }

    fn play_games(&self, numbers: Vec<u64>, stop: &Stop) -> Result<Vec<GameRecord>, Error> {
        self.check_players()?;

        let mut games = Vec::new();
        self.play_games(numbers, stop, |game| games.push(game))?;
        Ok(games)
    }
}

#[pyclass(frozen, module = "oihan._native")]
pub struct Tournament(Box<dyn AnyTournament>);

impl Tournament {
    pub fn new<G: Roster<View: Clone + Send, Action: Send> + Send>(
        game: G,
        asker: &impl Ask<G::View, G::Action>,
        players: &[AnyPlayer],
        plan: &Plan,
    ) -> PyResult<Tournament> {
        let entrants = players.iter().map(|player| player.entrant(&game, asker));
        let entrants = entrants.collect::<PyResult<_>>()?;

        let tournament = arena::Tournament::new(game, entrants, plan.0.clone()).or_raise()?;
        Ok(Tournament(Box::new(tournament)))
    }
}

#[pymethods]
impl Tournament {
    fn total_games(&self) -> u64 {
        self.0.total_games()
    }

    /// The games in the file, which later ones are appended to; or none, kept in memory.
    fn results(&self, py: Python<'_>, path: Option<PathBuf>) -> PyResult<Results> {
        let results = py.detach(|| self.0.results(path.as_deref()));
        results.map(Results).or_raise()
    }

    /// Plays the games that `results` lacks.
    fn run(&self, py: Python<'_>, results: &mut Results, controls: &Controls) -> PyResult<()> {
        let play = |job: &Job<_>| {
            let report = |so_far: &arena::Results| {
                if job.wants_progress() {
                    job.report(Standings::of(so_far));
                }
            };
            self.0.run(&mut results.0, &job.stop, &report)
        };
        controls.run(py, play)?.or_raise()
    }

    /// Plays these games, and returns the lines that they have in a results file.
    fn play_games(
        &self,
        py: Python<'_>,
        numbers: Vec<u64>,
        controls: &Controls,
    ) -> PyResult<Vec<String>> {
        let play = |job: &Job<Count>| self.0.play_games(numbers, &job.stop);
        let games = controls.run(py, play)?.or_raise()?;
        games.iter().map(to_json).collect()
    }
}
