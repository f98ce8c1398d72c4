//! What is behind `oihan.search.review`.

use std::collections::HashMap;

use oihan::any::{Driver, Picture, Review, State};
use pyo3::prelude::*;
use pyo3::types::PyTuple;

use super::record::HostedRecord;
use crate::errors::OrRaise;
use crate::interpreter;
use crate::limits::Limits;
use crate::values::{Object, dataclass, to_json};
use crate::worker::Controls;

/// The game's picture of each position, by its text.
#[derive(Debug)]
struct Drawn(HashMap<String, String>);

impl Picture for Drawn {
    fn draw(&self, state: &State, _: Option<usize>, _: Option<usize>) -> String {
        self.0.get(&state.to_string()).cloned().unwrap_or_default()
    }
}

#[pyfunction]
#[pyo3(signature = (record, limits, controls, *, picture))]
pub fn review_record<'py>(
    record: &Bound<'py, PyAny>,
    limits: &Limits,
    controls: &Controls,
    picture: Option<&Bound<'py, PyAny>>,
) -> Object<'py> {
    let py = record.py();
    let any_game = record.getattr("game")?;
    let HostedRecord { game, record } = record.extract()?;

    let mut review = super::run(&any_game, &limits.0, controls, |limits, report| {
        let mut engine = game.game().engine(Driver::default())?;
        Review::new(&mut engine, &record, limits, report)
    })?;

    if let Some(picture) = picture {
        let mut drawn = HashMap::new();
        for state in record.board.states() {
            let arguments = PyTuple::new(py, [game.state_object(py, state)?])?;
            let svg = interpreter::call(picture, &arguments, None)?.extract()?;
            drawn.insert(state.to_string(), svg);
        }
        review = review.with_picture(Drawn(drawn));
    }

    let html = review.to_html();
    record.board.state().check().or_raise()?;
    dataclass!(
        py,
        search::Review {
            _json: to_json(&review)?,
            _summary: review.to_string(),
            _html: html,
        }
    )
}
