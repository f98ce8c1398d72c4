//! A Python game's features and symmetries.

use oihan::search::{FeatureSet, Features, MAX_FEATURES, Playable};
use pyo3::prelude::*;
use pyo3::types::{PyBool, PyList};

use super::game::PythonGame;
use super::methods::Answer;
use super::node::{Facts, Node, Position};
use super::rules::Rules;
use crate::errors::InvalidGameError;

impl<Dice> Features<Dice> for PythonGame
where
    PythonGame: Playable<Dice, Position = Position>,
{
    fn features(&self, position: &Position, features: &mut FeatureSet) {
        self.ask(|rules| rules.features(position, features));
    }

    fn symmetries(&self, position: &Position, images: &mut Vec<Position>) {
        let Some(method) = &self.rules.methods.symmetries else {
            return;
        };
        self.ask(|rules| {
            position.ask(|state| {
                for image in Answer::of("symmetries", method, state, &[])?.items()? {
                    images.push(Node::new(
                        rules.hold(image.bind(state.py()))?,
                        Facts::default(),
                    ));
                }
                Ok(())
            })
        });
    }

    fn name(&self) -> String {
        self.rules.methods.model_name.clone()
    }

    fn unrounded_score(&self, position: &Position, _: i32) -> f64 {
        self.raw_outcome(position).unwrap_or(0.0)
    }

    fn is_interpreted(&self) -> bool {
        true
    }
}

impl Rules {
    pub fn features(&self, position: &Node, features: &mut FeatureSet) -> PyResult<()> {
        let Some(method) = &self.methods.features else {
            return Err(InvalidGameError::new_err(
                "the game needs the method features(state), which gives the numbers that are on",
            ));
        };

        position.ask(|state| {
            let answer = Answer::of("features", method, state, &[])?;
            match self.methods.has_tensors {
                true => read_tensor(&answer.value, features),
                false => read_numbers(&answer, features),
            }
        })
    }
}

fn read_numbers(answer: &Answer, features: &mut FeatureSet) -> PyResult<()> {
    /// So many numbers with so few values are the contents of a board's cells.
    const CELLS: usize = 8;
    const CONTENTS: usize = 3;

    let expected = || format!("whole numbers from 0 to {}", MAX_FEATURES - 1);
    let items = answer.items()?;
    let mut greatest = 0;

    for item in &items {
        let item = item.bind(answer.value.py());
        if item.is_instance_of::<PyBool>() {
            return Err(answer.wrong_type(&expected()));
        }
        match item.extract::<usize>() {
            Ok(feature @ ..MAX_FEATURES) => {
                features.insert(feature);
                greatest = greatest.max(feature);
            }
            _ if item.hasattr("__index__")? => return Err(answer.wrong_value(&expected())),
            _ => return Err(answer.wrong_type(&expected())),
        }
    }

    if items.len() >= CELLS && greatest < CONTENTS {
        return Err(answer.wrong_value("the numbers that are on, and not a value for each cell"));
    }
    Ok(())
}

/// Feature 0 is on at the second player's turn, and each cell of the tensor has one for being 1 or
/// more. A larger number, a fraction and a negative number each have a row of features, of which
/// they switch on the first few.
fn read_tensor(observation: &Bound<'_, PyAny>, features: &mut FeatureSet) -> PyResult<()> {
    const ROWS: usize = 3;
    const LONGEST_ROW: usize = 48;

    let (player, tensor): (usize, Bound<PyList>) = observation.extract()?;
    let cells = tensor.len();
    let Some(room) = ((MAX_FEATURES - 1) / cells.max(1)).checked_sub(1) else {
        let why = format!("the observation tensor has {cells} cells, which is too many to learn");
        return Err(InvalidGameError::new_err(why));
    };
    let length = (room / ROWS).min(LONGEST_ROW);

    features.extend((player == 1).then_some(0));
    for (cell, value) in tensor.iter().enumerate() {
        let (row, steps) = match value.extract::<f64>()? {
            0.0 => continue,
            large @ 1.0.. => {
                features.insert(1 + cell);
                (0, large - 1.0)
            }
            fraction @ 0.0.. => (1, fraction * length as f64),
            negative => (2, -negative),
        };

        let first = 1 + cells + (cell * ROWS + row) * length;
        features.extend(first..first + length.min(steps.ceil() as usize));
    }
    Ok(())
}
