//! A state of the plugin's game.

use oihan_search::any;
use pyo3::prelude::*;

use crate::wire::{self, Facts, Fault, guarded};

#[pyclass(frozen)]
pub struct State(pub any::State);

#[pymethods]
impl State {
    fn facts(&self) -> Result<Vec<u8>, Fault> {
        let State(state) = self;
        guarded(|| {
            state.check()?;
            Ok(wire::write(&Facts {
                player: state.player(),
                key: state.key(),
                final_score: state.final_score(),
                actions: state.actions(),
                roll_weights: state.roll_weights(),
                reversible_plies: state.node().reversible_plies(),
            })?)
        })
    }

    fn after(&self, action: usize) -> Result<State, Fault> {
        guarded(|| Ok(State(self.0.after(action))))
    }

    fn table_key(&self) -> Result<Option<u64>, Fault> {
        guarded(|| Ok(self.0.table_key()))
    }

    fn write(&self, action: usize) -> Result<String, Fault> {
        guarded(|| Ok(self.0.write(action)))
    }

    fn parse(&self, text: &str) -> Result<usize, Fault> {
        guarded(|| Ok(self.0.parse(text)?))
    }

    fn write_position(&self) -> Result<String, Fault> {
        guarded(|| Ok(self.0.to_string()))
    }

    fn parse_position(&self, text: &str) -> Result<State, Fault> {
        guarded(|| {
            self.0
                .node()
                .parse_position(text)
                .map(State)
                .map_err(Fault::InvalidText)
        })
    }

    fn diagram(&self) -> Result<String, Fault> {
        guarded(|| Ok(self.0.diagram()))
    }

    fn ending_reason(&self) -> Result<Option<String>, Fault> {
        guarded(|| Ok(self.0.node().ending_reason()))
    }
}
