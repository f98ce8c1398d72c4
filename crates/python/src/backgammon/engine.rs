//! The engine behind `oihan.backgammon.Engine`.

use oihan::backgammon::{
    self as rules, Engine, EngineError, EngineOptions, Review, Settings, Weights,
};
use pyo3::prelude::*;

use super::answers::{Choice, Ranking};
use super::play::AnyPlay;
use super::position::Position;
use super::record::MatchRecord;
use super::rollout::RolloutSettings;
use super::table::Table;
use crate::arguments::{Flag, Real, Source, Whole, seconds, whole};
use crate::errors::OrRaise;
use crate::pool::{Pool, Rebuild};
use crate::values::{Object, ToPython};
use crate::worker::{Controls, Count, Job, Progress};

/// A search within both of these takes milliseconds, so Ctrl-C can wait for it.
const QUICK_PLIES: u32 = 2;
const QUICK_CANDIDATES: usize = 20;

/// Positions between two progress reports of a batch: enough to keep every thread busy.
const SLICE_AT_0_PLY: usize = 1024;
const SLICE_WITH_SEARCH: usize = 128;

/// How one question is searched. What is `None` keeps Rust's default.
#[pyclass(frozen, module = "oihan._native")]
pub struct SearchSettings(Settings);

#[pymethods]
impl SearchSettings {
    #[new]
    #[pyo3(signature = (*, plies, cubeful, candidates = None, time = None))]
    fn new(
        plies: Option<Whole>,
        cubeful: Flag,
        candidates: Option<Whole>,
        time: Option<Real>,
    ) -> PyResult<SearchSettings> {
        let mut settings = Settings::default().cubeful(cubeful.0);
        settings.plies = whole(plies, "plies")?.unwrap_or(settings.plies);
        settings.candidates = whole(candidates, "candidates")?.unwrap_or(settings.candidates);
        settings.time = seconds(time, "time")?;

        settings.check().or_raise()?;
        Ok(SearchSettings(settings))
    }
}

impl SearchSettings {
    /// These settings, and the job's stop flag.
    fn of<P>(&self, job: &Job<P>) -> Settings {
        self.0.clone().stop(&job.stop)
    }

    fn is_long(&self) -> bool {
        self.0.plies > QUICK_PLIES || self.0.candidates > QUICK_CANDIDATES
    }

    fn slice(&self) -> usize {
        if self.0.plies == 0 {
            SLICE_AT_0_PLY
        } else {
            SLICE_WITH_SEARCH
        }
    }
}

impl Rebuild for Engine {
    type Options = EngineOptions;
    type Error = EngineError;

    fn build(options: EngineOptions) -> Result<Engine, EngineError> {
        Engine::new(options)
    }
}

#[pyclass(frozen, module = "oihan._native")]
pub struct BackgammonEngine(Pool<Engine>);

impl BackgammonEngine {
    /// A long call with an engine.
    fn run<P: Progress, R: Send>(
        &self,
        py: Python<'_>,
        controls: &Controls,
        work: impl FnOnce(&mut Engine, &Job<P>) -> Result<R, EngineError> + Send,
    ) -> PyResult<R> {
        self.0.lend(py, |engine| {
            controls.run(py, |job| work(engine, job))?.or_raise()
        })
    }

    /// Asks one question. For a progress callback it is asked at each depth in turn, which costs
    /// little, since each ply takes many times as long as all before it.
    fn ask<'py, A: ToPython + Clone + Send>(
        &self,
        py: Python<'py>,
        settings: &SearchSettings,
        controls: &Controls,
        question: impl Fn(&mut Engine, &Settings) -> Result<A, EngineError> + Sync,
    ) -> Object<'py> {
        let work = |engine: &mut Engine, job: &Job<A>| {
            let mut settings = settings.of(job);
            if !job.wants_progress() {
                return question(engine, &settings);
            }
            deepen(job, settings.plies, |plies| {
                settings.plies = plies;
                question(engine, &settings)
            })
        };

        let answer = self.0.lend(py, |engine| {
            controls
                .run_if_long(py, settings.is_long(), |job| work(engine, job))?
                .or_raise()
        })?;
        answer.to_python(py)
    }
}

/// Reports the answer at each depth up to `deepest`, and returns the last that was finished.
fn deepen<A: Clone>(
    job: &Job<A>,
    deepest: u32,
    mut answer_at: impl FnMut(u32) -> Result<A, EngineError>,
) -> Result<A, EngineError> {
    let mut finished = answer_at(0)?;
    job.report(finished.clone());

    for plies in 1..=deepest {
        let answer = answer_at(plies)?;
        if job.stop.is_stopped() {
            break;
        }
        finished = answer;
        job.report(finished.clone());
    }
    Ok(finished)
}

