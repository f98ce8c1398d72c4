//! What is behind `oihan.baso.learn` and `oihan.baso.Weights`.

use oihan::Record;
use oihan::baso::variant::{LearnOptions, Weights, learn};
use pyo3::prelude::*;

use super::variant::{BasoVariant, by_letter};
use crate::arguments::{Source, Whole, whole};
use crate::errors::OrRaise;
use crate::limits::Limits;
use crate::worker::{Controls, Count};

/// Progress is counted in hundredths, whether the limit is of games or of time.
const PROGRESS_STEPS: usize = 100;

#[pyclass(frozen, module = "oihan._native")]
pub struct BasoWeights(pub Weights);

#[pymethods]
impl BasoWeights {
    #[new]
    fn new(source: Source) -> PyResult<BasoWeights> {
        let weights = match source {
            Source::File(path) => Weights::load(path),
            Source::Bytes(data) => Weights::from_bytes(&data),
        };
        weights.map(BasoWeights).or_raise()
    }

    #[staticmethod]
    fn untrained(variant: &BasoVariant) -> BasoWeights {
        BasoWeights(Weights::untrained(&variant.0))
    }

    fn variant(&self) -> BasoVariant {
        BasoVariant(self.0.variant().clone())
    }

    fn values(&self) -> Vec<(char, i32)> {
        by_letter(|piece| self.0.value(piece))
    }

    fn to_bytes(&self) -> Vec<u8> {
        self.0.to_bytes()
    }

    fn save(&self, path: std::path::PathBuf) -> PyResult<()> {
        Record::refuse_replacing(&path).or_raise()?;
        self.0.save(path).or_raise()
    }

    /// Learns on from these weights, in `variant`.
    #[pyo3(signature = (variant, limits, controls, *, games, threads, seed))]
    fn learn(
        this: &Bound<'_, Self>,
        variant: &BasoVariant,
        limits: &Limits,
        controls: &Controls,
        games: Option<Whole>,
        threads: Whole,
        seed: Whole,
    ) -> PyResult<BasoWeights> {
        let mut options = LearnOptions::default()
            .start(this.get().0.clone())
            .threads(threads.get("threads")?)
            .seed(seed.get("seed")?);
        options.games = whole(games, "games")?;
        options.time = limits.0.time;

        let weights = controls.run(this.py(), |job| {
            learn(&variant.0, &options.stop(&job.stop), |progress| {
                job.report(Count {
                    done: (progress.share * PROGRESS_STEPS as f64) as usize,
                    total: PROGRESS_STEPS,
                });
            })
        })?;
        weights.map(BasoWeights).or_raise()
    }
}
