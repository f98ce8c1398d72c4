//! The engine as the judge of a variant's openings.

use oihan_baso::generic::AnyPosition;
use oihan_baso_engine::{EngineOf, EngineOptions};
use oihan_search::{Limits, Stop};

use super::TurnOf;
use crate::fair::Judge;
use crate::turns::InProgress;

/// It is cleared for each opening.
const TABLE_MB: usize = 1;

pub struct Analysing<'a, P> {
    engine: EngineOf<P>,
    stop: &'a Stop,
}

impl<'a, P: AnyPosition> Analysing<'a, P> {
    pub fn new(stop: &'a Stop) -> Self {
        let engine = EngineOf::new(EngineOptions::default().table_mb(TABLE_MB));
        Analysing {
            engine: engine.expect("the options are valid"),
            stop,
        }
    }
}

impl<P: AnyPosition> Judge<TurnOf<P>> for Analysing<'_, P> {
    const THOROUGH_NODES: u64 = 1_000_000;
    const GLANCE_NODES: u64 = 200_000;

    /// Only a forced win is a result, so a drawn start matches any opening that has none.
    fn result(&mut self, turn: &TurnOf<P>, nodes: u64) -> Option<i32> {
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
