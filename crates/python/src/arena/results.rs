//! The games behind `oihan.arena.Results`, and the Python forms of their statistics.

use std::path::PathBuf;

use oihan::arena::backgammon::SuiteScore;
use oihan::arena::stats::{Interval, Rating, SprtState};
use oihan::arena::{self, GameRecord, Matchup};
use oihan::backgammon::Match;
use oihan::export;
use pyo3::prelude::*;
use pyo3::types::PyTuple;

use crate::errors::{OrRaise, invalid_option};
use crate::values::{Object, ToPython, dataclass, pair, tuple};

#[pyclass(module = "oihan._native")]
pub struct Results(pub arena::Results);

#[pymethods]
impl Results {
    #[new]
    fn new(text: &str) -> PyResult<Results> {
        let results = arena::Results::from_json_lines(text);
        results.map(Results).or_raise()
    }

    #[staticmethod]
    fn load(py: Python<'_>, path: PathBuf) -> PyResult<Results> {
        let results = py.detach(|| arena::Results::load(path));
        results.map(Results).or_raise()
    }

    /// Adds a game from `Tournament.play_games`.
    fn add(&mut self, line: &str) -> PyResult<()> {
        let game = serde_json::from_str(line).map_err(invalid_option)?;
        self.0.add(game).or_raise()
    }

    fn has_game(&self, number: u64) -> bool {
        self.0.has_game(number)
    }

    fn is_decided(&self) -> bool {
        self.0.is_decided()
    }

    fn close(&mut self) {
        self.0.close();
    }

    fn standings<'py>(&self, py: Python<'py>) -> Object<'py> {
        Standings::of(&self.0).to_python(py)
    }

    fn games<'py>(&self, py: Python<'py>) -> Object<'py> {
        let games = self.0.games().map(|game| game.to_python(py));
        let games: Vec<_> = games.collect::<PyResult<_>>()?;
        Ok(PyTuple::new(py, games)?.into_any())
    }

    fn players(&self) -> Vec<String> {
        self.0.players().to_vec()
    }

    fn to_records<'py>(&self, py: Python<'py>) -> Object<'py> {
        py.detach(|| export::baso(&self.0))
            .or_raise()?
            .to_python(py)
    }

    /// Each as SGF, since a Python `Match` keeps its text for pickling.
    fn to_matches(&self, py: Python<'_>) -> PyResult<Vec<String>> {
        let matches = py.detach(|| export::backgammon(&self.0)).or_raise()?;
        Ok(matches.iter().map(Match::to_sgf).collect())
    }

    fn save_games(&self, py: Python<'_>, path: PathBuf) -> PyResult<Vec<PathBuf>> {
        py.detach(|| export::save(&self.0, path)).or_raise()
    }

    fn summary(&self) -> String {
        self.0.to_string()
    }

    fn to_json_lines(&self) -> String {
        self.0.to_json_lines()
    }
}

/// The statistics of a tournament at one moment.
pub struct Standings {
    games: usize,
    matchups: Vec<Matchup>,
    ratings: Vec<Rating>,
    sprt: Option<SprtState>,
}

impl Standings {
    pub fn of(results: &arena::Results) -> Standings {
        Standings {
            games: results.games().len(),
            matchups: results.matchups(),
            ratings: results.ratings(),
            sprt: results.sprt(),
        }
    }
}

impl ToPython for Standings {
    fn to_python<'py>(&self, py: Python<'py>) -> Object<'py> {
        dataclass!(
            py,
            arena::Standings {
                games: self.games,
                matchups: tuple(py, &self.matchups)?,
                ratings: tuple(py, &self.ratings)?,
                sprt: self.sprt.to_python(py)?,
            }
        )
    }
}

impl ToPython for Interval {
    fn to_python<'py>(&self, py: Python<'py>) -> Object<'py> {
        dataclass!(
            py,
            arena::Interval {
                mean: self.mean,
                low: self.low,
                high: self.high,
                std_error: self.std_error,
            }
        )
    }
}

impl ToPython for Matchup {
    fn to_python<'py>(&self, py: Python<'py>) -> Object<'py> {
        dataclass!(
            py,
            arena::Matchup {
                players: pair(self.players.clone()),
                wins: self.wins,
                draws: self.draws,
                losses: self.losses,
                forfeits: pair(self.forfeits),
                pentanomial: PyTuple::new(py, self.pentanomial.0)?,
                score: self.score.to_python(py)?,
                elo: self.elo.to_python(py)?,
                normalised_elo: self.normalised_elo.to_python(py)?,
                repeated_pairs: self.repeated_pairs,
                los: self.los,
                points: self.points.to_python(py)?,
                luck_adjusted: self.luck_adjusted.to_python(py)?,
                seconds_per_move: pair(self.seconds_per_move),
            }
        )
    }
}

impl ToPython for Rating {
    fn to_python<'py>(&self, py: Python<'py>) -> Object<'py> {
        dataclass!(
            py,
            arena::Rating {
                name: &self.name,
                elo: self.elo,
                margin: self.margin,
                games: self.games,
                score: self.score,
            }
        )
    }
}

impl ToPython for SprtState {
    fn to_python<'py>(&self, py: Python<'py>) -> Object<'py> {
        dataclass!(
            py,
            arena::SprtState {
                llr: self.llr,
                lower: self.lower,
                upper: self.upper,
                pairs: self.pairs,
                exhausted: self.exhausted,
                accepted: self.accepted.map(|hypothesis| format!("{hypothesis:?}")),
            }
        )
    }
}

impl ToPython for GameRecord {
    fn to_python<'py>(&self, py: Python<'py>) -> Object<'py> {
        dataclass!(
            py,
            arena::GameRecord {
                number: self.number,
                players: pair(self.players),
                score: self.verdict.score,
                reason: &self.verdict.reason,
                moves: pair(self.moves),
                seconds: pair(self.seconds),
                points: self.verdict.points,
                luck: self.verdict.luck,
                forfeit: self.verdict.forfeit,
                transcript: &self.verdict.transcript,
            }
        )
    }
}

impl ToPython for SuiteScore {
    fn to_python<'py>(&self, py: Python<'py>) -> Object<'py> {
        dataclass!(
            py,
            arena::SuiteScore {
                player: &self.player,
                positions: self.positions,
                mistakes: self.mistakes,
                unlisted: self.unlisted,
                loss: self.loss.to_python(py)?,
                seconds_per_decision: self.seconds_per_decision,
            }
        )
    }
}
