//! The engine as the judge of a variant's openings.

use oihan_baso_engine::{Engine, EngineOptions};
use oihan_search::{Limits, Stop};

use super::Turn;
use crate::fair::Judge;
use crate::turns::InProgress;

/// It is cleared for each opening.
const TABLE_MB: usize = 1;

pub struct Analysing<'a> {
    engine: Engine,
    stop: &'a Stop,
}

impl<'a> Analysing<'a> {
    pub fn new(stop: &'a Stop) -> Self {
        let engine = Engine::new(EngineOptions::default().table_mb(TABLE_MB));
        Analysing {
            engine: engine.expect("the options are valid"),
            stop,
        }
    }
}

impl Judge<Turn> for Analysing<'_> {
    const THOROUGH_NODES: u64 = 1_000_000;
    const GLANCE_NODES: u64 = 200_000;

    /// Only a forced win is a result, so a drawn start matches any opening that has none.
    fn result(&mut self, turn: &Turn, nodes: u64) -> Option<i32> {
        let limits = Limits::new().nodes(nodes);
        let lines = self.engine.analyse(&turn.board, &limits.stop(self.stop), 1);

        let value = lines.ok()?[0].score.final_score()?.signum();
        let for_white = if turn.seat_to_move() == 0 {
            value
        } else {
            -value
        };
        (for_white != 0).then_some(for_white)
    }
}
