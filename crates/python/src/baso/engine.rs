//! The engine behind `oihan.baso.Engine`.

use oihan::baso::{Engine, EngineError, EngineOptions, Evaluation, Level, Record, Review, Weights};
use pyo3::prelude::*;

use super::board::BasoBoard;
use super::moves::Move;
use crate::arguments::{Source, Whole, whole};
use crate::errors::OrRaise;
use crate::limits::Limits;
use crate::pool::{Pool, Rebuild};
use crate::values::{Object, ToPython};
use crate::worker::{Controls, Count, Job, Progress};

/// Static evaluations between two looks at the stop flag: about a millisecond's worth.
const EVALUATIONS_IN_A_SLICE: usize = 4096;

impl Rebuild for Engine {
    type Options = EngineOptions;
    type Error = EngineError;

    fn build(options: EngineOptions) -> Result<Engine, EngineError> {
        Engine::new(options)
    }
}

#[pyclass(frozen, module = "oihan._native")]
pub struct BasoEngine(Pool<Engine>);

impl BasoEngine {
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
}

#[pymethods]
impl BasoEngine {
    #[new]
    #[pyo3(signature = (*, threads, table_mb, handmade, weights))]
    fn new(
        py: Python<'_>,
        threads: Option<Whole>,
        table_mb: Option<Whole>,
        handmade: bool,
        weights: Option<Source>,
    ) -> PyResult<BasoEngine> {
        let evaluation = match weights {
            _ if handmade => Evaluation::HandMade,
            Some(Source::File(path)) => Evaluation::Network(Weights::load(path).or_raise()?),
            Some(Source::Bytes(data)) => {
                Evaluation::Network(Weights::from_bytes(&data).or_raise()?)
            }
            None => Evaluation::default(),
        };

        let mut options = EngineOptions::new(evaluation);
        options.threads = whole(threads, "threads")?.unwrap_or(options.threads);
        options.table_mb = whole(table_mb, "table_mb")?.unwrap_or(options.table_mb);
        Pool::new(py, options).map(BasoEngine)
    }

    fn weights(&self) -> Option<Vec<u8>> {
        match &self.0.options().evaluation {
            Evaluation::Network(weights) => Some(weights.to_bytes()),
            _ => None,
        }
    }

    fn clear(&self, py: Python<'_>) -> PyResult<()> {
        self.0.reset(py, Engine::clear)
    }

    fn evaluate(&self, py: Python<'_>, board: &BasoBoard) -> PyResult<i32> {
        self.0
            .lend(py, |engine| engine.evaluate(&board.0).or_raise())
    }

    fn evaluate_many(
        &self,
        py: Python<'_>,
        boards: Vec<BasoBoard>,
        controls: &Controls,
    ) -> PyResult<Vec<i32>> {
        self.run(py, controls, |engine, job| {
            job.in_slices(&boards, EVALUATIONS_IN_A_SLICE, |slice| {
                slice
                    .iter()
                    .map(|board| engine.evaluate(&board.0))
                    .collect()
            })
        })
    }

    #[pyo3(signature = (board, limits, controls, *, multipv))]
    fn analyse<'py>(
        &self,
        py: Python<'py>,
        board: BasoBoard,
        limits: &Limits,
        controls: &Controls,
        multipv: Option<Whole>,
    ) -> Object<'py> {
        let multipv = whole(multipv, "multipv")?.unwrap_or(1);

        let lines = self.run(py, controls, |engine, job| {
            engine.analyse_with_progress(&board.0, &limits.of(job), multipv, |lines| {
                job.report(lines.to_vec());
            })
        })?;
        lines.to_python(py)
    }

    #[pyo3(signature = (board, limits, controls, *, level, seed))]
    fn play(
        &self,
        py: Python<'_>,
        board: BasoBoard,
        limits: &Limits,
        controls: &Controls,
        level: Option<Whole>,
        seed: Option<Whole>,
    ) -> PyResult<Move> {
        let level = whole(level, "level")?.map(Level::new);
        let level = level.transpose().or_raise()?;
        let seed = whole(seed, "seed")?.unwrap_or(0);

        let chosen = self.run(py, controls, |engine, job| {
            engine.choose_with_progress(&board.0, level, seed, &limits.of(job), |lines| {
                job.report(lines.to_vec());
            })
        })?;
        Ok(Move(chosen))
    }

    #[pyo3(signature = (board, limits, controls, *, moves))]
    fn prove<'py>(
        &self,
        py: Python<'py>,
        board: BasoBoard,
        limits: &Limits,
        controls: &Controls,
        moves: Whole,
    ) -> Object<'py> {
        let moves = moves.get("moves")?;

        let proof = self.run(py, controls, |engine, job| {
            engine.prove_with_progress(&board.0, moves, &limits.of(job), |done, total| {
                job.report(Count {
                    done: done as usize,
                    total: total as usize,
                });
            })
        })?;
        proof.to_python(py)
    }

    fn review<'py>(
        &self,
        py: Python<'py>,
        record: &str,
        limits: &Limits,
        controls: &Controls,
    ) -> Object<'py> {
        let record: Record = record.parse().or_raise()?;

        let review = self.run(py, controls, |engine, job| {
            Review::new(engine, &record, &limits.of(job), |done, total| {
                job.report(Count { done, total });
            })
        })?;
        review.to_python(py)
    }
}
