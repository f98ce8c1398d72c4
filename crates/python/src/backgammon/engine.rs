use std::path::PathBuf;
use std::sync::Mutex;

use oihan::backgammon::{
    self as rules, CubeAction, CubeDecision, Engine, EngineError, EngineOptions, Evaluation,
    MatchEquityTable,
};
use oihan::backgammon::{RankedPlay, Review, Settings, Weights};
use pyo3::prelude::*;

use super::position::{Play, Position};
use super::record::MatchRecord;
use super::rollout::{self, RolloutData};
use crate::convert::{Options, OrRaise, to_json};
use crate::worker::{self, lock};

/// The five probabilities, the equity, the match-winning chance and the depth.
type Values = (f32, f32, f32, f32, f32, f64, Option<f64>, u32);
/// The three equities, the verdict, whether to double, the answer, the probabilities, the match chances and the depth.
pub type CubeValues = (
    f64,
    f64,
    f64,
    String,
    bool,
    String,
    [f32; 5],
    Option<[f64; 3]>,
    u32,
);
type Tables = (Vec<Vec<f64>>, Vec<f64>);

fn values(evaluation: &Evaluation) -> Values {
    let [a, b, c, d, e] = evaluation.probabilities.to_array();
    (
        a,
        b,
        c,
        d,
        e,
        evaluation.equity,
        evaluation.match_winning_chance,
        evaluation.plies,
    )
}

fn ranking(position: &rules::Position, ranked: &[RankedPlay]) -> Vec<(Play, Values)> {
    ranked
        .iter()
        .map(|ranked| (Play::new(position, ranked.play), values(&ranked.evaluation)))
        .collect()
}

pub fn cube_values(cube: &CubeDecision) -> CubeValues {
    let CubeDecision {
        no_double,
        double_take,
        double_pass,
        match_winning_chances,
        plies,
        ..
    } = *cube;
    let (doubles, response) = (cube.action == CubeAction::Double, cube.response.to_string());
    (
        no_double,
        double_take,
        double_pass,
        cube.to_string(),
        doubles,
        response,
        cube.probabilities.to_array(),
        match_winning_chances,
        plies,
    )
}

/// The pre- and post-Crawford tables in a file, or the built-in ones.
#[pyfunction]
pub fn load_table(path: Option<PathBuf>) -> PyResult<Tables> {
    let table = path
        .map(MatchEquityTable::load)
        .transpose()
        .or_raise()?
        .unwrap_or_default();
    Ok((
        table.pre_crawford().to_vec(),
        table.post_crawford().to_vec(),
    ))
}

#[pyclass(frozen, module = "oihan._native")]
pub struct BackgammonEngine(Mutex<Box<Engine>>);

impl BackgammonEngine {
    /// Runs a search with the settings in `options`. `count` is the number of positions.
    fn search<P, R>(
        &self,
        count: usize,
        options: &Bound<'_, PyAny>,
        work: impl FnOnce(&mut Engine, &Settings, &(dyn Fn(P) + Sync)) -> Result<R, EngineError> + Send,
    ) -> PyResult<R>
    where
        P: Send + for<'py> IntoPyObject<'py>,
        R: Send,
    {
        let options = Options(options);
        let mut settings =
            Settings::plies(options.whole("plies")?.unwrap_or(2)).cubeful(options.flag("cubeful")?);
        (settings.candidates, settings.time) = (
            options.whole("candidates")?.unwrap_or(settings.candidates),
            options.seconds("time")?,
        );
        let is_long = count > 1 || settings.plies > 2 || settings.candidates > 20;
        worker::run_if_long(is_long, &options, |stop, report| {
            work(&mut lock(&self.0), &settings.stop(stop), report)
        })?
        .or_raise()
    }
}

/// Works through `positions` in slices, so that a stop is seen soon. If stopped, the results end early.
fn in_slices<T>(
    positions: &[rules::Position],
    settings: &Settings,
    report: &(dyn Fn((usize, usize)) + Sync),
    mut work: impl FnMut(&[rules::Position]) -> Result<Vec<T>, EngineError>,
) -> Result<Vec<T>, EngineError> {
    settings.check()?;
    let mut results = Vec::with_capacity(positions.len());
    for slice in positions.chunks(if settings.plies == 0 { 1024 } else { 128 }) {
        let done = work(slice)?;
        if settings.stop.as_ref().is_some_and(oihan::Stop::is_stopped) {
            break;
        }
        results.extend(done);
        report((results.len(), positions.len()));
    }
    Ok(results)
}

