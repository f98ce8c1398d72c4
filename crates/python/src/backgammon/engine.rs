//! The engine behind `oihan.backgammon.Engine`.

use oihan::backgammon::{
    self as rules, CubeByScore, Engine, EngineError, EngineOptions, MarketLosers, RankedPlay,
    Review, RollMap, Rollout, Settings, TakePoints, Weights,
};
use pyo3::prelude::*;
use pyo3::types::PyDict;

use super::answers::{Choice, Ranking};
use super::evaluator::BackgammonEvaluator;
use super::play::AnyPlay;
use super::position::Position;
use super::record::MatchRecord;
use super::rollout::{RolloutData, RolloutRun, RolloutSubject};
use super::settings::{RolloutSettings, SearchSettings, review_settings};
use super::table::Table;
use super::tools::MapOf;
use crate::arguments::{Source, Whole, whole};
use crate::errors::OrRaise;
use crate::pool::{Pool, Rebuild};
use crate::values::{Object, ToPython};
use crate::worker::{Controls, Count, Job, Progress};

impl Rebuild for Engine {
    type Options = EngineOptions;
    type Error = EngineError;

    fn build(options: EngineOptions) -> Result<Engine, EngineError> {
        Engine::new(options)
    }
}

#[pyclass(frozen, module = "oihan._native")]
pub struct BackgammonEngine {
    pool: Pool<Engine>,
    /// An evaluator on the engine's own threads may be slow, and Ctrl-C does not reach it there.
    is_never_quick: bool,
}

impl BackgammonEngine {
    pub fn options(&self) -> &EngineOptions {
        self.pool.options()
    }

    fn slice_of(&self, settings: &SearchSettings) -> usize {
        settings.slice_for_a_thread() * self.options().threads
    }

    /// A long call with an engine.
    fn run<P: Progress, R: Send>(
        &self,
        py: Python<'_>,
        controls: &Controls,
        work: impl FnOnce(&mut Engine, &Job<P>) -> Result<R, EngineError> + Send,
    ) -> PyResult<R> {
        self.pool.lend(py, |engine| {
            controls.run(py, |job| work(engine, job))?.or_raise()
        })
    }

    /// [`BackgammonEngine::run`] for one question, which may be over too soon to need a thread.
    fn ask<A: ToPython + Progress>(
        &self,
        py: Python<'_>,
        settings: &SearchSettings,
        controls: &Controls,
        work: impl FnOnce(&mut Engine, &Job<A>) -> Result<A, EngineError> + Send,
    ) -> PyResult<A> {
        let is_long = self.is_never_quick || settings.is_long();

        self.pool.lend(py, |engine| {
            let answer = controls.run_if_long(py, is_long, |job| work(engine, job));
            answer?.or_raise()
        })
    }

    /// [`BackgammonEngine::ask`] for a question that has no progress reports of its own.
    fn ask_by_ply<'py, A: ToPython + Progress + Clone>(
        &self,
        py: Python<'py>,
        settings: &SearchSettings,
        controls: &Controls,
        question: impl Fn(&mut Engine, &Settings) -> Result<A, EngineError> + Sync,
    ) -> Object<'py> {
        let answer = self.ask(py, settings, controls, |engine, job| {
            answer(job, settings.of(job), |settings| question(engine, settings))
        })?;
        answer.to_python(py)
    }

    /// [`BackgammonEngine::ask_by_ply`] for a tool, which asks many questions and so is never
    /// quick.
    fn study<'py, A: ToPython + Progress + Clone>(
        &self,
        py: Python<'py>,
        settings: &SearchSettings,
        controls: &Controls,
        tool: impl Fn(&mut Engine, &Settings) -> Result<A, EngineError> + Sync,
    ) -> Object<'py> {
        let answer = self.run(py, controls, |engine, job| {
            answer(job, settings.of(job), |settings| tool(engine, settings))
        })?;
        answer.to_python(py)
    }
}

/// Asks once, or for a progress callback at each depth in turn.
fn answer<A: Progress + Clone>(
    job: &Job<A>,
    settings: Settings,
    mut question: impl FnMut(&Settings) -> Result<A, EngineError>,
) -> Result<A, EngineError> {
    if job.wants_progress() {
        settings.deepen(question, |so_far| job.report(so_far.clone()))
    } else {
        question(&settings)
    }
}

