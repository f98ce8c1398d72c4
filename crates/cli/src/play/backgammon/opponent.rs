//! The computer's five levels.

use oihan::arena::backgammon::{Action, choose};
use oihan::backgammon::{DiceStream, Engine, Position, Settings};

use crate::Result;

/// For each level: the depth, and the most by which it misjudges a play's equity.
const LEVELS: [(u32, f64); 5] = [(0, 0.5), (0, 0.2), (0, 0.08), (0, 0.0), (2, 0.0)];

#[derive(Clone, Copy)]
pub struct Level(u32, f64);

impl Level {
    pub fn new(number: u32) -> Result<Level> {
        let level = LEVELS
            .get((number as usize).wrapping_sub(1))
            .map(|&(plies, lapse)| Level(plies, lapse));
        Ok(level.ok_or(format!(
            "the level must be from 1 to {}, not {number}",
            LEVELS.len()
        ))?)
    }

    pub fn decide(self, engine: &mut Engine, position: &Position, seed: u64) -> Result<Action> {
        let (Level(plies, lapse), mut lots) = (self, DiceStream::new(seed, position.board().key()));
        if position.dice().is_some() && lapse > 0.0 {
            let ranked = engine.analyse(position, &Settings::plies(plies))?;
            let misjudged = ranked.iter().map(|ranked| {
                (
                    ranked.evaluation.equity + lapse * lots.below(1000) as f64 / 1000.0,
                    ranked.play,
                )
            });
            if let Some((_, play)) = misjudged.max_by(|a, b| a.0.total_cmp(&b.0)) {
                return Ok(Action::Play(play));
            }
        }
        Ok(choose(engine, position, &Settings::plies(plies))?)
    }
}
