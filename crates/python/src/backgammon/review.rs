//! The exports of one review, and the reviews of a season.

use std::path::{Path, PathBuf};

use oihan::backgammon::{
    self as rules, CardOptions, EngineOptions, Index, Review, ReviewSettings, SeasonError,
};
use pyo3::prelude::*;
use pyo3::types::PyDict;

use super::engine::BackgammonEngine;
use super::record::MatchRecord;
use super::settings::review_settings;
use crate::arguments::Real;
use crate::errors::{OrRaise, Raise, invalid_option};
use crate::values::to_json;
use crate::worker::{Controls, Count, Job};

/// Which mistakes become flash cards.
#[pyclass(frozen, module = "oihan._native")]
pub struct Cards(CardOptions);

#[pymethods]
impl Cards {
    #[new]
    #[pyo3(signature = (*, player, min_loss))]
    fn new(player: Option<String>, min_loss: Option<Real>) -> PyResult<Cards> {
        let mut options = CardOptions::default();
        options.player = player;
        options.min_loss = min_loss.map_or(options.min_loss, |loss| loss.0);

        if options.min_loss.is_nan() || options.min_loss < 0.0 {
            return Err(invalid_option("min_loss must be 0 or more"));
        }
        Ok(Cards(options))
    }
}

impl Cards {
    /// A misspelt player would get no cards, so one who is not among `names` is refused.
    fn among<'a>(&self, mut names: impl Iterator<Item = &'a str>) -> PyResult<&CardOptions> {
        match &self.0.player {
            Some(player) if !names.any(|name| self.0.includes(name)) => {
                Err(invalid_option(format!("no player is called {player}")))
            }
            _ => Ok(&self.0),
        }
    }
}

/// A review made again from its JSON, which is what Python keeps.
#[pyclass(frozen, module = "oihan._native")]
pub struct ReviewData(Review);

#[pymethods]
impl ReviewData {
    #[new]
    fn new(json: &str, record: &MatchRecord) -> PyResult<ReviewData> {
        Review::from_json(json, record.0.clone())
            .map(ReviewData)
            .or_raise()
    }

    fn to_csv(&self, file: &str) -> String {
        self.0.to_csv(file)
    }

    fn to_cards(&self, cards: &Cards) -> PyResult<String> {
        let names = self.0.players.iter().map(|player| player.name.as_str());
        Ok(self.0.to_cards(cards.among(names)?))
    }
}

/// The paths, with each folder replaced by the records in it.
#[pyfunction]
pub fn record_files(py: Python<'_>, paths: Vec<PathBuf>) -> PyResult<Vec<PathBuf>> {
    py.detach(|| oihan::record_files(&paths)).or_raise()
}

#[pyclass(frozen, module = "oihan._native")]
pub struct SeasonIndex(Index);

#[pymethods]
impl SeasonIndex {
    fn to_json(&self) -> PyResult<String> {
        to_json(&self.0)
    }

    fn summary(&self) -> String {
        self.0.to_string()
    }
}

/// A season's folder and how it is reviewed. Each call opens it anew, with that call's stop flag.
#[pyclass(frozen, module = "oihan._native")]
pub struct SeasonFolder {
    folder: PathBuf,
    options: Box<EngineOptions>,
    settings: ReviewSettings,
}

impl SeasonFolder {
    /// A long call with the season. It gives `None` if it was stopped.
    fn run<R: Send>(
        &self,
        py: Python<'_>,
        controls: &Controls,
        work: impl FnOnce(&mut rules::Season, &Job<Count>) -> Result<R, SeasonError> + Send,
    ) -> PyResult<Option<R>> {
        let outcome = controls.run(py, |job| {
            let options = (*self.options).clone();
            let settings = self.settings.clone().stop(&job.stop);
            work(
                &mut rules::Season::new(&self.folder, options, settings)?,
                job,
            )
        })?;

        match outcome {
            Ok(result) => Ok(Some(result)),
            Err(SeasonError::Stopped) => Ok(None),
            Err(error) => Err(error.raise()),
        }
    }
}

#[pymethods]
impl SeasonFolder {
    #[new]
    fn new(
        folder: PathBuf,
        engine: &BackgammonEngine,
        settings: &Bound<'_, PyDict>,
    ) -> PyResult<Self> {
        Ok(SeasonFolder {
            folder,
            options: Box::new(engine.options().clone()),
            settings: review_settings(settings)?,
        })
    }

    /// Stores one match's analysis and report.
    fn review(&self, py: Python<'_>, file: PathBuf, controls: &Controls) -> PyResult<()> {
        self.run(py, controls, |season, _| season.review(file))?;
        Ok(())
    }

    fn update(
        &self,
        py: Python<'_>,
        files: Vec<PathBuf>,
        controls: &Controls,
    ) -> PyResult<Option<SeasonIndex>> {
        let index = self.run(py, controls, |season, job| {
            season.update(&files, |done, total| job.report(Count { done, total }))
        })?;
        Ok(index.map(SeasonIndex))
    }

    /// Each match's file, and its review as JSON.
    fn reviews(&self, py: Python<'_>, index: &SeasonIndex) -> PyResult<Vec<(String, String)>> {
        let reviews = self.run(py, &Controls::default(), |season, _| {
            let as_text =
                |(file, review): (&Path, _)| Ok((file.to_string_lossy().into(), to_json(&review)?));
            season
                .reviews(&index.0)
                .map(|reviewed| reviewed.map(as_text))
                .collect::<Result<Vec<_>, _>>()
        })?;
        reviews.into_iter().flatten().collect()
    }

    fn save_csv(&self, py: Python<'_>, index: &SeasonIndex, path: PathBuf) -> PyResult<()> {
        self.run(py, &Controls::default(), |season, _| {
            season.save_csv(&index.0, path)
        })?;
        Ok(())
    }

    fn save_cards(
        &self,
        py: Python<'_>,
        index: &SeasonIndex,
        cards: &Cards,
        path: PathBuf,
    ) -> PyResult<()> {
        let names = index.0.players.iter().map(|player| player.name.as_str());
        let options = cards.among(names)?;

        self.run(py, &Controls::default(), |season, _| {
            season.save_cards(&index.0, options, path)
        })?;
        Ok(())
    }
}
