//! `oihan.search.Model`.

use std::path::PathBuf;

use oihan::search::Error;
use oihan::{Record, learn};
use pyo3::prelude::*;

use super::run::HostedLearnable;
use crate::arguments::Source;
use crate::errors::{OrRaise, Raise};
use crate::search::any::HostedGame;

#[pyclass(frozen, eq, from_py_object, module = "oihan._native")]
#[derive(Clone, PartialEq)]
pub struct Model(pub learn::Model);

#[pymethods]
impl Model {
    #[new]
    fn new(source: Source) -> PyResult<Model> {
        let model = match source {
            Source::File(path) => learn::Model::load(path),
            Source::Bytes(data) => learn::Model::from_bytes(&data),
        };
        model.map(Model).or_raise()
    }

    #[staticmethod]
    fn othello() -> Model {
        Model(oihan::games::Othello::model())
    }

    fn to_bytes(&self) -> Vec<u8> {
        self.0.to_bytes()
    }

    fn save(&self, path: PathBuf) -> PyResult<()> {
        Record::refuse_replacing(&path).or_raise()?;
        self.0.save(path).or_raise()
    }

    fn game(&self) -> &str {
        self.0.game()
    }

    fn games(&self) -> u64 {
        self.0.games()
    }

    fn width(&self) -> usize {
        self.0.width()
    }

    fn curve(&self) -> Vec<(u64, f64, f64, bool)> {
        let fields = |it: &learn::Checkpoint| (it.games, it.rating, it.margin, it.is_kept);
        self.0.curve().iter().map(fields).collect()
    }

    fn is_improving(&self) -> bool {
        self.0.is_improving()
    }

    fn standing(&self) -> String {
        self.0.standing()
    }

    fn curve_svg(&self) -> String {
        self.0.curve_svg()
    }

    /// Refuses a game whose features near its usual start are not those that were learnt.
    fn check(&self, game: HostedLearnable) -> PyResult<()> {
        game.check(&self.0)
    }

    /// The value of the start of a game that has this model as its evaluation.
    fn value(&self, hosted: HostedGame) -> PyResult<f64> {
        let state = hosted.board.state();
        if let Some(score) = state.final_score() {
            return Ok(score.into());
        }
        let value = hosted.game().drivers().evaluate(state);
        state.check().or_raise()?;
        value.ok_or_else(|| Error::GameOver.raise())
    }
}