fn unwrapped(positions: &[PyRef<'_, Position>]) -> Vec<rules::Position> {
    positions.iter().map(|position| *position.0).collect()
}

#[pymethods]
impl BackgammonEngine {
    #[new]
    #[pyo3(signature = (*, threads, weights, table))]
    fn new(
        py: Python<'_>,
        threads: Option<Whole>,
        weights: Option<Source>,
        table: Option<Table>,
    ) -> PyResult<BackgammonEngine> {
        let mut options = EngineOptions::default();
        options.threads = whole(threads, "threads")?.unwrap_or(options.threads);
        match weights {
            Some(Source::File(path)) => options.weights = Weights::load(path).or_raise()?,
            Some(Source::Bytes(data)) => options.weights = Weights::from_bytes(&data).or_raise()?,
            None => {}
        }
        if let Some(Table(table)) = table {
            options.match_equity_table = table;
        }

        Pool::new(py, options).map(BackgammonEngine)
    }

    fn weights(&self) -> Vec<u8> {
        self.0.options().weights.to_bytes()
    }

    fn evaluate<'py>(
        &self,
        py: Python<'py>,
        position: &Position,
        settings: &SearchSettings,
        controls: &Controls,
    ) -> Object<'py> {
        self.ask(py, settings, controls, |engine, settings| {
            engine.evaluate(&position.0, settings)
        })
    }

    fn cube<'py>(
        &self,
        py: Python<'py>,
        position: &Position,
        settings: &SearchSettings,
        controls: &Controls,
    ) -> Object<'py> {
        self.ask(py, settings, controls, |engine, settings| {
            engine.cube(&position.0, settings)
        })
    }

    fn best_play<'py>(
        &self,
        py: Python<'py>,
        position: &Position,
        settings: &SearchSettings,
        controls: &Controls,
    ) -> Object<'py> {
        let position = *position.0;

        self.ask(py, settings, controls, |engine, settings| {
            let play = engine.best_play(&position, settings)?;
            Ok(Choice { position, play })
        })
    }

    fn compare<'py>(
        &self,
        py: Python<'py>,
        position: &Position,
        plays: Vec<AnyPlay>,
        settings: &SearchSettings,
        controls: &Controls,
    ) -> Object<'py> {
        let position = *position.0;
        let plays = AnyPlay::all_at(&plays, &position)?;
        // Each of the plays is searched in full, which decides how long it takes.
        let settings = SearchSettings(settings.0.clone().candidates(plays.len()));

        self.ask(py, &settings, controls, |engine, settings| {
            let plays = engine.compare(&position, &plays, settings)?;
            Ok(Ranking { position, plays })
        })
    }

    fn analyse<'py>(
        &self,
        py: Python<'py>,
        position: &Position,
        settings: &SearchSettings,
        controls: &Controls,
    ) -> Object<'py> {
        let position = *position.0;
        let work = |engine: &mut Engine, job: &Job<Ranking>| {
            if !job.wants_progress() {
                return engine.analyse(&position, &settings.of(job));
            }
            engine.analyse_with_progress(&position, &settings.of(job), |so_far| {
                let plays = so_far.to_vec();
                job.report(Ranking { position, plays });
            })
        };

        let plays = self.0.lend(py, |engine| {
            controls
                .run_if_long(py, settings.is_long(), |job| work(engine, job))?
                .or_raise()
        })?;
        Ranking { position, plays }.to_python(py)
    }

    /// Six little-endian `f64` for each position: the five probabilities and the equity.
    fn evaluate_many(
        &self,
        py: Python<'_>,
        positions: Vec<PyRef<'_, Position>>,
        settings: &SearchSettings,
        controls: &Controls,
    ) -> PyResult<Vec<u8>> {
        let positions = unwrapped(&positions);

        let evaluations = self.run(py, controls, |engine, job| {
            job.in_slices(&positions, settings.slice(), |slice| {
                engine.evaluate_many(slice, &settings.of(job))
            })
        })?;

        let mut bytes = Vec::new();
        for evaluation in evaluations {
            for chance in evaluation.probabilities.to_array() {
                bytes.extend(f64::from(chance).to_le_bytes());
            }
            bytes.extend(evaluation.equity.to_le_bytes());
        }
        Ok(bytes)
    }

    fn analyse_many<'py>(
        &self,
        py: Python<'py>,
        positions: Vec<PyRef<'_, Position>>,
        settings: &SearchSettings,
        controls: &Controls,
    ) -> Object<'py> {
        let positions = unwrapped(&positions);

        let answers = self.run(py, controls, |engine, job| {
            job.in_slices(&positions, settings.slice(), |slice| {
                engine.analyse_many(slice, &settings.of(job))
            })
        })?;

        let rankings: Vec<Ranking> = (positions.into_iter().zip(answers))
            .map(|(position, plays)| Ranking { position, plays })
            .collect();
        rankings.to_python(py)
    }

    fn rollout<'py>(
        &self,
        py: Python<'py>,
        settings: &RolloutSettings,
        controls: &Controls,
    ) -> Object<'py> {
        let rollout = self.run(py, controls, |engine, job| settings.roll_out(engine, job))?;
        rollout.to_python(py)
    }

    fn review<'py>(
        &self,
        py: Python<'py>,
        record: &MatchRecord,
        settings: &SearchSettings,
        controls: &Controls,
    ) -> Object<'py> {
        let review = self.run(py, controls, |engine, job| {
            Review::new(engine, &record.0, &settings.of(job), |done, total| {
                job.report(Count { done, total });
            })
        })?;
        review.to_python(py)
    }
}