fn unwrapped(positions: &[PyRef<'_, Position>]) -> Vec<rules::Position> {
    positions.iter().map(|position| *position.0).collect()
}

#[pymethods]
impl BackgammonEngine {
    #[new]
    fn new(options: &Bound<'_, PyAny>) -> PyResult<BackgammonEngine> {
        let options = Options(options);
        let mut built_from =
            EngineOptions::default().threads(options.whole("threads")?.unwrap_or(1));
        if let Some(weights) = options.find("weights") {
            let from_bytes = weights.extract::<&[u8]>().map(Weights::from_bytes);
            built_from.weights = from_bytes
                .or_else(|_| weights.extract::<PathBuf>().map(Weights::load))?
                .or_raise()?;
        }
        if let Some((pre_crawford, post_crawford)) = options
            .find("table")
            .map(|table| table.extract::<Tables>())
            .transpose()?
        {
            built_from.match_equity_table =
                MatchEquityTable::new(pre_crawford, post_crawford).or_raise()?;
        }
        Ok(BackgammonEngine(Mutex::new(Box::new(
            Engine::new(built_from).or_raise()?,
        ))))
    }

    fn weights(&self, py: Python<'_>) -> Vec<u8> {
        py.detach(|| lock(&self.0).options().weights.to_bytes())
    }

    fn evaluate(&self, position: &Position, options: &Bound<'_, PyAny>) -> PyResult<Values> {
        self.search::<(), _>(1, options, |engine, settings, _| {
            Ok(values(&engine.evaluate(&position.0, settings)?))
        })
    }

    fn cube(&self, position: &Position, options: &Bound<'_, PyAny>) -> PyResult<CubeValues> {
        self.search::<(), _>(1, options, |engine, settings, _| {
            Ok(cube_values(&engine.cube(&position.0, settings)?))
        })
    }

    fn best_play(&self, position: &Position, options: &Bound<'_, PyAny>) -> PyResult<Play> {
        self.search::<(), _>(1, options, |engine, settings, _| {
            Ok(Play::new(
                &position.0,
                engine.best_play(&position.0, settings)?,
            ))
        })
    }

    fn analyse(
        &self,
        position: &Position,
        options: &Bound<'_, PyAny>,
    ) -> PyResult<Vec<(Play, Values)>> {
        let (position, wants_progress) =
            (&*position.0, Options(options).find("progress").is_some());
        self.search(1, options, |engine, settings, report| {
            let ranked = match wants_progress {
                true => engine.analyse_with_progress(position, settings, |so_far| {
                    report(ranking(position, so_far))
                }),
                false => engine.analyse(position, settings),
            };
            Ok(ranking(position, &ranked?))
        })
    }

    fn compare(
        &self,
        position: &Position,
        plays: Vec<Bound<'_, PyAny>>,
        options: &Bound<'_, PyAny>,
    ) -> PyResult<Vec<(Play, Values)>> {
        let plays = plays
            .iter()
            .map(|play| Play::from_object(&position.0, play))
            .collect::<PyResult<Vec<_>>>()?;
        self.search::<(), _>(plays.len(), options, |engine, settings, _| {
            Ok(ranking(
                &position.0,
                &engine.compare(&position.0, &plays, settings)?,
            ))
        })
    }

    /// Six little-endian `f64` for each position.
    fn evaluate_many(
        &self,
        positions: Vec<PyRef<'_, Position>>,
        options: &Bound<'_, PyAny>,
    ) -> PyResult<Vec<u8>> {
        let positions = unwrapped(&positions);
        self.search(positions.len(), options, |engine, settings, report| {
            let evaluations = in_slices(&positions, settings, report, |slice| {
                engine.evaluate_many(slice, settings)
            })?;
            let numbers = evaluations.iter().flat_map(|own| {
                own.probabilities
                    .to_array()
                    .map(f64::from)
                    .into_iter()
                    .chain([own.equity])
            });
            Ok(numbers.flat_map(f64::to_le_bytes).collect())
        })
    }

    fn analyse_many(
        &self,
        positions: Vec<PyRef<'_, Position>>,
        options: &Bound<'_, PyAny>,
    ) -> PyResult<Vec<Vec<(Play, Values)>>> {
        let positions = unwrapped(&positions);
        self.search(positions.len(), options, |engine, settings, report| {
            let rankings = in_slices(&positions, settings, report, |slice| {
                engine.analyse_many(slice, settings)
            })?;
            Ok(positions
                .iter()
                .zip(rankings)
                .map(|(position, ranked)| ranking(position, &ranked))
                .collect())
        })
    }

    fn rollout(&self, position: &Position, options: &Bound<'_, PyAny>) -> PyResult<RolloutData> {
        let options = Options(options);
        let (subject, mut settings) = rollout::read_options(&position.0, &options)?;
        let rollout = worker::run(&options, |stop, report| {
            settings.stop = Some(stop.clone());
            lock(&self.0)
                .rollout(&position.0, &subject, &settings, |so_far| {
                    report(RolloutData::from(so_far.clone()))
                })
                .map(RolloutData::from)
        });
        rollout?.or_raise()
    }

    /// The review as JSON, as a summary and as HTML.
    fn review(
        &self,
        record: &MatchRecord,
        options: &Bound<'_, PyAny>,
    ) -> PyResult<(String, String, String)> {
        let review = self.search(usize::MAX, options, |engine, settings, report| {
            Review::new(engine, &record.0, settings, |done, total| {
                report((done, total))
            })
        })?;
        Ok((to_json(&review)?, review.to_string(), review.to_html()))
    }
}
