use std::path::PathBuf;
use std::sync::Mutex;

use oihan::baso::{
    Engine, EngineError, EngineOptions, Evaluation, Level, Line, Proof, Record, Review, Weights,
};
use oihan::{Clock, Limits};
use pyo3::prelude::*;

use super::board::{BasoBoard, Move};
use crate::convert::{Options, OrRaise, to_json};
use crate::worker::{self, lock};

/// The moves, the estimate, the plies to a win and to a loss, the chances, the depth, the nodes and the seconds.
type LineValues = (
    Vec<Move>,
    Option<i32>,
    Option<u32>,
    Option<u32>,
    (f64, f64, f64),
    u32,
    u64,
    f64,
);

fn values(lines: &[Line]) -> Vec<LineValues> {
    let values = |Line {
                      pv,
                      score,
                      wdl,
                      depth,
                      nodes,
                      elapsed,
                      ..
                  }: &Line| {
        let (pv, chances) = (
            pv.iter().copied().map(Move).collect(),
            (wdl.win, wdl.draw, wdl.loss),
        );
        (
            pv,
            score.estimate(),
            score.plies_to_win(),
            score.plies_to_loss(),
            chances,
            *depth,
            *nodes,
            elapsed.as_secs_f64(),
        )
    };
    lines.iter().map(values).collect()
}

pub fn clock(options: &Options<'_, '_>) -> PyResult<Option<Clock>> {
    let increment = options.seconds("increment")?.unwrap_or_default();
    Ok(options
        .seconds("clock")?
        .map(|remaining| Clock::new(remaining, increment)))
}

#[pyclass(frozen, module = "oihan._native")]
pub struct BasoEngine(Mutex<Engine>);

impl BasoEngine {
    fn search<P, R>(
        &self,
        options: &Bound<'_, PyAny>,
        work: impl FnOnce(&mut Engine, &Limits, &(dyn Fn(P) + Sync)) -> Result<R, EngineError> + Send,
    ) -> PyResult<R>
    where
        P: Send + for<'py> IntoPyObject<'py>,
        R: Send,
    {
        let (options, mut limits) = (Options(options), Limits::new());
        (limits.time, limits.clock) = (options.seconds("time")?, clock(&options)?);
        (limits.depth, limits.nodes) = (options.whole("depth")?, options.whole("nodes")?);
        worker::run(&options, |stop, report| {
            work(&mut lock(&self.0), &limits.stop(stop), report)
        })?
        .or_raise()
    }
}

#[pymethods]
impl BasoEngine {
    #[new]
    fn new(options: &Bound<'_, PyAny>) -> PyResult<BasoEngine> {
        let options = Options(options);
        let evaluation = match options.find("weights") {
            _ if options.flag("handmade")? => Evaluation::HandMade,
            Some(weights) => {
                let from_bytes = weights.extract::<&[u8]>().map(Weights::from_bytes);
                Evaluation::Network(
                    from_bytes
                        .or_else(|_| weights.extract::<PathBuf>().map(Weights::load))?
                        .or_raise()?,
                )
            }
            None => Evaluation::default(),
        };
        let built_from = EngineOptions::new(evaluation)
            .threads(options.whole("threads")?.unwrap_or(1))
            .table_mb(options.whole("table_mb")?.unwrap_or(16));
        Ok(BasoEngine(Mutex::new(Engine::new(built_from).or_raise()?)))
    }

    fn weights(&self, py: Python<'_>) -> Option<Vec<u8>> {
        py.detach(|| {
            if let Evaluation::Network(weights) = &lock(&self.0).options().evaluation {
                Some(weights.to_bytes())
            } else {
                None
            }
        })
    }

    fn clear(&self, py: Python<'_>) {
        py.detach(|| lock(&self.0).clear());
    }

    fn evaluate_many(&self, py: Python<'_>, boards: Vec<BasoBoard>) -> PyResult<Vec<i32>> {
        py.detach(|| {
            boards
                .iter()
                .map(|board| lock(&self.0).evaluate(&board.0))
                .collect::<Result<_, _>>()
        })
        .or_raise()
    }

    fn analyse(&self, board: BasoBoard, options: &Bound<'_, PyAny>) -> PyResult<Vec<LineValues>> {
        let multipv = Options(options).whole("multipv")?.unwrap_or(1);
        self.search(options, |engine, limits, report| {
            Ok(values(&engine.analyse_with_progress(
                &board.0,
                limits,
                multipv,
                |lines| report(values(lines)),
            )?))
        })
    }

    fn play(&self, board: BasoBoard, options: &Bound<'_, PyAny>) -> PyResult<Move> {
        let (level, seed) = (
            Options(options)
                .whole("level")?
                .map(Level::new)
                .transpose()
                .or_raise()?,
            Options(options).whole("seed")?,
        );
        self.search::<(), _>(options, |engine, limits, _| match level {
            Some(level) => engine
                .play_at(&board.0, level, seed.unwrap_or(0), limits)
                .map(Move),
            None => Ok(Move(engine.play(&board.0, limits)?.first_move())),
        })
    }

    fn prove(
        &self,
        board: BasoBoard,
        options: &Bound<'_, PyAny>,
    ) -> PyResult<(Option<bool>, Vec<Move>)> {
        let moves = Options(options).whole("moves")?.unwrap_or(0);
        Ok(
            match self.search::<(), _>(options, |engine, limits, _| {
                engine.prove(&board.0, moves, limits)
            })? {
                Proof::Win(line) => (Some(true), line.into_iter().map(Move).collect()),
                Proof::NoWin => (Some(false), Vec::new()),
                _ => (None, Vec::new()),
            },
        )
    }

    /// The review of a record's text as JSON, as a summary and as HTML.
    fn review(&self, text: &str, options: &Bound<'_, PyAny>) -> PyResult<(String, String, String)> {
        let record: Record = text.parse().or_raise()?;
        let review = self.search(options, |engine, limits, report| {
            Review::new(engine, &record, limits, |done, total| report((done, total)))
        })?;
        Ok((to_json(&review)?, review.to_string(), review.to_html()))
    }
}
