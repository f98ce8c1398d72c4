//! The engine behind `oihan.baso.Engine`.

use oihan::baso::{self, Engine, EngineError, EngineOptions, Evaluation, Level, Record};
use pyo3::prelude::*;

use super::board::BasoBoard;
use super::evaluator;
use super::moves::Move;
use crate::arguments::{Source, Whole, whole};
use crate::errors::OrRaise;
use crate::limits::Limits;
use crate::pool::{Pool, Rebuild};
use crate::values::{Object, ToPython};
use crate::worker::{Controls, Count, Job, Progress};

/// Evaluations between two looks at the stop flag. Python's may be a thousand times slower.
const SLICE: usize = 4096;
const SLICE_WITH_AN_EVALUATOR: usize = 16;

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
            // After an exception the engine's table holds scores that the evaluator never gave.
            let result = controls.run(py, |job| work(engine, job).inspect_err(|_| engine.clear()));
            result?.or_raise()
        })
    }
}

#[pymethods]
impl BasoEngine {
    #[new]
    #[pyo3(signature = (*, threads, table_mb, handmade, weights, evaluator))]
    fn new(
        py: Python<'_>,
        threads: Option<Whole>,
        table_mb: Option<Whole>,
        handmade: bool,
        weights: Option<Source>,
        evaluator: Option<Py<PyAny>>,
    ) -> PyResult<BasoEngine> {
        let evaluation = match (evaluator, weights) {
            (Some(function), _) => evaluator::evaluation(function),
            _ if handmade => Evaluation::HandMade,
            (_, Some(Source::File(path))) => Evaluation::load(path).or_raise()?,
            (_, Some(Source::Bytes(data))) => Evaluation::from_bytes(&data).or_raise()?,
            (_, None) => Evaluation::default(),
        };

        let mut engine = EngineOptions::new(evaluation);
        engine.threads = whole(threads, "threads")?.unwrap_or(engine.threads);
        engine.table_mb = whole(table_mb, "table_mb")?.unwrap_or(engine.table_mb);
        Pool::new(py, engine).map(BasoEngine)
    }

    fn weights(&self) -> Option<Vec<u8>> {
        match &self.0.options().evaluation {
            Evaluation::Network(weights) => Some(weights.to_bytes()),
            Evaluation::Variant(weights) => Some(weights.to_bytes()),
            _ => None,
        }
    }

    fn clear(&self, py: Python<'_>) -> PyResult<()> {
        self.0.reset(py, Engine::clear)
    }

    fn evaluate(&self, py: Python<'_>, board: BasoBoard) -> PyResult<i32> {
        self.0
            .lend(py, |engine| engine.evaluate(&board.0).or_raise())
    }

    fn evaluate_many(
        &self,
        py: Python<'_>,
        boards: Vec<BasoBoard>,
        controls: &Controls,
    ) -> PyResult<Vec<i32>> {
        let size = match self.0.options().evaluation {
            Evaluation::Custom(_) => SLICE_WITH_AN_EVALUATOR,
            _ => SLICE,
        };

        self.run(py, controls, |engine, job| {
            job.in_slices(&boards, size, |slice| {
                let scores = slice.iter().map(|board| engine.evaluate(&board.0));
                scores.collect()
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
            engine.choose(&board.0, level, seed, &limits.of(job), |lines| {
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
            baso::review(engine, &record, &limits.of(job), |done, total| {
                job.report(Count { done, total });
            })
        })?;
        review.to_python(py)
    }
}