fn unwrapped(positions: &[PyRef<'_, Position>]) -> Vec<rules::Position> {
    positions.iter().map(|position| *position.0).collect()
}

#[pymethods]
impl BackgammonEngine {
    #[new]
    #[pyo3(signature = (*, threads, weights, table, evaluator))]
    fn new(
        py: Python<'_>,
        threads: Option<Whole>,
        weights: Option<Source>,
        table: Option<Table>,
        evaluator: Option<BackgammonEvaluator>,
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

        let is_never_quick = evaluator.is_some() && options.threads > 1;
        if let Some(evaluator) = evaluator {
            options = evaluator.added_to(options);
        }

        let pool = Pool::new(py, options)?;
        Ok(BackgammonEngine {
            pool,
            is_never_quick,
        })
    }

    fn weights(&self) -> Vec<u8> {
        self.options().weights.to_bytes()
    }

    fn evaluate<'py>(
        &self,
        py: Python<'py>,
        position: &Position,
        settings: SearchSettings,
        controls: &Controls,
    ) -> Object<'py> {
        self.ask_by_ply(py, &settings, controls, |engine, settings| {
            engine.evaluate(&position.0, settings)
        })
    }

    fn cube<'py>(
        &self,
        py: Python<'py>,
        position: &Position,
        settings: SearchSettings,
        controls: &Controls,
    ) -> Object<'py> {
        self.ask_by_ply(py, &settings, controls, |engine, settings| {
            engine.cube(&position.0, settings)
        })
    }

    fn best_play<'py>(
        &self,
        py: Python<'py>,
        position: &Position,
        settings: SearchSettings,
        controls: &Controls,
    ) -> Object<'py> {
        let position = *position.0;

        self.ask_by_ply(py, &settings, controls, |engine, settings| {
            let play = engine.best_play(&position, settings)?;
            Ok(Choice { position, play })
        })
    }

    fn compare<'py>(
        &self,
        py: Python<'py>,
        position: &Position,
        plays: Vec<AnyPlay>,
        settings: SearchSettings,
        controls: &Controls,
    ) -> Object<'py> {
        let position = *position.0;
        let plays = AnyPlay::all_at(&plays, &position)?;
        // Each of the plays is searched in full, which decides how long it takes.
        let settings = SearchSettings(settings.0.candidates(plays.len()));

        self.ask_by_ply(py, &settings, controls, |engine, settings| {
            let plays = engine.compare(&position, &plays, settings)?;
            Ok(Ranking { position, plays })
        })
    }

    fn analyse<'py>(
        &self,
        py: Python<'py>,
        position: &Position,
        settings: SearchSettings,
        controls: &Controls,
    ) -> Object<'py> {
        let position = *position.0;

        let ranking = self.ask(py, &settings, controls, |engine, job| {
            let report = |so_far: &[RankedPlay]| {
                let plays = so_far.to_vec();
                job.report(Ranking { position, plays });
            };

            let plays = if job.wants_progress() {
                engine.analyse_with_progress(&position, &settings.of(job), report)?
            } else {
                engine.analyse(&position, &settings.of(job))?
            };
            Ok(Ranking { position, plays })
        })?;
        ranking.to_python(py)
    }

    /// How many positions of a batch go together.
    fn slice(&self, settings: SearchSettings) -> usize {
        self.slice_of(&settings)
    }

    /// Six little-endian `f64` for each position: the five probabilities and the equity.
    fn evaluate_many(
        &self,
        py: Python<'_>,
        positions: Vec<PyRef<'_, Position>>,
        settings: SearchSettings,
        controls: &Controls,
    ) -> PyResult<Vec<u8>> {
        let positions = unwrapped(&positions);

        let evaluations = self.run(py, controls, |engine, job| {
            job.in_slices(&positions, self.slice_of(&settings), |slice| {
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
        settings: SearchSettings,
        controls: &Controls,
    ) -> Object<'py> {
        let positions = unwrapped(&positions);

        let answers = self.run(py, controls, |engine, job| {
            job.in_slices(&positions, self.slice_of(&settings), |slice| {
                engine.analyse_many(slice, &settings.of(job))
            })
        })?;

        let rankings: Vec<Ranking> = (positions.into_iter().zip(answers))
            .map(|(position, plays)| Ranking { position, plays })
            .collect();
        rankings.to_python(py)
    }

    fn cube_many<'py>(
        &self,
        py: Python<'py>,
        positions: Vec<PyRef<'_, Position>>,
        settings: SearchSettings,
        controls: &Controls,
    ) -> Object<'py> {
        let positions = unwrapped(&positions);

        let decisions = self.run(py, controls, |engine, job| {
            job.in_slices(&positions, self.slice_of(&settings), |slice| {
                engine.cube_many(slice, &settings.of(job))
            })
        })?;
        decisions.to_python(py)
    }

    fn rollout_candidates<'py>(
        &self,
        py: Python<'py>,
        position: &Position,
        count: Option<Whole>,
        settings: SearchSettings,
        controls: &Controls,
    ) -> Object<'py> {
        let position = *position.0;
        let count = whole(count, "plays")?;

        let plays = self.run(py, controls, |engine, job: &Job<Count>| {
            engine.rollout_candidates(&position, count, &settings.of(job))
        })?;

        let choice = |play| Choice { position, play };
        Vec::from_iter(plays.into_iter().map(choice)).to_python(py)
    }

    /// With `begun`, which must be of the same subject, only the trials that it lacks are played.
    fn rollout<'py>(
        &self,
        py: Python<'py>,
        subject: RolloutSubject,
        settings: RolloutSettings,
        begun: Option<&RolloutData>,
        controls: &Controls,
    ) -> Object<'py> {
        let rollout = self.run(py, controls, |engine, job| {
            let settings = settings.with_stop(&job.stop);
            let report = |so_far: &Rollout| {
                if job.wants_progress() {
                    job.report(so_far.clone());
                }
            };

            match begun {
                Some(begun) => engine.resume_rollout((*begun.0).clone(), &settings, report),
                None => engine.rollout(&subject.position, &subject.subject, &settings, report),
            }
        })?;
        rollout.to_python(py)
    }

    /// Begins as `rollout` does, for others to play the trials.
    fn begin_rollout(
        &self,
        py: Python<'_>,
        subject: RolloutSubject,
        settings: RolloutSettings,
        begun: Option<&RolloutData>,
    ) -> PyResult<RolloutRun> {
        let RolloutSubject { position, subject } = &subject;
        settings.0.check_shareable().or_raise()?;

        self.pool.lend(py, |engine| {
            let run = py.detach(|| match begun {
                Some(begun) => rules::RolloutRun::resume(engine, (*begun.0).clone(), &settings.0),
                None => rules::RolloutRun::begin(engine, position, subject, &settings.0),
            });
            Ok(run.or_raise()?.into())
        })
    }

    fn roll_map<'py>(
        &self,
        py: Python<'py>,
        position: &Position,
        settings: SearchSettings,
        controls: &Controls,
    ) -> Object<'py> {
        let position = *position.0;

        self.study(py, &settings, controls, |engine, settings| {
            let map = RollMap::new(engine, &position, settings)?;
            Ok(MapOf { position, map })
        })
    }

    fn market_losers<'py>(
        &self,
        py: Python<'py>,
        position: &Position,
        settings: SearchSettings,
        controls: &Controls,
    ) -> Object<'py> {
        self.study(py, &settings, controls, |engine, settings| {
            MarketLosers::new(engine, &position.0, settings)
        })
    }

    fn cube_by_score<'py>(
        &self,
        py: Python<'py>,
        position: &Position,
        longest: Whole,
        settings: SearchSettings,
        controls: &Controls,
    ) -> Object<'py> {
        let longest = longest.get("longest")?;

        self.study(py, &settings, controls, |engine, settings| {
            CubeByScore::new(engine, &position.0, settings, longest)
        })
    }

    fn take_points<'py>(&self, py: Python<'py>, position: &Position) -> Object<'py> {
        let table = &self.options().match_equity_table;
        TakePoints::new(table, &position.0)
            .or_raise()?
            .to_python(py)
    }

    fn review<'py>(
        &self,
        py: Python<'py>,
        record: &MatchRecord,
        settings: &Bound<'_, PyDict>,
        controls: &Controls,
    ) -> Object<'py> {
        let settings = review_settings(settings)?;

        let review = self.run(py, controls, |engine, job| {
            let settings = settings.stop(&job.stop);
            Review::with_settings(engine, &record.0, &settings, |done, total| {
                job.report(Count { done, total });
            })
        })?;
        review.to_python(py)
    }
}
